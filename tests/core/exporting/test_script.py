import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pca_core as pc
from pca_core.demos import BANK_RECIPE
from pca_core.preparing.conventions import CONVENTIONS
from pca_core.preparing.steps.encoding import ENCODINGS
from pca_core.preparing.steps.imputation import FILLS
from pca_core.preparing.steps.scaling import SCALINGS
from pca_core.results.catalogue import NAMES
from tests.helpers import HOSTILE, correlated, hostile_table, mixed, reproduced, run_script

pytestmark = pytest.mark.filterwarnings("error")
FEATURES = ["x0", "x1", "x2", "x3", "site", "smoker"]


@pytest.fixture
def check(tmp_path):
    """Fit a file, run its script, compare, and say whether the script took the file itself."""

    def run(data, options=None, components=3, **choices):
        data = data if isinstance(data, bytes) else data.to_csv(index=False).encode()
        (source := tmp_path / "data.csv").write_bytes(data)
        table = pc.read_table(source, **options or {})
        a = pc.fit(table.frame, **choices)
        pc.write_script(a, tmp_path, components, source=source, options=table.options)
        cleaned = tmp_path / "cleaned.csv"
        scores = run_script(tmp_path, cleaned if cleaned.exists() else source)
        assert_allclose(scores, a.scores(components), atol=1e-8, rtol=0)
        assert list(scores.index - 1) == list(a.rows)
        return not cleaned.exists()

    return run


@pytest.mark.parametrize(
    ("scaling", "encoding", "missing", "convention"),
    list(itertools.product(SCALINGS, ENCODINGS, FILLS, CONVENTIONS)),
)
def test_every_method(check, scaling, encoding, missing, convention):
    frame = mixed()
    frame.loc[[5, 6], "site"] = None
    method = {
        "scaling": scaling,
        "encoding": encoding,
        "missing": missing,
        "convention": convention,
    }
    assert check(frame, features=FEATURES, **method)


@pytest.mark.parametrize(
    "steps",
    [
        {"row_normalisation": "total", "transform": "log1p", "most_variable": 3},
        {"row_normalisation": "snv", "scaling": "none"},
        {"transform": "log", "excluded_rows": [7, 0]},
        {
            "row_filters": [{"column": "site", "values": ["north."], "keep": False}],
            "tidy_labels": True,
        },
        {"row_filters": [{"column": "dose", "values": ["2", "10"]}], "features": FEATURES},
        {"features": ["site", "smoker", "group"], "label": None},
        {"features": ["x0", "x1", "dose", "k"], "categorical": ["dose"], "encoding": "dummy"},
        {"month_columns": ["m"], "start_year": 2020, "excluded_rows": [1]},
    ],
)
def test_every_step(check, steps):
    frame = mixed().assign(
        dose=np.tile([2, 10, 30], 20), m=np.tile(["Jan", "may", None, "dec"], 15)
    )
    assert check(frame.assign(k=0.1), **steps)


def test_numbers_read_as_text_keep_their_order(check):
    frame = mixed().assign(dose=np.tile([2, 10, 30], 20))
    assert check(frame, {"text_columns": ["dose"]}, features=["x0", "x1", "dose"], encoding="dummy")


@pytest.mark.parametrize("stray", [False, True])
def test_awkward_names(check, stray):
    frame = hostile_table().rename(columns={"=1+1": '=a"""b\\ {{ c }} \'é'})
    frame["'=q"] = np.tile(["'=x", "-y", "@z", "-5"], 10)
    frame["late"] = ["<LOD" if stray else "1", *range(0, 78, 2)]
    assert check(frame, features=list(frame)[1:], label=None, encoding="dummy") != stray


def test_dialects_that_pandas_can_read(check):
    text = "Our title\n\n" + mixed().to_csv(index=False, sep=";", decimal=",") + "Source: us\n"
    assert check(text.encode("utf-16"))


@pytest.mark.parametrize("transpose", [False, True])
def test_hundreds_of_columns_make_a_short_script(check, tmp_path, transpose):
    frame = correlated(8, 600).set_axis([f"s{i}" for i in range(8)])
    data = (frame.T if transpose else frame).to_csv(index_label="name").encode()
    assert check(data, {"transpose": transpose}) != transpose
    assert len((tmp_path / "reproduce.py").read_text()) < 2500


def test_bank(check, bank_file):
    assert check(bank_file.read_bytes(), components=26, recipe=BANK_RECIPE)


def test_a_script_for_the_cleaned_table_refuses_another_file(tmp_path):
    pc.write_script(pc.fit(mixed()), tmp_path, 2)
    mixed().to_csv(tmp_path / "data.csv")
    command = [sys.executable, "reproduce.py", "data.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "cleaned.csv" in done.stderr


def test_the_tables_that_it_saves_hold_no_formula(tmp_path):
    a = pc.fit(hostile_table(), id_column="id", label=HOSTILE[4])
    reproduced(a, tmp_path, 2, ["rows", "groups", "descriptions", "heat_map"])
    tables = {path: pd.read_csv(path) for path in tmp_path.glob("reproduced/*.csv")}
    texts = {str(x) for table in tables.values() for x in (*table, *table.to_numpy().ravel())}
    assert ("'=1+1" in texts, [text for text in texts if text.startswith("=")]) == (True, [])


@pytest.mark.parametrize(
    ("choices", "also", "stands_alone"),
    [
        ({}, [], True),
        ({"transform": "log", "missing": "median", "reversed_components": [0]}, [], True),
        ({"weights": "x0", "missing": "iterative", "reversed_items": ["x5", "x9"]}, [], False),
        ({"rotation": {"method": "promax", "components": 2}}, NAMES, False),
    ],
)
def test_it_is_short_and_needs_the_library_only_beyond_plain_work(
    tmp_path, choices, also, stands_alone
):
    frame = correlated(60, 300).assign(group=["a", "b"] * 30, private=np.sqrt(range(60)))
    a = pc.fit(frame, features=list(frame)[1:300:2], **choices)
    pc.write_script(a, tmp_path, 2, also=also)
    text = (tmp_path / "reproduce.py").read_text()
    assert (text.count("\n") < 70, "pca_core" not in text) == (True, stands_alone)
    assert "private" not in (tmp_path / "cleaned.csv").read_text()
    assert_allclose(run_script(tmp_path, tmp_path / "cleaned.csv"), a.scores(2), atol=1e-8)


def test_awkward_names_reach_the_library_as_they_were(tmp_path):
    frame = hostile_table().assign(**{"'=q": np.tile(["'=x", "NA", "007", None], 10)})
    a = pc.fit(frame, features=list(frame)[1:], label=None, standardised_scores=True)
    pc.write_script(a, tmp_path, 2)
    assert_allclose(run_script(tmp_path, tmp_path / "cleaned.csv"), a.scores(2), atol=1e-12)
    frame.to_csv(tmp_path / "data.csv")
    with pytest.raises(pc.DataError, match="not from the original"):
        run_script(tmp_path, tmp_path / "data.csv")
