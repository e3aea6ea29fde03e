"""DML to a plan: syntax tree, then a graph for each block, then rewrites and fusion, then instructions."""
