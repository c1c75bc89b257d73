"""PostgreSQL is read-only, silent or frozen for a while, and no process needs a restart."""

import asyncio
from signal import SIGTERM

from tests.support.client import operation
from tests.support.site import eventually

PATIENCE_SECONDS = 25


async def readiness(shop):
    response = await shop.cluster.http.get(f"{shop.api.site.url}/readyz", timeout=PATIENCE_SECONDS)
    return response.status_code, response.json()["status"]


async def write(shop):
    """Sent once. Returns the error's code, if there is one."""
    key = {"input": {"userName": "clerk", "role": "VIEWER"}}
    body = {"query": operation("createApiKey", "apiKeyId", key), "variables": key}
    response = await shop.cluster.http.post(
        f"{shop.api.site.url}/graphql", json=body, headers=shop.api.headers, timeout=PATIENCE_SECONDS
    )
    return next((error["extensions"]["code"] for error in response.json().get("errors", ())), None)


async def invoice_some(shop):
    await shop.api.finished(await shop.api.submit(await shop.ledger.sell_aside(2)))


async def test_writes_recover_after_a_read_only_spell_and_readyz_tells_the_truth(shop):
    async with shop.cluster.postgres_read_only():
        await asyncio.sleep(0.2)  # for the dropped connections to close
        assert await asyncio.gather(*(write(shop) for _ in range(4))) == ["UNAVAILABLE"] * 4
        assert await readiness(shop) == (503, "database is read-only")
        assert await shop.api.documents() == []
        await eventually(lambda: "ReadOnly" in shop.cluster.workers[0].lives[0].log.read_text())

    assert await readiness(shop) == (200, "ready")
    assert await asyncio.gather(*(write(shop) for _ in range(4))) == [None] * 4
    await invoice_some(shop)
    await shop.check_all_is_invoiced_with_no_restart()


async def test_silent_connections_are_given_up_for_new_ones(shop):
    await invoice_some(shop)

    async with shop.cluster.connections_silent():
        assert await write(shop) == "UNAVAILABLE"
        assert await write(shop) is None
        assert await readiness(shop) == (200, "ready")
        await invoice_some(shop)

    await shop.check_all_is_invoiced_with_no_restart()


async def test_a_frozen_server_hangs_no_request_and_no_process_that_is_told_to_stop(shop):
    await invoice_some(shop)
    processes = shop.cluster.processes

    async with shop.cluster.postgres_frozen():
        answers = await asyncio.gather(write(shop), readiness(shop))
        assert answers == ["UNAVAILABLE", (503, "database unavailable")]
        for process in processes:
            process.send(SIGTERM)
        await eventually(lambda: all(each.exit_code == 0 for each in processes), PATIENCE_SECONDS)

    await invoice_some(shop)
