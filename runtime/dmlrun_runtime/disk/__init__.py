"""This machine's disk as the place for bands, and its cores as their runner. The algebra is in `banded`."""
