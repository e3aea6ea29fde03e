title: Idioms

# A pattern, as in a rewrite, and a kernel that gives its value without building what is inside it. The kernel's parameters
# are the pattern's names in lower case, without `any_`. It gives None to decline, as it must wherever the pattern would fail,
# and then the pattern's own instructions run. So do they for values on a back end.
# `results` are those of several that it gives, where the script uses no other. codegen/idioms.py describes the other keys.
idioms:
  "{side}_triangular_system":
    each: {side: {lower: true, upper: false}}
    match: solve({side.key}.tri(target=A, diag=TRUE, values=TRUE), B)
    in_short_loops: true
    kernel: linalg.solvers.solve_in_triangle
    with: {lower: "{side}"}
    doc: Substitution, which reads the triangle where it is.
  product_of_inverse:
    match: inv(A) %*% B
    outside_chains: true
    kernel: linalg.solvers.inverse_times
    doc: Solves the system, if `B` has few columns.
  eigenvalues_alone: {match: eigen(X), results: [1], kernel: linalg.eigen.values_alone, doc: Computes no vectors.}
  singular_values_alone: {match: svd(X), results: [2], kernel: linalg.factors.singular_values, doc: Computes no vectors.}
  svd_without_u:
    match: svd(X)
    results: [2, 3]
    kernel: linalg.factors.svd_without_u
    doc: Decomposes only the triangular factor of a tall matrix.
  qr_without_vectors: {match: qr(X), results: [2], kernel: linalg.factors.r_alone, doc: Computes no vectors of a tall matrix.}

  rows_of_order:
    match:
      - "`rightIndex`(`rsort`(X, any_by, decreasing, indexes), first_row, last_row, 1, ncol(`rsort`(X, any_by, decreasing, indexes)))"
      - "`rightIndex`(`rsort`(X, any_by, decreasing, indexes), first_row, last_row, first_col, last_col)"
    kernel: layout.ranked_rows.rows_of_order
    doc: Sorts only the rows that a sample brackets.
  cell_of_order:
    match: "`cell`(`rsort`(X, any_by, decreasing, indexes), row, col)"
    kernel: layout.ranked_rows.cell_of_order
    doc: The same for one cell.

  one_hot_table:
    match: "`ctable`(seq(1, count), B, any_weights, rows, cols)"
    kernel: layout.one_hot.of_sequence
    doc: Writes each row's one cell, with no sequence and no sort.
  sums_by_table:
    match: "`ctable`(B, seq(1, count), any_weights, rows, cols) %*% X"
    outside_chains: true
    kernel: matmul.partial_products.sums_by_group
    doc: Adds each row to its group's, with no sort.

  diagonal_of_product:
    match: [diag(A %*% B), "diag(`ba+*`(A, B, transpose_a, transpose_b))"]
    kernel: matmul.partial_products.diagonal
    doc: One inner product for each row.
  "range_of_{product}":
    each: {product: {plain_product: "`ba+*`(A, B)", product_of_transpose: "`ba+*`(A, B, transpose_a, transpose_b)"}}
    match:
      - "`rightIndex`({product}, first_row, last_row, 1, ncol({product}))"
      - "`rightIndex`({product}, 1, nrow({product}), first_col, last_col)"
      - "`rightIndex`({product}, first_row, last_row, first_col, last_col)"
    outside_chains: true
    kernel: matmul.partial_products.in_range
    doc: Multiplies only those rows and columns.
  product_of_cbind:
    match: ["cbind(X, Y) %*% B", "`ba+*`(cbind(X, Y), B, transposed, FALSE)"]
    outside_chains: true
    in_short_loops: true
    kernel: matmul.partial_products.of_bound_columns
    doc: Multiplies each side where it is.
  gram_matrix_of_cbind:
    match: "`tsmm`(cbind(X, Y), 'LEFT')"
    kernel: matmul.partial_products.gram_of_bound_columns
    doc: The same, in four blocks.

  "{form}":
    each:
      form:
        plus_diagonal: {match: "A + diag(V)", a: 1, v: 1}
        diagonal_plus: {match: "diag(V) + A", a: 1, v: 1}
        minus_diagonal: {match: "A - diag(V)", a: 1, v: -1}
        diagonal_minus: {match: "diag(V) - A", a: -1, v: 1}
    match: "{form.match}"
    in_short_loops: true
    kernel: layout.triangles.with_diagonal
    with: {sign_of_a: "{form.a}", sign_of_v: "{form.v}"}
    doc: Copies `A`, and changes its diagonal.
