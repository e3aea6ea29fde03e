"""Cuts a program down to the few lines that show a difference."""

import re


def shrunk(script, still_differs):
    lines = script.splitlines()
    for _ in range(2):
        for start in reversed(range(len(lines))):
            for candidate in _without(lines, start):
                if still_differs("\n".join(candidate)):
                    lines = candidate
                    break
    return "\n".join(lines)


def _without(lines, start):
    """Leaves out the statement that starts there, or only the control flow around its body."""
    if start >= len(lines) or re.fullmatch(r" *(}|(k\d+) = \2 \+ 1)", lines[start]):  # a loop must still end
        return
    end = start
    if lines[start].endswith("{"):
        end = lines.index(re.match(" *", lines[start])[0] + "}", start)
    yield lines[:start] + lines[end + 1 :]
    if end > start and "function" not in lines[start]:
        yield [*lines[:start], *(line[2:] for line in lines[start + 1 : end]), *lines[end + 1 :]]
