title: Reorganisation

layouts:
  Roll:
    fields: ["x: operand", "shift: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Sort:
    fields: ["x: operand", "by: operand", "decreasing: operand", "indexes: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: OOC, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["in_memory?: bool"]}
  Reshape:
    fields: ["x: operand", "rows: operand", "cols: operand", "dims: operand = '-1'", "by_row: operand", "out: result"]
    tails:
      - {exec: SPARK, fields: ["empty_blocks: bool"]}
  Table:
    fields: ["a: operand", "b: operand", "weights: operand", "rows: size = -1", "cols: size = -1", "out: result",
      "ignore_zeros: bool = false"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
      - {exec: OOC, fields: ["threads?: int"]}
      - {exec: SPARK, dialect: "3.4", fields: ["empty_blocks?: bool"]}

opcodes:
  - {opcode: "rev", type: Reorg, layout: Unary, exec: [CP, SPARK, FED@3.4], kernel: layout.reorganise.reverse, views: [x],
    doc: The rows in reverse order., example: {given: {x: [[1, 2], [3, 4]]}, gives: [[3, 4], [1, 2]]}}
  - {opcode: "rdiag", type: Reorg, layout: Unary, exec: [CP, SPARK, FED@3.4], kernel: layout.reorganise.diagonal,
    views: [x],
    doc: "A diagonal matrix from a column, or the diagonal of a square matrix.",
    example: {given: {x: [[1], [2]]}, gives: [[1, 0], [0, 2]]}}
  - {opcode: "roll", type: Reorg, layout: Roll, exec: [CP, SPARK, FED], since: "3.4", kernel: layout.reorganise.roll,
    as_cells: "rbind(`rightIndex`(x, nrow(x) + 1 - (shift %% nrow(x) + nrow(x)) %% nrow(x), nrow(x), 1, ncol(x)),
      `rightIndex`(x, 1, nrow(x) - (shift %% nrow(x) + nrow(x)) %% nrow(x), 1, ncol(x)))",
    doc: "Moves the rows down, wrapping around.",
    example: {given: {x: [[1], [2], [3]], shift: 1}, gives: [[3], [1], [2]]}}
  - {opcode: "rsort", type: Reorg, layout: Sort, exec: [CP, SPARK, OOC@3.4], kernel: layout.reorganise.order,
    doc: "The rows, or their numbers, stably sorted by one column or several.",
    example: {given: {x: [[1], [5], [1]], by: 1, decreasing: true, indexes: true}, gives: [[2], [1], [3]]}}
  - {opcode: "rshape", type: Reshape, types: {SPARK: MatrixReshape, GPU: MatrixReshape}, exec: [CP, SPARK, GPU, OOC@3.4],
    views: [x],
    kernel: layout.reorganise.reshape, doc: "The same cells in another shape, taken by row or by column.",
    example: {given: {x: [[1, 2], [3, 4]], rows: 1, cols: 4, by_row: false}, gives: [[1, 3, 2, 4]]}}
  - {opcode: "ctable", type: Ctable, layout: Table, exec: [CP, SPARK, OOC@3.4], kernel: layout.tables.table, views: [],
    doc: "Adds each weight to the cell `[a, b]`. Without a size, the largest values give it.",
    example: {given: {a: [[1], [2], [1]], b: [[2], [1], [2]], weights: 1}, gives: [[0, 2], [1, 0]]}}
  - {opcode: "ctableexpand", type: Ctable, layout: Table, exec: [CP, SPARK, OOC@3.4], kernel: layout.tables.table_of_rows,
    views: [],
    doc: "`ctable` with the row numbers in the place of `a`, which is not read.",
    example: {given: {a: "seq(1, 2)", b: [[3], [1]], weights: 1}, gives: [[0, 0, 1], [1, 0, 0]]}}
  - opcode: "rmempty"
    type: ParameterizedBuiltin
    exec: [CP, SPARK]
    kernel: [aggregates.blocks.remove_by_offsets, layout.filters.remove_empty, frames.cleaning.remove_empty]
    doc: "Drops the rows or columns that are all zero, or those where `select` is zero."
    example: {given: {target: [[0, 1], [0, 2]], margin: cols}, gives: [[1], [2]]}
  - opcode: "replace"
    type: ParameterizedBuiltin
    exec: [CP, SPARK, OOC@3.4]
    kernel: [layout.filters.replace, frames.cleaning.replace]
    as_cells: ifelse(target == pattern & pattern != replacement | is.nan(target) & is.nan(pattern), replacement, target)
    doc: "Replaces each cell that equals `pattern`, which may be NaN."
    example: {given: {target: [[0, 1]], pattern: 0, replacement: 9}, gives: [[9, 1]]}
  - {opcode: "rexpand", type: ParameterizedBuiltin, exec: [CP, SPARK, OOC@3.4], kernel: layout.tables.expand,
    doc: "One-hot encodes a column of values up to `max`. With `ignore`, values below 1 are no error.",
    example: {given: {target: [[2], [1]], max: 3, dir: cols}, gives: [[0, 1, 0], [1, 0, 0]]}}
  - opcode: "{side}tri"
    each: {side: {lower: true, upper: false}}
    type: ParameterizedBuiltin
    exec: [CP, SPARK]
    kernel: layout.filters.triangle
    with: {lower: "{side}"}
    doc: "A triangle of a matrix, with the diagonal if `diag`. It holds ones unless `values`."
    example: {given: {target: [[1, 2], [3, 4]], diag: true, values: true}}
    examples: {lowertri: [[1, 0], [3, 4]], uppertri: [[1, 2], [0, 4]]}
  - {opcode: "contains", type: ParameterizedBuiltin, exec: [CP, SPARK, OOC@3.4], since: "3.4",
    kernel: [layout.filters.contains_value, layout.filters.contains_row], doc: "Whether a matrix has a value, or a row.",
    example: {given: {target: [[1, 2], [3, 4]], pattern: [[3, 4]]}, gives: true}}

builtins:
  - {call: "rev(x)", into: "`rev`(x)", doc: The rows in reverse order.}
  - {call: "roll(x, shift)", into: "`roll`(x, shift)", doc: "Moves the rows down, wrapping around."}
  - {call: "diag(x)", into: "`rdiag`(x)"}
  - {call: "order(target, by = 1, decreasing = FALSE, index.return = FALSE)",
    into: "`rsort`(target, by, decreasing, index.return)",
    doc: "Stable, with NaN as the greatest value. `by` is a column number or a vector of them."}
  - {call: "table(a, b, weights = 1.0)", aliases: [ctable], into: "`ctable`(a, b, weights)",
    doc: "Adds each weight to the cell `[a, b]`, and skips NaN."}
  - {call: "table(a, b, odim1, odim2)", aliases: [ctable], into: "`ctable`(a, b, 1.0, odim1, odim2)",
    doc: "Of this size, without the pairs that lie outside it."}
  - {call: "table(a, b, weights, odim1, odim2, outputEmptyBlocks?)", aliases: [ctable],
    into: "`ctable`(a, b, weights, odim1, odim2)"}
  - {call: "table(a, b, rows, cols)", aliases: [ctable], into: "`ctable`(a, b, 1.0, rows, cols)"}
  - {call: "table(a, b, weights, rows, cols)", aliases: [ctable], into: "`ctable`(a, b, weights, rows, cols)"}
  - {call: "removeEmpty(target, margin, select?, empty.return = TRUE)",
    into: "`rmempty`(target=target, margin=margin, select=select, empty.return=empty.return)",
    doc: "`margin` is rows or cols. If nothing is left, `empty.return` gives one row or column of zeros."}
  - {call: "replace(target, pattern, replacement)",
    into: "`replace`(target=target, pattern=pattern, replacement=replacement)"}
  - {call: "{side}.tri(target, diag = FALSE, values = FALSE)", each: {side: [lower, upper]},
    into: "`{side}tri`(target=target, diag=diag, values=values)", doc: "Ones, unless `values`."}
  - {call: "contains(target, pattern)", into: "`contains`(target=target, pattern=pattern)",
    doc: "Whether a matrix has a value, which may be NaN, or a row."}
