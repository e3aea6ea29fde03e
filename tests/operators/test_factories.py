import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

import dmlrun
from dmlrun import operators
from dmlrun_generated import operators as factories
from dmlrun_generated.opcodes import OPCODES, TAGGED
from dmlrun_runtime.kernels.control import lineage
from tests.support import apply, assert_same

X = np.array([[0.5, 0, -2, 3], [0, 0, 1, 3], [4, -1, 0, 0.25], [0, 2, 2, -7]])
Y = X.T + 1
STORAGES = pytest.mark.parametrize("store", [np.array, scipy.sparse.csr_array, scipy.sparse.coo_matrix])


@STORAGES
def test_cell_operators_follow_their_formulas(store):
    for name, operands in [("unary", [X]), ("binary", [X, Y]), ("ternary", [X, Y, -X])]:
        for operator in map(getattr(operators, name), getattr(factories, name)):
            with np.errstate(all="ignore"):
                want = np.vectorize(operator.cell.scalar, otypes=[float])(*operands)
            assert_same(operator(*map(store, operands)), want)


def test_a_prefixed_operator_is_the_plain_one():
    for opcode in [*factories.binary, *factories.PREFIXED]:
        assert operators.map_binary(opcode) is operators.binary(opcode.removeprefix("map"))


def test_an_instruction_holds_the_operator_that_its_factory_gives():
    for name in ("unary", "binary", "ternary", "aggregate_unary", "aggregate_ternary"):
        for opcode in getattr(factories, name):
            public = getattr(operators, name)(opcode)
            held = [kernel.constants["op"] for kernel in OPCODES[opcode].kernels if "op" in kernel.constants]
            assert not held or id(public.op if "aggregate" in name else public.cell) in map(id, held), opcode


@given(st.floats(), st.floats(), st.floats())
def test_an_operator_that_reads_one_operand_ignores_the_other(a, b, other):
    assert [opcode for opcode, op in factories.binary.items() if op.reads_one]
    for op in factories.binary.values():
        if op.reads_one:
            assert repr(op.scalar(a, b)) == repr(op.scalar(a, other))


def test_the_tags_agree_with_the_kernels():
    assert len(TAGGED["matrix_product"]) == len(TAGGED["grouped_aggregate"]) == 1
    traced = [name for name, op in OPCODES.items() if any(each.module == lineage.__name__ for each in op.kernels)]
    assert sorted(traced) == sorted(TAGGED["needs_tracer"])


@pytest.mark.parametrize("table", [pd.DataFrame, pa.table])
def test_frame_operators(table):
    def cells(opcode, row):
        result = operators.map_binary(opcode)(table({"a": ["7", "seven"]}), row)
        return [None if pd.isna(cell) else cell for cell in result["a"]]

    assert cells("dropInvalidType", table({"a": ["INT64"]})) == ["7", None]
    assert cells("dropInvalidLength", np.array([[2]])) == cells("mapdropInvalidLength", np.array([[4]])) == ["7", None]
    assert cells("freplicate", table({"a": ["z"]})) == ["z", "z"]
    assert not operators.is_cell_operator("dropInvalidType")
    with pytest.raises(dmlrun.DMLError, match="cannot apply dropInvalidType"):
        operators.binary("dropInvalidType")(X, X)
    with pytest.raises(dmlrun.DMLError, match="no scalar operator"):
        operators.scalar("dropInvalidLength", 2)


def test_scalar_operators_keep_their_side():
    assert_same(operators.scalar("-", 2)(X), X - 2)
    assert_same(operators.scalar("-", 2, on_left=True)(X), 2 - X)
    assert_same(operators.scalar("so").with_constant(3)(Y + 9), 3 / (Y + 9))
    matrix = operators.Operand("X", "MATRIX", "FP64")
    assert_same(operators.for_operands("map-", operators.literal_operand(1), matrix)(X), 1 - X)
    assert operators.for_operands("MAP-", matrix, matrix) == operators.binary("-")
    assert operators.binary("%/%")(7, 2) == 3


@STORAGES
def test_aggregates_and_products(store):
    for opcode in factories.aggregate_unary:
        assert_same(operators.aggregate_unary(opcode)(store(X)), apply(opcode, x=X))
    assert_same(operators.aggregate_ternary("tack+*")(store(X), Y, 2), 2 * (X * Y).sum(0, keepdims=True))
    assert_same(operators.matrix_product()(store(X), np.arange(4)), X @ np.arange(4.0)[:, None])
    assert_same(
        operators.grouped_aggregate("sum")(store(X), np.array([2, 1, 2, 3]), ngroups=2), np.array([X[1], X[0] + X[2]])
    )


