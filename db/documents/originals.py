"""The invoice or order that a return names, and the invoices that an order has reached."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Boolean, ColumnElement, and_, literal, literal_column

from db.core.statement import Statement, sql
from db.documents import open_documents
from db.model.codes import DocumentStatus
from db.model.sources import CREDITED_QUANTITY, Original
from db.tables import documents

# Of the document `documents`. Several kinds may have that number: then the buyer decides, or else the kind.
_NAMED = """select o.id, o.kind, o.status, o.branch from documents o
    where o.number = documents.original_number and o.tenant_id = documents.tenant_id + 0
        and (o.company = documents.company and o.id <> documents.id
            and o.kind not in ('SalesReturn', 'CreditNote', 'PurchaseOrder', 'GoodsReceipt')) is true
    order by (o.kind = 'SalesOrder' and documents.refund_total is not null) desc,
        (o.account = documents.account) is true desc,
        (lower(o.buyer ->> 'name') = lower(documents.buyer ->> 'name')) is true desc,
        o.kind = 'Invoice' desc, o.kind = 'SalesOrder' desc, o.id + 0
    limit 1"""

# The lines of the document `named` that are on standing invoices, along any chain.
_BILLED = """with recursive down as (
        select id, document_id, order_number, quantity, named.kind from document_lines
        where document_id = named.id
        union all
        select l.id, l.document_id, l.order_number, l.quantity, d.kind
        from down join document_lines l on l.source_line_id = any(array[down.id])
        join documents d on d.id = any(array[l.document_id])
        where down.kind <> 'Invoice' and (d.status <> 'VOID' and d.kind <> 'CreditNote') is true)
    select * from down where kind = 'Invoice'"""

# What a credit note has rebilled is as good as not invoiced.
_IS_UNBILLED = f"""case when named.kind = 'Invoice' then named.status = 'DRAFT' else (
    select true from ({_BILLED}) billed where quantity > (
        select coalesce(sum(c.quantity), 0) from document_lines c
        join documents n on n.id = any(array[c.document_id])
        where c.source_line_id = billed.id and (n.rebills and n.status <> 'VOID') is true)
    limit 1) is null end"""

waits_for_invoice: ColumnElement[bool] = literal_column(
    f"((select {_IS_UNBILLED} from ({_NAMED}) named) is true)", Boolean
)
IS_WAITING_RETURN = and_(
    documents.c.status == DocumentStatus.CONFIRMED,
    open_documents.has_available(documents.c.id, literal(CREDITED_QUANTITY)),
    waits_for_invoice,
)


def named_by(return_ids: Sequence[int]) -> Statement[Original]:
    return sql(
        f"""select documents.id, named.*, {_IS_UNBILLED} from documents, lateral ({_NAMED}) named
        where documents.id = any($ids)""",
        ids=return_ids,
    ).returning(Original)


def returns_naming(tenant_id: int, company: str, numbers: Sequence[str]) -> Statement[int]:
    """Those that are neither cancelled nor closed."""
    return sql(
        """select id from documents where original_number = any($numbers) and tenant_id + 0 = $tenant
            and (company = $company and kind = 'SalesReturn'
                and status not in ('CANCELLED', 'CLOSED')) is true""",
        numbers=numbers,
        tenant=tenant_id,
        company=company,
    ).returning(int)


def mark_one_step(return_ids: Sequence[int]) -> Statement[Any]:
    return sql("update documents set serves_one_credit = true where id = any($ids)", ids=return_ids)


def one_step_among(ids: Sequence[int]) -> Statement[int]:
    """Those that are not cancelled yet."""
    return sql(
        "select id from documents where id = any($ids) and serves_one_credit and saved_status is null",
        ids=ids,
    ).returning(int)


class Link(NamedTuple):
    target_id: int
    source_id: int


def sources_of(document_ids: Sequence[int]) -> Statement[Link]:
    return sql(
        """select distinct l.document_id, s.document_id
        from document_lines l join document_lines s on s.id = any(array[l.source_line_id])
        where l.document_id = any($ids) order by 1, 2""",
        ids=document_ids,
    ).returning(Link)


class Billed(NamedTuple):
    document_id: int
    invoice_id: int
    orders: list[str] | None  # as its lines name them, where the invoice has others too


def invoices_of(tenant_id: int, document_ids: Sequence[int]) -> Statement[Billed]:
    """Newest first. An invoice stands for itself."""
    return sql(
        f"""select named.id, i.id, case when lines < i.line_count then orders end
        from documents named, lateral (
            select document_id, count(*) as lines,
                array_agg(distinct order_number) filter (where order_number is not null) as orders
            from ({_BILLED}) each group by 1) billed
        join documents i on i.id = any(array[billed.document_id])
        where named.id = any($ids) and named.tenant_id + 0 = $tenant
            and (i.status not in ('DRAFT', 'CANCELLED', 'VOID')) is true
        order by i.date desc, i.id + 0 desc""",
        ids=document_ids,
        tenant=tenant_id,
    ).returning(Billed)
