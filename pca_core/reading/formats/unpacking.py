"""Decide from the bytes, never the name, what a file is, and take it out of its archive."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import Literal

from pca_core.base.errors import DataError
from pca_core.base.limits import MAX_BYTES, check_bytes
from pca_core.base.notes import Notes, named, quoted

Format = Literal["text", "workbook", "parquet"]
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)

_NOT_TABLES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!\x1a": "a RAR archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x89HDF": "an HDF5 file",
    b"$FL2": "an SPSS file",
    b"SQLite format": "a database",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<table": "a web page",
    b"<?xml": "an XML file",
    b'{"': "a JSON file",
    b"[{": "a JSON file",
}
_MOST_LAYERS = 3


def unpack(data: bytes) -> tuple[bytes, Format, Notes]:
    notes: Notes = ()
    for _ in range(_MOST_LAYERS):
        check_bytes(len(data))
        if not data:
            raise DataError("The file is empty.")
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            return data, "workbook", notes
        if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
            return data, "parquet", notes
        if not data.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
            _refuse_other_formats(data)
            return data, "text", notes
        try:
            if data.startswith(b"\x1f\x8b"):
                data = _gunzip(data)
                continue
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_bytes(sum(m.file_size for m in archive.infolist()), "Unpacked, the file")
            if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & set(archive.namelist()):
                return data, "workbook", notes
            name = _only_table(archive)
            data, notes = archive.read(name), (f"Read {quoted(name)} from the zip.",)
        except DataError:
            raise
        except ARCHIVE_ERRORS as error:
            raise DataError(
                "The archive is damaged, cut short or locked with a password. Unpack it yourself "
                "and use the table inside."
            ) from error
    raise DataError("The file is an archive inside archives. Unpack it and use the table inside.")


def _gunzip(data: bytes) -> bytes:
    # gzip's own record of its size cannot be trusted, so count before keeping anything.
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        check_bytes(stream.seek(MAX_BYTES + 1), "Unpacked, the file")
    return gzip.decompress(data)


def _only_table(archive: zipfile.ZipFile) -> str:
    names = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir()
        and not member.filename.startswith("__MACOSX/")
        and not PurePosixPath(member.filename).name.lower().startswith((".", "readme", "licen"))
    ]
    if len(names) != 1:
        found = f"{len(names)} files: {named(names)}" if names else "no table"
        raise DataError(f"The zip holds {found}. Unpack it and use one table.")
    return names[0]


def _refuse_other_formats(data: bytes) -> None:
    start = data[:100].lstrip()
    for signature, what in _NOT_TABLES.items():
        if start.startswith(signature):
            raise DataError(f"This is {what}, not a table. Save the table as CSV or xlsx.")
