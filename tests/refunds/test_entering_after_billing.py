"""Typing a return, or editing an order, once there is an invoice."""

from tests.invoicing.steps import CREDITING_RETURNS, made
from tests.refunds.correcting import difference
from tests.refunds.entering import enter, figures, opened, preview, with_line
from tests.refunds.returning import BOOK, refund, returned, sale
from tests.support.builders import INVOICING, codes


async def invoiced(api):
    (order,) = await api.stocked(sale())
    await api.convert([order])
    return order


async def test_a_named_return_is_previewed_as_it_is_then_credited(api):
    await invoiced(api)

    async def shown(given):
        return await preview(api, given, CREDITING_RETURNS)

    assert figures((await shown(returned(BOOK))).targets[0]) == ["100.00", "7.00", "107.00"]
    (target,) = (await shown(refund("22.60"))).targets
    assert (target.accountName, [each.number for each in target.lines]) == ("Buyer", [1, 1])
    await api.convert((await enter(api, refund("22.60"))).documents, conversion=CREDITING_RETURNS)
    assert figures(target) == figures(*await made(api, "CreditNote")) == ["20.00", "2.60", "22.60"]
    assert codes((await shown(refund("210", number=""))).obstacles) == ["EXCEEDS_INVOICE"]
    assert codes((await shown(refund("1", number="", of="INV-9"))).obstacles) == ["NOT_FOUND"]


async def test_a_billed_difference_is_noted_before_the_save_and_by_it(api):
    order = await invoiced(api)
    seen = (await opened(api, order)).input
    cheaper = with_line(seen, 0, unitPrice="90")

    (before,) = (await preview(api, cheaper, expected=seen)).notes
    assert await difference(api, order) == "0.00"
    (after,) = (await enter(api, cheaper, expected=seen)).notes

    assert (before.code, before.message) == ("BILLED_DIFFERENCE", after.message)
    assert "11.90" in after.message


async def test_the_free_line_of_a_further_charge_is_hidden_and_kept(api):
    order = await invoiced(api)
    freight = [{"type": "CHARGE", "reason": "Freight", "amount": "10", "taxPercent": "19"}]
    await api.save(sale(adjustments=freight))

    seen = (await opened(api, order)).input
    assert [each["item"] for each in seen["lines"]] == ["LAMP", "BOOK"]
    assert figures((await preview(api, seen, INVOICING, expected=seen)).targets[0]) == [
        "10.00",
        "1.90",
        "11.90",
    ]
    assert (await enter(api, seen | {"note": "Second parcel"}, expected=seen)).errors == []

    await api.convert([order])
    assert figures((await made(api, "Invoice"))[-1]) == ["10.00", "1.90", "11.90"]
