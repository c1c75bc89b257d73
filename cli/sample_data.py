"""Made-up orders and stock for the demo."""

import datetime as dt
import random
from decimal import Decimal

from domain.documents.saving.inputs import DocumentInput, LineInput, StockInput

COMPANY = "HARBOUR"
COMPANY_DETAILS = {
    "name": "Harbour Provisions Ltd",
    "address": "12 Example Quay\nSampleton SA1 2BC",
    "tax_id": "GB000000000",
    "payment_days": 30,
}
BRANCHES = ("NORTH", "SOUTH")

_GOODS = {
    "Coffee beans": "14.80", "Green tea": "6.25", "Oat milk": "1.35", "Olive oil": "9.90",
    "Basmati rice": "3.40", "Tinned tomatoes": "0.85", "Penne": "1.10", "Dark chocolate": "2.75",
    "Sparkling water": "0.55", "Paper napkins": "4.20", "Sea salt": "1.95", "Honey": "5.60",
}  # fmt: skip
_SIZES = {"S": ("small", 1), "M": ("medium", 2), "L": ("large", 4)}
_ITEMS = [
    (f"{100 + n}-{size}", f"{goods}, {size_name}", Decimal(price) * factor, Decimal(20 if n % 3 else 0))
    for n, (goods, price) in enumerate(_GOODS.items())
    for size, (size_name, factor) in _SIZES.items()
]
_OUT_OF_STOCK = _ITEMS[-1][0]  # at the second branch, so that there is something to retry
_ACCOUNTS = [
    f"{place} {trade}"
    for place in ("Hilltop", "Lantern", "Old Mill", "Orchard", "Market Square", "Seaview")
    for trade in ("Café", "Deli", "Hotel", "Bakery")
]


def stock() -> list[StockInput]:
    return [
        StockInput(company=COMPANY, branch=branch, item=item, on_hand=Decimal(100_000))
        for branch in BRANCHES
        for item, *_ in _ITEMS
        if (branch, item) != (BRANCHES[1], _OUT_OF_STOCK)
    ]


def orders(kind: str, prefix: str, count: int, today: dt.date) -> list[DocumentInput]:
    """Spread evenly over the two weeks up to today."""
    chance = random.Random(kind)
    return [
        _order(kind, f"{prefix}-{1001 + n}", today - dt.timedelta(13 - n * 14 // count), chance)
        for n in range(count)
    ]


def _order(kind: str, number: str, date: dt.date, chance: random.Random) -> DocumentInput:
    account = chance.randrange(len(_ACCOUNTS))
    lines = [
        LineInput(
            number=position,
            item=item,
            description=description,
            quantity=Decimal(chance.randint(1, 40)),
            unit="each",
            unit_price=price,
            discount_percent=Decimal(chance.choice((0, 0, 0, 5, 10))),
            tax_percent=tax,
        )
        for position, (item, description, price, tax) in enumerate(
            chance.sample(_ITEMS, chance.randint(1, 8)), 1
        )
    ]
    return DocumentInput.from_flat(
        kind=kind,
        number=number,
        company=COMPANY,
        branch=chance.choice(BRANCHES),
        date=date,
        currency="GBP",
        account=f"A{account + 1:03}",
        account_name=_ACCOUNTS[account],
        account_address=f"{account + 1} Sample Street\nSampleton",
        buyer_reference=f"REF-{chance.randrange(10_000):04}",
        attributes={
            "route": ("Coast", "City", "Valley")[account % 3],
            "salesExecutive": f"Team {'AB'[account % 2]}",
        },
        lines=lines,
    )
