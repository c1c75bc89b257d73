"""The days that were signed for, of quantity that a credit note has made pending again."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from db.core.statement import Statement, sql


class SignedDay(NamedTuple):
    line_id: int
    day: dt.date


def of_rebilled(field: str, line_ids: Sequence[int]) -> Statement[SignedDay]:
    """Each line's latest confirmed day of which more was rebilled than has been billed again."""
    return sql(
        """select line_id, max(day) from (
            select l.source_line_id as line_id, coalesce(l.delivery_date, d.delivery_date) as day
            from document_lines l join documents d on d.id = any(array[l.document_id]), lateral (
                select coalesce(sum(c.quantity), 0) as quantity
                from document_lines c join documents n on n.id = any(array[c.document_id])
                where c.source_line_id = l.id and (n.rebills and n.status <> 'VOID') is true) rebilled
            where l.source_line_id = any($ids) and (d.source_field = $field and d.status <> 'VOID') is true
            group by 1, 2 having bool_or(d.reference is not null)
                and sum(rebilled.quantity) > coalesce(sum(l.quantity) filter (where d.reference is null), 0)
        ) signed where day is not null group by 1""",
        ids=line_ids,
        field=field,
    ).returning(SignedDay)
