"""The graphql-transport-ws protocol."""

import asyncio
from contextlib import suppress

from graphql import OperationType
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket, WebSocketDisconnect

from db.core.errors import DatabaseUnavailable
from domain.basics.errors import Refusal
from domain.foundation.access.caller import Caller
from graph.transport import limits
from graph.transport.admission.credential_watch import seconds_left
from graph.transport.admission.gate import Gate, bearer_token
from graph.transport.errors import Json, describe, limit_exceeded
from graph.transport.execution.operations import Operations
from graph.transport.execution.subscriptions import Subscriptions
from graph.transport.messages import Params, decode, encode, read_params

PROTOCOL = "graphql-transport-ws"
REASON_BYTES = 123  # A close frame holds no longer reason.
LAST_ANSWERS_SECONDS = 5


class _Close(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code = code
        self.reason = reason.encode()[:REASON_BYTES].decode(errors="ignore")


class Connection:
    """One socket. It keeps the token, never the caller, so that each operation is admitted afresh."""

    def __init__(
        self, socket: WebSocket, gate: Gate, operations: Operations, subscriptions: Subscriptions
    ) -> None:
        self._socket = socket
        self._gate = gate
        self._operations = operations
        self._subscriptions = subscriptions
        self._token = ""
        self._running: dict[str, asyncio.Task[None]] = {}
        self._refused = asyncio.Event()  # It is set when an operation finds the token invalid.

    async def serve(self) -> None:
        speaks_protocol = PROTOCOL in self._socket.scope["subprotocols"]
        await self._socket.accept(PROTOCOL if speaks_protocol else None)
        closing = (
            await self._converse() if speaks_protocol else _Close(4406, f"Use the {PROTOCOL} subprotocol.")
        )
        if closing:
            await self._close(closing)

    async def _converse(self) -> _Close | None:
        """Handle messages until the client leaves, or until there is a reason to close."""
        async with asyncio.TaskGroup() as tasks:
            watching = None
            try:
                caller = await self._initialise(await self._first_payload())
                watching = tasks.create_task(self._close_when_lapsed(seconds_left(caller)))
                while True:
                    await self._handle(await self._receive(), tasks)
            except WebSocketDisconnect:
                return None
            except Refusal as refusal:
                return _Close(4400, str(refusal))
            except _Close as closing:
                return closing
            finally:
                for task in filter(None, (watching, *self._running.values())):
                    task.cancel()

    async def _close_when_lapsed(self, seconds: float | None) -> None:
        """Closes with 4403, after which a client reconnects and resubscribes. After an error it would not."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._refused.wait(), seconds)
        if self._running:  # A mutation that has begun is answered first, or the client would send it again.
            await asyncio.wait(self._running.values(), timeout=LAST_ANSWERS_SECONDS)
        await self._close(
            _Close(4403, "The credential has expired or been revoked. Connect with a valid one.")
        )

    async def _receive(self) -> Json:
        """The next message that is not a ping or a pong."""
        while True:
            frame = await self._socket.receive()
            if frame["type"] == "websocket.disconnect":
                raise WebSocketDisconnect
            if frame.get("text") is None:
                raise _Close(4400, "A message must be a text frame.")
            message = decode(frame["text"].encode())
            if not isinstance(message, dict):
                raise _Close(4400, "A message must be a JSON object.")
            if message.get("type") == "ping":
                await self._send('{"type":"pong"}')
            elif message.get("type") != "pong":
                return message

    async def _first_payload(self) -> Json:
        try:
            async with asyncio.timeout(self._gate.settings.connection_init_seconds):
                message = await self._receive()
        except TimeoutError:
            raise _Close(4408, "Connection initialisation timeout") from None
        match message.get("type"), message.get("payload"):
            case "connection_init", dict() | None as payload:
                return payload or {}
            case "subscribe", _:
                raise _Close(4401, "Unauthorized")
        raise _Close(4400, "The first message must be connection_init, with an object as its payload.")

    async def _initialise(self, payload: Json) -> Caller:
        given = (value for name, value in payload.items() if name.lower() == "authorization")
        self._token = bearer_token(next(given, None) or self._socket.headers.get("authorization"))
        try:
            caller = await self._gate.admit_token(self._token)
        except HTTPException as error:
            raise _Close(4403 if error.status_code == 401 else 1013, error.detail) from None
        except Exception as error:
            code = 1013 if isinstance(error, DatabaseUnavailable) else 4500
            raise _Close(code, describe(error)[0]["message"]) from None
        await self._send('{"type":"connection_ack"}')
        return caller

    async def _handle(self, message: Json, tasks: asyncio.TaskGroup) -> None:
        match message:
            case {"type": "subscribe", "id": str(id)} if id in self._running:
                raise _Close(4409, f"Subscriber for {id} already exists")
            case {"type": "subscribe", "id": str(id)} if len(self._running) >= limits.OPERATIONS_PER_SOCKET:
                full = f"This socket is at its limit of {limits.OPERATIONS_PER_SOCKET:,} open operations."
                await self._send(_error_message(id, limit_exceeded(full)))
            case {"type": "subscribe", "id": str(id)}:
                self._running[id] = tasks.create_task(self._run(id, read_params(message.get("payload"))))
            case {"type": "complete", "id": str(id)}:
                if task := self._running.pop(id, None):
                    task.cancel()
            case {"type": "connection_init"}:
                raise _Close(4429, "Too many initialisation requests")
            case _:
                raise _Close(4400, "Expected subscribe or complete with a string id, or ping or pong.")

    async def _run(self, id: str, params: Params) -> None:
        prefix = f'{{"type":"next","id":{encode(id)},"payload":'

        async def send_next(response: str) -> None:
            await self._send(f"{prefix}{response}}}")

        try:
            operation = await self._operations.prepare(await self._gate.admit_token(self._token), params)
            if operation.type is OperationType.SUBSCRIPTION:
                await self._subscriptions.run(operation, self._token, send_next)
            else:
                await send_next(await self._operations.run(operation))
            last = encode({"type": "complete", "id": id})
        except Exception as error:
            if isinstance(error, HTTPException) and error.status_code == 401:
                self._refused.set()
                return
            last = _error_message(id, error)
        # The client may have completed this id, and used it again, while a resolver was cleaning up.
        if self._running.get(id) is asyncio.current_task():
            del self._running[id]
            await self._send(last)

    async def _close(self, closing: _Close) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # The socket may have closed already.
            await self._socket.close(closing.code, closing.reason)

    async def _send(self, text: str) -> None:
        # Starlette and uvicorn raise RuntimeError on a closed socket.
        # It is ignored here, because _receive sees the disconnect and ends the connection.
        try:  # noqa: SIM105 (this is the hottest path, and suppress() costs three calls)
            await self._socket.send({"type": "websocket.send", "text": text})
        except (WebSocketDisconnect, RuntimeError):
            pass


def _error_message(id: str, error: Exception) -> str:
    return encode({"type": "error", "id": id, "payload": describe(error)})
