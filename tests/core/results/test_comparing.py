import numpy as np
import pandas as pd
import pytest
from scipy import spatial

import pca_core as pc
from pca_core.base.notes import Caution
from pca_core.results.comparison import comparison_wording as words
from pca_core.results.comparison.agreement import Plane, compare
from pca_core.results.comparison.row_pairs import Paired, pair_rows
from tests.helpers import B, correlated, mixed, numbered, wine


def planted(spreads, rows=80):
    """Uncorrelated columns with these spreads, so that each is a component."""
    draws = np.random.default_rng(0).normal(size=(rows, len(spreads)))
    return np.linalg.qr(draws - draws.mean(axis=0))[0] * spreads


def with_ids(matrix):
    frame = numbered(matrix)
    ids = [f"s{i}" for i in range(len(frame))]
    return pc.fit(frame.assign(id=ids), features=list(frame), id_column="id", scaling="none")


def test_the_figures_are_scipys_and_numpys():
    a, b = wine(), wine(scaling="pareto", excluded_rows=(0, 70))
    found = compare(a, b, 3)
    x, y = a.scores().drop([0, 70]).to_numpy(), b.scores().to_numpy()
    assert found.row_agreement == pytest.approx(1 - spatial.procrustes(x[:, :2], y[:, :2])[2])
    table = pc.load_demo("wine").frame[a.features]
    assert len(found.matches) == 3
    for match in found.matches:
        sign = -1 if match.flipped else 1
        r = np.corrcoef(x[:, match.first], y[:, match.second])[0, 1]
        assert match.correlation == pytest.approx(abs(r)) == sign * r
        ours = table.corrwith(a.scores().iloc[:, match.first])
        theirs = table.drop([0, 70]).corrwith(b.scores().iloc[:, match.second])
        assert match.congruence == pytest.approx(sign * (1 - spatial.distance.cosine(ours, theirs)))
    assert "share 176 rows, of 178 and 176" in words.rows_sentence(found, a, b)


def test_turning_and_resizing_the_table_changes_no_picture():
    table = planted([5, 3, 1])
    turn = spatial.transform.Rotation.from_euler("xyz", [0.4, 2, 1]).as_matrix()
    found = compare(with_ids(table), with_ids(7 * table @ turn + 3))
    assert found.row_agreement == pytest.approx(1)
    assert found.feature_agreement < 0.9
    assert "No row moved" in words.moves_sentence(found.moves)


def test_a_swap_and_a_flip_are_found_and_said():
    second = with_ids(planted([4, -5, 1]))
    found = compare(with_ids(planted([5, 4, 1])), second)
    assert found.plane == Plane((1, 0), (False, True))
    assert [(m.second, m.flipped) for m in found.matches] == [(1, False), (0, True)]
    said = words.alignment_sentences(found, second, "B")
    assert said[0] == "To line “B” up, its PC1 and PC2 swap places, and PC1 is flipped."


def test_a_component_that_left_the_plane_is_not_swapped_back_in():
    second = with_ids(planted([5, 3, 4]))
    found = compare(with_ids(planted([5, 4, 3])), second)
    assert found.plane.axes == (0, 1)
    assert found.row_agreement == pytest.approx((25 / 41) ** 2)
    assert "The match for PC2 is PC3" in words.alignment_sentences(found, second, "B")[-1]


def test_planted_moves_are_found_in_a_shuffled_table():
    table = planted([5, 3, 0.1], rows=400)
    first = with_ids(table)
    moved = first.source.copy()
    moved.loc[[7, 30], "x1"] += [0.2, -0.4]
    found = compare(first, pc.fit(moved.sample(frac=1, random_state=0)[:-5], first.recipe))
    assert (found.paired, found.shared_rows) == (Paired.BY_ID, 395)
    assert found.moves.places[:2].tolist() == [30, 7]
    radius = np.sqrt(34 / 400)
    assert found.moves.distances[:2] == pytest.approx(np.array([0.4, 0.2]) / radius, rel=0.05)
    assert found.moves.ends[0] == pytest.approx(table[30, :2] + [0, -0.4], abs=0.02)


def test_rows_pair_by_position_only_in_the_same_table():
    table = correlated(30, 4)
    first = pc.fit(table)
    gappy = table.mask(table > table.max().max() - 1e-9)
    for same in (table.copy(), table.assign(site=["a", "b"] * 15), gappy):
        assert pair_rows(first, pc.fit(same)).how is Paired.BY_POSITION
    for other in (correlated(30, 4, seed=1), table[::-1].reset_index(drop=True), table[:-1]):
        found = compare(first, pc.fit(other))
        assert (found.paired, found.row_agreement, found.moves) == (Paired.NO_IDS, None, None)
        assert words.verdict(found).startswith("Judged by 4 shared features alone")


def test_text_must_agree_too():
    table = correlated(30, 4).assign(site=["a", "b"] * 15)
    first = pc.fit(table.assign(batch="one"))
    assert pair_rows(first, pc.fit(table)).how is Paired.BY_POSITION
    assert pair_rows(first, pc.fit(table.assign(site=["a", "c"] * 15))).how is Paired.NO_IDS


def test_doubtful_ids():
    def fitted(seed, ids):
        table = correlated(6, 4, seed)
        return pc.fit(table.assign(id=ids), features=list(table), id_column="id")

    first = fitted(0, range(1, 7))
    assert pair_rows(first, fitted(1, [1, 1, 2, 3, 4, 5])).how is Paired.REPEATED_IDS
    pairs = pair_rows(fitted(0, ["a", None, "b", "c", None, "d"]), fitted(1, [None, *"dxcby"]))
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([2, 3, 5], [4, 3, 1])
    second = fitted(1, list("123456"))
    assert isinstance(words.rows_sentence(compare(first, second), first, second), Caution)


def test_unrelated_studies_get_no_figures():
    a, b = wine(), pc.fit(mixed())
    found = compare(a, b)
    assert (found.agreement, found.matches, found.plane) == (None, (), Plane.of(b))
    assert "too little in common" in words.verdict(found)
    assert "No feature is in both" in words.features_sentence(found, a, b)


def test_a_matrix_agrees_with_its_own_rows():
    table = correlated(50, 5)
    matrix = table.corr().iloc[::-1, ::-1].reset_index(drop=True)
    found = compare(pc.fit(table), pc.fit(matrix, matrix=True, features=list(matrix)))
    assert found.paired is Paired.NO_ROWS
    assert [found.agreement, *(m.congruence for m in found.matches)] == pytest.approx([1, 1, 1])


def test_one_component_is_a_flat_picture():
    line, plane = pc.fit(B, features=["b"]), pc.fit(B, features=list(B))
    flat = pd.concat([line.scores(), 0 * line.scores()], axis=1)
    expected = 1 - spatial.procrustes(flat, plane.scores(2))[2]
    assert compare(line, plane).agreement == pytest.approx(expected)
    assert compare(plane, line).agreement == pytest.approx(expected)


def test_the_words_agree_with_the_printed_number():
    assert (words.percent(0.8996), words.likeness(0.8996)) == (89, "partly alike")
    assert (words.percent(1 - 1e-12), words.percent(0.999)) == (100, 99)
