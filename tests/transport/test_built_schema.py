"""The short cuts for inputs and plain fields must answer exactly as Strawberry does."""

import enum
import json

import pytest
import strawberry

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
        nullable: strawberry.Maybe[str | None]
        strict: strawberry.Maybe[int]

    @strawberry.type
    class Row:
        id: strawberry.ID = 7
        colour: Colour = Colour.RED
        left_out: str | None = None
        too_large: int | None = 2**40
        missing: int = None

    @strawberry.type
    class Query:
        @strawberry.field
        def show(self, whole: Whole) -> str | None:
            return repr(whole)

        @strawberry.field
        def row(self) -> Row | None:
            return Row()

    return Query


SHOW = "query($whole: Whole!) { show(whole: $whole) }"


@pytest.mark.parametrize(
    ("query", "whole", "error_code"),
    [
        (SHOW, {}, None),
        (SHOW, {"noDefault": "a", "from": None, "nullable": None, "strict": 1, "parts": None}, None),
        (SHOW, {"parts": [{"unitPrice": 1}], "part": {"unitPrice": 2, "colour": "RED"}, "tags": "a"}, None),
        (SHOW, {"parts": [{"unitPrice": 1}, {"unitPrice": 2.0, "colour": "RED"}], "tags": ["a"]}, None),
        (SHOW, {"strict": None}, "INVALID_INPUT"),
        ('{ show(whole: {from: 3, nullable: "a", parts: {unitPrice: 1}}) }', None, None),
        ("{ row { __typename id renamed: colour leftOut } }", None, None),
        ("{ row { id tooLarge } }", None, "INTERNAL"),
        ("{ row { id missing } }", None, "INTERNAL"),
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
