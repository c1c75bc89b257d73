"""Submit to pushed final state, against the floor and on other shapes of work."""

from statistics import median
from typing import Any

from bench import figures, orders
from bench.baselines import floor, odoo
from bench.client import INVOICING
from bench.installation import Installation, Options, installation

LINES = 20_000


async def rate(site: Installation, sizes: list[int], details: Any = None, **selection: Any) -> float:
    ids = await site.new_orders(sizes, **details or {})
    seconds, state = await site.client.convert(documentIds=ids, **selection)
    assert state["succeededLines"] + state["failedLines"] == sum(sizes), state
    return sum(sizes) / seconds


async def against_the_floor(options: Options) -> None:
    for chunk_size in (50, 500):
        async with installation(options) as site:
            await site.client.change(
                "saveConversion", f'input: {{key: "{INVOICING}", chunkSize: {chunk_size}}}'
            )
            ours, floors = [], []
            for _ in range(options.rounds):
                floors.append(await floor.lines_per_second(site.urls.database_url, LINES, chunk_size))
                ours.append(await rate(site, orders.even(LINES)))
        path = f"Conversion at chunk size {chunk_size}, against the floor"
        figures.at_least(
            path, median(ours) / median(floors), 0.5, figures.rates(median(ours), median(floors))
        )
        if chunk_size == 50 and options.odoo_url:
            theirs = odoo.draft_lines_per_second(options.odoo_url)
            figures.at_least(
                "The same, against Odoo 19", median(ours) / theirs, 90, figures.rates(median(ours), theirs)
            )


async def other_shapes(options: Options) -> None:
    async with installation(options) as site:
        even = orders.even(LINES)
        shapes: dict[str, tuple[list[int], Any, dict[str, Any]]] = {
            "": (even, None, {}),
            "Uneven orders": (orders.uneven(LINES, site.chance, options.order_sizes), None, {}),
            "One-line orders": (orders.even(LINES, 1), None, {}),
            "Consolidated invoices": (even, None, {"options": {"consolidate": True}}),
            "Goods receipts": (
                even,
                {"kind": "PurchaseOrder"},
                {"conversion": "procurement.order-to-receipt"},
            ),
            "A tenth of the lines failing": (even, {"failing": 0.1}, {}),
        }
        measured: dict[str, list[float]] = {name: [] for name in shapes}
        for _ in range(options.rounds):
            for name, (sizes, details, selection) in shapes.items():
                measured[name].append(await rate(site, sizes, details, **selection))
    own = median(measured.pop(""))
    for name, rates in measured.items():
        figures.at_least(
            f"{name}, against conversion", median(rates) / own, 0.5, figures.rates(median(rates), own)
        )


async def more_workers(options: Options) -> None:
    branches = ("B1", "B2", "B3", "B4")
    async with installation(options) as site:
        for branch in branches:
            await site.client.stock_up(branch)
        measured = {}
        for count in (1, 2, 4):
            while len(site.workers) < count:
                await site.start_worker()
            rates = []
            for _ in range(options.rounds):
                ids = [i for b in branches for i in await site.new_orders(orders.even(LINES // 2), branch=b)]
                rates.append(2 * LINES / (await site.client.convert(documentIds=ids))[0])
            measured[count] = median(rates)
    for count in (2, 4):
        detail = figures.rates(measured[count], measured[1])
        figures.note(f"{count} workers on four branches, against one", measured[count] / measured[1], detail)
