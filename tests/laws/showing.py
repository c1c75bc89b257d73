"""The third law: what is shown is what is billed."""

from collections import Counter
from decimal import Decimal

from tests.files.exporting import records, table
from tests.printing.steps import pages_at, print_url

_TOTALS = "netAmount", "taxAmount", "totalAmount"


def added_by_key(pairs):
    """The sum under each key, unless it is nothing."""
    sums = Counter()
    for key, amount in pairs:
        sums[key] += Decimal(amount)
    return {key: amount for key, amount in sums.items() if amount}


def _figures(document, lines):
    taxes = [
        (row.category, row.isEffective or Decimal(row.percent), row.netAmount, row.taxAmount)
        for row in document.taxByRate
    ]
    return [document[name] for name in _TOTALS], taxes, [(line.amount, line.netAmount) for line in lines]


async def check_shown_alike(api, preview, batch, made):
    for previewed, name in ((preview.value, "netAmount"), (preview.total, "totalAmount")):
        assert added_by_key((each.currency, each.amount) for each in previewed) == added_by_key(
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


async def check_printed_alike(api, invoices):
    pages = [" ".join(page.split()) for page in await pages_at(api, await print_url(api, invoices))]
    for each in invoices:
        text = " ".join(page for page in pages if each.number in page).replace("\N{MINUS SIGN}", "-")
        rows = {"Net total": each.netAmount, "Tax total": each.taxAmount}
        rows[f"Total {each.currency}"] = each.totalAmount
        if each.roundingAmount:
            rows |= {"Rounding": each.roundingAmount, f"Amount due {each.currency}": each.dueAmount}
        printed = [f"{label} {amount:,}" for label, amount in rows.items()]
        for row in each.taxByRate:
            before = row.name if row.isEffective else f"{row.netAmount:,}"  # a tax without a rate has no base
            printed.append(f"{before} {row.taxAmount:,}")
        assert [row for row in printed if row not in text] == [], text
