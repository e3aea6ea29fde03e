title: The GPU

# A shared kernel runs as it is: its matrices are CuPy's, and its cell operator is the formula printed as CUDA.
# A parameter that is annotated `Dense` gets a dense matrix.
# `work` is the function in gpu/work.py that estimates the kernel, to decide where it runs. Without one it only reads its inputs.
twins:
  GPU:
    cells.cellwise.unary: shared
    cells.cellwise.binary: shared
    cells.cellwise.ternary: shared
    cells.cellwise.nary: shared
    cells.cellwise.outer: {twin: shared, work: outer}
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

    matmul.products.multiply: {twin: gpu.products.multiply, work: product}
    matmul.products.self_product: {twin: gpu.products.self_product, work: self_product}
    matmul.products.chain: {twin: gpu.products.chain, work: chain}
    matmul.selection.product: {twin: gpu.products.selection, work: plain_product}
    weighted.operators.product: {twin: gpu.weighted.product, work: sampled_product}
    weighted.operators.squared_loss: {twin: shared, work: sampled_product}
    weighted.operators.cross_entropy: {twin: shared, work: sampled_product}
    weighted.operators.sigmoid: {twin: shared, work: sampled_product}
    weighted.operators.unary: {twin: shared, work: sampled_product}
    linalg.solvers.solve: {twin: gpu.solving.solve, work: solve}
    linalg.solvers.inverse: {twin: gpu.solving.inverse, work: inverse}
    linalg.eigen.eigen: {twin: gpu.solving.eigen, work: eigen}

    matmul.products.transpose: {twin: shared, work: view}
    layout.reorganise.reshape: {twin: shared, work: view_or_fill}
    layout.reorganise.reverse: shared
    layout.reorganise.roll: gpu.moving.roll
    layout.reorganise.diagonal: {twin: gpu.moving.diagonal, work: diagonal}
    layout.append.matrices: gpu.moving.append
    layout.append.bind: gpu.moving.bind
    layout.indexing.read: {twin: shared, work: range_view}
    layout.indexing.read_cell: {twin: shared, work: part}
    layout.indexing.write: {twin: gpu.moving.write, work: part}
    layout.indexing.write_cell: {twin: gpu.moving.write_cell, work: part}
    control.variables.matrix_to_scalar: shared

    layout.reorganise.order: {twin: gpu.ordering.order, work: sort}
    layout.filters.remove_empty: {twin: gpu.ordering.remove_empty, work: compaction}
    statistics.quantiles.median: {twin: gpu.ordering.median, work: quantile}
    statistics.quantiles.quantile: {twin: gpu.ordering.quantile, work: quantile}
    layout.tables.table: {twin: gpu.tables.table, work: table}
    layout.tables.table_of_rows: {twin: gpu.tables.table_of_rows, work: table}

    generators.generate.sequence: {twin: gpu.generating.sequence, work: sequence}
    generators.generate.fill: {twin: gpu.generating.fill, work: fill}
    generators.generate.from_data: {twin: gpu.generating.from_data, work: view_or_fill}
    generators.draw.rand: {twin: gpu.generating.rand, work: draw}

    dnn.convolution.forward: {twin: shared, work: convolution}
    dnn.convolution.forward_with_bias: {twin: shared, work: convolution}
    dnn.convolution.filter_gradient: {twin: shared, work: convolution}
    dnn.convolution.input_gradient: {twin: shared, work: convolution}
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
    dnn.tensors.batch_product: {twin: gpu.products.batch, work: batch_product}
    dnn.lstm.forward: {twin: shared, work: recurrence}
    dnn.lstm.gradient: {twin: shared, work: recurrence}
    dnn.activations.relu_gradient: shared
    dnn.activations.nesterov_step: shared
    dnn.activations.softmax: gpu.aggregates.softmax
