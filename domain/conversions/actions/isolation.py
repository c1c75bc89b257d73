"""Calling a plug-in so that it cannot hold up the worker."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


class ActionOverran(Exception):
    """The action did not return by its deadline."""


async def call_in_thread(call: Callable[[], Result], deadline_seconds: float) -> Result:
    """Python cannot stop a thread, so one that overruns is abandoned. As a daemon it delays no shutdown."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:  # even SystemExit is only that action's failure
            failure = RuntimeError("the action raised")
            failure.__cause__ = error
            future.set_exception(failure)

    threading.Thread(target=run, daemon=True).start()
    try:
        return await asyncio.wait_for(asyncio.wrap_future(future), deadline_seconds)
    except TimeoutError:
        raise ActionOverran from None
