"""`RawModule`: NVRTC must accept the source, and g++'s build of it then runs on `threads.cpp`."""

import ctypes
import hashlib
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
from cuda.bindings import nvrtc

from tests.runtime.gpu.double.arrays import Memory

_HERE = Path(__file__).parent
_ADDED_BY_CUPY = ("-ftz=true", "--device-as-default-execution-space")
FOLDER = None  # for what has been compiled; the fixture `cupy` sets it


def compiled_for_device(code, options, architecture="sm_90"):
    """The assembler's report, which has each kernel's registers and spills."""
    _, program = nvrtc.nvrtcCreateProgram(code.encode(), b"kernel.cu", 0, [], [])
    flags = [each.encode() for each in (*options, *_ADDED_BY_CUPY, f"-arch={architecture}", "--ptxas-options=-v")]
    (status,) = nvrtc.nvrtcCompileProgram(program, len(flags), flags)
    log = b" " * nvrtc.nvrtcGetProgramLogSize(program)[1]
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(program)
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS, log.decode()
    return log.decode().rstrip("\0")


def _kept(key, make):
    """The file that `make(path)` writes, made once for each key."""
    path = FOLDER / hashlib.sha256(key.encode()).hexdigest()[:32]
    if not path.exists():
        make(draft := path.with_suffix(f".{os.getpid()}"))
        draft.replace(path)
    return path


def _library(code, *flags, mode=ctypes.RTLD_LOCAL):
    def make(path):
        command = ["g++", "-std=c++17", "-shared", "-fPIC", "-ffp-contract=off", "-pipe", *flags, "-o", path]
        done = subprocess.run([*command, "-xc++", "-"], input=code, text=True, capture_output=True)
        assert done.returncode == 0, done.stderr

    return ctypes.PyDLL(str(_kept(code, make)), mode)  # it keeps the interpreter lock, as there is one device


@cache
def _launch():
    launch = _library((_HERE / "threads.cpp").read_text(), "-O1", mode=ctypes.RTLD_GLOBAL).launch
    launch.restype = ctypes.c_char_p
    return launch


class RawModule:
    def __init__(self, *, code, options):
        report = _kept(
            repr((code, options, nvrtc.nvrtcVersion())),
            lambda path: path.write_text(compiled_for_device(code, options)),
        )
        self.report = report.read_text()
        self._registers = dict(re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", self.report, re.DOTALL))
        exports = "".join(f"EXPORT({name})\n" for name in self._registers)
        _launch()
        self._library = _library((_HERE / "cuda.h").read_text() + code + exports, "-nostdlib", "-fno-gnu-unique")

    def get_function(self, name):
        return RawKernel(self._library, name, int(self._registers[name]))


class RawKernel:
    by_address = {}  # noqa: RUF012

    def __init__(self, library, name, registers):
        self.num_regs, self.kernel, self.ptr = registers, self, id(self)
        self.name, self._entry, letters = name, library[f"entry_{name}"], library[f"letters_{name}"]
        letters.restype = ctypes.c_char_p
        self.letters, self._bytes = letters().decode(), library[f"bytes_{name}"]()
        self.by_address[self.ptr] = self

    def run(self, blocks, values):
        """The driver checks none of this. A struct's letter is a question mark, and its addresses are not checked."""
        assert 0 < blocks < 2**31 and len(values) == self._bytes
        words = np.frombuffer(values, np.int64).tolist()
        reached = [
            (Memory.at(word), letter)
            for word, letter in zip(words, self.letters, strict=False)
            if letter.isupper() and word
        ]
        for memory, letter in reached:
            assert memory.letter in (None, letter.lower()), f"{self.name} takes {self.letters}, not {memory.letter}"
        fault = _launch()(self._entry, values, blocks)
        assert not fault, f"{self.name}: {fault.decode()}"
        assert all(memory.is_intact() for memory, _ in reached), f"{self.name} wrote out of bounds"
