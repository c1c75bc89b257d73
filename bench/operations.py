"""The other bulk operations, against conversion; and printing."""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any

from bench import figures, orders
from bench.client import INVOICING, Client
from bench.conversion import LINES
from bench.installation import Installation, Options, installation
from domain.basics.slicing import LINES_IN_SLICE

CONVERSION, PREVIEW = "Conversion", "Preview"
PREVIEW_GOAL = 2.5  # times as fast as converting

_PREVIEW = "query($s: SelectionInput!) { previewConversion(selection: $s) { lines value { amount } } }"


async def bulk_operations(options: Options) -> None:
    async with installation(options) as site:
        rates = figures.medians([await one_round(site) for _ in range(options.rounds)])
    own = rates.pop(CONVERSION)
    for name, rate in rates.items():
        goal = PREVIEW_GOAL if name == PREVIEW else 1
        figures.at_least(f"{name}, against conversion", rate / own, goal, figures.rates(rate, own))


async def one_round(site: Installation) -> dict[str, float]:
    """The lines a second of each operation."""
    client, rates = site.client, {}

    async def rated(name: str, operation: Awaitable[Any], lines: int = LINES) -> Any:
        seconds, result = await figures.timed(operation)
        rates[name] = lines / seconds
        return result

    ids = await rated("`saveDocuments`", client.save(list(orders.documents(orders.even(LINES), site.chance))))
    await rated("Import", client.upload(orders.csv_file(orders.documents(orders.even(LINES), site.chance))))
    await rated(PREVIEW, client.ask(_PREVIEW, s={"conversion": INVOICING, "documentIds": ids}))
    (held,) = await client.submit("sales.scheduled-invoice", "2099-01-01T00:00:00Z", documentIds=ids)
    await rated("Cancel", client.change("cancelBatch", f"batchId: {held}"))
    _, made = await rated(CONVERSION, client.convert(documentIds=ids))
    for what in ("lines", "documents"):
        await rated(f"Export of {what}", client.download(f"/batches/{made['id']}/{what}.csv"))
    await rated("Void", _void(client, made["id"]))
    _, failed = await client.convert(
        documentIds=await site.new_orders(orders.even(LINES_IN_SLICE), failing=1)
    )
    site.workers[0].suspend()  # so that only the reserving, of one slice, is timed
    await rated("Retry", _retry(client, failed["id"]), LINES_IN_SLICE)
    site.workers[0].resume()
    await client.wait_for(failed["id"])
    return rates


async def _void(client: Client, batch_id: str) -> None:
    await client.change("voidBatchDocuments", f"batchId: {batch_id}")
    while (await client.ask(f"{{ batch(id: {batch_id}) {{ isVoiding }} }}"))["isVoiding"]:
        await asyncio.sleep(0.02)


async def _retry(client: Client, batch_id: str) -> None:
    retried = await client.ask(
        f"mutation {{ retryFailedLines(batchId: {batch_id}) {{ batch {{ pendingLines }} }} }}"
    )
    assert retried["batch"]["pendingLines"] == LINES_IN_SLICE


async def printing(options: Options) -> None:
    async with installation(options) as site:
        (few, _), (many, slowest) = [await _print(site, invoices) for invoices in (100, 1_000)]
    figures.at_most("Printing 1,000 invoices, against 100", many / few, 12, figures.times(many, few))
    figures.at_most("The slowest other request meanwhile", slowest * 1000, 250, "ms")


async def _print(site: Installation, invoices: int) -> tuple[float, float]:
    """The seconds to print, and those of the slowest request made meanwhile."""
    client = site.client
    _, made = await client.convert(documentIds=await site.new_orders([5] * invoices))
    started = time.perf_counter()
    download = asyncio.create_task(client.download(await client.print_url(made["id"])))
    slowest = 0.0
    while not download.done():
        seconds, _ = await figures.timed(client.ask("{ viewer { role } }"))
        slowest = max(slowest, seconds)
        await asyncio.sleep(0.02)
    await download
    return time.perf_counter() - started, slowest
