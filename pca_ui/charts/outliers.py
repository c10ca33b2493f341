"""T² against Q."""

import numpy as np

from pca_core.base.arrays import Floats
from pca_ui.charts import style
from pca_ui.charts.cloud import NewPoints, cloud_of
from pca_ui.charts.figure import Axis, Callout, Figure, Guide, Panel
from pca_ui.state.study import Study


def outlier_chart(
    study: Study,
    most: int = style.MOST_POINTS,
    *,
    examined: int | None = None,
    new: NewPoints | None = None,
) -> Figure:
    """`examined` is the place of a row to point out. With `new` rows, T² has their limit."""
    found, analysis = study.outliers, study.analysis
    cloud = cloud_of(study, ("t2", study.kept), lambda: _points(study), most)
    marks, level = cloud.marks(), f"{found.level * 100:g}%"
    limit, name = (found.t2_limit_new, "F") if new else (found.t2_limit, "Beta")
    marks.append(Guide("x", limit, f"{level} ({name})", style.ALERT))
    if found.q_limit:
        marks.append(Guide("y", found.q_limit, f"{level} (Box)", style.ALERT))
    if examined is not None:
        x, y = _points(study)[examined]
        marks.append(Callout((x, y), analysis.row_names(analysis.rows[[examined]])[0], (-30, -24)))
    if new:
        marks.append(new.mark()[0])
    upright = "Q: distance from the kept components" if found.q_limit else "Row"
    across = "T²: distance within the kept components"
    x, y = (Axis(title, from_zero=True, grid=False) for title in (across, upright))
    alt = "The new rows' T² and Q" if new else "T² against Q"
    return Figure([Panel(marks, x, y)], alt, 440 if new else 480, cloud.caption, "above")


def _points(study: Study) -> Floats:
    """Where there is no Q, the row's number takes its place."""
    points = study.outliers.table.to_numpy()
    if study.outliers.q_limit:
        return points
    return np.column_stack([points[:, 0], study.analysis.rows + 1])
