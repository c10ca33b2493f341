"""Species by sites: how many of each species were found at each site, or how much they cover."""

import re

import numpy as np

from pca_core.base.arrays import Mask
from pca_core.base.errors import DataError
from pca_core.preparing.column_names import words_of
from pca_core.suggesting.practice.numbers import Numbers, highest, is_fraction
from pca_core.suggesting.practice.plan import Plan, Practice

_FEWEST_SPECIES, _MOST_SPECIES, _FEWEST_SITES = 10, 1_000, 8
_SPARSE = 0.35
# Reads run to thousands in a sample. A survey seldom counts so many.
_HIGHEST_TOTAL = 2_000
# Of genes, sequence variants and items: a hash, or a serial number.
_SERIAL = re.compile(r"[0-9a-f]{16,}|.*\d\d.*|.*[a-z]__.*", re.IGNORECASE)
_NUMBERED_SPECIES = re.compile(r"(sp|spp|spec|species|taxon)[ ._-]?\d+", re.IGNORECASE)
_ENVIRONMENT = re.compile(
    r"\b(ph|depth|elevation|altitude|slope|aspect|temp|temperature|moisture|salinity|rainfall"
    r"|precipitation|conductivity|oxygen|area|distance|latitude|longitude|year)\b"
)


def _species(table: Numbers) -> Mask:
    """Tell the species from what was measured at the sites."""
    values = table.sample
    is_measured = is_fraction(values).any(axis=1)
    # Among counts, fractions that are never 0 are measurements. Covers are fractions too.
    is_measured &= is_measured.mean() <= 0.5
    is_named = np.array([bool(_ENVIRONMENT.search(words_of(name))) for name in table.names])
    never_absent = ~(values == 0).any(axis=1)
    return np.asarray(~(is_named | (is_measured & (never_absent | (values < 0).any(axis=1)))))


def _recognises(table: Numbers) -> bool:
    if not _FEWEST_SPECIES <= len(table.names) <= _MOST_SPECIES:
        return False
    species = _species(table)
    values, names = np.nan_to_num(table.sample[species]), table.names_of(species)
    if len(names) < _FEWEST_SPECIES or len(table.fitted) < _FEWEST_SITES or values.min() < 0:
        return False
    if (values == 0).mean() < _SPARSE or np.median(values.sum(axis=0)) > _HIGHEST_TOTAL:
        return False
    if (
        np.mean([bool(_SERIAL.fullmatch(x) and not _NUMBERED_SPECIES.fullmatch(x)) for x in names])
        > 0.3
    ):
        return False
    # Most species are rare and a few are everywhere, and they differ in how abundant they get.
    # Indicators, answers and pixels share a ceiling.
    found, high = (values > 0).mean(axis=1), highest(values)
    is_binary = np.isin(values, (0, 1)).all(axis=1)
    # A species that is found often is sometimes found twice, unlike a yes or no.
    if is_binary.mean() > 0.5 or (is_binary & (found > 0.3)).mean() > 0.05:
        return False
    rare, common = np.quantile(found, [0.25, 0.9])
    at_ceiling = (high >= 0.9 * high.max()).mean()
    return bool(rare <= 0.35 and common >= 2 * rare and at_ceiling <= 0.2 and high.max() >= 5)


def _plan(table: Numbers) -> Plan:
    if (species := _species(table)).sum() < 2:
        species = np.ones(len(species), dtype=bool)
    table.refuse_negative("Abundances", species)
    if len(empty := table.rows_with_nothing(species)) == len(table.scored):
        raise DataError("No species was found at any site. Choose the features.")
    plan = Plan(table)
    plan.analyse_only(species, "species")
    plan.leave_out(empty, "no species was found")
    if table.gaps[species].any():
        plan.add("Treat an empty cell as 0: the species was not found.", missing="zero")
    plan.add(
        "Take the Hellinger transform: the square root of each species' share of its site.",
        transform="hellinger",
    )
    plan.centre_only("so that rare species stay small")
    return plan


SPECIES = Practice(
    title="Species by sites",
    help="Counts or cover of each species, with a site in each row.",
    looks_like="abundances of species at sites",
    prepared_as="species by sites",
    why="Without their usual steps, two sites seem alike because both lack the same species.",
    recognises=_recognises,
    plan=_plan,
)
