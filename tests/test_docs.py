import os
import re
import shutil
import subprocess
import sys

import pytest

from codegen.spec import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_snippets_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([\w./-]+\.md|LICENSE)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_an_opcode_is_added_as_the_page_says(tmp_path):
    page = ROOT / "docs" / "adding-an-opcode.md"
    for folder in ("spec", "codegen", "generated", "runtime", "dmlrun"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for at, entries in enumerate(blocks(page, "yaml")):
        (tmp_path / "spec" / f"new{at}.yaml").write_text(f"title: New\n{entries}", encoding="utf-8")
    with (tmp_path / "runtime/dmlrun_runtime/kernels/reorganise.py").open("a") as kernels:
        kernels.write(blocks(page, "py")[0])
    paths = os.pathsep.join(str(tmp_path / folder) for folder in ("", "generated", "runtime"))

    def python(*arguments):
        command, environment = [sys.executable, "-m", *arguments], os.environ | {"PYTHONPATH": paths}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True).stdout

    python("codegen")
    assert python("dmlrun", "-s", "print(toString(softplus(flip(t(seq(0, 1))))))") == "1.313 0.693\n\n"
