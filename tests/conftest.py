import os
import shutil
import signal
import tempfile
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from dmlrun_runtime.disk import settings as disk_settings
from dmlrun_runtime.jit.loop import JitPolicy
from dmlrun_runtime.spark import context
from dmlrun_runtime.spark import settings as spark_settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job and its children ignore Ctrl-C, with which some tests stop an endless loop.
signal.signal(signal.SIGINT, signal.default_int_handler)

_cache = tempfile.TemporaryDirectory(prefix="dmlrun-tests-")
os.environ["DMLRUN_CACHE_DIR"] = _cache.name
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # here, so that Spark's executors have it too


@pytest.fixture(params=["never", "always"], ids=["numpy", "native"])
def either_tier(request, monkeypatch):
    """Runs a test with native loops off, and again with them on at any size."""
    monkeypatch.setattr(JitPolicy, "mode", request.param)


@pytest.fixture
def reader(tmp_path, monkeypatch):
    from tests.snippets import Reader

    with Reader(tmp_path, monkeypatch) as reader:
        yield reader


@pytest.fixture(autouse=True)
def spark_only_where_it_is_meant(request, monkeypatch):
    """Tests in the group "spark" share one session. For the others it has no room, whatever the machine's disks."""
    if not any(mark.args == ("spark",) for mark in request.node.iter_markers("xdist_group")):
        monkeypatch.setattr(spark_settings, "room", lambda: 0.0)
        monkeypatch.setattr(spark_settings, "_active", lambda: None)  # that group may have run in this process
        monkeypatch.setattr(context, "active", lambda: pytest.fail("this test has started Spark by accident"))
        return
    if not (find_spec("pyspark") and shutil.which("java")) and not os.environ.get("CI"):
        pytest.skip("this needs Java 17 and the extra spark")
    for name in ("PYSPARK_SUBMIT_ARGS", "PYSPARK_PYTHON", "SPARK_CONF_DIR", "SPARK_HOME", "SPARK_LOCAL_DIRS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MASTER", "local[3]")


@pytest.fixture
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DMLRUN_SCRATCH", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.fixture(autouse=True)
def disk_only_where_it_is_meant(request, monkeypatch):
    """For a test that has no `scratch_folder` the disk has no room, whatever the machine's."""
    if "scratch_folder" not in request.fixturenames:
        monkeypatch.setattr(disk_settings, "room", lambda: 0.0)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
