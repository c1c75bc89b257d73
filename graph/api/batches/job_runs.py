"""The record of background work."""

import datetime as dt
from typing import Annotated

import strawberry

from db.batches import job_runs
from db.model.codes import JobKind, JobStatus
from graph import ids, lookups
from graph.context import Info
from graph.describe import argument, field
from graph.types.batches.batches import Batch
from graph.types.pages import After, Connection, First, Pages, paged


@strawberry.type(description="One piece of background work.")
class JobRun:
    id: strawberry.ID = field("Its id.")
    kind: JobKind = field("What it did.")
    status: JobStatus = field("How it stands.")
    subject: str = field("The batch's number or the schedule's key.")
    batch: Batch | None = field(
        "Its batch, unless that is deleted.", lookups.follow(lookups.batch, "batch_id")
    )
    worker: str = field("The worker that began it.")
    message: str | None = field("How it went.")
    started_at: dt.datetime = field("When it began.")
    finished_at: dt.datetime | None = field("When it ended.")


def _job_runs(
    info: Info,
    kind: Annotated[JobKind | None, argument("Only runs of this kind.")] = None,
    status: Annotated[JobStatus | None, argument("Only runs with this status.")] = None,
    batch_id: Annotated[strawberry.ID | None, argument("Only this batch's runs.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    batch = None if batch_id is None else ids.row_id(batch_id)
    return paged(info, job_runs.newest_first(info.context.reach, kind, status, batch), first, after)


@strawberry.type
class Query:
    job_runs: Connection[JobRun] = field("The last 30 days' background work, newest first.", _job_runs)
