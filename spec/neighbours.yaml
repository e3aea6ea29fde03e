title: Neighbours and clusters

layouts:
  Embedding: {fields: ["affinities: operand", "points: operand", "exaggeration: operand", "out: result"]}

anywhere: [control.sizes.stays_on_cpu]
twins:
  SPARK:
    neighbours.queries.nearest: banded.twins.neighbours.nearest
    neighbours.rows.at: banded.twins.neighbours.rows_at

opcodes:
  - {opcode: "nearest", type: MultiReturnBuiltin, outputs: [distances, numbers], own: true, kernel: neighbours.queries.nearest, views: [],
    doc: "For each query, the Euclidean distances and the numbers of the `k` nearest rows of `x`: the nearest first, and of equals the lowest. `skipped` is empty, or has a row number for each query to leave out.",
    example: {given: {x: [[0], [2], [4]], queries: [[3], [0]], k: 2, skipped: [[0], [1]]}, gives: [[[1, 1], [2, 4]], [[2, 3], [2, 3]]]}}
  - {opcode: "count_within", type: Quaternary, outputs: out, own: true, kernel: neighbours.queries.count_within, views: [],
    doc: "For each query, how many rows of `x` are at most `radius` away. Counting stops at `most`.",
    example: {given: {x: [[0], [1], [2], [9]], queries: [[1], [8], [5]], radius: 1, most: 2}, gives: [[2], [1], [0]]}}
  - {opcode: "first_within", type: Ternary, outputs: out, own: true, kernel: neighbours.queries.first_within, views: [],
    doc: "For each query, the number of the first row of `x` that is at most `radius` away, or 0.",
    example: {given: {x: [[0], [1], [2], [9]], queries: [[2], [5]], radius: 1}, gives: [[2], [0]]}}
  - {opcode: "link_within", type: Binary, outputs: out, own: true, kernel: neighbours.queries.link_within, views: [],
    doc: "For each row, the number of the first row that it reaches by steps of at most `radius`.",
    example: {given: {x: [[0], [9], [2], [1]], radius: 1}, gives: [[1], [2], [1], [1]]}}
  - {opcode: "distances", type: Unary, own: true, kernel: neighbours.distances.of_all_pairs, views: [],
    doc: "The Euclidean distance between each pair of rows. Close pairs are measured by their differences.",
    example: {given: {x: [[0, 0], [3, 4]]}, gives: [[0, 5], [5, 0]]}}
  - {opcode: "rows_at", type: Binary, own: true, kernel: neighbours.rows.at, views: [],
    doc: "The rows of `left` whose numbers are the cells of `right`, read row by row.",
    example: {given: {left: [[1, 2], [3, 4]], right: [[2, 1, 2]]}, gives: [[3, 4], [1, 2], [3, 4]]}}
  - {opcode: "matrix_profile", type: MultiReturnBuiltin, outputs: [distances, numbers], own: true, views: [],
    kernel: neighbours.matrix_profile.profile,
    doc: "For each standardised window, the distance to and the start of the nearest one that starts from `least` to `most` steps away.",
    example: {given: {series: [[0], [1], [0], [3]], window: 2, least: 2, most: 2}, gives: [[[0], [.inf], [0]], [[3], [1], [1]]]}}
  - {opcode: "closest_centroid", type: Binary, outputs: out, own: true, kernel: clustering.centroids.closest, views: [],
    doc: "For each row, the number of the first of its closest centroids, or NaN if it has no distance.",
    example: {given: {x: [[0], [2], [5]], centroids: [[0], [4]]}, gives: [[1], [1], [2]]}}
  - {opcode: "spread_out", type: Binary, outputs: out, own: true, kernel: clustering.centroids.spread_out, views: [],
    doc: "The rows that k-means++ picks from a sample, given a uniform draw for each.",
    example: {given: {sample: [[0], [1], [9]], chances: [[0.1], [0.5]]}, gives: [[0], [9]]}}
  - {opcode: "lloyd", type: MultiReturnBuiltin, outputs: [moved, history, is_sound], own: true, kernel: clustering.lloyd.run, views: [],
    doc: "One run of `kmeans` from these centroids, where `squares` is `sum(x ^ 2)`. It gives the centroids, the sum of squared distances before each step, and whether it converged with rows for every centroid.",
    example: {given: {x: [[0], [2], [9]], centroids: [[0], [9]], squares: 85, most: 5, eps: 0.01},
      gives: [[[1], [9]], [[4], [2], [2]], true]}}
  - {opcode: "precision_factors", type: Binary, own: true, kernel: clustering.precisions.factors, views: [],
    doc: "For each square in a stack of covariances, with `right` added to its diagonal: the upper triangle U whose `U %*% t(U)` is its inverse.",
    example: {given: {left: [[3], [15]], right: 1}, gives: [[0.5], [0.25]]}}
  - {opcode: "tsne_exact", type: Ternary, layout: Embedding, own: true, kernel: clustering.tsne.exact_gradient, views: [],
    doc: "The direction against which `tSNE` moves few points: over all pairs, with the weight 1 / (1 + distance).",
    example: {given: {affinities: [[0, 0.5], [0.5, 0]], points: [[0], [1]], exaggeration: 2}, gives: [[-0.25], [0.25]]}}
  - {opcode: "tsne_barnes_hut", type: Ternary, layout: Embedding, own: true, kernel: clustering.tsne.barnes_hut_gradient, views: [],
    doc: "A quarter of t-SNE's gradient, with the weight 1 / (1 + squared distance). Far groups of points repel as one.",
    example: {given: {affinities: [[0, 0.5], [0.5, 0]], points: [[0], [2]], exaggeration: 2}, gives: [[-0.2], [0.2]]}}
  - {opcode: "stays_on_cpu", type: Unary, own: true, kernel: control.sizes.stays_on_cpu,
    doc: "Whether a value is in this process and the run may use no GPU, so that a kernel with no twin loses nothing.",
    example: {given: {x: [[1]]}, gives: true}}
