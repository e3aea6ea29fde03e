"""Decision trees, forests and boosting: one grower on histograms, and one traversal."""
