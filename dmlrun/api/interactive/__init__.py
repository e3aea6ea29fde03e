"""DML a piece at a time: at the prompt, and in a notebook's cells."""
