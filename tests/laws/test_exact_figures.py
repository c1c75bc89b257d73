"""The engine against an independent calculation."""

from fractions import Fraction
from random import Random

from tests.files.exporting import records
from tests.laws import exact
from tests.laws.random_orders import set_up_parties, some_order, some_terms
from tests.model.money import MINOR_UNITS

ORDERS = 1_000


def _breakdown(invoice):
    rows = {(Fraction(row.percent), row.category): row for row in invoice.taxByRate}
    return {
        rate: (row.netAmount, row.taxAmount) for rate, row in rows.items() if row.netAmount or row.taxAmount
    }


def _check_lines(invoice, given):
    for line, given_line in zip(invoice.lines, given["lines"], strict=True):
        amount = exact.line_amount(given_line, given["currency"])
        assert line.amount == amount
        if not given["pricesIncludeTax"]:
            assert line.netAmount == amount
        elif "taxes" not in given:  # it may carry the roundings of the other lines and the adjustments
            net = amount * Fraction(100, 100 + exact.rate_of(given_line, given)[0])
            assert abs(Fraction(line.netAmount) - net) * MINOR_UNITS[given["currency"]] <= 3, given


async def test_random_orders_are_invoiced_for_their_exact_figures(api):
    random = Random(1)
    orders = {f"SO-{n}": some_order(random, f"SO-{n}", some_terms(random, 1)) for n in range(ORDERS)}
    await set_up_parties(api, orders.values())
    await api.stock(TEA=1_000_000)
    await api.do("saveDocuments", documents=list(orders.values()))

    invoices = await records(api, await api.convert(allMatching={}), "documents.jsonl")

    assert len(invoices) == ORDERS
    for invoice in invoices:
        given = orders[invoice.lines[0].sourceDocumentNumber]
        expected = exact.figures(given)
        for name in ("netAmount", "taxAmount", "totalAmount"):
            assert Fraction(invoice[name]) == expected[name], f"{name} of {given}"
        if "taxes" not in given:
            assert _breakdown(invoice) == {r: own for r, own in exact.breakdown(given).items() if any(own)}, (
                given
            )
        _check_lines(invoice, given)