@STORAGES
@pytest.mark.parametrize("opcode", [name for name, op in factories.aggregate_unary.items() if op.fold.partial_opcode])
def test_partial_results_merge_into_the_whole(opcode, store):
    op = operators.aggregate_unary(opcode)
    spans = [(0, 1), (1, 3), (3, 4)]
    if op.op.direction == "diagonal":
        parts = [op.partial(store(X[a:b, a:b])) for a, b in spans]
    elif op.direction == "Col":
        parts = [op.partial(store(X[a:b])) for a, b in spans]
    else:
        parts = [op.partial(store(X[:, a:b]), first_column=a + 1) for a, b in spans]
    merger = operators.partial_aggregate(op.partial_opcode, op.correction)
    assert_same(merger.finish(merger(parts[2], merger(*parts[:2]))), np.atleast_2d(op(X)))


def test_corrections_keep_what_rounding_loses():
    total = operators.aggregate_unary("uak+")
    parts = [total.partial(value) for value in (1e17, 1.0, 1.0, -1e17)]
    assert total.merger.finish(total.merger(*parts)).item() == 2
    assert_same(operators.partial_aggregate("ak+", "NONE")(X, Y), X + Y)


@pytest.mark.parametrize("values", [(np.inf, 1, 2), (1, np.inf, 2), (np.inf, 1, -np.inf), (np.nan, 1, 2)])
@pytest.mark.parametrize("opcode", ["uak+", "uamean", "uavar", "uamax"])
def test_partial_results_that_are_not_finite(opcode, values):
    op = operators.aggregate_unary(opcode)
    assert_same(op.merger.finish(op.merger(*map(op.partial, values))).item(), op(np.array(values)))


@pytest.mark.parametrize("opcode", factories.cumulative)
def test_blocks_accumulate_from_their_offsets(opcode):
    op, x = operators.cumulative(opcode), np.array([[3, 2], [-1, 0.5], [2, 4], [5, -2.0]])
    axis = int(op.direction == "Row")
    x = x.T if axis else x
    *earlier, last = np.split(x, [2, 3], axis)
    offset = op(np.concatenate([op.totals(block) for block in earlier], axis)).take([-1], axis)
    assert_same(op(last, offset), op(x).take([-1], axis))


def test_the_faults_of_the_reference_tables_are_absent():
    assert operators.aggregate_unary("uarvar").direction == operators.Direction.ROW
    assert (operators.cumulative("ucumacmin").initial, operators.cumulative("ucumacmax").initial) == (np.inf, -np.inf)
    assert operators.cumulative("ucumk+*").totals(np.array([[1, 2], [3, 4]])).tolist() == [[7, 8]]
    assert operators.split_instruction("CP°createvar°X°°a°", keep_types=False) == ["createvar", "X", "", "a", ""]
    assert operators.check_field_count("CP°createvar°X°°a°", 3, 4) == 4


def test_text_helpers():
    text = "FED°+°A·MATRIX·FP64°A·SCALAR·STRING·true°A·MATRIX·FP64°4°FOUT"
    assert (operators.exec_type_of(text), operators.opcode_of(text)) == ("FED", "+")
    renamed = operators.strip_placement(operators.rename_operand(text, "A", "B"))
    assert operators.split_instruction(renamed, keep_types=False) == ["+", "B", "A", "B", "4"]
    assert operators.strip_thread_count(text) == text
    assert operators.remove_operand("CP°rmvar°a°°b", 2) == "CP°rmvar°°b"
    assert operators.replace_operand("CP°+°a°b°c", 1, "-", "x") == "CP°-°x°b°c"
    assert operators.instruction_type("SPARK", "mapmm") == "MAPMM"
    assert operators.is_distributed_quaternary("redwsloss") and not operators.is_distributed_quaternary("wsloss")
    assert operators.is_cell_operator("bitwand") and not operators.is_cell_operator("solve")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: operators.unary("sqrtt"), "did you mean sqrt"),
        (lambda: operators.binary("map+"), "no binary operator"),
        (lambda: operators.binary("+")(X), "takes 2 operands"),
        (lambda: operators.binary("+")(X, X[:3]), "4x4 and 3x4"),
        (lambda: operators.unary("exp")([1]), "is a list"),
        (lambda: operators.aggregate_unary("uak+")("a"), "cannot apply uak"),
        (lambda: operators.aggregate_unary("uacd").partial(X), "do not give"),
        (lambda: operators.partial_aggregate("amean", "LASTROW"), "LASTTWOCOLUMNS or LASTTWOROWS"),
        (lambda: operators.partial_aggregate("avar")(X, X), "needs 5 columns"),
        (lambda: operators.partial_aggregate("amin")(X, X[:1]), "cannot merge"),
        (lambda: operators.cumulative("ucumk+")(X, X), "offset does not fit"),
        (lambda: operators.grouped_aggregate("centralmoment"), "needs an order"),
        (lambda: operators.check_field_count("CP°+°a", 3), "needs 3 fields, found 1"),
        (lambda: operators.replace_operand("CP°+°a", 3, "b"), "positions 0 to 2"),
        (lambda: operators.opcode_of("CP"), "no opcode"),
        (lambda: operators.instruction_type("CP", "mapmm"), "opcode of SPARK"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(dmlrun.DMLError, match=message):
        call()
