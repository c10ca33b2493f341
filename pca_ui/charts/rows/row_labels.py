"""Which rows of the projection are labelled."""

import numpy as np

from pca_core.base.arrays import Floats, Ints, Mask
from pca_core.base.notes import counted
from pca_core.results.variables.loadings import leading
from pca_ui.charts import style
from pca_ui.charts.figure import Mark, Points
from pca_ui.charts.rows.cloud import in_plane
from pca_ui.state.study import Study

# Where the rows are too many to label all, and none is chosen.
USUAL_COUNT = 10


def labels_all(study: Study) -> bool:
    """Whether labels are wanted, and no rows are chosen for them."""
    view = study.view
    return view.row_labels and view.extreme_labels is None and not len(named_rows(study))


def named_rows(study: Study) -> Ints:
    """The positions of the rows chosen for a label, less any that are no longer in the picture."""
    chosen = np.array(study.view.labelled_rows, dtype=int)
    return chosen[np.isin(chosen, plotted_rows(study))] if len(chosen) else chosen


def plotted_rows(study: Study) -> Ints:
    """The positions of the fitted rows, then of the supplementary ones."""
    aside = study.analysis.supplementary
    return np.concatenate([study.analysis.rows, *([aside.positions] if aside else [])])


def extreme_count(study: Study) -> int:
    """How many of the most extreme rows are labelled."""
    if labels_all(study) and len(study.analysis.fitted) > style.MOST_LABELS:
        return USUAL_COUNT
    return study.view.extreme_labels or 0


def chosen_labels(study: Study, axes: tuple[int, ...], shown: Mask) -> tuple[list[Mark], str]:
    """A labelled dot on each chosen row, which a thinned cloud may lack. With a caption.

    Args:
        study: Its View names rows, or asks for those farthest from the origin.
        axes: The components of the plane. With one, the second axis is the row's number.
        shown: For each fitted row, whether it shows.
    """
    analysis, count, named = study.analysis, extreme_count(study), named_rows(study)
    if not study.view.row_labels or not (count or len(named)):
        return [], ""
    rows, scores = plotted_rows(study), _scores(study, axes)
    fitted = np.flatnonzero(shown)
    extreme = fitted[leading(scores[fitted], count)]
    visible = np.concatenate([fitted, np.arange(len(analysis.fitted), len(rows))])
    asked = visible[np.isin(rows[visible], named)]
    places = np.concatenate([asked, extreme[~np.isin(extreme, asked)]])
    if not len(places):
        return [], ""
    at = in_plane(scores[places], rows[places])
    names = analysis.row_names(rows[places])
    mark = Points(at, style.INK, 3, names=names, labels=names)
    kind = "fitted row" if analysis.supplementary else "row"
    among = "" if len(fitted) == len(analysis.fitted) else ", among those not hidden"
    caption = f"Labels mark the {counted(len(extreme), kind)} farthest from the origin{among}"
    caption += ", and those chosen by name." if len(asked) else "."
    return [mark], caption if len(extreme) else ""


def _scores(study: Study, axes: tuple[int, ...]) -> Floats:
    """The `plotted_rows` by `axes`."""
    analysis, aside = study.analysis, study.analysis.supplementary
    fitted = analysis.score_columns(axes)
    return np.vstack([fitted, analysis.project(aside, axes)]) if aside else fitted
