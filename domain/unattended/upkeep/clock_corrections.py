"""Going on after the database's clock has been set back."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace

import structlog

from db import clock_corrections
from db.core.database import Database, Transaction, transactional
from db.core.errors import Blocked
from db.setup import schedules, tenants
from db.setup.schedules import Plan
from domain.batches.lifecycle import LONGEST_BACKOFF
from domain.exchange.webhooks.post import LONGEST_RETRY_AFTER_SECONDS
from domain.foundation.setup import timing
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
    moved["schedules"] = await _replan_postponed(db)
    if any(moved.values()):
        log.warning("clock_set_back", **moved)


async def _replan_postponed(db: Database) -> int:
    """Brings forward the schedules that were planned by a clock that was ahead. Returns how many."""
    first_ticks: dict[tuple[str, str], dt.datetime | None] = {}
    replanned = 0
    for plan in await db.all(schedules.plans()):
        timetable = plan.cron, plan.zone
        if timetable not in first_ticks:
            first_ticks[timetable] = next(timing.ticks(*timetable, plan.now), None)
        if (first := first_ticks[timetable]) and first.astimezone(dt.UTC) < plan.next_run_at:
            with suppress(Blocked):
                replanned += await _replan(db, plan)
    return replanned


@transactional
async def _replan(tx: Transaction, plan: Plan) -> bool:
    schedule = await tx.first(schedules.lock(plan.tenant_id, plan.key))
    clock = await tx.one(tenants.clock(plan.tenant_id))
    tick = timing.overlooked_tick(schedule, clock) if schedule and timing.has_ticks(schedule) else None
    if schedule and tick:
        await tx.run(schedules.save(replace(schedule, next_run_at=tick)))
    return tick is not None
