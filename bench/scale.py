"""Select-all at two sizes, a small order beside a huge batch, and lists with a long history."""

import asyncio
from statistics import median

from bench import figures, latency, orders
from bench.client import INVOICING, Client
from bench.installation import Installation, Options, installation, peak_megabytes

_PAGE = "nodes {{ {} }} pageInfo {{ hasNextPage endCursor }}"
_LISTS = {
    "sources": (f'sourceDocuments(conversion: "{INVOICING}", PAGE)', "id number netAmount"),
    "source lines": (f'sourceLines(conversion: "{INVOICING}", PAGE)', "id item quantity"),
    "batches": ("batches(PAGE)", "id number status"),
    "held quantities": (f'heldQuantities(conversion: "{INVOICING}", PAGE)', "quantity line { id }"),
    "batch lines": ("lines(PAGE)", "id status processedQuantity"),
}
_SUMMARY = f"""{{ salesSummary(company: "{orders.COMPANY}", dateFrom: "2026-03-01", dateTo: "2026-03-31") {{
    invoices totalAmount taxByRate {{ percent taxAmount }} days {{ date totalAmount }} }} }}"""


async def large_batches(options: Options) -> None:
    large, small, tiny = (options.large_lines // n for n in (1, 10, 100))
    async with installation(options) as site:
        _, batch_id = await select_all(site, tiny)
        short_history = await _reading_seconds(site, batch_id)
    async with installation(options) as site:
        small_seconds, _ = await select_all(site, small)
    async with installation(options) as site:
        large_seconds, batch_id = await select_all(site, large)
        memory = {"worker": peak_megabytes(site.workers[0]), "API": peak_megabytes(site.api)}
        long_history = await _reading_seconds(site, batch_id)
        idle, busy = await _small_order_beside(site, large)

    path = f"Select-all of {large:,} lines, against {small:,}"
    figures.at_most(path, large_seconds / small_seconds, 12, figures.times(large_seconds, small_seconds))
    for process, megabytes in memory.items():
        figures.at_most(f"Peak memory of the {process} in that run", megabytes, 250, "MB")
    figures.at_most(
        f"One 5-line order beside {large:,} lines, against idle", busy / idle, 5, figures.times(busy, idle)
    )
    for name, seconds in long_history.items():
        path = f"{name} after {large:,} lines, against {tiny:,}"
        figures.at_most(path, seconds / short_history[name], 2, figures.times(seconds, short_history[name]))


async def select_all(site: Installation, lines: int) -> tuple[float, str]:
    await site.new_orders(orders.even(lines))
    seconds, state = await site.client.convert(allMatching={})
    assert state["succeededLines"] == lines
    return seconds, state["id"]


async def _small_order_beside(site: Installation, lines: int) -> tuple[float, float]:
    client = site.client
    await client.stock_up("BULK")
    await site.new_orders(orders.even(lines), branch="BULK")
    idle = await latency.median_seconds(site, await site.new_orders([5] * 31))
    waiting = await site.new_orders([5] * 31)
    (batch_id,) = await client.submit(allMatching={"branch": "BULK"})
    status = f"{{ batch(id: {batch_id}) {{ status }} }}"
    while (await client.ask(status))["status"] != "PROCESSING":
        await asyncio.sleep(0.1)
    busy = await latency.median_seconds(site, waiting)
    assert (await client.ask(status))["status"] == "PROCESSING", "the large batch ended too soon"
    await client.change("pauseBatch", f"batchId: {batch_id}")
    return idle, busy


async def _reading_seconds(site: Installation, batch_id: str) -> dict[str, float]:
    await open_work(site)
    return {"Summary of a month": await _summary_seconds(site), **await page_seconds(site, batch_id)}


async def open_work(site: Installation) -> None:
    """Fills the lists with the same entries, on top of whatever history there is."""
    ids = await site.new_orders(orders.even(5_000))
    for start in range(0, 500, 4):
        await site.client.submit(
            "sales.scheduled-invoice", "2099-01-01T00:00:00Z", documentIds=ids[start : start + 4]
        )


async def page_seconds(site: Installation, batch_id: str) -> dict[str, float]:
    seconds = {}
    for name, (field, selection) in _LISTS.items():
        page = f"{field.replace('PAGE', 'first: $first, after: $after')} {{ {_PAGE.format(selection)} }}"
        inner = f"batch(id: {batch_id}) {{ {page} }}" if name == "batch lines" else page
        query = f"query($first: Int!, $after: String) {{ {inner} }}"
        for which, after in (("First", None), ("Last", await _last_cursor(site.client, query))):
            seconds[f"{which} page of {name}"] = await _median_seconds(
                site.client, query, first=50, after=after
            )
    return seconds


async def _summary_seconds(site: Installation) -> float:
    """The history is dated today, so it lies in another month."""
    ids = await site.new_orders(orders.even(5_000))
    await site.client.convert(documentIds=ids, options={"documentDate": "2026-03-31"})
    assert (await site.client.ask(_SUMMARY))[0]["invoices"] == len(ids)
    return await _median_seconds(site.client, _SUMMARY)


async def _last_cursor(client: Client, query: str) -> str | None:
    """The cursor after which the last page of 50 begins."""
    after = None
    for first in (1_000, 50):
        while True:
            page = await client.ask(query, first=first, after=after)
            info = page.get("lines", page)["pageInfo"]
            if not info["hasNextPage"]:
                break
            after = info["endCursor"]
    return after


async def _median_seconds(client: Client, query: str, **variables: object) -> float:
    return median([(await figures.timed(client.ask(query, **variables)))[0] for _ in range(31)])
