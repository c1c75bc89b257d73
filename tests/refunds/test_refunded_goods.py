"""Goods that a shop has refunded are not credited again unseen."""

import pytest

from tests.imports.shops import imported, set_up
from tests.invoicing.steps import CREDITING
from tests.refunds.shop_books import every, kept
from tests.refunds.test_credit_in_one_step import give, preview, try_credit
from tests.refunds.test_shop_refunds import shopify
from tests.support.builders import codes

TOLD = "MUG on INV-000001 was already refunded with 23.80 EUR by CN-000001"


async def refunded_mug(api):
    """An invoice of 77.60, of which the shop has refunded one of two mugs."""
    await set_up(api)
    await imported(api, shopify("23.80", lines=[("MUG", 2, "23.80", 19), ("POT", 1, "30.00", 19)]))
    assert await kept(api) == {"#6": "53.80"}
    (invoice,) = await every(api, "Invoice")
    return invoice


def one_of(invoice, place):
    return [{"lineId": invoice.lines.nodes[place].id, "quantity": "1"}]


@pytest.mark.parametrize("prepaid", [False, True])
async def test_they_are_refused_in_one_step_unless_they_are_further_units(api, prepaid):
    invoice = await refunded_mug(api)
    mug = {"lines": one_of(invoice, 0), "prepaid": prepaid}

    left = await api.call(
        "creditable", "refundedLines { lineId amount creditNoteNumbers }", invoiceId=invoice.id
    )
    assert left["refundedLines"] == [
        {"lineId": invoice.lines.nodes[0].id, "amount": "23.80", "creditNoteNumbers": ["CN-000001"]}
    ]
    for refused in (await preview(api, invoice, **mug), await try_credit(api, invoice, **mug)):
        assert codes(refused.errors) == ["ALREADY_REFUNDED"]
        assert TOLD in refused.errors[0].message
        assert "raise the stock level of MUG" in refused.errors[0].message
    assert await kept(api) == {"#6": "53.80"}

    await give(api, invoice, **mug, furtherUnits=True)
    assert await kept(api) == {"#6": "30.00"}


async def test_other_goods_and_all_the_rest_need_no_word_and_a_plain_preview_tells(api):
    invoice = await refunded_mug(api)

    async def notes(**picked):
        selection = {"conversion": CREDITING, **picked}
        found = await api.call("previewConversion", "notes { code message }", selection=selection)
        return [each.message for each in found.notes if each.code == "ALREADY_REFUNDED"]

    (note,) = await notes(lines=one_of(invoice, 0))
    assert TOLD in note
    assert await notes(lines=one_of(invoice, 1)) == await notes(documentIds=[invoice.id]) == []
    await give(api, invoice, lines=one_of(invoice, 1))
    await give(api, invoice, everything=True, prepaid=True)
    assert await kept(api) == {"#6": "0.00"}
