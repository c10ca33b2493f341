"""Which columns of a table with its features in rows are the samples, judged from the numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.base.arrays import Floats, Mask
from pca_core.reading.several.file_names import shared_start

# Samples of one kind differ in size by less than this. Variables in their own units seldom do.
ALIKE = 12
FEWEST_SAMPLES = 3
_FEWEST_ROWS, _ROWS_LOOKED_AT, _COLUMNS_LOOKED_AT = 10, 300, 60
_MANY_SAMPLES = 200
_CORRELATED = 0.6
_MEASURE = re.compile(
    r"(?<![a-z])(intensity|abundance|quantity|area|height|counts?|reads|[tc]pm|[fr]pkm|ibaq|psms?"
    r"|peptides|coverage|signal|pval|rt|m/z)(?![a-z])",
    re.IGNORECASE,
)
_REPLICATE = re.compile(r"(.*[^\W\d_].*?)[ _.-]?(?<!\d)(\d\d?)")
_NORMALISED = re.compile("lfq|normali[sz]", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    """The columns that are samples.

    Attributes:
        samples: Their names.
        agree: Whether most of them are alike in size and rank the rows alike.
        like_abundances: Whether, besides, none is negative and the rows' levels span tenfold.
        is_clear: Whether their names too set them apart from any columns that were left out.
    """

    samples: list[str]
    agree: bool = False
    like_abundances: bool = False
    is_clear: bool = True


def rows_to_look_at(count: int) -> slice:
    """Spread them over the table, which may be sorted by size."""
    return slice(None, None, 1 + count // _ROWS_LOOKED_AT)


def may_have_a_block(rows: int, columns: int) -> bool:
    """Spare very wide tables the search: samples by the hundred come with more features."""
    return columns <= max(rows, _MANY_SAMPLES)


def find_block(names: list[str], values: Floats) -> Block:
    """Find the samples among the numeric columns `names`, from some rows of their `values`.

    An odd sample must stay, so a column goes only if it is another measure of the same samples,
    or if it stands outside them, is named unlike them and holds another kind of number.
    """
    if len(values) < _FEWEST_ROWS or len(names) < FEWEST_SAMPLES:
        return Block(names)
    # The bounds keep squares finite.
    values = np.nan_to_num(values).clip(-1e100, 1e100)
    if measure := _one_measure(names, values):
        block = find_block([names[i] for i in measure], values[:, measure])
        return Block(block.samples, block.agree, block.like_abundances, is_clear=False)
    looked_at = np.unique(np.linspace(0, len(names) - 1, _COLUMNS_LOOKED_AT).astype(int))
    core = looked_at[_agreeing(values[:, looked_at])]
    if len(core) < max(FEWEST_SAMPLES, len(looked_at) / 3):
        return Block(names)

    own, core_values = [names[i] for i in core], values[:, core]
    stems, affixes = set(map(stem_of, own)), _shared_affixes(own)
    inner = range(core[0], core[-1] + 1)

    def belongs(place: int) -> bool:
        name = names[place]
        if place not in (*core[:1], *core[-1:]) and place in inner and len(names) > len(looked_at):
            return True
        if sum(stem_of(other) == stem_of(name) for other in own if other != name):
            return True
        if _sums_up(place, names, values, core.tolist()):
            return False
        named_so = stem_of(name) in stems or _has_affix(name, affixes)
        return place in inner or named_so or not _is_another_kind(values[:, place], core_values)

    kept = [i for i in range(len(names)) if belongs(i)]
    samples = [names[i] for i in kept]
    agree = len(core) >= 0.7 * np.isin(looked_at, kept).sum()
    low, high = np.quantile(_positive(core_values.mean(axis=1)), [0.05, 0.95])
    abundances = agree and core_values.min() >= 0 and high >= 10 * low
    return Block(samples, bool(agree), bool(abundances), samples == names or any(affixes))


def stem_of(name: str) -> str:
    """Strip the numbers and separators, which tell replicates apart."""
    return re.sub(r"[\d_. -]+", "", name)


def replicates_among(names: list[str]) -> list[str]:
    """Pick the names that form several groups, each numbered from 1, as wt1, wt2, ko1 and ko2."""
    groups: dict[str, dict[str, int]] = defaultdict(dict)
    for match in filter(None, map(_REPLICATE.fullmatch, names)):
        groups[match[1]][match[0]] = int(match[2])
    whole = [own for own in groups.values() if len(own) > 1 and min(own.values()) == 1]
    return [name for own in whole for name in own] if len(whole) > 1 else []


def _positive(values: Floats) -> Floats:
    return values[values > 0] if (values > 0).any() else np.ones(1)


def _size(values: Floats) -> float:
    return float(np.median(_positive(np.abs(values))))


def _is_whole(values: Floats) -> bool:
    return bool((values % 1 == 0).all())


def _rank_correlations(values: Floats) -> Floats:
    ranks = pd.DataFrame(values).rank().to_numpy() - (len(values) + 1) / 2
    ranks /= np.maximum(np.linalg.norm(ranks, axis=0), 1e-9)
    return np.asarray(ranks.T @ ranks)


def _agreeing(values: Floats) -> Mask:
    """Mark the largest set of columns that match one of them in size and in the rows' order."""
    sizes = np.log([_size(column) for column in values.T])
    alike = np.abs(sizes - sizes[:, np.newaxis]) <= np.log(ALIKE)
    close = alike & (_rank_correlations(values) >= _CORRELATED)
    return np.asarray(close[close.sum(axis=1).argmax()])


