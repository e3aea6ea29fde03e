title: Weighted operators, permutations and einsum

defaults:
  opcodes: {type: Quaternary, layout: Weighted}
  rewrites: {exact: false}

layouts:
  Weighted:
    fields: ["x: operand", "u: operand", "v: operand", "w: operand", "out: result", "kind: word"]
    tails:
      - {exec: CP, fields: ["threads?: int = 1", "written?: word"]}
      - {exec: SPARK, fields: ["cache_u?: bool", "cache_v?: bool"]}
  WeightedSigmoid:
    fields: ["x: operand", "u: operand", "v: operand", "out: result", "kind: BASIC|LOG|MINUS|LOG_MINUS"]
    tails: &cached
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["cache_u?: bool", "cache_v?: bool"]}
  WeightedUnary:
    fields: ["operator: cell_op", "x: operand", "u: operand", "v: operand", "out: result", "kind: MULT|DIV"]
    tails: *cached
  Permutation:
    fields: ["targets: operand", "x: operand", "rows: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["cached: word"]}

# With p = u %*% t(v). Cells whose weight is zero are left out, whatever p is there.
opcodes:
  - opcode: "wsloss"
    kernel: weighted.operators.squared_loss
    doc: "With `p = u %*% t(v)`, sums `w * (x - p)^2` for POST, `(x != 0) * (x - p)^2` for POST_NZ, `(x - w * p)^2` for
      PRE and `(x - p)^2` for NONE."
    example: {given: {x: [[5, 9]], u: [[2]], v: [[1], [3]], w: [[10, 0]], kind: POST}, gives: 90.0}
  - opcode: "wdivmm"
    exec: [CP, OOC@3.4]
    kernel: weighted.operators.product
    doc: "With `p = u %*% t(v)`, `e` is `x * p` for MULT, `x / p` for DIV, `x / (p + w)` for DIV with EPS,
      `(x != 0) * (p - x)` for MULT_MINUS, `x * (p - w)` for MULT_MINUS_4 and `x * (w - p)` for RESIDUAL. Gives `e` for
      BASIC, `t(e) %*% u` for LEFT and `e %*% v` for RIGHT. SystemDS has no RESIDUAL, and BASIC only for MULT."
    example: {given: {x: [[8, 0]], u: [[2]], v: [[1], [0]], w: -1, kind: DIV_LEFT}, gives: [[8], [0]]}
  - opcode: "wcemm"
    kernel: weighted.operators.cross_entropy
    doc: "`sum(x * log(u %*% t(v)))` for BASIC. BASIC_EPS adds `w` to the product."
    example: {given: {x: [[3, 0]], u: [[2]], v: [[1], [0]], w: 0, kind: BASIC}, gives: 2.0794415417}
  - opcode: "wsigmoid"
    layout: WeightedSigmoid
    kernel: weighted.operators.sigmoid
    doc: "`x * sigmoid(u %*% t(v))`. MINUS negates the product, and LOG takes the logarithm of the sigmoid."
    example: {given: {x: [[8, 0]], u: [[2]], v: [[0], [3]], kind: BASIC}, gives: [[4, 0]]}
  - opcode: "wumm"
    layout: WeightedUnary
    kernel: weighted.operators.unary
    doc: "`x * operator(u %*% t(v))` for MULT, and the quotient for DIV."
    example: {given: {operator: sqrt, x: [[8, 0]], u: [[2]], v: [[2], [-1]], kind: DIV}, gives: [[4, 0]]}
  - {opcode: "pmm", type: PMMJ, types: {SPARK: PMM}, layout: Permutation, exec: [CP, SPARK],
    kernel: matmul.permutation.move_rows, doc: "Moves each row of `x` to its target, and drops it if that is 0.",
    example: {given: {targets: [[3], [0], [1]], x: [[10], [20], [30]], rows: 3}, gives: [[30], [0], [10]]}}
  - {opcode: "einsum", type: BuiltinNary, layout: Nary, since: "3.4", kernel: matmul.einsum.einsum,
    doc: "Einstein summation. The first operand is the equation.",
    example: {given: {inputs: ["ij,j->i", [[1, 2], [3, 4]], [[1], [10]]]}, gives: [[21], [43]]}}

builtins:
  - {call: "einsum(equation, first, more...)", into: "`einsum`(equation, first, more)",
    doc: "As in `einsum('ij,jk->ik', A, B)`. With no index after the arrow it gives a scalar."}

# `ba+*`(U, V, FALSE, TRUE) is what U %*% t(V) has become by now, and `ba+*`(U, E, TRUE, FALSE) is t(U) %*% E.
# A product written U %*% H is matched only where it can hardly be a regression's X %*% w, which fusion does better.
# `written` keeps the order of the script's operands, as only the right side of an operator is broadcast.
rewrites:
  "gram_matrix_before_{op}":
    each: {op: {times: "*", minus: "-"}}
    match: "`tsmm`(U, 'RIGHT') {op} W"
    when: used_once(`tsmm`(U, 'RIGHT'))
    into: "`ba+*`(U, U, FALSE, TRUE) {op} W"
    doc: So that the rules below also find a product of one factor with itself.
    exact: true
  "gram_matrix_after_{op}":
    each: {op: {times: "*", minus: "-", divide: "/"}}
    match: "W {op} `tsmm`(U, 'RIGHT')"
    when: used_once(`tsmm`(U, 'RIGHT'))
    into: "W {op} `ba+*`(U, U, FALSE, TRUE)"
    exact: true
  weighted_product:
    match: "W * `ba+*`(U, V, FALSE, TRUE)"
    when: is_stored(W)
    into: "`wdivmm`(W, U, V, -1, 'MULT_BASIC', 'x*p')"
    doc: A mask that is computed on the spot, as in backpropagation, is left to fusion.
  weighted_product_swapped:
    match: "`ba+*`(U, V, FALSE, TRUE) * W"
    when: is_stored(W)
    into: "`wdivmm`(W, U, V, -1, 'MULT_BASIC', 'p*x')"
  product_at_nonzeros:
    match: "(X != 0) * `ba+*`(U, V, FALSE, TRUE)"
    into: "`wdivmm`(X != 0, U, V, -1, 'MULT_BASIC', 'x*p')"
  "{e}":
    each:
      e:
        excess_at_nonzeros: {term: "(X != 0) * (`ba+*`(U, V, FALSE, TRUE) - X)", x: X, w: -1, kind: MULT_MINUS, written: x*(p-x)}
        weighted_excess: {term: "W * (`ba+*`(U, V, FALSE, TRUE) - X)", x: W, w: X, kind: MULT_MINUS_4, written: x*(p-w)}
        weighted_excess_swapped: {term: "(`ba+*`(U, V, FALSE, TRUE) - X) * W", x: W, w: X, kind: MULT_MINUS_4, written: (p-w)*x}
        weighted_residual: {term: "W * (X - `ba+*`(U, V, FALSE, TRUE))", x: W, w: X, kind: RESIDUAL, written: x*(w-p)}
        weighted_residual_swapped: {term: "(X - `ba+*`(U, V, FALSE, TRUE)) * W", x: W, w: X, kind: RESIDUAL, written: (w-p)*x}
    match: "{e.term}"
    into: "`wdivmm`({e.x}, U, V, {e.w}, '{e.kind}_BASIC', '{e.written}')"
  "weighted_{form}_right":
    each: {form: [MULT, MULT_MINUS, MULT_MINUS_4, RESIDUAL]}
    match: "`wdivmm`(W, U, V, any_x, '{form}_BASIC', any_written) %*% V"
    into: "`wdivmm`(W, U, V, any_x, '{form}_RIGHT', any_written)"
  "weighted_{form}_left":
    each: {form: [MULT, MULT_MINUS, MULT_MINUS_4, RESIDUAL]}
    match: "`ba+*`(`wdivmm`(W, U, V, any_x, '{form}_BASIC', any_written), U, TRUE, FALSE)"
    into: "`wdivmm`(W, U, V, any_x, '{form}_LEFT', any_written)"
  "weighted_{form}_left_transposed":
    each: {form: [MULT, MULT_MINUS, MULT_MINUS_4, RESIDUAL]}
    match: "`ba+*`(U, `wdivmm`(W, U, V, any_x, '{form}_BASIC', any_written), TRUE, FALSE)"
    into: "t(`wdivmm`(W, U, V, any_x, '{form}_LEFT', any_written))"
  "{e}_right":
    each: &weighted_cells
      e:
        masked_product: {term: "(X > 0) * `ba+*`(U, V, FALSE, TRUE)", x: X > 0, w: -1, kind: MULT, eps: "", written: x*p}
        quotient: {term: "W / `ba+*`(U, V, FALSE, TRUE)", x: W, w: -1, kind: DIV, eps: "", written: x/p}
        shifted_quotient: {term: "W / (`ba+*`(U, V, FALSE, TRUE) + any_eps)", x: W, w: any_eps, kind: DIV, eps: _EPS,
          written: x/(p+w)}
    match: "({e.term}) %*% V"
    into: "`wdivmm`({e.x}, U, V, {e.w}, '{e.kind}_RIGHT{e.eps}', '{e.written}')"
  "{e}_left":
    each: *weighted_cells
    match: "`ba+*`({e.term}, U, TRUE, FALSE)"
    into: "`wdivmm`({e.x}, U, V, {e.w}, '{e.kind}_LEFT{e.eps}', '{e.written}')"
  "{e}_left_transposed":
    each: *weighted_cells
    match: "`ba+*`(U, {e.term}, TRUE, FALSE)"
    into: "t(`wdivmm`({e.x}, U, V, {e.w}, '{e.kind}_LEFT{e.eps}', '{e.written}'))"
  shift_before_divisor:
    match: "W / (eps + `ba+*`(U, V, FALSE, TRUE))"
    when: used_once(eps + `ba+*`(U, V, FALSE, TRUE))
    into: "W / (`ba+*`(U, V, FALSE, TRUE) + eps)"
    doc: This and the next give the form that the rules for a shifted quotient look for.
    exact: true
  shift_taken_from_divisor:
    match: "W / (`ba+*`(U, V, FALSE, TRUE) - eps)"
    when: used_once(`ba+*`(U, V, FALSE, TRUE) - eps)
    into: "W / (`ba+*`(U, V, FALSE, TRUE) + -as.double(eps))"
    exact: true
  wide_quotient_right:
    match: "`ba+*`(W / (U %*% H), H, FALSE, TRUE)"
    into: "`wdivmm`(W, U, t(H), -1, 'DIV_RIGHT', 'x/p')"
  wide_quotient_left:
    match: "`ba+*`(U, W / (U %*% H), TRUE, FALSE)"
    into: "t(`wdivmm`(W, U, t(H), -1, 'DIV_LEFT', 'x/p'))"
  wide_shifted_quotient_right:
    match: "`ba+*`(W / (U %*% H + any_eps), H, FALSE, TRUE)"
    into: "`wdivmm`(W, U, t(H), any_eps, 'DIV_RIGHT_EPS', 'x/(p+w)')"
  wide_shifted_quotient_left:
    match: "`ba+*`(U, W / (U %*% H + any_eps), TRUE, FALSE)"
    into: "t(`wdivmm`(W, U, t(H), any_eps, 'DIV_LEFT_EPS', 'x/(p+w)'))"
  "loss_at_nonzeros{error}":
    each: &errors
      error:
        "": {term: "X - `ba+*`(U, V, FALSE, TRUE)", wide: "X - U %*% H", written: x-p}
        _negated: {term: "`ba+*`(U, V, FALSE, TRUE) - X", wide: "U %*% H - X", written: p-x}
    match: "sum((X != 0) * `^2`({error.term}, 2))"
    into: "`wsloss`(X, U, V, 1, 'POST_NZ', 'x*({error.written})')"
  "wide_loss_at_nonzeros{error}":
    each: *errors
    match: "sum((X != 0) * `^2`({error.wide}, 2))"
    into: "`wsloss`(X, U, t(H), 1, 'POST_NZ', 'x*({error.written})')"
  "weighted_loss{error}":
    each: *errors
    match: "sum(W * `^2`({error.term}, 2))"
    into: "`wsloss`(X, U, V, W, 'POST', 'w*({error.written})')"
  "weighted_loss_swapped{error}":
    each: *errors
    match: "sum(`^2`({error.term}, 2) * W)"
    into: "`wsloss`(X, U, V, W, 'POST', '({error.written})*w')"
  "loss_of_weighted_product{error}":
    each: {error: {"": {before: "X - ", after: "", written: x-(w*p)}, _negated: {before: "", after: " - X", written: (w*p)-x}}}
    match:
      - "`uasqk+`({error.before}`wdivmm`(W, U, V, -1, 'MULT_BASIC', 'x*p'){error.after})"
      - "`uasqk+`({error.before}W * `ba+*`(U, V, FALSE, TRUE){error.after})"
    into: "`wsloss`(X, U, V, W, 'PRE', '{error.written}')"
  loss_of_weighted_product_swapped:
    match: "`uasqk+`(X - `wdivmm`(W, U, V, -1, 'MULT_BASIC', 'p*x'))"
    into: "`wsloss`(X, U, V, W, 'PRE', 'x-(p*w)')"
  loss_of_weighted_product_swapped_negated:
    match: "`uasqk+`(`wdivmm`(W, U, V, -1, 'MULT_BASIC', 'p*x') - X)"
    into: "`wsloss`(X, U, V, W, 'PRE', '(p*w)-x')"
  "loss_of_product{error}":
    each: *errors
    match: "`uasqk+`({error.term})"
    into: "`wsloss`(X, U, V, 1, 'NONE', '{error.written}')"
  cross_entropy:
    match: "sum(`wumm`('log', X, U, V, 'MULT'))"
    into: "`wcemm`(X, U, V, 0, 'BASIC', 'x*p')"
  shifted_cross_entropy:
    match: "sum(X * log(`ba+*`(U, V, FALSE, TRUE) + any_eps))"
    into: "`wcemm`(X, U, V, any_eps, 'BASIC_EPS', 'x*(p+w)')"
  wide_cross_entropy:
    match: "sum(X * log(U %*% H))"
    into: "`wcemm`(X, U, t(H), 0, 'BASIC', 'x*p')"
  wide_shifted_cross_entropy:
    match: "sum(X * log(U %*% H + any_eps))"
    into: "`wcemm`(X, U, t(H), any_eps, 'BASIC_EPS', 'x*(p+w)')"
  "weighted_sigmoid_{kind}":
    each: {kind: {BASIC: "-", MINUS: ""}}
    match: "W * (1 / (1 + exp({kind}`ba+*`(U, V, FALSE, TRUE))))"
    into: "`wsigmoid`(W, U, V, '{kind.key}')"
  "weighted_{kind}_sigmoid":
    each: {kind: {LOG: "-", LOG_MINUS: ""}}
    match: "W * log(1 / (1 + exp({kind}`ba+*`(U, V, FALSE, TRUE))))"
    into: "`wsigmoid`(W, U, V, '{kind.key}')"
  "weighted_{f}":
    each: {f: [exp, log, sqrt, abs, sin]}
    match: "W * {f}(`ba+*`(U, V, FALSE, TRUE))"
    into: "`wumm`('{f}', W, U, V, 'MULT')"
  "weights_over_{f}":
    each: {f: [exp, sqrt]}
    match: "W / {f}(`ba+*`(U, V, FALSE, TRUE))"
    into: "`wumm`('{f}', W, U, V, 'DIV')"
  "{op}_by_squared_product":
    each: {op: {MULT: "*", DIV: "/"}}
    match: "W {op} `^2`(`ba+*`(U, V, FALSE, TRUE), 2)"
    into: "`wumm`('^2', W, U, V, '{op.key}')"
  weighted_doubled_product:
    match:
      - "W * (2 * `ba+*`(U, V, FALSE, TRUE))"
      - "W * (`ba+*`(U, V, FALSE, TRUE) * 2)"
    when: is_stored(W)
    into: "`wumm`('*2', W, U, V, 'MULT')"
