"""Short ways to give every part of the schema its description."""

from collections.abc import Callable, Collection
from enum import Enum
from operator import attrgetter
from typing import Annotated, Any

import strawberry
from strawberry.types.enum import StrawberryEnumDefinition

argument = strawberry.argument

EXPECTED = "The values that you saw, of the fields that you rely on. If one has changed, nothing is saved."


def field(description: str, resolver: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Its type is its annotation in the class. A resolver returns rows, and `root` is the parent row."""
    made: Any = strawberry.field(description=description, **options)
    return made(resolver) if resolver else made


def read(path: str) -> Callable[..., Any]:
    """A resolver for an attribute of the row, such as "buyer.name"."""
    get = attrgetter(path)
    return lambda root: get(root)


def optional(description: str, **options: Any) -> Any:
    """An input field that may be left out. Read such an input with `given` or `filled`."""
    return field(description, default=strawberry.UNSET, **options)


def enumeration(values: type[Enum], description: str, *, name: str | None = None, **each: str) -> None:
    """Publish an enumeration of `db` or `domain`, with a description for each of its values."""
    published: Any = strawberry.enum(values, name=name, description=description)
    definition: StrawberryEnumDefinition = published.__strawberry_definition__
    for value in definition.values:
        value.description = each[value.name]


def given(input_: object, *, without: Collection[str] = ()) -> dict[str, Any]:
    """The fields of an input that the caller gave, null or not."""
    return {
        k: value for k, value in vars(input_).items() if value is not strawberry.UNSET and k not in without
    }


def filled(input_: object, **converted: Any) -> dict[str, Any]:
    """The fields of an input that have a value, with some of them replaced."""
    values = {k: v for k, v in vars(input_).items() if v is not strawberry.UNSET and v is not None}
    return values | converted if converted else values


CompanyCode = Annotated[str, argument("The company's code.")]
RequestKey = Annotated[
    str | None, argument("A random text of your own. With the same one, a repeated call does nothing twice.")
]
