"""The returns that imports have saved for shops' refunds."""

from collections.abc import Sequence
from typing import Any

from db.core.rows import names
from db.core.statement import Rows, Statement, sql
from db.documents.documents import Key
from db.model.imports import ImportedReturn


def of_orders(tenant_id: int, orders: Sequence[Key]) -> Statement[ImportedReturn]:
    return sql(
        """select r.company, r.order_number, r.serial, r.number, r.amount, r.refund_total, r.is_withdrawn
        from $orders k join imported_returns r on r.order_number = any(array[k.number])
        where ((r.tenant_id, r.company) = ($tenant, k.company)) is true order by r.serial + 0""",
        orders=Rows(Key, orders),
        tenant=tenant_id,
    ).returning(ImportedReturn)


def remember(tenant_id: int, returns: Sequence[ImportedReturn]) -> Statement[Any]:
    return sql(
        f"""insert into imported_returns (tenant_id, {names(ImportedReturn)})
        select $tenant::int, {names(ImportedReturn)} from $returns r
        on conflict (order_number, tenant_id, company, serial)
            do update set is_withdrawn = excluded.is_withdrawn""",
        returns=Rows(ImportedReturn, returns),
        tenant=tenant_id,
    )


def naming(tenant_id: int, originals: Sequence[Key]) -> Statement[Key]:
    """The returns that name one of these orders or invoices, whoever saved them."""
    return sql(
        """select d.kind, d.company, d.number
        from $originals k join documents d on d.original_number = any(array[k.number])
        where ((d.tenant_id, d.kind, d.company) = ($tenant, 'SalesReturn', k.company)) is true""",
        originals=Rows(Key, originals),
        tenant=tenant_id,
    ).returning(Key)


def last_id_before_refunds(tenant_id: int) -> Statement[int]:
    return sql("select last_id_before_refunds from tenants where id = $id", id=tenant_id).returning(int)


def mark(import_id: str, document_ids: Sequence[int]) -> Statement[Any]:
    return sql(
        "update documents set import_id = $mark where id = any($ids)", mark=import_id, ids=document_ids
    )
