"""Turning a caller's filter into what to match."""

import datetime as dt
from collections import defaultdict
from dataclasses import replace
from zoneinfo import ZoneInfo

from db import tenants
from db.codes import DatePreset
from db.conditions import DocumentFilter, Match, Period
from db.model.setup import Clock
from db.scope import Reach
from db.session import Session
from domain import checks, limits
from domain.conversions import spelling
from domain.conversions.conditions import check_conditions

_DAY = dt.timedelta(days=1)


def local_day(moment: dt.datetime, zone: str) -> dt.date:
    return moment.astimezone(ZoneInfo(zone)).date()


def preset_days(preset: DatePreset, today: dt.date) -> tuple[dt.date, dt.date]:
    month_start = today.replace(day=1)
    match preset:
        case DatePreset.TODAY:
            return today, today
        case DatePreset.YESTERDAY:
            return today - _DAY, today - _DAY
        case DatePreset.LAST_7_DAYS:
            return today - 6 * _DAY, today
        case DatePreset.LAST_30_DAYS:
            return today - 29 * _DAY, today
        case DatePreset.THIS_MONTH:
            return month_start, (month_start + 31 * _DAY).replace(day=1) - _DAY
        case DatePreset.LAST_MONTH:
            return (month_start - _DAY).replace(day=1), month_start - _DAY


def check_filter(given: DocumentFilter, *path: str) -> None:
    for name, code in (("company", given.company), ("branch", given.branch)):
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
    if given.date_preset is None:
        return Match(given)
    clock = await session.one(tenants.clock(reach.tenant_id))
    return Match(replace(given, date_preset=None), _periods(given.date_preset, given.company, clock))


def _periods(preset: DatePreset, company: str | None, clock: Clock) -> tuple[Period, ...]:
    sharing: defaultdict[tuple[dt.date, dt.date], list[str]] = defaultdict(list)
    for code in [company] if company else list(clock.company_zones) or [""]:
        sharing[preset_days(preset, local_day(clock.now, clock.zone(code)))].append(code)
    return tuple(Period(tuple(codes), *days) for days, codes in sharing.items())
