"""The planes of the components: the scores in two dimensions, three or pairs, and the circle."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import pca_core as pc
from pca_core.base.arrays import Floats, Ints
from pca_core.fitting.model import Model
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.groups.group_codes import density, thin
from pca_core.results.groups.outlines import outline_groups, shrinkage
from pca_core.results.overview.component_ends import axis_ends
from pca_core.results.variables.loadings import leading
from pca_core.results.wording import unweighted_note
from pca_ui.charts import style
from pca_ui.charts.figure import Axis, Density, Figure, Line, Mark, Panel, Points
from pca_ui.charts.rows.cloud import (
    Cloud,
    NewPoints,
    cloud_of,
    plane_points,
    with_supplementary,
)
from pca_ui.charts.rows.row_labels import chosen_labels, labels_all
from pca_ui.charts.variables.arrows import arrows_to, biplot_arrows, biplot_stretch
from pca_ui.charts.variables.feature_colours import feature_colours, legend_for
from pca_ui.charts.variables.supplementary_marks import (
    category_centres,
    environment_arrows,
    shows_centres,
    supplementary_arrows,
)
from pca_ui.charts.visibility import Showing, with_selected
from pca_ui.state.study import Study
from pca_ui.state.view import View

_SMALL = 440
_MOST_POINTS_IN_SPACE = 20_000
_MOST_POINTS_IN_PAIRS = 1_500
_MOST_OVER_DENSITY = 2_000
MOST_PAIRED = 5
_MOST_CIRCLE_ARROWS = 20
_MOST_CIRCLE_DOTS = 3000
_ANGLES = np.linspace(0, 2 * np.pi, 181)
UNIT_CIRCLE = Line(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), style.INK, width=1)


def showing_in_plane(study: Study, most: int = style.MOST_POINTS) -> Showing:
    """The rows of the projection with `most` points, and which of them the View hides."""
    return Showing(with_supplementary(study, study.view.axes(study.analysis), most), study.view)


def projection(
    study: Study,
    most: int = style.MOST_POINTS,
    height: int = style.HEIGHT,
    selected: Ints | None = None,
) -> Figure:
    """The scores as the View asks for them, with its outlines and arrows, and `most` points.

    The fitted rows at the places in `selected` stand out.
    """
    analysis, view = study.analysis, study.view
    axes = view.axes(analysis)
    cloud = with_supplementary(study, axes, most)
    showing = Showing(cloud, view)
    visible = showing.visible
    marks = visible.marks(labelled=labels_all(study))
    if as_density := view.density and len(analysis.fitted) > style.MOST_VECTOR_POINTS:
        opened = [mark for mark in marks if isinstance(mark, Points) and mark.is_open]
        shown = plane_points(analysis, axes)[showing.rows]
        marks = [*([Density(*density(shown), shown)] if len(shown) else []), *opened]
        if selected is not None:
            picked = plane_points(analysis, axes)[selected]
            marks.append(Points(picked[thin(picked, None, _MOST_OVER_DENSITY)], style.ALERT, 3.5))
        rows = ("fitted rows" if opened else "rows") + (
            " that are not hidden" if showing.hides_any else ""
        )
        captions = [f"The density of all {len(shown):,} {rows}.", cloud.supplementary_caption]
        captions += [] if selected is None else ["The points are selected rows."]
    else:
        rings, meaning = visible.rings(analysis.n_numbers)
        marks, captions = [*showing.with_hidden(marks), *rings], [cloud.caption, meaning]
        marks = marks if selected is None else with_selected(marks, analysis.rows[selected] + 1)
    captions.insert(0, showing.caption)
    captions.append(unweighted_note(analysis, "The shades" if as_density else "The points' sizes"))
    if len(axes) == 2 and view.outline != "none":
        typical, shrunk = analysis.typical, shrinkage(analysis, axes)
        groups = cloud.groups and replace(
            cloud.groups, codes=cloud.groups.codes[analysis.typical_places]
        )
        scores = typical.score_columns(axes)
        subjects = dependence_of(typical).against(groups.column if groups else "").subjects
        outlines = outline_groups(scores, groups, view.outline, shrunk, typical.weights, subjects)
        away = showing.hidden_codes("colour") if cloud.groups else []
        # A density has no coloured points to say which outline is whose.
        names = dict(enumerate(groups.levels)) if as_density and groups else {}
        marks += [
            Line(path, cloud.colour_of(code), names.get(code, ""), code, hidden=code in away)
            for code, path in outlines.paths.items()
        ]
        captions.append(outlines.caption)
    if len(axes) == 2:
        for layer, caption in _layers(study, axes, cloud.points):
            marks, captions = [*marks, *layer], [*captions, caption]
    labels, meaning = chosen_labels(study, axes, showing.rows)
    marks, captions = [*marks, *labels], [*captions, meaning]
    panel = _with_ends(plane(analysis, axes, marks), analysis, axes)
    figure = _figure_of(cloud, [panel], "The rows' scores", height)
    if as_density:
        # The colour bar has the right-hand side.
        has_key = any(isinstance(mark, Line) and mark.name for mark in marks)
        figure = replace(figure, legend="above" if has_key else "none")
    return replace(figure, caption=" ".join(filter(None, captions)))


def small_projection(study: Study, alt: str, scores: Floats | None = None) -> Figure:
    """The first two components and nothing else. `scores` are another program's, if not ours."""
    axes, most = View().axes(study.analysis), style.MOST_VECTOR_POINTS
    cloud = (
        with_supplementary(study, axes, most)
        if scores is None
        else cloud_of(study, alt, scores.view, most)
    )
    panel = plane(study.analysis, axes, cloud.marks())
    return Figure([panel], alt, _SMALL, cloud.caption, "above")


