title: Files

layouts:
  Declare:
    fields: ["out: result_name", "path: word", "temporary: bool", "data_type: word", "format: word"]
    tails:
      - {fields: []}
      - {fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "schema?: word"]}
      - fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "header: bool", "sep: word",
          "fill: bool", "default: number", "na_strings: word", "schema?: word"]
      - fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "header: bool", "sep: word",
          "sparse: bool", "schema?: word"]
      - fields: ["rows: int", "cols: int", "blocksize: int", "nnz: int", "update: word", "sep: word", "index_sep: word",
          "spare?: word"]
  ReadScalar:
    fields: ["out: result", "path: operand"]
  Write:
    fields: ["x: operand", "path: operand", "format: operand"]
    tails:
      - {fields: ["description: operand = ''", "blocksize?: int"]}
      - {exec: CP, fields: ["header: bool", "sep: word", "sparse: bool", "description: operand = ''", "blocksize?: int"]}
      - {exec: CP, fields: ["sep: word", "index_sep: word", "sparse: bool", "description: operand = ''", "blocksize?: int"]}
      - {exec: CP, dialect: "2.0", fields: ["sparse: bool", "description: operand = ''"]}
      - {exec: CP, dialect: "3.4", fields: ["dataset: word", "description: operand = ''", "blocksize: int"]}
      - exec: SPARK
        fields: ["header: bool", "sep: word", "sparse: bool", "from_matrix: bool", "description: operand = ''",
          "blocksize?: int"]
      - exec: SPARK
        fields: ["sep: word", "index_sep: word", "sparse: bool", "from_matrix: bool", "description: operand = ''",
          "blocksize?: int"]
  RemoveFile:
    fields: ["x: operand", "delete: operand"]
  Attach:
    fields: ["x: operand", "path: operand"]
  Partition:
    fields: ["x: operand", "out: result", "scheme: word"]

opcodes:
  - {opcode: "createvar", type: Variable, layout: Declare, link: declare, effects: true}
  - {opcode: "read", type: Variable, layout: ReadScalar, effects: true}
  - {opcode: "write", type: Variable, types: {SPARK: Write}, layout: Write, exec: [CP, SPARK], effects: true}
  - {opcode: "rmfilevar", type: Variable, layout: RemoveFile, effects: true}
  - {opcode: "attachfiletovar", type: Variable, layout: Attach, effects: true}
  - {opcode: "partition", type: Partition}
