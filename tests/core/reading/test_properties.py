import csv
import gzip
import io
from contextlib import suppress

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import pca_core as pc
from tests.helpers import correlated

WORDS = ["red", "São Paulo", "a, b", 'say "hi"', "x;y", "日本", "two words"]


@settings(max_examples=300)
@given(
    numbers=st.builds(correlated, st.integers(4, 25), st.integers(2, 6), st.integers(0, 99)),
    words=st.lists(st.sampled_from(WORDS), min_size=25, max_size=25),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "Results", "# exported"]),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_a_table_reads_back_the_same_in_any_dialect(
    numbers, words, separator, decimal, quoting, line_end, encoding, title, pack
):
    numbers, words = (numbers - 90).round(2), words[: len(numbers)]
    out = io.StringIO(newline="")
    out.write(title and title + line_end)
    writer = csv.writer(out, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerow([*numbers, "word"])
    for values, word in zip(numbers.to_numpy().tolist(), words, strict=True):
        writer.writerow([*(str(value).replace(".", decimal) for value in values), word])
    frame = pc.read_table(pack(out.getvalue().encode(encoding))).frame
    assert list(frame) == [*numbers, "word"]
    assert_array_equal(frame[list(numbers)], numbers)
    assert list(frame["word"]) == words


pieces = st.sampled_from(
    [*'0123,,;\t\n\n\r" .-e#%(\0é', "NA", "inf", "1e308", "Total", "sep=", "a"]
)
signatures = st.sampled_from([b"", b"PK\x03\x04", b"\x1f\x8b", b"PAR1", b"\xd0\xcf\x11\xe0"])


@settings(max_examples=1500)
@given(
    st.lists(pieces, max_size=60).map("".join).map(str.encode)
    | st.builds(lambda mark, rest: mark + rest + mark, signatures, st.binary()),
    st.booleans(),
)
def test_any_bytes_give_a_table_or_a_data_error(data, transpose):
    with suppress(pc.DataError):
        frame = pc.read_table(data, transpose=transpose).frame
        assert isinstance(frame, pd.DataFrame)
        assert frame.columns.is_unique
        assert pc.fit(frame).scores().notna().all(axis=None)
