"""Kernels that move, pick or count cells without computing with them."""
