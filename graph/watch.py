"""Reads a changed batch once for all the subscribers who have the same rights."""

import asyncio
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import structlog

from db.batches import batch_lists
from db.batches.batch_lists import BatchFilter
from db.core.database import Database
from db.core.errors import DatabaseUnavailable
from db.model.access import Reach
from db.model.batches import BatchRow

SECONDS_BETWEEN_STATES = 0.09  # of one batch, unless it has finished
MESSAGES_A_SECOND = 5_000  # a larger audience gets fewer states, so that following leaves room for converting

Topic = int | BatchFilter  # one batch's id, or a filter without statuses

log = structlog.get_logger()


@contextmanager
def ignoring_failures() -> Iterator[None]:
    """The next poll finds whatever a failed read has missed."""
    try:
        yield
    except DatabaseUnavailable:
        pass
    except Exception:
        log.exception("watch_failed")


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


class Watch:
    def __init__(self, db: Database, reach: Reach) -> None:
        self._db, self._reach = db, reach
        self._by_id: dict[int, set[Mailbox]] = {}
        self._by_filter: dict[BatchFilter, set[Mailbox]] = {}
        self._stale: set[int] = set()
        self._has_stale = asyncio.Event()
        self._delivered: dict[int, tuple[int, float]] = {}  # id -> (version, when)
        self.task = asyncio.create_task(self._run())

    @property
    def is_empty(self) -> bool:
        return not self._by_id and not self._by_filter

    def add(self, topic: Topic, mailbox: Mailbox) -> None:
        self._index_of(topic).setdefault(topic, set()).add(mailbox)

    def remove(self, topic: Topic, mailbox: Mailbox) -> None:
        index = self._index_of(topic)
        index[topic].remove(mailbox)
        if not index[topic]:
            del index[topic]

    def _index_of(self, topic: Topic) -> dict[Any, set[Mailbox]]:
        return self._by_id if isinstance(topic, int) else self._by_filter

    def notice(self, batch_id: int) -> None:
        if batch_id in self._by_id or self._by_filter:
            self._stale.add(batch_id)
            self._has_stale.set()

    def catch_up(self, versions: Mapping[int, int], changed: Iterable[int]) -> None:
        """Reads again whatever a poll shows to be newer than what was delivered, or to be gone."""
        self._delivered = {i: last for i, last in self._delivered.items() if i in versions}
        gone = self._by_id.keys() - versions.keys()
        for batch_id in [*changed, *gone, *self._stale]:
            if self._delivered.get(batch_id, (-1,))[0] != versions.get(batch_id):
                self.notice(batch_id)

    async def _run(self) -> None:
        while await self._has_stale.wait():
            self._has_stale.clear()
            stale, self._stale = self._stale, set()
            with ignoring_failures():
                found = await self._db.all(batch_lists.by_ids(self._reach, list(stale)))
                rows = {row.id: row for row in found}
                for batch_id in sorted(stale):
                    self._deliver(batch_id, rows.get(batch_id))
                stale.clear()
            self._stale |= stale  # What could not be read waits for the next poll.

    def _deliver(self, batch_id: int, row: BatchRow | None) -> None:
        receivers = [*self._by_id.get(batch_id, ())]
        if row is not None:
            version, when = self._delivered.get(batch_id, (-1, 0.0))
            if row.version == version:
                return
            if self._by_filter:
                for passed in batch_lists.filters_passed_by(row):
                    receivers += self._by_filter.get(passed, ())
            now = time.monotonic()
            pause = max(SECONDS_BETWEEN_STATES, len(receivers) / MESSAGES_A_SECOND)
            if not row.is_finished and (wait := when + pause - now) > 0:
                asyncio.get_running_loop().call_later(wait, self.notice, batch_id)
                return
            self._delivered[batch_id] = row.version, now
        for mailbox in receivers:
            mailbox.put(batch_id, row)
