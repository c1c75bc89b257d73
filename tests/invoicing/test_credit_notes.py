"""Credit notes, from invoices and from returns."""

import pytest

from tests.documents.steps import offered, void
from tests.invoicing.steps import (
    CREDITING,
    CREDITING_RETURNS,
    allowance,
    bill,
    charge,
    credit,
    decimals,
    invoiced,
    made,
    previewed,
    set_account,
    set_company,
    totals,
)
from tests.support.builders import codes, line, order


async def test_a_credit_note_mirrors_its_invoice_whatever_has_changed_since(api):
    await set_company(api, name="Acme", defaultTaxPercent="20")
    await set_account(api, name="Kontor")
    (invoice,) = await invoiced(api, order("SO-1", account="A", prepaid=True))
    await set_company(api, name="Renamed", defaultTaxPercent="25")
    await set_account(api, name="Renamed", taxCategory="EXEMPT")

    await credit(api, invoice, reason="Damaged")

    (note,) = await made(api, "CreditNote")
    assert (note.number, note.sellerName, note.accountName, note.dueAmount) == (
        "CN-000001",
        "Acme",
        "Kontor",
        24,
    )
    assert (note.sourceNumber, note.sourceDate, note.creditReason) == (
        invoice.number,
        invoice.date,
        "Damaged",
    )
    assert codes((await api.try_submit([invoice], conversion=CREDITING)).errors)[1] == "NOTHING_PENDING"
    assert await offered(api, CREDITING) == []


@pytest.mark.parametrize(
    ("options", "pending", "on_hand"), [({}, 0, 0), ({"restock": True}, 0, 10), ({"rebill": True}, 10, 10)]
)
async def test_restock_and_rebill(api, options, pending, on_hand):
    await api.stock(TEA=10)
    saved = await api.save(order("SO-1"))
    await api.convert(saved)

    await credit(api, (await made(api))[0], **options)

    assert ((await api.quantities(saved[0]))[0].pending, await api.on_hand("TEA")) == (pending, on_hand)
    assert await offered(api) == ["SO-1"] * bool(pending)


async def test_an_invoice_that_took_no_stock_returns_none(api):
    await api.define(checksStock=False)
    (invoice,) = await invoiced(api, order("SO-1"))

    await credit(api, invoice, restock=True)

    assert await api.on_hand("TEA") == 1_000_000


async def test_a_partial_credit_takes_allowances_by_value_and_the_last_takes_the_rest(api):
    adjustments = [allowance("30"), charge("10"), charge("6", billing="PRO_RATA")]
    (invoice,) = await invoiced(
        api, order("SO-1", line(3, price=100), adjustments=adjustments, statedTotal="286.01")
    )

    await credit(api, invoice, 1)
    await credit(api, invoice)

    assert [each.dueAmount for each in await made(api, "CreditNote")] == decimals("92", "194.01")


async def test_a_rebilled_order_can_be_corrected_and_is_billed_whole_again(api):
    (invoice,) = await invoiced(api, order("SO-1", account="WRONG", adjustments=[charge("5")]))
    await credit(api, invoice, rebill=True)

    await invoiced(api, order("SO-1", line(price=3), account="RIGHT", adjustments=[charge("7")]))

    assert await totals(api) == [25, 37]
    assert codes((await void(api, *await made(api, "CreditNote"))).errors) == ["DOCUMENT_LOCKED"]


async def test_a_rebilling_credit_can_be_voided_only_while_its_quantity_is_free(api):
    (saved,) = await api.stocked(order("SO-1"))
    await bill(api, saved, 4)
    await credit(api, (await made(api))[0], rebill=True)
    (note,) = await made(api, "CreditNote")

    holder = await api.submit([saved])
    assert codes((await void(api, note)).errors) == ["DOCUMENT_LOCKED"]
    await api.control("cancelBatch", holder)
    assert (await void(api, note)).errors == []

    assert ((await api.quantities(saved))[0].pending, await api.on_hand("TEA")) == (6, 999_996)


async def test_a_credited_invoice_cannot_be_voided(api):
    (invoice,) = await invoiced(api, order("SO-1"))
    await credit(api, invoice, 1)

    (error,) = (await void(api, invoice)).errors

    assert (error.code, "Credit" in error.message) == ("DOCUMENT_LOCKED", True)


async def test_crediting_by_filter_needs_numbers_or_a_preview(api):
    await invoiced(api, order("SO-1"), order("SO-2"))
    assert codes((await api.try_submit(conversion=CREDITING, allMatching={})).errors) == ["INVALID_INPUT"]

    await api.convert(conversion=CREDITING, allMatching={"numbers": ["INV-000001"]})
    token = (await previewed(api, conversion=CREDITING, allMatching={})).token
    await api.convert(conversion=CREDITING, allMatching={}, previewToken=token)

    assert await totals(api, "CreditNote") == [20, 20]


async def test_returns_and_credits_of_money_become_credit_notes(api):
    await api.save(order("R-1", line(2), line(1, "GOODWILL", 5, stocked=False), kind="SalesReturn"))

    await api.convert(conversion=CREDITING_RETURNS, allMatching={}, options={"restock": True})

    assert (await totals(api, "CreditNote"), await api.on_hand("TEA")) == ([9], 2)


async def test_invoices_are_not_indexed_for_crediting(api, site):
    await invoiced(api, order("SO-1"))

    assert (await site.sql("select from open_documents"), await offered(api, CREDITING)) == (
        [],
        ["INV-000001"],
    )
