title: Spark

# Its method for each rule of `split`.
tiles:
  SPARK:
    cells: banded.twins.cells.map_cells
    search: banded.twins.cells.search
    rows: banded.twins.cells.map_rows
    fold: banded.twins.aggregates.fold
    scan: banded.twins.cumulative.scan
    contraction: banded.twins.products.contract
    chain: banded.twins.products.chain
    window: banded.twins.indexing.read
    update: banded.twins.indexing.write
    concatenation: banded.twins.indexing.bind
    moments: banded.twins.statistics.sums
    ranks: banded.twins.statistics.rank

# A twin declines what is better done on the driver, or only there. docs/spark.md has the rules.
twins:
  SPARK:
    cells.cellwise.nary: banded.twins.cells.nary
    layout.filters.contains_row: banded.twins.cells.contains_row
    layout.filters.triangle: banded.twins.cells.triangle

    aggregates.aggregate.trace: tiled.rules.trace
    aggregates.aggregate.of_all_product: banded.twins.aggregates.of_product
    aggregates.aggregate.of_col_product: banded.twins.aggregates.of_product
    aggregates.blocks.with_own_aggregate: banded.twins.aggregates.with_own_aggregate
    aggregates.outer_chain.aggregate_pairs: banded.twins.aggregates.of_pairs

    matmul.products.transpose: banded.twins.products.transpose
    matmul.products.self_product: banded.twins.products.self_product

    control.printing.matrix_text: banded.twins.indexing.text
    frames.display.text: banded.twins.indexing.frame_text

    layout.reorganise.reverse: banded.twins.reorganise.reverse
    layout.reorganise.roll: banded.twins.reorganise.roll
    layout.reorganise.diagonal: banded.twins.reorganise.diagonal
    layout.reorganise.reshape: banded.twins.reorganise.reshape
    matmul.permutation.move_rows: banded.twins.reorganise.move_rows
    layout.filters.remove_empty: banded.twins.reorganise.remove_empty
    aggregates.blocks.remove_by_offsets: banded.twins.reorganise.remove_by_offsets

    layout.reorganise.order: banded.twins.sorting.order
    distinct.counts.of_all: banded.twins.sorting.count_distinct
    distinct.counts.of_each: banded.twins.sorting.count_distinct_in_each
    distinct.counts.estimate: banded.twins.sorting.estimate_distinct

    aggregates.blocks.block_folds: banded.twins.cumulative.block_folds
    aggregates.blocks.from_offsets: banded.twins.cumulative.from_offsets

    layout.tables.table: banded.twins.tables.table
    layout.tables.table_of_rows: banded.twins.tables.table_of_rows
    layout.tables.expand: banded.twins.tables.expand
    statistics.grouped.aggregate: banded.twins.tables.by_group
    aggregates.blocks.group_sums: banded.twins.tables.group_sums

    statistics.quantiles.sort: banded.twins.statistics.sort
    statistics.quantiles.pick: banded.twins.statistics.pick

    weighted.operators.product: banded.twins.weighted.product
    weighted.operators.squared_loss: banded.twins.weighted.total
    weighted.operators.cross_entropy: banded.twins.weighted.total
    weighted.operators.sigmoid: banded.twins.weighted.cells
    weighted.operators.unary: banded.twins.weighted.cells

    generators.draw.rand: banded.twins.generate.rand
    generators.draw.rand_of_dims: banded.twins.generate.rand_of_dims
    generators.draw.sample: banded.twins.samples.sample
    generators.generate.fill: banded.twins.generate.fill
    generators.generate.from_text: banded.twins.generate.from_text
    generators.generate.from_data: banded.twins.generate.from_data
    generators.generate.sequence: banded.twins.generate.sequence
    aggregates.blocks.reblock: banded.twins.generate.reblock
    aggregates.blocks.checkpoint: banded.twins.generate.checkpoint

    compressed.coding.compress: banded.twins.compression.compress
    compressed.coding.decompress: banded.twins.compression.decompress
    compressed.coding.quantize: banded.twins.compression.quantize
    compressed.coding.frame_as_it_is: shared
    compressed.binning.compress_bins: banded.twins.compression.compress_bins
    compressed.coding.already_compressed: shared
    compressed.aggregates.of_all: banded.twins.compression.plainly
    compressed.aggregates.of_row: banded.twins.compression.plainly
    compressed.aggregates.of_col: banded.twins.compression.plainly
    compressed.cells.read: banded.twins.compression.plainly
    compressed.cells.unary: banded.twins.compression.plainly
    compressed.cells.scalar_on_left: banded.twins.compression.plainly
    compressed.products.self_product: banded.twins.compression.plainly
    compressed.cells.binary: banded.twins.compression.plainly
    compressed.products.on_left: banded.twins.compression.plainly
    compressed.products.on_right: banded.twins.compression.plainly
    compressed.products.chain: banded.twins.compression.plainly

    frames.casts.new: banded.twins.frames.new
    frames.casts.identity: shared
    frames.casts.from_list: banded.twins.frames.from_list
    frames.casts.named: banded.twins.frames.named
    frames.casts.to_matrix: banded.twins.frames.to_matrix
    frames.casts.from_matrix: banded.twins.frames.from_matrix
    frames.compare.frames: banded.twins.frames.compare
    frames.cleaning.swap_values: banded.twins.frames.by_row
    frames.cleaning.replace: banded.twins.frames.by_row
    frames.cleaning.drop_invalid_type: banded.twins.frames.by_row
    frames.cleaning.drop_invalid_length: banded.twins.frames.by_row
    frames.cleaning.replicate: banded.twins.frames.by_row
    frames.cleaning.remove_empty: banded.twins.frames.remove_empty
    frames.schema.column_names: tiled.columns.of_header
    frames.schema.type_of: tiled.columns.of_header
    frames.schema.detect: banded.twins.schemas.detect
    frames.schema.apply: banded.twins.schemas.apply
    frames.lambdas.mapping.apply: banded.twins.text.apply_lambda
    frames.tokens.tokenize: banded.twins.text.tokenize
    frames.edits.word_edits: banded.twins.frames.by_row
    frames.edits.replace_words: banded.twins.frames.by_row
    frames.transform.encode.encode: banded.twins.transforms.encode
    frames.transform.encode.apply: banded.twins.transforms.apply
    frames.transform.encode.decode: banded.twins.transforms.decode

    io.files.kernels.load: banded.files.reading.read
    io.files.kernels.declare: banded.files.reading.read
    io.files.kernels.save: banded.files.writing.write
    io.files.kernels.move: banded.files.writing.write

# Their result can be too large for memory although their inputs are not. Under `-exec hybrid` it then goes to Spark.
growing: [io.files.kernels.load, io.files.kernels.declare, generators.draw.rand, generators.generate.fill, generators.generate.from_text, generators.generate.from_data,
  generators.generate.sequence, matmul.products.multiply, matmul.products.self_product, matmul.selection.product, cells.cellwise.outer, cells.cellwise.unary,
  cells.cellwise.binary, cells.cellwise.ternary, layout.append.matrices, layout.append.bind, layout.append.bind_lists, layout.filters.replace, layout.filters.triangle,
  aggregates.cumulative.accumulate, matmul.permutation.move_rows, frames.transform.encode.encode, frames.transform.encode.apply,
  generators.draw.rand_of_dims, generators.draw.sample, frames.casts.new, frames.tokens.tokenize]
