"""The Python interface. `dmlrun` exports its public names."""
