"""Made-up tables, one for each field's practice. In each, that practice reveals what was put in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from pca_core.base.arrays import Floats


@dataclass(frozen=True)
class Simulation:
    title: str
    description: str
    # The column that shows the structure.
    label: str
    make: Callable[[Generator], pd.DataFrame]

    def frame(self, seed: int = 0) -> pd.DataFrame:
        """The same table for the same `seed`."""
        return self.make(np.random.default_rng(seed))


def _table(values: Floats, names: list[str], **about: Any) -> pd.DataFrame:
    """The columns `about` the rows, then `values`, typed as a file's would be."""
    first = pd.DataFrame(about)
    types = {name: float if first[name].dtype.kind in "if" else "category" for name in about}
    return pd.concat(
        [first.astype(types), pd.DataFrame(values, columns=names, dtype=float)], axis=1
    )


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _questionnaire(rng: Generator) -> pd.DataFrame:
    n, traits, each = 400, ("workload", "support", "purpose"), 5
    is_manager = rng.random(n) < 0.3
    levels = rng.normal(size=(n, 3)) + np.outer(is_manager - 0.3, [1.4, 0, 0.5])
    loadings = np.repeat([0.85, 0.78, 0.7], each)
    opinions = np.repeat(levels, each, axis=1) * loadings
    opinions += rng.normal(size=opinions.shape) * np.sqrt(1 - loadings**2)
    # Most people agree with some items and few with others, which weakens Pearson's correlations.
    ease = np.tile(np.linspace(-1.1, 1.1, each), 3)
    answers = 1.0 + np.digitize(opinions + ease, [-1.1, -0.4, 0.4, 1.1])
    answers[rng.random(answers.shape) < 0.02] = np.nan
    age = rng.integers(22, 60, n) + 5 * is_manager
    return _table(
        answers,
        [f"{trait}_{number}" for trait in traits for number in range(1, each + 1)],
        respondent=_numbered("R", n),
        role=np.where(is_manager, "manager", "staff"),
        age=age,
        tenure=np.round((age - 20) * rng.uniform(0.1, 0.9, n), 1),
    )


def _spectra(rng: Generator) -> pd.DataFrame:
    axis, grain = np.arange(1100, 2500, 7), np.repeat([0, 1, 2], 20)
    n = len(grain)

    def bands(*peaks: tuple[float, float, float]) -> Floats:
        return np.asarray(sum(h * np.exp(-(((axis - at) / w) ** 2)) for at, w, h in peaks))

    starch = bands((1200, 50, 0.2), (1460, 90, 0.5), (1930, 60, 0.6), (2100, 110, 0.7))
    protein = bands((1510, 35, 0.5), (2055, 30, 0.7), (2180, 35, 0.8))
    oil = bands((1725, 25, 0.6), (2310, 30, 0.9))
    amounts = np.array([[0.14, 0.02], [0.07, 0.03], [0.11, 0.09]])[grain]
    amounts += rng.normal(0, 0.007, (n, 2))
    pure = starch + amounts @ np.array([protein, oil])
    # The grind of each flour scatters the light, far more than its chemistry changes it.
    measured = pure * rng.lognormal(0, 0.15, (n, 1)) + rng.normal(0.4, 0.08, (n, 1))
    return _table(
        np.round(measured + rng.normal(0, 0.003, measured.shape), 4),
        [str(wavelength) for wavelength in axis],
        sample=_numbered("F", n),
        grain=np.array(["wheat", "rye", "oat"])[grain],
        protein=np.round(100 * amounts[:, 0], 1),
    )


def _counts(rng: Generator) -> pd.DataFrame:
    genes, condition = 2000, np.repeat([0, 1, 2], 6)
    n = len(condition)
    effects = rng.normal(0, 1.2, (3, genes)) * (rng.random((3, genes)) < 0.05)
    depth = rng.lognormal(0, 0.6, (n, 1))
    means = depth * rng.lognormal(3.5, 1.9, genes) * np.exp(effects[condition])
    return _table(
        rng.poisson(means * rng.gamma(25, 1 / 25, means.shape)).astype(float),
        _numbered("gene_", genes),
        sample=_numbered("S", n),
        condition=np.array(["control", "drug A", "drug B"])[condition],
    )


def _metabolites(rng: Generator) -> pd.DataFrame:
    width = 80
    group = np.tile(["QC", *["healthy", "patient"] * 3], 10)
    n, is_sample = len(group), (group != "QC")[:, np.newaxis]
    shift = rng.choice([-0.45, 0.45], width) * (rng.random(width) < 0.3)
    biology = np.outer(np.where(group == "patient", 1, -1), shift) + rng.normal(0, 0.3, (n, width))
    dilution = rng.normal(0, 0.7, (n, 1))
    # A few peaks cannot be measured twice alike, which only the controls reveal.
    error = rng.normal(size=(n, width)) * np.where(rng.random(width) < 0.12, 0.9, 0.08)
    amounts = np.exp(rng.normal(5, 1.4, width) + is_sample * (biology + dilution) + error)
    return _table(
        np.where(amounts < 8, 0, np.round(amounts, 1)),
        _numbered("M", width),
        sample=_numbered("U", n),
        group=group,
    )


