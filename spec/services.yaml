title: Compression, databases, lineage and the parameter server

layouts:
  Sql:
    fields: ["url: operand", "user: operand", "password: operand", "query: operand", "out: result"]
  Training:
    fields: ["parameters*: parameter", "out: result"]
    hints: [checkpointing, runtime_balancing, weighting, he]

opcodes:
  - {opcode: "compress", type: Compression, layout: Unary, exec: [CP, SPARK],
    kernel: [compressed.coding.already_compressed, compressed.coding.compress, compressed.coding.frame_as_it_is],
    doc: "The same cells, with the columns of few values coded. A frame stays as it is.",
    example: {given: {x: [[1, 2], [1, 2]]}, gives: [[1, 2], [1, 2]]}}
  - {opcode: "decompress", type: DeCompression, layout: Unary, exec: [CP, SPARK], since: "3.4",
    kernel: [compressed.coding.decompress, compressed.coding.frame_as_it_is], doc: The same cells in plain form.,
    example: {given: {x: [[1, 2], [1, 2]]}, gives: [[1, 2], [1, 2]]}}
  - {opcode: "quantize_compress", type: QuantizeCompression, layout: Binary, since: "3.4",
    kernel: compressed.coding.quantize,
    doc: "Compresses `floor(left * right)`, for one factor, one for each row or one for each cell.",
    example: {given: {left: [[1.26, -0.71]], right: 10}, gives: [[12, -8]]}}
  - {opcode: "sql", type: Sql, effects: true}
  - {opcode: "lineage", type: AggregateUnary}
  - {opcode: "autoDiff", type: ParameterizedBuiltin, layout: Parameterized, since: "3.4"}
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
  - {call: "decompress(x)", into: "`decompress`(x)"}
  - {call: "quantize_compress(x, factor)", into: "`quantize_compress`(x, factor)", doc: "`compress(floor(x * factor))`"}
  - call: >-
      paramserv(model, features, labels, upd, agg, epochs, hyperparams?, mode?, utype?, freq?, batchsize?, nbatches?,
      k?, scheme?, modelAvg?, num_backup_workers?, val?, val_features?, val_labels?, seed?, checkpointing?,
      runtime_balancing?, weighting?, he?)
    into: >-
      `paramserv`(model, features, labels, upd, agg, epochs, hyperparams=hyperparams, mode=mode, utype=utype,
      freq=freq, batchsize=batchsize, nbatches=nbatches, k=k, scheme=scheme, modelAvg=modelAvg,
      num_backup_workers=num_backup_workers, val=val, val_features=val_features, val_labels=val_labels, seed=seed)
    doc: "The trained model. See [the parameter server](../paramserv.md)."
