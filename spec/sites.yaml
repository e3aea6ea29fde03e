title: Federated sites

layouts:
  FederatedInit:
    fields: ["data_type: operand", "addresses: operand", "ranges: operand", "local?: operand", "out: result"]
  PartialAggregate:
    fields: ["x: operand", "out: result", "aggregate: aggregate_op", "first_column?: int = 1"]

opcodes:
  - {opcode: "fedinit", type: Init, layout: FederatedInit, exec: FED, effects: true, kernel: sites.opening.federate,
    doc: A matrix or frame whose parts stay at their sites.}
  - {opcode: "uapartial", type: AggregateUnary, layout: PartialAggregate, own: true, kernel: sites.summaries.partial,
    doc: "An aggregate, followed by the corrections by which it merges with those of other parts.",
    example: {given: {x: [[1, 2], [3, 6]], aggregate: uamean}, gives: [[3, 4, 0]]}}
  - {opcode: "qrank", type: QPick, layout: Binary, own: true, kernel: sites.summaries.ranks,
    doc: "From what `qsort` gives, the weight of the values up to each bound.",
    example: {given: {left: [[-1, 1], [0, 2], [3, 1]], right: [[0, 5]]}, gives: [[3, 4]]}}
  - {opcode: "rowsat", type: Binary, layout: Binary, own: true, kernel: sites.summaries.rows_at,
    doc: "The rows whose numbers a column lists, as a shuffled batch of `paramserv` has them.",
    example: {given: {left: [[1, 2], [3, 4]], right: [[2], [2], [1]]}, gives: [[3, 4], [3, 4], [1, 2]]}}
  - {opcode: "wordcounts", type: Unary, own: true, kernel: sites.summaries.words,
    doc: The distinct values of a frame of one column with their counts.,
    example: {given: {x: {a: [x, y, x]}}, gives: {word: [x, y], count: [2, 1]}}}
  - {opcode: "coltotal", type: Unary, own: true, kernel: sites.summaries.total,
    doc: "Of a frame of one column, how many numbers are present, the exact sum of the finite ones, and that of the others.",
    example: {given: {x: {a: [1.5, 2.0]}}, gives: {present: ["2"], finite: ["7/2"], infinite: ["0.0"]}}}
  - {opcode: "colheader", type: Unary, own: true, kernel: sites.summaries.header,
    doc: "A frame with no rows, under the same names and types.",
    example: {given: {x: {a: [x, y]}}, gives: {a: []}}}
  - {opcode: "colmarks", type: Unary, own: true, kernel: sites.summaries.marks,
    doc: "A row that marks the columns of a frame with an integer that FP32 would round.",
    example: {given: {x: {a: [1, 16777217], b: [x, y]}}, gives: [[1, 0]]}}
  - {opcode: "colwiden", type: Binary, layout: Binary, own: true, kernel: sites.summaries.widened,
    doc: A frame in the types that also hold the columns of another.,
    example: {given: {left: {a: [1, 2]}, right: {a: [x]}}, gives: {a: ["1", "2"]}}}

builtins:
  - call: 'federated(addresses, ranges, type = "matrix")'
    into: "`fedinit`(type, addresses, ranges, out=type)"
    doc: "A matrix or frame whose parts stay at their [sites](../sites.md)."
  - call: 'federated(local_matrix, addresses, ranges, type = "matrix")'
    into: "`fedinit`(type, addresses, ranges, local_matrix, out=type)"
    doc: Sends the parts of a local one to the sites.

# Their method for each rule of `split`. They get no expansion unasked, and still run only what `at_sites` lists.
tiles:
  FED:
    cells: sites.twins.cells.map_cells
    search: sites.twins.aggregates.search
    fold: sites.twins.aggregates.fold
    contraction: sites.twins.products.contract
    chain: sites.twins.products.chain
    window: sites.twins.indexing.read
    update: sites.twins.indexing.write
    concatenation: sites.twins.indexing.bind
    moments: sites.twins.moments.sums
    ranks: sites.twins.quantiles.rank

