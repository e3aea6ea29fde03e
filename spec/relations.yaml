title: Joins, groups and sets

opcodes:
  - {opcode: "join", type: Quaternary, outputs: out, own: true, kernel: relations.joining.join, views: [],
    doc: "The pairs of rows with equal keys, side by side. They are in order of the key, then of `left`, then of `right`.",
    example: {given: {left: [[7, 1], [0, 2], [7, 3]], left_column: 1, right: [[4, 7], [5, 0], [6, 9]], right_column: 2},
      gives: [[0, 2, 5, 0], [7, 1, 4, 7], [7, 3, 4, 7]]}}
  - {opcode: "group_rows", type: Binary, outputs: out, own: true, kernel: relations.grouping.group_rows, views: [],
    doc: "A row for each key, in order of appearance: the key, the other cells of its rows, and zeros to fill up.",
    example: {given: {x: [[7, 1], [0, 2], [7, 3]], column: 1}, gives: [[7, 1, 3], [0, 2, 0]]}}
  - {opcode: "combine_sets", type: Ternary, outputs: out, own: true, kernel: relations.sets.combine, views: [],
    doc: "The `intersection`, `difference` or `symmetric difference` of two matrices' values, in ascending order.",
    example: {given: {left: [[3, 0], [3, 1]], right: [[1, 5]], operation: difference}, gives: [[0], [3]]}}
  - {opcode: "sort_frame", type: Ternary, outputs: out, own: true, kernel: relations.frames.sort, views: [],
    doc: "A frame's rows in order of its first column. Marked columns become text, and the others doubles.",
    example: {given: {x: {a: [y, x], b: [1, 2]}, is_text: [[1, 0]], decreasing: false}, gives: {a: [x, y], b: [2.0, 1.0]}}}
