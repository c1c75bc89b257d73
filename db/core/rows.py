"""Typed rows: a dataclass says which columns to select and how to read them."""

from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, FromClause, Text, cast

from db.model.fields import declared


def columns(shape: Any, table: FromClause, **computed: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    """A column for each field of `shape`: the one computed under that name, else the table's own."""
    chosen: list[ColumnElement[Any]] = []
    for name, hint in _hints(shape).items():
        column = computed[name] if name in computed else table.c[name]
        if _holds_dataclass(hint):  # parsed straight from the text, and not by way of dicts
            column = cast(column, Text)
        chosen.append(column if column is table.c.get(name) else column.label(name))
    return chosen


def names(shape: type[Any]) -> str:
    """The fields of `shape` as a column list, for plain SQL."""
    return ", ".join(field.name for field in declared(shape))


@cache
def assignments(shape: Any, source: str) -> str:
    """Sets each column of `shape` but the id from the table `source`, for plain SQL."""
    return ", ".join(
        f"{field.name} = {source}.{field.name}" for field in declared(shape) if field.name != "id"
    )


def reader(shape: Any) -> Callable[[Any], Any]:
    return _reader(shape)  # as Any, since mypy does not take a generic class for a hashable key


@cache
def _reader(shape: Any) -> Callable[[Any], Any]:
    build: Any = shape
    if hasattr(shape, "_make"):
        return lambda record: build._make(record)
    if not is_dataclass(shape):
        return (lambda record: build(record[0])) if _needs_parsing(shape) else itemgetter(0)
    hints = _hints(build).values()
    parsers = [(position, _parser(hint)) for position, hint in enumerate(hints) if _needs_parsing(hint)]
    if not parsers:
        return lambda record: build(*record)

    def read(record: Any) -> Any:
        values = list(record)
        for position, parse in parsers:
            if values[position] is not None:
                values[position] = parse(values[position])
        return build(*values)

    return read


@cache
def _hints(shape: Any) -> dict[str, Any]:
    hints = get_type_hints(shape)
    return {field.name: hints[field.name] for field in declared(shape)}


def _parser(hint: Any) -> Callable[[Any], Any]:
    validator = TypeAdapter(hint).validator
    if not _holds_dataclass(hint):
        return validator.validate_python
    parse_text: Callable[[str], Any] = validator.validate_json
    if _is_frozen(hint):  # then the many rows that have the same one can share it
        parse_text = lru_cache(maxsize=1_024)(parse_text)
    return lambda value: parse_text(value) if type(value) is str else validator.validate_python(value)


def _holds_dataclass(hint: Any) -> bool:
    return is_dataclass(hint) or any(map(_holds_dataclass, get_args(hint)))


def _is_frozen(hint: Any) -> bool:
    if hasattr(hint, "__dataclass_params__"):
        return bool(hint.__dataclass_params__.frozen) and all(map(_is_frozen, get_type_hints(hint).values()))
    return (get_origin(hint) or hint) not in (list, dict, set) and all(map(_is_frozen, get_args(hint)))


def _needs_parsing(hint: Any) -> bool:
    """Enumerations arrive as text and dataclasses as JSON. The driver decodes everything else."""
    is_enum = isinstance(hint, type) and issubclass(hint, Enum)
    return is_enum or is_dataclass(hint) or any(map(_needs_parsing, get_args(hint)))
