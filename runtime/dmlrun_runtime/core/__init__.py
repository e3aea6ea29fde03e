"""Values, kinds, errors, memory and threads: what every other folder builds on."""