def first_look(study: Study, height: int = _SMALL, *, with_ends: bool = False) -> Figure:
    """Draw the rows on the first two components, whatever axes the View has."""
    figure = small_projection(study, "The rows on the first two components")
    (panel,), axes = figure.panels, View().axes(study.analysis)
    panel = _with_ends(panel, study.analysis, axes) if with_ends else panel
    return replace(figure, panels=[panel], height=height)


def new_rows_projection(model: Model, study: Study | None, new: NewPoints) -> Figure:
    """`new` rows on the View's axes, over the fitted ones if the `model` has its `study`."""
    view = study.view if study else View()
    axes, (mark, caption) = view.axes(model), new.mark()
    cloud = study and replace(
        with_supplementary(study, axes, style.MOST_POINTS), supplementary=None
    )
    fitted = cloud.marks() if cloud else []
    panel = plane(model, axes, [*fitted, mark])
    return Figure([panel], "The new rows over the fitted projection", _SMALL, caption, "above")


def space(study: Study) -> Figure:
    """The scores on the View's three axes."""
    axes = study.view.axes(study.analysis, 3)
    cloud = with_supplementary(study, axes, _MOST_POINTS_IN_SPACE)
    x, y, z = (_axis(study.analysis, axis) for axis in axes)
    showing = Showing(cloud, study.view)
    panel = Panel(showing.with_hidden(showing.visible.marks((0, 1, 2)), (0, 1, 2)), x, y, z)
    share = study.analysis.components.share_of(axes)
    figure = _figure_of(cloud, [panel], "The scores in three dimensions", 600)
    said = (
        f"These three explain {share:.1%} of the variance. Drag to rotate.",
        showing.caption,
        cloud.caption,
    )
    return replace(figure, caption=" ".join(filter(None, said)))


