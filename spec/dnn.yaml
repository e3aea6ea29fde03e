title: Neural network layers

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

opcodes:
  - {opcode: "conv2d", type: Dnn, layout: Convolution, exec: [CP, SPARK, GPU]}
  - {opcode: "conv2d_bias_add", type: Dnn, layout: BiasedConvolution, exec: [CP, SPARK, GPU]}
  - {opcode: "conv2d_backward_filter", type: Dnn, layout: Convolution, exec: [CP, GPU]}
  - {opcode: "conv2d_backward_data", type: Dnn, layout: Convolution, exec: [CP, GPU]}
  - {opcode: "maxpooling", type: Dnn, layout: Pooling, exec: [CP, SPARK, GPU]}
  - {opcode: "avgpooling", type: Dnn, layout: Pooling, exec: [CP, GPU]}
  - {opcode: "relu_maxpooling", type: Dnn, layout: Pooling, exec: [CP, SPARK]}
  - {opcode: "maxpooling_backward", type: Dnn, layout: Convolution, exec: [CP, GPU]}
  - {opcode: "avgpooling_backward", type: Dnn, layout: Convolution, exec: [CP, GPU]}
  - {opcode: "relu_maxpooling_backward", type: Dnn, layout: Convolution}
  - {opcode: "relu_backward", type: Dnn, layout: DnnBinary, exec: [CP, GPU]}
  - {opcode: "bias_add", type: Dnn, layout: DnnBinary, exec: [CP, SPARK@3.4, GPU]}
  - {opcode: "bias_multiply", type: Dnn, layout: DnnBinary, exec: [CP, GPU]}
  - {opcode: "batch_norm2d", type: Dnn, layout: BatchNorm, exec: [CP, GPU]}
  - {opcode: "batch_norm2d_backward", type: Dnn, layout: BatchNormBackward, exec: [CP, GPU]}
  - {opcode: "batch_norm2d_test", type: Dnn, layout: BatchNormTest, exec: [GPU]}
  - {opcode: "batch_norm2d_train", type: Dnn, layout: BatchNormTrain, exec: [GPU]}
  - {opcode: "lstm", type: Dnn, layout: Lstm, exec: [CP@3.4, GPU]}
  - {opcode: "lstm_backward", type: Dnn, layout: LstmBackward, exec: [CP@3.4, GPU]}
  - {opcode: "channel_sums", type: Dnn, layout: ChannelSums, exec: [GPU]}
  - {opcode: "update_nesterov_x", type: Dnn, layout: Nesterov, exec: [GPU]}
  - {opcode: "softmax", type: BuiltinUnary, layout: Unary, exec: [GPU]}
