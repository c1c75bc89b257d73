"""The commands that run beside the database."""

import asyncio
import datetime as dt
import os
import socket
from typing import Annotated

import structlog
import typer

from cli.listening import listen
from cli.metrics import serving_metrics
from cli.runtime import (
    migrate_database,
    servers,
    stop_on_signal,
    wait_for_database,
    with_database,
    with_migrated_database,
)
from cli.settings import Settings
from db import invariants as auditor
from db.core.database import Database
from db.model.batches import Worker
from domain.unattended.upkeep import tenants
from jobs.worker import run_worker

Port = Annotated[int, typer.Option(min=0, max=65_535, help="The port to listen on.")]
TenantName = Annotated[str, typer.Argument(help="The tenant's name.")]

log = structlog.get_logger()


async def run_this_worker(db: Database, settings: Settings, stop: asyncio.Event) -> None:
    lease, backoff = (dt.timedelta(seconds=n) for n in (settings.lease_seconds, settings.backoff_seconds))
    this = Worker(f"{socket.gethostname()}:{os.getpid()}", lease, backoff)
    await run_worker(db, this, stop, settings.webhooks, settings.mail_server)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1", port: Port = 8000
) -> None:
    """Serve the API at /graphql and the console at /."""
    from cli.api_server import run_api  # here, so that a worker does not hold the API in memory

    settings = Settings()

    async def work(db: Database) -> None:
        stop = stop_on_signal()  # first, since whoever reads the next line may send one
        log.info("serving", host=host, port=listener.getsockname()[1])
        with serving_metrics(db, settings):
            await asyncio.gather(run_api(db, settings, listener, stop), wait_for_database(db, stop))

    with listen(host, port) as listener:
        with_database(settings, work)


def worker() -> None:
    """Run one worker. Start more for more throughput."""
    settings = Settings()

    async def work(db: Database) -> None:
        stop = stop_on_signal()
        with serving_metrics(db, settings):
            await wait_for_database(db, stop)
            if not stop.is_set():
                await run_this_worker(db, settings, stop)

    with_database(settings, work)


def migrate() -> None:
    """Create the database's tables, or bring them up to date."""
    settings = Settings()
    with servers(settings) as urls:
        migrate_database(urls)
    typer.echo(f"Migrated {settings.database_name}. It is up to date.", err=True)


def audit() -> None:
    """Check the promises against the stored data. Exits with 1 if any is broken."""
    settings = Settings()
    violations = with_migrated_database(settings, auditor.audit)
    typer.echo(f"Audited {settings.database_name}.", err=True)
    for violation in violations:
        typer.echo(f"Broken: {violation.invariant}: {violation.detail}")
    if violations:
        raise typer.Exit(1)
    typer.echo(f"All {len(auditor.INVARIANTS)} invariants hold.")


def create_tenant(
    name: TenantName, time_zone: Annotated[str, typer.Option(help="Such as Europe/London.")] = "UTC"
) -> None:
    """Make a tenant with the built-in definitions, and print its admin key."""
    typer.echo(with_migrated_database(Settings(), lambda db: tenants.create_tenant(db, name, time_zone)))


def issue_key(name: TenantName) -> None:
    """Print a new admin key for a tenant."""
    typer.echo(with_migrated_database(Settings(), lambda db: tenants.issue_admin_key(db, name)))
