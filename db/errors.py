"""Failures of the database that callers can act on."""


class DatabaseUnavailable(Exception):
    """PostgreSQL cannot be reached or is too busy. Nobody's input is at fault: try again later."""

    def __init__(self) -> None:
        super().__init__("The database is not available at the moment. Try again in a few seconds.")
