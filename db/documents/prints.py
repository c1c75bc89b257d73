"""Requests to print. The PDF is made when its URL is fetched."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from db.core.rows import names
from db.core.statement import Statement, sql
from db.core.whole_rows import insert
from db.tables import prints


@dataclass(frozen=True, slots=True)
class PrintRow:
    token: str
    tenant_id: int
    conversion_key: str
    document_ids: list[int]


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
