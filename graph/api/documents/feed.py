"""The change feed."""

import datetime as dt
from typing import Annotated

import strawberry

from db.model.codes import EventType
from domain.exchange.feed import FeedPage, read_changes
from graph import lookups
from graph.context import Info
from graph.describe import argument, field
from graph.types.documents.documents import Document
from graph.types.pages import First, check_first


@strawberry.type(description="One thing that happened to one document.")
class DocumentChange:
    type: EventType = field("What happened.")
    created_at: dt.datetime = field("When. Go by the feed's order, not by this.", name="happenedAt")
    document_id: strawberry.ID = field("The document's id.")
    kind: str | None = field("Its kind. Null if a later change has deleted it.")
    number: str | None = field("Its number. Null if a later change has deleted it.")
    company: str = field("The company that it belonged to.")
    branch: str = field("The branch that it belonged to.")
    document: Document | None = field(
        "The document as it is now. Null if it is deleted or has left your scope.",
        lookups.follow(lookups.document, "document_id"),
    )


@strawberry.type(description="One page of the change feed.")
class DocumentChangePage:
    rows: list[DocumentChange] = field("The changes, oldest first.", name="nodes")
    cursor: str = field("Pass it as `after` to go on, now or at any later time.")
    has_more: bool = field("Whether more changes are waiting already.")


async def _changes(
    info: Info,
    first: First = 100,
    after: Annotated[str | None, argument("The cursor of the page before. Left out: the start.")] = None,
    types: Annotated[
        list[EventType] | None, argument("Only these changes. Left out: all. BATCH_FINISHED is refused.")
    ] = None,
) -> FeedPage:
    check_first(first)
    return await read_changes(info.context.db, info.context.reach, first, after, types)


@strawberry.type
class Query:
    document_changes: DocumentChangePage = field(
        "Every change to a document in your scope, in an order that never skips one.", _changes
    )
