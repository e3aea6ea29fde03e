"""`map`, and the part of Java that its lambdas are written in."""
