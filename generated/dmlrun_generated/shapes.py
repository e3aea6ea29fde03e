# Generated from spec/ by `make generate`. Do not edit.
"""The rule for the sizes of each opcode's results."""

from typing import Any

from dmlrun_runtime.core.shapes import Shape, ShapeRule, Unknown, bind, broadcast, dense, matrix, scalar


def _rule1(arity: Any, matrices: Any) -> list[Shape | None]:
    """For +, -, *, / and others."""
    return [broadcast(matrices, arity == 2)]


def _rule2(
    x: Shape,
) -> list[Shape | None]:
    """For uak+, uasqk+, ua+, ua* and others."""
    if not (x.rows >= 0):
        raise Unknown
    return [scalar]


def _rule3(
    x: Shape,
) -> list[Shape | None]:
    """For uatrace, uaktrace."""
    if not (x.rows == x.cols):
        raise Unknown
    return [scalar]


def _rule4(
    x: Shape,
) -> list[Shape | None]:
    """For uark+, uarsqk+, uar+, uar* and others."""
    return [dense(x.rows, 1)]


def _rule5(
    x: Shape,
) -> list[Shape | None]:
    """For uack+, uacsqk+, uac+, uac* and others."""
    return [dense(1, x.cols)]


def _rule6(x: Shape, picks: Any) -> list[Shape | None]:
    """For uarimax, uarimin."""
    if not (1 <= (picks or 1) <= 2):
        raise Unknown
    return [dense(x.rows, picks or 1)]


def _rule7(first: Shape, matrices: Any) -> list[Shape | None]:
    """For tack+*."""
    if not (broadcast(matrices, True)):
        raise Unknown
    return [dense(1, first.cols)]


def _rule8(
    left: Shape,
    right: Shape,
) -> list[Shape | None]:
    """For outer."""
    if not (left.cols == 1 == right.rows):
        raise Unknown
    return [matrix(left.rows, right.cols)]


def _rule9(
    x: Shape,
) -> list[Shape | None]:
    """For ucumk+, ucum*, ucummin, ucummax and others."""
    return [x]


def _rule10(
    target: Shape,
) -> list[Shape | None]:
    """For replace, lowertri, uppertri."""
    return [target]


def _rule11(
    left: Shape,
) -> list[Shape | None]:
    """For relu_backward, bias_add, bias_multiply, precision_factors."""
    return [left]


def _rule12(
    x: Shape,
) -> list[Shape | None]:
    """For ucumk+*, connected_components, link_within, closest_centroid and others."""
    return [dense(x.rows, 1)]


def _rule13(left: Shape, right: Shape, transpose_left: Any, transpose_right: Any) -> list[Shape | None]:
    """For mapmm, cpmm, rmm, pmapmm and others."""
    a = left.flipped(transpose_left)
    b = right.flipped(transpose_right)
    if not (a.cols == b.rows):
        raise Unknown
    return [matrix(a.rows, b.cols, a.maybe_sparse and b.maybe_sparse)]


def _rule14(x: Shape, side: Any) -> list[Shape | None]:
    """For tsmm2, tsmm."""
    n = x.cols if side == "LEFT" else x.rows
    return [matrix(n, n)]


