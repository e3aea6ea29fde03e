"""The generator refuses a faulty spec with its file and line, and the spec leaves no CP opcode unfinished."""

import shutil

import pytest

from codegen.entries import Entry, SpecError
from codegen.formulas import read_formula
from codegen.spec import ROOT, load_spec
from tests.support import SPEC

FAULTS = {
    'opcodes:\n  - {opcode: "x", type: Unary, kernal: a.b}': "unknown key 'kernal'; did you mean kernel?",
    'opcodes:\n  - {opcode: "x", type: Unary, type: Binary}': "'type' is repeated",
    "opcodes:\n  - {opcode: ! , type: Unary}": "need quotes",
    'opcodes:\n  - {opcode: "UAK+", type: Unary}': "already declared at spec/aggregates.yaml",
    'opcodes:\n  - {opcode: "x", type: Unari}': "no layout 'Unari'",
    'opcodes:\n  - {opcode: "x", type: Unary, exec: TPU}': "no back end",
    'opcodes:\n  - {opcode: "x", type: Unary, kernel: control.sizes.depth}': "no kernel control.sizes.depth",
    'opcodes:\n  - {opcode: "x", type: Binary, kernel: control.sizes.rows}': "no field of Binary",
    'opcodes:\n  - {opcode: "x", type: Binary, same_as: "map+"}': "itself an alias",
    'opcodes:\n  - {opcode: "x", type: Unary, fusion: cells}': "must be one of cell,",
    'layouts:\n  X: {fields: ["a: operant"]}': "unknown kind of field",
    'layouts:\n  X: {fields: ["a?: word", "b: operand", "c?: operand", "d: operand", "e?: operand"]}': "told apart",
    'cells:\n  x: {opcode: "x", arity: 1, formula: a + b}': "cannot use b",
    'cells:\n  x: {opcode: "x", arity: 2, formula: power(a, b)}': "a comma needs quotes",
    'cells:\n  x: {opcode: "x", arity: 2, formula: "sqrt(a, b)"}': "sqrt takes 1",
    'cells:\n  x: {opcode: "x", arity: 1, formula: erf(a)}': "the primitives are abs,",
    'cells:\n  x: {opcode: "x", arity: 1, formula: a ** 2.0}': "such as power(a, b)",
    'opcodes:\n  - {opcode: "x", type: Unary, kernel: linalg.eigen.eigen}': "gives 2 results, but Unary has 1",
    'builtins:\n  - {call: "f(x)", into: "`abs`(x, x)"}': "abs takes x, but",
    'builtins:\n  - {call: "f(x)", into: "`absolute`(x)"}': "no opcode 'absolute'",
    'builtins:\n  - {call: "f(x)", into: "y + 1"}': "no parameter",
    "folds:\n  x: {reducer: median}": "must be one of sum,",
    "folds:\n  x: {reducer: sum, term: a * b}": "cannot use b",
    "folds:\n  x: {reducer: maxindex, term: abs(a)}": "need one of the reducers sum,",
    "folds:\n  x: {reducer: var, finish: sqrt(a)}": "no room for 'finish'",
    "shapes:\n  - {of: nrow, shape: y}": "reads 'y', which is no field of nrow",
    "shapes:\n  - {of: nrow, shape: x.width}": "but no 'width'",
    "shapes:\n  - {of: rev, shape: x}": "already has a shape",
    "twins:\n  SPARK: {control.sizes.rows: {twin: shared, work: eigen}}": "unknown key 'work'",
    "twins:\n  GPU: {layout.reorganise.roll: {twin: shared, work: solve}}": "takes 'left', which the kernel",
    "rewrites:\n  x: {match: t(A), into: B}": "does not bind B",
    "at_sites:\n  io.files.kernels.save: cells": "a site only computes",
    "loops:\n  linalg.eigen.eigen: {writer: products.eigen}": "no function products.eigen",
    "loops:\n  linalg.eigen.eigen: {writer: products.solve}": "needs 'left', which the kernel",
    "loops:\n  control.sizes.rows: {recorder: rows}": "already declared",
    "opcodes:\n  - {opcode: unary, type: Unary, kernel: control.sizes.rows, outputs: out}": "cannot make a layout",
    "defaults:\n  opcode: {own: true}": "unknown key 'opcode'",
    "split:\n  control.sizes.rows: cells(y)": "no parameter 'y' to split",
    "split:\n  control.sizes.rows: cells": "must be like cells(left, right)",
    "split:\n  control.sizes.rows: rows(x, size='n')": "no option 'size'",
    "expands_to:\n  control.sizes.rows: {result: x + y}": "cannot use 'y'",
    "expands_to:\n  control.sizes.rows: {result: '`rev`(x)'}": "no opcode with a split",
    "opcodes:\n  - {opcode: ]": "expected",
}


@pytest.mark.parametrize("text", FAULTS)
def test_a_fault_is_refused_with_its_place(text, tmp_path):
    folder = shutil.copytree(ROOT / "spec", tmp_path / "spec")
    (folder / "zz.yaml").write_text(f"title: Faulty\n{text}\n")
    with pytest.raises(SpecError, match=r"^spec/zz\.yaml:3: ") as caught:
        load_spec(folder)
    assert FAULTS[text] in str(caught.value)


def test_a_formula_for_arrays_keeps_every_test_of_a_chain():
    formula = read_formula(Entry(formula="a > 0.0 and b > 0.0 and c > 0.0"), arity=3)
    assert formula.for_arrays() == "arrays.doubles((a > 0.0) & (b > 0.0) & (c > 0.0))"


@pytest.mark.parametrize("op", [op for op in SPEC.opcodes.values() if "CP" in op.exec_types], ids=str)
def test_every_cp_opcode_runs_and_has_an_example(op):
    assert op.runs
    assert op.summary
    assert op.example
