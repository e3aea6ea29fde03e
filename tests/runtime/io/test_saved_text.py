"""Text as people save it reads like the clean file, and damage is an error that names the file and the line."""

import bz2
import gzip
import lzma
import re
from pathlib import Path

import numpy as np
import pytest

import dmlrun
from tests.runtime.io.support import AS_FRAME, read, saved
from tests.runtime.kernels.frames.support import cells
from tests.support import assert_same

pytestmark = pytest.mark.usefixtures("any_size")

CLEAN = "a,b\n1.5,2\n-3,4\n"
VARIANTS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "unended": CLEAN.rstrip(),
    "mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "blank lines": "\n \n" + CLEAN.replace("\n", "\n\n  \n"),
    "empty rows": CLEAN + ",\n,\n\n,,\n",
    "quoted": '"a","b"\n"1.5","2"\n"-3","4"\n',
    "padded": 'a , b\n 1.5 ,\t2\n "-3" , 4 \n',
    "final separators": CLEAN.replace("\n", ",,\n"),
    "separator line": "sep=,\n" + CLEAN,
}


@pytest.mark.parametrize("content", VARIANTS.values(), ids=VARIANTS)
def test_variants_read_like_the_clean_file(content):
    assert read(saved(content), "header=TRUE").tolist() == [[1.5, 2], [-3, 4]]
    frame = read("t.csv", f"header=TRUE, {AS_FRAME}")
    assert (list(frame), cells(frame)) == (["a", "b"], [["1.5", "2"], ["-3", "4"]])


def test_words_for_numbers():
    x = read(saved("NA,TRUE,,-inf\n?,false,-999,+1e3\n"), 'naStrings=["?", "-999"], default=8')
    assert_same(x, np.array([[np.nan, 1, 8, -np.inf], [np.nan, 0, np.nan, 1000]]))


def test_quoted_cells():
    frame = read(saved('"a,\n""b""",5" nail\n NA ,""\nx,y\n'), f'{AS_FRAME}, naStrings=["NA"]')
    assert cells(frame) == [['a,\n"b"', '5" nail'], [None, None], ["x", "y"]]


@pytest.mark.parametrize("sep", [",", " ", ", "])
def test_bare_quotes_beside_cells_of_several_lines(sep):
    rows = ['5"|"a\n""b""\nc"', '"d,"|6"', '"\ne"|"f\ng"', '7"x|""', '"""h"|i""']
    frame = read(saved("\n".join(rows * 2).replace("|", sep)), f'{AS_FRAME}, sep="{sep}"')
    assert cells(frame) == [['5"', 'a\n"b"\nc'], ["d,", '6"'], ["\ne", "f\ng"], ['7"x', None], ['"h', 'i""']] * 2


def test_spaces_as_separators():
    assert read(saved("1 2 \n3 4 \n"), 'sep=" "').tolist() == [[1, 2], [3, 4]]


def test_blank_lines_in_one_column():
    assert read(saved("1\n\n3\n\n"), "default=0").tolist() == [[1], [0], [3]]
    assert read("t.csv", "rows=4, fill=TRUE").tolist() == [[1], [0], [3], [0]]


def test_folder_of_parts():
    Path("parts").mkdir()
    for name, content in {"part-0": "a,b\n1,2\n,\n", "part-1": "", "_SUCCESS": "x", ".part-0.crc": "x"}.items():
        saved(content, f"parts/{name}")
    saved(gzip.compress(b"a,b\n3,4\n"), "parts/part-2.gz")
    assert read("parts", 'format="csv", header=TRUE, default=0').tolist() == [[1, 2], [0, 0], [3, 4]]


def parts(*contents):
    Path("parts").mkdir()
    for number, content in enumerate(contents):
        saved(content, f"parts/part-{number}")
    return "parts"


def test_parts_come_in_the_order_of_their_numbers():
    assert read(parts(*map(str, range(12))), 'format="csv"').ravel().tolist() == [*range(12)]


@pytest.mark.parametrize(
    "later",
    ["3,4", '"a","b"\n3,4', "\ufeffa,b\r\n3,4", "\n A , b\n3,4", "sep=,\na,b\n3,4", "b,a\n4,3"],
    ids=["none", "quoted", "from Windows", "padded", "for Excel", "reordered"],
)
def test_the_header_of_a_later_part_is_no_row(later):
    options = 'format="csv", header=TRUE'
    assert read(parts("a,b\n1,2\n", later), options).tolist() == [[1, 2], [3, 4]]
    assert cells(read("parts", f"{options}, {AS_FRAME}")) == [["1", "2"], ["3", "4"]]


def test_a_later_part_with_a_renamed_column_is_refused():
    with pytest.raises(dmlrun.DMLError, match="parts/part-1:1: this header differs from that of parts/part-0"):
        read(parts("id,price\n1,2\n", "id,cost\n3,4\n"), f'format="csv", header=TRUE, {AS_FRAME}')


