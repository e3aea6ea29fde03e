"""Tokens, word vectors and edit distances, against scikit-learn and their definitions. Models wrote these tests."""

import json
import re
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

import dmlrun
from dmlrun import library as lib
from dmlrun_runtime.core.errors import DMLError
from tests.library.support import RELEASED, close, rng
from tests.support import dense


def column(texts):
    return pd.DataFrame({"text": pd.array(list(texts), "string")})


def cells(frame, at=0):
    return [None if pd.isna(cell) else cell for cell in frame.iloc[:, at]]


def random_texts(count, alphabet, longest, seed=0):
    draw = rng(seed)
    return ["".join(draw.choice([*alphabet], draw.integers(longest + 1))) for _ in range(count)]


def tokenized(texts, most=1000, then="", **spec):
    spec = json.dumps({"id_cols": [1], "tokenize_col": 2, **spec})
    frame = pd.DataFrame({"id": range(len(texts)), "text": texts})
    return dmlrun.run(
        f"T = tokenize(target=F, spec=spec, max_tokens={most})\n{then}", {"F": frame, "spec": spec}, ["T"]
    )["T"]


@pytest.mark.parametrize("alphabet", ["abc  \t,", "aé😀  \xa0,"])
@pytest.mark.parametrize("pattern", [r"\s+", "[ ,]", r"\W+", r"\s*,\s*"])
def test_tokenize_counts_and_places_words(alphabet, pattern, either_tier):
    texts = random_texts(40, alphabet, 30) * 2
    vectorizer = CountVectorizer(analyzer=lambda text: filter(None, re.split(pattern, text, flags=re.ASCII)))
    counts, words = vectorizer.fit_transform(texts).tocoo(), vectorizer.get_feature_names_out()
    options = {"algo": "split", "algo_params": {"regex": pattern}}
    found = tokenized(texts, out="count", out_params={"sort_alpha": True}, **options)
    expected = sorted(zip(counts.row, words[counts.col], counts.data, strict=True))
    assert [(int(row), word, count) for row, word, count in found.to_numpy()] == expected
    places = tokenized(texts, out="position", **options).to_numpy()
    assert len(places) == counts.sum() and all(texts[int(row)].startswith(word, at - 1) for row, at, word in places)


@pytest.mark.parametrize("sizes", [(1, 1), (2, 2), (1, 3), (3, 50), (40, 41)])
@pytest.mark.parametrize("kind", ["token", "document"])
def test_tokenize_counts_ngrams(sizes, kind, either_tier):
    texts = random_texts(20, "abé ", 30)
    letters = CountVectorizer(analyzer="char", ngram_range=sizes).build_analyzer()
    words = CountVectorizer(token_pattern=r"\S+", ngram_range=sizes).build_analyzer()

    def grams(text):
        if kind == "token":
            return [gram for word in text.split() for gram in letters(word)]
        return [f'"{tuple(gram.split())}"' if " " in gram else gram for gram in words(text)]

    options = {"min_gram": sizes[0], "max_gram": sizes[1], "ngram_type": kind}
    found = tokenized(texts, algo="ngram", algo_params=options, out="count").to_numpy()
    expected = Counter((str(row), gram) for row, text in enumerate(texts) for gram in grams(text))
    assert {(row, gram): count for row, gram, count in found} == expected


def test_tokens_are_a_frame_like_any_other():
    def after(script):
        return tokenized(["b a b", None, "c a"], then=script, algo="split", out="position")

    close(
        after('[T, M] = transformencode(target=T, spec="{ids: true, recode: [3]}")')[:, ::2],
        [0, 1, 0, 2, 0, 1, 2, 3, 2, 2],
    )
    assert cells(after('U = T; U[2, 3] = "x"; T = rbind(T[4:5, ], U[1:2, ], T[2, ])'), 2) == [*"cabxa"]
    assert cells(after("T = T[2:5, 1]")) == [*"0022"]
    script = """F[1, 1] = 5
    T = tokenize(target=F, spec="{algo: split, out: count, id_cols: [1], tokenize_col: 2}", max_tokens=9)
    F[1, 1] = 6"""
    assert cells(dmlrun.run(script, {"F": pd.DataFrame({"id": [1, 2], "s": ["a", "b"]})}, ["T", "F"])["T"]) == [*"52"]


