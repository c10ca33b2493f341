"""Cells that say that a value is high, low or zero."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.fitting.new_files import read_new_rows
from pca_core.suggesting.rules import CELL_RULES
from pca_ui.cli import main
from tests.helpers import correlated, csv, numbered, read, run_script

AMOUNTS = (correlated(30, 4).rank() / 2 + 20.25).round(2)
COUNTS = numbered(np.random.default_rng(0).negative_binomial(1, 0.25, (40, 8)))


def file_of(frame):
    return frame.to_csv(index=False).encode()


def offered(frame):
    table = pc.read_table(file_of(frame))
    return [found for rule in CELL_RULES for found in rule(table, pc.ReadOptions())]


def with_cells(frame, cell, rows=3):
    frame = frame.astype(object)
    frame.iloc[4 : 4 + rows, 1] = cell
    return frame


def methods(review):
    return methods_paragraph(review.analysis, 2, "a", options=review.table.options)


def test_a_cell_below_a_limit_is_half_of_it_and_the_methods_say_so_only_then():
    review = pc.analyse(file_of(with_cells(AMOUNTS, "<8")))
    assert_array_equal(review.table.frame, with_cells(AMOUNTS, 4))
    assert not review.corrections
    assert "detection limit" in methods(review)
    assert "detection limit" not in methods(pc.analyse(file_of(AMOUNTS)))


@pytest.mark.parametrize("rows", [3, 20])
@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        (">2400", 2400, "set to that limit"),
        ("Undetermined", 40, "taken as 40"),
        ("No Ct", 40, "taken as 40"),
        ("n.d.", None, "below the detection limit"),
        ("ND", None, "below the detection limit"),
        ("trace", None, "below the detection limit"),
    ],
)
def test_each_gets_its_question_and_then_its_value(cell, value, said, rows):
    frame = with_cells(AMOUNTS, cell, rows)
    (question,) = offered(frame)
    assert (question.weight.value, question.certain) == ("correction", False)
    review = pc.analyse(file_of(frame), accept=True)
    value = value or with_cells(AMOUNTS, np.inf, rows)["x1"].min() / 2
    assert_array_equal(review.table.frame, with_cells(AMOUNTS, value, rows))
    assert said in methods(review)
    options = pc.ReadOptions.from_json(review.table.options.to_json())
    assert read_new_rows(file_of(frame[4:5]), review.analysis, options).frame["x1"][0] == value


def test_a_longer_run_has_a_later_last_cycle_and_nd_is_high_among_cycles():
    cycles = with_cells(AMOUNTS + 8, "ND").rename(columns={"x1": "Ct IL6"})
    assert [s.action for s in offered(cycles)] == ["Treat them as 45"]


def test_words_that_cannot_be_a_limit_get_no_question():
    assert not offered(with_cells(AMOUNTS - 30, "n.d."))
    assert not offered(with_cells((AMOUNTS + 1970).round(), "n.d."))
    assert not offered(with_cells(AMOUNTS * 9, "Undetermined"))
    assert not offered(AMOUNTS.assign(state=["ND", "SD", "MN"] * 10))


def test_a_stand_in_holds_in_the_command_the_script_and_files_read_in_parts(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_bytes(file_of(with_cells(AMOUNTS, "Undetermined")))
    right = pc.fit(with_cells(AMOUNTS, 40).astype(float))
    main(["fit", str(path), "--stand-in", "undetermined=40"])
    assert f"{right.explained_ratio.iloc[0]:.2%}" in capsys.readouterr().out
    options = pc.ReadOptions(stand_ins=["Undetermined=40"])
    assert_allclose(pc.fit_files(path, options=options).explained_ratio, right.explained_ratio)
    a = pc.fit(pc.read_table(path, options).frame, row_normalisation="pqn")
    pc.write_script(a, tmp_path / "out", 2, source=path, options=options)
    assert_allclose(run_script(tmp_path / "out", path), a.scores(2), atol=1e-9)
    with pytest.raises(pc.DataError, match="Undetermined=40"):
        pc.ReadOptions(stand_ins=["Undetermined"])


def test_blanks_among_counts_are_zeros():
    review = pc.analyse(file_of(COUNTS.where(COUNTS > 0)))
    assert review.analysis.doubts
    a = review.accept_corrections().analysis
    assert a.recipe.missing == "zero"
    assert_allclose(a.scores(), pc.fit(COUNTS, features=list(COUNTS)).scores())


def test_a_rare_species_stays_and_a_gap_in_a_measurement_is_no_zero():
    counts = COUNTS.assign(rare=[3, 1, 14, 2] + [0] * 36)
    acidity = np.r_[np.nan, np.linspace(5.1, 7.3, 39).round(2)]
    frame = counts.where(counts > 0).assign(pH=acidity)
    (question,) = offered(frame)
    table = pc.read_table(file_of(frame), question.options_after(pc.ReadOptions()))
    assert_array_equal(table.frame, counts.assign(pH=acidity))
    assert not question.recipe


def test_blanks_beside_zeros_or_among_answers_are_missing():
    rng = np.random.default_rng(1)
    gaps = rng.random(COUNTS.shape) < 0.2
    assert not offered(COUNTS.mask(gaps))
    for top in (2, 5, 10):
        assert not offered(numbered(rng.integers(1, top + 1, COUNTS.shape)).mask(gaps))


def test_zero_fills_before_the_logarithm():
    a = pc.fit(COUNTS.where(COUNTS > 0), features=list(COUNTS), missing="zero", transform="log2p1")
    assert_allclose(a.scores(), pc.fit(np.log2(1 + COUNTS), features=list(COUNTS)).scores())


@pytest.mark.parametrize(
    ("cells", "certain"), [([99, 99, 99], True), ([-999], True), ([99], False), ([-2] * 3, False)]
)
def test_only_a_code_that_chance_cannot_make_is_certain(cells, certain):
    column = [*cells, *[0, 3, 5, 8, 12] * 6][:30]
    assert [s.certain for s in offered(AMOUNTS.assign(n=column))] == [certain]


def test_a_stated_limit_in_new_rows_needs_nothing_from_the_fitted_file():
    table = read("a,b / 1,2 / 2,5 / 4,3")
    new = read_new_rows(csv("a,b / <1,<LOD / 2,4"), pc.fit(table.frame), table.options)
    assert_array_equal(new.frame, [[0.5, np.nan], [2, 4]])


def test_counts_may_be_estimated_but_whole_intensities_are_none():
    rng = np.random.default_rng(0)
    reads = rng.poisson(np.exp(rng.normal(3, 2, 120)) * rng.uniform(0.5, 2, (6, 1)))
    shared = np.where((np.arange(120) % 4 == 0) & (reads > 0), rng.random(reads.shape), 0)

    def is_counts(values):
        return any("counts" in s.action for s in pc.analyse(file_of(numbered(values))).advice)

    assert is_counts((reads + shared).round(2))
    assert not is_counts(reads * 100_300)
