"""Serving the API."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn

from cli.settings import Settings
from db.core.database import Database
from graph.app import create_app
from graph.transport.settings import UVICORN_OPTIONS, TransportSettings


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the command handles them, since it may have a worker to stop too


async def run_api(db: Database, settings: Settings, listener: socket.socket, stop: asyncio.Event) -> None:
    transport = TransportSettings(settings.allowed_origins, settings.requests_per_second)
    app = create_app(
        db, transport, settings.oidc, settings.webhook_allowed_networks, can_send=bool(settings.mail_server)
    )
    server = _Server(uvicorn.Config(app, log_config=None, **UVICORN_OPTIONS))

    async def stop_server() -> None:
        await stop.wait()
        server.should_exit = True

    stopping = asyncio.create_task(stop_server())
    await server.serve([listener])
    stopping.cancel()
