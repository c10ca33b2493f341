import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pca_core as pc
from pca_core.base.errors import NotATableError

HEADER = """% Beads
@RELATION 'glass beads'

@attribute 'größe in mm' REAL
@attribute soda\tnumeric % by weight
@attribute kind {1, 2}
@attribute remark string
@attribute found date "yyyy-MM-dd"
@data
"""


def read(rows):
    return pc.read_table((HEADER + rows).encode()).frame


def test_names_and_types_come_from_the_attributes():
    frame = read("1.5,2,1,ok,2024-01-05\n% x\n?, 3, 2, 'it\\'s 5%, no', \"2024-02-01\", {2} % y\n")
    assert list(frame) == ["größe in mm", "soda", "kind", "remark", "found"]
    assert_array_equal(frame.iloc[:, :2], [[1.5, 2], [np.nan, 3]])
    assert list(frame.iloc[1, 2:]) == ["2", "it's 5%, no", "2024-02-01"]


def test_sparse_rows_leave_out_zeros_and_the_first_category():
    frame = read("{0 1.5, 3 'a b'}\n{1 4, 2 2}\n")
    assert frame.iloc[:, :3].to_numpy().tolist() == [[1.5, 0, "1"], [0, 4, "2"]]


@pytest.mark.parametrize(("rows", "cause"), [("1,2", "has 2 values"), ("{9 1}", "should list")])
def test_a_faulty_row_is_named(rows, cause):
    with pytest.raises(NotATableError, match=f"Line 10 of the ARFF file {cause}"):
        read(rows)
