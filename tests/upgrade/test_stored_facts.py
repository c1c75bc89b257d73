"""What version 0.2.0 billed keeps its figures, and what it left open follows today's rules."""

from decimal import Decimal

import pytest

from tests.books.steps import table
from tests.documents.steps import BILLING
from tests.invoicing.steps import CREDITING
from tests.laws.showing import added_by_key
from tests.rates.selling import item_rates, rows
from tests.support.builders import codes, pick
from tests.upgrade.release import SECOND

FIGURES = "netAmount", "taxAmount", "totalAmount", "roundingAmount"
SHOWN = f"""id number sourceNumber {" ".join(FIGURES)} companyTaxAmount taxCategory taxCountry
    buyerReference customerOrderNumber orderNumber despatchNumber deliveryDate
    taxByRate {{ category name percent isEffective netAmount taxAmount }}
    lines {{ nodes {{ id orderNumber }} }}"""
IN_APRIL = {"documentDate": "2024-04-10"}


@pytest.fixture
def release():
    return SECOND


@pytest.fixture
async def api(just_upgraded):
    """With the other tenant's webhook off, since a worker will run."""
    await SECOND.client(just_upgraded).do(
        "changeWebhook", webhookId=SECOND.facts.webhook.id, input={"active": False}
    )
    return SECOND.client(just_upgraded, "taxing")


async def listed(api, kind):
    return (await api.call("documents", f"nodes {{ {SHOWN} }}", kind=kind, first=100)).nodes


async def orders(api, prefix):
    return [each for each in await listed(api, "SalesOrder") if each.number.startswith(prefix)]


async def by_source(api, kind):
    return {each.sourceNumber: each for each in await listed(api, kind)}


def figures(*documents):
    return [sum(getattr(each, name) for each in documents) for name in FIGURES]


async def test_saving_stored_documents_again_is_no_edit(as_dumped):
    api = SECOND.client(as_dumped, "taxing")
    before = await as_dumped.sql("select xmin::text, * from documents order by id")

    await api.save(*SECOND.facts.taxedDocuments)

    assert await as_dumped.sql("select xmin::text, * from documents order by id") == before


async def test_deleted_documents_with_stated_taxes_stay_deleted(as_dumped):
    api, deleted = SECOND.client(as_dumped, "taxing"), SECOND.facts.taxedAndDeleted

    saved = await api.do("saveDocuments", "ignored { code }", documents=deleted)

    assert codes(saved.ignored) == ["SAVE_IGNORED"] * len(deleted)


async def test_a_note_on_a_stored_invoice_changes_no_figure(as_dumped):
    api = SECOND.client(as_dumped, "taxing")
    before = await listed(api, "Invoice")

    await api.save(
        *(each | {"note": "Seen"} for each in SECOND.facts.taxedDocuments if each.kind == "Invoice")
    )

    assert await listed(api, "Invoice") == before


async def test_a_stored_invoices_e_invoice_is_the_same(as_dumped):
    api, stored = SECOND.client(as_dumped, "taxing"), SECOND.facts.eInvoice

    response = await as_dumped.http.get(f"/documents/{stored.id}/xrechnung.xml", headers=api.headers)

    assert response.text == stored.text


async def test_open_orders_follow_the_new_rules(api):
    batch = await api.convert(await orders(api, "OPEN"), options=IN_APRIL)

    failed = [each for each in await api.lines(batch) if each.status == "FAILED"]
    assert {(each.sourceDocumentNumber, each.reason) for each in failed} == {
        (number, "INCOMPLETE") for number in ("OPEN-MIXED", "OPEN-NO-RATE", "OPEN-NO-ID")
    }
    await item_rates(api, TEA=7)
    await api.do("retryFailedLines", batchId=batch.id)
    await api.site.work()
    made = await by_source(api, "Invoice")
    assert rows(made["OPEN-ONE"]) == ["19% of 20.90 = 3.98"]
    assert rows(made["OPEN-TWO"]) == ["7% of 100.00 = 7.00", "19% of 100.00 = 19.00"]
    assert rows(made["OPEN-MIXED"]) == ["7% of 20.00 = 1.40", "19% of 20.00 = 3.80"]
    assert (made["OPEN-EXPORT"].taxCategory, made["OPEN-CONSUMER"].taxCountry) == ("EXPORT", "DE")
    public = made["OPEN-PUBLIC"]
    assert (public.buyerReference, public.customerOrderNumber) == ("991-03730-19", "PO-7")


async def test_half_billed_orders_add_up_and_their_rest_shows_no_false_rate(api):
    begun, firsts = await orders(api, "BEGUN"), await by_source(api, "Invoice")

    await api.convert(begun, options=IN_APRIL)

    invoices = await listed(api, "Invoice")
    assert len(begun) == 3
    for order in begun:
        first = firsts[order.number]
        (rest,) = [each for each in invoices if each.sourceNumber == order.number and each != first]
        assert figures(first, rest) == figures(order)
        for row in (row for row in rest.taxByRate if not row.isEffective):
            assert abs(row.netAmount * Decimal(row.percent) / 100 - row.taxAmount) <= Decimal("0.02"), rest


async def test_stored_invoices_are_credited_as_they_stand(api):
    made = await by_source(api, "Invoice")
    billed = {each.number: made[each.number] for each in await orders(api, "BILLED")}
    in_dollars = billed.pop("BILLED-USD")
    crediting = {"conversion": CREDITING, "options": IN_APRIL}

    await api.convert(list(billed.values()), **crediting)
    for _ in range(2):
        await api.convert(lines=[pick(in_dollars.lines.nodes[0], 1)], **crediting)

    credits = await by_source(api, "CreditNote")
    for invoice in billed.values():
        credit = credits[invoice.number]
        assert (figures(credit), credit.taxByRate) == (figures(invoice), invoice.taxByRate)
        assert credit.deliveryDate == "2024-03-05"
    journal = await table(api, "journal.csv", dateFrom="2024-03-01", dateTo="2024-04-30")
    converted = [row for row in journal if row.exchangeRate]
    assert len({row.number for row in converted}) == 4
    assert not added_by_key(
        (row.account, Decimal(row.companyDebit) - Decimal(row.companyCredit)) for row in converted
    )


async def test_the_rest_of_a_saved_invoice_is_credited_for_what_is_left(api):
    (invoice,) = [each for each in await listed(api, "Invoice") if each.number == "SAVED-TWO"]

    await api.convert([invoice], conversion=CREDITING, options=IN_APRIL)

    credits = [each for each in await listed(api, "CreditNote") if each.sourceNumber == invoice.number]
    assert (len(credits), figures(*credits)) == (2, figures(invoice))


async def test_stored_delivery_notes_pass_on_their_orders_and_their_day(api):
    await api.convert(conversion=BILLING, allMatching={}, options=IN_APRIL)

    made = await by_source(api, "Invoice")
    alone, merged = made["DN-000001"], made["DN-000002"]
    assert (alone.orderNumber, alone.despatchNumber) == ("DELIVERED-1", "DN-000001")
    assert (merged.orderNumber, merged.despatchNumber) == (None, "DN-000002")
    assert [line.orderNumber for line in merged.lines.nodes] == ["DELIVERED-2", "DELIVERED-3"]
    assert alone.deliveryDate == merged.deliveryDate == "2024-03-08"
