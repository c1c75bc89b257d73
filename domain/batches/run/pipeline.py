"""Keeping chunks in order while several are under way, each on a connection of its own."""

import asyncio
from enum import Enum, auto


class Step(Enum):
    BEGUN = auto()
    DECIDED = auto()
    WRITTEN = auto()
    COMMITTED = auto()


_Steps = dict[Step, asyncio.Future[bool]]  # False for a step that will never be reached


class Abandoned(Exception):
    """An earlier chunk failed, or found the batch stopped. Raised in a transaction, it undoes that."""


class Place:
    """A chunk's place in the pipeline.

    The database cannot see one chunk waiting for another, so it would not notice such a deadlock. The
    worker's short lock timeout ends it instead.
    """

    def __init__(self, behind: "Place | None" = None) -> None:
        self._ahead: _Steps | None = behind._reached if behind else None
        self._reached: _Steps = {step: asyncio.get_running_loop().create_future() for step in Step}

    async def follow(self, step: Step) -> None:
        """Until the chunk ahead has got that far."""
        if self._ahead and not await self._ahead[step]:
            raise Abandoned

    async def give_way(self) -> None:
        """To the chunks ahead, whose writes and commits set the pace. Call it between long computations."""
        if self._ahead and not self._ahead[Step.WRITTEN].done():
            await asyncio.sleep(0)  # one of them gets its answer and commits,
            await asyncio.sleep(0)  # and the next sends its write

    def reach(self, step: Step) -> None:
        if not self._reached[step].done():
            self._reached[step].set_result(True)

    def abandon_followers(self) -> None:
        """Those that need a step which this chunk has not reached."""
        for reached in self._reached.values():
            if not reached.done():
                reached.set_result(False)
