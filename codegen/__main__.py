"""`python -m codegen` rewrites the generated files. With `--check` it fails if any is stale."""

from __future__ import annotations

import argparse
import sys

from codegen.emit import render_all
from codegen.entries import SpecError
from codegen.spec import ROOT, load_spec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    try:
        files = render_all(load_spec())
    except SpecError as error:
        sys.exit(str(error))
    stale = {path: text for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text}
    if check and stale:
        sys.exit(f"stale, so run `make generate`: {', '.join(str(path.relative_to(ROOT)) for path in stale)}")
    for path, text in stale.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
