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
from bs4.dammit import EncodingDetector, UnicodeDammit

from pca_core.base.errors import DataError, NotATableError
from pca_core.base.notes import quoted

WESTERN = "windows-1252"
# Where the web's name for an encoding is unknown to Python, or means a smaller one there.
_PYTHON_NAMES = {
    "big5": "big5hkscs",
    "euc-kr": "cp949",
    "gbk": "gb18030",
    "iso-8859-1": WESTERN,
    "shift_jis": "cp932",
    "windows-874": "cp874",
}
_SAMPLE_LINES = 300
_SAMPLE_BYTES = 50_000
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1b]")
_MOST_CONTROL_SHARE = 0.04


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text with no byte-order mark, and a codec that reads `data`: `encoding`, if given."""
    if encoding:
        return _decode_as(data, encoding), encoding
    text, encoding = data, "utf-8"
    if json.detect_encoding(data) != encoding or not _is_utf8(data):
        decoded = UnicodeDammit(data, user_encodings=_guesses(data))
        text = (decoded.unicode_markup or "").encode()
        encoding = decoded.original_encoding or encoding
    _require_text(text)
    # These names, unlike utf-16le, tell other programs to expect the mark.
    return text, json.detect_encoding(data) if encoding.startswith("utf") else encoding


def shows_unicode(data: bytes) -> bool:
    """Tell whether `data` can only be Unicode. ASCII fits the older encodings too."""
    return json.detect_encoding(data) != "utf-8" or (not data.isascii() and _is_utf8(data))


def accented_lines(data: bytes) -> bytes:
    """The first lines that are not ASCII. Only they tell encodings apart."""
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    sample = b"".join(islice(lines, _SAMPLE_LINES))
    if len(sample) <= _SAMPLE_BYTES:
        return sample
    # Digits pad long lines, and the cut must not fall inside a character.
    words = (word[0] for word in re.finditer(rb"[^\s,;]+", sample) if not word[0].isascii())
    return b"\n".join([*islice(words, 10 * _SAMPLE_LINES), b""])


def detected_encoding(sample: bytes) -> str:
    """Firefox's guess, under its Python name."""
    return _python_name(rs_chardet.detect_rs_enc_name(sample))


def _guesses(data: bytes) -> Iterator[str]:
    """Lazily, so that a Unicode file never waits for the detector."""
    # JSON's rule for telling UTF-8, UTF-16 and UTF-32 apart needs no byte-order mark.
    yield json.detect_encoding(data)
    if declared := EncodingDetector.find_declared_encoding(data[:4096], is_html=True):
        yield _python_name(declared)
    yield from (detected_encoding(accented_lines(data)), "latin-1")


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
    if encoding == "utf-8" and _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line} is not {encoding} text. Choose another encoding.") from None
    except (LookupError, ValueError):
        raise DataError(f"There is no text encoding called {quoted(encoding)}.") from None


def _require_text(text: bytes) -> None:
    """Any bytes decode as something. A few stray control characters do occur in real tables."""
    if text and not text[:4096].strip(b"\0"):
        raise NotATableError("The file is damaged: it starts with nothing but zeros.")
    start = text[:4096].rstrip(b"\0")
    is_escaped = b"\x1b$" in start  # ISO-2022, which passes for ASCII.
    if is_escaped or len(_CONTROL.findall(start)) > 2 + _MOST_CONTROL_SHARE * len(start):
        raise DataError(
            "This is not plain text, nor another format that can be read. Save the table as CSV "
            "or xlsx. If it is text, set its encoding."
        )
