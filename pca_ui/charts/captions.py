"""A figure's caption, as a paper would print it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest
from string import ascii_lowercase

from pca_core.base.errors import NotAvailableError
from pca_core.base.notes import counted, named
from pca_core.exporting.doubts import doubt_sentence
from pca_core.exporting.references import outside_quotes
from pca_core.results.phrases import FITTED_ROWS, SAMPLE_OF_FILES
from pca_ui.charts.figure import (
    Arrow,
    Cells,
    ColourKey,
    Density,
    Figure,
    Gradient,
    Points,
    ShapeKey,
)
from pca_ui.state.row_noun import row_noun
from pca_ui.state.study import Study

# The steps that change what a picture means. The methods paragraph has them all.
_CAPTIONED = (
    "row_filters",
    "excluded_rows",
    "feature_filters",
    "axis_range",
    "most_missing_in_column",
    "low_counts",
    "relative_sd",
    "most_variable",
    "weights",
    "average_by",
    "adjust",
    "differences",
    "row_normalisation",
    "smoothing",
    "transform",
    "correlation",
    "scaling",
)
_FOR_THE_SCREEN = re.compile(r"\b(hover|drag|click)", re.IGNORECASE)


def caption_for(study: Study, charts: Mapping[str, Figure], cut_off: Sequence[str] = ()) -> str:
    """Say what each of the `charts` shows and has `cut_off` in print, and what was analysed."""
    pairs = zip_longest(charts.values(), cut_off)
    shown = [f"{described(study, figure)} {outside or ''}".strip() for figure, outside in pairs]
    if len(shown) > 1:
        shown = [f"({letter}) {x}" for letter, x in zip(ascii_lowercase, shown, strict=False)]
    return " ".join(filter(None, [*shown, *_analysed(study), doubt_sentence(study.exported)]))


def described(study: Study, figure: Figure) -> str:
    """Say what `figure` shows and how to read it, leaving out what holds only on a screen."""
    alt = figure.alt.removesuffix(".")
    opening = with_row_noun(study, alt)
    first, *others = figure.panels
    if first.equal_units and not others and first.x.title not in alt:
        opening += f" on {first.x.title} and {first.y.title}"
    rest = figure.caption.removeprefix(f"{alt}.").strip()
    parts = re.finditer(r"\S.*?(?:\.(?= )|$)", outside_quotes(rest), re.DOTALL)
    said = [rest[x.start() : x.end()] for x in parts if not _FOR_THE_SCREEN.search(x[0])]
    arrows = sum(isinstance(mark, Arrow) and not mark.dashed for mark in first.marks)
    if 0 < arrows < (features := study.analysis.n_features) and f"of {features:,}" not in rest:
        said.append(f"Solid arrows are drawn for {arrows} of {features:,} features.")
    return " ".join([f"{opening}.", *_keys(figure), *said])


def with_row_noun(study: Study, text: str) -> str:
    """Call the rows in `text` what they are, such as patients."""
    many = row_noun(study).many
    words = {"rows": many, "rows'": many + ("'" if many.endswith("s") else "'s")}
    return re.sub(r"“[^”]*”|\brows\b'?", lambda found: words.get(found[0], found[0]), text)


def _keys(figure: Figure) -> list[str]:
    """Name the columns that the colours and the shapes stand for."""
    colours, shapes = [figure.legend_title], []
    for mark in figure.marks:
        if isinstance(mark, ShapeKey):
            shapes.append(mark.title)
        elif isinstance(mark, ColourKey):
            colours.append(mark.title)
        elif isinstance(mark, Points):
            scale = mark.colour if isinstance(mark.colour, Gradient) else None
            colours.append((scale.title or "") if scale else mark.column)
    # The own colours of a heat map or a density are its values.
    kinds = {type(mark) for mark in figure.marks}
    colour = (
        "The side annotation"
        if Cells in kinds
        else "The outlines' colour"
        if Density in kinds
        else "Colour"
    )
    return [
        f"{look} shows {named(columns)}."
        for look, titles in ((colour, colours), ("Shape", shapes))
        if (columns := list(dict.fromkeys(filter(None, titles))))
    ]


def _analysed(study: Study) -> list[str]:
    analysis = study.exported
    extent = analysis.extent
    if rows := FITTED_ROWS(analysis):
        extent = f"{with_row_noun(study, rows)} and {counted(analysis.n_features, 'feature')}"
    rotation = analysis.recipe.rotation
    rotated = f", with {rotation.method} rotation" if rotation else ""
    sentences = [f"The principal component analysis used {extent}{rotated}."]
    with suppress(NotAvailableError):
        facts = analysis.facts()
        sentences += [x.sentence(facts) for x in analysis.pipeline.steps if x.field in _CAPTIONED]
    return [*sentences, SAMPLE_OF_FILES(analysis)]
