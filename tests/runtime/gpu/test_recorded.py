"""SystemDS's recorded results, with everything on the GPU that can be."""

import pytest

from tests.conformance import test_instructions, test_scripts
from tests.conformance.test_instructions import by_opcode
from tests.runtime.gpu.support import MODE

SCRIPTS = [case for case in test_scripts.CASES if MODE or not case.id.startswith("library/")]
pytestmark = pytest.mark.usefixtures("forced")


@pytest.mark.parametrize("sparse", [False, True], ids=["dense", "sparse"])
@pytest.mark.parametrize(("dialect", "vectors"), by_opcode("execute-2.0") + by_opcode("execute-3.4"))
def test_vectors(dialect, vectors, sparse, capsys):
    test_instructions.test_execute(dialect, vectors, sparse, capsys)


@pytest.mark.parametrize("script", SCRIPTS)
def test_script(script, tmp_path, monkeypatch, capsys):
    test_scripts.test_script(script, tmp_path, monkeypatch, capsys)
