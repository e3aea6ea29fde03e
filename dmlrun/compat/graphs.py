"""Computes a node of the `systemds` package's graph."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from systemds.operator import MultiReturn, OperationNode
from systemds.script_building import DMLScript

from dmlrun.execution.link.failures import deep_recursion
from dmlrun_runtime.core import locks


def compute(node: OperationNode, verbose: bool = False, lineage: bool = False) -> Any:
    context = node.sds_context
    script = _script_for(node)
    if verbose:
        print(f"SCRIPT:\n{script.dml_script}")
    outcome = context._execute(script, lineage)
    for line in context.get_stdout() if verbose else ():
        print(line)
    values = [*outcome.values.values()]
    result = values if isinstance(node, MultiReturn) else next(iter(values), None)
    if not lineage:
        return result
    node._lineage_trace = outcome.lineage
    return result, outcome.lineage


def lineage_trace(node: OperationNode) -> Any:
    if node._lineage_trace is None:
        node._lineage_trace = node.sds_context._execute(_script_for(node), True).lineage
    return node._lineage_trace


def _script_for(root: OperationNode) -> DMLScript:
    """Writes a node's script. No node keeps a name, or a later script would take it to be defined already."""
    script = DMLScript(root.sds_context)
    with locks.linking, deep_recursion():  # nodes hold their variables' names meanwhile
        try:
            script.build_code(root)
        finally:
            for node in _nodes(root):
                node.dml_name = ""
    root._script = script
    return script


def _nodes(root: OperationNode) -> Iterator[OperationNode]:
    """Yields each node of a graph once, with the unused results of a call that has several."""
    pending, seen = [root], {id(root)}
    while pending:
        yield (node := pending.pop())
        results = node if isinstance(node, MultiReturn) else ()
        for other in (*node.unnamed_input_nodes, *node.named_input_nodes.values(), node._source_node, *results):
            if isinstance(other, OperationNode) and id(other) not in seen:
                seen.add(id(other))
                pending.append(other)
