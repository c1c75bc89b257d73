"""Statements with named parameters and typed rows, compiled once and run as prepared statements."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, literal_column
from sqlalchemy.dialects.postgresql import asyncpg
from sqlalchemy.sql import ClauseElement

from db.core import arrays
from db.core.rows import names, reader

Row = TypeVar("Row", covariant=True)
Shape = TypeVar("Shape")

PROVISOS_HOLD = "true /* provisos */"  # a condition that `together` fills in

_DIALECT = asyncpg.dialect()  # type: ignore[no-untyped-call]


@dataclass(slots=True)
class Statement(Generic[Row]):
    """SQL with its arguments, ready for a session to run."""

    text: str
    arguments: list[Any]
    read: Callable[[Any], Row]

    def returning(self, shape: type[Shape]) -> "Statement[Shape]":
        """Read each result as `shape`: a dataclass with a field per column, or the one column's type."""
        return Statement(self.text, self.arguments, reader(shape))


class Rows(NamedTuple):
    """Named tuples or dataclasses that a statement reads as a table. They travel as one array per column."""

    shape: type[Any]
    rows: Sequence[Any]


def sql(text: str, /, **values: Any) -> Statement[Any]:
    """A statement from SQL in which `$name` stands for a value, or for a table if the value is `Rows`."""
    shapes: Any = tuple(
        (name, value.shape if type(value) is Rows else None) for name, value in values.items()
    )
    arguments: list[Any] = []
    for value in values.values():
        arguments += arrays.as_arguments(*value) if type(value) is Rows else [value]
    return Statement(_numbered(text, shapes), arguments, tuple)


def rows_from(shape: type[Shape], rest: str, /, **values: Any) -> Statement[Shape]:
    """Selects a column for each field of `shape`. `rest` is the SQL that follows "from"."""
    return sql(f"select {names(shape)} from {rest}", **values).returning(shape)


@cache
def _numbered(text: str, shapes: tuple[tuple[str, Any], ...]) -> str:
    places = {}
    numbers = count(1)
    for name, shape in shapes:
        places[name] = f"${next(numbers)}" if shape is None else arrays.as_table(shape, numbers)
    return re.sub(r"\$([a-z_]+)", lambda match: places[match[1]], text)


class Compiled:
    """A SQLAlchemy Core statement, compiled. Call it with the values of its named parameters."""

    def __init__(self, clause: ClauseElement) -> None:
        compiled: Any = clause.compile(dialect=_DIALECT)
        self._text = str(compiled)
        self._names = compiled.positiontup
        self._fixed = {name: value for name, value in compiled.params.items() if value is not None}

    def __call__(self, **values: Any) -> Statement[Any]:
        given = self._fixed | values
        return Statement(self._text, [given[name] for name in self._names], tuple)


def written_out(columns: Sequence[ColumnElement[Any]]) -> ColumnElement[Any]:
    """Columns without parameters as one piece of SQL, for a query that is compiled for each request."""
    return literal_column(", ".join(str(column.compile(dialect=_DIALECT)) for column in columns))


class Proviso(NamedTuple):
    """Holds if the statement, which may write, returns so many rows whose column `holds` is true.

    An update tests in its `returning`, since its `where` would refuse a row before waiting for its change.
    """

    statement: Statement[Any]
    rows: int


def together(
    main: Statement[Shape], *others: Statement[Any], provided: Sequence[Proviso] = ()
) -> Statement[Shape]:
    """Several writes as one statement, and so one round trip. None of them sees what the others write.

    The provisos run in their order, before any write that tests `PROVISOS_HOLD`. Roll back if one fails.
    """
    if not others and not provided:
        return main
    parts = (*(each.statement for each in provided), *others, main)
    text = _joined(tuple((part.text, len(part.arguments)) for part in parts), len(provided))
    arguments = [argument for part in parts for argument in part.arguments]
    return Statement(text, arguments + [each.rows for each in provided], main.read)


@lru_cache(maxsize=512)
def _joined(parts: tuple[tuple[str, int], ...], proviso_count: int) -> str:
    texts = []
    offset = 0
    for text, argument_count in parts:
        texts.append(_shifted(text, offset))
        offset += argument_count
    *others, main = texts
    named = [f"write_{n} as ({text})" for n, text in enumerate(others)]
    if not proviso_count:
        return f"with {', '.join(named)} {main}"
    tests = (
        f"(select count(*) from write_{n} where holds) = ${offset + n + 1}" for n in range(proviso_count)
    )
    named.insert(proviso_count, f"provisos as materialized (select {' and '.join(tests)})")
    return f"with {', '.join(named)} {main}".replace(PROVISOS_HOLD, "(table provisos)")


def _shifted(text: str, offset: int) -> str:
    return re.sub(r"\$(\d+)", lambda match: f"${int(match[1]) + offset}", text)
