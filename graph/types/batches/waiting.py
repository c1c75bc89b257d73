"""Waiting for a batch to finish."""

import asyncio
from typing import Annotated

from db.model.batches import BatchRow
from graph import lookups
from graph.context import Info
from graph.describe import argument
from graph.transport.errors import Failure, coded
from graph.transport.limits import WAITING_SECONDS
from graph.watch import Mailbox

# Too many are cut and not refused, since an error here would take away the receipt of an accepted submission.
Seconds = Annotated[
    int, argument(f"The longest wait. All waits of an operation end within {WAITING_SECONDS}.")
]


async def when_finished(root: BatchRow, info: Info, seconds: Seconds = 10) -> BatchRow:
    """It waits as a subscriber does, with no connection to the database."""
    if root.is_finished or seconds <= 0:
        return root
    context, now = info.context, asyncio.get_running_loop().time()
    context.waits_until = context.waits_until or now + WAITING_SECONDS
    with context.hub.listening(context.reach, root.id) as mailbox:
        batch: BatchRow | None = await lookups.batch(info, root.id)
        try:
            async with asyncio.timeout_at(min(now + seconds, context.waits_until)):
                batch = await _last_state(batch, mailbox)
        except TimeoutError:
            batch = await lookups.batch(info, root.id)
    if batch is None:
        raise coded(Failure.BATCH_DELETED, f"{root.number} has been deleted.")
    return batch


async def _last_state(batch: BatchRow | None, mailbox: Mailbox) -> BatchRow | None:
    while batch and not batch.is_finished:
        newer = await mailbox.take()
        if newer is None or newer.version > batch.version:
            batch = newer
    return batch
