"""Files that the executors read and write. Every machine must see them at the same path."""
