"""The record of background work."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from db.core import scope
from db.core.paging import Listing
from db.core.rows import columns
from db.core.statement import Statement, sql
from db.core.whole_rows import insert
from db.model.access import Reach
from db.model.codes import JobKind, JobStatus
from db.tables import job_runs


@dataclass(slots=True)
class Job:
    tenant_id: int
    kind: JobKind
    subject: str
    worker: str
    batch_id: int | None = None
    conversion_key: str | None = None
    company: str | None = None
    branch: str | None = None


@dataclass(slots=True)
class JobRunRow:
    id: int
    kind: JobKind
    status: JobStatus
    subject: str
    batch_id: int | None
    worker: str
    message: str | None
    started_at: dt.datetime
    finished_at: dt.datetime | None


def start(job: Job) -> Statement[int]:
    return insert(job_runs, job, status=JobStatus.RUNNING, returning="id").returning(int)


def end(run_id: int | None, message: str | None, *, failed: bool = False) -> Statement[Any]:
    """Does nothing to a run that has ended already."""
    return sql(
        """update job_runs set status = $status, message = $message, finished_at = clock_timestamp()
        where id = $id and finished_at is null""",
        status=JobStatus.FAILED if failed else JobStatus.SUCCEEDED,
        message=message,
        id=run_id,
    )


def prune(tenant_id: int, age: dt.timedelta) -> Statement[Any]:
    return sql(
        "delete from job_runs where tenant_id = $tenant and finished_at < now() - $age::interval",
        tenant=tenant_id,
        age=age,
    )


def newest_first(
    reach: Reach, kind: JobKind | None, status: JobStatus | None, batch_id: int | None
) -> Listing[JobRunRow]:
    run = job_runs.c
    equal = {run.kind: kind, run.status: status, run.batch_id: batch_id}
    query = select(*columns(JobRunRow, job_runs)).where(
        run.tenant_id == scope.tenant_id,
        scope.in_reach(job_runs),
        scope.allows(run.conversion_key),
        *(column == value for column, value in equal.items() if value is not None),
    )
    return Listing(query, JobRunRow, [run.id], reach.values, descending=True)
