title: Data cleaning

opcodes:
  - {opcode: "similar_rows", type: Ternary, outputs: out, own: true, kernel: frames.similar_rows.groups, views: [],
    doc: "Chains the rows of a frame whose sets of characters reach a Jaccard similarity in each of some columns. Gives
      each the last row of its group, or 0.",
    example: {given: {x: {a: [main, park, mane]}, features: [[1]], thresholds: [[0.6]]}, gives: [[3], [0], [3]]}}
