"""From the principal axes to the components that are shown: rotated, reversed and named."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import RemediableError, Remedy
from pca_core.base.notes import Caution, counted
from pca_core.fitting import rotations
from pca_core.fitting.components import Components
from pca_core.preparing.conventions import Convention
from pca_core.preparing.recipe import Recipe
from pca_core.preparing.recipe_parts import Rotation

# The Recipe fields that change no principal axis, so that nothing need be solved again.
PRESENTING = ("rotation", "component_names", "reversed_components", "standardised_scores")
UNSETTLED = Caution("The rotation did not converge: no simple structure stands out.")
# Loadings this small beside their feature's spread are rounding, and have no direction.
ROUNDING = 1e-8


@dataclass(frozen=True)
class Method:
    title: str
    help: str
    # As the methods paragraph names it.
    wording: str
    find: Callable[[Floats, bool], tuple[Floats, bool]]


METHODS = {
    "varimax": Method("Varimax", "The components stay uncorrelated.", "varimax", rotations.varimax),
    "promax": Method(
        "Promax",
        "Starts from varimax, and lets them correlate.",
        "promax (power 4)",
        rotations.promax,
    ),
    "oblimin": Method(
        "Oblimin", "Lets them correlate.", "direct oblimin (delta 0)", rotations.oblimin
    ),
}


def differ_only_in_presenting(first: Recipe, second: Recipe) -> bool:
    first, second = first.as_asked, second.as_asked
    return all(value == getattr(second, name) for name, value in first if name not in PRESENTING)


def find_turn(
    axes: Components, variances: Floats, rotation: Rotation, convention: Convention
) -> tuple[Floats, bool]:
    """The k by k matrix that takes the loadings to the pattern, and whether the search ended.

    Args:
        axes: The principal ones.
        variances: Of the prepared features.
        rotation: Its method, and its number of components, k.
        convention: For the signs. The rotated components come largest first.
    """
    if rotation.components > len(axes):
        rank = len(axes)
        raise RemediableError.listing(
            f"The rotation is of {rotation.components} components, and there would be only {rank}.",
            [
                Remedy(
                    f"Rotate {counted(rank, 'component')}",
                    {"rotation": rotation.replace(components=rank)},
                ),
                Remedy("Use no rotation", {"rotation": None}),
            ],
        )
    loadings = axes.loadings(range(rotation.components))
    # Kaiser normalisation would blow rounding up. A level that a resample lacks has no variance.
    is_noise = np.linalg.norm(loadings, axis=1) < ROUNDING * np.sqrt(variances)
    loadings[is_noise | (variances == 0)] = 0
    turn, ended = METHODS[rotation.method].find(loadings, rotation.kaiser)
    turn = turn[:, np.argsort(-_accounted(axes, turn), kind="stable")]
    pattern = loadings @ turn
    return turn * convention.signs(pattern / np.linalg.norm(pattern, axis=0)), ended


def shown(axes: Components, turn: Floats | None, recipe: Recipe) -> Components:
    """The principal `axes` as `recipe` presents them. Any `turn` is that of its rotation."""
    signs = np.ones(len(axes))
    signs[[position for position in recipe.reversed_components if position < len(axes)]] = -1
    components = replace(axes, labels=recipe.component_names) if recipe.component_names else axes
    if turn is None and not recipe.standardised_scores:
        return replace(components, weights=axes.weights * signs) if signs.min() < 0 else components
    weights = axes.weights * (signs / np.sqrt(axes.variances[: len(axes)]))
    if turn is None:
        return replace(components, weights=weights, standardised=True)

    k = len(turn)
    turn, variances = turn * signs[:k], axes.variances.copy()
    inverse = np.linalg.inv(turn)
    weights[:, :k] = axes.weights[:, :k] / np.sqrt(variances[:k]) @ inverse.T
    variances[:k] = _accounted(axes, turn)
    return replace(
        components,
        weights=weights,
        variances=variances,
        standardised=True,
        rotated_pattern=axes.loadings(range(k)) @ turn,
        correlations=inverse @ inverse.T,
    )


def _accounted(axes: Components, turn: Floats) -> Floats:
    """Each rotated component's pattern times its structure. They sum to the eigenvalues' sum."""
    return np.asarray(axes.variances[: len(turn)] @ (turn * np.linalg.inv(turn).T))
