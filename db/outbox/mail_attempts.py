"""The steps of an attempt to send a mail."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from db.core.statement import Statement, sql
from db.model.mails import Addressing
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
    response_status: int | None  # of its last attempt


def claim(tenant_id: int, limit: int, lease: dt.timedelta) -> Statement[Claimed]:
    return sql(
        f"""with claimed as (update mails set {LEASED} where id = any({due(TABLE, "tenant_id")})
            returning id, attempt_count, next_attempt_at, document_id, token, content is not null,
                response_status)
        select * from claimed order by id""",
        lease=lease,
        queue=tenant_id,
        limit=limit,
    ).returning(Claimed)


def put_back(mail: Claimed) -> Statement[Any]:
    """For one that was claimed and not tried. It keeps its place before those that were asked for later."""
    return sql(
        f"""update mails set attempt_count = attempt_count - 1, next_attempt_at = created_at
        where {STILL_LEASED}""",
        id=mail.id,
        leased_until=mail.leased_until,
    )


# It follows whole documents, so that a credit note for a part of a merged invoice goes where that went.
_ORIGINS = """with recursive chain as (
        select coalesce(d.original_id, d.id) as id, array[]::int[] as place, false as was_rebilled
        union all select source.id, chain.place || source.last_line, chain.was_rebilled or source.was_rebilled
        from chain, lateral (
            select s.document_id + 0 as id, max(l.number) as last_line,
                bool_or(p.was_rebilled is true) as was_rebilled
            from document_lines l join document_lines s on s.id = any(array[l.source_line_id])
            left join pools p on p.line_id = any(array[s.id])
            where l.document_id = chain.id group by 1) source)
    select coalesce(jsonb_agg(
        jsonb_build_object('account', o.account, 'buyer', o.buyer, 'was_rebilled', was_rebilled)
        order by place), '[]')
    from chain join documents o on o.id = any(array[chain.id]) where o.batch_id + 0 is null"""


def addressing(mail_ids: Sequence[int]) -> Statement[Addressing]:
    return sql(
        f"""select m.id, m.chosen_recipients, d.account, d.buyer, d.has_own_email,
            (select bool_or(was_refused) from mails where document_id = d.id),
            a.code is not null, a.name, a.email,
            (select email from companies c where (c.tenant_id, c.code) = (d.tenant_id, d.company)),
            ({_ORIGINS}),
            (select array_agg(recipient order by id) from mails
                where document_id = any(array[d.id, d.original_id])
                    and (sent_at is not null and chosen_recipients is null and recipient is not null) is true)
        from mails m join documents d on d.id = any(array[m.document_id])
        left join accounts a on a.code = any(array[d.account])
            and (a.tenant_id, a.company) = (d.tenant_id, d.company)
        where m.id = any($ids)""",
        ids=mail_ids,
    ).returning(Addressing)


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
    handovers: int


def take_up(mail: Claimed, lease: dt.timedelta) -> Statement[Written]:
    """Renews the lease. No row if that is lost, or the mail withdrawn."""
    return sql(
        f"""update mails set next_attempt_at = now() + $lease::interval
        where {STILL_LEASED} and content is not null
        returning next_attempt_at, recipient, content, handovers""",
        lease=lease,
        id=mail.id,
        leased_until=mail.leased_until,
    ).returning(Written)


def discard_content(mail: Claimed) -> Statement[Any]:
    return sql(
        f"update mails set content = null, recipient = null where {STILL_LEASED} and handovers = 0",
        id=mail.id,
        leased_until=mail.leased_until,
    )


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


def note_refusal(mail_id: int) -> Statement[Any]:
    return sql("update mails set was_refused = true where id = $id and chosen_recipients is null", id=mail_id)


def accepted(mail_id: int) -> Statement[Any]:
    """It needs no lease: the mail has arrived, so whoever has it now must not repeat it."""
    return sql(
        """update mails set status = 'DELIVERED', sent_at = coalesce(sent_at, now()), next_attempt_at = null,
            response_status = null, error = null
        where id = $id""",
        id=mail_id,
    )
