"""`pca-workbench fit`: analyse a file, print the result, and write it out."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pca_core as pc
from pca_core.base.columns import columns_matching
from pca_core.base.notes import Notes, counted, joined
from pca_core.fitting.model import Model
from pca_core.reading.several.bundle import file_bytes
from pca_core.results.variables.rotation_tables import rotated_components
from pca_core.suggesting.practice.practices import NO_STEPS, PRACTICES
from pca_core.suggesting.review import Review
from pca_core.suggesting.suggestion import Weight
from pca_ui.command.flags import BY_PATTERN, presenting_changes, reading_options, recipe_changes
from pca_ui.command.output import check_output, listed
from pca_ui.command.source import (
    data_paths,
    input_paths,
)
from pca_ui.state import further
from pca_ui.state.study import Study
from pca_ui.state.view import View

# By the corrections' reasons.
Numbers = dict[str, int]
_MOST_PRINTED_COMPONENTS = 50


def fit(given: argparse.Namespace) -> None:
    check_output(input_paths(given))
    review, numbers = review_of(given, file_bytes(data_paths(given)))
    try:
        analysis = review.analysis
    except pc.DataError as error:
        raise pc.DataError(f"{error} --accept does." if review.questions else error) from None
    kept = kept_count(given, analysis)
    if changes := presenting_changes(given, analysis.recipe, kept):
        review = review.with_recipe(review.recipe.for_fit(**changes))
        analysis = review.analysis
    said = {one.note for one in review.accepted}
    notes = (*review.table.notes, *(note for note in analysis.notes if note not in said))
    view = view_of(review, kept, given)
    study = Study.detached(given.file.name, review.table, analysis, view)
    study = further.requiring(study, dict(given.also))
    if given.out:
        from pca_ui.command.result_files import write_results  # The report is slow to import.

        notes += write_results(review, study, given)
    print_result(study, notes)
    _print_suggestions(review, numbers)


def view_of(review: Review, kept: int, given: argparse.Namespace) -> View:
    dismissed = tuple(sorted(review.dismissed))
    return View(components=kept, target=given.variance, applied=review.records, dismissed=dismissed)


def kept_count(given: argparse.Namespace, model: Model) -> int:
    if given.variance is not None:
        return model.components_for(given.variance)
    usual = model.components.rotated or min(2, model.rank)
    return model.checked_count(usual if given.components is None else given.components)


def print_result(study: Study, notes: Notes) -> None:
    print_model(study.analysis, study.kept, notes)
    for name, finding in further.exported(study).items():
        print(f"\n{study.view.further.request(name).title}:\n{listed(finding.reading())}", end="")


def print_model(analysis: Model, kept: int, notes: Notes) -> None:
    shown = analysis.variance_table().head(max(kept, _MOST_PRINTED_COMPONENTS))
    formats: list[Callable[..., str]] = ["{:.7g}".format, "{:.2%}".format, "{:.2%}".format]
    print(f"{analysis.extent}\n\n{shown.to_string(formatters=formats, index_names=False)}")
    share = analysis.cumulative_ratio.iloc[kept - 1]
    print(f"\nKept {kept:,} of {counted(analysis.rank, 'component')}: {share:.2%} of the variance.")
    if isinstance(analysis, pc.Analysis) and analysis.recipe.rotation:
        print(f"\n{rotated_components(analysis).to_string(float_format='{:z.4f}'.format)}\n")
    print(listed(notes), end="")


def _feature_information(given: argparse.Namespace) -> pc.Table | None:
    path, sheet = (getattr(given, x, None) for x in ("feature_information", "feature_sheet"))
    return pc.read_table(path or given.file, sheet=sheet) if path or sheet else None


def asked_recipe(given: argparse.Namespace) -> pc.Recipe:
    """Before any pattern or practice, which need the table."""
    recipe = pc.Recipe.from_json(file_bytes(given.recipe)) if given.recipe else pc.Recipe()
    return recipe.for_fit(**recipe_changes(given))


def review_of(given: argparse.Namespace, data: bytes, **reading: Any) -> tuple[Review, Numbers]:
    """Review the file `data`, as the flags ask. `reading` are more of its options.

    Returns:
        The Review, and the number by which --dismiss knows each correction.
    """
    samples = pc.read_table(given.samples) if given.samples else None
    review = Review(data, reading_options(given).replace(**reading), asked_recipe(given), samples)
    if information := _feature_information(given):
        review = replace(review, feature_information=information)
    if not (
        given.practice or any(flag in given for flag in ("features", "leave_out", "supplementary"))
    ):
        review = review.read_to_fit()
    corrected = review.with_certain()
    try:
        return _as_flagged(corrected, given)
    except UnmatchedError as error:
        if given.accept or not corrected.applied:
            raise
        # The flags may name the columns of the file as it stands, and are not overruled.
        with suppress(pc.DataError):
            return _as_flagged(review, given)
        raise error from None


class UnmatchedError(pc.DataError):
    """The flags' patterns do not fit the table."""


