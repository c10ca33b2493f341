"""The ways in which people write a number, or its absence, in one cell."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pca_core.base.columns import is_date

# Missing among numbers. Among text only MISSING_AMONG_TEXT is, since None or ND may be a label.
MISSING_AMONG_TEXT = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"))
MISSING_AMONG_NUMBERS = MISSING_AMONG_TEXT | {
    *("none", "nil", "missing", "n.a.", "nd", "n.d.", "-", "--", "–", "—", ".", "..", "\\n"),
}
# What a parser may turn into NaN unseen. ND must be seen, since it may mean "not detected".
MISSING_AS_EMPTY = MISSING_AMONG_NUMBERS - {"nd", "n.d."}
MISSING_SPELLINGS = sorted(
    {s for x in MISSING_AS_EMPTY for s in (x, x.upper(), x.title())} | {"NaN"}
)


def plain_pattern(decimal: str) -> str:
    """A number as a program writes it. Valid for both `re` and Arrow."""
    mark = re.escape(decimal)
    return rf"[-+]?(?:[0-9]+{mark}?[0-9]*|{mark}[0-9]+)(?:[eE][-+]?[0-9]+)?"


def other_mark(decimal: str) -> str:
    return "," if decimal == "." else "."


def _written_pattern(decimal: str) -> re.Pattern[str]:
    group = rf"[{other_mark(decimal)} '’]"
    grouped = rf"[1-9][0-9]{{0,2}}(?:,[0-9]{{2}})*(?:{group}[0-9]{{3}})+(?:[{decimal}][0-9]*)?"
    return re.compile(
        r"(?P<open>\()?(?P<sign>[-+])?(?P<currency>[A-Z]{0,2}[$€£¥₹] ?)?(?P<inner_sign>-)?"
        rf"(?P<digits>{grouped}|(?![-+]){plain_pattern(decimal)})"
        r"(?P<unit> ?(?:[%‰$€£¥₹]|(?:°|[^\W\d_]){1,7}(?:[23]?/[^\W\d_]{1,4}[23]?)?))?"
        r"(?(open)\)|(?P<trailing_sign>-)?)"
    )


_WRITTEN = {decimal: _written_pattern(decimal) for decimal in ".,"}
_PLAIN = {decimal: re.compile(plain_pattern(decimal)) for decimal in ".,"}
_INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_FORTRAN = re.compile(r"[-+]?[0-9]*\.[0-9]+[dD][-+][0-9]+")
_AMBIGUOUS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
# No thousands mark has so many digits after it.
_SURE_DECIMAL = re.compile(r"-?[0-9]{1,20}([.,])(?:[0-9]{1,2}|[0-9]{4,30})")
# A number with something beside it: 12.3 (0.4), 5 ± 1, ~7, [3.1].
_NUMBER_IN_DISGUISE = re.compile(r"[(\[~≈<>≤≥=$€£]* ?[-+−]?\.?\d[\d.,]*([ (±*)\]%].*|[a-zµ°]+)?")
_BELOW_DETECTION = re.compile(
    r"([<≤] ?|below )?(l?lo[dqr]|m?dl|mql|detection( limit)?)|[<≤] ?(ld|lq|ql|rl)|b\.?[dq]\.?l\.?"
    r"|bl[dq]|blo[dq]|not detected",
    re.IGNORECASE,
)
_FAILURE = re.compile(rf"#[A-Z/0]+[!?]|(?i:{_BELOW_DETECTION.pattern})")
_SCORE, _WORDS = r"(?P<score>[-+]?[0-9]{1,3})", r"(?P<words>[^\W\d_].*?)"
_ANSWERS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"[(\[]{_SCORE}[)\]] ?[-–—.:=]? ?{_WORDS}?",
        rf"{_SCORE}(?: ?[-–—.:=)] ?{_WORDS})?",
        # With only a space, "2 weeks" and "1 to 3 times" are amounts.
        rf"{_SCORE} \(?(?!(?:min|minute|hour|day|week|month|year)s?\b|.*[0-9]){_WORDS}\)?",
        rf"{_WORDS} ?(?:[(\[]|= ?|[-–—:] ){_SCORE}[)\]]?",
    )
)
_LONGEST_ANSWER = 200
_LONGEST_NUMBER = 60
_SURE_LEAD = 2_000
# A float holds every whole number below this.
LARGEST_EXACT = 2**53


def parse_number(cell: str, decimal: str) -> tuple[float, str] | None:
    """The value and its unit or currency ("" if none), or None if the cell is no number."""
    if len(cell) > _LONGEST_NUMBER:
        return None
    if _PLAIN[decimal].fullmatch(cell):
        return float(cell.replace(",", ".")), ""
    if not cell.isascii():
        # NFKC would turn 10² into 102.
        if any(unicodedata.category(character) == "No" for character in cell[:-1]) or (
            unicodedata.category(cell[-1]) == "No" and not cell[-2:-1].isalpha()
        ):
            return None
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if _FORTRAN.fullmatch(cell):
        cell = cell.upper().replace("D", "e")
    if _INFINITY.fullmatch(cell):
        return float("inf"), ""
    if not (match := _WRITTEN[decimal].fullmatch(cell)):
        return None
    digits = re.sub(rf"[{other_mark(decimal)} '’]", "", match["digits"]).replace(",", ".")
    negative = match["open"] or match["trailing_sign"] or "-" in match.group("sign", "inner_sign")
    unit = f"{match['currency'] or ''}{match['unit'] or ''}".strip()
    return -float(digits) if negative else float(digits), unit


def parse_either(cell: str, likelier: str = ".") -> tuple[float, str] | None:
    return parse_number(cell, likelier) or parse_number(cell, other_mark(likelier))


def are_plain(cells: list[str], decimal: str) -> bool:
    return all(map(_PLAIN[decimal].fullmatch, cells))


def is_failed_measurement(cell: str) -> bool:
    """<LOD, BDL, >100 or #DIV/0!: no number, but at home among numbers."""
    return cell.startswith(("<", ">", "≤", "≥")) or bool(_FAILURE.fullmatch(cell))


