"""When a schedule fires."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from db.core.database import Transaction
from db.model.conditions import DocumentFilter
from db.model.setup import Clock
from db.setup import schedules, tenants
from db.setup.schedules import ScheduleRow
from domain.basics import checks
from domain.basics.days import local_day, preset_days
from domain.basics.errors import invalid

# A clock that goes back by no more than this does not repeat the tick that has just fired.
SMALL_CORRECTION = dt.timedelta(hours=3)

PRESETS = {
    "Every 15 minutes": "*/15 * * * *",
    "Every hour": "0 * * * *",
    "Every day at 06:00": "0 6 * * *",
    "Every day at 18:00": "0 18 * * *",
    "Weekdays at 18:00": "0 18 * * 1-5",
    "Mondays at 06:00": "0 6 * * 1",
    "First day of the month at 06:00": "0 6 1 * *",
    "Last day of the month at 18:00": "0 18 L * *",
}


def check_cron(cron: str, *path: str) -> None:
    checks.text(cron, *path, longest=checks.LABEL_LENGTH)
    try:
        if len(cron.split()) != 5:
            raise CronSimError("It needs five fields: minute, hour, day of month, month and day of week")
        if next(ticks(cron, "UTC", dt.datetime.now(dt.UTC)), None) is None:
            raise CronSimError("It never fires")
    except (CronSimError, ValueError) as error:
        raise invalid(f"{checks.quoted(cron)} is not a usable cron expression. {error}.", *path) from None


def in_words(cron: str) -> str:
    return CronSim(cron, dt.datetime.now(dt.UTC)).explain()


def ticks(cron: str, zone: str, after: dt.datetime) -> Iterator[dt.datetime]:
    for tick in CronSim(cron, after.astimezone(ZoneInfo(zone))):
        # In the hour that a clock change repeats, the next time on the wall may already have passed.
        if tick.astimezone(dt.UTC) > after.astimezone(dt.UTC):
            yield tick


def zone_of(schedule: ScheduleRow, clock: Clock) -> str:
    return schedule.time_zone or clock.zone(schedule.filter.company)


def as_shown(schedule: ScheduleRow, clock: Clock) -> Clock:
    """The clock of a run. In every company its day is the one that the schedule shows."""
    return replace(clock, company_zones=dict.fromkeys(clock.company_zones, zone_of(schedule, clock)))


def has_ticks(schedule: ScheduleRow) -> bool:
    return schedule.active and schedule.after is None


def rescheduled(schedule: ScheduleRow, clock: Clock) -> ScheduleRow:
    """Counts from now, so ticks that were missed in an outage fire once."""
    if not has_ticks(schedule):
        return replace(schedule, next_run_at=None)
    return replace(
        schedule, next_run_at=next(ticks(schedule.cron, zone_of(schedule, clock), clock.now), None)
    )


def overlooked_tick(schedule: ScheduleRow, clock: Clock) -> dt.datetime | None:
    """A tick before its next run, as there is once the clock has been set back."""
    upcoming = (tick.astimezone(dt.UTC) for tick in ticks(schedule.cron, zone_of(schedule, clock), clock.now))
    first, second, last_run = next(upcoming, None), next(upcoming, None), schedule.last_run_at
    if first and second and last_run and first <= last_run < min(second, clock.now + SMALL_CORRECTION):
        first = second
    return first if first and schedule.next_run_at and first < schedule.next_run_at else None


def due_filter(schedule: ScheduleRow, clock: Clock) -> DocumentFilter:
    """The filter as it was meant at the ticks now due, however late they fire."""
    earliest = schedule.next_run_at or clock.now
    just_after = (clock.now + dt.timedelta(seconds=1)).astimezone(ZoneInfo(zone_of(schedule, clock)))
    latest = max(next(CronSim(schedule.cron, just_after, reverse=True), earliest), earliest)
    return filter_for(schedule, clock, earliest, latest)


def filter_for(
    schedule: ScheduleRow, clock: Clock, earliest: dt.datetime, latest: dt.datetime
) -> DocumentFilter:
    """The filter, with its preset as the days that it means from one time to another."""
    preset, zone = schedule.filter.date_preset, zone_of(schedule, clock)
    if preset is None:
        return schedule.filter
    first, _ = preset_days(preset, local_day(earliest, zone))
    _, last = preset_days(preset, local_day(latest, zone))
    return replace(schedule.filter, date_from=first, date_to=last, date_preset=None)


def is_due(schedule: ScheduleRow, clock: Clock) -> bool:
    return schedule.next_run_at is not None and schedule.next_run_at <= clock.now


async def follow_time_zones(tx: Transaction, tenant_id: int) -> None:
    """After the tenant's or a company's time zone has changed."""
    clock = await tx.one(tenants.clock(tenant_id))
    for schedule in await tx.all(schedules.lock_following_companies(tenant_id)):
        if not is_due(schedule, clock):
            await tx.run(schedules.save(rescheduled(schedule, clock)))
