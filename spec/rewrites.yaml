title: Rewrites

# In a pattern a capital name is a matrix, a lower-case name is a number, and a name that starts with `any` is
# any value. Operands are rewritten first, and the first rule that matches wins.
rewrites:
  read_one_cell:
    match: as.scalar(`rightIndex`(X, any_row, any_row, any_col, any_col))
    into: "`cell`(X, any_row, any_col)"
    when: is_matrix(X)
  write_one_cell:
    match: "`leftIndex`(X, value, any_row, any_row, any_col, any_col)"
    into: "`setcell`(X, value, any_row, any_col)"
    when: is_matrix(X)
