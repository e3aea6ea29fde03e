# Generated from spec/ by `make generate`. Do not edit.
"""The rewrites, in the order that they are tried."""

from dmlrun_runtime.builtin import Rewrite

REWRITES: list[Rewrite] = [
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
