"""The engine against an independent calculation."""

from fractions import Fraction
from random import Random

import pytest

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
        elif not exact.has_sales_taxes(
            given
        ):  # it may carry the roundings of the other lines and the adjustments
            net = amount * Fraction(100, 100 + exact.rate_of(given_line, given)[0])
            assert abs(Fraction(line.netAmount) - net) * MINOR_UNITS[given["currency"]] <= 3, given


def _check_breakdown(invoice, given):
    if exact.has_one_amount_for_all_rates(given):
        taxed = {
            rate: net + tax * given["pricesIncludeTax"] for rate, (net, tax) in _breakdown(invoice).items()
        }
        expected = exact.amounts_by_rate(given)
        assert all(taxed.get(rate, 0) == expected[rate] for rate in {*taxed, *expected}), given
    elif not exact.has_sales_taxes(given):
        assert _breakdown(invoice) == {r: own for r, own in exact.breakdown(given).items() if any(own)}, given


@pytest.mark.parametrize("is_vat_seller", [False, True], ids=["sales taxes", "VAT"])
async def test_random_orders_are_invoiced_for_their_exact_figures(api, is_vat_seller):
    random, seller = Random(1), {"is_vat_seller": is_vat_seller}
    orders = {
        f"SO-{n}": some_order(random, f"SO-{n}", some_terms(random, 1, **seller), **seller)
        for n in range(ORDERS)
    }
    await set_up_parties(api, orders.values(), **seller)
    await api.define(checksStock=False)
    await api.do("saveDocuments", documents=list(orders.values()))

    batch = await api.convert(allMatching={})

    invoices = await records(api, batch, "documents.jsonl")
    assert len(invoices) == ORDERS, batch.problems
    for invoice in invoices:
        given = orders[invoice.lines[0].sourceDocumentNumber]
        expected = exact.figures(given)
        for name in ("netAmount", "taxAmount", "totalAmount"):
            assert Fraction(invoice[name]) == expected[name], f"{name} of {given}"
        payable = expected["totalAmount"] + expected["roundingAmount"]
        due = 0 if given["prepaid"] else payable - exact.number(given, "paidAmount", 0)
        assert Fraction(invoice["dueAmount"]) == due, given
        _check_breakdown(invoice, given)
        _check_lines(invoice, given)
