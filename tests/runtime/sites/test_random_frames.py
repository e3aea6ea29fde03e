"""Short random programs on federated frames of mixed types with missing cells give what they give on CP.

`DMLRUN_TEST_PROGRAMS` says how many to run.
"""

import json
import os
from itertools import pairwise
from random import Random

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import dmlrun
from tests.runtime.sites.support import call
from tests.support import assert_same

PROGRAMS = int(os.environ.get("DMLRUN_TEST_PROGRAMS", "60"))
CELLS = [
    (pa.bool_(), [True, False]),
    (pa.int32(), [0, 1, 2, -3]),
    (pa.int64(), [0, 1, 2, 2**24 + 1]),
    (pa.float32(), [0, 1, 2, 4.1, float("nan")]),
    (pa.float64(), [0, -0.0, 1, 2, 0.5, float("nan")]),
    (pa.string(), ["0", "1", "1.0", "2", "true", ""]),
]
SCALARS = ["0", "1", "2", "-3", "1.0", "4.1", "NaN", "TRUE", '""', '""', '"1"']
ENCODERS = ["", "recode", "dummycode", "hash", "equi-width", "equi-height"]


class Program:
    """Lines that define frames, which are the same at the sites and here but for how the files are opened."""

    def __init__(self, seed, sites):
        self.random, self.sites, self.seed = Random(seed), sites, seed
        self.shapes, self.inputs, self.lines, self.outputs = {}, {}, [], []
        self.federated, self.local = "", ""
        self.open("F", self.random.randint(3, 7), self.random.randint(1, 3))
        for _ in range(self.random.randint(1, 4)):
            self.random.choice([self.read, self.write, self.write, self.write_cell, self.bind, self.replace])()
        self.outputs += self.shapes
        self.random.choice([self.cast, self.encode, self.encode])()

    def table(self, rows, cols):
        columns = {}
        for at in range(cols):
            kind, values = self.random.choice(CELLS)
            gaps = [None] * self.random.choice([0, 0, 1, 4])
            columns[f"C{at + 1}"] = pa.array(self.random.choices(values + gaps, k=rows), kind)
        return pa.table(columns)

    def spans(self, length):
        cuts = self.random.sample(range(1, length), min(length - 1, self.random.randint(0, 2)))
        return list(pairwise([0, *sorted(cuts), length]))

    def open(self, name, rows, cols):
        parts, bands = [], []
        for down in self.spans(rows):
            band = []
            for across in self.spans(cols):
                site, file = self.random.choice(self.sites), f"random-{self.seed}-{len(self.inputs)}.parquet"
                band.append(self.given(self.table(down[1] - down[0], across[1] - across[0])))
                pq.write_table(self.inputs[band[-1]], site.root / file)
                parts.append((f"{site.address}/{file}", down, across))
            bands.append(joined("cbind", band))
        self.federated += f"{name} = {call(parts, 'frame')}\n"
        self.local += f"{name} = {joined('rbind', bands)}\n"
        self.shapes[name] = rows, cols
        return name

    def given(self, table):
        self.inputs[name := f"L{len(self.inputs)}"] = table
        return name

    def latest(self):
        return next(reversed(self.shapes.items()))

    def define(self, shape, text):
        """`@` is the new variable."""
        name = f"V{len(self.lines)}"
        self.lines.append(text.replace("@", name))
        self.shapes[name] = shape

    def range_of(self, length, within):
        first = self.random.randint(1, within - length + 1)
        return f"{first}:{first + length - 1}"

    def area(self, shape, within):
        return f"[{', '.join(map(self.range_of, shape, within))}]"

    def smaller(self, shape):
        return tuple(self.random.choice([length, self.random.randint(1, length)]) for length in shape)

    def operand(self, rows, cols):
        """A local frame, a new federated one, or a range of an earlier one."""
        larger = [name for name, shape in self.shapes.items() if shape[0] >= rows and shape[1] >= cols]
        match self.random.randrange(6):
            case 0:
                return self.given(self.table(rows, cols))
            case 1:
                return f"as.frame(matrix({self.random.choice(['4.1', '1', '2', 'NaN'])}, {rows}, {cols}))"
            case 2 | 3 | 4 if larger:
                name = self.random.choice(larger)
                return name + self.area((rows, cols), self.shapes[name])
        return self.open(f"G{len(self.inputs)}", rows, cols)

    def read(self):
        name, whole = self.latest()
        self.define(shape := self.smaller(whole), f"@ = {name}{self.area(shape, whole)}")

    def write(self):
        name, whole = self.latest()
        shape = self.smaller(whole)
        self.define(whole, f"@ = {name}; @{self.area(shape, whole)} = {self.operand(*shape)}")

    def write_cell(self):
        name, whole = self.latest()
        writes = (f"@{self.area((1, 1), whole)} = {self.random.choice(SCALARS)}" for _ in range(3))
        self.define(whole, f"@ = {name}; {'; '.join(writes)}")

    def bind(self):
        (name, (rows, cols)), lengths = self.latest(), self.random.choices([1, 2], k=self.random.randint(1, 2))
        by_column = self.random.random() < 0.3
        operands = [name, *(self.operand(*((rows, each) if by_column else (each, cols))) for each in lengths)]
        self.random.shuffle(operands)
        shape = (rows, cols + sum(lengths)) if by_column else (rows + sum(lengths), cols)
        self.define(shape, f"@ = {joined('cbind' if by_column else 'rbind', operands)}")

    def replace(self):
        (name, shape), (old, new) = self.latest(), self.random.choices(SCALARS, k=2)
        self.define(shape, f"@ = replace(target={name}, pattern={old}, replacement={new})")

    def cast(self):
        self.lines.append(f"X = as.matrix({self.latest()[0]})")
        self.outputs.append("X")

    def encode(self):
        name, (_, cols) = self.latest()
        spec = {key: [] for key in ("recode", "dummycode", "hash", "bin", "impute", "omit")} | {"ids": True, "K": 5}
        for at in range(1, cols + 1):
            encoder = self.random.choice(ENCODERS)
            if encoder.startswith("equi"):
                spec["bin"].append({"id": at, "method": encoder, "numbins": self.random.randint(1, 4)})
            elif encoder:
                spec[encoder].append(at)
            for key in ("dummycode", "omit"):
                spec[key] += [at] * (self.random.random() < 0.15)
            if method := self.random.choice(["", "", "constant", "global_mode", "global_mean"]):
                spec["impute"].append({"id": at, "method": method, "value": "1"})
        self.lines.append(f"spec = '{json.dumps(spec)}'; [X, M] = transformencode(target={name}, spec=spec)")
        self.lines.append(f"Y = transformapply(target={self.operand(3, cols)}, spec=spec, meta=M)")
        self.outputs += ["X", "M", "Y"]


def joined(function, operands):
    return f"{function}({', '.join(operands)})" if len(operands) > 1 else operands[0]


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_gives_what_cp_gives(sharing, seed):
    program = Program(seed, sharing)
    script = "\n".join(program.lines)
    print(program.local + script, {name: table.to_pydict() for name, table in program.inputs.items()})

    def run(start):
        return dmlrun.run(start + script, program.inputs, program.outputs)

    try:
        want = run(program.local)
    except dmlrun.DMLError as error:
        with pytest.raises(type(error)):
            run(program.federated)
        return
    got = run(program.federated)
    assert_same(got, want)
    assert all(got[name].attrs.keys() == each.attrs.keys() for name, each in want.items() if type(each) is pd.DataFrame)
