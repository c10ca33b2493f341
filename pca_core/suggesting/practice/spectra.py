"""Spectra: each row is a curve over wavelengths or the like."""

import numpy as np

from pca_core.base.arrays import Floats
from pca_core.base.errors import DataError
from pca_core.base.notes import counted
from pca_core.preparing.observed import observed_mean
from pca_core.preparing.recipe_parts import Smoothing
from pca_core.suggesting.practice.axes import are_maturities, axis_of, lie_on_an_axis
from pca_core.suggesting.practice.numbers import Numbers, highest, lowest
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_POINTS, _FEWEST_BY_HAND = 20, 5
# The window of the smoothing, from this many points on.
_WINDOWS = ((200, 11), (100, 7), (50, 5))


def _recognises(table: Numbers) -> bool:
    if len(table.names) < _FEWEST_POINTS:
        return False
    # Looked at first, since reading thousands of names is slower.
    ranks = observed_mean(table.sample).argsort().argsort()
    if not (_is_smooth(ranks.astype(float)) or _is_smooth(observed_mean(table.sample))):
        return False
    if are_maturities(table.names) or not lie_on_an_axis(table.names):
        return False
    axis = axis_of(table.names)
    axis = axis[np.isfinite(axis)]
    are_years = axis.min() >= 1700 and axis.max() <= 2100 and (axis % 1 == 0).all()
    return not are_years


def _is_smooth(curve: Floats) -> bool:
    curve = (curve - curve.mean()) / (np.ptp(curve) or 1)
    return bool(curve[1:] @ curve[:-1] > 0.7 * (curve @ curve))


def _plan(table: Numbers) -> Plan:
    axis, plan = axis_of(table.names), Plan(table)
    points = np.isfinite(axis)
    if points.mean() < 0.5:
        points[:] = True
    if (count := int(points.sum())) < _FEWEST_BY_HAND:
        raise DataError(
            f"A spectrum needs at least {_FEWEST_BY_HAND} points, and this table has {count}. If "
            "each spectrum is a column, transpose it."
        )
    plan.analyse_only(points, f"{counted(count, 'point')} of the spectrum")
    flat = table.rows_where(lambda x: ~(highest(x[points].T) > lowest(x[points].T)))
    plan.leave_out(flat, "the spectrum is flat")
    plan.add("Give each spectrum mean 0 and standard deviation 1 (SNV).", row_normalisation="snv")
    window = next((window for fewest, window in _WINDOWS if count >= fewest), None)
    if window and _is_even(axis[points]) and not table.gaps[points].any():
        plan.add(
            f"Smooth over {window} points (Savitzky-Golay, order 2).",
            smoothing=Smoothing(window=window, order=2),
        )
    plan.centre_only("so that the noise between the peaks stays small")
    return plan


def _is_even(axis: Floats) -> bool:
    """To within the rounding of the names, as in 868, 870, 871, 873."""
    steps = np.diff(axis) * np.sign(axis[-1] - axis[0])
    return bool(steps.min() > 0 and (np.abs(steps / np.median(steps) - 1) <= 0.5).all())


SPECTRA = Practice(
    title="Spectra",
    help="A curve in each row, as from NIR, infrared or Raman.",
    looks_like="spectra",
    prepared_as="spectra",
    why="Without their usual steps, PC1 often shows the baseline and light scattering.",
    recognises=_recognises,
    plan=_plan,
)
