import random
import re
import statistics

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import dmlrun
from tests.runtime.kernels.frames.support import cells
from tests.support import apply, assert_same, dense, printed, value_of

pytestmark = pytest.mark.usefixtures("either_size")

TABLE = pd.DataFrame(
    {"city": ["rome", None, "oslo", "oslo"], "age": ["10", "20", None, "60"], "n": [1.0, 0, 3, np.nan]}
)
DOCUMENTS = pd.DataFrame({"id": ["1", "2", "3"], "text": ["cat a a cat zebra", "to be or not to be", "x"]})


def encoded(frame, spec):
    matrix, meta = apply("transformencode", target=frame, spec=spec)
    assert_same(apply("transformapply", target=frame, spec=spec, meta=meta), matrix)
    return dense(matrix), meta


def test_encoding_agrees_with_pandas():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"a": rng.choice([*"uvwxyz"], 300), "b": rng.integers(0, 9, 300), "c": rng.random(300)})
    spec = "{recode: [b], dummycode: [a], bin: [{name: c, method: equi-width, numbins: 4}]}"
    want = [np.eye(6)[pd.factorize(frame.a)[0]], pd.factorize(frame.b)[0] + 1, pd.cut(frame.c, 4, labels=False) + 1]
    matrix, meta = encoded(frame, spec)
    assert_same(matrix, np.column_stack(want))
    assert meta.attrs == {"distinct": [6, 9, 4]}
    for form in (matrix, scipy.sparse.csr_array(matrix)):
        decoded = apply("transformdecode", target=form, spec=spec, meta=meta)
        assert cells(decoded[["a", "b"]]) == cells(frame[["a", "b"]].astype(str))
        assert np.abs(decoded.c.astype(float) - frame.c).max() <= 1 / 8


def test_imputed_values_are_encoded_like_any_cell():
    spec = """{dummycode: [city], bin: [{name: age, method: equi-width, numbins: 5}], omit: [n],
        impute: [{name: city, method: global_mode}, {name: age, method: global_mean}]}"""
    matrix, meta = encoded(TABLE, spec)
    assert_same(matrix, np.array([[1.0, 0, 1, 1], [0, 1, 1, 0], [0, 1, 2, 3]]))
    assert meta.attrs["missing"] == ["oslo", "30.0", None]


def test_a_constant_may_be_a_new_category():
    matrix, _ = encoded(TABLE[["city"]], "{recode: [city], impute: [{name: city, method: constant, value: 'no city'}]}")
    assert matrix.ravel().tolist() == [1, 3, 2, 2]


def test_hashes_of_hexadecimal_cells_agree_with_systemds():
    frame = pd.DataFrame({"a": ["a1b2c3", "ffee01aa", "00c0de"], "b": ["a1b2c3d4e5f6a7b8", "ffee01aa77", "1234abcd9"]})
    script = "[X, M] = transformencode(applySchema(F, detectSchema(F)), '{hash: [a, b], K: 1000}')"
    assert dense(dmlrun.run(script, {"F": frame}, "X")["X"]).tolist() == [[60, 845], [222, 697], [375, 569]]


def test_hashes_of_numbers_agree_with_systemds():
    frame = pd.DataFrame([[-3, 5_000_000_000, 0.1, 2.5, True], [7, -1, -1e9, 0, False]]).astype({0: "i4", 3: "f4"})
    matrix, _ = encoded(frame, "{ids: true, hash: [1, 2, 3, 4, 5], K: 1000}")
    assert matrix.tolist() == [[4, 706, 286, 977, 2], [8, 1, 148, 1, 1]]


def test_equal_bin_edges_agree_with_systemds():
    script = """
        F = as.frame(round(rand(rows=60, cols=1, min=1, max=5, seed=3)))
        [X, M] = transformencode(target=F, spec="{ids: true, bin: [{id: 1, method: equi-height, numbins: 13}]}")
        print(toString(t(X[1:10,]), decimal=0, linesep=";"))
    """
    assert printed(script) == "10 7 7 7 1 10 10 10 12 3;"


