"""Firing the schedules that are due."""

from dataclasses import replace

import structlog
from prometheus_client import Counter

from db.batches import batches as batch_rows
from db.batches import job_runs
from db.core.database import Database, Transaction, transactional
from db.core.errors import Blocked, DatabaseUnavailable, TookTooLong
from db.model.codes import JobKind, Reason, Task
from db.model.setup import Clock
from db.setup import schedules, tenants, waiting_runs
from db.setup.schedules import ScheduleRow
from db.setup.waiting_runs import WaitingRun
from domain.basics.errors import Refusal, refusal
from domain.batches.submit import select_all
from domain.batches.submit.submission import Submission
from domain.conversions import options, rules, spelling
from domain.conversions.conditions import check_rules
from domain.conversions.usable import converting, require_schedulable
from domain.foundation.setup import timing
from domain.unattended.schedules import chains
from domain.unattended.schedules.owners import load_acting_owner

log = structlog.get_logger()

FAILED_RUNS = Counter("batchwright_failed_schedule_runs", "Runs of schedules that could not submit")


Occasion = ScheduleRow | WaitingRun  # a schedule whose tick is due, or the end of a batch that one follows


async def fire_due_schedules(db: Database, worker: str) -> None:
    blocked_tenants: set[int] = set()  # their schedules stay due
    due: list[Occasion] = [*await db.all(schedules.due()), *await db.all(waiting_runs.due())]
    for occasion in due:
        if occasion.tenant_id not in blocked_tenants:
            try:
                await _fire_or_record_failure(db, occasion, worker)
            except Blocked:
                blocked_tenants.add(occasion.tenant_id)


def _key_of(occasion: Occasion) -> str:
    return occasion.schedule_key if isinstance(occasion, WaitingRun) else occasion.key


async def _fire_or_record_failure(db: Database, occasion: Occasion, worker: str) -> None:
    try:
        await _fire(db, occasion, worker)
    except (Refusal, TookTooLong) as refused:
        await _fire(db, occasion, worker, error=str(refused))
    except DatabaseUnavailable:
        raise
    except Exception:
        log.exception("schedule_failed", schedule=_key_of(occasion))
        await _fire(db, occasion, worker, error="The run met an unexpected error. The worker's log has it.")


@transactional
async def _fire(tx: Transaction, occasion: Occasion, worker: str, error: str | None = None) -> None:
    """Uses up the occasion: by running it or, given an `error`, by recording that."""
    schedule = await tx.first(schedules.lock(occasion.tenant_id, _key_of(occasion)))
    if schedule is None or not await _claim(tx, schedule, occasion, has_failed=error is not None):
        return  # another worker has fired it, or the schedule has changed
    clock = await tx.one(tenants.clock(schedule.tenant_id))
    ended = occasion if isinstance(occasion, WaitingRun) else None
    running = chains.narrowed(schedule, ended) if ended else schedule
    opened = None if error else await _run(tx, running, clock, ended)
    batch_ids = None if opened is None else [batch.id for batch in opened.batches]
    fired = replace(schedule, last_run_at=clock.now, last_error=error, last_batch_ids=batch_ids)
    where = schedule.conversion_key, running.filter.company, running.filter.branch
    job = job_runs.Job(schedule.tenant_id, JobKind.SCHEDULE, schedule.key, worker, None, *where)
    occasion_words = f"After {ended.batch_number}: " if ended else ""
    outcome = occasion_words + (_outcome(opened) if opened else error or "")
    await tx.run(
        schedules.save(timing.rescheduled(fired, clock)),
        job_runs.end(await tx.one(job_runs.start(job)), outcome, failed=error is not None),
    )
    FAILED_RUNS.inc(error is not None)


async def _claim(tx: Transaction, schedule: ScheduleRow, occasion: Occasion, *, has_failed: bool) -> bool:
    """No later run takes what one batch made, so a run that fails is kept until another works."""
    if isinstance(occasion, ScheduleRow):
        return schedule.next_run_at == occasion.next_run_at
    claiming = waiting_runs.set_aside if has_failed else waiting_runs.use_up
    if not schedule.active or not await tx.first(claiming(occasion)):
        return False
    if not has_failed:
        await tx.run(waiting_runs.try_again(schedule.tenant_id, schedule.key))
    return True


async def _run(
    tx: Transaction, schedule: ScheduleRow, clock: Clock, ended: WaitingRun | None
) -> select_all.Opened:
    if ended and await _is_being_taken_back(tx, ended.batch_id):
        return select_all.Opened([], records=0, older_records=0, left_for_later=0)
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
    if ended:
        occasion, begins = f"after:{ended.id}", chains.first_moment(schedule, ended, clock)
        run_at = begins if begins > clock.now else None
        wanted = timing.filter_for(schedule, clock, begins, run_at or clock.now)
        match = chains.only_made(rules.for_repeating_run(wanted, own_rules), ended)
    else:
        occasion, run_at = f"{schedule.next_run_at:%Y-%m-%dT%H:%MZ}", None
        match = rules.for_repeating_run(timing.due_filter(schedule, clock), own_rules)
    submission = Submission(
        owner,
        conversion,
        timing.as_shown(schedule, clock),
        key=f"schedule:{schedule.key}:{occasion}",
        label=schedule.label,
        run_at=run_at,
        schedule_key=schedule.key,
        options=options.checked(definition, schedule.options, "options"),
    )
    await spelling.check_exclusions(tx, owner.reach, definition, match)
    return await select_all.open_matching(tx, submission, match)


async def _is_being_taken_back(tx: Transaction, batch_id: int) -> bool:
    """Converting its documents first would keep them from being voided."""
    batch = await tx.first(batch_rows.by_id(batch_id))
    return batch is not None and (batch.task is Task.VOID or batch.is_voided)


def _outcome(opened: select_all.Opened) -> str:
    started = ", ".join(batch.number for batch in opened.batches)
    return (f"Started {started}." if started else "Nothing matched.") + opened.about_later
