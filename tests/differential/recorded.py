"""Programs with what SystemDS printed for them, so that the test suite needs no Java."""

import gzip
import json
from pathlib import Path

PATH = Path(__file__).with_name("recorded.json.gz")


def save(answers):
    PATH.write_bytes(gzip.compress(json.dumps(answers).encode(), mtime=0))


def load():
    return json.loads(gzip.decompress(PATH.read_bytes()))
