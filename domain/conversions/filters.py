"""Turning a caller's filter into what to match."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from db.core.session import Session
from db.model.access import Reach
from db.model.conditions import DocumentFilter, Match, Period
from db.model.setup import Clock
from db.setup import tenants
from domain.basics import checks, limits
from domain.basics.days import local_day, preset_days
from domain.basics.spellings import check_spelling
from domain.conversions import spelling
from domain.conversions.conditions import check_conditions
from domain.foundation.setup.systems import known_systems


def check_filter(given: DocumentFilter, *path: str) -> None:
    codes = {"company": given.company, "branch": given.branch, "notPostedTo": given.not_posted_to}
    for name, code in codes.items():
        if code is not None:
            checks.code(code, *path, name)
    checks.text(given.search, *path, "search")
    limits.at_most(limits.VALUES_IN_LIST, given.numbers or (), "numbers", *path, "numbers")
    for position, number in enumerate(given.numbers or ()):
        checks.text(number, *path, "numbers", position)
    check_conditions(given.where, *path, "where")


async def resolve(session: Session, reach: Reach, kind: str, given: DocumentFilter, *path: str) -> Match:
    """Check the filter, and fix its date preset to the days that it means now in each company."""
    check_filter(given, *path)
    await spelling.check_attributes(session, reach, kind, given.where, *path, "where")
    if given.not_posted_to:
        known = await known_systems(session, reach)
        check_spelling("system", given.not_posted_to, known, *path, "notPostedTo")
    if given.date_preset is None:
        return Match(given)
    clock = await session.one(tenants.clock(reach.tenant_id))
    preset = given.date_preset
    days = periods(
        given.company, clock, lambda code: preset_days(preset, local_day(clock.now, clock.zone(code)))
    )
    return Match(replace(given, date_preset=None), days)


def periods(
    company: str | None, clock: Clock, days_of: Callable[[str], tuple[dt.date, dt.date]]
) -> tuple[Period, ...]:
    """For one company, or for all, grouped by the days that they come to."""
    sharing: defaultdict[tuple[dt.date, dt.date], list[str]] = defaultdict(list)
    for code in [company] if company else list(clock.company_zones) or [""]:
        sharing[days_of(code)].append(code)
    return tuple(Period(tuple(codes) if len(sharing) > 1 else (), *days) for days, codes in sharing.items())
