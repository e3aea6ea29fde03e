title: Indexing, sizes and appends

layouts:
  RightIndex:
    fields: ["x: operand", "first_row: operand", "last_row: operand", "first_col: operand", "last_col: operand",
      "out: result"]
    tails:
      - {exec: SPARK, fields: ["blocks: word"]}
      - {exec: FED, fields: ["placement?: FOUT|LOUT|NONE"]}
  LeftIndex:
    fields: ["x: operand", "value: operand", "first_row: operand", "last_row: operand", "first_col: operand",
      "last_col: operand", "out: result"]
    tails:
      - {exec: SPARK, fields: ["cached: word"]}
      - {exec: FED, fields: ["placement?: FOUT|LOUT|NONE"]}
  Append:
    fields: ["left: operand", "right: operand", "offset: operand = -1", "out: result", "by_column: bool"]
    tails:
      - {exec: FED, fields: ["placement?: FOUT|LOUT|NONE"]}
  Remove:
    fields: ["x: operand", "position: operand", "rest: result_name", "removed: result_name"]

opcodes:
  - {opcode: "rightIndex", type: MatrixIndexing, layout: RightIndex, exec: [CP, CP_FILE, SPARK, GPU, FED@3.4, OOC@3.4],
    views: [x], cpu_fusion: slice, tags: [picks_cells],
    kernel: [compressed.cells.read, io.files.partitions.read, layout.indexing.read, control.lists.read, frames.indexing.read], doc: "A range of rows and columns, from 1. Of a dense matrix it is a view.",
    example: {given: {x: [[1, 2], [3, 4]], first_row: 2, last_row: 2, first_col: 1, last_col: 2}, gives: [[3, 4]]}}
  - {opcode: "leftIndex", type: MatrixIndexing, layout: LeftIndex, exec: [CP, SPARK, FED@3.4, OOC@3.4], cpu_fusion: update,
    kernel: [layout.indexing.write, frames.indexing.write, control.lists.write], doc: "Replaces a range, in place if nothing else holds the matrix.",
    example: {given: {x: [[1, 2]], value: 9, first_row: 1, last_row: 1, first_col: 2, last_col: 2}, gives: [[1, 9]]}}
  - {opcode: "cell", type: MatrixIndexing, outputs: out, own: true, kernel: layout.indexing.read_cell,
    doc: "`as.scalar(x[row, col])`.", example: {given: {x: [[1, 2], [3, 4]], row: 2, col: 1}, gives: 3.0}}
  - {opcode: "setcell", type: MatrixIndexing, outputs: out, own: true, kernel: layout.indexing.write_cell,
    doc: "`x[row, col] = value`.", example: {given: {x: [[1, 2]], value: 9, row: 1, col: 2}, gives: [[1, 9]]}}
  - opcode: "{op}"
    each: {op: {nrow: rows, ncol: cols, length: length}}
    type: AggregateUnary
    kernel: "control.sizes.{op}"
    cpu_fusion: size
    doc: A size of a matrix, frame or list.
    example: {given: {x: [[1, 2, 3], [4, 5, 6]]}}
    examples: {nrow: 2, ncol: 3, length: 6}
  - {opcode: "is_distributed", type: Unary, own: true, kernel: control.sizes.is_distributed,
    doc: "Whether a value lives on Spark or at sites, so that the library can choose a method that leaves it there.",
    example: {given: {x: [[1]]}, gives: false}}
  - {opcode: "is_federated", type: Unary, own: true, kernel: control.sizes.is_federated,
    doc: "Whether a value lives at sites, which give out no rows, even a few at a time.",
    example: {given: {x: [[1]]}, gives: false}}
  - {opcode: "keeps_rows", type: Unary, own: true, kernel: control.sizes.keeps_rows,
    doc: "Whether some of a value is at a site that was started without `--share-rows`.",
    example: {given: {x: [[1]]}, gives: false}}
  - {opcode: "is_sparse", type: Unary, own: true, kernel: control.sizes.is_stored_sparse,
    doc: "Whether a value is a matrix in sparse storage, so that the library can choose a method that does not fill it. False at sites.",
    example: {given: {x: 1}, gives: false}}
  - {opcode: "append", type: Append, exec: [CP, GPU, FED@3.4, OOC@3.4],
    kernel: [layout.append.matrices, frames.append.frames, layout.append.strings, control.lists.append],
    doc: "Joins two matrices or frames, two strings with a line break, or a list and an item.",
    example: {given: {left: [[1]], right: [[2]], by_column: true}, gives: [[1, 2]]}}
  - opcode: "{op}"
    each: {op: {cbind: true, rbind: false}}
    type: BuiltinNary
    layout: Nary
    exec: [CP, SPARK]
    kernel: [layout.append.bind, frames.append.bind, layout.append.bind_lists]
    with: {by_column: "{op}"}
    views: [inputs]
    cpu_fusion: bind
    tags: [appends]
    doc: Joins any number of matrices or frames, which may be in lists.
    example: {given: {inputs: [[[1]], [[2]], [[3]]]}}
    examples: {cbind: [[1, 2, 3]], rbind: [[1], [2], [3]]}
  - {opcode: "list", type: BuiltinNary, layout: Nary, kernel: control.lists.make, tags: [lists_operands, spells_list],
    doc: A list of its operands.,
    example: {dml: "L = list(1, 'a'); print(as.scalar(L[2]))", prints: "a"}}
  - {opcode: "nvlist", type: ParameterizedBuiltin, kernel: control.lists.make_named, tags: [spells_list],
    doc: A list with names., example: {dml: "L = list(a=1, b=2.5); print(as.scalar(L['b']))", prints: "2.5"}}
  - {opcode: "push", type: Append, outputs: out, own: true, kernel: control.lists.push, tags: [appends],
    doc: "Appends an item to a list, in place if nothing else holds the list.",
    example: {dml: "L = append(list(4), 5); print(length(L) + ' ' + as.scalar(L[2]))", prints: "2 5"}}
  - {opcode: "remove", type: Append, layout: Remove, kernel: control.lists.remove,
    doc: "A list without one item, and a list of that item.",
    example: {dml: "[rest, item] = remove(list(4, 5, 6), 2); print(length(rest) + ' ' + as.scalar(item))", prints: "2 5"}}

builtins:
  - {call: "`[]`(x, r1, r2, c1, c2)", into: "`rightIndex`(x, r1, r2, c1, c2)", doc: "`x[r1:r2, c1:c2]`"}
  - {call: "`[]=`(x, value, r1, r2, c1, c2)", into: "`leftIndex`(x, value, r1, r2, c1, c2)",
    doc: "`x[r1:r2, c1:c2] = value`"}
  - {call: "{f}(x)", each: {f: [nrow, ncol, length]}, into: "`{f}`(x)"}
  - {call: "append(a: list, b)", into: "`push`(a, b)"}
  - {call: "append(a: string, b: scalar)", into: 'a + "\n" + b'}
  - {call: "append(a, b)", into: "`append`(a, b, by_column=TRUE)"}
  - {call: "append(a, b, more...)", into: "`cbind`(a, b, more)"}
  - {call: "{f}(first: list, item)", each: {f: [cbind, rbind]}, into: "`push`(first, item)"}
  - {call: "{f}(first, more...)", each: {f: [cbind, rbind]}, into: "`{f}`(first, more)"}
  - {call: "list(items...)", into: "`list`(items)"}
  - {call: "list(items=...)", into: "`nvlist`(items)"}
  - {call: "remove(list, position)", into: "`remove`(list, position)", doc: "Gives the rest, and a list of the item."}
