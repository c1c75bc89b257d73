"""The runs that are owed by schedules that follow a conversion: one for each end of a batch.

The end of a batch adds them. Any other change is made under the schedule's lock.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import insert, select

from db.core import scope
from db.core.rows import names
from db.core.statement import Compiled, Statement, sql
from db.model.batches import BatchRow
from db.setup import schedule_scope
from db.tables import branches, schedules, waiting_runs

FIRED_AT_ONCE = 100  # of one schedule, so that its backlog delays no other for long


@dataclass(frozen=True, slots=True)
class WaitingRun:
    id: int
    tenant_id: int
    schedule_key: str
    batch_id: int
    batch_number: str
    company: str
    branch: str
    document_date: dt.date


def _adding() -> Compiled:
    schedule = schedules.c
    ended = {
        name: scope.parameter(name, waiting_runs.c[name].type)
        for name in ("after", "batch_id", "batch_number", "company", "branch", "document_date")
    }
    takes_its_branch = select(1).where(
        branches.c.company == ended["company"],
        branches.c.branch == ended["branch"],
        schedule_scope.takes_branch,
    )
    following = select(schedule.tenant_id, schedule.key, *ended.values()).where(
        schedule.tenant_id == scope.tenant_id,
        schedule.after == ended["after"],
        takes_its_branch.correlate(schedules).scalar_subquery().is_not(None),
    )
    return Compiled(insert(waiting_runs).from_select(["tenant_id", "schedule_key", *ended], following))


_ADD = _adding()

# A batch that ended just as its schedule was edited or deleted can leave a run that is no longer owed.
_OWED_BY_SCHEDULE = "(w.tenant_id, w.schedule_key, w.after) = (s.tenant_id, s.key, s.after)"
_OF_SCHEDULE = "tenant_id = $tenant and schedule_key = $key"


def add_after(batch: BatchRow) -> Statement[Any]:
    """One for each schedule that follows the batch's conversion in its branch, paused ones included."""
    return _ADD(
        tenant_id=batch.tenant_id,
        after=batch.conversion_key,
        batch_id=batch.id,
        batch_number=batch.number,
        company=batch.company,
        branch=batch.branch,
        document_date=batch.document_date,
    )


def due() -> Statement[WaitingRun]:
    return sql(
        f"""select run.* from schedules s, lateral (select {names(WaitingRun)} from waiting_runs w
            where {_OWED_BY_SCHEDULE} and not has_failed order by id limit $limit) run
        where s.after is not null and s.active order by run.id""",
        limit=FIRED_AT_ONCE,
    ).returning(WaitingRun)


def use_up(run: WaitingRun) -> Statement[int]:
    """No row if it is no longer due."""
    return _if_due("delete from waiting_runs", run)


def set_aside(run: WaitingRun) -> Statement[int]:
    """No row if it is no longer due."""
    return _if_due("update waiting_runs set has_failed = true", run)


def _if_due(change: str, run: WaitingRun) -> Statement[int]:
    return sql(
        f"{change} where {_OF_SCHEDULE} and id = $id and not has_failed returning id",
        tenant=run.tenant_id,
        key=run.schedule_key,
        id=run.id,
    ).returning(int)


def try_again(tenant_id: int, key: str) -> Statement[Any]:
    return sql(
        f"update waiting_runs set has_failed = false where {_OF_SCHEDULE} and has_failed",
        tenant=tenant_id,
        key=key,
    )


def forget(tenant_id: int, key: str) -> Statement[Any]:
    return sql(f"delete from waiting_runs where {_OF_SCHEDULE}", tenant=tenant_id, key=key)


class Backlog(NamedTuple):
    key: str
    runs: int


def backlogs(tenant_id: int, keys: Sequence[str]) -> Statement[Backlog]:
    return sql(
        f"""select key, (select count(*) from waiting_runs w where {_OWED_BY_SCHEDULE})
        from schedules s where tenant_id = $tenant and key = any($keys)""",
        tenant=tenant_id,
        keys=keys,
    ).returning(Backlog)
