"""The third law: what is shown is what is billed."""

from collections import Counter
from decimal import Decimal

from tests.files.test_export_route import records, table

_TOTALS = "netAmount", "taxAmount", "totalAmount"


def _by_currency(amounts):
    sums = Counter()
    for currency, amount in amounts:
        sums[currency] += Decimal(amount)
    return {currency: amount for currency, amount in sums.items() if amount}


def _figures(document, lines):
    taxes = [(row.category, Decimal(row.percent), row.netAmount, row.taxAmount) for row in document.taxByRate]
    return [document[name] for name in _TOTALS], taxes, [(line.amount, line.netAmount) for line in lines]


async def check_shown_alike(api, preview, batch, made):
    for previewed, name in ((preview.value, "netAmount"), (preview.total, "totalAmount")):
        assert _by_currency((each.currency, each.amount) for each in previewed) == _by_currency(
            (each.currency, each[name]) for each in made
        )
    exported = await records(api, batch, "documents.jsonl")
    assert {each.number: _figures(each, each.lines) for each in exported} == {
        each.number: _figures(each, each.lines.nodes) for each in made
    }
    columns = "number", "netAmount", "documentNetAmount", "documentTaxAmount", "documentTotalAmount"
    assert sorted(
        [row[name] for name in columns] for row in await table(api, batch, "documents.csv")
    ) == sorted(
        [each.number, line["netAmount"], *(each[name] for name in _TOTALS)]
        for each in made
        for line in each.lines.nodes
    )
