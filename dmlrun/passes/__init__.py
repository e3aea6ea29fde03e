"""From graphs to a plan: rewrites, hoisting, fusion, scheduling and ownership."""
