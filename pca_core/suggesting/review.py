"""`analyse`: read a file, correct what is certain, fit it, and say what is in doubt."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pca_core.base.columns import INPUT_FILES
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution
from pca_core.fitting.analysis import Analysis, fit
from pca_core.fitting.model import Model
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.suggested_recipe import suggest_recipe
from pca_core.reading.feature_information import join_features
from pca_core.reading.options import ReadOptions
from pca_core.reading.sample_information import join_samples
from pca_core.reading.several.bundle import FileSource, InputFiles, opened
from pca_core.reading.table import Table, read_table
from pca_core.suggesting.applied import Applied, changes_between
from pca_core.suggesting.certainty import Given, named_in
from pca_core.suggesting.recoded_words import as_stand_ins
from pca_core.suggesting.rules import from_result, from_table, still_open
from pca_core.suggesting.size import read_to_fit
from pca_core.suggesting.suggestion import Suggestion, Weight, advice_in, corrections_in

# In a reviewed frame's `attrs`: its reading options, as JSON.
_READ_OPTIONS = "pca_read_options"


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """A file as read and fitted, with its suggestions. `accept` and `dismiss` give a new one."""

    data: bytes
    # As asked for, with the guesses and the roles left open.
    options: ReadOptions
    recipe: Recipe
    samples: Table | None = None
    # In order, with those that were applied with no click.
    accepted: tuple[Suggestion, ...] = ()
    dismissed: frozenset[str] = frozenset()
    # The files that it was made from. No export may replace them.
    inputs: tuple[str, ...] = ()
    feature_information: Table | None = None
    # Fields that the caller gave, though perhaps at their defaults.
    named: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"<Review: {len(self.applied)} applied and {len(self.questions)} open corrections>"

    @cached_property
    def table(self) -> Table:
        """With any sample and feature information, once the samples are in the rows."""
        table = self.own_table
        if not any(correction.reshapes for correction in self.questions):
            if self.samples is not None:
                table = join_samples(table, self.samples)
            if self.feature_information is not None:
                table = join_features(table, self.feature_information)
        if self.inputs:
            known = table.frame.attrs.get(INPUT_FILES, ())
            table.frame.attrs[INPUT_FILES] = InputFiles((*self.inputs, *known))
        table.frame.attrs[_READ_OPTIONS] = table.options.model_dump_json()
        return table

    @cached_property
    def analysis(self) -> Analysis:
        """Marked as in doubt while a correction is open. Raises DataError if there is no result."""
        return marked(self.fitted, (*self.questions, *self._from_result), self._in_force)

    @property
    def corrections(self) -> tuple[Suggestion, ...]:
        """List the signs that the table is not what it seemed: the applied, then the open."""
        return (*self.applied, *self.questions)

    @property
    def applied(self) -> tuple[Suggestion, ...]:
        """List the corrections that were made with no click, and are still in force."""
        return tuple(one for one in self._in_force if one.applied)

    @property
    def records(self) -> tuple[Applied, ...]:
        """List what a study stores of the applied corrections."""
        return tuple(one.record for one in self.applied if one.record)

    @property
    def questions(self) -> tuple[Suggestion, ...]:
        """List the open corrections. While there are any, the result is in doubt."""
        return corrections_in(self._from_table)

    @property
    def has_result(self) -> bool:
        with suppress(DataError):
            return self.fitted is not None
        return False

    @property
    def advice(self) -> tuple[Suggestion, ...]:
        """Warnings about the result, and the field's usual practice. Neither puts it in doubt."""
        return (*self._from_result, *advice_in(self._from_table))

    def accept(self, suggestion: Suggestion) -> "Review":
        """Read and fit again with the change of `suggestion`, one of the corrections or advice."""
        if suggestion.applied or suggestion in self.applied:
            return self
        return self._before(suggestion)._accepting(suggestion).with_certain()

    def accept_corrections(self) -> "Review":
        """Accept every correction, and those that they bring to light."""
        review = self
        while untried := [one for one in review.questions if one not in review.accepted]:
            review = review._before(untried[0])._accepting(untried[0])
        return review

    def with_certain(self) -> "Review":
        """Apply the certain corrections, and those that they bring to light."""
        own = self._without(self.applied)
        given = Given(own.options, own.recipe, self.named)
        # One may give a result only together with the next, so all are tried with a single fit.
        review = self._applying_all(given, each_fitted=False)
        if review is self or review.has_result:
            return review
        return self._applying_all(given, each_fitted=True)

    def with_recipe(self, recipe: Recipe) -> "Review":
        """The same table under another `recipe`."""
        return replace(self, recipe=recipe)._reusing(self)

    def dismiss(self, suggestion: Suggestion) -> "Review":
        """Drop `suggestion`, or take it back if it was applied: the table is what it seemed."""
        review, reasons = self, [one.reason for one in self.accepted]
        if made := [one for one in self.applied if one.reason == suggestion.reason]:
            # What came after another table was about that table.
            later = self.accepted[reasons.index(suggestion.reason) :]
            review = self._without(later if made[0].reshapes else made)
        dismissed = self.dismissed | {suggestion.reason}
        return replace(review, dismissed=dismissed)._reusing(review).with_certain()

    def read_to_fit(self) -> "Review":
        """Once the recipe's size is final: a table that is too large for it is refused unread."""
        vars(self)["own_table"] = read_to_fit(self.data, self.options, self.recipe)
        options, recipe = as_stand_ins(self.own_table.frame, self.options, self.recipe)
        return self if options == self.options else replace(self, options=options, recipe=recipe)

    @cached_property
    def own_table(self) -> Table:
        """Read the file, with nothing joined."""
        return read_table(self.data, self.options)

    @cached_property
    def found(self) -> tuple[Suggestion, ...]:
        """Run the table rules, whatever has been settled."""
        return from_table(self.own_table, self.options)

    def knowing(self, table: Table, found: tuple[Suggestion, ...]) -> "Review":
        """Take `own_table` and `found` from a caller that has them already."""
        vars(self).update(own_table=table, found=found)
        return self

    def _applying_all(self, given: Given, *, each_fitted: bool) -> "Review":
        review, tried = self, set[str]()
        while one := next(
            (x for x in given.allowed(review.questions) if x.reason not in tried), None
        ):
            tried.add(one.reason)
            with suppress(DataError):
                after = review._accepting(one, unasked=True)
                after.found  # noqa: B018 (so that a failure to read is raised here)
                review = after if not each_fitted or after.has_result else review
        return review

    def _accepting(self, one: Suggestion, *, unasked: bool = False) -> "Review":
        options = one.options_after(self.options)
        recipe = one.accepted_in(self.recipe, self._with_features)
        record = Applied(
            reason=one.reason,
            action=one.action,
            reshapes=one.reshapes,
            reading=changes_between(self.options, options),
            recipe=changes_between(self.recipe, recipe),
            former_features=one.former_features,
        )
        made = replace(one, record=record, applied=unasked)
        after = replace(self, options=options, recipe=recipe, accepted=(*self.accepted, made))
        return after._reusing(self)

    def _before(self, one: Suggestion) -> "Review":
        """Take back what was applied to columns that `one` may change. It is then found anew."""
        steps = [x for x in self.applied if x.record and not (x.record.reading or x.reshapes)]
        return self._without(steps) if steps and (one.reading or one.reshapes) else self

    def _without(self, made: Iterable[Suggestion]) -> "Review":
        options, recipe, gone = self.options, self.recipe, list(made)
        for record in (one.record for one in reversed(gone) if one.record):
            options, recipe = record.options_without(options), record.recipe_without(recipe)
        accepted = tuple(one for one in self.accepted if one not in gone)
        return replace(self, options=options, recipe=recipe, accepted=accepted)._reusing(self)

    def _with_features(self) -> Recipe:
        features = (
            self.recipe.features or suggest_recipe(self.table.frame, **dict(self.recipe)).features
        )
        return self.recipe.for_fit(features=features)

    def _reusing(self, earlier: "Review") -> "Review":
        if self.options == earlier.options:
            known = vars(earlier)
            vars(self).update(
                {name: known[name] for name in ("own_table", "found") if name in known}
            )
        return self

    @cached_property
    def _in_force(self) -> tuple[Suggestion, ...]:
        made = corrections_in(self.accepted)
        return tuple(x for x in made if x.record and x.record.holds(self.options, self.recipe))

    @cached_property
    def _from_table(self) -> tuple[Suggestion, ...]:
        settled = {*self.dismissed, *(one.reason for one in self.accepted if one.applied)}
        return tuple(still_open(self.found, self.recipe, settled))

    @cached_property
    def fitted(self) -> Analysis:
        """Fit the table, with no mark of a doubt or a correction."""
        try:
            return fit(self.table.frame, self.recipe)
        except DataError as error:
            if not self.questions:
                raise
            raise DataError(f"{error} {self.questions[0].reason} Accept that correction.") from None

    @cached_property
    def _from_result(self) -> tuple[Suggestion, ...]:
        if any(correction.reshapes for correction in self.questions):
            return ()
        try:
            return from_result(self.fitted, self.dismissed)
        except DataError:
            return ()


