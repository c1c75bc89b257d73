"""Which invoice a return takes from, once an order has a second one for an added item."""

import pytest

from tests.imports.shops import billed, imported, set_up
from tests.rates.selling import item_rates
from tests.refunds.returning import accounts, by_rate, credited, money, returned
from tests.refunds.shop_books import convert_all, credit_by_hand, every
from tests.refunds.test_shop_refunds import CANCELLED, shopify

FIRST, SECOND = "INV-000001", "INV-000002"
SOLD = [("MUG", 2, "23.80", 19), ("TEA", 3, "10.70", 7)]  # 52.50 at 19% with the shipping, and 32.10 at 7%
POT, BOOKS = ("POT", 1, "59.50", 19), ("BOOK", 2, "21.40", 7)
POT_UNPAID = {"Financial Status": "partially_paid", "Outstanding Balance": "59.50"}


def export(*added, refunded="0", cells=()):
    return shopify(refunded, cells, lines=[*SOLD, *added], shipping="4.90")


async def bill_twice(api, added, cells=()):
    await billed(api, export())
    await imported(api, export(added, cells=cells))
    await convert_all(api)
    assert [each.number for each in await every(api, "Invoice")] == [FIRST, SECOND]


async def credits(api):
    await convert_all(api)
    return sorted(
        (
            (x.originalNumber, [line.item for line in x.lines.nodes], by_rate(x))
            for x in await every(api, "CreditNote")
        ),
        key=lambda each: each[0],
    )


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)
    await item_rates(api, MUG="19", POT="19", TEA="7", BOOK="7")


@pytest.mark.parametrize(("refunded", "item"), [("23.80", "MUG"), ("4.90", "Shipping")])
async def test_a_refund_goes_to_the_invoice_that_has_what_it_is_for(api, refunded, item):
    await bill_twice(api, POT)
    await imported(api, export(POT, refunded=refunded))
    assert await credits(api) == [(FIRST, [item], {19: refunded})]


async def test_what_an_items_invoice_has_no_room_for_is_plain_money(api):
    await bill_twice(api, POT)
    await credit_by_hand(api, SECOND, "50.00")

    await imported(api, export(POT, refunded="109.50"))

    assert await credits(api) == [
        (FIRST, ["Refund"], {19: "50.00"}),
        (SECOND, ["Goodwill"], {19: "50.00"}),
        (SECOND, ["POT"], {19: "9.50"}),
    ]


async def test_money_by_hand_has_its_items_name_only_at_that_items_rate(api):
    await bill_twice(api, POT)
    await credited(api, returned(money("8.46", "MUG"), of="#6", pricesIncludeTax=True))
    assert await credits(api) == [(FIRST, ["Refund", "MUG"], {19: "5.25", 7: "3.21"})]


async def test_an_unexplained_refund_is_shared_among_the_invoices(api):
    await bill_twice(api, BOOKS)

    (told,) = (await imported(api, export(BOOKS, refunded="34.50"))).refunds

    assert "shared among the order's tax rates" in told.message
    assert await credits(api) == [
        (FIRST, ["Refund", "Refund"], {19: "14.22", 7: "8.69"}),
        (SECOND, ["Refund"], {7: "11.59"}),
    ]


async def test_money_by_hand_takes_from_the_newest_invoice(api):
    await bill_twice(api, BOOKS)
    await credit_by_hand(api, "#6", "34.50")
    assert await credits(api) == [(SECOND, ["Goodwill"], {7: "34.50"})]


@pytest.mark.parametrize("status", ["refunded", "partially_refunded"])
async def test_a_cancellation_pays_out_what_was_paid_and_credits_what_is_due(api, status):
    await set_up(api, prepaidAccount="Clearing")
    await bill_twice(api, POT, POT_UNPAID)
    cancelled = export(POT, refunded="84.60", cells=CANCELLED | {"Financial Status": status})

    reports = [await imported(api, cancelled) for _ in range(2)]

    assert [["shared" in x.message for x in each.refunds] for each in reports] == [[False, False], []]
    assert await credits(api) == [
        (FIRST, ["Refund", "Refund"], {19: "52.50", 7: "32.10"}),
        (SECOND, ["Cancellation"], {19: "59.50"}),
    ]
    assert {x.originalNumber: x.prepaid for x in await every(api, "CreditNote")} == {
        FIRST: True,
        SECOND: False,
    }
    assert await accounts(api) == {}


async def test_an_unexplained_refund_spares_the_invoice_that_is_due(api):
    await bill_twice(api, POT, POT_UNPAID)
    await imported(api, export(POT, refunded="8.46", cells=POT_UNPAID))
    assert await credits(api) == [(FIRST, ["Refund", "Refund"], {19: "5.25", 7: "3.21"})]


@pytest.mark.parametrize(("prepaid", "invoice"), [(True, FIRST), (False, SECOND)])
async def test_money_by_hand_goes_by_what_was_paid(api, prepaid, invoice):
    await bill_twice(api, POT, POT_UNPAID)
    await credited(api, returned(money("10.00"), of="#6", prepaid=prepaid))
    assert [each.originalNumber for each in await every(api, "CreditNote")] == [invoice]


async def test_an_order_that_was_never_paid_is_not_said_to_be_refunded(api):
    await billed(api, export(cells={"Financial Status": "pending"}))
    await imported(api, export(cells=CANCELLED | {"Financial Status": "voided"}))
    assert await credits(api) == [(FIRST, ["Cancellation", "Cancellation"], {19: "52.50", 7: "32.10"})]
