title: Trees and explanations

defaults:
  opcodes: {own: true}

opcodes:
  - opcode: "grow_trees"
    type: MultiReturnBuiltin
    outputs: [used, heaps]
    views: []
    kernel: trees.forest.grow
    doc: "A CART tree for each row of `seeds`, which draw its rows, its features and those of its nodes. Gives the
      features that each may use, and the trees as `decisionTree` stores them."
    example:
      given: {x: [[1], [2], [5], [6]], y: [[3], [3], [4], [4]], classify: true, impurity: gini, seeds: [[1, 2, 3]],
        row_share: 1, feature_share: 1, levels: 3, min_leaf: 1, min_split: 2, feature_power: 1, cut_power: 1}
      gives: [[[1]], [[1, 2, 0, 3, 0, 4]]]
  - opcode: "boost_trees"
    type: BuiltinNary
    outputs: out
    views: []
    kernel: trees.boosting.boost
    doc: "Boosts trees from the margin `start`. Gives a column for each node, as `xgboost` stores them."
    example:
      given: {x: [[1], [2]], y: [[1], [5]], nominal: [[0]], logistic: false, start: 3, trees: 1, rate: 1, levels: 2,
        penalty: 1}
      gives: [[1, 2, 3], [1, 1, 1], [1, 0, 0], [1, 0, 0], [1, 0, 0], [1.5, -1, 1]]
  - opcode: "predict_trees"
    type: BuiltinNary
    outputs: out
    views: []
    kernel: trees.traversal.of_heaps
    doc: "The mean or the vote of what `grow_trees` gives, for each row."
    example: {given: {x: [[0], [7]], heaps: [[1, 2, 0, 3, 0, 4]], used: [[1]], vote: true}, gives: [[3], [4]]}
  - opcode: "link_trees"
    type: MultiReturnBuiltin
    outputs: [nodes, levels]
    views: []
    kernel: trees.layouts.linked
    doc: "A row for each node of what `grow_trees` gives, roots first: its feature, its value, and the row of its left
      child or of the leaf itself. Also the number of levels."
    example: {given: {heaps: [[1, 2, 0, 3, 0, 4]], used: [[0, 1]]}, gives: [[[2, 2, 2], [0, 3, 2], [0, 4, 3]], 2]}
  - opcode: "predict_boosted"
    type: BuiltinNary
    outputs: out
    views: []
    kernel: trees.traversal.of_columns
    doc: "The sum of the leaves that each row reaches in what `boost_trees` gives."
    example:
      given: {x: [[0], [7]], model: [[1, 2, 3], [1, 1, 1], [1, 0, 0], [1, 0, 0], [1, 0, 0], [1.5, -1, 1]]}
      gives: [[-1], [1]]
  - opcode: "top_slices"
    type: MultiReturnBuiltin
    outputs: [slices, figures, levels]
    views: []
    kernel: trees.slices.top
    doc: "The three results of `sliceLine`."
    example:
      given: {x: [[1], [1], [2], [2]], e: [[0], [0], [1], [3]], k: 1, most_items: 0, least_size: 1, alpha: 1}
      gives: [[[2]], [[1, 4, 3, 2]], [[1, 2, 1, 1, 1]]]
  - opcode: "with_first"
    type: Binary
    kernel: control.calls.with_first
    doc: "A list of arguments for `eval`, with one more before them. The others keep their names."
    example:
      dml: "f = function(Matrix[Double] Z, Double a) return (Matrix[Double] p) { p = a * Z }
        [S, e] = shapExplainer('f', list(a=3), as.matrix(2), matrix(1, 2, 1), n_samples=1); print(sum(S))"
      prints: "3.0"

twins:
  SPARK:
    trees.forest.grow: banded.twins.trees.on_codes
    trees.boosting.boost: banded.twins.trees.on_codes
    trees.traversal.of_columns: banded.twins.trees.predict
    trees.slices.top: banded.twins.trees.on_codes
