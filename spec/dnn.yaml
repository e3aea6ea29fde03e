title: Neural network layers

defaults:
  opcodes: {type: Dnn, exec: [CP, GPU]}

layouts:
  Pooling:
    fields: ["x: operand",
      "stride_h: operand", "stride_w: operand", "pad_h: operand", "pad_w: operand", "images: operand",
      "channels: operand", "height: operand", "width: operand", "filters: operand", "filter_channels: operand",
      "filter_h: operand", "filter_w: operand", "out: result"]
    tails: &budget
      - {exec: CP, fields: ["threads?: int", "memory?: number"]}
      - {exec: GPU, fields: ["memory: number"]}
  Convolution:
    fields: ["left: operand", "right: operand",
      "stride_h: operand", "stride_w: operand", "pad_h: operand", "pad_w: operand", "images: operand",
      "channels: operand", "height: operand", "width: operand", "filters: operand", "filter_channels: operand",
      "filter_h: operand", "filter_w: operand", "out: result"]
    tails: *budget
  BiasedConvolution:
    fields: ["left: operand", "bias: operand", "right: operand",
      "stride_h: operand", "stride_w: operand", "pad_h: operand", "pad_w: operand", "images: operand",
      "channels: operand", "height: operand", "width: operand", "filters: operand", "filter_channels: operand",
      "filter_h: operand", "filter_w: operand", "out: result"]
    tails: *budget
  DnnBinary:
    fields: ["left: operand", "right: operand", "out: result"]
    tails: *budget
  BatchNorm:
    fields: ["x: operand", "gamma: operand", "beta: operand", "ema_mean: operand", "ema_var: operand", "mode: operand",
      "epsilon: operand", "momentum: operand", "out: result_name", "new_mean: result_name", "new_var: result_name",
      "cache_mean: result_name", "cache_inv_std: result_name"]
    tails: &threads
      - {exec: CP, dialect: "3.4", fields: ["threads?: int"]}
  BatchNormBackward:
    fields: ["x: operand", "dout: operand", "gamma: operand", "epsilon: operand", "cache_mean: operand",
      "cache_inv_std: operand", "dx: result_name", "dgamma: result_name", "dbeta: result_name"]
    tails: *threads
  BatchNormTest:
    fields: ["x: operand", "gamma: operand", "beta: operand", "ema_mean: operand", "ema_var: operand",
      "epsilon: operand", "out: result"]
  BatchNormTrain:
    fields: ["x: operand", "gamma: operand", "beta: operand", "ema_mean: operand", "ema_var: operand",
      "epsilon: operand", "momentum: operand", "out: result_name", "new_mean: result_name", "new_var: result_name",
      "cache_mean: result_name", "cache_inv_std: result_name"]
  Lstm:
    fields: ["x: operand", "weights: operand", "bias: operand", "out0: operand", "c0: operand", "sequences: operand",
      "out: result_name", "c: result_name"]
    tails:
      - {exec: CP, fields: ["cache_out: result_name", "cache_c: result_name", "cache_gates: result_name", "threads?: int"]}
  LstmBackward:
    fields: ["x: operand", "weights: operand", "bias: operand", "out0: operand", "c0: operand", "sequences: operand",
      "dout: operand", "dc: operand"]
    tails:
      - exec: CP
        fields: ["cache_out: operand", "cache_c: operand", "cache_gates: operand", "dx: result_name",
          "dweights: result_name", "dbias: result_name", "dout0: result_name", "dc0: result_name", "threads?: int"]
      - exec: GPU
        fields: ["dx: result_name", "dweights: result_name", "dbias: result_name", "dout0: result_name",
          "dc0: result_name"]
  ChannelSums:
    fields: ["x: operand", "channels: operand", "cells: operand", "out: result"]
  Nesterov:
    fields: ["x: operand", "velocity: operand", "previous: operand", "momentum: operand", "out: result"]

