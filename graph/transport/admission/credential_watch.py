"""Ends a stream when its credential expires, is revoked or changes its rights."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import Context
from datetime import UTC, datetime

import structlog
from starlette.exceptions import HTTPException

from db.core.errors import DatabaseUnavailable
from domain.foundation.access.caller import Caller
from domain.foundation.access.issuer_keys import IssuerUnavailable
from graph.transport.admission.gate import Gate
from graph.transport.errors import Failure, coded

log = structlog.get_logger()

LOOKUP_TIMEOUT_SECONDS = 10

Streams = dict[asyncio.Timeout, Caller]

_AT_ONCE = 0  # A deadline in the past, which interrupts its stream immediately.


def seconds_left(caller: Caller) -> float | None:
    return (caller.expires_at - datetime.now(UTC)).total_seconds() if caller.expires_at else None


def _has_expired(caller: Caller) -> bool:
    return caller.expires_at is not None and caller.expires_at <= datetime.now(UTC)


class CredentialWatch:
    """Looks each token up again every few seconds, once for all the streams that use it."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._watched: dict[str, Streams] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def while_valid(self, token: str, caller: Caller) -> AsyncIterator[None]:
        """Interrupt the block with an UNAUTHENTICATED error once the credential no longer holds.

        At expiry that is a 401, which closes a WebSocket, since its client can go on with a fresh token.
        """
        deadline = asyncio.timeout(seconds_left(caller))
        streams = self._streams_of(token)
        try:
            async with deadline:
                streams[deadline] = caller
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            advice = "Subscribe again with a valid one."
            if deadline.when() == _AT_ONCE and not _has_expired(caller):
                message = f"The credential has been revoked or changed. {advice}"
                raise coded(Failure.UNAUTHENTICATED, message) from None
            raise HTTPException(401, f"The credential has expired. {advice}") from None
        finally:
            del streams[deadline]

    def _streams_of(self, token: str) -> Streams:
        if token not in self._watched:
            self._watched[token] = {}
            # The task outlives this request, so an empty context keeps the request's id out of its log.
            task = asyncio.create_task(self._watch(token), context=Context())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return self._watched[token]

    async def _watch(self, token: str) -> None:
        while True:
            await asyncio.sleep(self._gate.settings.credential_check_seconds)
            if not self._watched[token]:
                del self._watched[token]
                return
            try:
                await self._check(token)
            except (DatabaseUnavailable, IssuerUnavailable, TimeoutError):
                continue  # An outage says nothing about the credential, so its streams stay open.
            except Exception:
                log.exception("credential_check_failed")

    async def _check(self, token: str) -> None:
        streams = self._watched[token]
        # A stream that opens during the lookup is left alone, since its rights may be newer than the answer.
        earlier = set(streams)
        async with asyncio.timeout(LOOKUP_TIMEOUT_SECONDS):
            current = await self._gate.identify(token)
        for deadline in earlier & streams.keys():
            if (current is None or current.rights != streams[deadline].rights) and not deadline.expired():
                deadline.reschedule(_AT_ONCE)
