title: Compiled and recorded loops

# The functions that stand in for a kernel in a loop that runs without Python. Each takes the loop's state, and then those
# parameters of the kernel that it can honour. A `writer`, under dmlrun/execution/loops/writers, adds the step to the loop's
# IR. A `recorder`, in dmlrun/execution/loops/gpu/recorders.py, adds its launches to the tape that the GPU replays.
loops:
  cells.scalars.unary: {writer: scalars.apply, recorder: of_numbers}
  cells.scalars.binary: {writer: scalars.apply, recorder: of_numbers}
  cells.scalars.ternary: {writer: scalars.apply}
  cells.scalars.nary: {writer: scalars.fold}
  cells.cellwise.unary: {writer: matrices.cells, recorder: cells}
  cells.cellwise.binary: {writer: matrices.cells, recorder: cells}
  cells.cellwise.nary: {writer: matrices.fold}
  cells.cellwise.ternary: {writer: matrices.cells, recorder: cells}
  aggregates.aggregate.of_all: {writer: matrices.aggregate, recorder: aggregate}
  aggregates.aggregate.of_row: {writer: matrices.aggregate, recorder: aggregate}
  aggregates.aggregate.of_col: {writer: matrices.aggregate, recorder: aggregate}
  aggregates.aggregate.row_index: {writer: matrices.row_index, recorder: aggregate}
  control.variables.identity_scalar: {writer: scalars.same, recorder: same}
  control.variables.identity_matrix: {writer: matrices.same, recorder: same}
  control.variables.to_double: {writer: scalars.to_double, recorder: same}
  control.variables.to_integer: {writer: scalars.to_integer}
  control.variables.to_boolean: {writer: scalars.to_boolean}
  control.variables.matrix_to_scalar: {writer: scalars.to_double, recorder: as_number}
  control.variables.scalar_to_matrix: {writer: matrices.from_scalar, recorder: as_matrix}
  control.sizes.rows: {writer: scalars.rows, recorder: rows}
  control.sizes.cols: {writer: scalars.cols, recorder: cols}
  control.sizes.length: {writer: scalars.length, recorder: length}
  layout.indexing.read: {writer: indexing.read, recorder: read}
  layout.indexing.read_cell: {writer: indexing.read_cell, recorder: read_cell}
  layout.indexing.write: {writer: indexing.write, recorder: write}
  layout.indexing.write_cell: {writer: indexing.write_cell, recorder: write_cell}
  layout.reorganise.diagonal: {writer: matrices.diagonal}
  layout.reorganise.reshape: {writer: matrices.reshape}
  layout.append.bind: {writer: matrices.bind, recorder: bind}
  generators.generate.fill: {writer: matrices.fill, recorder: fill}
  matmul.products.transpose: {writer: matrices.transpose, recorder: transpose}
  matmul.products.multiply: {writer: products.multiply, recorder: multiply}
  matmul.products.self_product: {writer: products.self_product}
  matmul.products.chain: {writer: products.chain, recorder: chain}
  linalg.solvers.solve: {writer: products.solve, recorder: solve}
  linalg.solvers.inverse: {writer: products.inverse}
  aggregates.aggregate.trace: {writer: matrices.trace}
  aggregates.cumulative.accumulate: {writer: matrices.accumulate}
  layout.filters.replace: {writer: matrices.replace}
  layout.reorganise.reverse: {writer: matrices.reverse}
  generators.generate.sequence: {writer: generators.sequence}
  generators.draw.sample: {writer: generators.sample}
  layout.append.matrices: {recorder: append}
  generators.draw.rand: {writer: generators.rand, recorder: rand}
  weighted.operators.product: {recorder: weighted_product}
  statistics.quantiles.median: {recorder: median}
