"""What is said of a few rows or groups must hold for all."""

import numpy as np
import pytest

import pca_core as pc
from pca_core.results.catalogue import findings_of
from pca_core.results.groups.group_codes import thin
from pca_core.results.overview.column_links import component_links
from pca_core.streaming import first_pass
from tests.helpers import correlated, numbered


def test_a_drawn_sample_is_fair_to_groups_that_were_simulated_with_seed_0():
    groups = np.random.default_rng(0).integers(3, size=20_000)
    drawn = thin(correlated(20_000, 2, seed=1).to_numpy(), groups, 3_000)
    assert np.bincount(groups[drawn]) == pytest.approx([1_000] * 3, rel=0.1)


def test_a_sample_of_files_is_fair_to_values_that_were_simulated_with_seed_0(tmp_path, monkeypatch):
    monkeypatch.setattr(first_pass, "SAMPLE_ROWS", 500)
    frame = correlated(5_000, 3, seed=1).assign(even=np.random.default_rng(0).random(5_000))
    frame.to_parquet(tmp_path / "all.parquet")
    sample = pc.fit_files(tmp_path).sampled().frame
    assert len(sample) < 2_000
    assert sample["even"].mean() == pytest.approx(0.5, abs=0.05)


def test_one_extreme_row_does_not_make_its_column_separate_the_groups():
    frame = correlated(60, 4).assign(site=["far", *"abc" * 19, *"ab"])
    frame.iloc[0, :4] = 500
    analysis = pc.fit(frame, label="site")
    assert "separates" not in " ".join(pc.summarise(analysis, 1))
    frame.iloc[0, :4] = 0
    frame.loc[frame["site"] == "a", frame.columns[:4]] += 50
    said = " ".join(pc.summarise(pc.fit(frame, label="site"), 1))
    assert "without its groups of one row): “a” is highest" in said


def test_the_lowest_box_is_not_called_the_lowest_group_where_some_are_merged():
    levels = np.arange(22).repeat(5)
    frame = correlated(110, 3).assign(x0=-levels, country=[f"c{x:02}" for x in levels])
    [found] = findings_of(pc.fit(frame, label="country"), 2, {"by_group": {"feature": "x0"}})
    assert found.reading()[0].startswith("Among the 19 groups of “country” that have their own box")


def test_a_column_of_many_small_groups_does_not_outrank_a_real_one():
    rng = np.random.default_rng(5)
    pairs, sex = np.arange(600) % 300, rng.integers(2, size=600)
    level = 1.6 * sex + 0.7 * rng.normal(size=300)[pairs] + 0.7 * rng.normal(size=600)
    frame = numbered(level[:, np.newaxis] + rng.normal(0, 0.1, (600, 4)))
    frame = frame.assign(pair=[f"p{x}" for x in pairs], sex=np.array(["f", "m"])[sex])[pairs < 190]
    analysis = pc.fit(frame, label=None, supplementary=["pair", "sex"], independent_rows=True)
    [link] = component_links(analysis, 1)[0]
    assert "“sex”" in link
