"""Bytes to text."""

import codecs

import chardet

from pca_core.base.errors import DataError
from pca_core.base.notes import quoted


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    encoding = encoding or chardet.detect(data, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise DataError("This is not text, a workbook or Parquet. If it is text, set its encoding.")
    if encoding == "ascii" and data.isascii():
        return data, encoding  # Already UTF-8, and a large file is slow to copy.
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8), encoding
    except LookupError:
        raise DataError(f"There is no text encoding called {quoted(encoding)}.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"Line {line} is not {encoding} text. Choose another encoding.") from None
