title: Tiles

# How a kernel divides among tiles: a rule of tiled/rules.py, and the parameters that are cut. A back end names its
# method for each rule under `tiles`, and so has a twin for each of these kernels.
split:
  cells.cellwise.unary: cells(x)
  cells.cellwise.binary: cells(left, right)
  cells.cellwise.ternary: cells(first, second, third)
  cells.cellwise.outer: cells(left, right)
  layout.filters.replace: cells(target)
  layout.filters.contains_value: search(target)

  dnn.convolution.forward: rows(left, count="images")
  dnn.convolution.forward_with_bias: rows(left, count="images")
  dnn.convolution.input_gradient: rows(right, count="images")
  dnn.pooling.forward: rows(x, count="images")
  dnn.pooling.gradient: rows(left, right, count="images")
  dnn.channels.add: rows(left)
  dnn.channels.multiply: rows(left)
  dnn.tensors.swap_axes: rows(x)
  dnn.tensors.batch_product: rows(left, right)
  dnn.activations.softmax: rows(x)

  aggregates.aggregate.of_all: fold(x)
  aggregates.aggregate.of_row: fold(x)
  aggregates.aggregate.of_col: fold(x)
  aggregates.aggregate.row_index: fold(x)
  aggregates.cumulative.accumulate: scan(x)

  matmul.products.multiply: contraction(left, right)
  matmul.selection.product: contraction(left, right)
  matmul.products.chain: chain(x, w)

  layout.indexing.read: window(x)
  layout.indexing.read_cell: window(x)
  frames.indexing.read: window(x)
  frames.indexing.read_cell: window(x)
  layout.indexing.write: update(x, value)
  layout.indexing.write_cell: update(x, value)
  frames.indexing.write: update(x, value)
  frames.indexing.write_cell: update(x, value)
  layout.append.matrices: concatenation(left, right)
  layout.append.bind: concatenation(inputs)
  layout.append.bind_lists: concatenation(inputs)
  frames.append.frames: concatenation(left, right)
  frames.append.bind: concatenation(inputs)

  statistics.moments.moment: moments(x, weights)
  statistics.moments.covariance: moments(x, y, weights)
  statistics.quantiles.quantile: ranks(x, weights)
  statistics.quantiles.quantiles: ranks(x, weights)
  statistics.quantiles.median: ranks(x, weights, pick="MEDIAN")
  statistics.quantiles.interquartile_mean: ranks(x, weights, pick="IQM")

# A kernel in simpler opcodes, as DML over its parameters: one `result`, or one for each value of its `kind`.
# Either side of `*`, and of the difference in `(a - b) ^ 2`, may be a vector.
expands_to:
  aggregates.blocks.cross: {result: "`ba+*`(left, right, TRUE)"}
  matmul.products.chain:
    where: {p: "`ba+*`(x, v)"}
    kinds:
      - {kind: XtXv, result: "`ba+*`(x, p, TRUE)"}
      - {kind: XtwXv, result: "`ba+*`(x, w * p, TRUE)"}
      - {kind: XtXvy, result: "`ba+*`(x, p - w, TRUE)"}
  weighted.operators.product:
    where: {p: "`ba+*`(u, v, FALSE, TRUE)"}
    kinds:
      - {kind: "{e}_BASIC", result: "{e}", each: &cells {e: {MULT: x * p, DIV: x / p, MULT_MINUS: (x != 0) * (p - x),
          MULT_MINUS_4: x * (p - w), RESIDUAL: x * (w - p)}}}
      - {kind: "{e}_LEFT", result: "`ba+*`({e}, u, TRUE)", each: *cells}
      - {kind: "{e}_RIGHT", result: "`ba+*`({e}, v)", each: *cells}
      - {kind: DIV_BASIC_EPS, result: x / (p + w)}
      - {kind: DIV_LEFT_EPS, result: "`ba+*`(x / (p + w), u, TRUE)"}
      - {kind: DIV_RIGHT_EPS, result: "`ba+*`(x / (p + w), v)"}
  weighted.operators.squared_loss:
    where: {p: "`ba+*`(u, v, FALSE, TRUE)"}
    kinds:
      - {kind: "{e}", result: "`uak+`({e})", each: {e: {POST: w * (p - x) ^ 2, POST_NZ: (x != 0) * (p - x) ^ 2,
          PRE: (w * p - x) ^ 2, NONE: (p - x) ^ 2}}}
  weighted.operators.cross_entropy:
    where: {p: "`ba+*`(u, v, FALSE, TRUE)"}
    kinds:
      - {kind: "{e}", result: "`uak+`(x * `log`({e}))", each: {e: {BASIC: p, BASIC_EPS: p + w}}}
  weighted.operators.sigmoid:
    where: {p: "`ba+*`(u, v, FALSE, TRUE)", rising: "1 / (1 + `exp`(-p))", falling: "1 / (1 + `exp`(p))"}
    kinds:
      - {kind: "{e}", result: "x * {e}", each: {e: {BASIC: rising, MINUS: falling, LOG: "`log`(rising)",
          LOG_MINUS: "`log`(falling)"}}}
  weighted.operators.unary:
    where: {p: "`ba+*`(u, v, FALSE, TRUE)"}
    kinds:
      - {kind: MULT, result: x * operator(p)}
      - {kind: DIV, result: x / operator(p)}
