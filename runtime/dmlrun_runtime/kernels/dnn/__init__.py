"""Neural network layers. A row of a matrix is one image, stored by channel, then row, then column."""
