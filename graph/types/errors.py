"""Errors that a caller can act on, as a mutation's payload carries them."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from typing import Any

import strawberry

from db.model.codes import Reason
from domain.basics.errors import Fault, Refusal
from graph.describe import field
from graph.ids import shown


@strawberry.type(description="One thing that is wrong with a request.")
class UserError:
    code: Reason = field("What kind of thing is wrong.")
    message: str = field("What is wrong and what to do, for people to read.")
    path: list[str] | None = field(
        "Where it lies, starting with the argument's name.",
        lambda root: [str(step) for step in root.path] or None,
    )
    document_id: strawberry.ID | None = field("The document concerned.", lambda root: shown(root.document_id))
    line_id: strawberry.ID | None = field("The document line concerned.", lambda root: shown(root.line_id))


@dataclass(frozen=True, slots=True)
class Answer:
    """What every payload is read from."""

    result: Any = None
    errors: Sequence[Fault] = ()


async def answer(use_case: Awaitable[Any], *, result: Any = None) -> Answer:
    """Run a use case. `result` stands in for that of one that returns nothing."""
    try:
        returned = await use_case
    except Refusal as refused:
        return Answer(errors=refused.faults)
    return Answer(returned if result is None else result)


def errors_field() -> Any:
    return field("Why the request was refused. If there are any, nothing was written.")


def part_of_result(description: str, attribute: str) -> Any:
    return field(description, lambda root: root.result and getattr(root.result, attribute))


@strawberry.type(description="The answer to deleting something.")
class DeletePayload:
    result: strawberry.ID | None = field("The id or key of what is now gone.", name="deletedId")
    errors: list[UserError] = errors_field()
