"""spec/library lists the whole library, and each function that it lists is tested."""

import re
from pathlib import Path

import pytest

import dmlrun
from dmlrun.frontend import library
from dmlrun.frontend.modules import Modules
from dmlrun.ir import tree
from dmlrun_generated.builtins import BUILTINS
from dmlrun_runtime.core.errors import Source
from tests.support import SPEC

OWN = sorted(library._own_scripts())


@pytest.mark.skipif(not library.is_installed(), reason="needs the library extra")
def test_every_function_and_module_has_one_oracle():
    folders = ("builtin", "nn", "nn/layers", "nn/optim", "nn/networks")
    files = {f"{folder}/{name}" for folder in folders for name in library.names_in(folder)}
    unloadable = {"builtin/xdummy1.dml", "builtin/xdummy2.dml"}  # fixtures of SystemDS's own tests
    listed = [each.path for family in SPEC.library for each in family.functions]
    assert sorted(path for path in listed if path.rpartition("/")[0] in folders) == sorted(files - unloadable)


def test_our_own_functions_run_without_systemds(monkeypatch):
    monkeypatch.setattr(library, "_scripts", dict)
    script = "X = seq(1, 40); y = 2 * X; r = auc(X > 20, lmPredict(X, lm(X, y, verbose=FALSE)))"
    assert dmlrun.run(script, outputs=["r"])["r"] == 1


@pytest.mark.parametrize("family", SPEC.library, ids=lambda family: family.name)
def test_each_function_is_named_by_the_tests_of_its_family(family):
    words = set(re.findall(r"\w+", Path(__file__).with_name(f"test_{family.name}.py").read_text(encoding="utf-8")))
    assert [each.name for each in family.functions if each.name.rpartition("/")[2] not in words] == []


@pytest.mark.parametrize("path", OWN)
def test_our_own_functions_use_none_of_systemds(path):
    script = Modules(Source("<test>", "")).file(path, library_first=True).script
    statements = [each for function in script.functions.values() for each in tree.statements(function.body)]
    expressions = [node for each in statements for root in tree.expressions_of(each) for node in tree.walk(root)]
    calls = {node.name for node in expressions if isinstance(node, tree.Call) and node.namespace is None}
    needed = [f"builtin/{name}.dml" for name in calls - script.functions.keys() - BUILTINS.keys() - {"exists"}]
    assert [
        each for each in [*needed, *(each.file for each in script.imports.values())] if not library.is_own(each)
    ] == []
