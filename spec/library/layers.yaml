title: Layers

functions:
  nn/layers/affine:
    does: A fully connected layer.
    oracle: NumPy and finite differences
  nn/layers/attention:
    does: Scaled dot-product attention of queries over keys and values.
    oracle: NumPy and finite differences
    differs: The softmax is over the keys, not the queries.
  nn/layers/avg_pool2d_builtin:
    does: The mean of each window of an image.
    oracle: NumPy and finite differences
  nn/layers/batch_norm1d:
    does: Standardises each column by the batch's statistics, or by running ones.
    oracle: NumPy and finite differences
  nn/layers/batch_norm2d:
    does: Standardises each channel of images. Its backward pass is that of training.
    oracle: NumPy and finite differences
    differs: The running variance follows the batch's variance, not its mean.
  nn/layers/batch_norm2d_old:
    does: "`batch_norm2d` written without its builtin."
    oracle: NumPy and finite differences
  nn/layers/bert_layer:
    does: An encoder layer of BERT.
    oracle: NumPy and finite differences
    differs: A dropout probability is that of dropping a cell, not of keeping it. An unknown activation is an error.
  nn/layers/bilstm:
    does: An LSTM in each direction, with their outputs side by side.
    oracle: NumPy and finite differences
  nn/layers/conv1d:
    does: A convolution of sequences.
    oracle: NumPy and finite differences
  nn/layers/conv2d:
    does: A convolution of images.
    oracle: NumPy and finite differences
  nn/layers/conv2d_builtin:
    does: The same convolution as `conv2d`.
    oracle: NumPy and finite differences
  nn/layers/conv2d_depthwise:
    does: A convolution in which each channel has its own filters.
    oracle: NumPy and finite differences
  nn/layers/conv2d_transpose:
    does: A transposed convolution, which enlarges images.
    oracle: NumPy and finite differences
  nn/layers/conv2d_transpose_depthwise:
    does: A transposed convolution of each group of channels.
    oracle: NumPy and finite differences
  nn/layers/cross_entropy_loss:
    does: The cross-entropy of probabilities and targets.
    oracle: NumPy and finite differences
  nn/layers/cross_entropy_loss2d:
    does: The mean cross-entropy over the pixels of images.
    oracle: NumPy and finite differences
  nn/layers/dropout:
    does: Keeps each cell with a probability, and divides by it.
    oracle: NumPy, on the mask that it gives
  nn/layers/elu:
    does: The exponential linear unit.
    oracle: NumPy and finite differences
    differs: The slope at 0 is alpha, that of a large input is not NaN, and alpha may be a fraction.
  nn/layers/embedding:
    does: Looks up rows of a dictionary.
    oracle: NumPy and finite differences
  nn/layers/feedForward:
    does: The forward pass of a network like `ffTrain`'s, whose dropout keeps 35% of the units.
    oracle: NumPy
  nn/layers/fm:
    does: A factorisation machine.
    oracle: NumPy and finite differences
    differs: The gradient of every factor is right, also with one factor or feature. No factor starts at 0.
  nn/layers/gelu:
    does: The Gaussian error linear unit, in its tanh form.
    oracle: NumPy and finite differences
  nn/layers/global_avg_pool2d:
    does: The mean of each channel of an image.
    oracle: NumPy and finite differences
  nn/layers/l1_loss:
    does: The absolute error.
    oracle: NumPy and finite differences
  nn/layers/l1_reg:
    does: A penalty on absolute weights.
    oracle: NumPy and finite differences
  nn/layers/l2_loss:
    does: Half the squared error.
    oracle: NumPy and finite differences
  nn/layers/l2_reg:
    does: A penalty on squared weights.
    oracle: NumPy and finite differences
  nn/layers/leaky_relu:
    does: A rectifier with a slope of 0.01 below 0.
    oracle: NumPy and finite differences
  nn/layers/lenetForwardPass:
    does: The forward pass of `lenetTrain`'s network, with every step's output.
    oracle: NumPy
  nn/layers/log_loss:
    does: The binary cross-entropy.
    oracle: NumPy and finite differences
    differs: A prediction of exactly 0 or 1 gives no NaN.
  nn/layers/logcosh_loss:
    does: The logarithm of the hyperbolic cosine of the error.
    oracle: NumPy and finite differences
    differs: An error above 710 does not overflow.
  nn/layers/low_rank_affine:
    does: A fully connected layer whose weights are a product of two factors.
    oracle: NumPy and finite differences
  nn/layers/lrn:
    does: Local response normalisation over neighbouring channels.
    oracle: NumPy and finite differences
  nn/layers/lstm:
    does: A long short-term memory.
    oracle: NumPy and finite differences
    differs: The backward pass also takes a batch that is smaller than the first state.
  nn/layers/lstm_staging:
    does: "`lstm` without caches."
    oracle: NumPy and finite differences
    differs: The backward pass runs.
  nn/layers/max_pool2d:
    does: The largest cell of each window of an image.
    oracle: NumPy and finite differences
    differs: Of cells that tie, only the first gets the gradient.
  nn/layers/max_pool2d_builtin:
    does: The same pooling as `max_pool2d`.
    oracle: NumPy and finite differences
  nn/layers/mbconv:
    does: The inverted residual block of EfficientNet, with a linear gate.
    oracle: NumPy and finite differences
    differs: The last batch norm uses its own parameters, and applies without a skip connection too. All follow the mode, as do the gradients, and the seed fixes every weight.
  nn/layers/multi_attention:
    does: Attention with several heads.
    oracle: NumPy and finite differences
    differs: The dropout probability is that of dropping a weight, not of keeping it.
  nn/layers/relu:
    does: The rectifier.
    oracle: NumPy and finite differences
  nn/layers/rnn:
    does: A simple recurrent layer with tanh.
    oracle: NumPy and finite differences
  nn/layers/scale_shift1d:
    does: A gain and a shift for each column.
    oracle: NumPy and finite differences
  nn/layers/scale_shift2d:
    does: A gain and a shift for each channel.
    oracle: NumPy and finite differences
  nn/layers/selu:
    does: The scaled exponential linear unit.
    oracle: NumPy and finite differences
    differs: A large input gives no NaN.
  nn/layers/sigmoid:
    does: The logistic function.
    oracle: NumPy and finite differences
  nn/layers/silu:
    does: The input times its logistic function.
    oracle: NumPy and finite differences
  nn/layers/softmax:
    does: Turns each row of scores into probabilities.
    oracle: NumPy and finite differences
  nn/layers/softmax2d:
    does: A softmax over the channels of each pixel.
    oracle: NumPy and finite differences
  nn/layers/softmax_cross_entropy_loss:
    does: The cross-entropy of the softmax of scores.
    oracle: NumPy and finite differences
    differs: The loss is not capped at 20.7, and the gradient is right for targets that do not sum to 1.
  nn/layers/tanh:
    does: The hyperbolic tangent.
    oracle: NumPy and finite differences
  nn/layers/upsample2d:
    does: Repeats each pixel.
    oracle: NumPy and finite differences
  nn/util:
    does: Unfolds, pads, transposes and ranks images and tensors.
    oracle: NumPy
