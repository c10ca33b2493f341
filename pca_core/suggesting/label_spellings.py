"""Labels that are one label spelled in several ways."""

import re
from collections.abc import Iterator

import numpy as np

from pca_core.base.columns import as_categories, text_names
from pca_core.base.limits import MAX_LEVELS
from pca_core.base.notes import counted, joined, quoted
from pca_core.preparing.repairs import Recode
from pca_core.reading.options import ReadOptions
from pca_core.reading.several.file_names import shared_start
from pca_core.reading.table import Table
from pca_core.suggesting.suggestion import Suggestion, Weight

_WORD = re.compile(r"[^\W\d_]+")
# Pairs of alleles, as in Aa or AaBb.
_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+")
_INNER_SPACE = re.compile(r"(?<!\d) | (?!\d)")
# Shorter words may be units, symbols or codes, in which case has a meaning: mM and mm.
_SHORTEST_WORD = 4
_SHORT_WORDS = {"yes", "no", "low", "mid", "old", "new", "red", "man", "men", "boy", "day", "wet"}
_SHORTEST_MISTYPED = 5
_RARE = 2
_TIMES_AS_COMMON = 5


def label_spellings(table: Table, given: ReadOptions) -> Iterator[Suggestion]:
    """Merge labels that differ only in case or spaces, and ask about rare near-misses."""
    most = min(MAX_LEVELS, len(table.frame) / 2)
    for name in text_names(table.frame):
        column = table.frame[name]
        # Cleaning a long column of ids is slow, so they are counted first.
        if len(getattr(column.dtype, "categories", column)) > most and column.nunique() > most:
            continue
        codes, levels = as_categories(column)
        sizes = np.bincount(codes[codes >= 0], minlength=len(levels)).tolist()
        counts = {level: size for level, size in zip(levels, sizes, strict=True) if size}
        same, unsure = _by_case(counts)
        if same:
            reason = f"Some labels in {quoted(name)} differ only in case or spaces."
            yield _merging(name, same, counts, reason, certain=True)
        for old, new in same.items():
            counts[new] += counts.pop(old)
        if near := unsure | _near_misses(counts):
            reason = f"A rare label in {quoted(name)} looks like a misspelling of a common one."
            yield _merging(name, near, counts, reason, certain=False)


def _merging(
    name: str, values: dict[str, str], counts: dict[str, int], reason: str, *, certain: bool
) -> Suggestion:
    pairs = (
        f"{quoted(old)} ({counted(counts[old], 'row')}) beside {quoted(new)} ({counts[new]:,})"
        for old, new in values.items()
    )
    return Suggestion(
        Weight.CORRECTION,
        reason,
        f"It has {joined(pairs)}.",
        "Merge them",
        recipe={"recodes": (Recode(columns=(name,), values={**values}),)},
        certain=certain,
    )


def _by_case(counts: dict[str, int]) -> tuple[dict[str, str], dict[str, str]]:
    """Map spellings to their commonest: those that surely are the same, and those that may be."""
    commonest: dict[str, str] = {}
    same, unsure = {}, {}
    for label in sorted(counts, key=lambda label: -counts[label]):
        usual = commonest.setdefault(_INNER_SPACE.sub("", label.casefold()), label)
        if usual == label or _GENOTYPE.fullmatch(label.casefold()):
            continue
        if _are_plain_words(label, usual):
            same[label] = usual
        elif _is_rare(counts[label], counts[usual]):
            unsure[label] = usual
    return same, unsure


def _are_plain_words(label: str, usual: str) -> bool:
    """Tell whether the two differ only in words whose case means nothing."""
    if label.replace(" ", "") == usual.replace(" ", ""):
        return True
    differing = set(_WORD.findall(label)) ^ set(_WORD.findall(usual))
    return any(len(x) >= _SHORTEST_WORD or x.casefold() in _SHORT_WORDS for x in differing)


def _is_rare(count: int, beside: int) -> bool:
    return count <= _RARE and beside >= _TIMES_AS_COMMON * count


def _near_misses(counts: dict[str, int]) -> dict[str, str]:
    found = {}
    for label, count in counts.items():
        common = (x for x in counts if _is_rare(count, counts[x]))
        if len(likely := [x for x in common if _is_mistyped(label, x)]) == 1:
            found[label] = likely[0]
    return found


def _is_mistyped(label: str, usual: str) -> bool:
    """Tell whether one letter of a long word was dropped, added, changed or swapped."""
    a, b = label.casefold(), usual.casefold()
    if a == b or _WORD.sub("", a) != _WORD.sub("", b):
        return False
    pairs = [(x, y) for x, y in zip(_WORD.findall(a), _WORD.findall(b), strict=False) if x != y]
    if len(pairs) != 1 or len(pairs[0][1]) < _SHORTEST_MISTYPED:
        return False
    start = len(shared_start([a, b]))
    a, b = a[start:], b[start:]
    is_swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    # Another first or last letter makes another label: siteA and siteB, Asymmetric and Symmetric.
    is_changed = a[1:] == b[1:] and a[1:2].isalpha()
    is_inner = pairs[0][0][0] == pairs[0][1][0]
    return is_swapped or (is_inner and (is_changed or a[1:] == b or a == b[1:]))
