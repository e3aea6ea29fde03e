"""What the iterations of a parfor share, and the body that its workers run."""
