"""Running statements, with the driver's failures put into the product's terms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

import asyncpg

from db.errors import Conflict, DatabaseUnavailable, TookTooLong, UnstorableText
from db.statement import Statement, together

Row = TypeVar("Row")

_LOST_RACE = (asyncpg.DeadlockDetectedError, asyncpg.LockNotAvailableError, asyncpg.UniqueViolationError)
_BAD_TEXT = (asyncpg.CharacterNotInRepertoireError, asyncpg.UntranslatableCharacterError)
_OUT_OF_REACH = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
    asyncpg.UndefinedTableError,  # not migrated yet
)


class translated_errors:
    """Wraps calls to the driver. A class, since a generator-based context manager is slow on this path."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error is None:
            return
        if isinstance(error, _LOST_RACE):
            raise Conflict from error
        if isinstance(error, _BAD_TEXT) or isinstance(error.__cause__, UnicodeError):
            raise UnstorableText from error
        if isinstance(error, asyncpg.QueryCanceledError):
            raise TookTooLong from error
        if isinstance(error, _OUT_OF_REACH):
            raise DatabaseUnavailable from error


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
