title: Frames and transforms

layouts:
  FrameMap:
    fields: ["x: operand", "code: operand"]
    tails:
      - {dialect: "2.0", fields: ["out: result"]}
      - {dialect: "3.4", fields: ["margin?: operand", "out: result", "threads?: int"]}
  NewFrame:
    fields: ["data: word", "rows: operand", "cols: operand", "schema: word", "out: result"]
  Encode:
    fields: ["target: operand", "spec: operand", "encoded: result_name", "meta: result_name"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
  NamedFrame:
    fields: ["x: operand", "names: operand", "out: result", "threads?: int"]

opcodes:
  - {opcode: "frame", type: Rand, layout: NewFrame, since: "3.4"}
  - {opcode: "cast_as_frame", type: Variable, layout: NamedFrame, since: "3.4"}
  - {opcode: "typeOf", type: Unary}
  - {opcode: "detectSchema", type: Unary, exec: [CP, SPARK]}
  - {opcode: "colnames", type: Unary, exec: [CP, SPARK]}
  - {opcode: "dropInvalidType", type: Binary, exec: [CP, SPARK]}
  - {opcode: "dropInvalidLength", type: Binary}
  - {opcode: "valueSwap", type: Binary, exec: [CP, SPARK], since: "3.4"}
  - {opcode: "freplicate", type: Binary, since: "3.4"}
  - {opcode: "applySchema", type: Binary, since: "3.4"}
  - {opcode: "get_categorical_mask", type: Binary, since: "3.4"}
  - {opcode: "_map", type: Ternary, types: {"@2.0": Binary}, layout: FrameMap, exec: [CP, SPARK]}
  - {opcode: "dml_map", same_as: "_map", type: Ternary, types: {"@2.0": Binary}, layout: FrameMap, exec: [CP, SPARK]}
  - {opcode: "tokenize", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK], since: "3.4"}
  - {opcode: "transformencode", type: MultiReturnParameterizedBuiltin, types: {SPARK: MultiReturnBuiltin},
    layout: Encode, exec: [CP, SPARK]}
  - {opcode: "transformapply", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "transformdecode", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "transformcolmap", type: ParameterizedBuiltin, layout: Parameterized}
  - {opcode: "transformmeta", type: ParameterizedBuiltin, layout: Parameterized, effects: true}
