"""Federated sites: values that stay with their owners, and the coordinator's way to compute with them."""
