"""Steps that the tests of returns share."""

from collections import Counter
from decimal import Decimal

from tests.books.steps import table
from tests.invoicing.steps import CREDITING_RETURNS, made
from tests.support.builders import line, order

INVOICE = "INV-000001"
LAMP, BOOK = line(1, "LAMP", 100, taxPercent="19"), line(1, "BOOK", 100, taxPercent="7")


def sale(*lines, number="SO-1", **fields):
    """By default 119.00 at 19% and 107.00 at 7%."""
    return order(number, *lines or (LAMP, BOOK), **{"currency": "EUR", "accountName": "Buyer"} | fields)


def money(amount, item="REFUND", **fields):
    return line(1, item, amount, stocked=False, **fields)


def returned(*lines, number="SR-1", of=INVOICE, **fields):
    return order(number, *lines, **{"kind": "SalesReturn", "currency": "EUR", "originalNumber": of} | fields)


def refund(amount, **fields):
    """So much money, with tax."""
    return returned(money(amount), pricesIncludeTax=True, **fields)


async def convert(api, *returns, **submitting):
    return await api.convert(await api.save(*returns), conversion=CREDITING_RETURNS, **submitting)


async def credited(api, *returns, **submitting):
    """The credit notes that these returns make. None of them may fail."""
    before = {each.id for each in await made(api, "CreditNote")}
    assert await problems(api, await convert(api, *returns, **submitting)) == []
    return [each for each in await made(api, "CreditNote") if each.id not in before]


async def problems(api, batch):
    """The reason and message of each line that did not succeed, without repeats."""
    ended = [each for each in await api.lines(batch) if each.status != "SUCCEEDED"]
    return list(dict.fromkeys((each.reason, each.errorMessage or each.validationMessage) for each in ended))


async def refused(api, given):
    (problem,) = await problems(api, await convert(api, given))
    return problem


def by_rate(document):
    """With tax."""
    return {Decimal(x.percent): str(x.netAmount + x.taxAmount) for x in document.taxByRate}


async def void(api, *documents):
    return (await api.call("voidDocuments", documentIds=[each.id for each in documents])).errors


async def accounts(api):
    """Each account that is not at zero, in the documents' currency and in the company's."""
    sums, days = (
        Counter(),
        [each.date for kind in ("Invoice", "CreditNote") for each in await made(api, kind)],
    )
    rows = await table(api, "journal.csv", dateFrom=min(days), dateTo=max(days))
    assert {row.kind for row in rows} == {"Invoice", "CreditNote"}
    for row in rows:
        for column, sign in (("debit", 1), ("credit", -1), ("companyDebit", 1), ("companyCredit", -1)):
            key = row["account"], row["taxPercent"], column.startswith("company")
            sums[key] += sign * Decimal(row[column] or 0)
    return {key: amount for key, amount in sums.items() if amount}
