"""Runs the blocks of a page of the manual in order, as its reader would."""

import contextlib
import doctest
import io
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from codegen.spec import ROOT
from dmlrun.api.interactive.workspace import Workspace
from dmlrun.cli import main
from dmlrun_runtime.state.placement import Places
from dmlrun_runtime.state.session import Session
from tests.support import ipython

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples" / "README.md", *sorted(DOCS.rglob("*.md"))]
# These would set up the tests again. .ci/install runs the lines of `pip`, and test_make.py says where `make` runs.
SETTING_UP = re.compile(r"^(make|pip) .*\n", re.MULTILINE)


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [text for each, text in blocks_of(page) if each == language]


def programs(page):
    """Its blocks, without those that show output."""
    return [(language, text) for language, text in blocks_of(page) if language != "text"]


class Reader(contextlib.ExitStack):
    """It has a method for each language, and a folder with the examples and the `dmlrun` command."""

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self._monkeypatch = monkeypatch
        self._names = {}
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "bin").mkdir()
        for name, start in (("python", ""), ("dmlrun", "-m dmlrun")):
            (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {start} "$@"\n')
            (folder / "bin" / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder / "bin"), prepend=os.pathsep)
        monkeypatch.setenv("XDG_STATE_HOME", str(folder))
        monkeypatch.chdir(folder)

    def python(self, text):
        exec(compile(text, "snippet", "exec"), self._names)

    def pycon(self, text):
        test = doctest.DocTestParser().get_doctest(text, self._names, "snippet", None, 0)
        assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
        self._names = test.globs

    def sh(self, text):
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", SETTING_UP.sub("", text)], capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result

    def ipython(self, text):
        self._shell.run_cell(text).raise_error()

    def console(self, text):
        """A session at the prompt, which must give the same transcript."""
        typed = re.findall(r"^(?:dml|\.\.\.)> (.*)", text, re.MULTILINE)

        def type_line(prompt):
            if not typed:
                raise EOFError
            print(prompt + typed[0])
            return typed.pop(0)

        with self._monkeypatch.context() as patch, contextlib.redirect_stdout(io.StringIO()) as screen:
            patch.setattr("builtins.input", type_line)
            patch.setattr(sys.stdin, "isatty", lambda: True)
            assert main([]) == 0
        assert screen.getvalue().partition("\n")[2].strip() == text.strip()

    def r(self, text):
        """DML. One that names a server is only compiled here, and test_postgresql.py runs it."""
        cell = self._workspace.compile(text)
        if "://" in text:
            assert "jdbc:postgresql://" in text, "no test starts this kind of server"
        else:
            self._workspace.run(cell, Session(1, Places()))

    @cached_property
    def _shell(self):
        return self.enter_context(ipython())

    @cached_property
    def _workspace(self):
        """With the variables and files that the snippets take as given."""
        draw = np.random.default_rng(1).random
        shapes = {"X": (40, 3), "y": (40, 1), "w": (3, 1), "W": (3, 2), "b": (1, 2), "dout": (40, 2)}
        Path("data").mkdir()
        Path("data/x.csv").write_text("a,b\n1,2\n")
        pd.DataFrame({"name": ["a"]}).to_parquet("people.parquet")
        with contextlib.closing(sqlite3.connect("shop.db")) as shop:
            shop.executescript("CREATE TABLE sales (price, amount); INSERT INTO sales VALUES (1.5, 2)")
        variables = {name: draw(shape) for name, shape in shapes.items()} | {"bins": np.full(3, 4)}
        return Workspace(variables, {"password": "none"})
