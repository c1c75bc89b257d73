"""Prometheus metrics, on a port of their own."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import structlog
from prometheus_client import REGISTRY, CollectorRegistry, start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from cli.listening import PortInUse
from cli.settings import PREFIX, Settings
from db.batches.backlog import Backlog, backlog
from db.core.database import Database
from db.core.errors import DatabaseUnavailable
from db.core.readiness import explained_failures

_PATIENCE_SECONDS = 3

log = structlog.get_logger()


class _Queue(Collector):
    """Asks the database at each scrape, from the metrics server's thread."""

    def __init__(self, db: Database) -> None:
        self._db, self._loop = db, asyncio.get_running_loop()

    def collect(self) -> Iterator[GaugeMetricFamily]:
        waiting = asyncio.run_coroutine_threadsafe(self._read(), self._loop).result()
        yield GaugeMetricFamily("batchwright_database_up", "1 if the database answered.", bool(waiting))
        if waiting:
            for name, description, value in (
                ("queue_batches", "Batches that are due or running.", waiting.batches),
                ("queue_lines", "Pending lines of those batches.", waiting.lines),
                ("queue_age_seconds", "The longest present wait for a worker.", waiting.longest_wait_seconds),
                ("webhook_backlog", "Webhook deliveries that are pending.", waiting.webhook_deliveries),
                ("mail_backlog", "Mails that are waiting.", waiting.mails),
            ):
                yield GaugeMetricFamily(f"batchwright_{name}", description, value)

    async def _read(self) -> Backlog | None:
        try:
            with explained_failures():
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    return await self._db.one(backlog())
        except DatabaseUnavailable:
            return None


@contextmanager
def serving_metrics(db: Database, settings: Settings) -> Iterator[None]:
    if settings.metrics_port is None:
        yield
        return
    registry = CollectorRegistry()
    registry.register(REGISTRY)
    registry.register(_Queue(db))
    try:
        server, _ = start_http_server(settings.metrics_port, settings.metrics_host, registry)
    except OSError as error:
        raise PortInUse(
            f"Cannot serve metrics on {settings.metrics_host}:{settings.metrics_port}: {error.strerror}. "
            f"Give each process its own {PREFIX}METRICS_PORT."
        ) from None
    log.info("serving_metrics", host=settings.metrics_host, port=server.server_port)
    with server:
        try:
            yield
        finally:
            server.shutdown()
