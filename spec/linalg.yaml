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
  - {opcode: "solve", type: Binary, types: {GPU: BuiltinBinary}, exec: [CP, GPU], kernel: linalg.solvers.solve,
    views: [],
    doc: "Solves `left %*% x = right`, by least squares if there are more rows than columns.",
    example: {given: {left: [[2, 1], [1, 3]], right: [[4], [7]]}, gives: [[1], [2]]}}
  - {opcode: "inverse", type: Unary, kernel: linalg.solvers.inverse, doc: The inverse of a square matrix.,
    views: [],
    example: {given: {x: [[2, 1], [1, 1]]}, gives: [[1, -1], [-1, 2]]}}
  - {opcode: "cholesky", type: Unary, kernel: linalg.factors.cholesky,
    doc: The lower triangular factor of a symmetric positive definite matrix.,
    example: {given: {x: [[4, 2], [2, 10]]}, gives: [[2, 0], [1, 3]]}}
  - {opcode: "det", type: Unary, since: "3.4", kernel: linalg.factors.determinant, doc: The determinant.,
    example: {given: {x: [[1, 2], [3, 4]]}, gives: -2.0}}
  - {opcode: "sqrt_matrix_java", type: Unary, since: "3.4", kernel: linalg.eigen.square_root,
    doc: The square root of a symmetric matrix that has no negative eigenvalue.,
    example: {given: {x: [[5, 4], [4, 5]]}, gives: [[2, 1], [1, 2]]}}
  - {opcode: "sqrtm", type: Unary, own: true, kernel: linalg.eigen.principal_root, views: [],
    doc: "The principal square root of a square matrix, if that is real.",
    example: {given: {x: [[4, 5], [0, 9]]}, gives: [[2, 1], [0, 3]]}}
  - {opcode: "eigen", type: MultiReturnBuiltin, layout: TwoResults, kernel: linalg.eigen.eigen,
    doc: "Ascending eigenvalues (their real parts), and the eigenvectors as columns. The largest cell of each is positive.",
    example: {given: {x: [[3, 0], [0, 1]]}, gives: [[[1], [3]], [[0, 1], [1, 0]]]}}
  - {opcode: "qr", type: MultiReturnBuiltin, layout: TwoResults, kernel: linalg.factors.qr,
    doc: "The Householder vectors (not Q) and R.",
    example: {given: {x: [[3], [4]]}, gives: [[[1.6], [0.8]], [[-5], [0]]]}}
  - {opcode: "lu", type: MultiReturnBuiltin, layout: ThreeResults, kernel: linalg.factors.lu,
    doc: "P, L and U, where `P %*% x` is `L %*% U`.",
    example: {given: {x: [[1, 3], [2, 4]]}, gives: [[[0, 1], [1, 0]], [[1, 0], [0.5, 1]], [[2, 4], [0, 1]]]}}
  - {opcode: "svd", type: MultiReturnBuiltin, layout: ThreeResults, kernel: linalg.factors.svd,
    doc: "The thin singular value decomposition: U, a diagonal S that descends, and V. The largest cell of each column of V is positive.",
    example: {dml: "[U, S, V] = svd(matrix('3 4', 2, 1)); print(as.scalar(S))", prints: "5.0"}}
  - opcode: "fft{form}"
    each: {form: {"": false, _linearized: true}}
    type: MultiReturnBuiltin
    layout: ComplexTransform
    since: "3.4"
    kernel: linalg.fourier.transform
    with: {inverse: false, by_row: "{form}"}
    doc: "The real and imaginary parts of the Fourier transform: in two dimensions, or of each row if linearized."
    example: {given: {real: [[1, 2], [3, 4]]}}
    examples: {fft: [[[10, -2], [-4, 0]], [[0, 0], [0, 0]]], fft_linearized: [[[3, -1], [7, -1]], [[0, 0], [0, 0]]]}
  - opcode: "ifft{form}"
    each: {form: {"": false, _linearized: true}}
    type: MultiReturnComplexMatrixBuiltin
    layout: ComplexTransform
    since: "3.4"
    kernel: linalg.fourier.transform
    with: {inverse: true, by_row: "{form}"}
    doc: "The inverse Fourier transform: in two dimensions, or of each row if linearized."
    example: {given: {real: [[3, -1]], imaginary: [[2, 2]]}, gives: [[[1, 2]], [[2, 0]]]}
  - {opcode: "stft", type: MultiReturnComplexMatrixBuiltin, layout: ShortTimeTransform, since: "3.4",
    kernel: linalg.fourier.short_time, doc: "The Fourier transforms of each row's overlapping windows, side by side.",
    example: {given: {real: [[1, 2, 4]], window: 2, overlap: 1}, gives: [[[3, -1, 6, -2]], [[0, 0, 0, 0]]]}}
  - {opcode: "rcm", type: MultiReturnComplexMatrixBuiltin, layout: ClassMeet, since: "3.4",
    kernel: layout.class_meet.row_class_meet,
    doc: "In each row, a class number for every pair of labels that are not 0, and the size of that class.",
    example: {given: {left: [[1, 1, 1, 0]], right: [[1, 2, 1, 1]]}, gives: [[[1, 2, 1, 0]], [[2, 1, 2, 0]]]}}

builtins:
  - {call: "solve(A, b)", into: "`solve`(A, b)", doc: By least squares if `A` has more rows than columns.}
  - {call: "inv(x)", aliases: [inverse], into: "`inverse`(x)"}
  - {call: "{f}(x)", each: {f: [cholesky, det]}, into: "`{f}`(x)"}
  - {call: "sqrtMatrixJava(x)", into: "`sqrt_matrix_java`(x)", doc: The square root of a symmetric matrix.}
  - {call: "eigen(x)", into: "`eigen`(x)", doc: "Gives the values, ascending, and the vectors."}
  - {call: "qr(x)", into: "`qr`(x)", doc: Gives the Householder vectors and R.}
  - {call: "lu(x)", into: "`lu`(x)", doc: "Gives P, L and U."}
  - {call: "svd(x)", into: "`svd`(x)", doc: "Gives U, S and V."}
  - {call: "{f}(re, im?)", each: {f: [fft, ifft, fft_linearized, ifft_linearized]},
    into: "`{f}`(real=re, imaginary=im)", doc: Gives the real and the imaginary part.}
  - {call: "stft(re, windowSize, overlap)", into: "`stft`(real=re, window=windowSize, overlap=overlap)",
    doc: Gives the real and the imaginary part.}
  - {call: "stft(re, im, windowSize, overlap)", into: "`stft`(re, windowSize, overlap, imaginary=im)"}
  - {call: "rowClassMeet(A, B)", aliases: [rcm], into: "`rcm`(A, B)", doc: Gives the class numbers and the class sizes.}
