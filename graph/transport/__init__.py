"""Everything between the socket and the resolvers: protocols, credentials, limits and errors."""

from graph.transport.admission.gate import Gate
from graph.transport.execution.schema import build_schema
from graph.transport.middleware import EXCEPTION_HANDLERS, middleware
from graph.transport.protocols.hang_up import while_wanted
from graph.transport.routes import graphql_routes
from graph.transport.settings import UVICORN_OPTIONS, TransportSettings

__all__ = [
    "EXCEPTION_HANDLERS",
    "UVICORN_OPTIONS",
    "Gate",
    "TransportSettings",
    "build_schema",
    "graphql_routes",
    "middleware",
    "while_wanted",
]
