"""The change feed."""

from typing import Annotated

import strawberry

from db.model.codes import EventType
from domain.exchange.feed import FeedPage, read_changes
from graph.context import Info
from graph.describe import argument, field
from graph.types.documents.events import DocumentChangePage
from graph.types.pages import First, check_first


async def _changes(
    info: Info,
    first: First = 100,
    after: Annotated[str | None, argument("The cursor of the page before. Left out: the start.")] = None,
    types: Annotated[list[EventType] | None, argument("Only these changes. Left out: all.")] = None,
) -> FeedPage:
    check_first(first)
    return await read_changes(info.context.db, info.context.reach, first, after, types)


@strawberry.type
class Query:
    document_changes: DocumentChangePage = field(
        "Every change to a document in your scope, in an order that never skips one.", _changes
    )
