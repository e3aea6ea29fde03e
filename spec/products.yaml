title: Matrix products

layouts:
  Product:
    fields: ["left: operand", "right: operand", "out: result"]
    tails:
      - {exec: [CP, GPU], fields: ["threads?: int"]}
      - {exec: OOC, fields: ["threads?: int"]}
      - {exec: [CP, GPU], fields: ["threads: int = 1", "transpose_left: bool", "transpose_right: bool"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  SelfProduct:
    fields: ["x: operand", "out: result", "side: LEFT|RIGHT"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Chain:
    fields: ["x: operand", "v: operand", "w?: operand", "out: result", "kind: XtXv|XtwXv|XtXvy"]
    tails:
      - {exec: CP, fields: ["threads: int = 1"]}

opcodes:
  - {opcode: "ba+*", type: AggregateBinary, layout: Product, exec: [CP, GPU, FED, OOC@3.4],
    kernel: [compressed.products.on_left, compressed.products.on_right, matmul.products.multiply],
    tags: [matrix_product], fusion: product, doc: "The matrix product, of either side's transpose if its flag says so.",
    example: {given: {left: [[1, 2], [3, 4]], right: [[1], [10]]}, gives: [[21], [43]]}}
  - {opcode: "tsmm", type: MMTSJ, types: {SPARK: TSMM, FED: TSMM}, layout: SelfProduct, exec: [CP, SPARK, GPU, FED@3.4, OOC@3.4],
    views: [],
    kernel: [compressed.products.self_product, matmul.products.self_product],
    doc: "`t(x) %*% x` for LEFT, `x %*% t(x)` for RIGHT.",
    example: {given: {x: [[1, 2], [3, 4]], side: LEFT}, gives: [[10, 14], [14, 20]]}}
  - {opcode: "mmchain", type: MMChain, layout: Chain, kernel: [compressed.products.chain, matmul.products.chain],
    views: [],
    doc: "`t(x) %*% (x %*% v)` in one pass; with `w * (x %*% v)` for XtwXv and `x %*% v - w` for XtXvy.",
    example: {given: {x: [[1, 2], [3, 4]], v: [[1], [0]], kind: XtXv}, gives: [[10], [14]]}}
  - {opcode: "r'", type: Reorg, layout: Unary, exec: [CP, SPARK, GPU, FED@3.4, OOC@3.4], kernel: matmul.products.transpose,
    views: [x],
    fusion: transpose, doc: The transpose. Of a dense matrix it is a view., example: {given: {x: [[1, 2]]}, gives: [[1], [2]]}}

builtins:
  - {call: "`%*%`(a, b)", into: "`ba+*`(a, b)"}
  - {call: "t(x)", into: "`r'`(x)"}

rewrites:
  transpose_twice: {match: t(t(X)), into: X}
  gram_matrix: {match: t(X) %*% X, into: "`tsmm`(X, 'LEFT')"}
  outer_gram_matrix: {match: X %*% t(X), into: "`tsmm`(X, 'RIGHT')"}
  chain_product:
    match: t(X) %*% (X %*% V)
    into: "`mmchain`(x=X, v=V, kind='XtXv')"
    when: used_once(X %*% V)
    exact: false
  weighted_chain_product:
    match: t(X) %*% (W * (X %*% V))
    into: "`mmchain`(x=X, v=V, w=W, kind='XtwXv')"
    when: [used_once(X %*% V), used_once(W * (X %*% V)), is_stored(W), is_matrix(W)]
    exact: false
  residual_chain_product:
    match: t(X) %*% (X %*% V - Y)
    into: "`mmchain`(x=X, v=V, w=Y, kind='XtXvy')"
    when: [used_once(X %*% V), used_once(X %*% V - Y), is_stored(Y)]
    exact: false
  "{gram}_in_chain":
    each: {gram: {gram_matrix: {side: LEFT, flags: "TRUE, FALSE"}, outer_gram_matrix: {side: RIGHT, flags: "FALSE, TRUE"}}}
    match: "`tsmm`(X, '{gram.side}') %*% B"
    into: "`ba+*`(X, X, {gram.flags}) %*% B"
    when: "used_once(`tsmm`(X, '{gram.side}'))"
    doc: So that the chain can be bracketed by its shapes when it runs.
  product_of_transposes: {match: t(A) %*% t(B), into: "`ba+*`(A, B, TRUE, TRUE)"}
  product_of_left_transpose: {match: t(A) %*% B, into: "`ba+*`(A, B, TRUE, FALSE)"}
  product_of_right_transpose: {match: A %*% t(B), into: "`ba+*`(A, B, FALSE, TRUE)"}
  product_of_negated_transpose:
    match: -t(A) %*% B
    into: "0 - `ba+*`(A, B, TRUE, FALSE)"
    when: used_once(-t(A))
    exact: false
  product_of_negation:
    match: -A %*% B
    into: 0 - A %*% B
    when: used_once(-A)
    exact: false
    doc: A sign binds more tightly than a product, so as written it would copy all of `A`.
  "{fold}_of_product":
    each: {fold: {sum: "sum(t(colSums(A)) * rowSums(B))", colSums: "colSums(A) %*% B", rowSums: "A %*% rowSums(B)",
      trace: "sum(A * t(B))"}}
    match: "{fold.key}(A %*% B)"
    into: "{fold}"
    when: used_once(A %*% B)
    sized: true
    exact: false
  "{fold}_of_outer_product":
    each: {fold: {sum: "sum(colSums(A) * colSums(B))", colSums: "`ba+*`(colSums(A), B, FALSE, TRUE)",
      rowSums: "`ba+*`(A, colSums(B), FALSE, TRUE)", trace: "sum(A * B)"}}
    match: "{fold.key}(`ba+*`(A, B, FALSE, TRUE))"
    into: "{fold}"
    when: used_once(`ba+*`(A, B, FALSE, TRUE))
    sized: true
    exact: false
  trace_of_inner_product:
    match: trace(`ba+*`(A, B, TRUE, FALSE))
    into: sum(A * B)
    when: used_once(`ba+*`(A, B, TRUE, FALSE))
    sized: true
    exact: false
  "trace_of_{side}_gram_matrix":
    each: {side: [LEFT, RIGHT]}
    match: "trace(`tsmm`(X, '{side}'))"
    into: "`uasqk+`(X)"
    when: "used_once(`tsmm`(X, '{side}'))"
    exact: false
  "diagonal_of_{gram}":
    each: {gram: {outer_gram_matrix: {side: RIGHT, sums: "`uarsqk+`(X)"}, gram_matrix: {side: LEFT, sums: "t(`uacsqk+`(X))"}}}
    match: "diag(`tsmm`(X, '{gram.side}'))"
    into: "{gram.sums}"
    when: "used_once(`tsmm`(X, '{gram.side}'))"
    exact: false
