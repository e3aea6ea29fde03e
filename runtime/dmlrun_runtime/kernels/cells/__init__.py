"""Cell-wise operators."""
