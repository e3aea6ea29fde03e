"""Integer instructions give what DML's arithmetic in doubles does, at every magnitude."""

import random

import pytest

from tests.differential.comparing import outcome

EDGES = [0, 1, 2, 3, 7, 10, 97, 2**26 + 1, 2**31 - 1, 2**31, 10**9 + 7, 2**48 + 1, 2**52 - 1, 2**52 + 1, 2**53, 2**62]
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "+", "-", "*", "%%", "%%", "%/%")),
    *(f"{name}({{}}, {{}})" for name in ("min", "max", "bitwAnd", "bitwXor", "bitwShiftR")),
    "abs({})",
    "as.integer({} / {})",
    "as.integer(floor({} * 1.0))",
    "ifelse({} < {}, {}, {})",
    "(({} > {}) * {})",
]


def script_for(seed):
    chance = random.Random(seed)

    def edge():
        return f"({chance.choice(EDGES) * chance.choice((1, 1, -1))})"

    def expression(depth):
        if not depth or chance.random() < 0.2:
            return chance.choice(["a", "b", "c", "i", "n", edge(), edge()])
        return chance.choice(FORMS).format(*(expression(depth - 1) for _ in range(4)))

    def statement():
        line = f"{chance.choice('abc')} = {expression(chance.choice((1, 2)))}"
        other = chance.choice([expression(1)] * 3 + ["0.5"])
        return chance.choice([line, f"if ({expression(1)} > 3) {line} else {chance.choice('abc')} = {other}"])

    start = "; ".join(f"{name} = {edge()}" for name in "abcn")
    body = "\n".join(statement() for _ in range(5))
    return f"{start}\nif (time() < 0) n = 0\nfor (i in {chance.choice(('1:6', '3:-2'))}) {{\n{body}\n}}"


@pytest.mark.parametrize("seed", range(30))
def test_random_arithmetic(seed):
    script = script_for(seed)
    assert repr(outcome(script, [*"abc"], native="always")) == repr(outcome(script, [*"abc"], native="never"))
