# Generated from spec/ by `make generate`. Do not edit.
"""Every opcode, with its layout and its kernels. A kernel's module is imported when a plan first links it."""

from dmlrun_generated import layouts, operators
from dmlrun_runtime.core import kinds
from dmlrun_runtime.instructions.model import Kernel, KernelInput, Opcode

_AGGREGATES_AGGREGATE_OF_ALL = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate", "of_all", (KernelInput("x", ("Matrix",)),), (kinds.FLOAT,)
)
_AGGREGATES_AGGREGATE_OF_ALL_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate",
    "of_all_product",
    (
        KernelInput("first", ("Matrix",)),
        KernelInput("second", ("Matrix", "float")),
        KernelInput("third", ("Matrix", "float")),
    ),
    (kinds.FLOAT,),
)
_AGGREGATES_AGGREGATE_OF_COL = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate", "of_col", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_AGGREGATES_AGGREGATE_OF_COL_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate",
    "of_col_product",
    (
        KernelInput("first", ("Matrix",)),
        KernelInput("second", ("Matrix", "float")),
        KernelInput("third", ("Matrix", "float")),
    ),
    (kinds.BLOCK,),
)
_AGGREGATES_AGGREGATE_OF_ROW = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate", "of_row", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_AGGREGATES_AGGREGATE_ROW_INDEX = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate",
    "row_index",
    (KernelInput("x", ("Matrix",)), KernelInput("picks", ("int",), required=False)),
    (kinds.BLOCK,),
)
_AGGREGATES_AGGREGATE_TRACE = Kernel(
    "dmlrun_runtime.kernels.aggregates.aggregate", "trace", (KernelInput("x", ("Matrix",)),), (kinds.FLOAT,)
)
_AGGREGATES_BLOCKS_BLOCK_FOLDS = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks", "block_folds", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_AGGREGATES_BLOCKS_CHECKPOINT = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks", "checkpoint", (KernelInput("x", ("Value",)),), (kinds.ANY,)
)
_AGGREGATES_BLOCKS_CROSS = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks",
    "cross",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",))),
    (kinds.BLOCK,),
)
_AGGREGATES_BLOCKS_FROM_OFFSETS = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks",
    "from_offsets",
    (KernelInput("x", ("Matrix",)), KernelInput("offsets", ("Matrix",)), KernelInput("initial", ("float",))),
    (kinds.BLOCK,),
)
_AGGREGATES_BLOCKS_GROUP_SUMS = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks",
    "group_sums",
    (KernelInput("target", ("Matrix",)), KernelInput("groups", ("Dense",)), KernelInput("ngroups", ("int",))),
    (kinds.BLOCK,),
)
_AGGREGATES_BLOCKS_REBLOCK = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks", "reblock", (KernelInput("x", ("Value",)),), (kinds.ANY,)
)
_AGGREGATES_BLOCKS_REMOVE_BY_OFFSETS = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks",
    "remove_by_offsets",
    (
        KernelInput("target", ("Matrix",)),
        KernelInput("margin", ("str",)),
        KernelInput("offset", ("Dense",)),
        KernelInput("empty_return", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_AGGREGATES_BLOCKS_WITH_OWN_AGGREGATE = Kernel(
    "dmlrun_runtime.kernels.aggregates.blocks",
    "with_own_aggregate",
    (KernelInput("operator", ("CellOp",)), KernelInput("aggregate", ("AggregateOp",)), KernelInput("x", ("Matrix",))),
    (kinds.BLOCK,),
)
_AGGREGATES_CUMULATIVE_ACCUMULATE = Kernel(
    "dmlrun_runtime.kernels.aggregates.cumulative", "accumulate", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_AGGREGATES_OUTER_CHAIN_AGGREGATE_PAIRS = Kernel(
    "dmlrun_runtime.kernels.aggregates.outer_chain",
    "aggregate_pairs",
    (
        KernelInput("aggregate", ("AggregateOp",)),
        KernelInput("operator", ("CellOp",)),
        KernelInput("left", ("Dense",)),
        KernelInput("right", ("Dense",)),
    ),
    (kinds.BLOCK,),
)
_CELLS_CELLWISE_BINARY = Kernel(
    "dmlrun_runtime.kernels.cells.cellwise",
    "binary",
    (KernelInput("left", ("Matrix", "float")), KernelInput("right", ("Matrix", "float"))),
    (kinds.BLOCK,),
    ("scripted",),
)
_CELLS_CELLWISE_NARY = Kernel(
    "dmlrun_runtime.kernels.cells.cellwise",
    "nary",
    (KernelInput("inputs", ("Matrix", "float"), many=True),),
    (kinds.BLOCK,),
)
_CELLS_CELLWISE_OUTER = Kernel(
    "dmlrun_runtime.kernels.cells.cellwise",
    "outer",
    (KernelInput("operator", ("CellOp",)), KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",))),
    (kinds.BLOCK,),
)
_CELLS_CELLWISE_TERNARY = Kernel(
    "dmlrun_runtime.kernels.cells.cellwise",
    "ternary",
    (
        KernelInput("first", ("Matrix", "float")),
        KernelInput("second", ("Matrix", "float")),
        KernelInput("third", ("Matrix", "float")),
    ),
    (kinds.BLOCK,),
)
_CELLS_CELLWISE_UNARY = Kernel(
    "dmlrun_runtime.kernels.cells.cellwise", "unary", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_CELLS_SCALARS_BINARY = Kernel(
    "dmlrun_runtime.kernels.cells.scalars",
    "binary",
    (KernelInput("left", ("Scalar",)), KernelInput("right", ("Scalar",))),
    (kinds.SCALAR,),
    ("value_type",),
)
_CELLS_SCALARS_NARY = Kernel(
    "dmlrun_runtime.kernels.cells.scalars", "nary", (KernelInput("inputs", ("Scalar",), many=True),), (kinds.SCALAR,)
)
_CELLS_SCALARS_TERNARY = Kernel(
    "dmlrun_runtime.kernels.cells.scalars",
    "ternary",
    (KernelInput("first", ("Scalar",)), KernelInput("second", ("Scalar",)), KernelInput("third", ("Scalar",))),
    (kinds.SCALAR,),
    ("value_type",),
)
_CELLS_SCALARS_UNARY = Kernel(
    "dmlrun_runtime.kernels.cells.scalars", "unary", (KernelInput("x", ("Scalar",)),), (kinds.SCALAR,), ("value_type",)
)
_CLUSTERING_CENTROIDS_CLOSEST = Kernel(
    "dmlrun_runtime.kernels.clustering.centroids",
    "closest",
    (KernelInput("x", ("Matrix",)), KernelInput("centroids", ("Dense",))),
    (kinds.BLOCK,),
)
_CLUSTERING_CENTROIDS_SPREAD_OUT = Kernel(
    "dmlrun_runtime.kernels.clustering.centroids",
    "spread_out",
    (KernelInput("sample", ("Matrix",)), KernelInput("chances", ("Dense",))),
    (kinds.BLOCK,),
)
_CLUSTERING_LLOYD_RUN = Kernel(
    "dmlrun_runtime.kernels.clustering.lloyd",
    "run",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("centroids", ("Dense",)),
        KernelInput("squares", ("float",)),
        KernelInput("most", ("int",)),
        KernelInput("eps", ("float",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BOOL),
)
_CLUSTERING_PRECISIONS_FACTORS = Kernel(
    "dmlrun_runtime.kernels.clustering.precisions",
    "factors",
    (KernelInput("left", ("Dense",)), KernelInput("right", ("float",))),
    (kinds.BLOCK,),
)
_CLUSTERING_TSNE_BARNES_HUT_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.clustering.tsne",
    "barnes_hut_gradient",
    (
        KernelInput("affinities", ("Matrix",)),
        KernelInput("points", ("Dense",)),
        KernelInput("exaggeration", ("float",)),
    ),
    (kinds.BLOCK,),
)
_CLUSTERING_TSNE_EXACT_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.clustering.tsne",
    "exact_gradient",
    (KernelInput("affinities", ("Dense",)), KernelInput("points", ("Dense",)), KernelInput("exaggeration", ("float",))),
    (kinds.BLOCK,),
)
_COMPRESSED_AGGREGATES_OF_ALL = Kernel(
    "dmlrun_runtime.kernels.compressed.aggregates", "of_all", (KernelInput("x", ("CompressedMatrix",)),), (kinds.FLOAT,)
)
_COMPRESSED_AGGREGATES_OF_COL = Kernel(
    "dmlrun_runtime.kernels.compressed.aggregates", "of_col", (KernelInput("x", ("CompressedMatrix",)),), (kinds.BLOCK,)
)
_COMPRESSED_AGGREGATES_OF_ROW = Kernel(
    "dmlrun_runtime.kernels.compressed.aggregates", "of_row", (KernelInput("x", ("CompressedMatrix",)),), (kinds.BLOCK,)
)
_COMPRESSED_BINNING_COMPRESS_BINS = Kernel(
    "dmlrun_runtime.kernels.compressed.binning",
    "compress_bins",
    (KernelInput("x", ("Value",)), KernelInput("bins", ("Value",))),
    (kinds.COMPRESSED, kinds.FRAME),
    ("dialect",),
)
_COMPRESSED_CELLS_BINARY = Kernel(
    "dmlrun_runtime.kernels.compressed.cells",
    "binary",
    (KernelInput("left", ("CompressedMatrix",)), KernelInput("right", ("Matrix", "float"))),
    (kinds.BLOCK | kinds.COMPRESSED,),
    ("scripted",),
)
_COMPRESSED_CELLS_READ = Kernel(
    "dmlrun_runtime.kernels.compressed.cells",
    "read",
    (
        KernelInput("x", ("CompressedMatrix",)),
        KernelInput("first_row", ("int",)),
        KernelInput("last_row", ("int",)),
        KernelInput("first_col", ("int",)),
        KernelInput("last_col", ("int",)),
    ),
    (kinds.BLOCK,),
)
_COMPRESSED_CELLS_SCALAR_ON_LEFT = Kernel(
    "dmlrun_runtime.kernels.compressed.cells",
    "scalar_on_left",
    (KernelInput("left", ("float",)), KernelInput("right", ("CompressedMatrix",))),
    (kinds.COMPRESSED,),
)
_COMPRESSED_CELLS_UNARY = Kernel(
    "dmlrun_runtime.kernels.compressed.cells", "unary", (KernelInput("x", ("CompressedMatrix",)),), (kinds.COMPRESSED,)
)
_COMPRESSED_CODING_ALREADY_COMPRESSED = Kernel(
    "dmlrun_runtime.kernels.compressed.coding",
    "already_compressed",
    (KernelInput("x", ("CompressedMatrix",)),),
    (kinds.COMPRESSED,),
)
_COMPRESSED_CODING_COMPRESS = Kernel(
    "dmlrun_runtime.kernels.compressed.coding", "compress", (KernelInput("x", ("Matrix",)),), (kinds.COMPRESSED,)
)
_COMPRESSED_CODING_DECOMPRESS = Kernel(
    "dmlrun_runtime.kernels.compressed.coding", "decompress", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_COMPRESSED_CODING_FRAME_AS_IT_IS = Kernel(
    "dmlrun_runtime.kernels.compressed.coding", "frame_as_it_is", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_COMPRESSED_CODING_QUANTIZE = Kernel(
    "dmlrun_runtime.kernels.compressed.coding",
    "quantize",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix", "float"))),
    (kinds.COMPRESSED,),
)
_COMPRESSED_PRODUCTS_CHAIN = Kernel(
    "dmlrun_runtime.kernels.compressed.products",
    "chain",
    (
        KernelInput("x", ("CompressedMatrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("kind", ("str",)),
        KernelInput("w", ("Matrix",), required=False),
    ),
    (kinds.BLOCK,),
)
_COMPRESSED_PRODUCTS_ON_LEFT = Kernel(
    "dmlrun_runtime.kernels.compressed.products",
    "on_left",
    (
        KernelInput("left", ("CompressedMatrix",)),
        KernelInput("right", ("Matrix",)),
        KernelInput("transpose_left", ("bool",), required=False),
        KernelInput("transpose_right", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_COMPRESSED_PRODUCTS_ON_RIGHT = Kernel(
    "dmlrun_runtime.kernels.compressed.products",
    "on_right",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("right", ("CompressedMatrix",)),
        KernelInput("transpose_left", ("bool",), required=False),
        KernelInput("transpose_right", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_COMPRESSED_PRODUCTS_SELF_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.compressed.products",
    "self_product",
    (KernelInput("x", ("CompressedMatrix",)), KernelInput("side", ("str",))),
    (kinds.BLOCK,),
)
_CONTROL_CALLS_DEFER = Kernel(
    "dmlrun_runtime.kernels.control.calls", "defer", (KernelInput("inputs", ("Value",), many=True),), ()
)
_CONTROL_CALLS_EVALUATE = Kernel(
    "dmlrun_runtime.kernels.control.calls",
    "evaluate",
    (KernelInput("inputs", ("Value",), many=True),),
    (kinds.ANY,),
    ("data_type",),
)
_CONTROL_CALLS_WITH_FIRST = Kernel(
    "dmlrun_runtime.kernels.control.calls",
    "with_first",
    (KernelInput("left", ("Value",)), KernelInput("right", ("DMLList",))),
    (kinds.LIST,),
)
_CONTROL_LINEAGE_DIFFERENTIATE = Kernel(
    "dmlrun_runtime.kernels.control.lineage",
    "differentiate",
    (KernelInput("output", ("Matrix",)), KernelInput("lineage", ("DMLList", "str"))),
    (kinds.LIST,),
)
_CONTROL_LINEAGE_TRACE = Kernel(
    "dmlrun_runtime.kernels.control.lineage", "trace", (KernelInput("x", ("Value",)),), (kinds.STR,)
)
_CONTROL_LISTS_APPEND = Kernel(
    "dmlrun_runtime.kernels.control.lists",
    "append",
    (KernelInput("left", ("DMLList",)), KernelInput("right", ("Value",))),
    (kinds.LIST,),
)
_CONTROL_LISTS_MAKE = Kernel(
    "dmlrun_runtime.kernels.control.lists", "make", (KernelInput("inputs", ("Value",), many=True),), (kinds.LIST,)
)
_CONTROL_LISTS_MAKE_NAMED = Kernel(
    "dmlrun_runtime.kernels.control.lists",
    "make_named",
    (KernelInput("parameters", ("Value",), many=True),),
    (kinds.LIST,),
)
_CONTROL_LISTS_PUSH = Kernel(
    "dmlrun_runtime.kernels.control.lists",
    "push",
    (KernelInput("x", ("DMLList",)), KernelInput("value", ("Value",))),
    (kinds.LIST,),
    ("owned",),
)
_CONTROL_LISTS_READ = Kernel(
    "dmlrun_runtime.kernels.control.lists",
    "read",
    (KernelInput("x", ("DMLList",)), KernelInput("first_row", ("Scalar",)), KernelInput("last_row", ("Scalar",))),
    (kinds.LIST,),
)
_CONTROL_LISTS_REMOVE = Kernel(
    "dmlrun_runtime.kernels.control.lists",
    "remove",
    (KernelInput("x", ("DMLList",)), KernelInput("position", ("Scalar",))),
    (kinds.LIST, kinds.LIST),
    ("owned",),
)
_CONTROL_LISTS_TO_LIST = Kernel(
    "dmlrun_runtime.kernels.control.lists", "to_list", (KernelInput("x", ("DMLList",)),), (kinds.LIST,)
)
_CONTROL_LISTS_TO_MATRIX = Kernel(
    "dmlrun_runtime.kernels.control.lists", "to_matrix", (KernelInput("x", ("DMLList",)),), (kinds.BLOCK,)
)
_CONTROL_LISTS_TO_SCALAR = Kernel(
    "dmlrun_runtime.kernels.control.lists", "to_scalar", (KernelInput("x", ("DMLList",)),), (kinds.SCALAR,)
)
_CONTROL_LISTS_WRITE = Kernel(
    "dmlrun_runtime.kernels.control.lists",
    "write",
    (
        KernelInput("x", ("DMLList",)),
        KernelInput("value", ("Value",)),
        KernelInput("first_row", ("Scalar",)),
        KernelInput("last_row", ("Scalar",)),
    ),
    (kinds.LIST,),
    ("owned",),
)
_CONTROL_PRINTING_FORMATTED_LINE = Kernel(
    "dmlrun_runtime.kernels.control.printing",
    "formatted_line",
    (KernelInput("inputs", ("Scalar",), many=True),),
    (kinds.STR,),
)
_CONTROL_PRINTING_LINE = Kernel(
    "dmlrun_runtime.kernels.control.printing", "line", (KernelInput("x", ("str",)),), (kinds.STR,)
)
_CONTROL_PRINTING_LIST_TEXT = Kernel(
    "dmlrun_runtime.kernels.control.printing",
    "list_text",
    (
        KernelInput("target", ("DMLList",)),
        KernelInput("rows", ("int",), required=False),
        KernelInput("cols", ("int",), required=False),
        KernelInput("decimal", ("int",), required=False),
        KernelInput("sparse", ("bool",), required=False),
        KernelInput("sep", ("str",), required=False),
        KernelInput("linesep", ("str",), required=False),
    ),
    (kinds.STR,),
    ("dialect",),
)
_CONTROL_PRINTING_MATRIX_TEXT = Kernel(
    "dmlrun_runtime.kernels.control.printing",
    "matrix_text",
    (
        KernelInput("target", ("Matrix",)),
        KernelInput("rows", ("int",), required=False),
        KernelInput("cols", ("int",), required=False),
        KernelInput("decimal", ("int",), required=False),
        KernelInput("sparse", ("bool",), required=False),
        KernelInput("sep", ("str",), required=False),
        KernelInput("linesep", ("str",), required=False),
    ),
    (kinds.STR,),
    ("dialect",),
)
_CONTROL_PRINTING_PLAIN_TEXT = Kernel(
    "dmlrun_runtime.kernels.control.printing", "plain_text", (KernelInput("target", ("Scalar",)),), (kinds.STR,)
)
_CONTROL_REPLAY_EMBEDDED_MATRIX = Kernel(
    "dmlrun_runtime.kernels.control.replay",
    "embedded_matrix",
    (KernelInput("first", ("int",)), KernelInput("second", ("int",)), KernelInput("third", ("str",))),
    (kinds.BLOCK,),
)
_CONTROL_REPLAY_PLAN_SEED = Kernel(
    "dmlrun_runtime.kernels.control.replay", "plan_seed", (KernelInput("x", ("int",)),), (kinds.INT,)
)
_CONTROL_SIZES_COLS = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "cols", (KernelInput("x", ("Value",)),), (kinds.INT,)
)
_CONTROL_SIZES_IS_DISTRIBUTED = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "is_distributed", (KernelInput("x", ("Value",)),), (kinds.BOOL,)
)
_CONTROL_SIZES_IS_FEDERATED = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "is_federated", (KernelInput("x", ("Value",)),), (kinds.BOOL,)
)
_CONTROL_SIZES_IS_STORED_SPARSE = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "is_stored_sparse", (KernelInput("x", ("Value",)),), (kinds.BOOL,)
)
_CONTROL_SIZES_KEEPS_ROWS = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "keeps_rows", (KernelInput("x", ("Value",)),), (kinds.BOOL,)
)
_CONTROL_SIZES_LENGTH = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "length", (KernelInput("x", ("Value",)),), (kinds.INT,)
)
_CONTROL_SIZES_ROWS = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "rows", (KernelInput("x", ("Value",)),), (kinds.INT,)
)
_CONTROL_SIZES_STAYS_ON_CPU = Kernel(
    "dmlrun_runtime.kernels.control.sizes", "stays_on_cpu", (KernelInput("x", ("Value",)),), (kinds.BOOL,)
)
_CONTROL_VARIABLES_CHECK = Kernel(
    "dmlrun_runtime.kernels.control.variables", "check", (KernelInput("x", ("bool",)),), (kinds.BOOL,)
)
_CONTROL_VARIABLES_IDENTITY = Kernel(
    "dmlrun_runtime.kernels.control.variables", "identity", (KernelInput("x", ("Value",)),), (kinds.ANY,)
)
_CONTROL_VARIABLES_IDENTITY_MATRIX = Kernel(
    "dmlrun_runtime.kernels.control.variables", "identity_matrix", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_CONTROL_VARIABLES_IDENTITY_SCALAR = Kernel(
    "dmlrun_runtime.kernels.control.variables", "identity_scalar", (KernelInput("x", ("Scalar",)),), (kinds.SCALAR,)
)
_CONTROL_VARIABLES_MATRIX_TO_SCALAR = Kernel(
    "dmlrun_runtime.kernels.control.variables", "matrix_to_scalar", (KernelInput("x", ("Matrix",)),), (kinds.FLOAT,)
)
_CONTROL_VARIABLES_SCALAR_TO_MATRIX = Kernel(
    "dmlrun_runtime.kernels.control.variables", "scalar_to_matrix", (KernelInput("x", ("float",)),), (kinds.BLOCK,)
)
_CONTROL_VARIABLES_STOP = Kernel("dmlrun_runtime.kernels.control.variables", "stop", (KernelInput("x", ("str",)),), ())
_CONTROL_VARIABLES_TIME = Kernel("dmlrun_runtime.kernels.control.variables", "time", (), (kinds.INT,))
_CONTROL_VARIABLES_TO_BOOLEAN = Kernel(
    "dmlrun_runtime.kernels.control.variables", "to_boolean", (KernelInput("x", ("bool",)),), (kinds.BOOL,)
)
_CONTROL_VARIABLES_TO_DOUBLE = Kernel(
    "dmlrun_runtime.kernels.control.variables", "to_double", (KernelInput("x", ("float",)),), (kinds.FLOAT,)
)
_CONTROL_VARIABLES_TO_INTEGER = Kernel(
    "dmlrun_runtime.kernels.control.variables", "to_integer", (KernelInput("x", ("int",)),), (kinds.INT,)
)
_DISTINCT_COUNTS_ESTIMATE = Kernel(
    "dmlrun_runtime.kernels.distinct.counts", "estimate", (KernelInput("x", ("Matrix",)),), (kinds.INT,)
)
_DISTINCT_COUNTS_OF_ALL = Kernel(
    "dmlrun_runtime.kernels.distinct.counts", "of_all", (KernelInput("x", ("Matrix",)),), (kinds.INT,)
)
_DISTINCT_COUNTS_OF_EACH = Kernel(
    "dmlrun_runtime.kernels.distinct.counts", "of_each", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_DISTINCT_VALUES_UNION = Kernel(
    "dmlrun_runtime.kernels.distinct.values",
    "union",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",))),
    (kinds.BLOCK,),
)
_DISTINCT_VALUES_UNIQUE = Kernel(
    "dmlrun_runtime.kernels.distinct.values", "unique", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_DNN_ACTIVATIONS_NESTEROV_STEP = Kernel(
    "dmlrun_runtime.kernels.dnn.activations",
    "nesterov_step",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("velocity", ("Dense",)),
        KernelInput("previous", ("Dense",)),
        KernelInput("momentum", ("float",)),
    ),
    (kinds.BLOCK,),
)
_DNN_ACTIVATIONS_RELU_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.dnn.activations",
    "relu_gradient",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",))),
    (kinds.BLOCK,),
)
_DNN_ACTIVATIONS_SOFTMAX = Kernel(
    "dmlrun_runtime.kernels.dnn.activations", "softmax", (KernelInput("x", ("Dense",)),), (kinds.BLOCK,)
)
_DNN_CHANNELS_ADD = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "add",
    (KernelInput("left", ("Dense",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_DNN_CHANNELS_MULTIPLY = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "multiply",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_DNN_CHANNELS_NORMALISE = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "normalise",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("gamma", ("Dense",)),
        KernelInput("beta", ("Dense",)),
        KernelInput("ema_mean", ("Dense",)),
        KernelInput("ema_var", ("Dense",)),
        KernelInput("mode", ("str",)),
        KernelInput("epsilon", ("float",)),
        KernelInput("momentum", ("float",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
    ("scripted",),
)
_DNN_CHANNELS_NORMALISE_FOR_TEST = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "normalise_for_test",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("gamma", ("Dense",)),
        KernelInput("beta", ("Dense",)),
        KernelInput("ema_mean", ("Dense",)),
        KernelInput("ema_var", ("Dense",)),
        KernelInput("epsilon", ("float",)),
    ),
    (kinds.BLOCK,),
)
_DNN_CHANNELS_NORMALISE_FOR_TRAINING = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "normalise_for_training",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("gamma", ("Dense",)),
        KernelInput("beta", ("Dense",)),
        KernelInput("ema_mean", ("Dense",)),
        KernelInput("ema_var", ("Dense",)),
        KernelInput("epsilon", ("float",)),
        KernelInput("momentum", ("float",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_DNN_CHANNELS_NORMALISE_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "normalise_gradient",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("dout", ("Dense",)),
        KernelInput("gamma", ("Dense",)),
        KernelInput("cache_mean", ("Dense",)),
        KernelInput("cache_inv_std", ("Dense",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_DNN_CHANNELS_SUMS = Kernel(
    "dmlrun_runtime.kernels.dnn.channels",
    "sums",
    (KernelInput("x", ("Matrix",)), KernelInput("channels", ("int",)), KernelInput("cells", ("int",))),
    (kinds.BLOCK,),
)
_DNN_CONVOLUTION_FILTER_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.dnn.convolution",
    "filter_gradient",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("right", ("Dense",)),
        KernelInput("stride_h", ("int",)),
        KernelInput("stride_w", ("int",)),
        KernelInput("pad_h", ("int",)),
        KernelInput("pad_w", ("int",)),
        KernelInput("images", ("int",)),
        KernelInput("channels", ("int",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("filters", ("int",)),
        KernelInput("filter_h", ("int",)),
        KernelInput("filter_w", ("int",)),
    ),
    (kinds.BLOCK,),
)
_DNN_CONVOLUTION_FORWARD = Kernel(
    "dmlrun_runtime.kernels.dnn.convolution",
    "forward",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("right", ("Dense",)),
        KernelInput("stride_h", ("int",)),
        KernelInput("stride_w", ("int",)),
        KernelInput("pad_h", ("int",)),
        KernelInput("pad_w", ("int",)),
        KernelInput("images", ("int",)),
        KernelInput("channels", ("int",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("filters", ("int",)),
        KernelInput("filter_h", ("int",)),
        KernelInput("filter_w", ("int",)),
    ),
    (kinds.BLOCK,),
)
_DNN_CONVOLUTION_FORWARD_WITH_BIAS = Kernel(
    "dmlrun_runtime.kernels.dnn.convolution",
    "forward_with_bias",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("bias", ("Dense",)),
        KernelInput("right", ("Dense",)),
        KernelInput("stride_h", ("int",)),
        KernelInput("stride_w", ("int",)),
        KernelInput("pad_h", ("int",)),
        KernelInput("pad_w", ("int",)),
        KernelInput("images", ("int",)),
        KernelInput("channels", ("int",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("filters", ("int",)),
        KernelInput("filter_h", ("int",)),
        KernelInput("filter_w", ("int",)),
    ),
    (kinds.BLOCK,),
)
_DNN_CONVOLUTION_INPUT_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.dnn.convolution",
    "input_gradient",
    (
        KernelInput("left", ("Dense",)),
        KernelInput("right", ("Dense",)),
        KernelInput("stride_h", ("int",)),
        KernelInput("stride_w", ("int",)),
        KernelInput("pad_h", ("int",)),
        KernelInput("pad_w", ("int",)),
        KernelInput("images", ("int",)),
        KernelInput("channels", ("int",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("filters", ("int",)),
        KernelInput("filter_h", ("int",)),
        KernelInput("filter_w", ("int",)),
    ),
    (kinds.BLOCK,),
)
_DNN_LSTM_FORWARD = Kernel(
    "dmlrun_runtime.kernels.dnn.lstm",
    "forward",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("weights", ("Dense",)),
        KernelInput("bias", ("Dense",)),
        KernelInput("out0", ("Dense",)),
        KernelInput("c0", ("Dense",)),
        KernelInput("sequences", ("bool",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_DNN_LSTM_GRADIENT = Kernel(
    "dmlrun_runtime.kernels.dnn.lstm",
    "gradient",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("weights", ("Dense",)),
        KernelInput("bias", ("Dense",)),
        KernelInput("out0", ("Dense",)),
        KernelInput("c0", ("Dense",)),
        KernelInput("sequences", ("bool",)),
        KernelInput("dout", ("Dense",)),
        KernelInput("dc", ("Dense",)),
        KernelInput("cache_out", ("Dense",), required=False),
        KernelInput("cache_c", ("Dense",), required=False),
        KernelInput("cache_gates", ("Dense",), required=False),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_DNN_PERCEPTRON_SCORES = Kernel(
    "dmlrun_runtime.kernels.dnn.perceptron",
    "scores",
    (KernelInput("x", ("Dense",)), KernelInput("parameters", ("Dense",))),
    (kinds.BLOCK,),
)
_DNN_PERCEPTRON_TRAIN = Kernel(
    "dmlrun_runtime.kernels.dnn.perceptron",
    "train",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("y", ("Dense",)),
        KernelInput("state", ("Dense",)),
        KernelInput("scales", ("Dense",)),
        KernelInput("activation", ("str",)),
        KernelInput("loss", ("str",)),
        KernelInput("batch", ("int",)),
        KernelInput("rates", ("Dense",)),
        KernelInput("done", ("int",)),
        KernelInput("keep", ("float",)),
        KernelInput("seed", ("int",)),
    ),
    (kinds.BLOCK, kinds.BLOCK),
)
_DNN_POOLING_FORWARD_MODE = Kernel(
    "dmlrun_runtime.kernels.dnn.pooling",
    "forward",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("stride_h", ("int",)),
        KernelInput("stride_w", ("int",)),
        KernelInput("pad_h", ("int",)),
        KernelInput("pad_w", ("int",)),
        KernelInput("images", ("int",)),
        KernelInput("channels", ("int",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("filter_h", ("int",)),
        KernelInput("filter_w", ("int",)),
    ),
    (kinds.BLOCK,),
)
_DNN_POOLING_GRADIENT_MODE = Kernel(
    "dmlrun_runtime.kernels.dnn.pooling",
    "gradient",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("right", ("Matrix",)),
        KernelInput("stride_h", ("int",)),
        KernelInput("stride_w", ("int",)),
        KernelInput("pad_h", ("int",)),
        KernelInput("pad_w", ("int",)),
        KernelInput("images", ("int",)),
        KernelInput("channels", ("int",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("filter_h", ("int",)),
        KernelInput("filter_w", ("int",)),
    ),
    (kinds.BLOCK,),
    ("dialect", "scripted"),
)
_DNN_TENSORS_BATCH_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.dnn.tensors",
    "batch_product",
    (
        KernelInput("left", ("Dense",)),
        KernelInput("right", ("Dense",)),
        KernelInput("inner", ("int",)),
        KernelInput("transpose_left", ("bool",)),
        KernelInput("transpose_right", ("bool",)),
    ),
    (kinds.BLOCK,),
)
_DNN_TENSORS_SWAP_AXES = Kernel(
    "dmlrun_runtime.kernels.dnn.tensors",
    "swap_axes",
    (KernelInput("x", ("Matrix",)), KernelInput("outer", ("int",)), KernelInput("inner", ("int",))),
    (kinds.BLOCK,),
)
_FACTORS_NONNEGATIVE_DESCEND = Kernel(
    "dmlrun_runtime.kernels.factors.nonnegative",
    "descend",
    (
        KernelInput("start", ("Dense",)),
        KernelInput("targets", ("Dense",)),
        KernelInput("gram", ("Dense",)),
        KernelInput("sweeps", ("int",)),
    ),
    (kinds.BLOCK,),
)
_FACTORS_RANKING_LARGEST_PRODUCTS = Kernel(
    "dmlrun_runtime.kernels.factors.ranking",
    "largest_products",
    (
        KernelInput("left", ("Dense",)),
        KernelInput("right", ("Dense",)),
        KernelInput("excluded", ("Matrix",)),
        KernelInput("count", ("int",)),
    ),
    (kinds.BLOCK, kinds.BLOCK),
)
_FACTORS_RANKING_MASKED_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.factors.ranking",
    "masked_product",
    (KernelInput("left", ("Dense",)), KernelInput("right", ("Dense",)), KernelInput("excluded", ("Matrix",))),
    (kinds.BLOCK,),
)
_FACTORS_RIDGE_SOLVE_ROWS = Kernel(
    "dmlrun_runtime.kernels.factors.ridge",
    "solve_rows",
    (KernelInput("x", ("Matrix",)), KernelInput("factor", ("Dense",)), KernelInput("penalty", ("float",))),
    (kinds.BLOCK,),
)
_FRAMES_APPEND_BIND_BY_COLUMN = Kernel(
    "dmlrun_runtime.kernels.frames.append", "bind", (KernelInput("inputs", ("Frame",), many=True),), (kinds.FRAME,)
)
_FRAMES_APPEND_FRAMES = Kernel(
    "dmlrun_runtime.kernels.frames.append",
    "frames",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",)), KernelInput("by_column", ("bool",))),
    (kinds.FRAME,),
)
_FRAMES_CASTS_FROM_LIST = Kernel(
    "dmlrun_runtime.kernels.frames.casts", "from_list", (KernelInput("x", ("DMLList",)),), (kinds.FRAME,), ("dialect",)
)
_FRAMES_CASTS_FROM_MATRIX = Kernel(
    "dmlrun_runtime.kernels.frames.casts", "from_matrix", (KernelInput("x", ("Dense",)),), (kinds.FRAME,), ("dialect",)
)
_FRAMES_CASTS_FROM_SCALAR = Kernel(
    "dmlrun_runtime.kernels.frames.casts", "from_scalar", (KernelInput("x", ("Scalar",)),), (kinds.FRAME,)
)
_FRAMES_CASTS_IDENTITY = Kernel(
    "dmlrun_runtime.kernels.frames.casts", "identity", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_FRAMES_CASTS_NAMED = Kernel(
    "dmlrun_runtime.kernels.frames.casts",
    "named",
    (KernelInput("x", ("Value",)), KernelInput("names", ("DMLList", "Frame"))),
    (kinds.FRAME,),
    ("dialect",),
)
_FRAMES_CASTS_NEW = Kernel(
    "dmlrun_runtime.kernels.frames.casts",
    "new",
    (
        KernelInput("data", ("DMLList", "str")),
        KernelInput("rows", ("int",)),
        KernelInput("cols", ("int",)),
        KernelInput("schema", ("DMLList", "str")),
    ),
    (kinds.FRAME,),
)
_FRAMES_CASTS_TO_MATRIX = Kernel(
    "dmlrun_runtime.kernels.frames.casts", "to_matrix", (KernelInput("x", ("Frame",)),), (kinds.BLOCK,)
)
_FRAMES_CASTS_TO_SCALAR = Kernel(
    "dmlrun_runtime.kernels.frames.casts", "to_scalar", (KernelInput("x", ("Frame",)),), (kinds.SCALAR,)
)
_FRAMES_CLEANING_DROP_INVALID_LENGTH = Kernel(
    "dmlrun_runtime.kernels.frames.cleaning",
    "drop_invalid_length",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Dense",))),
    (kinds.FRAME,),
)
_FRAMES_CLEANING_DROP_INVALID_TYPE = Kernel(
    "dmlrun_runtime.kernels.frames.cleaning",
    "drop_invalid_type",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",))),
    (kinds.FRAME,),
)
_FRAMES_CLEANING_REMOVE_EMPTY = Kernel(
    "dmlrun_runtime.kernels.frames.cleaning",
    "remove_empty",
    (
        KernelInput("target", ("Frame",)),
        KernelInput("margin", ("str",)),
        KernelInput("select", ("Dense",), required=False),
        KernelInput("empty_return", ("bool",), required=False),
    ),
    (kinds.FRAME,),
)
_FRAMES_CLEANING_REPLACE = Kernel(
    "dmlrun_runtime.kernels.frames.cleaning",
    "replace",
    (KernelInput("target", ("Frame",)), KernelInput("pattern", ("Scalar",)), KernelInput("replacement", ("Scalar",))),
    (kinds.FRAME,),
)
_FRAMES_CLEANING_REPLICATE = Kernel(
    "dmlrun_runtime.kernels.frames.cleaning",
    "replicate",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",))),
    (kinds.FRAME,),
)
_FRAMES_CLEANING_SWAP_VALUES = Kernel(
    "dmlrun_runtime.kernels.frames.cleaning",
    "swap_values",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",))),
    (kinds.FRAME,),
)
_FRAMES_COMPARE_FRAMES = Kernel(
    "dmlrun_runtime.kernels.frames.compare",
    "frames",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",))),
    (kinds.FRAME,),
)
_FRAMES_DISPLAY_TEXT = Kernel(
    "dmlrun_runtime.kernels.frames.display",
    "text",
    (
        KernelInput("target", ("Frame",)),
        KernelInput("rows", ("int",), required=False),
        KernelInput("cols", ("int",), required=False),
        KernelInput("decimal", ("int",), required=False),
        KernelInput("sep", ("str",), required=False),
        KernelInput("linesep", ("str",), required=False),
    ),
    (kinds.STR,),
    ("dialect",),
)
_FRAMES_EDITS_EDIT_DISTANCES = Kernel(
    "dmlrun_runtime.kernels.frames.edits",
    "edit_distances",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",)), KernelInput("bound", ("float",))),
    (kinds.BLOCK,),
)
_FRAMES_EDITS_REPLACE_WORDS = Kernel(
    "dmlrun_runtime.kernels.frames.edits",
    "replace_words",
    (KernelInput("x", ("Frame",)), KernelInput("words", ("Frame",)), KernelInput("targets", ("Dense",))),
    (kinds.FRAME,),
)
_FRAMES_EDITS_WORD_EDITS = Kernel(
    "dmlrun_runtime.kernels.frames.edits", "word_edits", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_FRAMES_INDEXING_READ = Kernel(
    "dmlrun_runtime.kernels.frames.indexing",
    "read",
    (
        KernelInput("x", ("Frame",)),
        KernelInput("first_row", ("int",)),
        KernelInput("last_row", ("int",)),
        KernelInput("first_col", ("int",)),
        KernelInput("last_col", ("int",)),
    ),
    (kinds.FRAME,),
    ("detach",),
)
_FRAMES_INDEXING_READ_CELL = Kernel(
    "dmlrun_runtime.kernels.frames.indexing",
    "read_cell",
    (KernelInput("x", ("Frame",)), KernelInput("row", ("int",)), KernelInput("col", ("int",))),
    (kinds.SCALAR,),
)
_FRAMES_INDEXING_WRITE = Kernel(
    "dmlrun_runtime.kernels.frames.indexing",
    "write",
    (
        KernelInput("x", ("Frame",)),
        KernelInput("value", ("Frame", "Scalar")),
        KernelInput("first_row", ("int",)),
        KernelInput("last_row", ("int",)),
        KernelInput("first_col", ("int",)),
        KernelInput("last_col", ("int",)),
    ),
    (kinds.FRAME,),
    ("owned",),
)
_FRAMES_INDEXING_WRITE_CELL = Kernel(
    "dmlrun_runtime.kernels.frames.indexing",
    "write_cell",
    (
        KernelInput("x", ("Frame",)),
        KernelInput("value", ("Scalar",)),
        KernelInput("row", ("int",)),
        KernelInput("col", ("int",)),
    ),
    (kinds.FRAME,),
    ("owned",),
)
_FRAMES_LAMBDAS_MAPPING_APPLY = Kernel(
    "dmlrun_runtime.kernels.frames.lambdas.mapping",
    "apply",
    (KernelInput("x", ("Frame",)), KernelInput("code", ("str",)), KernelInput("margin", ("int",), required=False)),
    (kinds.FRAME,),
)
_FRAMES_SCHEMA_APPLY = Kernel(
    "dmlrun_runtime.kernels.frames.schema",
    "apply",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",))),
    (kinds.FRAME,),
)
_FRAMES_SCHEMA_COLUMN_NAMES = Kernel(
    "dmlrun_runtime.kernels.frames.schema", "column_names", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_FRAMES_SCHEMA_DETECT = Kernel(
    "dmlrun_runtime.kernels.frames.schema", "detect", (KernelInput("x", ("Frame",)),), (kinds.FRAME,), ("dialect",)
)
_FRAMES_SCHEMA_TYPE_OF = Kernel(
    "dmlrun_runtime.kernels.frames.schema", "type_of", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_FRAMES_SIMILAR_ROWS_GROUPS = Kernel(
    "dmlrun_runtime.kernels.frames.similar_rows",
    "groups",
    (KernelInput("x", ("Frame",)), KernelInput("features", ("Dense",)), KernelInput("thresholds", ("Dense",))),
    (kinds.BLOCK,),
)
_FRAMES_TOKENS_TOKENIZE = Kernel(
    "dmlrun_runtime.kernels.frames.tokens",
    "tokenize",
    (KernelInput("target", ("Frame",)), KernelInput("spec", ("str",)), KernelInput("max_tokens", ("int",))),
    (kinds.FRAME,),
)
_FRAMES_TRANSFORM_ENCODE_APPLY = Kernel(
    "dmlrun_runtime.kernels.frames.transform.encode",
    "apply",
    (
        KernelInput("target", ("Frame",)),
        KernelInput("spec", ("str",)),
        KernelInput("meta", ("Frame",)),
        KernelInput("embedding", ("Dense",), required=False),
    ),
    (kinds.BLOCK,),
    ("dialect",),
)
_FRAMES_TRANSFORM_ENCODE_DECODE = Kernel(
    "dmlrun_runtime.kernels.frames.transform.encode",
    "decode",
    (KernelInput("target", ("Matrix",)), KernelInput("spec", ("str",)), KernelInput("meta", ("Frame",))),
    (kinds.FRAME,),
    ("dialect",),
)
_FRAMES_TRANSFORM_ENCODE_ENCODE = Kernel(
    "dmlrun_runtime.kernels.frames.transform.encode",
    "encode",
    (KernelInput("target", ("Frame",)), KernelInput("spec", ("str",))),
    (kinds.BLOCK, kinds.FRAME),
    ("dialect",),
)
_FRAMES_TRANSFORM_METADATA_CATEGORICAL_MASK = Kernel(
    "dmlrun_runtime.kernels.frames.transform.metadata",
    "categorical_mask",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("str",))),
    (kinds.BLOCK,),
    ("dialect",),
)
_FRAMES_TRANSFORM_METADATA_COLUMN_MAP = Kernel(
    "dmlrun_runtime.kernels.frames.transform.metadata",
    "column_map",
    (KernelInput("target", ("Frame",)), KernelInput("spec", ("str",))),
    (kinds.BLOCK,),
    ("dialect",),
)
_FRAMES_TRANSFORM_METADATA_READ_FOLDER = Kernel(
    "dmlrun_runtime.kernels.frames.transform.metadata",
    "read_folder",
    (
        KernelInput("spec", ("str",)),
        KernelInput("transform_path", ("str",)),
        KernelInput("sep", ("str",), required=False),
    ),
    (kinds.FRAME,),
    ("dialect",),
)
_GENERATORS_DRAW_RAND = Kernel(
    "dmlrun_runtime.kernels.generators.draw",
    "rand",
    (
        KernelInput("rows", ("int",)),
        KernelInput("cols", ("int",)),
        KernelInput("blocksize", ("int",)),
        KernelInput("low", ("float",)),
        KernelInput("high", ("float",)),
        KernelInput("sparsity", ("float",)),
        KernelInput("seed", ("int",)),
        KernelInput("pdf", ("str",)),
        KernelInput("mean", ("float",)),
    ),
    (kinds.BLOCK,),
    ("dialect",),
)
_GENERATORS_DRAW_RAND_OF_DIMS = Kernel(
    "dmlrun_runtime.kernels.generators.draw",
    "rand_of_dims",
    (
        KernelInput("dims", ("Value",)),
        KernelInput("blocksize", ("int",)),
        KernelInput("low", ("float",)),
        KernelInput("high", ("float",)),
        KernelInput("sparsity", ("float",)),
        KernelInput("seed", ("int",)),
        KernelInput("pdf", ("str",)),
        KernelInput("mean", ("float",)),
    ),
    (kinds.BLOCK,),
    ("dialect",),
)
_GENERATORS_DRAW_SAMPLE = Kernel(
    "dmlrun_runtime.kernels.generators.draw",
    "sample",
    (
        KernelInput("population", ("int",)),
        KernelInput("size", ("int",)),
        KernelInput("replace", ("Scalar",)),
        KernelInput("seed", ("int",)),
    ),
    (kinds.BLOCK,),
)
_GENERATORS_GENERATE_FILL = Kernel(
    "dmlrun_runtime.kernels.generators.generate",
    "fill",
    (KernelInput("value", ("float",)), KernelInput("rows", ("int",)), KernelInput("cols", ("int",))),
    (kinds.BLOCK,),
)
_GENERATORS_GENERATE_FROM_DATA = Kernel(
    "dmlrun_runtime.kernels.generators.generate",
    "from_data",
    (
        KernelInput("data", ("Value",)),
        KernelInput("rows", ("int",)),
        KernelInput("cols", ("int",)),
        KernelInput("by_row", ("bool",)),
    ),
    (kinds.BLOCK,),
)
_GENERATORS_GENERATE_FROM_TEXT = Kernel(
    "dmlrun_runtime.kernels.generators.generate",
    "from_text",
    (KernelInput("text", ("str",)), KernelInput("rows", ("int",)), KernelInput("cols", ("int",))),
    (kinds.BLOCK,),
)
_GENERATORS_GENERATE_SEQUENCE = Kernel(
    "dmlrun_runtime.kernels.generators.generate",
    "sequence",
    (KernelInput("first", ("float",)), KernelInput("last", ("float",)), KernelInput("step", ("float",))),
    (kinds.BLOCK,),
)
_GRAPHS_COMPONENTS_COMPONENTS = Kernel(
    "dmlrun_runtime.kernels.graphs.components", "components", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_GRAPHS_MATCHING_STABLE_MATCHING = Kernel(
    "dmlrun_runtime.kernels.graphs.matching",
    "stable_matching",
    (KernelInput("wishes", ("Dense",)), KernelInput("scores", ("Dense",)), KernelInput("capacities", ("Dense",))),
    (kinds.BLOCK,),
)
_GRAPHS_PATHS_SHORTEST_PATHS = Kernel(
    "dmlrun_runtime.kernels.graphs.paths",
    "shortest_paths",
    (KernelInput("graph", ("Matrix",)), KernelInput("distances", ("Dense",)), KernelInput("hops", ("int",))),
    (kinds.BLOCK,),
)
_GRAPHS_WALKS_RANDOM_WALKS = Kernel(
    "dmlrun_runtime.kernels.graphs.walks",
    "random_walks",
    (KernelInput("graph", ("Matrix",)), KernelInput("origins", ("Dense",)), KernelInput("draws", ("Dense",))),
    (kinds.BLOCK,),
)
_GRAPHS_WALKS_SKIP_GRAM = Kernel(
    "dmlrun_runtime.kernels.graphs.walks",
    "skip_gram",
    (
        KernelInput("walks", ("Dense",)),
        KernelInput("vectors", ("Dense",)),
        KernelInput("branches", ("Dense",)),
        KernelInput("window", ("int",)),
        KernelInput("rate", ("float",)),
    ),
    (kinds.BLOCK, kinds.BLOCK),
)
_IMAGES_WARP_WARP = Kernel(
    "dmlrun_runtime.kernels.images.warp",
    "warp",
    (
        KernelInput("images", ("Matrix",)),
        KernelInput("height", ("int",)),
        KernelInput("width", ("int",)),
        KernelInput("out_height", ("int",)),
        KernelInput("out_width", ("int",)),
        KernelInput("inverse", ("Dense",)),
        KernelInput("fill", ("float",)),
    ),
    (kinds.BLOCK,),
)
_IO_DATABASES_QUERY_RUN = Kernel(
    "dmlrun_runtime.io.databases.query",
    "run",
    (
        KernelInput("url", ("str",)),
        KernelInput("user", ("str",)),
        KernelInput("password", ("str",)),
        KernelInput("query", ("str",)),
    ),
    (kinds.BLOCK | kinds.FRAME,),
    ("data_type",),
)
_IO_FILES_KERNELS_CLOSE = Kernel(
    "dmlrun_runtime.io.files.kernels",
    "close",
    (
        KernelInput("path", ("str",)),
        KernelInput("delete", ("bool",)),
        KernelInput("x", ("Value",), required=False),
        KernelInput("format", ("str",), required=False),
        KernelInput("header", ("bool",), required=False),
        KernelInput("sep", ("str",), required=False),
    ),
    (),
)
_IO_FILES_KERNELS_DECLARE = Kernel(
    "dmlrun_runtime.io.files.kernels",
    "declare",
    (
        KernelInput("path", ("str",)),
        KernelInput("data_type", ("str",)),
        KernelInput("format", ("str",)),
        KernelInput("rows", ("int",), required=False),
        KernelInput("cols", ("int",), required=False),
        KernelInput("blocksize", ("int",), required=False),
        KernelInput("nnz", ("int",), required=False),
        KernelInput("schema", ("str",), required=False),
        KernelInput("header", ("bool",), required=False),
        KernelInput("sep", ("str",), required=False),
        KernelInput("fill", ("bool",), required=False),
        KernelInput("default", ("float",), required=False),
        KernelInput("na_strings", ("str",), required=False),
        KernelInput("index_sep", ("str",), required=False),
    ),
    (kinds.ANY,),
)
_IO_FILES_KERNELS_LOAD = Kernel(
    "dmlrun_runtime.io.files.kernels",
    "load",
    (
        KernelInput("path", ("str",)),
        KernelInput("datatype", ("str",), required=False),
        KernelInput("valuetype", ("str",), required=False),
        KernelInput("format", ("str",), required=False),
        KernelInput("rows", ("int",), required=False),
        KernelInput("cols", ("int",), required=False),
        KernelInput("nnz", ("int",), required=False),
        KernelInput("rows_in_block", ("int",), required=False),
        KernelInput("cols_in_block", ("int",), required=False),
        KernelInput("schema", ("str",), required=False),
        KernelInput("header", ("bool",), required=False),
        KernelInput("sep", ("str",), required=False),
        KernelInput("fill", ("bool",), required=False),
        KernelInput("default", ("float",), required=False),
        KernelInput("na_strings", ("DMLList",), required=False),
        KernelInput("ind_sep", ("str",), required=False),
        KernelInput("dataset", ("str",), required=False),
        KernelInput("quotes", ("str",), required=False),
    ),
    (kinds.ANY,),
)
_IO_FILES_KERNELS_MOVE = Kernel(
    "dmlrun_runtime.io.files.kernels",
    "move",
    (KernelInput("x", ("Value",)), KernelInput("path", ("str",)), KernelInput("format", ("str",))),
    (),
)
_IO_FILES_KERNELS_READ_SCALAR = Kernel(
    "dmlrun_runtime.io.files.kernels", "read_scalar", (KernelInput("path", ("str",)),), (kinds.SCALAR,), ("value_type",)
)
_IO_FILES_KERNELS_SAVE = Kernel(
    "dmlrun_runtime.io.files.kernels",
    "save",
    (
        KernelInput("x", ("Value",)),
        KernelInput("path", ("str",)),
        KernelInput("format", ("str",), required=False),
        KernelInput("header", ("bool",), required=False),
        KernelInput("sep", ("str",), required=False),
        KernelInput("sparse", ("bool",), required=False),
        KernelInput("index_sep", ("str",), required=False),
        KernelInput("dataset", ("str",), required=False),
        KernelInput("description", ("str",), required=False),
        KernelInput("blocksize", ("int",), required=False),
    ),
    (),
)
_IO_FILES_PARTITIONS_PARTITION = Kernel(
    "dmlrun_runtime.io.files.partitions",
    "partition",
    (KernelInput("x", ("Matrix",)), KernelInput("scheme", ("str",))),
    (kinds.PARTITIONED,),
)
_IO_FILES_PARTITIONS_READ = Kernel(
    "dmlrun_runtime.io.files.partitions",
    "read",
    (
        KernelInput("x", ("PartitionedMatrix",)),
        KernelInput("first_row", ("int",)),
        KernelInput("last_row", ("int",)),
        KernelInput("first_col", ("int",)),
        KernelInput("last_col", ("int",)),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_APPEND_BIND_BY_COLUMN = Kernel(
    "dmlrun_runtime.kernels.layout.append", "bind", (KernelInput("inputs", ("Matrix",), many=True),), (kinds.BLOCK,)
)
_LAYOUT_APPEND_BIND_LISTS_BY_COLUMN = Kernel(
    "dmlrun_runtime.kernels.layout.append", "bind_lists", (KernelInput("inputs", ("Value",), many=True),), (kinds.ANY,)
)
_LAYOUT_APPEND_MATRICES = Kernel(
    "dmlrun_runtime.kernels.layout.append",
    "matrices",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",)), KernelInput("by_column", ("bool",))),
    (kinds.BLOCK,),
)
_LAYOUT_APPEND_STRINGS = Kernel(
    "dmlrun_runtime.kernels.layout.append",
    "strings",
    (KernelInput("left", ("Scalar",)), KernelInput("right", ("Scalar",))),
    (kinds.STR,),
)
_LAYOUT_CLASS_MEET_ROW_CLASS_MEET = Kernel(
    "dmlrun_runtime.kernels.layout.class_meet",
    "row_class_meet",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",))),
    (kinds.BLOCK, kinds.BLOCK),
)
_LAYOUT_FILTERS_CONTAINS_ROW = Kernel(
    "dmlrun_runtime.kernels.layout.filters",
    "contains_row",
    (KernelInput("target", ("Matrix",)), KernelInput("pattern", ("Dense",))),
    (kinds.BOOL,),
)
_LAYOUT_FILTERS_CONTAINS_VALUE = Kernel(
    "dmlrun_runtime.kernels.layout.filters",
    "contains_value",
    (KernelInput("target", ("Matrix",)), KernelInput("pattern", ("float",))),
    (kinds.BOOL,),
)
_LAYOUT_FILTERS_REMOVE_EMPTY = Kernel(
    "dmlrun_runtime.kernels.layout.filters",
    "remove_empty",
    (
        KernelInput("target", ("Matrix",)),
        KernelInput("margin", ("str",)),
        KernelInput("select", ("Dense",), required=False),
        KernelInput("empty_return", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_FILTERS_REPLACE = Kernel(
    "dmlrun_runtime.kernels.layout.filters",
    "replace",
    (KernelInput("target", ("Matrix",)), KernelInput("pattern", ("float",)), KernelInput("replacement", ("float",))),
    (kinds.BLOCK,),
)
_LAYOUT_FILTERS_TRIANGLE_LOWER = Kernel(
    "dmlrun_runtime.kernels.layout.filters",
    "triangle",
    (
        KernelInput("target", ("Matrix",)),
        KernelInput("diag", ("bool",), required=False),
        KernelInput("values", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_INDEXING_READ = Kernel(
    "dmlrun_runtime.kernels.layout.indexing",
    "read",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("first_row", ("int",)),
        KernelInput("last_row", ("int",)),
        KernelInput("first_col", ("int",)),
        KernelInput("last_col", ("int",)),
    ),
    (kinds.BLOCK,),
    ("detach",),
)
_LAYOUT_INDEXING_READ_CELL = Kernel(
    "dmlrun_runtime.kernels.layout.indexing",
    "read_cell",
    (KernelInput("x", ("Matrix",)), KernelInput("row", ("int",)), KernelInput("col", ("int",))),
    (kinds.FLOAT,),
)
_LAYOUT_INDEXING_WRITE = Kernel(
    "dmlrun_runtime.kernels.layout.indexing",
    "write",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("value", ("Matrix", "float")),
        KernelInput("first_row", ("int",)),
        KernelInput("last_row", ("int",)),
        KernelInput("first_col", ("int",)),
        KernelInput("last_col", ("int",)),
    ),
    (kinds.BLOCK,),
    ("owned",),
)
_LAYOUT_INDEXING_WRITE_CELL = Kernel(
    "dmlrun_runtime.kernels.layout.indexing",
    "write_cell",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("value", ("float",)),
        KernelInput("row", ("int",)),
        KernelInput("col", ("int",)),
    ),
    (kinds.BLOCK,),
    ("owned",),
)
_LAYOUT_REORGANISE_DIAGONAL = Kernel(
    "dmlrun_runtime.kernels.layout.reorganise", "diagonal", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_LAYOUT_REORGANISE_ORDER = Kernel(
    "dmlrun_runtime.kernels.layout.reorganise",
    "order",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("by", ("Dense", "int")),
        KernelInput("decreasing", ("bool",)),
        KernelInput("indexes", ("bool",)),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_REORGANISE_RESHAPE = Kernel(
    "dmlrun_runtime.kernels.layout.reorganise",
    "reshape",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("rows", ("int",)),
        KernelInput("cols", ("int",)),
        KernelInput("by_row", ("bool",)),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_REORGANISE_REVERSE = Kernel(
    "dmlrun_runtime.kernels.layout.reorganise", "reverse", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_LAYOUT_REORGANISE_ROLL = Kernel(
    "dmlrun_runtime.kernels.layout.reorganise",
    "roll",
    (KernelInput("x", ("Matrix",)), KernelInput("shift", ("int",))),
    (kinds.BLOCK,),
)
_LAYOUT_TABLES_EXPAND = Kernel(
    "dmlrun_runtime.kernels.layout.tables",
    "expand",
    (
        KernelInput("target", ("Dense",)),
        KernelInput("max_", ("int",)),
        KernelInput("dir_", ("str",)),
        KernelInput("cast", ("bool",), required=False),
        KernelInput("ignore", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_TABLES_TABLE = Kernel(
    "dmlrun_runtime.kernels.layout.tables",
    "table",
    (
        KernelInput("a", ("Matrix", "float")),
        KernelInput("b", ("Matrix", "float")),
        KernelInput("weights", ("Matrix", "float")),
        KernelInput("rows", ("int",)),
        KernelInput("cols", ("int",)),
        KernelInput("ignore_zeros", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_LAYOUT_TABLES_TABLE_OF_ROWS = Kernel(
    "dmlrun_runtime.kernels.layout.tables",
    "table_of_rows",
    (
        KernelInput("b", ("Dense",)),
        KernelInput("weights", ("Dense", "float")),
        KernelInput("rows", ("int",)),
        KernelInput("cols", ("int",)),
    ),
    (kinds.BLOCK,),
)
_LINALG_EIGEN_EIGEN = Kernel(
    "dmlrun_runtime.kernels.linalg.eigen", "eigen", (KernelInput("x", ("Dense",)),), (kinds.BLOCK, kinds.BLOCK)
)
_LINALG_EIGEN_PRINCIPAL_ROOT = Kernel(
    "dmlrun_runtime.kernels.linalg.eigen", "principal_root", (KernelInput("x", ("Dense",)),), (kinds.BLOCK,)
)
_LINALG_EIGEN_SQUARE_ROOT = Kernel(
    "dmlrun_runtime.kernels.linalg.eigen", "square_root", (KernelInput("x", ("Dense",)),), (kinds.BLOCK,)
)
_LINALG_FACTORS_CHOLESKY = Kernel(
    "dmlrun_runtime.kernels.linalg.factors", "cholesky", (KernelInput("x", ("Dense",)),), (kinds.BLOCK,)
)
_LINALG_FACTORS_DETERMINANT = Kernel(
    "dmlrun_runtime.kernels.linalg.factors", "determinant", (KernelInput("x", ("Dense",)),), (kinds.FLOAT,)
)
_LINALG_FACTORS_LU = Kernel(
    "dmlrun_runtime.kernels.linalg.factors",
    "lu",
    (KernelInput("x", ("Dense",)),),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_LINALG_FACTORS_QR = Kernel(
    "dmlrun_runtime.kernels.linalg.factors", "qr", (KernelInput("x", ("Dense",)),), (kinds.BLOCK, kinds.BLOCK)
)
_LINALG_FACTORS_SVD = Kernel(
    "dmlrun_runtime.kernels.linalg.factors",
    "svd",
    (KernelInput("x", ("Dense",)),),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_LINALG_FOURIER_SHORT_TIME = Kernel(
    "dmlrun_runtime.kernels.linalg.fourier",
    "short_time",
    (
        KernelInput("real", ("Dense",)),
        KernelInput("window", ("int",)),
        KernelInput("overlap", ("int",)),
        KernelInput("imaginary", ("Dense",), required=False),
    ),
    (kinds.BLOCK, kinds.BLOCK),
)
_LINALG_FOURIER_TRANSFORM_INVERSE_BY_ROW = Kernel(
    "dmlrun_runtime.kernels.linalg.fourier",
    "transform",
    (KernelInput("real", ("Dense",)), KernelInput("imaginary", ("Dense",), required=False)),
    (kinds.BLOCK, kinds.BLOCK),
)
_LINALG_SOLVERS_INVERSE = Kernel(
    "dmlrun_runtime.kernels.linalg.solvers", "inverse", (KernelInput("x", ("Dense",)),), (kinds.BLOCK,)
)
_LINALG_SOLVERS_SOLVE = Kernel(
    "dmlrun_runtime.kernels.linalg.solvers",
    "solve",
    (KernelInput("left", ("Dense",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_MATMUL_EINSUM_EINSUM = Kernel(
    "dmlrun_runtime.kernels.matmul.einsum",
    "einsum",
    (KernelInput("inputs", ("Value",), many=True),),
    (kinds.FLOAT | kinds.BLOCK,),
)
_MATMUL_PERMUTATION_MOVE_ROWS = Kernel(
    "dmlrun_runtime.kernels.matmul.permutation",
    "move_rows",
    (KernelInput("targets", ("Dense",)), KernelInput("x", ("Matrix",)), KernelInput("rows", ("int",))),
    (kinds.BLOCK,),
)
_MATMUL_PRODUCTS_CHAIN = Kernel(
    "dmlrun_runtime.kernels.matmul.products",
    "chain",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("kind", ("str",)),
        KernelInput("w", ("Matrix",), required=False),
    ),
    (kinds.BLOCK,),
)
_MATMUL_PRODUCTS_MULTIPLY = Kernel(
    "dmlrun_runtime.kernels.matmul.products",
    "multiply",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("right", ("Matrix",)),
        KernelInput("transpose_left", ("bool",), required=False),
        KernelInput("transpose_right", ("bool",), required=False),
    ),
    (kinds.BLOCK,),
)
_MATMUL_PRODUCTS_SELF_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.matmul.products",
    "self_product",
    (KernelInput("x", ("Matrix",)), KernelInput("side", ("str",))),
    (kinds.BLOCK,),
)
_MATMUL_PRODUCTS_TRANSPOSE = Kernel(
    "dmlrun_runtime.kernels.matmul.products", "transpose", (KernelInput("x", ("Matrix",)),), (kinds.BLOCK,)
)
_MATMUL_SELECTION_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.matmul.selection",
    "product",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",))),
    (kinds.BLOCK,),
)
_NEIGHBOURS_DISTANCES_OF_ALL_PAIRS = Kernel(
    "dmlrun_runtime.kernels.neighbours.distances", "of_all_pairs", (KernelInput("x", ("Dense",)),), (kinds.BLOCK,)
)
_NEIGHBOURS_MATRIX_PROFILE_PROFILE = Kernel(
    "dmlrun_runtime.kernels.neighbours.matrix_profile",
    "profile",
    (
        KernelInput("series", ("Dense",)),
        KernelInput("window", ("int",)),
        KernelInput("least", ("int",)),
        KernelInput("most", ("int",)),
    ),
    (kinds.BLOCK, kinds.BLOCK),
)
_NEIGHBOURS_QUERIES_COUNT_WITHIN = Kernel(
    "dmlrun_runtime.kernels.neighbours.queries",
    "count_within",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("queries", ("Matrix",)),
        KernelInput("radius", ("float",)),
        KernelInput("most", ("int",)),
    ),
    (kinds.BLOCK,),
)
_NEIGHBOURS_QUERIES_FIRST_WITHIN = Kernel(
    "dmlrun_runtime.kernels.neighbours.queries",
    "first_within",
    (KernelInput("x", ("Matrix",)), KernelInput("queries", ("Matrix",)), KernelInput("radius", ("float",))),
    (kinds.BLOCK,),
)
_NEIGHBOURS_QUERIES_LINK_WITHIN = Kernel(
    "dmlrun_runtime.kernels.neighbours.queries",
    "link_within",
    (KernelInput("x", ("Matrix",)), KernelInput("radius", ("float",))),
    (kinds.BLOCK,),
)
_NEIGHBOURS_QUERIES_NEAREST = Kernel(
    "dmlrun_runtime.kernels.neighbours.queries",
    "nearest",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("queries", ("Matrix",)),
        KernelInput("k", ("int",)),
        KernelInput("skipped", ("Dense",)),
    ),
    (kinds.BLOCK, kinds.BLOCK),
)
_NEIGHBOURS_ROWS_AT = Kernel(
    "dmlrun_runtime.kernels.neighbours.rows",
    "at",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_PARAMSERV_TRAINING_TRAIN = Kernel(
    "dmlrun_runtime.kernels.paramserv.training",
    "train",
    (
        KernelInput("model", ("DMLList",)),
        KernelInput("features", ("Matrix",)),
        KernelInput("labels", ("Matrix",)),
        KernelInput("upd", ("str",)),
        KernelInput("agg", ("str",)),
        KernelInput("epochs", ("int",)),
        KernelInput("hyperparams", ("DMLList",), required=False),
        KernelInput("mode", ("str",), required=False),
        KernelInput("utype", ("str",), required=False),
        KernelInput("freq", ("str",), required=False),
        KernelInput("batchsize", ("int",), required=False),
        KernelInput("nbatches", ("int",), required=False),
        KernelInput("k", ("int",), required=False),
        KernelInput("scheme", ("str",), required=False),
        KernelInput("model_avg", ("bool",), required=False),
        KernelInput("num_backup_workers", ("int",), required=False),
        KernelInput("val", ("str",), required=False),
        KernelInput("val_features", ("Matrix",), required=False),
        KernelInput("val_labels", ("Matrix",), required=False),
        KernelInput("seed", ("int",), required=False),
        KernelInput("runtime_balancing", ("str",), required=False),
        KernelInput("weighting", ("bool",), required=False),
        KernelInput("he", ("bool",), required=False),
    ),
    (kinds.LIST,),
)
_PREPROCESSING_CARRYING_CARRY = Kernel(
    "dmlrun_runtime.kernels.preprocessing.carrying",
    "carry",
    (KernelInput("x", ("Matrix",)), KernelInput("upwards", ("bool",))),
    (kinds.BLOCK,),
)
_PREPROCESSING_CODES_COUNTS = Kernel(
    "dmlrun_runtime.kernels.preprocessing.codes",
    "counts",
    (KernelInput("x", ("Matrix",)), KernelInput("codes", ("int",)), KernelInput("select", ("Dense",), required=False)),
    (kinds.BLOCK,),
)
_PREPROCESSING_CODES_LOOKUP = Kernel(
    "dmlrun_runtime.kernels.preprocessing.codes",
    "lookup",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("table", ("Matrix",)),
        KernelInput("select", ("Dense",), required=False),
        KernelInput("other", ("float",), required=False),
    ),
    (kinds.BLOCK,),
)
_PREPROCESSING_CODES_MODES = Kernel(
    "dmlrun_runtime.kernels.preprocessing.codes",
    "modes",
    (KernelInput("x", ("Matrix",)), KernelInput("select", ("Dense",), required=False)),
    (kinds.BLOCK,),
)
_PREPROCESSING_QUANTILES_OF_COLUMNS = Kernel(
    "dmlrun_runtime.kernels.preprocessing.quantiles",
    "of_columns",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("p", ("Dense",)),
        KernelInput("averages", ("bool",)),
        KernelInput("select", ("Dense",), required=False),
    ),
    (kinds.BLOCK,),
)
_RELATIONS_FRAMES_SORT = Kernel(
    "dmlrun_runtime.kernels.relations.frames",
    "sort",
    (KernelInput("x", ("Frame",)), KernelInput("is_text", ("Dense",)), KernelInput("decreasing", ("bool",))),
    (kinds.FRAME,),
)
_RELATIONS_GROUPING_GROUP_ROWS = Kernel(
    "dmlrun_runtime.kernels.relations.grouping",
    "group_rows",
    (KernelInput("x", ("Matrix",)), KernelInput("column", ("int",))),
    (kinds.BLOCK,),
)
_RELATIONS_JOINING_JOIN = Kernel(
    "dmlrun_runtime.kernels.relations.joining",
    "join",
    (
        KernelInput("left", ("Matrix",)),
        KernelInput("left_column", ("int",)),
        KernelInput("right", ("Matrix",)),
        KernelInput("right_column", ("int",)),
    ),
    (kinds.BLOCK,),
)
_RELATIONS_SETS_COMBINE = Kernel(
    "dmlrun_runtime.kernels.relations.sets",
    "combine",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Matrix",)), KernelInput("operation", ("str",))),
    (kinds.BLOCK,),
)
_SERIES_LINEAR_FILTER_APPLY = Kernel(
    "dmlrun_runtime.kernels.series.linear_filter",
    "apply",
    (
        KernelInput("x", ("Dense",)),
        KernelInput("forward", ("Dense",)),
        KernelInput("feedback", ("Dense",), required=False),
    ),
    (kinds.BLOCK,),
)
_SERIES_LINEAR_FILTER_LAGGED = Kernel(
    "dmlrun_runtime.kernels.series.linear_filter",
    "lagged",
    (KernelInput("x", ("Dense",)), KernelInput("lags", ("Dense",))),
    (kinds.BLOCK,),
)
_SERIES_RISK_SETS_COUNT = Kernel(
    "dmlrun_runtime.kernels.series.risk_sets",
    "count",
    (
        KernelInput("times", ("Dense",)),
        KernelInput("events", ("Dense",)),
        KernelInput("strata", ("Dense",)),
        KernelInput("groups", ("Dense",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_SERIES_TRIDIAGONAL_SOLVE = Kernel(
    "dmlrun_runtime.kernels.series.tridiagonal",
    "solve",
    (KernelInput("diagonal", ("Dense",)), KernelInput("beside", ("Dense",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_SITES_OPENING_FEDERATE = Kernel(
    "dmlrun_runtime.sites.opening",
    "federate",
    (
        KernelInput("data_type", ("str",)),
        KernelInput("addresses", ("DMLList",)),
        KernelInput("ranges", ("DMLList",)),
        KernelInput("local", ("Matrix", "Frame"), required=False),
    ),
    (kinds.BLOCK | kinds.FRAME,),
)
_SITES_SUMMARIES_HEADER = Kernel(
    "dmlrun_runtime.sites.summaries", "header", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_SITES_SUMMARIES_MARKS = Kernel(
    "dmlrun_runtime.sites.summaries", "marks", (KernelInput("x", ("Frame",)),), (kinds.BLOCK,)
)
_SITES_SUMMARIES_PARTIAL = Kernel(
    "dmlrun_runtime.sites.summaries",
    "partial",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("aggregate", ("AggregateOp",)),
        KernelInput("first_column", ("int",), required=False),
    ),
    (kinds.BLOCK,),
)
_SITES_SUMMARIES_RANKS = Kernel(
    "dmlrun_runtime.sites.summaries",
    "ranks",
    (KernelInput("left", ("Dense",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_SITES_SUMMARIES_ROWS_AT = Kernel(
    "dmlrun_runtime.sites.summaries",
    "rows_at",
    (KernelInput("left", ("Matrix",)), KernelInput("right", ("Dense",))),
    (kinds.BLOCK,),
)
_SITES_SUMMARIES_TOTAL = Kernel(
    "dmlrun_runtime.sites.summaries", "total", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_SITES_SUMMARIES_WIDENED = Kernel(
    "dmlrun_runtime.sites.summaries",
    "widened",
    (KernelInput("left", ("Frame",)), KernelInput("right", ("Frame",))),
    (kinds.FRAME,),
)
_SITES_SUMMARIES_WORDS = Kernel(
    "dmlrun_runtime.sites.summaries", "words", (KernelInput("x", ("Frame",)),), (kinds.FRAME,)
)
_STATISTICS_DISTRIBUTIONS_EVALUATE_INVERSE = Kernel(
    "dmlrun_runtime.kernels.statistics.distributions",
    "evaluate",
    (
        KernelInput("target", ("float",)),
        KernelInput("dist", ("str",), required=False),
        KernelInput("lower_tail", ("bool",), required=False),
        KernelInput("mean", ("float",), required=False),
        KernelInput("sd", ("float",), required=False),
        KernelInput("rate", ("float",), required=False),
        KernelInput("df", ("float",), required=False),
        KernelInput("df1", ("float",), required=False),
        KernelInput("df2", ("float",), required=False),
    ),
    (kinds.FLOAT,),
)
_STATISTICS_GROUPED_AGGREGATE = Kernel(
    "dmlrun_runtime.kernels.statistics.grouped",
    "aggregate",
    (
        KernelInput("target", ("Matrix",)),
        KernelInput("groups", ("Dense",)),
        KernelInput("fn", ("str",)),
        KernelInput("weights", ("Dense",), required=False),
        KernelInput("ngroups", ("int",), required=False),
        KernelInput("order", ("int",), required=False),
    ),
    (kinds.BLOCK,),
)
_STATISTICS_MOMENTS_COVARIANCE = Kernel(
    "dmlrun_runtime.kernels.statistics.moments",
    "covariance",
    (KernelInput("x", ("Dense",)), KernelInput("y", ("Dense",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.FLOAT,),
)
_STATISTICS_MOMENTS_MOMENT = Kernel(
    "dmlrun_runtime.kernels.statistics.moments",
    "moment",
    (KernelInput("x", ("Dense",)), KernelInput("order", ("int",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.FLOAT,),
)
_STATISTICS_QUANTILES_INTERQUARTILE_MEAN = Kernel(
    "dmlrun_runtime.kernels.statistics.quantiles",
    "interquartile_mean",
    (KernelInput("x", ("Dense",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.FLOAT,),
)
_STATISTICS_QUANTILES_MEDIAN = Kernel(
    "dmlrun_runtime.kernels.statistics.quantiles",
    "median",
    (KernelInput("x", ("Dense",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.FLOAT,),
)
_STATISTICS_QUANTILES_PICK = Kernel(
    "dmlrun_runtime.kernels.statistics.quantiles",
    "pick",
    (KernelInput("x", ("Dense",)), KernelInput("kind", ("str",)), KernelInput("p", ("Dense", "float"), required=False)),
    (kinds.FLOAT | kinds.BLOCK,),
    ("dialect",),
)
_STATISTICS_QUANTILES_QUANTILE = Kernel(
    "dmlrun_runtime.kernels.statistics.quantiles",
    "quantile",
    (KernelInput("x", ("Dense",)), KernelInput("p", ("float",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.FLOAT,),
    ("dialect",),
)
_STATISTICS_QUANTILES_QUANTILES = Kernel(
    "dmlrun_runtime.kernels.statistics.quantiles",
    "quantiles",
    (KernelInput("x", ("Dense",)), KernelInput("p", ("Dense",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.BLOCK,),
)
_STATISTICS_QUANTILES_SORT = Kernel(
    "dmlrun_runtime.kernels.statistics.quantiles",
    "sort",
    (KernelInput("x", ("Dense",)), KernelInput("weights", ("Dense",), required=False)),
    (kinds.BLOCK,),
)
_STATISTICS_RANKS_DENSE_RANK = Kernel(
    "dmlrun_runtime.kernels.statistics.ranks", "dense_rank", (KernelInput("x", ("Dense",)),), (kinds.BLOCK, kinds.BLOCK)
)
_STATISTICS_RANKS_MANN_WHITNEY = Kernel(
    "dmlrun_runtime.kernels.statistics.ranks",
    "mann_whitney",
    (KernelInput("x", ("Dense",)), KernelInput("marks", ("Dense",))),
    (kinds.FLOAT,),
)
_TREES_BOOSTING_BOOST = Kernel(
    "dmlrun_runtime.kernels.trees.boosting",
    "boost",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("y", ("Dense",)),
        KernelInput("nominal", ("Dense",)),
        KernelInput("logistic", ("bool",)),
        KernelInput("start", ("float",)),
        KernelInput("trees", ("int",)),
        KernelInput("rate", ("float",)),
        KernelInput("levels", ("int",)),
        KernelInput("penalty", ("float",)),
    ),
    (kinds.BLOCK,),
)
_TREES_FOREST_GROW = Kernel(
    "dmlrun_runtime.kernels.trees.forest",
    "grow",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("y", ("Dense",)),
        KernelInput("classify", ("bool",)),
        KernelInput("impurity", ("str",)),
        KernelInput("seeds", ("Dense",)),
        KernelInput("row_share", ("float",)),
        KernelInput("feature_share", ("float",)),
        KernelInput("levels", ("int",)),
        KernelInput("min_leaf", ("int",)),
        KernelInput("min_split", ("int",)),
        KernelInput("feature_power", ("float",)),
        KernelInput("cut_power", ("float",)),
    ),
    (kinds.BLOCK, kinds.BLOCK),
    ("dialect",),
)
_TREES_LAYOUTS_LINKED = Kernel(
    "dmlrun_runtime.kernels.trees.layouts",
    "linked",
    (KernelInput("heaps", ("Matrix",)), KernelInput("used", ("Dense",))),
    (kinds.BLOCK, kinds.INT),
)
_TREES_SLICES_TOP = Kernel(
    "dmlrun_runtime.kernels.trees.slices",
    "top",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("e", ("Dense",)),
        KernelInput("k", ("int",)),
        KernelInput("most_items", ("int",)),
        KernelInput("least_size", ("int",)),
        KernelInput("alpha", ("float",)),
    ),
    (kinds.BLOCK, kinds.BLOCK, kinds.BLOCK),
)
_TREES_TRAVERSAL_OF_COLUMNS = Kernel(
    "dmlrun_runtime.kernels.trees.traversal",
    "of_columns",
    (KernelInput("x", ("Matrix",)), KernelInput("model", ("Dense",))),
    (kinds.BLOCK,),
)
_TREES_TRAVERSAL_OF_HEAPS = Kernel(
    "dmlrun_runtime.kernels.trees.traversal",
    "of_heaps",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("heaps", ("Matrix",)),
        KernelInput("used", ("Dense",)),
        KernelInput("vote", ("bool",)),
    ),
    (kinds.BLOCK,),
)
_WEIGHTED_OPERATORS_CROSS_ENTROPY = Kernel(
    "dmlrun_runtime.kernels.weighted.operators",
    "cross_entropy",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("u", ("Matrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("w", ("Matrix", "float")),
        KernelInput("kind", ("str",)),
        KernelInput("written", ("str",), required=False),
    ),
    (kinds.FLOAT,),
    ("scripted",),
)
_WEIGHTED_OPERATORS_PRODUCT = Kernel(
    "dmlrun_runtime.kernels.weighted.operators",
    "product",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("u", ("Matrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("w", ("Matrix", "float")),
        KernelInput("kind", ("str",)),
        KernelInput("written", ("str",), required=False),
    ),
    (kinds.BLOCK,),
    ("scripted",),
)
_WEIGHTED_OPERATORS_SIGMOID = Kernel(
    "dmlrun_runtime.kernels.weighted.operators",
    "sigmoid",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("u", ("Matrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("kind", ("str",)),
    ),
    (kinds.BLOCK,),
    ("scripted",),
)
_WEIGHTED_OPERATORS_SQUARED_LOSS = Kernel(
    "dmlrun_runtime.kernels.weighted.operators",
    "squared_loss",
    (
        KernelInput("x", ("Matrix",)),
        KernelInput("u", ("Matrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("w", ("Matrix",)),
        KernelInput("kind", ("str",)),
        KernelInput("written", ("str",), required=False),
    ),
    (kinds.FLOAT,),
    ("scripted",),
)
_WEIGHTED_OPERATORS_UNARY = Kernel(
    "dmlrun_runtime.kernels.weighted.operators",
    "unary",
    (
        KernelInput("operator", ("CellOp",)),
        KernelInput("x", ("Matrix",)),
        KernelInput("u", ("Matrix",)),
        KernelInput("v", ("Matrix",)),
        KernelInput("kind", ("str",)),
    ),
    (kinds.BLOCK,),
    ("scripted",),
)

_ALL = [
    Opcode(
        "uak+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("uak+")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("uak+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uasqk+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("uasqk+")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("uasqk+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "ua+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("ua+")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("ua+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "ua*",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("ua*")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("ua*")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uamean",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("uamean")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("uamean")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uavar",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("uavar")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("uavar")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uamin",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("uamin")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("uamin")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uamax",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ALL.given(op=operators.aggregate_unary("uamax")),
            _AGGREGATES_AGGREGATE_OF_ALL.given(op=operators.aggregate_unary("uamax")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uark+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uark+")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uark+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarsqk+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uarsqk+")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uarsqk+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uar+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uar+")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uar+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uar*",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uar*")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uar*")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarmean",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uarmean")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uarmean")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarvar",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uarvar")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uarvar")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarmin",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uarmin")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uarmin")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarmax",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_ROW.given(op=operators.aggregate_unary("uarmax")),
            _AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uarmax")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uack+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uack+")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uack+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uacsqk+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uacsqk+")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uacsqk+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uac+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uac+")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uac+")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uac*",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uac*")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uac*")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uacmean",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uacmean")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uacmean")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uacvar",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uacvar")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uacvar")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uacmin",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uacmin")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uacmin")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uacmax",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (
            _COMPRESSED_AGGREGATES_OF_COL.given(op=operators.aggregate_unary("uacmax")),
            _AGGREGATES_AGGREGATE_OF_COL.given(op=operators.aggregate_unary("uacmax")),
        ),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarck+",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_AGGREGATES_AGGREGATE_OF_ROW.given(op=operators.aggregate_unary("uarck+")),),
    ),
    Opcode(
        "uarimax",
        layouts.ROW_INDEX_LAYOUT,
        (_AGGREGATES_AGGREGATE_ROW_INDEX.given(op=operators.aggregate_unary("uarimax")),),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uarimin",
        layouts.ROW_INDEX_LAYOUT,
        (_AGGREGATES_AGGREGATE_ROW_INDEX.given(op=operators.aggregate_unary("uarimin")),),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uatrace",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_AGGREGATES_AGGREGATE_TRACE.given(op=operators.aggregate_unary("uatrace")),),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "uaktrace",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_AGGREGATES_AGGREGATE_TRACE.given(op=operators.aggregate_unary("uaktrace")),),
        fusion="aggregate",
        views=(),
    ),
    Opcode(
        "tak+*",
        layouts.AGGREGATE_TERNARY_LAYOUT,
        (_AGGREGATES_AGGREGATE_OF_ALL_PRODUCT.given(op=operators.aggregate_ternary("tak+*")),),
    ),
    Opcode(
        "tack+*",
        layouts.AGGREGATE_TERNARY_LAYOUT,
        (_AGGREGATES_AGGREGATE_OF_COL_PRODUCT.given(op=operators.aggregate_ternary("tack+*")),),
    ),
    Opcode(
        "+",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("+")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("+")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("+")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("+")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "-",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("-")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("-")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("-")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("-")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "*",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("*")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("*")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("*")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("*")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "/",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("/")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("/")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("/")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("/")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "%%",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("%%")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("%%")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("%%")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("%%")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "%/%",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("%/%")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("%/%")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("%/%")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("%/%")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "^",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("^")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("^")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("^")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("^")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "1-*",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("1-*")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("1-*")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("1-*")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("1-*")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "^2",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("^2")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("^2")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("^2")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("^2")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "*2",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("*2")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("*2")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("*2")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("*2")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "-nz",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("-nz")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("-nz")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("-nz")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("-nz")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "min",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("min")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("min")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("min")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("min")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "max",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("max")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("max")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("max")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("max")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "==",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("==")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("==")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("==")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("==")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("==")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "!=",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("!=")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("!=")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("!=")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("!=")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("!=")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "<",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("<")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("<")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("<")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("<")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("<")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "<=",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("<=")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("<=")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("<=")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("<=")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("<=")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        ">",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary(">")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary(">")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary(">")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary(">")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary(">")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        ">=",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary(">=")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary(">=")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary(">=")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary(">=")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary(">=")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "&&",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("&&")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("&&")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("&&")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("&&")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "||",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("||")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("||")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("||")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("||")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "xor",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("xor")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("xor")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("xor")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("xor")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "bitwAnd",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwAnd")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwAnd")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwAnd")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwAnd")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "bitwOr",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwOr")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwOr")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwOr")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwOr")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "bitwXor",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwXor")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwXor")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwXor")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwXor")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "bitwShiftL",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwShiftL")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwShiftL")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwShiftL")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwShiftL")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "bitwShiftR",
        layouts.BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwShiftR")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwShiftR")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwShiftR")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwShiftR")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "log",
        layouts.LOGARITHM_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("log")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("log")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("log")),
            _CELLS_SCALARS_BINARY.given(op=operators.binary("log")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("log")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("log")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("log")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "log_nz",
        layouts.LOGARITHM_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("log_nz")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("log_nz")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("log_nz")),
            _CELLS_SCALARS_BINARY.given(op=operators.binary("log_nz")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("log_nz")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("log_nz")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("log_nz")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "abs",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("abs")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("abs")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("abs")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "sign",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("sign")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("sign")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("sign")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "round",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("round")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("round")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("round")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "floor",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("floor")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("floor")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("floor")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "ceil",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("ceil")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("ceil")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("ceil")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "sqrt",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("sqrt")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("sqrt")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("sqrt")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "exp",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("exp")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("exp")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("exp")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "sin",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("sin")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("sin")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("sin")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "cos",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("cos")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("cos")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("cos")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "tan",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("tan")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("tan")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("tan")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "asin",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("asin")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("asin")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("asin")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "acos",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("acos")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("acos")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("acos")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "atan",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("atan")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("atan")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("atan")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "sinh",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("sinh")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("sinh")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("sinh")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "cosh",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("cosh")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("cosh")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("cosh")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "tanh",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("tanh")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("tanh")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("tanh")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "sigmoid",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("sigmoid")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("sigmoid")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("sigmoid")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "!",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("!")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("!")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("!")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "sprop",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("sprop")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("sprop")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("sprop")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "plogp",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("plogp")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("plogp")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("plogp")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "isna",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("isna")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("isna")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("isna")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "isnan",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("isnan")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("isnan")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("isnan")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "isinf",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("isinf")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("isinf")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("isinf")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "+*",
        layouts.TERNARY_LAYOUT,
        (
            _CELLS_SCALARS_TERNARY.given(op=operators.ternary("+*")),
            _CELLS_CELLWISE_TERNARY.given(op=operators.ternary("+*")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "-*",
        layouts.TERNARY_LAYOUT,
        (
            _CELLS_SCALARS_TERNARY.given(op=operators.ternary("-*")),
            _CELLS_CELLWISE_TERNARY.given(op=operators.ternary("-*")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "^0.5",
        layouts.UNARY_LAYOUT,
        (
            _CELLS_SCALARS_UNARY.given(op=operators.unary("^0.5")),
            _COMPRESSED_CELLS_UNARY.given(op=operators.unary("^0.5")),
            _CELLS_CELLWISE_UNARY.given(op=operators.unary("^0.5")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "ifelse",
        layouts.TERNARY_LAYOUT,
        (
            _CELLS_SCALARS_TERNARY.given(op=operators.ternary("ifelse")),
            _CELLS_CELLWISE_TERNARY.given(op=operators.ternary("ifelse")),
        ),
        fusion="cell",
        views=(),
    ),
    Opcode(
        "n+",
        layouts.NARY_LAYOUT,
        (_CELLS_SCALARS_NARY.given(op=operators.binary("+")), _CELLS_CELLWISE_NARY.given(op=operators.binary("+"))),
        cpu_fusion="fold",
    ),
    Opcode(
        "nmin",
        layouts.NARY_LAYOUT,
        (_CELLS_SCALARS_NARY.given(op=operators.binary("min")), _CELLS_CELLWISE_NARY.given(op=operators.binary("min"))),
        cpu_fusion="fold",
    ),
    Opcode(
        "nmax",
        layouts.NARY_LAYOUT,
        (_CELLS_SCALARS_NARY.given(op=operators.binary("max")), _CELLS_CELLWISE_NARY.given(op=operators.binary("max"))),
        cpu_fusion="fold",
    ),
    Opcode(
        "n*",
        layouts.NARY_LAYOUT,
        (_CELLS_SCALARS_NARY.given(op=operators.binary("*")), _CELLS_CELLWISE_NARY.given(op=operators.binary("*"))),
    ),
    Opcode("outer", layouts.OUTER_LAYOUT, (_CELLS_CELLWISE_OUTER,), cpu_fusion="outer", views=()),
    Opcode("similar_rows", layouts.SIMILAR_ROWS_LAYOUT, (_FRAMES_SIMILAR_ROWS_GROUPS,), views=()),
    Opcode("uaggouterchain", layouts.OUTER_CHAIN_LAYOUT, (_AGGREGATES_OUTER_CHAIN_AGGREGATE_PAIRS,)),
    Opcode("uacd", layouts.AGGREGATE_UNARY_LAYOUT, (_DISTINCT_COUNTS_OF_ALL,)),
    Opcode("uacdap", layouts.AGGREGATE_UNARY_LAYOUT, (_DISTINCT_COUNTS_ESTIMATE,)),
    Opcode(
        "uacdr",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_COUNTS_OF_EACH.given(op=operators.aggregate_unary("uacdr")),),
    ),
    Opcode(
        "uacdc",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_COUNTS_OF_EACH.given(op=operators.aggregate_unary("uacdc")),),
    ),
    Opcode(
        "uacdapr",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_COUNTS_OF_EACH.given(op=operators.aggregate_unary("uacdapr")),),
    ),
    Opcode(
        "uacdapc",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_COUNTS_OF_EACH.given(op=operators.aggregate_unary("uacdapc")),),
    ),
    Opcode(
        "unique",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_VALUES_UNIQUE.given(op=operators.aggregate_unary("unique")),),
    ),
    Opcode(
        "uniquer",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_VALUES_UNIQUE.given(op=operators.aggregate_unary("uniquer")),),
    ),
    Opcode(
        "uniquec",
        layouts.AGGREGATE_UNARY_LAYOUT,
        (_DISTINCT_VALUES_UNIQUE.given(op=operators.aggregate_unary("uniquec")),),
    ),
    Opcode("union_distinct", layouts.BINARY_LAYOUT, (_DISTINCT_VALUES_UNION,)),
    Opcode(
        "ucumk+", layouts.UNARY_LAYOUT, (_AGGREGATES_CUMULATIVE_ACCUMULATE.given(op=operators.cumulative("ucumk+")),)
    ),
    Opcode("ucum*", layouts.UNARY_LAYOUT, (_AGGREGATES_CUMULATIVE_ACCUMULATE.given(op=operators.cumulative("ucum*")),)),
    Opcode(
        "ucumk+*", layouts.UNARY_LAYOUT, (_AGGREGATES_CUMULATIVE_ACCUMULATE.given(op=operators.cumulative("ucumk+*")),)
    ),
    Opcode(
        "ucummin", layouts.UNARY_LAYOUT, (_AGGREGATES_CUMULATIVE_ACCUMULATE.given(op=operators.cumulative("ucummin")),)
    ),
    Opcode(
        "ucummax", layouts.UNARY_LAYOUT, (_AGGREGATES_CUMULATIVE_ACCUMULATE.given(op=operators.cumulative("ucummax")),)
    ),
    Opcode(
        "urowcumk+",
        layouts.UNARY_LAYOUT,
        (_AGGREGATES_CUMULATIVE_ACCUMULATE.given(op=operators.cumulative("urowcumk+")),),
    ),
    Opcode(
        "map+",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("+")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("+")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("+")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("+")),
        ),
        views=(),
    ),
    Opcode(
        "map-",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("-")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("-")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("-")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("-")),
        ),
        views=(),
    ),
    Opcode(
        "map*",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("*")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("*")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("*")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("*")),
        ),
        views=(),
    ),
    Opcode(
        "map/",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("/")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("/")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("/")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("/")),
        ),
        views=(),
    ),
    Opcode(
        "map%%",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("%%")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("%%")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("%%")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("%%")),
        ),
        views=(),
    ),
    Opcode(
        "map%/%",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("%/%")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("%/%")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("%/%")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("%/%")),
        ),
        views=(),
    ),
    Opcode(
        "map^",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("^")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("^")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("^")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("^")),
        ),
        views=(),
    ),
    Opcode(
        "map1-*",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("1-*")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("1-*")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("1-*")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("1-*")),
        ),
        views=(),
    ),
    Opcode(
        "mapmin",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("min")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("min")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("min")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("min")),
        ),
        views=(),
    ),
    Opcode(
        "mapmax",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("max")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("max")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("max")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("max")),
        ),
        views=(),
    ),
    Opcode(
        "map==",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("==")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("==")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("==")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("==")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("==")),
        ),
        views=(),
    ),
    Opcode(
        "map!=",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("!=")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("!=")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("!=")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("!=")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("!=")),
        ),
        views=(),
    ),
    Opcode(
        "map<",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("<")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("<")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("<")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("<")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("<")),
        ),
        views=(),
    ),
    Opcode(
        "map<=",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("<=")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("<=")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("<=")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("<=")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary("<=")),
        ),
        views=(),
    ),
    Opcode(
        "map>",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary(">")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary(">")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary(">")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary(">")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary(">")),
        ),
        views=(),
    ),
    Opcode(
        "map>=",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary(">=")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary(">=")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary(">=")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary(">=")),
            _FRAMES_COMPARE_FRAMES.given(op=operators.binary(">=")),
        ),
        views=(),
    ),
    Opcode(
        "map&&",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("&&")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("&&")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("&&")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("&&")),
        ),
        views=(),
    ),
    Opcode(
        "map||",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("||")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("||")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("||")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("||")),
        ),
        views=(),
    ),
    Opcode(
        "mapxor",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("xor")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("xor")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("xor")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("xor")),
        ),
        views=(),
    ),
    Opcode(
        "mapbitwAnd",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwAnd")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwAnd")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwAnd")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwAnd")),
        ),
        views=(),
    ),
    Opcode(
        "mapbitwOr",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwOr")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwOr")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwOr")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwOr")),
        ),
        views=(),
    ),
    Opcode(
        "mapbitwXor",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwXor")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwXor")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwXor")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwXor")),
        ),
        views=(),
    ),
    Opcode(
        "mapbitwShiftL",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwShiftL")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwShiftL")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwShiftL")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwShiftL")),
        ),
        views=(),
    ),
    Opcode(
        "mapbitwShiftR",
        layouts.MAP_BINARY_LAYOUT,
        (
            _CELLS_SCALARS_BINARY.given(op=operators.binary("bitwShiftR")),
            _COMPRESSED_CELLS_BINARY.given(op=operators.binary("bitwShiftR")),
            _COMPRESSED_CELLS_SCALAR_ON_LEFT.given(op=operators.binary("bitwShiftR")),
            _CELLS_CELLWISE_BINARY.given(op=operators.binary("bitwShiftR")),
        ),
        views=(),
    ),
    Opcode(
        "map+*",
        layouts.TERNARY_LAYOUT,
        (
            _CELLS_SCALARS_TERNARY.given(op=operators.ternary("+*")),
            _CELLS_CELLWISE_TERNARY.given(op=operators.ternary("+*")),
        ),
        views=(),
    ),
    Opcode(
        "map-*",
        layouts.TERNARY_LAYOUT,
        (
            _CELLS_SCALARS_TERNARY.given(op=operators.ternary("-*")),
            _CELLS_CELLWISE_TERNARY.given(op=operators.ternary("-*")),
        ),
        views=(),
    ),
    Opcode("mapdropInvalidLength", layouts.MAP_BINARY_LAYOUT, (_FRAMES_CLEANING_DROP_INVALID_LENGTH,)),
    Opcode(
        "mapLeftIndex",
        layouts.LEFT_INDEX_LAYOUT,
        (_LAYOUT_INDEXING_WRITE, _FRAMES_INDEXING_WRITE, _CONTROL_LISTS_WRITE),
    ),
    Opcode(
        "mapmm",
        layouts.MAP_PRODUCT_LAYOUT,
        (_COMPRESSED_PRODUCTS_ON_LEFT, _COMPRESSED_PRODUCTS_ON_RIGHT, _MATMUL_PRODUCTS_MULTIPLY),
        views=(),
    ),
    Opcode(
        "cpmm",
        layouts.CROSS_PRODUCT_LAYOUT,
        (_COMPRESSED_PRODUCTS_ON_LEFT, _COMPRESSED_PRODUCTS_ON_RIGHT, _MATMUL_PRODUCTS_MULTIPLY),
        views=(),
    ),
    Opcode(
        "rmm",
        layouts.BINARY_LAYOUT,
        (_COMPRESSED_PRODUCTS_ON_LEFT, _COMPRESSED_PRODUCTS_ON_RIGHT, _MATMUL_PRODUCTS_MULTIPLY),
        views=(),
    ),
    Opcode(
        "pmapmm",
        layouts.BINARY_LAYOUT,
        (_COMPRESSED_PRODUCTS_ON_LEFT, _COMPRESSED_PRODUCTS_ON_RIGHT, _MATMUL_PRODUCTS_MULTIPLY),
        views=(),
    ),
    Opcode("zipmm", layouts.ZIP_PRODUCT_LAYOUT, (_AGGREGATES_BLOCKS_CROSS,)),
    Opcode(
        "tsmm2",
        layouts.SELF_PRODUCT_LAYOUT,
        (_COMPRESSED_PRODUCTS_SELF_PRODUCT, _MATMUL_PRODUCTS_SELF_PRODUCT),
        views=(),
    ),
    Opcode("mapmmchain", layouts.CHAIN_LAYOUT, (_COMPRESSED_PRODUCTS_CHAIN, _MATMUL_PRODUCTS_CHAIN), views=()),
    Opcode(
        "mappend",
        layouts.APPEND_LAYOUT,
        (_LAYOUT_APPEND_MATRICES, _FRAMES_APPEND_FRAMES, _LAYOUT_APPEND_STRINGS, _CONTROL_LISTS_APPEND),
    ),
    Opcode(
        "galignedappend",
        layouts.APPEND_LAYOUT,
        (_LAYOUT_APPEND_MATRICES, _FRAMES_APPEND_FRAMES, _LAYOUT_APPEND_STRINGS, _CONTROL_LISTS_APPEND),
    ),
    Opcode(
        "rappend",
        layouts.REDUCE_APPEND_LAYOUT,
        (_LAYOUT_APPEND_MATRICES, _FRAMES_APPEND_FRAMES, _LAYOUT_APPEND_STRINGS, _CONTROL_LISTS_APPEND),
    ),
    Opcode(
        "gappend",
        layouts.GENERAL_APPEND_LAYOUT,
        (_LAYOUT_APPEND_MATRICES, _FRAMES_APPEND_FRAMES, _LAYOUT_APPEND_STRINGS, _CONTROL_LISTS_APPEND),
    ),
    Opcode("mapgroupedagg", layouts.MAP_GROUPED_LAYOUT, (_AGGREGATES_BLOCKS_GROUP_SUMS,)),
    Opcode("mapwsloss", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_SQUARED_LOSS,)),
    Opcode("mapwdivmm", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_PRODUCT,)),
    Opcode("mapwcemm", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_CROSS_ENTROPY,)),
    Opcode("redwsloss", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_SQUARED_LOSS,)),
    Opcode("redwdivmm", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_PRODUCT,)),
    Opcode("redwcemm", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_CROSS_ENTROPY,)),
    Opcode("mapwsigmoid", layouts.WEIGHTED_SIGMOID_LAYOUT, (_WEIGHTED_OPERATORS_SIGMOID,)),
    Opcode("redwsigmoid", layouts.WEIGHTED_SIGMOID_LAYOUT, (_WEIGHTED_OPERATORS_SIGMOID,)),
    Opcode("mapwumm", layouts.WEIGHTED_UNARY_LAYOUT, (_WEIGHTED_OPERATORS_UNARY,)),
    Opcode("redwumm", layouts.WEIGHTED_UNARY_LAYOUT, (_WEIGHTED_OPERATORS_UNARY,)),
    Opcode(
        "ucumack+", layouts.UNARY_LAYOUT, (_AGGREGATES_BLOCKS_BLOCK_FOLDS.given(op=operators.cumulative("ucumack+")),)
    ),
    Opcode(
        "ucumac*", layouts.UNARY_LAYOUT, (_AGGREGATES_BLOCKS_BLOCK_FOLDS.given(op=operators.cumulative("ucumac*")),)
    ),
    Opcode(
        "ucumac+*", layouts.UNARY_LAYOUT, (_AGGREGATES_BLOCKS_BLOCK_FOLDS.given(op=operators.cumulative("ucumac+*")),)
    ),
    Opcode(
        "ucumacmin", layouts.UNARY_LAYOUT, (_AGGREGATES_BLOCKS_BLOCK_FOLDS.given(op=operators.cumulative("ucumacmin")),)
    ),
    Opcode(
        "ucumacmax", layouts.UNARY_LAYOUT, (_AGGREGATES_BLOCKS_BLOCK_FOLDS.given(op=operators.cumulative("ucumacmax")),)
    ),
    Opcode(
        "bcumoffk+",
        layouts.CUMULATIVE_OFFSET_LAYOUT,
        (_AGGREGATES_BLOCKS_FROM_OFFSETS.given(op=operators.cumulative("bcumoffk+")),),
    ),
    Opcode(
        "bcumoff*",
        layouts.CUMULATIVE_OFFSET_LAYOUT,
        (_AGGREGATES_BLOCKS_FROM_OFFSETS.given(op=operators.cumulative("bcumoff*")),),
    ),
    Opcode(
        "bcumoff+*",
        layouts.CUMULATIVE_OFFSET_LAYOUT,
        (_AGGREGATES_BLOCKS_FROM_OFFSETS.given(op=operators.cumulative("bcumoff+*")),),
    ),
    Opcode(
        "bcumoffmin",
        layouts.CUMULATIVE_OFFSET_LAYOUT,
        (_AGGREGATES_BLOCKS_FROM_OFFSETS.given(op=operators.cumulative("bcumoffmin")),),
    ),
    Opcode(
        "bcumoffmax",
        layouts.CUMULATIVE_OFFSET_LAYOUT,
        (_AGGREGATES_BLOCKS_FROM_OFFSETS.given(op=operators.cumulative("bcumoffmax")),),
    ),
    Opcode(
        "browcumoffk+",
        layouts.CUMULATIVE_OFFSET_LAYOUT,
        (_AGGREGATES_BLOCKS_FROM_OFFSETS.given(op=operators.cumulative("browcumoffk+")),),
    ),
    Opcode("binuaggchain", layouts.BINARY_AGGREGATE_CHAIN_LAYOUT, (_AGGREGATES_BLOCKS_WITH_OWN_AGGREGATE,)),
    Opcode("rblk", layouts.REBLOCK_LAYOUT, (_AGGREGATES_BLOCKS_REBLOCK,)),
    Opcode("csvrblk", layouts.CSV_REBLOCK_LAYOUT, (_AGGREGATES_BLOCKS_REBLOCK,)),
    Opcode("libsvmrblk", layouts.LIBSVM_REBLOCK_LAYOUT, (_AGGREGATES_BLOCKS_REBLOCK,)),
    Opcode("chkpoint", layouts.CHECKPOINT_LAYOUT, (_AGGREGATES_BLOCKS_CHECKPOINT,)),
    Opcode("conv2d", layouts.CONVOLUTION_LAYOUT, (_DNN_CONVOLUTION_FORWARD,)),
    Opcode("conv2d_bias_add", layouts.BIASED_CONVOLUTION_LAYOUT, (_DNN_CONVOLUTION_FORWARD_WITH_BIAS,)),
    Opcode("conv2d_backward_filter", layouts.CONVOLUTION_LAYOUT, (_DNN_CONVOLUTION_FILTER_GRADIENT,)),
    Opcode("conv2d_backward_data", layouts.CONVOLUTION_LAYOUT, (_DNN_CONVOLUTION_INPUT_GRADIENT,)),
    Opcode("maxpooling", layouts.POOLING_LAYOUT, (_DNN_POOLING_FORWARD_MODE.given(mode="max"),)),
    Opcode("avgpooling", layouts.POOLING_LAYOUT, (_DNN_POOLING_FORWARD_MODE.given(mode="avg"),)),
    Opcode("relu_maxpooling", layouts.POOLING_LAYOUT, (_DNN_POOLING_FORWARD_MODE.given(mode="relu"),)),
    Opcode("maxpooling_backward", layouts.CONVOLUTION_LAYOUT, (_DNN_POOLING_GRADIENT_MODE.given(mode="max"),)),
    Opcode("avgpooling_backward", layouts.CONVOLUTION_LAYOUT, (_DNN_POOLING_GRADIENT_MODE.given(mode="avg"),)),
    Opcode("relu_maxpooling_backward", layouts.CONVOLUTION_LAYOUT, (_DNN_POOLING_GRADIENT_MODE.given(mode="relu"),)),
    Opcode("relu_backward", layouts.DNN_BINARY_LAYOUT, (_DNN_ACTIVATIONS_RELU_GRADIENT,)),
    Opcode(
        "bias_add",
        layouts.DNN_BINARY_LAYOUT,
        (_DNN_CHANNELS_ADD,),
        cpu_fusion="cells",
        as_cells="left + matrix(outer(right, matrix(1, 1, ncol(left) %/% nrow(right)), '*'), 1, ncol(left))",
    ),
    Opcode(
        "bias_multiply",
        layouts.DNN_BINARY_LAYOUT,
        (_DNN_CHANNELS_MULTIPLY,),
        cpu_fusion="cells",
        as_cells="left * matrix(outer(right, matrix(1, 1, ncol(left) %/% nrow(right)), '*'), 1, ncol(left))",
    ),
    Opcode("batch_norm2d", layouts.BATCH_NORM_LAYOUT, (_DNN_CHANNELS_NORMALISE,)),
    Opcode("batch_norm2d_backward", layouts.BATCH_NORM_BACKWARD_LAYOUT, (_DNN_CHANNELS_NORMALISE_GRADIENT,)),
    Opcode("batch_norm2d_test", layouts.BATCH_NORM_TEST_LAYOUT, (_DNN_CHANNELS_NORMALISE_FOR_TEST,)),
    Opcode("batch_norm2d_train", layouts.BATCH_NORM_TRAIN_LAYOUT, (_DNN_CHANNELS_NORMALISE_FOR_TRAINING,)),
    Opcode("lstm", layouts.LSTM_LAYOUT, (_DNN_LSTM_FORWARD,)),
    Opcode("lstm_backward", layouts.LSTM_BACKWARD_LAYOUT, (_DNN_LSTM_GRADIENT,)),
    Opcode("channel_sums", layouts.CHANNEL_SUMS_LAYOUT, (_DNN_CHANNELS_SUMS,)),
    Opcode("update_nesterov_x", layouts.NESTEROV_LAYOUT, (_DNN_ACTIVATIONS_NESTEROV_STEP,)),
    Opcode("softmax", layouts.UNARY_LAYOUT, (_DNN_ACTIVATIONS_SOFTMAX,)),
    Opcode("swap_axes", layouts.SWAP_AXES_LAYOUT, (_DNN_TENSORS_SWAP_AXES,), views=("x",)),
    Opcode("batch_product", layouts.BATCH_PRODUCT_LAYOUT, (_DNN_TENSORS_BATCH_PRODUCT,), views=()),
    Opcode("perceptron_scores", layouts.PERCEPTRON_SCORES_LAYOUT, (_DNN_PERCEPTRON_SCORES,), views=()),
    Opcode("perceptron_steps", layouts.PERCEPTRON_STEPS_LAYOUT, (_DNN_PERCEPTRON_TRAIN,), views=()),
    Opcode("ridge_rows", layouts.RIDGE_ROWS_LAYOUT, (_FACTORS_RIDGE_SOLVE_ROWS,), views=()),
    Opcode("descend_nonnegative", layouts.DESCEND_NONNEGATIVE_LAYOUT, (_FACTORS_NONNEGATIVE_DESCEND,), views=()),
    Opcode("masked_product", layouts.MASKED_PRODUCT_LAYOUT, (_FACTORS_RANKING_MASKED_PRODUCT,), views=()),
    Opcode("largest_products", layouts.LARGEST_PRODUCTS_LAYOUT, (_FACTORS_RANKING_LARGEST_PRODUCTS,), views=()),
    Opcode("load", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_IO_FILES_KERNELS_LOAD,), effects=True, views=()),
    Opcode("save", layouts.SAVE_LAYOUT, (_IO_FILES_KERNELS_SAVE,), effects=True),
    Opcode("createvar", layouts.DECLARE_LAYOUT, (_IO_FILES_KERNELS_DECLARE,), link="declare", effects=True),
    Opcode("read", layouts.READ_SCALAR_LAYOUT, (_IO_FILES_KERNELS_READ_SCALAR,), effects=True),
    Opcode("write", layouts.WRITE_LAYOUT, (_IO_FILES_KERNELS_SAVE,), effects=True),
    Opcode("rmfilevar", layouts.REMOVE_FILE_LAYOUT, (), link="release", effects=True),
    Opcode("attachfiletovar", layouts.ATTACH_LAYOUT, (), link="attach", effects=True),
    Opcode("closefile", layouts.CLOSE_FILE_LAYOUT, (_IO_FILES_KERNELS_CLOSE,), effects=True),
    Opcode("partition", layouts.PARTITION_LAYOUT, (_IO_FILES_PARTITIONS_PARTITION,)),
    Opcode("framecell", layouts.FRAMECELL_LAYOUT, (_FRAMES_INDEXING_READ_CELL,)),
    Opcode("setframecell", layouts.SETFRAMECELL_LAYOUT, (_FRAMES_INDEXING_WRITE_CELL,)),
    Opcode("frame", layouts.NEW_FRAME_LAYOUT, (_FRAMES_CASTS_NEW,)),
    Opcode(
        "castdtf",
        layouts.UNARY_LAYOUT,
        (_FRAMES_CASTS_FROM_MATRIX, _FRAMES_CASTS_FROM_SCALAR, _FRAMES_CASTS_FROM_LIST, _FRAMES_CASTS_IDENTITY),
    ),
    Opcode("cast_as_frame", layouts.NAMED_FRAME_LAYOUT, (_FRAMES_CASTS_NAMED,)),
    Opcode("typeOf", layouts.UNARY_LAYOUT, (_FRAMES_SCHEMA_TYPE_OF,)),
    Opcode("detectSchema", layouts.UNARY_LAYOUT, (_FRAMES_SCHEMA_DETECT,)),
    Opcode("colnames", layouts.UNARY_LAYOUT, (_FRAMES_SCHEMA_COLUMN_NAMES,)),
    Opcode("applySchema", layouts.BINARY_LAYOUT, (_FRAMES_SCHEMA_APPLY,)),
    Opcode("dropInvalidType", layouts.BINARY_LAYOUT, (_FRAMES_CLEANING_DROP_INVALID_TYPE,)),
    Opcode("dropInvalidLength", layouts.BINARY_LAYOUT, (_FRAMES_CLEANING_DROP_INVALID_LENGTH,)),
    Opcode("valueSwap", layouts.BINARY_LAYOUT, (_FRAMES_CLEANING_SWAP_VALUES,)),
    Opcode("freplicate", layouts.BINARY_LAYOUT, (_FRAMES_CLEANING_REPLICATE,)),
    Opcode("_map", layouts.FRAME_MAP_LAYOUT, (_FRAMES_LAMBDAS_MAPPING_APPLY,)),
    Opcode("dml_map", layouts.FRAME_MAP_LAYOUT, (_FRAMES_LAMBDAS_MAPPING_APPLY,)),
    Opcode("tokenize", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_FRAMES_TOKENS_TOKENIZE,)),
    Opcode("transformencode", layouts.ENCODE_LAYOUT, (_FRAMES_TRANSFORM_ENCODE_ENCODE,)),
    Opcode("transformapply", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_FRAMES_TRANSFORM_ENCODE_APPLY,)),
    Opcode("transformdecode", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_FRAMES_TRANSFORM_ENCODE_DECODE,)),
    Opcode("transformcolmap", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_FRAMES_TRANSFORM_METADATA_COLUMN_MAP,)),
    Opcode("get_categorical_mask", layouts.BINARY_LAYOUT, (_FRAMES_TRANSFORM_METADATA_CATEGORICAL_MASK,)),
    Opcode(
        "transformmeta", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_FRAMES_TRANSFORM_METADATA_READ_FOLDER,), effects=True
    ),
    Opcode(
        "rand",
        layouts.RAND_LAYOUT,
        (_GENERATORS_DRAW_RAND, _GENERATORS_DRAW_RAND_OF_DIMS),
        effects=True,
        repeatable=True,
        views=(),
    ),
    Opcode("sample", layouts.SAMPLE_LAYOUT, (_GENERATORS_DRAW_SAMPLE,), effects=True, repeatable=True, views=()),
    Opcode("seq", layouts.SEQUENCE_LAYOUT, (_GENERATORS_GENERATE_SEQUENCE,), views=()),
    Opcode("sinit", layouts.STRING_INIT_LAYOUT, (_GENERATORS_GENERATE_FROM_TEXT,), views=()),
    Opcode("fill", layouts.FILL_LAYOUT, (_GENERATORS_GENERATE_FILL,), cpu_fusion="fill", views=()),
    Opcode("matrix", layouts.FROM_DATA_LAYOUT, (_GENERATORS_GENERATE_FROM_DATA,), views=("data",)),
    Opcode("connected_components", layouts.UNARY_LAYOUT, (_GRAPHS_COMPONENTS_COMPONENTS,), views=()),
    Opcode("shortest_paths", layouts.SHORTEST_PATHS_LAYOUT, (_GRAPHS_PATHS_SHORTEST_PATHS,), views=()),
    Opcode("random_walks", layouts.RANDOM_WALKS_LAYOUT, (_GRAPHS_WALKS_RANDOM_WALKS,), views=()),
    Opcode("skip_gram", layouts.SKIP_GRAM_LAYOUT, (_GRAPHS_WALKS_SKIP_GRAM,), views=()),
    Opcode("stable_matching", layouts.STABLE_MATCHING_LAYOUT, (_GRAPHS_MATCHING_STABLE_MATCHING,), views=()),
    Opcode("warp", layouts.WARP_LAYOUT, (_IMAGES_WARP_WARP,), views=()),
    Opcode(
        "rightIndex",
        layouts.RIGHT_INDEX_LAYOUT,
        (
            _COMPRESSED_CELLS_READ,
            _IO_FILES_PARTITIONS_READ,
            _LAYOUT_INDEXING_READ,
            _CONTROL_LISTS_READ,
            _FRAMES_INDEXING_READ,
        ),
        cpu_fusion="slice",
        views=("x",),
    ),
    Opcode(
        "leftIndex",
        layouts.LEFT_INDEX_LAYOUT,
        (_LAYOUT_INDEXING_WRITE, _FRAMES_INDEXING_WRITE, _CONTROL_LISTS_WRITE),
        cpu_fusion="update",
    ),
    Opcode("cell", layouts.CELL_LAYOUT, (_LAYOUT_INDEXING_READ_CELL,)),
    Opcode("setcell", layouts.SETCELL_LAYOUT, (_LAYOUT_INDEXING_WRITE_CELL,)),
    Opcode("nrow", layouts.AGGREGATE_UNARY_LAYOUT, (_CONTROL_SIZES_ROWS,), cpu_fusion="size"),
    Opcode("ncol", layouts.AGGREGATE_UNARY_LAYOUT, (_CONTROL_SIZES_COLS,), cpu_fusion="size"),
    Opcode("length", layouts.AGGREGATE_UNARY_LAYOUT, (_CONTROL_SIZES_LENGTH,), cpu_fusion="size"),
    Opcode("is_distributed", layouts.UNARY_LAYOUT, (_CONTROL_SIZES_IS_DISTRIBUTED,)),
    Opcode("is_federated", layouts.UNARY_LAYOUT, (_CONTROL_SIZES_IS_FEDERATED,)),
    Opcode("keeps_rows", layouts.UNARY_LAYOUT, (_CONTROL_SIZES_KEEPS_ROWS,)),
    Opcode("is_sparse", layouts.UNARY_LAYOUT, (_CONTROL_SIZES_IS_STORED_SPARSE,)),
    Opcode(
        "append",
        layouts.APPEND_LAYOUT,
        (_LAYOUT_APPEND_MATRICES, _FRAMES_APPEND_FRAMES, _LAYOUT_APPEND_STRINGS, _CONTROL_LISTS_APPEND),
    ),
    Opcode(
        "cbind",
        layouts.NARY_LAYOUT,
        (
            _LAYOUT_APPEND_BIND_BY_COLUMN.given(by_column=True),
            _FRAMES_APPEND_BIND_BY_COLUMN.given(by_column=True),
            _LAYOUT_APPEND_BIND_LISTS_BY_COLUMN.given(by_column=True),
        ),
        cpu_fusion="bind",
        views=("inputs",),
    ),
    Opcode(
        "rbind",
        layouts.NARY_LAYOUT,
        (
            _LAYOUT_APPEND_BIND_BY_COLUMN.given(by_column=False),
            _FRAMES_APPEND_BIND_BY_COLUMN.given(by_column=False),
            _LAYOUT_APPEND_BIND_LISTS_BY_COLUMN.given(by_column=False),
        ),
        cpu_fusion="bind",
        views=("inputs",),
    ),
    Opcode("list", layouts.NARY_LAYOUT, (_CONTROL_LISTS_MAKE,)),
    Opcode("nvlist", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_CONTROL_LISTS_MAKE_NAMED,)),
    Opcode("push", layouts.PUSH_LAYOUT, (_CONTROL_LISTS_PUSH,)),
    Opcode("remove", layouts.REMOVE_LAYOUT, (_CONTROL_LISTS_REMOVE,)),
    Opcode("solve", layouts.BINARY_LAYOUT, (_LINALG_SOLVERS_SOLVE,), views=()),
    Opcode("inverse", layouts.UNARY_LAYOUT, (_LINALG_SOLVERS_INVERSE,), views=()),
    Opcode("cholesky", layouts.UNARY_LAYOUT, (_LINALG_FACTORS_CHOLESKY,)),
    Opcode("det", layouts.UNARY_LAYOUT, (_LINALG_FACTORS_DETERMINANT,)),
    Opcode("sqrt_matrix_java", layouts.UNARY_LAYOUT, (_LINALG_EIGEN_SQUARE_ROOT,)),
    Opcode("sqrtm", layouts.UNARY_LAYOUT, (_LINALG_EIGEN_PRINCIPAL_ROOT,), views=()),
    Opcode("eigen", layouts.TWO_RESULTS_LAYOUT, (_LINALG_EIGEN_EIGEN,)),
    Opcode("qr", layouts.TWO_RESULTS_LAYOUT, (_LINALG_FACTORS_QR,)),
    Opcode("lu", layouts.THREE_RESULTS_LAYOUT, (_LINALG_FACTORS_LU,)),
    Opcode("svd", layouts.THREE_RESULTS_LAYOUT, (_LINALG_FACTORS_SVD,)),
    Opcode(
        "fft",
        layouts.COMPLEX_TRANSFORM_LAYOUT,
        (_LINALG_FOURIER_TRANSFORM_INVERSE_BY_ROW.given(inverse=False, by_row=False),),
    ),
    Opcode(
        "fft_linearized",
        layouts.COMPLEX_TRANSFORM_LAYOUT,
        (_LINALG_FOURIER_TRANSFORM_INVERSE_BY_ROW.given(inverse=False, by_row=True),),
    ),
    Opcode(
        "ifft",
        layouts.COMPLEX_TRANSFORM_LAYOUT,
        (_LINALG_FOURIER_TRANSFORM_INVERSE_BY_ROW.given(inverse=True, by_row=False),),
    ),
    Opcode(
        "ifft_linearized",
        layouts.COMPLEX_TRANSFORM_LAYOUT,
        (_LINALG_FOURIER_TRANSFORM_INVERSE_BY_ROW.given(inverse=True, by_row=True),),
    ),
    Opcode("stft", layouts.SHORT_TIME_TRANSFORM_LAYOUT, (_LINALG_FOURIER_SHORT_TIME,)),
    Opcode("rcm", layouts.CLASS_MEET_LAYOUT, (_LAYOUT_CLASS_MEET_ROW_CLASS_MEET,)),
    Opcode("nearest", layouts.NEAREST_LAYOUT, (_NEIGHBOURS_QUERIES_NEAREST,), views=()),
    Opcode("count_within", layouts.COUNT_WITHIN_LAYOUT, (_NEIGHBOURS_QUERIES_COUNT_WITHIN,), views=()),
    Opcode("first_within", layouts.FIRST_WITHIN_LAYOUT, (_NEIGHBOURS_QUERIES_FIRST_WITHIN,), views=()),
    Opcode("link_within", layouts.LINK_WITHIN_LAYOUT, (_NEIGHBOURS_QUERIES_LINK_WITHIN,), views=()),
    Opcode("distances", layouts.UNARY_LAYOUT, (_NEIGHBOURS_DISTANCES_OF_ALL_PAIRS,), views=()),
    Opcode("rows_at", layouts.BINARY_LAYOUT, (_NEIGHBOURS_ROWS_AT,), views=()),
    Opcode("matrix_profile", layouts.MATRIX_PROFILE_LAYOUT, (_NEIGHBOURS_MATRIX_PROFILE_PROFILE,), views=()),
    Opcode("closest_centroid", layouts.CLOSEST_CENTROID_LAYOUT, (_CLUSTERING_CENTROIDS_CLOSEST,), views=()),
    Opcode("spread_out", layouts.SPREAD_OUT_LAYOUT, (_CLUSTERING_CENTROIDS_SPREAD_OUT,), views=()),
    Opcode("lloyd", layouts.LLOYD_LAYOUT, (_CLUSTERING_LLOYD_RUN,), views=()),
    Opcode("precision_factors", layouts.BINARY_LAYOUT, (_CLUSTERING_PRECISIONS_FACTORS,), views=()),
    Opcode("tsne_exact", layouts.EMBEDDING_LAYOUT, (_CLUSTERING_TSNE_EXACT_GRADIENT,), views=()),
    Opcode("tsne_barnes_hut", layouts.EMBEDDING_LAYOUT, (_CLUSTERING_TSNE_BARNES_HUT_GRADIENT,), views=()),
    Opcode("stays_on_cpu", layouts.UNARY_LAYOUT, (_CONTROL_SIZES_STAYS_ON_CPU,)),
    Opcode("colquantiles", layouts.COLUMN_QUANTILES_LAYOUT, (_PREPROCESSING_QUANTILES_OF_COLUMNS,), views=()),
    Opcode("colmodes", layouts.COLUMN_MODES_LAYOUT, (_PREPROCESSING_CODES_MODES,), views=()),
    Opcode("colcounts", layouts.COLUMN_COUNTS_LAYOUT, (_PREPROCESSING_CODES_COUNTS,), views=()),
    Opcode("collookup", layouts.COLUMN_LOOKUP_LAYOUT, (_PREPROCESSING_CODES_LOOKUP,)),
    Opcode("carry", layouts.CARRY_LAYOUT, (_PREPROCESSING_CARRYING_CARRY,), views=()),
    Opcode("print", layouts.UNARY_LAYOUT, (_CONTROL_PRINTING_LINE,), effects=True),
    Opcode("printf", layouts.NARY_LAYOUT, (_CONTROL_PRINTING_FORMATTED_LINE,), effects=True),
    Opcode(
        "toString",
        layouts.PARAMETERIZED_BUILTIN_LAYOUT,
        (
            _CONTROL_PRINTING_MATRIX_TEXT,
            _CONTROL_PRINTING_LIST_TEXT,
            _FRAMES_DISPLAY_TEXT,
            _CONTROL_PRINTING_PLAIN_TEXT,
        ),
    ),
    Opcode(
        "ba+*",
        layouts.PRODUCT_LAYOUT,
        (_COMPRESSED_PRODUCTS_ON_LEFT, _COMPRESSED_PRODUCTS_ON_RIGHT, _MATMUL_PRODUCTS_MULTIPLY),
        fusion="product",
        views=(),
    ),
    Opcode(
        "tsmm",
        layouts.SELF_PRODUCT_LAYOUT,
        (_COMPRESSED_PRODUCTS_SELF_PRODUCT, _MATMUL_PRODUCTS_SELF_PRODUCT),
        views=(),
    ),
    Opcode("mmchain", layouts.CHAIN_LAYOUT, (_COMPRESSED_PRODUCTS_CHAIN, _MATMUL_PRODUCTS_CHAIN), views=()),
    Opcode("r'", layouts.UNARY_LAYOUT, (_MATMUL_PRODUCTS_TRANSPOSE,), fusion="transpose", views=("x",)),
    Opcode("join", layouts.JOIN_LAYOUT, (_RELATIONS_JOINING_JOIN,), views=()),
    Opcode("group_rows", layouts.GROUP_ROWS_LAYOUT, (_RELATIONS_GROUPING_GROUP_ROWS,), views=()),
    Opcode("combine_sets", layouts.COMBINE_SETS_LAYOUT, (_RELATIONS_SETS_COMBINE,), views=()),
    Opcode("sort_frame", layouts.SORT_FRAME_LAYOUT, (_RELATIONS_FRAMES_SORT,), views=()),
    Opcode("rev", layouts.UNARY_LAYOUT, (_LAYOUT_REORGANISE_REVERSE,), views=("x",)),
    Opcode("rdiag", layouts.UNARY_LAYOUT, (_LAYOUT_REORGANISE_DIAGONAL,), views=("x",)),
    Opcode(
        "roll",
        layouts.ROLL_LAYOUT,
        (_LAYOUT_REORGANISE_ROLL,),
        cpu_fusion="cells",
        as_cells="rbind(`rightIndex`(x, nrow(x) + 1 - (shift %% nrow(x) + nrow(x)) %% nrow(x), nrow(x), 1, ncol(x)), `rightIndex`(x, 1, nrow(x) - (shift %% nrow(x) + nrow(x)) %% nrow(x), 1, ncol(x)))",
    ),
    Opcode("rsort", layouts.SORT_LAYOUT, (_LAYOUT_REORGANISE_ORDER,)),
    Opcode("rshape", layouts.RESHAPE_LAYOUT, (_LAYOUT_REORGANISE_RESHAPE,), views=("x",)),
    Opcode("ctable", layouts.TABLE_LAYOUT, (_LAYOUT_TABLES_TABLE,), views=()),
    Opcode("ctableexpand", layouts.TABLE_LAYOUT, (_LAYOUT_TABLES_TABLE_OF_ROWS,), views=()),
    Opcode(
        "rmempty",
        layouts.PARAMETERIZED_BUILTIN_LAYOUT,
        (_AGGREGATES_BLOCKS_REMOVE_BY_OFFSETS, _LAYOUT_FILTERS_REMOVE_EMPTY, _FRAMES_CLEANING_REMOVE_EMPTY),
    ),
    Opcode(
        "replace",
        layouts.PARAMETERIZED_BUILTIN_LAYOUT,
        (_LAYOUT_FILTERS_REPLACE, _FRAMES_CLEANING_REPLACE),
        cpu_fusion="cells",
        as_cells="ifelse(target == pattern & pattern != replacement | is.nan(target) & is.nan(pattern), replacement, target)",
    ),
    Opcode("rexpand", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_LAYOUT_TABLES_EXPAND,)),
    Opcode("lowertri", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_LAYOUT_FILTERS_TRIANGLE_LOWER.given(lower=True),)),
    Opcode("uppertri", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_LAYOUT_FILTERS_TRIANGLE_LOWER.given(lower=False),)),
    Opcode(
        "contains", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_LAYOUT_FILTERS_CONTAINS_VALUE, _LAYOUT_FILTERS_CONTAINS_ROW)
    ),
    Opcode("linear_filter", layouts.LINEAR_FILTER_LAYOUT, (_SERIES_LINEAR_FILTER_APPLY,), views=()),
    Opcode("lagged", layouts.LAGGED_LAYOUT, (_SERIES_LINEAR_FILTER_LAGGED,), views=()),
    Opcode("solve_tridiagonal", layouts.SOLVE_TRIDIAGONAL_LAYOUT, (_SERIES_TRIDIAGONAL_SOLVE,), views=()),
    Opcode("risk_sets", layouts.RISK_SETS_LAYOUT, (_SERIES_RISK_SETS_COUNT,), views=()),
    Opcode(
        "compress",
        layouts.COMPRESS_LAYOUT,
        (
            _COMPRESSED_BINNING_COMPRESS_BINS,
            _COMPRESSED_CODING_ALREADY_COMPRESSED,
            _COMPRESSED_CODING_COMPRESS,
            _COMPRESSED_CODING_FRAME_AS_IT_IS,
        ),
    ),
    Opcode("decompress", layouts.UNARY_LAYOUT, (_COMPRESSED_CODING_DECOMPRESS, _COMPRESSED_CODING_FRAME_AS_IT_IS)),
    Opcode("quantize_compress", layouts.BINARY_LAYOUT, (_COMPRESSED_CODING_QUANTIZE,)),
    Opcode("sql", layouts.SQL_LAYOUT, (_IO_DATABASES_QUERY_RUN,), effects=True),
    Opcode("lineage", layouts.AGGREGATE_UNARY_LAYOUT, (_CONTROL_LINEAGE_TRACE,)),
    Opcode("autoDiff", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_CONTROL_LINEAGE_DIFFERENTIATE,)),
    Opcode("plan_seed", layouts.ASSIGN_LAYOUT, (_CONTROL_REPLAY_PLAN_SEED,), effects=True),
    Opcode("embedded_matrix", layouts.TERNARY_LAYOUT, (_CONTROL_REPLAY_EMBEDDED_MATRIX,)),
    Opcode("paramserv", layouts.TRAINING_LAYOUT, (_PARAMSERV_TRAINING_TRAIN,), effects=True),
    Opcode("fedinit", layouts.FEDERATED_INIT_LAYOUT, (_SITES_OPENING_FEDERATE,), effects=True),
    Opcode("uapartial", layouts.PARTIAL_AGGREGATE_LAYOUT, (_SITES_SUMMARIES_PARTIAL,)),
    Opcode("qrank", layouts.BINARY_LAYOUT, (_SITES_SUMMARIES_RANKS,)),
    Opcode("rowsat", layouts.BINARY_LAYOUT, (_SITES_SUMMARIES_ROWS_AT,)),
    Opcode("wordcounts", layouts.UNARY_LAYOUT, (_SITES_SUMMARIES_WORDS,)),
    Opcode("coltotal", layouts.UNARY_LAYOUT, (_SITES_SUMMARIES_TOTAL,)),
    Opcode("colheader", layouts.UNARY_LAYOUT, (_SITES_SUMMARIES_HEADER,)),
    Opcode("colmarks", layouts.UNARY_LAYOUT, (_SITES_SUMMARIES_MARKS,)),
    Opcode("colwiden", layouts.BINARY_LAYOUT, (_SITES_SUMMARIES_WIDENED,)),
    Opcode("cm", layouts.CENTRAL_MOMENT_LAYOUT, (_STATISTICS_MOMENTS_MOMENT,)),
    Opcode("cov", layouts.COVARIANCE_LAYOUT, (_STATISTICS_MOMENTS_COVARIANCE,)),
    Opcode("qsort", layouts.Q_SORT_LAYOUT, (_STATISTICS_QUANTILES_SORT,)),
    Opcode("qpick", layouts.Q_PICK_LAYOUT, (_STATISTICS_QUANTILES_PICK,)),
    Opcode("quantile", layouts.QUANTILE_LAYOUT, (_STATISTICS_QUANTILES_QUANTILE, _STATISTICS_QUANTILES_QUANTILES)),
    Opcode("median", layouts.Q_SORT_LAYOUT, (_STATISTICS_QUANTILES_MEDIAN,)),
    Opcode("iqm", layouts.Q_SORT_LAYOUT, (_STATISTICS_QUANTILES_INTERQUARTILE_MEAN,)),
    Opcode("dense_rank", layouts.DENSE_RANK_LAYOUT, (_STATISTICS_RANKS_DENSE_RANK,), views=()),
    Opcode("mann_whitney", layouts.MANN_WHITNEY_LAYOUT, (_STATISTICS_RANKS_MANN_WHITNEY,)),
    Opcode("groupedagg", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_STATISTICS_GROUPED_AGGREGATE,)),
    Opcode(
        "cdf", layouts.PARAMETERIZED_BUILTIN_LAYOUT, (_STATISTICS_DISTRIBUTIONS_EVALUATE_INVERSE.given(inverse=False),)
    ),
    Opcode(
        "invcdf",
        layouts.PARAMETERIZED_BUILTIN_LAYOUT,
        (_STATISTICS_DISTRIBUTIONS_EVALUATE_INVERSE.given(inverse=True),),
    ),
    Opcode("word_edits", layouts.UNARY_LAYOUT, (_FRAMES_EDITS_WORD_EDITS,), views=()),
    Opcode("edit_distances", layouts.EDIT_DISTANCES_LAYOUT, (_FRAMES_EDITS_EDIT_DISTANCES,), views=()),
    Opcode("replace_words", layouts.REPLACE_WORDS_LAYOUT, (_FRAMES_EDITS_REPLACE_WORDS,), views=()),
    Opcode("grow_trees", layouts.GROW_TREES_LAYOUT, (_TREES_FOREST_GROW,), views=()),
    Opcode("boost_trees", layouts.BOOST_TREES_LAYOUT, (_TREES_BOOSTING_BOOST,), views=()),
    Opcode("predict_trees", layouts.PREDICT_TREES_LAYOUT, (_TREES_TRAVERSAL_OF_HEAPS,), views=()),
    Opcode("link_trees", layouts.LINK_TREES_LAYOUT, (_TREES_LAYOUTS_LINKED,), views=()),
    Opcode("predict_boosted", layouts.PREDICT_BOOSTED_LAYOUT, (_TREES_TRAVERSAL_OF_COLUMNS,), views=()),
    Opcode("top_slices", layouts.TOP_SLICES_LAYOUT, (_TREES_SLICES_TOP,), views=()),
    Opcode("with_first", layouts.BINARY_LAYOUT, (_CONTROL_CALLS_WITH_FIRST,)),
    Opcode("assignvar", layouts.ASSIGN_LAYOUT, (), link="copy"),
    Opcode("cpvar", layouts.COPY_LAYOUT, (), link="copy"),
    Opcode("mvvar", layouts.MOVE_LAYOUT, (_IO_FILES_KERNELS_MOVE,), link="move"),
    Opcode("rmvar", layouts.VARIABLES_LAYOUT, (), link="remove"),
    Opcode("exists", layouts.AGGREGATE_UNARY_LAYOUT, (), link="exists"),
    Opcode(
        "castdts",
        layouts.UNARY_LAYOUT,
        (
            _CONTROL_VARIABLES_MATRIX_TO_SCALAR,
            _CONTROL_VARIABLES_IDENTITY_SCALAR,
            _FRAMES_CASTS_TO_SCALAR,
            _CONTROL_LISTS_TO_SCALAR,
        ),
    ),
    Opcode(
        "castdtm",
        layouts.UNARY_LAYOUT,
        (
            _CONTROL_VARIABLES_IDENTITY_MATRIX,
            _CONTROL_VARIABLES_SCALAR_TO_MATRIX,
            _FRAMES_CASTS_TO_MATRIX,
            _CONTROL_LISTS_TO_MATRIX,
        ),
    ),
    Opcode("castdtl", layouts.UNARY_LAYOUT, (_CONTROL_LISTS_TO_LIST,)),
    Opcode("castvtd", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_TO_DOUBLE,)),
    Opcode("castvti", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_TO_INTEGER,)),
    Opcode("castvtb", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_TO_BOOLEAN,)),
    Opcode("fcall", layouts.F_CALL_LAYOUT, (), link="call", effects=True),
    Opcode("eval", layouts.NARY_LAYOUT, (_CONTROL_CALLS_EVALUATE,), effects=True),
    Opcode("defer", layouts.NARY_LAYOUT, (_CONTROL_CALLS_DEFER,), effects=True),
    Opcode("select", layouts.BINARY_LAYOUT, (_MATMUL_SELECTION_PRODUCT,)),
    Opcode("time", layouts.TIME_LAYOUT, (_CONTROL_VARIABLES_TIME,), effects=True, repeatable=True),
    Opcode("stop", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_STOP,), effects=True, repeatable=True),
    Opcode("assert", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_CHECK,), effects=True, repeatable=True),
    Opcode("spoof", layouts.SPOOF_LAYOUT, (), link="fused"),
    Opcode("tee", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_IDENTITY,)),
    Opcode("prefetch", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_IDENTITY,)),
    Opcode("local", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_IDENTITY,)),
    Opcode("broadcast", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_IDENTITY,)),
    Opcode("trigremote", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_IDENTITY,)),
    Opcode("_evict", layouts.UNARY_LAYOUT, (_CONTROL_VARIABLES_IDENTITY,)),
    Opcode("wsloss", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_SQUARED_LOSS,)),
    Opcode("wdivmm", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_PRODUCT,)),
    Opcode("wcemm", layouts.WEIGHTED_LAYOUT, (_WEIGHTED_OPERATORS_CROSS_ENTROPY,)),
    Opcode("wsigmoid", layouts.WEIGHTED_SIGMOID_LAYOUT, (_WEIGHTED_OPERATORS_SIGMOID,)),
    Opcode("wumm", layouts.WEIGHTED_UNARY_LAYOUT, (_WEIGHTED_OPERATORS_UNARY,)),
    Opcode("pmm", layouts.PERMUTATION_LAYOUT, (_MATMUL_PERMUTATION_MOVE_ROWS,)),
    Opcode("einsum", layouts.NARY_LAYOUT, (_MATMUL_EINSUM_EINSUM,)),
]

OPCODES: dict[str, Opcode] = {op.name: op for op in _ALL}

# The opcodes that have each of the spec's tags.
TAGGED: dict[str, list[str]] = {
    "broadcast": [
        "+",
        "-",
        "*",
        "/",
        "%%",
        "%/%",
        "^",
        "1-*",
        "min",
        "max",
        "==",
        "!=",
        "<",
        "<=",
        ">",
        ">=",
        "&&",
        "||",
        "xor",
        "bitwAnd",
        "bitwOr",
        "bitwXor",
        "bitwShiftL",
        "bitwShiftR",
    ],
    "comparison": ["==", "!=", "<", "<=", ">", ">="],
    "picks_cells": ["framecell", "rightIndex"],
    "frame_operator": ["dropInvalidType", "dropInvalidLength", "valueSwap", "freplicate"],
    "appends": ["cbind", "rbind", "push"],
    "lists_operands": ["list"],
    "spells_list": ["list", "nvlist"],
    "matrix_product": ["ba+*"],
    "needs_tracer": ["lineage", "autoDiff"],
    "differentiates": ["autoDiff"],
    "grouped_aggregate": ["groupedagg"],
}