def pairs(study: Study) -> Figure:
    """Every pair of the kept components, below the diagonal."""
    count = min(max(study.kept, 3), MOST_PAIRED)
    cloud = with_supplementary(study, tuple(range(count)), _MOST_POINTS_IN_PAIRS)
    showing = Showing(cloud, study.view)

    def marks(x: int, y: int) -> list[Mark]:
        visible = showing.visible.marks((x, y), in_legend=y == 1, size=4)
        return showing.with_hidden(visible) if y == 1 else visible

    def axis(component: int, *, outer: bool) -> Axis:
        titled = _axis(study.analysis, component)
        return titled if outer else replace(titled, title="")

    panels = [
        Panel(
            marks(x, y),
            axis(x, outer=y == count - 1),
            axis(y, outer=x == 0),
            cell=(y - 1, x),
        )
        for y in range(1, count)
        for x in range(y)
    ]
    figure = _figure_of(cloud, panels, "Every pair of the leading components", 620)
    return replace(figure, caption=f"{showing.caption} {cloud.caption}".strip())


def circle(study: Study, height: int = 600) -> Figure:
    """The correlation circle: the leading features as arrows, and the next as dots."""
    analysis, view = study.analysis, study.view
    axes = view.axes(analysis)
    correlations = pc.describe_variables(analysis, max(axes) + 1).correlations.iloc[:, list(axes)]
    if len(axes) == 1:
        raise pc.DataError("There is only one component, so there is no plane to draw.")
    ranked = correlations.iloc[leading(correlations.to_numpy(), _MOST_CIRCLE_DOTS)]
    crowded = len(ranked) > 2 * _MOST_CIRCLE_ARROWS
    tips, names = ranked.head(10 if crowded else _MOST_CIRCLE_ARROWS), list(ranked.index)
    dots = Points(ranked.to_numpy(), style.ACCENT, 5, opacity=0.5, names=names)
    marks: list[Mark] = [UNIT_CIRCLE]
    if colours := feature_colours(study):
        dots = replace(dots, colour=colours.of(names), size=7, opacity=0.9)
        marks.append(colours.key(names))
    dashed, caption = supplementary_arrows(study, axes)
    marks = [dots, *marks, *arrows_to(tips, colours.of(tips.index) if colours else None), *dashed]
    panel = plane(analysis, axes, marks)
    return Figure([panel], "The correlation circle", height, caption, legend_for(colours))


def _layers(study: Study, axes: tuple[int, ...], points: Floats) -> list[tuple[list[Mark], str]]:
    """The centres and arrows that the View lays over the `points`, each with its caption."""
    analysis = study.analysis
    layers = [category_centres(study, axes)] if shows_centres(study) else []
    if study.view.biplot:
        loadings = analysis.by_feature(analysis.components.pattern(axes))
        stretch = biplot_stretch(loadings, points)
        # A feature's arrow is its correlations times its SD. These are as the widest feature's.
        widest = float(np.sqrt(analysis.variances.max()))
        layers.append(biplot_arrows(loadings, stretch, study.view, analysis.components))
        layers.append(supplementary_arrows(study, axes, stretch * widest))
    else:
        layers += environment_arrows(study, axes, points)
    return layers


def _axis(model: Model, component: int) -> Axis:
    title = f"{model.components.name(component)} ({model.components.shares[component]:.1%})"
    return Axis(title, zero_line=True, grid=False)


def plane(model: Model, axes: tuple[int, ...], marks: Sequence[Mark]) -> Panel:
    """Set `marks` on these components."""
    x = _axis(model, axes[0])
    if len(axes) == 1:
        return Panel(marks, x, replace(x, title="Row"))
    return Panel(marks, x, _axis(model, axes[1]), equal_units=True)


def _with_ends(panel: Panel, model: Model, axes: tuple[int, ...]) -> Panel:
    x, *y = (axis_ends(model, axis) for axis in axes)
    return replace(panel, x=replace(panel.x, ends=x), y=replace(panel.y, ends=y[0] if y else None))


def _figure_of(cloud: Cloud, panels: list[Panel], alt: str, height: int) -> Figure:
    if cloud.gradient is not None:
        # The colour bar has the right-hand side.
        return Figure(panels, alt, height, cloud.caption, "above")
    return Figure(panels, alt, height, cloud.caption, "right", cloud.legend_title)
