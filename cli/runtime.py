"""From settings to running connections."""

import asyncio
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

import uvloop

from cli.embedded import ServerUrls, embedded_servers
from cli.logs import configure_logs
from cli.settings import Settings
from db import migrate
from db.database import Database, connect
from db.signals import open_signals

Result = TypeVar("Result")


class NotMigrated(Exception):
    def __init__(self) -> None:
        super().__init__(
            "The database's tables are missing or of another version. Run `batchwright migrate`."
        )


@contextmanager
def servers(settings: Settings) -> Iterator[ServerUrls]:
    """The servers that the settings name, or else embedded ones, which are kept migrated."""
    if settings.database_url and settings.redis_url:
        yield ServerUrls(settings.database_url, settings.redis_url)
        return
    with embedded_servers(settings.data_dir) as urls:
        uvloop.run(migrate.migrate(urls.database_url))
        yield urls


@asynccontextmanager
async def database(urls: ServerUrls, settings: Settings) -> AsyncIterator[Database]:
    async with (
        open_signals(urls.redis_url) as signals,
        connect(urls.database_url, signals, idle_seconds=settings.lease_seconds) as db,
    ):
        yield db


def with_database(settings: Settings, work: Callable[[Database], Awaitable[Result]]) -> Result:
    async def run(urls: ServerUrls) -> Result:
        async with database(urls, settings) as db:
            return await work(db)

    configure_logs(settings.log_level)
    with servers(settings) as urls:
        return uvloop.run(run(urls))


async def require_migrated(db: Database) -> None:
    if not await migrate.is_current(db):
        raise NotMigrated


def stop_on_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
