"""Pools: how much of a line is converted, dropped and held, and so how much is pending and available."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Numeric,
    Text,
    and_,
    any_,
    exists,
    func,
    literal_column,
    select,
)

from db.core import scope
from db.core.plans import looked_up, only_filtering
from db.core.rows import columns
from db.core.statement import Compiled, Rows, Statement, sql
from db.documents.document_lines import with_document
from db.model.batches import BatchRow
from db.model.documents import EXACT, Line
from db.model.sources import CREDITED_QUANTITY, Pool
from db.tables import conversions, document_lines, documents, pools

field = scope.parameter("field", Text)

ZERO = literal_column("0", Numeric)


def or_zero(value: ColumnElement[Any]) -> ColumnElement[Any]:
    return func.coalesce(value, ZERO)


# These read a line joined to its pool by `with_pool`.
held = or_zero(pools.c.held)
dropped = or_zero(pools.c.dropped)
pending = document_lines.c.quantity - or_zero(pools.c.converted + pools.c.elsewhere + pools.c.dropped)
available = func.greatest(pending - held, ZERO, type_=Numeric)
billed = {"billed_amount": or_zero(pools.c.billed_amount), "billed_net": or_zero(pools.c.billed_net)}


def with_pool(lines: FromClause, pool_field: ColumnElement[Any] = field) -> FromClause:
    own = and_(
        looked_up(pools.c.line_id, document_lines.c.id), pools.c.field.is_not_distinct_from(pool_field)
    )
    return lines.outerjoin(pools, own)


@dataclass(slots=True)
class Quantities:
    id: int
    pending: Decimal
    held: Decimal
    available: Decimal
    converted: Decimal
    elsewhere: Decimal
    dropped: Decimal


_FIGURES = {
    "pending": pending,
    "held": held,
    "available": available,
    "converted": or_zero(pools.c.converted),
    "elsewhere": or_zero(pools.c.elsewhere),
    "dropped": dropped,
}
_kind = scope.parameter("kind", Text)
_is_taken = exists().where(
    conversions.c.tenant_id == documents.c.tenant_id,
    conversions.c.source_kind == documents.c.kind,
    conversions.c.pending_quantity_field.is_not(None),
)
# Without a kind, it is any document that no conversion takes.
_has_pool = only_filtering(func.coalesce(documents.c.kind == _kind, ~_is_taken), field.is_not(None))
_QUANTITIES = Compiled(
    select(*columns(Quantities, document_lines, **_FIGURES))
    .select_from(with_pool(with_document))
    .where(document_lines.c.id == any_(scope.ids), _has_pool)
)
_SUMS = Compiled(
    select(*columns(Quantities, documents, **{name: func.sum(each) for name, each in _FIGURES.items()}))
    .select_from(
        with_pool(documents.join(document_lines, looked_up(document_lines.c.document_id, documents.c.id)))
    )
    .where(documents.c.id == any_(scope.ids), _has_pool)
    .group_by(documents.c.id)
)


def quantities(kind: str | None, pool_field: str | None, line_ids: Sequence[int]) -> Statement[Quantities]:
    return _QUANTITIES(kind=kind, field=pool_field, ids=line_ids).returning(Quantities)


def summed_quantities(
    kind: str | None, pool_field: str | None, document_ids: Sequence[int]
) -> Statement[Quantities]:
    return _SUMS(kind=kind, field=pool_field, ids=document_ids).returning(Quantities)


def of_documents(document_ids: Sequence[int]) -> Statement[Pool]:
    return sql(
        """select p.line_id, l.document_id, p.field, p.converted, p.elsewhere, p.held, p.dropped, p.taken_back
        from document_lines l join pools p on p.line_id = any(array[l.id])
        where l.document_id = any($ids)""",
        ids=document_ids,
    ).returning(Pool)


def summed_by_field(document_ids: Sequence[int]) -> Statement[Pool]:
    """Each document's pools as if it had one line. A credit note, even for money alone, counts as a unit."""
    return sql(
        """select min(p.line_id), l.document_id, p.field, sum(p.converted), sum(p.elsewhere), sum(p.held),
            sum(p.dropped), sum(p.taken_back)
        from document_lines l join pools p on p.line_id = any(array[l.id])
        where l.document_id = any($ids) group by 2, 3
        union all
        select 0, original_id, $credited, 1, 0, 0, 0, 0 from documents
        where original_id = any($ids) and (status <> 'VOID') is true""",
        ids=document_ids,
        credited=CREDITED_QUANTITY,
    ).returning(Pool)


class Hold(NamedTuple):
    line_id: int
    line_quantity: Decimal
    quantity: Decimal


def hold(batch: BatchRow, holds: Sequence[Hold]) -> Statement[Any]:
    return sql(
        """insert into pools (line_id, field, quantity, held, tenant_id)
        select line_id, $field, line_quantity, quantity, $tenant from $holds h
        on conflict (line_id, field) do update
            set held = pools.held + excluded.held, tenant_id = excluded.tenant_id, changed_in = default""",
        field=batch.pending_quantity_field,
        tenant=batch.tenant_id,
        holds=Rows(Hold, holds),
    )


def drop(pool_field: str, amounts: Sequence[Hold]) -> Statement[Any]:
    return sql(
        """insert into pools (line_id, field, quantity, dropped)
        select line_id, $field, line_quantity, quantity from $amounts a
        on conflict (line_id, field) do update
            set dropped = pools.dropped + excluded.dropped, changed_in = default""",
        field=pool_field,
        amounts=Rows(Hold, amounts),
    )


