"""What every route shares: CORS, a request id, one log line, a count of errors, and errors as JSON."""

import secrets
import time
from collections.abc import Mapping
from typing import Any

import structlog
from prometheus_client import Counter
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, ExceptionHandler, Message, Receive, Scope, Send
from strawberry.http.websocket_origin import normalize_allowed_origins

from db.core.errors import DatabaseUnavailable, UnstorableText
from db.model.codes import Reason
from domain.basics.errors import ProcessLost, Refusal
from graph.transport.admission.origins import refused_preflight
from graph.transport.messages import encode_failure
from graph.transport.settings import TransportSettings

log = structlog.get_logger()

HTTP_ERRORS = Counter("batchwright_http_errors", "Responses with a status of 400 or more", ["status"])
for _status in (500, 503):  # An alert sees a first failure only in a series that was there before.
    HTTP_ERRORS.labels(_status)

_STATUS_OF_REASON = {
    Reason.FORBIDDEN: 403,
    Reason.NOT_FOUND: 404,
    Reason.LIMIT_EXCEEDED: 413,
    Reason.INCOMPLETE: 422,
}


def middleware(settings: TransportSettings) -> list[Middleware]:
    cors = Middleware(
        _Cors,
        allow_origins=normalize_allowed_origins(settings.allowed_origins),
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Batchwright-Seen", "Content-Disposition", "Retry-After", "X-Request-Id"],
    )
    return [cors, Middleware(RequestLog)]


class _Cors(CORSMiddleware):
    def preflight_response(self, request_headers: Headers) -> Response:
        if self.is_allowed_origin(origin := request_headers["origin"]):
            return super().preflight_response(request_headers)
        refused = refused_preflight(origin)
        HTTP_ERRORS.labels(refused.status_code).inc()
        return _error_response(refused, refused.status_code)


class RequestLog:
    """Gives each request and socket an id, logs it when it ends, and masks what nobody else caught."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request_id = secrets.token_hex(8)
        started = time.perf_counter()
        status: int | None = None

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] in (
                "http.response.start",
                "websocket.accept",
                "websocket.http.response.start",
            ):
                status = message.get("status", 101)
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", request_id.encode())]
            await send(message)

        structlog.contextvars.bind_contextvars(request_id=request_id)
        try:
            return await self._app(scope, receive, send_with_id)
        except Exception as error:
            if status is not None or scope["type"] != "http":
                HTTP_ERRORS.labels(500).inc()
                raise  # The response has begun, so only a dropped connection can show the failure.
            return await _error_response(error, 500)(scope, receive, send_with_id)
        finally:
            if status and status >= 400:
                HTTP_ERRORS.labels(status).inc()
            milliseconds = round((time.perf_counter() - started) * 1000, 1)
            method = scope.get("method", "WEBSOCKET")
            log.info("request", method=method, path=scope["path"], status=status, ms=milliseconds)


def _error_response(error: Exception, status: int, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encode_failure(error), status, headers, "application/json")


async def _on_expected_error(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _error_response(error, error.status_code, error.headers)
    if isinstance(error, Refusal):
        return _error_response(error, _STATUS_OF_REASON.get(error.code, 400))
    if isinstance(error, DatabaseUnavailable | ProcessLost):
        return _error_response(error, 503, {"Retry-After": "2"})
    if isinstance(error, UnstorableText):
        return _error_response(error, 400)
    return Response(status_code=499)  # The client has gone, so this status is only for the log.


EXCEPTION_HANDLERS: dict[Any, ExceptionHandler] = dict.fromkeys(
    (HTTPException, Refusal, DatabaseUnavailable, ProcessLost, UnstorableText, ClientDisconnect),
    _on_expected_error,
)
