# Generated from spec/ by `make generate`. Do not edit.
"""A record for each layout. Its fields are in the order that they print; an absent one is None."""

from dmlrun_runtime.instructions.model import Field, Layout, Record
from dmlrun_runtime.instructions.operands import Argument, KeyValue, Operand, Size


class RowIndex(Record):  # spec/aggregates.yaml
    x: Operand
    out: Operand
    blocks: str | None = None
    threads: int | None = None
    picks: int | None = None
    placement: str | None = None


ROW_INDEX_LAYOUT = Layout(
    "RowIndex",
    RowIndex,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("blocks", "choice"),
        Field("threads", "int"),
        Field("picks", "int"),
        Field("placement", "choice"),
    ),
)


class AggregateTernary(Record):  # spec/aggregates.yaml
    first: Operand
    second: Operand
    third: Operand
    out: Operand
    threads: int | None = None
    placement: str | None = None


AGGREGATE_TERNARY_LAYOUT = Layout(
    "AggregateTernary",
    AggregateTernary,
    (
        Field("first", "operand"),
        Field("second", "operand"),
        Field("third", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class Logarithm(Record):  # spec/cells.yaml
    x: Operand | None = None
    left: Operand | None = None
    right: Operand | None = None
    out: Operand | None = None
    threads: int | None = None
    in_place: bool | None = None


LOGARITHM_LAYOUT = Layout(
    "Logarithm",
    Logarithm,
    (
        Field("x", "operand"),
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("in_place", "bool"),
    ),
)


class Outer(Record):  # spec/cells.yaml
    operator: str
    left: Operand
    right: Operand
    out: Operand


OUTER_LAYOUT = Layout(
    "Outer",
    Outer,
    (Field("operator", "binary_op"), Field("left", "operand"), Field("right", "operand"), Field("out", "result")),
)


class OuterChain(Record):  # spec/cumulative.yaml
    aggregate: str
    operator: str
    left: Operand
    right: Operand
    out: Operand


OUTER_CHAIN_LAYOUT = Layout(
    "OuterChain",
    OuterChain,
    (
        Field("aggregate", "aggregate_op"),
        Field("operator", "binary_op"),
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
    ),
)


class MapBinary(Record):  # spec/distributed.yaml
    left: Operand
    right: Operand
    out: Operand
    side: str
    vector: str


MAP_BINARY_LAYOUT = Layout(
    "MapBinary",
    MapBinary,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("side", "choice"),
        Field("vector", "word"),
    ),
)


class MapProduct(Record):  # spec/distributed.yaml
    left: Operand
    right: Operand
    out: Operand
    side: str | None = None
    threads: int | None = None
    empty_blocks: bool | None = None
    blocks: str | None = None


MAP_PRODUCT_LAYOUT = Layout(
    "MapProduct",
    MapProduct,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("side", "word"),
        Field("threads", "int"),
        Field("empty_blocks", "bool"),
        Field("blocks", "word"),
    ),
)


class CrossProduct(Record):  # spec/distributed.yaml
    left: Operand
    right: Operand
    out: Operand
    empty_blocks: bool
    blocks: str


CROSS_PRODUCT_LAYOUT = Layout(
    "CrossProduct",
    CrossProduct,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("empty_blocks", "bool"),
        Field("blocks", "word"),
    ),
)


class ZipProduct(Record):  # spec/distributed.yaml
    left: Operand
    right: Operand
    out: Operand
    transposed: bool


ZIP_PRODUCT_LAYOUT = Layout(
    "ZipProduct",
    ZipProduct,
    (Field("left", "operand"), Field("right", "operand"), Field("out", "result"), Field("transposed", "bool")),
)


class ReduceAppend(Record):  # spec/distributed.yaml
    left: Operand
    right: Operand
    out: Operand
    by_column: bool


REDUCE_APPEND_LAYOUT = Layout(
    "ReduceAppend",
    ReduceAppend,
    (Field("left", "operand"), Field("right", "operand"), Field("out", "result"), Field("by_column", "bool")),
)


class GeneralAppend(Record):  # spec/distributed.yaml
    left: Operand
    right: Operand
    offset: Operand
    right_size: Operand
    out: Operand
    by_column: bool


GENERAL_APPEND_LAYOUT = Layout(
    "GeneralAppend",
    GeneralAppend,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("offset", "operand"),
        Field("right_size", "operand"),
        Field("out", "result"),
        Field("by_column", "bool"),
    ),
)


class MapGrouped(Record):  # spec/distributed.yaml
    target: Operand
    groups: Operand
    out: Operand
    ngroups: Operand
    cached: str


MAP_GROUPED_LAYOUT = Layout(
    "MapGrouped",
    MapGrouped,
    (
        Field("target", "operand"),
        Field("groups", "operand"),
        Field("out", "result"),
        Field("ngroups", "operand"),
        Field("cached", "word"),
    ),
)


class CumulativeOffset(Record):  # spec/distributed.yaml
    x: Operand
    offsets: Operand
    out: Operand
    initial: str
    broadcast: bool


CUMULATIVE_OFFSET_LAYOUT = Layout(
    "CumulativeOffset",
    CumulativeOffset,
    (
        Field("x", "operand"),
        Field("offsets", "operand"),
        Field("out", "result"),
        Field("initial", "number"),
        Field("broadcast", "bool"),
    ),
)


class BinaryAggregateChain(Record):  # spec/distributed.yaml
    operator: str
    aggregate: str
    x: Operand
    out: Operand


BINARY_AGGREGATE_CHAIN_LAYOUT = Layout(
    "BinaryAggregateChain",
    BinaryAggregateChain,
    (Field("operator", "binary_op"), Field("aggregate", "aggregate_op"), Field("x", "operand"), Field("out", "result")),
)


class Reblock(Record):  # spec/distributed.yaml
    x: Operand
    out: Operand
    blocksize: int
    empty_blocks: bool


REBLOCK_LAYOUT = Layout(
    "Reblock",
    Reblock,
    (Field("x", "operand"), Field("out", "result"), Field("blocksize", "int"), Field("empty_blocks", "bool")),
)


class CsvReblock(Record):  # spec/distributed.yaml
    x: Operand
    out: Operand
    blocksize: int
    header: bool
    sep: str
    fill: bool
    default: str
    na_strings: str | None = None


CSV_REBLOCK_LAYOUT = Layout(
    "CsvReblock",
    CsvReblock,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("blocksize", "int"),
        Field("header", "bool"),
        Field("sep", "word"),
        Field("fill", "bool"),
        Field("default", "number"),
        Field("na_strings", "word"),
    ),
)


class LibsvmReblock(Record):  # spec/distributed.yaml
    x: Operand
    out: Operand
    blocksize: int
    sep: str
    index_sep: str


LIBSVM_REBLOCK_LAYOUT = Layout(
    "LibsvmReblock",
    LibsvmReblock,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("blocksize", "int"),
        Field("sep", "word"),
        Field("index_sep", "word"),
    ),
)


class Checkpoint(Record):  # spec/distributed.yaml
    x: Operand
    out: Operand
    level: str


CHECKPOINT_LAYOUT = Layout(
    "Checkpoint", Checkpoint, (Field("x", "operand"), Field("out", "result"), Field("level", "word"))
)


class Pooling(Record):  # spec/dnn.yaml
    x: Operand
    stride_h: Operand
    stride_w: Operand
    pad_h: Operand
    pad_w: Operand
    images: Operand
    channels: Operand
    height: Operand
    width: Operand
    filters: Operand
    filter_channels: Operand
    filter_h: Operand
    filter_w: Operand
    out: Operand
    threads: int | None = None
    memory: str | None = None


