"""Batches and their lines as callers read them."""

import datetime as dt
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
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

from db import pools, scope
from db.batch_row import BatchRow
from db.codes import BatchStatus, LineStatus, Reason, Task
from db.paging import Listing
from db.plans import looked_up, only_filtering, unindexed
from db.rows import columns
from db.scope import Reach
from db.statement import Compiled, Statement
from db.tables import Moment, batch_lines, batches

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
    # A select-all that found nothing takes its filter's place, which may be wider than its creator's.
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


def _matching(wanted: BatchFilter) -> ColumnElement[bool]:
    equal = {
        _batch.conversion_key: wanted.conversion,
        _batch.company: wanted.company,
        _batch.branch: wanted.branch,
        _batch.submission_key: wanted.submission_key,
        _batch.number: wanted.number,
    }
    return and_(
        true() if wanted.status is None else _batch.status == any_(literal(list(wanted.status), ARRAY(Text))),
        *(column == value for column, value in equal.items() if value is not None),
    )


def newest_first(reach: Reach, wanted: BatchFilter) -> Listing[BatchRow]:
    return Listing(_VISIBLE.where(_matching(wanted)), BatchRow, [_batch.id], reach.values, descending=True)


def unfinished(reach: Reach, wanted: BatchFilter) -> Statement[BatchRow]:
    query = _VISIBLE.where(_matching(wanted), _batch.quiet_since > func.now(), _batch.completed_at.is_(None))
    query = query.order_by(unindexed(_batch.id))
    return Compiled(query)(**reach.values).returning(BatchRow)


class Watching:
    """The two queries with which one caller and filter are followed."""

    def __init__(self, reach: Reach, wanted: BatchFilter) -> None:
        self._reach = reach
        self._rows, self._versions = _watch_queries(wanted)

    def rows(self, ids: Sequence[int]) -> Statement[BatchRow]:
        return self._rows(**self._reach.values, ids=ids).returning(BatchRow)

    def versions(self, since: dt.datetime | None, margin: dt.timedelta) -> Statement[Any]:
        """The time now, and the ids and versions of the batches that are open or have lately changed."""
        return self._versions(**self._reach.values, since=since, margin=margin)


@lru_cache(maxsize=256)
def _watch_queries(wanted: BatchFilter) -> tuple[Compiled, Compiled]:
    since = func.coalesce(scope.parameter("since", Moment), func.now()) - scope.parameter("margin", Interval)
    versions = select(func.now(), func.array_agg(_batch.id), func.array_agg(_batch.version))
    return (
        Compiled(_VISIBLE.where(_matching(wanted), _batch.id == any_(scope.ids))),
        Compiled(versions.where(_in_reach, _matching(wanted), _batch.quiet_since > since)),
    )


@dataclass(slots=True)
class BatchLineRow:
    batch_id: int
    line_id: int
    sequence: int
    status: LineStatus
    document_id: int
    document_number: str
    line_number: int
    item: str
    requested_quantity: Decimal
    processed_quantity: Decimal
    result_document_id: int | None
    reason: Reason | None
    message: str | None
    attempt_count: int
    created_at: dt.datetime
    completed_at: dt.datetime | None


_in_hand = and_(
    _line.status == LineStatus.PENDING,
    _line.sequence.between(_batch.hand_first, _batch.hand_last),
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
