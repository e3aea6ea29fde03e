title: Rewrites

# In a pattern a capital name is a matrix, a lower-case name is a number, and a name that starts with `any` is
# any value. Operands are rewritten first, and the first rule that matches wins.
rewrites:
  read_one_cell:
    match: as.scalar(`rightIndex`(X, any_row, any_row, any_col, any_col))
    into: "`cell`(X, any_row, any_col)"
    when: is_matrix(X)
  read_one_frame_cell:
    match: as.scalar(`rightIndex`(any_table, any_row, any_row, any_col, any_col))
    into: "`framecell`(any_table, any_row, any_col)"
    when: is_frame(any_table)
    tested_on: {any_table: frame}
  write_one_frame_cell:
    match: "`leftIndex`(any_table, any_value, any_row, any_row, any_col, any_col)"
    into: "`setframecell`(any_table, any_value, any_row, any_col)"
    when: [is_frame(any_table), is_scalar(any_value)]
    tested_on: {any_table: frame}
  write_one_cell:
    match: "`leftIndex`(X, value, any_row, any_row, any_col, any_col)"
    into: "`setcell`(X, value, any_row, any_col)"
    when: is_matrix(X)
  square: {match: [X ^ 2, X * X], into: "`^2`(X, 2)", when: is_matrix(X)}
  cube: {match: X ^ 3, into: "`^2`(X, 2) * X", when: is_matrix(X), exact: false}
  fourth_power: {match: X ^ 4, into: "`^2`(`^2`(X, 2), 2)", when: is_matrix(X), exact: false}
  half_power: {match: X ^ 0.5, into: "`^0.5`(X)", when: is_matrix(X), exact: false}
  reciprocal: {match: X ^ -1, into: 1 / X}
  times_one: {match: [X * 1, 1 * X, X / 1, X ^ 1, X - 0], into: X, when: is_matrix(X)}
  sum_of_squares: {match: "sum(`^2`(X, 2))", into: "`uasqk+`(X)", when: "used_once(`^2`(X, 2))"}
  row_sums_of_squares: {match: "rowSums(`^2`(X, 2))", into: "`uarsqk+`(X)", when: "used_once(`^2`(X, 2))"}
  column_sums_of_squares: {match: "colSums(`^2`(X, 2))", into: "`uacsqk+`(X)", when: "used_once(`^2`(X, 2))"}
  sum_of_transpose: {match: sum(t(X)), into: sum(X), exact: false}
  row_sums_of_transpose: {match: rowSums(t(X)), into: t(colSums(X)), exact: false}
  column_sums_of_transpose: {match: colSums(t(X)), into: t(rowSums(X)), exact: false}
  rows_of_transpose: {match: nrow(t(X)), into: ncol(X), when: is_matrix(X)}
  columns_of_transpose: {match: ncol(t(X)), into: nrow(X), when: is_matrix(X)}
  one_minus_product: {match: 1 - A * B, into: "`1-*`(A, B)", when: used_once(A * B)}
  sample_proportion: {match: [X * (1 - X), (1 - X) * X], into: "`sprop`(X)",
    when: [used_once(1 - X), is_matrix(X)]}
  "{op}_constant_matrix":
    each: &arithmetic {op: {plus: "+", minus: "-", times: "*", over: "/"}}
    match: X {op} matrix(c, nrow(X), ncol(X))
    into: X {op} (c + 0.0)  # which fills with 0 for -0
    when: is_matrix(X)
  "constant_matrix_{op}":
    each: *arithmetic
    match: matrix(c, nrow(X), ncol(X)) {op} X
    into: (c + 0.0) {op} X
    when: is_matrix(X)
