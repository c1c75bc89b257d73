"""Fans batch changes out to this process's subscribers.

Redis only says which batch to read. Each state comes from PostgreSQL, which is also polled, so a lost
signal delays a message and never loses it.
"""

import asyncio
import datetime as dt
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import structlog

from db import batch_lists
from db.batch_lists import BatchFilter
from db.batch_row import BatchRow
from db.database import Database
from db.errors import DatabaseUnavailable
from db.scope import Reach
from db.signals import stoppable

POLL_SECONDS = 1.0
SECONDS_BETWEEN_STATES = 0.09  # of one batch, unless it has finished
MESSAGES_A_SECOND = 5_000  # a larger audience gets fewer states, so that following leaves room for converting

# A change is stamped before it commits, so a poll looks back further than the one before it.
_COMMIT_MARGIN = dt.timedelta(minutes=2)

log = structlog.get_logger()


class Mailbox:
    """Keeps only the newest state of each batch, so a slow subscriber has no backlog."""

    def __init__(self) -> None:
        self._states: dict[int, BatchRow | None] = {}
        self._has_any = asyncio.Event()

    def put(self, batch_id: int, state: BatchRow | None) -> None:
        self._states[batch_id] = state
        self._has_any.set()

    async def take(self) -> BatchRow | None:
        """None when the one batch that is followed is gone."""
        while not self._states:
            self._has_any.clear()
            await self._has_any.wait()
        return self._states.pop(next(iter(self._states)))


class _Watch:
    """Reads once for all the subscribers who have the same rights and filter."""

    def __init__(self, db: Database, reach: Reach, wanted: BatchFilter) -> None:
        self.mailboxes: defaultdict[int | None, set[Mailbox]] = defaultdict(set)  # by batch; None follows all
        self._db, self._queries = db, batch_lists.Watching(reach, wanted)
        self._stale: set[int] = set()
        self._has_stale = asyncio.Event()
        self._delivered: dict[int, tuple[int, float]] = {}  # id -> (version, when)
        self._polled_at: dt.datetime | None = None
        self.task = asyncio.create_task(self._run())

    def notice(self, batch_id: int) -> None:
        if batch_id in self.mailboxes or None in self.mailboxes:
            self._stale.add(batch_id)
            self._has_stale.set()

    async def _run(self) -> None:
        next_poll = time.monotonic() + POLL_SECONDS
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(next_poll - time.monotonic()):
                    await self._has_stale.wait()
            self._has_stale.clear()
            try:
                if time.monotonic() >= next_poll:
                    next_poll = time.monotonic() + POLL_SECONDS
                    await self._poll()
                await self._deliver()
            except DatabaseUnavailable:
                continue  # the next poll finds whatever was missed
            except Exception:
                log.exception("watch_failed")

    async def _poll(self) -> None:
        now, ids, versions = await self._db.one(self._queries.versions(self._polled_at, _COMMIT_MARGIN))
        self._polled_at = now
        current = dict(zip(ids or (), versions or (), strict=True))
        self._delivered = {i: last for i, last in self._delivered.items() if i in current}
        for batch_id in current.keys() | {i for i in self.mailboxes if i is not None}:
            if self._delivered.get(batch_id, (-1,))[0] != current.get(batch_id):
                self.notice(batch_id)

    async def _deliver(self) -> None:
        stale, self._stale = self._stale, set()
        if not stale:
            return
        rows = {row.id: row for row in await self._db.all(self._queries.rows(list(stale)))}
        now = time.monotonic()
        for batch_id in sorted(stale):
            row = rows.get(batch_id)
            receivers = [*self.mailboxes.get(batch_id, ())]
            if row is not None:
                version, when = self._delivered.get(batch_id, (-1, 0.0))
                if row.version == version:
                    continue
                receivers += self.mailboxes.get(None, ())
                pause = max(SECONDS_BETWEEN_STATES, len(receivers) / MESSAGES_A_SECOND)
                if not row.is_finished and (wait := when + pause - now) > 0:
                    asyncio.get_running_loop().call_later(wait, self.notice, batch_id)
                    continue
                self._delivered[batch_id] = row.version, now
            for mailbox in receivers:
                mailbox.put(batch_id, row)


class Hub:
    def __init__(self, db: Database) -> None:
        self._db = db
        # By tenant, then by rights and filter.
        self._watches: defaultdict[int, dict[tuple[Reach, BatchFilter], _Watch]] = defaultdict(dict)

    async def run(self) -> None:
        await stoppable(self._db.signals.listen, self._notice)

    def _notice(self, tenant_id: int, batch_id: int) -> None:
        for watch in self._watches.get(tenant_id, {}).values():
            watch.notice(batch_id)

    @contextmanager
    def listening(self, reach: Reach, wanted: BatchFilter, batch_id: int | None) -> Iterator[Mailbox]:
        """Follow one batch, or all. Read the present state after entering, so that nothing falls between."""
        watches, key = self._watches[reach.tenant_id], (reach.shared, wanted)
        if key not in watches:
            watches[key] = _Watch(self._db, *key)
        watch, mailbox = watches[key], Mailbox()
        watch.mailboxes[batch_id].add(mailbox)
        try:
            yield mailbox
        finally:
            watch.mailboxes[batch_id].discard(mailbox)
            if not watch.mailboxes[batch_id]:
                del watch.mailboxes[batch_id]
            if not watch.mailboxes:
                watches.pop(key).task.cancel()
