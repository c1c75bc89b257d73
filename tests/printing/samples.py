"""Documents to print."""

import datetime as dt
from dataclasses import replace
from decimal import Decimal

from db.model.documents import Document, Line, Party, Tax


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
        seller=Party("Nordkai Fasteners GmbH", "Speicherweg 12\n20457 Hamburg\nGermany", "DE123456789"),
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