def test_a_row_is_not_taken_for_a_header_of_numbers():
    assert read(parts("0,1\n5,6\n", "1,0\n"), 'format="csv", header=TRUE').tolist() == [[5, 6], [1, 0]]


@pytest.mark.parametrize(
    ("folder", "message"), [("year=2020", "holds the folder year=2020"), ("_temporary", "has not finished")]
)
def test_a_folder_with_more_than_parts_is_refused(folder, message):
    Path(parts("1\n"), folder).mkdir()
    with pytest.raises(dmlrun.DMLError, match=message):
        read("parts", 'format="csv"')


def test_an_empty_field_of_a_matrix_needs_a_meaning():
    with pytest.raises(dmlrun.DMLError, match=r"(?s)t.csv:2: field 1 is empty.*default=NaN.*default=0"):
        read(saved("1,2\n,4\n"))
    for options, meaning in (("default=NaN", np.nan), ("fill=TRUE", 0), ('naStrings=[""]', np.nan)):
        assert_same(read("t.csv", options), np.array([[1.0, 2], [meaning, 4]]))
    saved('{"format": "csv"}', "t.csv.mtd")
    assert read("t.csv").tolist() == [[1, 2], [0, 4]]


def test_an_empty_field_of_a_frame_is_missing_in_any_type():
    options = f'{AS_FRAME}, schema="INT64,BOOLEAN,FP64", naStrings=["?"]'
    frame = read(saved('1,true,1.5\n,?," "\n" 3 ",false,\n'), options)
    assert cells(frame[["C1", "C2"]]) == [[1, True], [None, None], [3, False]]
    assert frame.C3.isna().tolist() == [False, True, True]


def test_ranking_files_and_other_banners():
    assert read(saved("2 qid:7 1:0.5 # a\n0 qid:8 2:4\n", "t.svm")).tolist() == [[0.5, 0, 2], [0, 4, 0]]
    assert read(saved("2 qid:7 1:0.5\n0 qid:8\n", "t.svm")).tolist() == [[0.5, 2], [0, 0]]
    for banner in ("%MatrixMarket matrix coordinate real", "%%MatrixMarket matrix coordinate unsigned-integer"):
        assert read(saved(f"{banner} general\n1 2 1\n1 2 3\n", "t")).tolist() == [[0, 3]]


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_packed_text_in_several_members_under_any_name(module):
    packed = module.compress(b"1,2\n") + module.compress(b"3,4\n")
    assert read(saved(packed)).tolist() == [[1, 2], [3, 4]]
    for damaged in (packed[:-5], packed[:14] + bytes(9) + packed[23:]):
        with pytest.raises(dmlrun.DMLError, match=r"cannot read t\.csv"):
            read(saved(damaged))


