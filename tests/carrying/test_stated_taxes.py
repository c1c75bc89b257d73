"""Which base a stated tax stays on, and how parts share one that is not quite its rate's."""

from tests.invoicing.steps import bill, charge, credit
from tests.rates.selling import AMERICAN, goods, item_rates, outcome, rows, sale, seller, standing, tax

# The shop has rounded each unit's 0.0475 up.
SCREWS = sale(goods("0.25", quantity=1_000), taxes=[tax("50.00", "19")])


async def test_what_rounding_has_added_is_shared_by_value(api):
    await seller(api)
    (saved,) = await api.save(SCREWS)

    await bill(api, saved, 996)
    await api.convert([saved])

    assert list(map(rows, await standing(api))) == [["19% of 249.00 = 49.80"], ["19% of 1.00 = 0.20"]]


async def test_credits_share_it_too(api):
    await seller(api)
    await api.convert(await api.save(SCREWS))
    (invoice,) = await standing(api)

    await credit(api, invoice, 4)

    assert list(map(rows, await standing(api, "CreditNote"))) == [["19% of 1.00 = 0.20"]]


async def test_two_vat_rates_are_not_taken_for_taxes_on_one_base(api):
    """Both would fit the goods alone, if shipping were untaxed."""
    await seller(api)
    await item_rates(api, TEA="7")
    taxes = [tax("1.90", "19"), tax("0.70", "7")]

    given = sale(goods(5), goods(5, "TEA"), adjustments=[charge("10")], taxes=taxes)

    invoice = await outcome(api, given)
    assert rows(invoice) == ["7% of 10.00 = 0.70", "19% of 10.00 = 1.90"]


async def test_shipping_does_not_follow_a_rate_that_only_a_discount_has(api):
    await seller(api)
    await item_rates(api, POT="19", OFF="7")

    given = sale(goods(100), goods(-50, "OFF"), adjustments=[charge("10")], taxes=[tax("17.40")])

    assert rows(await outcome(api, given)) == ["7% of -50.00 = -3.50", "19% of 110.00 = 20.90"]


async def test_a_tax_without_an_amount_keeps_its_base_whatever_would_fit_another(api):
    await seller(api, AMERICAN)
    taxes = [tax(None, "10", "State"), tax("5.00", "5", "City")]

    await api.convert(await api.save(sale(goods(100), adjustments=[charge("20")], taxes=taxes)))

    assert list(map(rows, await standing(api))) == [["10% of 120.00 = 12.00", "5% of 100.00 = 5.00"]]
