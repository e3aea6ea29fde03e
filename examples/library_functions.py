"""Reduces the tumours' features with the library's pca, then trains with a function of breast_cancer.dml."""

from pathlib import Path

import pandas as pd

import dmlrun
from dmlrun.library import pca

HERE = Path(__file__).parent

table = pd.read_csv(HERE / "data" / "breast_cancer.csv", header=None)
known, unseen = table.iloc[::2], table.iloc[1::2]

reduced = pca(known.iloc[:, :-1], K=6)
model = dmlrun.source(HERE / "breast_cancer.dml")
w, steps = model.train(reduced.XReduced, known.iloc[:, -1] == 2, penalty=1.0)

features = (unseen.iloc[:, :-1].to_numpy() - reduced.Centering) / reduced.ScaleFactor @ reduced.Components
benign = model.probabilities(features, w).ravel() > 0.5
print(f"trained on 6 components in {steps} steps")
print(f"accuracy: {(benign == (unseen.iloc[:, -1] == 2)).mean():.1%}")
