title: Spark

# Its method for each rule of `split`.
tiles:
  SPARK:
    cells: spark.twins.cells.map_cells
    search: spark.twins.cells.search
    rows: spark.twins.cells.map_rows
    fold: spark.twins.aggregates.fold
    scan: spark.twins.cumulative.scan
    contraction: spark.twins.products.contract
    moments: spark.twins.statistics.sums
    ranks: spark.twins.statistics.rank

# A twin declines what is better done on the driver, or only there. docs/spark.md has the rules.
twins:
  SPARK:
    cells.cellwise.nary: spark.twins.cells.nary
    layout.filters.contains_row: spark.twins.cells.contains_row
    layout.filters.triangle: spark.twins.cells.triangle

    aggregates.aggregate.trace: spark.twins.aggregates.trace
    aggregates.aggregate.of_all_product: spark.twins.aggregates.of_product
    aggregates.aggregate.of_col_product: spark.twins.aggregates.of_product
    aggregates.blocks.with_own_aggregate: spark.twins.aggregates.with_own_aggregate
    aggregates.outer_chain.aggregate_pairs: spark.twins.aggregates.of_pairs

    matmul.products.transpose: spark.twins.products.transpose
    matmul.products.self_product: spark.twins.products.self_product
    matmul.products.chain: spark.twins.products.chain

    layout.indexing.read: spark.twins.indexing.read
    layout.indexing.read_cell: spark.twins.indexing.read_cell
    control.printing.matrix_text: spark.twins.indexing.text
    layout.indexing.write: spark.twins.indexing.write
    layout.indexing.write_cell: spark.twins.indexing.write_cell
    frames.indexing.read: spark.twins.indexing.read
    frames.indexing.write: spark.twins.indexing.write_frame
    frames.display.text: spark.twins.indexing.frame_text
    layout.append.matrices: spark.twins.indexing.bind_two
    layout.append.bind: spark.twins.indexing.bind
    layout.append.bind_lists: spark.twins.indexing.bind_lists

    layout.reorganise.reverse: spark.twins.reorganise.reverse
    layout.reorganise.roll: spark.twins.reorganise.roll
    layout.reorganise.diagonal: spark.twins.reorganise.diagonal
    layout.reorganise.reshape: spark.twins.reorganise.reshape
    matmul.permutation.move_rows: spark.twins.reorganise.move_rows
    layout.filters.remove_empty: spark.twins.reorganise.remove_empty
    aggregates.blocks.remove_by_offsets: spark.twins.reorganise.remove_by_offsets

    layout.reorganise.order: spark.twins.sorting.order
    distinct.counts.of_all: spark.twins.sorting.count_distinct
    distinct.counts.of_each: spark.twins.sorting.count_distinct_in_each
    distinct.counts.estimate: spark.twins.sorting.estimate_distinct

    aggregates.blocks.block_folds: spark.twins.cumulative.block_folds
    aggregates.blocks.from_offsets: spark.twins.cumulative.from_offsets

    layout.tables.table: spark.twins.tables.table
    layout.tables.table_of_rows: spark.twins.tables.table_of_rows
    layout.tables.expand: spark.twins.tables.expand
    statistics.grouped.aggregate: spark.twins.tables.by_group
    aggregates.blocks.group_sums: spark.twins.tables.group_sums

    statistics.quantiles.sort: spark.twins.statistics.sort
    statistics.quantiles.pick: spark.twins.statistics.pick

    weighted.operators.product: spark.twins.weighted.product
    weighted.operators.squared_loss: spark.twins.weighted.total
    weighted.operators.cross_entropy: spark.twins.weighted.total
    weighted.operators.sigmoid: spark.twins.weighted.cells
    weighted.operators.unary: spark.twins.weighted.cells

    generators.draw.rand: spark.twins.generate.rand
    generators.draw.rand_of_dims: spark.twins.generate.rand_of_dims
    generators.draw.sample: spark.twins.samples.sample
    generators.generate.fill: spark.twins.generate.fill
    generators.generate.from_text: spark.twins.generate.from_text
    generators.generate.from_data: spark.twins.generate.from_data
    generators.generate.sequence: spark.twins.generate.sequence
    aggregates.blocks.reblock: spark.twins.generate.reblock
    aggregates.blocks.checkpoint: spark.twins.generate.checkpoint

    compressed.coding.compress: spark.twins.compression.compress
    compressed.coding.decompress: spark.twins.compression.decompress
    compressed.coding.quantize: spark.twins.compression.quantize
    compressed.coding.frame_as_it_is: shared
    compressed.binning.compress_bins: spark.twins.compression.compress_bins
    compressed.coding.already_compressed: shared
    compressed.aggregates.of_all: spark.twins.compression.plainly
    compressed.aggregates.of_row: spark.twins.compression.plainly
    compressed.aggregates.of_col: spark.twins.compression.plainly
    compressed.cells.read: spark.twins.compression.plainly
    compressed.cells.unary: spark.twins.compression.plainly
    compressed.cells.scalar_on_left: spark.twins.compression.plainly
    compressed.products.self_product: spark.twins.compression.plainly
    compressed.cells.binary: spark.twins.compression.plainly
    compressed.products.on_left: spark.twins.compression.plainly
    compressed.products.on_right: spark.twins.compression.plainly
    compressed.products.chain: spark.twins.compression.plainly

    frames.casts.new: spark.twins.frames.new
    frames.casts.identity: shared
    frames.casts.from_list: spark.twins.frames.from_list
    frames.casts.named: spark.twins.frames.named
    frames.casts.to_matrix: spark.twins.frames.to_matrix
    frames.casts.from_matrix: spark.twins.frames.from_matrix
    frames.compare.frames: spark.twins.frames.compare
    frames.cleaning.swap_values: spark.twins.frames.by_row
    frames.append.bind: spark.twins.frames.bind
    frames.append.frames: spark.twins.frames.bind_two
    frames.cleaning.replace: spark.twins.frames.by_row
    frames.cleaning.drop_invalid_type: spark.twins.frames.by_row
    frames.cleaning.drop_invalid_length: spark.twins.frames.by_row
    frames.cleaning.replicate: spark.twins.frames.by_row
    frames.cleaning.remove_empty: spark.twins.frames.remove_empty
    frames.schema.column_names: spark.twins.schemas.of_head
    frames.schema.type_of: spark.twins.schemas.of_head
    frames.schema.detect: spark.twins.schemas.detect
    frames.schema.apply: spark.twins.schemas.apply
    frames.lambdas.mapping.apply: spark.twins.text.apply_lambda
    frames.tokens.tokenize: spark.twins.text.tokenize
    frames.edits.word_edits: spark.twins.frames.by_row
    frames.edits.replace_words: spark.twins.frames.by_row
    frames.transform.encode.encode: spark.twins.transforms.encode
    frames.transform.encode.apply: spark.twins.transforms.apply
    frames.transform.encode.decode: spark.twins.transforms.decode

    io.files.kernels.load: spark.files.reading.read
    io.files.kernels.declare: spark.files.reading.read
    io.files.kernels.save: spark.files.writing.write
    io.files.kernels.move: spark.files.writing.write

# Their result can be too large for memory although their inputs are not. Under `-exec hybrid` it then goes to Spark.
growing: [io.files.kernels.load, io.files.kernels.declare, generators.draw.rand, generators.generate.fill, generators.generate.from_text, generators.generate.from_data,
  generators.generate.sequence, matmul.products.multiply, matmul.products.self_product, matmul.selection.product, cells.cellwise.outer, cells.cellwise.unary,
  cells.cellwise.binary, cells.cellwise.ternary, layout.append.matrices, layout.append.bind, layout.append.bind_lists, layout.filters.replace, layout.filters.triangle,
  aggregates.cumulative.accumulate, matmul.permutation.move_rows, frames.transform.encode.encode, frames.transform.encode.apply,
  generators.draw.rand_of_dims, generators.draw.sample, frames.casts.new, frames.tokens.tokenize]
