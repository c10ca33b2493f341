"""Decide from the bytes, never the name, what a file is, and take it out of its archive."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any, BinaryIO, Literal

import pyarrow as pa

from pca_core.base.errors import DataError, NotATableError
from pca_core.base.limits import check_bytes
from pca_core.base.notes import Notes, quoted
from pca_core.reading.formats.refusals import BINARY, refuse_known

Kind = Literal["text", "workbook", "parquet", "SPSS", "Stata", "several"]
ARCHIVE_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, RuntimeError, ValueError),
)
DAMAGED = (
    "The archive is damaged, cut short or locked with a password. Unpack it yourself "
    "and use the table inside."
)

# Where a signature could also be a column's name, as PAR1 and BM can, binary bytes must follow.
_SIGNATURES: dict[Kind, bytes] = {
    "workbook": rb"\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1(\Z|.*[\x00-\x08\x15])",
    "SPSS": rb"\$FL[23](@\(#\)|.*\x00)",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01.*\x00",
}
_COMPRESSIONS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_NOT_TABLES = {
    "a PDF": rb"\s*%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|BM.{4}\x00{4}|RIFF.{4}WEBP",
    "a program": rb"\x7fELF|MZ.*\x00{4}",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "an HDF5 file": rb"\x89HDF",
    "a database": rb"SQLite format",
    "a JSON file": rb'\s*(\{"|\[\{)',
}
_SIGNATURE_BYTES = 200
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DOCUMENT_PARTS = {"word/document.xml", "ppt/presentation.xml"}
_PAPERWORK = re.compile(r"read[ _-]?me|licen[cs]e", re.IGNORECASE)
_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".sav", ".dta", ".arff"}
_MOST_LAYERS = 3
_BLOCK_BYTES = 2**22


def unpack(data: bytes) -> tuple[bytes, Kind, Notes]:
    """The file inside any compression, what kind it is, and a note on which file that was."""
    notes: Notes = ()
    for _ in range(_MOST_LAYERS):
        check_bytes(len(data))
        if not data:
            raise NotATableError("The file is empty.")
        if not is_packed(data):
            return data, _kind_of(data), notes
        try:
            if not data.startswith(_ZIP):
                data = _decompress(data)
                continue
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_bytes(sum(m.file_size for m in archive.infolist()), "Unpacked, the file")
            if _WORKBOOK_PARTS & set(archive.namelist()):
                return data, "workbook", notes
            if _DOCUMENT_PARTS & set(archive.namelist()):
                raise not_a_table("a document")
            if not (names := table_names(archive)):
                raise NotATableError("The zip holds no table. Unpack it and use one table.")
            if len(names) > 1:
                return data, "several", notes
            name = names[0]
            data, notes = archive.read(name), (f"Read {quoted(name)} from the zip.",)
        except DataError:
            raise
        except ARCHIVE_ERRORS as error:
            raise NotATableError(DAMAGED) from error
    raise NotATableError(
        "The file is an archive inside archives. Unpack it and use the table inside."
    )


def is_packed(start: bytes) -> bool:
    """Tell from its `start` whether a file is compressed or a zip."""
    return start.startswith(_ZIP) or any(re.match(x, start) for x in _COMPRESSIONS)


def is_labelled(data: bytes) -> bool:
    """Tell whether it is an SPSS or Stata file."""
    signatures = (_SIGNATURES["SPSS"], _SIGNATURES["Stata"])
    return any(re.match(x, data[:_SIGNATURE_BYTES], re.DOTALL) for x in signatures)


def decompressing(stream: BinaryIO) -> BinaryIO:
    """Wrap `stream` so that it is decompressed as it is read. A zip stays as it is."""
    start = stream.read(_SIGNATURE_BYTES)
    stream.seek(0)
    opened = (wrap(stream) for x, wrap in _COMPRESSIONS.items() if re.match(x, start))
    return next(opened, stream)


def not_a_table(what: str) -> NotATableError:
    """The refusal of a file that is `what`, such as "a PDF"."""
    return NotATableError(f"This is {what}, not a table. Save the table as CSV or xlsx.")


def _kind_of(data: bytes) -> Kind:
    start = data[:_SIGNATURE_BYTES]
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return kind
    if data.endswith(b"\x00PAR1"):
        return "parquet"
    refuse_known(start, BINARY)
    for what, signature in _NOT_TABLES.items():
        if re.match(signature, start, re.DOTALL):
            raise not_a_table(what)
    return "text"


def _decompress(data: bytes) -> bytes:
    # A file's own record of its size cannot be trusted, so count before keeping anything.
    with decompressing(io.BytesIO(data)) as stream:
        size = 0
        while block := stream.read(_BLOCK_BYTES):
            check_bytes(size := size + len(block), "Unpacked, the file")
    with decompressing(io.BytesIO(data)) as stream:
        return stream.read(size)


def table_names(archive: zipfile.ZipFile) -> list[str]:
    """List the members that may be tables."""
    files = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir()
        and not member.filename.startswith("__MACOSX/")
        and not PurePosixPath(member.filename).name.startswith(".")
    ]
    # A name such as "licences.txt" is paperwork only beside some other file.
    return [name for name in files if not _is_paperwork(PurePosixPath(name))] or [
        name for name in files if not _PAPERWORK.fullmatch(PurePosixPath(name).stem)
    ]


def _is_paperwork(path: PurePosixPath) -> bool:
    return bool(_PAPERWORK.match(path.name)) and path.suffix.lower() not in _TABLE_SUFFIXES
