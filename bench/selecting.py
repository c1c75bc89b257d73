"""Previewing against converting, and a select-all over many branches."""

from typing import Any

from bench import figures, orders
from bench.client import INVOICING
from bench.installation import Installation, Options, installation, peak_megabytes
from bench.operations import PREVIEW_GOAL

PREVIEWED_LINES, SMALL_LINES = 100_000, 10_000
FEW_BRANCHES, MANY_BRANCHES = 150, 1_500

_PREVIEW = """query($selection: SelectionInput!) { previewConversion(selection: $selection) {
    records lines quantity value { amount currency } documentDate
    unavailableLines { message } shortOfStock { message } rejectedRecords { message } } }"""


async def previews(options: Options) -> None:
    async with installation(options) as site:
        rates = figures.medians([await _preview_and_convert(site) for _ in range(options.rounds)])
    converting = rates.pop("converting")
    for how, rate in rates.items():
        path = f"Preview of {PREVIEWED_LINES:,} lines, {how}, against conversion"
        figures.at_least(path, rate / converting, PREVIEW_GOAL, figures.rates(rate, converting))
    small, large = [await _peak_of_a_preview(options, lines) for lines in (SMALL_LINES, PREVIEWED_LINES)]
    path = f"Peak memory of the API in that preview, against {SMALL_LINES:,} lines"
    figures.at_most(path, large / small, 1.1, f"{large:.0f} against {small:.0f} MB")


async def _peak_of_a_preview(options: Options, lines: int) -> float:
    async with installation(options) as site:
        await site.new_orders(orders.even(lines))
        await site.restart()
        await site.client.ask(_PREVIEW, selection={"conversion": INVOICING, "allMatching": {}})
        return peak_megabytes(site.api)


async def _preview_and_convert(site: Installation) -> dict[str, float]:
    ids, rates = await site.new_orders(orders.even(PREVIEWED_LINES)), {}
    ways: dict[str, dict[str, Any]] = {"picked": {"documentIds": ids}, "select-all": {"allMatching": {}}}
    for how, selection in ways.items():
        asking = site.client.ask(_PREVIEW, selection={"conversion": INVOICING, **selection})
        seconds, preview = await figures.timed(asking)
        assert preview["lines"] == PREVIEWED_LINES, preview
        rates[how] = PREVIEWED_LINES / seconds
    seconds, _ = await site.client.convert(allMatching={})
    return rates | {"converting": PREVIEWED_LINES / seconds}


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
