"""An imported order gets its true breakdown or none, and with item rates always the true one."""

from decimal import Decimal
from itertools import pairwise
from random import Random

import pytest

from tests.imports.random_orders import SHOPS, ebay, etsy, random_order
from tests.imports.shops import billed, imported, reasons, set_up, table
from tests.rates.selling import item_rates

SEED, ORDERS = 1, 25
SELLERS = {
    "DE": ("DE136695976", ["19", "19", "19", "7", "7"]),
    "FR": ("FR40303265045", ["20", "20", "10", "5.5", "5.5"]),
}


def misstated(invoice, order):
    """The rates at which it differs from the truth by more than rounding each unit could hide."""
    stated = {Decimal(row["percent"]): row for row in invoice.taxByRate if row.netAmount}
    true, rounding = order.breakdown(), Decimal("0.012") * sum(x.quantity + 2 for x in order.lines)
    assert invoice.totalAmount == order.total and not any(row.isEffective for row in invoice.taxByRate)
    # An amount that has the wrong rate shows in the tax only by the difference between the two rates.
    rates = sorted({*stated, *true})
    step = min((high - low for low, high in pairwise(rates)), default=100)
    nets = {percent: row.netAmount for percent, row in stated.items()}
    return [x for x in rates if abs(nets.get(x, 0) - true.get(x, [0])[0]) * step / 100 > rounding]


@pytest.mark.parametrize("country", SELLERS)
@pytest.mark.parametrize("shop", SHOPS)
async def test_no_order_gets_a_wrong_breakdown(api, shop, country):
    random, (tax_id, percents) = Random(f"{SEED} {shop.__name__} {country}"), SELLERS[country]
    rates = {f"ITEM{n}": Decimal(percent) for n, percent in enumerate(percents)}
    # Without a default rate, which would be the user's word for every item on eBay and Etsy.
    await set_up(api, {"country": country, "taxId": tax_id, "currency": "EUR"})

    async def export(first):
        made = [random_order(random, n, country, rates) for n in range(first, first + ORDERS)]
        report = await imported(api, table([row for order in made for row in shop(order)]))
        assert (report.created, report.holds) == (ORDERS, [])
        return {order.number: order for order in made}

    orders = await export(1)
    by_evidence = await billed(api)
    assert await reasons(api) == dict.fromkeys(orders.keys() - by_evidence.keys(), "INCOMPLETE")
    assert len(by_evidence) >= (0 if shop in (ebay, etsy) else ORDERS / 2)

    await item_rates(api, **{item: str(percent) for item, percent in rates.items()})
    orders |= await export(ORDERS + 1)
    invoices = await billed(api)

    assert [orders[number] for number in orders.keys() - invoices.keys()] == []
    assert [(orders[n], each.taxByRate) for n, each in invoices.items() if misstated(each, orders[n])] == []
    for number in invoices.keys() - by_evidence.keys():
        assert [x.taxPercent for x in invoices[number].lines.nodes] == [
            x.percent for x in orders[number].lines
        ]
