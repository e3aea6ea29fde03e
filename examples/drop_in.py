"""A program for the systemds package. Only the import of SystemDSContext differs."""

from pathlib import Path

import numpy as np

from dmlrun.compat import SystemDSContext

# isort: split
from systemds.operator.algorithm import multiLogReg, multiLogRegPredict

data = np.loadtxt(Path(__file__).parent / "data" / "breast_cancer.csv", delimiter=",")
known, unseen = data[::2], data[1::2]

with SystemDSContext() as sds:
    model = multiLogReg(sds.from_py(known[:, :-1]), sds.from_py(known[:, -1]), icpt=2, reg=1.0, verbose=False)
    _, _, accuracy = multiLogRegPredict(sds.from_py(unseen[:, :-1]), model, Y=sds.from_py(unseen[:, -1])).compute()

print(f"accuracy: {accuracy:.1f}%")
