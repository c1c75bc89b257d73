"""A made-up wholesaler for the demo: its accounts, stock, orders and returns."""

import datetime as dt
import random
from dataclasses import replace
from decimal import Decimal

from db.core.database import Database
from db.model import kinds
from db.model.codes import AdjustmentType, TaxCategory
from db.model.documents import Adjustment
from domain.basics.patch import Changes
from domain.conversions.stock import set_stock
from domain.documents.saving.inputs import DocumentInput, LineInput, StockInput
from domain.documents.saving.save import save_documents
from domain.foundation.access.caller import Caller
from domain.foundation.setup.accounts import save_accounts
from domain.foundation.setup.companies import save_company

COMPANY = "HARBOUR"
_COMPANY_DETAILS = {
    "name": "Harbour Provisions Ltd",
    "address": "12 Example Quay",
    "city": "Sampleton",
    "postal_code": "SA1 2BC",
    "country": "GB",
    "tax_id": "GB999999973",
    "registration_id": "00000000",
    "contact_name": "Accounts office",
    "phone": "+44 20 7946 0000",
    "email": "accounts@harbour.example",
    "iban": "GB82WEST12345698765432",
    "currency": "GBP",
    "payment_days": 30,
    "default_tax_percent": Decimal(20),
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
_AT_HOME = {"city": "Sampleton", "postal_code": "SA1 3DE", "country": "GB"}
_EXPORTED = {"tax_category": TaxCategory.EXPORT, "due_at_month_end": True}
_ABROAD = {  # by the account's place in the list
    2: {"city": "Musterstadt", "postal_code": "12345", "country": "DE", "language": "de", **_EXPORTED},
    5: {"city": "Exempleville", "postal_code": "75000", "country": "FR", "language": "fr", **_EXPORTED},
}
_SHIPPING = Adjustment(AdjustmentType.CHARGE, "Shipping", amount=Decimal("7.50"))
_COUPON = Adjustment(AdjustmentType.ALLOWANCE, "Coupon WINTER10", percent=Decimal(10))


async def set_up(db: Database, caller: Caller) -> None:
    await save_company(db, caller, COMPANY, _COMPANY_DETAILS)
    await save_accounts(db, caller, [_account(n) for n in range(len(_ACCOUNTS))])
    await set_stock(db, caller, _stock())


async def load(db: Database, caller: Caller, sales_orders: int, today: dt.date) -> None:
    await set_up(db, caller)
    await save_documents(db, caller, _documents(kinds.SALES_ORDER, "SO", sales_orders, today))
    await save_documents(db, caller, _documents(kinds.SALES_RETURN, "RET", 20, today))
    await save_documents(db, caller, _documents(kinds.PURCHASE_ORDER, "PO", 60, today))


def depot_orders(count: int, today: dt.date) -> list[DocumentInput]:
    """Yesterday's, for today, at the branch that has every item."""
    chance = random.Random("depot")
    placed = (
        _document(kinds.SALES_ORDER, f"SO-{1001 + n}", today - dt.timedelta(1), chance) for n in range(count)
    )
    return [replace(each, branch=BRANCHES[0], delivery_date=today) for each in placed]


def _account(position: int) -> Changes:
    return {
        "company": COMPANY,
        "code": _code(position),
        "name": _ACCOUNTS[position],
        "address": f"{position + 1} Sample Street",
        "email": f"{_code(position).lower()}@customers.example",
        **_ABROAD.get(position % 8, _AT_HOME),
    }


def _code(position: int) -> str:
    return _ACCOUNTS[position].upper().replace("É", "E").replace(" ", "-")


def _stock() -> list[StockInput]:
    return [
        StockInput(company=COMPANY, branch=branch, item=item, on_hand=Decimal(100_000))
        for branch in BRANCHES
        for item, *_ in _ITEMS
        if (branch, item) != (BRANCHES[1], _OUT_OF_STOCK)
    ]


def _documents(kind: str, prefix: str, count: int, today: dt.date) -> list[DocumentInput]:
    """Spread evenly over the two weeks up to today."""
    chance = random.Random(kind)
    return [
        _document(kind, f"{prefix}-{1001 + n}", today - dt.timedelta(13 - n * 14 // count), chance)
        for n in range(count)
    ]


def _document(kind: str, number: str, date: dt.date, chance: random.Random) -> DocumentInput:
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
        account=_code(account),
        # A supplier has no saved account that could give its name.
        account_name=_ACCOUNTS[account] if kind == kinds.PURCHASE_ORDER else None,
        adjustments=_adjustments(chance) if kind == kinds.SALES_ORDER else (),
        buyer_reference=f"REF-{chance.randrange(10_000):04}",
        attributes={
            "route": ("Coast", "City", "Valley")[account % 3],
            "salesExecutive": f"Team {'AB'[account % 2]}",
        },
        lines=lines,
    )


def _adjustments(chance: random.Random) -> tuple[Adjustment, ...]:
    """Copies, since pricing writes each one's shares into it."""
    return tuple(replace(each) for each, odds in ((_SHIPPING, 0.3), (_COUPON, 0.1)) if chance.random() < odds)
