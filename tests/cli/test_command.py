import io
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from codegen.spec import ROOT
from dmlrun.cli import main
from dmlrun.cli.config import read_settings
from dmlrun_runtime.core.status import LINE


@pytest.fixture
def command(capsys):
    return lambda *arguments: (main(arguments), *capsys.readouterr())


def test_arguments_take_their_types(command):
    script = "print($n + 1); print($x + 1); print(!$on); print($s + 1); print($2 * 2)"
    flags = ("-nvargs", "n=3", "x=-1e3", "on=TRUE", "s=a=b", "--args", "a", "-2")
    assert command("-s", script, *flags) == (0, "4\n-999.0\nFALSE\na=b1\n-4\n", "")


@pytest.mark.parametrize("flag", ["-stats", "--explain", "-lineage", "-fedStats", "-monitorId", "-monitorId 3"])
def test_a_script_may_follow_a_flag_whose_value_is_optional(flag, command, tmp_path):
    (script := tmp_path / "add.dml").write_text("print($1 + $2)")
    assert command(*flag.split(), str(script), "-args", "-1e3", "-.5")[:2] == (0, "-1000.5\n")


def test_plans_and_statistics_stay_off_standard_output(command):
    status, printed, report = command("-s", "X = seq(1, 3); print(sum(t(X) %*% X))", "-explain", "runtime", "-stats")
    assert (status, printed) == (0, "14.0\n")
    assert "# rewrite gram_matrix" in report
    assert "CP°tsmm°" in report
    assert "1  tsmm" in report
    assert "<script>:1" in report


def test_a_seed_repeats_a_run(command):
    runs = [
        command("-s", "print(sum(rand(rows=3, cols=3)))", *flags) for flags in (["-seed", "1"], ["--seed", "1"], [])
    ]
    assert runs[0] == runs[1] != runs[2]


def test_an_error_shows_its_line_and_its_calls(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.dml").write_text(
        "f = function(Matrix[Double] X) return (Matrix[Double] g) {\n  g = X %*% X\n}\nprint(sum(f(matrix(1, 9, 2))))\n"
    )
    assert command("-f", "train.dml") == (
        1,
        "",
        "train.dml:2:9: error: cannot multiply 9x2 by 9x2: inner sizes 2 and 9 differ\n"
        "  2 |   g = X %*% X\n"
        "    |         ^^^ did you mean t() of the left side?\n"
        "  in f(), called at train.dml:4:11\n",
    )


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["-f", "absent.dml"], "absent.dml"),
        (["-s", "print(1)", "-gpu"], "no GPU"),
        (["-s", "", "-config", "x.xml"], "x.xml"),
    ],
)
def test_what_cannot_run_says_why(command, arguments, phrase):
    status, printed, complaint = command(*arguments)
    assert (status, printed) == (1, "")
    assert phrase in complaint


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ("a.dml -sed 1", "there is no flag -sed; did you mean -seed?"),
        ("-sed=3", "there is no flag -sed; did you mean -seed?"),
        ("a.dml -seed3", "there is no flag -seed3; did you mean -seed?"),
        ("-stat a.dml", "did you mean -stats?"),
        ("-frobnicate", "there is no flag -frobnicate; -help lists them"),
        ("a.dml n=3", "n=3; a script's arguments go after -nvargs or -args"),
        ("a.dml -stats -3", "found '-3'"),
    ],
)
def test_wrong_flags_are_explained(arguments, phrase, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments.split())
    assert phrase in capsys.readouterr().err


def test_a_script_may_be_named_without_a_flag_or_piped(command, tmp_path, monkeypatch):
    (tmp_path / "a.dml").write_text("print($n)")
    assert command(str(tmp_path / "a.dml"), "-nvargs", "n=1") == (0, "1\n", "")
    assert command("-nvargs", "n=b.dml", str(tmp_path / "a.dml")) == (0, "b.dml\n", "")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"if (FALSE) print(1)\nelse print(2)\n")))
    assert command() == (0, "2\n", "")
    assert command("-nvargs", "n=1")[:2] == (1, "")  # nothing is left to read


def test_help_and_version(command, capsys):
    assert command("--version") == (0, f"dmlrun {version('dmlrun')}\n", "")
    with pytest.raises(SystemExit, match="0"):
        main(["-help"])
    listed = set(re.findall(r"^  (-[\w-]+)", capsys.readouterr().out, re.MULTILINE))
    manual = set(re.findall(r"`-?(-\w[\w-]*)", (ROOT / "docs" / "command.md").read_text(encoding="utf-8")))
    assert "-nvargs" in listed
    assert listed - manual == set()


def settings(folder, **values):
    lines = (f"<sysds.{name}>{value}</sysds.{name}>" for name, value in values.items())
    (folder / "c.xml").write_text(f"<root>{''.join(lines).replace('_', '.')}</root>")
    return folder / "c.xml"


def test_what_does_not_apply_is_named_once_unless_quiet(command, tmp_path, monkeypatch):
    monkeypatch.setattr(LINE, "quiet", False)
    flags = ("-s", "print(1)", "-debug", "-config", str(settings(tmp_path, scratch="x", optlevel=2)))
    assert command(*flags) == (
        0,
        "1\n",
        "dmlrun: these settings do not apply, and are ignored: -debug, sysds.scratch\n",
    )
    assert command(*flags, "--quiet") == (0, "1\n", "")


def test_settings_that_can_apply_do(command, tmp_path):
    flags = ("-s", "X = seq(1, 3); print(sum(t(X) %*% X))", "-explain", "-config")
    assert "# rewrite" not in command(*flags, str(settings(tmp_path, optlevel=0)))[2]
    assert "sysds.optlevel must be a level" in command(*flags, str(settings(tmp_path, optlevel="high")))[2]
    path = settings(
        tmp_path, gpu_availableGPUs="1-3", local_spark="true", local_spark_number_threads=3, localtmpdir="t"
    )
    wanted = {"CUDA_VISIBLE_DEVICES": "1,2,3", "MASTER": "local[3]", "SPARK_LOCAL_DIRS": "t", "DMLRUN_SCRATCH": "t"}
    assert read_settings(path).environment == wanted


def test_serial_operations_hold_kernels_and_every_blas_to_one_thread(tmp_path):
    code = f"""
from dmlrun.cli import main
main(["-s", "", "-config", {str(settings(tmp_path, cp_parallel_ops="false"))!r}])
import scipy.linalg, threadpoolctl, dmlrun_runtime.core.parallel as parallel
print({{parallel.cores(), *(each["num_threads"] for each in threadpoolctl.threadpool_info())}})
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "{1}\n"


def test_a_small_script_loads_numpy_alone():
    script = "X = rand(rows=9, cols=3, seed=1); print(sum(solve(t(X) %*% X, t(X) %*% exp(X[,1]))))"
    code = f"import sys; from dmlrun.cli import main; main(['-s', {script!r}]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scipy", "pandas", "pyarrow", "llvmlite", "yaml", "jinja2", "graphviz"} & set(loaded)
