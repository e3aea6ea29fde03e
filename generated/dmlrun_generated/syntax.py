# Generated from spec/ by `make generate`. Do not edit.
"""A parse function for each way that a back end and dialect write a layout."""

from dmlrun_generated import layouts
from dmlrun_runtime.instructions.fields import Fields
from dmlrun_runtime.instructions.model import Syntax


def parse_aggregate_unary_cp_34(fields: Fields) -> layouts.AggregateUnary:
    count = len(fields)
    if count == 2:
        return layouts.AggregateUnary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.AggregateUnary(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    raise fields.wrong_count("2 or 3")


_AGGREGATE_UNARY_CP_34_USAGE = "x, out, [threads]"
AGGREGATE_UNARY_CP_34 = Syntax("AggregateUnary", parse_aggregate_unary_cp_34, _AGGREGATE_UNARY_CP_34_USAGE)


def parse_aggregate_unary_spark_34(fields: Fields) -> layouts.AggregateUnary:
    count = len(fields)
    if count == 3:
        return layouts.AggregateUnary(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            blocks=fields.choice(2, "blocks", ("NONE", "SINGLE_BLOCK", "MULTI_BLOCK")),
        )
    raise fields.wrong_count("3")


_AGGREGATE_UNARY_SPARK_34_USAGE = "x, out, NONE|SINGLE_BLOCK|MULTI_BLOCK"
AGGREGATE_UNARY_SPARK_34 = Syntax("AggregateUnary", parse_aggregate_unary_spark_34, _AGGREGATE_UNARY_SPARK_34_USAGE)
AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH = Syntax(
    "AggregateUnarySketch", parse_aggregate_unary_spark_34, _AGGREGATE_UNARY_SPARK_34_USAGE
)


def parse_aggregate_unary_gpu_34(fields: Fields) -> layouts.AggregateUnary:
    count = len(fields)
    if count == 2:
        return layouts.AggregateUnary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.AggregateUnary(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), spare=fields.word(2, "spare")
        )
    raise fields.wrong_count("2 or 3")


_AGGREGATE_UNARY_GPU_34_USAGE = "x, out, [spare]"
AGGREGATE_UNARY_GPU_34 = Syntax("AggregateUnary", parse_aggregate_unary_gpu_34, _AGGREGATE_UNARY_GPU_34_USAGE)


