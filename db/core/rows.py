"""Typed rows: a dataclass says which columns to select and how to read them."""

from collections.abc import Callable
from dataclasses import is_dataclass
from enum import Enum
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any, get_args, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, FromClause

from db.model.fields import declared


def columns(shape: type[Any], table: FromClause, **computed: ColumnElement[Any]) -> list[ColumnElement[Any]]:
    """A column for each field of `shape`: the one computed under that name, else the table's own."""
    names = (field.name for field in declared(shape))
    return [computed[name].label(name) if name in computed else table.c[name] for name in names]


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
    hints = [get_type_hints(shape)[field.name] for field in declared(shape)]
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


def _parser(hint: Any) -> Callable[[Any], Any]:
    validator = TypeAdapter(hint).validator
    if not any(map(is_dataclass, (hint, *get_args(hint)))):
        return validator.validate_python
    # A frozen value that many rows share is selected as text, so that it is parsed once.
    parse_text = lru_cache(maxsize=1_024)(validator.validate_json)
    return lambda value: parse_text(value) if type(value) is str else validator.validate_python(value)


def _needs_parsing(hint: Any) -> bool:
    """Enumerations arrive as text and dataclasses as JSON. The driver decodes everything else."""
    is_enum = isinstance(hint, type) and issubclass(hint, Enum)
    return is_enum or is_dataclass(hint) or any(map(_needs_parsing, get_args(hint)))