# A row of a matrix is one image, stored by channel, then row, then column.
opcodes:
  - opcode: "conv2d"
    layout: Convolution
    exec: [CP, SPARK, GPU]
    kernel: dnn.convolution.forward
    doc: Slides each filter, a row of `right`, over each image, a row of `left`.
    example:
      given: {left: [[1, 2, 3, 4]], right: [[1, 10]], stride_h: 1, stride_w: 1, pad_h: 0, pad_w: 0,
        images: 1, channels: 1, height: 1, width: 4, filters: 1, filter_channels: 1, filter_h: 1, filter_w: 2}
      gives: [[21, 32, 43]]
  - opcode: "conv2d_bias_add"
    layout: BiasedConvolution
    exec: [CP, SPARK, GPU]
    kernel: dnn.convolution.forward_with_bias
    doc: "`conv2d`, plus a bias for each filter."
    example:
      given: {left: [[1, 2, 3, 4]], bias: [[100]], right: [[1, 10]], stride_h: 1, stride_w: 1, pad_h: 0, pad_w: 0,
        images: 1, channels: 1, height: 1, width: 4, filters: 1, filter_channels: 1, filter_h: 1, filter_w: 2}
      gives: [[121, 132, 143]]
  - opcode: "conv2d_backward_{of}"
    each:
      of:
        filter: {kernel: filter_gradient, result: filters, given: images, left: [[1, 2, 3, 4]], right: [[1, 0, 10]]}
        data: {kernel: input_gradient, result: images, given: filters, left: [[1, 10]], right: [[1, 2, 3]]}
    layout: Convolution
    kernel: "dnn.convolution.{of.kernel}"
    doc: "The gradient of the {of.result}, from the {of.given} and the gradient of the output."
    example:
      given: {left: "{of.left}", right: "{of.right}", stride_h: 1, stride_w: 1, pad_h: 0, pad_w: 0,
        images: 1, channels: 1, height: 1, width: 4, filters: 1, filter_channels: 1, filter_h: 1, filter_w: 2}
    examples: {conv2d_backward_filter: [[31, 42]], conv2d_backward_data: [[1, 12, 23, 30]]}
  - opcode: "{pool}pooling"
    each:
      pool:
        max: {mode: max, exec: [CP, SPARK, GPU], doc: The largest cell of each window. Padding is ignored.}
        avg: {mode: avg, exec: [CP, GPU], doc: The mean of each window. Padding counts as zeros.}
        relu_max: {mode: relu, exec: [CP, SPARK], doc: "`maxpooling` of `max(x, 0)`."}
    layout: Pooling
    exec: "{pool.exec}"
    kernel: dnn.pooling.forward
    with: {mode: "{pool.mode}"}
    doc: "{pool.doc}"
    example:
      given: {x: [[-1, -3, 2, 4]], stride_h: 1, stride_w: 2, pad_h: 0, pad_w: 0,
        images: 1, channels: 1, height: 1, width: 4, filters: 1, filter_channels: 1, filter_h: 1, filter_w: 2}
    examples: {maxpooling: [[-1, 4]], avgpooling: [[-2, 3]], relu_maxpooling: [[0, 4]]}
  - opcode: "{pool}pooling_backward"
    each:
      pool:
        max: {mode: max, exec: [CP, GPU], doc: Sends each gradient in `right` to the first largest cell of its window in `left`.}
        avg: {mode: avg, exec: [CP, GPU], doc: Shares each gradient in `right` among the cells of its window.}
        relu_max: {mode: relu, exec: CP, doc: "`maxpooling_backward` of `max(left, 0)`, times `left > 0` except in dialect 2.0."}
    layout: Convolution
    exec: "{pool.exec}"
    kernel: dnn.pooling.gradient
    with: {mode: "{pool.mode}"}
    doc: "{pool.doc}"
    example:
      given: {left: [[-1, -3, 2, 4]], right: [[6, 8]], stride_h: 1, stride_w: 2, pad_h: 0, pad_w: 0,
        images: 1, channels: 1, height: 1, width: 4, filters: 1, filter_channels: 1, filter_h: 1, filter_w: 2}
    examples: {maxpooling_backward: [[6, 0, 0, 8]], avgpooling_backward: [[3, 3, 4, 4]], relu_maxpooling_backward: [[0, 0, 0, 8]]}
  - {opcode: "relu_backward", layout: DnnBinary, kernel: dnn.activations.relu_gradient,
    doc: "`(left > 0) * right`.", example: {given: {left: [[-1, 0, 2]], right: [[5, 6, 7]]}, gives: [[0, 0, 7]]}}
  - {opcode: "bias_add", layout: DnnBinary, exec: [CP, SPARK@3.4, GPU], kernel: dnn.channels.add,
    as_cells: "left + matrix(outer(right, matrix(1, 1, ncol(left) %/% nrow(right)), '*'), 1, ncol(left))",
    doc: Adds to each channel its row of `right`.,
    example: {given: {left: [[1, 2, 3, 4]], right: [[10], [20]]}, gives: [[11, 12, 23, 24]]}}
  - {opcode: "bias_multiply", layout: DnnBinary, kernel: dnn.channels.multiply,
    as_cells: "left * matrix(outer(right, matrix(1, 1, ncol(left) %/% nrow(right)), '*'), 1, ncol(left))",
    doc: Multiplies each channel by its row of `right`.,
    example: {given: {left: [[1, 2, 3, 4]], right: [[10], [20]]}, gives: [[10, 20, 60, 80]]}}
  - opcode: "batch_norm2d"
    layout: BatchNorm
    kernel: dnn.channels.normalise
    doc: Normalises each channel by the batch's mean and variance in mode `train`, or by the running ones in `test`.
    example:
      given: {x: [[1, 5]], gamma: [[3]], beta: [[10]], ema_mean: [[1]], ema_var: [[2]], mode: train, epsilon: 0.0,
        momentum: 0.5}
      gives: [[[7, 13]], [[2]], [[2.5]], [[3]], [[0.5]]]
  - opcode: "batch_norm2d_backward"
    layout: BatchNormBackward
    kernel: dnn.channels.normalise_gradient
    doc: The gradients of the input, gamma and beta of `batch_norm2d`.
    example:
      given: {x: [[1, 1, 5, 5]], dout: [[1, 3, 8, 8]], gamma: [[2]], epsilon: 0.0, cache_mean: [[3]],
        cache_inv_std: [[0.5]]}
      gives: [[[-1, 1, 0, 0]], [[12]], [[20]]]
  - opcode: "batch_norm2d_test"
    layout: BatchNormTest
    kernel: dnn.channels.normalise_for_test
    doc: The first result of `batch_norm2d` in mode `test`.
    example:
      given: {x: [[1, 5]], gamma: [[3]], beta: [[10]], ema_mean: [[1]], ema_var: [[4]], epsilon: 0.0}
      gives: [[10, 16]]
  - opcode: "batch_norm2d_train"
    layout: BatchNormTrain
    kernel: dnn.channels.normalise_for_training
    doc: "`batch_norm2d` in mode `train`."
    example:
      given: {x: [[1, 5]], gamma: [[3]], beta: [[10]], ema_mean: [[1]], ema_var: [[2]], epsilon: 0.0, momentum: 0.5}
      gives: [[[7, 13]], [[2]], [[3]], [[3]], [[0.5]]]
  - opcode: "lstm"
    layout: Lstm
    exec: [CP@3.4, GPU]
    kernel: dnn.lstm.forward
    doc: Runs an LSTM over each row, and gives the output of every step if `sequences`, or else of the last.
    example:
      given: {x: [[1]], weights: [[0, 0, 0, 0], [0, 0, 0, 0]], bias: [[0, 0, 0, 0]], out0: [[0]], c0: [[2]],
        sequences: false}
      gives: [[[0.380797078]], [[1]], [[0.380797078]], [[1]], [[0.5, 0.5, 0.5, 0]]]
  - opcode: "lstm_backward"
    layout: LstmBackward
    exec: [CP@3.4, GPU]
    kernel: dnn.lstm.gradient
    doc: The gradients of the first five operands of `lstm`.
    example:
      given: {x: [[1]], weights: [[0, 0, 0, 0], [0, 0, 0, 0]], bias: [[0, 0, 0, 0]], out0: [[0]], c0: [[0]],
        sequences: false, dout: [[4]], dc: [[2]], cache_out: [[0]], cache_c: [[0]], cache_gates: [[0.5, 0.5, 0.5, 0]]}
      gives: [[[0]], [[0, 0, 0, 2], [0, 0, 0, 0]], [[0, 0, 0, 2]], [[0]], [[2]]]
  - {opcode: "channel_sums", layout: ChannelSums, kernel: dnn.channels.sums,
    doc: The sum of each channel over all images.,
    example: {given: {x: [[1, 2, 3, 4], [10, 0, 0, 20]], channels: 2, cells: 2}, gives: [[13], [27]]}}
  - {opcode: "update_nesterov_x", layout: Nesterov, kernel: dnn.activations.nesterov_step,
    doc: "`x - momentum * previous + (1 + momentum) * velocity`.",
    example: {given: {x: [[10]], velocity: [[2]], previous: [[4]], momentum: 0.5}, gives: [[11]]}}
  - {opcode: "softmax", type: Unary, types: {GPU: BuiltinUnary}, kernel: dnn.activations.softmax,
    doc: "`exp(x)`, with each row scaled to a sum of 1.",
    example: {given: {x: [[1000, 1000], [0, -.inf]]}, gives: [[0.5, 0.5], [1, 0]]}}
  - {opcode: "swap_axes", outputs: out, own: true, exec: CP, kernel: dnn.tensors.swap_axes, views: [x],
    doc: "Reads each row as a tensor of the shape (outer, inner, rest), and gives it as (inner, outer, rest).",
    example: {given: {x: [[1, 2, 3, 4, 5, 6]], outer: 2, inner: 3}, gives: [[1, 4, 2, 5, 3, 6]]}}
  - opcode: "batch_product"
    outputs: out
    own: true
    exec: CP
    kernel: dnn.tensors.batch_product
    views: []
    doc: Reads each row of both sides as a matrix, perhaps transposed, and gives their product over `inner` terms as a row.
    example:
      given: {left: [[1, 2, 3, 4], [0, 1, 1, 0]], right: [[1, 10], [5, 6]], inner: 2, transpose_left: false,
        transpose_right: false}
      gives: [[21, 43], [6, 5]]
  - opcode: "perceptron_scores"
    outputs: out
    own: true
    exec: CP
    kernel: dnn.perceptron.scores
    views: []
    doc: The outputs of a network with one hidden layer of ReLUs. The parameters have a column for each hidden unit, and
      as rows the first weights, their bias, each output's weights, and each output's bias followed by zeros.
    example: {given: {x: [[1], [-2]], parameters: [[3, -1], [1, 0], [10, 100], [5, 0]]}, gives: [[45], [205]]}
  - opcode: "perceptron_steps"
    outputs: [new_state, out]
    own: true
    exec: CP
    kernel: dnn.perceptron.train
    views: []
    doc: Takes a step of Adam, with dropout, for each batch of rows. The state stacks the parameters of `perceptron_scores`
      and their two moments. It gives the new state, and each row's output.
    example:
      given: {x: [[1]], y: [[0]], state: [[1], [0], [2], [0], [0], [0], [0], [0], [0], [0], [0], [0]], scales: [[1], [0]],
        activation: logits, loss: l2, batch: 1, rates: [[0.5]], done: 0, keep: 1.0, seed: 1}
      gives: [[[0.5], [-0.5], [1.5], [-0.5], [0.4], [0.4], [0.2], [0.2], [0.016], [0.016], [0.004], [0.004]], [[2]]]