def test_bag_of_words_agrees_with_systemds():
    matrix, meta = encoded(DOCUMENTS[["text"]], "{bag_of_words: [text]}")
    assert matrix.tolist() == [[2, 2, 1, 0, 0, 0, 0, 0], [0, 0, 0, 2, 2, 1, 1, 0], [0, 0, 0, 0, 0, 0, 0, 1]]
    assert " ".join(meta.text) == "zebra·3 a·2 not·7 be·5 or·6 cat·1 x·8 to·4"


def test_embedding_beside_other_columns_found_by_name():
    meta = pd.DataFrame({"n": [None, None], "w": ["b·2", "a·1"]})
    frame = pd.DataFrame({"w": ["b", "?"], "n": [7, 8]})
    got = apply("transformapply", target=frame, spec="{word_embedding: [w]}", meta=meta, embedding=np.eye(2) * 3)
    assert_same(got, np.array([[0.0, 3, 7], [0, 0, 8]]))


def test_udf_sees_the_dummycoded_columns():
    script = """
        shares = function(Matrix[Double] X) return (Matrix[Double] Y) { Y = X / colSums(X) }
        [X, M] = transformencode(target=F, spec="{ids: true, dummycode: [1], udf: {name: shares, ids: [1]}}")
    """
    got = dmlrun.run(script, {"F": TABLE[["city"]]}, ["X"])["X"]
    assert_same(got, np.array([[1, 0], [0, 0], [0, 0.5], [0, 0.5]]))


def test_metadata_from_a_folder(tmp_path):
    files = {
        "column.names": "city,age,n\n",
        "Recode/city.map": '"oslo",1,2\n"rome",2,1\n',
        "Bin/age.bin": "2,0,60,30,2",
        "Impute/n.impute": "3,1.5",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    spec = "{recode: [city], bin: [{name: age, numbins: 2}], impute: [{name: n, method: global_mean}]}"
    script = "transformapply(target=F, spec=spec, meta=transformmeta(spec=spec, transformPath=folder))"
    got = value_of(script, F=TABLE, spec=spec, folder=str(tmp_path))
    assert_same(got, np.array([[2, 1, 1], [np.nan, 1, 0], [1, np.nan, 3], [1, 2, 1.5]]))
    (tmp_path / "Bin/age.bin").unlink()
    with pytest.raises(dmlrun.DMLError, match=r"age\.bin"):
        value_of(script, F=TABLE, spec=spec, folder=str(tmp_path))


def test_lax_json():
    frame = pd.DataFrame({"home town": ["a"], 'it"s': ["b"], "7": ["c"]})
    assert encoded(frame, """{ recode : [home town, 'it"s', 7,], /* why */ "ids": FALSE, }""")[0].tolist() == [
        [1, 1, 1]
    ]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("{recode: [city]", "cannot read the spec"),
        ("[" * 5000, "nested more than 50 deep"),
        ("{recod: [city]}", "did you mean recode?"),
        ("{recode: [cty]}", "did you mean city?"),
        ("{recode: [1]}", "add ids: true"),
        ("{recode: city}", "needs a list in brackets for 'recode'"),
        ("{recode: [city], hash: [city], K: 3}", "two encoders for column 1 (city)"),
        ("{hash: [city], K: 0}", "must be a positive integer"),
        ("{ids: true, dummycode: [9]}", "has column 9, and there are 3"),
        ("{}", "in column 1 (city), the cell 'rome' is not a number"),
    ],
    ids=lambda value: value[:30],
)
def test_errors(spec, message):
    with pytest.raises(dmlrun.DMLError, match=re.escape(message)):
        apply("transformencode", target=TABLE, spec=spec)


