"""A Study: one table, the choices about it, and the result. Every change gives a new one."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd

import pca_core as pc
from pca_core.base.arrays import Ints
from pca_core.base.errors import RemediableError, Remedy
from pca_core.fitting.needs import Need, first_reason, unmet_by
from pca_core.preparing.pipeline import Pipeline
from pca_core.preparing.roles import Kind, column_kinds
from pca_core.preparing.steps.averaging import with_replicates
from pca_core.results.imputed_cells import filled_counts
from pca_core.results.outliers.distances import Outliers
from pca_core.results.outliers.outlier_request import OutlierFinding, OutlierRequest
from pca_core.results.retention.cross_validation import CrossValidation
from pca_core.results.retention.parallel_analysis import ParallelAnalysis
from pca_core.simulated import SIMULATIONS
from pca_core.suggesting.review import marked
from pca_core.suggesting.rules import from_result, still_open
from pca_core.suggesting.suggestion import Suggestion, advice_in, corrections_in
from pca_ui.state.dataset import Dataset
from pca_ui.state.dormant.choices import DEFAULTS, ROLES, Choices, Dormant
from pca_ui.state.dormant.sorting import after_the_fit, before_the_fit
from pca_ui.state.results import PARALLEL, VALIDATION, Results
from pca_ui.state.roles import EXCLUSIVE_ROLES, ROLE_NAMES, columns_in
from pca_ui.state.setup import Setup, Suggested
from pca_ui.state.sources import Files, NewFile
from pca_ui.state.upgrade import is_new_question
from pca_ui.state.view import View

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Study:
    """A change that cannot be made raises DataError, and the Study stays as it was."""

    dataset: Dataset
    recipe: pc.Recipe
    results: Results
    view: View = field(default_factory=View)
    # The roles as we suggested them, to tell the user's own choices from them.
    suggested: Suggested = field(default_factory=dict)
    new_file: NewFile | None = None
    dormant: Dormant = field(default_factory=Dormant)
    cleared_lassos: int = 0
    # What the last change has to say. The TabSession passes it on once.
    notice: str = ""

    def __post_init__(self) -> None:
        # Controls and Undo show what was asked for. The analysis names the method that was chosen.
        object.__setattr__(self, "recipe", self.recipe.as_asked)

    @classmethod
    def of(cls, dataset: Dataset, analysis: pc.Analysis, view: View | None = None) -> "Study":
        """The study of an `analysis` that was fitted on `dataset`."""
        return cls(dataset, analysis.recipe, Results(analysis), view or View())

    @classmethod
    def unfitted(cls, dataset: Dataset, recipe: pc.Recipe, view: View) -> "Study":
        return cls(dataset, recipe, Results(None), view)

    @classmethod
    def suggested_for(cls, dataset: Dataset) -> "Study":
        """Under the suggested Recipe, whether or not that gives a result."""
        return cls.unfitted(dataset, pc.Recipe(), View()).with_recipe(pc.Recipe())

    @classmethod
    def detached(cls, name: str, table: pc.Table, analysis: pc.Analysis, view: View) -> "Study":
        """The study of an `analysis` whose file is not at hand. Its doubts come with it."""
        return cls.of(replace(Dataset.of(name, table), doubts=analysis.doubts), analysis, view)

    @property
    def setup(self) -> Setup:
        return Setup(
            origin=self.dataset.origin,
            found=self.dataset.table.options,
            recipe=self.recipe,
            suggested=self.suggested,
            dormant=self.dormant,
            dismissed=self.view.dismissed,
            applied=self.view.applied,
        )

    @property
    def has_result(self) -> bool:
        return self.results.analysis is not None

    @property
    def analysis(self) -> pc.Analysis:
        """Raises DataError where there is none."""
        if self.results.analysis is None:
            raise pc.DataError(self.results.problem)
        return self.results.analysis

    def lacks(self, *needs: Need) -> str:
        """As the analysis does or, while there is none, as any fit of the Recipe would."""
        if analysis := self.results.analysis:
            return analysis.lacks(*needs)
        return first_reason(needs, unmet_by(self.recipe))

    @property
    def kept(self) -> int:
        """The number of components."""
        return self.view.kept(self.analysis)

    @property
    def frame(self) -> pd.DataFrame:
        """The table with its derived columns, as far as they can be derived."""
        if self.has_result:
            return self.analysis.frame
        with suppress(pc.DataError):
            return Pipeline.of(self.recipe).derive(self.dataset.frame)[0]
        return self.dataset.frame

    @property
    def kinds(self) -> dict[str, Kind]:
        """Map each column of `frame` to its kind."""
        steps = Pipeline.of(self.recipe).table_steps
        key = ("kinds", *((step.field, getattr(self.recipe, step.field)) for step in steps))
        if self.recipe.average_by:
            return self.remember((key, self.recipe), lambda: column_kinds(self.frame))
        return self.dataset.memo.get(key, lambda: column_kinds(self.frame))

    @property
    def outlier_finding(self) -> OutlierFinding:
        request, kept = OutlierRequest(level=self.view.level), self.kept
        return self.remember((request, kept), lambda: request.run(self.analysis, kept))

    @property
    def outliers(self) -> Outliers:
        return self.outlier_finding.outliers

    @property
    def filled(self) -> Ints | None:
        """Each fitted row's count of filled cells, unless there are none."""
        return self.remember("filled", lambda: filled_counts(self.analysis.fitted))

    @property
    def parallel(self) -> ParallelAnalysis | None:
        """If Variance has shown it."""
        found: ParallelAnalysis | None = self.results.slow_memo.peek(PARALLEL)
        return found

    @property
    def validation(self) -> CrossValidation | None:
        """If Variance has shown it."""
        found: CrossValidation | None = self.results.slow_memo.peek(VALIDATION)
        return found

    @property
    def asked(self) -> pc.Recipe:
        """The Recipe, with the roles that the user never touched left open to be suggested."""
        if not (
            untouched := [r for r, x in self.suggested.items() if getattr(self.recipe, r) == x]
        ):
            return self.recipe
        blank = {role: getattr(DEFAULTS, role) for role in untouched}
        return self.recipe.replace(**blank, suggest=[r for r in ROLES[1:] if r in untouched])

    @property
    def corrections(self) -> tuple[Suggestion, ...]:
        """List the open corrections. While there are any, the result is in doubt."""
        return corrections_in(self._from_table)

    @property
    def applied(self) -> tuple[Suggestion, ...]:
        """List the corrections that were made with no click, and are still in force."""
        options = (self.dataset.source or self.dataset.table).options
        return tuple(Suggestion.of(x) for x in self.view.applied if x.holds(options, self.recipe))

    @property
    def advice(self) -> tuple[Suggestion, ...]:
        """Warnings about the result, and the field's usual practice."""
        others = advice_in(self._from_table)
        is_ready = self.dataset.demo not in (None, *SIMULATIONS)
        if not self.has_result or is_ready or any(s.reshapes for s in self.corrections):
            return others
        dismissed = self.view.dismissed
        found = self.remember(("advice", dismissed), lambda: from_result(self.analysis, dismissed))
        return (*found, *others)

    @property
    def exported(self) -> pc.Analysis:
        """The analysis, with the doubts and warnings that every export must carry."""
        return marked(self.analysis, (*self.corrections, *self.advice), self.applied)

    @property
    def _from_table(self) -> tuple[Suggestion, ...]:
        found = self.dataset.suggestions
        if self.view.from_release_1:
            found = tuple(one for one in found if not is_new_question(one))
        settled = {*self.view.dismissed, *(one.reason for one in self.applied)}
        return tuple(still_open(found, self.recipe, settled))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """A result that holds until the analysis changes."""
        return self.results.memo.get(key, compute)

    def size(self) -> int:
        """Roughly, in bytes, with an allowance for remembered scores and figures."""
        size = self.dataset.size + 2**20 + 300 * len(self.dataset.frame)
        size += 2 * self.analysis.solved.weights.nbytes if self.has_result else 0
        return size + (self.new_file.size if self.new_file else 0)

    def with_recipe(self, recipe: pc.Recipe) -> "Study":
        """A working analysis is never traded for an error, except to choose features afresh."""
        choices = before_the_fit(
            Choices(recipe, self.dormant), self.dataset, self.recipe, self.dataset
        )
        results = self.results.under(choices.recipe, self.dataset.fit)
        if self.has_result and not results.analysis and choices.recipe.features != ():
            # One that only takes the change back is no way to make it.
            ways = [one for one in results.remedies if one.changes != dict(self.recipe)]
            raise RemediableError(results.problem, ways)
        return self.holding(choices, results, self.dataset)

    def holding(self, choices: Choices, results: Results, dataset: Dataset) -> "Study":
        """Take on `choices`, and their `results` for `dataset`."""
        asked, earlier = choices.recipe, self.results.analysis
        choices, results = after_the_fit(choices, results, dataset, self.recipe, earlier)
        recipe, dormant = choices.recipe, choices.dormant
        opened = [*asked.suggest, *(["features"] if asked.features is None else [])]
        suggested = {**self.suggested, **{x: getattr(recipe, x) for x in ROLES if x in opened}}
        return replace(
            self,
            dataset=dataset,
            recipe=recipe,
            results=results,
            dormant=dormant,
            suggested=suggested,
        )

    def with_choices(self, **changes: Any) -> "Study":
        """`changes` are Recipe fields."""
        return self.with_recipe(self.recipe.replace(**changes))

    def accepting(self, suggestion: Suggestion) -> "Study":
        """With the change that `suggestion` makes to the Recipe."""
        return self.with_recipe(suggestion.accepted_in(self.asked, lambda: self.recipe))

    def remedied(self, remedy: Remedy) -> "Study":
        """With the change that was refused, and one of the remedies that came with the refusal."""
        return self.with_recipe(pc.Recipe(**remedy.changes))

    def dismissing(self, suggestion: Suggestion) -> "Study":
        return self.with_view(dismissed=(*self.view.dismissed, suggestion.reason))

    def with_roles(self, **changes: Any) -> "Study":
        """`changes` are Recipe fields. A feature waits while they give it a role."""
        given = {name for role in ROLE_NAMES for name in columns_in(changes.get(role))}
        features = [name for name in self.recipe.features or () if name not in given]
        return self.with_choices(**changes, features=features)

    def with_features(self, names: Iterable[str], **changes: Any) -> "Study":
        """`changes` are other Recipe fields. A new feature stops being supplementary."""
        fields = dict(self.recipe) | changes
        wanted = set(names) - {fields[x] for x in EXCLUSIVE_ROLES}
        wanted -= {column.name for column in fields["added_columns"]}
        if fields["supplementary"]:
            changes["supplementary"] = [x for x in fields["supplementary"] if x not in wanted]
        return self.with_choices(
            features=self.dataset.columns(self.recipe.replace(**changes)).in_order(wanted),
            **changes,
        )

    def with_more_features(self, names: Iterable[str], add: bool, **changes: Any) -> "Study":
        """With the `names` too or, unless `add`, without them."""
        now = set(self.recipe.features or ())
        return self.with_features(now | set(names) if add else now - set(names), **changes)

    def under(self, setup: Setup, files: Files) -> "Study":
        """With other choices, as after an undo. The table is read again only if they need that."""
        study = self
        if (setup.origin, setup.found) != (self.dataset.origin, self.dataset.table.options):
            dataset = Dataset.from_setup(setup, files)
            study = replace(self, dataset=dataset, results=Results(None))
        if setup.recipe != study.recipe or not study.has_result:
            results = study.results.under(setup.recipe, study.dataset.fit)
            study = replace(study, recipe=setup.recipe, results=results)
        view = self.view.replace(dismissed=setup.dismissed, applied=setup.applied)
        return replace(study, view=view, suggested=setup.suggested, dormant=setup.dormant)

    def with_view(self, **changes: Any) -> "Study":
        """`changes` are View fields."""
        return replace(self, view=self.view.replace(**changes))

    def keeping(self, count: int) -> "Study":
        """With `count` components, and no variance target."""
        study = self.with_view(components=count, target=None)
        rotation = self.recipe.rotation
        return (
            study.with_choices(rotation=rotation.replace(components=count)) if rotation else study
        )

    def aiming_at(self, share: float | None) -> "Study":
        """With a variance target. A rotation is of a fixed number, so there it only sets that."""
        if share and self.recipe.rotation:
            return self.keeping(self.analysis.components_for(share))
        return self.with_view(target=share) if share else self.keeping(self.kept)

    @property
    def unrotated(self) -> "Study":
        """For a page on the principal axes. It is only to be shown, not changed."""
        if (analysis := self.analysis.unrotated) is self.analysis:
            return self
        results = self.remember("unrotated", lambda: Results(analysis))
        view = self.view.replace(components=self.kept, target=None)
        return replace(self, recipe=analysis.recipe, results=results, view=view)

    def excluding(self, rows: Iterable[int]) -> "Study":
        """Without more `rows`, given by their positions in the table. A mean goes whole."""
        rows = with_replicates(self.frame, self.recipe.average_by, list(rows))
        return self.picking("excluded_rows", (*self.recipe.excluded_rows, *rows))

    def setting_aside(self, rows: Iterable[int]) -> "Study":
        """With more supplementary `rows`."""
        return self.picking("supplementary_rows", (*self.recipe.supplementary_rows, *rows))

    def picking(self, field: str, rows: Iterable[int]) -> "Study":
        """With just these `rows` in a Recipe `field` that lists them."""
        return self.with_choices(**{field: tuple(dict.fromkeys(rows))})

    def selecting(self, shown: pc.Analysis, places: Ints | None) -> "Study":
        """`places` are among the fitted rows of the analysis that was `shown`."""
        if shown is not self.results.analysis:
            return self
        results = replace(self.results, selection=places)
        # The plot is drawn anew with the rows marked, and without the browser's own lasso.
        return replace(self, results=results, cleared_lassos=self.cleared_lassos + 1)

    def without_selection(self) -> "Study":
        results = replace(self.results, selection=None)
        return replace(self, results=results, cleared_lassos=self.cleared_lassos + 1)

    def examining(self, shown: pc.Analysis, place: int) -> "Study":
        """`place` is among the fitted rows of the analysis that was `shown`."""
        if shown is not self.results.analysis:
            return self
        return replace(self, results=replace(self.results, examined=place))

    def scoring(self, new_file: NewFile | None) -> "Study":
        return replace(self, new_file=new_file)
