"""From settings to running connections."""

import asyncio
import gc
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import TypeVar

import structlog
import uvloop

from cli.embedded import ServerUrls, embedded_servers
from cli.embedded.shared import ENDING_SIGNALS
from cli.logs import configure_logs
from cli.settings import PREFIX, Settings
from db import migrate
from db.core.database import Database, connect
from db.core.errors import DatabaseUnavailable
from db.core.readiness import explained_failures, is_migrated
from db.core.signals import open_signals

Result = TypeVar("Result")

_RETRY_SECONDS = 1

log = structlog.get_logger()


class NotMigrated(Exception):
    def __init__(self) -> None:
        super().__init__(
            "The database's tables are missing or of another version. Run `batchwright migrate`."
        )


def database_trouble(error: DatabaseUnavailable) -> str:
    return f"Cannot use the database: {error.__cause__}. Check {PREFIX}DATABASE_URL."


def migrate_database(urls: ServerUrls) -> None:
    with explained_failures():
        uvloop.run(migrate.migrate(urls.database_url))


@contextmanager
def servers(settings: Settings) -> Iterator[ServerUrls]:
    """The servers that the settings name, or else embedded ones, which are kept migrated."""
    if settings.database_url and settings.redis_url:
        yield ServerUrls(settings.database_url, settings.redis_url)
        return
    with embedded_servers(settings.data_dir) as urls:
        migrate_database(urls)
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
    # Loading many rows would trigger the collector often, so it runs seldom but over all generations.
    gc.freeze()
    gc.set_threshold(50_000, 1, 1)
    with servers(settings) as urls:
        return uvloop.run(run(urls))


def with_migrated_database(settings: Settings, work: Callable[[Database], Awaitable[Result]]) -> Result:
    async def checked(db: Database) -> Result:
        if not await is_migrated(db):
            raise NotMigrated
        return await work(db)

    return with_database(settings, checked)


async def wait_for_database(db: Database, stop: asyncio.Event) -> None:
    """Until it is ready or `stop` is set."""
    async with asyncio.TaskGroup() as group:
        either = [group.create_task(_until_ready(db)), group.create_task(stop.wait())]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        for task in either:
            task.cancel()


async def _until_ready(db: Database) -> None:
    """Logs each new reason for waiting once."""
    logged = None
    while True:
        try:
            if await is_migrated(db):
                log.info("database_ready")
                return
            reason = str(NotMigrated())
        except DatabaseUnavailable as error:
            reason = database_trouble(error)
        if reason != logged:
            log.error("waiting_for_database", reason=reason)
            logged = reason
        await asyncio.sleep(_RETRY_SECONDS)


def stop_on_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in ENDING_SIGNALS:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop
