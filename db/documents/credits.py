"""The standing credit notes of saved invoices. A made invoice needs no such look, since nothing edits it."""

from collections.abc import Sequence

from db.core.statement import Statement, sql
from db.model.documents import Credited

# Of a credit note's line (c) and its invoice's line (l): it gives back more for a unit than that line asks.
# One minor unit is for rounding. The audit needs this in SQL, so a test holds the price to `money.worth`.
IS_DEARER = """c.exact_amount - power(10.0, -scale(l.net)) > c.quantity / l.quantity
    * coalesce(l.amount, l.quantity * l.unit_price * (100 - l.discount_percent) / 100)"""


def of_saved_invoices(invoice_ids: Sequence[int]) -> Statement[Credited]:
    return sql(
        f"""select invoice_id, min(number), bool_or(is_dearer) or coalesce(sum(total), 0)
            > (select net + tax from documents where id = invoice_id)
        from (select l.document_id as invoice_id, n.number, bool_or({IS_DEARER}) as is_dearer,
                min(n.net + n.tax) filter (where n.source_number is not null) as total
            from document_lines l join document_lines c on c.source_line_id = any(array[l.id])
            join documents n on n.id = any(array[c.document_id])
            where l.document_id = any($ids) and (n.kind = 'CreditNote' and n.status <> 'VOID') is true
            group by 1, 2) notes
        group by 1""",
        ids=invoice_ids,
    ).returning(Credited)
