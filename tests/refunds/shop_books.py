"""What is invoiced and credited of a shop's orders."""

from collections import defaultdict
from decimal import Decimal

from tests.invoicing.steps import CREDITING_RETURNS
from tests.support.builders import INVOICING, line, order

FACTS = """id number status holdReason date prepaid dueAmount totalAmount roundingAmount
    originalNumber sourceNumber taxByRate { percent netAmount taxAmount }
    lines { nodes { id item quantity } }"""


async def every(api, kind):
    """Oldest first, without the void ones."""
    found = (await api.call("documents", f"nodes {{ {FACTS} }}", kind=kind, first=500)).nodes
    return sorted((each for each in found if each.status != "VOID"), key=lambda each: int(each.id))


async def returns(api):
    return {each.number: each for each in await every(api, "SalesReturn")}


async def convert_all(api, *conversions, **wanted):
    for conversion in conversions or (INVOICING, CREDITING_RETURNS):
        await api.try_submit(conversion=conversion, allMatching=wanted)
        await api.site.work()


async def credit_notes(api):
    """Their totals, once all that is open is converted."""
    await convert_all(api)
    return [f"{each.totalAmount}" for each in await every(api, "CreditNote")]


def money_back(original, amount, number="BY-HAND"):
    given = {"kind": "SalesReturn", "currency": "EUR", "pricesIncludeTax": True, "originalNumber": original}
    return order(number, line(1, "Goodwill", str(amount), stocked=False), **given)


async def credit_by_hand(api, original, amount, number="BY-HAND"):
    batch = await api.convert(
        await api.save(money_back(original, amount, number)), conversion=CREDITING_RETURNS
    )
    assert batch.status == "COMPLETED", batch.problems
    return (await every(api, "CreditNote"))[-1]


def by_rate(*documents):
    found = defaultdict(lambda: [Decimal(0), Decimal(0)])
    for row in (row for each in documents for row in each.taxByRate):
        found[row["percent"]][0] += row.netAmount
        found[row["percent"]][1] += row.taxAmount
    return {percent: tuple(map(str, figures)) for percent, figures in found.items()}


async def books(api):
    """By order, each invoice with its credit notes."""
    notes = defaultdict(list)
    for note in await every(api, "CreditNote"):
        notes[note.originalNumber].append(note)
    found = defaultdict(list)
    for invoice in await every(api, "Invoice"):
        found[invoice.sourceNumber].append((invoice, notes.pop(invoice.number, [])))
    assert not notes
    return found


def balance(invoices):
    def payable(document):
        return document.totalAmount + document.roundingAmount

    return sum(payable(invoice) - sum(map(payable, notes)) for invoice, notes in invoices)


async def kept(api):
    await convert_all(api)
    return {number: str(balance(each)) for number, each in (await books(api)).items()}
