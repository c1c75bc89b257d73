"""The credit notes of an invoice, and what those that are made from returns take of its pools."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from db.core.statement import Rows, Statement, sql
from db.model.documents import Line
from db.model.sources import CREDITED_QUANTITY


class Link(NamedTuple):
    invoice_id: int
    credit_note_id: int


def standing(invoice_ids: Sequence[int]) -> Statement[Link]:
    """Oldest first. One that an earlier release made, or that is merged, is only known by its lines."""
    return sql(
        """select invoice_id, n.id from (
            select l.document_id as invoice_id, c.document_id as id
            from document_lines l join document_lines c on c.source_line_id = any(array[l.id])
            where l.document_id = any($ids)
            union select original_id, id from documents where original_id = any($ids)) links
        join documents n on n.id = any(array[links.id])
        where (n.kind = 'CreditNote' and n.status <> 'VOID') is true order by links.id""",
        ids=invoice_ids,
    ).returning(Link)


def credited_invoice_ids(document_ids: Sequence[int]) -> Statement[int]:
    return sql(
        "select distinct original_id + 0 from documents where id = any($ids) and original_id + 0 is not null",
        ids=document_ids,
    ).returning(int)


def take_goods(made: Sequence[Line]) -> Statement[Any]:
    """Of locked invoices' lines. Their pools may not exist yet."""
    return sql(
        """insert into pools (line_id, field, quantity, converted, billed_amount, billed_net)
        select l.id, $field, l.quantity, sum(m.quantity), sum(m.exact_amount), sum(m.amount)
        from $made m join document_lines l on l.id = any(array[m.credited_line_id]) group by l.id
        on conflict (line_id, field) do update set converted = pools.converted + excluded.converted,
            billed_amount = pools.billed_amount + excluded.billed_amount,
            billed_net = pools.billed_net + excluded.billed_net, changed_in = default""",
        field=CREDITED_QUANTITY,
        made=Rows(Line, made),
    )


def give_back_goods(document_ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """update pools p set converted = p.converted - made.quantity, changed_in = default,
            billed_amount = p.billed_amount - made.exact_amount, billed_net = p.billed_net - made.amount
        from (select credited_line_id as line_id, sum(quantity) as quantity,
                sum(exact_amount) as exact_amount, sum(amount) as amount
            from document_lines where document_id = any($ids) and credited_line_id is not null
            group by 1) made
        where p.line_id = any(array[made.line_id]) and p.field is not distinct from $field""",
        field=CREDITED_QUANTITY,
        ids=document_ids,
    )


def close_returns(ids: Sequence[int]) -> Statement[Any]:
    return sql("update documents set status = 'CLOSED', edited_in = default where id = any($ids)", ids=ids)
