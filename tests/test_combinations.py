"""Options mixed at random. Each mix is refused, or gives the same scores by every route."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.methods import methods_paragraph
from pca_core.exporting.tables import result_sheets, scores_table
from pca_core.preparing.choices import CHOICES
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.streaming.cluster import connected
from pca_ui.cli import main
from tests.helpers import correlated, run_script, write_parts

X = [f"x{i}" for i in range(8)]
QC = pc.RowFilter("kind", ["QC"])
ROOTS = {"columns": ["x0", "x4"], "transform": "sqrt"}
EXTRAS = [
    {"weights": "w"},
    {"supplementary_filters": [QC]},
    {"supplementary_rows": [3, 20]},
    {"row_filters": [pc.RowFilter("w", high=4)]},
    {"row_filters": [pc.RowFilter("day", low="2020-01-04")]},
    {"excluded_rows": [1, 5]},
    {"zero_is_missing": True},
    {"axis_range": {"low": 0, "high": 6}},
    {"low_counts": {"count": 3, "rows": 30}},
    {"relative_sd": {"rows": QC, "percent": 50}},
    {"most_missing_in_column": 0.04, "most_missing_in_row": 0.1},
    {"reversed_items": ["x1", "x2"]},
    {"column_transforms": [ROOTS]},
    {"smoothing": {"window": 5, "order": 2}},
    {"log_offset": 0.5},
    {"most_variable": 5},
    {"adjust": {"remove": ["w"]}},
    {"adjust": {"remove": ["w"], "keep": ["site"]}},
    {"features": [*X, "site"]},
    {"series_column": "kind"},
    {"tidy_labels": True},
    {"rotation": {"method": "varimax", "components": 2}},
    {"rotation": {"method": "promax", "components": 2}, "reversed_components": [1]},
    {"standardised_scores": True},
]


def study(rng, items):
    frame = correlated(70, 8, int(rng.integers(99))).round(4)
    if items:
        frame = (frame.rank(pct=True) * 4 + 1).round()
    frame.iloc[[3, 11, 30], [1, 6]] = np.nan
    frame.iloc[40, 3] = rng.choice([0, 0, 1])
    days = pd.date_range("2020-01-01", periods=70).strftime("%d/%m/%Y")
    return frame.assign(
        site=[*rng.choice(["a.", "b-c", "d"], 20), "rare", *rng.choice(["a.", "d"], 49)],
        kind=["s", "s", "s", "s", "QC"] * 14,
        w=rng.lognormal(size=70).round(2),
        day=rng.permutation(days),
    )


def options(rng):
    changes = {"features": X, "date_column": "day", "convention": rng.choice(list(CONVENTIONS))}
    for field, choice in CHOICES.items():
        if rng.random() < (0.8 if field == "missing" else 0.3):
            changes[field] = rng.choice(list(choice.options))
    for number, extra in enumerate(EXTRAS):
        changes |= extra if rng.random() < (0.4 if number < 3 else 0.15) else {}
    return changes


def agrees(seed, folder):
    """False where the mix is refused."""
    rng = np.random.default_rng(seed)
    changes = options(rng)
    frame = study(rng, items=changes.get("correlation") == "polychoric")
    frame.to_csv(file := folder / "data.csv", index=False)
    try:
        a = pc.fit(pc.read_table(file).frame, **changes)
    except pc.DataError:
        return False
    if a.rank < 2:
        return False
    names = a.components.names[:2]
    expected = scores_table(a, 2).set_index("row")[names]
    pc.write_script(a, folder, 2, source=file)
    pc.save_analysis(a, folder / "a.pca", 2)
    saved = pc.load_analysis(folder / "a.pca").model
    with warnings.catch_warnings(action="error"):
        scripted = run_script(folder, file)
    new = saved.scores_of(saved.new_rows(frame), 2).loc[expected.index - 1]
    assert list(scripted.index) == list(expected.index)
    for scores in (scripted, new, scores_table(saved, 2)):
        assert_allclose(scores[names], expected, atol=1e-6 * expected.abs().max().max())
    assert methods_paragraph(saved, 2, "trial") == methods_paragraph(a, 2, "trial")
    if a.pipeline.can_be_undone and not (a.moments.skips_gaps or a.pipeline.differences):
        # With every component, the reconstruction is the table again.
        given = a.frame[a.encoder.numbers].iloc[a.rows].replace(0, np.nan)
        rebuilt = result_sheets(a.refit(rotation=None), a.rank)["reconstruction"].build()[
            list(given)
        ]
        assert_allclose(rebuilt.set_axis(given.index).where(given.notna()), given, rtol=1e-6)
    return True


@pytest.mark.parametrize("first", range(0, 90, 15))
def test_fit_script_saved_file_and_new_rows_agree(first, tmp_path):
    assert sum(agrees(seed, tmp_path) for seed in range(first, first + 15)) >= 5


def agrees_in_parts(seed, folder, client):
    """False where the mix is refused on files."""
    rng = np.random.default_rng(seed)
    changes, frame = options(rng), study(rng, items=False)
    try:
        model = pc.fit_files(write_parts(frame, folder, [9, 40]), None, client, **changes)
    except pc.DataError:
        return False
    a = pc.fit(frame, **changes)
    pc.save_analysis(model.sampled(), folder / "a.pca", 2 if a.rank > 1 else 1)
    for other in (model, pc.load_analysis(folder / "a.pca").model):
        ours, theirs = (x.scores_of(x.new_rows(frame), 1) for x in (other, a))
        assert_allclose(ours, theirs, atol=1e-9 * theirs.abs().max().max())
    return True


def test_files_in_parts_agree(tmp_path):
    with connected(None) as cluster:
        assert sum(agrees_in_parts(seed, tmp_path, cluster.client) for seed in range(90)) >= 8


def test_every_flag_reaches_the_recipe(tmp_path, capsys):
    study(np.random.default_rng(0), items=False).to_csv(file := tmp_path / "a.csv", index=False)
    about = pd.DataFrame({"peak": X, "name": list("ABCDEFGH"), "rsd": range(8)})
    about.to_csv(tmp_path / "about.csv", index=False)
    flags = """--features x* --weights w --date-column day --supplementary site --zero-is-missing
        --filter day=2020-01-02..2020-03-01 --filter site!=rare --supplementary-rows kind=QC
        --filter-features rsd<7 --feature-names name --axis-range 1 9 --low-counts 3 30
        --relative-sd kind=QC 50 --reverse x1:x2 --item-range 0 200 --transform-columns x3 sqrt
        --smoothing 5 2 1""".split()  # noqa: SIM905
    paths = ["--feature-information", str(tmp_path / "about.csv"), "--out", str(tmp_path / "out")]
    assert main(["fit", str(file), *flags, *paths]) == 0
    a = pc.load_analysis(tmp_path / "out/analysis.pca").model
    expected = pc.Recipe(
        **{"features": X, "weights": "w", "date_column": "day", "day_first": True},
        **{"label": a.recipe.label, "supplementary": ["site"], "zero_is_missing": True},
        id_column="day",
        row_filters=[
            pc.RowFilter("day", low="2020-01-02", high="2020-03-01"),
            pc.RowFilter("site", ["rare"], False),
        ],
        supplementary_filters=[QC],
        feature_filters=[pc.RowFilter("rsd", high=7, strict=True)],
        **{"feature_names": "name", "axis_range": {"low": 1, "high": 9}},
        **{"low_counts": {"count": 3, "rows": 30}, "relative_sd": {"rows": QC, "percent": 50}},
        **{"reversed_items": ["x1", "x2"], "item_range": (0, 200)},
        column_transforms=[{"columns": ["x3"], "transform": "sqrt"}],
        smoothing={"window": 5, "order": 2, "derivative": 1},
    )
    assert (a.recipe.as_asked, a.features) == (expected, list("BCDEFG"))
    written = pd.read_csv(tmp_path / "out/scores.csv", index_col="row")
    columns = ["PC1", "PC2", "supplementary"]
    assert_allclose(run_script(tmp_path / "out", file), written[columns], atol=1e-8)
    capsys.readouterr()
    assert main(["project", str(tmp_path / "out/analysis.pca"), str(file)]) == 0
    projected = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="row")
    assert_allclose(projected.PC1[written.index], written.PC1, atol=1e-9)


@pytest.mark.parametrize(
    "step", [{"reversed_items": ["x1", "x2"]}, {"column_transforms": [ROOTS]}], ids=str
)
def test_steps_on_chosen_columns_are_undone_on_those_that_stay(step):
    frame = correlated(40, 6).assign(x0=np.arange(40) % 2 + 100.0)
    a = pc.fit(frame, features=list(frame), most_variable=4, **step)
    rebuilt = result_sheets(a, 4)["reconstruction"].build()
    assert_allclose(rebuilt[a.features], frame[a.features])


def test_values_that_a_normalisation_makes_equal_get_one_rank():
    frame = correlated(60, 5)
    a = pc.fit(frame, row_normalisation="pqn", correlation="spearman")
    ratios = frame / frame.median()
    normalised = frame.div(ratios.median(axis=1), axis=0).round(9)
    expected = np.linalg.eigvalsh(normalised.corr("spearman"))[::-1]
    assert_allclose(a.explained_ratio, expected / 5, atol=1e-12)
