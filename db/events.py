"""The outbox."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from db.codes import EventType
from db.rows import Json
from db.statement import Rows, Statement, sql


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
    """One event for each company and branch among the documents."""
    return sql(
        """insert into events (tenant_id, type, company, branch, document_ids, data)
        select $tenant, $type, company, branch, array_agg(id order by id), '{}' from $touched t
        group by company, branch""",
        tenant=tenant_id,
        type=type_,
        touched=Rows(Touched, touched),
    )
