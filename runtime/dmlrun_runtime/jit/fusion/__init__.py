"""One pass over the rows of dense matrices that does the work of several operations, on all cores.

The rows go in blocks that fit the cache. Stages run over each block in turn and hand their values on in small
buffers, so no intermediate result ever has the full size.
"""