twins:
  FED:
    sites.opening.federate: shared
    paramserv.training.train: sites.twins.training.train
    io.files.kernels.save: sites.opening.save
    io.files.kernels.move: sites.opening.save
    cells.cellwise.nary: sites.twins.cells.nary
    cells.cellwise.outer: sites.twins.cells.outer
    frames.cleaning.replace: sites.twins.frames.replace
    aggregates.aggregate.trace: tiled.rules.trace
    aggregates.aggregate.of_all_product: sites.twins.aggregates.of_product
    aggregates.aggregate.of_col_product: sites.twins.aggregates.of_product
    matmul.products.self_product: sites.twins.products.self_product
    weighted.operators.product: sites.twins.weighted.stepwise
    weighted.operators.squared_loss: sites.twins.weighted.stepwise
    weighted.operators.cross_entropy: sites.twins.weighted.stepwise
    weighted.operators.sigmoid: sites.twins.weighted.stepwise
    weighted.operators.unary: sites.twins.weighted.stepwise
    aggregates.outer_chain.aggregate_pairs: sites.twins.weighted.aggregate_pairs
    matmul.products.transpose: sites.twins.reorganise.transpose
    layout.reorganise.reverse: sites.twins.reorganise.reverse
    layout.reorganise.roll: sites.twins.reorganise.roll
    layout.reorganise.diagonal: sites.twins.reorganise.diagonal
    layout.reorganise.reshape: sites.twins.reorganise.reshape
    layout.filters.remove_empty: sites.twins.reorganise.remove_empty
    layout.tables.table: sites.twins.tables.table
    layout.tables.table_of_rows: sites.twins.tables.table_of_rows
    layout.tables.expand: sites.twins.tables.expand
    statistics.quantiles.sort: sites.twins.quantiles.sort
    statistics.quantiles.pick: sites.twins.quantiles.pick
    frames.schema.column_names: tiled.columns.of_header
    frames.casts.to_matrix: sites.twins.frames.to_matrix
    frames.casts.identity: shared
    frames.transform.encode.encode: sites.twins.transforms.encode
    frames.transform.encode.apply: sites.twins.transforms.apply

# The only kernels that a site runs. Each has the rule, in sites/flows.py, by which the site traces its owner's rows
# through it. The kernel of an opcode with effects cannot be listed.
at_sites:
  cells.cellwise.unary: cells
  cells.cellwise.binary: cells
  cells.cellwise.ternary: cells
  layout.filters.replace: cells
  frames.cleaning.replace: cells
  frames.casts.to_matrix: cells
  layout.reorganise.reverse: cells
  layout.reorganise.roll: cells
  layout.append.matrices: cells
  frames.append.frames: cells
  aggregates.aggregate.of_all: folded
  aggregates.aggregate.of_row: folded
  aggregates.aggregate.of_col: folded
  aggregates.aggregate.row_index: folded
  aggregates.aggregate.of_all_product: folded
  aggregates.aggregate.of_col_product: folded
  sites.summaries.partial: partly_folded
  layout.filters.contains_value: summary
  control.sizes.rows: summary
  matmul.products.multiply: product
  matmul.selection.product: plain_product
  matmul.products.self_product: self_product
  matmul.products.chain: chain
  matmul.products.transpose: transposed
  layout.indexing.read: sliced
  frames.indexing.read: sliced
  layout.indexing.write: written
  frames.indexing.write: written
  layout.reorganise.diagonal: diagonal
  layout.reorganise.reshape: reshaped
  layout.filters.remove_empty: filtered
  layout.tables.table: contingency
  layout.tables.table_of_rows: one_hot
  layout.tables.expand: expanded
  statistics.quantiles.sort: ordered
  sites.summaries.ranks: ranked
  sites.summaries.rows_at: picked
  sites.summaries.words: vocabulary
  sites.summaries.total: summary
  sites.summaries.header: names
  sites.summaries.marks: summary
  sites.summaries.widened: cells
  frames.transform.encode.apply: encoded
