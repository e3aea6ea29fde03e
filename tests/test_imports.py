"""No module imports itself by way of others, inside functions and under TYPE_CHECKING included."""

from graphlib import TopologicalSorter

import grimp


def test_no_module_is_in_an_import_cycle():
    graph = grimp.build_graph("dmlrun", "dmlrun_generated", "dmlrun_runtime", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = [*TopologicalSorter(imports).static_order()]  # a CycleError lists the modules of one
    assert order.index("dmlrun_runtime.banded.graph") < order.index("dmlrun_runtime.spark.back_end")
