title: Cumulative, distinct and outer aggregates

layouts:
  OuterChain:
    fields: ["aggregate: aggregate_op", "operator: binary_op", "left: operand", "right: operand", "out: result"]

opcodes:
  - {opcode: "uaggouterchain", type: UaggOuterChain, layout: OuterChain, exec: [CP, SPARK]}
  - {opcode: "{op}", each: {op: {uacd: distinct, uacdap: distinct_approximate}}, type: AggregateUnary,
    types: {SPARK: AggregateUnarySketch}, exec: [CP, SPARK@3.4], aggregate: {fold: "{op}", direction: all}}
  - opcode: "{op}{axis}"
    each: {op: {uacd: distinct, uacdap: distinct_approximate}, axis: {r: row, c: col}}
    type: AggregateUnary
    types: {SPARK: AggregateUnarySketch}
    exec: [CP, SPARK]
    since: "3.4"
    aggregate: {fold: "{op}", direction: "{axis}"}
  - {opcode: "unique{axis}", each: {axis: {"": all, r: row, c: col}}, type: AggregateUnary, since: "3.4",
    aggregate: {fold: unique, direction: "{axis}"}}
  - {opcode: "union_distinct", type: Union, layout: Binary, since: "3.4"}
  - opcode: "ucum{fold}"
    each: {fold: {"k+": kahan, "*": prod, "k+*": sum_product, "min": min, "max": max}}
    type: Unary
    types: {GPU: BuiltinUnary}
    exec: [CP, GPU]
    aggregate: {role: cumulative, fold: "{fold}", direction: col}
  - {opcode: "urowcumk+", type: Unary, exec: [CP, SPARK], since: "3.4",
    aggregate: {role: cumulative, fold: kahan, direction: row}}
