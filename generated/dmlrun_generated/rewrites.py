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
    Rewrite("transpose_twice", ("t(t(X))",), "X"),
    Rewrite("gram_matrix", ("t(X) %*% X",), "`tsmm`(X, 'LEFT')"),
    Rewrite("outer_gram_matrix", ("X %*% t(X)",), "`tsmm`(X, 'RIGHT')"),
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
]
