"""Where a pool has a route that leads to an invoice, charges go only along such routes."""

import pytest

from tests.deliveries.noting import billed, delivered, step
from tests.documents.steps import BILLING, DELIVERING
from tests.invoicing.steps import bill, charge, previewed, totals
from tests.support.builders import line, order, pick

REFUSING = step("refuse", "DeliveryNote", "Refusal", actionName="receive")


def with_freight(billing="FIRST", **fields):
    return order("SO-1", line(taxPercent="0"), adjustments=[charge("5", billing=billing)], **fields)


@pytest.mark.parametrize("billing", ["FIRST", "PRO_RATA"])
async def test_a_refusal_leaves_the_freight_for_the_invoice(api, billing):
    await api.define(**REFUSING)
    (note,) = await delivered(api, with_freight(billing))
    preview = await previewed(api, conversion="refuse", lines=[pick(note.lines.nodes[0], 3)])

    await bill(api, note, 3, conversion="refuse")
    await billed(api)

    assert (preview.total[0].amount, await totals(api, "Refusal"), await totals(api)) == (6, [6], [19])
    assert await api.on_hand("TEA") == 93


async def test_the_tax_on_the_freight_stays_with_it(api):
    await api.define(**REFUSING)
    taxed = order("SO-1", line(price=12, taxPercent="20"), adjustments=[charge("6")], pricesIncludeTax=True)
    (note,) = await delivered(api, taxed)

    await bill(api, note, 3, conversion="refuse")
    (invoice,) = await billed(api)

    assert (invoice.totalAmount, invoice.taxAmount) == (90, 15)


async def test_goods_that_are_all_refused_take_no_freight(api):
    await api.define(**REFUSING)

    await api.convert(await delivered(api, with_freight()), conversion="refuse")

    assert (await totals(api, "Refusal"), await billed(api)) == ([20], [])


@pytest.mark.parametrize("field", ["own", "pendingInvoiceQuantity"])
async def test_a_pool_with_no_open_route_to_an_invoice_passes_them_on(api, field):
    await api.define(BILLING, active=field == "own")
    await api.define(**REFUSING | {"pendingQuantityField": field})

    await api.convert(await delivered(api, with_freight()), conversion="refuse")

    assert await totals(api, "Refusal") == [25]


async def test_a_route_whose_later_step_is_switched_off_still_takes_them(api):
    await api.define(DELIVERING, sourceKind="PickList", active=False)
    await api.define(**step("pick", "SalesOrder", "PickList"))

    await api.convert(await api.save(with_freight()), conversion="pick")

    assert await totals(api, "PickList") == [25]
