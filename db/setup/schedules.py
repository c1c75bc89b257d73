"""Repeating schedules."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, or_, select

from db.core import scope
from db.core.paging import Listing
from db.core.rows import columns, names
from db.core.statement import Compiled, Statement, sql
from db.core.whole_rows import insert, upsert
from db.model.access import Place, Reach
from db.model.conditions import EVERYTHING, Condition, DocumentFilter
from db.model.fields import Json
from db.tables import schedules


@dataclass(frozen=True, slots=True)
class ScheduleRow:
    tenant_id: int
    key: str
    owner_id: int
    credential_id: int
    conversion_key: str = ""
    cron: str = ""
    label: str | None = None
    time_zone: str | None = None  # None: that of the filter's company
    active: bool = True
    filter: DocumentFilter = EVERYTHING
    filter_rules: tuple[Condition, ...] | None = None  # None: the definition's
    scopes: tuple[Place, ...] | None = None  # of whoever last set the filter; no run goes beyond them
    options: Json | None = None
    next_run_at: dt.datetime | None = None
    last_run_at: dt.datetime | None = None
    last_error: str | None = None
    last_batch_ids: list[int] | None = None  # None: its last run, if any, did not submit


_schedule = schedules.c
_company, _branch = (_schedule.filter.op("->>", return_type=Text)(part) for part in ("company", "branch"))

# A caller sees a schedule if they cover its filter's company and branch, or all of its scopes.
_VISIBLE = select(*columns(ScheduleRow, schedules)).where(
    _schedule.tenant_id == scope.tenant_id,
    scope.allows(_schedule.conversion_key),
    or_(scope.covers(_company, _branch), scope.includes(_schedule.scopes)),
)
_BY_KEY = Compiled(_VISIBLE.where(_schedule.key == scope.parameter("key", Text)))


def by_key(reach: Reach, key: str) -> Statement[ScheduleRow]:
    return _BY_KEY(**reach.values, key=key).returning(ScheduleRow)


def visible(reach: Reach) -> Listing[ScheduleRow]:
    return Listing(_VISIBLE, ScheduleRow, [_schedule.key], reach.values)


def lock(tenant_id: int, key: str) -> Statement[ScheduleRow]:
    return sql(
        f"select {names(ScheduleRow)} from schedules where tenant_id = $tenant and key = $key for update",
        tenant=tenant_id,
        key=key,
    ).returning(ScheduleRow)


def due() -> Statement[ScheduleRow]:
    return sql(
        f"select {names(ScheduleRow)} from schedules where next_run_at <= now() order by next_run_at"
    ).returning(ScheduleRow)


def lock_following_companies(tenant_id: int) -> Statement[ScheduleRow]:
    """The active schedules that have no time zone of their own."""
    return sql(
        f"""select {names(ScheduleRow)} from schedules
        where tenant_id = $tenant and active and time_zone is null
        order by key for update""",
        tenant=tenant_id,
    ).returning(ScheduleRow)


def active_of_owner(tenant_id: int, owner_id: int) -> Statement[ScheduleRow]:
    return sql(
        f"""select {names(ScheduleRow)} from schedules
        where tenant_id = $tenant and owner_id = $owner and active order by key""",
        tenant=tenant_id,
        owner=owner_id,
    ).returning(ScheduleRow)


def create(schedule: ScheduleRow) -> Statement[Any]:
    return insert(schedules, schedule)


def save(schedule: ScheduleRow) -> Statement[Any]:
    return upsert(schedules, schedule)


def delete(tenant_id: int, key: str) -> Statement[Any]:
    return sql("delete from schedules where tenant_id = $tenant and key = $key", tenant=tenant_id, key=key)
