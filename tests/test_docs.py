import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from codegen.spec import ROOT
from tests import snippets
from tests.support import ON_SPARK

PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "examples" / "README.md",
    *sorted((ROOT / "docs").rglob("*.md")),
]
EXAMPLES = re.findall(r"^\| `(.*?)`", (ROOT / "examples" / "README.md").read_text(encoding="utf-8"), re.MULTILINE)


def blocks(page, language):
    return [text for each, text in snippets.blocks_of(page) if each == language]


@pytest.fixture
def reader(tmp_path, monkeypatch):
    with snippets.Reader(tmp_path, monkeypatch) as reader:
        yield reader


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[ON_SPARK] * (page.stem == "spark"), id=page.name)
        for page in PAGES
        if snippets.runnable(page)
    ],
)
def test_snippets_run(page, reader):
    for language, text in snippets.runnable(page):
        getattr(reader, language)(text)


def test_sites_start_and_serve_as_the_page_says(reader, monkeypatch):
    """But on ports that the system chooses, and each line waits for the one before."""
    page = ROOT / "docs" / "sites.md"
    (shell,), (script,) = blocks(page, "sh"), blocks(page, "r")
    export, *sites, train = shell.splitlines()
    monkeypatch.setenv("DMLRUN_TOKEN", reader.sh(f"{export}; echo $DMLRUN_TOKEN").strip())
    rows = Path("examples/data/breast_cancer.csv").read_text().splitlines(keepends=True)
    for line, patients in zip(sites, (rows[:300], rows[300:]), strict=True):
        port, root = re.search(r"-w (\d+) --root (\w+)", line).groups()
        Path(root).mkdir()
        Path(root, "patients.csv").write_text("".join(patients))
        command = line.removesuffix("&").replace(port, "0").split()
        site = reader.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        reader.callback(site.terminate)
        script = script.replace(f"localhost:{port}", re.search(r"listening on ([\d.:]+)", site.stderr.readline())[1])
    Path("train.dml").write_text(f'{script}print("weights: " + nrow(w))')
    assert reader.sh(train).endswith("weights: 30\n")


@pytest.mark.parametrize("command", EXAMPLES)
def test_an_example_learns(command, reader):
    assert float(re.search(r"accuracy: ([\d.]+)%", reader.sh(command))[1]) > 93


def test_every_example_and_page_is_listed():
    files = {path.name for pattern in ("*.dml", "*.py") for path in (ROOT / "examples").glob(pattern)}
    assert files == {command.rpartition("/")[2] for command in EXAMPLES}
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"(docs/{page.name})" not in readme] == []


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
