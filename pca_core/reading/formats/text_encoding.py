"""Bytes to text."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import rs_chardet

from pca_core.base.errors import DataError, NotATableError
from pca_core.base.notes import Notes, quoted

# Where the web's name for an encoding is unknown to Python, or means a smaller one there.
_PYTHON_NAMES = {
    "big5": "big5hkscs",
    "euc-kr": "cp949",
    "gbk": "gb18030",
    "iso-8859-1": "windows-1252",
    "shift_jis": "cp932",
    "windows-874": "cp874",
}
_SAMPLE_LINES, _SAMPLE_WORDS = 300, 3_000
# No byte of a two-byte character is one of these, so a cell is whole in every encoding.
_CELL = re.compile(rb"""[^\r\n\t,;"<>]+""")
# The detector takes a lone sign, as in µg/L, for half of a Chinese character. It sees only words
# with two bytes in a row that are not ASCII, or with one between letters, as in Płeć.
_TELLING = re.compile(rb"[\x80-\xff]{2}|[A-Za-z][\x80-\xff][a-z]")
_WESTERN_SAMPLE = "é".encode("windows-1252")
_LONGEST_NAME = 40
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1b]")
_MOST_CONTROL_SHARE = 0.04


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """Return the text, and a codec that reads `data`: `encoding`, if given.

    A byte-order mark may stay, as removing it would copy the file. See `after_mark`.
    """
    if encoding:
        return _decode_as(data, encoding), encoding
    text, encoding = data, "utf-8"
    if not json.detect_encoding(data).startswith(encoding) or not _is_utf8(data):
        from bs4.dammit import UnicodeDammit  # Slow to import.

        decoded = UnicodeDammit(data, user_encodings=_guesses(data))
        text = (decoded.unicode_markup or "").encode()
        encoding = decoded.original_encoding or encoding
    _require_text(text)
    # These names, unlike utf-16le, tell other programs to expect the mark.
    return text, json.detect_encoding(data) if encoding.startswith("utf") else encoding


def after_mark(text: bytes) -> memoryview:
    """View the UTF-8 `text` without its byte-order mark, which some programs write twice."""
    start = 0
    while text.startswith(codecs.BOM_UTF8, start):
        start += len(codecs.BOM_UTF8)
    return memoryview(text)[start:]


def shows_unicode(data: bytes) -> bool:
    """Tell whether `data` can only be Unicode. ASCII fits the older encodings too."""
    return json.detect_encoding(data) != "utf-8" or (not data.isascii() and _is_utf8(data))


def encoding_notes(text: bytes, encoding: str) -> Notes:
    """Show how one name in the UTF-8 `text` came out, if the `encoding` had to be guessed."""
    if encoding.startswith("utf"):
        return ()
    name = next(_accented_cells(text), b"").decode().strip()
    accent = next((i for i, character in enumerate(name) if not character.isascii()), 0)
    start = max(accent - _LONGEST_NAME // 2, 0) if len(name) > _LONGEST_NAME else 0
    return (
        f"Read as {encoding}, which gives {quoted(name[start : start + _LONGEST_NAME])}. If the "
        "accents look wrong, choose another encoding.",
    )


def _accented_cells(data: bytes) -> Iterator[bytes]:
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), _SAMPLE_LINES)
    return (cell for line in lines for cell in _CELL.findall(line) if not cell.isascii())


def _guesses(data: bytes) -> Iterator[str]:
    """Yield the encodings to try. Lazily, so that a Unicode file never waits for the detector."""
    from bs4.dammit import EncodingDetector

    # JSON's rule for telling UTF-8, UTF-16 and UTF-32 apart needs no byte-order mark.
    yield json.detect_encoding(data)
    if declared := EncodingDetector.find_declared_encoding(data[:4096], is_html=True):
        yield _python_name(declared)
    words = (word for cell in _accented_cells(data) for word in cell.split())
    sample = b" ".join(islice(filter(_TELLING.search, words), _SAMPLE_WORDS)) or _WESTERN_SAMPLE
    yield from (_python_name(rs_chardet.detect_rs_enc_name(sample + b"\n")), "latin-1")


def _python_name(label: str) -> str:
    return _PYTHON_NAMES.get(label.lower(), label.lower())


def _is_utf8(data: bytes) -> bool:
    """Such bytes are parsed as they are. Arrow tells ten times faster than Python would decode."""
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    try:
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def _decode_as(data: bytes, encoding: str) -> bytes:
    if encoding in ("utf-8", "utf-8-sig") and _is_utf8(data):
        return data
    try:
        return data.decode(encoding).encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line} is not {encoding} text. Choose another encoding.") from None
    except (LookupError, ValueError):
        raise DataError(f"There is no text encoding called {quoted(encoding)}.") from None


def _require_text(text: bytes) -> None:
    """Any bytes decode as something. A few stray control characters do occur in real tables."""
    opening = bytes(after_mark(text)[:4096])
    if not (start := opening.rstrip(b"\0")) and opening:
        raise NotATableError("The file is damaged: it starts with nothing but zeros.")
    is_escaped = b"\x1b$" in start  # ISO-2022, which passes for ASCII.
    if is_escaped or len(_CONTROL.findall(start)) > 2 + _MOST_CONTROL_SHARE * len(start):
        raise DataError(
            "This is not plain text, nor another format that can be read. Save the table as CSV "
            "or xlsx. If it is text, set its encoding."
        )
