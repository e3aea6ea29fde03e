"""What the GPU's tests share. `DMLRUN_TEST_GPU` says where they run.

Unset, they run on the double and leave out the longer script cases. With `all` they run everything on the double,
and with `device` everything on a real GPU. `sanitizer` is that with no memory pool, inside which a stray access
would go unseen.
"""

import os

import pytest
import scipy.sparse

import dmlrun
from dmlrun.api import executable
from dmlrun_runtime.state.placement import Places
from tests.support import assert_same

MODE = os.environ.get("DMLRUN_TEST_GPU", "")
ON_DEVICE = MODE in ("device", "sanitizer")
on_double = pytest.mark.skipif(ON_DEVICE, reason="it looks inside the double")


def same_on_both(script, inputs=None, outputs=("R",), tolerance=1e-11, gpu="force", optimise=True):
    """Gives the GPU's outputs, once they have matched the CPU's."""
    got = dmlrun.run(script, inputs, outputs, gpu=gpu, seed=1, optimise=optimise)
    assert_same(got, dmlrun.run(script, inputs, outputs, seed=1), tolerance)
    return got


def same_error(script, inputs=None, outputs=("R",), gpu="force"):
    messages = set()
    for each in (False, gpu):
        with pytest.raises(dmlrun.DMLError) as caught:
            dmlrun.run(script, inputs, outputs, gpu=each)
        messages.add(str(caught.value))
    assert len(messages) == 1


def use_in_every_run(monkeypatch, mode):
    """Even in a call that would otherwise take the shortcut, which has no places."""
    plain = Places.__init__
    monkeypatch.setattr(Places, "__init__", lambda self, gpu=False, *rest, **more: plain(self, mode, *rest, **more))
    monkeypatch.setattr(executable, "only_computes", lambda main, functions: False)


def stored(x, sparse):
    return scipy.sparse.csr_array(x) if sparse else x
