"""Runs subscriptions. Subscribers with the same query and rights share one response to each event."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Awaitable, Callable, Hashable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any, cast
from weakref import WeakValueDictionary

from graphql import ExecutionResult, create_source_event_stream
from prometheus_client import Gauge

from db.core.slots import Slots
from domain.foundation.access.caller import Caller
from graph.transport import limits
from graph.transport.admission.credential_watch import CredentialWatch
from graph.transport.admission.gate import Gate
from graph.transport.errors import limit_exceeded
from graph.transport.execution.executor import BoundedExecutor
from graph.transport.execution.operations import Operation
from graph.transport.messages import encode, encode_failure

SUBSCRIBERS = Gauge("batchwright_subscribers", "Open GraphQL subscriptions.")

# A shared response is soon forgotten, because its nested fields can change while its event does not.
SHARED_SECONDS = 1.0

Send = Callable[[str], Awaitable[None]]


class _SharedResponse:
    """Made in a task of its own, so that a subscriber who leaves does not take it from the others."""

    def __init__(self, respond: Awaitable[str]) -> None:
        self.json = ""
        self.ready = asyncio.Event()
        self._task = asyncio.create_task(self._make(respond))  # The loop alone would not keep it alive.

    async def _make(self, respond: Awaitable[str]) -> None:
        try:
            self.json = await respond
        except Exception as error:
            self.json = encode_failure(error)
        self.ready.set()


class _Audience(dict[Hashable, _SharedResponse]):
    """The recent responses of one selection for one set of rights, by their event's `share_key`."""


class Subscriptions:
    def __init__(self, gate: Gate, make_context: Callable[[Caller], object]) -> None:
        self._make_context = make_context
        self._limit = gate.settings.subscriptions_per_credential
        self._credentials = CredentialWatch(gate)
        self._open: Counter[str] = Counter()
        self._audiences: WeakValueDictionary[Hashable, _Audience] = WeakValueDictionary()
        self._slots = Slots(limits.RUNNING_OPERATIONS)

    async def run(self, operation: Operation, token: str, send: Send) -> None:
        """Send each event's response as JSON until the source ends. Raises whatever ends it early."""
        caller, params = operation.caller, operation.params
        audience = self._audiences.setdefault(
            (params.query, params.operation_name, encode(params.variables), caller.rights), _Audience()
        )
        with self._counted(caller.credential_id):
            async with (
                self._credentials.while_valid(token, caller),
                aclosing(await _source(operation.executor)) as events,
            ):
                # The next event is pulled only after this one is sent, so a slow client has no backlog.
                async for event in events:
                    response = audience.get(event.share_key) or self._share(audience, operation, event)
                    await response.ready.wait()
                    await send(response.json)

    def _share(self, audience: _Audience, operation: Operation, event: Any) -> _SharedResponse:
        response = audience[event.share_key] = _SharedResponse(self._respond(operation, event))
        asyncio.get_running_loop().call_later(SHARED_SECONDS, audience.pop, event.share_key)
        return response

    async def _respond(self, operation: Operation, event: object) -> str:
        async with self._slots.one_for(operation.caller.credential_id):
            executor = cast(BoundedExecutor, operation.executor.build_per_event_executor(event))
            executor.context_value = self._make_context(operation.caller)
            return await executor.respond()

    @contextmanager
    def _counted(self, credential_id: str) -> Iterator[None]:
        if self._open[credential_id] >= self._limit:
            raise limit_exceeded(
                f"This credential is at its limit of {self._limit:,} open subscriptions. Close one first."
            )
        self._open[credential_id] += 1
        try:
            with SUBSCRIBERS.track_inprogress():
                yield
        finally:
            self._open[credential_id] -= 1
            if not self._open[credential_id]:
                del self._open[credential_id]


async def _source(executor: BoundedExecutor) -> AsyncGenerator[Any, None]:
    source: Any = create_source_event_stream(executor)
    if executor.is_awaitable(source):
        source = await source
    if isinstance(source, ExecutionResult):
        assert source.errors
        raise source.errors[0]
    return cast(AsyncGenerator[Any, None], source)
