"""Repeating schedules."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Text, any_, select
from sqlalchemy.dialects.postgresql import ARRAY

from db.core import scope
from db.core.paging import Listing
from db.core.rows import columns
from db.core.statement import Compiled, Statement, rows_from, sql
from db.core.whole_rows import insert, upsert
from db.model.access import Place, Reach
from db.model.conditions import EVERYTHING, Condition, DocumentFilter
from db.model.fields import Json
from db.setup import schedule_scope
from db.tables import branches, schedules


@dataclass(frozen=True, slots=True)
class ScheduleRow:
    tenant_id: int
    key: str
    owner_id: int
    credential_id: int
    conversion_key: str = ""
    cron: str = ""  # empty where it follows a conversion
    after: str | None = None  # the key of that conversion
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
_VISIBLE = select(*columns(ScheduleRow, schedules)).where(schedule_scope.sees)
_BY_KEY = Compiled(_VISIBLE.where(_schedule.key == scope.parameter("key", Text)))
_EDITABLE = Compiled(
    select(_schedule.key).where(
        schedule_scope.may_edit, _schedule.key == any_(scope.parameter("keys", ARRAY(Text)))
    )
)
_BRANCHES = Compiled(
    select(branches.c.company, branches.c.branch).where(
        _schedule.tenant_id == scope.tenant_id,
        _schedule.key == scope.parameter("key", Text),
        schedule_scope.takes_branch,
    )
)


def by_key(reach: Reach, key: str) -> Statement[ScheduleRow]:
    return _BY_KEY(**reach.values, key=key).returning(ScheduleRow)


def visible(reach: Reach) -> Listing[ScheduleRow]:
    return Listing(_VISIBLE, ScheduleRow, [_schedule.key], reach.values)


def editable(reach: Reach, keys: Sequence[str]) -> Statement[str]:
    """Those of the keys whose schedules can never take more than lies in reach."""
    return _EDITABLE(**reach.values, keys=keys).returning(str)


def branches_taken(tenant_id: int, key: str) -> Statement[Place]:
    """Of those that exist today."""
    return _BRANCHES(tenant_id=tenant_id, key=key).returning(Place)


def lock(tenant_id: int, key: str) -> Statement[ScheduleRow]:
    return rows_from(
        ScheduleRow,
        "schedules where tenant_id = $tenant and key = $key for update",
        tenant=tenant_id,
        key=key,
    )


def due() -> Statement[ScheduleRow]:
    return rows_from(ScheduleRow, "schedules where next_run_at <= now() order by next_run_at")


class Link(NamedTuple):
    key: str
    after: str
    conversion_key: str


def links(tenant_id: int) -> Statement[Link]:
    """Of the schedules that follow a conversion, paused ones included."""
    return sql(
        "select key, after, conversion_key from schedules where tenant_id = $tenant and after is not null",
        tenant=tenant_id,
    ).returning(Link)


@dataclass(slots=True)
class Plan:
    tenant_id: int
    key: str
    cron: str
    zone: str
    next_run_at: dt.datetime
    now: dt.datetime


def plans() -> Statement[Plan]:
    """Of all schedules that wait for their next run."""
    return sql(
        """select s.tenant_id, s.key, s.cron, coalesce(s.time_zone,
            (select time_zone from companies where (tenant_id, code) = (s.tenant_id, s.filter ->> 'company')),
            (select time_zone from tenants where id = s.tenant_id)), s.next_run_at, now()
        from schedules s where s.next_run_at > now()"""
    ).returning(Plan)


def lock_following_companies(tenant_id: int) -> Statement[ScheduleRow]:
    """The active schedules that have no time zone of their own."""
    return rows_from(
        ScheduleRow,
        "schedules where tenant_id = $tenant and active and time_zone is null order by key for update",
        tenant=tenant_id,
    )


def active_of_owner(tenant_id: int, owner_id: int) -> Statement[ScheduleRow]:
    return rows_from(
        ScheduleRow,
        "schedules where tenant_id = $tenant and owner_id = $owner and active order by key",
        tenant=tenant_id,
        owner=owner_id,
    )


def create(schedule: ScheduleRow) -> Statement[Any]:
    return insert(schedules, schedule)


def save(schedule: ScheduleRow) -> Statement[Any]:
    return upsert(schedules, schedule)


def delete(tenant_id: int, key: str) -> Statement[Any]:
    return sql("delete from schedules where tenant_id = $tenant and key = $key", tenant=tenant_id, key=key)
