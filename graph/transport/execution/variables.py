"""Coerces sound lists and input objects four times as fast as graphql-core, which matters for a large save.

It only ever accepts. Anything else is left to graphql-core, which knows every rule and words every error.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from graphql import (
    DocumentNode,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLSchema,
    OperationDefinitionNode,
    Undefined,
    is_required_input_field,
)
from graphql.execution.get_variable_signature import get_variable_signature
from graphql.execution.values import VariableValues, VariableValueSource
from graphql.utilities.coerce_input_value import coerce_default_value

Coercer = Callable[[Any], Any]


def coerce_bulky(
    schema: GraphQLSchema,
    document: DocumentNode,
    operation: OperationDefinitionNode,
    given: Mapping[str, Any],
) -> tuple[DocumentNode, VariableValues]:
    """The document with only the other variables declared, and the values of those that are done."""
    values, others = VariableValues({}, {}), []
    for definition in operation.variable_definitions or ():
        name = definition.variable.name.value
        if type(value := given.get(name)) in (list, dict):
            signature: Any = get_variable_signature(schema, definition)
            with suppress(Exception):
                values.coerced[name] = _coercer(signature.type)(value)
                values.sources[name] = VariableValueSource(signature, value)
                continue
        others.append(definition)
    if not values.coerced:
        return document, values
    rest = replace(operation, variable_definitions=tuple(others))
    definitions = tuple(rest if each is operation else each for each in document.definitions)
    return replace(document, definitions=definitions), values


def _coercer(type_: Any) -> Coercer:
    is_required = isinstance(type_, GraphQLNonNull)
    inner = type_.of_type if is_required else type_
    if isinstance(inner, GraphQLList):
        coerce = _list_coercer(_coercer(inner.of_type))
    elif isinstance(inner, GraphQLInputObjectType):
        coerce = _object_coercer(inner)
    else:
        coerce = inner.coerce_input_value
    return lambda value: coerce(value) if value is not None else _refuse() if is_required else None


def _list_coercer(coerce: Coercer) -> Coercer:
    return lambda value: list(map(coerce, value)) if type(value) is list else _refuse()


@cache
def _object_coercer(type_: GraphQLInputObjectType) -> Coercer:
    fields = type_.fields
    if type_.is_one_of or any(field.out_name for field in fields.values()):
        _refuse()
    coercers = {name: _coercer(field.type) for name, field in fields.items()}
    required = {name for name, field in fields.items() if is_required_input_field(field)}
    defaults = {name: coerce_default_value(field) for name, field in fields.items()}
    defaults = {name: value for name, value in defaults.items() if value is not Undefined}

    def coerce(given: dict[str, Any]) -> Any:
        if not given.keys() >= required:
            _refuse()
        return type_.out_type(defaults | {name: coercers[name](value) for name, value in given.items()})

    return coerce


def _refuse() -> None:
    """Hands the whole variable back to graphql-core."""
    raise ValueError