def parse_aggregate_unary_fed_34(fields: Fields) -> layouts.AggregateUnary:
    count = len(fields)
    if count == 2:
        return layouts.AggregateUnary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.AggregateUnary(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 4:
        return layouts.AggregateUnary(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            placement=fields.choice(3, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("2, 3 or 4")


_AGGREGATE_UNARY_FED_34_USAGE = "x, out, [threads], [FOUT|LOUT|NONE]"
AGGREGATE_UNARY_FED_34 = Syntax("AggregateUnary", parse_aggregate_unary_fed_34, _AGGREGATE_UNARY_FED_34_USAGE)


def parse_aggregate_unary_cp_file_34(fields: Fields) -> layouts.AggregateUnary:
    count = len(fields)
    if count == 2:
        return layouts.AggregateUnary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    raise fields.wrong_count("2")


_AGGREGATE_UNARY_CP_FILE_34_USAGE = "x, out"
AGGREGATE_UNARY_CP_FILE_34 = Syntax(
    "AggregateUnary", parse_aggregate_unary_cp_file_34, _AGGREGATE_UNARY_CP_FILE_34_USAGE
)


def parse_row_index_cp_20(fields: Fields) -> layouts.RowIndex:
    count = len(fields)
    if count == 2:
        return layouts.RowIndex(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.RowIndex(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    raise fields.wrong_count("2 or 3")


_ROW_INDEX_CP_20_USAGE = "x, out, [threads]"
ROW_INDEX_CP_20_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_row_index_cp_20, _ROW_INDEX_CP_20_USAGE)


def parse_row_index_cp_34(fields: Fields) -> layouts.RowIndex:
    count = len(fields)
    if count == 2:
        return layouts.RowIndex(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.RowIndex(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 4:
        return layouts.RowIndex(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            picks=fields.integer(3, "picks"),
        )
    raise fields.wrong_count("2, 3 or 4")


_ROW_INDEX_CP_34_USAGE = "x, out, [threads], [picks]"
ROW_INDEX_CP_34_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_row_index_cp_34, _ROW_INDEX_CP_34_USAGE)


def parse_row_index_spark_34(fields: Fields) -> layouts.RowIndex:
    count = len(fields)
    if count == 3:
        return layouts.RowIndex(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            blocks=fields.choice(2, "blocks", ("NONE", "SINGLE_BLOCK", "MULTI_BLOCK")),
        )
    raise fields.wrong_count("3")


_ROW_INDEX_SPARK_34_USAGE = "x, out, NONE|SINGLE_BLOCK|MULTI_BLOCK"
ROW_INDEX_SPARK_34_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_row_index_spark_34, _ROW_INDEX_SPARK_34_USAGE)


def parse_row_index_fed_34(fields: Fields) -> layouts.RowIndex:
    count = len(fields)
    if count == 2:
        return layouts.RowIndex(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.RowIndex(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 4:
        return layouts.RowIndex(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            placement=fields.choice(3, "placement", ("FOUT", "LOUT", "NONE")),
        )
    if count == 5:
        return layouts.RowIndex(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            picks=fields.integer(3, "picks"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("2, 3, 4 or 5")


_ROW_INDEX_FED_34_USAGE = "x, out, [threads], [FOUT|LOUT|NONE]; or x, out, threads, picks, FOUT|LOUT|NONE"
ROW_INDEX_FED_34_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_row_index_fed_34, _ROW_INDEX_FED_34_USAGE)


def parse_row_index_cp_file_34(fields: Fields) -> layouts.RowIndex:
    count = len(fields)
    if count == 2:
        return layouts.RowIndex(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    raise fields.wrong_count("2")


_ROW_INDEX_CP_FILE_34_USAGE = "x, out"
ROW_INDEX_CP_FILE_34_AS_AGGREGATE_UNARY = Syntax(
    "AggregateUnary", parse_row_index_cp_file_34, _ROW_INDEX_CP_FILE_34_USAGE
)


def parse_aggregate_ternary_cp_34(fields: Fields) -> layouts.AggregateTernary:
    count = len(fields)
    if count == 4:
        return layouts.AggregateTernary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.AggregateTernary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_AGGREGATE_TERNARY_CP_34_USAGE = "first, second, third, out, [threads]"
AGGREGATE_TERNARY_CP_34 = Syntax("AggregateTernary", parse_aggregate_ternary_cp_34, _AGGREGATE_TERNARY_CP_34_USAGE)


def parse_aggregate_ternary_cp_file_34(fields: Fields) -> layouts.AggregateTernary:
    count = len(fields)
    if count == 4:
        return layouts.AggregateTernary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_AGGREGATE_TERNARY_CP_FILE_34_USAGE = "first, second, third, out"
AGGREGATE_TERNARY_CP_FILE_34 = Syntax(
    "AggregateTernary", parse_aggregate_ternary_cp_file_34, _AGGREGATE_TERNARY_CP_FILE_34_USAGE
)


def parse_aggregate_ternary_fed_34(fields: Fields) -> layouts.AggregateTernary:
    count = len(fields)
    if count == 4:
        return layouts.AggregateTernary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.AggregateTernary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    if count == 6:
        return layouts.AggregateTernary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
            placement=fields.choice(5, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("4, 5 or 6")


_AGGREGATE_TERNARY_FED_34_USAGE = "first, second, third, out, [threads], [FOUT|LOUT|NONE]"
AGGREGATE_TERNARY_FED_34 = Syntax("AggregateTernary", parse_aggregate_ternary_fed_34, _AGGREGATE_TERNARY_FED_34_USAGE)


def parse_binary_cp_20(fields: Fields) -> layouts.Binary:
    count = len(fields)
    if count == 3:
        return layouts.Binary(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_BINARY_CP_20_USAGE = "left, right, out"
BINARY_CP_20 = Syntax("Binary", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_ARITHMETIC_BINARY = Syntax("ArithmeticBinary", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_BUILTIN_BINARY = Syntax("BuiltinBinary", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_RELATIONAL_BINARY = Syntax("RelationalBinary", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_RMM = Syntax("RMM", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_PMAPMM = Syntax("PMAPMM", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_Q_PICK = Syntax("QPick", parse_binary_cp_20, _BINARY_CP_20_USAGE)
BINARY_CP_20_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_binary_cp_20, _BINARY_CP_20_USAGE)


def parse_binary_cp_34(fields: Fields) -> layouts.Binary:
    count = len(fields)
    if count == 3:
        return layouts.Binary(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.Binary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.Binary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            in_place=fields.word(4, "in_place"),
        )
    raise fields.wrong_count("3, 4 or 5")


_BINARY_CP_34_USAGE = "left, right, out, [threads], [in_place]"
BINARY_CP_34 = Syntax("Binary", parse_binary_cp_34, _BINARY_CP_34_USAGE)
BINARY_CP_34_AS_UNION = Syntax("Union", parse_binary_cp_34, _BINARY_CP_34_USAGE)
BINARY_CP_34_AS_QUANTIZE_COMPRESSION = Syntax("QuantizeCompression", parse_binary_cp_34, _BINARY_CP_34_USAGE)
BINARY_CP_34_AS_Q_PICK = Syntax("QPick", parse_binary_cp_34, _BINARY_CP_34_USAGE)
BINARY_CP_34_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_binary_cp_34, _BINARY_CP_34_USAGE)


def parse_binary_fed_34(fields: Fields) -> layouts.Binary:
    count = len(fields)
    if count == 3:
        return layouts.Binary(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.Binary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.Binary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("3, 4 or 5")


_BINARY_FED_34_USAGE = "left, right, out, [threads], [FOUT|LOUT|NONE]"
BINARY_FED_34 = Syntax("Binary", parse_binary_fed_34, _BINARY_FED_34_USAGE)


def parse_logarithm_cp_34(fields: Fields) -> layouts.Logarithm:
    count = len(fields)
    if count == 2:
        return layouts.Logarithm(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3 and fields.is_integer(2):
        return layouts.Logarithm(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 3:
        return layouts.Logarithm(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4 and fields.is_integer(2):
        return layouts.Logarithm(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            in_place=fields.boolean(3, "in_place"),
        )
    if count == 4:
        return layouts.Logarithm(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("2, 3 or 4")


_LOGARITHM_CP_34_USAGE = "x, out, [threads], [in_place]; or left, right, out, [threads]"
LOGARITHM_CP_34_AS_BUILTIN = Syntax("Builtin", parse_logarithm_cp_34, _LOGARITHM_CP_34_USAGE)


def parse_logarithm_spark_34(fields: Fields) -> layouts.Logarithm:
    count = len(fields)
    if count == 2:
        return layouts.Logarithm(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.Logarithm(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("2 or 3")


_LOGARITHM_SPARK_34_USAGE = "x, out; or left, right, out"
LOGARITHM_SPARK_34_AS_BUILTIN = Syntax("Builtin", parse_logarithm_spark_34, _LOGARITHM_SPARK_34_USAGE)


def parse_logarithm_gpu_34(fields: Fields) -> layouts.Logarithm:
    count = len(fields)
    if count == 2:
        return layouts.Logarithm(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    raise fields.wrong_count("2")


_LOGARITHM_GPU_34_USAGE = "x, out"
LOGARITHM_GPU_34_AS_BUILTIN_UNARY = Syntax("BuiltinUnary", parse_logarithm_gpu_34, _LOGARITHM_GPU_34_USAGE)


def parse_unary_cp_34(fields: Fields) -> layouts.Unary:
    count = len(fields)
    if count == 2:
        return layouts.Unary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.Unary(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 4:
        return layouts.Unary(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            in_place=fields.boolean(3, "in_place"),
        )
    raise fields.wrong_count("2, 3 or 4")


_UNARY_CP_34_USAGE = "x, out, [threads], [in_place]"
UNARY_CP_34 = Syntax("Unary", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_VARIABLE = Syntax("Variable", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_REORG = Syntax("Reorg", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_DE_COMPRESSION = Syntax("DeCompression", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_TEE = Syntax("Tee", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_PREFETCH = Syntax("Prefetch", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_LOCAL = Syntax("Local", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_BROADCAST = Syntax("Broadcast", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_TRIG_REMOTE = Syntax("TrigRemote", parse_unary_cp_34, _UNARY_CP_34_USAGE)
UNARY_CP_34_AS_EVICT_LINEAGE_CACHE = Syntax("EvictLineageCache", parse_unary_cp_34, _UNARY_CP_34_USAGE)


def parse_unary_cp_file_34(fields: Fields) -> layouts.Unary:
    count = len(fields)
    if count == 2:
        return layouts.Unary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    raise fields.wrong_count("2")


_UNARY_CP_FILE_34_USAGE = "x, out"
UNARY_CP_FILE_34 = Syntax("Unary", parse_unary_cp_file_34, _UNARY_CP_FILE_34_USAGE)
UNARY_CP_FILE_34_AS_BUILTIN_UNARY = Syntax("BuiltinUnary", parse_unary_cp_file_34, _UNARY_CP_FILE_34_USAGE)
UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE = Syntax("CumsumAggregate", parse_unary_cp_file_34, _UNARY_CP_FILE_34_USAGE)
UNARY_CP_FILE_34_AS_CAST = Syntax("Cast", parse_unary_cp_file_34, _UNARY_CP_FILE_34_USAGE)
UNARY_CP_FILE_34_AS_REORG = Syntax("Reorg", parse_unary_cp_file_34, _UNARY_CP_FILE_34_USAGE)
UNARY_CP_FILE_34_AS_DE_COMPRESSION = Syntax("DeCompression", parse_unary_cp_file_34, _UNARY_CP_FILE_34_USAGE)


def parse_unary_ooc_34(fields: Fields) -> layouts.Unary:
    count = len(fields)
    if count == 2:
        return layouts.Unary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.Unary(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    raise fields.wrong_count("2 or 3")


_UNARY_OOC_34_USAGE = "x, out, [threads]"
UNARY_OOC_34 = Syntax("Unary", parse_unary_ooc_34, _UNARY_OOC_34_USAGE)
UNARY_OOC_34_AS_REORG = Syntax("Reorg", parse_unary_ooc_34, _UNARY_OOC_34_USAGE)
UNARY_OOC_34_AS_TEE = Syntax("Tee", parse_unary_ooc_34, _UNARY_OOC_34_USAGE)


def parse_ternary_cp_20(fields: Fields) -> layouts.Ternary:
    count = len(fields)
    if count == 4:
        return layouts.Ternary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_TERNARY_CP_20_USAGE = "first, second, third, out"
TERNARY_CP_20 = Syntax("Ternary", parse_ternary_cp_20, _TERNARY_CP_20_USAGE)
TERNARY_CP_20_AS_ARITHMETIC_BINARY = Syntax("ArithmeticBinary", parse_ternary_cp_20, _TERNARY_CP_20_USAGE)
TERNARY_CP_20_AS_BINARY = Syntax("Binary", parse_ternary_cp_20, _TERNARY_CP_20_USAGE)
TERNARY_CP_20_AS_RAND = Syntax("Rand", parse_ternary_cp_20, _TERNARY_CP_20_USAGE)


def parse_ternary_cp_34(fields: Fields) -> layouts.Ternary:
    count = len(fields)
    if count == 4:
        return layouts.Ternary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.Ternary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_TERNARY_CP_34_USAGE = "first, second, third, out, [threads]"
TERNARY_CP_34 = Syntax("Ternary", parse_ternary_cp_34, _TERNARY_CP_34_USAGE)
TERNARY_CP_34_AS_RAND = Syntax("Rand", parse_ternary_cp_34, _TERNARY_CP_34_USAGE)


def parse_ternary_fed_34(fields: Fields) -> layouts.Ternary:
    count = len(fields)
    if count == 4:
        return layouts.Ternary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.Ternary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    if count == 6:
        return layouts.Ternary(
            first=fields.operand(0, "first"),
            second=fields.operand(1, "second"),
            third=fields.operand(2, "third"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
            placement=fields.choice(5, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("4, 5 or 6")


_TERNARY_FED_34_USAGE = "first, second, third, out, [threads], [FOUT|LOUT|NONE]"
TERNARY_FED_34 = Syntax("Ternary", parse_ternary_fed_34, _TERNARY_FED_34_USAGE)


def parse_nary(fields: Fields) -> layouts.Nary:
    count = len(fields)
    if count >= 1:
        return layouts.Nary(
            inputs=tuple(fields.operand(at, "inputs") for at in range(count - 1)), out=fields.result(-1, "out")
        )
    raise fields.wrong_count("at least 1")


_NARY_USAGE = "[inputs...], out"
NARY_AS_BUILTIN_NARY = Syntax("BuiltinNary", parse_nary, _NARY_USAGE)


def parse_outer(fields: Fields) -> layouts.Outer:
    count = len(fields)
    if count == 4:
        return layouts.Outer(
            operator=fields.word(0, "operator"),
            left=fields.operand(1, "left"),
            right=fields.operand(2, "right"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_OUTER_USAGE = "operator, left, right, out"
OUTER_AS_BINARY = Syntax("Binary", parse_outer, _OUTER_USAGE)


def parse_similar_rows(fields: Fields) -> layouts.SimilarRows:
    count = len(fields)
    if count == 4:
        return layouts.SimilarRows(
            x=fields.operand(0, "x"),
            features=fields.operand(1, "features"),
            thresholds=fields.operand(2, "thresholds"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_SIMILAR_ROWS_USAGE = "x, features, thresholds, out"
SIMILAR_ROWS_AS_TERNARY = Syntax("Ternary", parse_similar_rows, _SIMILAR_ROWS_USAGE)


def parse_outer_chain(fields: Fields) -> layouts.OuterChain:
    count = len(fields)
    if count == 5:
        return layouts.OuterChain(
            aggregate=fields.word(0, "aggregate"),
            operator=fields.word(1, "operator"),
            left=fields.operand(2, "left"),
            right=fields.operand(3, "right"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_OUTER_CHAIN_USAGE = "aggregate, operator, left, right, out"
OUTER_CHAIN_AS_UAGG_OUTER_CHAIN = Syntax("UaggOuterChain", parse_outer_chain, _OUTER_CHAIN_USAGE)


def parse_map_binary(fields: Fields) -> layouts.MapBinary:
    count = len(fields)
    if count == 5:
        return layouts.MapBinary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            side=fields.choice(3, "side", ("LEFT", "RIGHT")),
            vector=fields.word(4, "vector"),
        )
    raise fields.wrong_count("5")


_MAP_BINARY_USAGE = "left, right, out, LEFT|RIGHT, vector"
MAP_BINARY_AS_BINARY = Syntax("Binary", parse_map_binary, _MAP_BINARY_USAGE)


def parse_left_index_spark_34(fields: Fields) -> layouts.LeftIndex:
    count = len(fields)
    if count == 8:
        return layouts.LeftIndex(
            x=fields.operand(0, "x"),
            value=fields.operand(1, "value"),
            first_row=fields.operand(2, "first_row"),
            last_row=fields.operand(3, "last_row"),
            first_col=fields.operand(4, "first_col"),
            last_col=fields.operand(5, "last_col"),
            out=fields.result(6, "out"),
            cached=fields.word(7, "cached"),
        )
    raise fields.wrong_count("8")


_LEFT_INDEX_SPARK_34_USAGE = "x, value, first_row, last_row, first_col, last_col, out, cached"
LEFT_INDEX_SPARK_34_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_left_index_spark_34, _LEFT_INDEX_SPARK_34_USAGE)


def parse_map_product_cp_34(fields: Fields) -> layouts.MapProduct:
    count = len(fields)
    if count == 6:
        return layouts.MapProduct(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            side=fields.word(3, "side"),
            empty_blocks=fields.boolean(4, "empty_blocks"),
            blocks=fields.word(5, "blocks"),
        )
    raise fields.wrong_count("6")


_MAP_PRODUCT_CP_34_USAGE = "left, right, out, side, empty_blocks, blocks"
MAP_PRODUCT_CP_34_AS_MAPMM = Syntax("MAPMM", parse_map_product_cp_34, _MAP_PRODUCT_CP_34_USAGE)


def parse_map_product_ooc_34(fields: Fields) -> layouts.MapProduct:
    count = len(fields)
    if count == 3:
        return layouts.MapProduct(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.MapProduct(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("3 or 4")


_MAP_PRODUCT_OOC_34_USAGE = "left, right, out, [threads]"
MAP_PRODUCT_OOC_34_AS_MAPMM = Syntax("MAPMM", parse_map_product_ooc_34, _MAP_PRODUCT_OOC_34_USAGE)


def parse_cross_product(fields: Fields) -> layouts.CrossProduct:
    count = len(fields)
    if count == 5:
        return layouts.CrossProduct(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            empty_blocks=fields.boolean(3, "empty_blocks"),
            blocks=fields.word(4, "blocks"),
        )
    raise fields.wrong_count("5")


_CROSS_PRODUCT_USAGE = "left, right, out, empty_blocks, blocks"
CROSS_PRODUCT_AS_CPMM = Syntax("CPMM", parse_cross_product, _CROSS_PRODUCT_USAGE)


def parse_zip_product(fields: Fields) -> layouts.ZipProduct:
    count = len(fields)
    if count == 4:
        return layouts.ZipProduct(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            transposed=fields.boolean(3, "transposed"),
        )
    raise fields.wrong_count("4")


_ZIP_PRODUCT_USAGE = "left, right, out, transposed"
ZIP_PRODUCT_AS_ZIPMM = Syntax("ZIPMM", parse_zip_product, _ZIP_PRODUCT_USAGE)


def parse_self_product_cp_file_34(fields: Fields) -> layouts.SelfProduct:
    count = len(fields)
    if count == 3:
        return layouts.SelfProduct(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), side=fields.choice(2, "side", ("LEFT", "RIGHT"))
        )
    raise fields.wrong_count("3")


_SELF_PRODUCT_CP_FILE_34_USAGE = "x, out, LEFT|RIGHT"
SELF_PRODUCT_CP_FILE_34_AS_TSMM2 = Syntax("TSMM2", parse_self_product_cp_file_34, _SELF_PRODUCT_CP_FILE_34_USAGE)
SELF_PRODUCT_CP_FILE_34_AS_TSMM = Syntax("TSMM", parse_self_product_cp_file_34, _SELF_PRODUCT_CP_FILE_34_USAGE)
SELF_PRODUCT_CP_FILE_34_AS_MMTSJ = Syntax("MMTSJ", parse_self_product_cp_file_34, _SELF_PRODUCT_CP_FILE_34_USAGE)


def parse_chain_cp_file_34(fields: Fields) -> layouts.Chain:
    count = len(fields)
    if count == 4:
        return layouts.Chain(
            x=fields.operand(0, "x"),
            v=fields.operand(1, "v"),
            out=fields.result(2, "out"),
            kind=fields.choice(3, "kind", ("XtXv", "XtwXv", "XtXvy")),
        )
    if count == 5:
        return layouts.Chain(
            x=fields.operand(0, "x"),
            v=fields.operand(1, "v"),
            w=fields.operand(2, "w"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("XtXv", "XtwXv", "XtXvy")),
        )
    raise fields.wrong_count("4 or 5")


_CHAIN_CP_FILE_34_USAGE = "x, v, [w], out, XtXv|XtwXv|XtXvy"
CHAIN_CP_FILE_34_AS_MAPMMCHAIN = Syntax("MAPMMCHAIN", parse_chain_cp_file_34, _CHAIN_CP_FILE_34_USAGE)


def parse_append_cp_34(fields: Fields) -> layouts.Append:
    count = len(fields)
    if count == 5:
        return layouts.Append(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            offset=fields.operand(2, "offset"),
            out=fields.result(3, "out"),
            by_column=fields.boolean(4, "by_column"),
        )
    raise fields.wrong_count("5")


_APPEND_CP_34_USAGE = "left, right, offset, out, by_column"
APPEND_CP_34_AS_M_APPEND = Syntax("MAppend", parse_append_cp_34, _APPEND_CP_34_USAGE)
APPEND_CP_34_AS_G_ALIGNED_APPEND = Syntax("GAlignedAppend", parse_append_cp_34, _APPEND_CP_34_USAGE)
APPEND_CP_34 = Syntax("Append", parse_append_cp_34, _APPEND_CP_34_USAGE)


def parse_reduce_append(fields: Fields) -> layouts.ReduceAppend:
    count = len(fields)
    if count == 4:
        return layouts.ReduceAppend(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            by_column=fields.boolean(3, "by_column"),
        )
    raise fields.wrong_count("4")


_REDUCE_APPEND_USAGE = "left, right, out, by_column"
REDUCE_APPEND_AS_R_APPEND = Syntax("RAppend", parse_reduce_append, _REDUCE_APPEND_USAGE)


def parse_general_append(fields: Fields) -> layouts.GeneralAppend:
    count = len(fields)
    if count == 6:
        return layouts.GeneralAppend(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            offset=fields.operand(2, "offset"),
            right_size=fields.operand(3, "right_size"),
            out=fields.result(4, "out"),
            by_column=fields.boolean(5, "by_column"),
        )
    raise fields.wrong_count("6")


_GENERAL_APPEND_USAGE = "left, right, offset, right_size, out, by_column"
GENERAL_APPEND_AS_G_APPEND = Syntax("GAppend", parse_general_append, _GENERAL_APPEND_USAGE)


def parse_map_grouped(fields: Fields) -> layouts.MapGrouped:
    count = len(fields)
    if count == 5:
        return layouts.MapGrouped(
            target=fields.operand(0, "target"),
            groups=fields.operand(1, "groups"),
            out=fields.result(2, "out"),
            ngroups=fields.operand(3, "ngroups"),
            cached=fields.word(4, "cached"),
        )
    raise fields.wrong_count("5")


_MAP_GROUPED_USAGE = "target, groups, out, ngroups, cached"
MAP_GROUPED_AS_PARAMETERIZED_BUILTIN = Syntax("ParameterizedBuiltin", parse_map_grouped, _MAP_GROUPED_USAGE)


def parse_weighted_spark_34(fields: Fields) -> layouts.Weighted:
    count = len(fields)
    if count == 6:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
        )
    if count == 7:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
            cache_u=fields.boolean(6, "cache_u"),
        )
    if count == 8:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
            cache_u=fields.boolean(6, "cache_u"),
            cache_v=fields.boolean(7, "cache_v"),
        )
    raise fields.wrong_count("6, 7 or 8")


_WEIGHTED_SPARK_34_USAGE = "x, u, v, w, out, kind, [cache_u], [cache_v]"
WEIGHTED_SPARK_34_AS_QUATERNARY = Syntax("Quaternary", parse_weighted_spark_34, _WEIGHTED_SPARK_34_USAGE)


def parse_weighted_sigmoid_spark_34(fields: Fields) -> layouts.WeightedSigmoid:
    count = len(fields)
    if count == 5:
        return layouts.WeightedSigmoid(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("BASIC", "LOG", "MINUS", "LOG_MINUS")),
        )
    if count == 6:
        return layouts.WeightedSigmoid(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("BASIC", "LOG", "MINUS", "LOG_MINUS")),
            cache_u=fields.boolean(5, "cache_u"),
        )
    if count == 7:
        return layouts.WeightedSigmoid(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("BASIC", "LOG", "MINUS", "LOG_MINUS")),
            cache_u=fields.boolean(5, "cache_u"),
            cache_v=fields.boolean(6, "cache_v"),
        )
    raise fields.wrong_count("5, 6 or 7")


_WEIGHTED_SIGMOID_SPARK_34_USAGE = "x, u, v, out, kind, [cache_u], [cache_v]"
WEIGHTED_SIGMOID_SPARK_34_AS_QUATERNARY = Syntax(
    "Quaternary", parse_weighted_sigmoid_spark_34, _WEIGHTED_SIGMOID_SPARK_34_USAGE
)


def parse_weighted_unary_spark_34(fields: Fields) -> layouts.WeightedUnary:
    count = len(fields)
    if count == 6:
        return layouts.WeightedUnary(
            operator=fields.word(0, "operator"),
            x=fields.operand(1, "x"),
            u=fields.operand(2, "u"),
            v=fields.operand(3, "v"),
            out=fields.result(4, "out"),
            kind=fields.choice(5, "kind", ("MULT", "DIV")),
        )
    if count == 7:
        return layouts.WeightedUnary(
            operator=fields.word(0, "operator"),
            x=fields.operand(1, "x"),
            u=fields.operand(2, "u"),
            v=fields.operand(3, "v"),
            out=fields.result(4, "out"),
            kind=fields.choice(5, "kind", ("MULT", "DIV")),
            cache_u=fields.boolean(6, "cache_u"),
        )
    if count == 8:
        return layouts.WeightedUnary(
            operator=fields.word(0, "operator"),
            x=fields.operand(1, "x"),
            u=fields.operand(2, "u"),
            v=fields.operand(3, "v"),
            out=fields.result(4, "out"),
            kind=fields.choice(5, "kind", ("MULT", "DIV")),
            cache_u=fields.boolean(6, "cache_u"),
            cache_v=fields.boolean(7, "cache_v"),
        )
    raise fields.wrong_count("6, 7 or 8")


_WEIGHTED_UNARY_SPARK_34_USAGE = "operator, x, u, v, out, MULT|DIV, [cache_u], [cache_v]"
WEIGHTED_UNARY_SPARK_34_AS_QUATERNARY = Syntax(
    "Quaternary", parse_weighted_unary_spark_34, _WEIGHTED_UNARY_SPARK_34_USAGE
)


def parse_cumulative_offset(fields: Fields) -> layouts.CumulativeOffset:
    count = len(fields)
    if count == 5:
        return layouts.CumulativeOffset(
            x=fields.operand(0, "x"),
            offsets=fields.operand(1, "offsets"),
            out=fields.result(2, "out"),
            initial=fields.number(3, "initial"),
            broadcast=fields.boolean(4, "broadcast"),
        )
    raise fields.wrong_count("5")


_CUMULATIVE_OFFSET_USAGE = "x, offsets, out, initial, broadcast"
CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET = Syntax("CumsumOffset", parse_cumulative_offset, _CUMULATIVE_OFFSET_USAGE)


def parse_binary_aggregate_chain(fields: Fields) -> layouts.BinaryAggregateChain:
    count = len(fields)
    if count == 4:
        return layouts.BinaryAggregateChain(
            operator=fields.word(0, "operator"),
            aggregate=fields.word(1, "aggregate"),
            x=fields.operand(2, "x"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_BINARY_AGGREGATE_CHAIN_USAGE = "operator, aggregate, x, out"
BINARY_AGGREGATE_CHAIN_AS_BIN_UAGG_CHAIN = Syntax(
    "BinUaggChain", parse_binary_aggregate_chain, _BINARY_AGGREGATE_CHAIN_USAGE
)


def parse_reblock(fields: Fields) -> layouts.Reblock:
    count = len(fields)
    if count == 4:
        return layouts.Reblock(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            blocksize=fields.integer(2, "blocksize"),
            empty_blocks=fields.boolean(3, "empty_blocks"),
        )
    raise fields.wrong_count("4")


_REBLOCK_USAGE = "x, out, blocksize, empty_blocks"
REBLOCK = Syntax("Reblock", parse_reblock, _REBLOCK_USAGE)


def parse_csv_reblock(fields: Fields) -> layouts.CsvReblock:
    count = len(fields)
    if count == 7:
        return layouts.CsvReblock(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            blocksize=fields.integer(2, "blocksize"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            fill=fields.boolean(5, "fill"),
            default=fields.number(6, "default"),
        )
    if count == 8:
        return layouts.CsvReblock(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            blocksize=fields.integer(2, "blocksize"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            fill=fields.boolean(5, "fill"),
            default=fields.number(6, "default"),
            na_strings=fields.word(7, "na_strings"),
        )
    raise fields.wrong_count("7 or 8")


_CSV_REBLOCK_USAGE = "x, out, blocksize, header, sep, fill, default, [na_strings]"
CSV_REBLOCK_AS_CSV_REBLOCK = Syntax("CSVReblock", parse_csv_reblock, _CSV_REBLOCK_USAGE)


def parse_libsvm_reblock(fields: Fields) -> layouts.LibsvmReblock:
    count = len(fields)
    if count == 5:
        return layouts.LibsvmReblock(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            blocksize=fields.integer(2, "blocksize"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
        )
    raise fields.wrong_count("5")


_LIBSVM_REBLOCK_USAGE = "x, out, blocksize, sep, index_sep"
LIBSVM_REBLOCK_AS_LIBSVM_REBLOCK = Syntax("LIBSVMReblock", parse_libsvm_reblock, _LIBSVM_REBLOCK_USAGE)


def parse_checkpoint(fields: Fields) -> layouts.Checkpoint:
    count = len(fields)
    if count == 3:
        return layouts.Checkpoint(x=fields.operand(0, "x"), out=fields.result(1, "out"), level=fields.word(2, "level"))
    raise fields.wrong_count("3")


_CHECKPOINT_USAGE = "x, out, level"
CHECKPOINT = Syntax("Checkpoint", parse_checkpoint, _CHECKPOINT_USAGE)


def parse_convolution_cp_34(fields: Fields) -> layouts.Convolution:
    count = len(fields)
    if count == 15:
        return layouts.Convolution(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            stride_h=fields.operand(2, "stride_h"),
            stride_w=fields.operand(3, "stride_w"),
            pad_h=fields.operand(4, "pad_h"),
            pad_w=fields.operand(5, "pad_w"),
            images=fields.operand(6, "images"),
            channels=fields.operand(7, "channels"),
            height=fields.operand(8, "height"),
            width=fields.operand(9, "width"),
            filters=fields.operand(10, "filters"),
            filter_channels=fields.operand(11, "filter_channels"),
            filter_h=fields.operand(12, "filter_h"),
            filter_w=fields.operand(13, "filter_w"),
            out=fields.result(14, "out"),
        )
    if count == 16:
        return layouts.Convolution(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            stride_h=fields.operand(2, "stride_h"),
            stride_w=fields.operand(3, "stride_w"),
            pad_h=fields.operand(4, "pad_h"),
            pad_w=fields.operand(5, "pad_w"),
            images=fields.operand(6, "images"),
            channels=fields.operand(7, "channels"),
            height=fields.operand(8, "height"),
            width=fields.operand(9, "width"),
            filters=fields.operand(10, "filters"),
            filter_channels=fields.operand(11, "filter_channels"),
            filter_h=fields.operand(12, "filter_h"),
            filter_w=fields.operand(13, "filter_w"),
            out=fields.result(14, "out"),
            threads=fields.integer(15, "threads"),
        )
    if count == 17:
        return layouts.Convolution(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            stride_h=fields.operand(2, "stride_h"),
            stride_w=fields.operand(3, "stride_w"),
            pad_h=fields.operand(4, "pad_h"),
            pad_w=fields.operand(5, "pad_w"),
            images=fields.operand(6, "images"),
            channels=fields.operand(7, "channels"),
            height=fields.operand(8, "height"),
            width=fields.operand(9, "width"),
            filters=fields.operand(10, "filters"),
            filter_channels=fields.operand(11, "filter_channels"),
            filter_h=fields.operand(12, "filter_h"),
            filter_w=fields.operand(13, "filter_w"),
            out=fields.result(14, "out"),
            threads=fields.integer(15, "threads"),
            memory=fields.number(16, "memory"),
        )
    raise fields.wrong_count("15, 16 or 17")


_CONVOLUTION_CP_34_USAGE = "left, right, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out, [threads], [memory]"
CONVOLUTION_CP_34_AS_DNN = Syntax("Dnn", parse_convolution_cp_34, _CONVOLUTION_CP_34_USAGE)


def parse_convolution_cp_file_34(fields: Fields) -> layouts.Convolution:
    count = len(fields)
    if count == 15:
        return layouts.Convolution(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            stride_h=fields.operand(2, "stride_h"),
            stride_w=fields.operand(3, "stride_w"),
            pad_h=fields.operand(4, "pad_h"),
            pad_w=fields.operand(5, "pad_w"),
            images=fields.operand(6, "images"),
            channels=fields.operand(7, "channels"),
            height=fields.operand(8, "height"),
            width=fields.operand(9, "width"),
            filters=fields.operand(10, "filters"),
            filter_channels=fields.operand(11, "filter_channels"),
            filter_h=fields.operand(12, "filter_h"),
            filter_w=fields.operand(13, "filter_w"),
            out=fields.result(14, "out"),
        )
    raise fields.wrong_count("15")


_CONVOLUTION_CP_FILE_34_USAGE = "left, right, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out"
CONVOLUTION_CP_FILE_34_AS_DNN = Syntax("Dnn", parse_convolution_cp_file_34, _CONVOLUTION_CP_FILE_34_USAGE)


def parse_convolution_gpu_34(fields: Fields) -> layouts.Convolution:
    count = len(fields)
    if count == 16:
        return layouts.Convolution(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            stride_h=fields.operand(2, "stride_h"),
            stride_w=fields.operand(3, "stride_w"),
            pad_h=fields.operand(4, "pad_h"),
            pad_w=fields.operand(5, "pad_w"),
            images=fields.operand(6, "images"),
            channels=fields.operand(7, "channels"),
            height=fields.operand(8, "height"),
            width=fields.operand(9, "width"),
            filters=fields.operand(10, "filters"),
            filter_channels=fields.operand(11, "filter_channels"),
            filter_h=fields.operand(12, "filter_h"),
            filter_w=fields.operand(13, "filter_w"),
            out=fields.result(14, "out"),
            memory=fields.number(15, "memory"),
        )
    raise fields.wrong_count("16")


_CONVOLUTION_GPU_34_USAGE = "left, right, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out, memory"
CONVOLUTION_GPU_34_AS_DNN = Syntax("Dnn", parse_convolution_gpu_34, _CONVOLUTION_GPU_34_USAGE)


def parse_biased_convolution_cp_34(fields: Fields) -> layouts.BiasedConvolution:
    count = len(fields)
    if count == 16:
        return layouts.BiasedConvolution(
            left=fields.operand(0, "left"),
            bias=fields.operand(1, "bias"),
            right=fields.operand(2, "right"),
            stride_h=fields.operand(3, "stride_h"),
            stride_w=fields.operand(4, "stride_w"),
            pad_h=fields.operand(5, "pad_h"),
            pad_w=fields.operand(6, "pad_w"),
            images=fields.operand(7, "images"),
            channels=fields.operand(8, "channels"),
            height=fields.operand(9, "height"),
            width=fields.operand(10, "width"),
            filters=fields.operand(11, "filters"),
            filter_channels=fields.operand(12, "filter_channels"),
            filter_h=fields.operand(13, "filter_h"),
            filter_w=fields.operand(14, "filter_w"),
            out=fields.result(15, "out"),
        )
    if count == 17:
        return layouts.BiasedConvolution(
            left=fields.operand(0, "left"),
            bias=fields.operand(1, "bias"),
            right=fields.operand(2, "right"),
            stride_h=fields.operand(3, "stride_h"),
            stride_w=fields.operand(4, "stride_w"),
            pad_h=fields.operand(5, "pad_h"),
            pad_w=fields.operand(6, "pad_w"),
            images=fields.operand(7, "images"),
            channels=fields.operand(8, "channels"),
            height=fields.operand(9, "height"),
            width=fields.operand(10, "width"),
            filters=fields.operand(11, "filters"),
            filter_channels=fields.operand(12, "filter_channels"),
            filter_h=fields.operand(13, "filter_h"),
            filter_w=fields.operand(14, "filter_w"),
            out=fields.result(15, "out"),
            threads=fields.integer(16, "threads"),
        )
    if count == 18:
        return layouts.BiasedConvolution(
            left=fields.operand(0, "left"),
            bias=fields.operand(1, "bias"),
            right=fields.operand(2, "right"),
            stride_h=fields.operand(3, "stride_h"),
            stride_w=fields.operand(4, "stride_w"),
            pad_h=fields.operand(5, "pad_h"),
            pad_w=fields.operand(6, "pad_w"),
            images=fields.operand(7, "images"),
            channels=fields.operand(8, "channels"),
            height=fields.operand(9, "height"),
            width=fields.operand(10, "width"),
            filters=fields.operand(11, "filters"),
            filter_channels=fields.operand(12, "filter_channels"),
            filter_h=fields.operand(13, "filter_h"),
            filter_w=fields.operand(14, "filter_w"),
            out=fields.result(15, "out"),
            threads=fields.integer(16, "threads"),
            memory=fields.number(17, "memory"),
        )
    raise fields.wrong_count("16, 17 or 18")


_BIASED_CONVOLUTION_CP_34_USAGE = "left, bias, right, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out, [threads], [memory]"
BIASED_CONVOLUTION_CP_34_AS_DNN = Syntax("Dnn", parse_biased_convolution_cp_34, _BIASED_CONVOLUTION_CP_34_USAGE)


def parse_biased_convolution_cp_file_34(fields: Fields) -> layouts.BiasedConvolution:
    count = len(fields)
    if count == 16:
        return layouts.BiasedConvolution(
            left=fields.operand(0, "left"),
            bias=fields.operand(1, "bias"),
            right=fields.operand(2, "right"),
            stride_h=fields.operand(3, "stride_h"),
            stride_w=fields.operand(4, "stride_w"),
            pad_h=fields.operand(5, "pad_h"),
            pad_w=fields.operand(6, "pad_w"),
            images=fields.operand(7, "images"),
            channels=fields.operand(8, "channels"),
            height=fields.operand(9, "height"),
            width=fields.operand(10, "width"),
            filters=fields.operand(11, "filters"),
            filter_channels=fields.operand(12, "filter_channels"),
            filter_h=fields.operand(13, "filter_h"),
            filter_w=fields.operand(14, "filter_w"),
            out=fields.result(15, "out"),
        )
    raise fields.wrong_count("16")


_BIASED_CONVOLUTION_CP_FILE_34_USAGE = "left, bias, right, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out"
BIASED_CONVOLUTION_CP_FILE_34_AS_DNN = Syntax(
    "Dnn", parse_biased_convolution_cp_file_34, _BIASED_CONVOLUTION_CP_FILE_34_USAGE
)


def parse_biased_convolution_gpu_34(fields: Fields) -> layouts.BiasedConvolution:
    count = len(fields)
    if count == 17:
        return layouts.BiasedConvolution(
            left=fields.operand(0, "left"),
            bias=fields.operand(1, "bias"),
            right=fields.operand(2, "right"),
            stride_h=fields.operand(3, "stride_h"),
            stride_w=fields.operand(4, "stride_w"),
            pad_h=fields.operand(5, "pad_h"),
            pad_w=fields.operand(6, "pad_w"),
            images=fields.operand(7, "images"),
            channels=fields.operand(8, "channels"),
            height=fields.operand(9, "height"),
            width=fields.operand(10, "width"),
            filters=fields.operand(11, "filters"),
            filter_channels=fields.operand(12, "filter_channels"),
            filter_h=fields.operand(13, "filter_h"),
            filter_w=fields.operand(14, "filter_w"),
            out=fields.result(15, "out"),
            memory=fields.number(16, "memory"),
        )
    raise fields.wrong_count("17")


_BIASED_CONVOLUTION_GPU_34_USAGE = "left, bias, right, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out, memory"
BIASED_CONVOLUTION_GPU_34_AS_DNN = Syntax("Dnn", parse_biased_convolution_gpu_34, _BIASED_CONVOLUTION_GPU_34_USAGE)


def parse_pooling_cp_34(fields: Fields) -> layouts.Pooling:
    count = len(fields)
    if count == 14:
        return layouts.Pooling(
            x=fields.operand(0, "x"),
            stride_h=fields.operand(1, "stride_h"),
            stride_w=fields.operand(2, "stride_w"),
            pad_h=fields.operand(3, "pad_h"),
            pad_w=fields.operand(4, "pad_w"),
            images=fields.operand(5, "images"),
            channels=fields.operand(6, "channels"),
            height=fields.operand(7, "height"),
            width=fields.operand(8, "width"),
            filters=fields.operand(9, "filters"),
            filter_channels=fields.operand(10, "filter_channels"),
            filter_h=fields.operand(11, "filter_h"),
            filter_w=fields.operand(12, "filter_w"),
            out=fields.result(13, "out"),
        )
    if count == 15:
        return layouts.Pooling(
            x=fields.operand(0, "x"),
            stride_h=fields.operand(1, "stride_h"),
            stride_w=fields.operand(2, "stride_w"),
            pad_h=fields.operand(3, "pad_h"),
            pad_w=fields.operand(4, "pad_w"),
            images=fields.operand(5, "images"),
            channels=fields.operand(6, "channels"),
            height=fields.operand(7, "height"),
            width=fields.operand(8, "width"),
            filters=fields.operand(9, "filters"),
            filter_channels=fields.operand(10, "filter_channels"),
            filter_h=fields.operand(11, "filter_h"),
            filter_w=fields.operand(12, "filter_w"),
            out=fields.result(13, "out"),
            threads=fields.integer(14, "threads"),
        )
    if count == 16:
        return layouts.Pooling(
            x=fields.operand(0, "x"),
            stride_h=fields.operand(1, "stride_h"),
            stride_w=fields.operand(2, "stride_w"),
            pad_h=fields.operand(3, "pad_h"),
            pad_w=fields.operand(4, "pad_w"),
            images=fields.operand(5, "images"),
            channels=fields.operand(6, "channels"),
            height=fields.operand(7, "height"),
            width=fields.operand(8, "width"),
            filters=fields.operand(9, "filters"),
            filter_channels=fields.operand(10, "filter_channels"),
            filter_h=fields.operand(11, "filter_h"),
            filter_w=fields.operand(12, "filter_w"),
            out=fields.result(13, "out"),
            threads=fields.integer(14, "threads"),
            memory=fields.number(15, "memory"),
        )
    raise fields.wrong_count("14, 15 or 16")


_POOLING_CP_34_USAGE = "x, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out, [threads], [memory]"
POOLING_CP_34_AS_DNN = Syntax("Dnn", parse_pooling_cp_34, _POOLING_CP_34_USAGE)


def parse_pooling_cp_file_34(fields: Fields) -> layouts.Pooling:
    count = len(fields)
    if count == 14:
        return layouts.Pooling(
            x=fields.operand(0, "x"),
            stride_h=fields.operand(1, "stride_h"),
            stride_w=fields.operand(2, "stride_w"),
            pad_h=fields.operand(3, "pad_h"),
            pad_w=fields.operand(4, "pad_w"),
            images=fields.operand(5, "images"),
            channels=fields.operand(6, "channels"),
            height=fields.operand(7, "height"),
            width=fields.operand(8, "width"),
            filters=fields.operand(9, "filters"),
            filter_channels=fields.operand(10, "filter_channels"),
            filter_h=fields.operand(11, "filter_h"),
            filter_w=fields.operand(12, "filter_w"),
            out=fields.result(13, "out"),
        )
    raise fields.wrong_count("14")


_POOLING_CP_FILE_34_USAGE = "x, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out"
POOLING_CP_FILE_34_AS_DNN = Syntax("Dnn", parse_pooling_cp_file_34, _POOLING_CP_FILE_34_USAGE)


def parse_pooling_gpu_34(fields: Fields) -> layouts.Pooling:
    count = len(fields)
    if count == 15:
        return layouts.Pooling(
            x=fields.operand(0, "x"),
            stride_h=fields.operand(1, "stride_h"),
            stride_w=fields.operand(2, "stride_w"),
            pad_h=fields.operand(3, "pad_h"),
            pad_w=fields.operand(4, "pad_w"),
            images=fields.operand(5, "images"),
            channels=fields.operand(6, "channels"),
            height=fields.operand(7, "height"),
            width=fields.operand(8, "width"),
            filters=fields.operand(9, "filters"),
            filter_channels=fields.operand(10, "filter_channels"),
            filter_h=fields.operand(11, "filter_h"),
            filter_w=fields.operand(12, "filter_w"),
            out=fields.result(13, "out"),
            memory=fields.number(14, "memory"),
        )
    raise fields.wrong_count("15")


_POOLING_GPU_34_USAGE = "x, stride_h, stride_w, pad_h, pad_w, images, channels, height, width, filters, filter_channels, filter_h, filter_w, out, memory"
POOLING_GPU_34_AS_DNN = Syntax("Dnn", parse_pooling_gpu_34, _POOLING_GPU_34_USAGE)


def parse_dnn_binary_cp_34(fields: Fields) -> layouts.DnnBinary:
    count = len(fields)
    if count == 3:
        return layouts.DnnBinary(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.DnnBinary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.DnnBinary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            memory=fields.number(4, "memory"),
        )
    raise fields.wrong_count("3, 4 or 5")


_DNN_BINARY_CP_34_USAGE = "left, right, out, [threads], [memory]"
DNN_BINARY_CP_34_AS_DNN = Syntax("Dnn", parse_dnn_binary_cp_34, _DNN_BINARY_CP_34_USAGE)


def parse_dnn_binary_gpu_34(fields: Fields) -> layouts.DnnBinary:
    count = len(fields)
    if count == 4:
        return layouts.DnnBinary(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            memory=fields.number(3, "memory"),
        )
    raise fields.wrong_count("4")


_DNN_BINARY_GPU_34_USAGE = "left, right, out, memory"
DNN_BINARY_GPU_34_AS_DNN = Syntax("Dnn", parse_dnn_binary_gpu_34, _DNN_BINARY_GPU_34_USAGE)


def parse_dnn_binary_cp_file_34(fields: Fields) -> layouts.DnnBinary:
    count = len(fields)
    if count == 3:
        return layouts.DnnBinary(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_DNN_BINARY_CP_FILE_34_USAGE = "left, right, out"
DNN_BINARY_CP_FILE_34_AS_DNN = Syntax("Dnn", parse_dnn_binary_cp_file_34, _DNN_BINARY_CP_FILE_34_USAGE)


def parse_batch_norm_cp_20(fields: Fields) -> layouts.BatchNorm:
    count = len(fields)
    if count == 13:
        return layouts.BatchNorm(
            x=fields.operand(0, "x"),
            gamma=fields.operand(1, "gamma"),
            beta=fields.operand(2, "beta"),
            ema_mean=fields.operand(3, "ema_mean"),
            ema_var=fields.operand(4, "ema_var"),
            mode=fields.operand(5, "mode"),
            epsilon=fields.operand(6, "epsilon"),
            momentum=fields.operand(7, "momentum"),
            out=fields.variable(8, "out"),
            new_mean=fields.variable(9, "new_mean"),
            new_var=fields.variable(10, "new_var"),
            cache_mean=fields.variable(11, "cache_mean"),
            cache_inv_std=fields.variable(12, "cache_inv_std"),
        )
    raise fields.wrong_count("13")


_BATCH_NORM_CP_20_USAGE = (
    "x, gamma, beta, ema_mean, ema_var, mode, epsilon, momentum, out, new_mean, new_var, cache_mean, cache_inv_std"
)
BATCH_NORM_CP_20_AS_DNN = Syntax("Dnn", parse_batch_norm_cp_20, _BATCH_NORM_CP_20_USAGE)


def parse_batch_norm_cp_34(fields: Fields) -> layouts.BatchNorm:
    count = len(fields)
    if count == 13:
        return layouts.BatchNorm(
            x=fields.operand(0, "x"),
            gamma=fields.operand(1, "gamma"),
            beta=fields.operand(2, "beta"),
            ema_mean=fields.operand(3, "ema_mean"),
            ema_var=fields.operand(4, "ema_var"),
            mode=fields.operand(5, "mode"),
            epsilon=fields.operand(6, "epsilon"),
            momentum=fields.operand(7, "momentum"),
            out=fields.variable(8, "out"),
            new_mean=fields.variable(9, "new_mean"),
            new_var=fields.variable(10, "new_var"),
            cache_mean=fields.variable(11, "cache_mean"),
            cache_inv_std=fields.variable(12, "cache_inv_std"),
        )
    if count == 14:
        return layouts.BatchNorm(
            x=fields.operand(0, "x"),
            gamma=fields.operand(1, "gamma"),
            beta=fields.operand(2, "beta"),
            ema_mean=fields.operand(3, "ema_mean"),
            ema_var=fields.operand(4, "ema_var"),
            mode=fields.operand(5, "mode"),
            epsilon=fields.operand(6, "epsilon"),
            momentum=fields.operand(7, "momentum"),
            out=fields.variable(8, "out"),
            new_mean=fields.variable(9, "new_mean"),
            new_var=fields.variable(10, "new_var"),
            cache_mean=fields.variable(11, "cache_mean"),
            cache_inv_std=fields.variable(12, "cache_inv_std"),
            threads=fields.integer(13, "threads"),
        )
    raise fields.wrong_count("13 or 14")


_BATCH_NORM_CP_34_USAGE = "x, gamma, beta, ema_mean, ema_var, mode, epsilon, momentum, out, new_mean, new_var, cache_mean, cache_inv_std, [threads]"
BATCH_NORM_CP_34_AS_DNN = Syntax("Dnn", parse_batch_norm_cp_34, _BATCH_NORM_CP_34_USAGE)


def parse_batch_norm_backward_cp_20(fields: Fields) -> layouts.BatchNormBackward:
    count = len(fields)
    if count == 9:
        return layouts.BatchNormBackward(
            x=fields.operand(0, "x"),
            dout=fields.operand(1, "dout"),
            gamma=fields.operand(2, "gamma"),
            epsilon=fields.operand(3, "epsilon"),
            cache_mean=fields.operand(4, "cache_mean"),
            cache_inv_std=fields.operand(5, "cache_inv_std"),
            dx=fields.variable(6, "dx"),
            dgamma=fields.variable(7, "dgamma"),
            dbeta=fields.variable(8, "dbeta"),
        )
    raise fields.wrong_count("9")


_BATCH_NORM_BACKWARD_CP_20_USAGE = "x, dout, gamma, epsilon, cache_mean, cache_inv_std, dx, dgamma, dbeta"
BATCH_NORM_BACKWARD_CP_20_AS_DNN = Syntax("Dnn", parse_batch_norm_backward_cp_20, _BATCH_NORM_BACKWARD_CP_20_USAGE)


def parse_batch_norm_backward_cp_34(fields: Fields) -> layouts.BatchNormBackward:
    count = len(fields)
    if count == 9:
        return layouts.BatchNormBackward(
            x=fields.operand(0, "x"),
            dout=fields.operand(1, "dout"),
            gamma=fields.operand(2, "gamma"),
            epsilon=fields.operand(3, "epsilon"),
            cache_mean=fields.operand(4, "cache_mean"),
            cache_inv_std=fields.operand(5, "cache_inv_std"),
            dx=fields.variable(6, "dx"),
            dgamma=fields.variable(7, "dgamma"),
            dbeta=fields.variable(8, "dbeta"),
        )
    if count == 10:
        return layouts.BatchNormBackward(
            x=fields.operand(0, "x"),
            dout=fields.operand(1, "dout"),
            gamma=fields.operand(2, "gamma"),
            epsilon=fields.operand(3, "epsilon"),
            cache_mean=fields.operand(4, "cache_mean"),
            cache_inv_std=fields.operand(5, "cache_inv_std"),
            dx=fields.variable(6, "dx"),
            dgamma=fields.variable(7, "dgamma"),
            dbeta=fields.variable(8, "dbeta"),
            threads=fields.integer(9, "threads"),
        )
    raise fields.wrong_count("9 or 10")


_BATCH_NORM_BACKWARD_CP_34_USAGE = "x, dout, gamma, epsilon, cache_mean, cache_inv_std, dx, dgamma, dbeta, [threads]"
BATCH_NORM_BACKWARD_CP_34_AS_DNN = Syntax("Dnn", parse_batch_norm_backward_cp_34, _BATCH_NORM_BACKWARD_CP_34_USAGE)


def parse_batch_norm_test(fields: Fields) -> layouts.BatchNormTest:
    count = len(fields)
    if count == 7:
        return layouts.BatchNormTest(
            x=fields.operand(0, "x"),
            gamma=fields.operand(1, "gamma"),
            beta=fields.operand(2, "beta"),
            ema_mean=fields.operand(3, "ema_mean"),
            ema_var=fields.operand(4, "ema_var"),
            epsilon=fields.operand(5, "epsilon"),
            out=fields.result(6, "out"),
        )
    raise fields.wrong_count("7")


_BATCH_NORM_TEST_USAGE = "x, gamma, beta, ema_mean, ema_var, epsilon, out"
BATCH_NORM_TEST_AS_DNN = Syntax("Dnn", parse_batch_norm_test, _BATCH_NORM_TEST_USAGE)


def parse_batch_norm_train(fields: Fields) -> layouts.BatchNormTrain:
    count = len(fields)
    if count == 12:
        return layouts.BatchNormTrain(
            x=fields.operand(0, "x"),
            gamma=fields.operand(1, "gamma"),
            beta=fields.operand(2, "beta"),
            ema_mean=fields.operand(3, "ema_mean"),
            ema_var=fields.operand(4, "ema_var"),
            epsilon=fields.operand(5, "epsilon"),
            momentum=fields.operand(6, "momentum"),
            out=fields.variable(7, "out"),
            new_mean=fields.variable(8, "new_mean"),
            new_var=fields.variable(9, "new_var"),
            cache_mean=fields.variable(10, "cache_mean"),
            cache_inv_std=fields.variable(11, "cache_inv_std"),
        )
    raise fields.wrong_count("12")


_BATCH_NORM_TRAIN_USAGE = (
    "x, gamma, beta, ema_mean, ema_var, epsilon, momentum, out, new_mean, new_var, cache_mean, cache_inv_std"
)
BATCH_NORM_TRAIN_AS_DNN = Syntax("Dnn", parse_batch_norm_train, _BATCH_NORM_TRAIN_USAGE)


def parse_lstm_cp_34(fields: Fields) -> layouts.Lstm:
    count = len(fields)
    if count == 11:
        return layouts.Lstm(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            bias=fields.operand(2, "bias"),
            out0=fields.operand(3, "out0"),
            c0=fields.operand(4, "c0"),
            sequences=fields.operand(5, "sequences"),
            out=fields.variable(6, "out"),
            c=fields.variable(7, "c"),
            cache_out=fields.variable(8, "cache_out"),
            cache_c=fields.variable(9, "cache_c"),
            cache_gates=fields.variable(10, "cache_gates"),
        )
    if count == 12:
        return layouts.Lstm(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            bias=fields.operand(2, "bias"),
            out0=fields.operand(3, "out0"),
            c0=fields.operand(4, "c0"),
            sequences=fields.operand(5, "sequences"),
            out=fields.variable(6, "out"),
            c=fields.variable(7, "c"),
            cache_out=fields.variable(8, "cache_out"),
            cache_c=fields.variable(9, "cache_c"),
            cache_gates=fields.variable(10, "cache_gates"),
            threads=fields.integer(11, "threads"),
        )
    raise fields.wrong_count("11 or 12")


_LSTM_CP_34_USAGE = "x, weights, bias, out0, c0, sequences, out, c, cache_out, cache_c, cache_gates, [threads]"
LSTM_CP_34_AS_DNN = Syntax("Dnn", parse_lstm_cp_34, _LSTM_CP_34_USAGE)


def parse_lstm_cp_file_34(fields: Fields) -> layouts.Lstm:
    count = len(fields)
    if count == 8:
        return layouts.Lstm(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            bias=fields.operand(2, "bias"),
            out0=fields.operand(3, "out0"),
            c0=fields.operand(4, "c0"),
            sequences=fields.operand(5, "sequences"),
            out=fields.variable(6, "out"),
            c=fields.variable(7, "c"),
        )
    raise fields.wrong_count("8")


_LSTM_CP_FILE_34_USAGE = "x, weights, bias, out0, c0, sequences, out, c"
LSTM_CP_FILE_34_AS_DNN = Syntax("Dnn", parse_lstm_cp_file_34, _LSTM_CP_FILE_34_USAGE)


def parse_lstm_backward_cp_34(fields: Fields) -> layouts.LstmBackward:
    count = len(fields)
    if count == 16:
        return layouts.LstmBackward(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            bias=fields.operand(2, "bias"),
            out0=fields.operand(3, "out0"),
            c0=fields.operand(4, "c0"),
            sequences=fields.operand(5, "sequences"),
            dout=fields.operand(6, "dout"),
            dc=fields.operand(7, "dc"),
            cache_out=fields.operand(8, "cache_out"),
            cache_c=fields.operand(9, "cache_c"),
            cache_gates=fields.operand(10, "cache_gates"),
            dx=fields.variable(11, "dx"),
            dweights=fields.variable(12, "dweights"),
            dbias=fields.variable(13, "dbias"),
            dout0=fields.variable(14, "dout0"),
            dc0=fields.variable(15, "dc0"),
        )
    if count == 17:
        return layouts.LstmBackward(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            bias=fields.operand(2, "bias"),
            out0=fields.operand(3, "out0"),
            c0=fields.operand(4, "c0"),
            sequences=fields.operand(5, "sequences"),
            dout=fields.operand(6, "dout"),
            dc=fields.operand(7, "dc"),
            cache_out=fields.operand(8, "cache_out"),
            cache_c=fields.operand(9, "cache_c"),
            cache_gates=fields.operand(10, "cache_gates"),
            dx=fields.variable(11, "dx"),
            dweights=fields.variable(12, "dweights"),
            dbias=fields.variable(13, "dbias"),
            dout0=fields.variable(14, "dout0"),
            dc0=fields.variable(15, "dc0"),
            threads=fields.integer(16, "threads"),
        )
    raise fields.wrong_count("16 or 17")


_LSTM_BACKWARD_CP_34_USAGE = "x, weights, bias, out0, c0, sequences, dout, dc, cache_out, cache_c, cache_gates, dx, dweights, dbias, dout0, dc0, [threads]"
LSTM_BACKWARD_CP_34_AS_DNN = Syntax("Dnn", parse_lstm_backward_cp_34, _LSTM_BACKWARD_CP_34_USAGE)


def parse_lstm_backward_gpu_34(fields: Fields) -> layouts.LstmBackward:
    count = len(fields)
    if count == 13:
        return layouts.LstmBackward(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            bias=fields.operand(2, "bias"),
            out0=fields.operand(3, "out0"),
            c0=fields.operand(4, "c0"),
            sequences=fields.operand(5, "sequences"),
            dout=fields.operand(6, "dout"),
            dc=fields.operand(7, "dc"),
            dx=fields.variable(8, "dx"),
            dweights=fields.variable(9, "dweights"),
            dbias=fields.variable(10, "dbias"),
            dout0=fields.variable(11, "dout0"),
            dc0=fields.variable(12, "dc0"),
        )
    raise fields.wrong_count("13")


_LSTM_BACKWARD_GPU_34_USAGE = "x, weights, bias, out0, c0, sequences, dout, dc, dx, dweights, dbias, dout0, dc0"
LSTM_BACKWARD_GPU_34_AS_DNN = Syntax("Dnn", parse_lstm_backward_gpu_34, _LSTM_BACKWARD_GPU_34_USAGE)


def parse_channel_sums(fields: Fields) -> layouts.ChannelSums:
    count = len(fields)
    if count == 4:
        return layouts.ChannelSums(
            x=fields.operand(0, "x"),
            channels=fields.operand(1, "channels"),
            cells=fields.operand(2, "cells"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_CHANNEL_SUMS_USAGE = "x, channels, cells, out"
CHANNEL_SUMS_AS_DNN = Syntax("Dnn", parse_channel_sums, _CHANNEL_SUMS_USAGE)


def parse_nesterov(fields: Fields) -> layouts.Nesterov:
    count = len(fields)
    if count == 5:
        return layouts.Nesterov(
            x=fields.operand(0, "x"),
            velocity=fields.operand(1, "velocity"),
            previous=fields.operand(2, "previous"),
            momentum=fields.operand(3, "momentum"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_NESTEROV_USAGE = "x, velocity, previous, momentum, out"
NESTEROV_AS_DNN = Syntax("Dnn", parse_nesterov, _NESTEROV_USAGE)


def parse_swap_axes(fields: Fields) -> layouts.SwapAxes:
    count = len(fields)
    if count == 4:
        return layouts.SwapAxes(
            x=fields.operand(0, "x"),
            outer=fields.operand(1, "outer"),
            inner=fields.operand(2, "inner"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_SWAP_AXES_USAGE = "x, outer, inner, out"
SWAP_AXES_AS_DNN = Syntax("Dnn", parse_swap_axes, _SWAP_AXES_USAGE)


def parse_batch_product(fields: Fields) -> layouts.BatchProduct:
    count = len(fields)
    if count == 6:
        return layouts.BatchProduct(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            inner=fields.operand(2, "inner"),
            transpose_left=fields.operand(3, "transpose_left"),
            transpose_right=fields.operand(4, "transpose_right"),
            out=fields.result(5, "out"),
        )
    raise fields.wrong_count("6")


_BATCH_PRODUCT_USAGE = "left, right, inner, transpose_left, transpose_right, out"
BATCH_PRODUCT_AS_DNN = Syntax("Dnn", parse_batch_product, _BATCH_PRODUCT_USAGE)


def parse_perceptron_scores(fields: Fields) -> layouts.PerceptronScores:
    count = len(fields)
    if count == 3:
        return layouts.PerceptronScores(
            x=fields.operand(0, "x"), parameters=fields.operand(1, "parameters"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_PERCEPTRON_SCORES_USAGE = "x, parameters, out"
PERCEPTRON_SCORES_AS_DNN = Syntax("Dnn", parse_perceptron_scores, _PERCEPTRON_SCORES_USAGE)


def parse_perceptron_steps(fields: Fields) -> layouts.PerceptronSteps:
    count = len(fields)
    if count == 13:
        return layouts.PerceptronSteps(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            state=fields.operand(2, "state"),
            scales=fields.operand(3, "scales"),
            activation=fields.operand(4, "activation"),
            loss=fields.operand(5, "loss"),
            batch=fields.operand(6, "batch"),
            rates=fields.operand(7, "rates"),
            done=fields.operand(8, "done"),
            keep=fields.operand(9, "keep"),
            seed=fields.operand(10, "seed"),
            new_state=fields.result(11, "new_state"),
            out=fields.result(12, "out"),
        )
    raise fields.wrong_count("13")


_PERCEPTRON_STEPS_USAGE = "x, y, state, scales, activation, loss, batch, rates, done, keep, seed, new_state, out"
PERCEPTRON_STEPS_AS_DNN = Syntax("Dnn", parse_perceptron_steps, _PERCEPTRON_STEPS_USAGE)


def parse_ridge_rows(fields: Fields) -> layouts.RidgeRows:
    count = len(fields)
    if count == 4:
        return layouts.RidgeRows(
            x=fields.operand(0, "x"),
            factor=fields.operand(1, "factor"),
            penalty=fields.operand(2, "penalty"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_RIDGE_ROWS_USAGE = "x, factor, penalty, out"
RIDGE_ROWS_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_ridge_rows, _RIDGE_ROWS_USAGE)


def parse_descend_nonnegative(fields: Fields) -> layouts.DescendNonnegative:
    count = len(fields)
    if count == 5:
        return layouts.DescendNonnegative(
            start=fields.operand(0, "start"),
            targets=fields.operand(1, "targets"),
            gram=fields.operand(2, "gram"),
            sweeps=fields.operand(3, "sweeps"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_DESCEND_NONNEGATIVE_USAGE = "start, targets, gram, sweeps, out"
DESCEND_NONNEGATIVE_AS_AGGREGATE_BINARY = Syntax(
    "AggregateBinary", parse_descend_nonnegative, _DESCEND_NONNEGATIVE_USAGE
)


def parse_masked_product(fields: Fields) -> layouts.MaskedProduct:
    count = len(fields)
    if count == 4:
        return layouts.MaskedProduct(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            excluded=fields.operand(2, "excluded"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_MASKED_PRODUCT_USAGE = "left, right, excluded, out"
MASKED_PRODUCT_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_masked_product, _MASKED_PRODUCT_USAGE)


def parse_largest_products(fields: Fields) -> layouts.LargestProducts:
    count = len(fields)
    if count == 6:
        return layouts.LargestProducts(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            excluded=fields.operand(2, "excluded"),
            count=fields.operand(3, "count"),
            columns=fields.result(4, "columns"),
            values=fields.result(5, "values"),
        )
    raise fields.wrong_count("6")


_LARGEST_PRODUCTS_USAGE = "left, right, excluded, count, columns, values"
LARGEST_PRODUCTS_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_largest_products, _LARGEST_PRODUCTS_USAGE)


def parse_parameterized_builtin(fields: Fields) -> layouts.ParameterizedBuiltin:
    count = len(fields)
    if count >= 1:
        return layouts.ParameterizedBuiltin(
            parameters=tuple(fields.parameter(at, "parameters") for at in range(count - 1)),
            out=fields.result(-1, "out"),
        )
    raise fields.wrong_count("at least 1")


_PARAMETERIZED_BUILTIN_USAGE = "[key=value...], out"
PARAMETERIZED_BUILTIN = Syntax("ParameterizedBuiltin", parse_parameterized_builtin, _PARAMETERIZED_BUILTIN_USAGE)


def parse_save(fields: Fields) -> layouts.Save:
    count = len(fields)
    if count >= 0:
        return layouts.Save(parameters=tuple(fields.parameter(at, "parameters") for at in range(count)))
    raise fields.wrong_count("at least 0")


_SAVE_USAGE = "[key=value...]"
SAVE_AS_PARAMETERIZED_BUILTIN = Syntax("ParameterizedBuiltin", parse_save, _SAVE_USAGE)


def parse_declare_cp_34(fields: Fields) -> layouts.Declare:
    count = len(fields)
    if count == 5:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
        )
    if count == 10:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
        )
    if count == 11:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            schema=fields.word(10, "schema"),
        )
    if count == 12:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            sep=fields.word(10, "sep"),
            index_sep=fields.word(11, "index_sep"),
        )
    if count == 13 and fields.is_boolean(10):
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            header=fields.boolean(10, "header"),
            sep=fields.word(11, "sep"),
            sparse=fields.boolean(12, "sparse"),
        )
    if count == 13:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            sep=fields.word(10, "sep"),
            index_sep=fields.word(11, "index_sep"),
            spare=fields.word(12, "spare"),
        )
    if count == 14:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            header=fields.boolean(10, "header"),
            sep=fields.word(11, "sep"),
            sparse=fields.boolean(12, "sparse"),
            schema=fields.word(13, "schema"),
        )
    if count == 15:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            header=fields.boolean(10, "header"),
            sep=fields.word(11, "sep"),
            fill=fields.boolean(12, "fill"),
            default=fields.number(13, "default"),
            na_strings=fields.word(14, "na_strings"),
        )
    if count == 16:
        return layouts.Declare(
            out=fields.variable(0, "out"),
            path=fields.word(1, "path"),
            temporary=fields.boolean(2, "temporary"),
            data_type=fields.word(3, "data_type"),
            format=fields.word(4, "format"),
            rows=fields.integer(5, "rows"),
            cols=fields.integer(6, "cols"),
            blocksize=fields.integer(7, "blocksize"),
            nnz=fields.integer(8, "nnz"),
            update=fields.word(9, "update"),
            header=fields.boolean(10, "header"),
            sep=fields.word(11, "sep"),
            fill=fields.boolean(12, "fill"),
            default=fields.number(13, "default"),
            na_strings=fields.word(14, "na_strings"),
            schema=fields.word(15, "schema"),
        )
    raise fields.wrong_count("5, 10, 11, 12, 13, 14, 15 or 16")


_DECLARE_CP_34_USAGE = "out, path, temporary, data_type, format; or out, path, temporary, data_type, format, rows, cols, blocksize, nnz, update, [schema]; or out, path, temporary, data_type, format, rows, cols, blocksize, nnz, update, header, sep, fill, default, na_strings, [schema]; or out, path, temporary, data_type, format, rows, cols, blocksize, nnz, update, header, sep, sparse, [schema]; or out, path, temporary, data_type, format, rows, cols, blocksize, nnz, update, sep, index_sep, [spare]"
DECLARE_CP_34_AS_VARIABLE = Syntax("Variable", parse_declare_cp_34, _DECLARE_CP_34_USAGE)


def parse_read_scalar(fields: Fields) -> layouts.ReadScalar:
    count = len(fields)
    if count == 2:
        return layouts.ReadScalar(out=fields.result(0, "out"), path=fields.operand(1, "path"))
    raise fields.wrong_count("2")


_READ_SCALAR_USAGE = "out, path"
READ_SCALAR_AS_VARIABLE = Syntax("Variable", parse_read_scalar, _READ_SCALAR_USAGE)


def parse_write_cp_20(fields: Fields) -> layouts.Write:
    count = len(fields)
    if count == 4:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            description=fields.operand(3, "description"),
        )
    if count == 5 and fields.is_operand(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            description=fields.operand(3, "description"),
            blocksize=fields.integer(4, "blocksize"),
        )
    if count == 5:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sparse=fields.boolean(3, "sparse"),
            description=fields.operand(4, "description"),
        )
    if count == 7 and fields.is_boolean(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
        )
    if count == 7:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
        )
    if count == 8 and fields.is_boolean(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
            blocksize=fields.integer(7, "blocksize"),
        )
    if count == 8:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
            blocksize=fields.integer(7, "blocksize"),
        )
    raise fields.wrong_count("4, 5, 7 or 8")


_WRITE_CP_20_USAGE = "x, path, format, description, [blocksize]; or x, path, format, header, sep, sparse, description, [blocksize]; or x, path, format, sep, index_sep, sparse, description, [blocksize]; or x, path, format, sparse, description"
WRITE_CP_20_AS_VARIABLE = Syntax("Variable", parse_write_cp_20, _WRITE_CP_20_USAGE)


def parse_write_cp_34(fields: Fields) -> layouts.Write:
    count = len(fields)
    if count == 4:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            description=fields.operand(3, "description"),
        )
    if count == 5:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            description=fields.operand(3, "description"),
            blocksize=fields.integer(4, "blocksize"),
        )
    if count == 6:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            dataset=fields.word(3, "dataset"),
            description=fields.operand(4, "description"),
            blocksize=fields.integer(5, "blocksize"),
        )
    if count == 7 and fields.is_boolean(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
        )
    if count == 7:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
        )
    if count == 8 and fields.is_boolean(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
            blocksize=fields.integer(7, "blocksize"),
        )
    if count == 8:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
            sparse=fields.boolean(5, "sparse"),
            description=fields.operand(6, "description"),
            blocksize=fields.integer(7, "blocksize"),
        )
    raise fields.wrong_count("4, 5, 6, 7 or 8")


_WRITE_CP_34_USAGE = "x, path, format, description, [blocksize]; or x, path, format, header, sep, sparse, description, [blocksize]; or x, path, format, sep, index_sep, sparse, description, [blocksize]; or x, path, format, dataset, description, blocksize"
WRITE_CP_34_AS_VARIABLE = Syntax("Variable", parse_write_cp_34, _WRITE_CP_34_USAGE)


def parse_write_spark_34(fields: Fields) -> layouts.Write:
    count = len(fields)
    if count == 4:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            description=fields.operand(3, "description"),
        )
    if count == 5:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            description=fields.operand(3, "description"),
            blocksize=fields.integer(4, "blocksize"),
        )
    if count == 8 and fields.is_boolean(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            sparse=fields.boolean(5, "sparse"),
            from_matrix=fields.boolean(6, "from_matrix"),
            description=fields.operand(7, "description"),
        )
    if count == 8:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
            sparse=fields.boolean(5, "sparse"),
            from_matrix=fields.boolean(6, "from_matrix"),
            description=fields.operand(7, "description"),
        )
    if count == 9 and fields.is_boolean(3):
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            header=fields.boolean(3, "header"),
            sep=fields.word(4, "sep"),
            sparse=fields.boolean(5, "sparse"),
            from_matrix=fields.boolean(6, "from_matrix"),
            description=fields.operand(7, "description"),
            blocksize=fields.integer(8, "blocksize"),
        )
    if count == 9:
        return layouts.Write(
            x=fields.operand(0, "x"),
            path=fields.operand(1, "path"),
            format=fields.operand(2, "format"),
            sep=fields.word(3, "sep"),
            index_sep=fields.word(4, "index_sep"),
            sparse=fields.boolean(5, "sparse"),
            from_matrix=fields.boolean(6, "from_matrix"),
            description=fields.operand(7, "description"),
            blocksize=fields.integer(8, "blocksize"),
        )
    raise fields.wrong_count("4, 5, 8 or 9")


_WRITE_SPARK_34_USAGE = "x, path, format, description, [blocksize]; or x, path, format, header, sep, sparse, from_matrix, description, [blocksize]; or x, path, format, sep, index_sep, sparse, from_matrix, description, [blocksize]"
WRITE_SPARK_34 = Syntax("Write", parse_write_spark_34, _WRITE_SPARK_34_USAGE)


def parse_remove_file(fields: Fields) -> layouts.RemoveFile:
    count = len(fields)
    if count == 2:
        return layouts.RemoveFile(x=fields.operand(0, "x"), delete=fields.operand(1, "delete"))
    raise fields.wrong_count("2")


_REMOVE_FILE_USAGE = "x, delete"
REMOVE_FILE_AS_VARIABLE = Syntax("Variable", parse_remove_file, _REMOVE_FILE_USAGE)


def parse_attach(fields: Fields) -> layouts.Attach:
    count = len(fields)
    if count == 2:
        return layouts.Attach(x=fields.operand(0, "x"), path=fields.operand(1, "path"))
    raise fields.wrong_count("2")


_ATTACH_USAGE = "x, path"
ATTACH_AS_VARIABLE = Syntax("Variable", parse_attach, _ATTACH_USAGE)


def parse_close_file_cp_34(fields: Fields) -> layouts.CloseFile:
    count = len(fields)
    if count == 2:
        return layouts.CloseFile(path=fields.operand(0, "path"), delete=fields.operand(1, "delete"))
    if count == 4:
        return layouts.CloseFile(
            path=fields.operand(0, "path"),
            delete=fields.operand(1, "delete"),
            x=fields.operand(2, "x"),
            format=fields.word(3, "format"),
        )
    if count == 5:
        return layouts.CloseFile(
            path=fields.operand(0, "path"),
            delete=fields.operand(1, "delete"),
            x=fields.operand(2, "x"),
            format=fields.word(3, "format"),
            header=fields.boolean(4, "header"),
        )
    if count == 6:
        return layouts.CloseFile(
            path=fields.operand(0, "path"),
            delete=fields.operand(1, "delete"),
            x=fields.operand(2, "x"),
            format=fields.word(3, "format"),
            header=fields.boolean(4, "header"),
            sep=fields.word(5, "sep"),
        )
    raise fields.wrong_count("2, 4, 5 or 6")


_CLOSE_FILE_CP_34_USAGE = "path, delete; or path, delete, x, format, [header], [sep]"
CLOSE_FILE_CP_34_AS_VARIABLE = Syntax("Variable", parse_close_file_cp_34, _CLOSE_FILE_CP_34_USAGE)


def parse_partition(fields: Fields) -> layouts.Partition:
    count = len(fields)
    if count == 3:
        return layouts.Partition(x=fields.operand(0, "x"), out=fields.result(1, "out"), scheme=fields.word(2, "scheme"))
    raise fields.wrong_count("3")


_PARTITION_USAGE = "x, out, scheme"
PARTITION = Syntax("Partition", parse_partition, _PARTITION_USAGE)


def parse_framecell(fields: Fields) -> layouts.Framecell:
    count = len(fields)
    if count == 4:
        return layouts.Framecell(
            x=fields.operand(0, "x"),
            row=fields.operand(1, "row"),
            col=fields.operand(2, "col"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_FRAMECELL_USAGE = "x, row, col, out"
FRAMECELL_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_framecell, _FRAMECELL_USAGE)


def parse_setframecell(fields: Fields) -> layouts.Setframecell:
    count = len(fields)
    if count == 5:
        return layouts.Setframecell(
            x=fields.operand(0, "x"),
            value=fields.operand(1, "value"),
            row=fields.operand(2, "row"),
            col=fields.operand(3, "col"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_SETFRAMECELL_USAGE = "x, value, row, col, out"
SETFRAMECELL_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_setframecell, _SETFRAMECELL_USAGE)


def parse_new_frame_cp_34(fields: Fields) -> layouts.NewFrame:
    count = len(fields)
    if count == 5:
        return layouts.NewFrame(
            data=fields.word(0, "data"),
            rows=fields.operand(1, "rows"),
            cols=fields.operand(2, "cols"),
            schema=fields.word(3, "schema"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_NEW_FRAME_CP_34_USAGE = "data, rows, cols, schema, out"
NEW_FRAME_CP_34_AS_RAND = Syntax("Rand", parse_new_frame_cp_34, _NEW_FRAME_CP_34_USAGE)


def parse_new_frame_spark_34(fields: Fields) -> layouts.NewFrame:
    count = len(fields)
    if count == 6:
        return layouts.NewFrame(
            data=fields.word(0, "data"),
            rows=fields.operand(1, "rows"),
            cols=fields.operand(2, "cols"),
            schema=fields.word(3, "schema"),
            folder=fields.word(4, "folder"),
            out=fields.result(5, "out"),
        )
    raise fields.wrong_count("6")


_NEW_FRAME_SPARK_34_USAGE = "data, rows, cols, schema, folder, out"
NEW_FRAME_SPARK_34_AS_RAND = Syntax("Rand", parse_new_frame_spark_34, _NEW_FRAME_SPARK_34_USAGE)


def parse_named_frame(fields: Fields) -> layouts.NamedFrame:
    count = len(fields)
    if count == 3:
        return layouts.NamedFrame(
            x=fields.operand(0, "x"), names=fields.operand(1, "names"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.NamedFrame(
            x=fields.operand(0, "x"),
            names=fields.operand(1, "names"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("3 or 4")


_NAMED_FRAME_USAGE = "x, names, out, [threads]"
NAMED_FRAME_AS_VARIABLE = Syntax("Variable", parse_named_frame, _NAMED_FRAME_USAGE)


def parse_frame_map_cp_20(fields: Fields) -> layouts.FrameMap:
    count = len(fields)
    if count == 3:
        return layouts.FrameMap(x=fields.operand(0, "x"), code=fields.operand(1, "code"), out=fields.result(2, "out"))
    raise fields.wrong_count("3")


_FRAME_MAP_CP_20_USAGE = "x, code, out"
FRAME_MAP_CP_20_AS_BINARY = Syntax("Binary", parse_frame_map_cp_20, _FRAME_MAP_CP_20_USAGE)


def parse_frame_map_cp_34(fields: Fields) -> layouts.FrameMap:
    count = len(fields)
    if count == 3:
        return layouts.FrameMap(x=fields.operand(0, "x"), code=fields.operand(1, "code"), out=fields.result(2, "out"))
    if count == 4 and fields.is_integer(3):
        return layouts.FrameMap(
            x=fields.operand(0, "x"),
            code=fields.operand(1, "code"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 4:
        return layouts.FrameMap(
            x=fields.operand(0, "x"),
            code=fields.operand(1, "code"),
            margin=fields.operand(2, "margin"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.FrameMap(
            x=fields.operand(0, "x"),
            code=fields.operand(1, "code"),
            margin=fields.operand(2, "margin"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("3, 4 or 5")


_FRAME_MAP_CP_34_USAGE = "x, code, [margin], out, [threads]"
FRAME_MAP_CP_34_AS_TERNARY = Syntax("Ternary", parse_frame_map_cp_34, _FRAME_MAP_CP_34_USAGE)


def parse_encode_cp_20(fields: Fields) -> layouts.Encode:
    count = len(fields)
    if count == 4:
        return layouts.Encode(
            target=fields.operand(0, "target"),
            spec=fields.operand(1, "spec"),
            encoded=fields.variable(2, "encoded"),
            meta=fields.variable(3, "meta"),
        )
    raise fields.wrong_count("4")


_ENCODE_CP_20_USAGE = "target, spec, encoded, meta"
ENCODE_CP_20_AS_MULTI_RETURN_PARAMETERIZED_BUILTIN = Syntax(
    "MultiReturnParameterizedBuiltin", parse_encode_cp_20, _ENCODE_CP_20_USAGE
)
ENCODE_CP_20_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_encode_cp_20, _ENCODE_CP_20_USAGE)


def parse_encode_cp_34(fields: Fields) -> layouts.Encode:
    count = len(fields)
    if count == 4:
        return layouts.Encode(
            target=fields.operand(0, "target"),
            spec=fields.operand(1, "spec"),
            encoded=fields.variable(2, "encoded"),
            meta=fields.variable(3, "meta"),
        )
    if count == 5:
        return layouts.Encode(
            target=fields.operand(0, "target"),
            spec=fields.operand(1, "spec"),
            encoded=fields.variable(2, "encoded"),
            meta=fields.variable(3, "meta"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_ENCODE_CP_34_USAGE = "target, spec, encoded, meta, [threads]"
ENCODE_CP_34_AS_MULTI_RETURN_PARAMETERIZED_BUILTIN = Syntax(
    "MultiReturnParameterizedBuiltin", parse_encode_cp_34, _ENCODE_CP_34_USAGE
)


def parse_rand_cp_34(fields: Fields) -> layouts.Rand:
    count = len(fields)
    if count == 10:
        return layouts.Rand(
            dims=fields.operand(0, "dims"),
            blocksize=fields.integer(1, "blocksize"),
            low=fields.number(2, "low"),
            high=fields.number(3, "high"),
            sparsity=fields.number(4, "sparsity"),
            seed=fields.number(5, "seed"),
            pdf=fields.word(6, "pdf"),
            mean=fields.word(7, "mean"),
            threads=fields.integer(8, "threads"),
            out=fields.result(9, "out"),
        )
    if count == 11:
        return layouts.Rand(
            rows=fields.operand(0, "rows"),
            cols=fields.operand(1, "cols"),
            blocksize=fields.integer(2, "blocksize"),
            low=fields.number(3, "low"),
            high=fields.number(4, "high"),
            sparsity=fields.number(5, "sparsity"),
            seed=fields.number(6, "seed"),
            pdf=fields.word(7, "pdf"),
            mean=fields.word(8, "mean"),
            threads=fields.integer(9, "threads"),
            out=fields.result(10, "out"),
        )
    raise fields.wrong_count("10 or 11")


_RAND_CP_34_USAGE = "rows, cols, blocksize, low, high, sparsity, seed, pdf, mean, threads, out; or dims, blocksize, low, high, sparsity, seed, pdf, mean, threads, out"
RAND_CP_34 = Syntax("Rand", parse_rand_cp_34, _RAND_CP_34_USAGE)


def parse_rand_spark_34(fields: Fields) -> layouts.Rand:
    count = len(fields)
    if count == 10:
        return layouts.Rand(
            dims=fields.operand(0, "dims"),
            blocksize=fields.integer(1, "blocksize"),
            low=fields.number(2, "low"),
            high=fields.number(3, "high"),
            sparsity=fields.number(4, "sparsity"),
            seed=fields.number(5, "seed"),
            folder=fields.word(6, "folder"),
            pdf=fields.word(7, "pdf"),
            mean=fields.word(8, "mean"),
            out=fields.result(9, "out"),
        )
    if count == 11:
        return layouts.Rand(
            rows=fields.operand(0, "rows"),
            cols=fields.operand(1, "cols"),
            blocksize=fields.integer(2, "blocksize"),
            low=fields.number(3, "low"),
            high=fields.number(4, "high"),
            sparsity=fields.number(5, "sparsity"),
            seed=fields.number(6, "seed"),
            folder=fields.word(7, "folder"),
            pdf=fields.word(8, "pdf"),
            mean=fields.word(9, "mean"),
            out=fields.result(10, "out"),
        )
    raise fields.wrong_count("10 or 11")


_RAND_SPARK_34_USAGE = "rows, cols, blocksize, low, high, sparsity, seed, folder, pdf, mean, out; or dims, blocksize, low, high, sparsity, seed, folder, pdf, mean, out"
RAND_SPARK_34 = Syntax("Rand", parse_rand_spark_34, _RAND_SPARK_34_USAGE)


def parse_sample(fields: Fields) -> layouts.Sample:
    count = len(fields)
    if count == 6:
        return layouts.Sample(
            population=fields.number(0, "population"),
            size=fields.operand(1, "size"),
            replace=fields.word(2, "replace"),
            seed=fields.number(3, "seed"),
            blocksize=fields.integer(4, "blocksize"),
            out=fields.result(5, "out"),
        )
    raise fields.wrong_count("6")


_SAMPLE_USAGE = "population, size, replace, seed, blocksize, out"
SAMPLE_AS_RAND = Syntax("Rand", parse_sample, _SAMPLE_USAGE)


def parse_sequence(fields: Fields) -> layouts.Sequence:
    count = len(fields)
    if count == 7:
        return layouts.Sequence(
            rows=fields.integer(0, "rows"),
            cols=fields.integer(1, "cols"),
            blocksize=fields.integer(2, "blocksize"),
            first=fields.operand(3, "first"),
            last=fields.operand(4, "last"),
            step=fields.operand(5, "step"),
            out=fields.result(6, "out"),
        )
    raise fields.wrong_count("7")


_SEQUENCE_USAGE = "rows, cols, blocksize, first, last, step, out"
SEQUENCE_AS_RAND = Syntax("Rand", parse_sequence, _SEQUENCE_USAGE)


def parse_string_init(fields: Fields) -> layouts.StringInit:
    count = len(fields)
    if count == 5:
        return layouts.StringInit(
            rows=fields.number(0, "rows"),
            cols=fields.number(1, "cols"),
            blocksize=fields.integer(2, "blocksize"),
            text=fields.word(3, "text"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_STRING_INIT_USAGE = "rows, cols, blocksize, text, out"
STRING_INIT = Syntax("StringInit", parse_string_init, _STRING_INIT_USAGE)


def parse_fill(fields: Fields) -> layouts.Fill:
    count = len(fields)
    if count == 4:
        return layouts.Fill(
            value=fields.operand(0, "value"),
            rows=fields.operand(1, "rows"),
            cols=fields.operand(2, "cols"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_FILL_USAGE = "value, rows, cols, out"
FILL_AS_RAND = Syntax("Rand", parse_fill, _FILL_USAGE)


def parse_from_data(fields: Fields) -> layouts.FromData:
    count = len(fields)
    if count == 5:
        return layouts.FromData(
            data=fields.operand(0, "data"),
            rows=fields.operand(1, "rows"),
            cols=fields.operand(2, "cols"),
            by_row=fields.operand(3, "by_row"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_FROM_DATA_USAGE = "data, rows, cols, by_row, out"
FROM_DATA_AS_RAND = Syntax("Rand", parse_from_data, _FROM_DATA_USAGE)


def parse_shortest_paths(fields: Fields) -> layouts.ShortestPaths:
    count = len(fields)
    if count == 4:
        return layouts.ShortestPaths(
            graph=fields.operand(0, "graph"),
            distances=fields.operand(1, "distances"),
            hops=fields.operand(2, "hops"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_SHORTEST_PATHS_USAGE = "graph, distances, hops, out"
SHORTEST_PATHS_AS_TERNARY = Syntax("Ternary", parse_shortest_paths, _SHORTEST_PATHS_USAGE)


def parse_random_walks(fields: Fields) -> layouts.RandomWalks:
    count = len(fields)
    if count == 4:
        return layouts.RandomWalks(
            graph=fields.operand(0, "graph"),
            origins=fields.operand(1, "origins"),
            draws=fields.operand(2, "draws"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_RANDOM_WALKS_USAGE = "graph, origins, draws, out"
RANDOM_WALKS_AS_TERNARY = Syntax("Ternary", parse_random_walks, _RANDOM_WALKS_USAGE)


def parse_skip_gram(fields: Fields) -> layouts.SkipGram:
    count = len(fields)
    if count == 7:
        return layouts.SkipGram(
            walks=fields.operand(0, "walks"),
            vectors=fields.operand(1, "vectors"),
            branches=fields.operand(2, "branches"),
            window=fields.operand(3, "window"),
            rate=fields.operand(4, "rate"),
            new_vectors=fields.result(5, "new_vectors"),
            new_branches=fields.result(6, "new_branches"),
        )
    raise fields.wrong_count("7")


_SKIP_GRAM_USAGE = "walks, vectors, branches, window, rate, new_vectors, new_branches"
SKIP_GRAM_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_skip_gram, _SKIP_GRAM_USAGE)


def parse_stable_matching(fields: Fields) -> layouts.StableMatching:
    count = len(fields)
    if count == 4:
        return layouts.StableMatching(
            wishes=fields.operand(0, "wishes"),
            scores=fields.operand(1, "scores"),
            capacities=fields.operand(2, "capacities"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_STABLE_MATCHING_USAGE = "wishes, scores, capacities, out"
STABLE_MATCHING_AS_TERNARY = Syntax("Ternary", parse_stable_matching, _STABLE_MATCHING_USAGE)


def parse_warp(fields: Fields) -> layouts.Warp:
    count = len(fields)
    if count == 8:
        return layouts.Warp(
            images=fields.operand(0, "images"),
            height=fields.operand(1, "height"),
            width=fields.operand(2, "width"),
            out_height=fields.operand(3, "out_height"),
            out_width=fields.operand(4, "out_width"),
            inverse=fields.operand(5, "inverse"),
            fill=fields.operand(6, "fill"),
            out=fields.result(7, "out"),
        )
    raise fields.wrong_count("8")


_WARP_USAGE = "images, height, width, out_height, out_width, inverse, fill, out"
WARP_AS_REORG = Syntax("Reorg", parse_warp, _WARP_USAGE)


def parse_right_index_cp_34(fields: Fields) -> layouts.RightIndex:
    count = len(fields)
    if count == 6:
        return layouts.RightIndex(
            x=fields.operand(0, "x"),
            first_row=fields.operand(1, "first_row"),
            last_row=fields.operand(2, "last_row"),
            first_col=fields.operand(3, "first_col"),
            last_col=fields.operand(4, "last_col"),
            out=fields.result(5, "out"),
        )
    raise fields.wrong_count("6")


_RIGHT_INDEX_CP_34_USAGE = "x, first_row, last_row, first_col, last_col, out"
RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_right_index_cp_34, _RIGHT_INDEX_CP_34_USAGE)


def parse_right_index_spark_34(fields: Fields) -> layouts.RightIndex:
    count = len(fields)
    if count == 7:
        return layouts.RightIndex(
            x=fields.operand(0, "x"),
            first_row=fields.operand(1, "first_row"),
            last_row=fields.operand(2, "last_row"),
            first_col=fields.operand(3, "first_col"),
            last_col=fields.operand(4, "last_col"),
            out=fields.result(5, "out"),
            blocks=fields.word(6, "blocks"),
        )
    raise fields.wrong_count("7")


_RIGHT_INDEX_SPARK_34_USAGE = "x, first_row, last_row, first_col, last_col, out, blocks"
RIGHT_INDEX_SPARK_34_AS_MATRIX_INDEXING = Syntax(
    "MatrixIndexing", parse_right_index_spark_34, _RIGHT_INDEX_SPARK_34_USAGE
)


def parse_right_index_fed_34(fields: Fields) -> layouts.RightIndex:
    count = len(fields)
    if count == 6:
        return layouts.RightIndex(
            x=fields.operand(0, "x"),
            first_row=fields.operand(1, "first_row"),
            last_row=fields.operand(2, "last_row"),
            first_col=fields.operand(3, "first_col"),
            last_col=fields.operand(4, "last_col"),
            out=fields.result(5, "out"),
        )
    if count == 7:
        return layouts.RightIndex(
            x=fields.operand(0, "x"),
            first_row=fields.operand(1, "first_row"),
            last_row=fields.operand(2, "last_row"),
            first_col=fields.operand(3, "first_col"),
            last_col=fields.operand(4, "last_col"),
            out=fields.result(5, "out"),
            placement=fields.choice(6, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("6 or 7")


_RIGHT_INDEX_FED_34_USAGE = "x, first_row, last_row, first_col, last_col, out, [FOUT|LOUT|NONE]"
RIGHT_INDEX_FED_34_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_right_index_fed_34, _RIGHT_INDEX_FED_34_USAGE)


def parse_left_index_cp_34(fields: Fields) -> layouts.LeftIndex:
    count = len(fields)
    if count == 7:
        return layouts.LeftIndex(
            x=fields.operand(0, "x"),
            value=fields.operand(1, "value"),
            first_row=fields.operand(2, "first_row"),
            last_row=fields.operand(3, "last_row"),
            first_col=fields.operand(4, "first_col"),
            last_col=fields.operand(5, "last_col"),
            out=fields.result(6, "out"),
        )
    raise fields.wrong_count("7")


_LEFT_INDEX_CP_34_USAGE = "x, value, first_row, last_row, first_col, last_col, out"
LEFT_INDEX_CP_34_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_left_index_cp_34, _LEFT_INDEX_CP_34_USAGE)


def parse_left_index_fed_34(fields: Fields) -> layouts.LeftIndex:
    count = len(fields)
    if count == 7:
        return layouts.LeftIndex(
            x=fields.operand(0, "x"),
            value=fields.operand(1, "value"),
            first_row=fields.operand(2, "first_row"),
            last_row=fields.operand(3, "last_row"),
            first_col=fields.operand(4, "first_col"),
            last_col=fields.operand(5, "last_col"),
            out=fields.result(6, "out"),
        )
    if count == 8:
        return layouts.LeftIndex(
            x=fields.operand(0, "x"),
            value=fields.operand(1, "value"),
            first_row=fields.operand(2, "first_row"),
            last_row=fields.operand(3, "last_row"),
            first_col=fields.operand(4, "first_col"),
            last_col=fields.operand(5, "last_col"),
            out=fields.result(6, "out"),
            placement=fields.choice(7, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("7 or 8")


_LEFT_INDEX_FED_34_USAGE = "x, value, first_row, last_row, first_col, last_col, out, [FOUT|LOUT|NONE]"
LEFT_INDEX_FED_34_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_left_index_fed_34, _LEFT_INDEX_FED_34_USAGE)


def parse_cell(fields: Fields) -> layouts.Cell:
    count = len(fields)
    if count == 4:
        return layouts.Cell(
            x=fields.operand(0, "x"),
            row=fields.operand(1, "row"),
            col=fields.operand(2, "col"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_CELL_USAGE = "x, row, col, out"
CELL_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_cell, _CELL_USAGE)


def parse_setcell(fields: Fields) -> layouts.Setcell:
    count = len(fields)
    if count == 5:
        return layouts.Setcell(
            x=fields.operand(0, "x"),
            value=fields.operand(1, "value"),
            row=fields.operand(2, "row"),
            col=fields.operand(3, "col"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_SETCELL_USAGE = "x, value, row, col, out"
SETCELL_AS_MATRIX_INDEXING = Syntax("MatrixIndexing", parse_setcell, _SETCELL_USAGE)


def parse_append_fed_34(fields: Fields) -> layouts.Append:
    count = len(fields)
    if count == 5:
        return layouts.Append(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            offset=fields.operand(2, "offset"),
            out=fields.result(3, "out"),
            by_column=fields.boolean(4, "by_column"),
        )
    if count == 6:
        return layouts.Append(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            offset=fields.operand(2, "offset"),
            out=fields.result(3, "out"),
            by_column=fields.boolean(4, "by_column"),
            placement=fields.choice(5, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("5 or 6")


_APPEND_FED_34_USAGE = "left, right, offset, out, by_column, [FOUT|LOUT|NONE]"
APPEND_FED_34 = Syntax("Append", parse_append_fed_34, _APPEND_FED_34_USAGE)


def parse_push(fields: Fields) -> layouts.Push:
    count = len(fields)
    if count == 3:
        return layouts.Push(x=fields.operand(0, "x"), value=fields.operand(1, "value"), out=fields.result(2, "out"))
    raise fields.wrong_count("3")


_PUSH_USAGE = "x, value, out"
PUSH_AS_APPEND = Syntax("Append", parse_push, _PUSH_USAGE)


def parse_remove(fields: Fields) -> layouts.Remove:
    count = len(fields)
    if count == 4:
        return layouts.Remove(
            x=fields.operand(0, "x"),
            position=fields.operand(1, "position"),
            rest=fields.variable(2, "rest"),
            removed=fields.variable(3, "removed"),
        )
    raise fields.wrong_count("4")


_REMOVE_USAGE = "x, position, rest, removed"
REMOVE_AS_APPEND = Syntax("Append", parse_remove, _REMOVE_USAGE)


def parse_two_results_cp_20(fields: Fields) -> layouts.TwoResults:
    count = len(fields)
    if count == 3:
        return layouts.TwoResults(
            x=fields.operand(0, "x"), first=fields.variable(1, "first"), second=fields.variable(2, "second")
        )
    raise fields.wrong_count("3")


_TWO_RESULTS_CP_20_USAGE = "x, first, second"
TWO_RESULTS_CP_20_AS_MULTI_RETURN_BUILTIN = Syntax(
    "MultiReturnBuiltin", parse_two_results_cp_20, _TWO_RESULTS_CP_20_USAGE
)


def parse_two_results_cp_34(fields: Fields) -> layouts.TwoResults:
    count = len(fields)
    if count == 3:
        return layouts.TwoResults(
            x=fields.operand(0, "x"), first=fields.variable(1, "first"), second=fields.variable(2, "second")
        )
    if count == 4:
        return layouts.TwoResults(
            x=fields.operand(0, "x"),
            first=fields.variable(1, "first"),
            second=fields.variable(2, "second"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("3 or 4")


_TWO_RESULTS_CP_34_USAGE = "x, first, second, [threads]"
TWO_RESULTS_CP_34_AS_MULTI_RETURN_BUILTIN = Syntax(
    "MultiReturnBuiltin", parse_two_results_cp_34, _TWO_RESULTS_CP_34_USAGE
)


def parse_three_results_cp_20(fields: Fields) -> layouts.ThreeResults:
    count = len(fields)
    if count == 4:
        return layouts.ThreeResults(
            x=fields.operand(0, "x"),
            first=fields.variable(1, "first"),
            second=fields.variable(2, "second"),
            third=fields.variable(3, "third"),
        )
    raise fields.wrong_count("4")


_THREE_RESULTS_CP_20_USAGE = "x, first, second, third"
THREE_RESULTS_CP_20_AS_MULTI_RETURN_BUILTIN = Syntax(
    "MultiReturnBuiltin", parse_three_results_cp_20, _THREE_RESULTS_CP_20_USAGE
)


def parse_three_results_cp_34(fields: Fields) -> layouts.ThreeResults:
    count = len(fields)
    if count == 4:
        return layouts.ThreeResults(
            x=fields.operand(0, "x"),
            first=fields.variable(1, "first"),
            second=fields.variable(2, "second"),
            third=fields.variable(3, "third"),
        )
    if count == 5:
        return layouts.ThreeResults(
            x=fields.operand(0, "x"),
            first=fields.variable(1, "first"),
            second=fields.variable(2, "second"),
            third=fields.variable(3, "third"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_THREE_RESULTS_CP_34_USAGE = "x, first, second, third, [threads]"
THREE_RESULTS_CP_34_AS_MULTI_RETURN_BUILTIN = Syntax(
    "MultiReturnBuiltin", parse_three_results_cp_34, _THREE_RESULTS_CP_34_USAGE
)


def parse_complex_transform(fields: Fields) -> layouts.ComplexTransform:
    count = len(fields)
    if count == 4:
        return layouts.ComplexTransform(
            real=fields.operand(0, "real"),
            first=fields.variable(1, "first"),
            second=fields.variable(2, "second"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.ComplexTransform(
            real=fields.operand(0, "real"),
            imaginary=fields.operand(1, "imaginary"),
            first=fields.variable(2, "first"),
            second=fields.variable(3, "second"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_COMPLEX_TRANSFORM_USAGE = "real, [imaginary], first, second, threads"
COMPLEX_TRANSFORM_AS_MULTI_RETURN_BUILTIN = Syntax(
    "MultiReturnBuiltin", parse_complex_transform, _COMPLEX_TRANSFORM_USAGE
)
COMPLEX_TRANSFORM_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN = Syntax(
    "MultiReturnComplexMatrixBuiltin", parse_complex_transform, _COMPLEX_TRANSFORM_USAGE
)


def parse_short_time_transform(fields: Fields) -> layouts.ShortTimeTransform:
    count = len(fields)
    if count == 6:
        return layouts.ShortTimeTransform(
            real=fields.operand(0, "real"),
            window=fields.operand(1, "window"),
            overlap=fields.operand(2, "overlap"),
            first=fields.variable(3, "first"),
            second=fields.variable(4, "second"),
            threads=fields.integer(5, "threads"),
        )
    if count == 7:
        return layouts.ShortTimeTransform(
            real=fields.operand(0, "real"),
            imaginary=fields.operand(1, "imaginary"),
            window=fields.operand(2, "window"),
            overlap=fields.operand(3, "overlap"),
            first=fields.variable(4, "first"),
            second=fields.variable(5, "second"),
            threads=fields.integer(6, "threads"),
        )
    raise fields.wrong_count("6 or 7")


_SHORT_TIME_TRANSFORM_USAGE = "real, [imaginary], window, overlap, first, second, threads"
SHORT_TIME_TRANSFORM_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN = Syntax(
    "MultiReturnComplexMatrixBuiltin", parse_short_time_transform, _SHORT_TIME_TRANSFORM_USAGE
)


def parse_class_meet(fields: Fields) -> layouts.ClassMeet:
    count = len(fields)
    if count == 4:
        return layouts.ClassMeet(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            first=fields.variable(2, "first"),
            second=fields.variable(3, "second"),
        )
    if count == 5:
        return layouts.ClassMeet(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            first=fields.variable(2, "first"),
            second=fields.variable(3, "second"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_CLASS_MEET_USAGE = "left, right, first, second, [threads]"
CLASS_MEET_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN = Syntax(
    "MultiReturnComplexMatrixBuiltin", parse_class_meet, _CLASS_MEET_USAGE
)


def parse_nearest(fields: Fields) -> layouts.Nearest:
    count = len(fields)
    if count == 6:
        return layouts.Nearest(
            x=fields.operand(0, "x"),
            queries=fields.operand(1, "queries"),
            k=fields.operand(2, "k"),
            skipped=fields.operand(3, "skipped"),
            distances=fields.result(4, "distances"),
            numbers=fields.result(5, "numbers"),
        )
    raise fields.wrong_count("6")


_NEAREST_USAGE = "x, queries, k, skipped, distances, numbers"
NEAREST_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_nearest, _NEAREST_USAGE)


def parse_count_within(fields: Fields) -> layouts.CountWithin:
    count = len(fields)
    if count == 5:
        return layouts.CountWithin(
            x=fields.operand(0, "x"),
            queries=fields.operand(1, "queries"),
            radius=fields.operand(2, "radius"),
            most=fields.operand(3, "most"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_COUNT_WITHIN_USAGE = "x, queries, radius, most, out"
COUNT_WITHIN_AS_QUATERNARY = Syntax("Quaternary", parse_count_within, _COUNT_WITHIN_USAGE)


def parse_first_within(fields: Fields) -> layouts.FirstWithin:
    count = len(fields)
    if count == 4:
        return layouts.FirstWithin(
            x=fields.operand(0, "x"),
            queries=fields.operand(1, "queries"),
            radius=fields.operand(2, "radius"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_FIRST_WITHIN_USAGE = "x, queries, radius, out"
FIRST_WITHIN_AS_TERNARY = Syntax("Ternary", parse_first_within, _FIRST_WITHIN_USAGE)


def parse_link_within(fields: Fields) -> layouts.LinkWithin:
    count = len(fields)
    if count == 3:
        return layouts.LinkWithin(
            x=fields.operand(0, "x"), radius=fields.operand(1, "radius"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_LINK_WITHIN_USAGE = "x, radius, out"
LINK_WITHIN_AS_BINARY = Syntax("Binary", parse_link_within, _LINK_WITHIN_USAGE)


def parse_matrix_profile(fields: Fields) -> layouts.MatrixProfile:
    count = len(fields)
    if count == 6:
        return layouts.MatrixProfile(
            series=fields.operand(0, "series"),
            window=fields.operand(1, "window"),
            least=fields.operand(2, "least"),
            most=fields.operand(3, "most"),
            distances=fields.result(4, "distances"),
            numbers=fields.result(5, "numbers"),
        )
    raise fields.wrong_count("6")


_MATRIX_PROFILE_USAGE = "series, window, least, most, distances, numbers"
MATRIX_PROFILE_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_matrix_profile, _MATRIX_PROFILE_USAGE)


def parse_closest_centroid(fields: Fields) -> layouts.ClosestCentroid:
    count = len(fields)
    if count == 3:
        return layouts.ClosestCentroid(
            x=fields.operand(0, "x"), centroids=fields.operand(1, "centroids"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_CLOSEST_CENTROID_USAGE = "x, centroids, out"
CLOSEST_CENTROID_AS_BINARY = Syntax("Binary", parse_closest_centroid, _CLOSEST_CENTROID_USAGE)


def parse_spread_out(fields: Fields) -> layouts.SpreadOut:
    count = len(fields)
    if count == 3:
        return layouts.SpreadOut(
            sample=fields.operand(0, "sample"), chances=fields.operand(1, "chances"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_SPREAD_OUT_USAGE = "sample, chances, out"
SPREAD_OUT_AS_BINARY = Syntax("Binary", parse_spread_out, _SPREAD_OUT_USAGE)


def parse_lloyd(fields: Fields) -> layouts.Lloyd:
    count = len(fields)
    if count == 8:
        return layouts.Lloyd(
            x=fields.operand(0, "x"),
            centroids=fields.operand(1, "centroids"),
            squares=fields.operand(2, "squares"),
            most=fields.operand(3, "most"),
            eps=fields.operand(4, "eps"),
            moved=fields.result(5, "moved"),
            history=fields.result(6, "history"),
            is_sound=fields.result(7, "is_sound"),
        )
    raise fields.wrong_count("8")


_LLOYD_USAGE = "x, centroids, squares, most, eps, moved, history, is_sound"
LLOYD_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_lloyd, _LLOYD_USAGE)


def parse_embedding(fields: Fields) -> layouts.Embedding:
    count = len(fields)
    if count == 4:
        return layouts.Embedding(
            affinities=fields.operand(0, "affinities"),
            points=fields.operand(1, "points"),
            exaggeration=fields.operand(2, "exaggeration"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_EMBEDDING_USAGE = "affinities, points, exaggeration, out"
EMBEDDING_AS_TERNARY = Syntax("Ternary", parse_embedding, _EMBEDDING_USAGE)


def parse_column_quantiles(fields: Fields) -> layouts.ColumnQuantiles:
    count = len(fields)
    if count == 4:
        return layouts.ColumnQuantiles(
            x=fields.operand(0, "x"),
            p=fields.operand(1, "p"),
            averages=fields.operand(2, "averages"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.ColumnQuantiles(
            x=fields.operand(0, "x"),
            p=fields.operand(1, "p"),
            averages=fields.operand(2, "averages"),
            select=fields.operand(3, "select"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("4 or 5")


_COLUMN_QUANTILES_USAGE = "x, p, averages, [select], out"
COLUMN_QUANTILES_AS_Q_PICK = Syntax("QPick", parse_column_quantiles, _COLUMN_QUANTILES_USAGE)


def parse_column_modes(fields: Fields) -> layouts.ColumnModes:
    count = len(fields)
    if count == 2:
        return layouts.ColumnModes(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.ColumnModes(
            x=fields.operand(0, "x"), select=fields.operand(1, "select"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("2 or 3")


_COLUMN_MODES_USAGE = "x, [select], out"
COLUMN_MODES_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_column_modes, _COLUMN_MODES_USAGE)


def parse_column_counts(fields: Fields) -> layouts.ColumnCounts:
    count = len(fields)
    if count == 3:
        return layouts.ColumnCounts(
            x=fields.operand(0, "x"), codes=fields.operand(1, "codes"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.ColumnCounts(
            x=fields.operand(0, "x"),
            codes=fields.operand(1, "codes"),
            select=fields.operand(2, "select"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("3 or 4")


_COLUMN_COUNTS_USAGE = "x, codes, [select], out"
COLUMN_COUNTS_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_column_counts, _COLUMN_COUNTS_USAGE)


def parse_column_lookup(fields: Fields) -> layouts.ColumnLookup:
    count = len(fields)
    if count == 3:
        return layouts.ColumnLookup(
            x=fields.operand(0, "x"), table=fields.operand(1, "table"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.ColumnLookup(
            x=fields.operand(0, "x"),
            table=fields.operand(1, "table"),
            select=fields.operand(2, "select"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.ColumnLookup(
            x=fields.operand(0, "x"),
            table=fields.operand(1, "table"),
            select=fields.operand(2, "select"),
            other=fields.operand(3, "other"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("3, 4 or 5")


_COLUMN_LOOKUP_USAGE = "x, table, [select], [other], out"
COLUMN_LOOKUP_AS_BINARY = Syntax("Binary", parse_column_lookup, _COLUMN_LOOKUP_USAGE)


def parse_carry(fields: Fields) -> layouts.Carry:
    count = len(fields)
    if count == 3:
        return layouts.Carry(
            x=fields.operand(0, "x"), upwards=fields.operand(1, "upwards"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_CARRY_USAGE = "x, upwards, out"
CARRY_AS_BINARY = Syntax("Binary", parse_carry, _CARRY_USAGE)


def parse_product_cp_34(fields: Fields) -> layouts.Product:
    count = len(fields)
    if count == 3:
        return layouts.Product(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.Product(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 6:
        return layouts.Product(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            transpose_left=fields.boolean(4, "transpose_left"),
            transpose_right=fields.boolean(5, "transpose_right"),
        )
    raise fields.wrong_count("3, 4 or 6")


_PRODUCT_CP_34_USAGE = "left, right, out, [threads]; or left, right, out, threads, transpose_left, transpose_right"
PRODUCT_CP_34_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_product_cp_34, _PRODUCT_CP_34_USAGE)


def parse_product_fed_34(fields: Fields) -> layouts.Product:
    count = len(fields)
    if count == 3:
        return layouts.Product(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.Product(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.Product(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("3, 4 or 5")


_PRODUCT_FED_34_USAGE = "left, right, out, [threads], [FOUT|LOUT|NONE]"
PRODUCT_FED_34_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_product_fed_34, _PRODUCT_FED_34_USAGE)


def parse_product_ooc_34(fields: Fields) -> layouts.Product:
    count = len(fields)
    if count == 3:
        return layouts.Product(
            left=fields.operand(0, "left"), right=fields.operand(1, "right"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.Product(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("3 or 4")


_PRODUCT_OOC_34_USAGE = "left, right, out, [threads]"
PRODUCT_OOC_34_AS_AGGREGATE_BINARY = Syntax("AggregateBinary", parse_product_ooc_34, _PRODUCT_OOC_34_USAGE)


def parse_self_product_cp_34(fields: Fields) -> layouts.SelfProduct:
    count = len(fields)
    if count == 3:
        return layouts.SelfProduct(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), side=fields.choice(2, "side", ("LEFT", "RIGHT"))
        )
    if count == 4:
        return layouts.SelfProduct(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            side=fields.choice(2, "side", ("LEFT", "RIGHT")),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("3 or 4")


_SELF_PRODUCT_CP_34_USAGE = "x, out, LEFT|RIGHT, [threads]"
SELF_PRODUCT_CP_34_AS_MMTSJ = Syntax("MMTSJ", parse_self_product_cp_34, _SELF_PRODUCT_CP_34_USAGE)


def parse_self_product_fed_34(fields: Fields) -> layouts.SelfProduct:
    count = len(fields)
    if count == 3:
        return layouts.SelfProduct(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), side=fields.choice(2, "side", ("LEFT", "RIGHT"))
        )
    if count == 4:
        return layouts.SelfProduct(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            side=fields.choice(2, "side", ("LEFT", "RIGHT")),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.SelfProduct(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            side=fields.choice(2, "side", ("LEFT", "RIGHT")),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("3, 4 or 5")


_SELF_PRODUCT_FED_34_USAGE = "x, out, LEFT|RIGHT, [threads], [FOUT|LOUT|NONE]"
SELF_PRODUCT_FED_34_AS_TSMM = Syntax("TSMM", parse_self_product_fed_34, _SELF_PRODUCT_FED_34_USAGE)


def parse_chain_cp_34(fields: Fields) -> layouts.Chain:
    count = len(fields)
    if count == 5:
        return layouts.Chain(
            x=fields.operand(0, "x"),
            v=fields.operand(1, "v"),
            out=fields.result(2, "out"),
            kind=fields.choice(3, "kind", ("XtXv", "XtwXv", "XtXvy")),
            threads=fields.integer(4, "threads"),
        )
    if count == 6:
        return layouts.Chain(
            x=fields.operand(0, "x"),
            v=fields.operand(1, "v"),
            w=fields.operand(2, "w"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("XtXv", "XtwXv", "XtXvy")),
            threads=fields.integer(5, "threads"),
        )
    raise fields.wrong_count("5 or 6")


_CHAIN_CP_34_USAGE = "x, v, [w], out, XtXv|XtwXv|XtXvy, threads"
CHAIN_CP_34_AS_MM_CHAIN = Syntax("MMChain", parse_chain_cp_34, _CHAIN_CP_34_USAGE)


def parse_unary_fed_34(fields: Fields) -> layouts.Unary:
    count = len(fields)
    if count == 2:
        return layouts.Unary(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.Unary(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 4:
        return layouts.Unary(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            placement=fields.choice(3, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("2, 3 or 4")


_UNARY_FED_34_USAGE = "x, out, [threads], [FOUT|LOUT|NONE]"
UNARY_FED_34_AS_REORG = Syntax("Reorg", parse_unary_fed_34, _UNARY_FED_34_USAGE)


def parse_join(fields: Fields) -> layouts.Join:
    count = len(fields)
    if count == 5:
        return layouts.Join(
            left=fields.operand(0, "left"),
            left_column=fields.operand(1, "left_column"),
            right=fields.operand(2, "right"),
            right_column=fields.operand(3, "right_column"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_JOIN_USAGE = "left, left_column, right, right_column, out"
JOIN_AS_QUATERNARY = Syntax("Quaternary", parse_join, _JOIN_USAGE)


def parse_group_rows(fields: Fields) -> layouts.GroupRows:
    count = len(fields)
    if count == 3:
        return layouts.GroupRows(
            x=fields.operand(0, "x"), column=fields.operand(1, "column"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_GROUP_ROWS_USAGE = "x, column, out"
GROUP_ROWS_AS_BINARY = Syntax("Binary", parse_group_rows, _GROUP_ROWS_USAGE)


def parse_combine_sets(fields: Fields) -> layouts.CombineSets:
    count = len(fields)
    if count == 4:
        return layouts.CombineSets(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            operation=fields.operand(2, "operation"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_COMBINE_SETS_USAGE = "left, right, operation, out"
COMBINE_SETS_AS_TERNARY = Syntax("Ternary", parse_combine_sets, _COMBINE_SETS_USAGE)


def parse_sort_frame(fields: Fields) -> layouts.SortFrame:
    count = len(fields)
    if count == 4:
        return layouts.SortFrame(
            x=fields.operand(0, "x"),
            is_text=fields.operand(1, "is_text"),
            decreasing=fields.operand(2, "decreasing"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_SORT_FRAME_USAGE = "x, is_text, decreasing, out"
SORT_FRAME_AS_TERNARY = Syntax("Ternary", parse_sort_frame, _SORT_FRAME_USAGE)


def parse_roll_cp_34(fields: Fields) -> layouts.Roll:
    count = len(fields)
    if count == 3:
        return layouts.Roll(x=fields.operand(0, "x"), shift=fields.operand(1, "shift"), out=fields.result(2, "out"))
    if count == 4:
        return layouts.Roll(
            x=fields.operand(0, "x"),
            shift=fields.operand(1, "shift"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("3 or 4")


_ROLL_CP_34_USAGE = "x, shift, out, [threads]"
ROLL_CP_34_AS_REORG = Syntax("Reorg", parse_roll_cp_34, _ROLL_CP_34_USAGE)


def parse_roll_cp_file_34(fields: Fields) -> layouts.Roll:
    count = len(fields)
    if count == 3:
        return layouts.Roll(x=fields.operand(0, "x"), shift=fields.operand(1, "shift"), out=fields.result(2, "out"))
    raise fields.wrong_count("3")


_ROLL_CP_FILE_34_USAGE = "x, shift, out"
ROLL_CP_FILE_34_AS_REORG = Syntax("Reorg", parse_roll_cp_file_34, _ROLL_CP_FILE_34_USAGE)


def parse_roll_fed_34(fields: Fields) -> layouts.Roll:
    count = len(fields)
    if count == 3:
        return layouts.Roll(x=fields.operand(0, "x"), shift=fields.operand(1, "shift"), out=fields.result(2, "out"))
    if count == 4:
        return layouts.Roll(
            x=fields.operand(0, "x"),
            shift=fields.operand(1, "shift"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.Roll(
            x=fields.operand(0, "x"),
            shift=fields.operand(1, "shift"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("3, 4 or 5")


_ROLL_FED_34_USAGE = "x, shift, out, [threads], [FOUT|LOUT|NONE]"
ROLL_FED_34_AS_REORG = Syntax("Reorg", parse_roll_fed_34, _ROLL_FED_34_USAGE)


def parse_sort_cp_34(fields: Fields) -> layouts.Sort:
    count = len(fields)
    if count == 5:
        return layouts.Sort(
            x=fields.operand(0, "x"),
            by=fields.operand(1, "by"),
            decreasing=fields.operand(2, "decreasing"),
            indexes=fields.operand(3, "indexes"),
            out=fields.result(4, "out"),
        )
    if count == 6:
        return layouts.Sort(
            x=fields.operand(0, "x"),
            by=fields.operand(1, "by"),
            decreasing=fields.operand(2, "decreasing"),
            indexes=fields.operand(3, "indexes"),
            out=fields.result(4, "out"),
            threads=fields.integer(5, "threads"),
        )
    raise fields.wrong_count("5 or 6")


_SORT_CP_34_USAGE = "x, by, decreasing, indexes, out, [threads]"
SORT_CP_34_AS_REORG = Syntax("Reorg", parse_sort_cp_34, _SORT_CP_34_USAGE)


def parse_sort_spark_34(fields: Fields) -> layouts.Sort:
    count = len(fields)
    if count == 5:
        return layouts.Sort(
            x=fields.operand(0, "x"),
            by=fields.operand(1, "by"),
            decreasing=fields.operand(2, "decreasing"),
            indexes=fields.operand(3, "indexes"),
            out=fields.result(4, "out"),
        )
    if count == 6:
        return layouts.Sort(
            x=fields.operand(0, "x"),
            by=fields.operand(1, "by"),
            decreasing=fields.operand(2, "decreasing"),
            indexes=fields.operand(3, "indexes"),
            out=fields.result(4, "out"),
            in_memory=fields.boolean(5, "in_memory"),
        )
    raise fields.wrong_count("5 or 6")


_SORT_SPARK_34_USAGE = "x, by, decreasing, indexes, out, [in_memory]"
SORT_SPARK_34_AS_REORG = Syntax("Reorg", parse_sort_spark_34, _SORT_SPARK_34_USAGE)


def parse_reshape_cp_34(fields: Fields) -> layouts.Reshape:
    count = len(fields)
    if count == 6:
        return layouts.Reshape(
            x=fields.operand(0, "x"),
            rows=fields.operand(1, "rows"),
            cols=fields.operand(2, "cols"),
            dims=fields.operand(3, "dims"),
            by_row=fields.operand(4, "by_row"),
            out=fields.result(5, "out"),
        )
    raise fields.wrong_count("6")


_RESHAPE_CP_34_USAGE = "x, rows, cols, dims, by_row, out"
RESHAPE_CP_34 = Syntax("Reshape", parse_reshape_cp_34, _RESHAPE_CP_34_USAGE)
RESHAPE_CP_34_AS_MATRIX_RESHAPE = Syntax("MatrixReshape", parse_reshape_cp_34, _RESHAPE_CP_34_USAGE)


def parse_reshape_spark_34(fields: Fields) -> layouts.Reshape:
    count = len(fields)
    if count == 7:
        return layouts.Reshape(
            x=fields.operand(0, "x"),
            rows=fields.operand(1, "rows"),
            cols=fields.operand(2, "cols"),
            dims=fields.operand(3, "dims"),
            by_row=fields.operand(4, "by_row"),
            out=fields.result(5, "out"),
            empty_blocks=fields.boolean(6, "empty_blocks"),
        )
    raise fields.wrong_count("7")


_RESHAPE_SPARK_34_USAGE = "x, rows, cols, dims, by_row, out, empty_blocks"
RESHAPE_SPARK_34_AS_MATRIX_RESHAPE = Syntax("MatrixReshape", parse_reshape_spark_34, _RESHAPE_SPARK_34_USAGE)


def parse_table_cp_20(fields: Fields) -> layouts.Table:
    count = len(fields)
    if count == 7:
        return layouts.Table(
            a=fields.operand(0, "a"),
            b=fields.operand(1, "b"),
            weights=fields.operand(2, "weights"),
            rows=fields.size(3, "rows"),
            cols=fields.size(4, "cols"),
            out=fields.result(5, "out"),
            ignore_zeros=fields.boolean(6, "ignore_zeros"),
        )
    raise fields.wrong_count("7")


_TABLE_CP_20_USAGE = "a, b, weights, rows, cols, out, ignore_zeros"
TABLE_CP_20_AS_CTABLE = Syntax("Ctable", parse_table_cp_20, _TABLE_CP_20_USAGE)


def parse_table_cp_34(fields: Fields) -> layouts.Table:
    count = len(fields)
    if count == 7:
        return layouts.Table(
            a=fields.operand(0, "a"),
            b=fields.operand(1, "b"),
            weights=fields.operand(2, "weights"),
            rows=fields.size(3, "rows"),
            cols=fields.size(4, "cols"),
            out=fields.result(5, "out"),
            ignore_zeros=fields.boolean(6, "ignore_zeros"),
        )
    if count == 8:
        return layouts.Table(
            a=fields.operand(0, "a"),
            b=fields.operand(1, "b"),
            weights=fields.operand(2, "weights"),
            rows=fields.size(3, "rows"),
            cols=fields.size(4, "cols"),
            out=fields.result(5, "out"),
            ignore_zeros=fields.boolean(6, "ignore_zeros"),
            threads=fields.integer(7, "threads"),
        )
    raise fields.wrong_count("7 or 8")


_TABLE_CP_34_USAGE = "a, b, weights, rows, cols, out, ignore_zeros, [threads]"
TABLE_CP_34_AS_CTABLE = Syntax("Ctable", parse_table_cp_34, _TABLE_CP_34_USAGE)


def parse_table_spark_34(fields: Fields) -> layouts.Table:
    count = len(fields)
    if count == 7:
        return layouts.Table(
            a=fields.operand(0, "a"),
            b=fields.operand(1, "b"),
            weights=fields.operand(2, "weights"),
            rows=fields.size(3, "rows"),
            cols=fields.size(4, "cols"),
            out=fields.result(5, "out"),
            ignore_zeros=fields.boolean(6, "ignore_zeros"),
        )
    if count == 8:
        return layouts.Table(
            a=fields.operand(0, "a"),
            b=fields.operand(1, "b"),
            weights=fields.operand(2, "weights"),
            rows=fields.size(3, "rows"),
            cols=fields.size(4, "cols"),
            out=fields.result(5, "out"),
            ignore_zeros=fields.boolean(6, "ignore_zeros"),
            empty_blocks=fields.boolean(7, "empty_blocks"),
        )
    raise fields.wrong_count("7 or 8")


_TABLE_SPARK_34_USAGE = "a, b, weights, rows, cols, out, ignore_zeros, [empty_blocks]"
TABLE_SPARK_34_AS_CTABLE = Syntax("Ctable", parse_table_spark_34, _TABLE_SPARK_34_USAGE)


def parse_linear_filter(fields: Fields) -> layouts.LinearFilter:
    count = len(fields)
    if count == 3:
        return layouts.LinearFilter(
            x=fields.operand(0, "x"), forward=fields.operand(1, "forward"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.LinearFilter(
            x=fields.operand(0, "x"),
            forward=fields.operand(1, "forward"),
            feedback=fields.operand(2, "feedback"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("3 or 4")


_LINEAR_FILTER_USAGE = "x, forward, [feedback], out"
LINEAR_FILTER_AS_TERNARY = Syntax("Ternary", parse_linear_filter, _LINEAR_FILTER_USAGE)


def parse_lagged(fields: Fields) -> layouts.Lagged:
    count = len(fields)
    if count == 3:
        return layouts.Lagged(x=fields.operand(0, "x"), lags=fields.operand(1, "lags"), out=fields.result(2, "out"))
    raise fields.wrong_count("3")


_LAGGED_USAGE = "x, lags, out"
LAGGED_AS_BINARY = Syntax("Binary", parse_lagged, _LAGGED_USAGE)


def parse_solve_tridiagonal(fields: Fields) -> layouts.SolveTridiagonal:
    count = len(fields)
    if count == 4:
        return layouts.SolveTridiagonal(
            diagonal=fields.operand(0, "diagonal"),
            beside=fields.operand(1, "beside"),
            right=fields.operand(2, "right"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_SOLVE_TRIDIAGONAL_USAGE = "diagonal, beside, right, out"
SOLVE_TRIDIAGONAL_AS_TERNARY = Syntax("Ternary", parse_solve_tridiagonal, _SOLVE_TRIDIAGONAL_USAGE)


def parse_risk_sets(fields: Fields) -> layouts.RiskSets:
    count = len(fields)
    if count == 8:
        return layouts.RiskSets(
            times=fields.operand(0, "times"),
            events=fields.operand(1, "events"),
            strata=fields.operand(2, "strata"),
            groups=fields.operand(3, "groups"),
            sizes=fields.result(4, "sizes"),
            event_times=fields.result(5, "event_times"),
            at_risk=fields.result(6, "at_risk"),
            event_counts=fields.result(7, "event_counts"),
        )
    raise fields.wrong_count("8")


_RISK_SETS_USAGE = "times, events, strata, groups, sizes, event_times, at_risk, event_counts"
RISK_SETS_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_risk_sets, _RISK_SETS_USAGE)


def parse_compress_cp_34(fields: Fields) -> layouts.Compress:
    count = len(fields)
    if count == 2:
        return layouts.Compress(x=fields.operand(0, "x"), out=fields.variable(1, "out"))
    if count == 3:
        return layouts.Compress(
            x=fields.operand(0, "x"), out=fields.variable(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 4:
        return layouts.Compress(
            x=fields.operand(0, "x"),
            out=fields.variable(1, "out"),
            workload=fields.integer(2, "workload"),
            threads=fields.integer(3, "threads"),
        )
    if count == 5:
        return layouts.Compress(
            x=fields.operand(0, "x"),
            bins=fields.operand(1, "bins"),
            out=fields.variable(2, "out"),
            meta=fields.variable(3, "meta"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("2, 3, 4 or 5")


_COMPRESS_CP_34_USAGE = "x, bins, out, meta, threads; or x, out, [threads]; or x, out, workload, threads"
COMPRESS_CP_34_AS_COMPRESSION = Syntax("Compression", parse_compress_cp_34, _COMPRESS_CP_34_USAGE)


def parse_compress_spark_34(fields: Fields) -> layouts.Compress:
    count = len(fields)
    if count == 2:
        return layouts.Compress(x=fields.operand(0, "x"), out=fields.variable(1, "out"))
    if count == 3:
        return layouts.Compress(
            x=fields.operand(0, "x"), out=fields.variable(1, "out"), workload=fields.integer(2, "workload")
        )
    raise fields.wrong_count("2 or 3")


_COMPRESS_SPARK_34_USAGE = "x, out, [workload]"
COMPRESS_SPARK_34_AS_COMPRESSION = Syntax("Compression", parse_compress_spark_34, _COMPRESS_SPARK_34_USAGE)


def parse_sql(fields: Fields) -> layouts.Sql:
    count = len(fields)
    if count == 5:
        return layouts.Sql(
            url=fields.operand(0, "url"),
            user=fields.operand(1, "user"),
            password=fields.operand(2, "password"),
            query=fields.operand(3, "query"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_SQL_USAGE = "url, user, password, query, out"
SQL = Syntax("Sql", parse_sql, _SQL_USAGE)


def parse_assign(fields: Fields) -> layouts.Assign:
    count = len(fields)
    if count == 2:
        return layouts.Assign(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    raise fields.wrong_count("2")


_ASSIGN_USAGE = "x, out"
ASSIGN_AS_VARIABLE = Syntax("Variable", parse_assign, _ASSIGN_USAGE)


def parse_training(fields: Fields) -> layouts.Training:
    count = len(fields)
    if count >= 1:
        return layouts.Training(
            parameters=tuple(fields.parameter(at, "parameters") for at in range(count - 1)),
            out=fields.result(-1, "out"),
        )
    raise fields.wrong_count("at least 1")


_TRAINING_USAGE = "[key=value...], out"
TRAINING_AS_PARAMETERIZED_BUILTIN = Syntax("ParameterizedBuiltin", parse_training, _TRAINING_USAGE)


def parse_federated_init(fields: Fields) -> layouts.FederatedInit:
    count = len(fields)
    if count == 4:
        return layouts.FederatedInit(
            data_type=fields.operand(0, "data_type"),
            addresses=fields.operand(1, "addresses"),
            ranges=fields.operand(2, "ranges"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.FederatedInit(
            data_type=fields.operand(0, "data_type"),
            addresses=fields.operand(1, "addresses"),
            ranges=fields.operand(2, "ranges"),
            local=fields.operand(3, "local"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("4 or 5")


_FEDERATED_INIT_USAGE = "data_type, addresses, ranges, [local], out"
FEDERATED_INIT_AS_INIT = Syntax("Init", parse_federated_init, _FEDERATED_INIT_USAGE)


def parse_partial_aggregate(fields: Fields) -> layouts.PartialAggregate:
    count = len(fields)
    if count == 3:
        return layouts.PartialAggregate(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), aggregate=fields.word(2, "aggregate")
        )
    if count == 4:
        return layouts.PartialAggregate(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            aggregate=fields.word(2, "aggregate"),
            first_column=fields.integer(3, "first_column"),
        )
    raise fields.wrong_count("3 or 4")


_PARTIAL_AGGREGATE_USAGE = "x, out, aggregate, [first_column]"
PARTIAL_AGGREGATE_AS_AGGREGATE_UNARY = Syntax("AggregateUnary", parse_partial_aggregate, _PARTIAL_AGGREGATE_USAGE)


def parse_central_moment_cp_20(fields: Fields) -> layouts.CentralMoment:
    count = len(fields)
    if count == 3:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"), order=fields.operand(1, "order"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            order=fields.operand(2, "order"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("3 or 4")


_CENTRAL_MOMENT_CP_20_USAGE = "x, [weights], order, out"
CENTRAL_MOMENT_CP_20 = Syntax("CentralMoment", parse_central_moment_cp_20, _CENTRAL_MOMENT_CP_20_USAGE)


def parse_central_moment_cp_34(fields: Fields) -> layouts.CentralMoment:
    count = len(fields)
    if count == 3:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"), order=fields.operand(1, "order"), out=fields.result(2, "out")
        )
    if count == 4 and fields.is_integer(3):
        return layouts.CentralMoment(
            x=fields.operand(0, "x"),
            order=fields.operand(1, "order"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 4:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            order=fields.operand(2, "order"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            order=fields.operand(2, "order"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("3, 4 or 5")


_CENTRAL_MOMENT_CP_34_USAGE = "x, [weights], order, out, [threads]"
CENTRAL_MOMENT_CP_34 = Syntax("CentralMoment", parse_central_moment_cp_34, _CENTRAL_MOMENT_CP_34_USAGE)


def parse_central_moment_fed_34(fields: Fields) -> layouts.CentralMoment:
    count = len(fields)
    if count == 5:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"),
            order=fields.operand(1, "order"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    if count == 6:
        return layouts.CentralMoment(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            order=fields.operand(2, "order"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
            placement=fields.choice(5, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("5 or 6")


_CENTRAL_MOMENT_FED_34_USAGE = "x, [weights], order, out, threads, FOUT|LOUT|NONE"
CENTRAL_MOMENT_FED_34 = Syntax("CentralMoment", parse_central_moment_fed_34, _CENTRAL_MOMENT_FED_34_USAGE)


def parse_covariance_cp_20(fields: Fields) -> layouts.Covariance:
    count = len(fields)
    if count == 3:
        return layouts.Covariance(x=fields.operand(0, "x"), y=fields.operand(1, "y"), out=fields.result(2, "out"))
    if count == 4:
        return layouts.Covariance(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            weights=fields.operand(2, "weights"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("3 or 4")


_COVARIANCE_CP_20_USAGE = "x, y, [weights], out"
COVARIANCE_CP_20 = Syntax("Covariance", parse_covariance_cp_20, _COVARIANCE_CP_20_USAGE)


def parse_covariance_cp_34(fields: Fields) -> layouts.Covariance:
    count = len(fields)
    if count == 3:
        return layouts.Covariance(x=fields.operand(0, "x"), y=fields.operand(1, "y"), out=fields.result(2, "out"))
    if count == 4 and fields.is_integer(3):
        return layouts.Covariance(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    if count == 4:
        return layouts.Covariance(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            weights=fields.operand(2, "weights"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.Covariance(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            weights=fields.operand(2, "weights"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("3, 4 or 5")


_COVARIANCE_CP_34_USAGE = "x, y, [weights], out, [threads]"
COVARIANCE_CP_34 = Syntax("Covariance", parse_covariance_cp_34, _COVARIANCE_CP_34_USAGE)


def parse_covariance_fed_34(fields: Fields) -> layouts.Covariance:
    count = len(fields)
    if count == 5:
        return layouts.Covariance(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    if count == 6:
        return layouts.Covariance(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            weights=fields.operand(2, "weights"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
            placement=fields.choice(5, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("5 or 6")


_COVARIANCE_FED_34_USAGE = "x, y, [weights], out, threads, FOUT|LOUT|NONE"
COVARIANCE_FED_34 = Syntax("Covariance", parse_covariance_fed_34, _COVARIANCE_FED_34_USAGE)


def parse_q_sort_cp_20(fields: Fields) -> layouts.QSort:
    count = len(fields)
    if count == 2:
        return layouts.QSort(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3:
        return layouts.QSort(
            x=fields.operand(0, "x"), weights=fields.operand(1, "weights"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("2 or 3")


_Q_SORT_CP_20_USAGE = "x, [weights], out"
Q_SORT_CP_20 = Syntax("QSort", parse_q_sort_cp_20, _Q_SORT_CP_20_USAGE)
Q_SORT_CP_20_AS_Q_PICK = Syntax("QPick", parse_q_sort_cp_20, _Q_SORT_CP_20_USAGE)


def parse_q_sort_cp_34(fields: Fields) -> layouts.QSort:
    count = len(fields)
    if count == 2:
        return layouts.QSort(x=fields.operand(0, "x"), out=fields.result(1, "out"))
    if count == 3 and fields.is_integer(2):
        return layouts.QSort(
            x=fields.operand(0, "x"), out=fields.result(1, "out"), threads=fields.integer(2, "threads")
        )
    if count == 3:
        return layouts.QSort(
            x=fields.operand(0, "x"), weights=fields.operand(1, "weights"), out=fields.result(2, "out")
        )
    if count == 4:
        return layouts.QSort(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
        )
    raise fields.wrong_count("2, 3 or 4")


_Q_SORT_CP_34_USAGE = "x, [weights], out, [threads]"
Q_SORT_CP_34 = Syntax("QSort", parse_q_sort_cp_34, _Q_SORT_CP_34_USAGE)
Q_SORT_CP_34_AS_Q_PICK = Syntax("QPick", parse_q_sort_cp_34, _Q_SORT_CP_34_USAGE)


def parse_q_sort_fed_34(fields: Fields) -> layouts.QSort:
    count = len(fields)
    if count == 4:
        return layouts.QSort(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            threads=fields.integer(2, "threads"),
            placement=fields.choice(3, "placement", ("FOUT", "LOUT", "NONE")),
        )
    if count == 5:
        return layouts.QSort(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            out=fields.result(2, "out"),
            threads=fields.integer(3, "threads"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("4 or 5")


_Q_SORT_FED_34_USAGE = "x, [weights], out, threads, FOUT|LOUT|NONE"
Q_SORT_FED_34 = Syntax("QSort", parse_q_sort_fed_34, _Q_SORT_FED_34_USAGE)


def parse_q_pick_cp_34(fields: Fields) -> layouts.QPick:
    count = len(fields)
    if count == 4:
        return layouts.QPick(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            kind=fields.choice(2, "kind", ("VALUEPICK", "RANGEPICK", "IQM", "MEDIAN")),
            in_memory=fields.boolean(3, "in_memory"),
        )
    if count == 5:
        return layouts.QPick(
            x=fields.operand(0, "x"),
            p=fields.operand(1, "p"),
            out=fields.result(2, "out"),
            kind=fields.choice(3, "kind", ("VALUEPICK", "RANGEPICK", "IQM", "MEDIAN")),
            in_memory=fields.boolean(4, "in_memory"),
        )
    raise fields.wrong_count("4 or 5")


_Q_PICK_CP_34_USAGE = "x, [p], out, kind, in_memory"
Q_PICK_CP_34 = Syntax("QPick", parse_q_pick_cp_34, _Q_PICK_CP_34_USAGE)


def parse_q_pick_fed_34(fields: Fields) -> layouts.QPick:
    count = len(fields)
    if count == 5:
        return layouts.QPick(
            x=fields.operand(0, "x"),
            out=fields.result(1, "out"),
            kind=fields.choice(2, "kind", ("VALUEPICK", "RANGEPICK", "IQM", "MEDIAN")),
            in_memory=fields.boolean(3, "in_memory"),
            placement=fields.choice(4, "placement", ("FOUT", "LOUT", "NONE")),
        )
    if count == 6:
        return layouts.QPick(
            x=fields.operand(0, "x"),
            p=fields.operand(1, "p"),
            out=fields.result(2, "out"),
            kind=fields.choice(3, "kind", ("VALUEPICK", "RANGEPICK", "IQM", "MEDIAN")),
            in_memory=fields.boolean(4, "in_memory"),
            placement=fields.choice(5, "placement", ("FOUT", "LOUT", "NONE")),
        )
    raise fields.wrong_count("5 or 6")


_Q_PICK_FED_34_USAGE = "x, [p], out, kind, in_memory, FOUT|LOUT|NONE"
Q_PICK_FED_34 = Syntax("QPick", parse_q_pick_fed_34, _Q_PICK_FED_34_USAGE)


def parse_quantile(fields: Fields) -> layouts.Quantile:
    count = len(fields)
    if count == 3:
        return layouts.Quantile(x=fields.operand(0, "x"), p=fields.operand(1, "p"), out=fields.result(2, "out"))
    if count == 4:
        return layouts.Quantile(
            x=fields.operand(0, "x"),
            weights=fields.operand(1, "weights"),
            p=fields.operand(2, "p"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("3 or 4")


_QUANTILE_USAGE = "x, [weights], p, out"
QUANTILE_AS_Q_PICK = Syntax("QPick", parse_quantile, _QUANTILE_USAGE)


def parse_dense_rank(fields: Fields) -> layouts.DenseRank:
    count = len(fields)
    if count == 3:
        return layouts.DenseRank(
            x=fields.operand(0, "x"), ranks=fields.result(1, "ranks"), levels=fields.result(2, "levels")
        )
    raise fields.wrong_count("3")


_DENSE_RANK_USAGE = "x, ranks, levels"
DENSE_RANK_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_dense_rank, _DENSE_RANK_USAGE)


def parse_mann_whitney(fields: Fields) -> layouts.MannWhitney:
    count = len(fields)
    if count == 3:
        return layouts.MannWhitney(
            x=fields.operand(0, "x"), marks=fields.operand(1, "marks"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_MANN_WHITNEY_USAGE = "x, marks, out"
MANN_WHITNEY_AS_BINARY = Syntax("Binary", parse_mann_whitney, _MANN_WHITNEY_USAGE)


def parse_edit_distances(fields: Fields) -> layouts.EditDistances:
    count = len(fields)
    if count == 4:
        return layouts.EditDistances(
            left=fields.operand(0, "left"),
            right=fields.operand(1, "right"),
            bound=fields.operand(2, "bound"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_EDIT_DISTANCES_USAGE = "left, right, bound, out"
EDIT_DISTANCES_AS_TERNARY = Syntax("Ternary", parse_edit_distances, _EDIT_DISTANCES_USAGE)


def parse_replace_words(fields: Fields) -> layouts.ReplaceWords:
    count = len(fields)
    if count == 4:
        return layouts.ReplaceWords(
            x=fields.operand(0, "x"),
            words=fields.operand(1, "words"),
            targets=fields.operand(2, "targets"),
            out=fields.result(3, "out"),
        )
    raise fields.wrong_count("4")


_REPLACE_WORDS_USAGE = "x, words, targets, out"
REPLACE_WORDS_AS_TERNARY = Syntax("Ternary", parse_replace_words, _REPLACE_WORDS_USAGE)


def parse_grow_trees(fields: Fields) -> layouts.GrowTrees:
    count = len(fields)
    if count == 14:
        return layouts.GrowTrees(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            classify=fields.operand(2, "classify"),
            impurity=fields.operand(3, "impurity"),
            seeds=fields.operand(4, "seeds"),
            row_share=fields.operand(5, "row_share"),
            feature_share=fields.operand(6, "feature_share"),
            levels=fields.operand(7, "levels"),
            min_leaf=fields.operand(8, "min_leaf"),
            min_split=fields.operand(9, "min_split"),
            feature_power=fields.operand(10, "feature_power"),
            cut_power=fields.operand(11, "cut_power"),
            used=fields.result(12, "used"),
            heaps=fields.result(13, "heaps"),
        )
    raise fields.wrong_count("14")


_GROW_TREES_USAGE = "x, y, classify, impurity, seeds, row_share, feature_share, levels, min_leaf, min_split, feature_power, cut_power, used, heaps"
GROW_TREES_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_grow_trees, _GROW_TREES_USAGE)


def parse_boost_trees(fields: Fields) -> layouts.BoostTrees:
    count = len(fields)
    if count == 10:
        return layouts.BoostTrees(
            x=fields.operand(0, "x"),
            y=fields.operand(1, "y"),
            nominal=fields.operand(2, "nominal"),
            logistic=fields.operand(3, "logistic"),
            start=fields.operand(4, "start"),
            trees=fields.operand(5, "trees"),
            rate=fields.operand(6, "rate"),
            levels=fields.operand(7, "levels"),
            penalty=fields.operand(8, "penalty"),
            out=fields.result(9, "out"),
        )
    raise fields.wrong_count("10")


_BOOST_TREES_USAGE = "x, y, nominal, logistic, start, trees, rate, levels, penalty, out"
BOOST_TREES_AS_BUILTIN_NARY = Syntax("BuiltinNary", parse_boost_trees, _BOOST_TREES_USAGE)


def parse_predict_trees(fields: Fields) -> layouts.PredictTrees:
    count = len(fields)
    if count == 5:
        return layouts.PredictTrees(
            x=fields.operand(0, "x"),
            heaps=fields.operand(1, "heaps"),
            used=fields.operand(2, "used"),
            vote=fields.operand(3, "vote"),
            out=fields.result(4, "out"),
        )
    raise fields.wrong_count("5")


_PREDICT_TREES_USAGE = "x, heaps, used, vote, out"
PREDICT_TREES_AS_BUILTIN_NARY = Syntax("BuiltinNary", parse_predict_trees, _PREDICT_TREES_USAGE)


def parse_link_trees(fields: Fields) -> layouts.LinkTrees:
    count = len(fields)
    if count == 4:
        return layouts.LinkTrees(
            heaps=fields.operand(0, "heaps"),
            used=fields.operand(1, "used"),
            nodes=fields.result(2, "nodes"),
            levels=fields.result(3, "levels"),
        )
    raise fields.wrong_count("4")


_LINK_TREES_USAGE = "heaps, used, nodes, levels"
LINK_TREES_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_link_trees, _LINK_TREES_USAGE)


def parse_predict_boosted(fields: Fields) -> layouts.PredictBoosted:
    count = len(fields)
    if count == 3:
        return layouts.PredictBoosted(
            x=fields.operand(0, "x"), model=fields.operand(1, "model"), out=fields.result(2, "out")
        )
    raise fields.wrong_count("3")


_PREDICT_BOOSTED_USAGE = "x, model, out"
PREDICT_BOOSTED_AS_BUILTIN_NARY = Syntax("BuiltinNary", parse_predict_boosted, _PREDICT_BOOSTED_USAGE)


def parse_top_slices(fields: Fields) -> layouts.TopSlices:
    count = len(fields)
    if count == 9:
        return layouts.TopSlices(
            x=fields.operand(0, "x"),
            e=fields.operand(1, "e"),
            k=fields.operand(2, "k"),
            most_items=fields.operand(3, "most_items"),
            least_size=fields.operand(4, "least_size"),
            alpha=fields.operand(5, "alpha"),
            slices=fields.result(6, "slices"),
            figures=fields.result(7, "figures"),
            levels=fields.result(8, "levels"),
        )
    raise fields.wrong_count("9")


_TOP_SLICES_USAGE = "x, e, k, most_items, least_size, alpha, slices, figures, levels"
TOP_SLICES_AS_MULTI_RETURN_BUILTIN = Syntax("MultiReturnBuiltin", parse_top_slices, _TOP_SLICES_USAGE)


def parse_copy(fields: Fields) -> layouts.Copy:
    count = len(fields)
    if count == 2:
        return layouts.Copy(x=fields.variable(0, "x"), out=fields.variable(1, "out"))
    raise fields.wrong_count("2")


_COPY_USAGE = "x, out"
COPY_AS_VARIABLE = Syntax("Variable", parse_copy, _COPY_USAGE)


def parse_move_cp_34(fields: Fields) -> layouts.Move:
    count = len(fields)
    if count == 2:
        return layouts.Move(x=fields.variable(0, "x"), out=fields.variable(1, "out"))
    if count == 3:
        return layouts.Move(x=fields.variable(0, "x"), path=fields.word(1, "path"), format=fields.word(2, "format"))
    raise fields.wrong_count("2 or 3")


_MOVE_CP_34_USAGE = "x, out; or x, path, format"
MOVE_CP_34_AS_VARIABLE = Syntax("Variable", parse_move_cp_34, _MOVE_CP_34_USAGE)


def parse_variables(fields: Fields) -> layouts.Variables:
    count = len(fields)
    if count >= 1:
        return layouts.Variables(names=tuple(fields.variable(at, "names") for at in range(count)))
    raise fields.wrong_count("at least 1")


_VARIABLES_USAGE = "names..."
VARIABLES_AS_VARIABLE = Syntax("Variable", parse_variables, _VARIABLES_USAGE)


def parse_f_call(fields: Fields) -> layouts.FCall:
    count = len(fields)
    if count >= 5:
        return layouts.FCall(
            namespace=fields.word(0, "namespace"),
            function=fields.word(1, "function"),
            optimised=fields.boolean(2, "optimised"),
            argument_count=fields.integer(3, "argument_count"),
            result_count=fields.integer(4, "result_count"),
            arguments=tuple(fields.argument(at, "arguments") for at in fields.counted(5, 3, 4)),
            results=tuple(fields.variable(at, "results") for at in range(count - fields.integer(4, "count"), count)),
        )
    raise fields.wrong_count("at least 5")


_F_CALL_USAGE = "namespace, function, optimised, argument_count, result_count, [arguments...], [results...]"
F_CALL = Syntax("FCall", parse_f_call, _F_CALL_USAGE)


def parse_time(fields: Fields) -> layouts.Time:
    count = len(fields)
    if count == 1:
        return layouts.Time(out=fields.result(0, "out"))
    raise fields.wrong_count("1")


_TIME_USAGE = "out"
TIME_AS_RAND = Syntax("Rand", parse_time, _TIME_USAGE)


def parse_spoof_cp_20(fields: Fields) -> layouts.Spoof:
    count = len(fields)
    if count >= 3:
        return layouts.Spoof(
            code=fields.word(0, "code"),
            inputs=tuple(fields.operand(at, "inputs") for at in range(1, count - 2)),
            out=fields.result(-2, "out"),
            threads=fields.integer(-1, "threads"),
        )
    raise fields.wrong_count("at least 3")


_SPOOF_CP_20_USAGE = "code, [inputs...], out, threads"
SPOOF_CP_20_AS_SPOOF_FUSED = Syntax("SpoofFused", parse_spoof_cp_20, _SPOOF_CP_20_USAGE)


def parse_spoof_cp_34(fields: Fields) -> layouts.Spoof:
    count = len(fields)
    if count >= 4 and fields.is_integer(2):
        return layouts.Spoof(
            generator=fields.word(0, "generator"),
            code=fields.word(1, "code"),
            input_count=fields.integer(2, "input_count"),
            result_count=fields.integer(3, "result_count"),
            inputs=tuple(fields.operand(at, "inputs") for at in fields.counted(4, 2, 3)),
            results=tuple(fields.variable(at, "results") for at in range(count - fields.integer(3, "count"), count)),
        )
    if count >= 4:
        return layouts.Spoof(
            generator=fields.word(0, "generator"),
            code=fields.word(1, "code"),
            inputs=tuple(fields.operand(at, "inputs") for at in range(2, count - 2)),
            out=fields.result(-2, "out"),
            threads=fields.integer(-1, "threads"),
        )
    raise fields.wrong_count("at least 4")


_SPOOF_CP_34_USAGE = "generator, code, [inputs...], out, threads; or generator, code, input_count, result_count, [inputs...], [results...]"
SPOOF_CP_34_AS_SPOOF_FUSED = Syntax("SpoofFused", parse_spoof_cp_34, _SPOOF_CP_34_USAGE)


def parse_weighted_cp_34(fields: Fields) -> layouts.Weighted:
    count = len(fields)
    if count == 6:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
        )
    if count == 7:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
            threads=fields.integer(6, "threads"),
        )
    if count == 8:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
            threads=fields.integer(6, "threads"),
            written=fields.word(7, "written"),
        )
    raise fields.wrong_count("6, 7 or 8")


_WEIGHTED_CP_34_USAGE = "x, u, v, w, out, kind, [threads], [written]"
WEIGHTED_CP_34_AS_QUATERNARY = Syntax("Quaternary", parse_weighted_cp_34, _WEIGHTED_CP_34_USAGE)


def parse_weighted_cp_file_34(fields: Fields) -> layouts.Weighted:
    count = len(fields)
    if count == 6:
        return layouts.Weighted(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            w=fields.operand(3, "w"),
            out=fields.result(4, "out"),
            kind=fields.word(5, "kind"),
        )
    raise fields.wrong_count("6")


_WEIGHTED_CP_FILE_34_USAGE = "x, u, v, w, out, kind"
WEIGHTED_CP_FILE_34_AS_QUATERNARY = Syntax("Quaternary", parse_weighted_cp_file_34, _WEIGHTED_CP_FILE_34_USAGE)


def parse_weighted_sigmoid_cp_34(fields: Fields) -> layouts.WeightedSigmoid:
    count = len(fields)
    if count == 5:
        return layouts.WeightedSigmoid(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("BASIC", "LOG", "MINUS", "LOG_MINUS")),
        )
    if count == 6:
        return layouts.WeightedSigmoid(
            x=fields.operand(0, "x"),
            u=fields.operand(1, "u"),
            v=fields.operand(2, "v"),
            out=fields.result(3, "out"),
            kind=fields.choice(4, "kind", ("BASIC", "LOG", "MINUS", "LOG_MINUS")),
            threads=fields.integer(5, "threads"),
        )
    raise fields.wrong_count("5 or 6")


_WEIGHTED_SIGMOID_CP_34_USAGE = "x, u, v, out, kind, [threads]"
WEIGHTED_SIGMOID_CP_34_AS_QUATERNARY = Syntax("Quaternary", parse_weighted_sigmoid_cp_34, _WEIGHTED_SIGMOID_CP_34_USAGE)


def parse_weighted_unary_cp_34(fields: Fields) -> layouts.WeightedUnary:
    count = len(fields)
    if count == 6:
        return layouts.WeightedUnary(
            operator=fields.word(0, "operator"),
            x=fields.operand(1, "x"),
            u=fields.operand(2, "u"),
            v=fields.operand(3, "v"),
            out=fields.result(4, "out"),
            kind=fields.choice(5, "kind", ("MULT", "DIV")),
        )
    if count == 7:
        return layouts.WeightedUnary(
            operator=fields.word(0, "operator"),
            x=fields.operand(1, "x"),
            u=fields.operand(2, "u"),
            v=fields.operand(3, "v"),
            out=fields.result(4, "out"),
            kind=fields.choice(5, "kind", ("MULT", "DIV")),
            threads=fields.integer(6, "threads"),
        )
    raise fields.wrong_count("6 or 7")


_WEIGHTED_UNARY_CP_34_USAGE = "operator, x, u, v, out, MULT|DIV, [threads]"
WEIGHTED_UNARY_CP_34_AS_QUATERNARY = Syntax("Quaternary", parse_weighted_unary_cp_34, _WEIGHTED_UNARY_CP_34_USAGE)


def parse_permutation_cp_34(fields: Fields) -> layouts.Permutation:
    count = len(fields)
    if count == 4:
        return layouts.Permutation(
            targets=fields.operand(0, "targets"),
            x=fields.operand(1, "x"),
            rows=fields.operand(2, "rows"),
            out=fields.result(3, "out"),
        )
    if count == 5:
        return layouts.Permutation(
            targets=fields.operand(0, "targets"),
            x=fields.operand(1, "x"),
            rows=fields.operand(2, "rows"),
            out=fields.result(3, "out"),
            threads=fields.integer(4, "threads"),
        )
    raise fields.wrong_count("4 or 5")


_PERMUTATION_CP_34_USAGE = "targets, x, rows, out, [threads]"
PERMUTATION_CP_34_AS_PMMJ = Syntax("PMMJ", parse_permutation_cp_34, _PERMUTATION_CP_34_USAGE)


def parse_permutation_spark_34(fields: Fields) -> layouts.Permutation:
    count = len(fields)
    if count == 5:
        return layouts.Permutation(
            targets=fields.operand(0, "targets"),
            x=fields.operand(1, "x"),
            rows=fields.operand(2, "rows"),
            out=fields.result(3, "out"),
            cached=fields.word(4, "cached"),
        )
    raise fields.wrong_count("5")


_PERMUTATION_SPARK_34_USAGE = "targets, x, rows, out, cached"
PERMUTATION_SPARK_34_AS_PMM = Syntax("PMM", parse_permutation_spark_34, _PERMUTATION_SPARK_34_USAGE)
