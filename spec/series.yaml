title: Series and ranks

layouts:
  LinearFilter:
    fields: ["x: operand", "forward: operand", "feedback?: operand", "out: result"]
  Lagged:
    fields: ["x: operand", "lags: operand", "out: result"]
  Tridiagonal:
    fields: ["diagonal: operand", "beside: operand", "right: operand", "out: result"]
  RiskSets:
    fields: ["times: operand", "events: operand", "strata: operand", "groups: operand", "sizes: result",
      "event_times: result", "at_risk: result", "event_counts: result"]
  DenseRank:
    fields: ["x: operand", "ranks: result", "levels: result"]
  MannWhitney:
    fields: ["x: operand", "marks: operand", "out: result"]

opcodes:
  - {opcode: "linear_filter", type: Ternary, layout: LinearFilter, own: true, kernel: series.linear_filter.apply, views: [],
    doc: "Filters a column. `forward` weighs its cells from lag 0, and `feedback` weighs the earlier results from lag 1.",
    example: {given: {x: [[1], [0], [0]], forward: [[2], [1]], feedback: [[0.5]]}, gives: [[2], [2], [1]]}}
  - {opcode: "lagged", type: Binary, layout: Lagged, own: true, kernel: series.linear_filter.lagged, views: [],
    doc: "For each lag, the column moved down by that many rows, with zeros before it.",
    example: {given: {x: [[1], [2], [3]], lags: [[0], [2]]}, gives: [[1, 0], [2, 0], [3, 1]]}}
  - {opcode: "solve_tridiagonal", type: Ternary, layout: Tridiagonal, own: true, kernel: series.tridiagonal.solve, views: [],
    doc: "Solves a symmetric, positive definite system that is given by its diagonal and the cells beside that.",
    example: {given: {diagonal: [[2], [2]], beside: [[1]], right: [[4], [5]]}, gives: [[1], [2]]}}
  - {opcode: "risk_sets", type: MultiReturnBuiltin, layout: RiskSets, own: true, kernel: series.risk_sets.count, views: [],
    doc: "Each stratum's numbers of records and of times with an event; those times; and for each, by group, the numbers at
      risk and of events. One cell of `strata` or `groups` stands for all records.",
    example: {given: {times: [[5], [2], [3]], events: [[1], [1], [0]], strata: [[1]], groups: [[1], [2], [2]]},
      gives: [[[3, 2]], [[2], [5]], [[1, 2], [1, 0]], [[0, 1], [1, 0]]]}}
  - {opcode: "dense_rank", type: MultiReturnBuiltin, layout: DenseRank, own: true, kernel: statistics.ranks.dense_rank,
    views: [], doc: "The rank of each cell of a column among its distinct values, and those values, ascending.",
    example: {given: {x: [[7], [-1], [7], [2.5]]}, gives: [[[3], [1], [3], [2]], [[-1], [2.5], [7]]]}}
  - {opcode: "mann_whitney", type: Binary, layout: MannWhitney, own: true, kernel: statistics.ranks.mann_whitney,
    doc: "In how many pairs of a marked and an unmarked cell the marked is greater. A tie counts a half.",
    example: {given: {x: [[1], [2], [2], [3]], marks: [[0], [1], [0], [1]]}, gives: 3.5}}
  - {opcode: "sqrtm", type: Unary, own: true, kernel: linalg.roots.principal, views: [],
    doc: "The principal square root of a square matrix, if that is real.",
    example: {given: {x: [[4, 5], [0, 9]]}, gives: [[2, 1], [0, 3]]}}
