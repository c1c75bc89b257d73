"""Seeded invoices and credit notes of every kind, made through the API."""

from decimal import Decimal
from random import Random

from tests.e_invoices.parties import BUYER, SELLER
from tests.invoicing.steps import CREDITING, CREDITING_RETURNS, WHOLE, allowance, charge, set_company
from tests.support.builders import CONSOLIDATE, order, pick

CATEGORIES = ["ZERO_RATED", "EXEMPT", "REVERSE_CHARGE", "INTRA_COMMUNITY", "EXPORT", "OUT_OF_SCOPE"]
TEXTS = [
    "Hexagon bolt",
    "<b>R&D</b> ]]> &amp;",
    "Größe\x0b\x01\uffff M",
    "Lot #123# of #4",
    " \n ",
    "a\r\nb\tc",
]
UNITS = [None, "each", "kg", "Litres", "box", "Std.", "HUR", "bushel"]


def _amount(random, most=500):
    return str(Decimal(random.randint(1, most * 100)) / 100)


def _line(random, rates):
    line = {
        "item": f"ITEM-{random.randint(1, 9)}",
        "description": random.choice([None, *TEXTS]),
        "quantity": random.choice(["1", "2", "3", "7", "0.125", "12.5", "1000", "999999.999999"]),
        "unit": random.choice(UNITS),
        "discountPercent": random.choice(["0", "0", "0", "10", "33.333", "100"]),
        "stocked": False,
        **random.choice(rates),
    }
    if random.random() < 0.2:
        return line | {"amount": _amount(random)}
    return line | {
        "unitPrice": random.choice([_amount(random), _amount(random), "0.333333", "0.000417", "0"])
    }


def _order(random, number, kind):
    def sometimes(chance, **fields):
        return fields if random.random() < chance else {}

    head = sometimes(0.25, taxCategory=random.choice(CATEGORIES))
    rates = [{}] if head else [{"taxPercent": each} for each in ("19", "19", "7", "5.5", "0")]
    if not head and random.random() < 0.15:
        rates, stated = [{}], {"name": "VAT", "amount": _amount(random, 30)}
        taxes = [{"name": "GST", "percent": "5"}, {"name": "PST", "percent": "7"}]
        head["taxes"] = random.choice([taxes, taxes[:1], taxes[:1], [stated], [stated | {"percent": "19"}]])
    elif not head and random.random() < 0.25:
        rates += [{"taxCategory": each} for each in random.sample(CATEGORIES, 2)]
    lines = [_line(random, rates) for _ in range(random.randint(1, 5))]
    if random.random() < 0.2:
        lines.append({"item": "COUPON", "quantity": "1", "unitPrice": "-0.75", **random.choice(rates)})
    adjustments = [
        allowance(_amount(random, 2)),
        allowance(percent="2.5"),
        charge(_amount(random, 9), reason=TEXTS[1]),
        charge(_amount(random, 9), billing="PRO_RATA", **random.choice(rates)),
    ]
    head |= {
        "kind": kind,
        "account": random.choice("ABC"),
        "currency": random.choice(["EUR"] * 12 + ["USD", "GBP", "JPY", "KWD"]),
        "adjustments": random.sample(adjustments, random.choice([0, 0, 1, 2, 3])),
        **BUYER,
        **sometimes(0.5, accountCountry="DE", accountTaxId="DE129273398", accountAddress="A\nB\n\nC\nD"),
        **sometimes(0.3, pricesIncludeTax=True),
        **sometimes(0.15, prepaid=True),
        **sometimes(0.6, paymentDays=30, dueAtMonthEnd=random.random() < 0.3),
        **sometimes(0.5, deliveryDate="2026-03-01", buyerReference=f"PO-{number}"),
        **sometimes(0.4, note=random.choice(TEXTS)),
        **sometimes(0.2, taxExemptionReason=random.choice(TEXTS)),
    }
    if head["currency"] != "EUR":
        head |= sometimes(0.6, exchangeRate="0.912345")
    return order(f"{kind}-{number}", *lines, **head)


async def _saved(api, random, count, kind):
    """A shop's total, a cent off, can only be stated once the true one is known."""
    given = [_order(random, number, kind) for number in range(count)]
    first = await api.do("saveDocuments", "documents { totalAmount }", documents=given)
    for each, saved in zip(given, first.documents, strict=True):
        if each["currency"] == "EUR" and random.random() < 0.15:
            each["statedTotal"] = str(saved.totalAmount + Decimal(random.choice(["0.01", "-0.01"])))
    return await api.save(*given)


def _halves(documents):
    return [pick(each.lines.nodes[0], round(each.lines.nodes[0].quantity / 2, 6)) for each in documents]


async def random_documents(api, seed):
    """Whole, partial, merged and saved invoices; whole and partial credits; credited returns."""
    random = Random(seed)
    await set_company(api, **SELLER, footer="Amtsgericht Hamburg\nHRB 1 & 2")
    orders = await _saved(api, random, 160, "SalesOrder")
    await api.convert(lines=_halves(orders[:25]))
    await api.convert(orders[:120])
    await api.convert(orders[120:], options=CONSOLIDATE)
    credited = random.sample(await _all(api, "Invoice"), 35)
    await api.convert(lines=_halves(credited[:15]), conversion=CREDITING, options={"reason": TEXTS[3]})
    await api.convert(credited, conversion=CREDITING)
    await api.convert(await _saved(api, random, 15, "SalesReturn"), conversion=CREDITING_RETURNS)
    await _saved(api, random, 10, "Invoice")
    return await _all(api, "Invoice") + await _all(api, "CreditNote")


async def _all(api, kind):
    selection = f"nodes {{ kind currency {WHOLE} }}"
    return sorted(
        (await api.call("documents", selection, kind=kind, first=500)).nodes, key=lambda d: int(d.id)
    )
