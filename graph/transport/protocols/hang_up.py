"""Stopping work whose client has gone."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

from starlette.requests import ClientDisconnect, Request

Result = TypeVar("Result")

_CHECK_SECONDS = 0.5


async def until_hang_up(request: Request, work: Awaitable[Result]) -> Result:
    """Cancels the work if the client hangs up. Any body must have been read by now."""
    task = asyncio.ensure_future(work)
    try:
        while not (await asyncio.wait([task], timeout=_CHECK_SECONDS))[0]:
            if await request.is_disconnected():
                raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
