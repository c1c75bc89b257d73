"""The steps of an attempt to send a mail."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from db.core.statement import Statement, sql
from db.outbox.attempts import LEASED, STILL_LEASED, Attempt, due
from db.tables import mails

TABLE = mails.name


@dataclass(slots=True)
class Queue:
    """Each tenant has one."""

    id: int
    tenant_id: int


def outstanding() -> Statement[Queue]:
    return sql(
        """select id, id from tenants t
        where (select min(next_attempt_at) from mails where tenant_id = t.id) <= now()"""
    ).returning(Queue)


@dataclass(slots=True)
class Claimed(Attempt):
    document_id: int
    token: str
    is_written: bool
    refused_address: str | None


def claim(tenant_id: int, limit: int, lease: dt.timedelta) -> Statement[Claimed]:
    return sql(
        f"""with claimed as (update mails set {LEASED} where id = any({due(TABLE, "tenant_id")})
            returning id, attempt_count, next_attempt_at, document_id, token, content is not null,
                case when response_status >= 500 then recipient end)
        select * from claimed order by id""",
        lease=lease,
        queue=tenant_id,
        limit=limit,
    ).returning(Claimed)


@dataclass(slots=True)
class Addresses:
    """As they are now."""

    document_id: int
    of_order: str | None  # of the saved document that its first line goes back to
    of_account: str | None
    of_company: str | None


def addresses(document_ids: Sequence[int]) -> Statement[Addresses]:
    return sql(
        """select d.id, (
            with recursive chain as (
                (select document_id, source_line_id from document_lines where document_id = d.id
                    order by number limit 1)
                union all select l.document_id, l.source_line_id
                from chain join document_lines l on l.id = any(array[chain.source_line_id]))
            select (select buyer ->> 'email' from documents where id = chain.document_id)
            from chain where source_line_id is null),
            (select email from accounts a where a.code = any(array[d.account])
                and (a.tenant_id, a.company) = (d.tenant_id, d.company)),
            (select email from companies c where (c.tenant_id, c.code) = (d.tenant_id, d.company))
        from documents d where d.id = any($ids)""",
        ids=document_ids,
    ).returning(Addresses)


def keep(mail_id: int, recipient: str, message_id: str, content: bytes) -> Statement[Any]:
    """It needs no lease, so a document that takes longer than one to print still gets its mail."""
    return sql(
        """update mails set recipient = $recipient, message_id = $message_id, content = $content
        where id = $id and content is null""",
        recipient=recipient,
        message_id=message_id,
        content=content,
        id=mail_id,
    )


@dataclass(slots=True)
class Written:
    leased_until: dt.datetime
    recipient: str
    content: bytes


def take_up(mail: Claimed, lease: dt.timedelta) -> Statement[Written]:
    """Renews the lease. No row if that is lost, or the mail withdrawn."""
    return sql(
        f"""update mails set next_attempt_at = now() + $lease::interval
        where {STILL_LEASED} and content is not null returning next_attempt_at, recipient, content""",
        lease=lease,
        id=mail.id,
        leased_until=mail.leased_until,
    ).returning(Written)


def hand_over(mail: Claimed) -> Statement[int]:
    """From here on its document cannot be voided. No row if the lease is lost, or the mail withdrawn."""
    return sql(
        f"update mails set handovers = handovers + 1 where {STILL_LEASED} returning id",
        id=mail.id,
        leased_until=mail.leased_until,
    ).returning(int)


def take_back(mail_id: int) -> Statement[Any]:
    """For a handover to which the server said no."""
    return sql("update mails set handovers = handovers - 1 where id = $id", id=mail_id)


def accepted(mail_id: int) -> Statement[Any]:
    """It needs no lease: the mail has arrived, so whoever has it now must not repeat it."""
    return sql(
        """update mails set status = 'DELIVERED', sent_at = coalesce(sent_at, now()), next_attempt_at = null,
            response_status = null, error = null
        where id = $id""",
        id=mail_id,
    )
