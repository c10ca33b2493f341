"""T² against Q."""

from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Callout, Figure, Guide, Panel, Points
from pca_ui.charts.rows.cloud import NewPoints, cloud_of, in_plane
from pca_ui.state.study import Study

_MOST_RINGS = 500


def outlier_chart(
    study: Study,
    most: int = style.MOST_POINTS,
    *,
    examined: int | None = None,
    new: NewPoints | None = None,
) -> Figure:
    """`examined` is the place of a row to point out. With `new` rows, the limits are theirs."""
    found, analysis = study.outliers, study.analysis
    limits = found.limits_new if new else found.limits
    has_q = limits.q is not None
    points = in_plane(found.distances.to_numpy()[:, : 1 + has_q], analysis.rows)
    cloud = cloud_of(study, ("t2", study.kept, has_q), points.view, most)
    marks, label = cloud.marks(), f"{found.level * 100:g}% limit"
    marks.append(Guide("x", limits.t2, label, style.ALERT))
    if limits.q:
        marks.append(Guide("y", limits.q, label, style.ALERT))
    caption = cloud.caption
    if not new and len(outliers := found.check.places[:_MOST_RINGS]):
        marks.append(Points(points[outliers], style.INK, 15, "Outlier", shape="ring"))
        which = "the worst outliers" if len(outliers) < len(found.check.places) else "the outliers"
        caption = f"Rings mark {which}. {caption}".strip()
    if examined is not None:
        x, y = points[examined]
        marks.append(Callout((x, y), analysis.row_names(analysis.rows[[examined]])[0]))
    if new:
        marks.append(new.mark()[0])
    upright = "Q: distance from the kept components" if has_q else "Row"
    across = "T²: distance within the kept components"
    x, y = (Axis(title, from_zero=True, grid=False) for title in (across, upright))
    alt = "The new rows' T² and Q" if new else "T² against Q"
    return Figure([Panel(marks, x, y)], alt, 440 if new else 480, caption, "above")
