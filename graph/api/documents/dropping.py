"""Dropping lines, so that they are never converted."""

from typing import Annotated

import strawberry

from db.model.confirmations import Drop
from domain.basics import limits
from domain.documents.dropping.by_hand import drop_lines, restore_lines
from graph import ids
from graph.api.documents.documents import DocumentsPayload
from graph.context import Info
from graph.describe import RequestKey, argument, field, filled
from graph.types.batches.confirmations import DropInput, to_drop
from graph.types.batches.submitting import LinePickInput
from graph.types.errors import Answer, answer

Pool = Annotated[
    str | None, argument("The conversion that names the pool. Needed only where the kind has several pools.")
]
_MOST = f"{limits.LINES_IN_PRINT_OR_VOID:,} at most, in documents of one kind."


async def _drop(
    info: Info,
    lines: Annotated[list[LinePickInput], argument(f"A quantity is never cut. {_MOST}")],
    conversion: Pool = None,
    how: Annotated[DropInput | None, argument("What else becomes of it, and why.")] = None,
    request_key: RequestKey = None,
) -> Answer:
    line_ids = ids.row_ids([each.line_id for each in lines])
    picks = [(i, filled(each).get("quantity")) for i, each in zip(line_ids, lines, strict=True)]
    return await answer(info, drop_lines, conversion, picks, to_drop(how) if how else Drop(), request_key)


async def _restore(
    info: Info, line_ids: Annotated[list[strawberry.ID], argument(_MOST)], conversion: Pool = None
) -> Answer:
    return await answer(info, restore_lines, conversion, ids.row_ids(line_ids))


@strawberry.type
class Mutation:
    drop_lines: DocumentsPayload = field(
        "Drops available quantities, all or none, so that they are never converted.", _drop
    )
    restore_lines: DocumentsPayload = field(
        "Makes all that is dropped of these lines pending again, and undoes what else the drops did.",
        _restore,
    )
