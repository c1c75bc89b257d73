"""Crediting an amount, charges or lines of an invoice with one call."""

import asyncio
import uuid

import pytest

from tests.invoicing.steps import CREDITING, credit, made
from tests.refunds.returning import BOOK, LAMP, by_rate, credited, refund, returned, sale
from tests.support.builders import codes, line, pick
from tests.support.client import ERRORS, RECEIPT

SHIPPING = {"type": "CHARGE", "reason": "Shipping", "amount": "10", "taxPercent": "19"}
SHIPPED = {"charges": [{"reason": "shipping"}]}
LEFT = """version invoicedAmount creditedAmount leftAmount rates { percent amount } charges { reason amount }
    returns { number }"""


async def invoiced(api, *lines, **fields):
    """By default 119.00 at 19%, 107.00 at 7% and shipping of 11.90."""
    await api.convert(await api.stocked(sale(*lines, **{"adjustments": [SHIPPING]} | fields)))
    return (await api.documents())[-1]


async def try_credit(api, invoice, key=None, **asked):
    given = {"invoiceId": invoice.id, **asked}
    key = key or uuid.uuid4().hex
    return await api.call("creditInvoice", f"receipt {{ {RECEIPT} }}", input=given, submissionKey=key)


async def preview(api, invoice, **asked):
    figures = "totalAmount dueAmount taxByRate { percent netAmount taxAmount }"
    selection = f"{ERRORS} version creditNote {{ {figures} }}"
    return await api.call("previewCredit", selection, input={"invoiceId": invoice.id, **asked})


async def give(api, invoice, **asked):
    """The credit note, which is as its preview said."""
    shown = await preview(api, invoice, **asked)
    assert (await try_credit(api, invoice, expectedVersion=shown.version, **asked)).errors == []
    await api.site.work()
    note = (await made(api, "CreditNote"))[-1]
    assert (by_rate(shown.creditNote), shown.creditNote.dueAmount) == (by_rate(note), note.dueAmount)
    return note


async def left(api, invoice):
    return await api.call("creditable", LEFT, invoiceId=invoice.id)


async def offered(api, document):
    actions = (
        await api.call("document", "actions { name applies refusal { code } }", id=document.id)
    ).actions
    return {each.name for each in actions if each.applies and not each.refusal}


async def test_an_amount_is_shared_among_the_rates_or_takes_one(api):
    invoice = await invoiced(api, adjustments=[])

    assert by_rate(await give(api, invoice, amount="22.60")) == {19: "11.90", 7: "10.70"}
    paid_out = await give(api, invoice, amount="10", taxPercent="7", prepaid=True, options={"reason": "Late"})

    assert (by_rate(paid_out), paid_out.dueAmount, paid_out.creditReason) == ({7: "10.00"}, 0, "Late")
    assert [each.number for each in await api.documents("SalesReturn")] == ["SR-M000001", "SR-M000002"]
    now = await left(api, invoice)
    assert (now["creditedAmount"], now["leftAmount"], now.returns) == ("32.60", "193.40", [])
    assert {each.percent: each["amount"] for each in now.rates} == {"19": "107.10", "7": "86.30"}


@pytest.mark.parametrize("prices_include_tax", [False, True])
async def test_shipping_goes_alone_in_parts_or_with_lines(api, prices_include_tax):
    invoice = await invoiced(
        api, LAMP, line(2, "BOOK", 100, taxPercent="7"), pricesIncludeTax=prices_include_tax
    )
    shipping, book = ("7.62", "100.00") if prices_include_tax else ("9.52", "107.00")

    part = await give(api, invoice, charges=[{"reason": "Shipping", "amount": "2.38"}])
    assert by_rate(part) == {19: "2.38"}
    assert (await left(api, invoice)).charges == [{"reason": "Shipping", "amount": shipping}]
    rest = await give(api, invoice, lines=[pick(invoice.lines.nodes[1], 1)], **SHIPPED)

    assert by_rate(rest) == {19: shipping, 7: book}
    assert [each.pending for each in await api.quantities(invoice, CREDITING)] == [1, 1]
    assert (await left(api, invoice)).charges == []


