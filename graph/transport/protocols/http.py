"""GraphQL over HTTP: POST and GET, answered with one response or with a stream."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from graphql import GraphQLError, OperationType
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from graph.transport import limits
from graph.transport.admission.gate import Gate, bearer_token
from graph.transport.errors import InvalidOperation, Json
from graph.transport.execution.operations import Operations
from graph.transport.execution.subscriptions import Send, Subscriptions
from graph.transport.messages import decode, encode_failure, read_params
from graph.transport.protocols import seen
from graph.transport.protocols.hang_up import until_hang_up
from graph.transport.protocols.http_streams import MULTIPART, SSE, Framing, StreamResponse

JSON = "application/json"
GRAPHQL_RESPONSE = "application/graphql-response+json"

_SINGLE = {GRAPHQL_RESPONSE: GRAPHQL_RESPONSE, JSON: JSON, "application/*": JSON, "*/*": JSON}
_STREAMS = {"text/event-stream": SSE, "multipart/mixed": MULTIPART}


@dataclass(frozen=True)
class Accepted:
    """The client's first choice for a single response and for a stream. At least one is set."""

    single: str | None
    stream: Framing | None


class HttpEndpoint:
    def __init__(self, gate: Gate, operations: Operations, subscriptions: Subscriptions) -> None:
        self._gate = gate
        self._operations = operations
        self._subscriptions = subscriptions

    async def serve(self, request: Request) -> Response:
        caller = seen.having_seen(await self._gate.admit(request), request)
        accepted = _negotiate(request.headers.get("accept", ""))
        is_post = request.method == "POST"
        params = read_params(decode(await _body(request)) if is_post else _query_string(request))
        try:
            operation = await self._operations.prepare(caller, params)
        except (InvalidOperation, GraphQLError) as error:
            # Clients of plain application/json read errors only from a 200.
            status = 400 if accepted.single == GRAPHQL_RESPONSE else 200
            return self._single(accepted, encode_failure(error), status)

        if operation.type is OperationType.SUBSCRIPTION:
            token = bearer_token(request.headers["authorization"])
            return self._stream(accepted, partial(self._subscriptions.run, operation, token))
        if operation.type is OperationType.MUTATION and not is_post:
            raise HTTPException(405, "A mutation must be sent with POST.", {"Allow": "POST"})
        # What changes while a query runs counts as unseen. A mutation's own change counts as seen.
        seen_headers = partial(seen.answer_headers, operation.executor.context_value, caller, request)
        if operation.type is OperationType.QUERY:
            headers = await seen_headers()
            json = await until_hang_up(request, self._operations.run(operation))
        else:
            json = await self._operations.run(operation)
            headers = await seen_headers()
        response = self._single(accepted, json, 200)
        response.headers.update(headers)
        return response

    def _single(self, accepted: Accepted, json: str, status: int) -> Response:
        if accepted.single is None:
            return self._stream(accepted, lambda send: send(json))
        return Response(json, status, {"Cache-Control": "no-store"}, f"{accepted.single}; charset=utf-8")

    def _stream(self, accepted: Accepted, produce: Callable[[Send], Awaitable[None]]) -> Response:
        if accepted.stream is None:
            raise HTTPException(
                406, "A subscription needs a WebSocket, or an Accept of text/event-stream or multipart/mixed."
            )
        return StreamResponse(accepted.stream, produce, self._gate.settings.keep_alive_seconds)


@lru_cache(maxsize=64)
def _negotiate(accept: str) -> Accepted:
    ranges = [[part.strip() for part in each.split(";")] for each in (accept or "*/*").lower().split(",")]
    wanted = [each[0] for each in sorted(ranges, key=_quality, reverse=True) if _quality(each) > 0]
    accepted = Accepted(
        single=next((_SINGLE[name] for name in wanted if name in _SINGLE), None),
        stream=next((_STREAMS[name] for name in wanted if name in _STREAMS), None),
    )
    if not accepted.single and not accepted.stream:
        raise HTTPException(
            406, f"Accept must allow one of {GRAPHQL_RESPONSE}, {JSON}, {', '.join(_STREAMS)}."
        )
    return accepted


def _quality(media_range: list[str]) -> float:
    try:
        return next((float(part[2:]) for part in media_range if part.startswith("q=")), 1)
    except ValueError:
        return 0


def _query_string(request: Request) -> Json:
    return {
        name: decode(value.encode()) if name in ("variables", "extensions") else value
        for name, value in request.query_params.items()
        if value
    }


async def _body(request: Request) -> bytes:
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != JSON:
        raise HTTPException(415, f"Content-Type must be {JSON}.")
    _check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        _check_size(len(body))
    return bytes(body)


def _check_size(size: int) -> None:
    if size > limits.MESSAGE_BYTES:
        raise HTTPException(
            413, f"The request body is larger than the limit of {limits.MESSAGE_MEGABYTES} MB."
        )
