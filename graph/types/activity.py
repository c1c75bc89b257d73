"""The activity log."""

import datetime as dt
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from db.activity import histories, lists
from db.model import documents as model
from db.model.activity import Action
from db.model.batches import BatchRow
from db.model.codes import DocumentStatus
from domain.foundation.activity.wording import summary_of
from graph import lookups
from graph.context import Info
from graph.describe import enumeration, field
from graph.types.access import User
from graph.types.pages import After, First, Pages, paged_within

if TYPE_CHECKING:
    from graph.types.batches.batches import Batch
    from graph.types.documents.documents import Document

enumeration(
    Action,
    "What was done.",
    name="ActivityAction",
    DOCUMENT_CREATED="Documents were saved or imported for the first time.",
    DOCUMENT_CHANGED="A save or an import changed documents.",
    DOCUMENT_CANCELLED="Documents were cancelled, other than by a save.",
    DOCUMENT_REOPENED="Cancelled documents were reopened.",
    DOCUMENT_DELETED="A document was deleted.",
    DOCUMENT_HELD="Documents were put on hold.",
    DOCUMENT_RELEASED="Documents were released from a hold.",
    DOCUMENT_MADE="A batch made a document. Only in a document's activity.",
    DOCUMENT_CREDITED="A batch made a credit note. Only in a document's activity.",
    DOCUMENT_REBILLED="What credit notes credit was made pending again.",
    DIFFERENCE_DISMISSED="The billed differences of orders were dismissed.",
    DOCUMENT_VOIDED="Documents were voided.",
    DOCUMENT_POSTED="Another system's id for documents, or its error, was recorded.",
    LINES_DROPPED="Quantities were dropped, by hand or as the rest of a confirmation.",
    LINES_RESTORED="Dropped quantities became pending again.",
    NOTHING_CONFIRMED="A confirmation had only quantities of zero, so it made no document.",
    MAIL_REQUESTED="Someone asked for documents to be e-mailed.",
    MAIL_SENT="The mail server accepted a document. Only in a document's activity.",
    BATCH_SUBMITTED="A user or their schedule submitted a batch, or a part of one.",
    BATCH_PAUSED="A batch was paused.",
    BATCH_RESUMED="A batch was resumed.",
    BATCH_CANCELLED="A batch was cancelled.",
    BATCH_RETRIED="A batch was retried.",
    BATCH_VOIDED="The voiding of a batch's documents began or ended.",
    BATCH_DELETED="A batch was deleted.",
    BATCH_LINE_DELETED="A line was taken out of a batch.",
    STOCK_SET="Stock levels were set.",
    ACCOUNT_SAVED="Accounts were created or changed.",
    ITEM_RATE_SAVED="Item rates were set or removed.",
    EXCHANGE_RATE_SAVED="Exchange rates were set or removed.",
    SCHEDULE_SAVED="A schedule was created or changed.",
    SCHEDULE_DELETED="A schedule was deleted.",
    LAYOUT_SAVED="An import layout was saved.",
    LAYOUT_DELETED="An import layout was deleted.",
    TENANT_SAVED="The tenant was created, or its settings changed.",
    COMPANY_SAVED="A company was created or changed.",
    COMPANY_DELETED="An unused company was deleted.",
    BRANCH_DELETED="An unused branch was deleted.",
    PERIOD_CLOSED="A company's books were closed through a date.",
    PERIOD_REOPENED="Days that were closed were opened again.",
    SERIES_SAVED="A number series was set.",
    CONVERSION_SAVED="A definition was created or changed.",
    KEY_CREATED="An API key was made.",
    KEY_REVOKED="An API key was revoked.",
    USER_BLOCKED="An OIDC user was blocked.",
    USER_UNBLOCKED="An OIDC user was let in again.",
    WEBHOOK_SAVED="A webhook was created or changed, or got a new secret.",
    WEBHOOK_DELETED="A webhook was deleted.",
    WEBHOOK_REDELIVERED="A webhook's deliveries were sent again.",
)


@strawberry.type(description="One thing that was done.")
class Activity:
    id: strawberry.ID = field("Its id.")
    at: dt.datetime = field("When it was done.")
    user: User | None = field(
        "Who did it. Null for the server and its operator.", lookups.follow(lookups.user, "user_id")
    )
    action: Action = field("What was done, for programs.")
    summary: str = field("What was done, for people to read.", lambda root: summary_of(root))
    reason: str | None = field("Why, if they said.")
    company: str | None = field("The company concerned.")
    branch: str | None = field("The branch concerned.")
    batch: Annotated["Batch", strawberry.lazy("graph.types.batches.batches")] | None = field(
        "The batch concerned, unless it is deleted.", lookups.follow(lookups.batch, "batch_id")
    )
    document: Annotated["Document", strawberry.lazy("graph.types.documents.documents")] | None = field(
        "The document whose history has this entry, unless it is deleted.",
        lookups.follow(lookups.document, "document_id"),
    )


def activity_of_document(root: model.Document, info: Info, first: First = 50, after: After = None) -> Pages:
    listing = partial(histories.of_documents, info.context.reach)
    return paged_within(info, "document activity", listing, root.id, first, after)


def activity_of_batch(root: BatchRow, info: Info, first: First = 50, after: After = None) -> Pages:
    listing = partial(lists.of_batches, info.context.reach, info.context.caller.roles)
    return paged_within(info, "batch activity", listing, root.id, first, after)


async def _of_void(root: model.Document, info: Info, attribute: str) -> Any:
    if root.status is not DocumentStatus.VOID:
        return None
    voids = await info.context.children(
        "document_id", root.id, partial(histories.voids, info.context.reach), "voids"
    )
    return next(map(attrgetter(attribute), voids), None)


async def void_reason(root: model.Document, info: Info) -> Any:
    return await _of_void(root, info, "reason")


async def voided_at(root: model.Document, info: Info) -> Any:
    return await _of_void(root, info, "at")


async def voided_by(root: model.Document, info: Info) -> Any:
    user_id = await _of_void(root, info, "user_id")
    return user_id and await lookups.user(info, user_id)
