"""Correcting an invoice: credit it with rebill, at once or later, edit the order, and invoice again."""

import asyncio
from decimal import Decimal

import pytest

from tests.invoicing.steps import allowance, charge, credit, made, set_company
from tests.rates.selling import goods, gross, sale, seller, tax
from tests.refunds.correcting import bill_rest, billed, edit, figures, in_the_books, offered, reread
from tests.support.builders import COMPANY, codes, ids, line


@pytest.fixture(autouse=True)
async def german_seller(api):
    await seller(api)


POT = goods(100)


async def credited(api, invoice, *quantities, **options):
    assert (await credit(api, invoice, *quantities, **options)).problems == []
    return (await made(api, "CreditNote"))[-1]


async def rebill(api, *notes):
    return await api.call("rebillCreditNotes", "documents { rebills }", documentIds=ids(notes))


@pytest.mark.parametrize("is_afterwards", [False, True])
async def test_everything_about_a_credited_order_can_be_corrected(api, is_afterwards):
    order, invoice = await billed(
        api, sale(POT, account="A", adjustments=[charge("10")], taxes=[tax("20.90")])
    )
    note = await credited(api, invoice, rebill=not is_afterwards)
    if is_afterwards:
        assert (await rebill(api, note)).documents == [{"rebills": True}]
    right = gross(
        goods(117, "BOOK", number=2, taxPercent="7"),
        account="B",
        accountName="Other",
        adjustments=[allowance("10")],
    )
    saved = await edit(api, right)
    second = await bill_rest(api, order)

    assert ([each.reason for each in saved.adjustments], saved.notes) == (["Coupon"], [])
    assert (second.accountName, figures(second), await in_the_books(api)) == ("Other", "100.00 + 7.00", 107)


async def test_one_wrong_line_can_be_replaced(api):
    coupon = [allowance(percent="10")]
    order, invoice = await billed(api, gross(goods(119), goods(238, "JUG"), adjustments=coupon))
    await credited(api, invoice, 0, 1, rebill=True)
    saved = await edit(api, gross(goods(119), goods(357, "URN", number=3), adjustments=coupon))
    assert (saved.billedDifference, figures(await bill_rest(api, order))) == ("0.00", "270.00 + 51.30")


@pytest.mark.parametrize("restock", [False, True])
async def test_rebilling_afterwards_returns_the_stock_once_and_a_void_takes_all_back(api, restock):
    await api.stock(TEA=10)
    order, invoice = await billed(api, sale(line(4)))
    note = await credited(api, invoice, restock=restock)
    assert await offered(api, note, "REBILL")

    answers = await asyncio.gather(*(rebill(api, note) for _ in range(3)))

    assert [each.errors for each in answers] == [[]] * 3
    assert (await api.on_hand("TEA"), (await reread(api, order)).quantities.pending) == (10, 4)
    assert not await offered(api, note, "REBILL")
    history = await api.call("document", "activity { nodes { action summary } }", id=note.id)
    assert [each.summary for each in history.activity.nodes if each.action == "DOCUMENT_REBILLED"] == [
        "Made what credit note CN-000001 credits pending again."
    ]

    await api.do("voidDocuments", documentIds=[note.id])
    assert (await api.on_hand("TEA"), (await reread(api, order)).quantities.pending) == (6, 0)
    assert codes((await rebill(api, note)).errors) == ["DOCUMENT_LOCKED"]


async def test_a_void_and_a_rebill_at_once_leave_the_order_billed(api):
    await api.stock(TEA=10)
    order, invoice = await billed(api, sale(line(4)))
    note = await credited(api, invoice)
    await asyncio.gather(rebill(api, note), api.do("voidDocuments", documentIds=[note.id]))
    assert (await api.on_hand("TEA"), (await reread(api, order)).quantities.pending) == (6, 0)


async def test_the_files_of_a_closed_period_stay_as_they_are(api):
    march = {"documentDate": "2026-03-02"}
    order = await edit(api, sale(POT, prepaid=True))
    await api.convert([order], options=march)
    note = await credited(api, (await made(api))[0], **march)
    await set_company(api, closedThrough="2026-03-31")

    async def files():
        period = {"company": COMPANY, "dateFrom": "2026-03-01", "dateTo": "2026-03-31"}
        paths = [f"/exports/{name}" for name in ("journal.csv", "documents.csv", "documents.jsonl")]
        answers = [await api.site.http.get(path, params=period, headers=api.headers) for path in paths]
        return [each.raise_for_status().text for each in answers]

    before = await files()
    assert (await rebill(api, note)).errors == []
    await bill_rest(api, order)
    assert await files() == before
    assert note.number in before[0]


@pytest.mark.parametrize(("paid", "due"), [({"prepaid": True}, "119.00"), ({"paidAmount": "50"}, "130.90")])
async def test_a_payment_that_the_credit_note_owes_the_buyer_is_not_counted_again(api, paid, due):
    order, invoice = await billed(api, sale(POT, **paid))
    note = await credited(api, invoice)
    await rebill(api, note)
    await edit(api, sale(goods(110, number=2), **paid))
    assert (note.dueAmount, (await bill_rest(api, order)).dueAmount) == (119, Decimal(due))


async def test_a_credit_note_cannot_be_voided_once_its_charge_has_left_the_order(api):
    _, invoice = await billed(api, sale(POT, adjustments=[charge("10")]))
    note = await credited(api, invoice, rebill=True)
    await edit(api, sale(POT))
    assert codes((await api.call("voidDocuments", documentIds=[note.id])).errors) == ["DOCUMENT_LOCKED"]


async def test_only_a_credit_note_with_an_order_behind_it_rebills_and_all_or_none(site, api):
    order, invoice = await billed(api, sale(POT))
    sound = await credited(api, invoice)
    (saved,) = await api.save(sale(POT, number="OLD-1", kind="Invoice"))
    without_order = await credited(api, saved)

    refused = await rebill(api, sound, without_order, invoice)

    assert [(each.code, each.documentId) for each in refused.errors] == [
        ("INVALID_INPUT", without_order.id),
        ("INVALID_INPUT", invoice.id),
    ]
    assert not await offered(api, without_order, "REBILL")
    assert (await reread(api, order)).quantities.pending == 0
    assert codes((await rebill(await site.user(api, "VIEWER"), sound)).errors) == ["FORBIDDEN"]
    operator = await site.user(api)
    assert (await rebill(operator, sound)).errors == []
