title: Cumulative, distinct and outer aggregates

layouts:
  OuterChain:
    fields: ["aggregate: aggregate_op", "operator: binary_op", "left: operand", "right: operand", "out: result"]

opcodes:
  - {opcode: "uaggouterchain", type: UaggOuterChain, layout: OuterChain, exec: [CP, SPARK],
    kernel: aggregates.outer_chain.aggregate_pairs, doc: "An aggregate of `outer(left, right, operator)`, which is never built.",
    example: {given: {aggregate: "uark+", operator: "<", left: [[1], [5]], right: [[2, 4, 6]]}, gives: [[3], [1]]}}
  - {opcode: "uacd", type: AggregateUnary, types: {SPARK: AggregateUnarySketch}, exec: [CP, SPARK@3.4],
    aggregate: {fold: distinct, direction: all}, kernel: distinct.counts.of_all, doc: The number of distinct values.,
    example: {given: {x: [[1, 1], [0, 2]]}, gives: 3}}
  - {opcode: "uacdap", type: AggregateUnary, types: {SPARK: AggregateUnarySketch}, exec: [CP, SPARK@3.4],
    aggregate: {fold: distinct_approximate, direction: all}, kernel: distinct.counts.estimate,
    doc: "An estimate of the number of distinct values, which is exact below 1,024 non-zero cells.",
    example: {given: {x: [[1, 1], [0, 2]]}, gives: 3}}
  - opcode: "{op}{axis}"
    each: {op: {uacd: distinct, uacdap: distinct_approximate}, axis: {r: row, c: col}}
    type: AggregateUnary
    types: {SPARK: AggregateUnarySketch}
    exec: [CP, SPARK]
    since: "3.4"
    aggregate: {fold: "{op}", direction: "{axis}"}
    kernel: distinct.counts.of_each
    doc: "The exact number of distinct values, direction `{axis}`."
    example: {given: {x: [[1, 1], [0, 2]]}}
    examples: {uacdr: [[1], [2]], uacdapr: [[1], [2]], uacdc: [[2, 2]], uacdapc: [[2, 2]]}
  - opcode: "unique{axis}"
    each: {axis: {"": all, r: row, c: col}}
    type: AggregateUnary
    since: "3.4"
    aggregate: {fold: unique, direction: "{axis}"}
    kernel: distinct.values.unique
    doc: "The distinct values in order of appearance, direction `{axis}`. Zeros fill up a shorter row or column."
    example: {given: {x: [[3, 3], [3, 2]]}}
    examples: {unique: [[3], [2]], uniquer: [[3, 0], [3, 2]], uniquec: [[3, 3], [0, 2]]}
  - {opcode: "union_distinct", type: Union, layout: Binary, since: "3.4", kernel: distinct.values.union,
    doc: "The distinct rows of both operands, in order of appearance.",
    example: {given: {left: [[1, 2], [0, 4]], right: [[0, 4], [2, 1]]}, gives: [[1, 2], [0, 4], [2, 1]]}}
  - opcode: "ucum{fold}"
    each: {fold: {"k+": kahan, "*": prod, "k+*": sum_product, "min": min, "max": max}}
    type: Unary
    types: {GPU: BuiltinUnary}
    exec: [CP, GPU, OOC@3.4]
    aggregate: {role: cumulative, fold: "{fold}", direction: col}
    kernel: aggregates.cumulative.accumulate
    doc: "The running fold `{fold}` down each column."
    example: {given: {x: [[1, 2], [3, 0.5]]}}
    examples: {"ucumk+": [[1, 2], [4, 2.5]], "ucum*": [[1, 2], [3, 1]], "ucumk+*": [[1], [3.5]],
      ucummin: [[1, 2], [1, 0.5]], ucummax: [[1, 2], [3, 2]]}
  - {opcode: "urowcumk+", type: Unary, exec: [CP, SPARK, OOC], since: "3.4",
    aggregate: {role: cumulative, fold: kahan, direction: row}, kernel: aggregates.cumulative.accumulate,
    doc: The running sum along each row., example: {given: {x: [[1, 2], [3, 4]]}, gives: [[1, 3], [3, 7]]}}

builtins:
  - {call: "cum{f}(x)", each: {f: {sum: "k+", prod: "*", min: min, max: max}}, into: "`ucum{f}`(x)"}
  - {call: "cumsumprod(x)", into: "`ucumk+*`(x)", doc: "`y[i] = x[i, 1] + x[i, 2] * y[i - 1]`"}
  - {call: "rowcumsum(x)", into: "`urowcumk+`(x)"}
  - {call: 'countDistinct(data, dir: "rc" = "rc")', into: "`uacd`(data)"}
  - {call: 'countDistinct(data, dir: "{dir}")', each: {dir: [r, c]}, into: "`uacd{dir}`(data)"}
  - {call: "{axis}CountDistinct(data)", each: {axis: {row: r, col: c}}, into: "`uacd{axis}`(data)"}
  - {call: 'countDistinctApprox(data, dir: "rc" = "rc", type: "KMV" = "KMV")', into: "`uacdap`(data)"}
  - {call: 'countDistinctApprox(data, dir: "{dir}", type: "KMV" = "KMV")', each: {dir: [r, c]},
    into: "`uacdap{dir}`(data)"}
  - {call: '{axis}CountDistinctApprox(data, type: "KMV" = "KMV")', each: {axis: {row: r, col: c}},
    into: "`uacdap{axis}`(data)"}
  - {call: 'unique(data, dir: "rc" = "rc")', into: "`unique`(data)", doc: A column of the distinct values.}
  - {call: 'unique(data, dir: "{dir}")', each: {dir: [r, c]}, into: "`unique{dir}`(data)"}

rewrites:
  sum_of_outer:
    match: sum(`outer`(any_op, A, B))
    tested_on: {any_op: "<"}
    when: used_once(`outer`(any_op, A, B))
    into: "as.scalar(`uaggouterchain`('uak+', any_op, A, B))"
    exact: false
  "{fold}_of_outer":
    each:
      fold:
        row_sums: {call: rowSums, opcode: "uark+", exact: true}
        column_sums: {call: colSums, opcode: "uack+", exact: false}
        row_index_max: {call: rowIndexMax, opcode: uarimax, exact: true}
        row_index_min: {call: rowIndexMin, opcode: uarimin, exact: true}
    match: "{fold.call}(`outer`(any_op, A, B))"
    tested_on: {any_op: "<"}
    when: used_once(`outer`(any_op, A, B))
    into: "`uaggouterchain`('{fold.opcode}', any_op, A, B)"
    exact: "{fold.exact}"
