"""Operators on weights `w` and the product `p` of two factors, `u %*% t(v)`, which is never built whole."""
