"""The PDF, the e-invoices and the mail of a return's credit note."""

import pytest

from db.model.codes import InvoiceFormat
from domain.rendering.e_invoices import cii
from domain.rendering.e_invoices.needs import unmet_needs
from tests.e_invoices.parties import BUYER, FRENCH_SELLER, SELLER, download
from tests.e_invoices.random_documents import FACTS
from tests.e_invoices.rules import faults, french_faults, texts
from tests.e_invoices.test_validity import check_figures, days, stored
from tests.invoicing.steps import WHOLE, allowance, charge, credit, invoiced, made, set_company
from tests.mail.steps import mail_of, post_due, send
from tests.printing.steps import pages_at, print_url
from tests.refunds.returning import INVOICE, credited, money, refund, returned, sale
from tests.support.builders import CONSOLIDATE, line

CREDITED = ("InvoiceDocumentReference/ID", "InvoiceReferencedDocument/IssuerAssignedID")
CREDITED_DAY = ("InvoiceDocumentReference/IssueDate", "FormattedIssueDateTime/DateTimeString")
INVOICED_ON = {"documentDate": "2026-03-05"}


@pytest.fixture
def settings(inbox):
    return inbox.settings


@pytest.mark.parametrize(
    ("seller", "rates"), [(SELLER, ("19", "7")), (FRENCH_SELLER, ("20", "5.5"))], ids=["DE", "FR"]
)
async def test_every_sort_of_credit_passes_the_official_rules_and_names_its_invoice(site, api, seller, rates):
    await set_company(api, **seller, invoiceFormat="FACTUR_X")
    lines = line(3, "LAMP", "33.33", taxPercent=rates[0]), line(7, "BOOK", "9.99", taxPercent=rates[1])
    terms = BUYER | {
        "account": "A",
        "adjustments": [allowance(percent="5"), charge("4.90")],
        "paymentDays": 30,
    }
    orders = (
        sale(*lines, **terms),
        sale(*lines, number="SO-2", **terms | {"pricesIncludeTax": True, "prepaid": True}),
        sale(line(3, "LAMP", "33.33"), number="SO-3", **terms | {"taxCategory": "REVERSE_CHARGE"}),
        sale(*lines, number="SO-4", **terms | {"account": "B", "deliveryDate": "2026-03-03"}),
        sale(*lines, number="SO-5", **terms | {"account": "B", "deliveryDate": "2026-03-04"}),
    )
    invoices = await invoiced(api, *orders, options=INVOICED_ON | CONSOLIDATE)
    for of in ("SO-1", "SO-2", "SO-3", "SO-4", invoices[-1].number):
        await credited(
            api,
            refund("10.01", number=f"A-{of}", of=of, prepaid=True),
            returned(line(3, "SCRATCHES", "1.11", stocked=False), money(-1, "FEE"), number=f"B-{of}", of=of),
            returned(line(1, "LAMP", 20), number=f"C-{of}", of=of, adjustments=[charge("2")]),
        )
    for invoice in invoices:
        await credit(api, invoice)

    selection = f"nodes {{ kind currency originalNumber {WHOLE} {FACTS} }}"
    notes = (await api.call("documents", selection, kind="CreditNote")).nodes
    assert len(notes) == 15 + len(invoices)
    for note, whole in zip(notes, await stored(site, notes), strict=True):
        assert unmet_needs(whole, InvoiceFormat.FACTUR_X) == []
        answers = [await download(api, note, file) for file in ("peppol.xml", "xrechnung.xml")]
        for xml in (*(answer.raise_for_status().content for answer in answers), cii.write(whole)):
            assert faults(xml) + (french_faults(xml) if seller is FRENCH_SELLER else []) == [], xml
            assert (texts(xml, *CREDITED), days(xml, CREDITED_DAY)) == ([note.originalNumber], ["2026-03-05"])
            check_figures(xml, note)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["Credited invoice", "Sales Return", "Already credited", "Not refunded"]),
        ("de", ["Retoure", "Bereits gutgeschrieben", "Nicht erstattet"]),
        ("fr", ["Retour", "Déjà crédité", "Non remboursé"]),
    ],
)
async def test_the_pdf_names_the_invoice_and_what_is_deducted(api, language, words):
    await set_company(api, language=language)
    (invoice,) = await invoiced(api, sale(), options=INVOICED_ON)
    await credited(api, refund("22.60", prepaid=True), returned(line(1, "BOOK", 80), number="SR-2"))
    await credit(api, invoice)

    pages = await pages_at(
        api, await print_url(api, await made(api, "CreditNote"), "sales.print-credit-note")
    )

    assert [INVOICE in page and "2026" in page for page in pages] == [True] * 3
    assert [each for each in [*words, "SR-2"] if each.lower() not in " ".join(pages).lower()] == []


async def test_the_mail_goes_where_that_of_the_invoice_went(site, api, inbox):
    await invoiced(api, sale(accountEmail="ap@buyer.example"))
    await api.save(sale(accountEmail="new@buyer.example"))
    (note,) = await credited(api, refund("22.60"))

    await send(api, note)
    await post_due(site, **inbox.settings)

    assert (await mail_of(api, note)).recipient == "new@buyer.example"
