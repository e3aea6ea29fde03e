"""The parser and the printer, for every opcode, back end, dialect and form that the spec declares."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dmlrun
from dmlrun_runtime.instructions.operands import literal_operand
from tests.support import SPEC

NAMES = st.from_regex(r"[A-Za-z_][A-Za-z0-9_]{0,5}", fullmatch=True).map("v".__add__)
WORDS = st.text(st.characters(codec="utf-8", exclude_characters="°·"), max_size=6).map("w".__add__) | st.just("")
VARIABLES = st.builds("{}·{}".format, NAMES, st.sampled_from(["MATRIX·FP64", "SCALAR·INT64·false", "FRAME·STRING"]))
LITERALS = (st.floats() | st.integers(-(2**63), 2**63 - 1) | st.booleans() | st.text(max_size=6)).map(literal_operand)
OPERANDS = VARIABLES | LITERALS.map(str)
FIELDS = {
    "operand": OPERANDS,
    "result": VARIABLES,
    "variable": NAMES,
    "result_name": NAMES,
    "size": st.sampled_from(["-1·true", "n·false"]),
    "int": st.integers(-9, 10**6).map(str),
    "bool": st.sampled_from(["true", "false"]),
    "number": st.sampled_from(["1.0E-5", "¶n¶"]),
    "parameter": st.builds("{}={}".format, NAMES, WORDS),
    "argument": st.builds("{}={}".format, NAMES, OPERANDS),
}
PLACED = [(op, *place) for op in SPEC.opcodes.values() for place in op.placements]


def texts_of(form, draw):
    lengths = {field.name: draw(st.integers(field.mark == "+", 3)) for field in form.fields if field.many}
    counts = {field.counted_by: str(lengths[field.name]) for field in form.fields if field.counted_by}
    texts = []
    for field in form.fields:
        strategy = st.sampled_from(field.choices) if field.choices else FIELDS.get(field.kind, WORDS)
        texts += [counts.get(field.name) or draw(strategy) for _ in range(lengths.get(field.name, 1))]
    return texts


@pytest.mark.parametrize("op", SPEC.opcodes.values(), ids=str)
@settings(max_examples=3)
@given(data=st.data())
def test_every_form_prints_as_it_was_parsed(op, data):
    for (exec_type, dialect), placement in op.placements.items():
        for form in placement.variant.forms:
            text = "°".join([exec_type, op.opcode, *texts_of(form, data.draw)])
            parsed = dmlrun.parse_instruction(text, dialect)
            assert (parsed.exec_type, parsed.type, parsed.printed()) == (exec_type, placement.type, text)
            assert {field.name for field, _ in parsed.present()} == {field.name for field in form.fields}


def test_every_wrong_number_of_fields_is_refused():
    for op, exec_type, dialect in PLACED:
        forms = op.placements[exec_type, dialect].variant.forms
        for count in range(max(form.least for form in forms) + 3):
            if not any(count == form.least or (form.is_open and count > form.least) for form in forms):
                with pytest.raises(dmlrun.DMLError, match=f"but has {count}.*its fields are"):
                    dmlrun.parse_instruction("°".join([exec_type, op.opcode, *["A·MATRIX·FP64"] * count]), dialect)


PIECES = st.sampled_from(
    [
        *"°°°°··‡¶= .\n#-",
        "CP°",
        "SPARK°",
        "CP ",
        "+",
        "fcall",
        "rand",
        "1",
        "true",
        "A·MATRIX·FP64",
        "·SCALAR·INT64·true",
    ]
)


@settings(max_examples=500)
@given(st.text() | st.lists(PIECES).map("".join))
def test_any_text_gives_an_instruction_or_our_error(text):
    with contextlib.suppress(dmlrun.DMLError):
        assert str(dmlrun.parse_instruction(text)) == text
    with contextlib.suppress(dmlrun.DMLError):
        dmlrun.parse_instructions(text)


@given(st.floats(allow_nan=False) | st.integers(-(2**63), 2**63 - 1) | st.booleans() | st.text())
def test_any_literal_survives_the_text_form(value):
    got = dmlrun.execute(f"CP°assignvar°{literal_operand(value)}°x·SCALAR·UNKNOWN")["x"]
    assert (type(got), got) == (type(value), value)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("CPU°+°A", ["execution type 'CPU'", "did you mean CP?"]),
        ("CP°uakk+°A", ["unknown CP opcode 'uakk+'", "did you mean uak+?"]),
        ("CP°mapmm°A", ["opcode of SPARK"]),
        ("CP°+°A·MATRIX·FP64", ["takes 3, 4 or 5 fields, but has 1", "left, right, out", "CP°+°A·MATRIX·FP64"]),
        ("CP°+°A·MATRIX·FP64°B·MATRX·FP64°C·MATRIX·FP64", ["field 2 (right)", "did you mean MATRIX?"]),
        ("CP°+°x·SCALAR·INT64·true°B·MATRIX·FP64°C·MATRIX·FP64", ["field 1 (left)", "literal of type INT64"]),
        ("CP°tsmm°A·MATRIX·FP64°B·MATRIX·FP64°UP°1", ["field 3 (side)", "LEFT, RIGHT"]),
        ("CP sinit 1 3 1000 2 2 2 A.MATRIX.FP64", ["ambiguous"]),
    ],
)
def test_errors_name_the_field_and_what_to_try(text, phrases):
    with pytest.raises(dmlrun.DMLError) as caught:
        dmlrun.parse_instruction(text)
    assert [phrase for phrase in phrases if phrase not in str(caught.value)] == []


def test_dialects_differ():
    with pytest.raises(dmlrun.DMLError, match=r"dialect 2\.0 has no CP det"):
        dmlrun.parse_instruction("CP°det°A·MATRIX·FP64°d·SCALAR·FP64", dialect="2.0")
    with pytest.raises(dmlrun.DMLError, match="no dialect"):
        dmlrun.parse_instruction("CP°rmvar°A", dialect="3")


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (
            "------CP + A.MATRIX.FP64 1.5.SCALAR.FP64.true C.MATRIX.FP64 2",
            "CP°+°A·MATRIX·FP64°1.5·SCALAR·FP64·true°C·MATRIX·FP64°2",
        ),
        ("CP print a b.SCALAR.STRING.true o.SCALAR.STRING", "CP°print°a b·SCALAR·STRING·true°o·SCALAR·STRING"),
        (
            "CP cdf dist=normal lower.tail=false target=1 p.SCALAR.FP64",
            "CP°cdf°dist=normal°lower.tail=false°target=1°p·SCALAR·FP64",
        ),
    ],
)
def test_the_form_that_explain_prints(line, text):
    assert dmlrun.parse_instruction(line) == dmlrun.parse_instruction(text)


def test_a_list_is_split_at_line_ends_but_not_inside_a_literal():
    printing = "CP°print°two\n# lines·SCALAR·STRING·true°o·SCALAR·STRING"
    parsed = dmlrun.parse_instructions(f"# first\r\nCP°rmvar°a‡CP°rmvar°b\r\n\r\n{printing}\n# last\n")
    assert list(map(str, parsed)) == ["CP°rmvar°a", "CP°rmvar°b", printing]


def test_placeholders_take_the_values_of_variables():
    text = "CP°+°part¶i¶.csv·SCALAR·STRING·true°¶x¶·SCALAR·FP64·true°s·SCALAR·STRING"
    assert dmlrun.execute(text, {"i": 3, "x": 1e7})["s"] == "part3.csv1.0E7"
