# Generated from spec/ by `make generate`. Do not edit.
"""The operator factories. Instructions get their operators from them, and so does `dmlrun.operators`."""

from dmlrun_generated import aggregates, cells
from dmlrun_runtime.core.aggregate_op import AggregateOp, Fold
from dmlrun_runtime.core.cell_op import CellOp
from dmlrun_runtime.instructions.model import Factory

binary = Factory[CellOp](
    "binary operator",
    {
        "+": cells.PLUS,
        "-": cells.MINUS,
        "*": cells.TIMES,
        "/": cells.DIVIDE,
        "%%": cells.MODULUS,
        "%/%": cells.INTEGER_DIVIDE,
        "^": cells.POWER,
        "^2": cells.SQUARE,
        "*2": cells.TWICE,
        "1-*": cells.ONE_MINUS_TIMES,
        "-nz": cells.MINUS_NONZERO,
        "min": cells.MINIMUM,
        "max": cells.MAXIMUM,
        "==": cells.EQUAL,
        "!=": cells.NOT_EQUAL,
        "<": cells.LESS,
        "<=": cells.LESS_OR_EQUAL,
        ">": cells.GREATER,
        ">=": cells.GREATER_OR_EQUAL,
        "&&": cells.BOTH,
        "||": cells.EITHER,
        "xor": cells.ONE_OF,
        "bitwAnd": cells.BIT_AND,
        "bitwOr": cells.BIT_OR,
        "bitwXor": cells.BIT_XOR,
        "bitwShiftL": cells.SHIFT_LEFT,
        "bitwShiftR": cells.SHIFT_RIGHT,
        "log": cells.LOG_BASE,
        "log_nz": cells.LOG_BASE_NONZERO,
    },
)

unary = Factory[CellOp](
    "unary operator",
    {
        "log": cells.LOG,
        "log_nz": cells.LOG_NONZERO,
        "!": cells.NEGATION,
        "abs": cells.ABS,
        "sign": cells.SIGN,
        "round": cells.ROUND,
        "floor": cells.FLOOR,
        "ceil": cells.CEIL,
        "sqrt": cells.SQRT,
        "^0.5": cells.HALF_POWER,
        "exp": cells.EXP,
        "sin": cells.SIN,
        "cos": cells.COS,
        "tan": cells.TAN,
        "asin": cells.ASIN,
        "acos": cells.ACOS,
        "atan": cells.ATAN,
        "sinh": cells.SINH,
        "cosh": cells.COSH,
        "tanh": cells.TANH,
        "sigmoid": cells.SIGMOID,
        "sprop": cells.SPROP,
        "plogp": cells.PLOGP,
        "isna": cells.ISNA,
        "isnan": cells.ISNAN,
        "isinf": cells.ISINF,
    },
)

ternary = Factory[CellOp](
    "ternary operator",
    {
        "+*": cells.PLUS_TIMES,
        "-*": cells.MINUS_TIMES,
        "ifelse": cells.IFELSE,
    },
)

