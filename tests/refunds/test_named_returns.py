"""A return that names its invoice or order is credited against that, and never beyond it."""

from decimal import Decimal

import pytest

from tests.invoicing.steps import (
    CREDITING,
    CREDITING_RETURNS,
    bill,
    credit,
    invoiced,
    made,
    previewed,
    set_company,
    totals,
)
from tests.refunds.returning import (
    BOOK,
    INVOICE,
    LAMP,
    accounts,
    by_rate,
    convert,
    credited,
    money,
    problems,
    refund,
    refused,
    returned,
    sale,
    void,
)
from tests.schedules.steps import fire_now, save_schedule
from tests.support.builders import COMPANY, ONLY_SOUTH, codes, line

SCHEDULED = {
    "displayName": "Credit returns",
    "sourceKind": "SalesReturn",
    "targetKind": "CreditNote",
    "pendingQuantityField": "pendingCreditQuantity",
    "actionName": "credit",
}


@pytest.fixture
async def invoice(api):
    return (await invoiced(api, sale()))[0]


async def pending(api, document, conversion=CREDITING):
    return [each.pending for each in await api.quantities(document, conversion)]


async def test_goods_use_up_their_line_of_the_invoice(api, invoice):
    (note,) = await credited(api, returned(line(1, "BOOK", 100)))

    assert (note.totalAmount, by_rate(note)) == (107, {7: "107.00"})
    assert await pending(api, invoice) == [1, 0]
    await credit(api, invoice)
    assert await totals(api, "CreditNote") == [107, 119]


async def test_the_credit_note_takes_its_buyer_and_terms_from_the_invoice_and_names_it(api):
    await set_company(api, currency="EUR", country="DE")
    terms = {"account": "A", "currency": "USD", "exchangeRate": "0.9", "taxCountry": "AT"}
    (invoice,) = await invoiced(api, sale(line(1, "LAMP", 100, taxPercent="20"), **terms))
    own = {"accountName": "Other", "currency": "USD", "exchangeRate": "2", "note": "Dented"}

    (note,) = await credited(api, returned(line(1, "LAMP", 100, taxPercent="19"), **own))

    fields = "account accountName taxCountry exchangeRate originalNumber originalDate sourceNumber note"
    assert await api.call("document", fields, id=note.id) == {
        "account": "A",
        "accountName": "Buyer",
        "taxCountry": "AT",
        "exchangeRate": "0.9",
        "originalNumber": INVOICE,
        "originalDate": invoice.date,
        "sourceNumber": "SR-1",
        "note": "Dented",
    }
    assert by_rate(note) == {20: "120.00"}


async def test_money_is_shared_among_the_rates_and_never_exceeds_the_invoice(api, invoice):
    (note,) = await credited(api, refund("22.60"))

    assert by_rate(note) == {19: "11.90", 7: "10.70"}
    assert await refused(api, refund("210.00", number="SR-2")) == (
        "EXCEEDS_INVOICE",
        "This would credit 210.00 EUR, and only 203.40 is left of INV-000001.",
    )
    assert await pending(api, invoice) == [1, 1]
    shown = await api.call("document", "creditedAmount creditNotes { number }", id=invoice.id)
    assert (Decimal(shown.creditedAmount), shown.creditNotes) == (Decimal("22.60"), [{"number": note.number}])


async def test_money_at_a_rate_keeps_within_that_rate(api, invoice):
    await credited(api, returned(money("100.00", taxPercent="7"), pricesIncludeTax=True))

    for percent, left in (("7", "7.00"), ("5", "0.00")):
        more = returned(money("8.00", taxPercent=percent), number=f"SR-{percent}", pricesIncludeTax=True)
        assert await refused(api, more) == (
            "EXCEEDS_INVOICE",
            f"This would credit 8.00 EUR at {percent}%, and only {left} is left of INV-000001.",
        )
    assert await problems(api, await credit(api, invoice, 0, 1)) == [
        ("EXCEEDS_INVOICE", "This would credit 107.00 EUR at 7%, and only 7.00 is left of INV-000001.")
    ]
    (note,) = await credited(api, refund("12.60", number="SR-2"))
    assert by_rate(note) == {19: "11.90", 7: "0.70"}


