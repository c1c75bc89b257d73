"""A document's chain: the saved documents that it goes back to, and all that was made from those."""

from decimal import Decimal
from typing import NamedTuple

from db.core.statement import Statement, sql


class Part(NamedTuple):
    """A document's lines in a chain."""

    document_id: int
    quantity: Decimal
    dropped: Decimal
    lines: int


def origins(document_id: int, most_lines: int) -> Statement[tuple[int, int]]:
    """Each with the number of lines that were read in all. A credit of money goes back by its invoice."""
    return sql(
        """with recursive up as (
            select id, document_id, source_line_id, credited_line_id from document_lines
            where document_id = any(array[$id::bigint, (
                select original_id from documents where id = $id and not exists (
                    select from document_lines where document_id = $id and credited_line_id is not null))])
            union
            select l.id, l.document_id, l.source_line_id, l.credited_line_id from up
            join document_lines l on l.id = any(array[up.source_line_id, up.credited_line_id])),
        found as (select * from up limit $most)
        select distinct document_id, (select count(*) from found) from found
        where source_line_id is null and credited_line_id is null order by 1""",
        id=document_id,
        most=most_lines,
    )


def parts(origin_ids: list[int], most_lines: int) -> Statement[Part]:
    """Oldest first. A line that credits a return also follows the invoice's line."""
    return sql(
        """with recursive down as (
            select id, document_id, quantity from document_lines where document_id = any($ids)
            union
            select made.* from down, lateral (
                select id, document_id, quantity from document_lines where source_line_id = down.id
                union all
                select l.id, l.document_id, l.quantity from documents n
                join document_lines l on l.document_id = any(array[n.id])
                where n.original_id = down.document_id and l.credited_line_id = down.id) made)
        select document_id, sum(quantity),
            sum((select coalesce(max(dropped), 0) from pools where line_id = found.id)), count(*)
        from (select * from down limit $most) found group by 1 order by 1""",
        ids=origin_ids,
        most=most_lines,
    ).returning(Part)


def credits_of_money(invoice_ids: list[int], most: int) -> Statement[int]:
    """The credit notes of these invoices that take back no goods."""
    return sql(
        """select id from documents n where original_id = any($ids) and not exists (
            select from document_lines where document_id = n.id and credited_line_id is not null)
        order by id + 0 limit $most""",
        ids=invoice_ids,
        most=most,
    ).returning(int)