aggregate_unary = Factory[AggregateOp](
    "aggregate unary operator",
    {
        "uak+": AggregateOp("uak+", aggregates.KAHAN, "all"),
        "uasqk+": AggregateOp("uasqk+", aggregates.KAHAN_SQ, "all"),
        "ua+": AggregateOp("ua+", aggregates.SUM, "all"),
        "ua*": AggregateOp("ua*", aggregates.PROD, "all"),
        "uamean": AggregateOp("uamean", aggregates.MEAN, "all"),
        "uavar": AggregateOp("uavar", aggregates.VAR, "all"),
        "uamin": AggregateOp("uamin", aggregates.MIN, "all"),
        "uamax": AggregateOp("uamax", aggregates.MAX, "all"),
        "uark+": AggregateOp("uark+", aggregates.KAHAN, "row"),
        "uarsqk+": AggregateOp("uarsqk+", aggregates.KAHAN_SQ, "row"),
        "uar+": AggregateOp("uar+", aggregates.SUM, "row"),
        "uar*": AggregateOp("uar*", aggregates.PROD, "row"),
        "uarmean": AggregateOp("uarmean", aggregates.MEAN, "row"),
        "uarvar": AggregateOp("uarvar", aggregates.VAR, "row"),
        "uarmin": AggregateOp("uarmin", aggregates.MIN, "row"),
        "uarmax": AggregateOp("uarmax", aggregates.MAX, "row"),
        "uack+": AggregateOp("uack+", aggregates.KAHAN, "col"),
        "uacsqk+": AggregateOp("uacsqk+", aggregates.KAHAN_SQ, "col"),
        "uac+": AggregateOp("uac+", aggregates.SUM, "col"),
        "uac*": AggregateOp("uac*", aggregates.PROD, "col"),
        "uacmean": AggregateOp("uacmean", aggregates.MEAN, "col"),
        "uacvar": AggregateOp("uacvar", aggregates.VAR, "col"),
        "uacmin": AggregateOp("uacmin", aggregates.MIN, "col"),
        "uacmax": AggregateOp("uacmax", aggregates.MAX, "col"),
        "uarck+": AggregateOp("uarck+", aggregates.KAHAN, "row"),
        "uarimax": AggregateOp("uarimax", aggregates.MAX_INDEX, "row"),
        "uarimin": AggregateOp("uarimin", aggregates.MIN_INDEX, "row"),
        "uatrace": AggregateOp("uatrace", aggregates.KAHAN_TRACE, "diagonal"),
        "uaktrace": AggregateOp("uaktrace", aggregates.KAHAN_TRACE, "diagonal"),
        "uacd": AggregateOp("uacd", aggregates.DISTINCT, "all"),
        "uacdap": AggregateOp("uacdap", aggregates.DISTINCT_APPROXIMATE, "all"),
        "uacdr": AggregateOp("uacdr", aggregates.DISTINCT, "row"),
        "uacdc": AggregateOp("uacdc", aggregates.DISTINCT, "col"),
        "uacdapr": AggregateOp("uacdapr", aggregates.DISTINCT_APPROXIMATE, "row"),
        "uacdapc": AggregateOp("uacdapc", aggregates.DISTINCT_APPROXIMATE, "col"),
        "unique": AggregateOp("unique", aggregates.UNIQUE, "all"),
        "uniquer": AggregateOp("uniquer", aggregates.UNIQUE, "row"),
        "uniquec": AggregateOp("uniquec", aggregates.UNIQUE, "col"),
    },
)

aggregate_ternary = Factory[AggregateOp](
    "aggregate ternary operator",
    {
        "tak+*": AggregateOp("tak+*", aggregates.KAHAN, "all", cells.TIMES),
        "tack+*": AggregateOp("tack+*", aggregates.KAHAN, "col", cells.TIMES),
    },
)

cumulative = Factory[AggregateOp](
    "cumulative operator",
    {
        "ucumk+": AggregateOp("ucumk+", aggregates.KAHAN, "col"),
        "ucum*": AggregateOp("ucum*", aggregates.PROD, "col"),
        "ucumk+*": AggregateOp("ucumk+*", aggregates.SUM_PRODUCT, "col"),
        "ucummin": AggregateOp("ucummin", aggregates.MIN, "col"),
        "ucummax": AggregateOp("ucummax", aggregates.MAX, "col"),
        "urowcumk+": AggregateOp("urowcumk+", aggregates.KAHAN, "row"),
        "ucumack+": AggregateOp("ucumack+", aggregates.KAHAN, "col"),
        "ucumac*": AggregateOp("ucumac*", aggregates.PROD, "col"),
        "ucumac+*": AggregateOp("ucumac+*", aggregates.SUM_PRODUCT, "col"),
        "ucumacmin": AggregateOp("ucumacmin", aggregates.MIN, "col"),
        "ucumacmax": AggregateOp("ucumacmax", aggregates.MAX, "col"),
        "bcumoffk+": AggregateOp("bcumoffk+", aggregates.KAHAN, "col"),
        "bcumoff*": AggregateOp("bcumoff*", aggregates.PROD, "col"),
        "bcumoff+*": AggregateOp("bcumoff+*", aggregates.SUM_PRODUCT, "col"),
        "bcumoffmin": AggregateOp("bcumoffmin", aggregates.MIN, "col"),
        "bcumoffmax": AggregateOp("bcumoffmax", aggregates.MAX, "col"),
        "browcumoffk+": AggregateOp("browcumoffk+", aggregates.KAHAN, "row"),
    },
)

