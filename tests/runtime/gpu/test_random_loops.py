"""Random loops of the steps that can be recorded give the CPU's answers, wherever they are placed."""

from random import Random

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from dmlrun_runtime.jit.loop import JitPolicy
from tests.differential.comparing import TOLERANCE, printed_difference
from tests.runtime.gpu.support import MODE
from tests.support import assert_same

SIDE = 6
MATRICES, DOUBLES, INTEGERS = "ABC", "st", "n"
OUTPUTS = [*MATRICES, *DOUBLES, *INTEGERS, "v", "last", "after"]
FUNCTIONS = """
poke = function(Matrix[Double] M, Double x, Integer at = 2) return (Matrix[Double] M, Double old) {
  old = as.scalar(M[at,1])
  if (at > 1) M[at,1] = x else M[1,] = M[2,]
}
swap = function(Matrix[Double] P, Matrix[Double] Q) return (Matrix[Double] Q, Matrix[Double] P) {
  for (k in 1:2) P[k,] = Q[k + 1,]
}
"""
# A word in braces stands for a choice among its forms. Values stay small and smooth, so that rounding does not grow.
# The forms are few, as each new formula is a kernel to compile.
LEAVES = {
    "matrix": ["{M}", "{M}", "t({M})", "K", "F", "matrix({number}, 6, 6)", "T[i %% 12 + 1:i %% 12 + 6,]"],
    "number": ["{d}", "{d}", "0.25", "1 / i", "n %% 3", "(i > 3)", "as.scalar({M}[{row},{row}])"],
    "column": ["v", "{M}[,{row}]", "t({M}[{row},])"],
}
FORMS = {
    "M": MATRICES,
    "d": DOUBLES,
    "row": ["1", "2", "6", "(i %% 6 + 1)", "(n %% 6 + 1)", "(pass %% 6 + 1)"],
    "test": ["i < 9", "i %% 11 == 0", "i > 1", "pass == 1", "n > 20", "nrow({M}) > 2", "i == 3"],
    "matrix": [
        "({matrix} * 0.5 + {number} / 4)",
        "({matrix} %*% {matrix} / 12)",
        "sigmoid({matrix} - {column})",
        "(S %*% {matrix} / 3)",
        "({matrix} %*% t(S) / 3)",
        "cbind({M}[,4:6], {M}[,1:3])",
        "rbind(t({column}), {M}[2:6,])",
        "rand(rows=6, cols=6)",
        "rand(rows=6, cols=6, seed=n + i)",
    ],
    "number": ["mean({matrix})", "max({column})", "median({column})", "sin({number} + {number})", "({d} / 2)"],
    "column": ["rowMeans({matrix})", "t(colMaxs({M}))", "({matrix} %*% {column} / 12)", "solve(D, {column})"],
    "statement": [
        *["{M} = {matrix}"] * 3,
        *["{d} = {number}"] * 2,
        "v = {column}",
        "n = n + 1",
        "last = {M}",
        "last = {M}[2:3,]",
        "last = {number}",
        "last = A; A = B; B = last",
        "{M}[{row},{row}] = {number}",
        "{M}[,{row}] = {column}",
        "{M}[{row},] = t({column})",
        "{M}[2:6,] = {M}[1:5,]",
        "[{M}, {d}] = poke({M}, {number})",
        "[{M}, {d}] = poke({matrix}, {d}, {row})",
        "[A, C] = swap({M}, {M})",
        "if ({test}) {{ {statement} }}",
        "if ({test}) {{ {statement} }} else {{ {statement} }}",
        "if (i %% 13 == 0) print(i + ' ' + n + ' ' + {d})",
        "for (j in 1:2) {{ {statement}; {statement} }}",
    ],
}


class Choices:
    """`format_map` asks it for each word of a form."""

    def __init__(self, chance, depth=3):
        self.chance, self.depth = chance, depth

    def __getitem__(self, word):
        is_leaf = word in LEAVES and (self.depth < 1 or self.chance.random() < 0.5)
        form = self.chance.choice((LEAVES if is_leaf else FORMS)[word])
        return form.format_map(Choices(self.chance, self.depth - 1))


def random_loop(seed):
    chance = Random(seed)
    body = "\n    ".join(Choices(chance)["statement"] for _ in range(chance.randint(2, 6)))
    first = chance.choice(["B = A", "B = t(K)", "B = matrix(0.5, 6, 6)", "B = K * 0.5"])
    return f"""{FUNCTIONS}
{first}; s = {chance.choice(["1", "0.5"])}; t = 0.75; n = 0; last = 0
for (pass in 1:{chance.choice([1, 2])}) {{
  for (i in {chance.choice(["1:7", "1:12", "1:37", "38:1"])}) {{
    {body}
  }}
  C[1,1] = pass / 4
}}
after = rand(rows=1, cols=1)"""


def inputs():
    random = np.random.default_rng(1)
    dense = {name: random.uniform(0.1, 1, (SIDE, SIDE)) for name in "ACKF"}
    return dense | {
        "F": np.asfortranarray(dense["F"]),
        "D": dense["K"] + SIDE * np.eye(SIDE),
        "S": scipy.sparse.random_array((SIDE, SIDE), density=0.3, format="csr", rng=1),
        "T": random.uniform(0.1, 1, (17, SIDE)),
        "v": random.uniform(0.1, 1, (SIDE, 1)),
    }


@pytest.mark.parametrize("seed", range(60 if MODE else 6))
def test_a_random_loop(seed, monkeypatch, capsys):
    from dmlrun_runtime.gpu import costs, serving

    script, chance = random_loop(seed), Random(seed)
    want, want_text = dmlrun.run(script, inputs(), OUTPUTS, seed=1), capsys.readouterr().out
    monkeypatch.setattr(serving, "_FEWEST_CELLS_FOR_A_LOOP", 1)
    for name in ("gain", "gain_of_loop"):
        monkeypatch.setattr(costs, name, lambda *_: chance.choice([-1.0, 1.0]))
    for gpu, native in ("force", "auto"), (True, "auto"), (True, "never" if seed % 4 else "always"):
        monkeypatch.setattr(JitPolicy, "mode", native)
        got = dmlrun.run(script, given := inputs(), OUTPUTS, seed=1, gpu=gpu)
        assert printed_difference(capsys.readouterr().out, want_text) is None, script
        assert_same(got, want, TOLERANCE)
        assert_same(given, inputs(), 0)
