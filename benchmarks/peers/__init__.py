"""The workloads in the tools that a user could pick instead.

Sizes and steps match NAME.dml. The random data differs, so only the times are comparable.
"""
