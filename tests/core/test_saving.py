import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.exporting.saved.manifest import Saved
from pca_core.exporting.saved.writer import to_bytes
from pca_core.fitting.new_files import read_new_rows
from pca_core.preparing.gaps import Gaps
from pca_core.preparing.steps.imputation import FillWithMedian
from tests.helpers import FIXTURES, B, correlated, csv, mixed, read, says

VERSION_1, VERSION_2 = ((FIXTURES / f"version_{n}.pca").read_bytes() for n in (1, 2))


def changed(member, change, file=VERSION_1):
    out, original = io.BytesIO(), zipfile.ZipFile(io.BytesIO(file))
    with zipfile.ZipFile(out, "w") as archive:
        for name in original.namelist():
            data = original.read(name)
            archive.writestr(name, change(data) if name == member else data)
    return out.getvalue()


def npy(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


@pytest.mark.parametrize("file", [VERSION_1, VERSION_2], ids=["1", "2"])
def test_a_file_of_each_version_opens_whole(file):
    saved = pc.load_analysis(file)
    a = saved.model
    assert (saved.components, saved.options.separator, a.recipe.label) == (2, ",", "g")
    assert_allclose(a.eigenvalues, [16.370398, 3.910470, 0.052466], atol=1e-6)
    assert a.scores(1).iloc[0, 0] == pytest.approx(4.916561)
    assert list(a.frame["name"]) == list("pqrstu")


def test_a_version_1_file_without_data_scores_new_rows():
    frame = B.assign(g=list("xxyyzz"))
    model = pc.load_analysis(FIXTURES / "version_1_without_data.pca").model
    expected = pc.fit(frame, features=["a", "b", "g"], encoding="dummy", scaling="minmax")
    assert not isinstance(model, pc.Analysis)
    assert_allclose(model.transform(frame, 2), expected.scores(2))


@pytest.mark.filterwarnings("ignore:Filled")
@pytest.mark.parametrize("include_data", [True, False])
@pytest.mark.parametrize(
    ("frame", "choices"),
    [
        (mixed(), {"features": ["x0", "x1", "site"], "missing": "median", "tidy_labels": True}),
        (mixed(), {"features": ["site", "smoker"]}),
        (
            correlated(6, 90).set_axis(list("uvwxyz")),
            {"row_normalisation": "snv", "most_variable": 40},
        ),
        (
            B.assign(
                d=pd.Categorical([2, 10] * 3), e=B["b"] > 2, t=pd.date_range("2020", periods=6)
            ),
            {"features": ["a", "d", "e"], "encoding": "dummy"},
        ),
    ],
)
def test_a_saved_analysis_gives_the_same_numbers(frame, choices, include_data, tmp_path):
    a = pc.fit(frame, **choices)
    pc.save_analysis(a, tmp_path / "a.pca", 2, include_data=include_data)
    model = pc.load_analysis(tmp_path / "a.pca").model
    assert model.recipe == a.recipe
    pd.testing.assert_frame_equal(model.transform(frame), a.scores())
    if include_data:
        pd.testing.assert_frame_equal(model.scores(), a.scores())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1[:-40], "damaged"),
        (b"a,b\n1,2\n", "not a saved analysis"),
        (
            changed("manifest.json", lambda m: json.dumps(json.loads(m) | {"format_version": 3})),
            "newer",
        ),
        (changed("scale.npy", lambda _: npy(np.ones(2))), "damaged"),
        (changed("scale.npy", lambda _: npy(np.array([{}, {}, {}]))), "damaged"),
        (changed("data.parquet", lambda _: (B * 2).to_parquet()), "not the table"),
    ],
    ids=["cut", "csv", "newer", "shape", "pickle", "other data"],
)
def test_a_bad_file_gets_a_clear_message(data, cause):
    with pytest.raises(pc.DataError, match=cause):
        pc.load_analysis(data)


def test_an_oversized_file_is_refused(monkeypatch):
    monkeypatch.setattr("pca_core.base.limits.MAX_SAVED_BYTES", 1000)
    with pytest.raises(pc.DataError, match="limit"):
        pc.load_analysis(VERSION_1)


@given(st.integers(0, len(VERSION_1) - 1), st.integers(1, 255))
def test_a_changed_byte_never_gives_another_result(place, flip):
    data = bytearray(VERSION_1)
    data[place] ^= flip
    with suppress(pc.DataError):
        assert pc.load_analysis(bytes(data)).model.scores(1).iloc[0, 0] == pytest.approx(4.916561)


