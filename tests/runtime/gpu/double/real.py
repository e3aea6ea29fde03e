"""What the installed CuPy says of its own calls. It imports without a device."""

import inspect
import re
from functools import cache, reduce

import cupy
import cupyx
import cupyx.scipy.sparse
from cupy.random import Generator  # noqa: F401 - it loads lazily, which fails once the double is in place

_ROOTS = {"cupy": cupy, "cupyx": cupyx}


@cache
def find(name):
    root, *path = name.split(".")
    return reduce(getattr, path, _ROOTS[root])


@cache
def signature(name):
    """Compiled functions have theirs as the first line of their documentation, with C's types."""
    function = find(name)
    if inspect.isfunction(function) or inspect.isfunction(getattr(function, "__init__", None)):
        return inspect.signature(function)
    text = re.search(r"\((.*?)\)(?: ->.*)?$", function.__doc__.strip().partition("\n")[0])[1].replace("\\", "")
    text = re.sub(r"\b\w+ (?=\w+(=|,|$))", "", re.sub(r"=(\(\)|[^,]+)", "=None", text))
    return inspect.signature(eval(f"lambda {text}: None"))


@cache
def check_call(name, count, keywords):
    """Raises if CuPy lacks it, or it would not take that many arguments and those keywords."""
    signature(name).bind(*[None] * count, **dict.fromkeys(keywords))


@cache
def check_types(ufunc, types):
    """CuPy must have the very loop that NumPy chose, except that it compares all integers as 64-bit ones."""
    wanted = "".join(each.char for each in types[:-1]) + "->" + types[-1].char
    wanted = re.sub("[il]", "q", wanted) if wanted.endswith("?") else wanted
    assert wanted in find(f"cupy.{ufunc}").types, f"cupy.{ufunc} has no loop {wanted}"
