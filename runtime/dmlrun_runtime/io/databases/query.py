"""The kernel of `sql`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from dmlrun_runtime.core import passwords
from dmlrun_runtime.core.errors import ArgumentError, DatabaseError, DMLError, KindError, UnavailableError
from dmlrun_runtime.core.extras import install_hint
from dmlrun_runtime.core.text import LONG_MAX, LONG_MIN, scalar_text
from dmlrun_runtime.core.values import Matrix
from dmlrun_runtime.kernels.frames.columns import Column, NumberColumn, column_of
from dmlrun_runtime.kernels.frames.frame import Frame

_ORACLE_QUERY = re.compile(r"(?:[\s(]|--[^\n]*+|/\*.*?\*/)*+(?:select|with)\b", re.IGNORECASE | re.DOTALL)


def run(url: str, user: str, password: str, query: str, data_type: str) -> Matrix | Frame:
    """Runs a query. Unless `data_type` decides, it gives a matrix if all columns hold numbers, or else a frame."""
    names, rows = _fetch(url, user, password, query)
    frame = Frame(map(_column, zip(*rows, strict=True) if rows else [()] * len(names)), names)
    texts = [name for name, column in zip(names, frame.columns, strict=True) if not isinstance(column, NumberColumn)]
    if data_type == "FRAME" or (texts and data_type != "MATRIX"):
        return frame
    if texts:
        raise KindError(f"the query's column {texts[0]} holds text, which a matrix cannot", "ask for a frame")
    return np.column_stack([column.numbers() for column in frame.columns]) if names else np.empty((len(rows), 0))


def _fetch(text: str, user: str, password: str, query: str) -> tuple[list[str], Sequence[Any]]:
    """The transaction is never committed."""
    from sqlalchemy.exc import NoSuchModuleError

    from dmlrun_runtime.io.databases.drivers import engine_for
    from dmlrun_runtime.io.databases.urls import target_of

    target = target_of(text, user, password)
    url = target.url
    if url.get_backend_name() == "oracle" and not _ORACLE_QUERY.match(query):  # it would commit a DROP by itself
        raise _not_a_query()
    doing = "cannot connect to the database"
    try:
        with engine_for(target).connect() as connection:
            doing = "the query failed"
            result = connection.execution_options(no_parameters=True).exec_driver_sql(query)
            if not result.returns_rows:
                raise _not_a_query()
            return list(result.keys()), result.fetchall()
    except (ImportError, NoSuchModuleError) as error:
        if url.drivername == "mssql+mssqlpython":
            problem = "an encrypted connection to SQL Server needs the packages mssql-python and SQLAlchemy 2.1"
            raise UnavailableError(problem, "pymssql, which checks no certificate, serves with encrypt=false") from None
        hint = f"for those of PostgreSQL, MySQL and MariaDB, {install_hint('sql')}"
        driver = getattr(error, "name", None) or url.drivername
        raise UnavailableError(f"this database needs the driver {driver}", hint) from None
    except (DMLError, MemoryError):
        raise
    except Exception as error:  # each driver refuses settings in its own way
        problem = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
    # Raised out here, so that it does not hold the driver's error as its context.
    for secret in filter(None, (*passwords.in_url(text), url.password, password)):
        problem = problem.replace(secret, passwords.MASK)
    raise DatabaseError(f"{doing}: {problem}")


def _not_a_query() -> ArgumentError:
    return ArgumentError("sql needs a query that gives rows", "it is not for changing a database")


def _column(cells: Sequence[Any]) -> Column:
    """Makes a column whose type follows from its values, as SQLite's columns have none. NULL is a missing cell."""
    types = set(map(type, cells)) - {type(None)}
    if types == {bool}:
        return column_of(cells, "BOOLEAN")
    if types == {int} and all(LONG_MIN <= cell <= LONG_MAX for cell in cells if cell):
        return column_of(cells, "INT64")
    if types == {Decimal} and _are_long_integers([cell for cell in cells if cell is not None]):
        return column_of([None if cell is None else int(cell) for cell in cells], "INT64")
    if types <= {int, float, Decimal}:
        return column_of(cells, "FP64")
    return column_of(cells if types == {str} else [None if cell is None else _text(cell) for cell in cells])


def _are_long_integers(numbers: Sequence[Decimal]) -> bool:
    """Whether INT64 holds them all, and FP64 may not, as with ids in a NUMERIC column."""
    fit = all(each.is_finite() and LONG_MIN <= each <= LONG_MAX and each == int(each) for each in numbers)
    return fit and max(map(abs, numbers)) > 2**53


def _text(cell: Any) -> str:
    if isinstance(cell, bytes | memoryview):
        return cell.hex()
    return scalar_text(cell) if isinstance(cell, float) else str(cell)
