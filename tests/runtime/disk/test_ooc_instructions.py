"""SystemDS's OOC instructions run on disk, and give what the same instructions give on CP."""

import numpy as np
import pytest

import dmlrun
from dmlrun.cli import flags
from dmlrun_runtime.disk import threads
from tests.support import SPEC, assert_same

pytestmark = pytest.mark.usefixtures("in_empty_folder", "scratch_folder")

RANDOM = np.random.default_rng(5)
SHAPES = {"A": (20, 5), "B": (20, 5), "y": (20, 1), "w": (20, 1), "v": (5, 1)}
DATA = {name: RANDOM.integers(1, 5, size=shape) * 1.0 for name, shape in SHAPES.items()}
A, B, Y, W, V, OUT = (f"{name}·MATRIX·FP64" for name in (*SHAPES, "R"))
NUMBER = "R·SCALAR·FP64"


def literals(*numbers):
    return "°".join(f"{number}·SCALAR·INT64·true" for number in numbers)


YES, NO = "true·SCALAR·BOOLEAN·true", "false·SCALAR·BOOLEAN·true"
INSTRUCTIONS = [
    f"uak+°{A}°{NUMBER}",
    f"uarimax°{A}°{OUT}",
    f"tack+*°{A}°{B}°{A}°{OUT}°2",
    f"ucumk+°{A}°{OUT}",
    f"ceil°{A}°{OUT}",
    f"*2°{A}°{literals(2)}°{OUT}",
    f"+°{A}°{B}°{OUT}",
    f"log°{A}°{literals(2)}°{OUT}",
    f"+*°{A}°{literals(2)}°{B}°{OUT}°2",
    f"ba+*°{A}°{V}°{OUT}°2",
    f"tsmm°{A}°{OUT}°LEFT",
    f"r'°{A}°{OUT}°2",
    f"rsort°{A}°{literals(2)}°{YES}°{NO}°{OUT}°2",
    f"rshape°{A}°{literals(10, 10)}°-1·SCALAR·STRING·true°{YES}°{OUT}",
    f"cm°{Y}°{W}°{literals(3)}°{NUMBER}°2",
    f"ctable°{Y}°{W}°{literals(1)}°-1·true°-1·true°{OUT}°false°2",
    f"replace°target=A°pattern=1°replacement=9°{OUT}",
    f"rexpand°target=y°max=4°dir=cols°cast=true°ignore=false°{OUT}",
    f"rightIndex°{A}°{literals(2, 17, 2, 4)}°{OUT}",
    f"leftIndex°{A}°{Y}°{literals(1, 20, 3, 3)}°{OUT}",
    f"append°{A}°{B}°{literals(5)}°{OUT}°true",
    f"rand°{literals(20, 5)}°1000°0°1°1.0°7°uniform°1.0°2°{OUT}",
    f"seq°-1°1°1000°{literals(1, 20, 1)}°{OUT}",
    f"wdivmm°{A}°{Y}°{V}°{literals(-1)}°{OUT}°DIV_LEFT",
]
# Those that CP spells otherwise, or lacks.
PAIRS = {each: each for each in INSTRUCTIONS} | {
    f"mapmm°{A}°{V}°{OUT}°2": f"ba+*°{A}°{V}°{OUT}°2",
    f"mapmmchain°{A}°{V}°{OUT}°XtXv": f"mmchain°{A}°{V}°{OUT}°XtXv°2",
    f"rblk°{A}°{OUT}°1000°true": "cpvar°A°R",
    f"csvrblk°{A}°{OUT}°1000°false°,°true°0.0": "cpvar°A°R",
}


@pytest.mark.parametrize("text", PAIRS, ids=lambda text: text.partition("°")[0])
def test_an_instruction_runs_on_disk(text):
    before = threads.totals["passes"]
    lines = [f"OOC°{text}", *([f"CP°uak+°{OUT}°s·SCALAR·FP64"] if OUT in text else [])]
    assert_same(dmlrun.execute(lines, DATA)["R"], dmlrun.execute(f"CP°{PAIRS[text]}", DATA)["R"])
    assert threads.totals["passes"] > before


def test_each_type_of_instruction_is_run_above():
    types = {op.opcode: op.placements["OOC", "3.4"].type for op in SPEC.opcodes.values() if "OOC" in op.exec_types}
    assert {types[text.partition("°")[0]] for text in PAIRS} == set(types.values()) - {"Tee"}


def test_several_instructions_read_a_stream():
    stream, shared = "S·MATRIX·FP64", "T·MATRIX·FP64"
    lines = [f"OOC°rblk°{A}°{stream}°1000°true", f"OOC°tee°{stream}°{shared}", f"OOC°*°{shared}°{shared}°{OUT}"]
    assert_same(dmlrun.execute("\n".join(lines), DATA)["R"], DATA["A"] ** 2)


def test_the_flag_keeps_large_values_off_spark_unless_spark_is_asked_for():
    options = flags.parse(["-ooc", "-s", ""])
    assert (options.exec, options.without_effect) == ("singlenode", [])
    assert flags.parse(["-ooc", "-exec", "spark", "-s", ""]).exec == "spark"
