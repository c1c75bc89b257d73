"""Lending connections. The driver's own pool can neither queue for a full server nor tell tenants apart."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from db.core.connections.link import Link
from db.core.connections.shares import Shares, Tenant
from db.core.errors import DatabaseUnavailable, ServerFull

POOL_SIZE = 12
WAIT_SECONDS = 30
# Idle connections close, to leave room for other processes. The last stays longer, since connecting is slow.
SPARE_IDLE_SECONDS = 5
LAST_IDLE_SECONDS = 30

_RETRY_SECONDS = 0.25  # between attempts on a full server
_WARNING_SECONDS = 60

log = structlog.get_logger()


class ConnectionPool:
    def __init__(self, open_link: Callable[[], Awaitable[Link]]) -> None:
        self._open_link = open_link
        self.sibling = self  # the process's other pool
        self._shares = Shares(POOL_SIZE)
        self._idle: list[Link] = []  # the newest is lent first, so that spare ones stay idle and close
        self._lent = 0
        self._queue, self._returned = asyncio.Lock(), asyncio.Event()  # for while the server is full
        self._retry_at = self._warn_at = 0.0
        self._must_close_one = False
        self._rollbacks: set[asyncio.Task[None]] = set()

    async def borrow(self, tenant: Tenant) -> Link:
        has_place = self._shares.take(tenant)
        link = self._take_idle() if has_place and not self._queue.locked() else None
        try:
            if link is None:
                async with asyncio.timeout(WAIT_SECONDS):
                    if not has_place:
                        await self._shares.wait_for(tenant)
                        has_place = True
                    link = await self._find_link()
        except TimeoutError:
            raise DatabaseUnavailable from TimeoutError(f"no connection came free in {WAIT_SECONDS} seconds")
        finally:
            if has_place and link is None:
                self._shares.give_back(tenant)
        self._lent += 1
        return link

    def give_back(self, link: Link, tenant: Tenant) -> None:
        if not link.connection.is_closed() and (link.is_interrupted or link.connection.is_in_transaction()):
            # It runs in a task, so that a cancelled caller is not kept waiting.
            rollback = asyncio.create_task(self._roll_back(link, tenant))
            self._rollbacks.add(rollback)
            rollback.add_done_callback(self._rollbacks.remove)
            return
        if link.is_reusable and not self._must_close_one:
            self._idle.append(link)
            self._returned.set()
        else:
            link.close()
            self._must_close_one = False
        self._lent -= 1
        self._shares.give_back(tenant)

    def close_idle(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def close_unused(self) -> None:
        while self._idle:
            is_last = len(self._idle) + self._lent == 1
            limit = LAST_IDLE_SECONDS if is_last else SPARE_IDLE_SECONDS
            if time.monotonic() - self._idle[0].heard_at < limit:
                return
            self._idle.pop(0).close()

    def _take_idle(self) -> Link | None:
        while self._idle:
            if (link := self._idle.pop()).is_reusable:
                return link
        return None

    async def _find_link(self) -> Link:
        if not self._queue.locked() and (link := self._take_idle() or await self._try_connect()):
            return link
        async with self._queue:
            while True:
                if time.monotonic() >= self._retry_at and (link := await self._try_connect()):
                    return link
                if link := self._take_idle():
                    return link
                self._returned.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(_RETRY_SECONDS):
                        await self._returned.wait()

    async def _try_connect(self) -> Link | None:
        """A new connection, unless the server is full."""
        try:
            return await self._open_link()
        except ServerFull as full:
            now = time.monotonic()
            if now >= self._warn_at:
                log.warning("database_full", cause=str(full.__cause__))
                self._warn_at = now + _WARNING_SECONDS
            self._retry_at = now + _RETRY_SECONDS
            # An empty pool has no connection to wait for, so the other pool must close one of its own.
            if not self._lent and not self._idle:
                self.sibling._must_close_one = self.sibling._lent > 0 and not self.sibling._idle
                self.sibling.close_idle()
            return None

    async def _roll_back(self, link: Link, tenant: Tenant) -> None:
        """The driver waits for a cancelled statement to end before it sends the rollback."""
        try:
            with link as connection:
                await connection.execute("rollback")
        except Exception:
            link.close()
        link.is_interrupted = False
        self.give_back(link, tenant)
