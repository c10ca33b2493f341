"""The script for anything but plain work: a few calls to pca_core."""

from collections.abc import Mapping
from contextlib import suppress

import pandas as pd

from pca_core.base.columns import unique_names
from pca_core.base.errors import DataError
from pca_core.base.literals import literal
from pca_core.exporting.script.parts import Script, cleaned_columns, column_list, render
from pca_core.exporting.script.prediction_pipeline import pipeline_code
from pca_core.fitting.analysis import Analysis
from pca_core.fitting.matrices import whole_matrix
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.suggested_recipe import supplementary_columns
from pca_core.reading.options import ReadOptions
from pca_core.reading.table import read_table
from pca_core.results.finding import Request
from pca_core.results.groups.compared_rows import pooled_control_rows
from pca_core.results.groups.dependence import dependence_of
from pca_core.results.rows.row_request import RowTable

# Past it, each is written on one line, or long lists would bury the method.
_MOST_LINES_OF_CHOICES = 20
# They are written even at their defaults, so that a later default cannot change the method.
_METHOD = {"below_limit", "missing", "encoding", "scaling", "convention"}
# The results that read the supplementary columns, and those that allow for subjects.
_DESCRIBING = {"descriptions", "other_columns"}
_TESTING = {*_DESCRIBING, "groups", "features", "prediction"}


def library_script(
    analysis: Analysis,
    kept: int,
    data: bytes | None,
    options: ReadOptions,
    further: Mapping[str, Request],
) -> Script:
    """Build it, for the original `data` if that holds every column that is needed."""
    requests = {name: request.for_script(analysis) for name, request in further.items()}
    if isinstance(rows := requests.get("rows"), RowTable) and rows.clusters:
        requests.setdefault("clusters", rows.cluster_request)
    recipe, columns, cleaned = _recipe_for(analysis, requests), [], None
    if analysis.whole:
        kind, requests, options = "files", {}, options.replace(footer_rows=None)
    elif recipe.matrix:
        kind, features = "matrix", list(analysis.numeric_columns)
        cleaned = whole_matrix(analysis.source).loc[features, features].reset_index(drop=True)
        recipe = recipe.replace(features=features, label=None, id_column=None, supplementary=None)
    else:
        grouping = [getattr(request, "column", None) for request in requests.values()]
        if _TESTING & requests.keys():
            recipe, deciding = _with_the_design(analysis, recipe, requests)
            grouping += deciding
        needed = {*analysis.facts().used, *recipe.outside_columns, recipe.id_column, *grouping}
        kind, cleaned = "table", cleaned_columns(analysis.source, set(filter(None, needed)))
        columns = cleaned.columns.tolist()
        if (frame := _read_again(data, options, cleaned)) is not None:
            cleaned, columns = None, frame.columns.tolist()
    choices = {name: literal(value) for name, value in _choices(recipe).items()}
    choices["features"] = column_list(recipe.features or (), columns, "table.frame")
    if sum(code.count("\n") + 1 for code in choices.values()) > _MOST_LINES_OF_CHOICES:
        choices = {name: " ".join(map(str.strip, x.split("\n"))) for name, x in choices.items()}
    text = render(
        "with_library",
        analysis,
        kept,
        kind=kind,
        texts=None if cleaned is None else repr(list(cleaned.select_dtypes("category"))),
        options=_choices(options),
        information=_feature_information(analysis, recipe),
        choices=choices,
        recipe=recipe,
        has_others=recipe.supplementary_filters or recipe.supplementary_rows,
        pipeline=pipeline_code(analysis, kept, requests.get("prediction")),
        also={name: x.model_dump(mode="json") for name, x in requests.items()},
    )
    return Script(text, cleaned, argument="FOLDER" if kind == "files" else "FILE")


def _recipe_for(analysis: Analysis, requests: Mapping[str, Request]) -> Recipe:
    """Leave out the roles that nothing needs, so that cleaned.csv holds no more than it must."""
    recipe, is_described = analysis.recipe, _DESCRIBING & requests.keys()
    recipe = recipe.replace(
        supplementary=supplementary_columns(analysis.frame, recipe) if is_described else None
    )
    unneeded = dict.fromkeys(("label", "id_column", "feature_names", "subject_column"))
    return recipe if requests else recipe.replace(**unneeded, independent_rows=False)


def _with_the_design(
    analysis: Analysis, recipe: Recipe, requests: Mapping[str, Request]
) -> tuple[Recipe, list[str | None]]:
    """Name the subjects that were recognised, and list the columns that the p-values rest on."""
    found = dependence_of(analysis)
    if not found.in_time:
        recipe = recipe.replace(subject_column=found.column, independent_rows=found.column is None)
    units = [request.unit for request in requests.values() if hasattr(request, "unit")]
    own = (dependence_of(analysis, unit).column for unit in units)
    return recipe, [found.column, *own, pooled_control_rows(analysis)[0] if units else None]


def _choices(settings: Recipe | ReadOptions) -> dict[str, object]:
    chosen = settings.model_dump(mode="json", exclude_defaults=True, exclude={"chosen_missing"})
    return chosen | settings.model_dump(mode="json", include=_METHOD)


def _read_again(
    data: bytes | None, options: ReadOptions, cleaned: pd.DataFrame
) -> pd.DataFrame | None:
    """Return the file's table, if it has the `cleaned` columns cell for cell."""
    with suppress(DataError):
        frame = None if data is None else read_table(data, options).frame
        if frame is not None and cleaned_columns(frame, cleaned.columns).equals(cleaned):
            return frame
    return None


def _feature_information(analysis: Analysis, recipe: Recipe) -> str:
    """Write the columns of it that `recipe` uses, after the features' names."""
    used = [
        *(rule.column for rule in recipe.feature_filters),
        *filter(None, [recipe.feature_names]),
    ]
    if not used or (information := analysis.feature_information) is None:
        return ""
    information = information[list(dict.fromkeys(used))].astype(object)
    names = {unique_names([*information, "feature"])[0][-1]: information.index.tolist()}
    return repr(names | information.where(information.notna(), None).to_dict("list"))
