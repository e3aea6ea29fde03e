"""parfor: what its iterations share, the body that workers run, and when workers are worth starting.

A parfor is linked as the plain loop. It times its first iterations and may hand the rest to workers, which only
record their writes and prints. The loop replays those records in order, so the answer is the plain loop's.
"""
