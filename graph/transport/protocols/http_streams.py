"""Responses that stay open over HTTP: graphql-sse in distinct connections mode, and Apollo's multipart."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from starlette import types
from starlette.responses import StreamingResponse

from graph.transport.execution.subscriptions import Send
from graph.transport.messages import encode_failure


@dataclass(frozen=True)
class Framing:
    """The text of a stream. `message` has a %s for the response."""

    content_type: str
    opening: str
    message: str
    keep_alive: str
    closing: str


SSE = Framing(
    content_type="text/event-stream; charset=utf-8",
    opening=":\n\n",
    message="event: next\ndata: %s\n\n",
    keep_alive=":\n\n",
    closing="event: complete\ndata:\n\n",
)

# A part ends with the next boundary, since a client delivers a part only after reading that boundary.
_PART = "\r\nContent-Type: application/json\r\n\r\n%s\r\n--graphql"
MULTIPART = Framing(
    content_type='multipart/mixed; boundary="graphql"; subscriptionSpec="1.0"',
    opening="\r\n--graphql" + _PART % "{}",
    message=_PART % '{"payload":%s}',
    keep_alive=_PART % "{}",
    closing="--\r\n",
)


class StreamResponse(StreamingResponse):
    """Sends what `produce` sends. If that raises, the error is the stream's last message."""

    def __init__(
        self, framing: Framing, produce: Callable[[Send], Awaitable[None]], keep_alive_seconds: float
    ) -> None:
        # Proxies must neither hold messages back nor compress them.
        headers = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}
        super().__init__((), headers=headers, media_type=framing.content_type)
        self._framing = framing
        self._produce = produce
        self._keep_alive_seconds = keep_alive_seconds

    async def __call__(self, scope: types.Scope, receive: types.Receive, send: types.Send) -> None:
        async def write(text: str) -> None:
            await send({"type": "http.response.body", "body": text.encode(), "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        await write(self._framing.opening)
        # Starlette's cancel scopes would also cancel each await in a resolver's cleanup.
        # A plain task is cancelled only once, so the cleanup can finish.
        async with asyncio.TaskGroup() as group:
            tasks = [
                group.create_task(self._send_messages(write)),
                group.create_task(self._keep_alive(write)),
                group.create_task(self.listen_for_disconnect(receive)),
            ]
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in tasks:
                task.cancel()
        await send({"type": "http.response.body", "body": self._framing.closing.encode()})

    async def _send_messages(self, write: Send) -> None:
        try:
            await self._produce(lambda response: write(self._framing.message % response))
        except Exception as error:
            await write(self._framing.message % encode_failure(error))

    async def _keep_alive(self, write: Send) -> None:
        while True:
            await asyncio.sleep(self._keep_alive_seconds)
            await write(self._framing.keep_alive)
