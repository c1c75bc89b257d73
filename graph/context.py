"""What the resolvers of one operation share."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, TypeVar

import strawberry
from strawberry.dataloader import DataLoader

from db.core.database import Database
from db.core.session import Session
from db.core.statement import Statement
from domain.exchange.webhooks.addresses import Networks
from domain.foundation.access.caller import Caller
from graph.live import Hub

Value = TypeVar("Value")

_QUERIES_AT_ONCE = 2


class Context(Session):
    """It is also the session for reads. It runs few at once, so that one operation cannot fill the pool."""

    def __init__(
        self, db: Database, hub: Hub, webhook_networks: Networks, can_send: bool, caller: Caller
    ) -> None:
        self.db = db.serving(caller.tenant_id)
        self.hub, self.caller, self.reach = hub, caller, caller.reach
        self.webhook_networks = webhook_networks  # The private networks that webhooks may call.
        self.can_send = can_send  # Whether a mail server is set up.
        self.waits_until: float | None = None  # When its waits for batches end, once one has begun.
        self._query_slots = asyncio.Semaphore(_QUERIES_AT_ONCE)
        self._loaders: dict[Hashable, DataLoader[Any, Any]] = {}

    async def fetch(self, text: str, arguments: Sequence[Any]) -> Sequence[Any]:
        async with self._query_slots:
            return await self.db.fetch(text, arguments)

    def load(
        self, name: Hashable, key: Any, load_all: Callable[[list[Any]], Awaitable[Sequence[Value]]]
    ) -> Awaitable[Value]:
        """One call of `load_all` serves every key that is asked for under `name` at the same time."""
        if name not in self._loaders:
            # Uncached, since a later mutation of the same operation may change what was loaded.
            self._loaders[name] = DataLoader(load_all, cache=False)
        return self._loaders[name].load(key)

    def row(self, name: Hashable, row_id: int | None, by_ids: Callable[[list[int]], Statement[Any]]) -> Any:
        """The row with this id, or None."""

        async def load_all(ids: list[int]) -> list[Any]:
            rows = {row.id: row for row in await self.all(by_ids(list(set(ids))))}
            return [rows.get(each) for each in ids]

        return None if row_id is None else self.load(name, row_id, load_all)

    def children(
        self, parent: str, parent_id: int, of: Callable[[list[int]], Statement[Any]], variant: str = ""
    ) -> Awaitable[Any]:
        """The rows whose attribute `parent` is this id. `variant` tells apart queries for the same parent."""

        async def load_all(ids: list[int]) -> list[list[Any]]:
            rows: dict[int, list[Any]] = {each: [] for each in ids}
            for row in await self.all(of(list(rows))):
                rows[getattr(row, parent)].append(row)
            return [rows[each] for each in ids]

        return self.load((parent, variant), parent_id, load_all)


Info = strawberry.Info[Context, None]
