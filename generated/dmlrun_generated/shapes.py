# Generated from spec/ by `make generate`. Do not edit.
"""The rule for the sizes of each opcode's results."""

from dmlrun_runtime.core.shapes import (
    Expression,
    ShapeRule,
    aggregated,
    bind,
    broadcast,
    dense,
    matrix,
    scalar,
    unknown,
)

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
        ShapeRule(Expression(lambda arity, matrices: [broadcast(matrices, arity == 2)], [], ["arity", "matrices"]), {}),
    ),
    **dict.fromkeys(
        ["uak+", "uasqk+", "ua+", "ua*", "uamean", "uavar", "uamin", "uamax", "uacd", "uacdap"],
        ShapeRule(Expression(lambda: [scalar], [], []), {"x.rows >= 0": Expression(lambda x: x.rows >= 0, ["x"], [])}),
    ),
    **dict.fromkeys(
        ["uatrace", "uaktrace", "det"],
        ShapeRule(
            Expression(lambda: [scalar], [], []),
            {"x.rows == x.cols": Expression(lambda x: x.rows == x.cols, ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["uark+", "uarsqk+", "uar+", "uar*", "uarmean", "uarvar", "uarmin", "uarmax", "uarck+", "uacdr", "uacdapr"],
        ShapeRule(Expression(lambda x: [dense(x.rows, 1)], ["x"], []), {}),
    ),
    **dict.fromkeys(
        [
            "uack+",
            "uacsqk+",
            "uac+",
            "uac*",
            "uacmean",
            "uacvar",
            "uacmin",
            "uacmax",
            "uacdc",
            "uacdapc",
            "colmodes",
            "colmarks",
        ],
        ShapeRule(Expression(lambda x: [dense(1, x.cols)], ["x"], []), {}),
    ),
    **dict.fromkeys(
        ["ucumack+", "ucumac*", "ucumac+*", "ucumacmin", "ucumacmax"],
        ShapeRule(Expression(lambda x: [dense(unknown, x.cols)], ["x"], []), {}),
    ),
    **dict.fromkeys(
        ["uarimax", "uarimin"],
        ShapeRule(
            Expression(lambda x, picks: [dense(x.rows, picks or 1)], ["x"], ["picks"]),
            {
                "picks in (None, 1, 2)": Expression(lambda picks: picks in (None, 1, 2), [], ["picks"]),
                "x.cols > 0": Expression(lambda x: x.cols > 0, ["x"], []),
            },
        ),
    ),
    **dict.fromkeys(
        ["tack+*"],
        ShapeRule(
            Expression(
                lambda first, matrices: [dense(1, first.cols) if broadcast(matrices, True) else scalar],
                ["first"],
                ["matrices"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["outer"],
        ShapeRule(
            Expression(
                lambda left, right: [
                    matrix(left.rows, right.cols) if left.cols == 1 == right.rows else matrix(unknown, unknown)
                ],
                ["left", "right"],
                [],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["uaggouterchain"],
        ShapeRule(
            Expression(
                lambda left, right, aggregate: [
                    aggregated(left.rows, right.cols, aggregate)
                    if left.cols == 1 == right.rows
                    else dense(unknown, unknown)
                ],
                ["left", "right"],
                ["aggregate"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["uapartial"],
        ShapeRule(
            Expression(lambda x, aggregate: [aggregated(x.rows, x.cols, aggregate, True)], ["x"], ["aggregate"]), {}
        ),
    ),
    **dict.fromkeys(
        [
            "ucumk+",
            "ucum*",
            "ucummin",
            "ucummax",
            "urowcumk+",
            "bcumoffk+",
            "bcumoff*",
            "bcumoffmin",
            "bcumoffmax",
            "browcumoffk+",
            "binuaggchain",
            "rblk",
            "csvrblk",
            "libsvmrblk",
            "chkpoint",
            "batch_norm2d_test",
            "update_nesterov_x",
            "softmax",
            "partition",
            "castdtf",
            "cast_as_frame",
            "collookup",
            "carry",
            "rev",
            "roll",
            "linear_filter",
            "decompress",
            "replace_words",
            "castdtm",
            "tee",
            "prefetch",
            "local",
            "broadcast",
            "trigremote",
            "_evict",
        ],
        ShapeRule(Expression(lambda x: [x], ["x"], []), {}),
    ),
    **dict.fromkeys(
        ["compress"], ShapeRule(Expression(lambda x: [matrix(x.rows, x.cols), matrix(unknown, x.cols)], ["x"], []), {})
    ),
    **dict.fromkeys(
        ["inverse", "cholesky", "sqrt_matrix_java", "sqrtm"],
        ShapeRule(
            Expression(lambda x: [x], ["x"], []),
            {"x.rows == x.cols": Expression(lambda x: x.rows == x.cols, ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["replace", "lowertri", "uppertri"], ShapeRule(Expression(lambda target: [target], ["target"], []), {})
    ),
    **dict.fromkeys(
        ["precision_factors", "quantize_compress"], ShapeRule(Expression(lambda left: [left], ["left"], []), {})
    ),
    **dict.fromkeys(
        ["ucumk+*", "bcumoff+*"],
        ShapeRule(
            Expression(lambda x: [dense(x.rows, 1)], ["x"], []),
            {"x.cols == 2": Expression(lambda x: x.cols == 2, ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["similar_rows", "connected_components", "link_within", "closest_centroid", "predict_trees", "predict_boosted"],
        ShapeRule(Expression(lambda x: [dense(x.rows, 1)], ["x"], []), {}),
    ),
    **dict.fromkeys(
        ["mapmm", "cpmm", "rmm", "pmapmm", "ba+*"],
        ShapeRule(
            Expression(
                lambda left, right, transpose_left, transpose_right: [
                    matrix(
                        left.flipped(transpose_left).rows,
                        right.flipped(transpose_right).cols,
                        left.flipped(transpose_left).maybe_sparse and right.flipped(transpose_right).maybe_sparse,
                    )
                ],
                ["left", "right"],
                ["transpose_left", "transpose_right"],
            ),
            {
                "a.cols == b.rows": Expression(
                    lambda left, right, transpose_left, transpose_right: (
                        left.flipped(transpose_left).cols == right.flipped(transpose_right).rows
                    ),
                    ["left", "right"],
                    ["transpose_left", "transpose_right"],
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["tsmm2", "tsmm"],
        ShapeRule(
            Expression(
                lambda x, side: [matrix(x.cols if side == "LEFT" else x.rows, x.cols if side == "LEFT" else x.rows)],
                ["x"],
                ["side"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["mapmmchain", "mmchain"],
        ShapeRule(
            Expression(
                lambda v, x, matrices: [matrix(x.cols, matrices[-1].cols if v.cols == 1 else v.cols)],
                ["v", "x"],
                ["matrices"],
            ),
            {"x.cols == v.rows": Expression(lambda v, x: x.cols == v.rows, ["v", "x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["masked_product", "select"],
        ShapeRule(
            Expression(lambda left, right: [matrix(left.rows, right.cols)], ["left", "right"], []),
            {"left.cols == right.rows": Expression(lambda left, right: left.cols == right.rows, ["left", "right"], [])},
        ),
    ),
    **dict.fromkeys(
        ["zipmm"],
        ShapeRule(
            Expression(lambda left, right: [matrix(left.cols, right.cols)], ["left", "right"], []),
            {"left.rows == right.rows": Expression(lambda left, right: left.rows == right.rows, ["left", "right"], [])},
        ),
    ),
    **dict.fromkeys(
        ["pmm"],
        ShapeRule(
            Expression(lambda x, rows: [matrix(rows, x.cols)], ["x"], ["rows"]),
            {
                "targets.rows == x.rows": Expression(lambda targets, x: targets.rows == x.rows, ["targets", "x"], []),
                "targets.cols == 1": Expression(lambda targets: targets.cols == 1, ["targets"], []),
            },
        ),
    ),
    **dict.fromkeys(
        ["mapwdivmm", "redwdivmm", "wdivmm"],
        ShapeRule(
            Expression(
                lambda u, v, x, kind: [
                    matrix(v.rows if x.cols == 1 else x.cols, u.cols)
                    if "LEFT" in kind
                    else matrix(u.rows if x.rows == 1 else x.rows, u.cols)
                    if "RIGHT" in kind
                    else matrix(u.rows if x.rows == 1 else x.rows, v.rows if x.cols == 1 else x.cols, x.maybe_sparse)
                ],
                ["u", "v", "x"],
                ["kind"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["mapwsigmoid", "redwsigmoid", "mapwumm", "redwumm", "wsigmoid", "wumm"],
        ShapeRule(
            Expression(
                lambda u, v, x: [
                    matrix(u.rows if x.rows == 1 else x.rows, v.rows if x.cols == 1 else x.cols, x.maybe_sparse)
                ],
                ["u", "v", "x"],
                [],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["batch_product"],
        ShapeRule(
            Expression(
                lambda left, right, inner: [dense(left.rows, left.cols // inner * (right.cols // inner))],
                ["left", "right"],
                ["inner"],
            ),
            {
                "left.rows == right.rows": Expression(
                    lambda left, right: left.rows == right.rows, ["left", "right"], []
                ),
                "left.cols % inner == right.cols % inner == 0": Expression(
                    lambda left, right, inner: left.cols % inner == right.cols % inner == 0,
                    ["left", "right"],
                    ["inner"],
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["rightIndex"],
        ShapeRule(
            Expression(
                lambda first_col, first_row, last_col, last_row: [
                    matrix(last_row // 1 - first_row // 1 + 1, last_col // 1 - first_col // 1 + 1)
                ],
                [],
                ["first_col", "first_row", "last_col", "last_row"],
            ),
            {
                "1 <= first_row // 1 <= last_row // 1 <= x.rows": Expression(
                    lambda x, first_row, last_row: 1 <= first_row // 1 <= last_row // 1 <= x.rows,
                    ["x"],
                    ["first_row", "last_row"],
                ),
                "1 <= first_col // 1 <= last_col // 1 <= x.cols": Expression(
                    lambda x, first_col, last_col: 1 <= first_col // 1 <= last_col // 1 <= x.cols,
                    ["x"],
                    ["first_col", "last_col"],
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["mapLeftIndex", "leftIndex"],
        ShapeRule(
            Expression(lambda x: [x], ["x"], []),
            {
                "1 <= first_row // 1 <= last_row // 1 <= x.rows": Expression(
                    lambda x, first_row, last_row: 1 <= first_row // 1 <= last_row // 1 <= x.rows,
                    ["x"],
                    ["first_row", "last_row"],
                ),
                "1 <= first_col // 1 <= last_col // 1 <= x.cols": Expression(
                    lambda x, first_col, last_col: 1 <= first_col // 1 <= last_col // 1 <= x.cols,
                    ["x"],
                    ["first_col", "last_col"],
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["framecell", "cell"],
        ShapeRule(
            Expression(lambda: [scalar], [], []),
            {
                "1 <= row // 1 <= x.rows": Expression(lambda x, row: 1 <= row // 1 <= x.rows, ["x"], ["row"]),
                "1 <= col // 1 <= x.cols": Expression(lambda x, col: 1 <= col // 1 <= x.cols, ["x"], ["col"]),
            },
        ),
    ),
    **dict.fromkeys(
        ["setframecell", "setcell"],
        ShapeRule(
            Expression(lambda x: [x], ["x"], []),
            {
                "1 <= row // 1 <= x.rows": Expression(lambda x, row: 1 <= row // 1 <= x.rows, ["x"], ["row"]),
                "1 <= col // 1 <= x.cols": Expression(lambda x, col: 1 <= col // 1 <= x.cols, ["x"], ["col"]),
            },
        ),
    ),
    **dict.fromkeys(
        ["castdts"],
        ShapeRule(
            Expression(lambda: [scalar], [], []), {"x.cells == 1": Expression(lambda x: x.cells == 1, ["x"], [])}
        ),
    ),
    **dict.fromkeys(["r'"], ShapeRule(Expression(lambda x: [x.flipped()], ["x"], []), {})),
    **dict.fromkeys(
        ["rdiag"],
        ShapeRule(
            Expression(lambda x: [matrix(x.rows, x.rows if x.cols == 1 else 1)], ["x"], []),
            {"x.cols in (1, x.rows)": Expression(lambda x: x.cols in (1, x.rows), ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["rsort"],
        ShapeRule(Expression(lambda x, indexes: [dense(x.rows, 1) if indexes else x], ["x"], ["indexes"]), {}),
    ),
    **dict.fromkeys(
        ["mappend", "galignedappend", "rappend", "gappend", "append"],
        ShapeRule(
            Expression(lambda by_column, matrices: [bind(matrices, by_column)], [], ["by_column", "matrices"]), {}
        ),
    ),
    **dict.fromkeys(["cbind"], ShapeRule(Expression(lambda matrices: [bind(matrices, True)], [], ["matrices"]), {})),
    **dict.fromkeys(["rbind"], ShapeRule(Expression(lambda matrices: [bind(matrices, False)], [], ["matrices"]), {})),
    **dict.fromkeys(
        ["rshape"],
        ShapeRule(
            Expression(lambda cols, rows: [matrix(rows, cols)], [], ["cols", "rows"]),
            {
                "rows // 1 * (cols // 1) == x.cells": Expression(
                    lambda x, cols, rows: rows // 1 * (cols // 1) == x.cells, ["x"], ["cols", "rows"]
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["frame", "rand", "sinit", "fill", "matrix"],
        ShapeRule(
            Expression(lambda cols, rows: [matrix(rows, cols)], [], ["cols", "rows"]),
            {
                "rows > -1": Expression(lambda rows: rows > -1, [], ["rows"]),
                "cols > -1": Expression(lambda cols: cols > -1, [], ["cols"]),
            },
        ),
    ),
    **dict.fromkeys(
        ["ctable", "ctableexpand"],
        ShapeRule(
            Expression(
                lambda cols, rows: [matrix(rows, cols) if rows > 0 < cols else matrix(unknown, unknown)],
                [],
                ["cols", "rows"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["embedded_matrix"],
        ShapeRule(Expression(lambda first, second: [dense(first, second)], [], ["first", "second"]), {}),
    ),
    **dict.fromkeys(
        ["rexpand"],
        ShapeRule(
            Expression(
                lambda target, dir, max: [matrix(target.rows, max).flipped(dir == "rows")], ["target"], ["dir", "max"]
            ),
            {"target.cols == 1": Expression(lambda target: target.cols == 1, ["target"], [])},
        ),
    ),
    **dict.fromkeys(
        ["rmempty"],
        ShapeRule(
            Expression(
                lambda target, margin: [
                    matrix(unknown, target.cols) if margin == "rows" else matrix(target.rows, unknown)
                ],
                ["target"],
                ["margin"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["seq"],
        ShapeRule(
            Expression(
                lambda first, last, step: [
                    dense(
                        (last - first) // step + 1
                        if first % 1 == last % 1 == step % 1 == 0 and (last - first) * step > 0
                        else unknown,
                        1,
                    )
                ],
                [],
                ["first", "last", "step"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(["sample"], ShapeRule(Expression(lambda size: [dense(size, 1)], [], ["size"]), {})),
    **dict.fromkeys(
        ["solve"],
        ShapeRule(
            Expression(lambda left, right: [dense(left.cols, right.cols)], ["left", "right"], []),
            {
                "left.cols <= left.rows == right.rows": Expression(
                    lambda left, right: left.cols <= left.rows == right.rows, ["left", "right"], []
                )
            },
        ),
    ),
    **dict.fromkeys(["solve_tridiagonal"], ShapeRule(Expression(lambda right: [right], ["right"], []), {})),
    **dict.fromkeys(
        ["eigen"],
        ShapeRule(
            Expression(lambda x: [dense(x.rows, 1), x], ["x"], []),
            {"x.rows == x.cols": Expression(lambda x: x.rows == x.cols, ["x"], [])},
        ),
    ),
    **dict.fromkeys(["qr"], ShapeRule(Expression(lambda x: [x, x], ["x"], []), {})),
    **dict.fromkeys(
        ["lu"],
        ShapeRule(
            Expression(lambda x: [x, x, x], ["x"], []),
            {"x.rows == x.cols": Expression(lambda x: x.rows == x.cols, ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["svd"],
        ShapeRule(
            Expression(
                lambda x: [
                    dense(x.rows, min(x.rows, x.cols)),
                    dense(min(x.rows, x.cols), min(x.rows, x.cols)),
                    dense(x.cols, min(x.rows, x.cols)),
                ],
                ["x"],
                [],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["fft", "fft_linearized", "ifft", "ifft_linearized"],
        ShapeRule(Expression(lambda real: [real, real], ["real"], []), {}),
    ),
    **dict.fromkeys(
        ["rcm"],
        ShapeRule(
            Expression(
                lambda left, right: [
                    left if left.rows == right.rows and left.cols == right.cols else matrix(unknown, unknown),
                    left if left.rows == right.rows and left.cols == right.cols else matrix(unknown, unknown),
                ],
                ["left", "right"],
                [],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["stft"],
        ShapeRule(
            Expression(
                lambda real, overlap, window: [
                    dense(
                        real.rows,
                        (real.cols - overlap + window - overlap - 1) // (window - overlap) * window
                        if real.cols >= window
                        else unknown,
                    ),
                    dense(
                        real.rows,
                        (real.cols - overlap + window - overlap - 1) // (window - overlap) * window
                        if real.cols >= window
                        else unknown,
                    ),
                ],
                ["real"],
                ["overlap", "window"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(["unique", "combine_sets"], ShapeRule(Expression(lambda: [matrix(unknown, 1)], [], []), {})),
    **dict.fromkeys(["uniquer"], ShapeRule(Expression(lambda x: [matrix(x.rows, unknown)], ["x"], []), {})),
    **dict.fromkeys(["uniquec"], ShapeRule(Expression(lambda x: [matrix(unknown, x.cols)], ["x"], []), {})),
    **dict.fromkeys(
        ["union_distinct"],
        ShapeRule(
            Expression(lambda left: [matrix(unknown, left.cols)], ["left"], []),
            {"left.cols == right.cols": Expression(lambda left, right: left.cols == right.cols, ["left", "right"], [])},
        ),
    ),
    **dict.fromkeys(
        ["wordcounts", "qsort"],
        ShapeRule(
            Expression(lambda: [matrix(unknown, 2)], [], []),
            {"x.cols == 1": Expression(lambda x: x.cols == 1, ["x"], [])},
        ),
    ),
    **dict.fromkeys(["quantile"], ShapeRule(Expression(lambda p: [dense(p.cells, 1)], ["p"], []), {})),
    **dict.fromkeys(
        ["qpick"],
        ShapeRule(
            Expression(
                lambda p, kind: [
                    scalar if kind in ("IQM", "MEDIAN") else dense(unknown if kind == "RANGEPICK" else p.cells, 1)
                ],
                ["p"],
                ["kind"],
            ),
            {"1 <= x.cols <= 2": Expression(lambda x: 1 <= x.cols <= 2, ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["rowsat"],
        ShapeRule(
            Expression(lambda left, right: [matrix(right.rows, left.cols)], ["left", "right"], []),
            {"right.cols == 1": Expression(lambda right: right.cols == 1, ["right"], [])},
        ),
    ),
    **dict.fromkeys(
        ["qrank"],
        ShapeRule(
            Expression(lambda right: [right], ["right"], []),
            {"left.cols == 2": Expression(lambda left: left.cols == 2, ["left"], [])},
        ),
    ),
    **dict.fromkeys(
        ["dense_rank"],
        ShapeRule(
            Expression(lambda x: [dense(x.rows, 1), dense(unknown, 1)], ["x"], []),
            {"x.cols == 1": Expression(lambda x: x.cols == 1, ["x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["mapgroupedagg", "groupedagg"],
        ShapeRule(
            Expression(
                lambda groups, target, ngroups: [
                    matrix(
                        ngroups if (ngroups or 0) > 0 else unknown,
                        1 if target.rows == 1 and target.cols == groups.cells else target.cols,
                    )
                ],
                ["groups", "target"],
                ["ngroups"],
            ),
            {
                "1 in (groups.rows, groups.cols)": Expression(
                    lambda groups: 1 in (groups.rows, groups.cols), ["groups"], []
                ),
                "(target.cols if is_row else target.rows) == groups.cells": Expression(
                    lambda groups, target: (
                        (target.cols if target.rows == 1 and target.cols == groups.cells else target.rows)
                        == groups.cells
                    ),
                    ["groups", "target"],
                    [],
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["typeOf", "detectSchema", "colnames"],
        ShapeRule(Expression(lambda x: [matrix(min(1, x.cols), x.cols)], ["x"], []), {}),
    ),
    **dict.fromkeys(["colheader"], ShapeRule(Expression(lambda x: [matrix(0, x.cols)], ["x"], []), {})),
    **dict.fromkeys(
        ["coltotal"],
        ShapeRule(
            Expression(lambda: [matrix(1, 3)], [], []), {"x.cols == 1": Expression(lambda x: x.cols == 1, ["x"], [])}
        ),
    ),
    **dict.fromkeys(
        [
            "mapdropInvalidLength",
            "applySchema",
            "dropInvalidType",
            "dropInvalidLength",
            "valueSwap",
            "freplicate",
            "colwiden",
        ],
        ShapeRule(
            Expression(lambda left: [left], ["left"], []),
            {"left.cols == right.cols": Expression(lambda left, right: left.cols == right.cols, ["left", "right"], [])},
        ),
    ),
    **dict.fromkeys(
        ["sort_frame"],
        ShapeRule(
            Expression(lambda x: [x], ["x"], []),
            {"is_text.cells == x.cols": Expression(lambda is_text, x: is_text.cells == x.cols, ["is_text", "x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["_map", "dml_map"],
        ShapeRule(
            Expression(
                lambda x, code, margin: [x if margin and x.cols and ("->" in code) else matrix(unknown, unknown)],
                ["x"],
                ["code", "margin"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["transformdecode"], ShapeRule(Expression(lambda target: [matrix(target.rows, unknown)], ["target"], []), {})
    ),
    **dict.fromkeys(
        ["transformencode"],
        ShapeRule(
            Expression(lambda target: [matrix(unknown, unknown), matrix(unknown, target.cols)], ["target"], []), {}
        ),
    ),
    **dict.fromkeys(
        ["transformcolmap"], ShapeRule(Expression(lambda target: [dense(target.cols, 3)], ["target"], []), {})
    ),
    **dict.fromkeys(["get_categorical_mask"], ShapeRule(Expression(lambda: [dense(1, unknown)], [], []), {})),
    **dict.fromkeys(
        ["word_edits"],
        ShapeRule(Expression(lambda x: [x], ["x"], []), {"x.cols == 2": Expression(lambda x: x.cols == 2, ["x"], [])}),
    ),
    **dict.fromkeys(
        ["edit_distances"],
        ShapeRule(
            Expression(lambda left, right: [dense(left.rows, right.rows)], ["left", "right"], []),
            {
                "left.cols == 1 == right.cols": Expression(
                    lambda left, right: left.cols == 1 == right.cols, ["left", "right"], []
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["conv2d", "conv2d_bias_add"],
        ShapeRule(
            Expression(
                lambda left, filter_h, filter_w, filters, height, pad_h, pad_w, stride_h, stride_w, width: [
                    dense(
                        left.rows,
                        filters
                        * (
                            ((height + 2 * pad_h - filter_h) // stride_h + 1)
                            * ((width + 2 * pad_w - filter_w) // stride_w + 1)
                        ),
                    )
                ],
                ["left"],
                ["filter_h", "filter_w", "filters", "height", "pad_h", "pad_w", "stride_h", "stride_w", "width"],
            ),
            {
                "left.cols == channels * height * width": Expression(
                    lambda left, channels, height, width: left.cols == channels * height * width,
                    ["left"],
                    ["channels", "height", "width"],
                ),
                "right.cols == channels * filter_h * filter_w": Expression(
                    lambda right, channels, filter_h, filter_w: right.cols == channels * filter_h * filter_w,
                    ["right"],
                    ["channels", "filter_h", "filter_w"],
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["maxpooling", "avgpooling", "relu_maxpooling"],
        ShapeRule(
            Expression(
                lambda x, channels, filter_h, filter_w, height, pad_h, pad_w, stride_h, stride_w, width: [
                    dense(
                        x.rows,
                        channels
                        * (
                            ((height + 2 * pad_h - filter_h) // stride_h + 1)
                            * ((width + 2 * pad_w - filter_w) // stride_w + 1)
                        ),
                    )
                ],
                ["x"],
                ["channels", "filter_h", "filter_w", "height", "pad_h", "pad_w", "stride_h", "stride_w", "width"],
            ),
            {
                "x.cols == channels * height * width": Expression(
                    lambda x, channels, height, width: x.cols == channels * height * width,
                    ["x"],
                    ["channels", "height", "width"],
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["conv2d_backward_filter"],
        ShapeRule(
            Expression(
                lambda channels, filter_h, filter_w, filters: [dense(filters, channels * filter_h * filter_w)],
                [],
                ["channels", "filter_h", "filter_w", "filters"],
            ),
            {
                "left.cols == channels * height * width": Expression(
                    lambda left, channels, height, width: left.cols == channels * height * width,
                    ["left"],
                    ["channels", "height", "width"],
                ),
                "left.rows == right.rows": Expression(
                    lambda left, right: left.rows == right.rows, ["left", "right"], []
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["conv2d_backward_data", "avgpooling_backward"],
        ShapeRule(
            Expression(
                lambda right, channels, height, width: [dense(right.rows, channels * height * width)],
                ["right"],
                ["channels", "height", "width"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["maxpooling_backward", "relu_maxpooling_backward"],
        ShapeRule(
            Expression(lambda left: [left], ["left"], []),
            {
                "left.cols == channels * height * width": Expression(
                    lambda left, channels, height, width: left.cols == channels * height * width,
                    ["left"],
                    ["channels", "height", "width"],
                ),
                "left.rows == right.rows": Expression(
                    lambda left, right: left.rows == right.rows, ["left", "right"], []
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["relu_backward"],
        ShapeRule(
            Expression(lambda left: [left], ["left"], []),
            {
                "left.rows == right.rows": Expression(
                    lambda left, right: left.rows == right.rows, ["left", "right"], []
                ),
                "left.cols == right.cols": Expression(
                    lambda left, right: left.cols == right.cols, ["left", "right"], []
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["bias_add", "bias_multiply"],
        ShapeRule(
            Expression(lambda left: [left], ["left"], []),
            {
                "right.cols == 1": Expression(lambda right: right.cols == 1, ["right"], []),
                "left.cols % right.rows == 0": Expression(
                    lambda left, right: left.cols % right.rows == 0, ["left", "right"], []
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["swap_axes"],
        ShapeRule(
            Expression(lambda x: [x], ["x"], []),
            {
                "x.cols % (outer * inner) == 0": Expression(
                    lambda x, inner, outer: x.cols % (outer * inner) == 0, ["x"], ["inner", "outer"]
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["batch_norm2d", "batch_norm2d_train"],
        ShapeRule(Expression(lambda gamma, x: [x, gamma, gamma, gamma, gamma], ["gamma", "x"], []), {}),
    ),
    **dict.fromkeys(
        ["batch_norm2d_backward"], ShapeRule(Expression(lambda gamma, x: [x, gamma, gamma], ["gamma", "x"], []), {})
    ),
    **dict.fromkeys(
        ["lstm"],
        ShapeRule(
            Expression(
                lambda c0, weights, x, sequences: [
                    dense(x.rows, c0.cols * (x.cols // (weights.rows - c0.cols) if sequences else 1)),
                    c0,
                    dense(x.cols // (weights.rows - c0.cols), x.rows * c0.cols),
                    dense(x.cols // (weights.rows - c0.cols), x.rows * c0.cols),
                    dense(x.cols // (weights.rows - c0.cols), 4 * (x.rows * c0.cols)),
                ],
                ["c0", "weights", "x"],
                ["sequences"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["lstm_backward"],
        ShapeRule(
            Expression(
                lambda bias, c0, out0, weights, x: [x, weights, bias, out0, c0],
                ["bias", "c0", "out0", "weights", "x"],
                [],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["channel_sums"],
        ShapeRule(
            Expression(lambda channels: [dense(channels, 1)], [], ["channels"]),
            {
                "x.cols == channels * cells": Expression(
                    lambda x, cells, channels: x.cols == channels * cells, ["x"], ["cells", "channels"]
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["perceptron_scores"],
        ShapeRule(
            Expression(
                lambda parameters, x: [dense(x.rows, (parameters.rows - x.cols - 1) // 2)], ["parameters", "x"], []
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["perceptron_steps"],
        ShapeRule(
            Expression(lambda state, y: [state, y], ["state", "y"], []),
            {
                "y.rows == x.rows": Expression(lambda x, y: y.rows == x.rows, ["x", "y"], []),
                "state.rows == 3 * (x.cols + 1 + 2 * y.cols)": Expression(
                    lambda state, x, y: state.rows == 3 * (x.cols + 1 + 2 * y.cols), ["state", "x", "y"], []
                ),
            },
        ),
    ),
    **dict.fromkeys(
        ["nearest"],
        ShapeRule(
            Expression(lambda queries, k: [dense(queries.rows, k), dense(queries.rows, k)], ["queries"], ["k"]),
            {"x.cols == queries.cols": Expression(lambda queries, x: x.cols == queries.cols, ["queries", "x"], [])},
        ),
    ),
    **dict.fromkeys(
        ["count_within", "first_within"],
        ShapeRule(
            Expression(lambda queries: [dense(queries.rows, 1)], ["queries"], []),
            {"x.cols == queries.cols": Expression(lambda queries, x: x.cols == queries.cols, ["queries", "x"], [])},
        ),
    ),
    **dict.fromkeys(["distances"], ShapeRule(Expression(lambda x: [dense(x.rows, x.rows)], ["x"], []), {})),
    **dict.fromkeys(
        ["rows_at"],
        ShapeRule(Expression(lambda left, right: [matrix(right.cells, left.cols)], ["left", "right"], []), {}),
    ),
    **dict.fromkeys(
        ["tsne_exact", "tsne_barnes_hut"], ShapeRule(Expression(lambda points: [points], ["points"], []), {})
    ),
    **dict.fromkeys(
        ["ridge_rows"], ShapeRule(Expression(lambda factor, x: [dense(x.rows, factor.cols)], ["factor", "x"], []), {})
    ),
    **dict.fromkeys(["descend_nonnegative"], ShapeRule(Expression(lambda start: [start], ["start"], []), {})),
    **dict.fromkeys(["shortest_paths"], ShapeRule(Expression(lambda distances: [distances], ["distances"], []), {})),
    **dict.fromkeys(
        ["random_walks"],
        ShapeRule(
            Expression(lambda draws, origins: [dense(origins.rows, draws.cols + 1)], ["draws", "origins"], []), {}
        ),
    ),
    **dict.fromkeys(
        ["skip_gram"],
        ShapeRule(Expression(lambda branches, vectors: [vectors, branches], ["branches", "vectors"], []), {}),
    ),
    **dict.fromkeys(
        ["stable_matching"], ShapeRule(Expression(lambda wishes: [dense(wishes.rows, 2)], ["wishes"], []), {})
    ),
    **dict.fromkeys(
        ["largest_products"],
        ShapeRule(
            Expression(lambda left, count: [dense(left.rows, count), dense(left.rows, count)], ["left"], ["count"]), {}
        ),
    ),
    **dict.fromkeys(
        ["matrix_profile"],
        ShapeRule(
            Expression(
                lambda series, window: [dense(series.cells - window + 1, 1), dense(series.cells - window + 1, 1)],
                ["series"],
                ["window"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["spread_out"],
        ShapeRule(
            Expression(lambda chances, sample: [dense(chances.cells, sample.cols)], ["chances", "sample"], []), {}
        ),
    ),
    **dict.fromkeys(
        ["warp"],
        ShapeRule(
            Expression(
                lambda images, out_height, out_width: [dense(images.rows, out_height * out_width)],
                ["images"],
                ["out_height", "out_width"],
            ),
            {},
        ),
    ),
    **dict.fromkeys(["colquantiles"], ShapeRule(Expression(lambda p, x: [dense(p.cells, x.cols)], ["p", "x"], []), {})),
    **dict.fromkeys(
        ["colcounts"], ShapeRule(Expression(lambda x, codes: [dense(x.cols, codes)], ["x"], ["codes"]), {})
    ),
    **dict.fromkeys(
        ["lagged"], ShapeRule(Expression(lambda lags, x: [dense(x.rows, lags.cells)], ["lags", "x"], []), {})
    ),
    **dict.fromkeys(
        ["lloyd"],
        ShapeRule(
            Expression(lambda centroids: [centroids, dense(unknown, 1), scalar], ["centroids"], []),
            {
                "x.cols == centroids.cols": Expression(
                    lambda centroids, x: x.cols == centroids.cols, ["centroids", "x"], []
                )
            },
        ),
    ),
    **dict.fromkeys(
        ["join"],
        ShapeRule(Expression(lambda left, right: [matrix(unknown, left.cols + right.cols)], ["left", "right"], []), {}),
    ),
    **dict.fromkeys(
        ["risk_sets"],
        ShapeRule(
            Expression(
                lambda: [dense(unknown, 2), dense(unknown, 1), dense(unknown, unknown), dense(unknown, unknown)], [], []
            ),
            {},
        ),
    ),
    **dict.fromkeys(
        ["grow_trees"],
        ShapeRule(
            Expression(lambda seeds, x: [dense(seeds.rows, x.cols), matrix(seeds.rows, unknown)], ["seeds", "x"], []),
            {
                "x.rows == y.rows": Expression(lambda x, y: x.rows == y.rows, ["x", "y"], []),
                "seeds.cols == 3": Expression(lambda seeds: seeds.cols == 3, ["seeds"], []),
            },
        ),
    ),
    **dict.fromkeys(
        ["boost_trees"],
        ShapeRule(
            Expression(lambda: [dense(6, unknown)], [], []),
            {
                "x.rows == y.rows": Expression(lambda x, y: x.rows == y.rows, ["x", "y"], []),
                "nominal.cols == x.cols": Expression(lambda nominal, x: nominal.cols == x.cols, ["nominal", "x"], []),
            },
        ),
    ),
    **dict.fromkeys(["link_trees"], ShapeRule(Expression(lambda: [dense(unknown, 3), scalar], [], []), {})),
    **dict.fromkeys(
        ["top_slices"],
        ShapeRule(
            Expression(lambda x: [dense(unknown, x.cols), dense(unknown, 4), dense(unknown, 5)], ["x"], []),
            {"x.rows == e.rows": Expression(lambda e, x: x.rows == e.rows, ["e", "x"], [])},
        ),
    ),
}
