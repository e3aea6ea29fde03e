title: Solvers, decompositions and Fourier transforms

layouts:
  ComplexTransform:
    fields: ["real: operand", "imaginary?: operand", "first: result_name", "second: result_name", "threads: int = 1"]
  ShortTimeTransform:
    fields: ["real: operand", "imaginary?: operand", "window: operand", "overlap: operand", "first: result_name",
      "second: result_name", "threads: int = 1"]
  ClassMeet:
    fields: ["left: operand", "right: operand", "first: result_name", "second: result_name", "threads?: int"]

opcodes:
  - {opcode: "solve", type: Binary, types: {GPU: BuiltinBinary}, exec: [CP, GPU]}
  - {opcode: "inverse", type: Unary}
  - {opcode: "cholesky", type: Unary}
  - {opcode: "det", type: Unary, since: "3.4"}
  - {opcode: "sqrt_matrix_java", type: Unary, since: "3.4"}
  - {opcode: "eigen", type: MultiReturnBuiltin, layout: TwoResults}
  - {opcode: "qr", type: MultiReturnBuiltin, layout: TwoResults}
  - {opcode: "lu", type: MultiReturnBuiltin, layout: ThreeResults}
  - {opcode: "svd", type: MultiReturnBuiltin, layout: ThreeResults}
  - {opcode: "fft", type: MultiReturnBuiltin, layout: ComplexTransform, since: "3.4"}
  - {opcode: "fft_linearized", type: MultiReturnBuiltin, layout: ComplexTransform, since: "3.4"}
  - {opcode: "ifft", type: MultiReturnComplexMatrixBuiltin, layout: ComplexTransform, since: "3.4"}
  - {opcode: "ifft_linearized", type: MultiReturnComplexMatrixBuiltin, layout: ComplexTransform, since: "3.4"}
  - {opcode: "stft", type: MultiReturnComplexMatrixBuiltin, layout: ShortTimeTransform, since: "3.4"}
  - {opcode: "rcm", type: MultiReturnComplexMatrixBuiltin, layout: ClassMeet, since: "3.4"}
