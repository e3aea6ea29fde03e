"""Long columns of text, which native loops and Arrow work on, against the Python that short ones use."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dmlrun
from dmlrun_runtime.core import parallel
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.kernels.frames import columns, decimals, dictionary, java, short_strings, stacking, strings
from dmlrun_runtime.kernels.frames.lambdas import mapping
from dmlrun_runtime.kernels.frames.lambdas.parser import parse
from dmlrun_runtime.kernels.frames.lambdas.types import TEXT, converted
from dmlrun_runtime.kernels.frames.strings import Strings
from dmlrun_runtime.kernels.frames.transform.vocabulary import Vocabulary
from dmlrun_runtime.kernels.layout import headroom
from tests.runtime.kernels.frames.support import cells


@pytest.fixture
def natively(monkeypatch):
    monkeypatch.setattr(JitPolicy, "mode", "always")
    monkeypatch.setattr(parallel, "WORK_PER_THREAD", 1)


def random_words(random, count, alphabet="ab\0 é·€😀1", longest=20):
    letters = list(alphabet)
    sizes = random.integers(longest, size=count)
    return ["".join(letters[at] for at in random.integers(len(letters), size=size)) for size in sizes]


def test_decimals_are_the_nearest_doubles(natively):
    random = np.random.default_rng(0)
    values = np.r_[random.random(3000), random.integers(2**63, size=3000).view(float), -1e5 * random.random(500)]
    words = [form % value for value in values.tolist() for form in ("%r", "%.18e", "%.3g", "%.2f")]
    words += [str(2**53 + step) for step in range(9)] + ["-0", ".5", "5.", "1e22", "1e23", "9" * 19, "0" * 30 + "1"]
    parsed = decimals.parse(Strings.from_words(words), np.empty(len(words)))
    known = ~np.isnan(parsed)
    assert known[:12000].all()
    assert parsed[known].tobytes() == np.array([*map(float, words)])[known].tobytes()


def test_other_spellings_are_left_to_the_caller(natively):
    words = ["", "-", ".", "e1", "1e", "1e+", "1e5x", "--1", "1.2.3", "1 ", "é", "9" * 20, "1e400", "9007199254740993"]
    assert np.isnan(decimals.parse(Strings.from_words(words), np.empty(len(words)))).all()


def test_strings_are_numbered_gathered_and_hashed_as_in_python(natively):
    random = np.random.default_rng(1)
    known = [*dict.fromkeys([*random_words(random, 6000), *("long prefix " * 9 + each for each in "ab")])]
    rows = random.integers(-len(known) - 1, len(known) + 1, size=20_000)
    words = [[*known, None][row] for row in rows]
    texts = Strings.from_words([*known, None]).take(rows)
    assert texts.words() == words == texts.to_arrow().to_pylist()
    codes, entries = dictionary.numbered([texts[:7], texts[7:]])
    distinct = entries.words()
    assert distinct == [word for word in dict.fromkeys(words) if word is not None]
    assert [[*distinct, None][code] for code in codes] == words
    assert (java.string_hashes(entries) == java.hash_codes(distinct)).all()
    for word in ("", "a", known[-1], *known[:5]):
        assert texts.equals(word).tolist() == [each == word for each in words]
    glued = strings.glued([texts[:500], Strings.from_counts(np.arange(500))], ["·", ""])
    assert glued.words() == [f"{word or ''}·{at}" for at, word in enumerate(words[:500])]
    with pytest.raises(IndexError):
        texts.take(np.array([len(texts)]))


def test_a_range_of_rows_is_pickled_alone():
    column = columns.arrow_column(pa.array([f"word {at}" for at in range(5000)])).take(slice(10, 13))
    assert len(packed := pickle.dumps(column)) < 1000
    assert pickle.loads(packed).cells() == ["word 10", "word 11", "word 12"]


def test_bytes_under_a_null_are_no_text():
    array = pa.array(["ab", "cd", "ef"])
    hidden = pa.Array.from_buffers(pa.string(), 3, [pa.py_buffer(b"\5"), *array.buffers()[1:]])
    assert Strings.from_arrow(hidden).packed().used_bytes().tobytes() == b"abef"


COLUMNAR = [
    "s.trim().toLowerCase()",
    "s.strip().toUpperCase() + s.stripLeading().length() + s.stripTrailing()",
    's.substring(1, s.length() - 1).concat("x") + s.charAt(0)',
    's.substring(s.indexOf(",") + 1).isEmpty()',
    's.contains("a") && !s.startsWith("b") ? s.replace("a", "--") : "no" + s.endsWith("1")',
    's.equals("a,1") || "b,1".equals(s) || s.equals(s.toLowerCase()) ? 1 : 2.5',
    r's.replaceAll("\\s+", "_") + s.replaceAll("[^a-z]", "")',
    r's.matches("[^B]+") + s.split(",")[0] + s.split("[,x]+")[1]',
    "s.substring(0, Math.min(4, s.length())) + s.indexOf('a')",
    'Integer.parseInt(s.split(",")[1]) * 2000000011 - 1',
    'Double.parseDouble(s.split(",")[1]) / (s.length() - 6)',
]


@pytest.mark.parametrize("code", COLUMNAR)
def test_a_lambda_on_columns_gives_what_it_does_on_cells(natively, code):
    heads = random_words(np.random.default_rng(2), 300, "abB \t\v\x1c\0_", 6)
    words = [f"{head}a{head[::-1]},{at - 99}" if at % 7 else None for at, head in enumerate(heads)]
    body = converted(parse(f"s -> {code}", "String").body, TEXT)
    with np.errstate(all="ignore"):
        mapped = mapping._in_columns(body, columns.arrow_column(pa.chunked_array([words[:1], words[1:]], pa.string())))
        assert mapped.cells() == [word and body.run((word,)) for word in words]


@pytest.mark.parametrize(
    ("code", "word"),
    [
        ("s.length()", "é"),
        ("s.substring(3)", "ab"),
        ('s.split(",")[1]', "a,,"),
        ("Integer.parseInt(s)", "1.0"),
        ("Integer.parseInt(s)", "2147483648"),
        ('s.replaceAll("a", "$0$0")', "a"),
        ('s.replace("", "-")', "a"),
        ("s.isEmpty() ? null : s", "a"),
    ],
)
def test_a_lambda_that_may_differ_or_throw_is_left_to_the_cells(natively, code, word):
    body = converted(parse(f"s -> {code}", "String").body, TEXT)
    assert mapping._in_columns(body, columns.arrow_column(pa.array([word, word]))) is None


STEPS = [
    'F[{row},1] = "w{row}"',
    "F[{row},2] = as.scalar(F[{other},1])",
    "F[{row},] = F[{other},]",
    "F[2:70,1] = F[3:71,2]",
    "G = F; G[{row},1] = 7; H = G[{other},]",
    "L = list(F); F[{row},1] = 'x'; G = as.frame(L[1])",
    "G = F[,1]; F[{row},1] = 'y'",
    "F = rbind(F, F[{row},])",
    "G = rbind(F, F[{row},]); F = rbind(F, F[{other},]); H = rbind(G, G[1,]); F = rbind(F, F[1,])",
    "for (i in 1:4) {{ F = rbind(F, F[i,]); G = rbind(F, F[{row},]) }}",
    "H = F[1:2,]; for (i in 1:5) {{ G = rbind(H, F[i,]); H = rbind(H, F[{row},]); F[{row},3] = i }}; H[1,1] = 'z'",
    "F = rbind(F[{row}:nrow(F),], F[1:{row},])",
    'F = replace(target=F, pattern="a", replacement="{row}")',
    'F[,2] = map(F[,1], "s -> s.toUpperCase() + s.length()")',
    'F[,2] = map(F[,3], "s -> s")',
    "H = F[,1] < F[,2]",
    "H = F[,1] == F[,2]",
    'H = removeEmpty(target=F[,1:2], margin="rows")',
    'H = removeEmpty(target=F, margin="rows", select=as.matrix(F[,1] >= F[,2]))',
    "[X, H] = transformencode(target=F, spec=recode); G = transformdecode(target=X + 1, spec=recode, meta=H)",
    "[X, H] = transformencode(target=F[1:80,], spec=dummy); G = as.frame(transformapply(target=F, spec=dummy, meta=H))",
]


@pytest.mark.parametrize("seed", range(6))
def test_random_programs_agree_on_short_and_long_columns(monkeypatch, seed):
    random = np.random.default_rng(seed)
    words = [*random_words(random, 90, "aé·😀1" if seed % 2 else "ab1 ", 4), None, "a"]
    first, second = ([words[at] for at in random.integers(len(words), size=150)] for _ in range(2))
    given = pd.DataFrame({"a": first, "b": second, "x": random.integers(9, size=150) / 4})
    lines = ['G = F; H = F; recode = "{recode: [a, b, x]}"; dummy = "{dummycode: [a], hash: [b], K: 5}"']
    for at, step in enumerate(random.choice(STEPS, 10)):
        row, other = random.integers(1, 150, size=2)
        lines += [step.format(row=row, other=other), f"if (nrow(F) > 0) {{ G{at} = G; H{at} = H }}"]
    names = ["F", *(f"{name}{at}" for name in "GH" for at in range(10))]
    short = dmlrun.run("\n".join(lines), {"F": given}, names)
    for module in (columns, stacking):
        monkeypatch.setattr(module, "ARROW_FROM", 8)
    monkeypatch.setattr(JitPolicy, "mode", "always" if seed % 3 else "never")
    monkeypatch.setattr(parallel, "WORK_PER_THREAD", 1)
    long = dmlrun.run("\n".join(lines), {"F": given}, names)
    plain = dmlrun.run("\n".join(lines), {"F": given}, names, optimise=False)
    assert {name: cells(plain[name]) for name in names} == {name: cells(short[name]) for name in names}
    assert {name: cells(long[name]) for name in names} == {name: cells(short[name]) for name in names}


def test_patterns_settle_types_as_each_word_would(monkeypatch):
    random = np.random.default_rng(3)
    alphabets = ["0123", "0123456789", "-01.", "0119.", '1ax"T n', "01f.e"]
    given = pd.DataFrame(
        {f"c{at}": random_words(random, 400, each, 9 + at % 2 * 3) for at, each in enumerate(alphabets)}
    )
    given = given.assign(short=np.round(random.random(400) * 999, 2).astype(str), long=random.random(400).astype(str))
    kinds = ("INT64", "FP64", "BOOLEAN", "CHARACTER")
    script = "r = list(detectSchema(F), dropInvalidLength(F, matrix(5, 1, 8))"
    script += "".join(f', dropInvalidType(F, frame("{kind}", rows=1, cols=8))' for kind in kinds) + ")"
    by_word = [*map(cells, dmlrun.run(script, {"F": given}, ["r"])["r"])]
    monkeypatch.setattr(columns, "ARROW_FROM", 2)
    for table in (given, given.astype("category")):
        assert [*map(cells, dmlrun.run(script, {"F": table}, ["r"])["r"])] == by_word


@pytest.mark.parametrize("start", [1, columns.ARROW_FROM])
def test_a_loop_of_appends_copies_each_row_a_few_times(monkeypatch, start):
    copied = []
    monkeypatch.setattr("dmlrun_runtime.kernels.frames.rows._MOST_WAITING", 3)
    monkeypatch.setattr(headroom, "_FEWEST_CELLS", 16)
    monkeypatch.setattr(strings, "concatenated", counting(strings.concatenated, copied))
    monkeypatch.setattr(headroom.joined, "__defaults__", (counting(np.concatenate, copied),))
    given = pa.table({"word": [f"w{at}" for at in range(start + 1000)], "x": np.arange(start + 1000.0)})
    got = dmlrun.run(f"R = F[1:{start},]; for (i in {start + 1}:nrow(F)) R = rbind(R, F[i,])", {"F": given}, ["R"])["R"]
    assert cells(got) == cells(given.to_pandas())
    assert sum(copied) < 10 * len(given)


def test_frames_that_grew_from_one_another_keep_their_own_rows():
    given = pd.DataFrame({"s": ["a", None, "c"], "n": pd.array([1, None, 3])})
    script = """
    A = F[1,]; for (i in 2:3) A = rbind(A, F[i,])
    B = rbind(A, F[1,]); C = rbind(A, F[2,])
    if (nrow(C) > 0) { F[1,2] = 9; A[1,1] = "z"; D = rbind(A, as.frame(matrix(0.5, 1, 2))); B = rbind(B, F[1,]) }
    """
    got = {name: cells(frame) for name, frame in dmlrun.run(script, {"F": given}, [*"BCD"]).items()}
    rows = cells(given)
    assert got == {"B": [*rows, rows[0], ["a", 9]], "C": [*rows, rows[1]], "D": [["z", 1], *rows[1:], ["0.5", 0.5]]}


@pytest.mark.parametrize("longest", [3, 16, 30])
def test_coded_and_filtered_text_is_spelt_out(natively, longest):
    random = np.random.default_rng(longest)
    words = [*random_words(random, 300, "ab\0", longest), None]
    entries, codes = [Strings.from_words(words[:7]), Strings.from_words(words[7:])], random.integers(-301, 301, 999)
    assert columns.ArrowColumn(short_strings.taken(entries, codes)).cells() == [words[at] for at in codes]
    assert columns.ArrowColumn(strings.filtered(entries, np.arange(2, 301, 2))).cells() == words[2::2]


def test_codes_of_any_length_are_read_from_the_metadata(natively):
    codes = [int("987654321"[: 1 + at % 9]) for at in range(300)]
    words = ["7é" * (at % 5) for at in range(300)]
    entries = Strings.from_words([f"{word}·{code}" for word, code in zip(words, codes, strict=True)])
    found = Vocabulary.from_entries(columns.ArrowColumn([entries]))
    assert (type(found.words), found.words.cells(), found.codes.tolist()) == (columns.ArrowColumn, words, codes)


def test_rows_that_wait_keep_the_cells_that_they_were_read_with():
    given = pa.table({"s": [f"w{at}" if at % 7 else None for at in range(900)], "x": np.arange(900.0)})
    script = """
    F[1,2] = 0; F = rbind(F[1:899,], F[900,]); R = F[1,]
    for (i in 2:900) {
      row = F[i,]
      if (i == 400) { F[i,1] = "new"; F[399,2] = -1; F[401,2] = -2; F = rbind(F[1:899,], F[900,]); S = R }
      if (i == 30) row[1,2] = -3
      R = rbind(R, row)
    }
    S = rbind(S, F[400,])
    """
    got, rows = dmlrun.run(script, {"F": given}, ["R", "S"]), cells(given.to_pandas())
    rows[400][1], rows[29][1] = -2, -3
    assert (cells(got["R"]), cells(got["S"])) == (rows, [*rows[:399], ["new", 399]])


def test_outputs_share_no_numbers():
    ids = np.arange(2**17)
    given = pd.DataFrame({"x": ids / 1, "n": ids}, index=ids[::-1])
    got = dmlrun.run('A = removeEmpty(target=F, margin="rows"); B = A; C = F; D = F', {"F": given}, [*"ABCD"])
    got["A"].iloc[0], got["C"].iloc[1] = 9, 9
    assert all((ids == table.to_numpy(float).T).all() for table in (given, got["D"]))
    given.iloc[2] = 9
    assert (ids[1:] == got["B"].to_numpy(float).T).all()
    assert got["C"]["x"][2] == got["D"]["x"][2] == 2


@pytest.mark.parametrize("groups", [1, 3])
def test_parquet_codes_of_each_row_group_are_kept(tmp_path, groups):
    count = groups * columns.ARROW_FROM
    given = pa.table({"s": [f"w{at % 5 + at // 9000}" if at % 11 else None for at in range(count)]})
    pq.write_table(given, path := tmp_path / "t.parquet", row_group_size=columns.ARROW_FROM)
    script = 'F = read(path, data_type="frame"); [X, M] = transformencode(target=F, spec="{recode: [s]}")'
    got = dmlrun.run(script, {"path": str(path)}, ["F", "X"])
    assert cells(got["F"]) == cells(given.to_pandas())
    assert np.array_equal(np.nan_to_num(got["X"][:, 0]), pd.factorize(given.to_pandas()["s"])[0] + 1)


def counting(join, sizes):
    return lambda parts, *rest: sizes.append(sum(map(len, parts)) * (len(parts) > 1)) or join(parts, *rest)


def test_no_python_string_is_made_for_each_cell(natively, monkeypatch):
    made = []

    def counted(method):
        return lambda self: made.append(len(self)) or method(self)

    for owner, name in ((Strings, "words"), (columns.TextColumn, "cells"), (columns.NumberColumn, "cells")):
        monkeypatch.setattr(owner, name, counted(getattr(owner, name)))
    script = """
    F[7,1] = " Seven"; F[,1] = map(F[,1], "s -> s.trim().toLowerCase()")
    F = replace(target=F, pattern="id 9", replacement="nine")
    spec = "{recode: [id, x]}"
    [X, M] = transformencode(target=F, spec=spec)
    G = transformdecode(target=transformapply(target=F, spec=spec, meta=M), spec=spec, meta=M)
    same = sum(as.matrix(F == G))
    """
    count = columns.ARROW_FROM + 1
    given = pa.table({"id": [f" Id {at}" for at in range(count)], "x": np.arange(count) / 8})
    got = dmlrun.run(script, {"F": given}, ["G", "same"])
    assert (got["same"], [*got["G"]["id"][6:10]]) == (2 * count, ["seven", "id 7", "id 8", "nine"])
    assert sum(made) < 100
