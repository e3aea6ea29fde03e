"""A federated site: the process that `dmlrun -w` starts."""
