"""Values, kernels and files: the hand-written code that generated tables and linked plans call."""
