"""Events, as the change feed gives them."""

import datetime as dt

import strawberry

from db.model.codes import EventType
from graph import lookups
from graph.describe import field
from graph.types.documents.documents import Document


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
