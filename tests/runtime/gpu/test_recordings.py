"""Groups as lists of launches and as graphs: what they replay is what running each step would give."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse

import dmlrun
from tests.runtime.gpu.support import on_double, same_on_both
from tests.support import assert_same

pytestmark = pytest.mark.usefixtures("step_by_step")
RANDOM = np.random.default_rng(1)
NETWORK = {name: RANDOM.normal(size=shape) for name, shape in {"X": (1200, 70), "W": (70, 66), "V": (66, 3)}.items()}
TRAINING = """
loss = 0
for (i in 1:40) {{
  B = {batch}
  H = max(B %*% W, 0); E = H %*% V - 1
  G = t(B) %*% ((E %*% t(V)) * (H > 0))
  W = W - {rate} * G; V = V - 1e-5 * (t(H) %*% E)
  {more}
}}
"""


def training(batch="X[(i - 1) * 30 + 1:i * 30,]", rate="1e-5", more=""):
    return TRAINING.format(batch=batch, rate=rate, more=more)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"rate": "(1e-4 / i)"},
        {"more": "loss = loss + sum(E ^ 2)"},
        {"more": "if (i == 20) L = W"},
        {"batch": "X[1:30,]", "more": "if (i == 33) X = X * 2"},
    ],
    ids=["batches", "a number changes", "a total", "an output is kept", "a fixed input moves"],
)
def test_a_graph_gives_the_answers_of_its_steps(change, ran):
    same_on_both("L = W; X = X + 0.1;" + training(**change), NETWORK, ["W", "V", "L", "loss"], 1e-9)
    assert ran.graphs and not ran.cpu


def test_an_input_with_gaps_that_moves_is_not_captured(ran):
    same_on_both(training(batch="Y[1:30,i:i + 69]"), NETWORK | {"Y": RANDOM.normal(size=(30, 120))}, [*"WV"], 1e-9)
    assert not ran.graphs


@on_double
def test_a_replay_is_three_launches_and_no_wait(device):
    def counts(steps):
        device.launches = device.waits = 0
        dmlrun.run(training().replace("1:40", f"1:{steps}"), NETWORK, ["W"], gpu="force")
        return np.array([device.launches, device.waits])

    assert (counts(40) - counts(39)).tolist() == [3, 0]


@on_double
def test_a_total_reaches_the_next_kernel_without_the_host(device):
    same_on_both("Y = X - mean(X); R = Y / max(abs(Y))", {"X": NETWORK["X"]})
    assert device.waits == 1  # for the result


def test_a_total_is_both_used_and_given():
    same_on_both("m = mean(X); R = t(X - m); s = sum(R * m)", {"X": NETWORK["X"]}, ["m", "R", "s"], 1e-9)


@pytest.mark.parametrize("left", ["X", "X[2:60,]", "X[2:60,3:68]", "rev(X)", "X[5,]", "t(Y)", "t(Y[,7])"])
@pytest.mark.parametrize("right", ["Y[1:n,]", "t(X[,1:n])", "Y[1:n,4]", "t(X[9,1:n])"])
def test_a_product_reads_views_where_they_are(left, right):
    inputs = {"X": RANDOM.normal(size=(65, 70)), "Y": RANDOM.normal(size=(70, 67))}
    same_on_both(f"A = {left}; n = ncol(A); B = {right}; while (FALSE) {{}} R = A %*% B", inputs)


def test_one_program_follows_its_inputs_from_layout_to_layout():
    program = dmlrun.compile("R = exp(X %*% Y) * 2; s = sum(t(X) %*% R)", ["X", "Y"], ["R", "s"])
    x, y = RANDOM.random((90, 70)) / 70, RANDOM.random((70, 66))
    for left in x, np.asfortranarray(x), x[:80], scipy.sparse.csr_array(x * (x > 0.013)), x:
        inputs = {"X": left, "Y": y}
        assert_same(program.run(inputs, gpu="force"), program.run(inputs), 1e-11)


def test_a_new_thread_can_launch(cupy):
    x, program = cupy.ones((3, 3)), dmlrun.compile("R = X + 1", ["X"], ["R"])
    program.run({"X": x}, gpu="force")  # so that the thread needs nothing else of CUDA
    with ThreadPoolExecutor(1) as thread:
        assert (thread.submit(program.run, {"X": x}, gpu="force").result()["R"].get() == 2).all()
