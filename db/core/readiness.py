"""Whether the database can be used, and if not, why, in one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import asyncpg
from alembic.util import CommandError
from sqlalchemy.exc import DBAPIError

from db import migrate
from db.core.database import Database
from db.core.errors import DatabaseUnavailable, ReadOnly
from db.core.session import Session, translated_errors

_EMPTY_WRITE = "update tenants set name = name where false"


@contextmanager
def explained_failures() -> Iterator[None]:
    """Reports any error of the driver as DatabaseUnavailable, since at startup it means a wrong setup."""
    try:
        with translated_errors():
            yield
    except (DatabaseUnavailable, DBAPIError, asyncpg.PostgresError, ValueError) as error:
        cause: BaseException = error
        while isinstance(cause, DatabaseUnavailable | DBAPIError) and cause.__cause__:
            cause = cause.__cause__
        first_line = str(cause).partition("\n")[0].rstrip(".")
        raise DatabaseUnavailable from ConnectionError(first_line or "it does not answer")
    except CommandError:
        raise DatabaseUnavailable from ConnectionError("a newer version of Batchwright has migrated it")


async def is_migrated(session: Session) -> bool:
    """Raises DatabaseUnavailable, whose cause says what is wrong."""
    with explained_failures():
        return await migrate.is_current(session)


async def takes_writes(db: Database) -> bool:
    """Both pools are tried, since their connections may be from before and after a failover."""
    with explained_failures():
        try:
            await db.fetch(_EMPTY_WRITE, ())
            async with db.transaction(_EMPTY_WRITE):
                return True
        except ReadOnly:
            return False
