"""Seeded orders to convert."""

import csv
import io
import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

COMPANY = "BENCH"
ITEMS = [f"ITEM-{n:03}" for n in range(500)]
OUT_OF_STOCK = "NONE-LEFT"

_ACCOUNTS = 200
_numbers = itertools.count(1)


def even(lines: int, per_order: int = 5) -> list[int]:
    return [per_order] * (lines // per_order)


def uneven(lines: int, chance: random.Random, sample: Path | None) -> list[int]:
    """Sizes as in a CSV file whose first column names each line's order, or else with a long tail."""
    if sample:
        with sample.open(newline="") as file:
            sizes: Iterator[int] = itertools.cycle(
                Counter(row[0] for row in list(csv.reader(file))[1:]).values()
            )
    else:
        sizes = (min(1 + int(chance.lognormvariate(2.2, 1.4)), 1_200) for _ in itertools.count())
    taken: list[int] = []
    while (missing := lines - sum(taken)) > 0:
        taken.append(min(next(sizes), missing))
    return taken


def documents(
    sizes: Iterable[int],
    chance: random.Random,
    *,
    kind: str = "SalesOrder",
    company: str = COMPANY,
    branch: str = "MAIN",
    failing: float = 0,
) -> Iterator[dict[str, Any]]:
    """As saveDocuments takes them. A share `failing` of the lines has no stock."""
    for size in sizes:
        account = chance.randrange(_ACCOUNTS)
        yield {
            "kind": kind,
            "number": f"O-{next(_numbers)}",
            "company": company,
            "branch": branch,
            "date": "2026-03-02",
            "currency": "GBP",
            "account": f"A{account}",
            "accountName": f"Account {account} Ltd",
            "attributes": {"route": f"R{account % 7}"},
            "lines": [_line(number, chance, failing) for number in range(1, size + 1)],
        }


def accounts() -> list[dict[str, Any]]:
    address = {"city": "Leeds", "postalCode": "LS1 4AP", "country": "GB", "paymentDays": 30}
    return [
        address
        | {"company": COMPANY, "code": f"A{n}", "address": f"{n} Mill Lane", "email": f"a{n}@buyers.example"}
        for n in range(_ACCOUNTS)
    ]


def from_a_shop(order: dict[str, Any]) -> dict[str, Any]:
    """With tax-inclusive prices at two rates, a coupon and shipping."""
    adjustments = [
        {"type": "ALLOWANCE", "reason": "Coupon", "percent": "10"},
        {"type": "CHARGE", "reason": "Shipping", "amount": "4.95"},
    ]
    first, *others = order["lines"]
    return order | {
        "pricesIncludeTax": True,
        "adjustments": adjustments,
        "lines": [first | {"taxPercent": "5"}, *others],
    }


def with_stated_tax(order: dict[str, Any]) -> dict[str, Any]:
    """As a shop exports it: paid, with shipping, no rates, and the tax at 20% that its prices include."""
    lines = [line | {"taxPercent": None} for line in order["lines"]]
    total = sum(Decimal(line["unitPrice"]) * int(line["quantity"]) for line in lines) + Decimal("4.95")
    return order | {
        "pricesIncludeTax": True,
        "prepaid": True,
        "adjustments": [{"type": "CHARGE", "reason": "Shipping", "amount": "4.95"}],
        "taxes": [{"name": "VAT", "amount": f"{total / 6:.2f}"}],
        "statedTotal": str(total),
        "lines": lines,
    }


def csv_file(given: Iterable[dict[str, Any]]) -> bytes:
    rows = [
        {name: value for name, value in document.items() if isinstance(value, str)}
        | line
        | {"number": document["number"]}
        for document in given
        for line in document["lines"]
    ]
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue().encode()


def _line(number: int, chance: random.Random, failing: float) -> dict[str, Any]:
    item = OUT_OF_STOCK if chance.random() < failing else chance.choice(ITEMS)
    return {
        "number": number,
        "item": item,
        "description": f"Goods of the kind {item}",
        "quantity": str(chance.randint(1, 9)),
        "unitPrice": f"{chance.randint(10, 9_999) / 100:.2f}",
        "taxPercent": "20",
    }
