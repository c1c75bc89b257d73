"""Lending connections: to slow statements, to cancelled callers, and when the server has too few."""

import asyncio
import time
import uuid

import pytest

from cli import runtime
from cli.embedded import ServerUrls
from cli.settings import Settings
from db.core.errors import DatabaseUnavailable
from tests.support.site import eventually


@pytest.fixture
async def limited(site):
    """Opens a process's connections, as a role that may have three."""
    role = f"limited_{uuid.uuid4().hex}"
    await site.sql(f"create role {role} login connection limit 3")
    urls = ServerUrls(site.urls.database_url.replace("batchwright@", f"{role}@"), site.urls.redis_url)
    return lambda: runtime.database(urls, Settings())


async def query(db, seconds=0.05):
    await db.fetch("select pg_sleep($1)", [seconds])


async def transact(db, seconds=0.05):
    async with db.transaction(f"select pg_sleep({seconds})"):
        pass


async def test_calls_queue_while_the_server_is_out_of_connections(limited):
    async with limited() as db:
        await asyncio.gather(*(query(db) for _ in range(20)))  # this pool now has all three
        await asyncio.gather(*(call(db) for call in (query, transact) for _ in range(20)))

        assert await db.fetch("select 1", []) == [(1,)]


async def test_an_idle_process_leaves_connections_to_a_new_one(limited, monkeypatch):
    monkeypatch.setattr("db.core.connections.connection_pool.SPARE_IDLE_SECONDS", 0.5)
    async with limited() as api, limited() as worker:
        await asyncio.gather(*(query(api) for _ in range(20)))

        await asyncio.gather(query(worker), transact(worker))

        assert await worker.fetch("select 1", []) == [(1,)]


async def test_the_wait_for_a_connection_has_an_end(limited, monkeypatch):
    async with limited() as api, limited() as worker:
        await asyncio.gather(*(query(api) for _ in range(20)))
        monkeypatch.setattr("db.core.connections.connection_pool.WAIT_SECONDS", 0.3)

        with pytest.raises(DatabaseUnavailable) as refused:
            await query(worker)

    assert "no connection came free" in str(refused.value.__cause__)


async def test_a_statement_that_works_or_waits_for_a_lock_is_not_taken_for_a_dead_one(site, monkeypatch):
    for name, seconds in {"LOOK": 0.1, "OVERDUE": 0.2, "SILENCE": 1}.items():
        monkeypatch.setattr(f"db.core.connections.watchdog.{name}_SECONDS", seconds)

    async with site.db.transaction("lock table stock") as tx:
        waiting = asyncio.create_task(site.sql("select count(*) from stock"))
        await tx.command("select pg_sleep(3)")

    assert await waiting == [(0,)]


async def test_a_statement_that_the_server_fails_to_end_is_given_up(site, monkeypatch):
    monkeypatch.setattr("db.core.connections.open_pools.STATEMENT_IN_TRANSACTION_SECONDS", 1)
    monkeypatch.setattr("db.core.connections.open_pools.GRACE_SECONDS", 0)

    async with runtime.database(site.urls, Settings()) as db:
        with pytest.raises(DatabaseUnavailable) as refused:
            async with db.transaction("set local statement_timeout = 0") as tx:
                await tx.command("select pg_sleep(5)")

    assert "time limit" in str(refused.value.__cause__)


async def test_cancelled_calls_leave_no_statement_transaction_or_lost_place(site):
    db, began = site.db.serving(1), time.time()
    for moment in range(30):
        calls = [asyncio.create_task(call(db, 60)) for call in (query, transact) for _ in range(10)]
        await asyncio.sleep(moment / 1000)
        for call in calls:
            call.cancel()
        await asyncio.wait(calls)

    async def count_is(count, text):
        busy = """select from pg_stat_activity where state <> 'idle' and pid <> pg_backend_pid()
            and xact_start > to_timestamp($1) and backend_type = 'client backend' and query like $2"""
        return len(await site.sql(busy, began, text)) == count

    await eventually(lambda: count_is(0, "%"))
    calls = [asyncio.create_task(call(db, 60)) for call in (query, transact) for _ in range(10)]
    await eventually(lambda: count_is(16, "%pg_sleep%"))
    for call in calls:
        call.cancel()
    await eventually(lambda: count_is(0, "%"))
