"""A real server takes the largest input and refuses more, in bounded memory, while it answers others."""

import asyncio
import json
from contextlib import suppress

import httpx
import psutil
import pytest
import websockets

from tests.limits.refusals import assert_past_limit, past_limit
from tests.support.builders import INVOICING, SCHEDULED_INVOICING, ids, line, order
from tests.support.client import Client, operation, parse
from tests.support.serving import serve
from tests.support.site import Site, free_port

MB = 1024 * 1024
MEMORY_CAP = 600 * MB
PATIENCE_SECONDS = 60

pytestmark = pytest.mark.timeout(600)


@pytest.fixture
async def served(site, api):
    """The admin, on a `serve` process whose memory is watched and which another tenant keeps asking."""
    port = free_port()
    server = psutil.Process((await serve(site, port, log_level="warning")).pid)
    url = f"http://127.0.0.1:{port}"
    async with httpx.AsyncClient(base_url=url, timeout=300, trust_env=False, verify=False) as http:
        remote = Site(site.urls, site.db, http, url, None)
        bystander = Client(remote, (await site.tenant("bystander")).key)

        async def keep_asking():
            while True:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    assert (await bystander.call("tenant", "name")).name == "bystander"
                await asyncio.sleep(0.1)

        async def watch_memory():
            while True:
                assert server.memory_info().rss < MEMORY_CAP
                await asyncio.sleep(0.02)

        watchers = [asyncio.create_task(watcher()) for watcher in (keep_asking, watch_memory)]
        yield Client(remote, api.key)
        for watcher in watchers:
            watcher.cancel()
            with suppress(asyncio.CancelledError):
                await watcher


def error_in(response):
    (error,) = parse(response.text).errors
    return error.extensions.code, error.message


async def test_the_largest_documents_saves_and_selections(served):
    def long_order(number, lines, **fields):
        return order(number, *[line(**fields)] * lines)

    async def save(*documents):
        return (await served.do("saveDocuments", "documents { id }", documents=documents)).documents

    await past_limit(served, "saveDocuments", "10,000", documents=[long_order("A", 10_001)])
    too_many = [long_order("A", 10_000), long_order("B", 10_000), long_order("C", 1)]
    await past_limit(served, "saveDocuments", "20,000", documents=too_many)
    wordy = await save(*(long_order(number, 10_000, description="x" * 700) for number in "AB"))  # 15 MB
    halves = await save(long_order("C", 5_000), long_order("D", 5_000))
    sources = wordy + halves + await save(long_order("E", 10_000), long_order("F", 10_000))
    (extra,) = await save(long_order("G", 1))

    await served.define("orders.print", type="PRINT", sourceKind="SalesOrder")
    printable = ids([*wordy, halves[0]])
    await past_limit(
        served, "printDocuments", "25,000", conversion="orders.print", documentIds=[*printable, extra.id]
    )
    await served.do("printDocuments", conversion="orders.print", documentIds=printable)

    def submission(**selection):
        selection = {"conversion": SCHEDULED_INVOICING, **selection}
        return {"selection": selection, "submissionKey": "largest", "runAt": "2999-01-01T00:00:00Z"}

    rows = await served.site.sql("select id from document_lines order by document_id = $1", int(extra.id))
    picks = [{"lineId": str(row["id"])} for row in rows]
    for too_large in (submission(lines=picks), submission(documentIds=ids([*sources, extra]))):
        await past_limit(served, "submitConversion", "50,000", input=too_large)
    largest = submission(lines=picks[:50_000])
    assert (
        await served.do("submitConversion", "receipt { linesQueued }", input=largest)
    ).receipt.linesQueued == 50_000

    pages = (
        'documents(kind: "SalesOrder", first: 7) { nodes { lines(first: 1000) { nodes { description } } } }'
    )
    result = await served.raw("{" + " ".join(f"copy{n}: {pages}" for n in range(28)) + "}")
    assert sum(len(each.lines.nodes) for page in result.data.values() for each in page.nodes) == 168_028


async def test_the_largest_messages_and_files(served):
    http, headers = served.site.http, served.headers | {"Content-Type": "application/json"}
    request = json.dumps({"query": "{ viewer { role } }"})
    largest, too_large = [
        await http.post("/graphql", content=request.ljust(size), headers=headers)
        for size in (16 * MB, 16 * MB + 1)
    ]
    assert (largest.status_code, too_large.status_code) == (200, 413)
    assert_past_limit(error_in(too_large), "16 MB")

    async with served.subscribe("batchesChanged", "id") as stream:
        message = '{"type": "ping"}'
        await stream.socket.send(message.ljust(16 * MB))
        assert parse(await stream.socket.recv()).type == "pong"
        with pytest.raises(websockets.ConnectionClosed) as closed:
            await stream.socket.send(message.ljust(16 * MB + 1))
            await stream.socket.recv()
        assert closed.value.rcvd is None or closed.value.rcvd.code == 1009  # a reset can overtake the close

    # As many values as a body can hold: objects, and then ids.
    for picked, limit in (
        ({"lines": [{"lineId": 1}] * 990_000}, "125,000"),
        ({"documentIds": [1] * 990_000}, "50,000"),
    ):
        arguments = {"input": {"selection": {"conversion": INVOICING, **picked}, "submissionKey": "many"}}
        answer = json.dumps(await served.raw(operation("submitConversion", "", arguments), **arguments))
        assert "LIMIT_EXCEEDED" in answer and limit in answer

    async def file_of(size):
        """Sent without a length, so the server has to count."""
        header, rows = b"company,branch,item,onHand\n", b"ACME,NORTH,TE,1\n" * (MB // 16)
        yield header
        for start in range(len(header), size, MB):
            yield rows[: size - start]

    largest, too_large = [
        await http.post("/imports/stock/preview", content=file_of(size), headers=served.headers)
        for size in (200 * MB, 200 * MB + 1)
    ]
    assert (largest.status_code, too_large.status_code) == (200, 413)
    assert_past_limit(error_in(too_large), "200 MB")
