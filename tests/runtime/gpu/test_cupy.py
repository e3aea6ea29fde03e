"""What the back end and the double take for granted, held to the installed CuPy and NVRTC. It needs no device.

The double also checks each call that the other tests make: its name, its arguments and its types.
"""

import ast
import inspect
import re
from pathlib import Path

import numpy as np
import pytest

from benchmarks import gpu as benchmark
from benchmarks.peers import by_cupy, by_numpy
from codegen.spec import ROOT
from tests.runtime.gpu.support import on_double

real = pytest.importorskip("tests.runtime.gpu.double.real")
PACKAGE = ROOT / "runtime/dmlrun_runtime/gpu"


def source(name):
    return inspect.getsource(real.find(name))


def calls_in(code, module):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and (name := re.fullmatch(rf"({module})(\.[\w.]+)", ast.unparse(node.func))):
            yield name[1], name[2], len(node.args), tuple(keyword.arg for keyword in node.keywords)


@pytest.mark.parametrize("path", sorted(PACKAGE.glob("*.py")), ids=lambda path: path.name)
def test_every_call_in_the_source_suits_cupy(path):
    for root, name, count, keywords in calls_in(path.read_text(encoding="utf-8"), "cupyx?"):
        real.find(root + name)
        if not name.startswith((".cuda.", ".get_default")):
            real.check_call(root + name, count, keywords)


@pytest.mark.parametrize("name", by_cupy.WORKLOADS)
def test_a_workload_by_hand_calls_what_cupy_has(name):
    for root, call, count, keywords in calls_in(inspect.getsource(getattr(by_numpy, name)), "np|random"):
        real.check_call(
            f"cupy{call}" if root == "np" else f"cupy.random.Generator{call}", count + (root != "np"), keywords
        )


def test_a_wrong_call_is_noticed():
    for name, count, keywords in [
        ("cupy.ndarray.max", 1, ("initial",)),
        ("cupy.add", 2, ("where",)),
        ("cupy.tri", 0, ()),
    ]:
        with pytest.raises(TypeError):
            real.check_call(name, count, keywords)


@pytest.mark.parametrize(
    "name",
    [
        *(f"cupy.ndarray.{name}" for name in ("base", "strides", "flags", "device", "data", "T", "set", "view")),
        *(f"cupyx.scipy.sparse.csr_array.{name}" for name in ("tocsr", "sum_duplicates", "get", "reshape", "nnz")),
        "cupy.RawKernel.num_regs", "cupy.RawModule.get_function", "cupy.cuda.Device.attributes",
        "cupy.cuda.Stream.__enter__", "cupy.cuda.Stream.from_external",
    ],
)  # fmt: skip
def test_cupy_has_the_member(name):
    assert real.find(name) is not None


def test_extremes_treat_nan_as_numpys_do():
    """For pooling. Aggregates and row indexes are our own kernels, and only integer keys are ever sorted."""
    assert "If NaN appears, it returns the NaN" in real.find("cupy.maximum").__doc__
    assert "If NaN appears, it returns the other operand" in real.find("cupy.fmax").__doc__


def test_solve_reports_a_zero_pivot_only_when_asked_to():
    assert real.find("cupyx.geterr")()["linalg"] == "ignore"
    assert "lapack.gesv(a, b)" in source("cupy.linalg.solve") and "copy=True" in source("cupy.linalg.solve")
    assert real.find("cupy.linalg._util.linalg.LinAlgError") is np.linalg.LinAlgError
    assert "raise linalg.LinAlgError" in source("cupy.linalg._util._check_cusolver_dev_info_if_synchronization_allowed")


def test_a_sparse_array_shares_its_parts_and_a_product_is_sorted():
    library = Path(real.cupyx.__file__).with_name("cusparse.py").read_text(encoding="utf-8")  # it needs cuSPARSE
    spgemm = re.search(r"^def spgemm\(.*?^def ", library + "\ndef ", re.MULTILINE | re.DOTALL)[0]
    array = "cupyx.scipy.sparse.csr_array"
    assert real.signature(array).parameters["copy"].default is False
    assert "data.astype(dtype, copy=copy)" in source(f"{array}.__init__")
    assert real.find(f"{array}.has_canonical_format").fset
    assert "cusparse.spgemm(self, other)" in source(f"{array}._matmul_dispatch")
    assert "has_canonical_format=True" in spgemm


def test_a_full_device_raises_a_memory_error():
    assert issubclass(real.find("cupy.cuda.memory.OutOfMemoryError"), MemoryError)


@on_double
def test_the_double_keeps_host_and_device_apart(cupy):
    x, host = cupy.zeros(3), np.zeros(3)
    for mix in (
        lambda: x + host,
        lambda: host * x,
        lambda: np.asarray(x),
        lambda: x[host > 0],
        lambda: x.__setitem__(..., host),
    ):
        with pytest.raises(TypeError):
            mix()


@on_double
@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("x[threadIdx.x % 9] = 1.0;", "out of bounds"),
        ("if (threadIdx.x % 2) *x = __shfl_xor_sync(0xffffffff, 1.0, 1);", "only some lanes"),
        ("if (threadIdx.x < 32) __syncthreads();", "only some threads"),
    ],
)
def test_the_double_notices_a_faulty_kernel(body, fault, cupy):
    from dmlrun_runtime.gpu.driver import Launcher

    x = cupy.zeros(8)
    module = cupy.RawModule(code=f'extern "C" __global__ void faulty(double* x) {{ {body} }}', options=())
    with pytest.raises(AssertionError, match=fault):
        Launcher(module.get_function("faulty"), "P").launch(1, x.data.ptr)


@on_double
@pytest.mark.parametrize("architecture", ["sm_75", "sm_120"])
def test_the_sources_compile_for_other_devices(architecture):
    from dmlrun_runtime.gpu.launching import OPTIONS, source_of
    from tests.runtime.gpu.double.kernels import compiled_for_device

    files = ["formulas.cuh", "folds.cuh", "rows.cuh", "tensors.cuh", *(path.name for path in PACKAGE.glob("cuda/*.cu"))]
    assert "entry function" in compiled_for_device("".join(map(source_of, files)), OPTIONS, architecture)


@on_double
def test_the_benchmarks_kernels_are_single_passes_in_registers(cupy, monkeypatch, capsys):
    from dmlrun_runtime.gpu import launching

    sources, kernel = {}, launching.kernel
    monkeypatch.setattr(launching, "kernel", lambda text, name: kernel(sources.setdefault(text, text), name))
    monkeypatch.setattr(benchmark, "_REPEATS", 1)
    benchmark.kernels(110_000)
    reports = [launching._module(text).report for text in sources if "run_pass" in text]
    assert capsys.readouterr().out.count("% |") == len(reports) == len(benchmark.KERNELS)
    assert set(re.findall(r"(\d+) bytes (?:stack frame|spill)", "".join(reports))) == {"0"}
