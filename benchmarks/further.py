"""What the rotations and the further results take, on a tall table and on a wide one."""

from collections.abc import Callable
from functools import partial

import pca_core as pc
from benchmarks.fitting import ours
from benchmarks.measuring import heading, peak_megabytes, row, side_by_side
from benchmarks.tables import WORKS, recipe_for
from pca_core.fitting.presentation import METHODS
from pca_core.results.catalogue import NAMES, Further

KEPT = 5


def _rotated_scores(method: str, analysis: pc.Analysis) -> object:
    return pc.rotate(analysis, KEPT, method).scores


def _finding(name: str, analysis: pc.Analysis) -> object:
    request = Further().request(name)
    if reason := request.obstacle(analysis, KEPT):
        raise pc.DataError(reason)
    finding = request.run(analysis, KEPT)
    return finding.reading(), [sheet.build() for sheet in finding.sheets().values()]


def result_times() -> None:
    works = (WORKS[0], WORKS[2])
    heading("Result", *(f"{work.name}: {what}" for work in works for what in ("time", "memory")))
    frames = [work.build() for work in works]
    analyses = [pc.fit(frame, recipe_for(frame)) for frame in frames]
    results = {method.title: partial(_rotated_scores, name) for name, method in METHODS.items()}
    results |= {Further().request(name).title: partial(_finding, name) for name in NAMES}
    for title, result in results.items():
        row(title, *(cell for analysis in analyses for cell in _cost(result, analysis)))


def _cost(result: Callable[[pc.Analysis], object], analysis: pc.Analysis) -> tuple[str, str]:
    """Seconds, also as a multiple of the fit's, and the added peak."""

    def afresh() -> object:
        # A new Analysis remembers nothing.
        return result(pc.fit(analysis.source, analysis.recipe))

    try:
        added = peak_megabytes(afresh)
    except pc.DataError:
        return "Does not apply", ""
    fitting = partial(ours, analysis.source, analysis.recipe)
    own, fit = side_by_side(afresh, fitting, rounds=3)
    return f"{own:.1f} s (× {own / fit:.1f})", f"{added:.0f} MB"
