"""What each format needs, and how the values that pass are written."""

from dataclasses import replace
from decimal import Decimal

import pytest
from lxml import etree
from pydantic.alias_generators import to_snake

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.documents import Document, DocumentTax, Party, Seller
from domain.documents.pricing import add_up
from domain.rendering.e_invoices import cii, identifiers, ubl
from domain.rendering.e_invoices.needs import unmet_needs
from domain.rendering.facts.units import unit_code
from tests.e_invoices.parties import BUYER, FRENCH_SELLER, SELLER
from tests.printing import samples

FACTUR_X, PEPPOL, XRECHNUNG = InvoiceFormat.FACTUR_X, InvoiceFormat.PEPPOL, InvoiceFormat.XRECHNUNG
ALL = (FACTUR_X, PEPPOL, XRECHNUNG)


def _seller_fields(given):
    return {to_snake(name): given[name] for name in given.keys() - {"defaultTaxPercent", "language"}}


_SELLER = Seller(**_seller_fields(SELLER))
_BUYER = Party(**{to_snake(name[7:]): value for name, value in BUYER.items() if name.startswith("account")})


def invoice(seller=(), buyer=(), line=(), **changes) -> Document:
    parties = {"seller": replace(_SELLER, **dict(seller)), "buyer": replace(_BUYER, **dict(buyer))}
    document = samples.invoice(samples.line(**dict(line)), **parties, **changes)
    add_up(document)
    return document


def category(own):
    return {"tax_percent": Decimal(0), "tax_category": own}


def taxed(percent, amount):
    taxes = (DocumentTax("VAT", Decimal(percent), Decimal(amount)),)
    return invoice(line=category(TaxCategory.STANDARD), taxes=taxes)


def seller_in(country, tax_id, **changes):
    return invoice({"country": country, "tax_id": tax_id, **changes})


def french(seller=(), buyer=(), line=(), **changes):
    line = {"tax_percent": Decimal(20), **dict(line)}
    return invoice(_seller_fields(FRENCH_SELLER) | dict(seller), buyer, line, **changes)


STEUERNUMMER = {"tax_id": "21/815/08150"}
INTRA_COMMUNITY = category(TaxCategory.INTRA_COMMUNITY)
NO_RATE = {"line": category(TaxCategory.STANDARD), "taxes": (DocumentTax("Tax", None, Decimal(163)),)}


