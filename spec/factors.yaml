title: Matrix factorisation

opcodes:
  - {opcode: "ridge_rows", type: AggregateBinary, outputs: out, own: true, kernel: factors.ridge.solve_rows,
    views: [],
    doc: "For each row of `x`, the ridge regression of its non-zero cells on the matching rows of `factor`. The penalty
      counts once for each such cell.",
    example: {given: {x: [[6, 0], [3, 6], [0, 0]], factor: [[1], [2]], penalty: 0.5}, gives: [[4], [2.5], [0]]}}
  - {opcode: "descend_nonnegative", type: AggregateBinary, outputs: out, own: true,
    kernel: factors.nonnegative.descend, views: [],
    doc: "Sweeps of coordinate descent from `start` towards the `W >= 0` that minimises `sum((X - W %*% H)^2)`, given
      `targets = X %*% t(H)` and `gram = H %*% t(H)`.",
    example: {given: {start: [[1, 1]], targets: [[5, 1]], gram: [[2, 1], [1, 2]], sweeps: 2}, gives: [[2.5, 0]]}}
  - {opcode: "masked_product", type: AggregateBinary, outputs: out, own: true,
    kernel: factors.ranking.masked_product, views: [], doc: "`left %*% right`, with 0 where `excluded` is not 0.",
    example: {given: {left: [[2]], right: [[1, 3, 2]], excluded: [[0, 1, 0]]}, gives: [[2, 0, 4]]}}
  - {opcode: "largest_products", type: MultiReturnBuiltin, outputs: [columns, values], own: true,
    kernel: factors.ranking.largest_products, views: [],
    doc: "The columns and values of the `count` largest cells in each row of `left %*% right`, among those where
      `excluded` is 0. Zeros follow when none is left.",
    example: {given: {left: [[2]], right: [[1, 3, 2]], excluded: [[0, 1, 0]], count: 3}, gives: [[[3, 1, 0]], [[4, 2, 0]]]}}
