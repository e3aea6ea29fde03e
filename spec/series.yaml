title: Series and survival

layouts:
  LinearFilter:
    fields: ["x: operand", "forward: operand", "feedback?: operand", "out: result"]

opcodes:
  - {opcode: "linear_filter", type: Ternary, layout: LinearFilter, own: true, kernel: series.linear_filter.apply, views: [],
    doc: "Filters a column. `forward` weighs its cells from lag 0, and `feedback` weighs the earlier results from lag 1.",
    example: {given: {x: [[1], [0], [0]], forward: [[2], [1]], feedback: [[0.5]]}, gives: [[2], [2], [1]]}}
  - {opcode: "lagged", type: Binary, outputs: out, own: true, kernel: series.linear_filter.lagged, views: [],
    doc: "For each lag, the column moved down by that many rows, with zeros before it.",
    example: {given: {x: [[1], [2], [3]], lags: [[0], [2]]}, gives: [[1, 0], [2, 0], [3, 1]]}}
  - {opcode: "solve_tridiagonal", type: Ternary, outputs: out, own: true, kernel: series.tridiagonal.solve, views: [],
    doc: "Solves a symmetric, positive definite system that is given by its diagonal and the cells beside that.",
    example: {given: {diagonal: [[2], [2]], beside: [[1]], right: [[4], [5]]}, gives: [[1], [2]]}}
  - {opcode: "risk_sets", type: MultiReturnBuiltin, outputs: [sizes, event_times, at_risk, event_counts], own: true, kernel: series.risk_sets.count, views: [],
    doc: "Each stratum's numbers of records and of times with an event; those times; and for each, by group, the numbers at
      risk and of events. One cell of `strata` or `groups` stands for all records.",
    example: {given: {times: [[5], [2], [3]], events: [[1], [1], [0]], strata: [[1]], groups: [[1], [2], [2]]},
      gives: [[[3, 2]], [[2], [5]], [[1, 2], [1, 0]], [[0, 1], [1, 0]]]}}
