"""Damaged scripts and instructions give our own errors, and never a Python exception."""

import pytest

from tests.limits import mutants


@pytest.mark.parametrize(("maker", "count"), [(mutants.script, 100), (mutants.call, 1000), (mutants.instruction, 1000)])
def test_only_our_errors_escape(maker, count, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [found for seed in range(count) if (found := mutants.escape(maker, seed))] == []
