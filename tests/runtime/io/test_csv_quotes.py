"""Quotes as programs write them: no row is swallowed, and valid RFC 4180 stays what it is."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dmlrun
from tests.runtime.io.support import AS_FRAME, read, saved
from tests.runtime.kernels.frames.support import cells

pytestmark = pytest.mark.usefixtures("any_size")


def table(text, options=""):
    return cells(read(saved(text), ", ".join(filter(None, [AS_FRAME, options]))))


@pytest.mark.parametrize("sep", [" ", ",", "\t"])
@pytest.mark.parametrize(
    "words",
    [
        ['"', "a", "b"],
        ['"', '"'],
        ['"', "a", '"', "b", '"', '"'],
        ['"', "a", '"', '"...', "b", '"'],
        ['"a', "b", '"'],
        ['"Salt"!', '5"', '"a"b"'],
        ['"a', '"b', "c"],
    ],
    ids="|".join,
)
def test_stray_quotes_are_text(words, sep):
    rows = [[f"d{at}", word, str(at)] for at, word in enumerate(words)]
    assert table("".join(f"{sep.join(row)}\n" for row in rows), f'sep="{sep}"') == rows


def test_stray_quotes_beside_quoted_fields():
    assert table('"Salt" and more,1\n"a, b",2\n') == [['"Salt" and more', "1"], ["a, b", "2"]]


@pytest.mark.parametrize(
    "text",
    ['1,"a,x\n2,b,x\n3,c",x\n', '"\na\n"\n', '1,"\nHi,Jo\nBye,Al"\n', '"Lee,Jo,Oslo\n",1,2\n'],
)
def test_lines_that_may_be_rows_or_one_cell_need_a_choice(text):
    with pytest.raises(dmlrun.DMLError, match=r'(?s)t.csv:1: a quote that opens here encloses . lines.*quotes="none"'):
        table(text)
    assert table(text, 'quotes="none"') == [line.split(",") for line in text.splitlines()]
    assert table(text, 'quotes="doubled"') == list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize(
    "text",
    ['"Lee, Jo\nOslo",3\nb,4\n', '"a,b\n",1\n', '1,"a,b\nc,d",x\n4,"d,e",x\n', '1,",\n,",2\n3,"a\nb",4\n'],
)
def test_cells_whose_lines_look_like_rows_by_chance(text):
    assert table(text) == list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize("text", ['1,",x\n2,",x\n3,"a",x\n', '1,"a,x\n2,b,x\n3,c",x\n4,"d",x\n'])
def test_clear_signs_of_rows_beside_quoted_fields_need_a_choice(text):
    with pytest.raises(dmlrun.DMLError, match="each of which may be a row"):
        table(text)


def test_a_file_that_is_cut_short_between_quotes_is_refused():
    with pytest.raises(dmlrun.DMLError, match=r"t\.csv:2: field 2 opens a quote"):
        table('1,"a b"\n2,"c')


def test_sparks_backslashes():
    """As Spark 3.5 writes these cells by default."""
    fields = [r'"a \"b\" c"', r"c:\dir", r'"c:\\dir,x\\"', r'"\""', r'"x\\\"y"', '""', '"two\nlines\\""', "\\"]
    texts = ['a "b" c', r"c:\dir", "c:\\dir,x\\", '"', r"x\"y", None, 'two\nlines"', "\\"]
    assert table("".join(f"{field},1\n" for field in fields)) == [[text, "1"] for text in texts]


def test_a_backslash_before_a_closing_quote_is_text():
    assert table('"c:\\",1\n"d,\\",2\n') == [["c:\\", "1"], ["d,\\", "2"]]


def test_blanks_stay_only_between_quotes():
    assert table('" a ", b \n\n c ," d"\n" ",  \n') == [[" a ", "b"], ["c", " d"], [" ", None]]
    assert table('" a ", 5" \n') == [[" a ", '5"']]
    assert list(read(saved('" a ", b \n1,2\n'), f"{AS_FRAME}, header=TRUE")) == [" a ", "b"]


@given(rows=st.lists(st.lists(st.text('ab ,"\\\n', min_size=1), min_size=2, max_size=2), min_size=1, max_size=5))
def test_what_pythons_csv_module_writes(rows):
    rows, text = [["x", "y"], *rows], io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    assert table(text.getvalue()) == rows
