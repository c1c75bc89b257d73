"""Running statements, with the driver's failures put into the product's terms."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import asyncpg

from db.core.errors import (
    Blocked,
    Conflict,
    DatabaseUnavailable,
    Duplicate,
    ReadOnly,
    TookTooLong,
    UnstorableText,
)
from db.core.statement import Statement, together

Row = TypeVar("Row")

_BAD_TEXT = (asyncpg.CharacterNotInRepertoireError, asyncpg.UntranslatableCharacterError)
_OUT_OF_REACH = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.UndefinedTableError,  # not migrated yet
)


def translate(error: Exception) -> Exception | None:
    if isinstance(error, asyncpg.UniqueViolationError):
        return Duplicate(error.constraint_name, error.detail)
    if isinstance(error, asyncpg.LockNotAvailableError):
        return Blocked()
    if isinstance(error, asyncpg.DeadlockDetectedError):
        return Conflict()
    if isinstance(error, _BAD_TEXT) or isinstance(error.__cause__, UnicodeError):
        return UnstorableText()
    if isinstance(error, asyncpg.QueryCanceledError):
        return TookTooLong()
    if isinstance(error, asyncpg.ReadOnlySQLTransactionError):
        return ReadOnly()
    return DatabaseUnavailable() if isinstance(error, _OUT_OF_REACH) else None


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if translated := translate(error):
            raise translated from error
        raise


class Session(ABC):
    """Runs statements: in a transaction, or each on its own."""

    @abstractmethod
    async def fetch(self, text: str, arguments: Sequence[Any]) -> Sequence[Any]: ...

    async def all(self, statement: Statement[Row]) -> list[Row]:
        return list(map(statement.read, await self.fetch(statement.text, statement.arguments)))

    async def first(self, statement: Statement[Row]) -> Row | None:
        records = await self.fetch(statement.text, statement.arguments)
        return statement.read(records[0]) if records else None

    async def one(self, statement: Statement[Row]) -> Row:
        (record,) = await self.fetch(statement.text, statement.arguments)
        return statement.read(record)

    async def run(self, *statements: Statement[Any]) -> None:
        """Run the writes `together`."""
        if statements:
            combined = together(*statements)
            await self.fetch(combined.text, combined.arguments)
