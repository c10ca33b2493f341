import pytest

import pca_core as pc
from pca_core.base.errors import NotATableError
from tests.helpers import says

TABLE = "<table><tr><th>Größe<th>y<tr><td>1,5<td>2<tr><td>2,25<td>1<tr><td>4<td>7</table>"


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode(),
        TABLE.encode("utf-16"),
        f"\n<!DOCTYPE html><html><body>{TABLE}".encode("utf-8-sig"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?><html>{TABLE}</html>'.encode("latin-1"),
        f'<meta charset="macintosh">{TABLE}'.encode("mac-roman"),
        f"<table><tr><td>Menu<td>{TABLE}</table>".encode(),
    ],
    ids=["bare", "utf-16", "doctype", "prologue", "charset", "nested"],
)
def test_a_table_is_found_however_the_page_starts(data):
    table = pc.read_table(data)
    assert table.frame.to_dict("list") == {"Größe": [1.5, 2.25, 4], "y": [2, 1, 7]}
    assert pc.read_table(data, table.options).frame.equals(table.frame)


def test_spans_are_filled_and_a_title_is_not():
    page = (
        "<table><tr><td colspan=3>Trial 4<tr><th>group<th>x<th>y"
        "<tr><td rowspan=2>a<td>1<td>2<tr><td>3<td>5<tr><td>b<td>4<td>1</table>"
    )
    frame = pc.read_table(page.encode()).frame
    assert frame.to_dict("list") == {"group": list("aab"), "x": [1, 3, 4], "y": [2, 5, 1]}


def test_only_what_a_browser_shows_is_read():
    cell = "<span style='display: none'>9</span><b>7</b><sup>[1]</sup><script>8</script>"
    table = pc.read_table(
        TABLE.replace(">7", f">{cell}").replace(">2<", ">2<sup>3</sup><").encode()
    )
    assert list(table.frame["y"].fillna(0)) == [0, 1, 7]
    assert says(table, "“2^3”")


def test_another_table_can_be_chosen():
    data = TABLE + TABLE.replace("<table>", "<table><caption>Later</caption>").replace("7", "8")
    table = pc.read_table(data.encode(), sheet="Later")
    assert (table.sheets, table.frame["y"][2]) == (("Table 1", "Later"), 8)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<html><p>Please log in", "a web page"),
        ("<?xml version='1.0'?><a/>", "an XML file"),
        ("<table><tr>" + "<td colspan=999>x" * 90 + "<tr>" * 2000, "limit"),
    ],
    ids=["page", "xml", "vast"],
)
def test_a_page_with_no_usable_table_is_refused(page, cause):
    with pytest.raises(NotATableError, match=cause):
        pc.read_table(page.encode())
