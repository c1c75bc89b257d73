"""Planning anew the schedules whose next run was counted from a clock that was ahead."""

import datetime as dt
from contextlib import suppress
from dataclasses import replace

from db.core.database import Database, Transaction, transactional
from db.core.errors import Blocked
from db.setup import schedules, tenants
from db.setup.schedules import Plan
from domain.foundation.setup import timing


async def replan_postponed(db: Database) -> int:
    """Returns how many it has brought forward."""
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
    tick = schedule and timing.overlooked_tick(schedule, clock)
    if schedule and tick:
        await tx.run(schedules.save(replace(schedule, next_run_at=tick)))
    return tick is not None
