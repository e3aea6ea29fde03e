title: Compiled and recorded loops

# For each kernel that a loop can do without Python, the function under dmlrun/execution/loops that stands in for it.
# It takes the loop's state, and then those parameters of the kernel that it can honour.
loops:
  # A writer adds the step to the loop's IR.
  writers:
    cells.scalars.unary: writers.scalars.apply
    cells.scalars.binary: writers.scalars.apply
    cells.scalars.ternary: writers.scalars.apply
    cells.scalars.nary: writers.scalars.fold
    cells.cellwise.unary: writers.matrices.cells
    cells.cellwise.binary: writers.matrices.cells
    cells.cellwise.ternary: writers.matrices.cells
    aggregates.aggregate.of_all: writers.matrices.aggregate
    aggregates.aggregate.of_row: writers.matrices.aggregate
    aggregates.aggregate.of_col: writers.matrices.aggregate
    aggregates.aggregate.row_index: writers.matrices.row_index
    control.variables.identity_scalar: writers.scalars.same
    control.variables.identity_matrix: writers.matrices.same
    control.variables.to_double: writers.scalars.to_double
    control.variables.to_integer: writers.scalars.to_integer
    control.variables.to_boolean: writers.scalars.to_boolean
    control.variables.matrix_to_scalar: writers.scalars.to_double
    control.variables.scalar_to_matrix: writers.matrices.from_scalar
    control.sizes.rows: writers.scalars.rows
    control.sizes.cols: writers.scalars.cols
    control.sizes.length: writers.scalars.length
    layout.indexing.read: writers.indexing.read
    layout.indexing.read_cell: writers.indexing.read_cell
    layout.indexing.write: writers.indexing.write
    layout.indexing.write_cell: writers.indexing.write_cell
    layout.reorganise.diagonal: writers.matrices.diagonal
    layout.reorganise.reshape: writers.matrices.reshape
    layout.append.bind: writers.matrices.bind
    generators.generate.fill: writers.matrices.fill
    matmul.products.transpose: writers.matrices.transpose
    matmul.products.multiply: writers.products.multiply
    matmul.products.self_product: writers.products.self_product
    matmul.products.chain: writers.products.chain
    linalg.solvers.solve: writers.products.solve
    linalg.solvers.inverse: writers.products.inverse

  # A recorder adds the step's launches to the tape that the GPU replays.
  recorders:
    cells.scalars.unary: gpu.recorders.of_numbers
    cells.scalars.binary: gpu.recorders.of_numbers
    cells.cellwise.unary: gpu.recorders.cells
    cells.cellwise.binary: gpu.recorders.cells
    cells.cellwise.ternary: gpu.recorders.cells
    aggregates.aggregate.of_all: gpu.recorders.aggregate
    aggregates.aggregate.of_row: gpu.recorders.aggregate
    aggregates.aggregate.of_col: gpu.recorders.aggregate
    aggregates.aggregate.row_index: gpu.recorders.aggregate
    control.variables.identity_scalar: gpu.recorders.same
    control.variables.identity_matrix: gpu.recorders.same
    control.variables.to_double: gpu.recorders.same
    control.variables.matrix_to_scalar: gpu.recorders.as_number
    control.variables.scalar_to_matrix: gpu.recorders.as_matrix
    control.sizes.rows: gpu.recorders.rows
    control.sizes.cols: gpu.recorders.cols
    control.sizes.length: gpu.recorders.length
    layout.indexing.read: gpu.recorders.read
    layout.indexing.read_cell: gpu.recorders.read_cell
    layout.indexing.write: gpu.recorders.write
    layout.indexing.write_cell: gpu.recorders.write_cell
    layout.append.bind: gpu.recorders.bind
    layout.append.matrices: gpu.recorders.append
    generators.generate.fill: gpu.recorders.fill
    generators.draw.rand: gpu.recorders.rand
    matmul.products.transpose: gpu.recorders.transpose
    matmul.products.multiply: gpu.recorders.multiply
    matmul.products.chain: gpu.recorders.chain
    weighted.operators.product: gpu.recorders.weighted_product
    linalg.solvers.solve: gpu.recorders.solve
    statistics.quantiles.median: gpu.recorders.median