def _shared_affixes(names: list[str]) -> tuple[str, str]:
    """Find the words that all `names` start with and end with, such as "Peak area"."""
    start = "".join(shared_start(names))
    end = "".join(shared_start([name[::-1] for name in names]))[::-1]
    start, end = (text if len(stem_of(text)) >= 3 else "" for text in (start, end))
    return re.sub(r"(?<=[_. -])[^_. -]*$", "", start), re.sub(r"^[^_. -]*(?=[_. -])", "", end)


def _has_affix(name: str, affixes: tuple[str, str]) -> bool:
    start, end = affixes
    return bool((start and name.startswith(start)) or (end and name.endswith(end)))


def _is_another_kind(column: Floats, core: Floats) -> bool:
    """Tell a fold change, a p-value or a length from the samples in `core`."""
    if core.min() >= 0 and np.mean(column < 0) > 0.1:
        return True
    follows = _rank_correlations(np.c_[column, core.mean(axis=1)])[0, 1] >= _CORRELATED / 1.5
    spreads = [np.log(_positive(x)).std() for x in (column, core)]
    differences = (
        abs(np.log(_size(column) / _size(core))) > np.log(ALIKE / 3),
        _is_whole(column) != _is_whole(core),
        spreads[1] > max(2 * spreads[0], np.log(2)),
    )
    return sum(differences) >= (2 if follows else 1) and (not follows or differences[1])


def _sums_up(place: int, names: list[str], values: Floats, core: list[int]) -> bool:
    """Tell whether a column is the mean or the sum of the samples, or of one group of them."""
    groups = defaultdict(list)
    for other in core:
        if other != place:
            groups[stem_of(names[other])].append(other)
    replicated = [group for group in groups.values() if len(group) > 1]
    everyone = [other for group in groups.values() for other in group]
    column = values[:, place]
    for group in filter(None, (everyone, [i for own in replicated for i in own], *replicated)):
        part = values[:, group]
        # Far closer than the samples are to each other, as a sample is only by chance.
        slack = 0.02 * part.std(axis=1)
        for summary in (part.mean(axis=1), part.sum(axis=1)):
            if slack.any() and np.mean((np.abs(column - summary) <= slack)[slack > 0]) >= 0.8:
                return True
    return False


def _one_measure(names: list[str], values: Floats) -> list[int]:
    """Where each sample has a column for several measures, give the places of the main one's."""
    for families in _families(names):
        parts = {affix: values[:, places] for affix, places in families.items()}
        sizes = {affix: _size(part) for affix, part in parts.items()}
        main = max(sizes, key=lambda affix: sizes[affix])
        words = {(*_MEASURE.findall(x), *_NORMALISED.findall(x)) for x in families}
        worded = len(words) > 1 and all(words)
        # wt_1 and ko_1 share a 1, but are no two measures of one sample.
        numbered = all(
            stem_of(names[i].replace(main, "", 1)).lower() in ("", "r", "rep")
            for i in families[main]
        )
        own = [_size(column) for column in parts[main].T[:_COLUMNS_LOOKED_AT]]
        differ = sizes[main] > ALIKE * min(sizes.values()) or (
            len(set(map(_is_whole, parts.values()))) > 1
        )
        alike = np.quantile(own, 0.9) <= ALIKE * np.quantile(own, 0.1)
        if alike and (worded or (differ and not numbered)):
            peers = (
                x for x in families if _NORMALISED.search(x) and ALIKE * sizes[x] > sizes[main]
            )
            return families[next(peers, main)]
    return []


def _families(names: list[str]) -> Iterator[dict[str, list[int]]]:
    """Yield each way to read most `names` as the same samples under several affixes."""
    for is_suffix in (True, False):
        by_affix: dict[str, dict[str, int]] = defaultdict(dict)
        for place, name in enumerate(names):
            for gap in re.finditer(r"[ _.:-]+", name):
                start, end = name[: gap.start()], name[gap.end() :]
                affix, sample = (end, start) if is_suffix else (start, end)
                by_affix[affix][sample] = place
        common = sorted(
            (x for x in by_affix.items() if len(x[1]) >= FEWEST_SAMPLES and stem_of(x[0])),
            key=lambda found: -len(found[1]),
        )[:_COLUMNS_LOOKED_AT]
        for samples in dict.fromkeys(tuple(own) for _, own in common):
            families = {
                affix: [own[sample] for sample in samples]
                for affix, own in common
                if all(sample in own for sample in samples)
            }
            if len(families) > 1 and len(families) * len(samples) > len(names) / 2:
                yield families