def is_content(cell: str) -> bool:
    """Whether it is a number or a word, as opposed to a sign that there is no value."""
    return cell.lower() not in MISSING_AMONG_NUMBERS and not is_failed_measurement(cell)


def detection_limit(cell: str, decimal: str) -> float | None:
    """0.8 for <0.8, NaN for a cell such as <LOD that states no limit, and None for any other."""
    if _BELOW_DETECTION.fullmatch(cell):
        return float("nan")
    if not cell.startswith(("<", "≤")):
        return None
    number = parse_either(cell.lstrip("<≤= "), decimal)
    return number[0] if number and 0 < number[0] < float("inf") else None


def upper_limit(cell: str, decimal: str) -> float | None:
    """Return 2400 for >2400 or 2400+, and None for any other cell."""
    if not (cell.startswith((">", "≥")) or cell.endswith("+")):
        return None
    number = parse_either(cell.lstrip(">≥= ").removesuffix("+").strip(), decimal)
    return number[0] if number and abs(number[0]) < float("inf") else None


def stated_score(cell: str) -> tuple[int, str] | None:
    """Split an answer such as "(7) Very clear", "Never (1)" or "(5)" into its score and words."""
    if len(cell) > _LONGEST_ANSWER:
        return None
    match = next(filter(None, (form.fullmatch(cell.replace("−", "-")) for form in _ANSWERS)), None)
    return (int(match["score"]), match["words"] or "") if match else None


def look_like_numbers(cells: Sequence[str]) -> bool:
    disguised = (_NUMBER_IN_DISGUISE.fullmatch(c[:80]) and not is_date(c) for c in cells)
    return sum(map(bool, disguised)) > len(cells) / 2


def are_codes(cells: Sequence[str]) -> bool:
    """Digits of one width that a number would spoil: 00123, or more than a float can hold."""
    are_digits = all(map(str.isdigit, cells)) and all(map(str.isascii, cells))
    if not are_digits or len(set(map(len, cells))) != 1:
        return False
    width = len(cells[0])
    return width > 15 or (width > 2 and any(cell.startswith("0") for cell in cells))


def are_long_ids(cells: Sequence[str]) -> bool:
    """Whether `cells`, which are too large for a float to be exact, are digits that all matter.

    An amount so large is written with an exponent or ends in zeros.
    """
    digits = all(cell.isascii() and cell.isdigit() for cell in cells)
    return digits and any(not cell.endswith("00") for cell in cells)


def is_ambiguous(cell: str) -> bool:
    return bool(_AMBIGUOUS.fullmatch(cell))


class DecimalGuess(NamedTuple):
    mark: str
    # Whether some number can be read in only one way.
    settled: bool
    # A cell such as 1,234 that the user should be asked about.
    doubtful: str | None


def guess_decimal(cells: Iterable[str], separator: str | None) -> DecimalGuess:
    votes = {".": 0, ",": 0}
    either, has_hundreds = None, False
    for cell in cells:
        has_hundreds |= len(cell) == 3 and cell.isdigit()
        if plain := _SURE_DECIMAL.fullmatch(cell):
            votes[plain[1]] += 1
            if abs(votes["."] - votes[","]) >= _SURE_LEAD:
                break
        elif "," in cell or "." in cell:
            readings = [mark for mark in votes if parse_number(cell, mark)]
            if len(readings) == 1:
                votes[readings[0]] += 1
            elif readings and _AMBIGUOUS.search(cell) and "," not in (either or ""):
                either = cell
    if votes["."] or votes[","]:
        return DecimalGuess(max(votes, key=lambda mark: votes[mark]), True, None)
    if either and "," in either:
        return DecimalGuess("," if separator == ";" else ".", False, either)
    # Three decimals are ordinary, unless semicolons or a 950 beside 1.204 hint at thousands.
    suspect = separator == ";" or (has_hundreds and separator != ",")
    return DecimalGuess(".", False, either if suspect else None)
