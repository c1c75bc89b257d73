"""Logos. None is ever changed or deleted, so a document keeps the one that it was made with."""

from collections.abc import Collection
from typing import Any, NamedTuple

from db.core.statement import Statement, sql


class Logo(NamedTuple):
    id: str  # the digest of its content
    png: bytes


def add(tenant_id: int, logo: Logo) -> Statement[Any]:
    return sql(
        "insert into logos (tenant_id, id, png) values ($tenant, $id, $png) on conflict do nothing",
        tenant=tenant_id,
        id=logo.id,
        png=logo.png,
    )


def by_ids(tenant_id: int, ids: Collection[str]) -> Statement[Logo]:
    return sql(
        "select id, png from logos where tenant_id = $tenant and id = any($ids)",
        tenant=tenant_id,
        ids=list(ids),
    ).returning(Logo)
