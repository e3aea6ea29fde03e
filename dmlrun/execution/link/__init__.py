"""Links a plan into plain Python functions, so that nothing is looked up or parsed while it runs."""
