title: Compression, databases, lineage and the parameter server

layouts:
  Compress:
    fields: []
    tails:
      - {exec: CP, instead: ["x: operand", "bins: operand", "out: result_name", "meta: result_name", "threads: int = 1"]}
      - {exec: CP, instead: ["x: operand", "out: result_name", "threads?: int"]}
      - {exec: CP, instead: ["x: operand", "out: result_name", "workload: int", "threads: int = 1"]}
      - {exec: SPARK, instead: ["x: operand", "out: result_name", "workload?: int"]}
  Sql:
    fields: ["url: operand", "user: operand", "password: operand", "query: operand", "out: result"]
  Training:
    fields: ["parameters*: parameter", "out: result"]
    hints: [checkpointing]

opcodes:
  - opcode: "compress"
    type: Compression
    layout: Compress
    exec: [CP, SPARK]
    kernel: [compressed.binning.compress_bins, compressed.coding.already_compressed, compressed.coding.compress,
      compressed.coding.frame_as_it_is]
    doc: "The same cells, with the columns of few values coded. With `bins`, their bins and the bins' bounds."
    example: {dml: "print(sum(compress(matrix(2, 100, 3))))", prints: "600.0"}
  - {opcode: "decompress", type: DeCompression, layout: Unary, exec: [CP, SPARK], since: "3.4",
    kernel: [compressed.coding.decompress, compressed.coding.frame_as_it_is], doc: The same cells in plain form.,
    example: {given: {x: [[1, 2], [1, 2]]}, gives: [[1, 2], [1, 2]]}}
  - {opcode: "quantize_compress", type: QuantizeCompression, layout: Binary, since: "3.4",
    kernel: compressed.coding.quantize,
    doc: "Compresses `floor(left * right)`, for one factor, one for each row or one for each cell.",
    example: {given: {left: [[1.26, -0.71]], right: 10}, gives: [[12, -8]]}}
  - {opcode: "sql", type: Sql, kernel: io.databases.query.run, effects: true,
    doc: "The rows of a query, as the MATRIX or FRAME that the output declares, or else as a matrix if all are numbers.",
    example: {dml: "print(sum(sql('jdbc:sqlite::memory:', 'SELECT 1, 2.5')))", prints: "3.5"}}
  - {opcode: "lineage", type: AggregateUnary, kernel: control.lineage.trace, tags: [needs_tracer],
    doc: "The instructions that made a value, as text.",
    example: {dml: "X = rand(rows=2, cols=2); print(lineage(X) == lineage(X + 1))", prints: "FALSE"}}
  - opcode: "autoDiff"
    type: ParameterizedBuiltin
    since: "3.4"
    kernel: control.lineage.differentiate
    tags: [needs_tracer, differentiates]
    doc: "The gradients `dX`, `dW` and `dB` of each affine layer in a trace, where `output` is that of the traced value."
    example:
      dml: >-
        Y = seq(1, 2) %*% t(seq(1, 3)); d = autoDiff(output=matrix(1, 2, 3), lineage=list(lineage(Y)));
        print(sum(as.matrix(d['dX'])))
      prints: "12.0"
  - {opcode: "plan_seed", type: Variable, layout: Assign, own: true, kernel: control.replay.plan_seed, effects: true,
    doc: "In a lineage trace: the seed for the next call that has none.", example: {given: {x: 7}, gives: 7}}
  - {opcode: "embedded_matrix", type: Rand, layout: Ternary, own: true, kernel: control.replay.embedded_matrix,
    doc: "In a lineage trace: a matrix from its rows, its columns, and its cells as little-endian doubles in Base64.",
    example: {given: {first: 1, second: 1, third: "AAAAAAAA8D8="}, gives: [[1]]}}
  - opcode: "paramserv"
    type: ParameterizedBuiltin
    layout: Training
    kernel: paramserv.training.train
    effects: true
    doc: "Trains a model with parallel workers, each on its share of the rows."
    example:
      dml: >-
        up = function(List[Unknown] model, Matrix[Double] features, Matrix[Double] labels) return (List[Unknown] g)
        { g = list(labels) }; ag = function(List[Unknown] model, List[Unknown] gradients) return (List[Unknown] m)
        { m = list(as.matrix(model[1]) + as.matrix(gradients[1])) };
        m = paramserv(model=list(matrix(0, 1, 1)), features=seq(1, 4), labels=seq(1, 4), upd='up', agg='ag',
        epochs=2, batchsize=1, k=2); print(sum(as.matrix(m[1])))
      prints: "20.0"