@pytest.mark.parametrize("by_return", [False, True])
async def test_the_credit_that_takes_the_last_lines_deducts_earlier_money(api, invoice, by_return):
    await credited(api, refund("22.60"))

    await (credited(api, returned(LAMP, BOOK, number="SR-2")) if by_return else credit(api, invoice))

    last = (await made(api, "CreditNote"))[-1]
    assert last.totalAmount == Decimal("203.40")
    assert [(each.type, each.reason, each.netAmount) for each in last.adjustments] == [
        ("ALLOWANCE", "Already credited", 20)
    ]
    assert await accounts(api) == {}


async def test_five_books_cannot_be_credited_against_one_sold(api, invoice):
    assert await refused(api, returned(line(5, "BOOK", 1))) == (
        "EXCEEDS_INVOICE",
        "This would credit 5 of BOOK, and only 1 is left of INV-000001.",
    )
    assert await refused(api, returned(line(1, "BOOK", 200), number="SR-2")) == (
        "EXCEEDS_INVOICE",
        "This would credit BOOK at 200.00 EUR, and INV-000001 has it at 107.00 with tax.",
    )
    assert await made(api, "CreditNote") == []


async def test_a_return_waits_for_its_invoice(site, api):
    (ordered,) = await api.stocked(sale())
    waiting = await api.save(refund("22.60", of="SO-1"))
    await api.define("nightly-credits", type="SCHEDULE", **SCHEDULED)
    await save_schedule(api, conversion="nightly-credits")

    assert (await api.convert(allMatching={}, conversion=CREDITING_RETURNS)).totalLines == 0
    await fire_now(site)
    await site.work()
    assert await problems(api, await api.convert(waiting, conversion=CREDITING_RETURNS)) == [
        ("WAITS_FOR_INVOICE", 'SR-1 names "SO-1", and that sales order is not invoiced yet.')
    ]
    assert len((await api.call("sourceDocuments", "nodes { id }", conversion=CREDITING_RETURNS)).nodes) == 1
    assert len((await api.call("batches", "nodes { id }")).nodes) == 2

    await api.convert([ordered])
    await fire_now(site)
    await site.work()
    assert await totals(api, "CreditNote") == [Decimal("22.60")]


async def test_a_return_waits_while_its_order_is_to_be_billed_again(api, invoice):
    await credit(api, invoice, rebill=True)
    await api.save(refund("22.60", of="SO-1"))

    assert (await previewed(api, allMatching={}, conversion=CREDITING_RETURNS)).records == 0
    await api.convert(allMatching={})
    await api.convert(allMatching={}, conversion=CREDITING_RETURNS)

    assert await totals(api, "CreditNote") == [226, Decimal("22.60")]


async def test_a_prepaid_return_asks_for_nothing_and_uses_the_prepaid_account(api):
    await set_company(api, prepaidAccount="Shop")
    await invoiced(api, sale(prepaid=True))

    (note,) = await credited(api, refund("226.00", prepaid=True))

    assert (note.prepaid, note.dueAmount, await accounts(api)) == (True, 0, {})


async def test_several_invoices_are_credited_newest_first_and_each_can_be_voided(api):
    (ordered,) = await api.stocked(sale(line(5, "LAMP", 10000, taxPercent="19")))
    for quantity in (3, 2):
        await bill(api, ordered, quantity)

    goods = await credited(api, returned(line(1, "LAMP", 10000), of="SO-1"))
    (given,) = await api.save(refund("33333.33", number="SR-2", of="SO-1"))
    await api.convert([given], conversion=CREDITING_RETURNS)
    await void(api, (await made(api, "CreditNote"))[1], *goods)
    await api.convert([given], conversion=CREDITING_RETURNS)

    notes = (
        await api.call("documents", "nodes { number status originalNumber totalAmount }", kind="CreditNote")
    ).nodes
    assert sorted((x.number, x.status, x.originalNumber, str(x.totalAmount)) for x in notes) == [
        ("CN-000001", "VOID", "INV-000002", "11900.00"),
        ("CN-000002", "VOID", "INV-000002", "11900.00"),
        ("CN-000003", "CONFIRMED", "INV-000001", "21433.33"),
        ("CN-000004", "CONFIRMED", "INV-000002", "11900.00"),
    ]
    assert await pending(api, given, CREDITING_RETURNS) == [0]


