"""Sharing what is scarce, so that one tenant or credential never holds up another."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from weakref import WeakValueDictionary


class Slots:
    """Lets `each` pieces of work run at once for one owner, and `total` for all owners.

    Work queues behind its owner's first, so however much one owner has waiting, at most `each` of it
    stands before another's.
    """

    def __init__(self, each: int, total: int | None = None) -> None:
        self._each = each
        self._owned: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._shared = nullcontext() if total is None else asyncio.Semaphore(total)

    @asynccontextmanager
    async def one_for(self, owner: Hashable) -> AsyncIterator[None]:
        async with self._owned.setdefault(owner, asyncio.Semaphore(self._each)), self._shared:
            yield


class Lanes:
    """Slots for small work and as many for large, so that small work never waits for large."""

    def __init__(self, each: int, total: int) -> None:
        self._small, self._large = Slots(each, total), Slots(each, total)

    def one_for(self, owner: Hashable, *, is_small: bool) -> AbstractAsyncContextManager[None]:
        return (self._small if is_small else self._large).one_for(owner)
