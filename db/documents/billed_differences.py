"""By how much the invoices of an edited order are off. The order's lock guards its row."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import select, text

from db.core import scope
from db.core.statement import Rows, Statement, sql
from db.model.kinds import INVOICE
from db.tables.correction_tables import IS_SHOWN, billed_differences


class Difference(NamedTuple):
    id: int  # of the order
    amount: Decimal


SHOWN_IDS = select(billed_differences.c.document_id).where(
    billed_differences.c.tenant_id == scope.tenant_id, text(IS_SHOWN)
)


def shown(order_ids: Sequence[int]) -> Statement[Difference]:
    # In this form the index of those that are shown cannot serve it.
    return sql(
        f"""select document_id, amount from billed_differences
        where document_id = any($ids) and ({IS_SHOWN}) is true""",
        ids=order_ids,
    ).returning(Difference)


def edited_among(ids: Sequence[int]) -> Statement[int]:
    return sql("select document_id from billed_differences where document_id = any($ids)", ids=ids).returning(
        int
    )


class OfInvoice(NamedTuple):
    invoice_id: int
    order_id: int
    amount: Decimal


def of_invoices(invoice_ids: Sequence[int]) -> Statement[OfInvoice]:
    """Those of the orders that they were made from, dismissed or not."""
    return sql(
        """select distinct l.document_id, b.document_id, b.amount from document_lines l
        join document_lines s on s.id = any(array[l.source_line_id])
        join billed_differences b on b.document_id = any(array[s.document_id])
        where l.document_id = any($ids) order by 1, 2""",
        ids=invoice_ids,
    ).returning(OfInvoice)


def save(differences: Sequence[Difference]) -> Statement[Any]:
    """Another amount shows again."""
    return sql(
        """insert into billed_differences as own (document_id, tenant_id, kind, company, branch, amount)
        select d.id, tenant_id, kind, company, branch, amount
        from $differences given join documents d on d.id = any(array[given.id])
        on conflict (document_id) do update
            set amount = excluded.amount, branch = excluded.branch, is_dismissed = false, since = default
            where (own.amount, own.branch) <> (excluded.amount, excluded.branch)""",
        differences=Rows(Difference, differences),
    )


def dismiss(order_ids: Sequence[int]) -> Statement[Any]:
    return sql(
        "update billed_differences set is_dismissed = true where document_id = any($ids)", ids=order_ids
    )


def billing_fields(tenant_id: int) -> Statement[tuple[str, str]]:
    """Each kind with each of its quantities that begins a route to an invoice."""
    return sql(
        """with recursive steps as (
            select source_kind, target_kind, pending_quantity_field from conversions
            where tenant_id = $tenant and pending_quantity_field is not null and not is_unused),
        routes as (
            select source_kind, pending_quantity_field from steps where target_kind = $invoice
            union select s.source_kind, s.pending_quantity_field
            from steps s join routes r on s.target_kind = r.source_kind)
        select * from routes order by 1, 2""",
        tenant=tenant_id,
        invoice=INVOICE,
    )