def test_random_specs_raise_only_dml_errors():
    rng = random.Random(2)
    listed = ["recode", "dummycode", "hash", "omit", "bag_of_words", "word_embedding"]
    methods = {"bin": ["equi-width", "equi-height"], "impute": ["global_mean", "global_mode", "constant"]}
    program = dmlrun.compile(
        """[X, M] = transformencode(target=F, spec=a)
        Y = transformapply(target=F, spec=b, meta=M); G = transformdecode(target=X, spec=b, meta=M)""",
        inputs=["F", "a", "b"],
        outputs=["X", "Y", "G"],
    )

    def spec():
        parts = [f"{key}: [{rng.randint(1, 3)}]" for key in rng.sample(listed, rng.randint(0, 2))]
        for key in rng.sample([*methods], rng.randint(0, 2)):
            parts.append(f"{key}: [{{id: {rng.randint(1, 3)}, method: {rng.choice(methods[key])}, value: 4}}]")
        return f"{{ids: true, K: 3, {', '.join(parts)}}}"

    frames = [TABLE.assign(city=["1", "", "Infinity", "1"]), TABLE[:0], TABLE[1:2], TABLE.assign(city=None)]
    succeeded = 0
    for _ in range(300):
        first = spec()
        try:
            program.run({"F": rng.choice(frames), "a": first, "b": rng.choice([first, spec()])})
            succeeded += 1
        except dmlrun.DMLError:
            pass
    assert succeeded > 60


@pytest.mark.parametrize(
    ("options", "most", "recorded"),
    [
        ("algo: split, out: count", 3, "1 zebra 1;1 a 2;1 cat 2;2 not 1;2 be 2;2 or 1;3 x 1"),
        ("algo: split, out: position, format_wide: true", 3, "1 cat a a;2 to be or;3 x None None"),
        ("algo: split, out: hash, format_wide: true", 5, "1 1 0 0 2 0;2 0 0 0 2 3;3 0 1 0 0 0"),
        ("algo: split, out: hash, apply_padding: true", 3, "1 1 1;1 4 2;1 7 2;2 4 2;2 5 3;2 7 1;3 2 1;3 0 0;3 0 0"),
    ],
)
def test_tokens_agree_with_systemds(options, most, recorded):
    spec = f"{{{options}, out_params: {{num_features: 7}}, id_cols: [1], tokenize_col: 2}}"
    got = cells(apply("tokenize", target=DOCUMENTS, spec=spec, max_tokens=most))
    assert ";".join(" ".join(map(str, row)) for row in got) == recorded


def test_repeated_and_missing_documents_keep_their_positions():
    frame = pd.DataFrame({"id": [1, 2, 3], "text": ["cat a", None, "cat a"]})
    spec = "{algo: split, out: position, id_cols: [1], tokenize_col: 2}"
    got = cells(apply("tokenize", target=frame, spec=spec, max_tokens=9))
    assert got == [["1", 1, "cat"], ["1", 5, "a"], ["3", 1, "cat"], ["3", 5, "a"]]


def test_the_mean_of_equal_values_is_no_new_category():
    frame = pd.DataFrame({"a": ["0.1", None, "0.1", "0.1"]})
    matrix, meta = encoded(frame, "{recode: [a], impute: [{name: a, method: global_mean}]}")
    assert matrix.ravel().tolist() == [1, 1, 1, 1]
    assert meta.attrs["missing"] == ["0.1"]


@pytest.mark.parametrize(
    "values",
    [
        [1e308, 1.7e308, np.nan, 5e-324],
        [1e100, 1.0, -1e100],
        [5e-324, 1e-323, 2e-308],
        [np.inf, 1.0, np.inf],
        [np.inf, 1.0, -np.inf],
        [-0.0, -0.0],
        np.random.default_rng(0).lognormal(0, 5, 40_000).tolist(),
    ],
)
def test_the_mean_to_impute_is_rounded_once(values):
    _, meta = encoded(pd.DataFrame({"a": values}), "{impute: [{name: a, method: global_mean}]}")
    np.testing.assert_equal(float(meta.attrs["missing"][0]), statistics.mean(x for x in values if x == x))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("{dummycode: [a], dummycode: [b]}", "the key 'dummycode' is given twice"),
        ("{bin: [{name: a, numbins: 2, numbins: 3}]}", "the key 'numbins' is given twice"),
        ("{impute: [{name: a, method: global_mean}, {name: a, method: global_mode}]}", "two entries of 'impute'"),
        ("{recode: [c]}", "'c', which names several columns"),
    ],
)
def test_no_part_of_a_spec_is_dropped(spec, message):
    frame = pd.DataFrame([[1, 2, 3, 4]], columns=list("abcc"))
    with pytest.raises(dmlrun.DMLError, match=message):
        dmlrun.run("[X, M] = transformencode(target=F, spec=s)", {"F": frame, "s": spec}, ["X"])
