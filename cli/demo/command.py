"""`batchwright demo`."""

import asyncio
import datetime as dt
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_data_path
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from cli.demo import depot, mail, sample_data
from cli.listening import listen
from cli.runtime import stop_on_signal, with_database
from cli.server_commands import Port, run_this_worker
from cli.settings import Settings
from db.batches import batch_lists
from db.core.database import Database
from db.model.conditions import DocumentFilter
from db.setup import tenants
from domain.batches.submit.selection import Selection
from domain.batches.submit.submit import Request, submit
from domain.foundation.access import api_keys
from domain.foundation.access.caller import Caller
from domain.unattended.upkeep.tenants import create_tenant, issue_admin_key

TENANT = "demo"
DEPOT_TENANT = "depot"  # of its own, since it bills in another way
MAIL_FOLDER = "mail"
DATA_DIR = user_data_path("batchwright-demo")

console = Console(highlight=False, soft_wrap=True)


def demo(
    port: Port = 8000,
    data_dir: Annotated[Path, typer.Option(help="Where the demo keeps its data.")] = DATA_DIR,
) -> None:
    """Start embedded servers, the API and a worker, with sample orders."""
    from cli.api_server import run_api  # as in `serve`

    mail_listener = listen("127.0.0.1", 0)
    # Never the configured database or mail server: the demo adds a tenant, and its customers are made up.
    settings = Settings(
        database_url=None,
        redis_url=None,
        smtp_url=f"smtp://127.0.0.1:{mail_listener.getsockname()[1]}",
        smtp_sender=mail.SENDER,
        data_dir=data_dir,
        log_level="warning",
    )

    async def work(db: Database) -> None:
        stop = stop_on_signal()
        async with (
            mail.catching_mail(mail_listener, data_dir / MAIL_FOLDER),
            asyncio.TaskGroup() as group,
        ):
            group.create_task(run_api(db, settings, listener, stop))
            group.create_task(run_this_worker(db, settings, stop))
            key, caller = await _admin(db, TENANT, data_dir / "demo-key")
            depot_key, depot_caller = await _admin(db, DEPOT_TENANT, data_dir / "depot-key")
            await asyncio.gather(
                _convert_first_batch(db, caller, stop), depot.run_night(db, depot_caller, stop)
            )
            _print_welcome(f"http://127.0.0.1:{listener.getsockname()[1]}", key, depot_key, data_dir)

    with mail_listener, listen("127.0.0.1", port) as listener:
        with_database(settings, work)


async def _admin(db: Database, tenant: str, key_file: Path) -> tuple[str, Caller]:
    """The key is kept beside the data, so that a second start prints the same one."""
    key = key_file.read_text() if key_file.exists() else ""
    while (caller := await api_keys.authenticate(db, key)) is None:
        exists = await db.first(tenants.by_name(tenant))
        key = await (issue_admin_key(db, tenant) if exists else create_tenant(db, tenant))
        key_file.touch(mode=0o600)
        key_file.write_text(key)
    return key, caller


async def _convert_first_batch(db: Database, caller: Caller, stop: asyncio.Event) -> None:
    earlier = await batch_lists.newest_first(caller.reach, batch_lists.BatchFilter()).count(db)
    if earlier:
        console.print(f"Your data is still here, with {earlier:,} {'batch' if earlier == 1 else 'batches'}.")
        return
    today = dt.datetime.now(dt.UTC).date()
    await sample_data.load(db, caller, 2_000, today)

    last_week = DocumentFilter(branch=sample_data.BRANCHES[0], date_to=today - dt.timedelta(7))
    selection = Selection("sales.order-to-invoice", all_matching=last_week)
    receipt = await submit(db, caller, Request(selection, "demo-first-batch", label="Last week's orders"))
    with Progress(*Progress.get_default_columns()[:2], MofNCompleteColumn(), console=console) as progress:
        bar = progress.add_task("Invoicing last week's orders", total=None)
        while not (batch := await db.one(batch_lists.by_ids(caller.reach, receipt.batch_ids))).is_finished:
            progress.update(bar, completed=batch.ended_lines, total=batch.total_lines or None)
            await asyncio.sleep(0.05)
            if stop.is_set():
                return
        progress.update(bar, completed=batch.ended_lines, total=batch.total_lines)
    orders, lines = receipt.records_submitted, batch.succeeded_lines
    console.print(f"{batch.number} {batch.status}: {orders:,} orders, {lines:,} lines.")


def _print_welcome(url: str, key: str, depot_key: str, data_dir: Path) -> None:
    console.print(
        f"\nConsole  {url}/#key={key}\nAPI      {url}/graphql\nKey      {key}\nData     {data_dir}\n"
        f"Mail     {data_dir / MAIL_FOLDER} (all that the demo sends lands here)\n"
        f"Depot    {url}/#key={depot_key} (another tenant, after a night of deliveries)\n\n"
        "Press Ctrl-C to stop.",
        markup=False,
    )
