"""Reading and writing through DML. `options` is the text of further arguments."""

from pathlib import Path

import numpy as np

import dmlrun

MATRIX = np.array([[1, 2.5, 0], [0, 0, 0], [-7, 1e-5, 123456789.125], [0, 1e10, 0.1]])
# Columns that compress in different ways, as in written_by_systemds/make_compressed.dml.
_ROW = np.arange(1.0, 2901)
GROUPS = np.column_stack(
    [
        _ROW % 2,
        _ROW % 37 + 1,
        0 * _ROW,
        0 * _ROW + 7,
        (_ROW % 50 == 1) * (_ROW % 7),
        (_ROW % 43 == 0) * (_ROW % 5) + 9,
        (_ROW % 290 == 1) * 3,
        (_ROW % 61 == 0) + 8,
    ]
)
AS_FRAME = 'data_type="frame"'


def read(path, options=""):
    return dmlrun.run(f"x = read(path{', ' if options else ''}{options})", {"path": str(path)}, ["x"])["x"]


def write(x, path, options=""):
    dmlrun.run(f"write(x, path{', ' if options else ''}{options})", {"x": x, "path": str(path)})


def saved(content, name="t.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name