@pytest.mark.parametrize(
    ("document", "need", "formats"),
    [
        (invoice(), "", ()),
        (invoice({"name": " \n"}), "the seller's name", ALL),
        (invoice({"tax_id": "DE136695977"}), 'VAT id ("DE136695977" is not a valid one)', ALL),
        (invoice({"iban": "DE88370400440532013000"}), "IBAN", ALL),
        (invoice({"iban": None}), "IBAN", [XRECHNUNG]),
        (invoice({"iban": None}, prepaid=True), "", ()),
        (invoice({"phone": None}), "phone", [XRECHNUNG]),
        (invoice({"phone": None}, {"country": "DE"}), "phone", [PEPPOL, XRECHNUNG]),
        (invoice({"endpoint": None}), "the seller's electronic address", [PEPPOL]),
        (invoice(buyer={"endpoint": "EM:a@b.example"}), "the buyer's electronic address", [PEPPOL]),
        (invoice(buyer={"endpoint": "1234:5"}), "electronic address", [PEPPOL, XRECHNUNG]),
        (invoice(buyer={"endpoint": "0088:4000001000006"}), "electronic address", [PEPPOL, XRECHNUNG]),
        (invoice(buyer={"tax_id": "12-3456789"}), "", ()),
        (invoice((), {"tax_id": "FR1"}, category(TaxCategory.REVERSE_CHARGE)), "the buyer's VAT id", ALL),
        (invoice({"tax_id": "21/815/08150"}, (), category(TaxCategory.OUT_OF_SCOPE)), "", ()),
        (invoice({"tax_id": None}, (), category(TaxCategory.OUT_OF_SCOPE)), "registration id", ALL),
        (invoice(buyer_reference=None), "the buyer's reference", [PEPPOL, XRECHNUNG]),
        (invoice(buyer_reference=None, source_number="SO-1"), "the buyer's reference", [XRECHNUNG]),
        (invoice(buyer_reference=None, line={"order_number": "SO-1", "buyer_reference": "PO-1"}), "", ()),
        (invoice(currency="KWD"), "not KWD", ALL),
        (invoice(currency="HRK"), "not HRK", ALL),
        (invoice({"currency": "KWD"}, exchange_rate=Decimal(2)), "not KWD", ALL),
        (taxed("10", "126.39"), "", ()),
        (taxed("10", "126.40"), "within 1.00", ALL),
        (taxed("0.4", "5.02"), "0.5% or more", ALL),
        (invoice(**NO_RATE), "a rate that fits its stated tax", ALL),
        (invoice(**NO_RATE, batch_id=1), "a rate that fits its stated tax", ALL),
        (invoice(buyer={"address": None}), "the buyer's address", ALL),
        (invoice(buyer={"address": " "}, batch_id=1, tax_country="DE"), "the buyer's address", ALL),
        (invoice(buyer={"address": None}, batch_id=1), "", ()),  # as release 0.2.0 made it
        (invoice(buyer_reference=None, customer_order_number="4500"), "the buyer's reference", [XRECHNUNG]),
        (invoice(ship_to_country="BE"), "", ()),
        (invoice(line=INTRA_COMMUNITY), "", ()),
        (
            invoice(line=INTRA_COMMUNITY, ship_to_country="BE", ship_to_city="Gent"),
            "ship-to postal",
            [XRECHNUNG],
        ),
        (invoice((), {"country": "DE"}, INTRA_COMMUNITY), "a ship-to country other than the seller's", ALL),
        (invoice(STEUERNUMMER), "", ()),
        (invoice(STEUERNUMMER, (), category(TaxCategory.EXPORT)), "the seller's VAT id", ALL),
        (invoice(STEUERNUMMER | {"country": "AT"}), "the seller's VAT id", ALL),
        (french(), "", ()),
        (french({"registration_id": None, "endpoint": "9957:FR23334175221"}), "", ()),
        (
            french({"registration_id": "1", "tax_id": "DE136695976", "endpoint": "9930:DE136695976"}),
            "SIREN",
            ALL,
        ),
        (french({"tax_id": None}), "the seller's VAT id", ALL),
        (french(buyer={"endpoint": None}), "the buyer's electronic address", ALL),
        (french(number="FA 2026.1"), '"FA 2026.1" is not one', ALL),
        (french(line={"tax_percent": Decimal(19)}), "a French tax rate, not 19%", ALL),
        (french(line={"tax_percent": Decimal(19)}, tax_country="DE"), "", ()),
        (french(currency="USD"), "an exchange rate to EUR", ALL),
        (french(currency="USD", line=category(TaxCategory.EXPORT)), "", ()),
        (french(kind="CreditNote"), "the invoice that it credits", ALL),
        (seller_in("DK", "DK13585628"), "registration id", [PEPPOL]),
        (seller_in("DK", "DK13585628", registration_id="13 58 56 28"), "", ()),
        (seller_in("NL", "NL004495445B01", registration_id="KvK 1"), "registration id", [PEPPOL]),
        (seller_in("IT", "IT00743110157", address=None), "the seller's address", [PEPPOL]),
        (seller_in("SE", "SE123456789701"), "Swedish tax rate", [PEPPOL]),
        (seller_in("GR", "EL094259216"), "Greece", [PEPPOL]),
    ],
)
def test_each_format_names_just_what_it_lacks(document, need, formats):
    for wanted in InvoiceFormat:
        assert [need in each for each in unmet_needs(document, wanted)] == [True] * (wanted in formats), (
            wanted
        )


@pytest.mark.parametrize(
    ("given", "country", "written"),
    [
        ("de 136.695.976", "DE", "DE136695976"),
        ("136695976", "DE", "DE136695976"),
        ("DE136695976", "CH", "DE136695976"),
        ("094259216", "GR", "EL094259216"),
        ("CHE-107.787.577 IVA", "CH", "CHE107787577IVA"),
        ("995 525 828 MVA", "NO", "NO995525828MVA"),
        ("AE100", "AE", "AE100"),
        ("12-3456789", "US", None),
        ("EU372022452", "US", None),
        ("21/815/08150", "DE", None),
    ],
)
def test_a_vat_id_is_written_with_its_prefix_and_no_punctuation(given, country, written):
    assert identifiers.vat_id(Party(tax_id=given, country=country)) == written


def test_everyday_units_have_their_codes():
    names = ["Each", "pcs", "kg", "Litres", "boxes", "hours", "Std.", "sq m", "KGM", "ms", "bushel"]
    codes = ["EA", "H87", "KGM", "LTR", "XBX", "HUR", "HUR", "MTK", "KGM", None, None]

    assert list(map(unit_code, names)) == codes


def test_users_text_stays_text():
    document = invoice(
        line={"description": "</a>&amp; ]]>\x0b\x01\uffff\r\n😀", "unit": "bushel"}, note="#123#"
    )

    for xml in (ubl.write(document, PEPPOL), cii.write(document)):
        texts = list(etree.fromstring(xml).itertext())
        assert {"</a>&amp; ]]>\n\ufffd\ufffd\r\n😀", "12 bushel"} <= set(texts)
        assert any(text.endswith("#123#") for text in texts)
