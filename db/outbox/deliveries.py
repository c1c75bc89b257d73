"""Webhook deliveries: one for each endpoint and event, or for each part of a large event."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import select

from db.core.paging import Listing
from db.core.plans import looked_up
from db.core.rows import columns
from db.core.statement import Rows, Statement, sql
from db.model.codes import EventType
from db.model.fields import Json
from db.model.outbox import Outcome
from db.outbox.attempts import LEASED, RESTARTED, STILL_LEASED, Attempt, DeliveryStatus, due
from db.tables import events, webhook_attempts, webhook_deliveries

TABLE = webhook_deliveries.name


@dataclass(slots=True)
class DeliveryRow:
    id: int
    message_id: str
    type: EventType
    status: DeliveryStatus
    attempt_count: int
    next_attempt_at: dt.datetime | None
    last_attempt_at: dt.datetime | None
    response_status: int | None
    error: str | None
    created_at: dt.datetime


_delivery = webhook_deliveries.c
_ROWS = select(*columns(DeliveryRow, webhook_deliveries, type=events.c.type)).select_from(
    webhook_deliveries.join(events, looked_up(events.c.id, _delivery.event_id))
)


def newest_first(status: DeliveryStatus | None, delivery_id: int | None) -> Listing[DeliveryRow]:
    equal = {_delivery.status: status, _delivery.id: delivery_id}
    query = _ROWS.where(*(column == value for column, value in equal.items() if value is not None))
    return Listing(query, DeliveryRow, [_delivery.id], descending=True, parent=_delivery.webhook_id)


@dataclass(slots=True)
class AttemptRow:
    id: int
    started_at: dt.datetime
    response_status: int | None
    error: str | None


def attempts_newest_first() -> Listing[AttemptRow]:
    query, attempt = select(*columns(AttemptRow, webhook_attempts)), webhook_attempts.c
    return Listing(query, AttemptRow, [attempt.id], descending=True, parent=attempt.delivery_id)


def add_for_new_events(webhook_id: int, limit: int) -> Statement[Any]:
    """Moves the endpoint's position in the same statement, so that no event is taken twice or never."""
    return sql(
        """with endpoint as (select tenant_id, position, event_types, company, branch, conversion
            from webhooks where id = $id for no key update skip locked),
        news as (select e.id, e.position, e.type = any(w.event_types)
                and (w.company is null or e.company = w.company) and (w.branch is null or e.branch = w.branch)
                and (w.conversion is null or w.conversion = coalesce(e.data ->> 'conversionKey',
                    (select conversion_key from documents where id = e.document_ids[1]))) as is_wanted
            from endpoint w, lateral (select * from events
                where tenant_id = w.tenant_id and position > w.position order by position limit $limit) e),
        added as (insert into webhook_deliveries (webhook_id, event_id, next_attempt_at)
            select $id, id, now() from news where is_wanted order by position)
        update webhooks set position = (select max(position) from news)
        where id = $id and exists (select from news)""",
        id=webhook_id,
        limit=limit,
    )


@dataclass(slots=True)
class Claimed(Attempt):
    webhook_id: int
    message_id: str
    url: str
    secrets: list[str]
    event_id: int
    first_ordinal: int
    last_ordinal: int
    type: EventType
    happened_at: dt.datetime
    company: str | None
    branch: str | None
    data: Json
    attempt_id: int


def claim(webhook_id: int, limit: int, lease: dt.timedelta) -> Statement[Claimed]:
    """It also begins each one's entry in the history, which so has even an attempt whose worker dies."""
    return sql(
        f"""with claimed as (update webhook_deliveries d set {LEASED} from webhooks w, events e
        where w.id = $queue and w.active and (w.throttled_until > now()) is not true
            and e.id = any(array[d.event_id]) and d.id = any({due(TABLE, "webhook_id")})
        returning d.id, d.attempt_count, d.next_attempt_at, d.webhook_id, d.message_id, w.url,
            case when w.previous_secret_expires_at > now() then array[w.secret, w.previous_secret]
                else array[w.secret] end,
            d.event_id, coalesce(d.first_ordinal, 1), coalesce(d.last_ordinal, cardinality(e.document_ids)),
            e.type, e.created_at, e.company, e.branch, e.data),
        begun as (insert into webhook_attempts (delivery_id) select id from claimed returning delivery_id, id)
        select claimed.*, begun.id from claimed join begun on begun.delivery_id = claimed.id""",
        lease=lease,
        queue=webhook_id,
        limit=limit,
    ).returning(Claimed)


def end_attempt(delivery: Claimed, outcome: Outcome) -> Statement[Any]:
    """It needs no lease: the answer belongs in the history even if the delivery was restarted meanwhile."""
    return sql(
        "update webhook_attempts set response_status = $response, error = $error where id = $id",
        response=outcome.response_status,
        error=outcome.error,
        id=delivery.attempt_id,
    )


class OrdinalRange(NamedTuple):
    first_ordinal: int
    last_ordinal: int


def split(delivery: Claimed, parts: Sequence[OrdinalRange]) -> Statement[int]:
    """It keeps the first part, and the others become new deliveries. No row if the lease is lost."""
    return sql(
        f"""with kept as (update webhook_deliveries set first_ordinal = $first, last_ordinal = $last
            where {STILL_LEASED} returning *),
        added as (insert into webhook_deliveries
                (webhook_id, event_id, first_ordinal, last_ordinal, next_attempt_at)
            select webhook_id, event_id, p.first_ordinal, p.last_ordinal, created_at
            from kept, $others p order by p.first_ordinal)
        select id from kept""",
        first=parts[0].first_ordinal,
        last=parts[0].last_ordinal,
        id=delivery.id,
        leased_until=delivery.leased_until,
        others=Rows(OrdinalRange, parts[1:]),
    ).returning(int)


def restart(webhook_id: int, delivery_id: int | None) -> Statement[int]:
    """The one delivery, or without an id all that have not arrived. Returns how many."""
    return sql(
        f"""with restarted as (
            update webhook_deliveries set {RESTARTED}
            where webhook_id = $webhook and coalesce(id = $id, status <> 'DELIVERED') returning id)
        select count(*) from restarted""",
        webhook=webhook_id,
        id=delivery_id,
    ).returning(int)


def prune(age: dt.timedelta, limit: int) -> Statement[int]:
    return sql(
        """delete from webhook_deliveries where id = any(array(select id from webhook_deliveries
            where next_attempt_at is null and last_attempt_at < now() - $age::interval
            limit $limit for update skip locked)) returning id""",
        age=age,
        limit=limit,
    ).returning(int)