def test_map_of_a_long_column_with_few_texts():
    F = column(["Ab", None, "aB", "É😀"] * 6000)
    script = """F = map(F, "s -> s.toLowerCase() + s.length()")
    [X, M] = transformencode(target=F, spec="{ids: true, recode: [1]}")"""
    found = dmlrun.run(script, {"F": F}, ["F", "X"])
    assert cells(found["F"]) == ["ab2", None, "ab2", "é😀3"] * 6000
    close(found["X"], [1, np.nan, 1, 2] * 6000)


@cache
def edits(a, b, swaps=False):
    if not a or not b:
        return len(a) + len(b)
    ways = [edits(a[1:], b, swaps) + 1, edits(a, b[1:], swaps) + 1, edits(a[1:], b[1:], swaps) + (a[0] != b[0])]
    if swaps and len(a) > 1 and a[:2] == b[:2][::-1]:
        ways.append(edits(a[2:], b[2:], swaps) + 1)
    return min(ways)


def test_wer_is_edits_for_each_word_of_the_reference(either_tier):
    said, heard = ([*random_texts(80, "aé  \t", 20, seed), None, "a"][::step] for seed, step in ((0, 1), (1, -1)))
    pairs = [[tuple((text or "").split()) for text in pair] for pair in zip(said, heard, strict=True)]
    close(lib.wer(column(said), column(heard)), [edits(*pair) / max(len(pair[0]), 1) for pair in pairs])
    close(lib.wer(column(["open the door"]), column(["open a door please"])), [2 / 3])


@pytest.mark.parametrize("bound", [1, 2, 4])
def test_correctTypos_distances(bound, either_tier):
    found = lib.correctTypos(column(random_texts(60, "abé", 7)), distance_threshold=bound)
    words, distances = cells(found.dict), dense(found.distance_matrix)
    expected = np.array([[edits(a, b, True) or 42000 for b in words] for a in words])
    assert ((distances == expected) | (distances == 42000) & (expected >= bound)).all()


def corrected(counts, *arguments):
    """What becomes of each distinct string."""
    texts = list(Counter(counts).elements())
    return dict(zip(texts, cells(lib.correctTypos(column(texts), *arguments).Y), strict=True))


def test_correctTypos_rare_spellings():
    found = corrected({"Oslo": 9, "lisbon": 9, "osol": 1, "LISBN": 1, "rome": 1, "lsbn": 1}, 0.1)
    assert [*found.values()] == ["oslo", "lisbon", "oslo", "lisbon", "rome", "lsbn"]


def test_correctTypos_only_moves_towards_the_more_common():
    assert corrected({"cat": 9, "cot": 6, "x": 85}, 0.1) == {"cat": "cat", "cot": "cat", "x": "x"}
    assert corrected({"cat": 7, "cot": 7, "x": 86}, 0.1) == {"cat": "cat", "cot": "cot", "x": "x"}
    assert set(corrected({"aaa": 93, "aab": 6, "abb": 1}, 0.1).values()) == {"aaa"}


def test_correctTypos_with_quotes_gaps_and_single_letters():
    found = corrected({'a"\\·b': 20, 'a"\\·c': 1, None: 30, "": 2, "z": 20, "zy": 1}, 0.1)
    assert [*found.values()] == ['a"\\·b', 'a"\\·b', None, "", "z", "z"]
    assert corrected({None: 2}) == {None: None} and corrected({"a": 1}) == {"a": "a"}


def test_correctTypos_of_many_distinct_strings():
    texts = ["vienna"] * 9000 + ["viena", "veinna"] + [f"street {at}" for at in range(30_000)]
    found = lib.correctTypos(column(texts))
    assert cells(found.Y) == ["vienna"] * 9002 + texts[9002:]
    assert sparse.issparse(found.distance_matrix) and found.distance_matrix.count_nonzero() == 2


@pytest.mark.parametrize("copies", [1, 500])
def test_correctTyposApply_does_not_depend_on_the_batch(copies):
    model = lib.correctTypos(column(["oslo"] * 30 + ["osol"]))[1:]
    assert cells(lib.correctTyposApply(column(["OSOL", "new"] * copies), *model)) == ["oslo", "new"] * copies


def test_correctTyposApply_of_a_released_model():
    stored = json.loads((RELEASED / "text" / "correctTypos.json").read_text(encoding="utf-8"))
    model = 0.1, 2, np.array(stored["distance_matrix"]), pd.DataFrame(stored["dict"])
    assert cells(lib.correctTyposApply(column(stored["strings"]), *model)) == stored["Y"]


