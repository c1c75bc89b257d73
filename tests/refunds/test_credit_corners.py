"""Credits at the edge of their invoice: its rounding, a discount's rate, and a tax that spares shipping."""

from decimal import Decimal

import pytest

from tests.deliveries.noting import billed, delivered
from tests.documents.steps import DELIVERING
from tests.invoicing.steps import charge, credit, invoiced, made
from tests.rates.selling import AMERICAN, seller, tax
from tests.refunds.correcting import offered
from tests.refunds.returning import (
    BOOK,
    LAMP,
    accounts,
    by_rate,
    credited,
    money,
    refund,
    returned,
    sale,
    void,
)
from tests.support.builders import CONSOLIDATE, codes, line


@pytest.mark.parametrize("is_return", [True, False])
async def test_the_last_of_the_total_takes_the_cents_that_were_rounded_off(api, is_return):
    (invoice,) = await invoiced(api, sale(BOOK, line(1, "PIN", "0.01", taxPercent="7"), statedTotal="106.99"))
    await credited(api, refund("0.00"))

    if is_return:
        await credited(api, returned(line(1, "BOOK", 100), number="SR-2"))
    else:
        await credit(api, invoice, 1)

    last = (await made(api, "CreditNote"))[-1]
    assert (last.totalAmount, last.roundingAmount) == (Decimal("107.01"), Decimal("-0.02"))
    assert await accounts(api) == {}
    assert (await credit(api, invoice)).problems == []
    assert await accounts(api) == {}


async def test_a_fraction_at_the_price_of_the_invoice_is_not_too_dear(api):
    await invoiced(api, sale(line(1, "TEA", "4.44", taxPercent="0")))

    (note,) = await credited(api, returned(line("0.125", "TEA", "4.44")))

    assert note.totalAmount == Decimal("0.56")


class TestADiscountThatMadeRoom:
    @pytest.fixture
    async def notes(self, api):
        """The lamp takes half of the discount at 7%, so that 90.00 fits where 80.00 is billed."""
        (invoice,) = await invoiced(api, sale(LAMP, BOOK, line(1, "OFF", -20, taxPercent="7")))
        await credit(api, invoice, 1)
        await credited(api, returned(money(90, taxPercent="7")))
        return await made(api, "CreditNote")

    async def test_it_stays_while_that_room_is_used(self, api, notes):
        first, second = notes
        assert by_rate(first) == {19: "119.00", 7: "-10.70"}

        assert [(each.code, each.message) for each in await void(api, first)] == [
            (
                "DOCUMENT_LOCKED",
                "CN-000001 cannot be voided: without its discount, the other credit notes would exceed "
                "INV-000001 at 7%. Void the later ones first.",
            )
        ]
        assert not await offered(api, first, "VOID")
        assert await void(api, second) == []
        assert await offered(api, first, "VOID")
        assert await void(api, first) == []

    async def test_it_is_voided_together_with_what_used_the_room(self, api, notes):
        assert await void(api, *notes) == []


@pytest.mark.parametrize(
    "later",
    [
        [money(10, "Shipping")],
        [line("1.05", "POT", 50)],
        [line("0.5", "POT", 50), money(10, "Shipping")],
    ],
)
async def test_after_shared_money_each_tax_is_still_its_percent_of_its_base(api, later):
    await seller(api, AMERICAN)
    taxes = [tax("5.50", "5", "State"), tax("2.00", "2", "City")]
    sold = sale(line(2, "POT", 50), currency="USD", taxes=taxes, adjustments=[charge("10")])
    (invoice,) = await invoiced(api, sold)

    await credited(api, refund("58.75", currency="USD"), returned(*later, number="SR-2", currency="USD"))
    await credit(api, invoice)

    notes = await made(api, "CreditNote")
    assert len(notes) == 3
    for net, row in ((each.netAmount, row) for each in notes for row in each.taxByRate):
        assert 0 <= row.netAmount <= net
        assert abs(row.taxAmount - row.netAmount * Decimal(row.percent) / 100) < Decimal("0.01")
    assert await accounts(api) == {}


async def test_the_credit_note_of_a_return_cannot_rebill_and_says_what_can(api):
    (invoice,) = await invoiced(api, sale())
    (note,) = await credited(api, returned(LAMP))

    (error,) = (await api.call("rebillCreditNotes", documentIds=[note.id])).errors

    assert (error.code, error.message) == (
        "INVALID_INPUT",
        "CN-000001 cannot rebill: it came from the return SR-1. Void it and credit INV-000001 with rebill, "
        "or add what is to be billed again to the order.",
    )
    assert not await offered(api, note, "REBILL")
    assert codes(await void(api, note)) == []
    assert (await credit(api, invoice, rebill=True)).problems == []


@pytest.mark.parametrize("orders", [1, 2])
async def test_a_refund_outlasts_the_void_of_its_delivery_note(api, orders):
    sold = [sale(line(1, "TEA", 100, taxPercent="20"), number=f"SO-{n}", account="A") for n in range(orders)]
    (note,) = await delivered(api, *sold, options=CONSOLIDATE)
    (invoice,) = await billed(api)
    await credited(api, refund("60.00"))
    await credit(api, invoice, rebill=True)

    assert await void(api, note) == []
    await api.convert(conversion=DELIVERING, allMatching={})

    assert [each.totalAmount for each in (await billed(api))[1:]] == [120 - Decimal(60) / orders] * orders
