"""Telling a dead connection from a slow statement.

A time limit cannot, since a sound statement may take minutes, and TCP keepalives are answered by a frozen
server's kernel or by a proxy. So while a call is overdue, a new connection asks what has become of it.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import asyncpg

from db.core.connections.address import CONNECT_SECONDS, Address
from db.core.connections.link import Link
from db.core.errors import DatabaseUnavailable, ServerFull
from db.core.session import translated_errors

LOOK_SECONDS = 1.0
OVERDUE_SECONDS = 2.0
SILENCE_SECONDS = 7.0

_QUIET_SECONDS = """select pid, backend_start, case when wait_event_type is distinct from 'Client' then 0
    else extract(epoch from clock_timestamp() - coalesce(state_change, backend_start))::float end
    from pg_stat_activity where pid = any($1)"""


class Watchdog:
    def __init__(self, address: Address, close_idle: Callable[[], None]) -> None:
        self._address, self._close_idle = address, close_idle
        self.links: set[Link] = set()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            self.links -= {link for link in self.links if link.connection.is_closed()}
            now = time.monotonic()
            for link in self.links:
                if link.asked_at and now - link.asked_at > link.longest_call_seconds:
                    link.close("it did not end a statement at its time limit")
            if overdue := [link for link in self._waiting() if now - link.heard_at >= OVERDUE_SECONDS]:
                await self._check_overdue(overdue)

    def _waiting(self) -> list[Link]:
        return [link for link in self.links if link.asked_at and not link.connection.is_closed()]

    async def _check_overdue(self, overdue: list[Link]) -> None:
        try:
            await self._ask_server(overdue)
        except ServerFull:
            self._close_idle()  # to leave the server room for the next probe
        except DatabaseUnavailable as error:
            if not isinstance(error.__cause__, asyncpg.PostgresError):  # a server that refuses is alive
                self._close_silent(overdue)

    async def _ask_server(self, overdue: list[Link]) -> None:
        probe = await self._address.connect({"application_name": "batchwright watchdog"})
        try:
            with translated_errors():
                async with asyncio.timeout(CONNECT_SECONDS):
                    found = await _note_signs_of_life(probe, overdue)
                    for link in self._close_silent(overdue):
                        if link.backend in found:  # it may hold locks
                            await probe.execute("select pg_terminate_backend($1)", link.backend[0])
        except asyncpg.PostgresError as error:
            raise DatabaseUnavailable from error
        finally:
            probe.terminate()

    def _close_silent(self, overdue: list[Link]) -> list[Link]:
        since = time.monotonic() - SILENCE_SECONDS
        silent = [link for link in self._waiting() if link in overdue and link.heard_at <= since]
        for link in silent:
            link.close("it does not answer")
        if silent:
            self._close_idle()  # the idle connections are probably dead too
        return silent


async def _note_signs_of_life(probe: Any, links: list[Link]) -> dict[tuple[Any, ...], float]:
    """Returns, for each server process that exists, how long it has been waiting for its client."""
    rows = await probe.fetch(_QUIET_SECONDS, [link.backend[0] for link in links if link.backend])
    quiet = {(pid, started_at): seconds for pid, started_at, seconds in rows}
    for link in links:
        if link.backend in quiet:
            link.heard_at = max(link.heard_at, time.monotonic() - quiet[link.backend])
    return quiet


@asynccontextmanager
async def watching(
    address: Address, close_idle: Callable[[], None] = lambda: None
) -> AsyncIterator[set[Link]]:
    """Guards the links that are added to the set, and closes them at the end."""
    watchdog = Watchdog(address, close_idle)
    running = asyncio.create_task(watchdog.run())
    try:
        yield watchdog.links
    finally:
        for link in watchdog.links:
            link.close("this process is stopping")
        running.cancel()
        await asyncio.wait([running])
