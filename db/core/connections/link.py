"""One connection, with what the pool and the watchdog need to know about it."""

import math
import time
from decimal import Decimal
from functools import lru_cache
from typing import Any

import orjson

from db.core.connections.address import Address
from db.core.connections.poolers import TELLTALE, TELLTALE_VALUE, BehindPooler, shows_pooler
from db.core.errors import DatabaseUnavailable, ReadOnly
from db.core.session import translate

# The process id is queried, because a proxy may announce its own in the handshake.
_SESSION_FACTS = f"""select pid, backend_start, current_setting('server_encoding'),
    current_setting('{TELLTALE}', true), current_setting('transaction_read_only')::bool
    from pg_stat_get_activity(pg_backend_pid())"""

# Faster than the driver's own decoding, and a line's many zeros and ones are read once.
_decimal = lru_cache(maxsize=4_096)(Decimal)


class Link:
    """Every call to the driver is made `with` its link, which times it and translates its failure."""

    def __init__(self, connection: Any, longest_call_seconds: float) -> None:
        self.connection, self.longest_call_seconds = connection, longest_call_seconds
        self.backend: tuple[Any, ...] = ()  # the server process's id and start
        self.asked_at: float | None = None  # None between calls
        self.heard_at = 0.0  # the last sign that the call is under way, or else the end of the last one
        self.is_interrupted = False  # a call was cancelled, and its answer may still come
        self.is_read_only = False
        self._close_reason: str | None = None

    def __enter__(self) -> Any:
        self.asked_at = self.heard_at = time.monotonic()
        return self.connection

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.asked_at, self.heard_at = None, time.monotonic()
        if error is None:
            return
        if not isinstance(error, Exception):
            self.is_interrupted = True
        elif self._close_reason:
            raise DatabaseUnavailable from TimeoutError(self._close_reason)
        elif shows_pooler(error):
            raise DatabaseUnavailable from BehindPooler()
        elif translated := translate(error):
            self.is_read_only |= isinstance(translated, ReadOnly)
            raise translated from error

    @property
    def is_reusable(self) -> bool:
        """A read-only session is not reused, since after a failover only a new one finds the primary."""
        return not (self.is_read_only or self.connection.is_closed())

    def close(self, reason: str | None = None) -> None:
        """Waits for nothing. A call that is under way fails, with the reason as its cause."""
        self._close_reason = reason
        self.connection.terminate()


async def open_link(
    address: Address, settings: dict[str, str], watched: set[Link], longest_call_seconds: float = math.inf
) -> Link:
    link = Link(await address.connect(settings | {TELLTALE: TELLTALE_VALUE}), longest_call_seconds)
    watched.add(link)
    try:
        with link as connection:
            pid, started_at, encoding, telltale, link.is_read_only = await connection.fetchrow(_SESSION_FACTS)
            link.backend = pid, started_at
            await connection.set_type_codec(
                "jsonb",
                schema="pg_catalog",
                format="binary",  # a version byte, then the text
                encoder=lambda value: b"\x01" + orjson.dumps(value, default=str),
                decoder=lambda data: orjson.loads(data[1:]),
            )
            await connection.set_type_codec(
                "numeric", schema="pg_catalog", format="text", encoder=str, decoder=_decimal
            )
        if telltale != TELLTALE_VALUE:
            raise DatabaseUnavailable from BehindPooler()
        if encoding != "UTF8":
            raise DatabaseUnavailable from ConnectionError(f"its encoding is {encoding}, and must be UTF8")
    except BaseException:
        link.close()
        raise
    return link
