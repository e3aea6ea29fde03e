title: Reorganisation

layouts:
  Roll:
    fields: ["x: operand", "shift: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Sort:
    fields: ["x: operand", "by: operand", "decreasing: operand", "indexes: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["in_memory?: bool"]}
  Reshape:
    fields: ["x: operand", "rows: operand", "cols: operand", "dims: operand = '-1'", "by_row: operand", "out: result"]
    tails:
      - {exec: SPARK, fields: ["empty_blocks: bool"]}
  Table:
    fields: ["a: operand", "b: operand", "weights: operand", "rows: size = -1", "cols: size = -1", "out: result",
      "ignore_zeros: bool = false"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
      - {exec: SPARK, dialect: "3.4", fields: ["empty_blocks?: bool"]}

opcodes:
  - {opcode: "rev", type: Reorg, layout: Unary, exec: [CP, SPARK, FED@3.4]}
  - {opcode: "rdiag", type: Reorg, layout: Unary, exec: [CP, SPARK, FED@3.4]}
  - {opcode: "roll", type: Reorg, layout: Roll, exec: [CP, SPARK, FED], since: "3.4"}
  - {opcode: "rsort", type: Reorg, layout: Sort, exec: [CP, SPARK]}
  - {opcode: "rshape", type: Reshape, types: {SPARK: MatrixReshape, GPU: MatrixReshape}, exec: [CP, SPARK, GPU]}
  - {opcode: "ctable", type: Ctable, layout: Table, exec: [CP, SPARK]}
  - {opcode: "ctableexpand", type: Ctable, layout: Table, exec: [CP, SPARK]}
  - {opcode: "rmempty", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "replace", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "rexpand", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "lowertri", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "uppertri", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "contains", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK], since: "3.4"}
