"""Records the body of a `for` loop as launches on the GPU, so that its iterations never wait for each other.

Scalars that follow from the loop's variable stay on the host, where a list of steps computes them for each iteration.
Those that come from matrices stay on the device. Only `hand_over` may be imported before the GPU has started.
"""
