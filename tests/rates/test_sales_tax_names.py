"""A named sales tax keeps its name, whichever lines it is on."""

from decimal import Decimal

from tests.invoicing.steps import bill, charge
from tests.rates.selling import AMERICAN, goods, sale, seller, standing, tax
from tests.rates.test_countries_and_zero import billed

STATE = tax("12.50", "6.25", "State Tax")


def cup_and_shirt(*taxes, cup=None, shirt=None):
    lines = goods(200, "CUP", **cup or {}), goods(30, "SHIRT", **shirt or {})
    return sale(*lines, currency="USD", shipToCountry="US", adjustments=[charge("10")], taxes=list(taxes))


def named(document):
    borne = (row for row in document.taxByRate if row.taxAmount)
    return [(row.name, None if row.isEffective else (row.percent, row.netAmount)) for row in borne]


async def test_a_tax_that_spares_a_line_and_the_shipping_keeps_its_name(api):
    await seller(api, AMERICAN)
    orders = {
        "found": cup_and_shirt(STATE),
        "told": cup_and_shirt(STATE, shirt={"taxable": False}),
        "rated": cup_and_shirt(STATE, cup={"taxPercent": "6.25"}),
        "two": cup_and_shirt(tax("8", "4", "State Tax"), tax("1.50", "5", "City Tax")),
    }

    made = await billed(api, orders)

    assert named(made.pop("two")) == [("State Tax", None), ("City Tax", None)]
    assert [named(each) for each in made.values()] == [[("State Tax", ("6.25", 200))]] * 3


async def test_its_parts_bear_it_on_the_same_lines(api):
    await seller(api, AMERICAN)
    given = cup_and_shirt(STATE)
    first, second = await api.save(given, given | {"number": "SO-2"})

    for order, quantities in ((first, (1, 0)), (first, (0, 1)), (second, (0, 1)), (second, (1, 0))):
        await bill(api, order, *quantities)

    made, taxed = await standing(api), [("State Tax", ("6.25", 200))]
    assert [named(each) for each in made] == [taxed, [], [], taxed]
    assert sum(each.totalAmount for each in made) == 2 * Decimal("252.50")
