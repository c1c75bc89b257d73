"""Firing the schedules that are due."""

from dataclasses import replace

import structlog
from prometheus_client import Counter

from db.batches import job_runs
from db.core.database import Database, Transaction, transactional
from db.core.errors import Blocked, DatabaseUnavailable, TookTooLong
from db.model.codes import JobKind, Reason
from db.model.setup import Clock
from db.setup import schedules, tenants
from db.setup.schedules import ScheduleRow
from domain.basics.errors import Refusal, refusal
from domain.batches.submit import select_all
from domain.batches.submit.submission import Submission
from domain.conversions import options, rules, spelling
from domain.conversions.conditions import check_rules
from domain.conversions.usable import converting, require_schedulable
from domain.foundation.setup import timing
from domain.unattended.schedules.owners import load_acting_owner

log = structlog.get_logger()

FAILED_RUNS = Counter("batchwright_failed_schedule_runs", "Runs of schedules that could not submit")


async def fire_due_schedules(db: Database, worker: str) -> None:
    blocked_tenants: set[int] = set()  # their schedules stay due
    for schedule in await db.all(schedules.due()):
        if schedule.tenant_id not in blocked_tenants:
            try:
                await _fire_or_record_failure(db, schedule, worker)
            except Blocked:
                blocked_tenants.add(schedule.tenant_id)


async def _fire_or_record_failure(db: Database, schedule: ScheduleRow, worker: str) -> None:
    try:
        await _fire(db, schedule, worker)
    except (Refusal, TookTooLong) as refused:
        await _fire(db, schedule, worker, error=str(refused))
    except DatabaseUnavailable:
        raise
    except Exception:
        log.exception("schedule_failed", schedule=schedule.key)
        await _fire(db, schedule, worker, error="The run met an unexpected error. The worker's log has it.")


@transactional
async def _fire(tx: Transaction, seen: ScheduleRow, worker: str, error: str | None = None) -> None:
    """Uses up the tick: by running it or, given an `error`, by recording that."""
    schedule = await tx.first(schedules.lock(seen.tenant_id, seen.key))
    if schedule is None or schedule.next_run_at != seen.next_run_at:
        return  # another worker has fired this tick
    clock = await tx.one(tenants.clock(schedule.tenant_id))
    opened = None if error else await _run(tx, schedule, clock)
    batch_ids = None if opened is None else [batch.id for batch in opened.batches]
    fired = replace(schedule, last_run_at=clock.now, last_error=error, last_batch_ids=batch_ids)
    where = schedule.conversion_key, schedule.filter.company, schedule.filter.branch
    job = job_runs.Job(schedule.tenant_id, JobKind.SCHEDULE, schedule.key, worker, None, *where)
    await tx.run(
        schedules.save(timing.rescheduled(fired, clock)),
        job_runs.end(
            await tx.one(job_runs.start(job)), _outcome(opened) if opened else error, failed=not opened
        ),
    )
    FAILED_RUNS.inc(error is not None)


async def _run(tx: Transaction, schedule: ScheduleRow, clock: Clock) -> select_all.Opened:
    owner = await load_acting_owner(tx, schedule)
    if owner is None:
        raise refusal(
            Reason.FORBIDDEN,
            "The schedule's owner may no longer submit there. "
            "Take over the schedule, and it runs with your rights. Saving it as active does that.",
        )
    conversion = await converting(tx, owner.reach, schedule.conversion_key)
    definition = conversion.definition
    require_schedulable(definition)
    own_rules = definition.filter_rules if schedule.filter_rules is None else schedule.filter_rules
    check_rules(own_rules, "filterRules")
    every_condition = (*definition.criteria, *schedule.filter.where, *own_rules)
    await spelling.check_attributes(tx, owner.reach, definition.source_kind, every_condition)
    submission = Submission(
        owner,
        conversion,
        timing.as_shown(schedule, clock),
        key=f"schedule:{schedule.key}:{schedule.next_run_at:%Y-%m-%dT%H:%MZ}",
        label=schedule.label,
        schedule_key=schedule.key,
        options=options.checked(definition, schedule.options, "options"),
    )
    match = rules.for_repeating_run(timing.due_filter(schedule, clock), own_rules)
    await spelling.check_exclusions(tx, owner.reach, definition, match)
    return await select_all.open_matching(tx, submission, match)


def _outcome(opened: select_all.Opened) -> str:
    started = ", ".join(batch.number for batch in opened.batches)
    return (f"Started {started}." if started else "Nothing matched.") + opened.about_later
