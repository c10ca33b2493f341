"""The tests of how many components to keep, as the exports state them.

Which are stated follows from the Study alone, never from what a page happened to run.
"""

import pca_core as pc
from pca_core.fitting.needs import Need
from pca_core.results.resampling import is_quick, is_slow_with_any_rows
from pca_core.results.retention.cross_validation import CrossValidation, obstacle
from pca_core.results.retention.evidence import needs_parallel
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_ui.state.results import PARALLEL, VALIDATION
from pca_ui.state.study import Study


def parallel_analysis(study: Study) -> ParallelAnalysis:
    return study.results.slow_memo.get(PARALLEL, lambda: pc.parallel_analysis(study.analysis))


def cross_validation(study: Study) -> CrossValidation:
    return study.results.slow_memo.get(VALIDATION, lambda: pc.cross_validate(study.analysis))


def wanted_parallel(study: Study) -> ParallelAnalysis | None:
    """Run parallel analysis if it is quick, or was added to the report."""
    # A matrix has no rows until the user says how many it came from.
    is_added = PARALLEL in study.view.exported and study.analysis.n_rows > 0
    return parallel_analysis(study) if is_added or is_quick(study.analysis) else None


def stated(study: Study) -> tuple[ParallelAnalysis | None, CrossValidation | None]:
    """Run those that the reading in words rests on, and any parallel analysis that is wanted."""
    analysis = study.analysis
    validation = None if obstacle(analysis) else cross_validation(study)
    if not analysis.lacks(Need.ROWS) and needs_parallel(validation, study.kept):
        return parallel_analysis(study), validation
    return wanted_parallel(study), validation


def would_take_minutes(study: Study) -> bool:
    memo = study.results.slow_memo
    return is_slow_with_any_rows(study.analysis) and PARALLEL not in memo and VALIDATION not in memo