POOLING_LAYOUT = Layout(
    "Pooling",
    Pooling,
    (
        Field("x", "operand"),
        Field("stride_h", "operand"),
        Field("stride_w", "operand"),
        Field("pad_h", "operand"),
        Field("pad_w", "operand"),
        Field("images", "operand"),
        Field("channels", "operand"),
        Field("height", "operand"),
        Field("width", "operand"),
        Field("filters", "operand"),
        Field("filter_channels", "operand"),
        Field("filter_h", "operand"),
        Field("filter_w", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("memory", "number"),
    ),
)


class Convolution(Record):  # spec/dnn.yaml
    left: Operand
    right: Operand
    stride_h: Operand
    stride_w: Operand
    pad_h: Operand
    pad_w: Operand
    images: Operand
    channels: Operand
    height: Operand
    width: Operand
    filters: Operand
    filter_channels: Operand
    filter_h: Operand
    filter_w: Operand
    out: Operand
    threads: int | None = None
    memory: str | None = None


CONVOLUTION_LAYOUT = Layout(
    "Convolution",
    Convolution,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("stride_h", "operand"),
        Field("stride_w", "operand"),
        Field("pad_h", "operand"),
        Field("pad_w", "operand"),
        Field("images", "operand"),
        Field("channels", "operand"),
        Field("height", "operand"),
        Field("width", "operand"),
        Field("filters", "operand"),
        Field("filter_channels", "operand"),
        Field("filter_h", "operand"),
        Field("filter_w", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("memory", "number"),
    ),
)


class BiasedConvolution(Record):  # spec/dnn.yaml
    left: Operand
    bias: Operand
    right: Operand
    stride_h: Operand
    stride_w: Operand
    pad_h: Operand
    pad_w: Operand
    images: Operand
    channels: Operand
    height: Operand
    width: Operand
    filters: Operand
    filter_channels: Operand
    filter_h: Operand
    filter_w: Operand
    out: Operand
    threads: int | None = None
    memory: str | None = None


BIASED_CONVOLUTION_LAYOUT = Layout(
    "BiasedConvolution",
    BiasedConvolution,
    (
        Field("left", "operand"),
        Field("bias", "operand"),
        Field("right", "operand"),
        Field("stride_h", "operand"),
        Field("stride_w", "operand"),
        Field("pad_h", "operand"),
        Field("pad_w", "operand"),
        Field("images", "operand"),
        Field("channels", "operand"),
        Field("height", "operand"),
        Field("width", "operand"),
        Field("filters", "operand"),
        Field("filter_channels", "operand"),
        Field("filter_h", "operand"),
        Field("filter_w", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("memory", "number"),
    ),
)


class DnnBinary(Record):  # spec/dnn.yaml
    left: Operand
    right: Operand
    out: Operand
    threads: int | None = None
    memory: str | None = None


DNN_BINARY_LAYOUT = Layout(
    "DnnBinary",
    DnnBinary,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("memory", "number"),
    ),
)


class BatchNorm(Record):  # spec/dnn.yaml
    x: Operand
    gamma: Operand
    beta: Operand
    ema_mean: Operand
    ema_var: Operand
    mode: Operand
    epsilon: Operand
    momentum: Operand
    out: str
    new_mean: str
    new_var: str
    cache_mean: str
    cache_inv_std: str
    threads: int | None = None


BATCH_NORM_LAYOUT = Layout(
    "BatchNorm",
    BatchNorm,
    (
        Field("x", "operand"),
        Field("gamma", "operand"),
        Field("beta", "operand"),
        Field("ema_mean", "operand"),
        Field("ema_var", "operand"),
        Field("mode", "operand"),
        Field("epsilon", "operand"),
        Field("momentum", "operand"),
        Field("out", "result_name"),
        Field("new_mean", "result_name"),
        Field("new_var", "result_name"),
        Field("cache_mean", "result_name"),
        Field("cache_inv_std", "result_name"),
        Field("threads", "int"),
    ),
)


class BatchNormBackward(Record):  # spec/dnn.yaml
    x: Operand
    dout: Operand
    gamma: Operand
    epsilon: Operand
    cache_mean: Operand
    cache_inv_std: Operand
    dx: str
    dgamma: str
    dbeta: str
    threads: int | None = None


BATCH_NORM_BACKWARD_LAYOUT = Layout(
    "BatchNormBackward",
    BatchNormBackward,
    (
        Field("x", "operand"),
        Field("dout", "operand"),
        Field("gamma", "operand"),
        Field("epsilon", "operand"),
        Field("cache_mean", "operand"),
        Field("cache_inv_std", "operand"),
        Field("dx", "result_name"),
        Field("dgamma", "result_name"),
        Field("dbeta", "result_name"),
        Field("threads", "int"),
    ),
)


class BatchNormTest(Record):  # spec/dnn.yaml
    x: Operand
    gamma: Operand
    beta: Operand
    ema_mean: Operand
    ema_var: Operand
    epsilon: Operand
    out: Operand


BATCH_NORM_TEST_LAYOUT = Layout(
    "BatchNormTest",
    BatchNormTest,
    (
        Field("x", "operand"),
        Field("gamma", "operand"),
        Field("beta", "operand"),
        Field("ema_mean", "operand"),
        Field("ema_var", "operand"),
        Field("epsilon", "operand"),
        Field("out", "result"),
    ),
)


class BatchNormTrain(Record):  # spec/dnn.yaml
    x: Operand
    gamma: Operand
    beta: Operand
    ema_mean: Operand
    ema_var: Operand
    epsilon: Operand
    momentum: Operand
    out: str
    new_mean: str
    new_var: str
    cache_mean: str
    cache_inv_std: str


BATCH_NORM_TRAIN_LAYOUT = Layout(
    "BatchNormTrain",
    BatchNormTrain,
    (
        Field("x", "operand"),
        Field("gamma", "operand"),
        Field("beta", "operand"),
        Field("ema_mean", "operand"),
        Field("ema_var", "operand"),
        Field("epsilon", "operand"),
        Field("momentum", "operand"),
        Field("out", "result_name"),
        Field("new_mean", "result_name"),
        Field("new_var", "result_name"),
        Field("cache_mean", "result_name"),
        Field("cache_inv_std", "result_name"),
    ),
)


class Lstm(Record):  # spec/dnn.yaml
    x: Operand
    weights: Operand
    bias: Operand
    out0: Operand
    c0: Operand
    sequences: Operand
    out: str
    c: str
    cache_out: str | None = None
    cache_c: str | None = None
    cache_gates: str | None = None
    threads: int | None = None


LSTM_LAYOUT = Layout(
    "Lstm",
    Lstm,
    (
        Field("x", "operand"),
        Field("weights", "operand"),
        Field("bias", "operand"),
        Field("out0", "operand"),
        Field("c0", "operand"),
        Field("sequences", "operand"),
        Field("out", "result_name"),
        Field("c", "result_name"),
        Field("cache_out", "result_name"),
        Field("cache_c", "result_name"),
        Field("cache_gates", "result_name"),
        Field("threads", "int"),
    ),
)


class LstmBackward(Record):  # spec/dnn.yaml
    x: Operand
    weights: Operand
    bias: Operand
    out0: Operand
    c0: Operand
    sequences: Operand
    dout: Operand
    dc: Operand
    cache_out: Operand | None = None
    cache_c: Operand | None = None
    cache_gates: Operand | None = None
    dx: str | None = None
    dweights: str | None = None
    dbias: str | None = None
    dout0: str | None = None
    dc0: str | None = None
    threads: int | None = None


LSTM_BACKWARD_LAYOUT = Layout(
    "LstmBackward",
    LstmBackward,
    (
        Field("x", "operand"),
        Field("weights", "operand"),
        Field("bias", "operand"),
        Field("out0", "operand"),
        Field("c0", "operand"),
        Field("sequences", "operand"),
        Field("dout", "operand"),
        Field("dc", "operand"),
        Field("cache_out", "operand"),
        Field("cache_c", "operand"),
        Field("cache_gates", "operand"),
        Field("dx", "result_name"),
        Field("dweights", "result_name"),
        Field("dbias", "result_name"),
        Field("dout0", "result_name"),
        Field("dc0", "result_name"),
        Field("threads", "int"),
    ),
)


class ChannelSums(Record):  # spec/dnn.yaml
    x: Operand
    channels: Operand
    cells: Operand
    out: Operand


CHANNEL_SUMS_LAYOUT = Layout(
    "ChannelSums",
    ChannelSums,
    (Field("x", "operand"), Field("channels", "operand"), Field("cells", "operand"), Field("out", "result")),
)


class Nesterov(Record):  # spec/dnn.yaml
    x: Operand
    velocity: Operand
    previous: Operand
    momentum: Operand
    out: Operand


NESTEROV_LAYOUT = Layout(
    "Nesterov",
    Nesterov,
    (
        Field("x", "operand"),
        Field("velocity", "operand"),
        Field("previous", "operand"),
        Field("momentum", "operand"),
        Field("out", "result"),
    ),
)


class Declare(Record):  # spec/files.yaml
    out: str
    path: str
    temporary: bool
    data_type: str
    format: str
    rows: int | None = None
    cols: int | None = None
    blocksize: int | None = None
    nnz: int | None = None
    update: str | None = None
    header: bool | None = None
    sep: str | None = None
    fill: bool | None = None
    sparse: bool | None = None
    index_sep: str | None = None
    default: str | None = None
    spare: str | None = None
    na_strings: str | None = None
    schema: str | None = None


DECLARE_LAYOUT = Layout(
    "Declare",
    Declare,
    (
        Field("out", "result_name"),
        Field("path", "word"),
        Field("temporary", "bool"),
        Field("data_type", "word"),
        Field("format", "word"),
        Field("rows", "int"),
        Field("cols", "int"),
        Field("blocksize", "int"),
        Field("nnz", "int"),
        Field("update", "word"),
        Field("header", "bool"),
        Field("sep", "word"),
        Field("fill", "bool"),
        Field("sparse", "bool"),
        Field("index_sep", "word"),
        Field("default", "number"),
        Field("spare", "word"),
        Field("na_strings", "word"),
        Field("schema", "word"),
    ),
)


class ReadScalar(Record):  # spec/files.yaml
    out: Operand
    path: Operand


READ_SCALAR_LAYOUT = Layout("ReadScalar", ReadScalar, (Field("out", "result"), Field("path", "operand")))


class Write(Record):  # spec/files.yaml
    x: Operand
    path: Operand
    format: Operand
    dataset: str | None = None
    header: bool | None = None
    sep: str | None = None
    index_sep: str | None = None
    sparse: bool | None = None
    from_matrix: bool | None = None
    description: Operand
    blocksize: int | None = None


WRITE_LAYOUT = Layout(
    "Write",
    Write,
    (
        Field("x", "operand"),
        Field("path", "operand"),
        Field("format", "operand"),
        Field("dataset", "word"),
        Field("header", "bool"),
        Field("sep", "word"),
        Field("index_sep", "word"),
        Field("sparse", "bool"),
        Field("from_matrix", "bool"),
        Field("description", "operand", default=""),
        Field("blocksize", "int"),
    ),
)


class RemoveFile(Record):  # spec/files.yaml
    x: Operand
    delete: Operand


REMOVE_FILE_LAYOUT = Layout("RemoveFile", RemoveFile, (Field("x", "operand"), Field("delete", "operand")))


class Attach(Record):  # spec/files.yaml
    x: Operand
    path: Operand


ATTACH_LAYOUT = Layout("Attach", Attach, (Field("x", "operand"), Field("path", "operand")))


class Partition(Record):  # spec/files.yaml
    x: Operand
    out: Operand
    scheme: str


PARTITION_LAYOUT = Layout(
    "Partition", Partition, (Field("x", "operand"), Field("out", "result"), Field("scheme", "word"))
)


class CloseFile(Record):  # spec/files.yaml
    path: Operand
    delete: Operand
    x: Operand | None = None
    format: str | None = None
    header: bool | None = None
    sep: str | None = None


CLOSE_FILE_LAYOUT = Layout(
    "CloseFile",
    CloseFile,
    (
        Field("path", "operand"),
        Field("delete", "operand"),
        Field("x", "operand"),
        Field("format", "word"),
        Field("header", "bool"),
        Field("sep", "word"),
    ),
)


class Save(Record):  # spec/files.yaml
    parameters: tuple[KeyValue, ...]


SAVE_LAYOUT = Layout("Save", Save, (Field("parameters", "parameter", many=True),))


class FrameMap(Record):  # spec/frames.yaml
    x: Operand
    code: Operand
    margin: Operand | None = None
    out: Operand
    threads: int | None = None


FRAME_MAP_LAYOUT = Layout(
    "FrameMap",
    FrameMap,
    (
        Field("x", "operand"),
        Field("code", "operand"),
        Field("margin", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
    ),
)


class NewFrame(Record):  # spec/frames.yaml
    data: str
    rows: Operand
    cols: Operand
    schema: str
    folder: str | None = None
    out: Operand | None = None


NEW_FRAME_LAYOUT = Layout(
    "NewFrame",
    NewFrame,
    (
        Field("data", "word"),
        Field("rows", "operand"),
        Field("cols", "operand"),
        Field("schema", "word"),
        Field("folder", "word"),
        Field("out", "result"),
    ),
)


class Encode(Record):  # spec/frames.yaml
    target: Operand
    spec: Operand
    encoded: str
    meta: str
    threads: int | None = None


ENCODE_LAYOUT = Layout(
    "Encode",
    Encode,
    (
        Field("target", "operand"),
        Field("spec", "operand"),
        Field("encoded", "result_name"),
        Field("meta", "result_name"),
        Field("threads", "int"),
    ),
)


class NamedFrame(Record):  # spec/frames.yaml
    x: Operand
    names: Operand
    out: Operand
    threads: int | None = None


NAMED_FRAME_LAYOUT = Layout(
    "NamedFrame",
    NamedFrame,
    (Field("x", "operand"), Field("names", "operand"), Field("out", "result"), Field("threads", "int")),
)


class Rand(Record):  # spec/generate.yaml
    rows: Operand | None = None
    dims: Operand | None = None
    cols: Operand | None = None
    blocksize: int | None = None
    low: str | None = None
    high: str | None = None
    sparsity: str | None = None
    seed: str | None = None
    folder: str | None = None
    pdf: str | None = None
    mean: str | None = None
    threads: int | None = None
    out: Operand | None = None


RAND_LAYOUT = Layout(
    "Rand",
    Rand,
    (
        Field("rows", "operand"),
        Field("dims", "operand"),
        Field("cols", "operand"),
        Field("blocksize", "int", default=1000),
        Field("low", "number"),
        Field("high", "number"),
        Field("sparsity", "number"),
        Field("seed", "number"),
        Field("folder", "word"),
        Field("pdf", "word"),
        Field("mean", "word"),
        Field("threads", "int", default=1),
        Field("out", "result"),
    ),
)


class Sequence(Record):  # spec/generate.yaml
    rows: int
    cols: int
    blocksize: int
    first: Operand
    last: Operand
    step: Operand
    out: Operand


SEQUENCE_LAYOUT = Layout(
    "Sequence",
    Sequence,
    (
        Field("rows", "int", default=-1),
        Field("cols", "int", default=1),
        Field("blocksize", "int", default=1000),
        Field("first", "operand"),
        Field("last", "operand"),
        Field("step", "operand"),
        Field("out", "result"),
    ),
)


class Sample(Record):  # spec/generate.yaml
    population: str
    size: Operand
    replace: str
    seed: str
    blocksize: int
    out: Operand


SAMPLE_LAYOUT = Layout(
    "Sample",
    Sample,
    (
        Field("population", "number"),
        Field("size", "operand"),
        Field("replace", "word"),
        Field("seed", "number"),
        Field("blocksize", "int", default=1000),
        Field("out", "result"),
    ),
)


class StringInit(Record):  # spec/generate.yaml
    rows: str
    cols: str
    blocksize: int
    text: str
    out: Operand


STRING_INIT_LAYOUT = Layout(
    "StringInit",
    StringInit,
    (
        Field("rows", "number"),
        Field("cols", "number"),
        Field("blocksize", "int", default=1000),
        Field("text", "word"),
        Field("out", "result"),
    ),
)


class FromData(Record):  # spec/generate.yaml
    data: Operand
    rows: Operand
    cols: Operand
    by_row: Operand
    out: Operand


FROM_DATA_LAYOUT = Layout(
    "FromData",
    FromData,
    (
        Field("data", "operand"),
        Field("rows", "operand"),
        Field("cols", "operand"),
        Field("by_row", "operand"),
        Field("out", "result"),
    ),
)


class RightIndex(Record):  # spec/indexing.yaml
    x: Operand
    first_row: Operand
    last_row: Operand
    first_col: Operand
    last_col: Operand
    out: Operand
    blocks: str | None = None
    placement: str | None = None


RIGHT_INDEX_LAYOUT = Layout(
    "RightIndex",
    RightIndex,
    (
        Field("x", "operand"),
        Field("first_row", "operand"),
        Field("last_row", "operand"),
        Field("first_col", "operand"),
        Field("last_col", "operand"),
        Field("out", "result"),
        Field("blocks", "word"),
        Field("placement", "choice"),
    ),
)


class LeftIndex(Record):  # spec/indexing.yaml
    x: Operand
    value: Operand
    first_row: Operand
    last_row: Operand
    first_col: Operand
    last_col: Operand
    out: Operand
    cached: str | None = None
    placement: str | None = None


LEFT_INDEX_LAYOUT = Layout(
    "LeftIndex",
    LeftIndex,
    (
        Field("x", "operand"),
        Field("value", "operand"),
        Field("first_row", "operand"),
        Field("last_row", "operand"),
        Field("first_col", "operand"),
        Field("last_col", "operand"),
        Field("out", "result"),
        Field("cached", "word"),
        Field("placement", "choice"),
    ),
)


class Append(Record):  # spec/indexing.yaml
    left: Operand
    right: Operand
    offset: Operand
    out: Operand
    by_column: bool
    placement: str | None = None


APPEND_LAYOUT = Layout(
    "Append",
    Append,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("offset", "operand", default=-1),
        Field("out", "result"),
        Field("by_column", "bool"),
        Field("placement", "choice"),
    ),
)


class Remove(Record):  # spec/indexing.yaml
    x: Operand
    position: Operand
    rest: str
    removed: str


REMOVE_LAYOUT = Layout(
    "Remove",
    Remove,
    (
        Field("x", "operand"),
        Field("position", "operand"),
        Field("rest", "result_name"),
        Field("removed", "result_name"),
    ),
)


class Unary(Record):  # spec/layouts.yaml
    x: Operand
    out: Operand
    threads: int | None = None
    in_place: bool | None = None
    placement: str | None = None


UNARY_LAYOUT = Layout(
    "Unary",
    Unary,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("in_place", "bool"),
        Field("placement", "choice"),
    ),
)


