"""Other systems' own counts of lines. Like a line's pools, they are guarded by its document's lock.

A pool takes as much of its count as it has room for, so what frees room also calls `refit`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from db.core.statement import Rows, Statement, sql
from db.model.postings import OutsideCount, TakenQuantity


@dataclass(slots=True)
class CountRow:
    line_id: int
    document_id: int
    line_number: int
    field: str
    system: str
    quantity: Decimal
    awaited: list[int]

    @property
    def count(self) -> OutsideCount:
        return OutsideCount(self.system, self.quantity, tuple(self.awaited))


def of_documents(document_ids: Sequence[int]) -> Statement[CountRow]:
    return sql(
        """select c.line_id, l.document_id, l.number, c.field, c.system, c.quantity, c.awaited
        from document_lines l join outside_counts c on c.line_id = any(array[l.id])
        where l.document_id = any($ids)""",
        ids=document_ids,
    ).returning(CountRow)


def parts(document_ids: Sequence[int]) -> Statement[TakenQuantity]:
    """Of these documents' lines, oldest first."""
    return sql(
        """with made as (
            select s.id as line_id, d.source_field as field, l.id, d.id as document_id,
                coalesce(l.source_quantity, l.quantity) as quantity
            from document_lines s join document_lines l on l.source_line_id = any(array[s.id])
            join documents d on d.id = any(array[l.document_id])
            where s.document_id = any($ids) and d.status <> 'VOID'),
        each as (select line_id, field, document_id, quantity from made
            union all
            select m.line_id, m.field, n.id, -c.quantity
            from made m join document_lines c on c.source_line_id = any(array[m.id])
            join documents n on n.id = any(array[c.document_id]) where n.rebills and n.status <> 'VOID')
        select line_id, field, document_id, sum(quantity), array(select system from postings p
            where p.document_id = each.document_id and p.external_id is not null)
        from each group by 1, 2, 3 order by document_id""",
        ids=document_ids,
    ).returning(TakenQuantity)


class Change(NamedTuple):
    document_id: int
    line_number: int
    field: str
    system: str | None  # None removes the count
    quantity: Decimal | None
    awaited: object  # a list of ids, which travels as JSON

    @classmethod
    def to(cls, count: OutsideCount | None, document_id: int, line_number: int, field: str) -> "Change":
        values = (count.system, count.quantity, count.awaited) if count else (None, None, None)
        return cls(document_id, line_number, field, *values)


def save(changes: Sequence[Change]) -> Statement[Any]:
    return sql(
        """with given as (select l.id as line_id, c.* from $changes c
            join document_lines l on l.document_id = any(array[c.document_id]) and l.number = c.line_number),
        removed as (delete from outside_counts o using given g
            where o.line_id = any(array[g.line_id]) and o.field is not distinct from g.field
                and g.system is null)
        insert into outside_counts (line_id, field, system, quantity, awaited)
        select line_id, field, system, quantity, awaited from given where system is not null
        on conflict (line_id, field) do update
            set system = excluded.system, quantity = excluded.quantity, awaited = excluded.awaited""",
        changes=Rows(Change, changes),
    )


def delete(line_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from outside_counts where line_id = any($ids)", ids=line_ids)


def refit(document_ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """update pools p set elsewhere = least(c.quantity, p.quantity - p.converted), changed_in = default
        from document_lines l join outside_counts c on c.line_id = any(array[l.id])
        where l.document_id = any($ids) and p.line_id = any(array[c.line_id])
            and p.field is not distinct from c.field
            and p.elsewhere <> least(c.quantity, p.quantity - p.converted)""",
        ids=document_ids,
    )