def _as_flagged(review: Review, given: argparse.Namespace) -> tuple[Review, Numbers]:
    # A number stays with its correction, and those that come to light get the next ones.
    listed = {one.reason: one for one in review.corrections}
    for number in given.dismiss:
        if not 1 <= number <= len(listed):
            raise pc.DataError(f"There is no correction {number}. This file has {len(listed)}.")
        review = review.dismiss(list(listed.values())[number - 1])
        listed |= {one.reason: one for one in review.corrections}
    # Patterns name the columns of the table that the corrections give.
    review = review.accept_corrections() if given.accept else review
    table = review.table
    try:
        review = review.with_recipe(_with_patterns(review.recipe, table, given))
    except pc.DataError as error:
        raise UnmatchedError(str(error)) from None
    review = _with_practice(review, given) if given.practice else review
    listed |= {one.reason: one for one in review.corrections}
    return review, {reason: number for number, reason in enumerate(listed, 1)}


def _with_practice(review: Review, given: argparse.Namespace) -> Review:
    """The steps that flags ask for take the place of the practice's own."""
    if waiting := [correction for correction in review.questions if correction.reshapes]:
        raise pc.DataError(f"{waiting[0].reason} Give --accept too, so that the steps fit it.")
    asked = {name: x for name, x in review.recipe if name in NO_STEPS and name in given}
    # Alone they may give no result, as a logarithm before its zeros are filled.
    review = review.with_recipe(review.recipe.for_fit(**{name: NO_STEPS[name] for name in asked}))
    advice = pc.usual_practice(review.analysis, given.practice)
    if overruled := [name for name, value in asked.items() if value != advice.recipe[name]]:
        said = f"Then set {joined(overruled)} as the flags say, in place of the above."
        advice = replace(advice, recipe={**advice.recipe, **asked}, steps=(*advice.steps, said))
    return review.accept(advice)


def _with_patterns(recipe: pc.Recipe, table: pc.Table, given: argparse.Namespace) -> pc.Recipe:
    matching = partial(columns_matching, [*table.frame.columns, *(x.name for x in recipe.derived)])
    if "ordered" in given:
        scales: list[Any] = [
            {"columns": matching(pattern), "levels": [x.strip() for x in levels.split(",")]}
            for pattern, levels in given.ordered
        ]
        reordered = {name for scale in scales for name in scale["columns"]}
        others = [scale for scale in recipe.ordered if reordered.isdisjoint(scale.columns)]
        recipe = recipe.for_fit(ordered=(*others, *scales))
    if "column_transforms" in given:
        rules = [{"columns": matching(x), "transform": name} for x, name in given.column_transforms]
        recipe = recipe.for_fit(column_transforms=rules)
    # The features come first in a Recipe. Set last, they may include a supplementary column.
    for field in reversed(BY_PATTERN):
        if isinstance(pattern := getattr(given, field, None), str):
            recipe = recipe.for_fit(**{field: matching(pattern)})
    if "leave_out" in given:
        features = recipe.features or pc.suggest_recipe(table.frame, **dict(recipe)).features
        unwanted = set(matching(given.leave_out))
        recipe = recipe.for_fit(features=[name for name in features or () if name not in unwanted])
    return recipe


def print_made(review: Review, numbers: Numbers, basis: str = "") -> None:
    """Print a line for each change. `basis` says what it was judged by, if not the whole table."""
    for one in review.accepted:
        if one.steps:
            print(f"Prepared{basis}: {one}")
        elif not one.applied:
            print(one.as_made(basis))
        elif one in review.applied:
            print(f"{one.as_made(basis)} --dismiss {numbers[one.reason]} takes it back.")


def _print_suggestions(review: Review, numbers: Numbers) -> None:
    print_made(review, numbers)
    for advice in review.advice:
        # A warning about the result is among the notes already.
        if advice.reason not in review.analysis.notes:
            print(f"{'Check' if advice.weight is Weight.WARNING else 'Advice'}: {advice}")
        if kind := next((name for name, x in PRACTICES.items() if x.action == advice.action), None):
            print(f"  --practice {kind} takes these steps.")
    for one in review.questions:
        print(f"Correction: {one} --dismiss {numbers[one.reason]} turns it down.")
    if review.questions:
        print("This result is in doubt. --accept takes every correction.")
