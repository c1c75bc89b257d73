"""An order that can reach its invoice directly and by a delivery note is billed once."""

import pytest

from tests.documents.steps import elsewhere, refusal, switch_delivering
from tests.invoicing.steps import charge, credit, made, totals
from tests.support.builders import INVOICING, SCHEDULED_INVOICING, line, order, pick

DELIVER = {
    "key": "deliver",
    "sourceKind": "SalesOrder",
    "targetKind": "DeliveryNote",
    "pendingQuantityField": "pendingDeliveryQuantity",
    "actionName": "invoice",
}
BILL = DELIVER | {"key": "bill", "sourceKind": "DeliveryNote", "targetKind": "Invoice"}


async def switch_direct_invoicing(api, *, active):
    for key in (INVOICING, SCHEDULED_INVOICING):
        await api.define(key, active=active)


async def switch_to_deliveries(api, **changes):
    await switch_delivering(api, active=False)
    await switch_direct_invoicing(api, active=False)
    await api.define(**DELIVER | changes)
    await api.define(**BILL)


async def switch_back(api):
    await api.define("deliver", active=False)
    await switch_direct_invoicing(api, active=True)


async def test_a_second_route_to_a_target_is_refused_from_either_side(api):
    await switch_delivering(api, active=False)
    await api.define(**DELIVER)

    message = (await refusal(api, "saveConversion", input=BILL)).message
    assert INVOICING in message
    assert SCHEDULED_INVOICING in message

    await switch_direct_invoicing(api, active=False)
    await api.define(**BILL)
    error = await refusal(api, "saveConversion", input={"key": INVOICING, "active": True})
    assert "Switch off deliver" in error.message


async def test_routes_that_share_their_quantity_may_both_be_open(api):
    await switch_delivering(api, active=False)
    saved = await api.stocked(order("SO-1"))
    await api.define(**DELIVER | {"pendingQuantityField": "pendingInvoiceQuantity"})
    await api.define(**BILL)

    await api.convert(saved, conversion="deliver")
    await api.convert(allMatching={})
    await api.convert(conversion="bill", allMatching={})

    assert len(await api.documents()) == 1


async def test_a_new_route_does_not_bill_again_what_the_old_one_has(api):
    synced = line(convertedElsewhere=elsewhere(3))
    billed, _ = await api.stocked(order("SO-1"), order("SO-2", synced))
    await api.convert([billed])
    await switch_to_deliveries(api)

    await api.convert(conversion="deliver", allMatching={})
    await api.convert(conversion="bill", allMatching={})

    assert [each.netAmount for each in await api.documents()] == [20, 14]


async def test_what_was_delivered_on_a_closed_route_is_billed_once(api):
    await switch_to_deliveries(api)
    await api.convert(await api.stocked(order("SO-1")), conversion="deliver")
    await switch_back(api)

    await api.submit(conversion="bill", allMatching={})
    await api.convert(allMatching={})

    assert len(await api.documents()) == 1


async def test_what_is_billed_again_can_be_credited_again_beside_a_closed_route(api):
    await switch_to_deliveries(api)
    await api.convert(await api.stocked(order("SO-1")), conversion="deliver")

    for _ in range(2):
        await api.convert(conversion="bill", allMatching={})
        await credit(api, (await made(api))[-1], rebill=True)

    assert await totals(api) == await totals(api, "CreditNote") == [20, 20]


async def test_a_charge_is_not_billed_again_after_a_change_of_route(api):
    (saved,) = await api.stocked(order("SO-1", line(2, price=300), adjustments=[charge(10)]))
    await api.convert(lines=[pick(saved.lines.nodes[0], 1)])
    await switch_to_deliveries(api, actionName="copy")
    await api.convert([saved], conversion="deliver")

    batch = await api.convert(conversion="bill", allMatching={})

    assert [each.reason for each in await api.lines(batch)] == ["ALREADY_CONVERTED"]
    await switch_back(api)
    await api.convert([saved])
    assert [each.netAmount for each in await api.documents()] == [310, 300]


@pytest.mark.parametrize(("lines_delivered", "nets"), [(1, [300, 300]), (2, [0, 600])])
async def test_a_discount_line_is_given_once_over_both_routes(api, lines_delivered, nets):
    (saved,) = await api.stocked(order("SO-1", line(3, price=300), line(1, "OFF", -300)))
    await switch_to_deliveries(api, actionName="copy")
    picks = [pick(each, 1) for each in saved.lines.nodes[:lines_delivered]]
    await api.convert(conversion="deliver", lines=picks)
    await api.convert(conversion="bill", allMatching={})
    await switch_back(api)

    await api.convert([saved])

    assert [each.netAmount for each in await api.documents()] == nets
