"""A page states only what is known, and all of it in its own language."""

import datetime as dt
import re
from dataclasses import replace
from decimal import Decimal

import pytest

from db.model.codes import TaxCategory
from db.model.documents import ANY_TAX, BY_OWN_TAXES, Adjustment, DocumentTax, Party, Share
from db.model.setup import CompanyRow
from domain.exchange.imports.layouts.built_in import ETSY_ORDERS
from domain.exchange.imports.reading.amounts import REASONS
from domain.rendering.e_invoices.sample_invoice import sample_invoice
from domain.rendering.facts import addresses
from domain.rendering.facts.units import unit_in
from tests.printing.samples import SELLER, adjustment, credit_note, line, priced
from tests.printing.test_whole_invoices import assert_shows, scanned, text_of

HUNDRED = {"quantity": Decimal(1), "unit_price": Decimal(100), "unit": None, "description": None}
UNDER_OWN_TAXES = HUNDRED | {"tax_percent": Decimal(0), "tax_category": TaxCategory.STANDARD}
FRENCH = replace(SELLER, country="FR", tax_id="FR23334175221", registration_id=None, footer=None)
SHIP_TO = {"ship_to_name": "Depot", "ship_to_city": "Gent", "ship_to_country": "BE"}
PERIOD = {"delivery_start": dt.date(2026, 2, 1), "delivery_date": dt.date(2026, 2, 20)}


def from_note(number, **changes):
    source = {"source_document_kind": "DeliveryNote", "source_document_number": f"DN-{number}"}
    return line(number, **source | changes)


def delivered(number, day, **changes):
    own = {"order_number": f"SO-{number}", "despatch_number": f"DN-{number}"}
    return from_note(number, delivery_date=dt.date(2026, 2, day), **own | changes)


@pytest.mark.parametrize(
    ("country", "given", "printed"),
    [
        ("PT", "PT-11", None),
        ("GB", "ENG", None),
        ("GB", "Kent", "Kent"),
        ("US", "US-TX", "TX"),
        ("IT", "RM", "RM"),
        ("JP", "JP-13", "Tokyo"),
    ],
)
def test_a_regions_code_is_printed_only_where_addresses_have_one(country, given, printed):
    assert addresses.region(Party(region=given, country=country)) == printed


def test_a_page_has_no_raw_region_code():
    place = SHIP_TO | {"ship_to_country": "PT", "ship_to_region": "PT-11"}
    assert_shows(priced(line(), **place), "Gent", without=["PT-11"])


def test_a_tax_without_a_rate_shows_only_its_name():
    taxes = (DocumentTax("City tax", None, Decimal(13)),)
    assert_shows(priced(line(**UNDER_OWN_TAXES), taxes=taxes), "City tax 13.00", without=["%"])


@pytest.mark.parametrize(
    ("taxes", "shown"),
    [
        ([DocumentTax("GST", Decimal(5))], "5%"),
        ([DocumentTax("GST", Decimal(5)), DocumentTax("PST", Decimal(7))], "Taxed"),
        ([DocumentTax("GST", None, Decimal(5))], "Taxed"),
    ],
)
def test_beside_untaxed_rows_each_says_whether_the_documents_taxes_are_on_it(taxes, shown):
    lines = line(1, **UNDER_OWN_TAXES), line(2, **HUNDRED, tax_percent=Decimal(0))
    shipping = Adjustment(
        adjustment("CHARGE", "", 0).type, "Shipping", shares=(Share(Decimal(0), None, Decimal(9)),)
    )
    assert_shows(
        priced(*lines, taxes=tuple(taxes), adjustments=(shipping,)),
        f"BOLT-00001 1 100.00 {shown} 100.00 2 BOLT-00002 1 100.00 0% 100.00 Shipping 0% 9.00",
        "0% 109.00 0.00 GST",
    )


def test_an_order_without_rates_shows_none():
    assert_shows(
        priced(line(tax_percent=None), kind="SalesOrder"), "1,254.00", without=["%", "RATE", "DELIVERY"]
    )


