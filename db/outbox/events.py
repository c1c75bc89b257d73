"""The outbox. An event gets its position after it has committed, so positions appear strictly in order."""

import datetime as dt
from collections.abc import Sequence
from typing import Any, NamedTuple

from db.core.database import Database
from db.core.statement import Rows, Statement, sql
from db.model.codes import EventType
from db.model.fields import Json

POSITIONED_AT_ONCE = 5_000


def add(
    tenant_id: int,
    type_: EventType,
    company: str | None,
    branch: str | None,
    document_ids: Sequence[int] = (),
    data: Json | None = None,
) -> Statement[Any]:
    return sql(
        """insert into events (tenant_id, type, company, branch, document_ids, data)
        values ($tenant, $type, $company, $branch, $ids, $data)""",
        tenant=tenant_id,
        type=type_,
        company=company,
        branch=branch,
        ids=document_ids,
        data=data or {},
    )


class Touched(NamedTuple):
    id: int
    company: str
    branch: str


def add_by_place(tenant_id: int, type_: EventType, touched: Sequence[Touched]) -> Statement[Any]:
    """One event for each company and branch among the documents. Voided ones also go by conversion."""
    is_of_made = type_ is EventType.DOCUMENTS_VOIDED
    by_conversion = ", (select conversion_key from documents d where d.id = t.id)" if is_of_made else ""
    return sql(
        f"""insert into events (tenant_id, type, company, branch, document_ids, data)
        select $tenant, $type, company, branch, array_agg(id order by id), '{{}}' from $touched t
        group by company, branch{by_conversion}""",
        tenant=tenant_id,
        type=type_,
        touched=Rows(Touched, touched),
    )


def lock_head(tenant_id: int) -> Statement[int]:
    """The tenant's last position, which stays the last until this transaction ends."""
    return sql(
        """insert into event_heads (tenant_id) values ($tenant)
        on conflict (tenant_id) do update set position = event_heads.position returning position""",
        tenant=tenant_id,
    ).returning(int)


def _position_waiting(tenant_id: int, head: int) -> Statement[int]:
    # Ordering by id keeps one document's events in order, since they are written under its lock.
    return sql(
        """with positioned as (
            update events e set position = $head::bigint + w.n
            from (select id, row_number() over (order by id + 0) as n from events
                where tenant_id = $tenant and position is null order by id + 0 limit $limit) w
            where e.id = any(array[w.id]) returning e.position)
        update event_heads set position = coalesce((select max(position) from positioned), position)
        where tenant_id = $tenant returning position""",
        head=head,
        tenant=tenant_id,
        limit=POSITIONED_AT_ONCE,
    ).returning(int)


async def put_in_order(db: Database, tenant_id: int) -> int:
    """Give every committed event of the tenant its position. Returns the last position."""
    head, any_waiting = await db.one(
        sql(
            """select (select coalesce(max(position), 0) from event_heads where tenant_id = $tenant),
                exists (select from events where tenant_id = $tenant and position is null)""",
            tenant=tenant_id,
        )
    )
    while any_waiting:
        async with db.transaction() as tx:
            before = await tx.one(lock_head(tenant_id))
            head = await tx.one(_position_waiting(tenant_id, before))
        any_waiting = head - before == POSITIONED_AT_ONCE
    return int(head)


def happened_at(tenant_id: int, position: int) -> Statement[dt.datetime]:
    return sql(
        "select created_at from events where tenant_id = $tenant and position = $position",
        tenant=tenant_id,
        position=position,
    ).returning(dt.datetime)
