"""Builds the Strawberry schema with two short cuts, each of which is worth a third of a request or more.

Each is the only way for the values that it covers. `./run bench short-cuts` shows what each is worth.
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING
from typing import Any

import strawberry
from graphql import (
    GraphQLInputObjectType,
    GraphQLObjectType,
    assert_leaf_type,
    get_nullable_type,
    is_leaf_type,
    is_nullable_type,
)
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.scalar import ScalarDefinition

PLAIN_READER = "plain-reader"  # the key in the extensions of a scalar or enum field that has no resolver

_DEFINITION = GraphQLCoreConverter.DEFINITION_BACKREF


def build_schema(
    query: type, mutation: type, subscription: type, scalar_map: Mapping[object, ScalarDefinition]
) -> strawberry.Schema:
    schema = strawberry.Schema(query, mutation, subscription, config=StrawberryConfig(scalar_map=scalar_map))
    for type_ in schema._schema.type_map.values():
        if isinstance(type_, GraphQLInputObjectType):
            _build_while_coercing(type_)
        elif isinstance(type_, GraphQLObjectType) and _DEFINITION in type_.extensions:
            for field in type_.fields.values():
                definition = field.extensions[_DEFINITION]
                if definition.is_basic_field and is_leaf_type(get_nullable_type(field.type)):
                    field.extensions[PLAIN_READER] = _plain_reader(definition.python_name, field.type)
    return schema


def _build_while_coercing(type_: GraphQLInputObjectType) -> None:
    """graphql-core builds each input, since Strawberry's second walk would more than double a large save.

    So an input is a plain dataclass, without `strawberry.Maybe`, and no resolver may change it.
    """
    definition, when_omitted = type_.extensions[_DEFINITION], dict[str, None]()
    for field in type_.fields.values():
        own = field.extensions[_DEFINITION]
        field.out_name = own.python_name
        if is_nullable_type(field.type) and own.default_value is MISSING:
            when_omitted[own.python_name] = None

    def build(value: dict[str, Any]) -> Any:
        built = object.__new__(definition.origin)
        built.__dict__ = when_omitted | value  # Most fields are left out, and the class has their defaults.
        return built

    type_.out_type = build  # type: ignore[method-assign]
    definition.from_input = lambda cls, built, context: built


def _plain_reader(attribute: str, type_: Any) -> Callable[[object], Any]:
    """Reads a row's attribute, since treating it as a resolver adds half to the time of a large page."""
    serialize = assert_leaf_type(get_nullable_type(type_)).coerce_output_value
    is_nullable = is_nullable_type(type_)

    def read(row: object) -> Any:
        value = getattr(row, attribute)
        if value is None and not is_nullable:
            raise TypeError(f"{type(row).__name__}.{attribute} is None, but its field is not nullable.")
        return None if value is None else serialize(value)

    return read
