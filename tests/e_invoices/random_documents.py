"""Seeded invoices and credit notes of every kind, made through the API."""

from decimal import Decimal
from random import Random

from tests.carrying.steps import define_chain
from tests.e_invoices.parties import BUYER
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
    "PMT# or #PMD# #BAR#x #AAB",
]
RATES = {"DE": ("19", "19", "7", "5.5", "0"), "FR": ("20", "20", "10", "5.5", "0")}
QUANTITIES = ["1", "2", "3", "7", "0.125", "12.5", "1000", "999999", "999999.999999"]
GERMAN_BUYER = {"accountCountry": "DE", "accountTaxId": "DE129273398", "accountAddress": "A\nB\n\nC\nD"}
SHIP_TO = {"shipToName": TEXTS[1], "shipToAddress": "Dok 4\nPoort 2", "shipToRegion": "Antwerpen"}
SHIP_TO_TOWN = {"shipToCity": "Antwerpen", "shipToPostalCode": "2030", "shipToCountry": "BE"}
FACTS = """paidAmount exchangeRate taxCountry shipToCity deliveryDate deliveryStart orderNumber despatchNumber
    customerOrderNumber taxByRate { isEffective collectedBy } lines { nodes { deliveryDate } }"""
UNITS = [None, "each", "kg", "Litres", "box", "Std.", "HUR", "bushel"]


def _amount(random, most=500):
    return str(Decimal(random.randint(1, most * 100)) / 100)


def _line(random, rates):
    line = {
        "item": f"ITEM-{random.randint(1, 9)}",
        "description": random.choice([None, *TEXTS]),
        "quantity": random.choice(QUANTITIES),
        "unit": random.choice(UNITS),
        "discountPercent": random.choice(["0", "0", "0", "10", "33.333", "100"]),
        "stocked": random.random() < 0.5,
        **random.choice(rates),
    }
    if random.random() < 0.2:
        return line | {"amount": _amount(random)}
    return line | {
        "unitPrice": random.choice([_amount(random), _amount(random), "0.333333", "0.000417", "0"])
    }


def _order(random, number, kind, home):
    def sometimes(chance, **fields):
        return fields if random.random() < chance else {}

    head = sometimes(0.25, taxCategory=random.choice(CATEGORIES))
    rates = [{}] if head else [{"taxPercent": each} for each in RATES[home]]
    if not head and random.random() < 0.15:
        rates = [{}, {}, {"taxPercent": "0"}]
        collected = {"name": "VAT", "collectedBy": "eBay"}
        taxes = [{"name": "GST", "percent": "10"}, {"name": "PST", "percent": "7"}]
        stated = [collected | {"amount": _amount(random, 30)}], [collected | {"percent": "20"}]
        head["taxes"] = random.choice([taxes, taxes[:1], taxes[:1], *stated])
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
    categories = {each.get("taxCategory") for each in (head, *rates)}
    is_intra_community, account = "INTRA_COMMUNITY" in categories, random.choice("ABC")
    is_german = home == "FR" if is_intra_community else account == "A"
    head |= {
        **BUYER,
        "kind": kind,
        "account": account,
        "currency": random.choice(["EUR"] * 12 + ["USD", "GBP", "JPY", "KWD"]),
        "adjustments": random.sample(adjustments, random.choice([0, 0, 1, 2, 3])),
        **(GERMAN_BUYER if is_german else {}),
        **random.choice(
            [{}, {}, SHIP_TO | SHIP_TO_TOWN, SHIP_TO_TOWN, {} if is_intra_community else SHIP_TO]
        ),
        **sometimes(0.3, pricesIncludeTax=True),
        **sometimes(0.15, prepaid=True),
        **sometimes(0.6, paymentDays=30, dueAtMonthEnd=random.random() < 0.3),
        **sometimes(0.5, deliveryDate=f"2026-03-{random.randint(1, 9):02}", buyerReference=f"PO-{number}"),
        **sometimes(0.3, customerOrderNumber=f"4500-{number}"),
        **sometimes(0.1, needsShipping=random.random() < 0.5),
        **sometimes(0.4, note=random.choice(TEXTS)),
        **sometimes(0.2, taxExemptionReason=random.choice(TEXTS)),
    }
    if head["currency"] != "EUR":
        head |= sometimes(0.8, exchangeRate="0.912345")
    return order(f"{kind}-{number}", *lines, **head)


async def _saved(api, random, count, kind, home):
    """A shop's total, a cent off, and a part of it as paid can only be stated once the true one is known."""
    given = [_order(random, number, kind, home) for number in range(count)]
    first = await api.do("saveDocuments", "documents { totalAmount }", documents=given)
    for each, saved in zip(given, first.documents, strict=True):
        if each["currency"] == "EUR" and random.random() < 0.15:
            each["statedTotal"] = str(saved.totalAmount + Decimal(random.choice(["0.01", "-0.01"])))
        elif (
            kind != "SalesReturn"
            and not each.get("prepaid")
            and saved.totalAmount > 3
            and random.random() < 0.2
        ):
            each["paidAmount"] = str(saved.totalAmount // 3)
    return await api.save(*given)


def _halves(documents):
    return [pick(each.lines.nodes[0], round(each.lines.nodes[0].quantity / 2, 6)) for each in documents]


async def random_documents(api, seed, seller, count):
    """Whole, partial, merged, delivered and saved invoices; whole and partial credits; credited returns."""
    random, home, tenth = Random(seed), seller["country"], count // 10
    await set_company(api, **seller, footer="Amtsgericht Hamburg\nHRB 1 & 2")
    await api.stock(**{f"ITEM-{number}": 10**9 for number in range(1, 10)})
    await define_chain(api, "DeliveryNote")
    orders = await _saved(api, random, count, "SalesOrder", home)
    await api.convert(lines=_halves(orders[:tenth]))
    await api.convert(orders[: 5 * tenth])
    await api.convert(orders[5 * tenth : 7 * tenth], options=CONSOLIDATE)
    await api.convert(orders[7 * tenth :], conversion="salesorder", options={"documentDate": "2026-03-04"})
    delivered = await _all(api, "DeliveryNote")
    await api.convert(delivered[:tenth], conversion="deliverynote")
    await api.convert(delivered[tenth:], conversion="deliverynote", options=CONSOLIDATE)
    credited = random.sample(await _all(api, "Invoice"), 2 * tenth)
    await api.convert(lines=_halves(credited[:tenth]), conversion=CREDITING, options={"reason": TEXTS[3]})
    await api.convert(credited, conversion=CREDITING)
    await api.convert(await _saved(api, random, tenth, "SalesReturn", home), conversion=CREDITING_RETURNS)
    await _saved(api, random, tenth // 2, "Invoice", home)
    return await _all(api, "Invoice") + await _all(api, "CreditNote")


async def _all(api, kind):
    selection = f"nodes {{ kind currency {WHOLE} {FACTS} }}"
    return sorted(
        (await api.call("documents", selection, kind=kind, first=500)).nodes, key=lambda d: int(d.id)
    )
