"""Steps that the tests of batches share."""

import asyncio
import datetime as dt
from contextlib import asynccontextmanager

from tests.support.builders import SCHEDULED_INVOICING, codes, orders
from tests.support.site import eventually

NO_SUCH_ID = "999999999"


def from_now(**duration):
    return (dt.datetime.now(dt.UTC) + dt.timedelta(**duration)).isoformat()


def seconds_between(earlier, later):
    return (dt.datetime.fromisoformat(later) - dt.datetime.fromisoformat(earlier)).total_seconds()


def counts(batch):
    """The counters that are not zero."""
    names = ("pending", "succeeded", "failed", "skipped", "cancelled")
    found = {name: batch[f"{name}Lines"] for name in names if batch[f"{name}Lines"]}
    assert sum(found.values()) == batch.totalLines
    return found


async def refused(api, mutation, batch):
    return codes((await api.control(mutation, batch)).errors)


async def after(api, mutation, batch):
    """The batch as an accepted control leaves it."""
    payload = await api.control(mutation, batch)
    assert payload.errors == []
    return payload.batch


async def held(api, *documents):
    return [each.held for document in documents for each in await api.quantities(document)]


async def outcomes(api, batch):
    return [(each.status, each.reason) for each in await api.lines(batch)]


async def running_order(api, batch):
    return [(each.sourceDocumentNumber, each.sourceLineNumber) for each in await api.lines(batch)]


async def count_of(api, field, **arguments):
    return (await api.call(field, "totalCount", **arguments)).totalCount


async def invoices(api):
    return await count_of(api, "documents", kind="Invoice")


async def job_runs(api, **arguments):
    """Oldest first."""
    selection = "nodes { kind status subject worker message finishedAt batch { id } }"
    return (await api.call("jobRuns", selection, **arguments)).nodes[::-1]


async def save_many(api, documents):
    """Without reading them back."""
    await api.stock(TEA=10**9)
    await api.do("saveDocuments", documents=documents)


async def schedule(api, records=(), **fields):
    return await api.submit(records, conversion=SCHEDULED_INVOICING, runAt=from_now(hours=1), **fields)


async def reaches(api, batch, is_wanted):
    async def check():
        return is_wanted(await api.batch(batch))

    await eventually(check, seconds=90)
    return await api.batch(batch)


async def finished(api, batch):
    return await reaches(api, batch, lambda state: state.isFinished)


async def pass_time(site, **duration):
    """Move every batch's times into the past."""
    times = "due_at next_attempt_at run_at updated_at created_at lease_expires_at running_since completed_at"
    moves = ", ".join(f"{name} = {name} - $1::interval" for name in times.split())
    await site.sql(f"update batches set {moves}", dt.timedelta(**duration))


async def sessions_wait(site, count=1):
    """Until that many database sessions wait for a lock."""

    async def check():
        return len(await site.sql("select from pg_stat_activity where wait_event_type = 'Lock'")) >= count

    await eventually(check)


def one_chunk_a_turn(monkeypatch):
    monkeypatch.setattr("domain.batches.run.converting.TURN_SECONDS", 0)


def very_large_from(monkeypatch, lines):
    """Above this many lines a batch counts as very large, and goes in slices of two lines."""
    monkeypatch.setattr("domain.basics.limits.LINES_STAGED_AT_ONCE", lines)
    for module in ("wind_down", "retry"):
        monkeypatch.setattr(f"domain.batches.control.{module}.LINES_IN_SLICE", 2)


async def with_trick(api, attributes, *, count=3, at=2, **definition):
    """Orders that are each a chunk, unless told otherwise. Order number `at` has the attributes."""
    await api.define(**{"actionName": "tricky", "chunkSize": 1} | definition)
    given = orders(count)
    given[at - 1]["attributes"] = attributes
    return await api.stocked(*given)


@asynccontextmanager
async def chunk_waiting_for_stock(site):
    """As `chunk_in_hand`, for a built-in action, whose worker loads the next chunk meanwhile."""
    async with site.db.transaction("select from stock for update"):
        working = asyncio.create_task(site.work())
        await sessions_wait(site)
        yield
    await working
    assert await site.sql("select from pg_stat_activity where state = 'idle in transaction'") == []


@asynccontextmanager
async def chunk_in_hand(site, gate):
    """A worker stands at the gate during the block. Afterwards it does all that is due."""
    working = asyncio.create_task(site.work())
    await gate.reached()
    try:
        yield
    finally:
        gate.open()
        await working
