"""The mails that carry documents."""

import datetime as dt
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from db.model.batches import BatchRow
from db.model.documents import Document as DocumentRow
from db.outbox import mail_lists, mail_server
from db.outbox.attempts import DeliveryStatus
from domain.basics import address_lists
from graph import lookups
from graph.context import Info
from graph.describe import argument, field
from graph.routes.mails import ATTACHMENT_PATH, MESSAGE_PATH
from graph.types.pages import After, First, Pages, paged_within

if TYPE_CHECKING:
    from graph.types.documents.documents import Document


def _url(path: str) -> Any:
    return lambda root: path.format(id=root.id) if root.handovers else None


# The server's own words may name another tenant's buyer.
_OUTAGE = "It waits because an earlier mail could not be sent. It is tried after a pause."


async def _pause(root: mail_lists.MailRow, info: Info) -> mail_server.Pause | None:
    if root.status is not DeliveryStatus.PENDING:
        return None
    pause: mail_server.Pause | None = await info.context.row(
        "mail pause", mail_server.ROW_ID, mail_server.present_pause
    )
    return pause


async def _error(root: mail_lists.MailRow, info: Info) -> str | None:
    return root.error or (_OUTAGE if await _pause(root, info) else None)


async def _next_attempt_at(root: mail_lists.MailRow, info: Info) -> dt.datetime | None:
    pause = await _pause(root, info)
    return max(root.next_attempt_at, pause.until) if pause and root.next_attempt_at else root.next_attempt_at


def _recipients(root: mail_lists.MailRow) -> list[str]:
    return address_lists.split(root.recipient or root.chosen_recipients)


@strawberry.type(description="One sending of a document by e-mail.")
class Mail:
    id: strawberry.ID = field("Its id.")
    document: Annotated["Document", strawberry.lazy("graph.types.documents.documents")] = field(
        "What it carries.", lookups.follow(lookups.document, "document_id")
    )
    status: DeliveryStatus = field("Where it stands.")
    recipient: str | None = field("Its To header. Null until it is written.")
    recipients: list[str] = field(
        "Each address. Empty until it is written, unless they were chosen.", _recipients
    )
    message_id: str | None = field("Its Message-ID, the same in every attempt. Null until it is written.")
    error: str | None = field("Why the last attempt failed, or that all mail is paused.", _error)
    attempt_count: int = field("Attempts since it was last asked for.")
    next_attempt_at: dt.datetime | None = field("When the next attempt is due.", _next_attempt_at)
    created_at: dt.datetime = field("When it was first asked for.")
    sent_at: dt.datetime | None = field("When the mail server accepted it.")
    url: str | None = field(
        "The whole message, byte for byte. Null unless it was sent, or may have been.", _url(MESSAGE_PATH)
    )
    attachment_url: str | None = field(
        "The document in that message, in its own format.", _url(ATTACHMENT_PATH)
    )


@strawberry.type(description="A batch's documents, by how their latest mail stands.")
class MailCounts:
    sent: int = field("Accepted by the mail server.")
    waiting: int = field("Being sent, or waiting for their next attempt.")
    failed: int = field("No longer tried. Asking again retries them.")


async def sent_at(root: DocumentRow, info: Info) -> dt.datetime | None:
    last: mail_lists.LastSent | None = await info.context.row("last sent", root.id, mail_lists.last_sent)
    return last.sent_at if last else None


async def latest_mail(root: DocumentRow, info: Info) -> Any:
    return next(iter(await info.context.children("document_id", root.id, mail_lists.latest, "mail")), None)


def mails_of_document(root: DocumentRow, info: Info, first: First = 50, after: After = None) -> Pages:
    return paged_within(info, "document mails", mail_lists.of_document, root.id, first, after)


def mail_counts(root: BatchRow, info: Info) -> Any:
    return info.context.row("mail counts", root.id, mail_lists.counts)


def mails_of_batch(
    root: BatchRow,
    info: Info,
    status: Annotated[DeliveryStatus | None, argument("Only those that stand so.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    listing = partial(mail_lists.of_batch, status)
    return paged_within(info, ("batch mails", status), listing, root.id, first, after)
