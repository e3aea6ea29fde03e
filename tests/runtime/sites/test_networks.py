"""Networks that train and predict on rows which stay at their sites."""

import pytest

import dmlrun
from tests.runtime.sites.support import opening
from tests.runtime.sites.test_algorithms import data


@pytest.mark.parametrize(
    ("targets", "activation", "loss"), [("y", "logits", "l2"), ("cbind(y > 0, y <= 0)", "softmax", "cel")]
)
def test_ffTrain_learns_from_aggregates(guarded, targets, activation, loss):
    script = f"""Y = {targets}
    model = ffTrain(X=X, Y=Y, epochs=8, out_activation="{activation}", loss_fcn="{loss}", validation_split=0.2, seed=1)
    explained = 1 - sum((ffPredict(model, X) - Y)^2) / sum((Y - colMeans(Y))^2)"""
    assert dmlrun.run(opening(guarded, **data(300)) + script, outputs=["explained"])["explained"] > 0.5
