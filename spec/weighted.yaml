title: Weighted operators, permutations and einsum

layouts:
  Weighted:
    fields: ["x: operand", "u: operand", "v: operand", "w: operand", "out: result", "kind: word"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["cache_u?: bool", "cache_v?: bool"]}
  WeightedSigmoid:
    fields: ["x: operand", "u: operand", "v: operand", "out: result", "kind: BASIC|LOG|MINUS|LOG_MINUS"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["cache_u?: bool", "cache_v?: bool"]}
  WeightedUnary:
    fields: ["operator: cell_op", "x: operand", "u: operand", "v: operand", "out: result", "kind: MULT|DIV"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["cache_u?: bool", "cache_v?: bool"]}
  Permutation:
    fields: ["targets: operand", "x: operand", "rows: operand", "out: result"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: SPARK, fields: ["cached: word"]}

opcodes:
  - {opcode: "wsloss", type: Quaternary, layout: Weighted}
  - {opcode: "wdivmm", type: Quaternary, layout: Weighted}
  - {opcode: "wcemm", type: Quaternary, layout: Weighted}
  - {opcode: "wsigmoid", type: Quaternary, layout: WeightedSigmoid}
  - {opcode: "wumm", type: Quaternary, layout: WeightedUnary}
  - {opcode: "pmm", type: PMMJ, types: {SPARK: PMM}, layout: Permutation, exec: [CP, SPARK]}
  - {opcode: "einsum", type: BuiltinNary, layout: Nary, since: "3.4"}
