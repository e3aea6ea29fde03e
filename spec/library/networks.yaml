title: Neural networks

functions:
  ffTrain:
    does: Trains a network with one hidden layer.
    oracle: Accuracy on scikit-learn's data sets, and its `LinearRegression` and `log_loss`
    differs: It standardises the data itself, drops 35% of the units and not 65%, and steps by Adam. By default it shuffles, and its rate is 0.01. A seed makes it repeat.
  ffPredict:
    does: Predicts from a model of `ffTrain`.
    oracle: NumPy, and a stored model
    differs: It works for `"logits"`.
  lenetTrain:
    does: Trains a small convolutional network to classify images.
    oracle: Accuracy on held-out digits
    differs: It takes pixels of any scale and images of any size from 4x4, keeps the momentum that it is given, and validates without dropout. A seed makes it repeat.
  lenetPredict:
    does: Predicts from a model of `lenetTrain`.
    oracle: NumPy, and a stored model
  autoencoder_2layer:
    does: Trains an autoencoder with two layers each way.
    oracle: NumPy and finite differences
    differs: The biases are trained. Constant columns and large offsets give no NaN.
  independentSubnetTrain:
    does: Trains disjoint parts of a network in parallel, and merges them.
    oracle: A rate of 0 changes nothing, and accuracy on iris
    differs: A weight that is in no subnet keeps its value, and is not set to 0.
  sherlock:
    does: Trains networks that tell the semantic type of a table's column.
    oracle: Accuracy on held-out rows
    differs: It runs from the package. It standardises and shuffles, drops 30% of the units and not 70%, takes longer steps on few rows, stops once it fits, and prints nothing.
  sherlockPredict:
    does: Predicts from the results of `sherlock`.
    oracle: NumPy, and scikit-learn's metrics
    differs: It runs from the package.
  nn/examples/sherlockNet:
    does: One of the networks of `sherlock`.
    oracle: scikit-learn's metrics
    differs: As `sherlock`.
  nn/networks/alexnet:
    does: AlexNet, with or without batch norms.
    oracle: NumPy and finite differences
    differs: The dropout probability is that of dropping a unit. Scores weigh all rows alike. `train_with_lars` works with batch norms, and decays the weights once and not twice.
  nn/networks/resnet:
    does: The blocks and layers of a residual network.
    oracle: NumPy and finite differences
  nn/networks/resnet_util:
    does: Applies an optimiser to all of a residual network's parameters.
    oracle: The fall of the loss in a small step
  nn/networks/resnet18:
    does: The residual network of 18 layers.
    oracle: Its published number of parameters
  nn/networks/resnet34:
    does: The residual network of 34 layers.
    oracle: Its published number of parameters
  nn/networks/resnet50:
    does: The residual network of 50 layers.
    oracle: Its published number of parameters
  nn/networks/resnet101:
    does: The residual network of 101 layers.
    oracle: Its published number of parameters
  nn/networks/resnet152:
    does: The residual network of 152 layers.
    oracle: Its published number of parameters
