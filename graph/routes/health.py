"""Probes for whatever runs the server. They need no credential and tell nothing about any tenant."""

import asyncio

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from db.core.database import Database
from db.core.errors import DatabaseUnavailable
from db.core.readiness import is_migrated, takes_writes

_PATIENCE_SECONDS = 3


def routes(db: Database) -> list[Route]:
    async def alive(request: Request) -> Response:
        return JSONResponse({"status": "alive"})

    async def ready(request: Request) -> Response:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                status = await _status(db)
        except (DatabaseUnavailable, TimeoutError):
            status = "database unavailable"
        return JSONResponse({"status": status}, 200 if status == "ready" else 503)

    return [Route("/healthz", alive), Route("/readyz", ready)]


async def _status(db: Database) -> str:
    if not await is_migrated(db):
        return "database needs migrating"
    return "ready" if await takes_writes(db) else "database is read-only"
