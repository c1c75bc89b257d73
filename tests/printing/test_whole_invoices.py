"""Parties, adjustments, taxes and payment on the page, in each language."""

from dataclasses import replace
from decimal import Decimal

import pypdfium2
import pytest
import zxingcpp

from db.model.codes import TaxCategory
from db.model.documents import DocumentTax, Party
from domain.documents.tax_categories import LEGAL_WORDING
from domain.rendering.printing.pdfs import make_pdf
from tests.printing.samples import SELLER, credit_note, line, priced, whole_invoice
from tests.printing.steps import page_texts


def text_of(document):
    return " ".join(" ".join(page_texts(make_pdf("invoice", [document]))).split())


def assert_shows(document, *phrases, without=()):
    text = text_of(document)
    assert [phrase for phrase in phrases if phrase not in text] == [], text
    assert [phrase for phrase in without if phrase in text] == [], text


def scanned(document):
    page = pypdfium2.PdfDocument(make_pdf("invoice", [document]))[0]
    return zxingcpp.read_barcodes(page.render(scale=2).to_pil())


def test_an_invoice_shows_all_that_is_known_of_it():
    assert_shows(
        whole_invoice(),
        "Speicherweg 12 20457 Hamburg Germany VAT ID: DE123456789 Registration: HRB 40112",
        "Contact: Accounts team Phone: +49 40 5550100 E-mail: billing@nordkai.example",
        "8 quai des Forges 69002 Lyon Rhône France VAT ID: FR40303265045",
        "E-mail: achats@ateliers.example E-invoice address: 0002:303265045",
        "DELIVERY DATE 1 March 2026",
        "NOTE Leave at gate 3.",
        "Training 12 box 104.50 0%¹ 1,254.00",
        "Charge Shipping 19% 12.50",
        "Allowance Spring coupon (5%) 19% −125.40",
        "0%¹ 1,254.00 0.00 19% 1,141.10 216.81",
        "Net total 2,395.10 Tax total 216.81 Total EUR 2,611.91",
        "¹ Reverse charge",
        "IBAN DE89 3704 0044 0532 0130 00 BIC COBADEFFXXX Amount 2,611.91 EUR Reference INV-000017",
        "Goods remain ours",
    )


@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("de", ["Rechnung", "1. März 2026", "Frankreich", "19 % 1.141,10 216,81", "Steuerschuldnerschaft"]),
        ("fr", ["Facture", "1er mars 2026", "Allemagne", "19 % 1 141,10 216,81", "Autoliquidation"]),
    ],
)
def test_each_language_has_its_words_dates_and_numbers(language, phrases):
    assert_shows(whole_invoice(language=language), *phrases, without=["Invoice", "Shipping", " of ", "U+"])


@pytest.mark.parametrize("language", ["de", "fr"])
def test_every_legal_wording_is_translated_and_a_given_one_is_kept(language):
    lines = [line(tax_percent=Decimal(0), tax_category=category) for category in LEGAL_WORDING]
    assert_shows(priced(*lines, language=language), "0 %⁵", without=[*LEGAL_WORDING.values(), "U+"])
    assert_shows(priced(*lines, language=language, tax_exemption_reason="§ 4 Nr. 14"), "¹ § 4 Nr. 14")


def test_a_reason_for_no_tax_is_shown_without_a_category():
    untaxed = line(tax_percent=Decimal(0), tax_category=TaxCategory.ZERO_RATED)
    assert_shows(priced(untaxed, tax_exemption_reason="Small business"), "Small business")


def test_prices_that_include_tax_are_shown_as_they_were_agreed():
    one = line(quantity=Decimal(1), unit_price=Decimal("9.99"), tax_percent=Decimal(20))
    document = priced(one, prices_include_tax=True)
    assert_shows(document, "Gross EUR", "9.99 20% 9.99", "20% 8.33 1.66", "EUR 9.99", "Prices include tax.")


def test_a_documents_own_taxes_replace_the_lines_rates():
    one = line(quantity=Decimal(1), unit_price=Decimal("38.48"), tax_percent=None)
    taxes = DocumentTax("GST", Decimal(5)), DocumentTax("PST", Decimal(7))
    assert_shows(
        priced(one, taxes=taxes, currency="CAD", exchange_rate=Decimal("0.66")),
        "box 38.48 38.48",
        "GST 5% 38.48 1.92 PST 7% 38.48 2.69",
        "Total CAD 43.09",
        "Tax in EUR: 3.04 Exchange rate: 1 CAD = 0.66 EUR",
    )


def test_rounding_and_prepayment_lead_to_what_is_due():
    rounded = priced(rounding=Decimal("-0.01"))
    assert_shows(rounded, "Total EUR 1,492.26 Rounding −0.01 Amount due EUR 1,492.25")
    assert_shows(replace(rounded, prepaid=True), "Paid 1,492.25 Amount due EUR 0.00", without=["DUE DATE"])


def test_a_merged_line_names_its_order_and_the_buyers_reference():
    lines = [
        line(n, order_number=f"SO-{n}", source_document_number=f"SO-{n}", buyer_reference=f"PO {n}")
        for n in (1, 2)
    ]
    assert_shows(priced(*lines), "1 SO-1 Ref. PO 1 BOLT-00001", "2 SO-2 Ref. PO 2 BOLT-00002")


def test_a_credit_note_names_its_invoice_and_reason_and_asks_for_no_payment():
    assert_shows(
        credit_note(),
        "CREDITED INVOICE INV-000017 INVOICE DATE 17 February 2026",
        "REASON Arrived rusty",
        "Amount credited EUR 1,492.26",
        without=["DUE DATE", "PAYMENT"],
    )


def test_the_payment_code_reads_as_a_transfer_of_what_is_due():
    (code,) = scanned(priced(rounding=Decimal("-0.01"), seller=replace(SELLER, name="Müller &\nSöhne")))
    assert code.ec_level == "M"
    assert code.bytes.decode().split("\n") == [
        *("BCD", "002", "1", "SCT", "COBADEFFXXX", "Müller & Söhne", "DE89370400440532013000"),
        *("EUR1492.25", "", "", "INV-000017"),
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {"prepaid": True},
        {"currency": "GBP"},
        {"status": "VOID"},
        {"kind": "CreditNote"},
        {"seller": replace(SELLER, iban="DE88370400440532013000")},
    ],
)
def test_there_is_no_payment_code_unless_euros_are_due_to_a_valid_account(changes):
    assert scanned(priced(**changes)) == []
    assert_shows(priced(**changes), "3704 0044 0532")


def test_a_footer_of_many_lines_leaves_room_for_the_page():
    assert_shows(priced(seller=replace(SELLER, footer="x\n" * 500)), "x · x", "Page 1 of 1")


def test_a_line_runs_the_way_of_its_first_letter():
    buyer = Party("אב QQ", "ZZ גד")
    page = pypdfium2.PdfDocument(make_pdf("invoice", [priced(buyer=buyer)]))[0].get_textpage()
    left = {page.get_text_range(at, 1): page.get_charbox(at)[0] for at in range(page.count_chars())[::-1]}
    assert left["Q"] < left["ב"] < left["א"]
    assert left["Z"] < left["ד"] < left["ג"]
