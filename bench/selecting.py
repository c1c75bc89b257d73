"""Previewing against the first release, and a select-all over many branches."""

from statistics import median
from typing import Any

from bench import figures, orders
from bench.baselines.release import COMMIT, released_installation
from bench.client import INVOICING
from bench.installation import Installation, Options, installation

PREVIEWED_LINES = 100_000
FEW_BRANCHES, MANY_BRANCHES = 150, 1_500

_PREVIEW = """query($selection: SelectionInput!) { previewConversion(selection: $selection) {
    records lines quantity value { amount currency } documentDate
    unavailableLines { message } shortOfStock { message } rejectedRecords { message } } }"""


async def previews(options: Options) -> None:
    async with installation(options) as ours, released_installation(options) as theirs:
        sites = ours, theirs
        ids = [await site.new_orders(orders.even(PREVIEWED_LINES)) for site in sites]
        ways: dict[str, list[dict[str, Any]]] = {
            "picked": [{"documentIds": own} for own in ids],
            "select-all": [{"allMatching": {}}] * 2,
        }
        for how, selections in ways.items():
            rates: tuple[list[float], ...] = [], []
            for _ in range(options.rounds):
                shown = []
                for site, selection, own in zip(sites, selections, rates, strict=True):
                    asking = site.client.ask(_PREVIEW, selection={"conversion": INVOICING, **selection})
                    seconds, preview = await figures.timed(asking)
                    own.append(PREVIEWED_LINES / seconds)
                    shown.append(preview)
                assert shown[0] == shown[1] and shown[0]["lines"] == PREVIEWED_LINES, shown
            now, then = map(median, rates)
            path = f"Preview of {PREVIEWED_LINES:,} lines, {how}, against {COMMIT}"
            figures.at_least(path, now / then, 3, figures.rates(now, then))


async def many_branches(options: Options) -> None:
    seconds = []
    for count in (FEW_BRANCHES, MANY_BRANCHES):
        async with installation(options) as site:
            await _open_branches(site, count)
            seconds.append((await site.client.convert(allMatching={}))[0])
            invoices = await site.client.ask('{ documents(kind: "Invoice") { totalCount } }')
            assert invoices["totalCount"] == 100 + count  # an installation begins with a hundred
    few, many = seconds
    path = f"Select-all over {MANY_BRANCHES:,} branches, against {FEW_BRANCHES}"
    figures.at_most(path, many / few, 12, figures.times(many, few))


async def _open_branches(site: Installation, count: int) -> None:
    """Each with one order of five lines, and stock for it."""
    given = [each for n in range(count) for each in orders.documents([5], site.chance, branch=f"B{n}")]
    await site.client.save(given)
    levels = [
        {"company": order["company"], "branch": order["branch"], "item": item, "onHand": "100"}
        for order in given
        for item in {line["item"] for line in order["lines"]}
    ]
    await site.client.ask(
        "mutation($l: [StockLevelInput!]!) { setStock(levels: $l) { errors { message } } }", l=levels
    )
