"""The reference implementations of each transport, against the real server."""

import asyncio
import json

import pytest

from tests.batches.steps import from_now
from tests.e2e.node import run, script
from tests.support.builders import orders

PROGRESS = "subscription($id: ID!) { batchProgress(id: $id) { version status succeededLines } }"


async def test_the_graphql_over_http_audit_passes_in_full(site, api):
    assert await asyncio.to_thread(run, *script("audit.js"), f"{site.url}/graphql", api.key) == "61 of 61\n"


@pytest.mark.parametrize("transport", ["ws", "sse", "multipart"])
async def test_a_real_client_follows_a_batch_to_its_end(site, api, transport):
    batch = await api.submit(await api.stocked(*orders(120)))
    arguments = (transport, f"{site.url}/graphql", api.key, PROGRESS, json.dumps({"id": batch.id}))
    client = await asyncio.create_subprocess_exec(
        *script("follow.js"), *arguments, stdout=asyncio.subprocess.PIPE
    )
    first = await client.stdout.readline()
    await site.work()
    rest, _ = await client.communicate()

    states = [json.loads(text)["data"]["batchProgress"] for text in (first + rest).splitlines()]
    versions = [state["version"] for state in states]
    assert client.returncode == 0
    assert versions == sorted(set(versions))
    assert (states[0]["status"], states[-1]["status"], states[-1]["succeededLines"]) == (
        "QUEUED",
        "COMPLETED",
        120,
    )


async def test_the_documented_client_outlives_its_token(site, api):
    batch = await api.submit(await api.stocked(*orders(1)))
    expiring = await site.user(api, expiresAt=from_now(seconds=6))
    arguments = (f"{site.url.replace('http', 'ws')}/graphql", batch.id, expiring.key, api.key)
    client = await asyncio.create_subprocess_exec(
        *script("renew.js"), *arguments, stdout=asyncio.subprocess.PIPE
    )
    assert [await client.stdout.readline() for _ in range(2)] == [b"QUEUED 1\n", b"QUEUED 0\n"]
    await site.work()
    rest, _ = await client.communicate()
    assert (client.returncode, rest.splitlines()[-1]) == (0, b"COMPLETED 0")
