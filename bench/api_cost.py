"""What the API process spends on requests and on subscribers, against stock Strawberry."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import psutil

from bench import figures, orders
from bench.client import BATCH_FIELDS, Client, states
from bench.installation import Installation, Options, cpu_seconds, free_port, installation, until_serving

REQUESTS = 3_000
SUBSCRIBERS = 2_000
WATCHED_LINES = 50_000
SAVED_LINES = 10_000

_PAGE = """{ documents(kind: "SalesOrder", first: 1000) { nodes {
    id number kind status date company branch account accountName currency netAmount taxAmount totalAmount
    lines(first: 20) { nodes {
        id number item description quantity unit unitPrice discountPercent taxPercent netAmount } } } } }"""


async def _stock_server(site: Installation) -> tuple[Client, psutil.Process]:
    return await _other_server(site, "bench.baselines.stock_strawberry", site.urls.database_url)


async def _other_server(site: Installation, *command: str) -> tuple[Client, psutil.Process]:
    """The command gets its port as its last argument."""
    port = free_port()
    process = site.spawn(*command, str(port))
    client = Client(f"http://127.0.0.1:{port}", site.client.key)
    await until_serving(client)
    return client, process


async def requests(options: Options) -> None:
    async def per_cpu_second(client: Client, server: psutil.Process) -> float:
        async def ask_many(count: int) -> None:
            for _ in range(count):
                assert await client.ask(f"query($id: ID!) {{ batch(id: $id) {{ {BATCH_FIELDS} }} }}", id="1")

        await ask_many(50)
        with cpu_seconds(server) as spent:
            await asyncio.gather(*(ask_many(REQUESTS // 4) for _ in range(4)))
        return REQUESTS / spent[0]

    async with installation(options) as site:
        ours, theirs = (
            await per_cpu_second(site.client, site.api),
            await per_cpu_second(*await _stock_server(site)),
        )
    detail = figures.rates(ours, theirs, "requests per CPU second")
    figures.at_least("`batch(id)`, against Strawberry and the ORM", ours / theirs, 2, detail)


async def short_cuts(options: Options) -> None:
    """A short cut in the transport may stay only while its loss costs a third of a request."""

    async def spend(client: Client, server: psutil.Process) -> dict[str, float]:
        with cpu_seconds(server) as saving:
            await client.save(orders.documents(orders.even(SAVED_LINES), site.chance))
        with cpu_seconds(server) as reading:
            await client.ask(_PAGE)
        return {"A large `saveDocuments`": saving[0], "A page of documents with lines": reading[0]}

    async with installation(options) as site:
        other = await _other_server(site, "bench.baselines.without_short_cuts", "serve", "--port")
        rounds = [(await spend(site.client, site.api), await spend(*other)) for _ in range(options.rounds)]
    ours, theirs = map(figures.medians, zip(*rounds, strict=True))
    for name in ours:
        detail = f"CPU {figures.times(theirs[name], ours[name])}"
        figures.at_least(f"{name}, without the short cuts", theirs[name] / ours[name], 1.33, detail)


async def subscribers(options: Options) -> None:
    async with installation(options) as site:
        _, alone = await watch_conversion(site, 1)
        ours, watched = await watch_conversion(site, SUBSCRIBERS)
        stock, process = await _stock_server(site)
        theirs, _ = await _watch(stock, process, "1", SUBSCRIBERS, lambda: stock.ask("mutation { resume }"))
    detail = figures.rates(ours, theirs, "deliveries per CPU second")
    figures.at_least(f"{SUBSCRIBERS:,} subscribers, against stock Strawberry", ours / theirs, 4, detail)
    figures.at_least(
        "Conversion with them, against with one", watched / alone, 0.6, figures.rates(watched, alone)
    )


async def watch_conversion(site: Installation, count: int) -> tuple[float, float]:
    """Deliveries per CPU second, and lines a second."""
    client, ids = site.client, await site.new_orders(orders.even(WATCHED_LINES))
    site.workers[0].suspend()  # so that the batch can be paused before any of it has run
    (batch_id,) = await client.submit(documentIds=ids)
    await client.change("pauseBatch", f"batchId: {batch_id}")
    site.workers[0].resume()
    delivery_rate, seconds = await _watch(
        client, site.api, batch_id, count, lambda: client.change("resumeBatch", f"batchId: {batch_id}")
    )
    return delivery_rate, WATCHED_LINES / seconds


async def _watch(
    client: Client, server: psutil.Process, batch_id: str, count: int, resume: Callable[[], Awaitable[object]]
) -> tuple[float, float]:
    """Deliveries per CPU second, and the seconds until every subscriber has the final state."""
    subscribed, finished = asyncio.Semaphore(0), asyncio.Barrier(count + 1)
    measured = asyncio.Event()

    async def subscriber() -> int:
        async with client.socket() as socket:
            stream = states(socket, batch_id)
            await anext(stream)
            subscribed.release()
            statuses = [state["status"] async for state in stream]
            await finished.wait()
            await measured.wait()
        assert statuses[-1] == "COMPLETED"
        return len(statuses)

    tasks = []
    async with asyncio.TaskGroup() as group:
        for _ in range(count):
            tasks.append(group.create_task(subscriber()))
            await subscribed.acquire()
        started = time.perf_counter()
        with cpu_seconds(server) as spent:
            await resume()
            await finished.wait()
        seconds = time.perf_counter() - started
        measured.set()
    return sum(task.result() for task in tasks) / spent[0], seconds