async def test_goods_reach_over_several_invoices_at_the_price_of_each(api):
    (ordered,) = await api.stocked(sale(line(4, "LAMP", 8, taxPercent="25")))
    await bill(api, ordered, 2)
    await api.convert(await api.save(sale(line(4, "LAMP", 10, taxPercent="25"))))

    notes = await credited(api, returned(line(3, "LAMP", 10), of="SO-1"))

    assert [(x.lines.nodes[0].quantity, x.netAmount) for x in notes] == [(2, 20), (1, 8)]


async def test_an_order_is_followed_through_its_delivery_note(api):
    await api.convert(await api.stocked(sale()), conversion="sales.order-to-delivery")
    assert (await refused(api, refund("22.60", of="SO-1")))[0] == "WAITS_FOR_INVOICE"

    await api.convert(allMatching={}, conversion="sales.delivery-to-invoice")

    assert by_rate(*await credited(api, refund("22.60", of="SO-1"))) == {19: "11.90", 7: "10.70"}


async def test_a_number_that_names_nothing_fit_gets_a_clear_error(api, invoice):
    await api.save(sale(number="SO-ELSE", company="OTHER"))
    await invoiced(api, sale(number="SO-2"))
    await void(api, (await made(api))[1])
    cases = {
        ("SO-ELSE", "EUR"): (
            "NOT_FOUND",
            f'SR-1 names "SO-ELSE", but {COMPANY} has no such invoice or order, or you have no access to it.',
        ),
        ("INV-000002", "EUR"): (
            "INVALID_INPUT",
            'SR-1 names "INV-000002", and that invoice is VOID. Name the invoice that stands, or its order.',
        ),
        ("SO-1", "USD"): ("INVALID_INPUT", "SR-1 is in USD, but INV-000001 is in EUR."),
    }
    for (number, currency), problem in cases.items():
        await api.save(refund("1", of=number, currency=currency))
        assert await problems(api, await api.convert(allMatching={}, conversion=CREDITING_RETURNS)) == [
            problem
        ]


async def test_a_credit_note_is_not_dated_before_its_invoice(api, invoice):
    batch = await convert(api, refund("1"), options={"documentDate": "2026-03-05"})

    assert [reason for reason, _ in await problems(api, batch)] == ["DATED_BEFORE_SOURCE"]


async def test_the_buyer_tells_an_order_from_an_invoice_of_the_same_number(api, invoice):
    await invoiced(api, sale(number=INVOICE, accountName="Namesake"))

    notes = await credited(api, refund("1"), refund("1", number="SR-2", accountName="namesake"))

    assert [each.accountName for each in notes] == ["Buyer", "Namesake"]


async def test_only_who_sees_the_invoice_credits_a_return_in_another_branch(site, api, invoice):
    clerk = await site.user(api, scopes=ONLY_SOUTH)
    given = await clerk.save(refund("22.60", branch="SOUTH"))

    assert codes((await previewed(clerk, given, conversion=CREDITING_RETURNS)).rejectedRecords) == [
        "NOT_FOUND"
    ]
    batch = await clerk.convert(given, conversion=CREDITING_RETURNS)
    assert [reason for reason, _ in await problems(clerk, batch)] == ["NOT_FOUND"]

    await api.convert(given, conversion=CREDITING_RETURNS)
    assert await totals(clerk, "CreditNote") == [Decimal("22.60")]


