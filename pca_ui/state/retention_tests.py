"""The tests of how many components to keep, as the exports state them.

Which are stated follows from the Study alone, never from what a page happened to run.
"""

from functools import partial

import pca_core as pc
from pca_core.fitting.needs import Need
from pca_core.results.optional import only_with
from pca_core.results.resampling import Progress, is_quick, is_slow_with_any_rows
from pca_core.results.retention.cross_validation import CrossValidation, obstacle
from pca_core.results.retention.evidence import needs_parallel
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_ui.state.results import PARALLEL, VALIDATION
from pca_ui.state.study import Study


def parallel_analysis(study: Study, progress: Progress | None = None) -> ParallelAnalysis:
    run = partial(pc.parallel_analysis, study.analysis, progress=progress)
    return study.results.tests.get(PARALLEL, run)


def cross_validation(study: Study, progress: Progress | None = None) -> CrossValidation:
    run = partial(pc.cross_validate, study.analysis, progress=progress)
    return study.results.tests.get(VALIDATION, run)


def wants_parallel(study: Study) -> bool:
    """Whether parallel analysis is quick, or was added to the report."""
    # A matrix has no rows until the user says how many it came from.
    is_added = PARALLEL in study.view.exported and study.analysis.n_rows > 0
    return is_added or is_quick(study.analysis)


def wanted_parallel(study: Study) -> ParallelAnalysis | None:
    return parallel_analysis(study) if wants_parallel(study) else None


@only_with(Need.ROWS)
def reading_needs_parallel(study: Study, validation: CrossValidation | None) -> bool:
    return needs_parallel(validation, study.kept)


def stated(study: Study) -> tuple[ParallelAnalysis | None, CrossValidation | None]:
    """Run those that the reading in words rests on, and any parallel analysis that is wanted."""
    validation = None if obstacle(study.analysis) else cross_validation(study)
    if reading_needs_parallel(study, validation):
        return parallel_analysis(study), validation
    return wanted_parallel(study), validation


def would_take_minutes(study: Study) -> bool:
    memo = study.results.tests
    return is_slow_with_any_rows(study.analysis) and PARALLEL not in memo and VALIDATION not in memo
