import io
from dataclasses import replace

import pandas as pd
import pytest

from pca_ui.state.workspace import Workspace
from tests.helpers import correlated


def loaded(data):
    work = Workspace()
    work.upload("table", data if isinstance(data, bytes) else data.to_csv(index=False).encode())
    return work


def reread(work, **options):
    source = work.study.dataset.source
    work.load_file(replace(source, options=source.options.replace(**options)))


def test_another_sheet_starts_afresh_and_says_so():
    out = io.BytesIO()
    with pd.ExcelWriter(out) as writer:
        correlated(12, 3).to_excel(writer, sheet_name="2023", index=False)
        correlated(12, 5, seed=1).to_excel(writer, sheet_name="2024", index=False)
    work = loaded(out.getvalue())
    work.apply(lambda study: study.excluding([4]))
    reread(work, sheet="2024")
    assert work.study.analysis.prepared().shape == (12, 5)
    assert "afresh" in work.notice


@pytest.mark.parametrize(("option", "left"), [({"footer_rows": 1}, (4,)), ({"header_rows": 2}, ())])
def test_exclusions_last_while_they_name_the_same_rows(option, left):
    work = loaded(correlated(12, 3))
    work.apply(lambda study: study.excluding([4]))
    reread(work, **option)
    assert (work.study.recipe.excluded_rows, bool(work.notice)) == (left, not left)


def test_untouched_features_are_suggested_again_and_chosen_ones_stay():
    frame = correlated(12, 4).assign(x3=[1, 2, 5, *[-200] * 9])
    work = loaded(frame)
    work.apply(lambda study: study.with_choices(scaling="none"))
    reread(work, missing_codes=["-200"])
    assert (work.study.recipe.features, work.study.recipe.scaling) == (("x0", "x1", "x2"), "none")
    work.apply(lambda study: study.with_choices(features=["x0", "x2"]))
    reread(work, missing_codes=[])
    assert work.study.recipe.features == ("x0", "x2")


def test_a_change_gives_a_new_study_and_leaves_the_old_one_whole():
    before = Workspace().study
    flagged = before.outliers
    after = before.with_choices(scaling="none").keeping(1)
    assert (before.recipe.scaling, before.kept, before.outliers) == ("standard", 2, flagged)
    assert after.outliers is not flagged
    assert before.with_view(flip_x=True).outliers is flagged