class Binary(Record):  # spec/layouts.yaml
    left: Operand
    right: Operand
    out: Operand
    threads: int | None = None
    in_place: str | None = None
    placement: str | None = None


BINARY_LAYOUT = Layout(
    "Binary",
    Binary,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("in_place", "word"),
        Field("placement", "choice"),
    ),
)


class Ternary(Record):  # spec/layouts.yaml
    first: Operand
    second: Operand
    third: Operand
    out: Operand
    threads: int | None = None
    placement: str | None = None


TERNARY_LAYOUT = Layout(
    "Ternary",
    Ternary,
    (
        Field("first", "operand"),
        Field("second", "operand"),
        Field("third", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class Nary(Record):  # spec/layouts.yaml
    inputs: tuple[Operand, ...]
    out: Operand


NARY_LAYOUT = Layout("Nary", Nary, (Field("inputs", "operand", many=True), Field("out", "result")))


class AggregateUnary(Record):  # spec/layouts.yaml
    x: Operand
    out: Operand
    blocks: str | None = None
    spare: str | None = None
    threads: int | None = None
    placement: str | None = None


AGGREGATE_UNARY_LAYOUT = Layout(
    "AggregateUnary",
    AggregateUnary,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("blocks", "choice"),
        Field("spare", "word"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class ParameterizedBuiltin(Record):  # spec/layouts.yaml
    parameters: tuple[KeyValue, ...]
    out: Operand


PARAMETERIZED_BUILTIN_LAYOUT = Layout(
    "ParameterizedBuiltin",
    ParameterizedBuiltin,
    (Field("parameters", "parameter", many=True), Field("out", "result")),
    hints=("k", "broadcast", "bRmEmptyBC", "maxdim"),
)


class TwoResults(Record):  # spec/layouts.yaml
    x: Operand
    first: str
    second: str
    threads: int | None = None


TWO_RESULTS_LAYOUT = Layout(
    "TwoResults",
    TwoResults,
    (Field("x", "operand"), Field("first", "result_name"), Field("second", "result_name"), Field("threads", "int")),
)


class ThreeResults(Record):  # spec/layouts.yaml
    x: Operand
    first: str
    second: str
    third: str
    threads: int | None = None


THREE_RESULTS_LAYOUT = Layout(
    "ThreeResults",
    ThreeResults,
    (
        Field("x", "operand"),
        Field("first", "result_name"),
        Field("second", "result_name"),
        Field("third", "result_name"),
        Field("threads", "int"),
    ),
)


class ComplexTransform(Record):  # spec/linalg.yaml
    real: Operand
    imaginary: Operand | None = None
    first: str
    second: str
    threads: int


COMPLEX_TRANSFORM_LAYOUT = Layout(
    "ComplexTransform",
    ComplexTransform,
    (
        Field("real", "operand"),
        Field("imaginary", "operand"),
        Field("first", "result_name"),
        Field("second", "result_name"),
        Field("threads", "int", default=1),
    ),
)


class ShortTimeTransform(Record):  # spec/linalg.yaml
    real: Operand
    imaginary: Operand | None = None
    window: Operand
    overlap: Operand
    first: str
    second: str
    threads: int


SHORT_TIME_TRANSFORM_LAYOUT = Layout(
    "ShortTimeTransform",
    ShortTimeTransform,
    (
        Field("real", "operand"),
        Field("imaginary", "operand"),
        Field("window", "operand"),
        Field("overlap", "operand"),
        Field("first", "result_name"),
        Field("second", "result_name"),
        Field("threads", "int", default=1),
    ),
)


class ClassMeet(Record):  # spec/linalg.yaml
    left: Operand
    right: Operand
    first: str
    second: str
    threads: int | None = None


CLASS_MEET_LAYOUT = Layout(
    "ClassMeet",
    ClassMeet,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("first", "result_name"),
        Field("second", "result_name"),
        Field("threads", "int"),
    ),
)


class Embedding(Record):  # spec/neighbours.yaml
    affinities: Operand
    points: Operand
    exaggeration: Operand
    out: Operand


EMBEDDING_LAYOUT = Layout(
    "Embedding",
    Embedding,
    (
        Field("affinities", "operand"),
        Field("points", "operand"),
        Field("exaggeration", "operand"),
        Field("out", "result"),
    ),
)


class ColumnQuantiles(Record):  # spec/preprocessing.yaml
    x: Operand
    p: Operand
    averages: Operand
    select: Operand | None = None
    out: Operand


COLUMN_QUANTILES_LAYOUT = Layout(
    "ColumnQuantiles",
    ColumnQuantiles,
    (
        Field("x", "operand"),
        Field("p", "operand"),
        Field("averages", "operand"),
        Field("select", "operand"),
        Field("out", "result"),
    ),
)


class ColumnModes(Record):  # spec/preprocessing.yaml
    x: Operand
    select: Operand | None = None
    out: Operand


COLUMN_MODES_LAYOUT = Layout(
    "ColumnModes", ColumnModes, (Field("x", "operand"), Field("select", "operand"), Field("out", "result"))
)


class ColumnCounts(Record):  # spec/preprocessing.yaml
    x: Operand
    codes: Operand
    select: Operand | None = None
    out: Operand


COLUMN_COUNTS_LAYOUT = Layout(
    "ColumnCounts",
    ColumnCounts,
    (Field("x", "operand"), Field("codes", "operand"), Field("select", "operand"), Field("out", "result")),
)


class ColumnLookup(Record):  # spec/preprocessing.yaml
    x: Operand
    table: Operand
    select: Operand | None = None
    other: Operand | None = None
    out: Operand


COLUMN_LOOKUP_LAYOUT = Layout(
    "ColumnLookup",
    ColumnLookup,
    (
        Field("x", "operand"),
        Field("table", "operand"),
        Field("select", "operand"),
        Field("other", "operand"),
        Field("out", "result"),
    ),
)


class Product(Record):  # spec/products.yaml
    left: Operand
    right: Operand
    out: Operand
    threads: int | None = None
    transpose_left: bool | None = None
    placement: str | None = None
    transpose_right: bool | None = None


PRODUCT_LAYOUT = Layout(
    "Product",
    Product,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("out", "result"),
        Field("threads", "int", default=1),
        Field("transpose_left", "bool"),
        Field("placement", "choice"),
        Field("transpose_right", "bool"),
    ),
)


class SelfProduct(Record):  # spec/products.yaml
    x: Operand
    out: Operand
    side: str
    threads: int | None = None
    placement: str | None = None


SELF_PRODUCT_LAYOUT = Layout(
    "SelfProduct",
    SelfProduct,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("side", "choice"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class Chain(Record):  # spec/products.yaml
    x: Operand
    v: Operand
    w: Operand | None = None
    out: Operand
    kind: str
    threads: int | None = None


CHAIN_LAYOUT = Layout(
    "Chain",
    Chain,
    (
        Field("x", "operand"),
        Field("v", "operand"),
        Field("w", "operand"),
        Field("out", "result"),
        Field("kind", "choice"),
        Field("threads", "int", default=1),
    ),
)


class Roll(Record):  # spec/reorganise.yaml
    x: Operand
    shift: Operand
    out: Operand
    threads: int | None = None
    placement: str | None = None


ROLL_LAYOUT = Layout(
    "Roll",
    Roll,
    (
        Field("x", "operand"),
        Field("shift", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class Sort(Record):  # spec/reorganise.yaml
    x: Operand
    by: Operand
    decreasing: Operand
    indexes: Operand
    out: Operand
    in_memory: bool | None = None
    threads: int | None = None


SORT_LAYOUT = Layout(
    "Sort",
    Sort,
    (
        Field("x", "operand"),
        Field("by", "operand"),
        Field("decreasing", "operand"),
        Field("indexes", "operand"),
        Field("out", "result"),
        Field("in_memory", "bool"),
        Field("threads", "int"),
    ),
)


class Reshape(Record):  # spec/reorganise.yaml
    x: Operand
    rows: Operand
    cols: Operand
    dims: Operand
    by_row: Operand
    out: Operand
    empty_blocks: bool | None = None


RESHAPE_LAYOUT = Layout(
    "Reshape",
    Reshape,
    (
        Field("x", "operand"),
        Field("rows", "operand"),
        Field("cols", "operand"),
        Field("dims", "operand", default="-1"),
        Field("by_row", "operand"),
        Field("out", "result"),
        Field("empty_blocks", "bool"),
    ),
)


class Table(Record):  # spec/reorganise.yaml
    a: Operand
    b: Operand
    weights: Operand
    rows: Size
    cols: Size
    out: Operand
    ignore_zeros: bool
    empty_blocks: bool | None = None
    threads: int | None = None


TABLE_LAYOUT = Layout(
    "Table",
    Table,
    (
        Field("a", "operand"),
        Field("b", "operand"),
        Field("weights", "operand"),
        Field("rows", "size", default=-1),
        Field("cols", "size", default=-1),
        Field("out", "result"),
        Field("ignore_zeros", "bool", default=False),
        Field("empty_blocks", "bool"),
        Field("threads", "int"),
    ),
)


class LinearFilter(Record):  # spec/series.yaml
    x: Operand
    forward: Operand
    feedback: Operand | None = None
    out: Operand


LINEAR_FILTER_LAYOUT = Layout(
    "LinearFilter",
    LinearFilter,
    (Field("x", "operand"), Field("forward", "operand"), Field("feedback", "operand"), Field("out", "result")),
)


class Compress(Record):  # spec/services.yaml
    x: Operand | None = None
    bins: Operand | None = None
    out: str | None = None
    meta: str | None = None
    workload: int | None = None
    threads: int | None = None


COMPRESS_LAYOUT = Layout(
    "Compress",
    Compress,
    (
        Field("x", "operand"),
        Field("bins", "operand"),
        Field("out", "result_name"),
        Field("meta", "result_name"),
        Field("workload", "int"),
        Field("threads", "int", default=1),
    ),
)


class Sql(Record):  # spec/services.yaml
    url: Operand
    user: Operand
    password: Operand
    query: Operand
    out: Operand


SQL_LAYOUT = Layout(
    "Sql",
    Sql,
    (
        Field("url", "operand"),
        Field("user", "operand"),
        Field("password", "operand"),
        Field("query", "operand"),
        Field("out", "result"),
    ),
)


class Training(Record):  # spec/services.yaml
    parameters: tuple[KeyValue, ...]
    out: Operand


TRAINING_LAYOUT = Layout(
    "Training",
    Training,
    (Field("parameters", "parameter", many=True), Field("out", "result")),
    hints=("checkpointing",),
)


class FederatedInit(Record):  # spec/sites.yaml
    data_type: Operand
    addresses: Operand
    ranges: Operand
    local: Operand | None = None
    out: Operand


FEDERATED_INIT_LAYOUT = Layout(
    "FederatedInit",
    FederatedInit,
    (
        Field("data_type", "operand"),
        Field("addresses", "operand"),
        Field("ranges", "operand"),
        Field("local", "operand"),
        Field("out", "result"),
    ),
)


class PartialAggregate(Record):  # spec/sites.yaml
    x: Operand
    out: Operand
    aggregate: str
    first_column: int | None = None


PARTIAL_AGGREGATE_LAYOUT = Layout(
    "PartialAggregate",
    PartialAggregate,
    (
        Field("x", "operand"),
        Field("out", "result"),
        Field("aggregate", "aggregate_op"),
        Field("first_column", "int", default=1),
    ),
)


class CentralMoment(Record):  # spec/statistics.yaml
    x: Operand
    weights: Operand | None = None
    order: Operand
    out: Operand
    threads: int | None = None
    placement: str | None = None


CENTRAL_MOMENT_LAYOUT = Layout(
    "CentralMoment",
    CentralMoment,
    (
        Field("x", "operand"),
        Field("weights", "operand"),
        Field("order", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class Covariance(Record):  # spec/statistics.yaml
    x: Operand
    y: Operand
    weights: Operand | None = None
    out: Operand
    threads: int | None = None
    placement: str | None = None


COVARIANCE_LAYOUT = Layout(
    "Covariance",
    Covariance,
    (
        Field("x", "operand"),
        Field("y", "operand"),
        Field("weights", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class QSort(Record):  # spec/statistics.yaml
    x: Operand
    weights: Operand | None = None
    out: Operand
    threads: int | None = None
    placement: str | None = None


Q_SORT_LAYOUT = Layout(
    "QSort",
    QSort,
    (
        Field("x", "operand"),
        Field("weights", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("placement", "choice"),
    ),
)


class QPick(Record):  # spec/statistics.yaml
    x: Operand
    p: Operand | None = None
    out: Operand
    kind: str
    in_memory: bool
    placement: str | None = None


Q_PICK_LAYOUT = Layout(
    "QPick",
    QPick,
    (
        Field("x", "operand"),
        Field("p", "operand"),
        Field("out", "result"),
        Field("kind", "choice"),
        Field("in_memory", "bool", default=True),
        Field("placement", "choice"),
    ),
)


class Quantile(Record):  # spec/statistics.yaml
    x: Operand
    weights: Operand | None = None
    p: Operand
    out: Operand


QUANTILE_LAYOUT = Layout(
    "Quantile",
    Quantile,
    (Field("x", "operand"), Field("weights", "operand"), Field("p", "operand"), Field("out", "result")),
)


class Assign(Record):  # spec/variables.yaml
    x: Operand
    out: Operand


ASSIGN_LAYOUT = Layout("Assign", Assign, (Field("x", "operand"), Field("out", "result")))


class Copy(Record):  # spec/variables.yaml
    x: str
    out: str


COPY_LAYOUT = Layout("Copy", Copy, (Field("x", "variable"), Field("out", "result_name")))


class Move(Record):  # spec/variables.yaml
    x: str
    out: str | None = None
    path: str | None = None
    format: str | None = None


MOVE_LAYOUT = Layout(
    "Move", Move, (Field("x", "variable"), Field("out", "result_name"), Field("path", "word"), Field("format", "word"))
)


class Variables(Record):  # spec/variables.yaml
    names: tuple[str, ...]


VARIABLES_LAYOUT = Layout("Variables", Variables, (Field("names", "variable", many=True),))


class FCall(Record):  # spec/variables.yaml
    namespace: str
    function: str
    optimised: bool
    argument_count: int
    result_count: int
    arguments: tuple[Argument, ...]
    results: tuple[str, ...]


F_CALL_LAYOUT = Layout(
    "FCall",
    FCall,
    (
        Field("namespace", "word"),
        Field("function", "word"),
        Field("optimised", "bool", default=True),
        Field("argument_count", "int"),
        Field("result_count", "int"),
        Field("arguments", "argument", many=True),
        Field("results", "result_name", many=True),
    ),
)


class Time(Record):  # spec/variables.yaml
    out: Operand


TIME_LAYOUT = Layout("Time", Time, (Field("out", "result"),))


class Spoof(Record):  # spec/variables.yaml
    generator: str | None = None
    code: str
    input_count: int | None = None
    result_count: int | None = None
    inputs: tuple[Operand, ...]
    results: tuple[str, ...] | None = None
    out: Operand | None = None
    threads: int | None = None


SPOOF_LAYOUT = Layout(
    "Spoof",
    Spoof,
    (
        Field("generator", "word"),
        Field("code", "word"),
        Field("input_count", "int"),
        Field("result_count", "int"),
        Field("inputs", "operand", many=True),
        Field("results", "result_name", many=True),
        Field("out", "result"),
        Field("threads", "int"),
    ),
)


class Weighted(Record):  # spec/weighted.yaml
    x: Operand
    u: Operand
    v: Operand
    w: Operand
    out: Operand
    kind: str
    threads: int | None = None
    cache_u: bool | None = None
    written: str | None = None
    cache_v: bool | None = None


WEIGHTED_LAYOUT = Layout(
    "Weighted",
    Weighted,
    (
        Field("x", "operand"),
        Field("u", "operand"),
        Field("v", "operand"),
        Field("w", "operand"),
        Field("out", "result"),
        Field("kind", "word"),
        Field("threads", "int", default=1),
        Field("cache_u", "bool"),
        Field("written", "word"),
        Field("cache_v", "bool"),
    ),
)


class WeightedSigmoid(Record):  # spec/weighted.yaml
    x: Operand
    u: Operand
    v: Operand
    out: Operand
    kind: str
    threads: int | None = None
    cache_u: bool | None = None
    cache_v: bool | None = None


WEIGHTED_SIGMOID_LAYOUT = Layout(
    "WeightedSigmoid",
    WeightedSigmoid,
    (
        Field("x", "operand"),
        Field("u", "operand"),
        Field("v", "operand"),
        Field("out", "result"),
        Field("kind", "choice"),
        Field("threads", "int"),
        Field("cache_u", "bool"),
        Field("cache_v", "bool"),
    ),
)


class WeightedUnary(Record):  # spec/weighted.yaml
    operator: str
    x: Operand
    u: Operand
    v: Operand
    out: Operand
    kind: str
    threads: int | None = None
    cache_u: bool | None = None
    cache_v: bool | None = None


WEIGHTED_UNARY_LAYOUT = Layout(
    "WeightedUnary",
    WeightedUnary,
    (
        Field("operator", "cell_op"),
        Field("x", "operand"),
        Field("u", "operand"),
        Field("v", "operand"),
        Field("out", "result"),
        Field("kind", "choice"),
        Field("threads", "int"),
        Field("cache_u", "bool"),
        Field("cache_v", "bool"),
    ),
)


class Permutation(Record):  # spec/weighted.yaml
    targets: Operand
    x: Operand
    rows: Operand
    out: Operand
    threads: int | None = None
    cached: str | None = None


PERMUTATION_LAYOUT = Layout(
    "Permutation",
    Permutation,
    (
        Field("targets", "operand"),
        Field("x", "operand"),
        Field("rows", "operand"),
        Field("out", "result"),
        Field("threads", "int"),
        Field("cached", "word"),
    ),
)


class SimilarRows(Record):  # spec/cleaning.yaml
    x: Operand
    features: Operand
    thresholds: Operand
    out: Operand


SIMILAR_ROWS_LAYOUT = Layout(
    "SimilarRows",
    SimilarRows,
    (Field("x", "operand"), Field("features", "operand"), Field("thresholds", "operand"), Field("out", "result")),
)


class SwapAxes(Record):  # spec/dnn.yaml
    x: Operand
    outer: Operand
    inner: Operand
    out: Operand


SWAP_AXES_LAYOUT = Layout(
    "SwapAxes",
    SwapAxes,
    (Field("x", "operand"), Field("outer", "operand"), Field("inner", "operand"), Field("out", "result")),
)


class BatchProduct(Record):  # spec/dnn.yaml
    left: Operand
    right: Operand
    inner: Operand
    transpose_left: Operand
    transpose_right: Operand
    out: Operand


BATCH_PRODUCT_LAYOUT = Layout(
    "BatchProduct",
    BatchProduct,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("inner", "operand"),
        Field("transpose_left", "operand"),
        Field("transpose_right", "operand"),
        Field("out", "result"),
    ),
)


class PerceptronScores(Record):  # spec/dnn.yaml
    x: Operand
    parameters: Operand
    out: Operand


PERCEPTRON_SCORES_LAYOUT = Layout(
    "PerceptronScores",
    PerceptronScores,
    (Field("x", "operand"), Field("parameters", "operand"), Field("out", "result")),
)


class PerceptronSteps(Record):  # spec/dnn.yaml
    x: Operand
    y: Operand
    state: Operand
    scales: Operand
    activation: Operand
    loss: Operand
    batch: Operand
    rates: Operand
    done: Operand
    keep: Operand
    seed: Operand
    new_state: Operand
    out: Operand


PERCEPTRON_STEPS_LAYOUT = Layout(
    "PerceptronSteps",
    PerceptronSteps,
    (
        Field("x", "operand"),
        Field("y", "operand"),
        Field("state", "operand"),
        Field("scales", "operand"),
        Field("activation", "operand"),
        Field("loss", "operand"),
        Field("batch", "operand"),
        Field("rates", "operand"),
        Field("done", "operand"),
        Field("keep", "operand"),
        Field("seed", "operand"),
        Field("new_state", "result"),
        Field("out", "result"),
    ),
)


class RidgeRows(Record):  # spec/factors.yaml
    x: Operand
    factor: Operand
    penalty: Operand
    out: Operand


RIDGE_ROWS_LAYOUT = Layout(
    "RidgeRows",
    RidgeRows,
    (Field("x", "operand"), Field("factor", "operand"), Field("penalty", "operand"), Field("out", "result")),
)


class DescendNonnegative(Record):  # spec/factors.yaml
    start: Operand
    targets: Operand
    gram: Operand
    sweeps: Operand
    out: Operand


DESCEND_NONNEGATIVE_LAYOUT = Layout(
    "DescendNonnegative",
    DescendNonnegative,
    (
        Field("start", "operand"),
        Field("targets", "operand"),
        Field("gram", "operand"),
        Field("sweeps", "operand"),
        Field("out", "result"),
    ),
)


class MaskedProduct(Record):  # spec/factors.yaml
    left: Operand
    right: Operand
    excluded: Operand
    out: Operand


MASKED_PRODUCT_LAYOUT = Layout(
    "MaskedProduct",
    MaskedProduct,
    (Field("left", "operand"), Field("right", "operand"), Field("excluded", "operand"), Field("out", "result")),
)


class LargestProducts(Record):  # spec/factors.yaml
    left: Operand
    right: Operand
    excluded: Operand
    count: Operand
    columns: Operand
    values: Operand


LARGEST_PRODUCTS_LAYOUT = Layout(
    "LargestProducts",
    LargestProducts,
    (
        Field("left", "operand"),
        Field("right", "operand"),
        Field("excluded", "operand"),
        Field("count", "operand"),
        Field("columns", "result"),
        Field("values", "result"),
    ),
)


class Framecell(Record):  # spec/frames.yaml
    x: Operand
    row: Operand
    col: Operand
    out: Operand


FRAMECELL_LAYOUT = Layout(
    "Framecell",
    Framecell,
    (Field("x", "operand"), Field("row", "operand"), Field("col", "operand"), Field("out", "result")),
)


class Setframecell(Record):  # spec/frames.yaml
    x: Operand
    value: Operand
    row: Operand
    col: Operand
    out: Operand


SETFRAMECELL_LAYOUT = Layout(
    "Setframecell",
    Setframecell,
    (
        Field("x", "operand"),
        Field("value", "operand"),
        Field("row", "operand"),
        Field("col", "operand"),
        Field("out", "result"),
    ),
)


class Fill(Record):  # spec/generate.yaml
    value: Operand
    rows: Operand
    cols: Operand
    out: Operand


FILL_LAYOUT = Layout(
    "Fill",
    Fill,
    (Field("value", "operand"), Field("rows", "operand"), Field("cols", "operand"), Field("out", "result")),
)


class ShortestPaths(Record):  # spec/graphs.yaml
    graph: Operand
    distances: Operand
    hops: Operand
    out: Operand


SHORTEST_PATHS_LAYOUT = Layout(
    "ShortestPaths",
    ShortestPaths,
    (Field("graph", "operand"), Field("distances", "operand"), Field("hops", "operand"), Field("out", "result")),
)


class RandomWalks(Record):  # spec/graphs.yaml
    graph: Operand
    origins: Operand
    draws: Operand
    out: Operand


RANDOM_WALKS_LAYOUT = Layout(
    "RandomWalks",
    RandomWalks,
    (Field("graph", "operand"), Field("origins", "operand"), Field("draws", "operand"), Field("out", "result")),
)


class SkipGram(Record):  # spec/graphs.yaml
    walks: Operand
    vectors: Operand
    branches: Operand
    window: Operand
    rate: Operand
    new_vectors: Operand
    new_branches: Operand


SKIP_GRAM_LAYOUT = Layout(
    "SkipGram",
    SkipGram,
    (
        Field("walks", "operand"),
        Field("vectors", "operand"),
        Field("branches", "operand"),
        Field("window", "operand"),
        Field("rate", "operand"),
        Field("new_vectors", "result"),
        Field("new_branches", "result"),
    ),
)


class StableMatching(Record):  # spec/graphs.yaml
    wishes: Operand
    scores: Operand
    capacities: Operand
    out: Operand


STABLE_MATCHING_LAYOUT = Layout(
    "StableMatching",
    StableMatching,
    (Field("wishes", "operand"), Field("scores", "operand"), Field("capacities", "operand"), Field("out", "result")),
)


class Warp(Record):  # spec/images.yaml
    images: Operand
    height: Operand
    width: Operand
    out_height: Operand
    out_width: Operand
    inverse: Operand
    fill: Operand
    out: Operand


WARP_LAYOUT = Layout(
    "Warp",
    Warp,
    (
        Field("images", "operand"),
        Field("height", "operand"),
        Field("width", "operand"),
        Field("out_height", "operand"),
        Field("out_width", "operand"),
        Field("inverse", "operand"),
        Field("fill", "operand"),
        Field("out", "result"),
    ),
)


class Cell(Record):  # spec/indexing.yaml
    x: Operand
    row: Operand
    col: Operand
    out: Operand


CELL_LAYOUT = Layout(
    "Cell", Cell, (Field("x", "operand"), Field("row", "operand"), Field("col", "operand"), Field("out", "result"))
)


class Setcell(Record):  # spec/indexing.yaml
    x: Operand
    value: Operand
    row: Operand
    col: Operand
    out: Operand


SETCELL_LAYOUT = Layout(
    "Setcell",
    Setcell,
    (
        Field("x", "operand"),
        Field("value", "operand"),
        Field("row", "operand"),
        Field("col", "operand"),
        Field("out", "result"),
    ),
)


class Push(Record):  # spec/indexing.yaml
    x: Operand
    value: Operand
    out: Operand


PUSH_LAYOUT = Layout("Push", Push, (Field("x", "operand"), Field("value", "operand"), Field("out", "result")))


class Nearest(Record):  # spec/neighbours.yaml
    x: Operand
    queries: Operand
    k: Operand
    skipped: Operand
    distances: Operand
    numbers: Operand


NEAREST_LAYOUT = Layout(
    "Nearest",
    Nearest,
    (
        Field("x", "operand"),
        Field("queries", "operand"),
        Field("k", "operand"),
        Field("skipped", "operand"),
        Field("distances", "result"),
        Field("numbers", "result"),
    ),
)


class CountWithin(Record):  # spec/neighbours.yaml
    x: Operand
    queries: Operand
    radius: Operand
    most: Operand
    out: Operand


COUNT_WITHIN_LAYOUT = Layout(
    "CountWithin",
    CountWithin,
    (
        Field("x", "operand"),
        Field("queries", "operand"),
        Field("radius", "operand"),
        Field("most", "operand"),
        Field("out", "result"),
    ),
)


class FirstWithin(Record):  # spec/neighbours.yaml
    x: Operand
    queries: Operand
    radius: Operand
    out: Operand


FIRST_WITHIN_LAYOUT = Layout(
    "FirstWithin",
    FirstWithin,
    (Field("x", "operand"), Field("queries", "operand"), Field("radius", "operand"), Field("out", "result")),
)


class LinkWithin(Record):  # spec/neighbours.yaml
    x: Operand
    radius: Operand
    out: Operand


LINK_WITHIN_LAYOUT = Layout(
    "LinkWithin", LinkWithin, (Field("x", "operand"), Field("radius", "operand"), Field("out", "result"))
)


class MatrixProfile(Record):  # spec/neighbours.yaml
    series: Operand
    window: Operand
    least: Operand
    most: Operand
    distances: Operand
    numbers: Operand


MATRIX_PROFILE_LAYOUT = Layout(
    "MatrixProfile",
    MatrixProfile,
    (
        Field("series", "operand"),
        Field("window", "operand"),
        Field("least", "operand"),
        Field("most", "operand"),
        Field("distances", "result"),
        Field("numbers", "result"),
    ),
)


class ClosestCentroid(Record):  # spec/neighbours.yaml
    x: Operand
    centroids: Operand
    out: Operand


CLOSEST_CENTROID_LAYOUT = Layout(
    "ClosestCentroid", ClosestCentroid, (Field("x", "operand"), Field("centroids", "operand"), Field("out", "result"))
)


class SpreadOut(Record):  # spec/neighbours.yaml
    sample: Operand
    chances: Operand
    out: Operand


SPREAD_OUT_LAYOUT = Layout(
    "SpreadOut", SpreadOut, (Field("sample", "operand"), Field("chances", "operand"), Field("out", "result"))
)


class Lloyd(Record):  # spec/neighbours.yaml
    x: Operand
    centroids: Operand
    squares: Operand
    most: Operand
    eps: Operand
    moved: Operand
    history: Operand
    is_sound: Operand


LLOYD_LAYOUT = Layout(
    "Lloyd",
    Lloyd,
    (
        Field("x", "operand"),
        Field("centroids", "operand"),
        Field("squares", "operand"),
        Field("most", "operand"),
        Field("eps", "operand"),
        Field("moved", "result"),
        Field("history", "result"),
        Field("is_sound", "result"),
    ),
)


class Carry(Record):  # spec/preprocessing.yaml
    x: Operand
    upwards: Operand
    out: Operand


CARRY_LAYOUT = Layout("Carry", Carry, (Field("x", "operand"), Field("upwards", "operand"), Field("out", "result")))


class Join(Record):  # spec/relations.yaml
    left: Operand
    left_column: Operand
    right: Operand
    right_column: Operand
    out: Operand


JOIN_LAYOUT = Layout(
    "Join",
    Join,
    (
        Field("left", "operand"),
        Field("left_column", "operand"),
        Field("right", "operand"),
        Field("right_column", "operand"),
        Field("out", "result"),
    ),
)


class GroupRows(Record):  # spec/relations.yaml
    x: Operand
    column: Operand
    out: Operand


GROUP_ROWS_LAYOUT = Layout(
    "GroupRows", GroupRows, (Field("x", "operand"), Field("column", "operand"), Field("out", "result"))
)


class CombineSets(Record):  # spec/relations.yaml
    left: Operand
    right: Operand
    operation: Operand
    out: Operand


COMBINE_SETS_LAYOUT = Layout(
    "CombineSets",
    CombineSets,
    (Field("left", "operand"), Field("right", "operand"), Field("operation", "operand"), Field("out", "result")),
)


class SortFrame(Record):  # spec/relations.yaml
    x: Operand
    is_text: Operand
    decreasing: Operand
    out: Operand


SORT_FRAME_LAYOUT = Layout(
    "SortFrame",
    SortFrame,
    (Field("x", "operand"), Field("is_text", "operand"), Field("decreasing", "operand"), Field("out", "result")),
)


class Lagged(Record):  # spec/series.yaml
    x: Operand
    lags: Operand
    out: Operand


LAGGED_LAYOUT = Layout("Lagged", Lagged, (Field("x", "operand"), Field("lags", "operand"), Field("out", "result")))


class SolveTridiagonal(Record):  # spec/series.yaml
    diagonal: Operand
    beside: Operand
    right: Operand
    out: Operand


SOLVE_TRIDIAGONAL_LAYOUT = Layout(
    "SolveTridiagonal",
    SolveTridiagonal,
    (Field("diagonal", "operand"), Field("beside", "operand"), Field("right", "operand"), Field("out", "result")),
)


class RiskSets(Record):  # spec/series.yaml
    times: Operand
    events: Operand
    strata: Operand
    groups: Operand
    sizes: Operand
    event_times: Operand
    at_risk: Operand
    event_counts: Operand


RISK_SETS_LAYOUT = Layout(
    "RiskSets",
    RiskSets,
    (
        Field("times", "operand"),
        Field("events", "operand"),
        Field("strata", "operand"),
        Field("groups", "operand"),
        Field("sizes", "result"),
        Field("event_times", "result"),
        Field("at_risk", "result"),
        Field("event_counts", "result"),
    ),
)


class DenseRank(Record):  # spec/statistics.yaml
    x: Operand
    ranks: Operand
    levels: Operand


DENSE_RANK_LAYOUT = Layout(
    "DenseRank", DenseRank, (Field("x", "operand"), Field("ranks", "result"), Field("levels", "result"))
)


class MannWhitney(Record):  # spec/statistics.yaml
    x: Operand
    marks: Operand
    out: Operand


MANN_WHITNEY_LAYOUT = Layout(
    "MannWhitney", MannWhitney, (Field("x", "operand"), Field("marks", "operand"), Field("out", "result"))
)


class EditDistances(Record):  # spec/text.yaml
    left: Operand
    right: Operand
    bound: Operand
    out: Operand


EDIT_DISTANCES_LAYOUT = Layout(
    "EditDistances",
    EditDistances,
    (Field("left", "operand"), Field("right", "operand"), Field("bound", "operand"), Field("out", "result")),
)


class ReplaceWords(Record):  # spec/text.yaml
    x: Operand
    words: Operand
    targets: Operand
    out: Operand


REPLACE_WORDS_LAYOUT = Layout(
    "ReplaceWords",
    ReplaceWords,
    (Field("x", "operand"), Field("words", "operand"), Field("targets", "operand"), Field("out", "result")),
)


class GrowTrees(Record):  # spec/trees.yaml
    x: Operand
    y: Operand
    classify: Operand
    impurity: Operand
    seeds: Operand
    row_share: Operand
    feature_share: Operand
    levels: Operand
    min_leaf: Operand
    min_split: Operand
    feature_power: Operand
    cut_power: Operand
    used: Operand
    heaps: Operand


GROW_TREES_LAYOUT = Layout(
    "GrowTrees",
    GrowTrees,
    (
        Field("x", "operand"),
        Field("y", "operand"),
        Field("classify", "operand"),
        Field("impurity", "operand"),
        Field("seeds", "operand"),
        Field("row_share", "operand"),
        Field("feature_share", "operand"),
        Field("levels", "operand"),
        Field("min_leaf", "operand"),
        Field("min_split", "operand"),
        Field("feature_power", "operand"),
        Field("cut_power", "operand"),
        Field("used", "result"),
        Field("heaps", "result"),
    ),
)


class BoostTrees(Record):  # spec/trees.yaml
    x: Operand
    y: Operand
    nominal: Operand
    logistic: Operand
    start: Operand
    trees: Operand
    rate: Operand
    levels: Operand
    penalty: Operand
    out: Operand


BOOST_TREES_LAYOUT = Layout(
    "BoostTrees",
    BoostTrees,
    (
        Field("x", "operand"),
        Field("y", "operand"),
        Field("nominal", "operand"),
        Field("logistic", "operand"),
        Field("start", "operand"),
        Field("trees", "operand"),
        Field("rate", "operand"),
        Field("levels", "operand"),
        Field("penalty", "operand"),
        Field("out", "result"),
    ),
)


class PredictTrees(Record):  # spec/trees.yaml
    x: Operand
    heaps: Operand
    used: Operand
    vote: Operand
    out: Operand


PREDICT_TREES_LAYOUT = Layout(
    "PredictTrees",
    PredictTrees,
    (
        Field("x", "operand"),
        Field("heaps", "operand"),
        Field("used", "operand"),
        Field("vote", "operand"),
        Field("out", "result"),
    ),
)


class LinkTrees(Record):  # spec/trees.yaml
    heaps: Operand
    used: Operand
    nodes: Operand
    levels: Operand


LINK_TREES_LAYOUT = Layout(
    "LinkTrees",
    LinkTrees,
    (Field("heaps", "operand"), Field("used", "operand"), Field("nodes", "result"), Field("levels", "result")),
)


class PredictBoosted(Record):  # spec/trees.yaml
    x: Operand
    model: Operand
    out: Operand


PREDICT_BOOSTED_LAYOUT = Layout(
    "PredictBoosted", PredictBoosted, (Field("x", "operand"), Field("model", "operand"), Field("out", "result"))
)


class TopSlices(Record):  # spec/trees.yaml
    x: Operand
    e: Operand
    k: Operand
    most_items: Operand
    least_size: Operand
    alpha: Operand
    slices: Operand
    figures: Operand
    levels: Operand


TOP_SLICES_LAYOUT = Layout(
    "TopSlices",
    TopSlices,
    (
        Field("x", "operand"),
        Field("e", "operand"),
        Field("k", "operand"),
        Field("most_items", "operand"),
        Field("least_size", "operand"),
        Field("alpha", "operand"),
        Field("slices", "result"),
        Field("figures", "result"),
        Field("levels", "result"),
    ),
)
