"""Random orders that use every way of stating an amount or a tax."""

from collections import Counter
from fractions import Fraction

from tests.invoicing.steps import set_company
from tests.laws import exact
from tests.model.money import MINOR_UNITS, rounded
from tests.model.steps.choices import some_quantity, text
from tests.rates.selling import item_rates
from tests.support.builders import COMPANY, order

PERCENTS = "0", "5.5", "19", "20"
EXCHANGE_RATES = "0.007", "0.853217", "3.05"


def some_terms(random, serial, *, is_vat_seller=False):
    """What orders must share to be merged."""
    return ({"exchangeRate": random.choice(EXCHANGE_RATES)} if is_vat_seller else {}) | {
        "account": f"{random.choices(list(exact.ACCOUNT_CATEGORIES), [8, 1, 1])[0]}-{serial}",
        "currency": random.choice(list(MINOR_UNITS)),
        "pricesIncludeTax": random.random() < 0.5,
    }


async def set_up_parties(api, orders, *, is_vat_seller=False):
    """The other seller is an American one with a VAT id, which may charge sales taxes."""
    seller = {"name": "Acme", "taxId": "DE136695976", "defaultTaxPercent": str(exact.DEFAULT_PERCENT)}
    await set_company(api, **seller, country="DE" if is_vat_seller else "US")
    if is_vat_seller:
        await set_company(api, currency="EUR")
        await item_rates(api, **{item: str(percent) for item, percent in exact.ITEM_PERCENTS.items()})
    accounts = [
        {"code": code, "taxCategory": exact.ACCOUNT_CATEGORIES[code.partition("-")[0]]}
        for code in sorted({each["account"] for each in orders})
    ]
    common = {"company": COMPANY, "name": "Kontor", "taxId": "FR40303265045"}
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


def _line(random, currency, *, is_rated, sign, may_be_untaxed):
    line = {"item": "TEA", "quantity": text(some_quantity(random))}
    for name in random.choice([["unitPrice"], ["unitPrice"], ["amount"], ["unitPrice", "amount"]]):
        line[name] = _money(random, currency, 9_000 if sign > 0 else 900, sign)
    if random.random() < 0.2:
        line["discountPercent"] = random.choice(["12.5", "33"])
    if may_be_untaxed and random.random() < 0.15:
        return line | {"taxable": False}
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


def _vat_of_a_shop(random, given):
    """It rounds the tax on each line, and names each rate or gives one amount."""
    taxes = Counter()
    for (percent, _), amount in exact.amounts(given | {"taxes": []}):
        share = Fraction(percent, 100 + percent if given["pricesIncludeTax"] else 100)
        taxes[percent] += rounded(amount * share, given["currency"])
    if random.random() < 0.5:
        return [{"name": exact.VAT, "amount": text(taxes.total())}]
    return [{"name": exact.VAT, "percent": text(p), "amount": text(tax)} for p, tax in taxes.items() if p]


def _attempt(random, number, terms, is_vat_seller):
    currency, is_rated = terms["currency"], random.random() < (0.4 if is_vat_seller else 0.8)
    signs = [1, *random.choices([1, -1], [5, 1], k=random.randint(0, 3))]
    lines = [
        _line(random, currency, is_rated=is_rated, sign=sign, may_be_untaxed=n > 0 and sign > 0)
        for n, sign in enumerate(signs)
    ]
    if is_vat_seller:
        lines = [each | {"item": random.choice(list(exact.ITEM_PERCENTS))} for each in lines]
    adjustments = [_adjustment(random, currency, is_rated=is_rated) for _ in range(random.randint(0, 3))]
    given = order(number, *lines, adjustments=adjustments, prepaid=random.random() < 0.1, **terms)
    if not is_rated and is_vat_seller:
        given["taxes"] = _vat_of_a_shop(random, given)
    elif not is_rated:
        given["taxes"] = [_tax(random, name, currency) for name in ("GST", "PST")[: random.randint(1, 2)]]
    elif random.random() < 0.1:
        given["taxCategory"] = random.choice(["EXEMPT", "INTRA_COMMUNITY"])
    if random.random() < 0.2:
        difference = Fraction(random.randint(-len(lines), len(lines)), MINOR_UNITS[currency])
        given["statedTotal"] = text(exact.figures(given | {"statedTotal": None})["totalAmount"] + difference)
    return given


def _can_be_invoiced(given):
    vat = (tax for tax in given.get("taxes", ()) if tax["name"] == exact.VAT)
    return all(Fraction(tax["amount"]) > 0 for tax in vat) and exact.figures(given)["totalAmount"] >= 0


def some_order(random, number, terms, *, is_vat_seller=False):
    while not _can_be_invoiced(given := _attempt(random, number, terms, is_vat_seller)):
        pass
    figures = exact.figures(given)
    if random.random() < 0.25 and (payable := figures["totalAmount"] + figures["roundingAmount"]) > 0:
        share = random.choice([1, Fraction(random.randint(1, 99), 100)])
        given["paidAmount"] = text(rounded(payable * share, given["currency"]))
    return given
