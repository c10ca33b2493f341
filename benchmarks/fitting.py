"""The library against scikit-learn and prince."""

from functools import partial

import numpy as np
import pandas as pd
import prince
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import pca_core as pc
from benchmarks.measuring import at_least, at_most, heading, peak_megabytes, row, side_by_side
from benchmarks.tables import WORKS, recipe_for, with_gaps
from pca_core.base.arrays import Floats


def ours(frame: pd.DataFrame, recipe: pc.Recipe) -> Floats:
    analysis = pc.fit(frame, recipe)
    analysis.scores(2)
    return analysis.eigenvalues.to_numpy()


def encoded(frame: pd.DataFrame) -> Floats:
    features = frame.drop(columns="y")
    matrix = features.select_dtypes("number").to_numpy(dtype=float)
    if (texts := features.select_dtypes(exclude="number")).empty:
        return matrix
    return np.hstack(
        [matrix, OneHotEncoder(drop="first", sparse_output=False).fit_transform(texts)]
    )


def baseline(frame: pd.DataFrame) -> Floats:
    """It too projects onto only two components, which is quicker than `fit_transform`."""
    matrix = StandardScaler().fit_transform(encoded(frame))
    pca = PCA().fit(matrix)
    np.matmul(matrix, pca.components_[:2].T)
    return np.asarray(pca.explained_variance_)


def with_prince(frame: pd.DataFrame) -> None:
    prince.PCA(n_components=10, random_state=0).fit_transform(pd.DataFrame(encoded(frame)))


def disagreement(mine: Floats, theirs: Floats) -> str:
    gap = np.abs(mine - theirs[: len(mine)]).max() / mine[0]
    if not gap < 1e-9:
        raise SystemExit(f"The eigenvalues differ by {gap:.1e} of the first.")
    return f"{gap:.0e}"


def fit_speed() -> None:
    heading("From a DataFrame", "Ours", "scikit-learn", "Times as fast", "prince", "Eigenvalue gap")
    for work in WORKS:
        frame = work.build()
        mine, theirs = partial(ours, frame, recipe_for(frame)), partial(baseline, frame)
        gap = disagreement(mine(), theirs())
        a, b, c = side_by_side(mine, theirs, partial(with_prince, frame))
        row(
            work.name,
            f"{a:.2f} s",
            f"{b:.2f} s",
            at_least(b / a, work.fit_target),
            f"{c:.2f} s",
            gap,
        )


def gaps_speed() -> None:
    heading("With 5% gaps", "Ours", "scikit-learn's mean fill", "Times as long")
    frame = with_gaps(500_000, 40, 0.05)
    recipe = recipe_for(frame)

    def theirs() -> None:
        matrix = StandardScaler().fit_transform(SimpleImputer().fit_transform(encoded(frame)))
        np.matmul(matrix, PCA().fit(matrix).components_[:2].T)

    a, b = side_by_side(partial(ours, frame, recipe), theirs)
    row("500,000 × 40", f"{a:.2f} s", f"{b:.2f} s", at_most(a / b, 4, 1))


def growth() -> None:
    heading(
        "Work",
        "Added memory",
        "Share of the matrix",
        "Time, 10 × rows",
        "Memory, 10 × rows",
        "New scaling",
    )
    for work in WORKS[:2]:
        frame = work.build()
        recipe, tenth = recipe_for(frame), frame[::10].copy()
        whole, part = partial(ours, frame, recipe), partial(ours, tenth, recipe)
        analysis = pc.fit(frame, recipe)
        long, short, again = side_by_side(whole, part, partial(analysis.refit, scaling="minmax"))
        added, matrix = peak_megabytes(whole), len(frame) * len(analysis.features) * 8 / 1e6
        row(
            work.name,
            f"{added:.0f} MB",
            at_most(added / matrix, 0.25),
            f"× {long / short:.1f}",
            f"× {added / peak_megabytes(part):.1f}",
            f"{again * 1000:.0f} ms",
        )
