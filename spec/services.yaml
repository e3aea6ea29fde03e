title: Compression, databases, lineage and the parameter server

layouts:
  Sql:
    fields: ["url: operand", "user: operand", "password: operand", "query: operand", "out: result"]

opcodes:
  - {opcode: "compress", type: Compression, layout: Unary, exec: [CP, SPARK]}
  - {opcode: "decompress", type: DeCompression, layout: Unary, exec: [CP, SPARK], since: "3.4"}
  - {opcode: "quantize_compress", type: QuantizeCompression, layout: Binary, since: "3.4"}
  - {opcode: "sql", type: Sql, effects: true}
  - {opcode: "lineage", type: AggregateUnary}
  - {opcode: "autoDiff", type: ParameterizedBuiltin, layout: Parameterized, since: "3.4"}
  - {opcode: "paramserv", type: ParameterizedBuiltin, layout: Parameterized, effects: true}
