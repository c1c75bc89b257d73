"""Documents to print."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal

from db.model.codes import AdjustmentType, TaxCategory
from db.model.documents import Adjustment, Document, Line, Party, Seller, Share, Tax
from domain.documents.pricing import add_up

UNDRAWABLE = "\U00030000"  # No font has it.


def line(number=1, **changes):
    ordinary = Line(
        number=number,
        item=f"BOLT-{number:05}",
        description="Hexagon bolt, zinc plated",
        quantity=Decimal("12.000000"),
        unit="box",
        unit_price=Decimal("104.500000"),
        discount_percent=Decimal(0),
        tax_percent=Decimal("19.00"),
        net=Decimal("1254.00"),
        source_document_number="SO-1042",
    )
    return replace(ordinary, **changes)


def invoice(*lines, **changes):
    ordinary = Document(
        kind="Invoice",
        number="INV-000017",
        status="CONFIRMED",
        date=dt.date(2026, 3, 5),
        company="NORDKAI",
        payment_days=30,
        currency="EUR",
        branch="Hamburg",
        account="C-2201",
        buyer_reference="PO 88-431",
        seller=Seller("Nordkai Fasteners GmbH", "Speicherweg 12\n20457 Hamburg\nGermany", "DE123456789"),
        buyer=Party("Mühlbach Maschinenbau AG", "Werkstraße 4\r\n70173 Stuttgart", "DE987654321"),
        lines=lines or [line()],
        tax_by_rate=[
            Tax(Decimal(7), Decimal("200.00"), Decimal("14.00")),
            Tax(Decimal(19), Decimal("2508.00"), Decimal("476.52")),
        ],
        net=Decimal("2708.00"),
        tax=Decimal("490.52"),
    )
    return replace(ordinary, **changes)


def long_invoice(line_count, **changes):
    return invoice(*map(line, range(1, line_count + 1)), **changes)


SELLER = Seller(
    name="Nordkai Fasteners GmbH",
    address="Speicherweg 12",
    postal_code="20457",
    city="Hamburg",
    country="DE",
    tax_id="DE123456789",
    email="billing@nordkai.example",
    endpoint="9930:DE123456789",
    registration_id="HRB 40112",
    contact_name="Accounts team",
    phone="+49 40 5550100",
    iban="DE89370400440532013000",
    bic="COBADEFFXXX",
    currency="EUR",
    footer="Nordkai Fasteners GmbH, Sitz Hamburg\nGoods remain ours until they are paid for.",
)
BUYER = Party(
    name="Ateliers du Rhône SARL",
    address="8 quai des Forges",
    postal_code="69002",
    city="Lyon",
    region="Rhône",
    country="FR",
    tax_id="FR40303265045",
    email="achats@ateliers.example",
    endpoint="0002:303265045",
)


def adjustment(type_, reason, amount, **changes):
    made = Adjustment(AdjustmentType(type_), reason, **changes)
    return replace(made, shares=(Share(Decimal(19), None, Decimal(amount) * made.sign),))


def priced(*lines, **changes):
    """An invoice between two whole parties, whose figures follow from its lines."""
    document = invoice(*lines, **{"seller": SELLER, "buyer": BUYER} | changes)
    add_up(document)
    return document


def whole_invoice(**changes):
    exempt = line(2, description="Training", tax_percent=Decimal(0), tax_category=TaxCategory.REVERSE_CHARGE)
    adjustments = (
        adjustment("CHARGE", "Shipping", "12.50"),
        adjustment("ALLOWANCE", "Spring coupon", "125.40", percent=Decimal(5)),
    )
    stated = {"note": "Leave at gate 3.", "delivery_date": dt.date(2026, 3, 1), "adjustments": adjustments}
    return priced(line(), exempt, **stated | changes)


def credit_note(**changes):
    credited = line(source_document_number="INV-000017", source_document_kind="Invoice")
    stated = {"number": "CN-000003", "source_date": dt.date(2026, 2, 17), "credit_reason": "Arrived rusty"}
    return priced(credited, kind="CreditNote", **stated | changes)