def test_a_tax_country_is_named_where_it_is_not_the_sellers():
    assert_shows(priced(tax_country="AT"), "Country of taxation: Austria")
    assert_shows(priced(tax_country="DE"), without=["taxation"])


def test_who_collected_a_tax_is_named():
    theirs, own = DocumentTax("State", Decimal(6), collected_by="eBay"), DocumentTax("City", Decimal(1))
    assert_shows(priced(line(**UNDER_OWN_TAXES), taxes=(theirs,)), "eBay collected the tax")
    assert_shows(priced(line(**UNDER_OWN_TAXES), taxes=(theirs, own)), "to the tax authority: State")


def test_the_head_names_the_chain_and_where_the_goods_went():
    chain = {"source_number": "DN-1", "despatch_number": "DN-1", "order_number": "SO-7"}
    assert_shows(
        priced(from_note(1), **chain, **SHIP_TO, customer_order_number="4500"),
        "SHIP TO Depot Gent Belgium",
        "ORDER SO-7 DELIVERY NOTE DN-1 BUYER’S ORDER 4500 BUYER’S REFERENCE PO 88-431",
        without=["BASED ON"],
    )


def test_lines_with_different_days_show_them_and_the_head_gives_the_period():
    assert_shows(
        priced(delivered(1, 1, customer_order_number="4500"), delivered(2, 20), **PERIOD),
        "DELIVERY PERIOD 1 February 2026 to 20 February 2026",
        "1 SO-1 Ref. 4500 DN-1 1 Feb 2026 BOLT-00001",
        "2 SO-2 DN-2 20 Feb 2026 BOLT-00002",
        without=["DELIVERY DATE", "Based on"],
    )


def test_an_invoice_that_holds_no_delivery_date_has_what_its_sources_tell():
    assert_shows(priced(), "DELIVERY DATE 5 March 2026")
    assert_shows(credit_note(source_number="INV-000017"), "DELIVERY DATE 17 February 2026")
    of_a_note = priced(from_note(1), source_number="DN-1", source_date=dt.date(2026, 3, 2))
    assert_shows(of_a_note, "DELIVERY DATE 2 March 2026", "DELIVERY NOTE DN-1", without=["ORDER"])
    of_notes = priced(*(from_note(n, order_number=f"DN-{n}") for n in (1, 2)))
    assert_shows(of_notes, "No. Delivery Item", "2 DN-2 BOLT-00002", without=["DELIVERY DATE"])


def test_a_part_paid_invoice_asks_for_the_rest():
    document = priced(line(**HUNDRED), paid_amount=Decimal(50))
    assert_shows(document, "Total EUR 119.00 Paid 50.00 Amount due EUR 69.00", "Amount 69.00 EUR", "DUE DATE")
    assert "EUR69.00" in scanned(document)[0].text
    assert_shows(replace(document, paid_amount=Decimal(119)), "due EUR 0.00", without=["DUE DATE", "Payee"])


def test_a_small_business_gives_its_reason_and_claims_no_tax_in_its_prices():
    exempt = line(tax_percent=Decimal(0), tax_category=TaxCategory.EXEMPT)
    document = priced(exempt, prices_include_tax=True, tax_exemption_reason="Kleinunternehmer, § 19 UStG")
    assert_shows(document, "¹ Kleinunternehmer, § 19 UStG", without=["include tax"])


def test_a_french_seller_has_the_mentions_of_its_law_and_a_norwegian_its_register():
    mentions = "SIREN : 334175221", "SIREN : 303265045", "majoré de 10 points", "40 €", "Pas d’escompte"
    mixed = line(1), line(2, stocked=False)
    assert_shows(priced(*mixed, seller=FRENCH, language="fr"), *mentions, "biens et prestation de services")
    assert_shows(priced(seller=FRENCH, language="fr", kind="SalesOrder"), without=mentions)
    assert_shows(priced(seller=replace(FRENCH, late_penalty_terms="12% a year")), "12% a", without=["ECB"])
    assert_shows(priced(seller=replace(SELLER, country="NO")), "Registration: Foretaksregisteret HRB")


AMERICAN = replace(SELLER, country="US", tax_id=None, footer=None)
SALES_TAX = DocumentTax(ANY_TAX, None, Decimal(8))


