import math
import os
import subprocess
import sys

import numpy as np
import pytest

import dmlrun
from dmlrun_runtime.jit.formulas import exp, log, tanh
from dmlrun_runtime.jit.loop import address_of, native
from dmlrun_runtime.jit.primitives import LANES, gather, lane_sum, lanes, load, store


@native
def elementary(n, x, exps, logs, tanhs) -> None:
    for i in range(0, n, LANES):
        values = load(x, i, n - i)
        store(exps, i, exp(values), n - i)
        store(logs, i, log(values), n - i)
        store(tanhs, i, tanh(values), n - i)


@native
def sum_at(n, positions, x) -> float:
    total = lanes(0.0)
    for i in range(0, n, LANES):
        total += gather(x, load(positions, i, n - i), n - i)
    return lane_sum(total)


@native
def first_negative(n, x) -> int:
    i = 0
    while i < n and not x[i] < 0:
        i += 1
    for _ in range(3, 0, -1):
        if i < n:
            break
        return -1
    return i


def test_elementary_functions_are_within_three_ulps():
    random = np.random.default_rng(1)
    edges = [0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan, 5e-324, 1e-310, 709.78, 709.79, -745.1, -745.2, 1e308]
    x = np.concatenate([edges, random.normal(0, 200, 9999), random.normal(0, 1, 9999), 1 + random.normal(0, 1e-6, 999)])
    got = [np.empty_like(x) for _ in range(3)]
    elementary(len(x), x, *got)
    with np.errstate(all="ignore"):
        for result, function in zip(got, (np.exp, np.log, np.tanh), strict=True):
            np.testing.assert_allclose(result, function(x), rtol=3 * 2.0**-52, atol=1e-323)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint8])
def test_a_loop_is_compiled_for_each_dtype(dtype):
    assert sum_at(11, np.arange(11, dtype=dtype)[::-1].copy(), np.arange(20.0)) == 55


def test_control_flow():
    assert first_negative(3, np.array([1.0, -1.0, 2.0])) == 1
    assert first_negative(2, np.array([1.0, 2.0])) == -1


def test_a_view_with_gaps_is_refused():
    with pytest.raises(ValueError, match="contiguous"):
        first_negative(2, np.arange(4.0)[::2])


def test_the_cache_survives_damage_and_concurrent_runs(tmp_path):
    program = "import numpy as np, test_loops as t; print(t.first_negative(2, np.array([1.0, -1.0])))"
    environment = os.environ | {"DMLRUN_CACHE_DIR": str(tmp_path)}

    def outputs(count):
        runs = [
            subprocess.Popen(
                [sys.executable, "-c", program], cwd=os.path.dirname(__file__), env=environment, stdout=subprocess.PIPE
            )
            for _ in range(count)
        ]
        return [run.communicate()[0].strip() for run in runs]

    assert outputs(3) == [b"1"] * 3
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    file.write_bytes(whole[:-40] + bytes(40))
    assert outputs(1) == [b"1"]
    assert file.read_bytes() == whole


@pytest.mark.parametrize(
    "loop", ["native(outer)", "Loop(Function([X], [Assign(X[0], Call('inner', X[0]))]), globals())"]
)
def test_cached_code_is_used_until_something_that_it_was_made_from_changes(loop, tmp_path):
    files = {
        "factors.py": "FACTOR = 2.0",
        "inlined.py": "from factors import FACTOR\ndef inner(x): return x * FACTOR",
        "unused.py": "OTHER = 1.0",
        "main.py": "import numpy as np\nfrom dmlrun_runtime.jit.loop import Loop, native\n"
        "from dmlrun_runtime.jit.loop_ir import Assign, Call, Function, Name\nX = Name('x')\n"
        "from inlined import inner\nfrom unused import OTHER\ndef outer(x) -> None: x[0] = inner(x[0])\n"
        f"x = np.array([5.0]); {loop}(x); print(x[0])",
    }
    cache = tmp_path / "cache"

    def run_with(changes):
        for name, text in changes.items():
            (tmp_path / name).write_text(text)
        environment = os.environ | {"DMLRUN_CACHE_DIR": str(cache)}
        output = subprocess.check_output([sys.executable, "-B", "main.py"], cwd=tmp_path, env=environment)
        return float(output), len([*cache.iterdir()])

    assert run_with(files) == (10, 1)
    assert run_with({"unused.py": "OTHER = 7.0"}) == (10, 1)
    assert run_with({"factors.py": "FACTOR = 3.0"}) == (15, 2)
    assert run_with({"inlined.py": files["inlined.py"].replace("*", "+")}) == (8, 3)


def test_the_address_of_an_array_is_numpys():
    whole = np.zeros((5, 7))
    for x in (whole, whole[2:, 3:], whole.T, whole[::-1], np.zeros(3, np.int32)):
        assert address_of(x) == x.ctypes.data


@pytest.mark.parametrize("count", [0, 1, 7, 8, 9, 1001])
def test_a_small_sum_is_compensated(count, either_tier):
    x = np.random.default_rng(1).normal(size=count)
    x[:2] = [1e6, -1e6][:count]
    sums = dmlrun.run("s = sum(X); q = sum(X^2); r = sum(Y)", {"X": x, "Y": np.append(x, np.inf)}, ["s", "q", "r"])
    assert sums == pytest.approx({"s": math.fsum(x), "q": math.fsum(x * x), "r": np.inf}, rel=1e-12)


def test_numbers_may_be_numpys():
    x = np.array([1.0, 2.0, -1.0])
    assert [first_negative(n, x) for n in (np.True_, True, np.int32(3), np.uint8(2))] == [-1, -1, 2, -1]
