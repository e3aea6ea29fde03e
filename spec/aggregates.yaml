title: Aggregates

layouts:
  RowIndex:
    fields: ["x: operand", "out: result"]
    tails:
      - {exec: CP, dialect: "2.0", fields: ["threads?: int"]}
      - {exec: CP, dialect: "3.4", fields: ["threads?: int", "picks?: int"]}
      - {exec: SPARK, fields: ["blocks: NONE|SINGLE_BLOCK|MULTI_BLOCK"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
      - {exec: FED, fields: ["threads: int", "picks: int", "placement: FOUT|LOUT|NONE"]}
  AggregateTernary:
    fields: ["first: operand", "second: operand", "third: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: OOC, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}

# A fold gives `finish(reducer(term(a)))` over the cells `a`. `function` and `partial` are SystemDS's names for it and for
# the merging of its partial results, which carry no corrections if `corrected` is false.
folds:
  kahan: {reducer: sum, function: SUM, partial: "ak+"}
  kahan_sq: {reducer: sum, term: a * a, function: SUM_SQ, partial: "asqk+"}
  kahan_trace: {reducer: sum, function: SUM, partial: "aktrace"}
  sum: {reducer: sum, corrected: false, partial: "a+"}
  prod: {reducer: prod, partial: "a*"}
  mean: {reducer: mean}
  var: {reducer: var}
  min: {reducer: min}
  max: {reducer: max}
  min_index: {reducer: minindex, function: MININDEX, partial: "arimin"}
  max_index: {reducer: maxindex, function: MAXINDEX, partial: "arimax"}
  sum_product: {reducer: sum_prod, function: SUM_PROD}
  distinct: {reducer: none, function: COUNT_DISTINCT}
  distinct_approximate: {reducer: none, function: COUNT_DISTINCT_APPROX}
  unique: {reducer: none}

opcodes:
  - opcode: "ua{axis}{fold}"
    each:
      axis: {"": all, "r": row, "c": col}
      fold: {"k+": kahan, "sqk+": kahan_sq, "+": sum, "*": prod, "mean": mean, "var": var, "min": min, "max": max}
    type: AggregateUnary
    exec: [CP, SPARK, GPU, FED@3.4, OOC@3.4]
    aggregate: {fold: "{fold}", direction: "{axis}"}
    doc: "The fold `{fold}`, direction `{axis}`."
    example: {given: {x: [[1, 2], [3, 6]]}}
    examples: {"uak+": 12.0, "uark+": [[3], [9]], "uack+": [[4, 8]], "uasqk+": 50.0, "uarsqk+": [[5], [45]],
      "uacsqk+": [[10, 40]], "ua+": 12.0, "uar+": [[3], [9]], "uac+": [[4, 8]], "ua*": 36.0, "uar*": [[2], [18]],
      "uac*": [[3, 12]], uamean: 3.0, uarmean: [[1.5], [4.5]], uacmean: [[2, 4]], uavar: 4.6666666667,
      uarvar: [[0.5], [4.5]], uacvar: [[2, 8]], uamin: 1.0, uarmin: [[1], [3]], uacmin: [[1, 2]], uamax: 6.0,
      uarmax: [[2], [6]], uacmax: [[3, 6]]}
  - {opcode: "uarck+", type: AggregateUnary, since: "3.4", aggregate: {fold: kahan, direction: row},
    kernel: aggregates.aggregate.of_row,
    doc: "The row sums, which a row-wise cumulative sum carries from block to block.",
    example: {given: {x: [[1, 2], [3, 6]]}, gives: [[3], [9]]}}
  - opcode: "uar{pick}"
    each: {pick: {"imax": max_index, "imin": min_index}}
    type: AggregateUnary
    layout: RowIndex
    exec: [CP, SPARK, FED@3.4, OOC@3.4]
    aggregate: {fold: "{pick}", direction: row}
    kernel: aggregates.aggregate.row_index
    fusion: aggregate
    doc: The column of each row's extreme. It skips NaN, and takes the last of equal values.
    example: {given: {x: [[5, 1, 5], [2, 7, 2]]}}
    examples: {uarimax: [[3], [2]], uarimin: [[2], [3]]}
  - {opcode: "{op}", each: {op: [uatrace, uaktrace]}, type: AggregateUnary, exec: [CP, SPARK],
    aggregate: {fold: kahan_trace, direction: diagonal}, kernel: aggregates.aggregate.trace, fusion: aggregate,
    doc: The sum of the diagonal.,
    example: {given: {x: [[1, 2], [3, 6]]}, gives: 7.0}}
  - opcode: "ta{axis}k+*"
    each: {axis: {"": all, "c": col}}
    type: AggregateTernary
    exec: [CP, SPARK, FED@3.4, OOC@3.4]
    aggregate: {role: ternary, cell: times, fold: kahan, direction: "{axis}"}
    kernel: "aggregates.aggregate.of_{axis}_product"
    doc: "Sums the cell-wise product of three operands, direction `{axis}`."
    example: {given: {first: [[1, 2], [3, 4]], second: [[1, 0], [2, 2]], third: 1}}
    examples: {"tak+*": 15.0, "tack+*": [[7, 8]]}

builtins:
  - {call: "{f}(x)", each: {f: {sum: "k+", prod: "*", var: var, min: min, max: max}}, into: "`ua{f}`(x)"}
  - {call: "mean(x)", aliases: [avg], into: "`uamean`(x)"}
  - {call: "sd(x)", into: "`sqrt`(`uavar`(x))"}
  - call: "{axis}{f}(x)"
    each: {axis: {row: r, col: c}, f: {Sums: "k+", Prods: "*", Means: mean, Vars: var, Mins: min, Maxs: max}}
    into: "`ua{axis}{f}`(x)"
  - {call: "{axis}Sds(x)", each: {axis: {row: r, col: c}}, into: "`sqrt`(`ua{axis}var`(x))"}
  - {call: "rowIndex{f}(x)", each: {f: {Max: max, Min: min}}, into: "`uari{f}`(x)", doc: The last of equal values.}
  - {call: "trace(x)", aliases: [tr], into: "`uaktrace`(x)"}

rewrites:
  "{fold}_of_three_factors":
    each: {fold: {sum: "tak+*", colSums: "tack+*"}}
    match: "{fold.key}(A * B * C)"
    into: "`{fold}`(A, B, C)"
    when: [used_once(A * B), used_once(A * B * C), used_once(A), used_once(B), used_once(C), is_stored(A), is_stored(B),
      is_stored(C)]
    exact: false
    doc: Where other work could share the pass, fusion does better.
