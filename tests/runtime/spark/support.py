import contextlib
import io
import sys

import pytest

import dmlrun
from dmlrun.execution.exchange import to_python
from dmlrun_runtime.banded import moving
from dmlrun_runtime.spark import jobs
from tests.support import assert_same


@contextlib.contextmanager
def counted():
    """Gives what Spark did meanwhile, by the names that -stats shows, once the block is over."""
    before, done = jobs.totals.copy(), {}
    yield done
    done |= {
        name: jobs.totals[name] - before[name] for name in ("jobs", "repeats", "shuffles", "checkpoints", "shuffled")
    }


@contextlib.contextmanager
def never_collected():
    """Fails if an operator falls back to the driver with a matrix or frame that is too large to broadcast."""

    def to_local(x):
        is_output = sys._getframe(1).f_code is to_python.__code__
        assert is_output or moving.real_size(x) <= moving.broadcast_limit(), "it came to the driver"
        return moving.fetched(x)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(moving.Blocked, "to_local", to_local)
        yield


def same_on_spark(script, inputs=None, outputs=("R",), **options):
    """Runs it on CP and on Spark. The outputs and what it prints must agree."""
    results = []
    for mode in ("singlenode", "spark"):
        with contextlib.redirect_stdout(io.StringIO()) as printed, never_collected(), counted() as done:
            results.append([dmlrun.run(script, inputs, outputs, exec=mode, **options), printed.getvalue()])
    assert_same(results[1], results[0])
    return done


def same_error_on_spark(script, inputs=None):
    """It must fail alike on CP and on Spark. Gives the message."""
    errors = []
    for mode in ("singlenode", "spark"):
        with pytest.raises(dmlrun.DMLError) as caught, never_collected():
            dmlrun.run(script, inputs, "R", exec=mode)
        errors.append((type(caught.value), str(caught.value)))
    assert errors[0] == errors[1]
    return errors[0][1]