BANNER = "%%MatrixMarket matrix coordinate real general\n"
DAMAGED = [
    ("t.csv", "1,2\n3,4\n5,6\n7\n", "", "t.csv:4: this row has 1 fields"),
    ("t.csv", "1,2\n3,4,5\n6\n", "", "t.csv:2: this row has 3 fields"),
    ("t.csv", "1,2\n3,4\n5,1_000\n", "", "t.csv:3: field 2 is '1_000'"),
    ("t.csv", '1,2\n3,"1,250"\n', "", "a comma may mark decimals"),
    ("t.csv", '1,2\n3,"4"5\n', "", "t.csv:2: field 2 opens a quote"),
    ("t.csv", '1,2\n3,"4\n', "", "t.csv:2: field 2 opens a quote"),
    ("t.csv", "a,b\n1,2\n", "", "give header=TRUE"),
    ("t.csv", "Title,,\n,,\na,b,c\n", "header=TRUE", "this header names only its first"),
    ("t.csv", "1;2\n", "", 'give sep=";"'),
    ("t.csv", "1,2\n3,\n", "fill=FALSE", "t.csv:2: field 2 is empty"),
    ("t.csv", "1,2\n", "rows=2000000000", "has 1 rows, but is declared to have 2000000000"),
    ("t.csv", "1,2\n", "cols=3", "t.csv:1: this line has 2 fields"),
    ("t.csv", b"1,2\n3,4\n\xe9,5\n", "", "t.csv:3: this is not UTF-8"),
    ("t.csv", "1,2\n".encode("utf-16-le"), "", "t.csv:1: a zero byte"),
    ("t.csv.gz", gzip.compress(b"1,2\n" * 99)[:-9], "", "cannot read t.csv.gz"),
    ("t.csv", 'a,b\n"c\nd",e\n"f,g\nh,i\n', AS_FRAME, "t.csv:4: field 1 opens a quote"),
    ("t.csv", "Title,,\na,b,c\n", f"{AS_FRAME}, header=TRUE", "t.csv:1: this header names only"),
    ("t.csv", "a;b\nc;d\n", f"{AS_FRAME}, header=TRUE", 'give sep=";"'),
    ("t.csv", "1\n2\n2.5\n", f'{AS_FRAME}, schema="INT64"', "t.csv:3: in field 1, '2.5' is not"),
    ("t.csv", "1,2\n", f'{AS_FRAME}, schema="INT64"', "its schema names 1 types"),
    ("t.csv", "1\t2\n", f'{AS_FRAME}, schema="INT64,INT64"', r'give sep="\t"'),
    ("t.csv", "Title\n1,2\n", f'{AS_FRAME}, schema="INT64,INT64"', "remove any title line"),
    ("t.csv", "1,2\n", "cols=0", "but 0 columns are declared"),
    ("t.ijv", "1 1 1\n1.5 1 1\n", "rows=2, cols=2", "t.ijv:2: the cell [1.5, 1]"),
    ("t.ijv", "1 1 1\n\n1 2\n", "rows=2, cols=2", "t.ijv:3: expected 3 numbers"),
    ("t.ijv", "1 1 1\n", "rows=2, cols=2, nnz=2", "cut short"),
    ("t.ijv", "1 1 1\n", "", "its size is not known"),
    ("t.ijv", "1 1 a\n", f'{AS_FRAME}, rows=1, cols=1, schema="FP64"', "t.ijv:1: 'a' is not"),
    ("t.ijv", "1 1 a\n", f"{AS_FRAME}, rows=2000000000, cols=2000000000", "GiB"),
    ("t.mtx", BANNER + "2 2 2\n1 1 1\n", "", "has 1 entries, but its header declares 2"),
    ("t.mtx", BANNER + "% note\n2 2 1\n3 1 1\n", "", "t.mtx:4: the cell [3, 1]"),
    ("t.mtx", BANNER.replace("real", "complex"), "", "has 'complex'"),
    ("t.mtx", BANNER.replace("coordinate", "array") + "2000000000 2000000000\n1\n", "", "has 1 entries"),
    ("t.svm", "1 1:2\n1 3:2\n", "cols=2", "t.svm:2: feature 3"),
    ("t.svm", "1 1:2\n1 2\n", "", "t.svm:2: expected index:value"),
    ("t.txt", "1.5", 'data_type="scalar", value_type="int"', "t.txt:1: expected an integer"),
    ("t.npy", b"\x93NUMPY\x01\x00", "", "t.npy is not a whole"),
    ("t.h5", "text", "", "cannot read t.h5"),
    ("t.parquet", "text", "", "cannot read t.parquet"),
]


@pytest.mark.parametrize(("name", "content", "options", "message"), DAMAGED, ids=[case[3] for case in DAMAGED])
def test_damage_is_named(name, content, options, message):
    with pytest.raises(dmlrun.DMLError, match=re.escape(message)):
        read(saved(content, name), options)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_metadata_as_saved(encoding):
    saved('{\r\n"format": "CSV", "sep": ";",\r\n"rows": "1", "nnz": -1}'.encode(encoding), "t.mtd")
    assert read(saved("1;2\n", "t")).tolist() == [[1, 2]]


@pytest.mark.parametrize(
    "text",
    [
        '{"format": "csv", "sep": ";", "nnz": null,}',
        '{"format": "csv", "sep": ";", "sep": ";", "privacy": "private"}',
        "{format: csv, sep: ';', header: false // why\n}",
        "{'format': 'csv' /* why */, // and why\n'sep': ';'}",
    ],
)
def test_metadata_as_typed(text):
    saved(text, "t.mtd")
    assert read(saved("1;2\n", "t")).tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"colls": 2}', "t.csv.mtd:2: 'colls' is not a metadata key"),
        ('{\n\n"rows": 1.5}', "t.csv.mtd:3: rows must be a whole number"),
        ("{\n/* a\nb */ cols: x}", "t.csv.mtd:3: cols must be a number"),
        ("[" * 60, "t.csv.mtd:1: this is not valid JSON: Nested more than 50 deep"),
        ('{"rows": 1\n"cols": 2}', "t.csv.mtd:2: this is not valid JSON"),
        ('{"rows": 1,\n"rows": 2}', "t.csv.mtd:2: the key 'rows' is given twice"),
        ('{"author": "dmlrun, format 3"}', "from a later dmlrun"),
        ("[]", "t.csv.mtd:1: metadata must be one JSON object"),
        ('{"format": "csv", "header": true}', "read was given header=False"),
    ],
)
def test_damaged_metadata(text, message):
    saved(text, "t.csv.mtd")
    with pytest.raises(dmlrun.DMLError, match=re.escape(message)):
        read(saved("1,2\n"), "header=FALSE")


def test_script_in_utf_16():
    script = Path(saved('x = "größe"\r\n'.encode("utf-16"), "s.dml"))
    assert dmlrun.compile(script, outputs=["x"]).run({})["x"] == "größe"
