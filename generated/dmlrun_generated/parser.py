# Generated from spec/ by `make generate`. Do not edit.
"""The instruction parser: it dispatches on the execution type, then on the opcode in lower case."""

from dmlrun_generated import syntax
from dmlrun_generated.opcodes import OPCODES
from dmlrun_runtime.instructions.model import Row
from dmlrun_runtime.instructions.reader import Reader

ROWS: dict[str, dict[str, Row]] = {
    "CP": {
        "uak+": Row(OPCODES["uak+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uasqk+": Row(OPCODES["uasqk+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "ua+": Row(OPCODES["ua+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "ua*": Row(OPCODES["ua*"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uamean": Row(OPCODES["uamean"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uavar": Row(OPCODES["uavar"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uamin": Row(OPCODES["uamin"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uamax": Row(OPCODES["uamax"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uark+": Row(OPCODES["uark+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uarsqk+": Row(OPCODES["uarsqk+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uar+": Row(OPCODES["uar+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uar*": Row(OPCODES["uar*"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uarmean": Row(OPCODES["uarmean"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uarvar": Row(OPCODES["uarvar"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uarmin": Row(OPCODES["uarmin"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uarmax": Row(OPCODES["uarmax"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uack+": Row(OPCODES["uack+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacsqk+": Row(OPCODES["uacsqk+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uac+": Row(OPCODES["uac+"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uac*": Row(OPCODES["uac*"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacmean": Row(OPCODES["uacmean"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacvar": Row(OPCODES["uacvar"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacmin": Row(OPCODES["uacmin"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacmax": Row(OPCODES["uacmax"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uarck+": Row(OPCODES["uarck+"], None, syntax.AGGREGATE_UNARY_CP_34),
        "uarimax": Row(
            OPCODES["uarimax"], syntax.ROW_INDEX_CP_20_AS_AGGREGATE_UNARY, syntax.ROW_INDEX_CP_34_AS_AGGREGATE_UNARY
        ),
        "uarimin": Row(
            OPCODES["uarimin"], syntax.ROW_INDEX_CP_20_AS_AGGREGATE_UNARY, syntax.ROW_INDEX_CP_34_AS_AGGREGATE_UNARY
        ),
        "uatrace": Row(OPCODES["uatrace"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uaktrace": Row(OPCODES["uaktrace"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "tak+*": Row(OPCODES["tak+*"], syntax.AGGREGATE_TERNARY_CP_34, syntax.AGGREGATE_TERNARY_CP_34),
        "tack+*": Row(OPCODES["tack+*"], syntax.AGGREGATE_TERNARY_CP_34, syntax.AGGREGATE_TERNARY_CP_34),
        "+": Row(OPCODES["+"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "-": Row(OPCODES["-"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "*": Row(OPCODES["*"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "/": Row(OPCODES["/"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "%%": Row(OPCODES["%%"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "%/%": Row(OPCODES["%/%"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "^": Row(OPCODES["^"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "1-*": Row(OPCODES["1-*"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "^2": Row(OPCODES["^2"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "*2": Row(OPCODES["*2"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "-nz": Row(OPCODES["-nz"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "min": Row(OPCODES["min"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "max": Row(OPCODES["max"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "==": Row(OPCODES["=="], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "!=": Row(OPCODES["!="], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "<": Row(OPCODES["<"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "<=": Row(OPCODES["<="], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        ">": Row(OPCODES[">"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        ">=": Row(OPCODES[">="], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "&&": Row(OPCODES["&&"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "||": Row(OPCODES["||"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "xor": Row(OPCODES["xor"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "bitwand": Row(OPCODES["bitwAnd"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "bitwor": Row(OPCODES["bitwOr"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "bitwxor": Row(OPCODES["bitwXor"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "bitwshiftl": Row(OPCODES["bitwShiftL"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "bitwshiftr": Row(OPCODES["bitwShiftR"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "log": Row(OPCODES["log"], syntax.LOGARITHM_CP_34_AS_BUILTIN, syntax.LOGARITHM_CP_34_AS_BUILTIN),
        "log_nz": Row(OPCODES["log_nz"], syntax.LOGARITHM_CP_34_AS_BUILTIN, syntax.LOGARITHM_CP_34_AS_BUILTIN),
        "abs": Row(OPCODES["abs"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "sign": Row(OPCODES["sign"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "round": Row(OPCODES["round"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "floor": Row(OPCODES["floor"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "ceil": Row(OPCODES["ceil"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "sqrt": Row(OPCODES["sqrt"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "exp": Row(OPCODES["exp"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "sin": Row(OPCODES["sin"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "cos": Row(OPCODES["cos"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "tan": Row(OPCODES["tan"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "asin": Row(OPCODES["asin"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "acos": Row(OPCODES["acos"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "atan": Row(OPCODES["atan"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "sinh": Row(OPCODES["sinh"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "cosh": Row(OPCODES["cosh"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "tanh": Row(OPCODES["tanh"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "sigmoid": Row(OPCODES["sigmoid"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "!": Row(OPCODES["!"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "sprop": Row(OPCODES["sprop"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "plogp": Row(OPCODES["plogp"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "isna": Row(OPCODES["isna"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "isnan": Row(OPCODES["isnan"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "isinf": Row(OPCODES["isinf"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "+*": Row(OPCODES["+*"], syntax.TERNARY_CP_20, syntax.TERNARY_CP_34),
        "-*": Row(OPCODES["-*"], syntax.TERNARY_CP_20, syntax.TERNARY_CP_34),
        "^0.5": Row(OPCODES["^0.5"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "ifelse": Row(OPCODES["ifelse"], syntax.TERNARY_CP_20, syntax.TERNARY_CP_34),
        "n+": Row(OPCODES["n+"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "nmin": Row(OPCODES["nmin"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "nmax": Row(OPCODES["nmax"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "n*": Row(OPCODES["n*"], None, syntax.NARY_AS_BUILTIN_NARY),
        "outer": Row(OPCODES["outer"], syntax.OUTER_AS_BINARY, syntax.OUTER_AS_BINARY),
        "similar_rows": Row(OPCODES["similar_rows"], syntax.SIMILAR_ROWS_AS_TERNARY, syntax.SIMILAR_ROWS_AS_TERNARY),
        "uaggouterchain": Row(
            OPCODES["uaggouterchain"], syntax.OUTER_CHAIN_AS_UAGG_OUTER_CHAIN, syntax.OUTER_CHAIN_AS_UAGG_OUTER_CHAIN
        ),
        "uacd": Row(OPCODES["uacd"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacdap": Row(OPCODES["uacdap"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "uacdr": Row(OPCODES["uacdr"], None, syntax.AGGREGATE_UNARY_CP_34),
        "uacdc": Row(OPCODES["uacdc"], None, syntax.AGGREGATE_UNARY_CP_34),
        "uacdapr": Row(OPCODES["uacdapr"], None, syntax.AGGREGATE_UNARY_CP_34),
        "uacdapc": Row(OPCODES["uacdapc"], None, syntax.AGGREGATE_UNARY_CP_34),
        "unique": Row(OPCODES["unique"], None, syntax.AGGREGATE_UNARY_CP_34),
        "uniquer": Row(OPCODES["uniquer"], None, syntax.AGGREGATE_UNARY_CP_34),
        "uniquec": Row(OPCODES["uniquec"], None, syntax.AGGREGATE_UNARY_CP_34),
        "union_distinct": Row(OPCODES["union_distinct"], None, syntax.BINARY_CP_34_AS_UNION),
        "ucumk+": Row(OPCODES["ucumk+"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "ucum*": Row(OPCODES["ucum*"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "ucumk+*": Row(OPCODES["ucumk+*"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "ucummin": Row(OPCODES["ucummin"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "ucummax": Row(OPCODES["ucummax"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "urowcumk+": Row(OPCODES["urowcumk+"], None, syntax.UNARY_CP_34),
        "conv2d": Row(OPCODES["conv2d"], syntax.CONVOLUTION_CP_34_AS_DNN, syntax.CONVOLUTION_CP_34_AS_DNN),
        "conv2d_bias_add": Row(
            OPCODES["conv2d_bias_add"], syntax.BIASED_CONVOLUTION_CP_34_AS_DNN, syntax.BIASED_CONVOLUTION_CP_34_AS_DNN
        ),
        "conv2d_backward_filter": Row(
            OPCODES["conv2d_backward_filter"], syntax.CONVOLUTION_CP_34_AS_DNN, syntax.CONVOLUTION_CP_34_AS_DNN
        ),
        "conv2d_backward_data": Row(
            OPCODES["conv2d_backward_data"], syntax.CONVOLUTION_CP_34_AS_DNN, syntax.CONVOLUTION_CP_34_AS_DNN
        ),
        "maxpooling": Row(OPCODES["maxpooling"], syntax.POOLING_CP_34_AS_DNN, syntax.POOLING_CP_34_AS_DNN),
        "avgpooling": Row(OPCODES["avgpooling"], syntax.POOLING_CP_34_AS_DNN, syntax.POOLING_CP_34_AS_DNN),
        "relu_maxpooling": Row(OPCODES["relu_maxpooling"], syntax.POOLING_CP_34_AS_DNN, syntax.POOLING_CP_34_AS_DNN),
        "maxpooling_backward": Row(
            OPCODES["maxpooling_backward"], syntax.CONVOLUTION_CP_34_AS_DNN, syntax.CONVOLUTION_CP_34_AS_DNN
        ),
        "avgpooling_backward": Row(
            OPCODES["avgpooling_backward"], syntax.CONVOLUTION_CP_34_AS_DNN, syntax.CONVOLUTION_CP_34_AS_DNN
        ),
        "relu_maxpooling_backward": Row(
            OPCODES["relu_maxpooling_backward"], syntax.CONVOLUTION_CP_34_AS_DNN, syntax.CONVOLUTION_CP_34_AS_DNN
        ),
        "relu_backward": Row(OPCODES["relu_backward"], syntax.DNN_BINARY_CP_34_AS_DNN, syntax.DNN_BINARY_CP_34_AS_DNN),
        "bias_add": Row(OPCODES["bias_add"], syntax.DNN_BINARY_CP_34_AS_DNN, syntax.DNN_BINARY_CP_34_AS_DNN),
        "bias_multiply": Row(OPCODES["bias_multiply"], syntax.DNN_BINARY_CP_34_AS_DNN, syntax.DNN_BINARY_CP_34_AS_DNN),
        "batch_norm2d": Row(OPCODES["batch_norm2d"], syntax.BATCH_NORM_CP_20_AS_DNN, syntax.BATCH_NORM_CP_34_AS_DNN),
        "batch_norm2d_backward": Row(
            OPCODES["batch_norm2d_backward"],
            syntax.BATCH_NORM_BACKWARD_CP_20_AS_DNN,
            syntax.BATCH_NORM_BACKWARD_CP_34_AS_DNN,
        ),
        "batch_norm2d_test": Row(
            OPCODES["batch_norm2d_test"], syntax.BATCH_NORM_TEST_AS_DNN, syntax.BATCH_NORM_TEST_AS_DNN
        ),
        "batch_norm2d_train": Row(
            OPCODES["batch_norm2d_train"], syntax.BATCH_NORM_TRAIN_AS_DNN, syntax.BATCH_NORM_TRAIN_AS_DNN
        ),
        "lstm": Row(OPCODES["lstm"], None, syntax.LSTM_CP_34_AS_DNN),
        "lstm_backward": Row(OPCODES["lstm_backward"], None, syntax.LSTM_BACKWARD_CP_34_AS_DNN),
        "channel_sums": Row(OPCODES["channel_sums"], syntax.CHANNEL_SUMS_AS_DNN, syntax.CHANNEL_SUMS_AS_DNN),
        "update_nesterov_x": Row(OPCODES["update_nesterov_x"], syntax.NESTEROV_AS_DNN, syntax.NESTEROV_AS_DNN),
        "softmax": Row(OPCODES["softmax"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "swap_axes": Row(OPCODES["swap_axes"], syntax.SWAP_AXES_AS_DNN, syntax.SWAP_AXES_AS_DNN),
        "batch_product": Row(OPCODES["batch_product"], syntax.BATCH_PRODUCT_AS_DNN, syntax.BATCH_PRODUCT_AS_DNN),
        "perceptron_scores": Row(
            OPCODES["perceptron_scores"], syntax.PERCEPTRON_SCORES_AS_DNN, syntax.PERCEPTRON_SCORES_AS_DNN
        ),
        "perceptron_steps": Row(
            OPCODES["perceptron_steps"], syntax.PERCEPTRON_STEPS_AS_DNN, syntax.PERCEPTRON_STEPS_AS_DNN
        ),
        "ridge_rows": Row(
            OPCODES["ridge_rows"], syntax.RIDGE_ROWS_AS_AGGREGATE_BINARY, syntax.RIDGE_ROWS_AS_AGGREGATE_BINARY
        ),
        "descend_nonnegative": Row(
            OPCODES["descend_nonnegative"],
            syntax.DESCEND_NONNEGATIVE_AS_AGGREGATE_BINARY,
            syntax.DESCEND_NONNEGATIVE_AS_AGGREGATE_BINARY,
        ),
        "masked_product": Row(
            OPCODES["masked_product"],
            syntax.MASKED_PRODUCT_AS_AGGREGATE_BINARY,
            syntax.MASKED_PRODUCT_AS_AGGREGATE_BINARY,
        ),
        "largest_products": Row(
            OPCODES["largest_products"],
            syntax.LARGEST_PRODUCTS_AS_MULTI_RETURN_BUILTIN,
            syntax.LARGEST_PRODUCTS_AS_MULTI_RETURN_BUILTIN,
        ),
        "load": Row(OPCODES["load"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "save": Row(OPCODES["save"], syntax.SAVE_AS_PARAMETERIZED_BUILTIN, syntax.SAVE_AS_PARAMETERIZED_BUILTIN),
        "createvar": Row(OPCODES["createvar"], syntax.DECLARE_CP_34_AS_VARIABLE, syntax.DECLARE_CP_34_AS_VARIABLE),
        "read": Row(OPCODES["read"], syntax.READ_SCALAR_AS_VARIABLE, syntax.READ_SCALAR_AS_VARIABLE),
        "write": Row(OPCODES["write"], syntax.WRITE_CP_20_AS_VARIABLE, syntax.WRITE_CP_34_AS_VARIABLE),
        "rmfilevar": Row(OPCODES["rmfilevar"], syntax.REMOVE_FILE_AS_VARIABLE, syntax.REMOVE_FILE_AS_VARIABLE),
        "attachfiletovar": Row(OPCODES["attachfiletovar"], syntax.ATTACH_AS_VARIABLE, syntax.ATTACH_AS_VARIABLE),
        "closefile": Row(
            OPCODES["closefile"], syntax.CLOSE_FILE_CP_34_AS_VARIABLE, syntax.CLOSE_FILE_CP_34_AS_VARIABLE
        ),
        "partition": Row(OPCODES["partition"], syntax.PARTITION, syntax.PARTITION),
        "framecell": Row(
            OPCODES["framecell"], syntax.FRAMECELL_AS_MATRIX_INDEXING, syntax.FRAMECELL_AS_MATRIX_INDEXING
        ),
        "setframecell": Row(
            OPCODES["setframecell"], syntax.SETFRAMECELL_AS_MATRIX_INDEXING, syntax.SETFRAMECELL_AS_MATRIX_INDEXING
        ),
        "frame": Row(OPCODES["frame"], None, syntax.NEW_FRAME_CP_34_AS_RAND),
        "castdtf": Row(OPCODES["castdtf"], syntax.UNARY_CP_34_AS_VARIABLE, syntax.UNARY_CP_34_AS_VARIABLE),
        "cast_as_frame": Row(OPCODES["cast_as_frame"], None, syntax.NAMED_FRAME_AS_VARIABLE),
        "typeof": Row(OPCODES["typeOf"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "detectschema": Row(OPCODES["detectSchema"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "colnames": Row(OPCODES["colnames"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "applyschema": Row(OPCODES["applySchema"], None, syntax.BINARY_CP_34),
        "dropinvalidtype": Row(OPCODES["dropInvalidType"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "dropinvalidlength": Row(OPCODES["dropInvalidLength"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "valueswap": Row(OPCODES["valueSwap"], None, syntax.BINARY_CP_34),
        "freplicate": Row(OPCODES["freplicate"], None, syntax.BINARY_CP_34),
        "_map": Row(OPCODES["_map"], syntax.FRAME_MAP_CP_20_AS_BINARY, syntax.FRAME_MAP_CP_34_AS_TERNARY),
        "dml_map": Row(OPCODES["dml_map"], syntax.FRAME_MAP_CP_20_AS_BINARY, syntax.FRAME_MAP_CP_34_AS_TERNARY),
        "tokenize": Row(OPCODES["tokenize"], None, syntax.PARAMETERIZED_BUILTIN),
        "transformencode": Row(
            OPCODES["transformencode"],
            syntax.ENCODE_CP_20_AS_MULTI_RETURN_PARAMETERIZED_BUILTIN,
            syntax.ENCODE_CP_34_AS_MULTI_RETURN_PARAMETERIZED_BUILTIN,
        ),
        "transformapply": Row(OPCODES["transformapply"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "transformdecode": Row(OPCODES["transformdecode"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "transformcolmap": Row(OPCODES["transformcolmap"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "get_categorical_mask": Row(OPCODES["get_categorical_mask"], None, syntax.BINARY_CP_34),
        "transformmeta": Row(OPCODES["transformmeta"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "rand": Row(OPCODES["rand"], syntax.RAND_CP_34, syntax.RAND_CP_34),
        "sample": Row(OPCODES["sample"], syntax.SAMPLE_AS_RAND, syntax.SAMPLE_AS_RAND),
        "seq": Row(OPCODES["seq"], syntax.SEQUENCE_AS_RAND, syntax.SEQUENCE_AS_RAND),
        "sinit": Row(OPCODES["sinit"], syntax.STRING_INIT, syntax.STRING_INIT),
        "fill": Row(OPCODES["fill"], syntax.FILL_AS_RAND, syntax.FILL_AS_RAND),
        "matrix": Row(OPCODES["matrix"], syntax.FROM_DATA_AS_RAND, syntax.FROM_DATA_AS_RAND),
        "connected_components": Row(OPCODES["connected_components"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "shortest_paths": Row(
            OPCODES["shortest_paths"], syntax.SHORTEST_PATHS_AS_TERNARY, syntax.SHORTEST_PATHS_AS_TERNARY
        ),
        "random_walks": Row(OPCODES["random_walks"], syntax.RANDOM_WALKS_AS_TERNARY, syntax.RANDOM_WALKS_AS_TERNARY),
        "skip_gram": Row(
            OPCODES["skip_gram"], syntax.SKIP_GRAM_AS_MULTI_RETURN_BUILTIN, syntax.SKIP_GRAM_AS_MULTI_RETURN_BUILTIN
        ),
        "stable_matching": Row(
            OPCODES["stable_matching"], syntax.STABLE_MATCHING_AS_TERNARY, syntax.STABLE_MATCHING_AS_TERNARY
        ),
        "warp": Row(OPCODES["warp"], syntax.WARP_AS_REORG, syntax.WARP_AS_REORG),
        "rightindex": Row(
            OPCODES["rightIndex"],
            syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING,
            syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING,
        ),
        "leftindex": Row(
            OPCODES["leftIndex"], syntax.LEFT_INDEX_CP_34_AS_MATRIX_INDEXING, syntax.LEFT_INDEX_CP_34_AS_MATRIX_INDEXING
        ),
        "cell": Row(OPCODES["cell"], syntax.CELL_AS_MATRIX_INDEXING, syntax.CELL_AS_MATRIX_INDEXING),
        "setcell": Row(OPCODES["setcell"], syntax.SETCELL_AS_MATRIX_INDEXING, syntax.SETCELL_AS_MATRIX_INDEXING),
        "nrow": Row(OPCODES["nrow"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "ncol": Row(OPCODES["ncol"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "length": Row(OPCODES["length"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "is_distributed": Row(OPCODES["is_distributed"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "is_federated": Row(OPCODES["is_federated"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "keeps_rows": Row(OPCODES["keeps_rows"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "is_sparse": Row(OPCODES["is_sparse"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "append": Row(OPCODES["append"], syntax.APPEND_CP_34, syntax.APPEND_CP_34),
        "cbind": Row(OPCODES["cbind"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "rbind": Row(OPCODES["rbind"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "list": Row(OPCODES["list"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "nvlist": Row(OPCODES["nvlist"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "push": Row(OPCODES["push"], syntax.PUSH_AS_APPEND, syntax.PUSH_AS_APPEND),
        "remove": Row(OPCODES["remove"], syntax.REMOVE_AS_APPEND, syntax.REMOVE_AS_APPEND),
        "solve": Row(OPCODES["solve"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "inverse": Row(OPCODES["inverse"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "cholesky": Row(OPCODES["cholesky"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "det": Row(OPCODES["det"], None, syntax.UNARY_CP_34),
        "sqrt_matrix_java": Row(OPCODES["sqrt_matrix_java"], None, syntax.UNARY_CP_34),
        "sqrtm": Row(OPCODES["sqrtm"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "eigen": Row(
            OPCODES["eigen"],
            syntax.TWO_RESULTS_CP_20_AS_MULTI_RETURN_BUILTIN,
            syntax.TWO_RESULTS_CP_34_AS_MULTI_RETURN_BUILTIN,
        ),
        "qr": Row(
            OPCODES["qr"],
            syntax.TWO_RESULTS_CP_20_AS_MULTI_RETURN_BUILTIN,
            syntax.TWO_RESULTS_CP_34_AS_MULTI_RETURN_BUILTIN,
        ),
        "lu": Row(
            OPCODES["lu"],
            syntax.THREE_RESULTS_CP_20_AS_MULTI_RETURN_BUILTIN,
            syntax.THREE_RESULTS_CP_34_AS_MULTI_RETURN_BUILTIN,
        ),
        "svd": Row(
            OPCODES["svd"],
            syntax.THREE_RESULTS_CP_20_AS_MULTI_RETURN_BUILTIN,
            syntax.THREE_RESULTS_CP_34_AS_MULTI_RETURN_BUILTIN,
        ),
        "fft": Row(OPCODES["fft"], None, syntax.COMPLEX_TRANSFORM_AS_MULTI_RETURN_BUILTIN),
        "fft_linearized": Row(OPCODES["fft_linearized"], None, syntax.COMPLEX_TRANSFORM_AS_MULTI_RETURN_BUILTIN),
        "ifft": Row(OPCODES["ifft"], None, syntax.COMPLEX_TRANSFORM_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN),
        "ifft_linearized": Row(
            OPCODES["ifft_linearized"], None, syntax.COMPLEX_TRANSFORM_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN
        ),
        "stft": Row(OPCODES["stft"], None, syntax.SHORT_TIME_TRANSFORM_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN),
        "rcm": Row(OPCODES["rcm"], None, syntax.CLASS_MEET_AS_MULTI_RETURN_COMPLEX_MATRIX_BUILTIN),
        "nearest": Row(
            OPCODES["nearest"], syntax.NEAREST_AS_MULTI_RETURN_BUILTIN, syntax.NEAREST_AS_MULTI_RETURN_BUILTIN
        ),
        "count_within": Row(
            OPCODES["count_within"], syntax.COUNT_WITHIN_AS_QUATERNARY, syntax.COUNT_WITHIN_AS_QUATERNARY
        ),
        "first_within": Row(OPCODES["first_within"], syntax.FIRST_WITHIN_AS_TERNARY, syntax.FIRST_WITHIN_AS_TERNARY),
        "link_within": Row(OPCODES["link_within"], syntax.LINK_WITHIN_AS_BINARY, syntax.LINK_WITHIN_AS_BINARY),
        "distances": Row(OPCODES["distances"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "rows_at": Row(OPCODES["rows_at"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "matrix_profile": Row(
            OPCODES["matrix_profile"],
            syntax.MATRIX_PROFILE_AS_MULTI_RETURN_BUILTIN,
            syntax.MATRIX_PROFILE_AS_MULTI_RETURN_BUILTIN,
        ),
        "closest_centroid": Row(
            OPCODES["closest_centroid"], syntax.CLOSEST_CENTROID_AS_BINARY, syntax.CLOSEST_CENTROID_AS_BINARY
        ),
        "spread_out": Row(OPCODES["spread_out"], syntax.SPREAD_OUT_AS_BINARY, syntax.SPREAD_OUT_AS_BINARY),
        "lloyd": Row(OPCODES["lloyd"], syntax.LLOYD_AS_MULTI_RETURN_BUILTIN, syntax.LLOYD_AS_MULTI_RETURN_BUILTIN),
        "precision_factors": Row(OPCODES["precision_factors"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "tsne_exact": Row(OPCODES["tsne_exact"], syntax.EMBEDDING_AS_TERNARY, syntax.EMBEDDING_AS_TERNARY),
        "tsne_barnes_hut": Row(OPCODES["tsne_barnes_hut"], syntax.EMBEDDING_AS_TERNARY, syntax.EMBEDDING_AS_TERNARY),
        "stays_on_cpu": Row(OPCODES["stays_on_cpu"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "colquantiles": Row(
            OPCODES["colquantiles"], syntax.COLUMN_QUANTILES_AS_Q_PICK, syntax.COLUMN_QUANTILES_AS_Q_PICK
        ),
        "colmodes": Row(
            OPCODES["colmodes"], syntax.COLUMN_MODES_AS_AGGREGATE_UNARY, syntax.COLUMN_MODES_AS_AGGREGATE_UNARY
        ),
        "colcounts": Row(
            OPCODES["colcounts"], syntax.COLUMN_COUNTS_AS_AGGREGATE_UNARY, syntax.COLUMN_COUNTS_AS_AGGREGATE_UNARY
        ),
        "collookup": Row(OPCODES["collookup"], syntax.COLUMN_LOOKUP_AS_BINARY, syntax.COLUMN_LOOKUP_AS_BINARY),
        "carry": Row(OPCODES["carry"], syntax.CARRY_AS_BINARY, syntax.CARRY_AS_BINARY),
        "print": Row(OPCODES["print"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "printf": Row(OPCODES["printf"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "tostring": Row(OPCODES["toString"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "ba+*": Row(
            OPCODES["ba+*"], syntax.PRODUCT_CP_34_AS_AGGREGATE_BINARY, syntax.PRODUCT_CP_34_AS_AGGREGATE_BINARY
        ),
        "tsmm": Row(OPCODES["tsmm"], syntax.SELF_PRODUCT_CP_34_AS_MMTSJ, syntax.SELF_PRODUCT_CP_34_AS_MMTSJ),
        "mmchain": Row(OPCODES["mmchain"], syntax.CHAIN_CP_34_AS_MM_CHAIN, syntax.CHAIN_CP_34_AS_MM_CHAIN),
        "r'": Row(OPCODES["r'"], syntax.UNARY_CP_34_AS_REORG, syntax.UNARY_CP_34_AS_REORG),
        "join": Row(OPCODES["join"], syntax.JOIN_AS_QUATERNARY, syntax.JOIN_AS_QUATERNARY),
        "group_rows": Row(OPCODES["group_rows"], syntax.GROUP_ROWS_AS_BINARY, syntax.GROUP_ROWS_AS_BINARY),
        "combine_sets": Row(OPCODES["combine_sets"], syntax.COMBINE_SETS_AS_TERNARY, syntax.COMBINE_SETS_AS_TERNARY),
        "sort_frame": Row(OPCODES["sort_frame"], syntax.SORT_FRAME_AS_TERNARY, syntax.SORT_FRAME_AS_TERNARY),
        "rev": Row(OPCODES["rev"], syntax.UNARY_CP_34_AS_REORG, syntax.UNARY_CP_34_AS_REORG),
        "rdiag": Row(OPCODES["rdiag"], syntax.UNARY_CP_34_AS_REORG, syntax.UNARY_CP_34_AS_REORG),
        "roll": Row(OPCODES["roll"], None, syntax.ROLL_CP_34_AS_REORG),
        "rsort": Row(OPCODES["rsort"], syntax.SORT_CP_34_AS_REORG, syntax.SORT_CP_34_AS_REORG),
        "rshape": Row(OPCODES["rshape"], syntax.RESHAPE_CP_34, syntax.RESHAPE_CP_34),
        "ctable": Row(OPCODES["ctable"], syntax.TABLE_CP_20_AS_CTABLE, syntax.TABLE_CP_34_AS_CTABLE),
        "ctableexpand": Row(OPCODES["ctableexpand"], syntax.TABLE_CP_20_AS_CTABLE, syntax.TABLE_CP_34_AS_CTABLE),
        "rmempty": Row(OPCODES["rmempty"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "replace": Row(OPCODES["replace"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "rexpand": Row(OPCODES["rexpand"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "lowertri": Row(OPCODES["lowertri"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "uppertri": Row(OPCODES["uppertri"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "contains": Row(OPCODES["contains"], None, syntax.PARAMETERIZED_BUILTIN),
        "linear_filter": Row(
            OPCODES["linear_filter"], syntax.LINEAR_FILTER_AS_TERNARY, syntax.LINEAR_FILTER_AS_TERNARY
        ),
        "lagged": Row(OPCODES["lagged"], syntax.LAGGED_AS_BINARY, syntax.LAGGED_AS_BINARY),
        "solve_tridiagonal": Row(
            OPCODES["solve_tridiagonal"], syntax.SOLVE_TRIDIAGONAL_AS_TERNARY, syntax.SOLVE_TRIDIAGONAL_AS_TERNARY
        ),
        "risk_sets": Row(
            OPCODES["risk_sets"], syntax.RISK_SETS_AS_MULTI_RETURN_BUILTIN, syntax.RISK_SETS_AS_MULTI_RETURN_BUILTIN
        ),
        "compress": Row(
            OPCODES["compress"], syntax.COMPRESS_CP_34_AS_COMPRESSION, syntax.COMPRESS_CP_34_AS_COMPRESSION
        ),
        "decompress": Row(OPCODES["decompress"], None, syntax.UNARY_CP_34_AS_DE_COMPRESSION),
        "quantize_compress": Row(OPCODES["quantize_compress"], None, syntax.BINARY_CP_34_AS_QUANTIZE_COMPRESSION),
        "sql": Row(OPCODES["sql"], syntax.SQL, syntax.SQL),
        "lineage": Row(OPCODES["lineage"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "autodiff": Row(OPCODES["autoDiff"], None, syntax.PARAMETERIZED_BUILTIN),
        "plan_seed": Row(OPCODES["plan_seed"], syntax.ASSIGN_AS_VARIABLE, syntax.ASSIGN_AS_VARIABLE),
        "embedded_matrix": Row(OPCODES["embedded_matrix"], syntax.TERNARY_CP_20_AS_RAND, syntax.TERNARY_CP_34_AS_RAND),
        "paramserv": Row(
            OPCODES["paramserv"], syntax.TRAINING_AS_PARAMETERIZED_BUILTIN, syntax.TRAINING_AS_PARAMETERIZED_BUILTIN
        ),
        "uapartial": Row(
            OPCODES["uapartial"],
            syntax.PARTIAL_AGGREGATE_AS_AGGREGATE_UNARY,
            syntax.PARTIAL_AGGREGATE_AS_AGGREGATE_UNARY,
        ),
        "qrank": Row(OPCODES["qrank"], syntax.BINARY_CP_20_AS_Q_PICK, syntax.BINARY_CP_34_AS_Q_PICK),
        "rowsat": Row(OPCODES["rowsat"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "wordcounts": Row(OPCODES["wordcounts"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "coltotal": Row(OPCODES["coltotal"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "colheader": Row(OPCODES["colheader"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "colmarks": Row(OPCODES["colmarks"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "colwiden": Row(OPCODES["colwiden"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "cm": Row(OPCODES["cm"], syntax.CENTRAL_MOMENT_CP_20, syntax.CENTRAL_MOMENT_CP_34),
        "cov": Row(OPCODES["cov"], syntax.COVARIANCE_CP_20, syntax.COVARIANCE_CP_34),
        "qsort": Row(OPCODES["qsort"], syntax.Q_SORT_CP_20, syntax.Q_SORT_CP_34),
        "qpick": Row(OPCODES["qpick"], syntax.Q_PICK_CP_34, syntax.Q_PICK_CP_34),
        "quantile": Row(OPCODES["quantile"], syntax.QUANTILE_AS_Q_PICK, syntax.QUANTILE_AS_Q_PICK),
        "median": Row(OPCODES["median"], syntax.Q_SORT_CP_20_AS_Q_PICK, syntax.Q_SORT_CP_34_AS_Q_PICK),
        "iqm": Row(OPCODES["iqm"], syntax.Q_SORT_CP_20_AS_Q_PICK, syntax.Q_SORT_CP_34_AS_Q_PICK),
        "dense_rank": Row(
            OPCODES["dense_rank"], syntax.DENSE_RANK_AS_MULTI_RETURN_BUILTIN, syntax.DENSE_RANK_AS_MULTI_RETURN_BUILTIN
        ),
        "mann_whitney": Row(OPCODES["mann_whitney"], syntax.MANN_WHITNEY_AS_BINARY, syntax.MANN_WHITNEY_AS_BINARY),
        "groupedagg": Row(OPCODES["groupedagg"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "cdf": Row(OPCODES["cdf"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "invcdf": Row(OPCODES["invcdf"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "word_edits": Row(OPCODES["word_edits"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "edit_distances": Row(
            OPCODES["edit_distances"], syntax.EDIT_DISTANCES_AS_TERNARY, syntax.EDIT_DISTANCES_AS_TERNARY
        ),
        "replace_words": Row(
            OPCODES["replace_words"], syntax.REPLACE_WORDS_AS_TERNARY, syntax.REPLACE_WORDS_AS_TERNARY
        ),
        "grow_trees": Row(
            OPCODES["grow_trees"], syntax.GROW_TREES_AS_MULTI_RETURN_BUILTIN, syntax.GROW_TREES_AS_MULTI_RETURN_BUILTIN
        ),
        "boost_trees": Row(
            OPCODES["boost_trees"], syntax.BOOST_TREES_AS_BUILTIN_NARY, syntax.BOOST_TREES_AS_BUILTIN_NARY
        ),
        "predict_trees": Row(
            OPCODES["predict_trees"], syntax.PREDICT_TREES_AS_BUILTIN_NARY, syntax.PREDICT_TREES_AS_BUILTIN_NARY
        ),
        "link_trees": Row(
            OPCODES["link_trees"], syntax.LINK_TREES_AS_MULTI_RETURN_BUILTIN, syntax.LINK_TREES_AS_MULTI_RETURN_BUILTIN
        ),
        "predict_boosted": Row(
            OPCODES["predict_boosted"], syntax.PREDICT_BOOSTED_AS_BUILTIN_NARY, syntax.PREDICT_BOOSTED_AS_BUILTIN_NARY
        ),
        "top_slices": Row(
            OPCODES["top_slices"], syntax.TOP_SLICES_AS_MULTI_RETURN_BUILTIN, syntax.TOP_SLICES_AS_MULTI_RETURN_BUILTIN
        ),
        "with_first": Row(OPCODES["with_first"], syntax.BINARY_CP_20, syntax.BINARY_CP_34),
        "assignvar": Row(OPCODES["assignvar"], syntax.ASSIGN_AS_VARIABLE, syntax.ASSIGN_AS_VARIABLE),
        "cpvar": Row(OPCODES["cpvar"], syntax.COPY_AS_VARIABLE, syntax.COPY_AS_VARIABLE),
        "mvvar": Row(OPCODES["mvvar"], syntax.MOVE_CP_34_AS_VARIABLE, syntax.MOVE_CP_34_AS_VARIABLE),
        "rmvar": Row(OPCODES["rmvar"], syntax.VARIABLES_AS_VARIABLE, syntax.VARIABLES_AS_VARIABLE),
        "exists": Row(OPCODES["exists"], syntax.AGGREGATE_UNARY_CP_34, syntax.AGGREGATE_UNARY_CP_34),
        "castdts": Row(OPCODES["castdts"], syntax.UNARY_CP_34_AS_VARIABLE, syntax.UNARY_CP_34_AS_VARIABLE),
        "castdtm": Row(OPCODES["castdtm"], syntax.UNARY_CP_34_AS_VARIABLE, syntax.UNARY_CP_34_AS_VARIABLE),
        "castdtl": Row(OPCODES["castdtl"], None, syntax.UNARY_CP_34_AS_VARIABLE),
        "castvtd": Row(OPCODES["castvtd"], syntax.UNARY_CP_34_AS_VARIABLE, syntax.UNARY_CP_34_AS_VARIABLE),
        "castvti": Row(OPCODES["castvti"], syntax.UNARY_CP_34_AS_VARIABLE, syntax.UNARY_CP_34_AS_VARIABLE),
        "castvtb": Row(OPCODES["castvtb"], syntax.UNARY_CP_34_AS_VARIABLE, syntax.UNARY_CP_34_AS_VARIABLE),
        "fcall": Row(OPCODES["fcall"], syntax.F_CALL, syntax.F_CALL),
        "eval": Row(OPCODES["eval"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "defer": Row(OPCODES["defer"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "select": Row(
            OPCODES["select"], syntax.BINARY_CP_20_AS_AGGREGATE_BINARY, syntax.BINARY_CP_34_AS_AGGREGATE_BINARY
        ),
        "time": Row(OPCODES["time"], syntax.TIME_AS_RAND, syntax.TIME_AS_RAND),
        "stop": Row(OPCODES["stop"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "assert": Row(OPCODES["assert"], syntax.UNARY_CP_34, syntax.UNARY_CP_34),
        "spoof": Row(OPCODES["spoof"], syntax.SPOOF_CP_20_AS_SPOOF_FUSED, syntax.SPOOF_CP_34_AS_SPOOF_FUSED),
        "tee": Row(OPCODES["tee"], None, syntax.UNARY_CP_34_AS_TEE),
        "prefetch": Row(OPCODES["prefetch"], None, syntax.UNARY_CP_34_AS_PREFETCH),
        "local": Row(OPCODES["local"], None, syntax.UNARY_CP_34_AS_LOCAL),
        "broadcast": Row(OPCODES["broadcast"], None, syntax.UNARY_CP_34_AS_BROADCAST),
        "trigremote": Row(OPCODES["trigremote"], None, syntax.UNARY_CP_34_AS_TRIG_REMOTE),
        "_evict": Row(OPCODES["_evict"], None, syntax.UNARY_CP_34_AS_EVICT_LINEAGE_CACHE),
        "wsloss": Row(OPCODES["wsloss"], syntax.WEIGHTED_CP_34_AS_QUATERNARY, syntax.WEIGHTED_CP_34_AS_QUATERNARY),
        "wdivmm": Row(OPCODES["wdivmm"], syntax.WEIGHTED_CP_34_AS_QUATERNARY, syntax.WEIGHTED_CP_34_AS_QUATERNARY),
        "wcemm": Row(OPCODES["wcemm"], syntax.WEIGHTED_CP_34_AS_QUATERNARY, syntax.WEIGHTED_CP_34_AS_QUATERNARY),
        "wsigmoid": Row(
            OPCODES["wsigmoid"],
            syntax.WEIGHTED_SIGMOID_CP_34_AS_QUATERNARY,
            syntax.WEIGHTED_SIGMOID_CP_34_AS_QUATERNARY,
        ),
        "wumm": Row(
            OPCODES["wumm"], syntax.WEIGHTED_UNARY_CP_34_AS_QUATERNARY, syntax.WEIGHTED_UNARY_CP_34_AS_QUATERNARY
        ),
        "pmm": Row(OPCODES["pmm"], syntax.PERMUTATION_CP_34_AS_PMMJ, syntax.PERMUTATION_CP_34_AS_PMMJ),
        "einsum": Row(OPCODES["einsum"], None, syntax.NARY_AS_BUILTIN_NARY),
    },
    "CP_FILE": {
        "rightindex": Row(
            OPCODES["rightIndex"],
            syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING,
            syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING,
        ),
    },
    "SPARK": {
        "uak+": Row(OPCODES["uak+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uasqk+": Row(OPCODES["uasqk+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "ua+": Row(OPCODES["ua+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "ua*": Row(OPCODES["ua*"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uamean": Row(OPCODES["uamean"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uavar": Row(OPCODES["uavar"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uamin": Row(OPCODES["uamin"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uamax": Row(OPCODES["uamax"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uark+": Row(OPCODES["uark+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uarsqk+": Row(OPCODES["uarsqk+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uar+": Row(OPCODES["uar+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uar*": Row(OPCODES["uar*"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uarmean": Row(OPCODES["uarmean"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uarvar": Row(OPCODES["uarvar"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uarmin": Row(OPCODES["uarmin"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uarmax": Row(OPCODES["uarmax"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uack+": Row(OPCODES["uack+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uacsqk+": Row(OPCODES["uacsqk+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uac+": Row(OPCODES["uac+"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uac*": Row(OPCODES["uac*"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uacmean": Row(OPCODES["uacmean"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uacvar": Row(OPCODES["uacvar"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uacmin": Row(OPCODES["uacmin"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uacmax": Row(OPCODES["uacmax"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uarimax": Row(
            OPCODES["uarimax"],
            syntax.ROW_INDEX_SPARK_34_AS_AGGREGATE_UNARY,
            syntax.ROW_INDEX_SPARK_34_AS_AGGREGATE_UNARY,
        ),
        "uarimin": Row(
            OPCODES["uarimin"],
            syntax.ROW_INDEX_SPARK_34_AS_AGGREGATE_UNARY,
            syntax.ROW_INDEX_SPARK_34_AS_AGGREGATE_UNARY,
        ),
        "uatrace": Row(OPCODES["uatrace"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "uaktrace": Row(OPCODES["uaktrace"], syntax.AGGREGATE_UNARY_SPARK_34, syntax.AGGREGATE_UNARY_SPARK_34),
        "tak+*": Row(OPCODES["tak+*"], syntax.AGGREGATE_TERNARY_CP_FILE_34, syntax.AGGREGATE_TERNARY_CP_FILE_34),
        "tack+*": Row(OPCODES["tack+*"], syntax.AGGREGATE_TERNARY_CP_FILE_34, syntax.AGGREGATE_TERNARY_CP_FILE_34),
        "+": Row(OPCODES["+"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "-": Row(OPCODES["-"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "*": Row(OPCODES["*"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "/": Row(OPCODES["/"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "%%": Row(OPCODES["%%"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "%/%": Row(OPCODES["%/%"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "^": Row(OPCODES["^"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "1-*": Row(OPCODES["1-*"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "^2": Row(OPCODES["^2"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "*2": Row(OPCODES["*2"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "-nz": Row(OPCODES["-nz"], None, syntax.BINARY_CP_20),
        "min": Row(OPCODES["min"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "max": Row(OPCODES["max"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "==": Row(OPCODES["=="], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "!=": Row(OPCODES["!="], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "<": Row(OPCODES["<"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "<=": Row(OPCODES["<="], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        ">": Row(OPCODES[">"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        ">=": Row(OPCODES[">="], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "&&": Row(OPCODES["&&"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "||": Row(OPCODES["||"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "xor": Row(OPCODES["xor"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "bitwand": Row(OPCODES["bitwAnd"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "bitwor": Row(OPCODES["bitwOr"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "bitwxor": Row(OPCODES["bitwXor"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "bitwshiftl": Row(OPCODES["bitwShiftL"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "bitwshiftr": Row(OPCODES["bitwShiftR"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "log": Row(OPCODES["log"], syntax.LOGARITHM_SPARK_34_AS_BUILTIN, syntax.LOGARITHM_SPARK_34_AS_BUILTIN),
        "log_nz": Row(OPCODES["log_nz"], syntax.LOGARITHM_SPARK_34_AS_BUILTIN, syntax.LOGARITHM_SPARK_34_AS_BUILTIN),
        "abs": Row(OPCODES["abs"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "sign": Row(OPCODES["sign"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "round": Row(OPCODES["round"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "floor": Row(OPCODES["floor"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "ceil": Row(OPCODES["ceil"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "sqrt": Row(OPCODES["sqrt"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "exp": Row(OPCODES["exp"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "sin": Row(OPCODES["sin"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "cos": Row(OPCODES["cos"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "tan": Row(OPCODES["tan"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "asin": Row(OPCODES["asin"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "acos": Row(OPCODES["acos"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "atan": Row(OPCODES["atan"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "sinh": Row(OPCODES["sinh"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "cosh": Row(OPCODES["cosh"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "tanh": Row(OPCODES["tanh"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "sigmoid": Row(OPCODES["sigmoid"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "!": Row(OPCODES["!"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "sprop": Row(OPCODES["sprop"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "plogp": Row(OPCODES["plogp"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "isna": Row(OPCODES["isna"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "isnan": Row(OPCODES["isnan"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "isinf": Row(OPCODES["isinf"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "+*": Row(OPCODES["+*"], syntax.TERNARY_CP_20, syntax.TERNARY_CP_20),
        "-*": Row(OPCODES["-*"], syntax.TERNARY_CP_20, syntax.TERNARY_CP_20),
        "ifelse": Row(OPCODES["ifelse"], syntax.TERNARY_CP_20, syntax.TERNARY_CP_20),
        "n+": Row(OPCODES["n+"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "nmin": Row(OPCODES["nmin"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "nmax": Row(OPCODES["nmax"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "n*": Row(OPCODES["n*"], None, syntax.NARY_AS_BUILTIN_NARY),
        "uaggouterchain": Row(
            OPCODES["uaggouterchain"], syntax.OUTER_CHAIN_AS_UAGG_OUTER_CHAIN, syntax.OUTER_CHAIN_AS_UAGG_OUTER_CHAIN
        ),
        "uacd": Row(OPCODES["uacd"], None, syntax.AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH),
        "uacdap": Row(OPCODES["uacdap"], None, syntax.AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH),
        "uacdr": Row(OPCODES["uacdr"], None, syntax.AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH),
        "uacdc": Row(OPCODES["uacdc"], None, syntax.AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH),
        "uacdapr": Row(OPCODES["uacdapr"], None, syntax.AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH),
        "uacdapc": Row(OPCODES["uacdapc"], None, syntax.AGGREGATE_UNARY_SPARK_34_AS_AGGREGATE_UNARY_SKETCH),
        "urowcumk+": Row(OPCODES["urowcumk+"], None, syntax.UNARY_CP_FILE_34),
        "map+": Row(OPCODES["map+"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map-": Row(OPCODES["map-"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map*": Row(OPCODES["map*"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map/": Row(OPCODES["map/"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map%%": Row(OPCODES["map%%"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map%/%": Row(OPCODES["map%/%"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map^": Row(OPCODES["map^"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map1-*": Row(OPCODES["map1-*"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapmin": Row(OPCODES["mapmin"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapmax": Row(OPCODES["mapmax"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map==": Row(OPCODES["map=="], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map!=": Row(OPCODES["map!="], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map<": Row(OPCODES["map<"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map<=": Row(OPCODES["map<="], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map>": Row(OPCODES["map>"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map>=": Row(OPCODES["map>="], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map&&": Row(OPCODES["map&&"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map||": Row(OPCODES["map||"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapxor": Row(OPCODES["mapxor"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapbitwand": Row(OPCODES["mapbitwAnd"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapbitwor": Row(OPCODES["mapbitwOr"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapbitwxor": Row(OPCODES["mapbitwXor"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapbitwshiftl": Row(OPCODES["mapbitwShiftL"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "mapbitwshiftr": Row(OPCODES["mapbitwShiftR"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY),
        "map+*": Row(OPCODES["map+*"], syntax.TERNARY_CP_20_AS_BINARY, syntax.TERNARY_CP_20_AS_BINARY),
        "map-*": Row(OPCODES["map-*"], syntax.TERNARY_CP_20_AS_BINARY, syntax.TERNARY_CP_20_AS_BINARY),
        "mapdropinvalidlength": Row(
            OPCODES["mapdropInvalidLength"], syntax.MAP_BINARY_AS_BINARY, syntax.MAP_BINARY_AS_BINARY
        ),
        "mapleftindex": Row(
            OPCODES["mapLeftIndex"],
            syntax.LEFT_INDEX_SPARK_34_AS_MATRIX_INDEXING,
            syntax.LEFT_INDEX_SPARK_34_AS_MATRIX_INDEXING,
        ),
        "mapmm": Row(OPCODES["mapmm"], syntax.MAP_PRODUCT_CP_34_AS_MAPMM, syntax.MAP_PRODUCT_CP_34_AS_MAPMM),
        "cpmm": Row(OPCODES["cpmm"], syntax.CROSS_PRODUCT_AS_CPMM, syntax.CROSS_PRODUCT_AS_CPMM),
        "rmm": Row(OPCODES["rmm"], syntax.BINARY_CP_20_AS_RMM, syntax.BINARY_CP_20_AS_RMM),
        "pmapmm": Row(OPCODES["pmapmm"], syntax.BINARY_CP_20_AS_PMAPMM, syntax.BINARY_CP_20_AS_PMAPMM),
        "zipmm": Row(OPCODES["zipmm"], syntax.ZIP_PRODUCT_AS_ZIPMM, syntax.ZIP_PRODUCT_AS_ZIPMM),
        "tsmm2": Row(
            OPCODES["tsmm2"], syntax.SELF_PRODUCT_CP_FILE_34_AS_TSMM2, syntax.SELF_PRODUCT_CP_FILE_34_AS_TSMM2
        ),
        "mapmmchain": Row(
            OPCODES["mapmmchain"], syntax.CHAIN_CP_FILE_34_AS_MAPMMCHAIN, syntax.CHAIN_CP_FILE_34_AS_MAPMMCHAIN
        ),
        "mappend": Row(OPCODES["mappend"], syntax.APPEND_CP_34_AS_M_APPEND, syntax.APPEND_CP_34_AS_M_APPEND),
        "galignedappend": Row(
            OPCODES["galignedappend"], syntax.APPEND_CP_34_AS_G_ALIGNED_APPEND, syntax.APPEND_CP_34_AS_G_ALIGNED_APPEND
        ),
        "rappend": Row(OPCODES["rappend"], syntax.REDUCE_APPEND_AS_R_APPEND, syntax.REDUCE_APPEND_AS_R_APPEND),
        "gappend": Row(OPCODES["gappend"], syntax.GENERAL_APPEND_AS_G_APPEND, syntax.GENERAL_APPEND_AS_G_APPEND),
        "mapgroupedagg": Row(
            OPCODES["mapgroupedagg"],
            syntax.MAP_GROUPED_AS_PARAMETERIZED_BUILTIN,
            syntax.MAP_GROUPED_AS_PARAMETERIZED_BUILTIN,
        ),
        "mapwsloss": Row(
            OPCODES["mapwsloss"], syntax.WEIGHTED_SPARK_34_AS_QUATERNARY, syntax.WEIGHTED_SPARK_34_AS_QUATERNARY
        ),
        "mapwdivmm": Row(
            OPCODES["mapwdivmm"], syntax.WEIGHTED_SPARK_34_AS_QUATERNARY, syntax.WEIGHTED_SPARK_34_AS_QUATERNARY
        ),
        "mapwcemm": Row(
            OPCODES["mapwcemm"], syntax.WEIGHTED_SPARK_34_AS_QUATERNARY, syntax.WEIGHTED_SPARK_34_AS_QUATERNARY
        ),
        "redwsloss": Row(
            OPCODES["redwsloss"], syntax.WEIGHTED_SPARK_34_AS_QUATERNARY, syntax.WEIGHTED_SPARK_34_AS_QUATERNARY
        ),
        "redwdivmm": Row(
            OPCODES["redwdivmm"], syntax.WEIGHTED_SPARK_34_AS_QUATERNARY, syntax.WEIGHTED_SPARK_34_AS_QUATERNARY
        ),
        "redwcemm": Row(
            OPCODES["redwcemm"], syntax.WEIGHTED_SPARK_34_AS_QUATERNARY, syntax.WEIGHTED_SPARK_34_AS_QUATERNARY
        ),
        "mapwsigmoid": Row(
            OPCODES["mapwsigmoid"],
            syntax.WEIGHTED_SIGMOID_SPARK_34_AS_QUATERNARY,
            syntax.WEIGHTED_SIGMOID_SPARK_34_AS_QUATERNARY,
        ),
        "redwsigmoid": Row(
            OPCODES["redwsigmoid"],
            syntax.WEIGHTED_SIGMOID_SPARK_34_AS_QUATERNARY,
            syntax.WEIGHTED_SIGMOID_SPARK_34_AS_QUATERNARY,
        ),
        "mapwumm": Row(
            OPCODES["mapwumm"],
            syntax.WEIGHTED_UNARY_SPARK_34_AS_QUATERNARY,
            syntax.WEIGHTED_UNARY_SPARK_34_AS_QUATERNARY,
        ),
        "redwumm": Row(
            OPCODES["redwumm"],
            syntax.WEIGHTED_UNARY_SPARK_34_AS_QUATERNARY,
            syntax.WEIGHTED_UNARY_SPARK_34_AS_QUATERNARY,
        ),
        "ucumack+": Row(
            OPCODES["ucumack+"],
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
        ),
        "ucumac*": Row(
            OPCODES["ucumac*"], syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE, syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE
        ),
        "ucumac+*": Row(
            OPCODES["ucumac+*"],
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
        ),
        "ucumacmin": Row(
            OPCODES["ucumacmin"],
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
        ),
        "ucumacmax": Row(
            OPCODES["ucumacmax"],
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
            syntax.UNARY_CP_FILE_34_AS_CUMSUM_AGGREGATE,
        ),
        "bcumoffk+": Row(
            OPCODES["bcumoffk+"], syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET, syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET
        ),
        "bcumoff*": Row(
            OPCODES["bcumoff*"], syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET, syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET
        ),
        "bcumoff+*": Row(
            OPCODES["bcumoff+*"], syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET, syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET
        ),
        "bcumoffmin": Row(
            OPCODES["bcumoffmin"], syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET, syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET
        ),
        "bcumoffmax": Row(
            OPCODES["bcumoffmax"], syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET, syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET
        ),
        "browcumoffk+": Row(OPCODES["browcumoffk+"], None, syntax.CUMULATIVE_OFFSET_AS_CUMSUM_OFFSET),
        "binuaggchain": Row(
            OPCODES["binuaggchain"],
            syntax.BINARY_AGGREGATE_CHAIN_AS_BIN_UAGG_CHAIN,
            syntax.BINARY_AGGREGATE_CHAIN_AS_BIN_UAGG_CHAIN,
        ),
        "rblk": Row(OPCODES["rblk"], syntax.REBLOCK, syntax.REBLOCK),
        "csvrblk": Row(OPCODES["csvrblk"], syntax.CSV_REBLOCK_AS_CSV_REBLOCK, syntax.CSV_REBLOCK_AS_CSV_REBLOCK),
        "libsvmrblk": Row(OPCODES["libsvmrblk"], None, syntax.LIBSVM_REBLOCK_AS_LIBSVM_REBLOCK),
        "chkpoint": Row(OPCODES["chkpoint"], syntax.CHECKPOINT, syntax.CHECKPOINT),
        "conv2d": Row(OPCODES["conv2d"], syntax.CONVOLUTION_CP_FILE_34_AS_DNN, syntax.CONVOLUTION_CP_FILE_34_AS_DNN),
        "conv2d_bias_add": Row(
            OPCODES["conv2d_bias_add"],
            syntax.BIASED_CONVOLUTION_CP_FILE_34_AS_DNN,
            syntax.BIASED_CONVOLUTION_CP_FILE_34_AS_DNN,
        ),
        "maxpooling": Row(OPCODES["maxpooling"], syntax.POOLING_CP_FILE_34_AS_DNN, syntax.POOLING_CP_FILE_34_AS_DNN),
        "relu_maxpooling": Row(
            OPCODES["relu_maxpooling"], syntax.POOLING_CP_FILE_34_AS_DNN, syntax.POOLING_CP_FILE_34_AS_DNN
        ),
        "bias_add": Row(OPCODES["bias_add"], None, syntax.DNN_BINARY_CP_FILE_34_AS_DNN),
        "write": Row(OPCODES["write"], syntax.WRITE_SPARK_34, syntax.WRITE_SPARK_34),
        "frame": Row(OPCODES["frame"], None, syntax.NEW_FRAME_SPARK_34_AS_RAND),
        "castdtf": Row(OPCODES["castdtf"], syntax.UNARY_CP_FILE_34_AS_CAST, syntax.UNARY_CP_FILE_34_AS_CAST),
        "detectschema": Row(OPCODES["detectSchema"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "colnames": Row(OPCODES["colnames"], syntax.UNARY_CP_FILE_34, syntax.UNARY_CP_FILE_34),
        "applyschema": Row(OPCODES["applySchema"], None, syntax.BINARY_CP_20),
        "dropinvalidtype": Row(OPCODES["dropInvalidType"], syntax.BINARY_CP_20, syntax.BINARY_CP_20),
        "valueswap": Row(OPCODES["valueSwap"], None, syntax.BINARY_CP_20),
        "freplicate": Row(OPCODES["freplicate"], None, syntax.BINARY_CP_20),
        "_map": Row(OPCODES["_map"], syntax.FRAME_MAP_CP_20_AS_BINARY, syntax.FRAME_MAP_CP_34_AS_TERNARY),
        "dml_map": Row(OPCODES["dml_map"], syntax.FRAME_MAP_CP_20_AS_BINARY, syntax.FRAME_MAP_CP_34_AS_TERNARY),
        "tokenize": Row(OPCODES["tokenize"], None, syntax.PARAMETERIZED_BUILTIN),
        "transformencode": Row(
            OPCODES["transformencode"],
            syntax.ENCODE_CP_20_AS_MULTI_RETURN_BUILTIN,
            syntax.ENCODE_CP_20_AS_MULTI_RETURN_BUILTIN,
        ),
        "transformapply": Row(OPCODES["transformapply"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "transformdecode": Row(OPCODES["transformdecode"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "rand": Row(OPCODES["rand"], syntax.RAND_SPARK_34, syntax.RAND_SPARK_34),
        "sample": Row(OPCODES["sample"], syntax.SAMPLE_AS_RAND, syntax.SAMPLE_AS_RAND),
        "seq": Row(OPCODES["seq"], syntax.SEQUENCE_AS_RAND, syntax.SEQUENCE_AS_RAND),
        "rightindex": Row(
            OPCODES["rightIndex"],
            syntax.RIGHT_INDEX_SPARK_34_AS_MATRIX_INDEXING,
            syntax.RIGHT_INDEX_SPARK_34_AS_MATRIX_INDEXING,
        ),
        "leftindex": Row(
            OPCODES["leftIndex"],
            syntax.LEFT_INDEX_SPARK_34_AS_MATRIX_INDEXING,
            syntax.LEFT_INDEX_SPARK_34_AS_MATRIX_INDEXING,
        ),
        "cbind": Row(OPCODES["cbind"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "rbind": Row(OPCODES["rbind"], syntax.NARY_AS_BUILTIN_NARY, syntax.NARY_AS_BUILTIN_NARY),
        "tsmm": Row(OPCODES["tsmm"], syntax.SELF_PRODUCT_CP_FILE_34_AS_TSMM, syntax.SELF_PRODUCT_CP_FILE_34_AS_TSMM),
        "r'": Row(OPCODES["r'"], syntax.UNARY_CP_FILE_34_AS_REORG, syntax.UNARY_CP_FILE_34_AS_REORG),
        "rev": Row(OPCODES["rev"], syntax.UNARY_CP_FILE_34_AS_REORG, syntax.UNARY_CP_FILE_34_AS_REORG),
        "rdiag": Row(OPCODES["rdiag"], syntax.UNARY_CP_FILE_34_AS_REORG, syntax.UNARY_CP_FILE_34_AS_REORG),
        "roll": Row(OPCODES["roll"], None, syntax.ROLL_CP_FILE_34_AS_REORG),
        "rsort": Row(OPCODES["rsort"], syntax.SORT_SPARK_34_AS_REORG, syntax.SORT_SPARK_34_AS_REORG),
        "rshape": Row(
            OPCODES["rshape"], syntax.RESHAPE_SPARK_34_AS_MATRIX_RESHAPE, syntax.RESHAPE_SPARK_34_AS_MATRIX_RESHAPE
        ),
        "ctable": Row(OPCODES["ctable"], syntax.TABLE_CP_20_AS_CTABLE, syntax.TABLE_SPARK_34_AS_CTABLE),
        "ctableexpand": Row(OPCODES["ctableexpand"], syntax.TABLE_CP_20_AS_CTABLE, syntax.TABLE_SPARK_34_AS_CTABLE),
        "rmempty": Row(OPCODES["rmempty"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "replace": Row(OPCODES["replace"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "rexpand": Row(OPCODES["rexpand"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "lowertri": Row(OPCODES["lowertri"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "uppertri": Row(OPCODES["uppertri"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "contains": Row(OPCODES["contains"], None, syntax.PARAMETERIZED_BUILTIN),
        "compress": Row(
            OPCODES["compress"], syntax.COMPRESS_SPARK_34_AS_COMPRESSION, syntax.COMPRESS_SPARK_34_AS_COMPRESSION
        ),
        "decompress": Row(OPCODES["decompress"], None, syntax.UNARY_CP_FILE_34_AS_DE_COMPRESSION),
        "cm": Row(OPCODES["cm"], syntax.CENTRAL_MOMENT_CP_20, syntax.CENTRAL_MOMENT_CP_20),
        "cov": Row(OPCODES["cov"], syntax.COVARIANCE_CP_20, syntax.COVARIANCE_CP_20),
        "qsort": Row(OPCODES["qsort"], syntax.Q_SORT_CP_20, syntax.Q_SORT_CP_20),
        "qpick": Row(OPCODES["qpick"], syntax.Q_PICK_CP_34, syntax.Q_PICK_CP_34),
        "groupedagg": Row(OPCODES["groupedagg"], syntax.PARAMETERIZED_BUILTIN, syntax.PARAMETERIZED_BUILTIN),
        "castdtm": Row(OPCODES["castdtm"], syntax.UNARY_CP_FILE_34_AS_CAST, syntax.UNARY_CP_FILE_34_AS_CAST),
        "spoof": Row(OPCODES["spoof"], syntax.SPOOF_CP_20_AS_SPOOF_FUSED, syntax.SPOOF_CP_34_AS_SPOOF_FUSED),
        "pmm": Row(OPCODES["pmm"], syntax.PERMUTATION_SPARK_34_AS_PMM, syntax.PERMUTATION_SPARK_34_AS_PMM),
    },
    "GPU": {
        "uak+": Row(OPCODES["uak+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uasqk+": Row(OPCODES["uasqk+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "ua+": Row(OPCODES["ua+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "ua*": Row(OPCODES["ua*"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uamean": Row(OPCODES["uamean"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uavar": Row(OPCODES["uavar"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uamin": Row(OPCODES["uamin"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uamax": Row(OPCODES["uamax"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uark+": Row(OPCODES["uark+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uarsqk+": Row(OPCODES["uarsqk+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uar+": Row(OPCODES["uar+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uar*": Row(OPCODES["uar*"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uarmean": Row(OPCODES["uarmean"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uarvar": Row(OPCODES["uarvar"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uarmin": Row(OPCODES["uarmin"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uarmax": Row(OPCODES["uarmax"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uack+": Row(OPCODES["uack+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uacsqk+": Row(OPCODES["uacsqk+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uac+": Row(OPCODES["uac+"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uac*": Row(OPCODES["uac*"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uacmean": Row(OPCODES["uacmean"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uacvar": Row(OPCODES["uacvar"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uacmin": Row(OPCODES["uacmin"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "uacmax": Row(OPCODES["uacmax"], syntax.AGGREGATE_UNARY_GPU_34, syntax.AGGREGATE_UNARY_GPU_34),
        "+": Row(OPCODES["+"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "-": Row(OPCODES["-"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "*": Row(OPCODES["*"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "/": Row(OPCODES["/"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "%%": Row(OPCODES["%%"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "%/%": Row(OPCODES["%/%"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "^": Row(OPCODES["^"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "1-*": Row(OPCODES["1-*"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "^2": Row(OPCODES["^2"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "*2": Row(OPCODES["*2"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "-nz": Row(OPCODES["-nz"], syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY, syntax.BINARY_CP_20_AS_ARITHMETIC_BINARY),
        "min": Row(OPCODES["min"], syntax.BINARY_CP_20_AS_BUILTIN_BINARY, syntax.BINARY_CP_20_AS_BUILTIN_BINARY),
        "max": Row(OPCODES["max"], syntax.BINARY_CP_20_AS_BUILTIN_BINARY, syntax.BINARY_CP_20_AS_BUILTIN_BINARY),
        "==": Row(OPCODES["=="], syntax.BINARY_CP_20_AS_RELATIONAL_BINARY, syntax.BINARY_CP_20_AS_RELATIONAL_BINARY),
        "!=": Row(OPCODES["!="], syntax.BINARY_CP_20_AS_RELATIONAL_BINARY, syntax.BINARY_CP_20_AS_RELATIONAL_BINARY),
        "<": Row(OPCODES["<"], syntax.BINARY_CP_20_AS_RELATIONAL_BINARY, syntax.BINARY_CP_20_AS_RELATIONAL_BINARY),
        "<=": Row(OPCODES["<="], syntax.BINARY_CP_20_AS_RELATIONAL_BINARY, syntax.BINARY_CP_20_AS_RELATIONAL_BINARY),
        ">": Row(OPCODES[">"], syntax.BINARY_CP_20_AS_RELATIONAL_BINARY, syntax.BINARY_CP_20_AS_RELATIONAL_BINARY),
        ">=": Row(OPCODES[">="], syntax.BINARY_CP_20_AS_RELATIONAL_BINARY, syntax.BINARY_CP_20_AS_RELATIONAL_BINARY),
        "log": Row(OPCODES["log"], syntax.LOGARITHM_GPU_34_AS_BUILTIN_UNARY, syntax.LOGARITHM_GPU_34_AS_BUILTIN_UNARY),
        "abs": Row(OPCODES["abs"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY),
        "sign": Row(
            OPCODES["sign"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "round": Row(
            OPCODES["round"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "floor": Row(
            OPCODES["floor"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "ceil": Row(
            OPCODES["ceil"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "sqrt": Row(
            OPCODES["sqrt"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "exp": Row(OPCODES["exp"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY),
        "sin": Row(OPCODES["sin"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY),
        "cos": Row(OPCODES["cos"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY),
        "tan": Row(OPCODES["tan"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY),
        "asin": Row(
            OPCODES["asin"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "acos": Row(
            OPCODES["acos"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "atan": Row(
            OPCODES["atan"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "sinh": Row(
            OPCODES["sinh"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "cosh": Row(
            OPCODES["cosh"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "tanh": Row(
            OPCODES["tanh"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "sigmoid": Row(
            OPCODES["sigmoid"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "+*": Row(OPCODES["+*"], syntax.TERNARY_CP_20_AS_ARITHMETIC_BINARY, syntax.TERNARY_CP_20_AS_ARITHMETIC_BINARY),
        "-*": Row(OPCODES["-*"], syntax.TERNARY_CP_20_AS_ARITHMETIC_BINARY, syntax.TERNARY_CP_20_AS_ARITHMETIC_BINARY),
        "ucumk+": Row(
            OPCODES["ucumk+"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "ucum*": Row(
            OPCODES["ucum*"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "ucumk+*": Row(
            OPCODES["ucumk+*"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "ucummin": Row(
            OPCODES["ucummin"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "ucummax": Row(
            OPCODES["ucummax"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "conv2d": Row(OPCODES["conv2d"], syntax.CONVOLUTION_GPU_34_AS_DNN, syntax.CONVOLUTION_GPU_34_AS_DNN),
        "conv2d_bias_add": Row(
            OPCODES["conv2d_bias_add"], syntax.BIASED_CONVOLUTION_GPU_34_AS_DNN, syntax.BIASED_CONVOLUTION_GPU_34_AS_DNN
        ),
        "conv2d_backward_filter": Row(
            OPCODES["conv2d_backward_filter"], syntax.CONVOLUTION_GPU_34_AS_DNN, syntax.CONVOLUTION_GPU_34_AS_DNN
        ),
        "conv2d_backward_data": Row(
            OPCODES["conv2d_backward_data"], syntax.CONVOLUTION_GPU_34_AS_DNN, syntax.CONVOLUTION_GPU_34_AS_DNN
        ),
        "maxpooling": Row(OPCODES["maxpooling"], syntax.POOLING_GPU_34_AS_DNN, syntax.POOLING_GPU_34_AS_DNN),
        "avgpooling": Row(OPCODES["avgpooling"], syntax.POOLING_GPU_34_AS_DNN, syntax.POOLING_GPU_34_AS_DNN),
        "maxpooling_backward": Row(
            OPCODES["maxpooling_backward"], syntax.CONVOLUTION_GPU_34_AS_DNN, syntax.CONVOLUTION_GPU_34_AS_DNN
        ),
        "avgpooling_backward": Row(
            OPCODES["avgpooling_backward"], syntax.CONVOLUTION_GPU_34_AS_DNN, syntax.CONVOLUTION_GPU_34_AS_DNN
        ),
        "relu_backward": Row(
            OPCODES["relu_backward"], syntax.DNN_BINARY_GPU_34_AS_DNN, syntax.DNN_BINARY_GPU_34_AS_DNN
        ),
        "bias_add": Row(OPCODES["bias_add"], syntax.DNN_BINARY_GPU_34_AS_DNN, syntax.DNN_BINARY_GPU_34_AS_DNN),
        "bias_multiply": Row(
            OPCODES["bias_multiply"], syntax.DNN_BINARY_GPU_34_AS_DNN, syntax.DNN_BINARY_GPU_34_AS_DNN
        ),
        "batch_norm2d": Row(OPCODES["batch_norm2d"], syntax.BATCH_NORM_CP_20_AS_DNN, syntax.BATCH_NORM_CP_20_AS_DNN),
        "batch_norm2d_backward": Row(
            OPCODES["batch_norm2d_backward"],
            syntax.BATCH_NORM_BACKWARD_CP_20_AS_DNN,
            syntax.BATCH_NORM_BACKWARD_CP_20_AS_DNN,
        ),
        "batch_norm2d_test": Row(
            OPCODES["batch_norm2d_test"], syntax.BATCH_NORM_TEST_AS_DNN, syntax.BATCH_NORM_TEST_AS_DNN
        ),
        "batch_norm2d_train": Row(
            OPCODES["batch_norm2d_train"], syntax.BATCH_NORM_TRAIN_AS_DNN, syntax.BATCH_NORM_TRAIN_AS_DNN
        ),
        "lstm": Row(OPCODES["lstm"], syntax.LSTM_CP_FILE_34_AS_DNN, syntax.LSTM_CP_FILE_34_AS_DNN),
        "lstm_backward": Row(
            OPCODES["lstm_backward"], syntax.LSTM_BACKWARD_GPU_34_AS_DNN, syntax.LSTM_BACKWARD_GPU_34_AS_DNN
        ),
        "channel_sums": Row(OPCODES["channel_sums"], syntax.CHANNEL_SUMS_AS_DNN, syntax.CHANNEL_SUMS_AS_DNN),
        "update_nesterov_x": Row(OPCODES["update_nesterov_x"], syntax.NESTEROV_AS_DNN, syntax.NESTEROV_AS_DNN),
        "softmax": Row(
            OPCODES["softmax"], syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY, syntax.UNARY_CP_FILE_34_AS_BUILTIN_UNARY
        ),
        "rightindex": Row(
            OPCODES["rightIndex"],
            syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING,
            syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING,
        ),
        "append": Row(OPCODES["append"], syntax.APPEND_CP_34, syntax.APPEND_CP_34),
        "solve": Row(OPCODES["solve"], syntax.BINARY_CP_20_AS_BUILTIN_BINARY, syntax.BINARY_CP_20_AS_BUILTIN_BINARY),
        "ba+*": Row(
            OPCODES["ba+*"], syntax.PRODUCT_CP_34_AS_AGGREGATE_BINARY, syntax.PRODUCT_CP_34_AS_AGGREGATE_BINARY
        ),
        "tsmm": Row(OPCODES["tsmm"], syntax.SELF_PRODUCT_CP_FILE_34_AS_MMTSJ, syntax.SELF_PRODUCT_CP_FILE_34_AS_MMTSJ),
        "r'": Row(OPCODES["r'"], syntax.UNARY_CP_FILE_34_AS_REORG, syntax.UNARY_CP_FILE_34_AS_REORG),
        "rshape": Row(
            OPCODES["rshape"], syntax.RESHAPE_CP_34_AS_MATRIX_RESHAPE, syntax.RESHAPE_CP_34_AS_MATRIX_RESHAPE
        ),
        "spoof": Row(OPCODES["spoof"], None, syntax.SPOOF_CP_34_AS_SPOOF_FUSED),
    },
    "FED": {
        "uak+": Row(OPCODES["uak+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uasqk+": Row(OPCODES["uasqk+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "ua+": Row(OPCODES["ua+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "ua*": Row(OPCODES["ua*"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uamean": Row(OPCODES["uamean"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uavar": Row(OPCODES["uavar"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uamin": Row(OPCODES["uamin"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uamax": Row(OPCODES["uamax"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uark+": Row(OPCODES["uark+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uarsqk+": Row(OPCODES["uarsqk+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uar+": Row(OPCODES["uar+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uar*": Row(OPCODES["uar*"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uarmean": Row(OPCODES["uarmean"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uarvar": Row(OPCODES["uarvar"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uarmin": Row(OPCODES["uarmin"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uarmax": Row(OPCODES["uarmax"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uack+": Row(OPCODES["uack+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uacsqk+": Row(OPCODES["uacsqk+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uac+": Row(OPCODES["uac+"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uac*": Row(OPCODES["uac*"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uacmean": Row(OPCODES["uacmean"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uacvar": Row(OPCODES["uacvar"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uacmin": Row(OPCODES["uacmin"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uacmax": Row(OPCODES["uacmax"], None, syntax.AGGREGATE_UNARY_FED_34),
        "uarimax": Row(OPCODES["uarimax"], None, syntax.ROW_INDEX_FED_34_AS_AGGREGATE_UNARY),
        "uarimin": Row(OPCODES["uarimin"], None, syntax.ROW_INDEX_FED_34_AS_AGGREGATE_UNARY),
        "tak+*": Row(OPCODES["tak+*"], None, syntax.AGGREGATE_TERNARY_FED_34),
        "tack+*": Row(OPCODES["tack+*"], None, syntax.AGGREGATE_TERNARY_FED_34),
        "+": Row(OPCODES["+"], None, syntax.BINARY_FED_34),
        "-": Row(OPCODES["-"], None, syntax.BINARY_FED_34),
        "*": Row(OPCODES["*"], None, syntax.BINARY_FED_34),
        "/": Row(OPCODES["/"], None, syntax.BINARY_FED_34),
        "%%": Row(OPCODES["%%"], None, syntax.BINARY_FED_34),
        "%/%": Row(OPCODES["%/%"], None, syntax.BINARY_FED_34),
        "^": Row(OPCODES["^"], None, syntax.BINARY_FED_34),
        "1-*": Row(OPCODES["1-*"], None, syntax.BINARY_FED_34),
        "^2": Row(OPCODES["^2"], None, syntax.BINARY_FED_34),
        "*2": Row(OPCODES["*2"], None, syntax.BINARY_FED_34),
        "-nz": Row(OPCODES["-nz"], None, syntax.BINARY_FED_34),
        "min": Row(OPCODES["min"], None, syntax.BINARY_FED_34),
        "max": Row(OPCODES["max"], None, syntax.BINARY_FED_34),
        "==": Row(OPCODES["=="], None, syntax.BINARY_FED_34),
        "!=": Row(OPCODES["!="], None, syntax.BINARY_FED_34),
        "<": Row(OPCODES["<"], None, syntax.BINARY_FED_34),
        "<=": Row(OPCODES["<="], None, syntax.BINARY_FED_34),
        ">": Row(OPCODES[">"], None, syntax.BINARY_FED_34),
        ">=": Row(OPCODES[">="], None, syntax.BINARY_FED_34),
        "&&": Row(OPCODES["&&"], None, syntax.BINARY_FED_34),
        "||": Row(OPCODES["||"], None, syntax.BINARY_FED_34),
        "xor": Row(OPCODES["xor"], None, syntax.BINARY_FED_34),
        "bitwand": Row(OPCODES["bitwAnd"], None, syntax.BINARY_FED_34),
        "bitwor": Row(OPCODES["bitwOr"], None, syntax.BINARY_FED_34),
        "bitwxor": Row(OPCODES["bitwXor"], None, syntax.BINARY_FED_34),
        "bitwshiftl": Row(OPCODES["bitwShiftL"], None, syntax.BINARY_FED_34),
        "bitwshiftr": Row(OPCODES["bitwShiftR"], None, syntax.BINARY_FED_34),
        "+*": Row(OPCODES["+*"], None, syntax.TERNARY_FED_34),
        "-*": Row(OPCODES["-*"], None, syntax.TERNARY_FED_34),
        "ifelse": Row(OPCODES["ifelse"], None, syntax.TERNARY_FED_34),
        "rightindex": Row(OPCODES["rightIndex"], None, syntax.RIGHT_INDEX_FED_34_AS_MATRIX_INDEXING),
        "leftindex": Row(OPCODES["leftIndex"], None, syntax.LEFT_INDEX_FED_34_AS_MATRIX_INDEXING),
        "append": Row(OPCODES["append"], None, syntax.APPEND_FED_34),
        "ba+*": Row(
            OPCODES["ba+*"], syntax.PRODUCT_FED_34_AS_AGGREGATE_BINARY, syntax.PRODUCT_FED_34_AS_AGGREGATE_BINARY
        ),
        "tsmm": Row(OPCODES["tsmm"], None, syntax.SELF_PRODUCT_FED_34_AS_TSMM),
        "r'": Row(OPCODES["r'"], None, syntax.UNARY_FED_34_AS_REORG),
        "rev": Row(OPCODES["rev"], None, syntax.UNARY_FED_34_AS_REORG),
        "rdiag": Row(OPCODES["rdiag"], None, syntax.UNARY_FED_34_AS_REORG),
        "roll": Row(OPCODES["roll"], None, syntax.ROLL_FED_34_AS_REORG),
        "fedinit": Row(OPCODES["fedinit"], syntax.FEDERATED_INIT_AS_INIT, syntax.FEDERATED_INIT_AS_INIT),
        "cm": Row(OPCODES["cm"], None, syntax.CENTRAL_MOMENT_FED_34),
        "cov": Row(OPCODES["cov"], None, syntax.COVARIANCE_FED_34),
        "qsort": Row(OPCODES["qsort"], None, syntax.Q_SORT_FED_34),
        "qpick": Row(OPCODES["qpick"], None, syntax.Q_PICK_FED_34),
    },
    "OOC": {
        "uak+": Row(OPCODES["uak+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uasqk+": Row(OPCODES["uasqk+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "ua+": Row(OPCODES["ua+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "ua*": Row(OPCODES["ua*"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uamean": Row(OPCODES["uamean"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uavar": Row(OPCODES["uavar"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uamin": Row(OPCODES["uamin"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uamax": Row(OPCODES["uamax"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uark+": Row(OPCODES["uark+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uarsqk+": Row(OPCODES["uarsqk+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uar+": Row(OPCODES["uar+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uar*": Row(OPCODES["uar*"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uarmean": Row(OPCODES["uarmean"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uarvar": Row(OPCODES["uarvar"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uarmin": Row(OPCODES["uarmin"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uarmax": Row(OPCODES["uarmax"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uack+": Row(OPCODES["uack+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uacsqk+": Row(OPCODES["uacsqk+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uac+": Row(OPCODES["uac+"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uac*": Row(OPCODES["uac*"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uacmean": Row(OPCODES["uacmean"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uacvar": Row(OPCODES["uacvar"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uacmin": Row(OPCODES["uacmin"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uacmax": Row(OPCODES["uacmax"], None, syntax.AGGREGATE_UNARY_CP_FILE_34),
        "uarimax": Row(OPCODES["uarimax"], None, syntax.ROW_INDEX_CP_FILE_34_AS_AGGREGATE_UNARY),
        "uarimin": Row(OPCODES["uarimin"], None, syntax.ROW_INDEX_CP_FILE_34_AS_AGGREGATE_UNARY),
        "tak+*": Row(OPCODES["tak+*"], None, syntax.AGGREGATE_TERNARY_CP_34),
        "tack+*": Row(OPCODES["tack+*"], None, syntax.AGGREGATE_TERNARY_CP_34),
        "+": Row(OPCODES["+"], None, syntax.BINARY_CP_20),
        "-": Row(OPCODES["-"], None, syntax.BINARY_CP_20),
        "*": Row(OPCODES["*"], None, syntax.BINARY_CP_20),
        "/": Row(OPCODES["/"], None, syntax.BINARY_CP_20),
        "%%": Row(OPCODES["%%"], None, syntax.BINARY_CP_20),
        "%/%": Row(OPCODES["%/%"], None, syntax.BINARY_CP_20),
        "^": Row(OPCODES["^"], None, syntax.BINARY_CP_20),
        "1-*": Row(OPCODES["1-*"], None, syntax.BINARY_CP_20),
        "^2": Row(OPCODES["^2"], None, syntax.BINARY_CP_20),
        "*2": Row(OPCODES["*2"], None, syntax.BINARY_CP_20),
        "-nz": Row(OPCODES["-nz"], None, syntax.BINARY_CP_20),
        "min": Row(OPCODES["min"], None, syntax.BINARY_CP_20),
        "max": Row(OPCODES["max"], None, syntax.BINARY_CP_20),
        "==": Row(OPCODES["=="], None, syntax.BINARY_CP_20),
        "!=": Row(OPCODES["!="], None, syntax.BINARY_CP_20),
        "<": Row(OPCODES["<"], None, syntax.BINARY_CP_20),
        "<=": Row(OPCODES["<="], None, syntax.BINARY_CP_20),
        ">": Row(OPCODES[">"], None, syntax.BINARY_CP_20),
        ">=": Row(OPCODES[">="], None, syntax.BINARY_CP_20),
        "&&": Row(OPCODES["&&"], None, syntax.BINARY_CP_20),
        "||": Row(OPCODES["||"], None, syntax.BINARY_CP_20),
        "xor": Row(OPCODES["xor"], None, syntax.BINARY_CP_20),
        "bitwand": Row(OPCODES["bitwAnd"], None, syntax.BINARY_CP_20),
        "bitwor": Row(OPCODES["bitwOr"], None, syntax.BINARY_CP_20),
        "bitwxor": Row(OPCODES["bitwXor"], None, syntax.BINARY_CP_20),
        "bitwshiftl": Row(OPCODES["bitwShiftL"], None, syntax.BINARY_CP_20),
        "bitwshiftr": Row(OPCODES["bitwShiftR"], None, syntax.BINARY_CP_20),
        "log": Row(OPCODES["log"], None, syntax.LOGARITHM_SPARK_34_AS_BUILTIN),
        "log_nz": Row(OPCODES["log_nz"], None, syntax.LOGARITHM_SPARK_34_AS_BUILTIN),
        "abs": Row(OPCODES["abs"], None, syntax.UNARY_OOC_34),
        "sign": Row(OPCODES["sign"], None, syntax.UNARY_OOC_34),
        "round": Row(OPCODES["round"], None, syntax.UNARY_OOC_34),
        "floor": Row(OPCODES["floor"], None, syntax.UNARY_OOC_34),
        "ceil": Row(OPCODES["ceil"], None, syntax.UNARY_OOC_34),
        "sqrt": Row(OPCODES["sqrt"], None, syntax.UNARY_OOC_34),
        "exp": Row(OPCODES["exp"], None, syntax.UNARY_OOC_34),
        "sin": Row(OPCODES["sin"], None, syntax.UNARY_OOC_34),
        "cos": Row(OPCODES["cos"], None, syntax.UNARY_OOC_34),
        "tan": Row(OPCODES["tan"], None, syntax.UNARY_OOC_34),
        "asin": Row(OPCODES["asin"], None, syntax.UNARY_OOC_34),
        "acos": Row(OPCODES["acos"], None, syntax.UNARY_OOC_34),
        "atan": Row(OPCODES["atan"], None, syntax.UNARY_OOC_34),
        "sinh": Row(OPCODES["sinh"], None, syntax.UNARY_OOC_34),
        "cosh": Row(OPCODES["cosh"], None, syntax.UNARY_OOC_34),
        "tanh": Row(OPCODES["tanh"], None, syntax.UNARY_OOC_34),
        "sigmoid": Row(OPCODES["sigmoid"], None, syntax.UNARY_OOC_34),
        "!": Row(OPCODES["!"], None, syntax.UNARY_OOC_34),
        "sprop": Row(OPCODES["sprop"], None, syntax.UNARY_OOC_34),
        "plogp": Row(OPCODES["plogp"], None, syntax.UNARY_OOC_34),
        "isna": Row(OPCODES["isna"], None, syntax.UNARY_OOC_34),
        "isnan": Row(OPCODES["isnan"], None, syntax.UNARY_OOC_34),
        "isinf": Row(OPCODES["isinf"], None, syntax.UNARY_OOC_34),
        "+*": Row(OPCODES["+*"], None, syntax.TERNARY_CP_34),
        "-*": Row(OPCODES["-*"], None, syntax.TERNARY_CP_34),
        "ifelse": Row(OPCODES["ifelse"], None, syntax.TERNARY_CP_34),
        "ucumk+": Row(OPCODES["ucumk+"], None, syntax.UNARY_OOC_34),
        "ucum*": Row(OPCODES["ucum*"], None, syntax.UNARY_OOC_34),
        "ucumk+*": Row(OPCODES["ucumk+*"], None, syntax.UNARY_OOC_34),
        "ucummin": Row(OPCODES["ucummin"], None, syntax.UNARY_OOC_34),
        "ucummax": Row(OPCODES["ucummax"], None, syntax.UNARY_OOC_34),
        "urowcumk+": Row(OPCODES["urowcumk+"], None, syntax.UNARY_OOC_34),
        "mapmm": Row(OPCODES["mapmm"], None, syntax.MAP_PRODUCT_OOC_34_AS_MAPMM),
        "mapmmchain": Row(OPCODES["mapmmchain"], None, syntax.CHAIN_CP_FILE_34_AS_MAPMMCHAIN),
        "rblk": Row(OPCODES["rblk"], None, syntax.REBLOCK),
        "csvrblk": Row(OPCODES["csvrblk"], None, syntax.CSV_REBLOCK_AS_CSV_REBLOCK),
        "rand": Row(OPCODES["rand"], None, syntax.RAND_CP_34),
        "seq": Row(OPCODES["seq"], None, syntax.SEQUENCE_AS_RAND),
        "rightindex": Row(OPCODES["rightIndex"], None, syntax.RIGHT_INDEX_CP_34_AS_MATRIX_INDEXING),
        "leftindex": Row(OPCODES["leftIndex"], None, syntax.LEFT_INDEX_CP_34_AS_MATRIX_INDEXING),
        "append": Row(OPCODES["append"], None, syntax.APPEND_CP_34),
        "ba+*": Row(OPCODES["ba+*"], None, syntax.PRODUCT_OOC_34_AS_AGGREGATE_BINARY),
        "tsmm": Row(OPCODES["tsmm"], None, syntax.SELF_PRODUCT_CP_FILE_34_AS_MMTSJ),
        "r'": Row(OPCODES["r'"], None, syntax.UNARY_OOC_34_AS_REORG),
        "rsort": Row(OPCODES["rsort"], None, syntax.SORT_CP_34_AS_REORG),
        "rshape": Row(OPCODES["rshape"], None, syntax.RESHAPE_CP_34),
        "ctable": Row(OPCODES["ctable"], None, syntax.TABLE_CP_34_AS_CTABLE),
        "ctableexpand": Row(OPCODES["ctableexpand"], None, syntax.TABLE_CP_34_AS_CTABLE),
        "replace": Row(OPCODES["replace"], None, syntax.PARAMETERIZED_BUILTIN),
        "rexpand": Row(OPCODES["rexpand"], None, syntax.PARAMETERIZED_BUILTIN),
        "contains": Row(OPCODES["contains"], None, syntax.PARAMETERIZED_BUILTIN),
        "cm": Row(OPCODES["cm"], None, syntax.CENTRAL_MOMENT_CP_34),
        "tee": Row(OPCODES["tee"], None, syntax.UNARY_OOC_34_AS_TEE),
        "wdivmm": Row(OPCODES["wdivmm"], None, syntax.WEIGHTED_CP_FILE_34_AS_QUATERNARY),
    },
}

READER = Reader(ROWS)
