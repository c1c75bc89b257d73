"""The routes at /graphql."""

from collections.abc import Callable

import strawberry
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket
from strawberry.http.websocket_origin import normalize_allowed_origins

from domain.foundation.access.caller import Caller
from graph.transport.admission.gate import Gate
from graph.transport.admission.origins import require_allowed_origin
from graph.transport.execution.operations import Operations
from graph.transport.execution.subscriptions import Subscriptions
from graph.transport.protocols.http import HttpEndpoint
from graph.transport.protocols.websocket import Connection

PATH = "/graphql"


def graphql_routes(
    schema: strawberry.Schema, gate: Gate, make_context: Callable[[Caller], object]
) -> list[BaseRoute]:
    """`make_context` is called for each operation, and again for each event of a subscription."""
    operations = Operations(schema, make_context)
    subscriptions = Subscriptions(gate, make_context)
    origins = normalize_allowed_origins(gate.settings.allowed_origins)

    async def serve_socket(socket: WebSocket) -> None:
        require_allowed_origin(socket, origins)
        await Connection(socket, gate, operations, subscriptions).serve()

    return [
        Route(PATH, HttpEndpoint(gate, operations, subscriptions).serve, methods=["GET", "POST"]),
        WebSocketRoute(PATH, serve_socket),
    ]
