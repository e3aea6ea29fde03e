title: Statistics

layouts:
  CentralMoment:
    fields: ["x: operand", "weights?: operand", "order: operand", "out: result"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads: int", "placement: FOUT|LOUT|NONE"]}
  Covariance:
    fields: ["x: operand", "y: operand", "weights?: operand", "out: result"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads: int", "placement: FOUT|LOUT|NONE"]}
  QSort:
    fields: ["x: operand", "weights?: operand", "out: result"]
    tails:
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads: int", "placement: FOUT|LOUT|NONE"]}
  QPick:
    fields: ["x: operand", "p?: operand", "out: result", "kind: VALUEPICK|RANGEPICK|IQM|MEDIAN", "in_memory: bool = true"]
    tails:
      - {exec: FED, fields: ["placement: FOUT|LOUT|NONE"]}

opcodes:
  - {opcode: "cm", type: CentralMoment, exec: [CP, SPARK, FED@3.4]}
  - {opcode: "cov", type: Covariance, exec: [CP, SPARK, FED@3.4]}
  - {opcode: "qsort", type: QSort, exec: [CP, SPARK, FED@3.4]}
  - {opcode: "qpick", type: QPick, exec: [CP, SPARK, FED@3.4]}
  - {opcode: "groupedagg", type: ParameterizedBuiltin, layout: Parameterized, exec: [CP, SPARK]}
  - {opcode: "cdf", type: ParameterizedBuiltin, layout: Parameterized}
  - {opcode: "invcdf", type: ParameterizedBuiltin, layout: Parameterized}
