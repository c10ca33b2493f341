import numpy as np
import pytest

import pca_core as pc
from pca_core.exporting.tables import variables_table
from pca_core.fitting.restore import restore
from tests.helpers import mixed, read, says

ABOUT = "No,Peak,Name,QC_RSD / 1,x0,Alanine,5 / 2,x1,u,20 / 3,x2,u,19 / 4,x3,,3 / 5,x9,Urea,1"


@pytest.fixture
def table():
    return pc.join_features(pc.read_table(mixed().to_csv(index=False).encode()), read(ABOUT))


def test_it_is_matched_by_the_column_that_names_the_features(table):
    assert says(table, "4 columns", "“Peak”")
    assert says(table, "no feature information", "“x4”")
    assert says(table, "Only in the feature information", "“x9”")


def test_a_filter_leaves_out_features_that_fail_or_are_not_known(table):
    a = pc.fit(table.frame, feature_filters=[pc.RowFilter("QC_RSD", high=20, strict=True)])
    assert a.features == ["x0", "x2", "x3"]
    assert says(a, "“QC_RSD” is below 20", "“x1” and “x4”")


def test_display_names_reach_the_tables_and_new_rows_keep_their_own(table):
    a = pc.fit(table.frame, feature_names="Name")
    assert list(a.eigenvectors.index) == a.features == ["Alanine", "u (x1)", "u (x2)", "x3", "x4"]
    assert np.allclose(a.transform(mixed()[:3]), a.scores()[:3])
    listed = variables_table(a, 1).set_index("feature")
    assert listed.loc["Alanine", ["column", "QC_RSD"]].tolist() == ["x0", 5]


@pytest.mark.parametrize("include_data", [True, False])
def test_it_is_saved_with_the_model(table, include_data, tmp_path):
    rule = pc.RowFilter("QC_RSD", high=19)
    a = pc.fit(table.frame, feature_names="Name", feature_filters=[rule])
    pc.save_analysis(a, tmp_path / "a.pca", include_data=include_data)
    model = restore(pc.load_analysis(tmp_path / "a.pca").model, mixed())
    assert model.about_features("QC_RSD").to_dict() == {"Alanine": 5, "u": 19, "x3": 3}
    assert model.refit(feature_filters=[]).n_features == 5


def test_it_outlasts_a_join_of_samples(table):
    joined = pc.join_samples(table, read("id,batch / s0,a / s1,b"))
    assert pc.fit(joined.frame, feature_names="Name").features[0] == "Alanine"


def test_wavelengths_match_by_value():
    table = read("id,1100.50,1102.00,1104.25 / a,1,2,3 / b,2,1,5 / c,4,4,1")
    joined = pc.join_features(table, read("nm,band / 1100.5,OH / 1102,CH / 1104.25,NH"))
    assert pc.fit(joined.frame, feature_names="band").features == ["OH", "CH", "NH"]


@pytest.mark.parametrize(
    ("rows", "words"),
    [("a,b / p,1 / q,2", "names none of the data's columns"), ("a,b / x0,1 / x0,2", "same id")],
)
def test_a_table_that_cannot_be_joined(table, rows, words):
    with pytest.raises(pc.DataError, match=words):
        pc.join_features(table, read(rows))
