# Generated from spec/ by `make generate`. Do not edit.
"""The rewrites, in the order that they are tried."""

from dmlrun_runtime.builtin import Rewrite

REWRITES: list[Rewrite] = [
    Rewrite(
        "distinct_rows_of_two",
        ("unique(rbind(A, B))",),
        "`union_distinct`(A, B)",
        when=("used_once(rbind(A, B))",),
        always=True,
    ),
    Rewrite(
        "sum_of_outer",
        ("sum(`outer`(any_op, A, B))",),
        "as.scalar(`uaggouterchain`('uak+', any_op, A, B))",
        when=("used_once(`outer`(any_op, A, B))",),
    ),
    Rewrite(
        "row_sums_of_outer",
        ("rowSums(`outer`(any_op, A, B))",),
        "`uaggouterchain`('uark+', any_op, A, B)",
        when=("used_once(`outer`(any_op, A, B))",),
    ),
    Rewrite(
        "column_sums_of_outer",
        ("colSums(`outer`(any_op, A, B))",),
        "`uaggouterchain`('uack+', any_op, A, B)",
        when=("used_once(`outer`(any_op, A, B))",),
    ),
    Rewrite(
        "row_index_max_of_outer",
        ("rowIndexMax(`outer`(any_op, A, B))",),
        "`uaggouterchain`('uarimax', any_op, A, B)",
        when=("used_once(`outer`(any_op, A, B))",),
    ),
    Rewrite(
        "row_index_min_of_outer",
        ("rowIndexMin(`outer`(any_op, A, B))",),
        "`uaggouterchain`('uarimin', any_op, A, B)",
        when=("used_once(`outer`(any_op, A, B))",),
    ),
    Rewrite(
        "convolution_with_bias",
        ("bias_add(`conv2d`(X, F, sh, sw, ph, pw, n, c, h, w, k, r, s, filter_channels=fc), B)",),
        "`conv2d_bias_add`(X, B, F, sh, sw, ph, pw, n, c, h, w, k, r, s, filter_channels=fc)",
        when=("used_once(`conv2d`(X, F, sh, sw, ph, pw, n, c, h, w, k, r, s, filter_channels=fc))",),
    ),
    Rewrite(
        "pooling_of_relu",
        (
            "`maxpooling`(max(X, 0), sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "`maxpooling`(max(0, X), sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
        ),
        "`relu_maxpooling`(X, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
    ),
    Rewrite(
        "relu_of_pooling_gradient",
        (
            "(X > 0) * `maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "`maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c) * (X > 0)",
        ),
        "`relu_maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
        when=(
            "used_once(`maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c))",
        ),
    ),
    Rewrite(
        "relu_of_pooling_gradient_of_relu",
        (
            "(X > 0) * `maxpooling_backward`(max(X, 0), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "(X > 0) * `maxpooling_backward`(max(0, X), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
        ),
        "`relu_maxpooling_backward`(max(0, X), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
    ),
    Rewrite("transpose_twice", ("t(t(X))",), "X"),
    Rewrite("gram_matrix", ("t(X) %*% X",), "`tsmm`(X, 'LEFT')"),
    Rewrite("outer_gram_matrix", ("X %*% t(X)",), "`tsmm`(X, 'RIGHT')"),
    Rewrite("chain_product", ("t(X) %*% (X %*% V)",), "`mmchain`(x=X, v=V, kind='XtXv')", when=("used_once(X %*% V)",)),
    Rewrite(
        "weighted_chain_product",
        ("t(X) %*% (W * (X %*% V))",),
        "`mmchain`(x=X, v=V, w=W, kind='XtwXv')",
        when=("used_once(X %*% V)", "used_once(W * (X %*% V))", "is_stored(W)", "is_matrix(W)"),
    ),
    Rewrite(
        "residual_chain_product",
        ("t(X) %*% (X %*% V - Y)",),
        "`mmchain`(x=X, v=V, w=Y, kind='XtXvy')",
        when=("used_once(X %*% V)", "used_once(X %*% V - Y)", "is_stored(Y)"),
    ),
    Rewrite(
        "gram_matrix_in_chain",
        ("`tsmm`(X, 'LEFT') %*% B",),
        "`ba+*`(X, X, TRUE, FALSE) %*% B",
        when=("used_once(`tsmm`(X, 'LEFT'))",),
    ),
    Rewrite(
        "outer_gram_matrix_in_chain",
        ("`tsmm`(X, 'RIGHT') %*% B",),
        "`ba+*`(X, X, FALSE, TRUE) %*% B",
        when=("used_once(`tsmm`(X, 'RIGHT'))",),
    ),
    Rewrite("product_of_transposes", ("t(A) %*% t(B)",), "`ba+*`(A, B, TRUE, TRUE)"),
    Rewrite("product_of_left_transpose", ("t(A) %*% B",), "`ba+*`(A, B, TRUE, FALSE)"),
    Rewrite("product_of_right_transpose", ("A %*% t(B)",), "`ba+*`(A, B, FALSE, TRUE)"),
    Rewrite(
        "read_one_cell",
        ("as.scalar(`rightIndex`(X, any_row, any_row, any_col, any_col))",),
        "`cell`(X, any_row, any_col)",
        when=("is_matrix(X)",),
    ),
    Rewrite(
        "write_one_cell",
        ("`leftIndex`(X, value, any_row, any_row, any_col, any_col)",),
        "`setcell`(X, value, any_row, any_col)",
        when=("is_matrix(X)",),
    ),
    Rewrite("square", ("X ^ 2", "X * X"), "`^2`(X, 2)", when=("is_matrix(X)",)),
    Rewrite("cube", ("X ^ 3",), "`^2`(X, 2) * X", when=("is_matrix(X)",)),
    Rewrite("reciprocal", ("X ^ -1",), "1 / X"),
    Rewrite("times_one", ("X * 1", "1 * X", "X / 1", "X ^ 1", "X - 0"), "X", when=("is_matrix(X)",)),
    Rewrite("sum_of_squares", ("sum(`^2`(X, 2))",), "`uasqk+`(X)", when=("used_once(`^2`(X, 2))",)),
    Rewrite("row_sums_of_squares", ("rowSums(`^2`(X, 2))",), "`uarsqk+`(X)", when=("used_once(`^2`(X, 2))",)),
    Rewrite("column_sums_of_squares", ("colSums(`^2`(X, 2))",), "`uacsqk+`(X)", when=("used_once(`^2`(X, 2))",)),
    Rewrite("sum_of_transpose", ("sum(t(X))",), "sum(X)"),
    Rewrite("row_sums_of_transpose", ("rowSums(t(X))",), "t(colSums(X))"),
    Rewrite("column_sums_of_transpose", ("colSums(t(X))",), "t(rowSums(X))"),
    Rewrite("rows_of_transpose", ("nrow(t(X))",), "ncol(X)", when=("is_matrix(X)",)),
    Rewrite("columns_of_transpose", ("ncol(t(X))",), "nrow(X)", when=("is_matrix(X)",)),
    Rewrite("not_less", ("(any_a < any_b) == 0",), "any_a >= any_b", always=True),
    Rewrite("not_less_or_equal", ("(any_a <= any_b) == 0",), "any_a > any_b", always=True),
    Rewrite("not_greater", ("(any_a > any_b) == 0",), "any_a <= any_b", always=True),
    Rewrite("not_greater_or_equal", ("(any_a >= any_b) == 0",), "any_a < any_b", always=True),
]
