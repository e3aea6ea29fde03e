"""Runs scripts on the real SystemDS, from the jars of the installed `systemds` package. It needs Java 17."""

import re
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

FLAGS = ["--add-modules=jdk.incubator.vector", "-Dfile.encoding=UTF-8", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
NOISE = re.compile(r"^(SystemDS Statistics:\nTotal execution time:.*\n+|\d\d/\d\d/\d\d .*\n)", re.M)


@contextmanager
def started():
    """Gives a function from a script to what it prints. After an error, the last line starts with FAILED."""
    home = Path(find_spec("systemds").origin).parent
    command = ["java", *FLAGS, "-cp", f"{home}/SystemDS.jar:{home}/lib/*", Path(__file__).with_name("Batch.java")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder, text=True, **pipes) as java:

        def answer(script, optimise=True):
            if not optimise:  # then SystemDS has no eval
                script = re.sub(r"eval\('(\w+)', list\((.*)\)\)", r"\1(\2)", script)
            print(optimise, script, sep="\0", end="\0", file=java.stdin, flush=True)
            lines = []
            while (line := java.stdout.readline()) != "\0\n":
                if not line:
                    raise RuntimeError("Java has stopped. Is it version 17 or later?")
                lines.append(line)
            return NOISE.sub("", "".join(lines))

        yield answer