def marked(
    analysis: Analysis, unsettled: tuple[Suggestion, ...], made: Iterable[Suggestion] = ()
) -> Analysis:
    """Mark `analysis` for export: with its doubts, and notes of warnings and corrections `made`."""
    doubts = tuple(s.reason for s in corrections_in(unsettled))
    warnings = (Caution(s.reason) for s in unsettled if s.weight is Weight.WARNING)
    notes = (*(s.note for s in made), *analysis.notes, *warnings)
    return replace(analysis, doubts=doubts, notes=tuple(dict.fromkeys(notes)))


def options_of(model: Model) -> ReadOptions:
    """Find how `analyse` read the table of `model`. Any other gets the defaults."""
    stored = model.source.attrs.get(_READ_OPTIONS) if isinstance(model, Analysis) else None
    return ReadOptions.from_json(stored) if stored else ReadOptions()


def input_files(analysis: Analysis) -> tuple[str, ...]:
    """The paths of the files that `analysis` is known to come from."""
    return tuple(analysis.source.attrs.get(INPUT_FILES, ()))


def analyse(
    source: FileSource,
    accept: bool = False,
    *,
    options: ReadOptions | None = None,
    recipe: Recipe | None = None,
    samples: Table | None = None,
    feature_information: Table | None = None,
    **recipe_changes: Any,
) -> Review:
    """Read a file, apply the corrections that are certain, and fit it.

    Args:
        source: Its path or its bytes; or a folder, a pattern, a zip or a list of files.
        accept: True takes the other corrections too. Advice is never taken unasked.
        options: How to read it. What is not given is guessed, and what is given stands.
        recipe: None means the suggested one.
        samples: Sample information to join, by id.
        feature_information: One row for each feature, to join by name.
        **recipe_changes: Recipe fields to change, such as `scaling="none"`.

    Returns:
        `.table`, `.analysis`, `.corrections` and `.advice`; and `.accept` and `.dismiss`.

    Raises:
        DataError: There is no result, and no correction that might give one.
    """
    asked = (recipe or Recipe()).for_fit(**recipe_changes)
    data, inputs = opened(source)
    review = Review(data, options or ReadOptions(), asked, samples, inputs=inputs)
    named = frozenset({*named_in(options), *named_in(recipe), *recipe_changes})
    review = replace(review, feature_information=feature_information, named=named).read_to_fit()
    review = review.accept_corrections() if accept else review.with_certain()
    if not review.questions:
        review.analysis  # noqa: B018 (so that a failure is raised here)
    return review
