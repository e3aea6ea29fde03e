"""A site that runs only the scripts that its owner allows."""
