"""Bring the View of an earlier release up to date, and mark release 1's work as such."""

from dataclasses import replace
from typing import Any

from pca_core.base.notes import joined
from pca_core.exporting.saved.manifest import Saved
from pca_core.preparing.pipeline import Pipeline
from pca_core.suggesting.suggestion import Suggestion, Weight
from pca_ui.state.dormant.choices import ROLES
from pca_ui.state.roles import ROLE_NAMES, columns_in

Json = dict[str, Any]
# All that release 1's corrections could change.
_CORRECTED_THEN = {
    *("skip_lines", "header_rows", "footer_rows", "table_number", "export", "transpose", "pivot"),
    *("annotation_columns", "fill_down", "column_codes", "below_limit"),
    *("matrix", "excluded_rows", "ordered"),
}


def is_new_question(one: Suggestion) -> bool:
    """Tell whether release 1 had no such correction, so that its work is not in doubt for it."""
    is_known = {*one.reading, *one.recipe} <= _CORRECTED_THEN and not one.former_features
    return one.weight is Weight.CORRECTION and not is_known


def upgraded(saved: Saved) -> tuple[Saved, str]:
    """Return `saved` as the app shows it, and what the user must be told of that."""
    view, mirrored = _without_mirroring(saved.view)
    view = _by_column(view, saved.model.recipe.label) | _marks(saved.written_by)
    model = saved.model
    if mirrored:
        positions = mirrored ^ set(model.recipe.reversed_components)
        recipe = model.recipe.replace(reversed_components=positions)
        model = replace(model, pipeline=Pipeline.of(recipe))
    return replace(saved, model=model, view=view), _notice(mirrored)


def upgrade_record(record: Json, setups: list[Json]) -> None:
    """Change a saved study's JSON in place. The mirroring held for every step of its undo."""
    for setup in setups:
        _upgrade_roles(setup)
    record["view"], mirrored = _without_mirroring(record["view"])
    record["view"] = _by_column(record["view"], record["setup"]["recipe"].get("label"))
    record["view"].pop("not_exported", None)
    record["view"] |= _marks(str(record.get("started_by", "1.0.0")))
    if mirrored:
        record["notice"] = _notice(mirrored)
        for recipe in (setup["recipe"] for setup in setups):
            before = set(recipe.get("reversed_components", ()))
            recipe["reversed_components"] = sorted(mirrored ^ before)


def _upgrade_roles(setup: Json) -> None:
    """Release 1 kept the whole suggested Recipe, and of the dormant choices only the features."""
    suggested, recipe = setup.get("suggested") or {}, setup["recipe"]
    setup["suggested"] = {role: suggested[role] for role in ROLES if role in suggested}
    if isinstance(features := setup.pop("benched", setup.get("dormant")), list):
        held = {name for role in ROLE_NAMES for name in columns_in(recipe.get(role))}
        setup["dormant"] = {"features": features, "categories": sorted(held & set(features))}


def _marks(release: str) -> Json:
    """Give the View's mark, which lasts when a later release saves or copies the work."""
    return {"from_release_1": True} if release.startswith(("0.", "1.")) else {}


def _by_column(view: Json, label: str | None) -> Json:
    """Tie the hidden levels and the groups' styles to their columns."""
    view, hidden = dict(view), dict[Any, list[Any]]()
    for legend in ("hidden_colours", "hidden_shapes"):
        # Whatever has another form is left for the View to refuse or ignore.
        match view.pop(legend, None):
            case {"column": str(column), "levels": [*levels]}:
                hidden.setdefault(column, []).extend(levels)
    if hidden:
        view["hidden"] = [{"column": name, "levels": levels} for name, levels in hidden.items()]
    match view:
        case {"figure_style": {"groups": [{**first}, *_]}} if "column" not in first:
            shown = (view.get("colour"), label, view.get("shape"), _column_of_boxes(view))
            former = {"former_columns": [name for name in shown if name]}
            view["figure_style"] = former | view["figure_style"]
    return view


def _column_of_boxes(view: Json) -> str | None:
    match view:
        case {"further": {"by_group": {"column": str(column)}}}:
            return column
    return None


def _without_mirroring(view: Json) -> tuple[Json, set[int]]:
    view = dict(view)
    mirrored = view.pop("mirrored", [])
    # Earlier still, a flip belonged to an axis of the screen.
    axes = {"flip_x": view.get("x", 0), "flip_y": view.get("y", 1)}
    flipped = [axis for flip, axis in axes.items() if view.pop(flip, False)]
    listed = (*mirrored, *flipped) if isinstance(mirrored, list) else flipped
    return view, {axis for axis in listed if isinstance(axis, int)}


def _notice(mirrored: set[int]) -> str:
    if not mirrored:
        return ""
    names = joined(f"component {position + 1}" for position in sorted(mirrored))
    return (
        f"This was saved with {names} mirrored in the picture only. The picture is the same, "
        "and the signs of the scores and loadings now follow it. “Reverse” on Projection gives "
        "the earlier signs."
    )
