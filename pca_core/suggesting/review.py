"""`analyse`: read a file, fit it, and say what is in doubt."""

from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from os.path import realpath
from typing import Any

from pca_core.base.columns import INPUT_FILES
from pca_core.base.errors import DataError
from pca_core.base.notes import Caution
from pca_core.fitting.analysis import Analysis, fit
from pca_core.preparing.recipe import Recipe
from pca_core.reading.feature_information import join_features
from pca_core.reading.options import ReadOptions
from pca_core.reading.sample_information import join_samples
from pca_core.reading.table import Table, file_bytes, read_table
from pca_core.suggesting.rules import from_result, from_table, still_open
from pca_core.suggesting.size import read_to_fit
from pca_core.suggesting.suggestion import Suggestion, Weight, advice_in, corrections_in


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """A file as read and fitted, with its suggestions. `accept` and `dismiss` give a new one."""

    data: bytes
    # As asked for, with the guesses and the roles left open.
    options: ReadOptions
    recipe: Recipe
    samples: Table | None = None
    accepted: tuple[Suggestion, ...] = ()
    dismissed: frozenset[str] = frozenset()
    # The files that it was made from. No export may replace them.
    inputs: tuple[str, ...] = ()
    feature_information: Table | None = None

    def __repr__(self) -> str:
        return f"<Review: {len(self.corrections)} open corrections>"

    @cached_property
    def table(self) -> Table:
        """With any sample and feature information, once the samples are in the rows."""
        table = self._own_table
        if not any(correction.reshapes for correction in self.corrections):
            if self.samples is not None:
                table = join_samples(table, self.samples)
            if self.feature_information is not None:
                table = join_features(table, self.feature_information)
        if self.inputs:
            known = table.frame.attrs.get(INPUT_FILES, ())
            table.frame.attrs[INPUT_FILES] = (*self.inputs, *known)
        return table

    @property
    def analysis(self) -> Analysis:
        """Marked as in doubt while a correction is open. Raises DataError if there is no result."""
        return self._marked

    @property
    def corrections(self) -> tuple[Suggestion, ...]:
        """Signs that the table is not what it was read as."""
        return corrections_in(self._from_table)

    @property
    def advice(self) -> tuple[Suggestion, ...]:
        """Warnings about the result, and the field's usual practice. Neither puts it in doubt."""
        return (*self._from_result, *advice_in(self._from_table))

    def accept(self, suggestion: Suggestion) -> "Review":
        """Read and fit again with the change of `suggestion`, one of the corrections or advice."""
        after = replace(
            self,
            options=suggestion.options_after(self.options),
            recipe=suggestion.accepted_in(self.recipe, self._with_features),
            accepted=(*self.accepted, suggestion),
        )
        return after._reusing(self)

    def accept_corrections(self) -> "Review":
        """Accept every correction, and those that they bring to light."""
        review = self
        while untried := [s for s in review.corrections if s not in review.accepted]:
            review = review.accept(untried[0])
        return review

    def with_recipe(self, recipe: Recipe) -> "Review":
        """The same table under another `recipe`."""
        return replace(self, recipe=recipe)._reusing(self)

    def dismiss(self, suggestion: Suggestion) -> "Review":
        """Without `suggestion`, and with nothing changed: the table is what it was read as."""
        return replace(self, dismissed=self.dismissed | {suggestion.reason})._reusing(self)

    def read_to_fit(self) -> "Review":
        """Once the recipe's size is final: a table that is too large for it is refused unread."""
        vars(self)["_own_table"] = read_to_fit(self.data, self.options, self.recipe)
        return self

    def _with_features(self) -> Recipe:
        return self.recipe.for_fit(features=self.recipe.features or self._fitted.recipe.features)

    def _reusing(self, earlier: "Review") -> "Review":
        if self.options == earlier.options:
            vars(self)["_own_table"] = earlier._own_table
        return self

    @cached_property
    def _own_table(self) -> Table:
        return read_table(self.data, self.options)

    @cached_property
    def _from_table(self) -> tuple[Suggestion, ...]:
        found = from_table(self._own_table, self.options)
        return tuple(still_open(found, self.recipe, self.dismissed))

    @cached_property
    def _fitted(self) -> Analysis:
        try:
            return fit(self.table.frame, self.recipe)
        except DataError as error:
            if not self.corrections:
                raise
            raise DataError(
                f"{error} {self.corrections[0].reason} Accept that correction."
            ) from None

    @cached_property
    def _from_result(self) -> tuple[Suggestion, ...]:
        if any(correction.reshapes for correction in self.corrections):
            return ()
        try:
            return from_result(self._fitted, self.dismissed)
        except DataError:
            return ()

    @cached_property
    def _marked(self) -> Analysis:
        return marked(self._fitted, (*self.corrections, *self._from_result))


def marked(analysis: Analysis, suggestions: tuple[Suggestion, ...]) -> Analysis:
    """`analysis` as it is exported: in doubt for each open correction, with each warning a note."""
    doubts = tuple(s.reason for s in corrections_in(suggestions))
    warnings = (Caution(s.reason) for s in suggestions if s.weight is Weight.WARNING)
    return replace(
        analysis, doubts=doubts, notes=tuple(dict.fromkeys((*analysis.notes, *warnings)))
    )


def input_files(analysis: Analysis) -> tuple[str, ...]:
    """The paths of the files that `analysis` is known to come from."""
    return tuple(analysis.source.attrs.get(INPUT_FILES, ()))


def analyse(
    source: str | PathLike[str] | bytes,
    accept: bool = False,
    *,
    options: ReadOptions | None = None,
    recipe: Recipe | None = None,
    samples: Table | None = None,
    feature_information: Table | None = None,
    **recipe_changes: Any,
) -> Review:
    """Read a file and fit it, with suggestions on what it may really be.

    Args:
        source: Its path, or its bytes.
        accept: True takes every correction. Advice is never taken unasked.
        options: How to read it. What is not given is guessed.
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
    inputs = (realpath(source),) if isinstance(source, str | PathLike) else ()
    review = Review(file_bytes(source), options or ReadOptions(), asked, samples, inputs=inputs)
    review = replace(review, feature_information=feature_information).read_to_fit()
    review = review.accept_corrections() if accept else review
    if not review.corrections:
        review.analysis  # noqa: B018 (so that a failure is raised here)
    return review
