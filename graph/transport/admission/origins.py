"""Which pages may open a WebSocket. CORS does not cover that."""

import structlog
from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket
from strawberry.http.websocket_origin import is_same_origin, normalize_origin

from domain import checks

log = structlog.get_logger()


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
        "For a page of another site, add its origin to BATCHWRIGHT_ALLOWED_ORIGINS."
    )
    # The hint is logged too, because a browser does not show the page why its socket was refused.
    log.warning("websocket_origin_refused", hint=hint)
    raise HTTPException(403, hint)