def under(*taxes, **changes):
    lines = line(1, **UNDER_OWN_TAXES), line(2, **HUNDRED, tax_percent=Decimal(0))
    return priced(*lines, taxes=taxes, **changes)


@pytest.mark.parametrize("language", ["en", "de", "fr"])
@pytest.mark.parametrize(
    "document",
    [
        under(SALES_TAX, seller=AMERICAN, tax_country="US", prices_include_tax=True),
        under(
            replace(SALES_TAX, collected_by="Etsy"),
            tax_country="US",
            currency="USD",
            exchange_rate=Decimal(2),
        ),
        under(SALES_TAX, ship_to_country="US"),  # as release 0.2.0 made it
        under(DocumentTax("GST", Decimal(5)), tax_country="DE"),
        priced(line(), seller=replace(AMERICAN, country=None)),
        *(
            priced(line(tax_percent=Decimal(0), tax_category=TaxCategory(each)), seller=AMERICAN)
            for each in ("EXEMPT", "EXPORT", "OUT_OF_SCOPE")
        ),
    ],
)
def test_only_vat_is_called_vat(document, language):
    parties = {"seller": replace(document.seller, tax_id=None), "buyer": Party("Buyer")}
    found = words(replace(document, language=language, **parties))

    assert found.isdisjoint({"vat", "tva", "ust", "umsatzsteuer"})


def test_vat_is_known_by_its_country_or_its_name():
    assert_shows(priced(language="de"), "USt.", "Umsatzsteuer")
    assert_shows(under(SALES_TAX, language="fr", tax_country="GB"), "TVA 8,00", "Total TVA")
    assert_shows(under(replace(SALES_TAX, name="IVA"), language="fr", tax_country="MX"), "Total TVA")
    assert_shows(under(SALES_TAX, language="fr", tax_country="US"), "Taxe 8,00", "Total des taxes")


def words(document):
    return set(re.findall(r"[^\W\d_]{2,}", text_of(document).lower()))


@pytest.mark.parametrize(
    ("language", "its_own"),
    [
        ("de", "ref mail app bank code april"),
        ("fr", "date page total contact description net france points pays code due"),
    ],
)
def test_no_word_on_a_german_or_french_page_is_english(language, its_own):
    """What the English page has too is a name, or a word of both languages."""
    etsy = ETSY_ORDERS.constants["description"]
    lines = [
        delivered(
            1,
            1,
            item=etsy,
            description=etsy,
            unit="Units",
            buyer_reference="1",
        ),
        delivered(2, 20, item="2", description=None, unit="boxes", discount_percent=Decimal(5)),
    ]
    lines[0].tax_percent, lines[0].tax_category = BY_OWN_TAXES
    sale = priced(
        *lines,
        seller=replace(FRENCH, name="1", address="2", city="3", contact_name="4", email="5", bic=None),
        buyer=Party("1", country="US"),
        adjustments=tuple(adjustment("CHARGE", reason, "1") for reason in REASONS.values()),
        taxes=(DocumentTax(ANY_TAX, None, Decimal(3), "eBay"),),
        **{"tax_country": "US", "paid_amount": Decimal(1), "rounding": Decimal("0.01"), "branch": "1"},
        **{"customer_order_number": "1", "ship_to_country": "BE", "prices_include_tax": True, **PERIOD},
    )
    company = CompanyRow(code="1", country="DE")
    day, names = dt.date(2026, 3, 5), "inv so dn po eur fr de iban siren etsy ebay"

    in_english = words(sale) | words(sample_invoice(company, day))
    in_its_own = words(replace(sale, language=language)) | words(
        sample_invoice(replace(company, language=language), day)
    )

    assert len(in_english) > 80
    assert (in_english & in_its_own) - {*names.split(), *its_own.split()} == set()


def test_only_english_names_of_units_are_translated():
    given = ["each", "Hours", "minutes", "Stk.", "kg", "heures", "bushel"]
    assert [unit_in("de", unit) for unit in given] == ["Stück", "Stunde", "Minute", *given[3:]]
    assert [unit_in("fr", unit) for unit in given] == ["pièce", "heure", *given[2:]]
