"""Schedules that follow a conversion: what they may follow, and what a run takes."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import ZoneInfo

from db.core.session import Session
from db.model.access import Reach
from db.model.conditions import Match, Period
from db.model.setup import Clock
from db.setup import conversions, schedules
from db.setup.schedules import Link, ScheduleRow
from db.setup.waiting_runs import WaitingRun
from domain.basics import checks
from domain.basics.errors import invalid
from domain.conversions.usable import not_available, usable
from domain.foundation.setup import timing

_PATH = ("input", "after")


async def check_after(session: Session, reach: Reach, schedule: ScheduleRow, after: str) -> None:
    """The caller holds the lock on the tenant's chains, so that two saves cannot each make half a loop."""
    checks.name(after, *_PATH)
    earlier = await session.first(conversions.by_key(reach, after))
    if earlier is None:
        raise not_available(after, *_PATH)
    own = await usable(session, reach, schedule.conversion_key, "input", "conversion")
    others = [
        link for link in await session.all(schedules.links(reach.tenant_id)) if link.key != schedule.key
    ]
    if way := _way(others, own.key, after):
        named = (key if reach.allows(key) else "another conversion" for key in [after, *way])
        raise invalid(f"This would make a loop that never ends: {', then '.join(named)}.", *_PATH)
    if earlier.target_kind != own.source_kind:
        raise invalid(f"{own.key} takes {own.source_kind}, which {after} does not make.", *_PATH)


def _way(links: Sequence[Link], first: str, last: str) -> list[str] | None:
    """Conversions from one to the other, of which each starts the next."""
    ways, unexplored = {first: [first]}, [first]
    while unexplored:
        reached = unexplored.pop(0)
        for link in links:
            if link.after == reached and link.conversion_key not in ways:
                ways[link.conversion_key] = [*ways[reached], link.conversion_key]
                unexplored.append(link.conversion_key)
    return ways.get(last)


def narrowed(schedule: ScheduleRow, run: WaitingRun) -> ScheduleRow:
    """To the batch's branch, and so to its company's time zone, unless the schedule has its own."""
    wanted = schedule.filter
    place = replace(wanted, company=wanted.company or run.company, branch=wanted.branch or run.branch)
    return replace(schedule, filter=place)


def first_moment(schedule: ScheduleRow, run: WaitingRun, clock: Clock) -> dt.datetime:
    """Of the day that the batch dated its documents. Nothing can be made from them before."""
    zone = ZoneInfo(timing.zone_of(schedule, clock))
    return dt.datetime.combine(run.document_date, dt.time(), zone).astimezone(dt.UTC)


def only_made(match: Match, run: WaitingRun) -> Match:
    """All that a batch makes has its date, and so an index finds it."""
    return replace(match, batch_id=run.batch_id, periods=(Period((), run.document_date, run.document_date),))
