title: Columns with gaps

# `select` is a row that marks the columns to work on. Without it, all are.
layouts:
  ColumnQuantiles:
    fields: ["x: operand", "p: operand", "averages: operand", "select?: operand", "out: result"]
  ColumnModes:
    fields: ["x: operand", "select?: operand", "out: result"]
  ColumnCounts:
    fields: ["x: operand", "codes: operand", "select?: operand", "out: result"]
  ColumnLookup:
    fields: ["x: operand", "table: operand", "select?: operand", "other?: operand", "out: result"]

opcodes:
  - {opcode: "colquantiles", type: QPick, layout: ColumnQuantiles, own: true, views: [],
    kernel: preprocessing.quantiles.of_columns,
    doc: "A row for each of `p`, with that quantile of each column's numbers. If it `averages`, each is what
      `quantile` gives for one probability, and otherwise for several.",
    example: {given: {x: [[4, 1], [1, .nan], [3, 9], [2, 5]], p: [[0.5], [1]], averages: true}, gives: [[2.5, 5], [4, 9]]}}
  - {opcode: "colmodes", type: AggregateUnary, layout: ColumnModes, own: true, views: [],
    kernel: preprocessing.codes.modes, doc: "The commonest number of each column, and the greatest of several.",
    example: {given: {x: [[0, 1], [7, .nan], [0, 2.5], [2, .nan]]}, gives: [[0, 2.5]]}}
  - {opcode: "colcounts", type: AggregateUnary, layout: ColumnCounts, own: true, views: [],
    kernel: preprocessing.codes.counts,
    doc: "A row for each column, with how often it holds each whole number from 0 and below `codes`.",
    example: {given: {x: [[0, 1], [2, .nan], [0, 9]], codes: 3}, gives: [[2, 0, 1], [0, 1, 0]]}}
  - {opcode: "collookup", type: Binary, layout: ColumnLookup, own: true, kernel: preprocessing.codes.lookup,
    doc: "Replaces the code k in column j by `table[j, k + 1]`, and any other number by `other` or 0. NaN stays.",
    example: {given: {x: [[0, 1], [1, .nan], [0, 9]], table: [[5, 6], [7, 8]]}, gives: [[5, 8], [6, .nan], [5, 0]]}}
  - {opcode: "carry", type: Binary, outputs: out, own: true, views: [], kernel: preprocessing.carrying.carry,
    doc: "Fills each NaN from the nearest number above it, or `upwards` from below, and at the edge from the other side.",
    example: {given: {x: [[.nan], [3], [0], [.nan]], upwards: false}, gives: [[3], [3], [0], [0]]}}
