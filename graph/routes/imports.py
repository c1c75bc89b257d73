"""File imports."""

from starlette.routing import Route

from db.database import Database
from domain.access.caller import Caller
from graph.transport import Gate


def routes(db: Database, gate: Gate[Caller]) -> list[Route]:
    return []
