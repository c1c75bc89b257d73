"""Following batches."""

import datetime as dt
from collections.abc import AsyncGenerator, Collection
from dataclasses import replace

import strawberry

from db.batches import batch_lists
from db.model.batches import BatchRow
from db.model.codes import BatchStatus
from db.setup import tenants
from domain.basics.errors import not_found
from domain.batches import lifecycle
from graph import ids
from graph.api.batches.batches import BatchId, Filter
from graph.context import Info
from graph.describe import field
from graph.transport.errors import Failure, coded
from graph.types.batches.batches import Batch, to_batch_filter


async def _progress(info: Info, id: BatchId) -> AsyncGenerator[BatchRow, None]:
    context, batch_id = info.context, ids.row_id(id)
    with context.hub.listening(context.reach, batch_id) as mailbox:
        batch = await context.first(batch_lists.by_ids(context.reach, [batch_id]))
        if batch is None:
            raise not_found("This batch", "id")
        yield batch
        while not batch.is_finished:
            newer = await mailbox.take()
            if newer is None:
                raise coded(Failure.BATCH_DELETED, f"{batch.number} has been deleted.")
            if newer.version > batch.version:
                batch = newer
                yield batch


class _NewsFilter:
    """Decides which states a `batchesChanged` subscriber is sent."""

    def __init__(self, statuses: Collection[BatchStatus] | None, since: dt.datetime) -> None:
        self._statuses = set(BatchStatus if statuses is None else statuses)
        self._since = since
        self._known: dict[int, tuple[int, bool]] = {}  # id -> (version, whether it passed the filter)

    def includes(self, batch: BatchRow, *, at_start: bool = False) -> bool:
        passes = batch.status in self._statuses
        if batch.id in self._known:
            version, passed = self._known[batch.id]
            if batch.version <= version:
                return False
        elif at_start or batch.created_at >= self._since:
            passed = False
        elif batch.is_finished and batch.updated_at < self._since:
            return False
        else:  # it had ended before the stream began, with a status that the filter may have passed
            passed = bool(self._statuses & lifecycle.END_STATUSES)
        self._known[batch.id] = batch.version, passes
        return passes or passed


async def _changes(info: Info, filter: Filter = None) -> AsyncGenerator[BatchRow, None]:
    context, wanted = info.context, to_batch_filter(filter)
    any_status = replace(wanted, status=None)
    with context.hub.listening(context.reach, any_status) as mailbox:
        news = _NewsFilter(wanted.status, (await context.one(tenants.clock(context.caller.tenant_id))).now)
        for batch in await context.all(batch_lists.unfinished(context.reach, any_status)):
            if news.includes(batch, at_start=True):
                yield batch
        while newer := await mailbox.take():
            if news.includes(newer):
                yield newer


@strawberry.type(description="Live updates. States in between may be merged, and the last is never lost.")
class Subscription:
    batch_progress: Batch = field(
        resolver=_progress,
        is_subscription=True,
        description="The batch as it is, then each newer version. It ends once the batch has finished, "
        "or with the error code BATCH_DELETED or UNAUTHENTICATED.",
    )
    batches_changed: Batch = field(
        resolver=_changes,
        is_subscription=True,
        description="The open batches, then each new or changed one, also as it leaves the status filter.",
    )
