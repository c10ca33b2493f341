"""Programs' own files: those that are no table, and the bookkeeping in those that are."""

import gzip

import pytest
from numpy.testing import assert_array_equal

import pca_core as pc
from pca_core.base.errors import NotATableError
from tests.helpers import says

STORED = pc.ReadOptions.from_json("{}")
VARIANTS = b"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n1\t5\t.\tA\tC\t9\tPASS\t.\n"
STAR = b"N_unmapped\t7\t7\t7\nN_multimapping\t3\t3\t3\ng1\t5\t1\t4\ng2\t9\t0\t9\n"


def tabbed(text):
    return text.replace(",", "\t").encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 4\n2 2 5\n", "Market.*mmread"),
        (b"##fileformat=VCFv4.2\n" + VARIANTS, "VCF.*--export A"),
        (VARIANTS, "VCF"),
        (b"\x6c\x1b\x01" + b"\xff\xef\xbb" * 50, "PLINK .bed.*--bfile"),
        (STAR, "STAR.*one sample.*side by side"),
        (b"gene\tnone\tforward\treverse\n" + STAR, "STAR"),
    ],
)
def test_what_only_looks_like_a_table_is_refused_by_name(pack, data, words):
    with pytest.raises(NotATableError, match=words):
        pc.analyse(pack(data))


def test_three_samples_from_star_are_a_table_and_an_old_study_still_opens():
    assert pc.read_table(b"gene\ta\tb\tc\n" + STAR.replace(b"7\t7", b"6\t8")).signs.export == "star"
    assert pc.read_table(STAR, STORED).frame.shape == (4, 4)


def test_maxquant_decoys_and_multiplicities_are_no_data():
    data = tabbed(
        "Proteins,Intensity___1,Intensity A,Intensity A___1,Intensity A___2,"
        "Intensity B___1,Intensity B___2,Decoy\n"
        "P1,9,5,4,1,5,2,\nP2,4,3,3,0,1,8,\nP3,2,1,1,0,1,0,+\n"
    )
    frame = pc.read_table(data, export="maxquant", transpose=True).frame
    assert frame.to_numpy().tolist() == [["Intensity A", 5, 3], ["Intensity B", 7, 9]]
    assert pc.read_table(data, STORED, export="maxquant", transpose=True).frame.shape == (5, 4)


def test_a_maxquant_part_with_thousands_marks_counts_in_its_total():
    data = (
        b"Proteins\tIntensity A___1\tIntensity A___2\tIntensity B___1\tIntensity B___2\n"
        b"P1\t1,200,000\t5\t7\t1\nP2\t3.5\t2\t4\t4\n"
    )
    frame = pc.read_table(data, export="maxquant", transpose=True).frame
    assert frame.to_numpy().tolist() == [["Intensity A", 1_200_005, 5.5], ["Intensity B", 8, 8]]


@pytest.mark.parametrize("kinds", ["0,1,8,16", "IP Address,Survey Preview,Spam,Offline"])
def test_qualtrics_previews_and_spam_are_left_out(kinds):
    rows = (f"2031-04-01,{x},100,R_{i},{i}\n" for i, x in enumerate(kinds.split(",")))
    data = ("StartDate,Status,Progress,ResponseId,Q1\n" + "".join(rows)).encode()
    table = pc.read_table(data, export="qualtrics")
    assert_array_equal(table.frame["Q1"], [0, 3])
    assert says(table, "2 rows", "spam")
    assert len(pc.read_table(data, STORED, export="qualtrics").frame) == 4


def test_geo_characteristics_are_aligned_by_their_keys():
    line = "!Sample_characteristics_ch1"
    data = tabbed(
        f"!Series_title,x\n{line},sex: F,tissue: lung,sex: M\n{line},tissue: liver,,tissue: gut\n"
        "!series_matrix_table_begin\nID_REF,GSM1,GSM2,GSM3\np1,1.5,2,3\np2,4,6.5,5\n"
        "!series_matrix_table_end\n"
    )
    frame = pc.read_table(data, export="geo", transpose=True).frame
    assert list(frame) == ["sample", "sex", "tissue", "p1", "p2"]
    assert list(frame["tissue"]) == ["liver", "lung", "gut"]
    assert list(frame["sex"].dropna()) == ["F", "M"]
    assert "characteristics" in pc.read_table(data, STORED, export="geo", transpose=True).frame


def test_plink_dominance_columns_are_no_genotypes():
    data = b"FID IID PAT MAT SEX PHENOTYPE rs1_A rs1_HET\nf a 0 0 1 1 2 0\nf b 0 0 2 1 1 1\n"
    assert list(pc.read_table(data, export="plink").frame)[-1] == "rs1_A"
    assert "rs1_HET" in pc.read_table(data, STORED, export="plink").frame