builtins:
  - call: "conv2d(input, filter, stride, padding, input_shape, filter_shape, bias)"
    into: "bias_add(conv2d(input, filter, stride, padding, input_shape, filter_shape), bias)"
  - call: "conv2d(input, filter, stride, padding, input_shape, filter_shape)"
    into: "`conv2d`(input, filter, stride[1], stride[2], padding[1], padding[2],
      input_shape[1], input_shape[2], input_shape[3], input_shape[4],
      filter_shape[1], filter_shape[3], filter_shape[4], filter_channels=filter_shape[2])"
    doc: "The shapes are `[images, channels, height, width]` and `[filters, channels, height, width]`."
  - call: "conv2d_backward_{of.key}({of.given}, dout, stride, padding, input_shape, filter_shape)"
    each: {of: {filter: {given: input}, data: {given: filter}}}
    into: "`conv2d_backward_{of.key}`({of.given}, dout, stride[1], stride[2], padding[1], padding[2],
      input_shape[1], input_shape[2], input_shape[3], input_shape[4],
      filter_shape[1], filter_shape[3], filter_shape[4], filter_channels=filter_shape[2])"
  - call: "{f}_pool(input, stride, padding, input_shape, pool_size)"
    each: {f: [max, avg]}
    into: "`{f}pooling`(input, stride[1], stride[2], padding[1], padding[2],
      input_shape[1], input_shape[2], input_shape[3], input_shape[4],
      pool_size[1], pool_size[2], filters=1, filter_channels=input_shape[2])"
  - call: "{f}_pool_backward(input, dout, stride, padding, input_shape, pool_size)"
    each: {f: [max, avg]}
    into: "`{f}pooling_backward`(input, dout, stride[1], stride[2], padding[1], padding[2],
      input_shape[1], input_shape[2], input_shape[3], input_shape[4],
      pool_size[1], pool_size[2], filters=1, filter_channels=input_shape[2])"
  - {call: "bias_{f}(input, bias)", each: {f: [add, multiply]}, into: "`bias_{f}`(input, bias)",
    doc: The bias has a row for each channel.}
  - call: "batch_norm2d(x, gamma, beta, ema_mean, ema_var, mode, epsilon, mu)"
    into: "`batch_norm2d`(x, gamma, beta, ema_mean, ema_var, mode, epsilon, mu)"
    doc: Gives the output, the new running mean and variance, and the mean and inverse deviation that it used.
  - call: "batch_norm2d_backward(x, dout, gamma, epsilon, cache_mean, cache_inv_std)"
    into: "`batch_norm2d_backward`(x, dout, gamma, cache_mean, cache_inv_std, epsilon=epsilon)"
    doc: Gives the gradients of x, gamma and beta.
  - call: "lstm(x, weights, bias, out0, c0, return_sequences)"
    into: "`lstm`(x, weights, bias, out0, c0, return_sequences)"
    doc: Gives the output, the last cell state and the three caches that `lstm_backward` takes.
  - call: "lstm_backward(x, weights, bias, out0, c0, given_sequences, dout, dc, cache_out, cache_c, cache_gates)"
    into: "`lstm_backward`(x, weights, bias, out0, c0, given_sequences, dout, dc, cache_out, cache_c, cache_gates)"
    doc: Gives the gradients of the first five arguments.

