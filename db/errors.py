"""Failures of the database that callers can act on."""


class DatabaseUnavailable(Exception):
    """PostgreSQL cannot be reached or is too busy. Nobody's input is at fault: try again later."""

    def __init__(self) -> None:
        super().__init__("The database is not available at the moment. Try again in a few seconds.")


class Conflict(DatabaseUnavailable):
    """The transaction lost a race with another one and was rolled back. It is safe to run it again."""


class UnstorableText(Exception):
    """A value holds a character that PostgreSQL cannot store."""

    def __init__(self) -> None:
        super().__init__("Text must be valid Unicode and cannot contain a NUL character.")