def _rule15(
    v: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For mapmmchain, mmchain."""
    return [matrix(x.cols, v.cols)]


def _rule16(
    left: Shape,
    right: Shape,
) -> list[Shape | None]:
    """For masked_product."""
    return [matrix(left.rows, right.cols)]


def _rule17(x: Shape, rows: Any) -> list[Shape | None]:
    """For pmm."""
    return [matrix(rows, x.cols)]


def _rule18(u: Shape, x: Shape, kind: Any) -> list[Shape | None]:
    """For mapwdivmm, redwdivmm, wdivmm."""
    return [matrix(x.cols, u.cols) if "LEFT" in kind else matrix(x.rows, u.cols) if "RIGHT" in kind else x]


def _rule19(left: Shape, right: Shape, inner: Any) -> list[Shape | None]:
    """For batch_product."""
    return [dense(left.rows, left.cols // inner * (right.cols // inner))]


def _rule20(
    x: Shape,
) -> list[Shape | None]:
    """For r'."""
    return [x.flipped()]


def _rule21(
    x: Shape,
) -> list[Shape | None]:
    """For rdiag."""
    return [matrix(x.rows, x.rows if x.cols == 1 else 1)]


def _rule22(x: Shape, indexes: Any) -> list[Shape | None]:
    """For rsort."""
    return [dense(x.rows, 1) if indexes else x]


def _rule23(first_col: Any, first_row: Any, last_col: Any, last_row: Any) -> list[Shape | None]:
    """For rightIndex."""
    return [matrix(last_row - first_row + 1, last_col - first_col + 1)]


def _rule24(by_column: Any, matrices: Any) -> list[Shape | None]:
    """For mappend, galignedappend, rappend, gappend and others."""
    return [bind(matrices, by_column)]


def _rule25(matrices: Any) -> list[Shape | None]:
    """For cbind."""
    return [bind(matrices, True)]


def _rule26(matrices: Any) -> list[Shape | None]:
    """For rbind."""
    return [bind(matrices, False)]


def _rule27(cols: Any, rows: Any) -> list[Shape | None]:
    """For rand, sinit, fill, matrix and others."""
    if not (rows >= 0 and cols >= 0):
        raise Unknown
    return [matrix(rows, cols)]


def _rule28(target: Shape, dir: Any, max: Any) -> list[Shape | None]:
    """For rexpand."""
    if not (max >= 0):
        raise Unknown
    return [matrix(target.rows, max).flipped(dir == "rows")]


def _rule29(first: Any, last: Any, step: Any) -> list[Shape | None]:
    """For seq."""
    if not (first % 1 == last % 1 == step % 1 == 0 and (last - first) * step > 0):
        raise Unknown
    return [dense((last - first) // step + 1, 1)]


def _rule30(size: Any) -> list[Shape | None]:
    """For sample."""
    return [dense(size, 1)]


def _rule31(
    left: Shape,
    right: Shape,
) -> list[Shape | None]:
    """For solve."""
    return [dense(left.cols, right.cols)]


def _rule32(
    right: Shape,
) -> list[Shape | None]:
    """For solve_tridiagonal."""
    return [right]


def _rule33(
    x: Shape,
) -> list[Shape | None]:
    """For eigen."""
    return [dense(x.rows, 1), x]


def _rule34(
    x: Shape,
) -> list[Shape | None]:
    """For qr."""
    return [x, x]


def _rule35(
    x: Shape,
) -> list[Shape | None]:
    """For lu."""
    return [x, x, x]


def _rule36(
    x: Shape,
) -> list[Shape | None]:
    """For svd."""
    rank = x.rows if x.rows < x.cols else x.cols
    return [dense(x.rows, rank), dense(rank, rank), dense(x.cols, rank)]


def _rule37(
    real: Shape,
) -> list[Shape | None]:
    """For fft, fft_linearized, ifft, ifft_linearized."""
    return [real, real]


def _rule38(
    left: Shape,
    right: Shape,
) -> list[Shape | None]:
    """For rcm."""
    if not (left.rows == right.rows and left.cols == right.cols):
        raise Unknown
    return [left, left]


def _rule39(real: Shape, overlap: Any, window: Any) -> list[Shape | None]:
    """For stft."""
    cols = (real.cols - overlap + window - overlap - 1) // (window - overlap) * window
    if not (real.cols >= window):
        raise Unknown
    return [dense(real.rows, cols), dense(real.rows, cols)]


def _rule40(
    left: Shape,
    filter_h: Any,
    filter_w: Any,
    filters: Any,
    height: Any,
    pad_h: Any,
    pad_w: Any,
    stride_h: Any,
    stride_w: Any,
    width: Any,
) -> list[Shape | None]:
    """For conv2d, conv2d_bias_add."""
    windows = ((height + 2 * pad_h - filter_h) // stride_h + 1) * ((width + 2 * pad_w - filter_w) // stride_w + 1)
    return [dense(left.rows, filters * windows)]


def _rule41(
    x: Shape,
    channels: Any,
    filter_h: Any,
    filter_w: Any,
    height: Any,
    pad_h: Any,
    pad_w: Any,
    stride_h: Any,
    stride_w: Any,
    width: Any,
) -> list[Shape | None]:
    """For maxpooling, avgpooling, relu_maxpooling."""
    windows = ((height + 2 * pad_h - filter_h) // stride_h + 1) * ((width + 2 * pad_w - filter_w) // stride_w + 1)
    return [dense(x.rows, channels * windows)]


def _rule42(channels: Any, filter_h: Any, filter_w: Any, filters: Any) -> list[Shape | None]:
    """For conv2d_backward_filter."""
    return [dense(filters, channels * filter_h * filter_w)]


def _rule43(right: Shape, channels: Any, height: Any, width: Any) -> list[Shape | None]:
    """For conv2d_backward_data, avgpooling_backward."""
    return [dense(right.rows, channels * height * width)]


def _rule44(
    left: Shape,
) -> list[Shape | None]:
    """For maxpooling_backward, relu_maxpooling_backward."""
    return [left]


def _rule45(
    gamma: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For batch_norm2d, batch_norm2d_train."""
    return [x, gamma, gamma, gamma, gamma]


def _rule46(
    gamma: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For batch_norm2d_backward."""
    return [x, gamma, gamma]


def _rule47(c0: Shape, weights: Shape, x: Shape, sequences: Any) -> list[Shape | None]:
    """For lstm."""
    steps = x.cols // (weights.rows - c0.cols)
    cells = x.rows * c0.cols
    return [
        dense(x.rows, c0.cols * (steps if sequences else 1)),
        c0,
        dense(steps, cells),
        dense(steps, cells),
        dense(steps, 4 * cells),
    ]


def _rule48(
    bias: Shape,
    c0: Shape,
    out0: Shape,
    weights: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For lstm_backward."""
    return [x, weights, bias, out0, c0]


def _rule49(channels: Any) -> list[Shape | None]:
    """For channel_sums."""
    return [dense(channels, 1)]


def _rule50(queries: Shape, k: Any) -> list[Shape | None]:
    """For nearest."""
    return [dense(queries.rows, k), dense(queries.rows, k)]


def _rule51(
    queries: Shape,
) -> list[Shape | None]:
    """For count_within, first_within."""
    return [dense(queries.rows, 1)]


def _rule52(
    x: Shape,
) -> list[Shape | None]:
    """For distances."""
    return [dense(x.rows, x.rows)]


def _rule53(
    left: Shape,
    right: Shape,
) -> list[Shape | None]:
    """For rows_at."""
    return [matrix(right.cells, left.cols)]


def _rule54(
    points: Shape,
) -> list[Shape | None]:
    """For tsne_exact, tsne_barnes_hut."""
    return [points]


def _rule55(
    factor: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For ridge_rows."""
    return [dense(x.rows, factor.cols)]


def _rule56(
    start: Shape,
) -> list[Shape | None]:
    """For descend_nonnegative."""
    return [start]


def _rule57(
    distances: Shape,
) -> list[Shape | None]:
    """For shortest_paths."""
    return [distances]


def _rule58(
    draws: Shape,
    origins: Shape,
) -> list[Shape | None]:
    """For random_walks."""
    return [dense(origins.rows, draws.cols + 1)]


def _rule59(
    branches: Shape,
    vectors: Shape,
) -> list[Shape | None]:
    """For skip_gram."""
    return [vectors, branches]


def _rule60(
    wishes: Shape,
) -> list[Shape | None]:
    """For stable_matching."""
    return [dense(wishes.rows, 2)]


def _rule61(left: Shape, count: Any) -> list[Shape | None]:
    """For largest_products."""
    return [dense(left.rows, count), dense(left.rows, count)]


def _rule62(series: Shape, window: Any) -> list[Shape | None]:
    """For matrix_profile."""
    starts = series.cells - window + 1
    return [dense(starts, 1), dense(starts, 1)]


def _rule63(
    chances: Shape,
    sample: Shape,
) -> list[Shape | None]:
    """For spread_out."""
    return [dense(chances.cells, sample.cols)]


def _rule64(images: Shape, out_height: Any, out_width: Any) -> list[Shape | None]:
    """For warp."""
    return [dense(images.rows, out_height * out_width)]


def _rule65(
    p: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For colquantiles."""
    return [dense(p.cells, x.cols)]


def _rule66(
    x: Shape,
) -> list[Shape | None]:
    """For colmodes."""
    return [dense(1, x.cols)]


def _rule67(x: Shape, codes: Any) -> list[Shape | None]:
    """For colcounts."""
    return [dense(x.cols, codes)]


def _rule68(
    lags: Shape,
    x: Shape,
) -> list[Shape | None]:
    """For lagged."""
    return [dense(x.rows, lags.cells)]


SHAPES: dict[str, ShapeRule] = {
    **dict.fromkeys(
        [
            "+",
            "-",
            "*",
            "/",
            "%%",
            "%/%",
            "^",
            "1-*",
            "^2",
            "*2",
            "-nz",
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
            "log",
            "log_nz",
            "abs",
            "sign",
            "round",
            "floor",
            "ceil",
            "sqrt",
            "exp",
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "sinh",
            "cosh",
            "tanh",
            "sigmoid",
            "!",
            "sprop",
            "plogp",
            "isna",
            "isnan",
            "isinf",
            "+*",
            "-*",
            "^0.5",
            "ifelse",
            "n+",
            "nmin",
            "nmax",
            "n*",
            "map+",
            "map-",
            "map*",
            "map/",
            "map%%",
            "map%/%",
            "map^",
            "map1-*",
            "mapmin",
            "mapmax",
            "map==",
            "map!=",
            "map<",
            "map<=",
            "map>",
            "map>=",
            "map&&",
            "map||",
            "mapxor",
            "mapbitwAnd",
            "mapbitwOr",
            "mapbitwXor",
            "mapbitwShiftL",
            "mapbitwShiftR",
            "map+*",
            "map-*",
        ],
        ShapeRule(_rule1, [], ["arity", "matrices"]),
    ),
    **dict.fromkeys(
        ["uak+", "uasqk+", "ua+", "ua*", "uamean", "uavar", "uamin", "uamax", "uacd", "uacdap"],
        ShapeRule(_rule2, ["x"], []),
    ),
    **dict.fromkeys(["uatrace", "uaktrace"], ShapeRule(_rule3, ["x"], [])),
    **dict.fromkeys(
        ["uark+", "uarsqk+", "uar+", "uar*", "uarmean", "uarvar", "uarmin", "uarmax", "uarck+", "uacdr", "uacdapr"],
        ShapeRule(_rule4, ["x"], []),
    ),
    **dict.fromkeys(
        ["uack+", "uacsqk+", "uac+", "uac*", "uacmean", "uacvar", "uacmin", "uacmax", "uacdc", "uacdapc"],
        ShapeRule(_rule5, ["x"], []),
    ),
    **dict.fromkeys(["uarimax", "uarimin"], ShapeRule(_rule6, ["x"], ["picks"])),
    **dict.fromkeys(["tack+*"], ShapeRule(_rule7, ["first"], ["matrices"])),
    **dict.fromkeys(["outer"], ShapeRule(_rule8, ["left", "right"], [])),
    **dict.fromkeys(
        [
            "ucumk+",
            "ucum*",
            "ucummin",
            "ucummax",
            "urowcumk+",
            "mapLeftIndex",
            "mapwsigmoid",
            "redwsigmoid",
            "mapwumm",
            "redwumm",
            "batch_norm2d_test",
            "update_nesterov_x",
            "softmax",
            "swap_axes",
            "leftIndex",
            "setcell",
            "inverse",
            "cholesky",
            "sqrt_matrix_java",
            "sqrtm",
            "collookup",
            "carry",
            "rev",
            "roll",
            "linear_filter",
            "decompress",
            "wsigmoid",
            "wumm",
        ],
        ShapeRule(_rule9, ["x"], []),
    ),
    **dict.fromkeys(["replace", "lowertri", "uppertri"], ShapeRule(_rule10, ["target"], [])),
    **dict.fromkeys(
        ["relu_backward", "bias_add", "bias_multiply", "precision_factors"], ShapeRule(_rule11, ["left"], [])
    ),
    **dict.fromkeys(
        ["ucumk+*", "connected_components", "link_within", "closest_centroid", "predict_trees", "predict_boosted"],
        ShapeRule(_rule12, ["x"], []),
    ),
    **dict.fromkeys(
        ["mapmm", "cpmm", "rmm", "pmapmm", "ba+*"],
        ShapeRule(_rule13, ["left", "right"], ["transpose_left", "transpose_right"]),
    ),
    **dict.fromkeys(["tsmm2", "tsmm"], ShapeRule(_rule14, ["x"], ["side"])),
    **dict.fromkeys(["mapmmchain", "mmchain"], ShapeRule(_rule15, ["v", "x"], [])),
    **dict.fromkeys(["masked_product"], ShapeRule(_rule16, ["left", "right"], [])),
    **dict.fromkeys(["pmm"], ShapeRule(_rule17, ["x"], ["rows"])),
    **dict.fromkeys(["mapwdivmm", "redwdivmm", "wdivmm"], ShapeRule(_rule18, ["u", "x"], ["kind"])),
    **dict.fromkeys(["batch_product"], ShapeRule(_rule19, ["left", "right"], ["inner"])),
    **dict.fromkeys(["r'"], ShapeRule(_rule20, ["x"], [])),
    **dict.fromkeys(["rdiag"], ShapeRule(_rule21, ["x"], [])),
    **dict.fromkeys(["rsort"], ShapeRule(_rule22, ["x"], ["indexes"])),
    **dict.fromkeys(["rightIndex"], ShapeRule(_rule23, [], ["first_col", "first_row", "last_col", "last_row"])),
    **dict.fromkeys(
        ["mappend", "galignedappend", "rappend", "gappend", "append"], ShapeRule(_rule24, [], ["by_column", "matrices"])
    ),
    **dict.fromkeys(["cbind"], ShapeRule(_rule25, [], ["matrices"])),
    **dict.fromkeys(["rbind"], ShapeRule(_rule26, [], ["matrices"])),
    **dict.fromkeys(
        ["rand", "sinit", "fill", "matrix", "rshape", "ctable", "ctableexpand"],
        ShapeRule(_rule27, [], ["cols", "rows"]),
    ),
    **dict.fromkeys(["rexpand"], ShapeRule(_rule28, ["target"], ["dir", "max"])),
    **dict.fromkeys(["seq"], ShapeRule(_rule29, [], ["first", "last", "step"])),
    **dict.fromkeys(["sample"], ShapeRule(_rule30, [], ["size"])),
    **dict.fromkeys(["solve"], ShapeRule(_rule31, ["left", "right"], [])),
    **dict.fromkeys(["solve_tridiagonal"], ShapeRule(_rule32, ["right"], [])),
    **dict.fromkeys(["eigen"], ShapeRule(_rule33, ["x"], [])),
    **dict.fromkeys(["qr"], ShapeRule(_rule34, ["x"], [])),
    **dict.fromkeys(["lu"], ShapeRule(_rule35, ["x"], [])),
    **dict.fromkeys(["svd"], ShapeRule(_rule36, ["x"], [])),
    **dict.fromkeys(["fft", "fft_linearized", "ifft", "ifft_linearized"], ShapeRule(_rule37, ["real"], [])),
    **dict.fromkeys(["rcm"], ShapeRule(_rule38, ["left", "right"], [])),
    **dict.fromkeys(["stft"], ShapeRule(_rule39, ["real"], ["overlap", "window"])),
    **dict.fromkeys(
        ["conv2d", "conv2d_bias_add"],
        ShapeRule(
            _rule40,
            ["left"],
            ["filter_h", "filter_w", "filters", "height", "pad_h", "pad_w", "stride_h", "stride_w", "width"],
        ),
    ),
    **dict.fromkeys(
        ["maxpooling", "avgpooling", "relu_maxpooling"],
        ShapeRule(
            _rule41,
            ["x"],
            ["channels", "filter_h", "filter_w", "height", "pad_h", "pad_w", "stride_h", "stride_w", "width"],
        ),
    ),
    **dict.fromkeys(
        ["conv2d_backward_filter"], ShapeRule(_rule42, [], ["channels", "filter_h", "filter_w", "filters"])
    ),
    **dict.fromkeys(
        ["conv2d_backward_data", "avgpooling_backward"], ShapeRule(_rule43, ["right"], ["channels", "height", "width"])
    ),
    **dict.fromkeys(["maxpooling_backward", "relu_maxpooling_backward"], ShapeRule(_rule44, ["left"], [])),
    **dict.fromkeys(["batch_norm2d", "batch_norm2d_train"], ShapeRule(_rule45, ["gamma", "x"], [])),
    **dict.fromkeys(["batch_norm2d_backward"], ShapeRule(_rule46, ["gamma", "x"], [])),
    **dict.fromkeys(["lstm"], ShapeRule(_rule47, ["c0", "weights", "x"], ["sequences"])),
    **dict.fromkeys(["lstm_backward"], ShapeRule(_rule48, ["bias", "c0", "out0", "weights", "x"], [])),
    **dict.fromkeys(["channel_sums"], ShapeRule(_rule49, [], ["channels"])),
    **dict.fromkeys(["nearest"], ShapeRule(_rule50, ["queries"], ["k"])),
    **dict.fromkeys(["count_within", "first_within"], ShapeRule(_rule51, ["queries"], [])),
    **dict.fromkeys(["distances"], ShapeRule(_rule52, ["x"], [])),
    **dict.fromkeys(["rows_at"], ShapeRule(_rule53, ["left", "right"], [])),
    **dict.fromkeys(["tsne_exact", "tsne_barnes_hut"], ShapeRule(_rule54, ["points"], [])),
    **dict.fromkeys(["ridge_rows"], ShapeRule(_rule55, ["factor", "x"], [])),
    **dict.fromkeys(["descend_nonnegative"], ShapeRule(_rule56, ["start"], [])),
    **dict.fromkeys(["shortest_paths"], ShapeRule(_rule57, ["distances"], [])),
    **dict.fromkeys(["random_walks"], ShapeRule(_rule58, ["draws", "origins"], [])),
    **dict.fromkeys(["skip_gram"], ShapeRule(_rule59, ["branches", "vectors"], [])),
    **dict.fromkeys(["stable_matching"], ShapeRule(_rule60, ["wishes"], [])),
    **dict.fromkeys(["largest_products"], ShapeRule(_rule61, ["left"], ["count"])),
    **dict.fromkeys(["matrix_profile"], ShapeRule(_rule62, ["series"], ["window"])),
    **dict.fromkeys(["spread_out"], ShapeRule(_rule63, ["chances", "sample"], [])),
    **dict.fromkeys(["warp"], ShapeRule(_rule64, ["images"], ["out_height", "out_width"])),
    **dict.fromkeys(["colquantiles"], ShapeRule(_rule65, ["p", "x"], [])),
    **dict.fromkeys(["colmodes"], ShapeRule(_rule66, ["x"], [])),
    **dict.fromkeys(["colcounts"], ShapeRule(_rule67, ["x"], ["codes"])),
    **dict.fromkeys(["lagged"], ShapeRule(_rule68, ["lags", "x"], [])),
}
