"""Builds the Strawberry schema, and precomputes what Strawberry would look up again for every value."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING
from typing import Any, NamedTuple

import strawberry
from graphql import (
    GraphQLEnumType,
    GraphQLInputObjectType,
    GraphQLObjectType,
    GraphQLScalarType,
    get_nullable_type,
    is_leaf_type,
    is_nullable_type,
)
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.arguments import InputContext
from strawberry.types.base import StrawberryMaybe
from strawberry.types.scalar import ScalarDefinition

PLAIN_FIELD = "plain-field"  # the key of a PlainField in a field's extensions

_DEFINITION = GraphQLCoreConverter.DEFINITION_BACKREF


class PlainField(NamedTuple):
    """A scalar or enum field that has no resolver."""

    attribute: str
    serialize: Callable[[Any], Any]
    nullable: bool


def build_schema(
    query: type, mutation: type, subscription: type, scalar_map: Mapping[object, ScalarDefinition]
) -> strawberry.Schema:
    schema = strawberry.Schema(query, mutation, subscription, config=StrawberryConfig(scalar_map=scalar_map))
    for type_ in schema._schema.type_map.values():
        if isinstance(type_, GraphQLInputObjectType):
            type_.extensions[_DEFINITION].from_input = _input_builder(type_)
        elif isinstance(type_, GraphQLObjectType) and _DEFINITION in type_.extensions:
            _mark_plain_fields(type_)
    return schema


def _mark_plain_fields(type_: GraphQLObjectType) -> None:
    for field in type_.fields.values():
        definition, leaf = field.extensions[_DEFINITION], get_nullable_type(field.type)
        if definition.is_basic_field and isinstance(leaf, GraphQLScalarType | GraphQLEnumType):
            field.extensions[PLAIN_FIELD] = PlainField(
                definition.python_name, leaf.coerce_output_value, is_nullable_type(field.type)
            )


def _input_builder(type_: GraphQLInputObjectType) -> Callable[[type, Mapping[str, Any], InputContext], Any]:
    """Copies parsed scalars and enums, since converting them again takes 2.3 times the CPU for a big save."""
    attributes, types_to_convert, when_omitted = {}, {}, dict[str, Any]()
    for name, field in type_.fields.items():
        definition = field.extensions[_DEFINITION]
        attributes[name] = definition.python_name
        if isinstance(definition.type, StrawberryMaybe) or not is_leaf_type(get_nullable_type(field.type)):
            types_to_convert[name] = definition.type
        if definition.default_value is MISSING and definition.default_factory is MISSING:
            when_omitted[definition.python_name] = None

    def build(cls: type, given: Mapping[str, Any], context: InputContext) -> Any:
        values = when_omitted.copy()
        for name, value in given.items():
            if name in types_to_convert:
                value = context.convert(value, types_to_convert[name], name)
            values[attributes[name]] = value
        return cls(**values)

    return build
