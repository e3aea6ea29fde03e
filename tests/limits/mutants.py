"""Damages the recorded scripts and instructions at random. Whatever comes of one, it must be a result or a DMLError.

`python -m tests.limits.mutants COUNT` tries more of them than the test suite does.
"""

import contextlib
import io
import json
import random
import re
import sys
import tempfile
import traceback
from functools import cache
from itertools import pairwise
from pathlib import Path

import dmlrun
from tests.conformance.pending import FOLDER
from tests.conformance.test_instructions import decoded
from tests.support import SPEC

TOKEN = re.compile(r"""\s+|"[^"\n]*"|[\w.$]+|%\*%|%/%|%%|[<>=!+]=|.""")
WORDS = [*"()[]{},;:=-!^+", "+=", "%*%", "==", "TRUE", "NaN", "Inf"]
WORDS += ["if", "else", "for", "parfor", "function", "return", "in"]
VALUES = ["0", "-1", "0.5", "NaN", "-Inf", "1e18", "9223372036854775807", "TRUE", '""', '"a"', "list()", "list(1, 2)"]
VALUES += ["matrix(0, 0, 0)", "matrix(0, 0, 3)", "matrix(NaN, 2, 2)", "matrix(1, 1, 1)", "as.frame(matrix(1, 2, 2))"]
FIELDS = ["", "0", "-1", "0.5", "NaN", "Infinity", "1e18", "9" * 30, "true", "x", "=", "·", "¶", "¶x¶", "é", "MATRIX"]
FUNCTIONS = [name for name in SPEC.builtins_by_name if name[0].isalpha()]
OUTSIDE = re.compile(r"\b(read|write|sql|source|setwd|createvar|rmfilevar|attachfiletovar|transformmeta)\b")
MAY_NOT_END = re.compile(r"\b(while *\((?!FALSE)|for|parfor|function|paramserv|eval)")


@cache
def _scripts():
    paths = (path for area in ("language", "builtins", "frames") for path in (FOLDER / "scripts" / area).glob("*.dml"))
    return [re.sub(r"(?m)^#.*\n", "", path.read_text(encoding="utf-8", errors="replace")) for path in sorted(paths)]


@cache
def _vectors():
    """Those that touch no file, each with its dialect."""
    found = []
    for name in ("execute-2.0", "execute-3.4", "spark-3.4"):
        text = (FOLDER / "instructions" / f"{name}.jsonl").read_text(encoding="utf-8")
        found += [(json.loads(line), name[-3:]) for line in text.rstrip("\n").split("\n") if not OUTSIDE.search(line)]
    return found


def script(chance):
    """It is compiled, and also run if it is sure to end and to touch no file."""
    tokens = TOKEN.findall(chance.choice(_scripts()))
    places = [at for at, token in enumerate(tokens) if token.strip()]
    if chance.random() < 0.25:
        tokens[chance.choice(places)] = chance.choice(chance.choice((tokens, WORDS, [" "])))
    else:  # a value or a call changes, so that the script still parses
        at, following = chance.choice(
            [(a, b) for a, b in pairwise(places) if re.match(r'[\w"]', tokens[a]) and tokens[b] != "="]
        )
        tokens[at] = chance.choice(FUNCTIONS if tokens[following] == "(" else VALUES)
    text = "".join(tokens)
    if OUTSIDE.search(text) or MAY_NOT_END.search(text):
        return text, lambda: dmlrun.compile(text).explain()
    return text, lambda: dmlrun.run(text, seed=1)


def call(chance):
    """A builtin, on arguments of any kind."""
    builtin = chance.choice([each for each in SPEC.builtins if each.names[0][0].isalpha()])
    usual = ["1", "2", "matrix(1, 2, 2)", "seq(1, 2)"]
    arguments = [
        f'"{each.literal}"' if each.literal else chance.choice(chance.choice((VALUES, usual)))
        for each in builtin.parameters
        if not (each.mark or each.default) or chance.random() < 0.4
    ]
    text = f"{chance.choice(('x =', 'x =', 'x =', '[x, y] ='))} {builtin.names[0]}({', '.join(arguments)})"
    return (text, lambda: dmlrun.run(text, outputs=["x"], seed=1)) if not OUTSIDE.search(text) else call(chance)


def instruction(chance):
    """One field changes, or one input."""
    (vector, dialect), (other, _) = chance.choice(_vectors()), chance.choice(_vectors())
    fields, inputs = vector["instruction"].split("°"), dict(vector["inputs"])
    at = chance.randrange(1, len(fields))
    match chance.randrange(6):
        case 0:
            fields[at : at + 1] = chance.choice(([], [fields[at]] * 2))
        case 1:
            fields[at] = chance.choice(other["instruction"].split("°"))
        case 2 | 3 if inputs and other["inputs"]:
            inputs[chance.choice(list(inputs))] = chance.choice(list(other["inputs"].values()))
        case _:
            parts = re.split("([·=])", fields[at])
            parts[chance.choice((0, 0, -1, chance.randrange(len(parts))))] = chance.choice(FIELDS)
            fields[at] = "".join(parts)
    text, sparse = "°".join(fields), chance.random() < 0.3
    values = {name: decoded(value, sparse) for name, value in inputs.items()}
    return f"{text} on {inputs}", lambda: dmlrun.execute(text, values, dialect=dialect, exec="singlenode", seed=1)


MAKERS = (script, call, instruction)


def escape(maker, seed):
    """What was tried, and the exception if it is not ours."""
    text, attempt = maker(random.Random(seed))
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(dmlrun.DMLError):
            attempt()
    except Exception as error:
        return text, error
    return None


if __name__ == "__main__":
    places = set()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for maker in MAKERS:
            for seed in range(int(sys.argv[1])):
                if found := escape(maker, seed):
                    frame = traceback.extract_tb(found[1].__traceback__)[-1]
                    if (place := f"{Path(frame.filename).name}:{frame.lineno}") not in places:
                        places.add(place)
                        print(f"{maker.__name__} {seed}: {found[1]!r} at {place}\n{found[0]}", flush=True)
    sys.exit(bool(places))
