"""Editing an order whose shop has stated its tax and total."""

from decimal import Decimal

import pytest

from tests.activity.steps import entries
from tests.imports.shops import BERLIN, CASES, billed, case, imported, set_up
from tests.imports.uploading import PLACE, upload
from tests.rates.selling import AMERICAN
from tests.refunds.entering import enter, opened, places, preview, with_line
from tests.support.builders import line, order

SHOPS = ("amazon", "ebay", "etsy", "odoo", "shopify", "woo")


@pytest.mark.parametrize("seller", [BERLIN, AMERICAN], ids=["VAT", "sales tax"])
async def test_every_shops_order_saves_unchanged_and_bills_the_same_by_its_rates(api, seller):
    await set_up(api, seller)
    for n, path in enumerate(sorted(each for each in CASES.iterdir() if each.name.startswith(SHOPS))):
        await upload(api, path.read_bytes(), ("numberPrefix", f"{n}-"), constants=PLACE)
    orders, log, by_rates = await api.documents("SalesOrder"), await entries(api), 0

    for saved in orders:
        seen, plain = (await opened(api, saved)).values()
        assert (await enter(api, seen, expected=seen)).errors == [], saved.number
        if plain:
            stated, worked_out = [(await preview(api, each, expected=seen)).targets for each in (seen, plain)]
            assert len(stated) == len(worked_out), saved.number
            for one, other in zip(stated, worked_out, strict=True):
                assert abs(one.taxAmount - other.taxAmount) <= Decimal("0.01"), saved.number
                assert [t.category for t in one.taxByRate] == [t.category for t in other.taxByRate]
                by_rates += 1

    assert await entries(api) == log
    assert len(orders) >= 25 and by_rates >= 15


async def test_a_stated_total_that_no_longer_fits_gives_way_to_the_rates_that_it_proved(api):
    await set_up(api)
    await imported(api, case("shopify-two-rates.csv"))
    seen, plain = (await opened(api, *await api.documents("SalesOrder"))).values()
    reduced = [Decimal(each["taxPercent"]) for each in plain.lines].index(7)

    def doubled(given):
        return with_line(given, reduced, quantity=str(2 * given.lines[reduced].quantity), amount=None)

    refused = await enter(api, doubled(seen), expected=seen)
    assert [error.code for error in refused.errors] == ["TOTAL_MISMATCH"]
    assert (await enter(api, doubled(plain), expected=seen)).errors == []
    await imported(api, case("shopify-two-rates.csv"))

    (invoice,) = (await billed(api)).values()
    assert (invoice.totalAmount, invoice.taxAmount) == (333, 33)


async def test_a_stated_tax_is_not_kept_for_other_lines_unless_a_total_vouches_for_it(api):
    await set_up(api, AMERICAN)
    (saved,) = await api.save(
        order("SO-1", line(), currency="USD", taxes=[{"name": "Tax", "amount": "1.63"}])
    )
    seen, plain = (await opened(api, saved)).values()
    more = with_line(seen, 0, quantity="20")

    async def errors(given):
        return places((await preview(api, given, expected=seen)).errors)

    assert plain is None
    assert await errors(more) == [("TOTAL_MISMATCH", "input/taxes/0/amount")]
    assert await errors(more | {"taxes": [{"name": "Tax", "amount": "3.26"}]}) == []
    assert await errors(more | {"statedTotal": "41.63"}) == []
    assert await errors(seen | {"note": "Ring first"}) == []
