"""Sharing a pool's places among tenants, so that one whose calls are stuck leaves room for the others."""

import asyncio
from collections import Counter, deque

Tenant = int | None  # None: the process itself, as when it looks up a credential


class Shares:
    """A tenant gets another place while it holds less than twice the free ones, so two thirds at most.

    With the fixed share of `Slots`, two stuck tenants could take every place, or one alone would get few.
    """

    def __init__(self, places: int) -> None:
        self._free = places
        self._held: Counter[Tenant] = Counter()
        self._waiting: dict[Tenant, deque[asyncio.Future[None]]] = {}

    def take(self, tenant: Tenant) -> bool:
        if 2 * self._free <= (0 if tenant is None else self._held[tenant]):
            return False
        self._free -= 1
        self._held[tenant] += 1
        return True

    async def wait_for(self, tenant: Tenant) -> None:
        """Takes a place, once `take` has failed."""
        granted = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(tenant, deque()).append(granted)
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():
                self.give_back(tenant)
            raise

    def give_back(self, tenant: Tenant) -> None:
        self._free += 1
        self._held[tenant] -= 1
        for waiter in list(self._waiting):
            self._serve(waiter)

    def _serve(self, tenant: Tenant) -> None:
        """A tenant that is served goes to the back of the line."""
        calls = self._waiting[tenant]
        while calls and (calls[0].cancelled() or self.take(tenant)):
            if not (call := calls.popleft()).cancelled():
                call.set_result(None)
                self._waiting[tenant] = self._waiting.pop(tenant)
        if not calls:
            del self._waiting[tenant]
