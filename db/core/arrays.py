"""Sending many rows in one statement, as one array for each column."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, get_args, get_type_hints

import orjson

from db.core.errors import UnstorableText
from db.model.documents import Party
from db.model.fields import Json, declared, values_of

_SQL_TYPES = {int: "bigint", bool: "boolean", Decimal: "numeric", dt.date: "date", dt.datetime: "timestamptz"}
_ESCAPE = re.compile(r"\\(?:u....|.)")


def as_table(shape: Any, parameter_numbers: Iterator[int]) -> str:
    # In the select list, unnest streams. As a table it would first copy each array to a store.
    columns = (
        f"unnest(${next(parameter_numbers)}::{'text[]' if type_ == 'jsonb' else 'text'}::{type_}[]) as {name}"
        for name, type_ in _column_types(shape).items()
    )
    return f"(select {', '.join(columns)})"


def as_arguments(shape: Any, rows: Sequence[Any]) -> list[Any]:
    types = _column_types(shape).values()
    tuples = map(values_of(shape), rows) if is_dataclass(shape) else rows
    columns = zip(*tuples, strict=True) if rows else [()] * len(types)
    try:
        return [_array(type_, column) for type_, column in zip(types, columns, strict=True)]
    except orjson.JSONEncodeError as error:
        raise UnstorableText from error


def _array(type_: str, column: Sequence[Any]) -> Any:
    if column and column[0] is None and column.count(None) == len(column):
        return None  # unnest fills it with nulls, and nothing has to be encoded or parsed
    if type_ == "jsonb":  # as texts, since the driver would take a list for a further dimension
        return [None if value is None else _json(value) for value in column]
    # Several times as fast as the driver's encoding. The two notations differ only in brackets and escapes.
    elements = orjson.dumps(column, default=str).decode()[1:-1]
    return f"{{{_ESCAPE.sub(_escaped_for_array, elements)}}}"


def _json(value: Any) -> str:
    return _party_json(value) if isinstance(value, Party) else orjson.dumps(value, default=str).decode()


@lru_cache(maxsize=1_024)
def _party_json(party: Party) -> str:
    """Many rows have the same one. Its empty fields, which are most, are left out."""
    given = {field.name: getattr(party, field.name) for field in declared(type(party))}
    return orjson.dumps({name: value for name, value in given.items() if value is not None}).decode()


def _escaped_for_array(escape: re.Match[str]) -> str:
    character: str = orjson.loads(f'"{escape[0]}"')
    return f"\\{character}"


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
