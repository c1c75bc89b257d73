"""Submit to pushed final state, against the floor and on other shapes of work."""

from statistics import median
from typing import Any

from bench import figures, orders
from bench.baselines import floor, odoo
from bench.client import CREDITING, INVOICING
from bench.installation import Installation, Options, installation

LINES = 20_000


async def rate(site: Installation, sizes: list[int], details: Any = None, **selection: Any) -> float:
    return await _rate_of(site, await site.new_orders(sizes, **details or {}), sum(sizes), **selection)


async def _rate_of(site: Installation, ids: list[str], lines: int, **selection: Any) -> float:
    seconds, state = await site.client.convert(documentIds=ids, **selection)
    assert state["succeededLines"] + state["failedLines"] == lines, state
    return lines / seconds


async def _beside_the_floor(site: Installation, options: Options, chunk_size: int) -> tuple[float, float]:
    await site.client.change("saveConversion", f'input: {{key: "{INVOICING}", chunkSize: {chunk_size}}}')
    ours, floors = [], []
    for _ in range(options.rounds):
        floors.append(await floor.lines_per_second(site.urls.database_url, LINES, chunk_size))
        ours.append(await rate(site, orders.even(LINES)))
    return median(ours), median(floors)


async def against_the_floor(options: Options) -> None:
    for chunk_size in (50, 500):
        async with installation(options) as site:
            ours, bound = await _beside_the_floor(site, options, chunk_size)
        path = f"Conversion at chunk size {chunk_size}, against the floor"
        figures.at_least(path, ours / bound, 0.8, figures.rates(ours, bound))
        if chunk_size == 50 and options.odoo_url:
            theirs = odoo.draft_lines_per_second(options.odoo_url)
            figures.at_least("The same, against Odoo 19", ours / theirs, 150, figures.rates(ours, theirs))


async def distant_database(options: Options) -> None:
    async with installation(options, is_distant=True) as site:
        ours, bound = await _beside_the_floor(site, options, 50)
        path = "Conversion through the relay, against the floor there"
        figures.at_least(path, ours / bound, 0.6, figures.rates(ours, bound))
        rates = await _by_workers(site, options, [(f"C{n}", "MAIN") for n in range(4)], (1, 4))
    path = "Through the relay, 4 workers on four companies, against one"
    figures.at_least(path, rates[4] / rates[1], 2, figures.rates(rates[4], rates[1]))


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


async def whole_invoices(options: Options) -> None:
    """Plain orders have an installation of their own, without accounts."""
    plain, whole, credited, stated = [], [], [], []
    async with installation(options) as plain_site, installation(options) as site:
        saving = "mutation($a: [AccountInput!]!) { saveAccounts(accounts: $a) { errors { message } } }"
        await site.client.ask(saving, a=orders.accounts())
        seller = f'code: "{orders.COMPANY}", country: "GB", taxId: "GB980780684"'
        await site.client.change("saveCompany", f"input: {{{seller}}}")
        for _ in range(options.rounds):
            plain.append(await rate(plain_site, orders.even(LINES)))
            ids = await site.client.save(
                map(orders.from_a_shop, orders.documents(orders.even(LINES), site.chance))
            )
            seconds, made = await site.client.convert(documentIds=ids)
            assert made["succeededLines"] == LINES, made
            whole.append(LINES / seconds)
            invoices = await site.client.made_ids(made["id"])
            credited.append(await _rate_of(site, invoices, LINES, conversion=CREDITING))
            given = map(orders.with_stated_tax, orders.documents(orders.even(LINES), site.chance))
            seconds, made = await site.client.convert(documentIds=await site.client.save(given))
            assert made["succeededLines"] == LINES, made
            stated.append(LINES / seconds)
    for name, rates, goal in [
        ("Orders with accounts, a coupon, shipping and tax-inclusive prices", whole, 0.65),
        ("A shop's orders whose rates follow from a stated tax", stated, 0.65),
        ("Credit notes for their invoices", credited, 0.7),
    ]:
        ours, theirs = median(rates), median(plain)
        figures.at_least(f"{name}, against plain orders", ours / theirs, goal, figures.rates(ours, theirs))


async def _by_workers(
    site: Installation, options: Options, places: list[tuple[str, str]], counts: tuple[int, ...]
) -> dict[int, float]:
    for company, branch in places:
        await site.client.stock_up(branch, company)
    measured = {}
    for count in counts:
        while len(site.workers) < count:
            await site.start_worker()
        rates = []
        for _ in range(options.rounds):
            ids = []
            for company, branch in places:
                ids += await site.new_orders(orders.even(LINES // 2), company=company, branch=branch)
            rates.append(len(places) * LINES / 2 / (await site.client.convert(documentIds=ids))[0])
        measured[count] = median(rates)
    return measured


async def more_workers(options: Options) -> None:
    async with installation(options) as site:
        measured = await _by_workers(site, options, [(orders.COMPANY, f"B{n}") for n in range(4)], (1, 2, 4))
    for count in (2, 4):
        detail = figures.rates(measured[count], measured[1])
        figures.note(f"{count} workers on four branches, against one", measured[count] / measured[1], detail)
