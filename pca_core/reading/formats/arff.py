"""Weka's ARFF. SciPy's reader is not used: it takes no strings, sparse rows or accents."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pca_core.base.columns import column_names
from pca_core.base.errors import NotATableError
from pca_core.base.limits import check_bytes, check_columns
from pca_core.base.notes import counted, quoted
from pca_core.reading.draft import Draft
from pca_core.reading.grid import BodyPlan, Row, columns_of
from pca_core.reading.options import ReadOptions

Lines = Iterator[tuple[int, str]]

_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
_NEEDS_TOKENS = re.compile(r"""['"%{\s]""")
_NUMERIC_TYPES = ("numeric", "real", "integer")
_BYTES_PER_CELL = 8


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool
    # What a sparse row means by leaving it out.
    default: str


def is_arff(text: bytes | memoryview) -> bool:
    """Whether the first line that is no comment declares a relation."""
    return bool(_START.match(text))


def read_arff(text: bytes, options: ReadOptions) -> Draft:
    """`text` is UTF-8. Only the attributes that are declared numeric become numbers."""
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8")
    stripped = ((number, line.strip()) for number, line in enumerate(stream, start=1))
    lines = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes = _attributes(lines)
    check_columns(len(attributes), NotATableError)
    # Sparse rows are far larger in memory than in the file.
    check_bytes(text.count(b"{") * len(attributes) * _BYTES_PER_CELL, "Unpacked, the file")
    names = column_names(attribute.name for attribute in attributes)
    numeric = [attribute.is_numeric for attribute in attributes]
    rows = (_row(number, line, attributes) for number, line in lines)
    columns = columns_of(rows, BodyPlan(0, len(names), numeric, "."))
    texts = {name for name, is_numeric in zip(names, numeric, strict=True) if not is_numeric}
    return Draft(names, columns, options, declared_text=texts)


def _attributes(lines: Lines) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        if line.lower().startswith("@data") and attributes:
            return attributes
        if line.lower().startswith("@relation"):
            continue
        if not (match := _ATTRIBUTE.match(line)):
            raise _faulty(number, "should declare an @attribute, with its name and type")
        name, kind = _unquoted(match[1]), match[2]
        if kind.lower().startswith("relational"):
            raise _faulty(number, f"nests a table in {quoted(name)}, which cannot be analysed")
        # A long list of categories may run over several lines.
        while kind.startswith("{") and "}" not in kind:
            kind += next(lines, (0, "}"))[1]
        is_numeric = kind.lower().startswith(_NUMERIC_TYPES)
        first_category = _unquoted(_TOKEN.findall(kind)[1]) if kind.startswith("{") else ""
        attributes.append(_Attribute(name, is_numeric, "0" if is_numeric else first_category))
    raise NotATableError("The ARFF file has no @data line, so it has no rows. Save it again.")


def _row(number: int, line: str, attributes: list[_Attribute]) -> Row:
    if line.startswith("{"):
        return _sparse_row(number, _values(line[1:]), attributes)
    values = _values(line) if _NEEDS_TOKENS.search(line) else line.removesuffix(",").split(",")
    if len(values) != len(attributes):
        declared = counted(len(attributes), "attribute")
        raise _faulty(number, f"has {counted(len(values), 'value')} for {declared}")
    return ["" if value == "?" else value for value in values]


def _sparse_row(number: int, values: list[str], attributes: list[_Attribute]) -> Row:
    row = [attribute.default for attribute in attributes]
    places = values[::2]
    if len(values) % 2 or not all(p.isdecimal() and float(p) < len(row) for p in places):
        raise _faulty(number, "should list attributes' numbers, each with one value")
    for place, value in zip(places, values[1::2], strict=True):
        row[int(place)] = "" if value == "?" else value
    return row


def _values(line: str) -> list[str]:
    """Up to a comment, the end of a sparse row, or a row's weight in braces."""
    values = []
    for token in _TOKEN.findall(line):
        if token[0] in "%{}":
            break
        if token != ",":
            values.append(_unquoted(token))
    return values


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: " " if match[1] in "ntr" else match[1], token[1:-1])


def _faulty(number: int, fault: str) -> NotATableError:
    return NotATableError(f"Line {number} of the ARFF file {fault}. Correct it, or export as CSV.")