partial_aggregate = Factory[Fold](
    "partial aggregate",
    {
        "ak+": aggregates.KAHAN,
        "asqk+": aggregates.KAHAN_SQ,
        "aktrace": aggregates.KAHAN_TRACE,
        "a+": aggregates.SUM,
        "a*": aggregates.PROD,
        "amean": aggregates.MEAN,
        "avar": aggregates.VAR,
        "amin": aggregates.MIN,
        "amax": aggregates.MAX,
        "arimin": aggregates.MIN_INDEX,
        "arimax": aggregates.MAX_INDEX,
    },
)

# The broadcast forms of binary opcodes, and the names that put a scalar on the left, each with its plain opcode.
PREFIXED = {
    "map+": "+",
    "map-": "-",
    "map*": "*",
    "map/": "/",
    "map%%": "%%",
    "map%/%": "%/%",
    "map^": "^",
    "map1-*": "1-*",
    "mapmin": "min",
    "mapmax": "max",
    "map==": "==",
    "map!=": "!=",
    "map<": "<",
    "map<=": "<=",
    "map>": ">",
    "map>=": ">=",
    "map&&": "&&",
    "map||": "||",
    "mapxor": "xor",
    "mapbitwAnd": "bitwAnd",
    "mapbitwOr": "bitwOr",
    "mapbitwXor": "bitwXor",
    "mapbitwShiftL": "bitwShiftL",
    "mapbitwShiftR": "bitwShiftR",
    "mapdropInvalidLength": "dropInvalidLength",
}
SCALAR_FIRST = {"s-r": "-", "so": "/"}

# For each cumulative opcode, the running aggregate that it is a step of, and the aggregate of its blocks' totals.
CUMULATIVE_PARTS: dict[str, tuple[str, str | None]] = {
    "ucumk+": ("ucumk+", "uack+"),
    "ucum*": ("ucum*", "uac*"),
    "ucumk+*": ("ucumk+*", None),
    "ucummin": ("ucummin", "uacmin"),
    "ucummax": ("ucummax", "uacmax"),
    "urowcumk+": ("urowcumk+", "uark+"),
    "ucumack+": ("ucumk+", "uack+"),
    "ucumac*": ("ucum*", "uac*"),
    "ucumac+*": ("ucumk+*", None),
    "ucumacmin": ("ucummin", "uacmin"),
    "ucumacmax": ("ucummax", "uacmax"),
    "bcumoffk+": ("ucumk+", "uack+"),
    "bcumoff*": ("ucum*", "uac*"),
    "bcumoff+*": ("ucumk+*", None),
    "bcumoffmin": ("ucummin", "uacmin"),
    "bcumoffmax": ("ucummax", "uacmax"),
    "browcumoffk+": ("urowcumk+", "uark+"),
}

DISTRIBUTED_QUATERNARY = frozenset(
    [
        "mapwsloss",
        "mapwdivmm",
        "mapwcemm",
        "redwsloss",
        "redwdivmm",
        "redwcemm",
        "mapwsigmoid",
        "redwsigmoid",
        "mapwumm",
        "redwumm",
    ]
)