def test_a_new_file_is_read_with_the_fitted_files_meanings():
    rows = "x;y;zone / 1.5;2;NA / 2.25;-200;EU / 4;1;01 / 3;7;EU"
    table = read(rows, missing_codes=["-200"])
    a = pc.fit(table.frame, features=["x", "y", "zone"])
    new = read_new_rows(csv("x;y;zone / 1.250;-200;NA / 2.125;3;01"), a, table.options).frame
    assert_allclose(new[["x", "y"]], [[1.25, np.nan], [2.125, 3]])
    assert list(new["zone"]) == ["NA", "01"]


def test_one_new_row_keeps_the_fitted_decimal_mark():
    table = read(
        "s w b / A 1.200 2,5 / B 2.500 1 / C 950 5,5".replace(" ", "\t").replace("\t/\t", " / ")
    )
    new = read_new_rows(b"s\tw\tb\nB\t2.500\t1\n", pc.fit(table.frame), table.options)
    assert list(new.frame["w"]) == [2500]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("1,<LOD,3", [np.nan]), ("1,010,3", [10]), ("1,2,3 / 2,1,1 / 1,1,2 / 4,4,6", [2, 1, 1, 4])],
)
def test_a_few_new_rows_are_all_read_as_numbers(rows, expected):
    new = read_new_rows(csv(f"a,b,c / {rows}"), pc.fit(B), pc.ReadOptions())
    assert_allclose(new.frame["b"], expected)


@pytest.mark.parametrize("include_data", [True, False])
def test_notes_that_quote_cells_leave_only_with_the_data(include_data):
    table = read("x,y / 1,2 / 2,1 / refused by Ann,5 / 4,3 / 5,8")
    saved = Saved(pc.fit(table.frame), 2, table.options, "trial", table.notes)
    archive = zipfile.ZipFile(io.BytesIO(to_bytes(saved, include_data=include_data)))
    assert any(b"Ann" in archive.read(name) for name in archive.namelist()) == include_data


def with_fields(**fields):
    def add(text):
        manifest = json.loads(text)
        return json.dumps(manifest | {k: manifest.get(k, {}) | new for k, new in fields.items()})

    return changed("manifest.json", add, VERSION_2)


def test_a_later_releases_optional_fields_are_passed_over():
    later = with_fields(figure={"width": 89}, recipe={"later": None}, read_options={"later": []})
    assert pc.load_analysis(later).model.scores(1).iloc[0, 0] == pytest.approx(4.916561)


@pytest.mark.parametrize("choice", [{"later": "on"}, {"transform": "later"}])
def test_a_later_releases_option_is_never_ignored_where_it_is_used(choice):
    with pytest.raises(pc.DataError, match=r"“later”.*newer release"):
        pc.load_analysis(with_fields(recipe=choice))


@pytest.mark.parametrize(
    ("file", "member"), [(VERSION_1, ""), (VERSION_2, "components/")], ids=["1", "2"]
)
def test_a_model_opens_with_its_own_numbers_though_we_would_fit_it_differently(file, member):
    drifted = changed(
        f"{member}eigenvalues.npy", lambda x: npy(np.load(io.BytesIO(x)) * 1.001), file
    )
    a = pc.load_analysis(drifted).model
    assert a.eigenvalues["PC1"] == pytest.approx(16.370398 * 1.001)
    assert says(a, "slightly different")
    assert a.refit().eigenvalues["PC1"] == pytest.approx(16.370398)


def test_opening_keeps_the_stored_rows_and_fill_whatever_the_steps_would_do_now(monkeypatch):
    a = pc.fit(mixed().reindex(range(61)), missing="median")
    file = to_bytes(Saved(a, 2), include_data=True)
    monkeypatch.setattr(FillWithMedian, "value", lambda _, survey: survey.quantile(0.4))
    monkeypatch.setattr(Gaps, "unmeasured", Gaps.incomplete)
    assert pc.fit(a.source, a.recipe).n_rows != a.n_rows
    pd.testing.assert_frame_equal(pc.load_analysis(file).model.scores(), a.scores())


def test_each_step_has_its_own_named_arrays():
    a = pc.fit(mixed(), row_normalisation="snv", most_variable=3)
    names = zipfile.ZipFile(io.BytesIO(to_bytes(Saved(a, 2), include_data=False))).namelist()
    assert [name for name in names if name.startswith("steps/")] == [
        *("steps/2-selection/positions.npy", "steps/3-missing/mean.npy"),
        "steps/3-missing/covariance.npy",
        *("steps/4-scaling/centre.npy", "steps/4-scaling/scale.npy"),
    ]
