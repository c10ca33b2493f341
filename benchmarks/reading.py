"""From the bytes of a CSV file: speed against pandas and scikit-learn, memory, and refusal."""

import io
from contextlib import suppress
from functools import partial

import pandas as pd

import pca_core as pc
from benchmarks.fitting import baseline, disagreement, ours
from benchmarks.measuring import at_least, at_most, heading, in_a_new_process, row, side_by_side
from benchmarks.tables import WORKS, Work, numbers, recipe_for
from pca_core.base.arrays import Floats
from pca_core.results.sheet import to_csv


def _with_one_accent() -> pd.DataFrame:
    return numbers(200_000, 50).rename(columns={"x0": "durée"})


def ours_from_csv(data: bytes) -> Floats:
    frame = pc.read_table(data).frame
    # The guessing is timed, though the comparison needs every column as a feature.
    pc.suggest_recipe(frame)
    return ours(frame, recipe_for(frame))


def baseline_from_csv(data: bytes) -> Floats:
    return baseline(pd.read_csv(io.BytesIO(data)))


def csv_speed() -> None:
    heading(
        "From CSV bytes", "Size", "Ours", "pandas, scikit-learn", "Times as fast", "Eigenvalue gap"
    )
    for work in (*WORKS, Work("200,000 × 50, one accent", _with_one_accent, csv_target=2)):
        data = to_csv(work.build())
        mine, theirs = partial(ours_from_csv, data), partial(baseline_from_csv, data)
        gap = disagreement(mine(), theirs())
        a, b = side_by_side(mine, theirs)
        size = f"{len(data) / 1e6:.0f} MB"
        row(work.name, size, f"{a:.2f} s", f"{b:.2f} s", at_least(b / a, work.csv_target), gap)


def awkward_files() -> None:
    heading("Reading", "Result")
    data = to_csv(numbers(20, 99_000))
    added = in_a_new_process(partial(ours_from_csv, data)).added_megabytes
    row(f"20 × 99,000 ({len(data) / 1e6:.0f} MB): added MB, to the result", at_most(added, 250, 0))

    genes = numbers(20_000, 190).drop(columns="y").rename(index="gene{}".format)
    clean = to_csv(genes.reset_index())
    cell = clean.index(b",", len(clean) // 2)
    marked = clean[:cell] + b",<LOD" + clean[clean.index(b",", cell + 1) :]
    a, b = side_by_side(*(partial(pc.read_table, x, transpose=True) for x in (marked, clean)))
    row(f"One `<LOD` in {len(clean) / 1e6:.0f} MB, transposed: times as long", at_most(a / b, 1.5))

    lines = to_csv(numbers(6, 10_001).drop(columns="y").round(1)).splitlines(keepends=True)
    data = lines[0] + b"".join(lines[1:]) * 1_667
    refusal, reading = (in_a_new_process(partial(x, data)) for x in (_refused, _only_read))
    row(
        f"10,002 × 10,001 ({len(data) / 1e6:.0f} MB): refused after",
        f"{refusal.seconds:.1f} s and {refusal.added_megabytes:.0f} MB, where reading it takes "
        f"{reading.seconds:.1f} s and {reading.added_megabytes:,.0f} MB",
    )


def _refused(data: bytes) -> None:
    with suppress(pc.DataError):
        pc.analyse(data)
        raise SystemExit("It was not refused.")


def _only_read(data: bytes) -> None:
    pc.read_table(data)
