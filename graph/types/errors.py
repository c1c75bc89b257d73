"""Errors that a caller can act on, as a mutation's payload carries them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec

import strawberry

from db.core.database import Database
from db.core.errors import Outdated
from db.model.codes import Reason
from domain.basics.errors import Fault, Refusal
from domain.foundation.access.caller import Caller
from graph.context import Info
from graph.describe import field
from graph.ids import shown

Rest = ParamSpec("Rest")
UseCase = Callable[Concatenate[Database, Caller, Rest], Awaitable[Any]]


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


async def answer(info: Info, use_case: UseCase[Rest], /, *args: Rest.args, **kwargs: Rest.kwargs) -> Answer:
    """Runs a use case for the caller."""
    try:
        return Answer(await use_case(info.context.db, info.context.caller, *args, **kwargs))
    except Refusal as refused:
        return Answer(errors=refused.faults)
    except Outdated as outdated:
        return Answer(errors=[Fault(Reason.VERSION_CHANGED, str(outdated))])


async def answer_with(
    result: object, info: Info, use_case: UseCase[Rest], /, *args: Rest.args, **kwargs: Rest.kwargs
) -> Answer:
    """`result` stands in for that of a use case that returns nothing."""
    answered = await answer(info, use_case, *args, **kwargs)
    return answered if answered.errors else Answer(result)


@strawberry.type
class Payload:
    errors: list[UserError] = field("Why the request was refused. If there are any, nothing was written.")


def part_of_result(description: str, attribute: str) -> Any:
    return field(description, lambda root: root.result and getattr(root.result, attribute))


@strawberry.type(description="The answer to deleting something.")
class DeletePayload(Payload):
    result: strawberry.ID | None = field("The id or key of what is now gone.", name="deletedId")
