"""How fast one worker sends. Sending shares its process with converting, which comes first."""

import asyncio
from collections.abc import Callable

from db.core.slots import Slots

DELIVERIES_A_SECOND = 200
DELIVERIES_A_SECOND_WHILE_CONVERTING = 25


class Pace:
    def __init__(self, is_converting: Callable[[], bool]) -> None:
        self._is_converting = is_converting
        self._slots = Slots(each=1, total=1)

    async def rest_after(self, tenant_id: int | None, deliveries: int) -> None:
        """Queues rest one at a time and tenants alternate, so they share the rate evenly."""
        async with self._slots.one_for(tenant_id):
            rate = DELIVERIES_A_SECOND_WHILE_CONVERTING if self._is_converting() else DELIVERIES_A_SECOND
            await asyncio.sleep(deliveries / rate)
