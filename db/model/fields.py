"""What a field's annotation says. Its column, its input check and its file format all follow from that."""

from collections.abc import Callable
from dataclasses import MISSING, fields
from decimal import Decimal
from enum import Enum, auto
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic.alias_generators import to_camel

Shape = TypeVar("Shape")


class Form(Enum):
    CODE = auto()
    COUNTRY = auto()
    CURRENCY = auto()
    DAYS = auto()
    EMAIL = auto()
    ENDPOINT = auto()
    LANGUAGE = auto()
    ORDINAL = auto()
    PERCENT = auto()
    QUANTITY = auto()


Code = Annotated[str, Form.CODE]  # a short text that identifies something; a plain str is free text
Country = Annotated[str, Form.COUNTRY]
Currency = Annotated[str, Form.CURRENCY]
Email = Annotated[str, Form.EMAIL]
Endpoint = Annotated[str, Form.ENDPOINT]
Language = Annotated[str, Form.LANGUAGE]
Days = Annotated[int, Form.DAYS]
Ordinal = Annotated[int, Form.ORDINAL]
Percent = Annotated[Decimal, Form.PERCENT]
Quantity = Annotated[Decimal, Form.QUANTITY]  # above zero; a plain Decimal is a price or an amount
Json = dict[str, Any]


class Declared(NamedTuple):
    name: str
    api_name: str
    form: Form | type  # the type, where no Form says more
    type: type
    is_nullable: bool
    is_required: bool


def declared(shape: Any) -> tuple[Declared, ...]:
    """The fields of a dataclass, less the keyword-only ones: those are loaded apart from its row."""
    return _declared(shape)  # as Any, since mypy does not take a class for a hashable key


@cache
def _declared(shape: Any) -> tuple[Declared, ...]:
    hints, found = get_type_hints(shape, include_extras=True), []
    for field in fields(shape):
        hint = hints[field.name]
        is_nullable = get_origin(hint) in (Union, UnionType) and NoneType in get_args(hint)
        hint = get_args(hint)[0] if is_nullable else hint
        type_, form = get_args(hint) if get_origin(hint) is Annotated else [get_origin(hint) or hint] * 2
        is_required = field.default is MISSING and field.default_factory is MISSING
        if not field.kw_only:
            found.append(Declared(field.name, to_camel(field.name), form, type_, is_nullable, is_required))
    return tuple(found)


def values_of(shape: Any) -> Callable[[Any], tuple[Any, ...]]:
    """Reads the fields of `shape` from any value that has them."""
    return _values_of(shape)


@cache
def _values_of(shape: Any) -> Callable[[Any], tuple[Any, ...]]:
    return attrgetter(*(field.name for field in declared(shape)))


def copier(shape: type[Shape], shared: Any) -> Callable[[Any], Shape]:
    """Makes a `shape` from the fields of `shared`, which is that class or one of its bases."""
    read = values_of(shared)
    return lambda value: shape(*read(value))
