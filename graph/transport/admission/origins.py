"""Which pages of other sites may call the server. CORS covers requests, but not WebSockets."""

import structlog
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket
from strawberry.http.websocket_origin import is_same_origin, normalize_origin

from domain.basics import checks

log = structlog.get_logger()

_REMEDY = "add its origin to BATCHWRIGHT_ALLOWED_ORIGINS."


def refused_preflight(origin: str) -> HTTPException:
    return _refusal(
        "origin_refused", f"A page of {checks.quoted(origin)} may not call this server. To let it, {_REMEDY}"
    )


def require_allowed_origin(socket: WebSocket, allowed: frozenset[str]) -> None:
    """Raises HTTPException 403. Only browsers send an Origin."""
    origin, host = socket.headers.get("origin"), socket.headers.get("host", "")
    if (
        origin is None
        or is_same_origin(origin, host)
        or not allowed.isdisjoint({"*", normalize_origin(origin)})
    ):
        return
    hint = (
        f"A page of {checks.quoted(origin)} may not open a WebSocket to the host {checks.quoted(host)}. "
        "Behind a proxy, pass the browser's Host header on (nginx: proxy_set_header Host $http_host). "
        f"For a page of another site, {_REMEDY}"
    )
    raise _refusal("websocket_origin_refused", hint)


def _refusal(event: str, hint: str) -> HTTPException:
    """The hint is logged too, because a browser does not show the page why it was refused."""
    log.warning(event, hint=hint)
    return HTTPException(403, hint)
