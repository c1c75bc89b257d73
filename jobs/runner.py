"""Working through the batches that are due, one turn at a time."""

import asyncio
import time
from contextlib import suppress

from db.core.database import Database
from db.core.errors import DatabaseUnavailable
from db.model.batches import BatchRow, Worker
from domain.batches import lease
from domain.batches.run.turn import take_turn

LONGEST_RUN_SECONDS = 5.0


class Runner:
    def __init__(self, db: Database, worker: Worker) -> None:
        self._db, self._worker = db, worker
        self._busy = asyncio.Lock()
        self._leased: BatchRow | None = None  # remembered through an outage, to be given up after it
        self._is_stopping = False

    async def work(self) -> None:
        """Take turns until nothing is due, or for a few seconds and then leave a wake-up for the rest."""
        async with self._busy:
            ends_at = time.monotonic() + LONGEST_RUN_SECONDS
            while not self._is_stopping and time.monotonic() < ends_at:
                self._leased = await lease.claim(self._db, self._worker, self._leased)
                if self._leased is None:
                    return
                await take_turn(self._db.impatient(), self._worker, self._leased)
            await self._release_lease()

    def is_busy(self) -> bool:
        return self._busy.locked()

    async def sweep(self) -> None:
        """Finds what no wake-up announced: lost ones, lapsed leases, and batches whose time has come."""
        if not self.is_busy():
            await self.work()

    async def stop(self) -> None:
        """Ends the turn in hand, so that another worker can go on at once."""
        self._is_stopping = True
        async with self._busy:
            with suppress(DatabaseUnavailable):
                await self._release_lease()

    async def _release_lease(self) -> None:
        if self._leased:
            await lease.release(self._db, self._leased)
            self._leased = None
