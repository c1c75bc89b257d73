"""The routes at /graphql."""

from collections.abc import Callable

import strawberry
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket
from strawberry.http.websocket_origin import is_same_origin, normalize_allowed_origins, normalize_origin

from graph.transport.gate import C, Gate
from graph.transport.http import HttpEndpoint
from graph.transport.operations import Operations
from graph.transport.subscriptions import Subscriptions
from graph.transport.websocket import Connection

PATH = "/graphql"


def graphql_routes(
    schema: strawberry.Schema, gate: Gate[C], make_context: Callable[[C], object]
) -> list[BaseRoute]:
    """`make_context` is called for each operation, and again for each event of a subscription."""
    operations = Operations(schema, make_context)
    subscriptions = Subscriptions(gate, make_context)
    origins = normalize_allowed_origins(gate.settings.allowed_origins)

    async def serve_socket(socket: WebSocket) -> None:
        if _comes_from(socket, origins):
            await Connection(socket, gate, operations, subscriptions).serve()
        else:
            await socket.close()  # before the handshake ends, this is HTTP 403

    return [
        Route(PATH, HttpEndpoint(gate, operations, subscriptions).serve, methods=["GET", "POST"]),
        WebSocketRoute(PATH, serve_socket),
    ]


def _comes_from(socket: WebSocket, origins: frozenset[str]) -> bool:
    """CORS does not cover WebSockets. Only browsers send an Origin."""
    origin = socket.headers.get("origin")
    return (
        origin is None
        or is_same_origin(origin, socket.headers.get("host"))
        or not origins.isdisjoint({"*", normalize_origin(origin)})
    )
