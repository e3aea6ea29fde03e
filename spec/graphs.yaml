title: Graphs

opcodes:
  - {opcode: "connected_components", type: Unary, own: true, kernel: graphs.components.components, views: [],
    doc: "For each node of a symmetric graph, the greatest node of its component.",
    example: {given: {x: [[0, 0, 2], [0, 0, 0], [2, 0, 0]]}, gives: [[3], [2], [3]]}}
  - {opcode: "shortest_paths", type: Ternary, outputs: out, own: true, kernel: graphs.paths.shortest_paths, views: [],
    doc: "Lowers each node's distance to the least that a path from another node gives, of at most `hops` edges unless that is 0.",
    example: {given: {graph: [[0, 2, 9], [0, 0, 3], [0, 0, 0]], distances: [[0], [50], [50]], hops: 0}, gives: [[0], [2], [5]]}}
  - {opcode: "random_walks", type: Ternary, outputs: out, own: true, kernel: graphs.walks.random_walks, views: [],
    doc: "A row of nodes for each origin. Each draw, from 0 to 1, picks a neighbour, and a walk that is stuck ends in zeros.",
    example: {given: {graph: [[0, 1, 1], [1, 0, 0], [0, 0, 0]], origins: [[1], [1]], draws: [[0.2, 0.5], [0.7, 0.5]]},
      gives: [[1, 2, 1], [1, 3, 0]]}}
  - {opcode: "skip_gram", type: MultiReturnBuiltin, outputs: [new_vectors, new_branches], own: true, kernel: graphs.walks.skip_gram, views: [],
    doc: "One pass of the skip-gram model over some walks. Gives the nodes' vectors, and those of its hierarchical softmax.",
    example: {given: {walks: [[1, 2]], vectors: [[1], [0]], branches: [[0], [0]], window: 1, rate: 1},
      gives: [[[1], [-0.25]], [[0.5], [0]]]}}
  - {opcode: "stable_matching", type: Ternary, outputs: out, own: true, kernel: graphs.matching.stable_matching,
    views: [],
    doc: "For each row of `wishes`, its acceptor and that one's place in the row, or zeros. An acceptor prefers a higher score in its row, and refuses a 0.",
    example: {given: {wishes: [[1, 2], [1, 2]], scores: [[1, 2], [1, 0]], capacities: [[1], [1]]}, gives: [[2, 2], [1, 1]]}}
