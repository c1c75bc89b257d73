"""Keeping chunks in order while several are under way, each on a connection of its own."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from enum import Enum, auto

from db.core.database import Database, Transaction


class Step(Enum):
    BEGUN = auto()
    DECIDED = auto()
    WRITING = auto()
    WRITTEN = auto()
    COMMITTED = auto()


_Steps = dict[Step, asyncio.Future[bool]]  # False for a step that will never be reached


class Abandoned(Exception):
    """An earlier chunk failed, or found the batch stopped. Raised in a transaction, it undoes that."""


class PipelineSlot:
    """How far a chunk has got, and all its waits for the chunks ahead.

    The database cannot see one chunk waiting for another, so it would not notice such a deadlock. The
    worker's short lock timeout ends it instead.
    """

    def __init__(self, behind: Sequence["PipelineSlot"] = ()) -> None:
        self._ahead: list[_Steps] = [slot._reached for slot in behind[-2:]]
        self._reached: _Steps = {step: asyncio.get_running_loop().create_future() for step in Step}

    @asynccontextmanager
    async def transaction(self, db: Database, prelude: str) -> AsyncIterator[Transaction]:
        """Begins and commits after the chunk ahead."""
        await self._follow(Step.BEGUN)  # or a later chunk might take the last connection
        async with db.transaction(prelude) as tx:
            self._reach(Step.BEGUN)
            yield tx
            await self._follow(Step.COMMITTED)
        self._reach(Step.COMMITTED)

    @asynccontextmanager
    async def deciding(self) -> AsyncIterator[None]:
        """After the chunk ahead has decided, since each leaves the forecast to the next."""
        await self._give_way()
        await self._follow(Step.DECIDED)
        yield
        self._reach(Step.DECIDED)

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """After the chunk ahead has written the rows that all share. This queues behind its locks."""
        await self._follow(Step.WRITTEN)
        self._reach(Step.WRITING)
        yield
        self._reach(Step.WRITTEN)

    def abandon_followers(self) -> None:
        """Those that need a step which this chunk has not reached."""
        for reached in self._reached.values():
            if not reached.done():
                reached.set_result(False)

    async def _give_way(self) -> None:
        """Until the earlier of the two chunks ahead, or the only one left, has sent its shared write.

        Those writes set the pace, and deciding blocks the event loop. So it is done while the database works.
        """
        if under_way := [steps for steps in self._ahead if not steps[Step.COMMITTED].done()]:
            await under_way[0][Step.WRITING]

    async def _follow(self, step: Step) -> None:
        if self._ahead and not await self._ahead[-1][step]:
            raise Abandoned

    def _reach(self, step: Step) -> None:
        if not self._reached[step].done():
            self._reached[step].set_result(True)
