"""Shows a plan or a run to the user: explain, drawings, checks and progress."""
