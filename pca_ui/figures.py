"""Figures for print, as the app, the library and the command all make them."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import pca_core as pc
from pca_core.base.columns import as_categories, require_columns
from pca_core.base.notes import Notes, named, quoted
from pca_core.exporting.files import Inputs, write_files
from pca_core.exporting.saved.manifest import Saved
from pca_core.suggesting.review import input_files
from pca_ui.charts.captions import caption_for
from pca_ui.charts.catalogue import chart_named
from pca_ui.charts.figure import Figure
from pca_ui.charts.printing.apply_style import own_texts
from pca_ui.charts.printing.size import Printed
from pca_ui.state.figure_style import MOST_PANELS, ChartStyle, FigureStyle, Format
from pca_ui.state.saved_analysis import view_of
from pca_ui.state.study import Study
from pca_ui.state.upgrade import upgraded

# Each by its key, in the order of the panels.
Charts = Mapping[str, Figure]

_PAGE_OPTIONS = ("width_mm", "height_mm", "font_size", "dpi", "groups", "columns")
_CHART_OPTIONS = tuple(name for name in ChartStyle.model_fields if name not in ("chart", "own"))
_VIEW_OPTIONS = ("colour", "shape", "outline", "biplot", "row_labels", "centres", "density")


@dataclass(frozen=True)
class SavedFigure:
    caption: str
    # What could not be printed as it was asked for.
    notes: Notes


def save_figure(
    analysis: pc.Analysis | Saved,
    path: str | PathLike[str],
    chart: str | Sequence[str] = "projection",
    *,
    components: int | None = None,
    axes: tuple[int, int] | None = None,
    **options: Any,
) -> SavedFigure:
    """Write a chart for print, or several as lettered panels. It needs no browser.

    Args:
        analysis: The result. One from `load_analysis` brings the look that it had in the app.
        path: Its ending sets the format: pdf, svg, png, tif or tiff.
        chart: A name such as "projection", "scree" or "circle", or a list of them.
        components: How many are kept. None means as saved or rotated, or else 2.
        axes: The two components that are drawn, numbered from 1.
        **options: Such as `width_mm`, `dpi` and `title`. docs/reference/figures.md has them all.

    Returns:
        A `.caption` for it, and the `.notes`, which are also warnings.
    """
    study = study_for(analysis, components, axes, options)
    saved = write_figure(study, Path(path), [chart] if isinstance(chart, str) else chart, options)
    for note in saved.notes:
        warnings.warn(note, stacklevel=2)
    return saved


def study_for(
    source: pc.Analysis | Saved,
    components: int | None,
    axes: Sequence[int] | None,
    options: Mapping[str, Any],
) -> Study:
    """`source` under the View that the arguments of `save_figure` ask for."""
    saved = upgraded(source)[0] if isinstance(source, Saved) else Saved(source, components=2)
    analysis, name, view = saved.model, saved.name, view_of(saved)
    if not isinstance(analysis, pc.Analysis):
        raise pc.DataError("This analysis was saved without its data, so it has nothing to draw.")
    changes = {field: options[field] for field in _VIEW_OPTIONS if field in options}
    require_columns(analysis.frame, filter(None, map(changes.get, ("colour", "shape"))))
    if components is not None:
        changes |= {"components": analysis.kept_count(components), "target": None}
    if axes is not None:
        if len(set(axes)) != 2 or not 1 <= min(axes) <= max(axes) <= analysis.rank:
            raise pc.DataError(f"The axes must be two different numbers from 1 to {analysis.rank}.")
        changes |= {"x": axes[0] - 1, "y": axes[1] - 1}
    table = pc.Table(analysis.source, pc.ReadOptions(), ())
    return Study.detached(name, table, analysis, view.replace(**changes))


def write_figure(
    study: Study, path: Path, names: Sequence[str], options: Mapping[str, Any], inputs: Inputs = ()
) -> SavedFigure:
    """The charts with these `names`, whole or not at all, and never over one of the `inputs`."""
    if not 1 <= len(set(names)) == len(names) <= MOST_PANELS:
        raise pc.DataError(f"A figure takes from 1 to {MOST_PANELS} different charts.")
    style = _styled(style_of(study), names, options).replace(format=_format_of(path))
    charts = {name: chart_named(study, name) for name in names}
    page = printed(charts, style, in_doubt=bool(study.corrections))
    inputs = [*inputs, *input_files(study.analysis)]
    write_files(path.parent, {path.name: lambda: page.data}, inputs)
    return SavedFigure(caption_for(study, charts, page.cut_off), page.notes)


def style_of(study: Study) -> FigureStyle:
    """Return the View's style, in which each group saved by level alone has found its column."""
    style = study.view.figure_style
    if not style.former_columns:
        return style
    frame, owners = study.frame, dict[str, str]()
    for column in (name for name in reversed(style.former_columns) if name in frame):
        owners |= dict.fromkeys(as_categories(frame[column])[1], column)
    groups = [group.replace(column=owners.get(group.name)) for group in style.groups]
    return style.replace(groups=groups, former_columns=())


def restyling(change: Callable[[FigureStyle], FigureStyle]) -> Callable[[Study], Study]:
    """Make a `change` of the style into one of the Study."""
    return lambda study: study.with_view(figure_style=change(style_of(study)))


def printed(charts: Charts, style: FigureStyle, *, in_doubt: bool) -> Printed:
    """The `charts` on one page."""
    from pca_ui.charts.printing.page import print_figure  # Matplotlib is slow to import.

    styled = [(figure, style_in_force(style, key, figure)) for key, figure in charts.items()]
    return print_figure(styled, sized_for(style, charts), in_doubt=in_doubt)


def sized_for(style: FigureStyle, charts: Charts) -> FigureStyle:
    """Several panels have a width of their own."""
    return style.replace(width_mm=style.panels_width_mm) if len(charts) > 1 else style


def style_in_force(style: FigureStyle, key: str, figure: Figure) -> ChartStyle:
    """A text that was typed over "PC1 (36.2%)" would be false of another axis, so it lapses."""
    chart, now = style.chart(key), own_texts(figure)
    return chart.replace(**{field: None for field, then in chart.own if now.get(field) != then})


def _styled(style: FigureStyle, names: Sequence[str], options: Mapping[str, Any]) -> FigureStyle:
    known = (*_PAGE_OPTIONS, *_CHART_OPTIONS, *_VIEW_OPTIONS)
    if unknown := [name for name in options if name not in known]:
        raise pc.DataError(f"A figure has no option {named(unknown)}. It has {', '.join(known)}.")
    for field in (field for field in _CHART_OPTIONS if field in options):
        values = options[field]
        values = values if isinstance(values, list | tuple) else [values] * len(names)
        if len(values) != len(names):
            raise pc.DataError(f"Give one {field}, or one for each of the {len(names)} charts.")
        for name, value in zip(names, values, strict=True):
            own = [pair for pair in style.chart(name).own if pair[0] != field]
            style = style.with_chart(name, own=own, **{field: value})
    style = style.replace(**{field: options[field] for field in _PAGE_OPTIONS if field in options})
    return style.replace(panels_width_mm=style.width_mm) if "width_mm" in options else style


def _format_of(path: Path) -> str:
    ending = path.suffix.lower().removeprefix(".")
    if (ending := "tiff" if ending == "tif" else ending) not in get_args(Format):
        raise pc.DataError(f"{quoted(path.name)} must end in .pdf, .svg, .png or .tiff.")
    return ending
