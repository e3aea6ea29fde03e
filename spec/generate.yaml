title: Generating data

layouts:
  Rand:
    fields: []
    tails:
      - exec: [CP, OOC]
        instead: ["rows: operand", "cols: operand", "blocksize: int = 1000", "low: number", "high: number",
          "sparsity: number", "seed: number", "pdf: word", "mean: word", "threads: int = 1", "out: result"]
      - exec: [CP, OOC]
        instead: ["dims: operand", "blocksize: int = 1000", "low: number", "high: number", "sparsity: number",
          "seed: number", "pdf: word", "mean: word", "threads: int = 1", "out: result"]
      - exec: SPARK
        instead: ["rows: operand", "cols: operand", "blocksize: int = 1000", "low: number", "high: number",
          "sparsity: number", "seed: number", "folder: word", "pdf: word", "mean: word", "out: result"]
      - exec: SPARK
        instead: ["dims: operand", "blocksize: int = 1000", "low: number", "high: number", "sparsity: number",
          "seed: number", "folder: word", "pdf: word", "mean: word", "out: result"]
  Sequence:
    fields: ["rows: int = -1", "cols: int = 1", "blocksize: int = 1000", "first: operand", "last: operand",
      "step: operand", "out: result"]
  Sample:
    fields: ["population: number", "size: operand", "replace: word", "seed: number", "blocksize: int = 1000",
      "out: result"]
  StringInit:
    fields: ["rows: number", "cols: number", "blocksize: int = 1000", "text: word", "out: result"]
  FromData:
    fields: ["data: operand", "rows: operand", "cols: operand", "by_row: operand", "out: result"]

opcodes:
  - opcode: "rand"
    views: []
    type: Rand
    exec: [CP, SPARK, OOC@3.4]
    effects: true
    repeatable: true
    kernel: [generators.draw.rand, generators.draw.rand_of_dims]
    doc: "A random matrix. A seed other than -1 gives the numbers that SystemDS gives."
    example: {given: {rows: 1, cols: 4, low: 0, high: 1, sparsity: 1, seed: 7, pdf: poisson, mean: 3},
      gives: [[4, 5, 5, 2]]}
  - {opcode: "sample", type: Rand, layout: Sample, exec: [CP, SPARK], effects: true, repeatable: true, views: [],
    kernel: generators.draw.sample, doc: "A column of random integers from 1 to `population`.",
    example: {given: {population: 10, size: 5, replace: false, seed: 0}, gives: [[10], [7], [1], [6], [9]]}}
  - {opcode: "seq", type: Rand, layout: Sequence, exec: [CP, SPARK, OOC@3.4], kernel: generators.generate.sequence, views: [],
    doc: A column of evenly spaced values., example: {given: {first: 10, last: 1, step: -4}, gives: [[10], [6], [2]]}}
  - {opcode: "sinit", type: StringInit, kernel: generators.generate.from_text, doc: "A matrix from numbers in a text, row by row.",
    views: [],
    example: {given: {rows: 2, cols: 2, text: "1 2 3 4e1"}, gives: [[1, 2], [3, 40]]}}
  - {opcode: "fill", type: Rand, outputs: out, own: true, kernel: generators.generate.fill, doc: A matrix of one value.,
    views: [], cpu_fusion: fill,
    example: {given: {value: 7, rows: 1, cols: 2}, gives: [[7, 7]]}}
  - {opcode: "matrix", type: Rand, layout: FromData, own: true, kernel: generators.generate.from_data, views: [data],
    doc: "`fill`, `sinit` or `rshape`, for data whose kind is known only at run time.",
    example: {given: {data: "1 2", rows: 2, cols: 1, by_row: true}, gives: [[1], [2]]}}

builtins:
  - {call: "matrix(data: number, rows, cols, byrow = TRUE, dimnames?)", into: "`fill`(data, rows, cols)"}
  - {call: "matrix(data: string, rows, cols, byrow = TRUE, dimnames?)", into: "`sinit`(data, rows, cols)",
    doc: "The text lists the cells row by row, whatever `byrow` is."}
  - {call: "matrix(data: matrix, rows, cols, byrow = TRUE, dimnames?)", into: "`rshape`(data, rows, cols, byrow)"}
  - {call: "matrix(data, rows, cols, byrow = TRUE, dimnames?)", into: "`matrix`(data, rows, cols, byrow)"}
  - call: 'rand(dims: string|matrix|list, min = 0.0, max = 1.0, sparsity = 1.0, pdf = "uniform",
      seed = -1, lambda = 1.0)'
    into: "`rand`(dims=dims, low=min, high=max, sparsity=sparsity, seed=seed, pdf=pdf, mean=lambda)"
    doc: "`dims` is a vector, list or text with the numbers of rows and columns."
  - call: 'rand(rows = 1, cols = 1, min = 0.0, max = 1.0, sparsity = 1.0, pdf = "uniform", seed = -1, lambda = 1.0)'
    aliases: [Rand]
    into: "`rand`(rows=rows, cols=cols, low=min, high=max, sparsity=sparsity, seed=seed, pdf=pdf, mean=lambda)"
    doc: "`pdf` is uniform, normal, poisson, or the counter-based cb_uniform or cb_normal. Only uniform takes bounds."
  - {call: "sample(range, size, replace = FALSE, seed = -1)", into: "`sample`(range, size, replace, seed)",
    doc: "Integers from 1 to `range`. Of three arguments, a last one that is an integer is the seed."}
  - {call: "seq(from, to, incr = 1)", into: "`seq`(from, to, incr)", doc: "A step of 1 also counts down."}
  - {call: "seq(from, to, by)", into: "`seq`(from, to, by)"}
