"""The long run: `python -m tests.mail [INVOICES] [SEED]`."""

import asyncio
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from cli.embedded import embedded_servers
from cli.logs import configure_logs
from db.invariants import audit
from db.migrate import migrate
from tests.mail.inbox import Inbox
from tests.mail.storm import mail_through_a_storm
from tests.support.site import open_site


async def run(urls, invoices, seed):
    await migrate(urls.database_url)
    inbox, started = await Inbox().start(), time.monotonic()
    async with open_site(urls, **inbox.settings) as site:
        api = await site.tenant("main")
        troubles, repeats = await mail_through_a_storm(site, api, inbox, invoices, every=33, seed=seed)
        assert await audit(site.db) == []
    inbox.stop()
    print(f"All {invoices:,} arrived in {time.monotonic() - started:.0f} s, through {dict(troubles)}.")
    print(f"{repeats} were repeated, each byte for byte and so with its Message-ID.")


def main(invoices: Annotated[int, typer.Argument()] = 1_000, seed: Annotated[int, typer.Argument()] = 1):
    configure_logs("error")
    with tempfile.TemporaryDirectory() as folder, embedded_servers(Path(folder)) as urls:
        asyncio.run(run(urls, invoices, seed))


typer.run(main)
