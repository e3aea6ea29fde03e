title: Generating data

layouts:
  Rand:
    fields: []
    tails:
      - exec: CP
        instead: ["rows: operand", "cols: operand", "blocksize: int = 1000", "low: number", "high: number",
          "sparsity: number", "seed: number", "pdf: word", "mean: word", "threads: int = 1", "out: result"]
      - exec: CP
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
    fields: ["population: number", "size: operand", "replace: number", "seed: number", "blocksize: int = 1000",
      "out: result"]
  StringInit:
    fields: ["rows: number", "cols: number", "blocksize: int = 1000", "text: word", "out: result"]

opcodes:
  - {opcode: "rand", type: Rand, exec: [CP, SPARK], effects: true}
  - {opcode: "sample", type: Rand, layout: Sample, exec: [CP, SPARK], effects: true}
  - {opcode: "seq", type: Rand, layout: Sequence, exec: [CP, SPARK]}
  - {opcode: "sinit", type: StringInit}
