"""Knowing a pooler by what it breaks. It lends out sessions, so neither settings nor statements stay."""

import asyncpg

# So that the server drops a connection whose client has vanished. Every session asks for it, so one that
# lacks it was opened by someone else.
TELLTALE, TELLTALE_VALUE = "idle_session_timeout", "2min"

_LOST_STATEMENTS = (asyncpg.DuplicatePreparedStatementError, asyncpg.InvalidSQLStatementNameError)


class BehindPooler(ConnectionError):
    def __init__(self) -> None:
        super().__init__(
            "it is behind a transaction pooler or another connection pooler, such as PgBouncer, which does "
            "not keep a session's settings and prepared statements. Use the URL of a direct connection to "
            "PostgreSQL, usually on port 5432"
        )


def shows_pooler(error: Exception) -> bool:
    if isinstance(error, asyncpg.ProtocolViolationError):
        return "unsupported startup parameter" in str(error)  # PgBouncer's words
    return isinstance(error, _LOST_STATEMENTS)
