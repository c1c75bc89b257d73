"""Connections and transactions."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import asyncpg
import orjson

from db import locks, plans
from db.errors import Conflict, DatabaseUnavailable
from db.session import Session, translated_errors
from db.signals import Signals

POOL_SIZE = 12  # of each of the two pools
CONFLICT_ATTEMPTS = 6
WAIT_FOR_CONNECTION_SECONDS = 30

_SESSION_SETTINGS = {
    "application_name": "batchwright",
    "timezone": "UTC",
    "default_transaction_isolation": "read committed",
}


class Transaction(Session):
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self.changed_batches: set[tuple[int, int]] = set()  # (tenant, batch), announced after the commit
        self.wakes_workers = False

    async def fetch(self, text: str, arguments: Sequence[Any]) -> Sequence[Any]:
        with translated_errors():
            records: Sequence[Any] = await self._connection.fetch(text, *arguments)
        return records

    async def command(self, text: str) -> None:
        with translated_errors():
            await self._connection.execute(text)


class Database(Session):
    """Runs single statements itself. Transactions have their own pool, so readers cannot starve writers."""

    def __init__(self, queries: Any, transactions: Any, signals: Signals) -> None:
        self._queries = queries
        self._transactions = transactions
        self.signals = signals

    async def fetch(self, text: str, arguments: Sequence[Any]) -> Sequence[Any]:
        async with _borrowed(self._queries) as connection:
            with translated_errors():
                records: Sequence[Any] = await connection.fetch(text, *arguments)
        return records

    def snapshot(self) -> AbstractAsyncContextManager[Transaction]:
        """For reading whole tables as of one moment, with the planner left free."""
        return self.transaction(
            f"set transaction isolation level repeatable read, read only; {plans.FREE_PLANNER}"
        )

    @asynccontextmanager
    async def transaction(self, prelude: str = "") -> AsyncIterator[Transaction]:
        """Commits if the block ends normally. `prelude` is SQL that travels with the BEGIN."""
        async with _borrowed(self._transactions) as connection:
            tx = Transaction(connection)
            try:
                await tx.command(f"begin; {prelude}")
                yield tx
                await tx.command("commit")
            except BaseException:
                with suppress(DatabaseUnavailable):
                    await tx.command("rollback")
                raise
        self.signals.announce(tx.changed_batches, wake_workers=tx.wakes_workers)


@asynccontextmanager
async def _borrowed(pool: Any) -> AsyncIterator[Any]:
    with translated_errors():
        connection = await pool.acquire(timeout=WAIT_FOR_CONNECTION_SECONDS)
    try:
        yield connection
    finally:
        with suppress(DatabaseUnavailable), translated_errors():
            await pool.release(connection)


@asynccontextmanager
async def connect(
    url: str,
    signals: Signals,
    *,
    idle_seconds: float,
) -> AsyncIterator[Database]:
    """Connects on first use. An idle transaction is ended, so that a frozen process holds no lock."""
    bounds = {
        "idle_in_transaction_session_timeout": f"{idle_seconds * 1000:.0f}",
        "statement_timeout": "10min",
    }
    async with AsyncExitStack() as stack:
        pools = []
        for settings in (
            plans.QUERY_SETTINGS | {"statement_timeout": "60s"},
            plans.TRANSACTION_SETTINGS | bounds,
        ):
            pool = await asyncpg.create_pool(
                url,
                min_size=0,
                max_size=POOL_SIZE,
                timeout=5,
                init=_use_json,
                reset=_keep_session,
                statement_cache_size=500,
                server_settings=settings | _SESSION_SETTINGS,
            )
            stack.callback(pool.terminate)
            pools.append(pool)
        yield Database(pools[0], pools[1], signals)


async def _use_json(connection: Any) -> None:
    await connection.set_type_codec(
        "jsonb",
        schema="pg_catalog",
        format="binary",  # a version byte, then the text
        encoder=lambda value: b"\x01" + orjson.dumps(value, default=str),
        decoder=lambda data: orjson.loads(data[1:]),
    )


async def _keep_session(connection: Any) -> None:
    """Nothing outlives a transaction, so the driver's reset would be a wasted round trip."""


class InTenant(Protocol):
    @property
    def tenant_id(self) -> int: ...


Actor = TypeVar("Actor", bound=InTenant)
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


Work = Callable[Concatenate[Transaction, Actor, Arguments], Awaitable[Result]]
UseCase = Callable[Concatenate[Database, Actor, Arguments], Coroutine[Any, Any, Result]]


def transactional(work: Work[Actor, Arguments, Result]) -> UseCase[Actor, Arguments, Result]:
    """Run `work` in one transaction, during which the tenant's definitions and series stay as they are."""
    return _retrying(work, locks.share_setup)


def changes_setup(work: Work[Actor, Arguments, Result]) -> UseCase[Actor, Arguments, Result]:
    """Run `work` in one transaction, while no other writes for the tenant."""
    return _retrying(work, locks.own_setup)


def _retrying(
    work: Work[Actor, Arguments, Result], lock: Callable[[int], str]
) -> UseCase[Actor, Arguments, Result]:
    async def run(db: Database, actor: Actor, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        async def once() -> Result:
            async with db.transaction(lock(actor.tenant_id)) as tx:
                return await work(tx, actor, *args, **kwargs)

        for attempt in range(1, CONFLICT_ATTEMPTS):
            with suppress(Conflict):
                return await once()
            await asyncio.sleep(random.uniform(0, 0.02 * 2**attempt))
        return await once()

    return run