def _compositions(rng: Generator) -> pd.DataFrame:
    oxides = ["SiO2", "Al2O3", "CaO", "Fe2O3", "MgO", "K2O", "Na2O", "TiO2", "P2O5", "MnO"]
    source = np.repeat([0, 1, 2], 30)
    n = len(source)
    logs = np.log([55, 18, 8, 6, 3, 3, 1.5, 0.9, 0.3, 0.1]) + rng.normal(0, 0.12, (n, len(oxides)))
    # The source shows in the ratios of the small parts. Sand dilutes them all alike.
    logs[:, 6:] += 0.6 * np.array([[1, 0, -1, 0], [-1, 0, 0, 1], [0, -1, 1, -1]])[source]
    logs[:, 0] += rng.normal(0, 0.5, n)
    percent = 100 * np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)
    return _table(
        np.where(percent < 0.03, 0, np.round(percent, 2)),
        oxides,
        sherd=_numbered("P", n),
        source=np.array(["river", "hill", "coast"])[source],
    )


def _species(rng: Generator) -> pd.DataFrame:
    n, width = 60, 30
    habitat = np.repeat([0, 1, 2], n // 3)
    wetness = habitat + rng.normal(0, 0.2, n)
    # Each species has its best wetness. Some sites were searched far longer than others.
    suited = np.exp(-(((wetness[:, np.newaxis] - np.linspace(-0.4, 2.4, width)) / 0.6) ** 2))
    expected = suited * rng.lognormal(1, 1.4, width) * rng.lognormal(0, 0.9, (n, 1))
    return _table(
        rng.poisson(expected * rng.gamma(4, 1 / 4, (n, width))).astype(float),
        _numbered("sp", width),
        site=_numbered("S", n),
        habitat=np.array(["heath", "meadow", "marsh"])[habitat],
        moisture=np.round(25 + 20 * wetness + rng.normal(0, 4, n), 1),
        pH=np.round(rng.normal(5 + (habitat == 1), 0.35), 1),
    )


def _time_series(rng: Generator) -> pd.DataFrame:
    n, years = 500, np.array([0.25, 0.5, 1, 2, 3, 5, 7, 10, 20, 30])
    # Nelson and Siegel's level, slope and curvature.
    slope = (1 - np.exp(-years / 2)) / (years / 2)
    shapes = np.array([np.ones_like(years), slope, slope - np.exp(-years / 2)])
    decision = np.zeros(n, dtype=int)
    decision[12::16] = rng.choice([1, 2], len(decision[12::16]))
    moves = rng.normal(size=(n, 3)) * [0.035, 0.03, 0.07]
    moves[:, 1] += np.array([0, 0.27, -0.27])[decision]
    rates = (np.array([4.5, -1.5, 0]) + moves.cumsum(axis=0)) @ shapes + rng.normal(
        0, 0.004, (n, len(years))
    )
    return _table(
        np.round(rates, 3),
        [f"{12 * term:g}M" if term < 1 else f"{term:g}Y" for term in years],
        date=pd.bdate_range("2021-01-04", periods=n).strftime("%Y-%m-%d"),
        decision=np.array(["none", "rise", "cut"])[decision],
    )


SIMULATIONS = {
    "questionnaire": Simulation(
        "Simulated questionnaire",
        "Simulated answers of 400 employees to 15 items on three topics, from 1 to 5.",
        "role",
        _questionnaire,
    ),
    "spectra": Simulation(
        "Simulated spectra",
        "Simulated near-infrared spectra of 60 flours. The scatter of light hides their grains.",
        "grain",
        _spectra,
    ),
    "species": Simulation(
        "Simulated species by sites",
        "Simulated counts of 30 species at 60 sites. Unequal effort blurs the three habitats.",
        "habitat",
        _species,
    ),
    "counts": Simulation(
        "Simulated gene counts",
        "Simulated reads of 2,000 genes in 18 samples. Unequal depth hides two drugs' effects.",
        "condition",
        _counts,
    ),
    "metabolites": Simulation(
        "Simulated metabolites",
        "Simulated amounts in 60 urines and 10 pooled controls. Dilution outweighs who is ill.",
        "group",
        _metabolites,
    ),
    "compositions": Simulation(
        "Simulated compositions",
        "Simulated oxides of 90 potsherds, in percent. Sand hides the three sources of their clay.",
        "source",
        _compositions,
    ),
    "time_series": Simulation(
        "Simulated yield curve",
        "Simulated interest rates on 500 days. Their drift hides the central bank's decisions.",
        "decision",
        _time_series,
    ),
}