builtins:
  - {call: "compress(x)", into: "`compress`(x)", doc: "See [compression](../compression.md)."}
  - {call: "compress(x, bins)", into: "`compress`(x, bins)",
    doc: "Gives each cell's bin, of `bins[j]` of equal width in column `j`, and the metadata for transformdecode."}
  - {call: "decompress(x)", into: "`decompress`(x)"}
  - {call: "quantize_compress(x, factor)", into: "`quantize_compress`(x, factor)", doc: "`compress(floor(x * factor))`"}
  - {call: "sql(conn, user, password, query)", into: "`sql`(conn, user, password, query)",
    doc: "A matrix if every column holds numbers, and otherwise a frame. See [databases](../databases.md)."}
  - {call: 'sql(conn, query, user = "", password = "")', into: "`sql`(conn, user, password, query)"}
  - {call: 'sql(conn, query, data_type: "{kind}", user = "", password = "")', each: {kind: [matrix, frame]},
    into: "`sql`(conn, user, password, query, out=data_type)"}
  - {call: "lineage(x)", into: "`lineage`(x)", doc: "See [lineage](../lineage.md)."}
  - {call: "autoDiff(output, lineage)", into: "`autoDiff`(output, lineage)"}
  - call: >-
      paramserv(model, features, labels, upd, agg, epochs, hyperparams?, mode?, utype?, freq?, batchsize?, nbatches?,
      k?, scheme?, modelAvg?, num_backup_workers?, val?, val_features?, val_labels?, seed?, checkpointing?,
      runtime_balancing?, weighting?, he?)
    into: >-
      `paramserv`(model, features, labels, upd, agg, epochs, hyperparams=hyperparams, mode=mode, utype=utype,
      freq=freq, batchsize=batchsize, nbatches=nbatches, k=k, scheme=scheme, modelAvg=modelAvg,
      num_backup_workers=num_backup_workers, val=val, val_features=val_features, val_labels=val_labels, seed=seed,
      runtime_balancing=runtime_balancing, weighting=weighting, he=he)
    doc: "The trained model. See [the parameter server](../paramserv.md)."

# For autoDiff. Under each field is DML that sets its gradient `g`, from the fields, the result `out` and the result's
# gradient `d`, which is always a matrix. The engine sums `g` over the cells that the field was broadcast to.
gradients:
  "ba+*":
    left: "if (transpose_right) g = d %*% right else g = d %*% t(right); if (transpose_left) g = t(g)"
    right: "if (transpose_left) g = left %*% d else g = t(left) %*% d; if (transpose_right) g = t(g)"
    gives: {dX: left, dW: right}
    has_weights: true
  "tsmm": {x: "if (side == 'LEFT') g = x %*% (d + t(d)) else g = (d + t(d)) %*% x", gives: {dX: x}, has_weights: true}
  "+": {left: g = d, right: g = d, gives: {dB: g = colSums(d)}}
  "-": {left: g = d, right: g = -d}
  "*": {left: g = d * right, right: g = d * left}
  "/": {left: g = d / right, right: g = -d * out / right}
  "^": {left: g = d * right * left ^ (right - 1), right: g = d * out * log(left)}
  "^2": {left: g = 2 * d * left}
  "^0.5": {x: g = d / (2 * out)}
  "1-*": {left: g = -d * right, right: g = -d * left}
  "sprop": {x: g = d * (1 - 2 * x)}
  "*2": {left: g = 2 * d}
  "+*": {first: g = d, second: g = d * third, third: g = d * second}
  "-*": {first: g = d, second: g = -d * third, third: g = -d * second}
  "max": {left: g = d * (out != right), right: g = d * (out == right)}
  "min": {left: g = d * (out != right), right: g = d * (out == right)}
  "exp": {x: g = d * out}
  "log": {x: g = d / x, left: g = d / (left * log(right))}
  "sqrt": {x: g = d / (2 * out)}
  "abs": {x: g = d * sign(x)}
  "tanh": {x: g = d * (1 - out ^ 2)}
  "sigmoid": {x: g = d * out * (1 - out)}
  "r'": {x: g = t(d)}
  "uak+": {x: "g = matrix(1, nrow(x), ncol(x)) * d"}
  "uark+": {x: "g = matrix(1, nrow(x), ncol(x)) * d"}
  "uack+": {x: "g = matrix(1, nrow(x), ncol(x)) * d"}
  "uasqk+": {x: g = 2 * x * d}
  "uarsqk+": {x: g = 2 * x * d}
  "uacsqk+": {x: g = 2 * x * d}
  "tak+*": &of_three_factors
    first: "g = matrix(1, nrow(first), ncol(first)) * second * third * d"
    second: "g = first * matrix(1, nrow(second), ncol(second)) * third * d"
    third: "g = first * second * matrix(1, nrow(third), ncol(third)) * d"
  "tack+*": *of_three_factors
  "uamean": {x: "g = matrix(1 / length(x), nrow(x), ncol(x)) * d"}
  "uarmax": {x: "tops = x == out; g = tops * (d / rowSums(tops))"}
