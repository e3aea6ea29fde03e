"""Data-parallel training: workers compute gradients on their shares of the rows, and a server applies them."""
