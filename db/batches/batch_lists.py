"""Batches and their lines as callers read them."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Interval,
    Text,
    and_,
    any_,
    case,
    func,
    literal,
    or_,
    select,
    true,
)
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.paging import Listing
from db.core.plans import looked_up, only_filtering, unindexed
from db.core.rows import columns
from db.core.statement import Compiled, Statement
from db.documents import pools
from db.model.access import Reach
from db.model.batches import BatchRow, HeldLine
from db.model.codes import BatchStatus, LineStatus, Reason, Task
from db.tables import batch_lines, batches
from db.tables.columns import Moment

_batch, _line = batches.c, batch_lines.c


@dataclass(frozen=True, slots=True)
class BatchFilter:
    conversion: str | None = None
    company: str | None = None
    branch: str | None = None
    status: tuple[BatchStatus, ...] | None = None
    submission_key: str | None = None
    number: str | None = None


_in_reach = and_(
    _batch.tenant_id == scope.tenant_id,
    _batch.task.is_distinct_from(Task.DELETE),
    scope.allows(_batch.conversion_key),
    # An empty select-all may name no company or branch. Its creator sees it, whatever their scope.
    or_(
        scope.covers(_batch.company, _batch.branch),
        and_(
            _batch.created_by == scope.user_id,
            _batch.last_sequence == 0,
            _batch.status == BatchStatus.COMPLETED,
        ),
    ),
)
_VISIBLE = select(*columns(BatchRow, batches, now=func.clock_timestamp())).where(_in_reach)
_BY_IDS = Compiled(_VISIBLE.where(_batch.id == any_(scope.ids)).order_by(_batch.id))


def by_ids(reach: Reach, ids: Sequence[int]) -> Statement[BatchRow]:
    return _BY_IDS(**reach.values, ids=ids).returning(BatchRow)


_OUT_OF_REACH = Compiled(
    select(_batch.id).where(
        _batch.id == any_(scope.ids), _batch.task.is_distinct_from(Task.DELETE), ~only_filtering(_in_reach)
    )
)


def out_of_reach(reach: Reach, ids: Sequence[int]) -> Statement[int]:
    return _OUT_OF_REACH(**reach.values, ids=ids).returning(int)


_FILTERED_COLUMNS = {  # by the attribute of BatchFilter
    "conversion": _batch.conversion_key,
    "company": _batch.company,
    "branch": _batch.branch,
    "submission_key": _batch.submission_key,
    "number": _batch.number,
}


def _matching(wanted: BatchFilter) -> ColumnElement[bool]:
    equal = ((column, getattr(wanted, name)) for name, column in _FILTERED_COLUMNS.items())
    return and_(
        true() if wanted.status is None else _batch.status == any_(literal(list(wanted.status), ARRAY(Text))),
        *(column == value for column, value in equal if value is not None),
    )


def filters_passed_by(batch: BatchRow) -> list[BatchFilter]:
    """Every filter without statuses that matches. They are few, so subscribers are looked up by them."""
    choices = ({None, getattr(batch, column.name)} for column in _FILTERED_COLUMNS.values())
    return [BatchFilter(**dict(zip(_FILTERED_COLUMNS, values, strict=True))) for values in product(*choices)]


def newest_first(reach: Reach, wanted: BatchFilter) -> Listing[BatchRow]:
    return Listing(_VISIBLE.where(_matching(wanted)), BatchRow, [_batch.id], reach.values, descending=True)


_UNFINISHED = Compiled(
    _VISIBLE.where(_batch.quiet_since > func.now(), _batch.completed_at.is_(None))
    .where(
        *(
            or_(scope.parameter(name, Text).is_(None), column == scope.parameter(name, Text))
            for name, column in _FILTERED_COLUMNS.items()
        )
    )
    .order_by(unindexed(_batch.id))
)


def unfinished(reach: Reach, wanted: BatchFilter) -> Statement[BatchRow]:
    """Ignores the filter's statuses."""
    values = {name: getattr(wanted, name) for name in _FILTERED_COLUMNS}
    return _UNFINISHED(**reach.values, **values).returning(BatchRow)


_since = func.coalesce(scope.parameter("since", Moment), func.now()) - scope.parameter("margin", Interval)
_VERSIONS = Compiled(
    select(func.now(), func.array_agg(_batch.id), func.array_agg(_batch.version)).where(
        _in_reach, _batch.quiet_since > _since
    )
)


def versions(tenant_id: int, since: dt.datetime | None, margin: dt.timedelta) -> Statement[Any]:
    """The time now, and the ids and versions of the batches that are open or have lately changed."""
    return _VERSIONS(**Reach(tenant_id).values, since=since, margin=margin)


@dataclass(slots=True)
class BatchLineRow(HeldLine):
    batch_id: int
    sequence: int
    status: LineStatus
    processed_quantity: Decimal
    result_document_id: int | None
    reason: Reason | None
    message: str | None
    created_at: dt.datetime
    completed_at: dt.datetime | None


_in_hand = and_(
    _line.status == LineStatus.PENDING,
    _line.sequence.between(_batch.chunk_first, _batch.chunk_last),
    _batch.lease_expires_at > func.now(),
)
_line_status = case((_in_hand, literal(LineStatus.PROCESSING, Text)), else_=_line.status)
_with_batch = batch_lines.join(batches, looked_up(_batch.id, _line.batch_id))
_LINES = (
    select(*columns(BatchLineRow, batch_lines, status=_line_status)).select_from(_with_batch).where(_in_reach)
)
_LINE = Compiled(
    _LINES.where(
        unindexed(_line.batch_id) == scope.parameter("batch", BigInteger),
        _line.line_id == scope.parameter("line", BigInteger),
    )
)


def line(reach: Reach, batch_id: int, line_id: int) -> Statement[BatchLineRow]:
    return _LINE(**reach.values, batch=batch_id, line=line_id).returning(BatchLineRow)


def lines(
    reach: Reach, statuses: Collection[LineStatus] | None, reason: Reason | None
) -> Listing[BatchLineRow]:
    query = _LINES
    if statuses is not None:
        query = query.where(_line_status == any_(literal(list(statuses), ARRAY(Text))))
    if reason is not None:
        query = query.where(_line.reason == reason)
    return Listing(query, BatchLineRow, [_line.sequence], reach.values, parent=_line.batch_id)


@dataclass(slots=True)
class Holder:
    line_id: int
    batch_id: int


_HOLDERS = Compiled(
    select(_line.line_id, _line.batch_id)
    .select_from(_with_batch)
    .where(_line.line_id == any_(scope.ids), _line.status == LineStatus.PENDING)
    .where(_batch.pending_quantity_field == pools.field, _in_reach)
    .order_by(_line.line_id, _line.batch_id)
)


def holders(reach: Reach, field: str, line_ids: Sequence[int]) -> Statement[Holder]:
    return _HOLDERS(**reach.values, field=field, ids=line_ids).returning(Holder)
