"""One column of text cells, and what each distinct cell would be as a number."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.columns import clean_text
from pca_core.reading import numbers as spelling
from pca_core.reading.grid import as_floats
from pca_core.reading.options import ReadOptions

_CELLS_TO_RULE_OUT_NUMBERS = 2000
_FEW = 16


@dataclass
class Parsed:
    """Hold the value (NaN if none) and any unit of each distinct cell in a column."""

    values: Floats
    units: dict[int, str]
    # Cells that a program would not write as a number, by position.
    others: dict[int, str]
    # Whether they were read with the other decimal mark than the file's.
    other_mark: bool = False


class Cells:
    """`distinct` holds each different cell once. Masks and `counts` run over those."""

    def __init__(self, name: str, column: pa.Array, options: ReadOptions):
        self.name, self.options = name, options
        encoded = column.dictionary_encode()
        self.codes: Ints = np.asarray(encoded.indices)
        self.distinct: pa.Array = encoded.dictionary
        self.counts: Ints = np.bincount(self.codes, minlength=len(self.distinct))
        # The distinct cells, where they are few and all in use. Else it is empty.
        is_few = len(self.distinct) <= _FEW and self.counts.all()
        self.few: tuple[str, ...] = tuple(self.distinct.to_pylist()) if is_few else ()

    @cached_property
    def sample(self) -> list[str]:
        """Some of the distinct cells that are not missing."""
        step = 1 + len(self.distinct) // _CELLS_TO_RULE_OUT_NUMBERS
        cells = map(clean_text, self.distinct[::step].to_pylist())
        return [cell for cell in cells if cell.lower() not in spelling.MISSING_AMONG_NUMBERS]

    @cached_property
    def parsed(self) -> Parsed:
        """Read each cell as written, or as the options say that it is meant."""
        parsed = self._as_written()
        is_scored = self.name in self.options.scored_columns
        if is_scored or self._stand_ins or self.options.above_limit == "limit":
            for i, cell in list(parsed.others.items()):
                if (value := self._meant(cell, is_scored)) is not None:
                    parsed.values[i] = value
                    parsed.units.pop(i, None)
                    del parsed.others[i]
        return parsed

    @cached_property
    def _stand_ins(self) -> dict[str, float | None]:
        return self.options.stand_ins_in(self.name)

    def _meant(self, cell: str, is_scored: bool) -> float | None:
        if cell in self.options.codes_in(self.name):
            return None
        if (key := cell.lower()) in self._stand_ins:
            return self._stand_ins[key]
        if key in spelling.MISSING_AS_EMPTY:
            return self._stand_ins.get("")
        if is_scored and (answer := spelling.stated_score(cell)):
            return answer[0]
        is_limit = self.options.above_limit == "limit"
        return spelling.upper_limit(cell, self.options.decimal or ".") if is_limit else None

    def _as_written(self) -> Parsed:
        """With the other decimal mark only where that reads all that the file's does, and more."""
        decimal = self.options.decimal or "."
        first = _parse(self.distinct, decimal)
        if (np.isnan(first.values) & ~self._absent_in(first)).any():
            second = _parse(self.distinct, spelling.other_mark(decimal))
            gained = np.isnan(first.values).astype(int) - np.isnan(second.values)
            second.other_mark = bool(gained.min() >= 0 and gained.max() > 0)
            return second if second.other_mark else first
        return first

    @cached_property
    def absent(self) -> Mask:
        """Cells that say that the value is missing."""
        return self._absent_in(self.parsed)

    @cached_property
    def unit(self) -> str:
        """The commonest one, if most of the numbers have one."""
        counts = self.counts * (~np.isnan(self.parsed.values) & ~self.absent)
        units: Counter[str] = Counter()
        for i, unit in self.parsed.units.items():
            units[unit] += counts[i]
        return units.most_common(1)[0][0] if units.total() * 2 > counts.sum() else ""

    @cached_property
    def is_number(self) -> Mask:
        """Numbers that are bare or in the common unit."""
        numbers = ~np.isnan(self.parsed.values) & ~self.absent
        numbers[[i for i, own in self.parsed.units.items() if own != self.unit]] = False
        return numbers

    @cached_property
    def limits(self) -> dict[int, float]:
        """For each cell such as <0.8, its limit; NaN for one such as <LOD."""
        decimal = self.options.decimal or "."
        found = {i: spelling.detection_limit(x, decimal) for i, x in self.parsed.others.items()}
        if self._stand_ins:
            found |= {i: np.nan for i, x in self.parsed.others.items() if self._is_undetected(x)}
        return {i: limit for i, limit in found.items() if limit is not None and not self.absent[i]}

    @cached_property
    def stray(self) -> Mask:
        """Cells that are neither a number, nor missing, nor below a limit."""
        stray = ~self.is_number & ~self.absent
        stray[list(self.limits)] = False
        return stray

    @cached_property
    def foreign(self) -> list[int]:
        """The stray cells that are not at home among numbers, as #DIV/0! is."""
        failed = {i for i, x in self.parsed.others.items() if spelling.is_failed_measurement(x)}
        return [i for i in np.flatnonzero(self.stray).tolist() if i not in failed]

    def text(self, position: int) -> str:
        """The distinct cell at `position`."""
        return str(self.distinct[position].as_py())

    def _is_undetected(self, cell: str) -> bool:
        return self._stand_ins.get(cell.lower(), 0) is None

    def _absent_in(self, parsed: Parsed) -> Mask:
        absent: Mask = self.counts == 0
        codes = self.options.codes_in(self.name)
        for i, cell in parsed.others.items():
            is_gap = cell.lower() in spelling.MISSING_AMONG_NUMBERS
            absent[i] |= (is_gap and not self._is_undetected(cell)) or cell in codes
        return absent


def _parse(cells: pa.Array, decimal: str) -> Parsed:
    """Arrow converts the plain numbers. Only the rest pass through Python."""
    trimmed = pc.utf8_trim_whitespace(cells)
    plain = pc.match_substring_regex(trimmed, f"^{spelling.plain_pattern(decimal)}$")
    digits = pc.replace_substring(pc.if_else(plain, trimmed, None), ",", ".")
    parsed = Parsed(as_floats(digits).copy(), {}, {})
    rest = np.flatnonzero(~np.asarray(plain))
    for i, cell in zip(rest.tolist(), trimmed.take(rest).to_pylist(), strict=True):
        parsed.others[i] = cell = clean_text(cell)
        if number := spelling.parse_number(cell, decimal):
            parsed.values[i] = number[0]
            if number[1]:
                parsed.units[i] = number[1]
    return parsed
