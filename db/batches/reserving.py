"""Reserving all that whole records have available, without their lines ever leaving PostgreSQL."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import BigInteger, Integer, Text, column, func, insert, literal_column, select, update
from sqlalchemy.dialects.postgresql import ARRAY

from db import tables
from db.core import scope
from db.core.plans import looked_up
from db.core.statement import Compiled, Statement
from db.documents import pools
from db.model.batches import BatchRow
from db.model.codes import LineStatus
from db.model.sources import SourceHead


class Reserved(NamedTuple):
    lines: int
    quantity: Decimal


def _whole_records() -> Compiled:
    line, pool = tables.document_lines.c, tables.pools.c
    records = (
        func.unnest(scope.ids, scope.parameter("numbers", ARRAY(Text)))
        .table_valued(column("id", BigInteger), column("number", Text), with_ordinality="position")
        .render_derived("records")
    )
    place = func.row_number().over(order_by=(records.c.position, line.number))
    copied = {
        "line_id": line.id,
        "document_id": line.document_id,
        "document_number": records.c.number,
        "line_number": line.number,
        "item": line.item,
        "unit": line.unit,
        "requested_quantity": pools.available,
        "sequence": scope.parameter("last_sequence", Integer) + place,
    }
    lines = records.join(tables.document_lines, looked_up(line.document_id, records.c.id))
    taken = (
        select(*(value.label(name) for name, value in copied.items()))
        .add_columns(line.quantity, pool.line_id.is_(None).label("is_first"))
        .select_from(pools.with_pool(lines))
        .where(pools.available > pools.ZERO)
        .cte("taken")
    )
    own = taken.c
    joining = insert(tables.batch_lines).from_select(
        [*copied, "batch_id", "status"],
        select(
            *(own[name] for name in copied),
            scope.parameter("batch", BigInteger),
            literal_column(f"'{LineStatus.PENDING}'"),
        ),
    )
    # The documents are locked, so no pool can appear meanwhile, and a plain insert is quicker than an upsert.
    first = insert(tables.pools).from_select(
        ["line_id", "field", "quantity", "held", "tenant_id"],
        select(own.line_id, pools.field, own.quantity, own.requested_quantity, scope.tenant_id).where(
            own.is_first
        ),
    )
    further = (
        update(tables.pools)
        .where(~own.is_first, looked_up(pool.line_id, own.line_id))
        .where(pool.field.is_not_distinct_from(pools.field))
        .values(
            held=pool.held + own.requested_quantity,
            tenant_id=scope.parameter("holder", Integer),
            changed_in=literal_column("default"),
        )
    )
    totals = select(func.count(), pools.or_zero(func.sum(own.requested_quantity)))
    return Compiled(totals.add_cte(joining.cte("joining"), first.cte("first"), further.cte("further")))


_WHOLE_RECORDS = _whole_records()


def whole_records(batch: BatchRow, heads: Sequence[SourceHead]) -> Statement[Reserved]:
    """Adds their lines to the batch, in this order. They must be locked, and not in the batch yet."""
    return _WHOLE_RECORDS(
        ids=[head.id for head in heads],
        numbers=[head.number for head in heads],
        batch=batch.id,
        last_sequence=batch.last_sequence,
        field=batch.pending_quantity_field,
        tenant_id=batch.tenant_id,
        holder=batch.tenant_id,
    ).returning(Reserved)
