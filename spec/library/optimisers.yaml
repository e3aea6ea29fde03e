title: Optimisers

functions:
  nn/optim/adagrad:
    does: Divides each step by the root of the summed squares of its gradients.
    oracle: The published rule in NumPy
  nn/optim/adam:
    does: Steps by running means of the gradient and its square.
    oracle: The published rule in NumPy
  nn/optim/adamw:
    does: Adam with decoupled weight decay.
    oracle: The published rule in NumPy
  nn/optim/lars:
    does: Momentum with a rate for each layer, from the norms of its weights and gradient.
    oracle: The published rule in NumPy
  nn/optim/lars_util:
    does: A learning rate that warms up and then decays.
    oracle: The published rule in NumPy
  nn/optim/rmsprop:
    does: Divides each step by a running root mean square of the gradient.
    oracle: The published rule in NumPy
  nn/optim/scaled_gd:
    does: Scaled gradient descent for the two factors of a matrix.
    oracle: The published rule in NumPy
    differs: It takes the paper's step and converges. SystemDS's discards the factors' scale at every step.
  nn/optim/sgd:
    does: A step against the gradient.
    oracle: The published rule in NumPy
  nn/optim/sgd_momentum:
    does: Gradient descent with momentum.
    oracle: The published rule in NumPy
  nn/optim/sgd_nesterov:
    does: Gradient descent with Nesterov's momentum.
    oracle: The published rule in NumPy
  nn/optim/shampoo:
    does: Preconditions a matrix's gradient on both sides.
    oracle: The published rule in SciPy
