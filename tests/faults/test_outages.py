"""One thing goes wrong at a time, with a real worker and a real API server."""

import asyncio
import subprocess
from signal import SIGCONT, SIGSTOP

from tests.faults.harness import checks
from tests.faults.harness.shop import open_shop
from tests.faults.harness.verdict import comes_true
from tests.support.builders import INVOICING
from tests.support.client import operation, parse
from tests.support.site import eventually


async def test_submissions_are_accepted_and_finish_while_redis_is_down_or_frozen(shop):
    for outage in (shop.cluster.redis_down, shop.cluster.redis_frozen):
        async with outage():
            by_hand = await shop.api.submit(await shop.ledger.sell_aside(20))
            await shop.ledger.sell_aside(20)
            for batch in (by_hand, await shop.api.submit(allMatching={})):
                async with shop.api.subscribe(
                    "batchProgress", "status succeededLines", id=batch.id
                ) as stream:
                    states = [state async for state in stream]
                assert states[-1] == {"status": "COMPLETED", "succeededLines": 100}

    await shop.api.submit(await shop.ledger.sell_aside(1))
    await shop.check_all_is_invoiced_with_no_restart()


async def test_while_postgresql_is_down_callers_are_told_to_retry_and_then_all_goes_on(shop):
    cluster, api = shop.cluster, shop.api
    batch, worker = await shop.submit_and_freeze()
    await shop.ledger.sell_aside(3)
    submission = {
        "input": {"selection": {"conversion": INVOICING, "allMatching": {}}, "submissionKey": "key"}
    }
    body = {"query": operation("submitConversion", "", submission), "variables": submission}

    async with api.subscribe("batchProgress", "status", id=batch.id) as stream:
        await anext(stream)
        async with cluster.postgres_down():
            worker.send(SIGCONT)
            refused = await cluster.http.post(f"{api.site.url}/graphql", json=body, headers=api.headers)
            assert (refused.status_code, "Retry-After" in refused.headers) == (503, True)
            (error,) = parse(refused.text).errors
            assert error.extensions.code == "UNAVAILABLE" and "Try again" in error.message
            assert (await cluster.http.get(f"{api.site.url}/readyz")).status_code == 503
            assert (await cluster.http.get(f"{api.site.url}/healthz")).status_code == 200
            await eventually(lambda: "database_unavailable" in worker.log.read_text())
        assert [state.status async for state in stream][-1] == "COMPLETED"

    assert not (await api.try_submit(allMatching={}, key="key")).receipt.replayed
    assert [line.attemptCount for line in await api.lines(batch)] == [1] * batch.totalLines
    await shop.check_all_is_invoiced_with_no_restart()


async def test_a_worker_that_wakes_without_its_lease_commits_nothing(shop):
    batch, worker = await shop.submit_and_freeze()
    paused = (await shop.api.control("pauseBatch", batch)).batch

    worker.send(SIGCONT)
    later = await shop.api.submit(await shop.ledger.sell_aside(1))
    await shop.api.finished(later)  # so the only worker is past its old turn

    assert (await shop.api.batch(batch)).succeededLines == paused.succeededLines
    assert len(await shop.api.documents()) * 5 == paused.succeededLines + later.totalLines
    await shop.api.control("resumeBatch", batch)
    await shop.check_all_is_invoiced_with_no_restart()


async def test_a_worker_frozen_in_the_middle_of_a_statement_loses_its_locks(shop):
    """Its answer is too large for the socket, so PostgreSQL sees it as busy, and never as idle."""
    cluster, api = shop.cluster, shop.api
    await api.define(syncStagingLimit=1)
    await api.submit(await shop.ledger.sell_aside(2))  # so that the worker has its statements prepared
    await comes_true(checks.open_batches, cluster)
    orders = await shop.ledger.sell_aside(400, lines=20)
    frozen = await cluster.workers[0].up()

    async with cluster.database() as db, db.transaction("lock table pools"):
        await api.submit(orders)
        await eventually(lambda: cluster.sql("select 1 from pg_locks where not granted"))
        frozen.send(SIGSTOP)
    cluster.add_worker()

    await shop.check_all_is_invoiced_with_no_restart()


async def test_a_dump_taken_mid_batch_finishes_in_a_fresh_database_with_an_empty_redis(shop, tmp_path):
    dump = tmp_path / "dump"

    async def run(cluster, program, *arguments):
        command = [cluster.postgres.binary(program), "--dbname", cluster.urls.database_url, *arguments]
        await asyncio.to_thread(subprocess.run, command, check=True)

    async def restore(cluster):
        await run(cluster, "pg_restore", "--exit-on-error", dump)
        return shop.api.key

    await shop.submit_and_freeze()
    await shop.ledger.sell_aside(10)
    assert (await shop.api.submit(allMatching={}, key="unstaged")).status == "DRAFT"
    await run(shop.cluster, "pg_dump", "--format=custom", "--file", dump)

    async with open_shop(tmp_path / "restored", restore) as restored:
        restored.ledger, restored.api.accepted = shop.ledger, shop.api.accepted
        assert (await restored.api.try_submit(allMatching={}, key="unstaged")).receipt.replayed
        await restored.check_all_is_invoiced_with_no_restart()