async def test_all_goods_leave_the_shipping_which_can_still_be_credited(api):
    invoice = await invoiced(api)

    goods = await give(api, invoice, lines=[{"lineId": each.id} for each in invoice.lines.nodes])
    assert by_rate(goods) == {19: "119.00", 7: "107.00"}
    assert "CREDIT" in await offered(api, invoice)

    assert by_rate(await give(api, invoice, **SHIPPED)) == {19: "11.90"}
    assert "CREDIT" not in await offered(api, invoice)
    assert codes((await try_credit(api, invoice, everything=True)).errors) == ["NOTHING_PENDING"]


async def test_lines_that_need_no_return_get_none_and_can_rebill_afterwards(api):
    invoice = await invoiced(api)
    lamp = await give(api, invoice, lines=[pick(invoice.lines.nodes[0], 1)])
    rest = await give(api, invoice, everything=True)

    assert (by_rate(lamp), by_rate(rest)) == ({19: "119.00"}, {19: "11.90", 7: "107.00"})
    assert await api.documents("SalesReturn") == []
    assert "REBILL" in await offered(api, lamp) & await offered(api, rest)


async def test_everything_is_paid_out_less_earlier_money(api):
    invoice = await invoiced(api, LAMP, BOOK, line(1, "COUPON", -20, taxPercent="19", stocked=False))
    await give(api, invoice, amount="14.10")

    rest = await give(api, invoice, everything=True, prepaid=True)

    assert (rest.totalAmount, rest.dueAmount, (await left(api, invoice)).leftAmount) == (200, 0, 0)


async def test_of_two_lines_with_one_item_and_price_the_picked_one_is_used_up(api):
    invoice = await invoiced(api, LAMP, line(1, "LAMP", 100, taxPercent="7"))

    note = await give(api, invoice, lines=[pick(invoice.lines.nodes[1], 1)], prepaid=True)

    assert by_rate(note) == {7: "107.00"}


async def test_a_voided_amount_is_not_credited_again_with_the_open_returns(api):
    invoice = await invoiced(api)
    (typed,) = await credited(api, refund("5.00"))
    in_one_step = await give(api, invoice, amount="10.00")

    await api.do("voidDocuments", documentIds=[typed.id, in_one_step.id])
    await api.convert(allMatching={}, conversion="sales.return-to-credit-note")

    assert (await left(api, invoice))["creditedAmount"] == "5.00"
    assert [each.status for each in await api.documents("SalesReturn")] == ["CONFIRMED", "CANCELLED"]


async def test_one_key_credits_once(api):
    invoice = await invoiced(api)
    asked = {"amount": "10", "expectedVersion": (await left(api, invoice)).version}

    both = await asyncio.gather(*(try_credit(api, invoice, "once", **asked) for _ in range(2)))
    await api.site.work()
    late = await try_credit(api, invoice, "once", **asked)

    assert sorted(each.receipt.replayed for each in (*both, late)) == [False, True, True]
    assert codes((await try_credit(api, invoice, "once", amount="11")).errors) == ["SUBMISSION_KEY_REUSED"]
    assert len(await api.documents("SalesReturn")) == len(await made(api, "CreditNote")) == 1


async def test_the_second_of_two_clerks_is_told_before_and_after_the_first_credit_is_made(api):
    invoice = await invoiced(api)
    asked = {"amount": "10", "expectedVersion": (await left(api, invoice)).version}

    both = await asyncio.gather(*(try_credit(api, invoice, **asked) for _ in range(2)))
    assert sorted(codes(each.errors) for each in both) == [[], ["SELECTION_CHANGED"]]
    assert codes((await try_credit(api, invoice, amount="230")).errors) == ["HELD_BY_ANOTHER_BATCH"]
    await api.site.work()

    (error,) = (await try_credit(api, invoice, **asked)).errors
    assert (error.code, "227.90 EUR is left" in error.message) == ("SELECTION_CHANGED", True)
    assert len(await api.documents("SalesReturn")) == 1


