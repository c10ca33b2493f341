import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.results.retention.retention_rules import broken_stick, rule_counts
from pca_core.results.wording import recommend
from tests.helpers import correlated, numbered, wine


def noise(seed, rows=100, columns=8):
    return numbered(np.random.default_rng(seed).normal(size=(rows, columns)))


def test_the_rules_on_wine():
    a = wine()
    assert rule_counts(a) == {"Kaiser": 3, "Broken stick": 2, "Elbow": 3}
    assert recommend(a, pc.parallel_analysis(a))[0] == 3


def test_kaiser_compares_with_the_mean_so_it_holds_unscaled():
    assert rule_counts(wine(scaling="none"))["Kaiser"] == 1


@pytest.mark.parametrize(("shares", "count"), [([62, 28, 10], 2), ([61, 29, 10], 0)])
def test_broken_stick_stops_at_the_first_miss(shares, count):
    # The expected pieces of three are 61.1%, 27.8% and 11.1%.
    assert broken_stick(np.array(shares, dtype=float)) == count


def test_parallel_analysis_finds_nothing_in_19_of_20_noise_tables():
    found = [pc.parallel_analysis(pc.fit(noise(seed))).components > 0 for seed in range(200)]
    assert 0.02 <= np.mean(found) <= 0.10


def test_parallel_analysis_is_seeded():
    first, second = (pc.parallel_analysis(wine()).threshold for _ in range(2))
    assert np.array_equal(first, second)


def test_a_category_is_shuffled_as_a_whole():
    # One category's dummies are strongly related, and that must not count as structure.
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {name: rng.choice(list("abc"), 300, p=[0.1, 0.45, 0.45]) for name in "uvw"}
    )
    a = pc.fit(frame, features=list(frame), encoding="dummy")
    assert a.eigenvalues["PC1"] > 1.7
    assert pc.parallel_analysis(a).components == 0


def test_a_large_table_is_sampled_and_still_answered(monkeypatch):
    monkeypatch.setattr("pca_core.results.resampling._MOST_CELLS", 20_000)
    result = pc.parallel_analysis(pc.fit(correlated(5000, 20)))
    assert (result.rows, result.components) == (1000, 3)


def test_noise_is_said_to_have_no_structure():
    for frame in (noise(0), noise(1, 600, 100), noise(2, 20, 500)):
        assert "no clear structure" in pc.summarise(pc.fit(frame), 2)[0]


def test_wine_in_words():
    picture, first, *rest = pc.summarise(wine(), 5)
    assert "55.4%" in picture
    assert "high “flavanoids”" in first
    assert "“class_0” is highest, “class_2” lowest" in first
    assert any("From PC4 on" in sentence for sentence in rest)


def test_the_zero_that_a_full_set_of_indicators_adds_does_not_lower_kaisers_mean():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("ab"), 200) for name in "uvwxyz"})
    a = pc.fit(frame, features=list(frame), convention="factominer")
    # Six two-level categories carry a variance of six, in six dimensions.
    assert rule_counts(a)["Kaiser"] == (a.eigenvalues > 1).sum() < 6
