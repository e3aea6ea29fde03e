"""Recurrences along a series: linear filters, tridiagonal systems and risk sets."""
