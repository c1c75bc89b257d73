"""The short cuts for inputs and plain fields must answer exactly as Strawberry does."""

import enum
import json

import pytest
import strawberry
from graphql import (
    GraphQLInputObjectType,
    GraphQLObjectType,
    Undefined,
    get_named_type,
    is_input_object_type,
    is_required_input_field,
)
from strawberry.types.base import StrawberryMaybe

from graph.schema import schema
from graph.transport.errors import InvalidOperation
from graph.transport.execution.operations import Operations
from graph.transport.execution.schema import build_schema
from graph.transport.messages import Params
from tests.transport.sample_api import Mutation, Subscription, User


def make_query():
    """New classes each time, since building a schema changes their definitions."""

    @strawberry.enum
    class Colour(enum.Enum):
        RED = "red"

    @strawberry.input
    class Part:
        unit_price: int
        colour: Colour = Colour.RED

    @strawberry.input
    class Whole:
        no_default: str | None
        parts: list[Part] | None = None
        part: Part | None = None
        tags: list[str] = strawberry.field(default_factory=list)
        from_: int | None = strawberry.field(name="from", default=strawberry.UNSET)

    @strawberry.type
    class Row:
        id: strawberry.ID = 7
        colour: Colour = Colour.RED
        left_out: str | None = None
        too_large: int | None = 2**40
        missing: int = None
        unreadable: str | None

    @strawberry.type
    class Query:
        @strawberry.field
        def show(self, whole: Whole) -> str | None:
            return repr(whole)

        @strawberry.field
        def row(self) -> Row | None:
            made = Row(unreadable=None)
            del made.unreadable
            return made

    return Query


SHOW = "query($whole: Whole!) { show(whole: $whole) }"
WITHIN_LITERAL = "query($whole: Part = {unitPrice: 1}) { show(whole: {parts: [$whole, {unitPrice: 3}]}) }"


@pytest.mark.parametrize(
    ("query", "whole", "error_code"),
    [
        (SHOW, {}, None),
        (SHOW, {"noDefault": "a", "from": None, "parts": None}, None),
        (SHOW, {"parts": [{"unitPrice": 1}], "part": {"unitPrice": 2, "colour": "RED"}, "tags": "a"}, None),
        (SHOW, {"parts": [{"unitPrice": 1}, {"unitPrice": 2.0, "colour": "RED"}], "tags": ["a"]}, None),
        (WITHIN_LITERAL, {"unitPrice": 2}, None),
        (WITHIN_LITERAL, None, "INVALID_INPUT"),
        ('{ show(whole: {from: 3, noDefault: "a", parts: {unitPrice: 1}}) }', None, None),
        ("{ row { __typename id renamed: colour leftOut } }", None, None),
        ("{ row { id tooLarge } }", None, "INTERNAL"),
        ("{ row { id missing } }", None, "INTERNAL"),
        ("{ row { id unreadable } }", None, "INTERNAL"),
    ],
)
async def test_a_built_schema_answers_as_a_stock_one(query, whole, error_code):
    expected = await strawberry.Schema(make_query()).execute(query, {"whole": whole})
    operations = Operations(build_schema(make_query(), Mutation, Subscription, {}), lambda caller: None)
    operation = await operations.prepare(User("1", "all"), Params(query, {"whole": whole}, None))
    result = json.loads(await operations.run(operation))

    assert result["data"] == expected.data
    assert [(error["path"], error["extensions"]["code"]) for error in result.get("errors", [])] == [
        (error.path, error_code) for error in expected.errors or []
    ]


@pytest.mark.parametrize(
    "part",
    [
        {},
        None,
        [],
        "a",
        {"unitPrice": None},
        {"unitPrice": "1"},
        {"unitPrice": 1, "colour": "red"},
        {"unitPrice": 1, "size": 1},
        {"unitPrice": [1]},
    ],
)
async def test_a_built_schema_refuses_the_variables_that_a_stock_one_does(part):
    variables = {"whole": {"parts": [{"unitPrice": 1}, part]}}
    expected = await strawberry.Schema(make_query()).execute(SHOW, variables)
    operations = Operations(build_schema(make_query(), Mutation, Subscription, {}), lambda caller: None)

    with pytest.raises(InvalidOperation) as refused:
        await operations.prepare(User("1", "all"), Params(SHOW, variables, None))

    assert [error.message for error in refused.value.errors] == [error.message for error in expected.errors]


def types_of_the_api(kind):
    return [each for each in schema._schema.type_map.values() if isinstance(each, kind)]


def test_each_input_of_the_api_is_built_as_its_class_would_build_it():
    for type_ in types_of_the_api(GraphQLInputObjectType):
        definition = type_.extensions["strawberry-definition"]
        fields = type_.fields.values()
        always = [f for f in fields if is_required_input_field(f) or f.default_value is not Undefined]
        for present in (always, fields):
            values = {field.out_name: object() for field in present}
            built, stock = type_.out_type(values), definition.origin(**values)
            assert built == stock
            # Resolvers read an input with `vars`, which does not see the class's defaults.
            assert all(getattr(stock, name) is strawberry.UNSET for name in vars(stock).keys() - vars(built))
        assert not definition.is_one_of and not hasattr(definition.origin, "__post_init__")
        assert not any(isinstance(field.type, StrawberryMaybe) for field in definition.fields)


def test_no_default_of_the_api_is_an_input_since_it_would_not_be_built():
    fields = [field for each in types_of_the_api(GraphQLObjectType) for field in each.fields.values()]
    values = [argument for field in fields for argument in field.args.values()]
    values += [field for each in types_of_the_api(GraphQLInputObjectType) for field in each.fields.values()]
    inputs = [each for each in values if is_input_object_type(get_named_type(each.type))]

    assert inputs and all(each.default_value in (Undefined, None) for each in inputs)
