"""Running a duty again and again, whatever goes wrong with it."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from db.core.errors import DatabaseUnavailable

Duty = Callable[[], Awaitable[object]]

log = structlog.get_logger()


async def survive(name: str, duty: Duty) -> None:
    try:
        await duty()
    except DatabaseUnavailable as error:
        log.warning("database_unavailable", duty=name, cause=repr(error.__cause__))
    except Exception:
        log.exception("duty_failed", duty=name)


async def every(seconds: float, name: str, duty: Duty) -> None:
    while True:
        await survive(name, duty)
        await asyncio.sleep(seconds)
