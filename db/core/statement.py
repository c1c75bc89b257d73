"""Statements with named parameters and typed rows, compiled once and run as prepared statements."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from decimal import Decimal
from functools import cache, lru_cache
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar, get_args, get_type_hints

import orjson
from sqlalchemy.dialects.postgresql import asyncpg
from sqlalchemy.sql import ClauseElement

from db.core.rows import reader
from db.model.fields import Json, declared, values_of

Row = TypeVar("Row", covariant=True)
Shape = TypeVar("Shape")

_DIALECT = asyncpg.dialect()  # type: ignore[no-untyped-call]
_SQL_TYPES = {int: "bigint", bool: "boolean", Decimal: "numeric", dt.date: "date", dt.datetime: "timestamptz"}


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
        arguments += _arrays(*value) if type(value) is Rows else [value]
    return Statement(_numbered(text, shapes), arguments, tuple)


def _arrays(shape: Any, rows: Sequence[Any]) -> list[Any]:
    types = _column_types(shape).values()
    tuples = map(values_of(shape), rows) if is_dataclass(shape) else rows
    columns = zip(*tuples, strict=True) if rows else [()] * len(types)
    return [_array(type_, column) for type_, column in zip(types, columns, strict=True)]


def _array(type_: str, column: Sequence[Any]) -> Any:
    if column and column[0] is None and column.count(None) == len(column):
        return None  # unnest fills it with nulls, and nothing has to be encoded or parsed
    if type_ == "text":
        return column
    if type_ == "jsonb":  # as texts, since the driver would take a list for a further dimension
        return [None if value is None else orjson.dumps(value, default=str).decode() for value in column]
    # Several times as fast as the driver's encoding. Without free text, a JSON array needs no escaping.
    return f"{{{orjson.dumps(column, default=str).decode()[1:-1]}}}"


@cache
def _column_types(shape: Any) -> dict[str, str]:
    if is_dataclass(shape):
        types = {field.name: field.type for field in declared(shape)}
    else:
        types = {
            name: dict if hint == Json else (get_args(hint) or (hint,))[0]
            for name, hint in get_type_hints(shape).items()
        }
    return {
        name: "text" if issubclass(type_, str) else _SQL_TYPES.get(type_, "jsonb")
        for name, type_ in types.items()
    }


def _cast(type_: str) -> str:
    return f"text::{type_}[]" if type_ in _SQL_TYPES.values() else f"text[]::{type_}[]"


@cache
def _numbered(text: str, shapes: tuple[tuple[str, Any], ...]) -> str:
    places = {}
    numbers = count(1)
    for name, shape in shapes:
        if shape is None:
            places[name] = f"${next(numbers)}"
        else:
            types = _column_types(shape)
            # In the select list, unnest streams. As a table it would first copy each array to a store.
            each = (
                f"unnest(${next(numbers)}::{_cast(type_)}) as {column}" for column, type_ in types.items()
            )
            places[name] = f"(select {', '.join(each)})"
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


def together(main: Statement[Shape], *others: Statement[Any]) -> Statement[Shape]:
    """Several writes as one statement, and so one round trip. None of them sees what the others write."""
    if not others:
        return main
    parts = (*others, main)
    text = _joined(tuple((part.text, len(part.arguments)) for part in parts))
    return Statement(text, [argument for part in parts for argument in part.arguments], main.read)


@lru_cache(maxsize=512)
def _joined(parts: tuple[tuple[str, int], ...]) -> str:
    texts = []
    offset = 0
    for text, argument_count in parts:
        texts.append(_shifted(text, offset))
        offset += argument_count
    *others, main = texts
    return f"with {', '.join(f'write_{n} as ({text})' for n, text in enumerate(others))} {main}"


def _shifted(text: str, offset: int) -> str:
    return re.sub(r"\$(\d+)", lambda match: f"${int(match[1]) + offset}", text)
