# Generated from spec/ by `make generate`. Do not edit.
"""For each kernel, the functions that stand in for it on other back ends."""

from typing import Any

# A rule of the algebra of tiles, a back end's method for it, the operands that are cut, and the rule's options.
Split = tuple[str, str, tuple[str, ...], tuple[tuple[str, str], ...]]

TWINS: dict[str, dict[str, str | Split]] = {
    "dmlrun_runtime.io.files.kernels.declare": {"SPARK": "dmlrun_runtime.banded.files.reading.read"},
    "dmlrun_runtime.io.files.kernels.load": {"SPARK": "dmlrun_runtime.banded.files.reading.read"},
    "dmlrun_runtime.io.files.kernels.move": {
        "FED": "dmlrun_runtime.sites.opening.save",
        "SPARK": "dmlrun_runtime.banded.files.writing.write",
    },
    "dmlrun_runtime.io.files.kernels.save": {
        "FED": "dmlrun_runtime.sites.opening.save",
        "SPARK": "dmlrun_runtime.banded.files.writing.write",
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.of_all": {
        "GPU": "dmlrun_runtime.gpu.aggregates.reduce",
        "FED": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.sites.twins.aggregates.fold", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.banded.twins.aggregates.fold", ("x",), ()),
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.of_all_product": {
        "GPU": "dmlrun_runtime.gpu.aggregates.reduce_product",
        "FED": "dmlrun_runtime.sites.twins.aggregates.of_product",
        "SPARK": "dmlrun_runtime.banded.twins.aggregates.of_product",
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.of_col": {
        "GPU": "dmlrun_runtime.gpu.aggregates.reduce",
        "FED": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.sites.twins.aggregates.fold", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.banded.twins.aggregates.fold", ("x",), ()),
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.of_col_product": {
        "GPU": "dmlrun_runtime.gpu.aggregates.reduce_product",
        "FED": "dmlrun_runtime.sites.twins.aggregates.of_product",
        "SPARK": "dmlrun_runtime.banded.twins.aggregates.of_product",
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.of_row": {
        "GPU": "dmlrun_runtime.gpu.aggregates.reduce",
        "FED": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.sites.twins.aggregates.fold", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.banded.twins.aggregates.fold", ("x",), ()),
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.row_index": {
        "GPU": "dmlrun_runtime.gpu.aggregates.row_index",
        "FED": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.sites.twins.aggregates.fold", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.fold", "dmlrun_runtime.banded.twins.aggregates.fold", ("x",), ()),
    },
    "dmlrun_runtime.kernels.aggregates.aggregate.trace": {
        "GPU": "dmlrun_runtime.gpu.aggregates.trace",
        "FED": "dmlrun_runtime.tiled.rules.trace",
        "SPARK": "dmlrun_runtime.tiled.rules.trace",
    },
    "dmlrun_runtime.kernels.aggregates.blocks.block_folds": {
        "SPARK": "dmlrun_runtime.banded.twins.cumulative.block_folds"
    },
    "dmlrun_runtime.kernels.aggregates.blocks.checkpoint": {"SPARK": "dmlrun_runtime.banded.twins.generate.checkpoint"},
    "dmlrun_runtime.kernels.aggregates.blocks.cross": {"SPARK": "dmlrun_runtime.tiled.rules.expanded"},
    "dmlrun_runtime.kernels.aggregates.blocks.from_offsets": {
        "SPARK": "dmlrun_runtime.banded.twins.cumulative.from_offsets"
    },
    "dmlrun_runtime.kernels.aggregates.blocks.group_sums": {"SPARK": "dmlrun_runtime.banded.twins.tables.group_sums"},
    "dmlrun_runtime.kernels.aggregates.blocks.reblock": {"SPARK": "dmlrun_runtime.banded.twins.generate.reblock"},
    "dmlrun_runtime.kernels.aggregates.blocks.remove_by_offsets": {
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.remove_by_offsets"
    },
    "dmlrun_runtime.kernels.aggregates.blocks.with_own_aggregate": {
        "SPARK": "dmlrun_runtime.banded.twins.aggregates.with_own_aggregate"
    },
    "dmlrun_runtime.kernels.aggregates.cumulative.accumulate": {
        "GPU": "dmlrun_runtime.gpu.cumulative.accumulate",
        "SPARK": ("dmlrun_runtime.tiled.rules.scan", "dmlrun_runtime.banded.twins.cumulative.scan", ("x",), ()),
    },
    "dmlrun_runtime.kernels.aggregates.outer_chain.aggregate_pairs": {
        "FED": "dmlrun_runtime.sites.twins.weighted.aggregate_pairs",
        "SPARK": "dmlrun_runtime.banded.twins.aggregates.of_pairs",
    },
    "dmlrun_runtime.kernels.cells.cellwise.binary": {
        "GPU": "dmlrun_runtime.kernels.cells.cellwise.binary",
        "FED": (
            "dmlrun_runtime.tiled.rules.cells",
            "dmlrun_runtime.sites.twins.cells.map_cells",
            ("left", "right"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.cells",
            "dmlrun_runtime.banded.twins.cells.map_cells",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.cells.cellwise.nary": {
        "GPU": "dmlrun_runtime.kernels.cells.cellwise.nary",
        "FED": "dmlrun_runtime.sites.twins.cells.nary",
        "SPARK": "dmlrun_runtime.banded.twins.cells.nary",
    },
    "dmlrun_runtime.kernels.cells.cellwise.outer": {
        "GPU": "dmlrun_runtime.kernels.cells.cellwise.outer",
        "FED": "dmlrun_runtime.sites.twins.cells.outer",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.cells",
            "dmlrun_runtime.banded.twins.cells.map_cells",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.cells.cellwise.ternary": {
        "GPU": "dmlrun_runtime.kernels.cells.cellwise.ternary",
        "FED": (
            "dmlrun_runtime.tiled.rules.cells",
            "dmlrun_runtime.sites.twins.cells.map_cells",
            ("first", "second", "third"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.cells",
            "dmlrun_runtime.banded.twins.cells.map_cells",
            ("first", "second", "third"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.cells.cellwise.unary": {
        "GPU": "dmlrun_runtime.kernels.cells.cellwise.unary",
        "FED": ("dmlrun_runtime.tiled.rules.cells", "dmlrun_runtime.sites.twins.cells.map_cells", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.cells", "dmlrun_runtime.banded.twins.cells.map_cells", ("x",), ()),
    },
    "dmlrun_runtime.kernels.compressed.aggregates.of_all": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.aggregates.of_col": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.aggregates.of_row": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.binning.compress_bins": {
        "SPARK": "dmlrun_runtime.banded.twins.compression.compress_bins"
    },
    "dmlrun_runtime.kernels.compressed.cells.binary": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.cells.read": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.cells.scalar_on_left": {
        "SPARK": "dmlrun_runtime.banded.twins.compression.plainly"
    },
    "dmlrun_runtime.kernels.compressed.cells.unary": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.coding.already_compressed": {
        "SPARK": "dmlrun_runtime.kernels.compressed.coding.already_compressed"
    },
    "dmlrun_runtime.kernels.compressed.coding.compress": {"SPARK": "dmlrun_runtime.banded.twins.compression.compress"},
    "dmlrun_runtime.kernels.compressed.coding.decompress": {
        "SPARK": "dmlrun_runtime.banded.twins.compression.decompress"
    },
    "dmlrun_runtime.kernels.compressed.coding.frame_as_it_is": {
        "SPARK": "dmlrun_runtime.kernels.compressed.coding.frame_as_it_is"
    },
    "dmlrun_runtime.kernels.compressed.coding.quantize": {"SPARK": "dmlrun_runtime.banded.twins.compression.quantize"},
    "dmlrun_runtime.kernels.compressed.products.chain": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.products.on_left": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.products.on_right": {"SPARK": "dmlrun_runtime.banded.twins.compression.plainly"},
    "dmlrun_runtime.kernels.compressed.products.self_product": {
        "SPARK": "dmlrun_runtime.banded.twins.compression.plainly"
    },
    "dmlrun_runtime.kernels.control.printing.matrix_text": {"SPARK": "dmlrun_runtime.banded.twins.indexing.text"},
    "dmlrun_runtime.kernels.control.variables.matrix_to_scalar": {
        "GPU": "dmlrun_runtime.kernels.control.variables.matrix_to_scalar"
    },
    "dmlrun_runtime.kernels.distinct.counts.estimate": {
        "SPARK": "dmlrun_runtime.banded.twins.sorting.estimate_distinct"
    },
    "dmlrun_runtime.kernels.distinct.counts.of_all": {"SPARK": "dmlrun_runtime.banded.twins.sorting.count_distinct"},
    "dmlrun_runtime.kernels.distinct.counts.of_each": {
        "SPARK": "dmlrun_runtime.banded.twins.sorting.count_distinct_in_each"
    },
    "dmlrun_runtime.kernels.dnn.activations.nesterov_step": {
        "GPU": "dmlrun_runtime.kernels.dnn.activations.nesterov_step"
    },
    "dmlrun_runtime.kernels.dnn.activations.relu_gradient": {
        "GPU": "dmlrun_runtime.kernels.dnn.activations.relu_gradient"
    },
    "dmlrun_runtime.kernels.dnn.activations.softmax": {
        "GPU": "dmlrun_runtime.gpu.aggregates.softmax",
        "SPARK": ("dmlrun_runtime.tiled.rules.rows", "dmlrun_runtime.banded.twins.cells.map_rows", ("x",), ()),
    },
    "dmlrun_runtime.kernels.dnn.channels.add": {
        "GPU": "dmlrun_runtime.kernels.dnn.channels.add",
        "SPARK": ("dmlrun_runtime.tiled.rules.rows", "dmlrun_runtime.banded.twins.cells.map_rows", ("left",), ()),
    },
    "dmlrun_runtime.kernels.dnn.channels.multiply": {
        "GPU": "dmlrun_runtime.kernels.dnn.channels.multiply",
        "SPARK": ("dmlrun_runtime.tiled.rules.rows", "dmlrun_runtime.banded.twins.cells.map_rows", ("left",), ()),
    },
    "dmlrun_runtime.kernels.dnn.channels.normalise": {"GPU": "dmlrun_runtime.kernels.dnn.channels.normalise"},
    "dmlrun_runtime.kernels.dnn.channels.normalise_for_test": {
        "GPU": "dmlrun_runtime.kernels.dnn.channels.normalise_for_test"
    },
    "dmlrun_runtime.kernels.dnn.channels.normalise_for_training": {
        "GPU": "dmlrun_runtime.kernels.dnn.channels.normalise_for_training"
    },
    "dmlrun_runtime.kernels.dnn.channels.normalise_gradient": {
        "GPU": "dmlrun_runtime.kernels.dnn.channels.normalise_gradient"
    },
    "dmlrun_runtime.kernels.dnn.channels.sums": {"GPU": "dmlrun_runtime.kernels.dnn.channels.sums"},
    "dmlrun_runtime.kernels.dnn.convolution.filter_gradient": {
        "GPU": "dmlrun_runtime.kernels.dnn.convolution.filter_gradient"
    },
    "dmlrun_runtime.kernels.dnn.convolution.forward": {
        "GPU": "dmlrun_runtime.kernels.dnn.convolution.forward",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.rows",
            "dmlrun_runtime.banded.twins.cells.map_rows",
            ("left",),
            (("count", "images"),),
        ),
    },
    "dmlrun_runtime.kernels.dnn.convolution.forward_with_bias": {
        "GPU": "dmlrun_runtime.kernels.dnn.convolution.forward_with_bias",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.rows",
            "dmlrun_runtime.banded.twins.cells.map_rows",
            ("left",),
            (("count", "images"),),
        ),
    },
    "dmlrun_runtime.kernels.dnn.convolution.input_gradient": {
        "GPU": "dmlrun_runtime.kernels.dnn.convolution.input_gradient",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.rows",
            "dmlrun_runtime.banded.twins.cells.map_rows",
            ("right",),
            (("count", "images"),),
        ),
    },
    "dmlrun_runtime.kernels.dnn.lstm.forward": {"GPU": "dmlrun_runtime.kernels.dnn.lstm.forward"},
    "dmlrun_runtime.kernels.dnn.lstm.gradient": {"GPU": "dmlrun_runtime.kernels.dnn.lstm.gradient"},
    "dmlrun_runtime.kernels.dnn.pooling.forward": {
        "GPU": "dmlrun_runtime.kernels.dnn.pooling.forward",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.rows",
            "dmlrun_runtime.banded.twins.cells.map_rows",
            ("x",),
            (("count", "images"),),
        ),
    },
    "dmlrun_runtime.kernels.dnn.pooling.gradient": {
        "GPU": "dmlrun_runtime.kernels.dnn.pooling.gradient",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.rows",
            "dmlrun_runtime.banded.twins.cells.map_rows",
            ("left", "right"),
            (("count", "images"),),
        ),
    },
    "dmlrun_runtime.kernels.dnn.tensors.batch_product": {
        "GPU": "dmlrun_runtime.gpu.products.batch",
        "SPARK": (
            "dmlrun_runtime.tiled.rules.rows",
            "dmlrun_runtime.banded.twins.cells.map_rows",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.dnn.tensors.swap_axes": {
        "GPU": "dmlrun_runtime.gpu.moving.swap_axes",
        "SPARK": ("dmlrun_runtime.tiled.rules.rows", "dmlrun_runtime.banded.twins.cells.map_rows", ("x",), ()),
    },
    "dmlrun_runtime.kernels.frames.append.bind": {
        "FED": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.sites.twins.indexing.bind",
            ("inputs",),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.banded.twins.indexing.bind",
            ("inputs",),
            (),
        ),
    },
    "dmlrun_runtime.kernels.frames.append.frames": {
        "FED": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.sites.twins.indexing.bind",
            ("left", "right"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.banded.twins.indexing.bind",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.frames.casts.from_list": {"SPARK": "dmlrun_runtime.banded.twins.frames.from_list"},
    "dmlrun_runtime.kernels.frames.casts.from_matrix": {"SPARK": "dmlrun_runtime.banded.twins.frames.from_matrix"},
    "dmlrun_runtime.kernels.frames.casts.identity": {
        "FED": "dmlrun_runtime.kernels.frames.casts.identity",
        "SPARK": "dmlrun_runtime.kernels.frames.casts.identity",
    },
    "dmlrun_runtime.kernels.frames.casts.named": {"SPARK": "dmlrun_runtime.banded.twins.frames.named"},
    "dmlrun_runtime.kernels.frames.casts.new": {"SPARK": "dmlrun_runtime.banded.twins.frames.new"},
    "dmlrun_runtime.kernels.frames.casts.to_matrix": {
        "FED": "dmlrun_runtime.sites.twins.frames.to_matrix",
        "SPARK": "dmlrun_runtime.banded.twins.frames.to_matrix",
    },
    "dmlrun_runtime.kernels.frames.cleaning.drop_invalid_length": {
        "SPARK": "dmlrun_runtime.banded.twins.frames.by_row"
    },
    "dmlrun_runtime.kernels.frames.cleaning.drop_invalid_type": {"SPARK": "dmlrun_runtime.banded.twins.frames.by_row"},
    "dmlrun_runtime.kernels.frames.cleaning.remove_empty": {"SPARK": "dmlrun_runtime.banded.twins.frames.remove_empty"},
    "dmlrun_runtime.kernels.frames.cleaning.replace": {
        "FED": "dmlrun_runtime.sites.twins.frames.replace",
        "SPARK": "dmlrun_runtime.banded.twins.frames.by_row",
    },
    "dmlrun_runtime.kernels.frames.cleaning.replicate": {"SPARK": "dmlrun_runtime.banded.twins.frames.by_row"},
    "dmlrun_runtime.kernels.frames.cleaning.swap_values": {"SPARK": "dmlrun_runtime.banded.twins.frames.by_row"},
    "dmlrun_runtime.kernels.frames.compare.frames": {"SPARK": "dmlrun_runtime.banded.twins.frames.compare"},
    "dmlrun_runtime.kernels.frames.display.text": {"SPARK": "dmlrun_runtime.banded.twins.indexing.frame_text"},
    "dmlrun_runtime.kernels.frames.edits.replace_words": {"SPARK": "dmlrun_runtime.banded.twins.frames.by_row"},
    "dmlrun_runtime.kernels.frames.edits.word_edits": {"SPARK": "dmlrun_runtime.banded.twins.frames.by_row"},
    "dmlrun_runtime.kernels.frames.indexing.read": {
        "FED": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.sites.twins.indexing.read", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.banded.twins.indexing.read", ("x",), ()),
    },
    "dmlrun_runtime.kernels.frames.indexing.read_cell": {
        "FED": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.sites.twins.indexing.read", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.banded.twins.indexing.read", ("x",), ()),
    },
    "dmlrun_runtime.kernels.frames.indexing.write": {
        "FED": ("dmlrun_runtime.tiled.rules.update", "dmlrun_runtime.sites.twins.indexing.write", ("x", "value"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.update",
            "dmlrun_runtime.banded.twins.indexing.write",
            ("x", "value"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.frames.indexing.write_cell": {
        "FED": ("dmlrun_runtime.tiled.rules.update", "dmlrun_runtime.sites.twins.indexing.write", ("x", "value"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.update",
            "dmlrun_runtime.banded.twins.indexing.write",
            ("x", "value"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.frames.lambdas.mapping.apply": {"SPARK": "dmlrun_runtime.banded.twins.text.apply_lambda"},
    "dmlrun_runtime.kernels.frames.schema.apply": {"SPARK": "dmlrun_runtime.banded.twins.schemas.apply"},
    "dmlrun_runtime.kernels.frames.schema.column_names": {
        "FED": "dmlrun_runtime.tiled.columns.of_header",
        "SPARK": "dmlrun_runtime.tiled.columns.of_header",
    },
    "dmlrun_runtime.kernels.frames.schema.detect": {"SPARK": "dmlrun_runtime.banded.twins.schemas.detect"},
    "dmlrun_runtime.kernels.frames.schema.type_of": {"SPARK": "dmlrun_runtime.tiled.columns.of_header"},
    "dmlrun_runtime.kernels.frames.tokens.tokenize": {"SPARK": "dmlrun_runtime.banded.twins.text.tokenize"},
    "dmlrun_runtime.kernels.frames.transform.encode.apply": {
        "FED": "dmlrun_runtime.sites.twins.transforms.apply",
        "SPARK": "dmlrun_runtime.banded.twins.transforms.apply",
    },
    "dmlrun_runtime.kernels.frames.transform.encode.decode": {"SPARK": "dmlrun_runtime.banded.twins.transforms.decode"},
    "dmlrun_runtime.kernels.frames.transform.encode.encode": {
        "FED": "dmlrun_runtime.sites.twins.transforms.encode",
        "SPARK": "dmlrun_runtime.banded.twins.transforms.encode",
    },
    "dmlrun_runtime.kernels.generators.draw.rand": {
        "GPU": "dmlrun_runtime.gpu.generating.rand",
        "SPARK": "dmlrun_runtime.banded.twins.generate.rand",
    },
    "dmlrun_runtime.kernels.generators.draw.rand_of_dims": {
        "SPARK": "dmlrun_runtime.banded.twins.generate.rand_of_dims"
    },
    "dmlrun_runtime.kernels.generators.draw.sample": {"SPARK": "dmlrun_runtime.banded.twins.samples.sample"},
    "dmlrun_runtime.kernels.generators.generate.fill": {
        "GPU": "dmlrun_runtime.gpu.generating.fill",
        "SPARK": "dmlrun_runtime.banded.twins.generate.fill",
    },
    "dmlrun_runtime.kernels.generators.generate.from_data": {
        "GPU": "dmlrun_runtime.gpu.generating.from_data",
        "SPARK": "dmlrun_runtime.banded.twins.generate.from_data",
    },
    "dmlrun_runtime.kernels.generators.generate.from_text": {"SPARK": "dmlrun_runtime.banded.twins.generate.from_text"},
    "dmlrun_runtime.kernels.generators.generate.sequence": {
        "GPU": "dmlrun_runtime.gpu.generating.sequence",
        "SPARK": "dmlrun_runtime.banded.twins.generate.sequence",
    },
    "dmlrun_runtime.kernels.layout.append.bind": {
        "GPU": "dmlrun_runtime.gpu.moving.bind",
        "FED": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.sites.twins.indexing.bind",
            ("inputs",),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.banded.twins.indexing.bind",
            ("inputs",),
            (),
        ),
    },
    "dmlrun_runtime.kernels.layout.append.bind_lists": {
        "FED": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.sites.twins.indexing.bind",
            ("inputs",),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.banded.twins.indexing.bind",
            ("inputs",),
            (),
        ),
    },
    "dmlrun_runtime.kernels.layout.append.matrices": {
        "GPU": "dmlrun_runtime.gpu.moving.append",
        "FED": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.sites.twins.indexing.bind",
            ("left", "right"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.concatenation",
            "dmlrun_runtime.banded.twins.indexing.bind",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.layout.filters.contains_row": {"SPARK": "dmlrun_runtime.banded.twins.cells.contains_row"},
    "dmlrun_runtime.kernels.layout.filters.contains_value": {
        "GPU": "dmlrun_runtime.gpu.aggregates.contains",
        "FED": ("dmlrun_runtime.tiled.rules.search", "dmlrun_runtime.sites.twins.aggregates.search", ("target",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.search", "dmlrun_runtime.banded.twins.cells.search", ("target",), ()),
    },
    "dmlrun_runtime.kernels.layout.filters.remove_empty": {
        "GPU": "dmlrun_runtime.gpu.ordering.remove_empty",
        "FED": "dmlrun_runtime.sites.twins.reorganise.remove_empty",
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.remove_empty",
    },
    "dmlrun_runtime.kernels.layout.filters.replace": {
        "GPU": "dmlrun_runtime.gpu.cells.replace",
        "FED": ("dmlrun_runtime.tiled.rules.cells", "dmlrun_runtime.sites.twins.cells.map_cells", ("target",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.cells", "dmlrun_runtime.banded.twins.cells.map_cells", ("target",), ()),
    },
    "dmlrun_runtime.kernels.layout.filters.triangle": {"SPARK": "dmlrun_runtime.banded.twins.cells.triangle"},
    "dmlrun_runtime.kernels.layout.indexing.read": {
        "GPU": "dmlrun_runtime.kernels.layout.indexing.read",
        "FED": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.sites.twins.indexing.read", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.banded.twins.indexing.read", ("x",), ()),
    },
    "dmlrun_runtime.kernels.layout.indexing.read_cell": {
        "GPU": "dmlrun_runtime.kernels.layout.indexing.read_cell",
        "FED": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.sites.twins.indexing.read", ("x",), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.window", "dmlrun_runtime.banded.twins.indexing.read", ("x",), ()),
    },
    "dmlrun_runtime.kernels.layout.indexing.write": {
        "GPU": "dmlrun_runtime.gpu.moving.write",
        "FED": ("dmlrun_runtime.tiled.rules.update", "dmlrun_runtime.sites.twins.indexing.write", ("x", "value"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.update",
            "dmlrun_runtime.banded.twins.indexing.write",
            ("x", "value"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.layout.indexing.write_cell": {
        "GPU": "dmlrun_runtime.gpu.moving.write_cell",
        "FED": ("dmlrun_runtime.tiled.rules.update", "dmlrun_runtime.sites.twins.indexing.write", ("x", "value"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.update",
            "dmlrun_runtime.banded.twins.indexing.write",
            ("x", "value"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.layout.reorganise.diagonal": {
        "GPU": "dmlrun_runtime.gpu.moving.diagonal",
        "FED": "dmlrun_runtime.sites.twins.reorganise.diagonal",
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.diagonal",
    },
    "dmlrun_runtime.kernels.layout.reorganise.order": {
        "GPU": "dmlrun_runtime.gpu.ordering.order",
        "SPARK": "dmlrun_runtime.banded.twins.sorting.order",
    },
    "dmlrun_runtime.kernels.layout.reorganise.reshape": {
        "GPU": "dmlrun_runtime.kernels.layout.reorganise.reshape",
        "FED": "dmlrun_runtime.sites.twins.reorganise.reshape",
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.reshape",
    },
    "dmlrun_runtime.kernels.layout.reorganise.reverse": {
        "GPU": "dmlrun_runtime.kernels.layout.reorganise.reverse",
        "FED": "dmlrun_runtime.sites.twins.reorganise.reverse",
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.reverse",
    },
    "dmlrun_runtime.kernels.layout.reorganise.roll": {
        "GPU": "dmlrun_runtime.gpu.moving.roll",
        "FED": "dmlrun_runtime.sites.twins.reorganise.roll",
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.roll",
    },
    "dmlrun_runtime.kernels.layout.tables.expand": {
        "FED": "dmlrun_runtime.sites.twins.tables.expand",
        "SPARK": "dmlrun_runtime.banded.twins.tables.expand",
    },
    "dmlrun_runtime.kernels.layout.tables.table": {
        "GPU": "dmlrun_runtime.gpu.tables.table",
        "FED": "dmlrun_runtime.sites.twins.tables.table",
        "SPARK": "dmlrun_runtime.banded.twins.tables.table",
    },
    "dmlrun_runtime.kernels.layout.tables.table_of_rows": {
        "GPU": "dmlrun_runtime.gpu.tables.table_of_rows",
        "FED": "dmlrun_runtime.sites.twins.tables.table_of_rows",
        "SPARK": "dmlrun_runtime.banded.twins.tables.table_of_rows",
    },
    "dmlrun_runtime.kernels.linalg.eigen.eigen": {"GPU": "dmlrun_runtime.gpu.solving.eigen"},
    "dmlrun_runtime.kernels.linalg.solvers.inverse": {"GPU": "dmlrun_runtime.gpu.solving.inverse"},
    "dmlrun_runtime.kernels.linalg.solvers.solve": {"GPU": "dmlrun_runtime.gpu.solving.solve"},
    "dmlrun_runtime.kernels.matmul.permutation.move_rows": {
        "SPARK": "dmlrun_runtime.banded.twins.reorganise.move_rows"
    },
    "dmlrun_runtime.kernels.matmul.products.chain": {
        "GPU": "dmlrun_runtime.gpu.products.chain",
        "FED": ("dmlrun_runtime.tiled.rules.chain", "dmlrun_runtime.sites.twins.products.chain", ("x", "w"), ()),
        "SPARK": ("dmlrun_runtime.tiled.rules.chain", "dmlrun_runtime.banded.twins.products.chain", ("x", "w"), ()),
    },
    "dmlrun_runtime.kernels.matmul.products.multiply": {
        "GPU": "dmlrun_runtime.gpu.products.multiply",
        "FED": (
            "dmlrun_runtime.tiled.rules.contraction",
            "dmlrun_runtime.sites.twins.products.contract",
            ("left", "right"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.contraction",
            "dmlrun_runtime.banded.twins.products.contract",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.matmul.products.self_product": {
        "GPU": "dmlrun_runtime.gpu.products.self_product",
        "FED": "dmlrun_runtime.sites.twins.products.self_product",
        "SPARK": "dmlrun_runtime.banded.twins.products.self_product",
    },
    "dmlrun_runtime.kernels.matmul.products.transpose": {
        "GPU": "dmlrun_runtime.kernels.matmul.products.transpose",
        "FED": "dmlrun_runtime.sites.twins.reorganise.transpose",
        "SPARK": "dmlrun_runtime.banded.twins.products.transpose",
    },
    "dmlrun_runtime.kernels.matmul.selection.product": {
        "GPU": "dmlrun_runtime.gpu.products.selection",
        "FED": (
            "dmlrun_runtime.tiled.rules.contraction",
            "dmlrun_runtime.sites.twins.products.contract",
            ("left", "right"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.contraction",
            "dmlrun_runtime.banded.twins.products.contract",
            ("left", "right"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.neighbours.queries.nearest": {"SPARK": "dmlrun_runtime.banded.twins.neighbours.nearest"},
    "dmlrun_runtime.kernels.neighbours.rows.at": {"SPARK": "dmlrun_runtime.banded.twins.neighbours.rows_at"},
    "dmlrun_runtime.kernels.paramserv.training.train": {"FED": "dmlrun_runtime.sites.twins.training.train"},
    "dmlrun_runtime.kernels.statistics.grouped.aggregate": {"SPARK": "dmlrun_runtime.banded.twins.tables.by_group"},
    "dmlrun_runtime.kernels.statistics.moments.covariance": {
        "FED": (
            "dmlrun_runtime.tiled.rules.moments",
            "dmlrun_runtime.sites.twins.moments.sums",
            ("x", "y", "weights"),
            (),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.moments",
            "dmlrun_runtime.banded.twins.statistics.sums",
            ("x", "y", "weights"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.statistics.moments.moment": {
        "FED": ("dmlrun_runtime.tiled.rules.moments", "dmlrun_runtime.sites.twins.moments.sums", ("x", "weights"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.moments",
            "dmlrun_runtime.banded.twins.statistics.sums",
            ("x", "weights"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.statistics.quantiles.interquartile_mean": {
        "FED": (
            "dmlrun_runtime.tiled.rules.ranks",
            "dmlrun_runtime.sites.twins.quantiles.rank",
            ("x", "weights"),
            (("pick", "IQM"),),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.ranks",
            "dmlrun_runtime.banded.twins.statistics.rank",
            ("x", "weights"),
            (("pick", "IQM"),),
        ),
    },
    "dmlrun_runtime.kernels.statistics.quantiles.median": {
        "GPU": "dmlrun_runtime.gpu.ordering.median",
        "FED": (
            "dmlrun_runtime.tiled.rules.ranks",
            "dmlrun_runtime.sites.twins.quantiles.rank",
            ("x", "weights"),
            (("pick", "MEDIAN"),),
        ),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.ranks",
            "dmlrun_runtime.banded.twins.statistics.rank",
            ("x", "weights"),
            (("pick", "MEDIAN"),),
        ),
    },
    "dmlrun_runtime.kernels.statistics.quantiles.pick": {
        "FED": "dmlrun_runtime.sites.twins.quantiles.pick",
        "SPARK": "dmlrun_runtime.banded.twins.statistics.pick",
    },
    "dmlrun_runtime.kernels.statistics.quantiles.quantile": {
        "GPU": "dmlrun_runtime.gpu.ordering.quantile",
        "FED": ("dmlrun_runtime.tiled.rules.ranks", "dmlrun_runtime.sites.twins.quantiles.rank", ("x", "weights"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.ranks",
            "dmlrun_runtime.banded.twins.statistics.rank",
            ("x", "weights"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.statistics.quantiles.quantiles": {
        "FED": ("dmlrun_runtime.tiled.rules.ranks", "dmlrun_runtime.sites.twins.quantiles.rank", ("x", "weights"), ()),
        "SPARK": (
            "dmlrun_runtime.tiled.rules.ranks",
            "dmlrun_runtime.banded.twins.statistics.rank",
            ("x", "weights"),
            (),
        ),
    },
    "dmlrun_runtime.kernels.statistics.quantiles.sort": {
        "FED": "dmlrun_runtime.sites.twins.quantiles.sort",
        "SPARK": "dmlrun_runtime.banded.twins.statistics.sort",
    },
    "dmlrun_runtime.kernels.trees.boosting.boost": {"SPARK": "dmlrun_runtime.banded.twins.trees.on_codes"},
    "dmlrun_runtime.kernels.trees.forest.grow": {"SPARK": "dmlrun_runtime.banded.twins.trees.on_codes"},
    "dmlrun_runtime.kernels.trees.slices.top": {"SPARK": "dmlrun_runtime.banded.twins.trees.on_codes"},
    "dmlrun_runtime.kernels.trees.traversal.of_columns": {"SPARK": "dmlrun_runtime.banded.twins.trees.predict"},
    "dmlrun_runtime.kernels.weighted.operators.cross_entropy": {
        "GPU": "dmlrun_runtime.kernels.weighted.operators.cross_entropy",
        "FED": "dmlrun_runtime.sites.twins.weighted.stepwise",
        "SPARK": "dmlrun_runtime.banded.twins.weighted.total",
    },
    "dmlrun_runtime.kernels.weighted.operators.product": {
        "GPU": "dmlrun_runtime.gpu.weighted.product",
        "FED": "dmlrun_runtime.sites.twins.weighted.stepwise",
        "SPARK": "dmlrun_runtime.banded.twins.weighted.product",
    },
    "dmlrun_runtime.kernels.weighted.operators.sigmoid": {
        "GPU": "dmlrun_runtime.kernels.weighted.operators.sigmoid",
        "FED": "dmlrun_runtime.sites.twins.weighted.stepwise",
        "SPARK": "dmlrun_runtime.banded.twins.weighted.cells",
    },
    "dmlrun_runtime.kernels.weighted.operators.squared_loss": {
        "GPU": "dmlrun_runtime.kernels.weighted.operators.squared_loss",
        "FED": "dmlrun_runtime.sites.twins.weighted.stepwise",
        "SPARK": "dmlrun_runtime.banded.twins.weighted.total",
    },
    "dmlrun_runtime.kernels.weighted.operators.unary": {
        "GPU": "dmlrun_runtime.kernels.weighted.operators.unary",
        "FED": "dmlrun_runtime.sites.twins.weighted.stepwise",
        "SPARK": "dmlrun_runtime.banded.twins.weighted.cells",
    },
    "dmlrun_runtime.sites.opening.federate": {"FED": "dmlrun_runtime.sites.opening.federate"},
}

# For each kernel, its terms by name and by kind. A term is a name, a constant, or an opcode with its operands.
EXPANSIONS: dict[str, dict[str, Any]] = {
    "dmlrun_runtime.kernels.aggregates.blocks.cross": {"result": ("ba+*", "left", "right", True)},
    "dmlrun_runtime.kernels.matmul.products.chain": {
        "p": ("ba+*", "x", "v"),
        "XtXv": ("ba+*", "x", "p", True),
        "XtwXv": ("ba+*", "x", ("*", "w", "p"), True),
        "XtXvy": ("ba+*", "x", ("-", "p", "w"), True),
    },
    "dmlrun_runtime.kernels.weighted.operators.product": {
        "p": ("ba+*", "u", "v", False, True),
        "MULT_BASIC": ("*", "x", "p"),
        "DIV_BASIC": ("/", "x", "p"),
        "MULT_MINUS_BASIC": ("*", ("!=", "x", 0.0), ("-", "p", "x")),
        "MULT_MINUS_4_BASIC": ("*", "x", ("-", "p", "w")),
        "RESIDUAL_BASIC": ("*", "x", ("-", "w", "p")),
        "MULT_LEFT": ("ba+*", ("*", "x", "p"), "u", True),
        "DIV_LEFT": ("ba+*", ("/", "x", "p"), "u", True),
        "MULT_MINUS_LEFT": ("ba+*", ("*", ("!=", "x", 0.0), ("-", "p", "x")), "u", True),
        "MULT_MINUS_4_LEFT": ("ba+*", ("*", "x", ("-", "p", "w")), "u", True),
        "RESIDUAL_LEFT": ("ba+*", ("*", "x", ("-", "w", "p")), "u", True),
        "MULT_RIGHT": ("ba+*", ("*", "x", "p"), "v"),
        "DIV_RIGHT": ("ba+*", ("/", "x", "p"), "v"),
        "MULT_MINUS_RIGHT": ("ba+*", ("*", ("!=", "x", 0.0), ("-", "p", "x")), "v"),
        "MULT_MINUS_4_RIGHT": ("ba+*", ("*", "x", ("-", "p", "w")), "v"),
        "RESIDUAL_RIGHT": ("ba+*", ("*", "x", ("-", "w", "p")), "v"),
        "DIV_BASIC_EPS": ("/", "x", ("+", "p", "w")),
        "DIV_LEFT_EPS": ("ba+*", ("/", "x", ("+", "p", "w")), "u", True),
        "DIV_RIGHT_EPS": ("ba+*", ("/", "x", ("+", "p", "w")), "v"),
    },
    "dmlrun_runtime.kernels.weighted.operators.squared_loss": {
        "p": ("ba+*", "u", "v", False, True),
        "POST": ("uak+", ("*", "w", ("^", ("-", "p", "x"), 2.0))),
        "POST_NZ": ("uak+", ("*", ("!=", "x", 0.0), ("^", ("-", "p", "x"), 2.0))),
        "PRE": ("uak+", ("^", ("-", ("*", "w", "p"), "x"), 2.0)),
        "NONE": ("uak+", ("^", ("-", "p", "x"), 2.0)),
    },
    "dmlrun_runtime.kernels.weighted.operators.cross_entropy": {
        "p": ("ba+*", "u", "v", False, True),
        "BASIC": ("uak+", ("*", "x", ("log", "p"))),
        "BASIC_EPS": ("uak+", ("*", "x", ("log", ("+", "p", "w")))),
    },
    "dmlrun_runtime.kernels.weighted.operators.sigmoid": {
        "p": ("ba+*", "u", "v", False, True),
        "rising": ("/", 1.0, ("+", 1.0, ("exp", ("*", "p", -1.0)))),
        "falling": ("/", 1.0, ("+", 1.0, ("exp", "p"))),
        "BASIC": ("*", "x", "rising"),
        "MINUS": ("*", "x", "falling"),
        "LOG": ("*", "x", ("log", "rising")),
        "LOG_MINUS": ("*", "x", ("log", "falling")),
    },
    "dmlrun_runtime.kernels.weighted.operators.unary": {
        "p": ("ba+*", "u", "v", False, True),
        "MULT": ("*", "x", ("operator", "p")),
        "DIV": ("/", "x", ("operator", "p")),
    },
}

# For a kernel that does more than read its inputs, the function that estimates its work for the GPU.
WORK: dict[str, str] = {
    "dmlrun_runtime.kernels.cells.cellwise.outer": "dmlrun_runtime.gpu.work.outer",
    "dmlrun_runtime.kernels.matmul.products.multiply": "dmlrun_runtime.gpu.work.product",
    "dmlrun_runtime.kernels.matmul.products.self_product": "dmlrun_runtime.gpu.work.self_product",
    "dmlrun_runtime.kernels.matmul.products.chain": "dmlrun_runtime.gpu.work.chain",
    "dmlrun_runtime.kernels.matmul.selection.product": "dmlrun_runtime.gpu.work.plain_product",
    "dmlrun_runtime.kernels.weighted.operators.product": "dmlrun_runtime.gpu.work.sampled_product",
    "dmlrun_runtime.kernels.weighted.operators.squared_loss": "dmlrun_runtime.gpu.work.sampled_product",
    "dmlrun_runtime.kernels.weighted.operators.cross_entropy": "dmlrun_runtime.gpu.work.sampled_product",
    "dmlrun_runtime.kernels.weighted.operators.sigmoid": "dmlrun_runtime.gpu.work.sampled_product",
    "dmlrun_runtime.kernels.weighted.operators.unary": "dmlrun_runtime.gpu.work.sampled_product",
    "dmlrun_runtime.kernels.linalg.solvers.solve": "dmlrun_runtime.gpu.work.solve",
    "dmlrun_runtime.kernels.linalg.solvers.inverse": "dmlrun_runtime.gpu.work.inverse",
    "dmlrun_runtime.kernels.linalg.eigen.eigen": "dmlrun_runtime.gpu.work.eigen",
    "dmlrun_runtime.kernels.matmul.products.transpose": "dmlrun_runtime.gpu.work.view",
    "dmlrun_runtime.kernels.layout.reorganise.reshape": "dmlrun_runtime.gpu.work.view_or_fill",
    "dmlrun_runtime.kernels.layout.reorganise.diagonal": "dmlrun_runtime.gpu.work.diagonal",
    "dmlrun_runtime.kernels.layout.indexing.read": "dmlrun_runtime.gpu.work.range_view",
    "dmlrun_runtime.kernels.layout.indexing.read_cell": "dmlrun_runtime.gpu.work.part",
    "dmlrun_runtime.kernels.layout.indexing.write": "dmlrun_runtime.gpu.work.part",
    "dmlrun_runtime.kernels.layout.indexing.write_cell": "dmlrun_runtime.gpu.work.part",
    "dmlrun_runtime.kernels.layout.reorganise.order": "dmlrun_runtime.gpu.work.sort",
    "dmlrun_runtime.kernels.layout.filters.remove_empty": "dmlrun_runtime.gpu.work.compaction",
    "dmlrun_runtime.kernels.statistics.quantiles.median": "dmlrun_runtime.gpu.work.quantile",
    "dmlrun_runtime.kernels.statistics.quantiles.quantile": "dmlrun_runtime.gpu.work.quantile",
    "dmlrun_runtime.kernels.layout.tables.table": "dmlrun_runtime.gpu.work.table",
    "dmlrun_runtime.kernels.layout.tables.table_of_rows": "dmlrun_runtime.gpu.work.table",
    "dmlrun_runtime.kernels.generators.generate.sequence": "dmlrun_runtime.gpu.work.sequence",
    "dmlrun_runtime.kernels.generators.generate.fill": "dmlrun_runtime.gpu.work.fill",
    "dmlrun_runtime.kernels.generators.generate.from_data": "dmlrun_runtime.gpu.work.view_or_fill",
    "dmlrun_runtime.kernels.generators.draw.rand": "dmlrun_runtime.gpu.work.draw",
    "dmlrun_runtime.kernels.dnn.convolution.forward": "dmlrun_runtime.gpu.work.convolution",
    "dmlrun_runtime.kernels.dnn.convolution.forward_with_bias": "dmlrun_runtime.gpu.work.convolution",
    "dmlrun_runtime.kernels.dnn.convolution.filter_gradient": "dmlrun_runtime.gpu.work.convolution",
    "dmlrun_runtime.kernels.dnn.convolution.input_gradient": "dmlrun_runtime.gpu.work.convolution",
    "dmlrun_runtime.kernels.dnn.tensors.batch_product": "dmlrun_runtime.gpu.work.batch_product",
    "dmlrun_runtime.kernels.dnn.lstm.forward": "dmlrun_runtime.gpu.work.recurrence",
    "dmlrun_runtime.kernels.dnn.lstm.gradient": "dmlrun_runtime.gpu.work.recurrence",
}

# These take a value as it is, wherever it lives.
ANYWHERE: frozenset[str] = frozenset(
    [
        "dmlrun_runtime.kernels.control.calls.defer",
        "dmlrun_runtime.kernels.control.calls.evaluate",
        "dmlrun_runtime.kernels.control.lineage.trace",
        "dmlrun_runtime.kernels.control.lists.append",
        "dmlrun_runtime.kernels.control.lists.make",
        "dmlrun_runtime.kernels.control.lists.make_named",
        "dmlrun_runtime.kernels.control.lists.push",
        "dmlrun_runtime.kernels.control.lists.read",
        "dmlrun_runtime.kernels.control.lists.remove",
        "dmlrun_runtime.kernels.control.lists.to_list",
        "dmlrun_runtime.kernels.control.lists.to_matrix",
        "dmlrun_runtime.kernels.control.lists.write",
        "dmlrun_runtime.kernels.control.sizes.cols",
        "dmlrun_runtime.kernels.control.sizes.is_distributed",
        "dmlrun_runtime.kernels.control.sizes.is_federated",
        "dmlrun_runtime.kernels.control.sizes.is_stored_sparse",
        "dmlrun_runtime.kernels.control.sizes.keeps_rows",
        "dmlrun_runtime.kernels.control.sizes.length",
        "dmlrun_runtime.kernels.control.sizes.rows",
        "dmlrun_runtime.kernels.control.sizes.stays_on_cpu",
        "dmlrun_runtime.kernels.control.variables.identity",
        "dmlrun_runtime.kernels.control.variables.identity_matrix",
    ]
)

# Their result may not fit in memory though their inputs do. It is then made on Spark.
GROWING: frozenset[str] = frozenset(
    [
        "dmlrun_runtime.io.files.kernels.declare",
        "dmlrun_runtime.io.files.kernels.load",
        "dmlrun_runtime.kernels.aggregates.cumulative.accumulate",
        "dmlrun_runtime.kernels.cells.cellwise.binary",
        "dmlrun_runtime.kernels.cells.cellwise.outer",
        "dmlrun_runtime.kernels.cells.cellwise.ternary",
        "dmlrun_runtime.kernels.cells.cellwise.unary",
        "dmlrun_runtime.kernels.frames.casts.new",
        "dmlrun_runtime.kernels.frames.tokens.tokenize",
        "dmlrun_runtime.kernels.frames.transform.encode.apply",
        "dmlrun_runtime.kernels.frames.transform.encode.encode",
        "dmlrun_runtime.kernels.generators.draw.rand",
        "dmlrun_runtime.kernels.generators.draw.rand_of_dims",
        "dmlrun_runtime.kernels.generators.draw.sample",
        "dmlrun_runtime.kernels.generators.generate.fill",
        "dmlrun_runtime.kernels.generators.generate.from_data",
        "dmlrun_runtime.kernels.generators.generate.from_text",
        "dmlrun_runtime.kernels.generators.generate.sequence",
        "dmlrun_runtime.kernels.layout.append.bind",
        "dmlrun_runtime.kernels.layout.append.bind_lists",
        "dmlrun_runtime.kernels.layout.append.matrices",
        "dmlrun_runtime.kernels.layout.filters.replace",
        "dmlrun_runtime.kernels.layout.filters.triangle",
        "dmlrun_runtime.kernels.matmul.permutation.move_rows",
        "dmlrun_runtime.kernels.matmul.products.multiply",
        "dmlrun_runtime.kernels.matmul.products.self_product",
        "dmlrun_runtime.kernels.matmul.selection.product",
    ]
)