async def test_voiding_frees_what_a_credit_note_used(api, invoice):
    notes = await credited(api, returned(BOOK), refund("119.00", number="SR-2"))

    for note in notes:
        assert codes(await void(api, invoice)) == ["DOCUMENT_LOCKED"]
        assert await void(api, note) == []

    assert await pending(api, invoice) == [1, 1]
    assert (await previewed(api, allMatching={}, conversion=CREDITING_RETURNS)).total[0].amount == 226
    assert await void(api, invoice) == []


async def test_a_saved_invoice_that_is_credited_by_amount_stays_as_it_is(api):
    (saved,) = await api.save(sale(number="OLD-1", kind="Invoice"))
    (note,) = await credited(api, refund("22.60", of="OLD-1"))
    lowered = [sale(LAMP, number="OLD-1", kind="Invoice")]

    for mutation, arguments in {
        "saveDocuments": {"documents": lowered},
        "cancelDocuments": {"documentIds": [saved.id]},
        "deleteDocument": {"documentId": saved.id},
    }.items():
        assert codes((await api.call(mutation, **arguments)).errors) == ["DOCUMENT_LOCKED"], mutation

    await void(api, note)
    await api.save(*lowered)


async def test_only_stock_that_the_invoice_took_goes_back(api, invoice):
    await api.save(sale(number="OLD-1", kind="Invoice"))
    await api.stock(BOOK=0, PEN=0)
    returns = returned(BOOK, line(1, "PEN", 1)), returned(BOOK, number="SR-2", of="OLD-1")

    notes = await credited(api, *returns, options={"restock": True})

    assert (await api.on_hand("BOOK"), await api.on_hand("PEN")) == (1, 0)
    await void(api, *notes)
    assert await api.on_hand("BOOK") == 0


async def test_an_invoice_tells_of_its_credits_and_cancelling_its_order_knows_them(api, invoice):
    await credited(api, refund("226.00"))

    history = (await api.call("document", "activity { nodes { action } }", id=invoice.id)).activity.nodes
    assert [each.action for each in history] == ["DOCUMENT_CREDITED", "DOCUMENT_MADE"]
    cancelling = {"documents": [sale(status="CANCELLED")]}
    assert (await api.do("saveDocuments", "notes { message }", **cancelling)).notes == []


class TestRefundsOfAShop:
    @staticmethod
    async def saved(site, api, amount, refund_total, number="SR-1", **fields):
        given = returned(money(amount, **fields), number=number, of="SO-1", pricesIncludeTax=True)
        found = await api.save(given)
        await site.sql(
            "update documents set refund_total = $1 where number = $2", Decimal(refund_total), number
        )
        return found

    async def test_a_credit_by_hand_counts_and_may_have_used_the_rate(self, site, api, invoice):
        shops = await self.saved(site, api, "119.00", "119.00", taxPercent="19")
        await credited(
            api, returned(money("100.00", taxPercent="19"), number="BY-HAND", pricesIncludeTax=True)
        )
        later = await self.saved(site, api, "10.70", "129.70", "SR-2", taxPercent="19")

        await api.convert(shops + later, conversion=CREDITING_RETURNS)

        assert list(map(by_rate, await made(api, "CreditNote")))[1:] == [{19: "19.00"}, {7: "10.70"}]

    async def test_one_that_is_covered_is_closed_without_a_credit_note(self, site, api, invoice):
        shops = await self.saved(site, api, "60.00", "60.00")
        await credit(api, invoice, 1)

        batch = await api.convert(shops, conversion=CREDITING_RETURNS)

        assert (batch.status, batch.skippedLines, await totals(api, "CreditNote")) == ("COMPLETED", 1, [119])
        assert (await api.call("document", "status", id=shops[0].id)).status == "CLOSED"

    async def test_they_are_credited_in_any_order_and_a_rebill_does_not_count(self, site, api, invoice):
        await credit(api, invoice, rebill=True)
        await api.convert(allMatching={})
        first = await self.saved(site, api, "60.00", "60.00")
        second = await self.saved(site, api, "60.00", "120.00", "SR-2")

        for each in (second, first):
            await api.convert(each, conversion=CREDITING_RETURNS)

        assert await totals(api, "CreditNote") == [226, 60, 60]
