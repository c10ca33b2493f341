"""A fitted model: enough to score new rows, with none of the fitted rows."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.conventions import CONVENTIONS, Convention
from pca_core.eigen import Eigenpairs
from pca_core.errors import DataError
from pca_core.notes import Caution, Notes, named
from pca_core.preparing.encoding import EncodedRows, Encoder
from pca_core.preparing.new_rows import NewRows, encode_new_rows
from pca_core.preparing.recipe import Recipe

_FAR_OFF = 10


def component_names(count: int) -> list[str]:
    return [f"PC{number}" for number in range(1, count + 1)]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """docs/library.md lists what is public. `encoder`, `centre`, `scale` and `pairs` are not."""

    recipe: Recipe
    notes: Notes
    n_rows: int
    encoder: Encoder
    centre: Floats
    scale: Floats
    pairs: Eigenpairs

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.n_rows:,} rows by {len(self.scale):,} features>"

    @property
    def features(self) -> list[str]:
        """The names of the prepared matrix's columns."""
        return list(self.encoder.names)

    @property
    def convention(self) -> Convention:
        return CONVENTIONS[self.recipe.convention]

    @property
    def rank(self) -> int:
        """How many components have any variance."""
        return int(self.pairs.vectors.shape[1])

    @property
    def eigenvalues(self) -> pd.Series:
        return self._by_component(self.pairs.values, "eigenvalue")

    @property
    def explained_ratio(self) -> pd.Series:
        return self._by_component(self.pairs.values / self.pairs.values.sum(), "share")

    @property
    def cumulative_ratio(self) -> pd.Series:
        running = np.cumsum(self.pairs.values)
        return self._by_component(running / running[-1], "cumulative share")

    @cached_property
    def _feature_index(self) -> pd.Index:
        return pd.Index(self.encoder.names, name="feature")

    @property
    def eigenvectors(self) -> pd.DataFrame:
        """Features by components. Each column has length one."""
        return self.by_feature(self.pairs.vectors)

    def components_for(self, share: float) -> int:
        """The fewest components that keep this share (0.95 for 95%) of the variance."""
        if not 0 < share <= 1:
            raise DataError(f"The share must be above 0 and at most 1, such as 0.95; got {share}.")
        if share == 1:
            return self.rank
        reached = self.cumulative_ratio.to_numpy() >= share - 1e-12
        return int(reached.argmax()) + 1

    def transform(
        self, new: pd.DataFrame, components: int | None = None, *, start_year: int | None = None
    ) -> pd.DataFrame:
        """Scores of new rows, matched by column name. Nothing is refitted.

        What was filled, left out or not seen before is in the result's `attrs["notes"]`, and
        what needs checking is also a warning.
        """
        rows = self.encode(new, start_year)
        for note in rows.notes:
            if isinstance(note, Caution):
                warnings.warn(note, stacklevel=2)
        return self.scores_of(rows, components)

    def encode(self, new: pd.DataFrame, start_year: int | None = None) -> NewRows:
        """New rows as features, with a note on any column that seems to be in another unit."""
        rows = encode_new_rows(self.encoder, new, start_year)
        mean = sum(block.sum(axis=1) for block in rows.encoded.blocks()) / len(rows.encoded.rows)
        sd = np.sqrt(self.pairs.vectors**2 @ self.pairs.values[: self.rank]) * self.scale
        count = len(self.encoder.kept)
        far = np.flatnonzero((np.abs(mean - self.centre) > _FAR_OFF * sd)[:count])
        if not len(far):
            return rows
        note = Caution(
            f"The new rows lie more than {_FAR_OFF} standard deviations from the fitted ones in "
            f"{named(self.encoder.names[i] for i in far)}. Check the unit and the decimal mark."
        )
        return replace(rows, notes=(*rows.notes, note))

    def scores_of(self, new: NewRows, components: int | None) -> pd.DataFrame:
        count = self.checked_count(components)
        scores = pd.DataFrame(
            self.project(new.encoded, range(count)),
            index=new.frame.index[new.encoded.rows],
            columns=component_names(count),
        )
        scores.attrs["notes"] = new.notes
        return scores

    def project(self, encoded: EncodedRows, components: Sequence[int]) -> Floats:
        """Y = ZW, for the components at these positions. The scale is folded into W."""
        weights = self.pairs.vectors[:, components].T / self.scale
        centre = self.centre[:, np.newaxis]
        parts = encoded.in_parts(
            lambda blocks: [weights @ np.subtract(block, centre, out=block) for block in blocks]
        )
        return np.hstack([scores for part in parts for scores in part]).T

    def standardise(self, block: Floats) -> Floats:
        """Centre and scale an encoded block in place, and give it as rows by features."""
        block -= self.centre[:, np.newaxis]
        block /= self.scale[:, np.newaxis]
        return block.T

    def checked_count(self, components: int | None) -> int:
        if components is None:
            return self.rank
        if not isinstance(components, int | np.integer) or not 1 <= components <= self.rank:
            raise DataError(
                f"The number of components must be a whole number from 1 to {self.rank}; "
                f"got {components}."
            )
        return int(components)

    def by_feature(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self._feature_index, component_names(values.shape[1]))

    def variance_table(self) -> pd.DataFrame:
        return pd.concat([self.eigenvalues, self.explained_ratio, self.cumulative_ratio], axis=1)

    def _by_component(self, values: Floats, name: str) -> pd.Series:
        return pd.Series(
            values, pd.Index(component_names(len(values)), name="component"), name=name
        )
