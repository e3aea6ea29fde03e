import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest

from codegen.spec import ROOT
from dmlrun_runtime.sites.settings import Endpoint, SiteAccess
from tests.snippets import DOCS, PAGES, blocks, programs
from tests.support import ON_SPARK

EXAMPLES = re.findall(r"^\| `(.*?)`", (ROOT / "examples" / "README.md").read_text(encoding="utf-8"), re.MULTILINE)


# These need a stand-in for the GPU, Spark, servers or a copy of the tree, so each has a test of its own.
RUN_ELSEWHERE = ("gpu", "spark", "sites", "adding-an-opcode")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if programs(page) and page.stem not in RUN_ELSEWHERE], ids=lambda page: page.name
)
def test_snippets_run(page, reader):
    for language, text in programs(page):
        getattr(reader, language)(text)


def test_the_dotted_names_that_the_manual_shows_import():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = set(re.findall(r"(?<![\w/.-])dmlrun(?:_runtime|_generated)?(?:\.\w+)+", text))
    assert "dmlrun.run" in names
    for name in names - {"dmlrun.library.NAME"}:  # a placeholder
        if "spark" not in name or find_spec("pyspark"):
            resolve_name(name)


def test_the_extras_that_the_manual_names_exist():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = {extra for group in re.findall(r'"\.\[([\w,]+)\]"', text) for extra in group.split(",")}
    assert extras == project["optional-dependencies"].keys() - {"dev"}


def test_the_file_of_sites_is_read_as_the_page_says(reader, monkeypatch):
    (settings,) = blocks(DOCS / "sites.md", "toml")
    for name, text in {"sites.toml": settings, "north.token": "secret", "north-ca.pem": "trusted"}.items():
        Path(name).write_text(text)
    monkeypatch.setenv("DMLRUN_SITES", "sites.toml")
    access = SiteAccess(Endpoint("north.example.org", 8001))  # this connects to nothing
    assert (access.token, access.certificate, access.tls, access.timeout) == ("secret", "trusted", True, 600)


def test_sites_start_and_serve_as_the_page_says(reader, monkeypatch):
    """But on ports that the system chooses, and each line waits for the one before."""
    page = DOCS / "sites.md"
    (shell,), (script,) = blocks(page, "sh"), blocks(page, "r")
    export, preview, *sites, train = shell.splitlines()
    Path("train.dml").write_text(script)
    shown = reader.sh(preview).stdout
    assert all(line in shown for line in blocks(page, "text")[0].splitlines())
    monkeypatch.setenv("DMLRUN_TOKEN", reader.sh(f"{export}; echo $DMLRUN_TOKEN").stdout.strip())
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
    assert reader.sh(train).stdout.endswith("weights: 30\n")


@pytest.mark.parametrize("command", EXAMPLES)
def test_an_example_learns(command, reader):
    assert float(re.search(r"accuracy: ([\d.]+)%", reader.sh(command).stdout)[1]) > 93


def test_every_example_and_page_is_listed():
    files = {path.name for pattern in ("*.dml", "*.py") for path in (ROOT / "examples").glob(pattern)}
    assert files == {command.rpartition("/")[2] for command in EXAMPLES}
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in DOCS.glob("*.md") if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        text = (page.parent / path if path else page).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.fixture
def extended(tmp_path):
    """Runs a module in a copy of the tree that has the opcodes of the page on adding one, and gives its output."""
    page = DOCS / "adding-an-opcode.md"
    for folder in ("spec", "codegen", "generated", "runtime", "dmlrun", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("conformance"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for at, entries in enumerate(blocks(page, "yaml")):
        (tmp_path / "spec" / f"new{at}.yaml").write_text(f"title: New\n{entries}", encoding="utf-8")
    with (tmp_path / "runtime/dmlrun_runtime/kernels/layout/reorganise.py").open("a") as kernels:
        kernels.write("".join(blocks(page, "py")))
    paths = os.pathsep.join(str(tmp_path / folder) for folder in ("", "generated", "runtime"))

    def python(*arguments):
        command, environment = [sys.executable, "-m", *arguments], os.environ | {"PYTHONPATH": paths}
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    python("codegen")
    return python


def test_an_opcode_is_added_as_the_page_says(extended):
    script = "[top, rest] = cut(seq(-1, 1)); print(toString(softplus(flip(t(rest)))))"
    assert extended("dmlrun", "-s", script) == "1.313 0.693\n\n"
    extended("pytest", "tests/added_aggregate.py", "-k", "not spark")


@ON_SPARK
def test_an_added_aggregate_runs_on_spark(extended):
    assert "1 passed" in extended("pytest", "tests/added_aggregate.py", "-k", "spark")
