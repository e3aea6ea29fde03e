"""Two hospitals train one classifier, and neither gives away a patient's row. Here both sites run on this machine."""

import os
import re
import secrets
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import dmlrun

TRAIN = """
data = federated(addresses=list($1 + "/patients.csv", $2 + "/patients.csv"),
    ranges=list(list(0, 0), list(300, 31), list(300, 0), list(569, 31)))
X = scale(data[, 1:30], TRUE, TRUE)
y = 2 * data[, 31] - 3
w = l2svm(X=X, Y=y)
print("accuracy: %.1f%%", 100 * mean(sign(X %*% w) == y))
"""

os.environ["DMLRUN_TOKEN"] = secrets.token_hex()
lines = Path("examples/data/breast_cancer.csv").read_text().splitlines(keepends=True)
with ExitStack() as stack:
    addresses = []
    for patients in (lines[:300], lines[300:]):
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (root / "patients.csv").write_text("".join(patients))
        (root / "train.dml").write_text(TRAIN)
        allowed = ["--allow", root / "train.dml", "-args", "north", "south"]
        command = [sys.executable, "-m", "dmlrun", "-w", "0", "--root", root, *allowed]
        site = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(site.terminate)
        addresses.append(re.search(r"listening on ([\d.:]+)", site.stderr.readline())[1])
    dmlrun.run(TRAIN, args=addresses)
    try:
        dmlrun.run(TRAIN + "print(sum(data[, 3] * (data[, 1] > 28)))", args=addresses)
    except dmlrun.DMLError as error:
        print(f"\nA line that the owners have not allowed is refused:\n{error}")
