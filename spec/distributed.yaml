title: Opcodes of Spark and the disk alone

layouts:
  MapBinary:
    fields: ["left: operand", "right: operand", "out: result", "side: LEFT|RIGHT", "vector: word"]
  MapProduct:
    fields: ["left: operand", "right: operand", "out: result", "side: word", "empty_blocks: bool", "blocks: word"]
    tails:
      - {exec: OOC, instead: ["left: operand", "right: operand", "out: result", "threads?: int"]}
  CrossProduct:
    fields: ["left: operand", "right: operand", "out: result", "empty_blocks: bool", "blocks: word"]
  ZipProduct:
    fields: ["left: operand", "right: operand", "out: result", "transposed: bool"]
  ReduceAppend:
    fields: ["left: operand", "right: operand", "out: result", "by_column: bool"]
  GeneralAppend:
    fields: ["left: operand", "right: operand", "offset: operand", "right_size: operand", "out: result",
      "by_column: bool"]
  MapGrouped:
    fields: ["target: operand", "groups: operand", "out: result", "ngroups: operand", "cached: word"]
  CumulativeOffset:
    fields: ["x: operand", "offsets: operand", "out: result", "initial: number", "broadcast: bool"]
  BinaryAggregateChain:
    fields: ["operator: binary_op", "aggregate: aggregate_op", "x: operand", "out: result"]
  Reblock:
    fields: ["x: operand", "out: result", "blocksize: int", "empty_blocks: bool"]
  CsvReblock:
    fields: ["x: operand", "out: result", "blocksize: int", "header: bool", "sep: word", "fill: bool",
      "default: number", "na_strings?: word"]
  LibsvmReblock:
    fields: ["x: operand", "out: result", "blocksize: int", "sep: word", "index_sep: word"]
  Checkpoint:
    fields: ["x: operand", "out: result", "level: word"]

opcodes:
  - {opcode: "map{op}", each: {op: tagged(broadcast)}, same_as: "{op}", type: Binary, layout: MapBinary, exec: SPARK}
  - {opcode: "map{op}", each: {op: ["+*", "-*"]}, same_as: "{op}", type: Binary, layout: Ternary, exec: SPARK}
  - {opcode: "mapdropInvalidLength", same_as: "dropInvalidLength", type: Binary, layout: MapBinary, exec: SPARK}
  - {opcode: "mapLeftIndex", same_as: "leftIndex", type: MatrixIndexing, layout: LeftIndex, exec: SPARK}
  - {opcode: "mapmm", same_as: "ba+*", type: MAPMM, layout: MapProduct, exec: [SPARK, OOC@3.4]}
  - {opcode: "cpmm", same_as: "ba+*", type: CPMM, layout: CrossProduct, exec: SPARK}
  - {opcode: "{op}", each: {op: {rmm: RMM, pmapmm: PMAPMM}}, same_as: "ba+*", type: "{op}", layout: Binary, exec: SPARK}
  - {opcode: "zipmm", type: ZIPMM, layout: ZipProduct, exec: SPARK, kernel: aggregates.blocks.cross,
    doc: "`t(left) %*% right`."}
  - {opcode: "tsmm2", same_as: "tsmm", type: TSMM2, layout: SelfProduct, exec: SPARK}
  - {opcode: "mapmmchain", same_as: "mmchain", type: MAPMMCHAIN, layout: Chain, exec: [SPARK, OOC@3.4]}
  - {opcode: "{op}", each: {op: {mappend: MAppend, galignedappend: GAlignedAppend}}, same_as: "append", type: "{op}",
    layout: Append, exec: SPARK}
  - {opcode: "rappend", same_as: "append", type: RAppend, layout: ReduceAppend, exec: SPARK}
  - {opcode: "gappend", same_as: "append", type: GAppend, layout: GeneralAppend, exec: SPARK}
  - {opcode: "mapgroupedagg", type: ParameterizedBuiltin, layout: MapGrouped, exec: SPARK, kernel: aggregates.blocks.group_sums,
    doc: Sums by group.}
  - {opcode: "{how}{op}", each: {how: [map, red], op: [wsloss, wdivmm, wcemm]}, same_as: "{op}", type: Quaternary,
    layout: Weighted, exec: SPARK}
  - {opcode: "{how}wsigmoid", each: {how: [map, red]}, same_as: "wsigmoid", type: Quaternary, layout: WeightedSigmoid,
    exec: SPARK}
  - {opcode: "{how}wumm", each: {how: [map, red]}, same_as: "wumm", type: Quaternary, layout: WeightedUnary, exec: SPARK}
  - opcode: "ucumac{fold}"
    each: {fold: {"k+": kahan, "*": prod, "+*": sum_product, "min": min, "max": max}}
    type: CumsumAggregate
    layout: Unary
    exec: SPARK
    aggregate: {role: cumulative_aggregate, fold: "{fold}", direction: col}
    kernel: aggregates.blocks.block_folds
    doc: "The fold `{fold}` of each block's columns."
  - opcode: "bcumoff{fold}"
    each: {fold: {"k+": kahan, "*": prod, "+*": sum_product, "min": min, "max": max}}
    type: CumsumOffset
    layout: CumulativeOffset
    exec: SPARK
    aggregate: {role: cumulative_offset, fold: "{fold}", direction: col}
    kernel: aggregates.blocks.from_offsets
    doc: "The cumulative fold `{fold}` of each block, from its offset."
  - {opcode: "browcumoffk+", type: CumsumOffset, layout: CumulativeOffset, exec: SPARK, since: "3.4",
    aggregate: {role: cumulative_offset, fold: kahan, direction: row}, kernel: aggregates.blocks.from_offsets,
    doc: "The row-wise cumulative sum of each block, from its offset."}
  - {opcode: "binuaggchain", type: BinUaggChain, layout: BinaryAggregateChain, exec: SPARK,
    kernel: aggregates.blocks.with_own_aggregate, doc: Applies the operator to a matrix and its own aggregate.}
  - {opcode: "rblk", type: Reblock, exec: [SPARK, OOC@3.4], kernel: aggregates.blocks.reblock, doc: Cuts a matrix into blocks.}
  - {opcode: "csvrblk", type: CSVReblock, layout: CsvReblock, exec: [SPARK, OOC@3.4], kernel: aggregates.blocks.reblock,
    doc: Cuts a CSV file into blocks.}
  - {opcode: "libsvmrblk", type: LIBSVMReblock, layout: LibsvmReblock, exec: SPARK, since: "3.4", kernel: aggregates.blocks.reblock,
    doc: Cuts a libsvm file into blocks.}
  - {opcode: "chkpoint", type: Checkpoint, exec: SPARK, kernel: aggregates.blocks.checkpoint, doc: Caches a matrix.}
