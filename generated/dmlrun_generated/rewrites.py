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
        ("`maxpooling`(max(X, 0), sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",),
        "`relu_maxpooling`(X, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
    ),
    Rewrite(
        "pooling_of_relu_swapped",
        ("`maxpooling`(max(0, X), sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",),
        "`relu_maxpooling`(X, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
    ),
    Rewrite(
        "pooling_gradient_of_relu",
        (
            "(X > 0) * `maxpooling_backward`(max(X, 0), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "(max(X, 0) > 0) * `maxpooling_backward`(max(X, 0), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "`maxpooling_backward`(max(X, 0), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c) * (X > 0)",
            "`maxpooling_backward`(max(X, 0), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c) * (max(X, 0) > 0)",
        ),
        "`relu_maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
    ),
    Rewrite(
        "pooling_gradient_of_relu_swapped",
        (
            "(X > 0) * `maxpooling_backward`(max(0, X), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "(max(0, X) > 0) * `maxpooling_backward`(max(0, X), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
            "`maxpooling_backward`(max(0, X), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c) * (X > 0)",
            "`maxpooling_backward`(max(0, X), D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c) * (max(0, X) > 0)",
        ),
        "`relu_maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)",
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
    Rewrite(
        "weighted_product",
        ("W * `ba+*`(U, V, FALSE, TRUE)", "`ba+*`(U, V, FALSE, TRUE) * W"),
        "`wdivmm`(W, U, V, -1, 'MULT_BASIC')",
        when=("is_stored(W)",),
    ),
    Rewrite(
        "product_at_nonzeros", ("(X != 0) * `ba+*`(U, V, FALSE, TRUE)",), "`wdivmm`(X != 0, U, V, -1, 'MULT_BASIC')"
    ),
    Rewrite(
        "excess_at_nonzeros",
        ("(X != 0) * (`ba+*`(U, V, FALSE, TRUE) - X)",),
        "`wdivmm`(X, U, V, -1, 'MULT_MINUS_BASIC')",
    ),
    Rewrite(
        "weighted_excess",
        ("W * (`ba+*`(U, V, FALSE, TRUE) - X)", "(`ba+*`(U, V, FALSE, TRUE) - X) * W"),
        "`wdivmm`(W, U, V, X, 'MULT_MINUS_4_BASIC')",
    ),
    Rewrite(
        "weighted_residual",
        ("W * (X - `ba+*`(U, V, FALSE, TRUE))", "(X - `ba+*`(U, V, FALSE, TRUE)) * W"),
        "`wdivmm`(W, U, V, X, 'RESIDUAL_BASIC')",
    ),
    Rewrite(
        "weighted_mult_right",
        ("`wdivmm`(W, U, V, any_x, 'MULT_BASIC') %*% V",),
        "`wdivmm`(W, U, V, any_x, 'MULT_RIGHT')",
    ),
    Rewrite(
        "weighted_mult_minus_right",
        ("`wdivmm`(W, U, V, any_x, 'MULT_MINUS_BASIC') %*% V",),
        "`wdivmm`(W, U, V, any_x, 'MULT_MINUS_RIGHT')",
    ),
    Rewrite(
        "weighted_mult_minus_4_right",
        ("`wdivmm`(W, U, V, any_x, 'MULT_MINUS_4_BASIC') %*% V",),
        "`wdivmm`(W, U, V, any_x, 'MULT_MINUS_4_RIGHT')",
    ),
    Rewrite(
        "weighted_residual_right",
        ("`wdivmm`(W, U, V, any_x, 'RESIDUAL_BASIC') %*% V",),
        "`wdivmm`(W, U, V, any_x, 'RESIDUAL_RIGHT')",
    ),
    Rewrite(
        "weighted_mult_left",
        ("`ba+*`(`wdivmm`(W, U, V, any_x, 'MULT_BASIC'), U, TRUE, FALSE)",),
        "`wdivmm`(W, U, V, any_x, 'MULT_LEFT')",
    ),
    Rewrite(
        "weighted_mult_minus_left",
        ("`ba+*`(`wdivmm`(W, U, V, any_x, 'MULT_MINUS_BASIC'), U, TRUE, FALSE)",),
        "`wdivmm`(W, U, V, any_x, 'MULT_MINUS_LEFT')",
    ),
    Rewrite(
        "weighted_mult_minus_4_left",
        ("`ba+*`(`wdivmm`(W, U, V, any_x, 'MULT_MINUS_4_BASIC'), U, TRUE, FALSE)",),
        "`wdivmm`(W, U, V, any_x, 'MULT_MINUS_4_LEFT')",
    ),
    Rewrite(
        "weighted_residual_left",
        ("`ba+*`(`wdivmm`(W, U, V, any_x, 'RESIDUAL_BASIC'), U, TRUE, FALSE)",),
        "`wdivmm`(W, U, V, any_x, 'RESIDUAL_LEFT')",
    ),
    Rewrite(
        "weighted_mult_left_transposed",
        ("`ba+*`(U, `wdivmm`(W, U, V, any_x, 'MULT_BASIC'), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, V, any_x, 'MULT_LEFT'))",
    ),
    Rewrite(
        "weighted_mult_minus_left_transposed",
        ("`ba+*`(U, `wdivmm`(W, U, V, any_x, 'MULT_MINUS_BASIC'), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, V, any_x, 'MULT_MINUS_LEFT'))",
    ),
    Rewrite(
        "weighted_mult_minus_4_left_transposed",
        ("`ba+*`(U, `wdivmm`(W, U, V, any_x, 'MULT_MINUS_4_BASIC'), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, V, any_x, 'MULT_MINUS_4_LEFT'))",
    ),
    Rewrite(
        "weighted_residual_left_transposed",
        ("`ba+*`(U, `wdivmm`(W, U, V, any_x, 'RESIDUAL_BASIC'), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, V, any_x, 'RESIDUAL_LEFT'))",
    ),
    Rewrite(
        "masked_product_right",
        ("((X > 0) * `ba+*`(U, V, FALSE, TRUE)) %*% V",),
        "`wdivmm`(X > 0, U, V, -1, 'MULT_RIGHT')",
    ),
    Rewrite(
        "masked_product_left",
        ("`ba+*`((X > 0) * `ba+*`(U, V, FALSE, TRUE), U, TRUE, FALSE)",),
        "`wdivmm`(X > 0, U, V, -1, 'MULT_LEFT')",
    ),
    Rewrite(
        "masked_product_left_transposed",
        ("`ba+*`(U, (X > 0) * `ba+*`(U, V, FALSE, TRUE), TRUE, FALSE)",),
        "t(`wdivmm`(X > 0, U, V, -1, 'MULT_LEFT'))",
    ),
    Rewrite("quotient_right", ("(W / `ba+*`(U, V, FALSE, TRUE)) %*% V",), "`wdivmm`(W, U, V, -1, 'DIV_RIGHT')"),
    Rewrite(
        "quotient_left", ("`ba+*`(W / `ba+*`(U, V, FALSE, TRUE), U, TRUE, FALSE)",), "`wdivmm`(W, U, V, -1, 'DIV_LEFT')"
    ),
    Rewrite(
        "quotient_left_transposed",
        ("`ba+*`(U, W / `ba+*`(U, V, FALSE, TRUE), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, V, -1, 'DIV_LEFT'))",
    ),
    Rewrite(
        "shifted_quotient_right",
        ("(W / (`ba+*`(U, V, FALSE, TRUE) + any_eps)) %*% V",),
        "`wdivmm`(W, U, V, any_eps, 'DIV_RIGHT_EPS')",
    ),
    Rewrite(
        "shifted_quotient_left",
        ("`ba+*`(W / (`ba+*`(U, V, FALSE, TRUE) + any_eps), U, TRUE, FALSE)",),
        "`wdivmm`(W, U, V, any_eps, 'DIV_LEFT_EPS')",
    ),
    Rewrite(
        "shifted_quotient_left_transposed",
        ("`ba+*`(U, W / (`ba+*`(U, V, FALSE, TRUE) + any_eps), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, V, any_eps, 'DIV_LEFT_EPS'))",
    ),
    Rewrite("wide_quotient_right", ("`ba+*`(W / (U %*% H), H, FALSE, TRUE)",), "`wdivmm`(W, U, t(H), -1, 'DIV_RIGHT')"),
    Rewrite(
        "wide_quotient_left", ("`ba+*`(U, W / (U %*% H), TRUE, FALSE)",), "t(`wdivmm`(W, U, t(H), -1, 'DIV_LEFT'))"
    ),
    Rewrite(
        "wide_shifted_quotient_right",
        ("`ba+*`(W / (U %*% H + any_eps), H, FALSE, TRUE)",),
        "`wdivmm`(W, U, t(H), any_eps, 'DIV_RIGHT_EPS')",
    ),
    Rewrite(
        "wide_shifted_quotient_left",
        ("`ba+*`(U, W / (U %*% H + any_eps), TRUE, FALSE)",),
        "t(`wdivmm`(W, U, t(H), any_eps, 'DIV_LEFT_EPS'))",
    ),
    Rewrite(
        "loss_at_nonzeros",
        (
            "sum((X != 0) * `^2`(X - `ba+*`(U, V, FALSE, TRUE), 2))",
            "sum((X != 0) * `^2`(`ba+*`(U, V, FALSE, TRUE) - X, 2))",
        ),
        "`wsloss`(X, U, V, 1, 'POST_NZ')",
    ),
    Rewrite(
        "wide_loss_at_nonzeros",
        ("sum((X != 0) * `^2`(X - U %*% H, 2))", "sum((X != 0) * `^2`(U %*% H - X, 2))"),
        "`wsloss`(X, U, t(H), 1, 'POST_NZ')",
    ),
    Rewrite(
        "weighted_loss",
        (
            "sum(W * `^2`(X - `ba+*`(U, V, FALSE, TRUE), 2))",
            "sum(`^2`(X - `ba+*`(U, V, FALSE, TRUE), 2) * W)",
            "sum(W * `^2`(`ba+*`(U, V, FALSE, TRUE) - X, 2))",
            "sum(`^2`(`ba+*`(U, V, FALSE, TRUE) - X, 2) * W)",
        ),
        "`wsloss`(X, U, V, W, 'POST')",
    ),
    Rewrite(
        "loss_of_weighted_product",
        (
            "`uasqk+`(X - `wdivmm`(W, U, V, -1, 'MULT_BASIC'))",
            "`uasqk+`(`wdivmm`(W, U, V, -1, 'MULT_BASIC') - X)",
            "`uasqk+`(X - W * `ba+*`(U, V, FALSE, TRUE))",
            "`uasqk+`(W * `ba+*`(U, V, FALSE, TRUE) - X)",
        ),
        "`wsloss`(X, U, V, W, 'PRE')",
    ),
    Rewrite(
        "loss_of_product",
        ("`uasqk+`(X - `ba+*`(U, V, FALSE, TRUE))", "`uasqk+`(`ba+*`(U, V, FALSE, TRUE) - X)"),
        "`wsloss`(X, U, V, 1, 'NONE')",
    ),
    Rewrite("cross_entropy", ("sum(`wumm`('log', X, U, V, 'MULT'))",), "`wcemm`(X, U, V, 0, 'BASIC')"),
    Rewrite(
        "shifted_cross_entropy",
        ("sum(X * log(`ba+*`(U, V, FALSE, TRUE) + any_eps))",),
        "`wcemm`(X, U, V, any_eps, 'BASIC_EPS')",
    ),
    Rewrite("wide_cross_entropy", ("sum(X * log(U %*% H))",), "`wcemm`(X, U, t(H), 0, 'BASIC')"),
    Rewrite(
        "wide_shifted_cross_entropy", ("sum(X * log(U %*% H + any_eps))",), "`wcemm`(X, U, t(H), any_eps, 'BASIC_EPS')"
    ),
    Rewrite(
        "weighted_sigmoid_basic", ("W * (1 / (1 + exp(-`ba+*`(U, V, FALSE, TRUE))))",), "`wsigmoid`(W, U, V, 'BASIC')"
    ),
    Rewrite(
        "weighted_sigmoid_minus", ("W * (1 / (1 + exp(`ba+*`(U, V, FALSE, TRUE))))",), "`wsigmoid`(W, U, V, 'MINUS')"
    ),
    Rewrite(
        "weighted_log_sigmoid", ("W * log(1 / (1 + exp(-`ba+*`(U, V, FALSE, TRUE))))",), "`wsigmoid`(W, U, V, 'LOG')"
    ),
    Rewrite(
        "weighted_log_minus_sigmoid",
        ("W * log(1 / (1 + exp(`ba+*`(U, V, FALSE, TRUE))))",),
        "`wsigmoid`(W, U, V, 'LOG_MINUS')",
    ),
    Rewrite("weighted_exp", ("W * exp(`ba+*`(U, V, FALSE, TRUE))",), "`wumm`('exp', W, U, V, 'MULT')"),
    Rewrite("weighted_log", ("W * log(`ba+*`(U, V, FALSE, TRUE))",), "`wumm`('log', W, U, V, 'MULT')"),
    Rewrite("weighted_sqrt", ("W * sqrt(`ba+*`(U, V, FALSE, TRUE))",), "`wumm`('sqrt', W, U, V, 'MULT')"),
    Rewrite("weighted_abs", ("W * abs(`ba+*`(U, V, FALSE, TRUE))",), "`wumm`('abs', W, U, V, 'MULT')"),
    Rewrite("weights_over_exp", ("W / exp(`ba+*`(U, V, FALSE, TRUE))",), "`wumm`('exp', W, U, V, 'DIV')"),
    Rewrite("weights_over_sqrt", ("W / sqrt(`ba+*`(U, V, FALSE, TRUE))",), "`wumm`('sqrt', W, U, V, 'DIV')"),
    Rewrite("mult_by_squared_product", ("W * `^2`(`ba+*`(U, V, FALSE, TRUE), 2)",), "`wumm`('^2', W, U, V, 'MULT')"),
    Rewrite("div_by_squared_product", ("W / `^2`(`ba+*`(U, V, FALSE, TRUE), 2)",), "`wumm`('^2', W, U, V, 'DIV')"),
]
