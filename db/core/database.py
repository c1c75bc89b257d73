"""Single statements and transactions."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, runtime_checkable

from db.activity import entries, unseen
from db.core import locks, plans
from db.core.connections.connection_pool import ConnectionPool
from db.core.connections.link import Link
from db.core.connections.open_pools import open_pools
from db.core.connections.shares import Tenant
from db.core.errors import Blocked, Conflict, DatabaseUnavailable, Duplicate, Outdated
from db.core.session import Session
from db.core.signals import Signals
from db.model.activity import Entry

CONFLICT_ATTEMPTS = 6


class Transaction(Session):
    def __init__(self, link: Link) -> None:
        self._link = link
        self.changed_batches: set[tuple[int, int]] = set()  # (tenant, batch), announced after the commit
        self.wakes_workers = False
        self.is_accounted_for = False
        self._activity: list[Entry] = []

    def record(self, done: Sequence[Entry]) -> None:
        """Tell the activity log what this transaction does. Giving no entry says that it changes nothing."""
        self.is_accounted_for = True
        self._activity += done

    async def check_seen(self, tenant_id: int, seen_id: int) -> None:
        """Call it last, when the rows are locked. What changes nothing passes, so a resend is safe."""
        if summary := await self.first(unseen.latest_summary(tenant_id, seen_id, self._activity)):
            raise Outdated(summary)

    async def write_activity(self, then: str = "") -> None:
        """The commit does this. A long transaction does it on the way too, so that it holds few entries."""
        waiting, self._activity = self._activity, []
        if text := (entries.insert(waiting) if waiting else "") + then:
            await self.command(text)

    async def fetch(self, text: str, arguments: Sequence[Any]) -> Sequence[Any]:
        with self._link as connection:
            records: Sequence[Any] = await connection.fetch(text, *arguments)
        return records

    async def command(self, text: str) -> None:
        with self._link as connection:
            await connection.execute(text)


@dataclass(eq=False)
class Database(Session):
    """Runs single statements itself. Transactions have their own pool, so readers cannot starve writers."""

    _queries: ConnectionPool
    _transactions: ConnectionPool
    signals: Signals
    tenant: Tenant = None
    is_impatient: bool = False

    def serving(self, tenant_id: int) -> "Database":
        """The same database, with each call counted against this tenant's share of the connections."""
        return Database(self._queries, self._transactions, self.signals, tenant_id, self.is_impatient)

    def impatient(self) -> "Database":
        """The same database, where a transaction raises Blocked rather than wait long for a lock."""
        return replace(self, is_impatient=True)

    async def fetch(self, text: str, arguments: Sequence[Any]) -> Sequence[Any]:
        link = await self._queries.borrow(self.tenant)
        try:
            with link as connection:
                records: Sequence[Any] = await connection.fetch(text, *arguments)
        finally:
            self._queries.give_back(link, self.tenant)
        return records

    def snapshot(self) -> AbstractAsyncContextManager[Transaction]:
        """For reading whole tables as of one moment, with the planner left free."""
        return self.transaction(
            f"set transaction isolation level repeatable read, read only; {plans.FREE_PLANNER}"
        )

    @asynccontextmanager
    async def transaction(self, prelude: str = "") -> AsyncIterator[Transaction]:
        """Commits if the block ends normally. `prelude` is SQL that travels with the BEGIN."""
        link = await self._transactions.borrow(self.tenant)
        tx = Transaction(link)
        try:
            await tx.command(f"begin; {locks.IMPATIENCE if self.is_impatient else ''}{prelude}")
            yield tx
            await tx.write_activity(then="commit")
        except Exception:
            with suppress(DatabaseUnavailable):
                await tx.command("rollback")
            raise
        finally:
            self._transactions.give_back(link, self.tenant)
        self.signals.announce(tx.changed_batches, wake_workers=tx.wakes_workers)


@asynccontextmanager
async def connect(url: str, signals: Signals, *, idle_seconds: float) -> AsyncIterator[Database]:
    """Connects on first use. An idle transaction is ended, so that a frozen process holds no lock."""
    async with open_pools(url, idle_seconds) as (queries, transactions):
        yield Database(queries, transactions, signals)


class InTenant(Protocol):
    @property
    def tenant_id(self) -> int: ...


@runtime_checkable
class Person(Protocol):
    """Whoever calls, as opposed to the batch or schedule that a worker acts for."""

    @property
    def user_name(self) -> str: ...
    @property
    def seen_activity_id(self) -> int | None: ...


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
        db = db.serving(actor.tenant_id)
        lost_keys: set[str | None] = set()
        for attempt in range(1, CONFLICT_ATTEMPTS + 1):
            try:
                async with db.transaction(lock(actor.tenant_id)) as tx:
                    result = await work(tx, actor, *args, **kwargs)
                    if not tx.is_accounted_for and isinstance(actor, Person):
                        raise RuntimeError(
                            f"{work.__name__} must say what it did, through domain/foundation/activity."
                        )
                    if isinstance(actor, Person) and actor.seen_activity_id is not None:
                        await tx.check_seen(actor.tenant_id, actor.seen_activity_id)
                    return result
            except Duplicate as duplicate:
                # A retry sees the row that won a race, so a second failure on the same key is a real fault.
                if duplicate.constraint not in locks.RACES or duplicate.key in lost_keys:
                    raise
                lost_keys.add(duplicate.key)
            except Conflict as conflict:
                if attempt == CONFLICT_ATTEMPTS or (db.is_impatient and isinstance(conflict, Blocked)):
                    raise
            await asyncio.sleep(random.uniform(0, 0.02 * 2**attempt))
        raise Conflict

    return run
