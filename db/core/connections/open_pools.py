"""A process's two pools, and the settings of their sessions."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from db.core import plans
from db.core.connections.address import Address
from db.core.connections.connection_pool import ConnectionPool
from db.core.connections.link import open_link
from db.core.connections.watchdog import watching

QUERY_SECONDS = 60
STATEMENT_IN_TRANSACTION_SECONDS = 600
GRACE_SECONDS = 5  # for the server to report a time limit itself

_SESSION_SETTINGS = {
    "application_name": "batchwright",
    "timezone": "UTC",
    "default_transaction_isolation": "read committed",
}


@asynccontextmanager
async def open_pools(url: str, idle_seconds: float) -> AsyncIterator[tuple[ConnectionPool, ConnectionPool]]:
    """One for single statements, and one for transactions."""
    address = Address(url)

    def pool(settings: dict[str, str], seconds: int) -> ConnectionPool:
        settings = settings | _SESSION_SETTINGS | {"statement_timeout": f"{seconds}s"}
        return ConnectionPool(partial(open_link, address, settings, watched, seconds + GRACE_SECONDS))

    def close_idle() -> None:
        queries.close_idle()
        transactions.close_idle()

    async def close_unused() -> None:
        while True:
            await asyncio.sleep(1)
            queries.close_unused()
            transactions.close_unused()

    async with watching(address, close_idle) as watched:
        idle_limit = {"idle_in_transaction_session_timeout": f"{idle_seconds * 1000:.0f}"}
        queries = pool(plans.QUERY_SETTINGS, QUERY_SECONDS)
        transactions = pool(plans.TRANSACTION_SETTINGS | idle_limit, STATEMENT_IN_TRANSACTION_SECONDS)
        queries.sibling, transactions.sibling = transactions, queries
        closing = asyncio.create_task(close_unused())
        try:
            yield queries, transactions
        finally:
            closing.cancel()
