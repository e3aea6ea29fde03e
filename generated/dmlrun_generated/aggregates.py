# Generated from spec/ by `make generate`. Do not edit.
"""The folds, and the aggregate operators that are made of them."""

from dmlrun_generated import cells
from dmlrun_runtime.core.aggregate_op import AggregateOp, Fold, Reducer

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

PARTIAL: dict[str, Fold] = {
    "ak+": KAHAN,
    "asqk+": KAHAN_SQ,
    "aktrace": KAHAN_TRACE,
    "a+": SUM,
    "a*": PROD,
    "amean": MEAN,
    "avar": VAR,
    "amin": MIN,
    "amax": MAX,
    "arimin": MIN_INDEX,
    "arimax": MAX_INDEX,
}

AGGREGATE: dict[str, AggregateOp] = {
    "uak+": AggregateOp("uak+", KAHAN, "all"),
    "uasqk+": AggregateOp("uasqk+", KAHAN_SQ, "all"),
    "ua+": AggregateOp("ua+", SUM, "all"),
    "ua*": AggregateOp("ua*", PROD, "all"),
    "uamean": AggregateOp("uamean", MEAN, "all"),
    "uavar": AggregateOp("uavar", VAR, "all"),
    "uamin": AggregateOp("uamin", MIN, "all"),
    "uamax": AggregateOp("uamax", MAX, "all"),
    "uark+": AggregateOp("uark+", KAHAN, "row"),
    "uarsqk+": AggregateOp("uarsqk+", KAHAN_SQ, "row"),
    "uar+": AggregateOp("uar+", SUM, "row"),
    "uar*": AggregateOp("uar*", PROD, "row"),
    "uarmean": AggregateOp("uarmean", MEAN, "row"),
    "uarvar": AggregateOp("uarvar", VAR, "row"),
    "uarmin": AggregateOp("uarmin", MIN, "row"),
    "uarmax": AggregateOp("uarmax", MAX, "row"),
    "uack+": AggregateOp("uack+", KAHAN, "col"),
    "uacsqk+": AggregateOp("uacsqk+", KAHAN_SQ, "col"),
    "uac+": AggregateOp("uac+", SUM, "col"),
    "uac*": AggregateOp("uac*", PROD, "col"),
    "uacmean": AggregateOp("uacmean", MEAN, "col"),
    "uacvar": AggregateOp("uacvar", VAR, "col"),
    "uacmin": AggregateOp("uacmin", MIN, "col"),
    "uacmax": AggregateOp("uacmax", MAX, "col"),
    "uarck+": AggregateOp("uarck+", KAHAN, "row"),
    "uarimax": AggregateOp("uarimax", MAX_INDEX, "row"),
    "uarimin": AggregateOp("uarimin", MIN_INDEX, "row"),
    "uatrace": AggregateOp("uatrace", KAHAN_TRACE, "diagonal"),
    "uaktrace": AggregateOp("uaktrace", KAHAN_TRACE, "diagonal"),
    "uacd": AggregateOp("uacd", DISTINCT, "all"),
    "uacdap": AggregateOp("uacdap", DISTINCT_APPROXIMATE, "all"),
    "uacdr": AggregateOp("uacdr", DISTINCT, "row"),
    "uacdc": AggregateOp("uacdc", DISTINCT, "col"),
    "uacdapr": AggregateOp("uacdapr", DISTINCT_APPROXIMATE, "row"),
    "uacdapc": AggregateOp("uacdapc", DISTINCT_APPROXIMATE, "col"),
    "unique": AggregateOp("unique", UNIQUE, "all"),
    "uniquer": AggregateOp("uniquer", UNIQUE, "row"),
    "uniquec": AggregateOp("uniquec", UNIQUE, "col"),
}

TERNARY: dict[str, AggregateOp] = {
    "tak+*": AggregateOp("tak+*", KAHAN, "all"),
    "tack+*": AggregateOp("tack+*", KAHAN, "col"),
}

CUMULATIVE: dict[str, AggregateOp] = {
    "ucumk+": AggregateOp("ucumk+", KAHAN, "col"),
    "ucum*": AggregateOp("ucum*", PROD, "col"),
    "ucumk+*": AggregateOp("ucumk+*", SUM_PRODUCT, "col"),
    "ucummin": AggregateOp("ucummin", MIN, "col"),
    "ucummax": AggregateOp("ucummax", MAX, "col"),
    "urowcumk+": AggregateOp("urowcumk+", KAHAN, "row"),
}

CUMULATIVE_AGGREGATE: dict[str, AggregateOp] = {
    "ucumack+": AggregateOp("ucumack+", KAHAN, "col"),
    "ucumac*": AggregateOp("ucumac*", PROD, "col"),
    "ucumac+*": AggregateOp("ucumac+*", SUM_PRODUCT, "col"),
    "ucumacmin": AggregateOp("ucumacmin", MIN, "col"),
    "ucumacmax": AggregateOp("ucumacmax", MAX, "col"),
}

CUMULATIVE_OFFSET: dict[str, AggregateOp] = {
    "bcumoffk+": AggregateOp("bcumoffk+", KAHAN, "col"),
    "bcumoff*": AggregateOp("bcumoff*", PROD, "col"),
    "bcumoff+*": AggregateOp("bcumoff+*", SUM_PRODUCT, "col"),
    "bcumoffmin": AggregateOp("bcumoffmin", MIN, "col"),
    "bcumoffmax": AggregateOp("bcumoffmax", MAX, "col"),
    "browcumoffk+": AggregateOp("browcumoffk+", KAHAN, "row"),
}
