"""The kernels' twins for federated values. Each checks shapes here, so a step that waits cannot fail for them."""
