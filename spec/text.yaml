title: Edit distances

opcodes:
  - {opcode: "word_edits", type: Unary, own: true, kernel: frames.edits.word_edits, views: [],
    doc: "For each row of two texts: how many words must be inserted, deleted or changed, and how many the first has.",
    example: {given: {x: {a: [open the door], b: [open a door please]}}, gives: {C1: [2.0], C2: [3.0]}}}
  - {opcode: "edit_distances", type: Ternary, outputs: out, own: true, kernel: frames.edits.edit_distances, views: [],
    doc: "The edits of characters between each text of one column and each of another, where a swap of neighbours is one. It may be Inf from `bound` on.",
    example: {given: {left: {a: [oslo]}, right: {a: [osol, slow]}, bound: 3}, gives: [[1, 2]]}}
  - {opcode: "replace_words", type: Ternary, outputs: out, own: true, kernel: frames.edits.replace_words, views: [],
    doc: "Turns each cell that is word i into word `targets[i]`.",
    example: {given: {x: {a: [osol, rome]}, words: {a: [oslo, osol]}, targets: [[1], [1]]}, gives: {C1: [oslo, rome]}}}
