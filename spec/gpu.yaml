title: The GPU

# A shared kernel runs as it is: its matrices are CuPy's, and its cell operator is the formula printed as CUDA.
# A parameter that is annotated `Dense` gets a dense matrix.
twins:
  GPU:
    cells.cellwise.unary: shared
    cells.cellwise.binary: shared
    cells.cellwise.ternary: shared
    cells.cellwise.nary: shared
    cells.cellwise.outer: shared
    layout.filters.contains_value: gpu.aggregates.contains
    layout.filters.replace: gpu.cells.replace

    aggregates.aggregate.of_all: gpu.aggregates.reduce
    aggregates.aggregate.of_row: gpu.aggregates.reduce
    aggregates.aggregate.of_col: gpu.aggregates.reduce
    aggregates.aggregate.of_all_product: gpu.aggregates.reduce_product
    aggregates.aggregate.of_col_product: gpu.aggregates.reduce_product
    aggregates.aggregate.row_index: gpu.aggregates.row_index
    aggregates.aggregate.trace: gpu.aggregates.trace
    aggregates.cumulative.accumulate: gpu.cumulative.accumulate

    matmul.products.multiply: gpu.products.multiply
    matmul.products.self_product: gpu.products.self_product
    matmul.products.chain: gpu.products.chain
    matmul.selection.product: gpu.products.selection
    weighted.operators.product: gpu.weighted.product
    weighted.operators.squared_loss: shared
    weighted.operators.cross_entropy: shared
    weighted.operators.sigmoid: shared
    weighted.operators.unary: shared
    linalg.solvers.solve: gpu.solving.solve
    linalg.solvers.inverse: gpu.solving.inverse
    linalg.eigen.eigen: gpu.solving.eigen

    matmul.products.transpose: shared
    layout.reorganise.reshape: shared
    layout.reorganise.reverse: shared
    layout.reorganise.roll: gpu.moving.roll
    layout.reorganise.diagonal: gpu.moving.diagonal
    layout.append.matrices: gpu.moving.append
    layout.append.bind: gpu.moving.bind
    layout.indexing.read: shared
    layout.indexing.read_cell: shared
    layout.indexing.write: gpu.moving.write
    layout.indexing.write_cell: gpu.moving.write_cell
    control.variables.matrix_to_scalar: shared

    layout.reorganise.order: gpu.ordering.order
    layout.filters.remove_empty: gpu.ordering.remove_empty
    statistics.quantiles.median: gpu.ordering.median
    statistics.quantiles.quantile: gpu.ordering.quantile
    layout.tables.table: gpu.tables.table
    layout.tables.table_of_rows: gpu.tables.table_of_rows

    generators.generate.sequence: gpu.generating.sequence
    generators.generate.fill: gpu.generating.fill
    generators.generate.from_data: gpu.generating.from_data
    generators.draw.rand: gpu.generating.rand

    dnn.convolution.forward: shared
    dnn.convolution.forward_with_bias: shared
    dnn.convolution.filter_gradient: shared
    dnn.convolution.input_gradient: shared
    dnn.pooling.forward: shared
    dnn.pooling.gradient: shared
    dnn.channels.add: shared
    dnn.channels.multiply: shared
    dnn.channels.sums: shared
    dnn.channels.normalise: shared
    dnn.channels.normalise_for_test: shared
    dnn.channels.normalise_for_training: shared
    dnn.channels.normalise_gradient: shared
    dnn.tensors.swap_axes: gpu.moving.swap_axes
    dnn.tensors.batch_product: gpu.products.batch
    dnn.lstm.forward: shared
    dnn.lstm.gradient: shared
    dnn.activations.relu_gradient: shared
    dnn.activations.nesterov_step: shared
    dnn.activations.softmax: gpu.aggregates.softmax

# The function in gpu/work.py that estimates a kernel, to decide where it runs. Any other only reads its inputs.
work:
  matmul.products.multiply: product
  matmul.products.self_product: self_product
  matmul.products.chain: chain
  matmul.products.transpose: view
  matmul.selection.product: plain_product
  weighted.operators.product: sampled_product
  weighted.operators.squared_loss: sampled_product
  weighted.operators.cross_entropy: sampled_product
  weighted.operators.sigmoid: sampled_product
  weighted.operators.unary: sampled_product
  cells.cellwise.outer: outer
  linalg.solvers.solve: solve
  linalg.solvers.inverse: inverse
  linalg.eigen.eigen: eigen
  layout.indexing.read: range_view
  layout.indexing.read_cell: part
  layout.indexing.write: part
  layout.indexing.write_cell: part
  layout.reorganise.reshape: view_or_fill
  layout.reorganise.diagonal: diagonal
  layout.reorganise.order: sort
  layout.filters.remove_empty: compaction
  layout.tables.table: table
  layout.tables.table_of_rows: table
  statistics.quantiles.median: quantile
  statistics.quantiles.quantile: quantile
  generators.generate.sequence: sequence
  generators.generate.fill: fill
  generators.generate.from_data: view_or_fill
  generators.draw.rand: draw
  dnn.convolution.forward: convolution
  dnn.convolution.forward_with_bias: convolution
  dnn.convolution.filter_gradient: convolution
  dnn.convolution.input_gradient: convolution
  dnn.tensors.batch_product: batch_product
  dnn.lstm.forward: recurrence
  dnn.lstm.gradient: recurrence
