"""Heavy loads of one tenant. Each lasts for its block, and yields a function that says if it still bites."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import asyncpg

from bench import orders
from bench.client import INVOICING, send
from bench.installation import Installation

GoesOn = Callable[[], bool]

_IS_WRITING = """select from pg_stat_activity
    where backend_xid is not null and xact_start < now() - interval '0.5 seconds'"""
_PREVIEW = "query($s: SelectionInput!) { previewConversion(selection: $s) { lines } }"
_WEBHOOK = """mutation($url: String!) {
    createWebhook(input: {url: $url, eventTypes: [DOCUMENTS_SAVED]}) { webhook { id } } }"""


@asynccontextmanager
async def _repeating(step: Callable[[], Awaitable[object]], at_once: int) -> AsyncIterator[GoesOn]:
    async def repeat() -> None:
        while True:
            await step()

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(repeat()) for _ in range(at_once)]
        await asyncio.sleep(0.5)
        yield lambda: True
        for task in tasks:
            task.cancel()


@asynccontextmanager
async def _importing(site: Installation, first: list[dict[str, object]]) -> AsyncIterator[GoesOn]:
    """A long import that begins with these documents. The block starts once it has locked them."""
    file = orders.csv_file([*first, *orders.documents(orders.even(100_000), site.chance)])
    upload = asyncio.create_task(site.client.upload(file))
    observer = await asyncpg.connect(site.urls.database_url)
    while not upload.done() and not await observer.fetch(_IS_WRITING):
        await asyncio.sleep(0.05)
    await observer.close()
    yield lambda: not upload.done()
    await upload


@asynccontextmanager
async def importing_held_orders(site: Installation) -> AsyncIterator[GoesOn]:
    held = list(orders.documents(orders.even(500), site.chance))
    ids = await site.client.save(held)
    site.workers[0].suspend()  # so that the batch is paused before it starts
    (batch_id,) = await site.client.submit(documentIds=ids)
    await site.client.change("pauseBatch", f"batchId: {batch_id}")
    site.workers[0].resume()
    async with _importing(site, held) as goes_on:
        await site.client.change("resumeBatch", f"batchId: {batch_id}")
        yield goes_on
    await site.client.wait_for(batch_id)


@asynccontextmanager
async def submits_behind_an_import(site: Installation) -> AsyncIterator[GoesOn]:
    locked = list(orders.documents([5] * 11, site.chance))
    ids = await site.client.save(locked)
    # One credential runs only eight operations at once.
    clients = [site.client, await site.client.colleague("clerk")]
    async with _importing(site, locked) as goes_on:
        submits = asyncio.gather(*(clients[n % 2].submit(documentIds=[id]) for n, id in enumerate(ids)))
        yield goes_on
    await submits
    await clients[1].http.aclose()


@asynccontextmanager
async def abandoned_prints(site: Installation) -> AsyncIterator[GoesOn]:
    _, made = await site.client.convert(documentIds=await site.new_orders([25] * 1_000))
    url = await site.client.print_url(made["id"])

    async def print_and_hang_up() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(site.client.download(url), 3)

    async with _repeating(print_and_hang_up, 8) as goes_on:
        yield goes_on


@asynccontextmanager
async def large_previews(site: Installation) -> AsyncIterator[GoesOn]:
    selection = {"conversion": INVOICING, "documentIds": await site.new_orders(orders.even(20_000))}
    async with _repeating(lambda: site.client.ask(_PREVIEW, s=selection), 4) as goes_on:
        yield goes_on


@asynccontextmanager
async def trickled_uploads(site: Installation) -> AsyncIterator[GoesOn]:
    async def trickle() -> AsyncIterator[bytes]:
        while True:
            yield b"\n"
            await asyncio.sleep(1)

    async with _repeating(lambda: site.client.upload(trickle()), 16) as goes_on:
        yield goes_on


@asynccontextmanager
async def idle_subscriptions(site: Installation) -> AsyncIterator[GoesOn]:
    query = "subscription($n: String) { batchesChanged(filter: {number: $n}) { id } }"
    async with site.client.socket() as socket:
        for n in range(4_999):
            payload = {"query": query, "variables": {"n": f"NONE-{n}"}}
            await send(socket, id=str(n), type="subscribe", payload=payload)
        await site.until_quiet()
        yield lambda: True


@asynccontextmanager
async def draining_webhooks(site: Installation) -> AsyncIterator[GoesOn]:
    endpoints, events, received = 20, 300, 0

    async def receive(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        nonlocal received
        with suppress(asyncio.IncompleteReadError):
            await reader.readuntil(b"]}}")
            writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
            received += 1
        writer.close()

    async with await asyncio.start_server(receive, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        ids = [(await site.client.ask(_WEBHOOK, url=url))["webhook"]["id"] for _ in range(endpoints)]
        site.workers[0].suspend()
        for _ in range(events):
            await site.new_orders([1])
        site.workers[0].resume()
        while not received:
            await asyncio.sleep(0.05)
        yield lambda: received < endpoints * events
        for webhook_id in ids:
            await site.client.change("deleteWebhook", f"webhookId: {webhook_id}")


@asynccontextmanager
async def aliased_attributes(site: Installation) -> AsyncIterator[GoesOn]:
    bulky = orders.documents([1] * 1_000, site.chance, kind="PurchaseOrder")
    await site.client.save(each | {"attributes": {"note": "x" * 8_000}} for each in bulky)
    aliases = " ".join(f"a{n}: attributes" for n in range(60))
    query = f'{{ documents(kind: "PurchaseOrder", first: 1000) {{ nodes {{ {aliases} }} }} }}'
    async with _repeating(lambda: site.client.http.post("/graphql", json={"query": query}), 1) as goes_on:
        yield goes_on


LOADS = {
    "an import of orders that a batch holds": importing_held_orders,
    "11 submits that wait for an import": submits_behind_an_import,
    "8 abandoned large prints": abandoned_prints,
    "4 large previews": large_previews,
    "16 trickled uploads": trickled_uploads,
    "4,999 idle subscriptions": idle_subscriptions,
    "6,000 webhook deliveries": draining_webhooks,
    "8 KB of attributes under 60 aliases": aliased_attributes,
}
