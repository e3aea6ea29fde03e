title: Frames and transforms

layouts:
  FrameMap:
    fields: ["x: operand", "code: operand"]
    tails:
      - {dialect: "2.0", fields: ["out: result"]}
      - {dialect: "3.4", fields: ["margin?: operand", "out: result", "threads?: int"]}
  NewFrame:
    fields: ["data: word", "rows: operand", "cols: operand", "schema: word"]
    tails:
      - {exec: CP, fields: ["out: result"]}
      - {exec: SPARK, fields: ["folder: word", "out: result"]}
  Encode:
    fields: ["target: operand", "spec: operand", "encoded: result_name", "meta: result_name"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
  NamedFrame:
    fields: ["x: operand", "names: operand", "out: result", "threads?: int"]

opcodes:
  - {opcode: "framecell", type: MatrixIndexing, outputs: out, own: true, kernel: frames.indexing.read_cell, tags: [picks_cells],
    doc: "`as.scalar(x[row, col])` of a frame.", example: {given: {x: {a: [p, q]}, row: 2, col: 1}, gives: q}}
  - {opcode: "setframecell", type: MatrixIndexing, outputs: out, own: true, kernel: frames.indexing.write_cell,
    doc: "`x[row, col] = value` of a frame.",
    example: {given: {x: {a: [p, q]}, value: r, row: 2, col: 1}, gives: {a: [p, r]}}}
  - {opcode: "frame", type: Rand, layout: NewFrame, exec: [CP, SPARK], since: "3.4", kernel: frames.casts.new,
    doc: "A frame from one value, one row or all its cells. Values and types are parted by `·`, or come in lists.",
    example: {dml: "F = frame(['a', '2'], rows=3, cols=2, schema=['STRING', 'INT64']); print(as.scalar(F[3,2]) + 1)",
      prints: "3"}}
  - {opcode: "castdtf", type: Variable, types: {SPARK: Cast}, layout: Unary, exec: [CP, SPARK],
    kernel: [frames.casts.from_matrix, frames.casts.from_scalar, frames.casts.from_list, frames.casts.identity],
    doc: "A frame from a scalar, a list or a matrix, whose columns get the narrowest types that hold them.",
    example: {given: {x: [[1, 7], [0, 8]]}, gives: {C1: [true, false], C2: [7, 8]}}}
  - {opcode: "cast_as_frame", type: Variable, layout: NamedFrame, since: "3.4", kernel: frames.casts.named,
    doc: "As `castdtf`, with a list of names for the columns.",
    example: {dml: "N = colnames(as.frame(matrix(2, 1, 2), list('a', 'b'))); print(as.scalar(N[1,2]))", prints: "b"}}
  - {opcode: "typeOf", type: Unary, kernel: frames.schema.type_of, doc: A row with the type of each column.,
    example: {given: {x: {a: [x], b: [2.5]}}, gives: {C1: [STRING], C2: [FP64]}}}
  - {opcode: "detectSchema", type: Unary, exec: [CP, SPARK], kernel: frames.schema.detect,
    doc: "A row with the narrowest type for each column's cells, and `·n` after it where some are missing.",
    example: {given: {x: {a: ["7", "12"], b: ["0.5", null]}}, gives: {C1: [INT32], C2: [FP32·n]}}}
  - {opcode: "colnames", type: Unary, exec: [CP, SPARK], kernel: frames.schema.column_names,
    doc: A row with the name of each column., example: {given: {x: {a: [1], b: [2]}}, gives: {C1: [a], C2: [b]}}}
  - {opcode: "applySchema", type: Binary, exec: [CP, SPARK], since: "3.4", kernel: frames.schema.apply,
    doc: Converts the columns to a row of types.,
    example: {given: {left: {a: ["7", "12"]}, right: {a: [INT32]}}, gives: {a: [7, 12]}}}
  - {opcode: "dropInvalidType", type: Binary, exec: [CP, SPARK], kernel: frames.cleaning.drop_invalid_type,
    tags: [frame_operator],
    doc: Empties the cells that do not look like their column's entry in a row of types.,
    example: {given: {left: {a: ["7", seven]}, right: {a: [INT64]}}, gives: {a: ["7", null]}}}
  - {opcode: "dropInvalidLength", type: Binary, kernel: frames.cleaning.drop_invalid_length,
    tags: [frame_operator],
    doc: "Empties the cells that are longer than their column's entry in a row of lengths, where -1 is no limit.",
    example: {given: {left: {a: [ab, abc]}, right: [[2]]}, gives: {a: [ab, null]}}}
  - {opcode: "valueSwap", type: Binary, exec: [CP, SPARK], since: "3.4", kernel: frames.cleaning.swap_values,
    tags: [frame_operator],
    doc: "Swaps the cells of a row that belong in each other's columns, by a row of types.",
    example: {given: {left: {a: [pear], b: ["34"]}, right: {a: [INT32], b: [STRING]}}, gives: {a: ["34"], b: [pear]}}}
  - {opcode: "freplicate", type: Binary, exec: [CP, SPARK], since: "3.4", kernel: frames.cleaning.replicate,
    tags: [frame_operator],
    doc: Fills every row of a frame with one row.,
    example: {given: {left: {a: [x, y]}, right: {a: [z]}}, gives: {a: [z, z]}}}
  - {opcode: "_map", type: Ternary, types: {"@2.0": Binary}, layout: FrameMap, exec: [CP, SPARK],
    kernel: frames.lambdas.mapping.apply,
    doc: "Applies a Java lambda to each cell, or with a margin of 1 or 2 to each row or column.",
    example: {given: {x: {a: [ab, null]}, code: "s -> s.toUpperCase()"}, gives: {C1: [AB, null]}}}
  - {opcode: "dml_map", same_as: "_map", type: Ternary, types: {"@2.0": Binary}, layout: FrameMap, exec: [CP, SPARK],
    example: {given: {x: {a: [ab]}, code: "s -> s.length()"}, gives: {C1: ["2"]}}}
  - {opcode: "tokenize", type: ParameterizedBuiltin, exec: [CP, SPARK], since: "3.4",
    kernel: frames.tokens.tokenize, doc: "Splits documents into tokens, and gives their positions, counts or hashes.",
    example: {given: {target: {id: [d], text: [to be]}, max_tokens: 9,
      spec: "{algo: split, out: position, id_cols: [1], tokenize_col: 2}"}, gives: {C1: [d, d], C2: [1, 4], C3: [to, be]}}}
  - {opcode: "transformencode", type: MultiReturnParameterizedBuiltin, types: {SPARK: MultiReturnBuiltin},
    layout: Encode, exec: [CP, SPARK], kernel: frames.transform.encode.encode,
    doc: "Encodes a frame as a matrix, and gives the metadata that encodes others alike.",
    example: {given: {target: {a: [x, y, x]}, spec: "{dummycode: [a]}"}, gives: [[[1, 0], [0, 1], [1, 0]], {a: [x·1, y·2]}]}}
  - {opcode: "transformapply", type: ParameterizedBuiltin, exec: [CP, SPARK],
    kernel: frames.transform.encode.apply, doc: Encodes a frame with existing metadata.,
    example: {given: {target: {a: [y, z]}, spec: "{recode: [a]}", meta: {a: [x·1, y·2]}}, gives: [[2], [.nan]]}}
  - {opcode: "transformdecode", type: ParameterizedBuiltin, exec: [CP, SPARK],
    kernel: frames.transform.encode.decode, doc: Turns an encoded matrix back into a frame.,
    example: {given: {target: [[0, 1], [1, 0]], spec: "{dummycode: [a]}", meta: {a: [x·1, y·2]}}, gives: {a: [y, x]}}}
  - {opcode: "transformcolmap", type: ParameterizedBuiltin,
    kernel: frames.transform.metadata.column_map,
    doc: "For each column of the metadata, its position and the first and last column that it is encoded in.",
    example: {given: {target: {a: [x·1, y·2], b: [x·1, null]}, spec: "{dummycode: [a]}"}, gives: [[1, 1, 2], [2, 3, 3]]}}
  - {opcode: "get_categorical_mask", type: Binary, since: "3.4", kernel: frames.transform.metadata.categorical_mask,
    doc: "From metadata and a spec, a row with 1 for each encoded column that holds categories.",
    example: {given: {left: {a: [x·1, y·2], b: [null, null]}, right: "{dummycode: [a]}"}, gives: [[1, 1, 0]]}}
  - {opcode: "transformmeta", type: ParameterizedBuiltin, effects: true,
    kernel: frames.transform.metadata.read_folder, doc: Reads metadata from a folder of files in SystemML's layout.,
    example: {dml: "write('a,b', 'meta/column.names'); print(ncol(transformmeta(spec='{}', transformPath='meta')))", prints: "2"}}

builtins:
  - {call: 'frame(data = "", rows, cols, schema?)', into: "`frame`(`list`(data), rows, cols, `list`(schema))",
    doc: "`data` is one value, or in brackets one row or all the cells. `schema` has one type, or one a column."}
  - {call: "as.frame(x)", into: "`castdtf`(x)"}
  - {call: "as.frame(x, names)", into: "`cast_as_frame`(x, names)"}
  - {call: "typeof(x)", aliases: [typeOf], into: "`typeOf`(x)"}
  - {call: "{f}(x)", each: {f: [detectSchema, colnames]}, into: "`{f}`(x)"}
  - {call: "{f}(data, schema)", each: {f: [applySchema, dropInvalidType, valueSwap]}, into: "`{f}`(data, schema)"}
  - {call: "dropInvalidLength(data, lengths)", into: "`dropInvalidLength`(data, lengths)"}
  - {call: "freplicate(data, row)", into: "`freplicate`(data, row)"}
  - {call: "map(x, lambda, margin = 0)", into: "`_map`(x, lambda, margin)",
    doc: "`margin` is 0 for cells, 1 for rows and 2 for columns. See [Frames](../frames.md) for the lambdas."}
  - {call: "tokenize(target, spec, max_tokens)", into: "`tokenize`(target=target, spec=spec, max_tokens=max_tokens)"}
  - {call: "transformencode(target, spec)", into: "`transformencode`(target, spec)",
    doc: Gives the matrix and the metadata.}
  - {call: "transformapply(target, spec, meta, embedding?)",
    into: "`transformapply`(target=target, spec=spec, meta=meta, embedding=embedding)"}
  - {call: "transformdecode(target, spec, meta)", into: "`transformdecode`(target=target, spec=spec, meta=meta)"}
  - {call: "transformcolmap(target, spec)", into: "`transformcolmap`(target=target, spec=spec)"}
  - {call: "transformmeta(spec, transformPath, sep?)",
    into: "`transformmeta`(spec=spec, transformPath=transformPath, sep=sep)"}
  - {call: "getCategoricalMask(meta, spec)", into: "`get_categorical_mask`(meta, spec)"}
