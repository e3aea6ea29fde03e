"""The forms of a program: syntax tree, graph and plan, and the facts that follow from the spec about each."""
