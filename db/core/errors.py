"""Failures of the database that callers can act on."""


class DatabaseUnavailable(Exception):
    """PostgreSQL cannot be reached or is too busy. Nobody's input is at fault: try again later."""

    def __str__(self) -> str:
        return "The database is not available at the moment. Try again in a few seconds."


class TookTooLong(DatabaseUnavailable):
    """A statement ran into its time limit."""

    def __str__(self) -> str:
        return "The database took too long over this. Try again later, or with a narrower filter."


class Conflict(DatabaseUnavailable):
    """The transaction lost a race with another one and was rolled back. It is safe to run it again."""


class Blocked(Conflict):
    """It gave up waiting for a lock."""


class ReadOnly(DatabaseUnavailable):
    """The server takes no writes, as during a failover."""


class ServerFull(DatabaseUnavailable):
    """The server has no place for another connection."""


class Duplicate(Exception):
    """A write broke a unique constraint. Trying again helps only for those in locks.RACES."""

    def __init__(self, constraint: str | None, key: str | None) -> None:
        super().__init__(f"A write broke the unique constraint {constraint}.")
        self.constraint, self.key = constraint, key


class Outdated(Exception):
    """The transaction would have changed something that is no longer as its caller saw it."""

    def __init__(self, summary: str) -> None:
        super().__init__(
            f"This was changed after you opened it. {summary} Nothing more was saved. Open it again."
        )


class UnstorableText(Exception):
    """A value holds a character that PostgreSQL cannot store."""

    def __init__(self) -> None:
        super().__init__("Text must be valid Unicode and cannot contain a NUL character.")
