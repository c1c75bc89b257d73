"""Probes for whatever runs the server. They need no credential and tell nothing about any tenant."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from db.database import Database
from db.errors import DatabaseUnavailable
from db.readiness import is_migrated

_PATIENCE_SECONDS = 3


def routes(db: Database) -> list[Route]:
    async def alive(request: Request) -> Response:
        return JSONResponse({"status": "alive"})

    async def ready(request: Request) -> Response:
        try:
            status = "ready" if await is_migrated(db, _PATIENCE_SECONDS) else "database needs migrating"
        except DatabaseUnavailable:
            status = "database unavailable"
        return JSONResponse({"status": status}, 200 if status == "ready" else 503)

    return [Route("/healthz", alive), Route("/readyz", ready)]
