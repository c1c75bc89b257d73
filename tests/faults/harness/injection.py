"""Every kind of fault. Each is a function of the run, and returns once the fault is over."""

import asyncio
import time
from functools import partial
from signal import SIGCONT, SIGKILL, SIGSTOP, SIGTERM

from db.core.connections.watchdog import SILENCE_SECONDS
from db.core.signals import WAKE_JOB
from tests.faults.harness.cluster import DROP_CONNECTIONS, LEASE_SECONDS
from tests.faults.harness.traps import STAGES
from tests.support.site import eventually

TRICKY_INVOICING = "sales.tricky-invoice"


async def _busy_worker(run):
    """One that holds a lease, if any does."""
    owners = await run.cluster.sql("select lease_owner from batches where due_at <= now()")
    pids = {int(owner.rpartition(":")[2]) for (owner,) in owners if owner}
    workers = [await service.up() for service in run.cluster.workers]
    return run.random.choice([worker for worker in workers if worker.pid in pids] or workers)


async def _mortal_api(run):
    return await run.cluster.apis[-1].up()


async def _end(choose, sign, run):
    process = await choose(run)
    process.send(sign)
    await process.ended()


async def _thaw_after_the_lease(process):
    await asyncio.sleep(LEASE_SECONDS + 1)
    process.send(SIGCONT)


async def _freeze(choose, run):
    process = await choose(run)
    process.send(SIGSTOP)
    await _thaw_after_the_lease(process)


async def _at_commit(sign, moment, stage, run):
    pid = await run.cluster.traps.victim(run.cluster.traps.arm(sign, moment, stage))
    if sign == SIGSTOP:
        await _thaw_after_the_lease(run.cluster.process(pid))


async def _outage(name, longest_seconds, run):
    async with getattr(run.cluster, name)():
        await asyncio.sleep(run.random.uniform(0, longest_seconds))


async def _silence(name, run):
    """For long enough that the processes give their connections up."""
    async with getattr(run.cluster, name)():
        await asyncio.sleep(SILENCE_SECONDS + 2)


async def _flush_redis(run):
    async with run.cluster.redis_client() as redis:
        await redis.flushall()


async def _duplicate_jobs(run):
    async with run.cluster.redis_client() as redis:
        for _ in range(20):
            await redis.enqueue_job(WAKE_JOB)


async def _drop_connections(run):
    await run.cluster.sql(DROP_CONNECTIONS)


async def _trick(trick, run):
    batch = await run.api.submit(await run.ledger.sell_aside(5, trick), conversion=TRICKY_INVOICING)
    await run.api.finished(batch)
    faulty = (await run.api.lines(batch))[10:15]
    assert {line.reason for line in faulty} == {"UNEXPECTED_ERROR"}, faulty


async def seconds_to_resume(run):
    """Kill a worker just before a chunk commits, and time the wait for more of its batch's lines to end."""
    held = """select id, pending_lines, processed_quantity from batches
        where lease_owner like '%:' || $1 and status = 'PROCESSING'"""
    moved = "select 1 from batches where id = $1 and (pending_lines < $2 or processed_quantity > $3)"
    while True:
        pid = await run.cluster.traps.victim(run.cluster.traps.arm(SIGKILL, "before", "chunk"))
        died_at = time.monotonic()
        for batch in await run.cluster.sql(held, str(pid)):
            await eventually(partial(run.cluster.sql, moved, *batch), seconds=60)
            if (waited := time.monotonic() - died_at) > LEASE_SECONDS / 2:  # else a clerk stopped the batch
                return waited


FAULTS = {
    "worker killed": partial(_end, _busy_worker, SIGKILL),
    "worker terminated": partial(_end, _busy_worker, SIGTERM),
    "worker frozen": partial(_freeze, _busy_worker),
    "API killed": partial(_end, _mortal_api, SIGKILL),
    "API terminated": partial(_end, _mortal_api, SIGTERM),
    "API frozen": partial(_freeze, _mortal_api),
    "Redis flushed": _flush_redis,
    "Redis restarted": partial(_outage, "redis_down", 2),
    "Redis frozen": partial(_outage, "redis_frozen", 5),
    "jobs delivered twice": _duplicate_jobs,
    "connections dropped": _drop_connections,
    "PostgreSQL crashed": partial(_outage, "postgres_down", 0.5),
    "PostgreSQL read-only": partial(_outage, "postgres_read_only", 3),
    "PostgreSQL frozen": partial(_silence, "postgres_frozen"),
    "connections silent": partial(_silence, "connections_silent"),
    **{f"action: {trick}": partial(_trick, trick) for trick in ("raise", "hang", "kill")},
    **{
        f"{verb} {moment} the commit of a {stage}": partial(_at_commit, sign, moment, stage)
        for verb, sign, stages in (("killed", SIGKILL, STAGES), ("frozen", SIGSTOP, ["chunk"]))
        for stage in stages
        for moment in ("before", "after")
    },
}
