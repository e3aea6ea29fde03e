title: The GPU

# A shared kernel runs as it is: its matrices are CuPy's, and its cell operator is the formula printed as CUDA.
# A parameter that is annotated `Dense` gets a dense matrix.
twins:
  GPU:
    cellwise.unary: shared
    cellwise.binary: shared
    cellwise.ternary: shared
    cellwise.nary: shared
    cellwise.outer: shared
    filters.contains_value: gpu.aggregates.contains
    filters.replace: gpu.cells.replace

    aggregate.of_all: gpu.aggregates.reduce
    aggregate.of_row: gpu.aggregates.reduce
    aggregate.of_col: gpu.aggregates.reduce
    aggregate.of_all_product: gpu.aggregates.reduce_product
    aggregate.of_col_product: gpu.aggregates.reduce_product
    aggregate.row_index: gpu.aggregates.row_index
    aggregate.trace: gpu.aggregates.trace
    cumulative.accumulate: gpu.cumulative.accumulate

    products.multiply: gpu.products.multiply
    products.self_product: gpu.products.self_product
    products.chain: gpu.products.chain
    selection.product: gpu.products.selection
    weighted.operators.product: gpu.weighted.product
    weighted.operators.squared_loss: shared
    weighted.operators.cross_entropy: shared
    weighted.operators.sigmoid: shared
    weighted.operators.unary: shared
    linalg.solvers.solve: gpu.solving.solve
    linalg.solvers.inverse: gpu.solving.inverse
    linalg.eigen.eigen: gpu.solving.eigen

    products.transpose: shared
    reorganise.reshape: shared
    reorganise.reverse: shared
    reorganise.roll: gpu.moving.roll
    reorganise.diagonal: gpu.moving.diagonal
    append.matrices: gpu.moving.append
    append.bind: gpu.moving.bind
    indexing.read: shared
    indexing.read_cell: shared
    indexing.write: gpu.moving.write
    indexing.write_cell: gpu.moving.write_cell
    variables.matrix_to_scalar: shared

    reorganise.order: gpu.ordering.order
    filters.remove_empty: gpu.ordering.remove_empty
    statistics.quantiles.median: gpu.ordering.median
    statistics.quantiles.quantile: gpu.ordering.quantile
    tables.table: gpu.tables.table
    tables.table_of_rows: gpu.tables.table_of_rows

    generate.sequence: gpu.generating.sequence
    generate.fill: gpu.generating.fill
    generate.from_data: gpu.generating.from_data
    draw.rand: gpu.generating.rand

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
    dnn.lstm.forward: shared
    dnn.lstm.gradient: shared
    dnn.activations.relu_gradient: shared
    dnn.activations.nesterov_step: shared
    dnn.activations.softmax: gpu.aggregates.softmax
