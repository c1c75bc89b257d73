"""Random orders that use every way of stating an amount or a tax."""

from fractions import Fraction

from tests.invoicing.steps import set_company
from tests.laws import exact
from tests.model.money import MINOR_UNITS
from tests.model.steps.choices import some_quantity, text
from tests.support.builders import COMPANY, order

PERCENTS = "0", "5.5", "19", "20"


def some_terms(random, serial):
    """What orders must share to be merged."""
    return {
        "account": f"{random.choices(list(exact.ACCOUNT_CATEGORIES), [8, 1, 1])[0]}-{serial}",
        "currency": random.choice(list(MINOR_UNITS)),
        "pricesIncludeTax": random.random() < 0.5,
    }


async def set_up_parties(api, orders):
    await set_company(api, name="Acme", taxId="DE123456789", defaultTaxPercent=str(exact.DEFAULT_PERCENT))
    accounts = [
        {"code": code, "taxCategory": exact.ACCOUNT_CATEGORIES[code.partition("-")[0]]}
        for code in sorted({each["account"] for each in orders})
    ]
    common = {"company": COMPANY, "name": "Kontor", "taxId": "FR12345678901"}
    await api.do("saveAccounts", accounts=[common | each for each in accounts])


def _money(random, currency, most, sign=1):
    """Up to so many minor units. Small amounts are frequent, since rounding shows most in them."""
    tenths = random.randint(0, random.choice([most // 100, most, most]) * 10)
    return text(Fraction(sign * tenths, MINOR_UNITS[currency] * 10))


def _rate(random):
    return random.choice(
        [
            *({"taxPercent": percent} for percent in PERCENTS),
            {"taxPercent": "20", "taxCategory": "STANDARD"},
            {"taxCategory": random.choice(["EXEMPT", "ZERO_RATED"])},
        ]
    )


def _line(random, currency, *, is_rated, sign):
    line = {"item": "TEA", "quantity": text(some_quantity(random))}
    for name in random.choice([["unitPrice"], ["unitPrice"], ["amount"], ["unitPrice", "amount"]]):
        line[name] = _money(random, currency, 9_000 if sign > 0 else 900, sign)
    if random.random() < 0.2:
        line["discountPercent"] = random.choice(["12.5", "33"])
    return line | (_rate(random) if is_rated and random.random() < 0.85 else {})


def _adjustment(random, currency, *, is_rated):
    size = random.choice([{"amount": _money(random, currency, 900)}, {"percent": "7.5"}])
    billing = random.choice([None, "FIRST", "PRO_RATA"])
    rate = _rate(random) if is_rated and random.random() < 0.4 else {}
    return (
        {"type": random.choice(["ALLOWANCE", "CHARGE"]), "reason": "Deal", "billing": billing} | size | rate
    )


def _tax(random, name, currency):
    percent, amount = {"percent": random.choice(["5", "9.975"])}, {"amount": _money(random, currency, 400)}
    return {"name": name} | random.choice([percent, percent, amount, percent | amount])


def _attempt(random, number, terms):
    currency, is_rated = terms["currency"], random.random() < 0.8
    signs = [1, *random.choices([1, -1], [5, 1], k=random.randint(0, 3))]
    lines = [_line(random, currency, is_rated=is_rated, sign=sign) for sign in signs]
    adjustments = [_adjustment(random, currency, is_rated=is_rated) for _ in range(random.randint(0, 3))]
    given = order(number, *lines, adjustments=adjustments, prepaid=random.random() < 0.1, **terms)
    if not is_rated:
        given["taxes"] = [_tax(random, name, currency) for name in ("GST", "PST")[: random.randint(1, 2)]]
    elif random.random() < 0.1:
        given["taxCategory"] = random.choice(["EXEMPT", "INTRA_COMMUNITY"])
    if random.random() < 0.2:
        difference = Fraction(random.randint(-len(lines), len(lines)), MINOR_UNITS[currency])
        given["statedTotal"] = text(exact.figures(given | {"statedTotal": None})["totalAmount"] + difference)
    return given


def some_order(random, number, terms):
    """One that can be invoiced."""
    while exact.figures(given := _attempt(random, number, terms))["totalAmount"] < 0:
        pass
    return given
