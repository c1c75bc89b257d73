"""Following made lines back to where they came from."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from db.core.statement import Statement, sql
from db.model.kinds import BOOKED


def source_document_ids(document_ids: Sequence[int]) -> Statement[int]:
    return sql(
        """select distinct document_id + 0 from document_lines
        where id = any(array(select source_line_id from document_lines where document_id = any($ids)))""",
        ids=document_ids,
    ).returning(int)


def unheld_sources_of_void(
    document_ids: Sequence[int] = (), batch_id: int | None = None
) -> Statement[tuple[int, str, str]]:
    """The id and number of each, and the number of a void document that was made from it."""
    return sql(
        """select o.id, o.number, min(d.number)
        from documents d join document_lines l on l.document_id = any(array[d.id])
        join document_lines s on s.id = any(array[l.source_line_id])
        join documents o on o.id = any(array[s.document_id])
        where (d.id = any($ids) or d.batch_id = $batch) and d.status = 'VOID'
            and o.status = 'CONFIRMED' and o.kind <> all($booked)
        group by 1, 2 order by 1""",
        ids=document_ids,
        batch=batch_id,
        booked=BOOKED,
    )


@dataclass(slots=True)
class PaidOrigin:
    target_id: int
    field: str
    kind: str
    id: int


def paid_since(document_ids: Sequence[int]) -> Statement[PaidOrigin]:
    """The sources of made documents whose payment has changed since, or that may pass on such a change."""
    return sql(
        """select distinct d.id, d.source_field, o.kind, o.id
        from documents d join document_lines l on l.document_id = any(array[d.id])
        join document_lines s on s.id = any(array[l.source_line_id])
        join documents o on o.id = any(array[s.document_id])
        where d.id = any($ids) and o.kind <> all($booked)
            and (o.prepaid or o.paid_amount > coalesce(d.source_paid_amount, 0) or o.batch_id is not null)""",
        ids=document_ids,
        booked=BOOKED,
    ).returning(PaidOrigin)


@dataclass(slots=True)
class Room:
    line_id: int
    origin_id: int  # the saved line that it goes back to
    quantity: Decimal


def room(line_ids: Sequence[int], target_kind: str, rival_fields: Sequence[str]) -> Statement[Room]:
    """How much of each line's origin has not reached the target kind by any route, here or elsewhere.

    A credit note that rebills undoes its invoice, and does not count itself. What is dropped has no room.
    """
    return sql(
        """with recursive up as (
            select id as line_id, id, source_line_id, quantity from document_lines where id = any($ids)
            union all
            select up.line_id, l.id, l.source_line_id, l.quantity from up
            join document_lines l on l.id = any(array[up.source_line_id])),
        down as (
            select distinct id as origin_id, id, 0::numeric as reached from up where source_line_id is null
            union all
            select down.origin_id, l.id, (coalesce(l.source_quantity, l.quantity) - (
                select coalesce(sum(quantity), 0) from drops where line_id = l.id and goes_back)) * case
                when d.rebills then -sign(down.reached) when d.kind = $target then 1 else 0 end
            from down join document_lines l on l.source_line_id = any(array[down.id])
            join documents d on d.id = any(array[l.document_id]) where d.status <> 'VOID')
        select line_id, id, quantity - (select sum(reached) from down where origin_id = up.id)
            - (select coalesce(max(elsewhere + dropped), 0) from pools p
                where p.line_id = up.id and p.field || '' = any($fields))
        from up where source_line_id is null""",
        ids=line_ids,
        target=target_kind,
        fields=rival_fields,
    ).returning(Room)


@dataclass(slots=True)
class Targets:
    id: int  # of their source
    numbers: list[str]
    kinds: list[str]
    any_is_merged: bool


def standing_targets(document_ids: Sequence[int]) -> Statement[Targets]:
    """What was made from these documents, and is neither void nor credited in full."""
    return sql(
        """select source_id, array_agg(number order by id), array_agg(kind), bool_or(is_merged) from (
            select distinct s.document_id as source_id, d.id, d.number, d.kind,
                d.source_number is null as is_merged
            from document_lines s join document_lines l on l.source_line_id = any(array[s.id])
            join documents d on d.id = any(array[l.document_id])
            where s.document_id = any($ids) and d.status <> 'VOID' and l.quantity > (
                select coalesce(sum(c.quantity), 0) from document_lines c
                join documents n on n.id = any(array[c.document_id])
                where c.source_line_id = l.id and (n.kind = 'CreditNote' and n.status <> 'VOID') is true)
                and (select sum(n.net + n.tax) >= d.net + d.tax from documents n
                    where n.original_id = d.id and (n.status <> 'VOID') is true) is not true
        ) each group by 1 order by 1""",
        ids=document_ids,
    ).returning(Targets)
