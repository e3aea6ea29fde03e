title: Matrix products

layouts:
  Product:
    fields: ["left: operand", "right: operand", "out: result"]
    tails:
      - {exec: [CP, GPU], fields: ["threads?: int"]}
      - {exec: [CP, GPU], fields: ["threads: int = 1", "transpose_left: bool", "transpose_right: bool"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  SelfProduct:
    fields: ["x: operand", "out: result", "side: LEFT|RIGHT"]
    tails:
      - {exec: CP, fields: ["threads?: int"]}
      - {exec: FED, fields: ["threads?: int", "placement?: FOUT|LOUT|NONE"]}
  Chain:
    fields: ["x: operand", "v: operand", "w?: operand", "out: result", "kind: XtXv|XtwXv|XtXvy"]
    tails:
      - {exec: CP, fields: ["threads: int = 1"]}

opcodes:
  - {opcode: "ba+*", type: AggregateBinary, layout: Product, exec: [CP, GPU, FED], doc: The matrix product.,
    example: {given: {left: [[1, 2], [3, 4]], right: [[1], [10]]}, gives: [[21], [43]]}}
  - {opcode: "tsmm", type: MMTSJ, types: {SPARK: TSMM, FED: TSMM}, layout: SelfProduct, exec: [CP, SPARK, GPU, FED@3.4],
    doc: "`t(x) %*% x` for LEFT, `x %*% t(x)` for RIGHT.",
    example: {given: {x: [[1, 2], [3, 4]], side: LEFT}, gives: [[10, 14], [14, 20]]}}
  - {opcode: "mmchain", type: MMChain, layout: Chain,
    doc: "`t(x) %*% (x %*% v)` in one pass; with `w * (x %*% v)` for XtwXv and `x %*% v - w` for XtXvy.",
    example: {given: {x: [[1, 2], [3, 4]], v: [[1], [0]], kind: XtXv}, gives: [[10], [14]]}}
  - {opcode: "r'", type: Reorg, layout: Unary, exec: [CP, SPARK, GPU, FED@3.4]}

builtins:
  - {call: "`%*%`(a, b)", into: "`ba+*`(a, b)"}
