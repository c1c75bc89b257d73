"""Fans batch changes out to this process's subscribers.

Redis only says which batch to read. Each state comes from PostgreSQL, which is also polled, so a lost
signal delays a message and never loses it.
"""

import asyncio
import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager

from db.batches import batch_lists
from db.core.database import Database
from db.core.signals import stoppable
from db.model.access import Reach
from graph.watch import Mailbox, Topic, Watch, ignoring_failures

POLL_SECONDS = 1.0

# A change is stamped before it commits, so a poll looks back further than the one before it.
_COMMIT_MARGIN = dt.timedelta(minutes=2)


class _Tenant:
    """Polls once for all of a tenant's subscribers, so that an idle one costs no statement."""

    def __init__(self, db: Database, tenant_id: int) -> None:
        self.watches: dict[Reach, Watch] = {}
        self.task = asyncio.create_task(self._poll(db, tenant_id))

    async def _poll(self, db: Database, tenant_id: int) -> None:
        polled_at: dt.datetime | None = None
        versions: dict[int, int] = {}
        while True:
            await asyncio.sleep(POLL_SECONDS)
            with ignoring_failures():
                polled_at, ids, found = await db.one(
                    batch_lists.versions(tenant_id, polled_at, _COMMIT_MARGIN)
                )
                before, versions = versions, dict(zip(ids or (), found or (), strict=True))
                changed = [batch_id for batch_id in versions if versions[batch_id] != before.get(batch_id)]
                for watch in self.watches.values():
                    watch.catch_up(versions, changed)


class Hub:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._tenants: dict[int, _Tenant] = {}

    async def run(self) -> None:
        await stoppable(self._db.signals.listen, self._notice)

    def _notice(self, tenant_id: int, batch_id: int) -> None:
        if tenant := self._tenants.get(tenant_id):
            for watch in tenant.watches.values():
                watch.notice(batch_id)

    @contextmanager
    def listening(self, reach: Reach, topic: Topic) -> Iterator[Mailbox]:
        """Read the present state only after entering, so that no change is missed in between."""
        if reach.tenant_id not in self._tenants:
            self._tenants[reach.tenant_id] = _Tenant(self._db, reach.tenant_id)
        watches = self._tenants[reach.tenant_id].watches
        if reach.shared not in watches:
            watches[reach.shared] = Watch(self._db.serving(reach.tenant_id), reach.shared)
        watch, mailbox = watches[reach.shared], Mailbox()
        watch.add(topic, mailbox)
        try:
            yield mailbox
        finally:
            watch.remove(topic, mailbox)
            if watch.is_empty:
                watches.pop(reach.shared).task.cancel()
            if not watches:
                self._tenants.pop(reach.tenant_id).task.cancel()
