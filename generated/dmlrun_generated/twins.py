# Generated from spec/ by `make generate`. Do not edit.
"""For each kernel, the functions that stand in for it on other back ends."""

TWINS: dict[str, dict[str, str]] = {}

# These take a value as it is, wherever it lives.
ANYWHERE: frozenset[str] = frozenset(
    [
        "dmlrun_runtime.kernels.calls.defer",
        "dmlrun_runtime.kernels.calls.evaluate",
        "dmlrun_runtime.kernels.lineage.trace",
        "dmlrun_runtime.kernels.lists.append",
        "dmlrun_runtime.kernels.lists.make",
        "dmlrun_runtime.kernels.lists.make_named",
        "dmlrun_runtime.kernels.lists.read",
        "dmlrun_runtime.kernels.lists.remove",
        "dmlrun_runtime.kernels.lists.to_list",
        "dmlrun_runtime.kernels.lists.to_matrix",
        "dmlrun_runtime.kernels.lists.write",
        "dmlrun_runtime.kernels.sizes.cols",
        "dmlrun_runtime.kernels.sizes.length",
        "dmlrun_runtime.kernels.sizes.rows",
        "dmlrun_runtime.kernels.variables.identity",
        "dmlrun_runtime.kernels.variables.identity_matrix",
    ]
)

# Their result may not fit in memory though their inputs do. It is then made on Spark.
GROWING: frozenset[str] = frozenset([])