rewrites:
  convolution_with_bias:
    tested_on: &image {X: [1, 9], F: [1, 4], B: [1, 1], D: [1, 4], h: 3, w: 3, r: 2, s: 2, ph: 0, pw: 0}
    match: bias_add(`conv2d`(X, F, sh, sw, ph, pw, n, c, h, w, k, r, s, filter_channels=fc), B)
    when: used_once(`conv2d`(X, F, sh, sw, ph, pw, n, c, h, w, k, r, s, filter_channels=fc))
    into: "`conv2d_bias_add`(X, B, F, sh, sw, ph, pw, n, c, h, w, k, r, s, filter_channels=fc)"
    exact: false
  "pooling_of_relu{relu}":
    each: {relu: {"": "max(X, 0)", _swapped: "max(0, X)"}}
    tested_on: *image
    match: "`maxpooling`({relu}, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)"
    into: "`relu_maxpooling`(X, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)"
  "pooling_gradient_of_relu{relu}":
    each: {relu: {"": "max(X, 0)", _swapped: "max(0, X)"}}
    tested_on: *image
    match:
      - (X > 0) * `maxpooling_backward`({relu}, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)
      - ({relu} > 0) * `maxpooling_backward`({relu}, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)
      - "`maxpooling_backward`({relu}, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c) * (X > 0)"
      - "`maxpooling_backward`({relu}, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)
        * ({relu} > 0)"
    into: "`relu_maxpooling_backward`(X, D, sh, sw, ph, pw, n, c, h, w, r, s, filters=1, filter_channels=c)"
    exact: false