TEXTS = [
    "The cat sat on the mat.",
    None,
    "U.S. cafés: 2 cats, a CAFÉ!",
    "dog",
    "",
    "the dog sat and sat and sat on a cat",
]


@pytest.mark.parametrize(("most", "window"), [(4, 2), (50, 1), (50, 10**9), (1, 3)])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("symmetric", [False, True])
def test_cooccurrenceMatrix_counts(most, window, weighted, symmetric):
    texts = [re.findall(r"[^\W\d]+", text.replace(".", "").lower())[:most] for text in filter(None, TEXTS)]
    words = list(dict.fromkeys(word for text in texts for word in text))
    expected = np.zeros((len(words), len(words)))
    for text in texts:
        for i, j in np.ndindex(len(text), len(text)):
            if 0 < abs(i - j) <= window and (symmetric or j < i):
                expected[words.index(text[i]), words.index(text[j])] += 1 / abs(i - j) if weighted else 1
    counts, listed = lib.cooccurrenceMatrix(column(TEXTS), most, window, weighted, symmetric)
    close(counts, expected)
    assert listed.to_numpy().tolist() == [[str(at), word] for at, word in enumerate(words, 1)]


def test_cooccurrenceMatrix_of_one_word():
    counts, listed = lib.cooccurrenceMatrix(column(["a a"]), 9, 2, False, True)
    assert counts.tolist() == [[2]] and listed.to_numpy().tolist() == [["1", "a"]]


def embedded(texts, alpha, steps, seed=4, run_seed=0):
    return lib.glove.using(seed=run_seed)(column(texts), seed, 3, alpha, 0.05, 2.0, 0.0, steps, 0, 50, 2, True, True)


@pytest.mark.parametrize(("alpha", "steps"), [(0.75, 6), (0, 3), (0.75, 0)])
@pytest.mark.parametrize("texts", [TEXTS, random_texts(300, "abcdefgh  ", 40)], ids=["dense", "sparse"])
def test_glove_takes_adagrad_steps_on_the_pairs_that_occur(texts, alpha, steps):
    counts, words = lib.cooccurrenceMatrix(column(texts), 50, 2, True, True)
    pairs = sparse.coo_array(dense(counts))
    i, j, weights = pairs.row, pairs.col, np.minimum(pairs.data / 2, 1) ** alpha
    draws = [f"R = rand(rows={len(words)}, cols={cols}, seed={4 + at})" for at, cols in enumerate([3, 3, 1, 1])]
    W, C, b, c = model = [(dmlrun.run(draw, {}, ["R"])["R"] - 0.5) / 3 for draw in draws]
    squares = [np.full_like(part, 0.1) for part in model]
    for _ in range(steps):
        slopes = sparse.coo_array(
            (weights * ((W[i] * C[j]).sum(1) + b[i, 0] + c[j, 0] - np.log(pairs.data)), (i, j)), pairs.shape
        )
        gradients = slopes @ C, slopes.T @ W, slopes.sum(1)[:, None], slopes.sum(0)[:, None]
        for part, square, gradient in zip(model, squares, gradients, strict=True):
            square += gradient**2
            part -= 0.05 * gradient / np.sqrt(square)
    found = embedded(texts, alpha=alpha, steps=steps)
    assert cells(found) == cells(words, 1)
    close(found.iloc[:, 1:].to_numpy(float), W + C, 1e-6)


def test_glove_follows_the_seed_of_the_run():
    first, again, other = (embedded(TEXTS, 0.75, 1, seed=-1, run_seed=seed) for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("wer", [column("ab"), column("a")], "of one length"),
        ("correctTypos", [pd.DataFrame({"a": ["x"], "b": ["y"]})], "one column"),
        (
            "correctTyposApply",
            [column("a"), 0.1, 2, np.eye(3), pd.DataFrame({"a": ["x"], "b": [1]})],
            "each of its rows",
        ),
        ("cooccurrenceMatrix", [column(["1 2"]), 9, 2, True, True], "no words"),
        ("cooccurrenceMatrix", [column("a"), 9, 0, True, True], "positive"),
        ("glove", [column("a"), 1, 0, 0.75, 0.05, 9.0, 0.0, 1, 0, 9, 2, True, True], "positive"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(DMLError, match=message):
        getattr(lib, name)(*arguments)
