"""A line round each group of points in a plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pca_core.base.arrays import Floats, Ints
from pca_core.base.deferred import spatial, special
from pca_core.base.notes import named
from pca_core.base.weights import effective_count
from pca_core.fitting.model import Model
from pca_core.results.groups.group_codes import Grouping
from pca_core.results.groups.group_sums import means_by
from pca_core.results.groups.subject_cells import mean_weights, renumbered

Outline = Literal["points", "mean", "hull"]
MEANINGS: dict[Outline, str] = {
    "points": "Each ellipse would hold 95% of new rows from its group, if the group is normal.",
    "mean": (
        "Each ellipse is a 95% confidence region for its group's mean, not for its rows, if the "
        "group is normal."
    ),
    "hull": "Each outline is the convex hull: the smallest convex shape around all of the group's "
    "rows.",
}
_OVERFITTED = (
    "With so few rows for so many features, the components overfit, so new rows would fall nearer "
    "the centre."
)
# In place of the claims that do not hold then.
DESCRIPTIONS: dict[Outline, str] = {
    "points": (
        "Each ellipse shows the spread of its group's fitted rows. It cannot be trusted to hold "
        f"95% of new ones. {_OVERFITTED}"
    ),
    "mean": (
        "Each ellipse marks the mean of its group's fitted rows. It cannot be trusted as a 95% "
        f"confidence region. {_OVERFITTED} Groups may be closer than they look."
    ),
}
_MOST_SHRINKAGE = 0.25
# In standard deviations. A 95% ellipse that is this far off still covers 92%.
_MOST_SHIFT = 0.6
# With three rows, the F quantile makes an ellipse some 30 standard deviations wide.
_FEWEST_FOR_AN_ELLIPSE = 4


@dataclass(frozen=True, eq=False)
class Outlines:
    """A closed path for each group that has one, by the group's code."""

    paths: dict[int, Floats]
    caption: str


def shrinkage(model: Model, axes: Sequence[int]) -> Floats:
    """For each of `axes`, about the share by which new rows' scores fall short of fitted ones.

    Each fitted row adds its own noise to the axes, which gives every eigenvalue about one row's
    part of the variance that comes after it. A new row has no such help.
    """
    # A rotated component has a part of each that was turned, and the last of those is the worst.
    variances, axes = model.solved.variances, [max(x, model.components.rotated - 1) for x in axes]
    noise = np.array([variances[axis + 1 :].sum() / (model.effective_rows - 1) for axis in axes])
    return np.asarray(noise / variances[list(axes)])


def outline_groups(
    points: Floats,
    groups: Grouping | None,
    kind: Outline,
    shrunk: Floats | None = None,
    weights: Floats | None = None,
    subjects: Ints | None = None,
) -> Outlines:
    """An outline for each group, and a caption that claims only what holds.

    Args:
        points: Rows by two axes.
        groups: None makes all the rows one group.
        kind: What to draw.
        shrunk: The `shrinkage` of the two axes, if they were fitted to these rows.
        weights: One for each row. A hull takes no notice of them.
        subjects: Each row's. A mean's ellipse rests on one mean for each subject in the group.
    """
    paths: dict[int, Floats] = {}
    hulls, flat, holds = [], [], True
    subjects = subjects if kind == "mean" else None
    row_weights = np.ones(len(points)) if weights is None else weights
    for code, level in enumerate(groups.levels[: groups.named] if groups else ["all rows"]):
        chosen = groups.codes == code if groups else np.ones(len(points), dtype=bool)
        members, own = points[chosen], row_weights[chosen]
        if not len(members):
            continue
        if subjects is not None:
            owners = renumbered(subjects[chosen])
            members, own = means_by(owners, members, own), mean_weights(owners, own)
        if not _spans_a_plane(members):
            flat.append(level)
        elif kind == "hull" or effective_count(own) < _FEWEST_FOR_AN_ELLIPSE - 1e-9:
            corners = spatial.ConvexHull(members / np.ptp(members, axis=0)).vertices
            paths[code] = members[[*corners, corners[0]]]
            hulls.append(level)
        else:
            paths[code] = ellipse(members, of_mean=kind == "mean", weights=own)
            holds &= shrunk is None or _holds(members, own, shrunk, of_mean=kind == "mean")
    caption = MEANINGS[kind] if holds else DESCRIPTIONS[kind]
    unit = "rows" if subjects is None else "subjects"
    if subjects is not None:
        caption += " Each subject counts once."
    if hulls and kind != "hull":
        few = (
            f"Three {unit}"
            if weights is None
            else f"{unit.title()} with an effective sample size under four"
        )
        caption += f" {few} are too few for an ellipse, so a hull is drawn for {named(hulls)}."
    if hulls and weights is not None:
        caption += " A hull ignores the weights."
    if flat:
        caption += f" No outline for {named(flat)}: fewer than three {unit}, or all on one line."
    return Outlines(paths, caption)


def ellipse(points: Floats, *, of_mean: bool, weights: Floats) -> Floats:
    """Hotelling's 95% region, which allows for the mean and covariance being estimates."""
    n = effective_count(weights)
    squared_radius = 2 * (n - 1) / (n * (n - 2)) * special.fdtri(2, n - 2, 0.95)
    squared_radius *= 1 if of_mean else n + 1
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = np.sqrt(squared_radius) * np.column_stack([np.cos(angles), np.sin(angles)])
    root = np.linalg.cholesky(np.cov(points.T, aweights=weights))
    return np.asarray(np.average(points, axis=0, weights=weights) + circle @ root.T)


def _holds(points: Floats, weights: Floats, shrunk: Floats, *, of_mean: bool) -> bool:
    """Whether new rows of this group would lie about where its ellipse says."""
    shift = shrunk * np.average(points, axis=0, weights=weights)
    squared = shift @ np.linalg.solve(np.cov(points.T, aweights=weights), shift)
    squared *= effective_count(weights) if of_mean else 1
    return bool(shrunk.max() <= _MOST_SHRINKAGE and squared <= _MOST_SHIFT**2)


def _spans_a_plane(points: Floats) -> bool:
    if len(points) < 3 or (np.ptp(points, axis=0) <= 1e-9 * np.abs(points).max()).any():
        return False
    return bool(abs(np.corrcoef(points[:, 0], points[:, 1]).item(1)) < 1 - 1e-10)
