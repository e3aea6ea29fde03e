# Generated from spec/ by `make generate`. Do not edit.
"""The folds, of which aggregate operators are made."""

from dmlrun_generated import cells
from dmlrun_runtime.core.aggregate_op import Fold, Reducer

KAHAN = Fold("SUM", Reducer.SUM, 1, "ak+", power=1)
KAHAN_SQ = Fold("SUM_SQ", Reducer.SUM, 1, "asqk+", term=cells.KAHAN_SQ_TERM, power=2)
KAHAN_TRACE = Fold("SUM", Reducer.SUM, 1, "aktrace", power=1)
SUM = Fold("SUM", Reducer.SUM, 0, "a+", power=1)
PROD = Fold("PROD", Reducer.PROD, 0, "a*")
MEAN = Fold("MEAN", Reducer.MEAN, 2, "amean")
VAR = Fold("VAR", Reducer.VAR, 4, "avar")
MIN = Fold("MIN", Reducer.MIN, 0, "amin")
MAX = Fold("MAX", Reducer.MAX, 0, "amax")
MIN_INDEX = Fold("MININDEX", Reducer.MININDEX, 1, "arimin")
MAX_INDEX = Fold("MAXINDEX", Reducer.MAXINDEX, 1, "arimax")
SUM_PRODUCT = Fold("SUM_PROD", Reducer.SUM_PROD, 0, None)
DISTINCT = Fold("COUNT_DISTINCT", Reducer.NONE, 0, None)
DISTINCT_APPROXIMATE = Fold("COUNT_DISTINCT_APPROX", Reducer.NONE, 0, None)
UNIQUE = Fold("UNIQUE", Reducer.NONE, 0, None)
