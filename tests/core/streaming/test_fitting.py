"""However the rows are split, the result is that of the whole table."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.preparing.choices import CHOICES
from pca_core.streaming import file_rows, first_pass, part_reader, parts
from pca_core.streaming.fit_files import require_mergeable
from tests.helpers import correlated, mixed, says, write_parts

NUMBERS = [f"x{i}" for i in range(5)]
TABLE = mixed(400).assign(w=np.arange(400) % 4 * 1.5, month=["jan", "may"] * 200)
TABLE.loc[[7, 300], "site"] = None
TABLE.loc[390:, "site"] = "late-comer"
TABLE.loc[100:160, "x2"] = np.nan
TABLE.loc[200, NUMBERS] = np.nan
TABLE.loc[[5, 250], "x3"] = [0, 1]
CUTS = [1, 1, 100, 150, 399]
WITH_TEXT = {"features": [*NUMBERS, "site", "smoker"]}
CONTROLS = pc.RowFilter("group", ["well"])
RECIPES = [
    {},
    WITH_TEXT,
    WITH_TEXT | {"weights": "w", "encoding": "dummy", "tidy_labels": True, "convention": "prcomp"},
    WITH_TEXT | {"weights": "w", "missing": "drop", "scaling": "minmax"},
    {"row_filters": [pc.RowFilter("site", ["late-comer", "north."]), pc.RowFilter("x0", low=85)]},
    {"supplementary_filters": [CONTROLS], "month_columns": ["month"]},
    {"features": NUMBERS, "low_counts": {"count": 105, "rows": 30}},
    {"features": NUMBERS, "relative_sd": {"rows": CONTROLS, "percent": 10}},
    {"features": NUMBERS, "most_missing_in_column": 0.1, "most_missing_in_row": 0.2},
    {"features": NUMBERS, "most_variable": 3, "zero_is_missing": True, "transform": "log"},
    {
        "features": NUMBERS,
        "reversed_items": ["x1"],
        "smoothing": {"window": 3, "order": 1},
        "missing": "mean",
    },
    {"features": NUMBERS, "column_transforms": [{"columns": ["x0"], "transform": "sqrt"}]},
    {"ordered": [{"columns": ["smoker"], "levels": ["no", "yes"]}], "features": ["x0", "smoker"]},
    WITH_TEXT | {"missing": "pairwise", "weights": "w"},
    {"features": NUMBERS, "missing": "pairwise", "scaling": "none", "most_variable": 3},
    {"rotation": {"method": "promax", "components": 2}},
]


def assert_same(model, analysis, frame):
    assert (model.recipe, model.features) == (analysis.recipe, analysis.features)
    assert model.n_rows == analysis.n_rows
    for ours, theirs in zip(model.categories, analysis.categories, strict=True):
        assert_allclose(ours.shares, theirs.shares)
    assert model.effective_rows == pytest.approx(analysis.effective_rows)
    assert_allclose(model.eigenvalues, analysis.eigenvalues, atol=1e-9 * model.eigenvalues.iloc[0])
    ours, theirs = (x.scores_of(x.new_rows(frame), 2) for x in (model, analysis))
    assert_allclose(ours, theirs, atol=1e-9 * np.abs(theirs.to_numpy()).max())


@pytest.fixture(scope="module", params=["parquet", "csv"])
def folder(request, tmp_path_factory):
    return write_parts(TABLE, tmp_path_factory.mktemp("parts"), CUTS, request.param)


@pytest.mark.parametrize("changes", RECIPES, ids=lambda changes: "-".join(changes))
def test_parts_give_the_whole_tables_result(folder, changes):
    assert_same(pc.fit_files(folder, **changes), pc.fit(TABLE, **changes), TABLE)


@pytest.mark.parametrize(
    ("field", "value"), [(x.field, value) for x in CHOICES.values() for value in x.options]
)
def test_each_option_is_exact_or_refused_before_any_file_is_opened(tmp_path, field, value):
    try:
        require_mergeable(pc.Recipe(**{field: value}))
    except pc.DataError:
        with pytest.raises(pc.DataError, match="cannot be done exactly"):
            pc.fit_files(tmp_path / "nothing here", **{field: value})
        return
    for frame in (correlated(90, 5), TABLE[NUMBERS][10:190]):
        model = pc.fit_files(write_parts(frame, tmp_path, [40]), **{field: value})
        assert_same(model, pc.fit(frame, **{field: value}), frame)


@pytest.mark.parametrize("kind", ["parquet", "csv"])
def test_one_file_is_cut_anywhere(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(parts, "PART_BYTES", 40_000)
    monkeypatch.setattr(parts, "PART_CELLS", 1500)
    monkeypatch.setattr(part_reader, "_PIECE_CELLS", 1)
    frame = pd.concat([TABLE] * 9, ignore_index=True).assign(remark='two\nlines, and 5" more')
    write_parts(frame, tmp_path / "in", [], kind)
    model = pc.fit_files(tmp_path / "in" / f"*.{kind}", **WITH_TEXT)
    assert len(model.files.parts) > 2
    assert_same(model, pc.fit(frame, **WITH_TEXT), frame)
    assert model.write_scores(tmp_path / "out", 2) == model.n_rows
    scores, whole = pd.read_parquet(tmp_path / "out"), pc.fit(frame, **WITH_TEXT)
    assert scores["row"].tolist() == (whole.rows + 1).tolist()
    assert_allclose(scores[["PC1", "PC2"]], whole.scores(2), atol=1e-9)
    assert_allclose(scores[["t2", "q"]], pc.find_outliers(whole, 2).distances, atol=1e-8)


def test_roles_come_from_all_over_the_files(tmp_path, monkeypatch):
    monkeypatch.setattr(first_pass, "SAMPLE_ROWS", 200)
    frame = correlated(6000, 3).assign(n=range(6000), kind=["a"] * 5999 + ["b"])
    frame.insert(2, "rare", 0.0)
    frame.loc[4000, "rare"] = 0.5
    model = pc.fit_files(write_parts(frame, tmp_path, [10, 3000]))
    assert (model.features, model.recipe.label) == (["x0", "x1", "rare", "x2"], "kind")
    assert_same(model, pc.fit(frame), frame)


def test_the_notes_count_every_row(folder):
    filters = [pc.RowFilter("site", ["late-comer", "nowhere"], keep=False)]
    model = pc.fit_files(folder, row_filters=filters, weights="w")
    assert says(model, "No row has “nowhere” in")
    assert says(model, "Left out 10 rows where")
    assert says(model, "Left out 98 rows with no weight")
    whole = pc.fit(TABLE, row_filters=filters, weights="w")
    assert [note for note in whole.notes if note.startswith(("Filled", "Rows were"))] == [
        note for note in model.notes if note.startswith(("Filled", "Rows were"))
    ]


def test_clean_numbers_take_one_pass_and_a_new_scaling_none(tmp_path):
    frame, passes = correlated(300, 4), []
    model = pc.fit_files(
        write_parts(frame, tmp_path, [100]),
        progress=lambda doing, share: share == 1 and passes.append(doing),
    )
    changes = {"scaling": "minmax", "features": ["x0", "x2", "x3"]}
    assert_same(model.refit(**changes), pc.fit(frame, **changes), frame)
    assert passes == ["Reading"]
    assert model.refit() is model
    assert_same(model.refit(transform="log"), pc.fit(frame, transform="log"), frame)


@pytest.mark.parametrize("weights", [None, "w"])
def test_few_rows_with_gaps_are_not_read_again_for_each_round_of_em(tmp_path, monkeypatch, weights):
    frame = correlated(300, 4).mask(np.random.default_rng(0).random((300, 4)) < 0.1)
    frame["w"] = np.arange(300) % 7 + 1.5
    folder, whole = write_parts(frame, tmp_path, [100], "csv"), pc.fit(frame, weights=weights)

    def passes():
        shares = []
        model = pc.fit_files(folder, weights=weights, progress=lambda _, x: shares.append(x))
        assert_same(model, whole, frame)
        return shares.count(1)

    assert passes() <= 3
    monkeypatch.setattr(file_rows, "MOST_HELD_CELLS", 1_000)
    assert passes() > 6


def test_a_blocked_logarithm_has_its_remedies(folder):
    with pytest.raises(pc.DataError, match=r"“x3”.*zero means missing"):
        pc.fit_files(folder, features=NUMBERS, transform="log")


def test_folders_that_are_named_for_a_value_give_a_column(tmp_path):
    TABLE.to_parquet(tmp_path / "in", partition_cols=["group"])
    (tmp_path / "in" / "_SUCCESS").touch()
    model = pc.fit_files(tmp_path / "in", row_filters=[CONTROLS])
    assert_allclose(model.eigenvalues, pc.fit(TABLE, row_filters=[CONTROLS]).eigenvalues)


def test_pairwise_gaps_give_pandas_correlations_and_are_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(first_pass, "SAMPLE_ROWS", 100)
    frame = correlated(3000, 5).mask(np.random.default_rng(0).random((3000, 5)) < 0.3)
    # Two columns that share few rows of a sample, and one part in which a column is empty.
    frame.loc[:1450, "x1"] = frame.loc[1550:, "x2"] = np.nan
    folder = write_parts(frame, tmp_path / "in", [700, 2000])
    changes = {"features": NUMBERS, "missing": "pairwise"}
    model, whole = pc.fit_files(folder, **changes), pc.fit(frame, **changes)
    assert model.explained_ratio.iloc[0] == pytest.approx(np.linalg.eigvalsh(frame.corr())[-1] / 5)
    pc.save_analysis(model, tmp_path / "saved.pca", 2)
    sampled = pc.load_analysis(tmp_path / "saved.pca").model
    assert sampled.n_held < 300
    seen = frame.notna().astype(int)
    assert_allclose(sampled.moments.shared_rows, seen.T @ seen)
    assert_same(again := sampled.refit(scaling="pareto"), whole.refit(scaling="pareto"), frame)
    assert not says(again, "rows have both features")


@pytest.mark.parametrize("rows", [4, 90])
def test_a_pairwise_fit_with_no_gap_fills_new_rows_alike(tmp_path, rows):
    frame = correlated(rows, 5).assign(w=np.arange(rows) % 3 + 1.0)
    changes = {"features": NUMBERS, "missing": "pairwise", "weights": "w"}
    model = pc.fit_files(write_parts(frame, tmp_path, [2]), **changes)
    assert_same(model, pc.fit(frame, **changes), frame.assign(x1=np.nan))


def test_what_pairwise_gaps_cannot_do_is_refused_before_any_pass(tmp_path, monkeypatch):
    monkeypatch.setattr("pca_core.preparing.pairwise.MOST_FEATURES", 4)
    monkeypatch.setattr("pca_core.streaming.fit_files.connected", None)
    folder = write_parts(correlated(20, 5), tmp_path, [])
    with pytest.raises(pc.DataError, match="at most 4 features where they have gaps"):
        pc.fit_files(folder, missing="pairwise")
    with pytest.raises(pc.DataError, match="Smoothing needs the gaps filled"):
        pc.fit_files(folder, missing="pairwise", smoothing={"window": 3, "order": 1})
