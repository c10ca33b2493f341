"""`WorkbenchPCA`: the same core as a scikit-learn transformer."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import (
    _check_feature_names_in,
    _check_sample_weight,
    check_array,
    check_is_fitted,
    validate_data,
)

from pca_core.base.arrays import Floats
from pca_core.base.columns import dense, numeric_names, unique_names
from pca_core.base.errors import DataError
from pca_core.base.notes import named
from pca_core.fitting.analysis import Analysis, fit
from pca_core.preparing.new_rows import derived_like
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.rows import Rows
from pca_core.reading.object_columns import with_numbers

# Recipe fields under which a row's scores would depend on the other rows, or that we set.
_NOT_STEPS = {"differences", "start_year", "matrix", "rotation", "weights", "label", "id_column"}


class WorkbenchPCA(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Exact PCA of arrays or DataFrames, with categories and gaps. Every column is a feature.

    Args:
        n_components: A count; or a share of the variance, such as 0.95; or None for all.
        scaling: "standard", "none" (as scikit-learn's PCA), "minmax", "pareto" or "robust".
        missing: How gaps are treated. With "drop", a row with a gap gets NaN for its scores.
        encoding: Of categories: "famd" or "dummy".
        convention: For the divisors and the signs.
        categorical: The names, or positions, of columns of numbers that are categories.
        rotation: "varimax", "promax" or "oblimin", of the kept components.
        steps: Other Recipe fields, such as `{"transform": "log"}`.

    Attributes:
        components_: Components by prepared features. The scores are the prepared rows times these.
        prepared_features_: Their names: each numeric column, then the categories' indicators.
        mean_, scale_: Of each. One that the fit left out, as a constant, has no weight.
        explained_variance_, explained_variance_ratio_, singular_values_: Of each component.
        noise_variance_: The mean of the other eigenvalues.
        n_components_, n_samples_, n_features_in_, feature_names_in_: As in scikit-learn.
        model_: The fitted Model, which has the notes.

    Example:
        >>> WorkbenchPCA(1).fit_transform([[1, 2], [2, 1], [4, 5]]).shape
        (3, 1)
    """

    def __init__(
        self,
        n_components: float | None = 2,
        *,
        scaling: str = "standard",
        missing: str = "auto",
        encoding: str = "famd",
        convention: str = "sklearn",
        categorical: Sequence[str | int] | None = None,
        rotation: str | None = None,
        steps: Mapping[str, Any] | None = None,
    ):
        self.n_components = n_components
        self.scaling = scaling
        self.missing = missing
        self.encoding = encoding
        self.convention = convention
        self.categorical = categorical
        self.rotation = rotation
        self.steps = steps

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Fit the rows by columns `X`. `y` is ignored. Only the ratios of the weights matter."""
        frame = self._as_frame(X, reset=True)
        recipe = self._recipe(frame.columns.tolist())
        ordered = (name for scale in recipe.ordered for name in scale.columns)
        frame = _with_numbers(frame, set(recipe.features or ()) - {*recipe.categorical, *ordered})
        if sample_weight is not None:
            name = unique_names([*frame.columns, "sample_weight"])[0][-1]
            weights = _check_sample_weight(sample_weight, np.empty((len(frame), 0)))
            frame, recipe = frame.assign(**{name: weights}), recipe.replace(weights=name)
        analysis = fit(frame, recipe)
        self.n_components_ = self._count(analysis)
        if self.rotation:
            kept = min(self.n_components_, analysis.rank)
            analysis = analysis.refit(rotation={"method": self.rotation, "components": kept})
        self.model_ = analysis.bare()
        self._describe(analysis)
        return self

    def transform(self, X: Any) -> Floats:
        """Rows by components: one for each row of `X`, in its order."""
        check_is_fitted(self)
        model = self.model_
        frame = self._as_frame(X, reset=False)
        frame = _with_numbers(frame, set(model.measured_columns), is_numeric=True)
        frame = derived_like(model.pipeline, model.encoder, frame, None)[0]
        every = np.arange(len(frame))
        rows = Rows(frame, every, model.encoder, True, (), model.pipeline.zero_is_missing)
        scores = np.zeros((len(frame), self.n_components_))
        scores[:, : self._real] = model.project(rows, range(self._real))
        return scores

    def inverse_transform(self, X: Any) -> Floats | pd.DataFrame:
        """The rows that the scores `X` stand for, in their own units.

        With categories, it is a DataFrame in which each row has its likeliest level.
        """
        check_is_fitted(self)
        model, scores = self.model_, check_array(X, dtype=np.float64)
        if scores.shape[1] != self.n_components_:
            raise DataError(f"Give {self.n_components_} columns of scores, not {scores.shape[1]}.")
        if not model.pipeline.can_be_undone:
            raise DataError("One of the steps cannot be undone, so there is no inverse.")
        components, kept = model.components, range(self._real)
        standard = scores[:, kept] / np.sqrt(components.score_variances[kept])
        values = model.in_original_units(components.pattern(kept) @ standard.T)
        columns: dict[str, Any] = dict(self._left_out)
        columns |= zip(model.encoder.numbers, values, strict=False)
        for category, span in zip(model.categories, model.category_spans, strict=True):
            shares = values[span]
            if len(shares) < len(category.levels):
                shares = np.vstack([1 - shares.sum(axis=0), shares])
            columns[category.column] = np.array(category.levels)[shares.argmax(axis=0)]
        frame = pd.DataFrame(columns, pd.RangeIndex(len(scores)))[self._columns]
        return frame.to_numpy() if len(numeric_names(frame)) == frame.shape[1] else frame

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """PC1, PC2 and so on. Rotated components are RC1, RC2."""
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return np.array(list(map(self.model_.components.name, range(self.n_components_))), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags

    @property
    def _real(self) -> int:
        """As in scikit-learn, a component past the rank may be asked for. Its scores are 0."""
        return min(self.n_components_, self.model_.rank)

    def _as_frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
            frame = X
        else:
            # NumPy would turn a list's numbers into text, where some cell is text.
            cells = np.array(X, dtype=object) if isinstance(X, list) else dense(X)
            fewest = 2 if reset else 1
            checks = {"dtype": None, "ensure_all_finite": False, "ensure_min_samples": fewest}
            frame = pd.DataFrame(validate_data(self, cells, reset=reset, **checks))
        if reset:
            self._columns = unique_names(_check_feature_names_in(self).tolist())[0]
        frame = frame.set_axis(self._columns, axis=1).reset_index(drop=True).infer_objects()
        # None is a gap, also among numbers.
        mixed = [
            name for name, dtype in frame.dtypes.items() if pd.api.types.is_object_dtype(dtype)
        ]
        return frame.assign(**{str(x): frame[x].fillna(np.nan).infer_objects() for x in mixed})

    def _recipe(self, columns: list[str]) -> Recipe:
        steps = dict(self.steps or {})
        if refused := sorted(steps.keys() & (_NOT_STEPS | self.get_params().keys())):
            raise DataError(f"{named(refused)} cannot be among the steps of a transformer.")
        codes = [x if isinstance(x, str) else columns[x] for x in self.categorical or ()]
        own = {x: getattr(self, x) for x in ("scaling", "missing", "encoding", "convention")}
        recipe = Recipe().replace(**{"features": columns} | steps | own, categorical=codes)
        if recipe.adjust and "features" not in steps:
            return recipe.replace(features=[x for x in columns if x not in recipe.adjust.columns])
        return recipe

    def _count(self, analysis: Analysis) -> int:
        if self.n_components is None:
            return analysis.rank
        if not isinstance(self.n_components, Integral):
            return analysis.components_for(self.n_components)
        most = min(analysis.n_rows, max(analysis.n_features, self.n_features_in_))
        if not 1 <= (count := int(self.n_components)) <= most:
            raise DataError(
                f"n_components={count} must be from 1 to {most}, with n_samples={analysis.n_rows} "
                f"and n_features={self.n_features_in_}."
            )
        return count

    def _describe(self, analysis: Analysis) -> None:
        frame, encoder, count = analysis.frame[self._columns], analysis.encoder, self.n_components_
        numeric = set(numeric_names(frame)) - set(analysis.recipe.categorical)
        unused = frame.drop(columns=[*encoder.numbers, *encoder.categorical]).iloc[analysis.rows]
        self._left_out = {
            str(name): cells.mean() if name in numeric else cells.iloc[0]
            for name, cells in unused.items()
        }
        names = [*(x for x in self._columns if x in numeric), *encoder.names[analysis.n_numbers :]]
        self.prepared_features_ = np.array(names, dtype=object)

        def of_each(values: Floats) -> pd.DataFrame:
            return pd.DataFrame(values, encoder.names).reindex(names)

        weights = of_each(analysis.components.weights[:, :count]).reindex(columns=range(count))
        self.components_ = weights.fillna(0).to_numpy().T
        self.mean_ = of_each(analysis.moments.mean)[0].fillna(self._left_out).to_numpy()
        self.scale_ = of_each(analysis.divisors)[0].fillna(1).to_numpy()
        variances = np.pad(analysis.components.variances, (0, count))[:count]
        total, self.n_samples_ = analysis.components.total_variance, analysis.n_rows
        self.explained_variance_, self.explained_variance_ratio_ = variances, variances / total
        divisor = analysis.n_rows - analysis.convention.covariance_ddof
        self.singular_values_ = np.sqrt(variances * divisor)
        others = min(analysis.n_rows, len(names)) - count
        self.noise_variance_ = max(total - variances.sum(), 0) / others if others > 0 else 0.0


def _with_numbers(frame: pd.DataFrame, names: set[str], is_numeric: bool = False) -> pd.DataFrame:
    """Keep a stray "n/a" from turning a measurement among `names` into a category."""
    texts = [x for x in frame.select_dtypes(["object", "string"]).columns if x in names]
    return frame.assign(**{x: with_numbers(frame[x], is_numeric=is_numeric) for x in texts})
