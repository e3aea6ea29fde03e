"""The inner steps of k-means, Gaussian mixtures and t-SNE."""
