"""The workloads in the tools that a user could pick instead.

Sizes and steps match NAME.dml. The random data differs, so only the times are comparable.
"""

from pathlib import Path


def has_version(peer: str, workload: str) -> bool:
    """Found without importing the peer's package."""
    return f"\ndef {workload}(" in Path(__file__).with_name(f"{peer}.py").read_text()
