"""Bringing the database's tables to the version that this code expects."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, text
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from db.core import locks
from db.core.connections.address import Address
from db.core.connections.link import open_link
from db.core.connections.watchdog import watching
from db.core.session import Session
from db.core.statement import sql


def alembic_config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
    return config


@asynccontextmanager
async def alembic_connection(url: str) -> AsyncIterator[AsyncConnection]:
    address = Address(url)
    async with watching(address) as watched:
        link = await open_link(address, {}, watched)

        async def connect() -> Any:
            return link.connection

        engine = create_async_engine("postgresql+asyncpg://", async_creator=connect, poolclass=NullPool)
        with link:
            async with engine.begin() as connection:
                yield connection


async def migrate(url: str) -> None:
    """Safe to run from several processes at once."""
    async with alembic_connection(url) as connection:
        await connection.execute(text(locks.MIGRATION))
        await connection.run_sync(lambda sync: command.upgrade(alembic_config(sync), "head"))


@cache
def _head() -> str | None:
    return ScriptDirectory.from_config(alembic_config()).get_current_head()


async def is_current(session: Session) -> bool:
    if not await session.one(sql("select to_regclass('alembic_version') is not null").returning(bool)):
        return False
    return await session.first(sql("select version_num from alembic_version").returning(str)) == _head()