def restore(pool_field: str, amounts: Sequence[Hold]) -> Statement[Any]:
    """Their quantities are negative."""
    return sql(
        """update pools p set dropped = p.dropped + a.quantity, changed_in = default from $amounts a
        where p.line_id = any(array[a.line_id]) and p.field is not distinct from $field""",
        field=pool_field,
        amounts=Rows(Hold, amounts),
    )


class TakenBack(NamedTuple):
    line_id: int
    targets: int  # more or fewer


def count_taken_back(pool_field: str, changes: Sequence[TakenBack]) -> Statement[Any]:
    return sql(
        """update pools p set taken_back = p.taken_back + c.targets
        from (select line_id, sum(targets) as targets from $changes given group by 1) c
        where p.line_id = any(array[c.line_id]) and p.field is not distinct from $field""",
        field=pool_field,
        changes=Rows(TakenBack, changes),
    )


class Shift(NamedTuple):
    line_id: int
    released: Decimal
    converted: Decimal = Decimal(0)
    billed_amount: Decimal = Decimal(0)
    billed_net: Decimal = Decimal(0)

    @classmethod
    def making(cls, line: Line) -> "Shift":
        """For a made line that had no reservation."""
        zero = Decimal(0)
        return cls(
            line.source_line_id or 0, zero, line.quantity, line.exact_amount or zero, line.amount or zero
        )


def shift(pool_field: str, shifts: Sequence[Shift]) -> Statement[Any]:
    """Shifts of the same line are added up."""
    by_line = {each.line_id: each for each in shifts}
    if len(by_line) < len(shifts):
        by_line = {line_id: Shift(line_id, Decimal(0)) for line_id in by_line}
        for line_id, *changes in shifts:
            by_line[line_id] = Shift(line_id, *map(EXACT.add, by_line[line_id][1:], changes))
    return sql(
        """update pools p set held = p.held - s.released, converted = p.converted + s.converted,
            billed_amount = p.billed_amount + s.billed_amount, billed_net = p.billed_net + s.billed_net,
            changed_in = default
        from $shifts s where p.line_id = any(array[s.line_id]) and p.field is not distinct from $field""",
        field=pool_field,
        shifts=Rows(Shift, list(by_line.values())),
    )


def give_back(pool_field: str, made_ids: Sequence[int]) -> Statement[Any]:
    """Takes all that these documents converted and billed off their sources' pools."""
    return sql(
        """update pools p set converted = p.converted - made.quantity, changed_in = default,
            billed_amount = p.billed_amount - made.exact_amount, billed_net = p.billed_net - made.amount
        from (select source_line_id + 0 as line_id, sum(coalesce(source_quantity, quantity)) as quantity,
                coalesce(sum(exact_amount), 0) as exact_amount, coalesce(sum(amount), 0) as amount
            from document_lines where document_id = any($ids) group by 1) made
        where p.line_id = any(array[made.line_id]) and p.field is not distinct from $field""",
        field=pool_field,
        ids=made_ids,
    )


def note_rebilled(pool_field: str, line_ids: Sequence[int]) -> Statement[Any]:
    return sql(
        """update pools set was_rebilled = true
        where line_id = any($ids) and field is not distinct from $field""",
        ids=line_ids,
        field=pool_field,
    )


class Elsewhere(NamedTuple):
    document_id: int
    line_number: int
    field: str
    quantity: Decimal


def follow_lines(totals: Sequence[Elsewhere]) -> Statement[Any]:
    """Set what is converted elsewhere, and take over each line's present quantity.

    A lower quantity comes off what is dropped first, since the sender may only be repeating the drop.
    """
    return sql(
        """insert into pools (line_id, field, quantity, elsewhere)
        select l.id, t.field, l.quantity, t.quantity
        from $totals t join document_lines l on l.document_id = any(array[t.document_id])
            and l.number = t.line_number
        on conflict (line_id, field) do update
            set quantity = excluded.quantity, elsewhere = excluded.elsewhere, dropped = greatest(0, least(
                pools.dropped - greatest(pools.quantity - excluded.quantity, 0),
                excluded.quantity - pools.converted - excluded.elsewhere))""",
        totals=Rows(Elsewhere, totals),
    )


def delete(line_ids: Sequence[int]) -> Statement[Any]:
    return sql("delete from pools where line_id = any($ids)", ids=line_ids)


# What the pending batch lines hold of the pool `p`.
_OWNED = """(select coalesce(sum(bl.requested_quantity), 0)
from batch_lines bl join batches b on b.id = any(array[bl.batch_id])
    where bl.line_id = p.line_id and bl.status = 'PENDING' and b.pending_quantity_field = p.field)"""


def documents_with_orphans(tenant_id: int, limit: int) -> Statement[int]:
    return sql(
        f"""select distinct l.document_id + 0 from pools p
        join document_lines l on l.id = any(array[p.line_id])
        where p.held > 0 and p.tenant_id = $tenant and p.held > {_OWNED} limit $limit""",
        tenant=tenant_id,
        limit=limit,
    ).returning(int)


def release_orphans(document_ids: Sequence[int]) -> Statement[int]:
    return sql(
        f"""update pools p set held = {_OWNED}, changed_in = default from document_lines l
        where l.document_id = any($ids) and p.line_id = any(array[l.id])
            and p.held > {_OWNED} returning p.line_id""",
        ids=document_ids,
    ).returning(int)
