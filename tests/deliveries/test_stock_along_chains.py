"""A unit's stock is taken once, and a credit gives back what was taken."""

import pytest

from tests.deliveries.noting import billed, delivered, pending, step
from tests.documents.steps import BILLING, DELIVERING, refusal, void
from tests.invoicing.steps import credit, made, totals
from tests.refunds.returning import credited, returned
from tests.support.builders import INVOICING, SCHEDULED_INVOICING, line, order


async def refused(api, **definition):
    return (await refusal(api, "saveConversion", input=definition)).message


async def pairs(api):
    return [each["keys"] for each in await api.call("stockTakenTwice", "keys")]


async def test_restock_returns_what_the_delivery_note_took(api):
    await delivered(api, order("SO-1"))
    (invoice,) = await billed(api)

    await credit(api, invoice, 1)
    assert await api.on_hand("TEA") == 90
    await credit(api, invoice, 3, restock=True)
    assert await api.on_hand("TEA") == 93

    await void(api, (await made(api, "CreditNote"))[1])
    assert await api.on_hand("TEA") == 90


@pytest.mark.parametrize("named", ["INV-000001", "SO-1"])
@pytest.mark.parametrize(("checks_stock", "on_hand"), [(True, 93), (False, 100)])
async def test_a_return_that_names_its_sale_follows_the_same_rule(api, named, checks_stock, on_hand):
    await api.define(DELIVERING, checksStock=checks_stock)
    await delivered(api, order("SO-1"))
    await billed(api)

    await credited(api, returned(line(3), of=named, currency="GBP"), options={"restock": True})

    assert await api.on_hand("TEA") == on_hand


async def test_restock_looks_through_any_number_of_steps(api):
    await api.define(DELIVERING, sourceKind="PickList", checksStock=False)
    await api.define(**step("pick", "SalesOrder", "PickList", checksStock=True))
    await api.stock(TEA=100)
    await api.convert(await api.save(order("SO-1")), conversion="pick")
    await api.convert(conversion=DELIVERING, allMatching={})

    await credit(api, *await billed(api), 3, restock=True)

    assert await api.on_hand("TEA") == 93


async def test_a_merged_invoice_gives_back_only_the_lines_that_were_taken(api):
    await delivered(api, order("SO-1", account="A"))
    await api.save(order("OWN-1", line(7), kind="DeliveryNote", account="A"))
    (invoice,) = await billed(api, consolidate=True)

    await credit(api, invoice, restock=True)
    assert await api.on_hand("TEA") == 100

    await void(api, *await made(api, "CreditNote"))
    assert await api.on_hand("TEA") == 90


@pytest.mark.parametrize("restock", [False, True])
async def test_rebill_reopens_the_delivery_note_and_moves_no_stock(api, restock):
    (note,) = await delivered(api, order("SO-1"))
    (sale,) = await api.documents("SalesOrder")

    await credit(api, *await billed(api), 3, rebill=True, restock=restock)

    assert (await pending(api, note, BILLING), await pending(api, sale, DELIVERING)) == ([3], [0])
    await billed(api)
    assert (await totals(api), await api.on_hand("TEA")) == ([20, 6], 90)


async def test_rebilling_afterwards_takes_again_what_was_restocked(api):
    (note,) = await delivered(api, order("SO-1"))
    await credit(api, *await billed(api), restock=True)
    (restocked,) = await made(api, "CreditNote")

    await api.stock(TEA=9)
    assert (await refusal(api, "rebillCreditNotes", documentIds=[restocked.id])).code == "NO_STOCK"
    assert (await pending(api, note, BILLING), await api.on_hand("TEA")) == ([0], 9)

    await api.stock(TEA=100)
    for _ in range(2):
        await api.do("rebillCreditNotes", documentIds=[restocked.id])
    assert (await pending(api, note, BILLING), await api.on_hand("TEA")) == ([10], 90)

    await void(api, restocked)
    assert (await pending(api, note, BILLING), await api.on_hand("TEA")) == ([0], 90)


async def test_rebill_returns_the_stock_that_the_invoice_takes_again(api):
    await api.define(DELIVERING, checksStock=False)
    await api.define(BILLING, checksStock=True)
    await delivered(api, order("SO-1"))

    await credit(api, *await billed(api), 3, rebill=True)
    assert await api.on_hand("TEA") == 93
    await billed(api)
    assert await api.on_hand("TEA") == 90


async def test_a_later_step_may_not_take_the_stock_again(api):
    assert DELIVERING in await refused(api, key=BILLING, checksStock=True)
    assert DELIVERING in await refused(api, **step("pack", "DeliveryNote", "Parcel", checksStock=True))
    assert DELIVERING in await refused(api, **step("accept", "Quote", "SalesOrder", checksStock=True))


async def test_nor_may_a_route_from_another_pool(api):
    assert DELIVERING in await refused(api, **step("pick", "SalesOrder", "PickList", "own", checksStock=True))

    await api.define(**step("pick", "SalesOrder", "PickList", "own"))
    assert DELIVERING in await refused(api, **step("pack", "PickList", "Parcel", checksStock=True))


async def test_a_step_that_joins_two_takers_is_refused(api):
    await api.define(**step("pack", "PickList", "Parcel", checksStock=True))

    message = await refused(api, **step("list", "DeliveryNote", "PickList"))

    assert message.startswith(f"pack and {DELIVERING} would each take")


async def test_goods_that_have_come_back_may_be_taken_again(api):
    await api.define(**step("replace", "CreditNote", "Replacement", checksStock=True))
    await api.define(**step("back", "DeliveryNote", "Restocking", actionName="receive"))
    await api.define(**step("reissue", "Restocking", "Parcel", checksStock=True))

    assert await pairs(api) == []


async def test_stored_pairs_are_reported_and_can_be_mended_one_by_one(api, site):
    await api.define(**step("pick", "SalesOrder", "PickList", "own"))
    await site.sql("update conversions set checks_stock = true where key = 'pick'")
    assert await pairs(api) == [["pick", key] for key in (DELIVERING, INVOICING, SCHEDULED_INVOICING)]
    assert await pairs(await site.user(api, conversions=["pick"])) == []

    await api.define(DELIVERING, active=False)
    await api.define("pick", chunkSize=10)
    assert len(await pairs(api)) == 2
    await api.define("pick", checksStock=False)
    assert await pairs(api) == []
