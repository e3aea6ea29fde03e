"""The hint for a part of dmlrun that is not installed."""


def install_hint(extra: str) -> str:
    """dmlrun is installed from its source, and not by name from an index, so the command needs that folder."""
    return f'in a clone of dmlrun, run pip install ".[{extra}]"'
