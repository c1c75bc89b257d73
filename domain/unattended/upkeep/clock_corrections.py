"""Going on after the database's clock has been set back."""

import datetime as dt

import structlog

from db import clock_corrections
from db.core.database import Database
from domain.batches.lifecycle import LONGEST_BACKOFF
from domain.exchange.webhooks.post import LONGEST_RETRY_AFTER_SECONDS
from domain.unattended.schedules.replanning import replan_postponed
from domain.unattended.upkeep import reconcile

log = structlog.get_logger()


async def follow_the_clock(db: Database, lease: dt.timedelta) -> None:
    """It needs no memory of the earlier time, so it also finds a correction made while no worker ran."""
    longest_pause = dt.timedelta(seconds=LONGEST_RETRY_AFTER_SECONDS)
    corrections = {
        "tenants": clock_corrections.of_tenants(reconcile.INTERVAL),
        "batches": clock_corrections.of_batches(lease, LONGEST_BACKOFF),
        "mails": clock_corrections.of_mails(),
        "mail_server": clock_corrections.of_mail_server(lease),
        "deliveries": clock_corrections.of_webhook_deliveries(longest_pause),
    }
    moved = {name: len(await db.all(correction)) for name, correction in corrections.items()}
    moved["schedules"] = await replan_postponed(db)
    if any(moved.values()):
        log.warning("clock_set_back", **moved)
