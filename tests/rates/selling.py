"""Sellers, and orders that state their tax as shops do."""

from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY, line, order

GERMAN = {"country": "DE", "taxId": "DE136695976", "currency": "EUR", "defaultTaxPercent": "19"}
AMERICAN = {"country": "US", "currency": "USD"}
FRENCH_BUSINESS = {"accountCountry": "FR", "accountTaxId": "FR40303265045"}

FACTS = """id number sourceNumber totalAmount taxAmount taxCountry taxCategory taxExemptionReason
    taxByRate { category name country percent isEffective collectedBy netAmount taxAmount }
    lines { nodes { id item taxPercent } }"""


async def seller(api, details=GERMAN, **fields):
    await set_company(api, name="Seller", **details | fields)


def goods(price, item="POT", quantity=1, **fields):
    return line(quantity, item, price, stocked=False, **fields)


def tax(amount, percent=None, name="VAT", **fields):
    return {"name": name, "amount": amount, "percent": percent, **fields}


def sale(*lines, number="SO-1", **fields):
    return order(number, *lines, **{"currency": "EUR", "accountName": "Buyer"} | fields)


def gross(*lines, **fields):
    return sale(*lines, pricesIncludeTax=True, **fields)


async def item_rates(api, country=None, **percents):
    place = {"company": COMPANY, "country": country}
    rates = [place | {"item": item, "taxPercent": percent} for item, percent in percents.items()]
    await api.do("saveItemRates", rates=rates)


async def standing(api, kind="Invoice"):
    found = (await api.call("documents", f"nodes {{ status {FACTS} }}", kind=kind)).nodes
    return sorted((each for each in found if each.status != "VOID"), key=lambda each: int(each.id))


async def outcome(api, given):
    """The order's invoice, or else the message that says why there is none."""
    before = len(await standing(api))
    batch = await api.convert(await api.save(given))
    if made := (await standing(api))[before:]:
        return made[0]
    return await failure(api, batch)


async def failure(api, batch):
    lines = (await api.call("batch", "lines { nodes { reason errorMessage } }", id=batch.id)).lines.nodes
    assert {each.reason for each in lines} == {"INCOMPLETE"}
    return lines[0].errorMessage


def rows(document):
    """As "19% of 100.00 = 19.00". A tax without a rate has its name instead."""
    return [
        f"{each.name if each.isEffective else f'{each.percent}%'} of {each.netAmount} = {each.taxAmount}"
        for each in document.taxByRate
    ]
