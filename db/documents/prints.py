"""Requests to print. The PDF is made when its URL is fetched."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from db.core.rows import names
from db.core.statement import Statement, sql
from db.core.whole_rows import insert
from db.model.kinds import BUILT_IN
from db.tables import prints


@dataclass(frozen=True, slots=True)
class PrintRow:
    token: str
    tenant_id: int
    conversion_key: str
    document_ids: list[int]
    name: str


def add(row: PrintRow) -> Statement[Any]:
    return insert(prints, row)


def by_token(tenant_id: int, token: str) -> Statement[PrintRow]:
    return sql(
        f"select {names(PrintRow)} from prints where token = $token and tenant_id = $tenant",
        token=token,
        tenant=tenant_id,
    ).returning(PrintRow)


def prune(tenant_id: int, age: dt.timedelta) -> Statement[Any]:
    return sql(
        "delete from prints where tenant_id = $tenant and created_at < now() - $age::interval",
        tenant=tenant_id,
        age=age,
    )


def languages(tenant_id: int, ids: Sequence[int]) -> Statement[tuple[int, str | None]]:
    """For each document, its account's or else its company's."""
    return sql(
        """select d.id, coalesce(
            (select language from accounts a where (a.code, a.tenant_id, a.company)
                = (d.account, d.tenant_id, d.company) and d.kind <> all($bought)),
            (select language from companies c where (c.tenant_id, c.code) = (d.tenant_id, d.company)))
        from documents d where d.id = any($ids) and d.tenant_id + 0 = $tenant""",
        ids=ids,
        tenant=tenant_id,
        bought=[kind for kind, own in BUILT_IN.items() if own.is_bought],
    )
