"""Reading mails. Where a query takes no reach, its caller has been shown the documents or batches."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import and_, any_, select

from db.core import scope
from db.core.paging import Listing
from db.core.plans import looked_up
from db.core.rows import columns
from db.core.statement import Compiled, Statement, rows_from, sql
from db.model.access import Reach
from db.model.codes import DocumentStatus
from db.outbox.attempts import DeliveryStatus
from db.tables import documents, mails


@dataclass(slots=True)
class MailRow:
    id: int
    document_id: int
    status: DeliveryStatus
    recipient: str | None
    message_id: str | None
    handovers: int
    attempt_count: int
    next_attempt_at: dt.datetime | None
    error: str | None
    created_at: dt.datetime
    sent_at: dt.datetime | None
    chosen_recipients: str | None


_ROWS = select(*columns(MailRow, mails))


_sent = select(mails.c.id).where(looked_up(mails.c.document_id, documents.c.id), mails.c.sent_at.is_not(None))
IS_UNSENT = and_(
    documents.c.batch_id.is_not(None), documents.c.status != DocumentStatus.VOID, ~_sent.exists()
)


def of_document() -> Listing[MailRow]:
    return Listing(_ROWS, MailRow, [mails.c.id], parent=mails.c.document_id)


def of_batch(status: DeliveryStatus | None) -> Listing[MailRow]:
    latest = _ROWS.where(mails.c.is_latest)
    query = latest.where(mails.c.status == status) if status else latest
    return Listing(query, MailRow, [mails.c.id], parent=mails.c.batch_id)


def latest(document_ids: Sequence[int]) -> Statement[MailRow]:
    return rows_from(MailRow, "mails where document_id = any($ids) and is_latest", ids=document_ids)


@dataclass(slots=True)
class LastSent:
    id: int
    sent_at: dt.datetime | None


def last_sent(document_ids: Sequence[int]) -> Statement[LastSent]:
    query = "select document_id, max(sent_at) from mails where document_id = any($ids) group by document_id"
    return sql(query, ids=document_ids).returning(LastSent)


@dataclass(slots=True)
class Counts:
    id: int
    sent: int
    waiting: int
    failed: int


def counts(batch_ids: Sequence[int]) -> Statement[Counts]:
    return sql(
        """select b.id, counted.* from unnest($ids::bigint[]) b(id), lateral (
            select count(*) filter (where status = 'DELIVERED'), count(*) filter (where status = 'PENDING'),
                count(*) filter (where status = 'FAILED')
            from mails where batch_id = b.id and is_latest) counted""",
        ids=batch_ids,
    ).returning(Counts)


_SENT = Compiled(
    select(mails.c.content)
    .select_from(mails.join(documents, looked_up(documents.c.id, mails.c.document_id)))
    .where(mails.c.id == any_(scope.ids), mails.c.handovers > 0, scope.sees_document)
)


def sent_content(reach: Reach, mail_id: int) -> Statement[bytes]:
    return _SENT(**reach.values, ids=[mail_id]).returning(bytes)