async def test_a_refusal_is_as_previewed_and_leaves_nothing_behind(api):
    invoice = await invoiced(api)
    (order,) = await api.documents("SalesOrder")
    lamp = pick(invoice.lines.nodes[0], 1)
    for asked, code, words in [
        ({"amount": "237.91"}, "EXCEEDS_INVOICE", "only 237.90 is left"),
        ({"amount": "108", "taxPercent": "7"}, "EXCEEDS_INVOICE", "only 107.00 is left"),
        ({"charges": [{"reason": "Shipping", "amount": "12"}]}, "EXCEEDS_INVOICE", "only 11.90 is left"),
        ({"lines": [lamp | {"quantity": "2"}]}, "EXCEEDS_INVOICE", "only 1 is left of line 1"),
        ({"charges": [{"reason": "Freight"}]}, "NOT_FOUND", "Shipping"),
        ({"charges": SHIPPED["charges"] * 2}, "INVALID_INPUT", "twice"),
        ({}, "INVALID_INPUT", "Say what to credit"),
        ({"amount": "0"}, "INVALID_INPUT", "above zero"),
        ({"amount": "0.001"}, "INVALID_INPUT", "more decimals than EUR"),
        ({"amount": "1", "lines": [lamp]}, "INVALID_INPUT", "does not go with lines"),
        ({"amount": "1", "everything": True}, "INVALID_INPUT", "not both"),
        ({"lines": [pick(order.lines.nodes[0], 1)]}, "INVALID_INPUT", "no line of INV-000001"),
        ({"amount": "1", "options": {"rebill": True}}, "INVALID_INPUT", "invoiced again"),
        ({"amount": "1", "options": {"colour": "red"}}, "INVALID_INPUT", "no option"),
        ({"amount": "1", "options": {"documentDate": "2020-01-01"}}, "DATED_BEFORE_SOURCE", "INV-000001"),
        ({"amount": "1", "invoiceId": order.id}, "NOT_FOUND", "This invoice"),
    ]:
        (error,) = (await try_credit(api, invoice, "free", **asked)).errors
        assert (error.code, words in error.message) == (code, True), error
        assert (await preview(api, invoice, **asked)).errors == [error]

    await api.do("voidDocuments", documentIds=[invoice.id])
    assert codes((await try_credit(api, invoice, amount="1")).errors) == ["CRITERIA_NOT_MET"]
    assert await api.documents("SalesReturn") == []


async def test_a_key_that_may_not_credit_returns_credits_only_lines(site, api):
    invoice = await invoiced(api)
    clerk = await site.user(api, conversions=[CREDITING])

    assert codes((await try_credit(clerk, invoice, amount="1")).errors) == ["CONVERSION_NOT_AVAILABLE"]
    assert (await try_credit(clerk, invoice, everything=True)).errors == []


async def test_orders_invoices_returns_and_credit_notes_name_each_other(api):
    invoice = await invoiced(api)
    (order,) = await api.documents("SalesOrder")
    (money,) = await credited(api, refund("10", of="SO-1"))
    await credit(api, invoice, 1)
    await api.save(sale(number="SO-2"), returned(BOOK, number="SR-2", of="SO-1"))
    early, _ = await api.save(refund("1", number="SR-3", of="SO-2"), refund("1", number="SR-4", of="SO-9"))

    billings = (
        "billings { invoice { number } invoicedAmount creditedAmount leftAmount creditNotes { number } }"
    )
    (billing,) = (await api.call("document", billings, id=order.id)).billings
    assert billing == {
        "invoice": {"number": "INV-000001"},
        "invoicedAmount": "237.90",
        "creditedAmount": "129.00",
        "leftAmount": "108.90",
        "creditNotes": [{"number": "CN-000001"}, {"number": "CN-000002"}],
    }
    links = "original { number } sources { number }"
    assert await api.call("document", links, id=money.id) == {
        "original": {"number": "INV-000001"},
        "sources": [{"number": "SR-1"}],
    }
    assert (await api.call("document", links, id=early.id)).original.number == "SO-2"
    assert (await left(api, invoice)).returns == [{"number": "SR-2"}]
    waiting = await api.call("documents", "nodes { number }", kind="SalesReturn", waitsForInvoice=True)
    assert waiting.nodes == [{"number": "SR-3"}]
