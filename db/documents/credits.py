"""Credit notes and the invoices whose lines they were made from."""

from collections.abc import Sequence

from db.core.statement import Statement, sql
from db.model.documents import Credited

# Of a credit note's line (c) and its invoice's line (l): it gives back more for a unit than that line asks.
# One minor unit is for rounding. The audit needs this in SQL, so a test holds the price to `money.worth`.
IS_DEARER = """c.exact_amount - power(10.0, -scale(l.net)) > c.quantity / l.quantity
    * coalesce(l.amount, l.quantity * l.unit_price * (100 - l.discount_percent) / 100)"""


def of_saved_invoices(invoice_ids: Sequence[int]) -> Statement[Credited]:
    """A made invoice needs no such look, since nothing edits it."""
    return sql(
        f"""select invoice_id, min(number), bool_or(is_dearer) or coalesce(sum(total), 0)
            > (select net + tax from documents where id = invoice_id)
        from (select l.document_id as invoice_id, n.number, bool_or({IS_DEARER}) as is_dearer,
                min(n.net + n.tax) filter (where n.source_number is not null) as total
            from document_lines l join document_lines c on c.source_line_id = any(array[l.id])
            join documents n on n.id = any(array[c.document_id])
            where l.document_id = any($ids) and (n.kind = 'CreditNote' and n.status <> 'VOID') is true
            group by 1, 2
            union all
            select original_id, number, false, null from documents
            where original_id = any($ids) and (status <> 'VOID') is true) notes
        group by 1""",
        ids=invoice_ids,
    ).returning(Credited)


def of_made_invoices(credit_ids: Sequence[int]) -> Statement[tuple[int, int]]:
    """The credit notes that were made from the lines of one made invoice, each with that invoice."""
    return sql(
        """select n.id, d.id from documents n,
            lateral (select source_line_id from document_lines where document_id = n.id limit 1) c,
            lateral (select document_id from document_lines where id = c.source_line_id limit 1) l,
            lateral (select id, kind, batch_id from documents where id = l.document_id limit 1) d
        where n.id = any($ids) and n.source_number is not null
            and d.kind = 'Invoice' and d.batch_id is not null""",
        ids=credit_ids,
    )
