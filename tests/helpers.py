"""Small tables and comparisons that many tests share."""

import contextlib
import io
import json
import os
import runpy
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import pca_core as pc
from pca_core.results.sheet import GUARD, as_typed

FIXTURES = Path(__file__).parent / "fixtures"
R = json.loads((FIXTURES / "wine_in_r.json").read_text())
B = pd.DataFrame({"a": [1, 2, 3, 4, 5, 6], "b": [2, 1, 5, 3, 8, 6], "c": [9, 7, 8, 3, 4, 1]})
# Text that Markdown, HTML, Plotly or a spreadsheet would act on.
HOSTILE = ("**bold** _x_", "<img src=x onerror=alert(1)>", "%{x} $a$", "=1+1", "`[a](b)` :red[c]")


def csv(rows):
    """'a,b / 1,2' as the bytes of a file."""
    return (rows.replace(" / ", "\n") + "\n").encode()


def read(rows, **options):
    return pc.read_table(csv(rows), **options)


def says(result, *words):
    """Whether one note holds all the words."""
    return any(all(word in note for word in words) for note in result.notes)


def aligned(values, reference):
    """`values`, with each column's sign turned to that of `reference`."""
    values = np.asarray(values)
    return values * np.sign((values * np.asarray(reference)).sum(axis=0))


def wine(**changes):
    demo = pc.load_demo("wine")
    return pc.fit(demo.frame, demo.recipe, **changes)


def numbered(matrix):
    return pd.DataFrame(matrix).add_prefix("x")


def correlated(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(rows, 3)) @ rng.normal(size=(3, columns))
    return numbered((factors + rng.normal(size=(rows, columns))) * rng.uniform(1, 9, columns) + 90)


def mixed(rows=60, seed=0):
    """Numbers with gaps, an id, two categorical columns and a class."""
    rng = np.random.default_rng(seed)
    frame = correlated(rows, 5, seed).round(4)
    frame.iloc[[3, 11], 1] = np.nan
    return frame.assign(
        site=rng.choice(["north.", "south-east", "west end"], rows),
        smoker=rng.choice(["no", "yes"], rows),
        id=[f"s{i}" for i in range(rows)],
        group=rng.choice(["ill", "well"], rows),
    )


def hostile_table():
    frame = correlated(40, 4).round(3).set_axis(HOSTILE[:4], axis=1)
    frame.insert(0, "id", [f"{HOSTILE[i % 5]} {i}" for i in range(40)])
    return frame.assign(**{HOSTILE[4]: [HOSTILE[i % 5] for i in range(40)]})


def run_script(folder, file):
    """The scores that the folder's reproduce.py prints for `file`. It must not complain."""
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", ["", str(file)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        runpy.run_path(str(folder / "reproduce.py"))
    assert err.getvalue() == ""
    return pd.read_csv(io.StringIO(out.getvalue()), index_col="row")


def needs(found, reason):
    """Skip for a reason, except in CI, where nothing may be skipped."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def reproduced(analysis, folder, components, also):
    """The tables that the script saves for the further results in `also`, by name."""
    pc.write_script(analysis, folder, components, also=also)
    with (
        mock.patch("sys.argv", ["", str(folder / "cleaned.csv")]),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        runpy.run_path(str(folder / "reproduce.py"))
    tables = {path.stem: pd.read_csv(path) for path in (folder / "reproduced").glob("*.csv")}
    return {
        name: x.rename(columns=as_typed).replace(GUARD, "", regex=True)
        for name, x in tables.items()
    }


def write_parts(frame, folder, cuts, kind="parquet"):
    """`frame` as files that end at the rows `cuts`, and one with the rest."""
    folder.mkdir(exist_ok=True)
    for number, rows in enumerate(np.split(np.arange(len(frame)), cuts)):
        part, path = frame.iloc[rows], folder / f"part-{number}.{kind}"
        if kind == "parquet":
            part.to_parquet(path, index=False, row_group_size=max(len(part) // 3, 1))
        else:
            part.to_csv(path, index=False)
    return folder
