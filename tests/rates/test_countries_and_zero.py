"""Which country's tax a sale bears, and what it means when it bears none."""

from tests.invoicing.steps import charge, credit, set_account
from tests.rates.selling import (
    AMERICAN,
    FRENCH_BUSINESS,
    goods,
    item_rates,
    outcome,
    rows,
    sale,
    seller,
    standing,
    tax,
)


async def billed(api, orders):
    await api.convert(await api.save(*(given | {"number": name} for name, given in orders.items())))
    return {each.sourceNumber: each for each in await standing(api)}


async def test_a_line_without_a_rate_takes_its_items(api):
    await seller(api)
    await item_rates(api, TEA=7)

    invoice = await outcome(api, sale(goods(100), goods(100, "TEA"), adjustments=[charge("10")]))

    assert rows(invoice) == ["7% of 105.00 = 7.35", "19% of 105.00 = 19.95"]
    assert {invoice.taxCountry, *(row.country for row in invoice.taxByRate)} == {"DE"}


async def test_a_distance_sale_waits_for_the_companys_choice(api):
    await seller(api)
    await item_rates(api, TEA=7)
    pot, tea = (sale(goods(100, item), number=item, shipToCountry="AT") for item in ("POT", "TEA"))
    assert "consumer in AT" in await outcome(api, pot)

    await seller(api, taxesAtDestination=True)
    invoice = await outcome(api, pot)
    assert (invoice.taxCountry, rows(invoice)) == ("AT", ["20% of 100.00 = 20.00"])
    assert "item rate in AT for TEA" in await outcome(api, tea)
    await item_rates(api, "AT", TEA=10)
    assert rows(await outcome(api, tea)) == ["10% of 100.00 = 10.00"]

    await seller(api, taxesAtDestination=False)
    invoice = await outcome(api, pot | {"number": "SO-3"})
    assert (invoice.taxCountry, rows(invoice)) == ("DE", ["19% of 100.00 = 19.00"])


async def test_a_stated_rate_tells_its_country(api):
    await seller(api)
    orders = {
        "DE: only legal at home": sale(goods(100), shipToCountry="FR", taxes=[tax("19")]),
        "FR: not legal at home": sale(goods(100), shipToCountry="FR", taxes=[tax("20")]),
        "FR: a line's own": sale(goods(100, taxPercent="5.5"), accountCountry="FR"),
        "DE: legal in both": sale(goods(100), shipToCountry="CY", taxes=[tax("19", "19")]),
        "CY: named": sale(goods(100), shipToCountry="CY", taxes=[tax("19", "19", "CY VAT")]),
        "FR: Monaco": sale(goods(100), shipToCountry="MC", taxes=[tax("20")]),
        "AT: given": sale(goods(100), taxCountry="AT"),
        "DE: a business": sale(goods(100), **FRENCH_BUSINESS),
        "US: registered there": sale(goods(100), shipToCountry="US", taxes=[tax("4", "4", "NY")]),
    }

    countries = {name: each.taxCountry for name, each in (await billed(api, orders)).items()}

    assert countries == {name: name[:2] for name in orders}


async def test_a_tax_named_after_a_country_outside_the_area_is_that_countrys(api):
    await seller(api, {"country": "FR", "taxId": "FR40303265045"})
    given = sale(goods(100), shipToCountry="GB", taxes=[tax("20", "20", "GB VAT")])

    assert (await outcome(api, given)).taxCountry == "GB"


async def test_services_merge_with_no_goods(api):
    await seller(api)
    given = [
        sale(goods(10), number=f"SO-{each}", account="A", needsShipping=each) for each in (False, True, None)
    ]

    await api.convert(await api.save(*given), options={"consolidate": True})

    assert [each.sourceNumber for each in await standing(api)] == ["SO-False", None]


async def test_an_untaxed_shop_order_says_why(api):
    await seller(api)
    await set_account(api, name="School", country="CH", taxCategory="EXEMPT")
    untaxed = {"statedTotal": "100"}
    orders = {
        "EXPORT": sale(goods(100), shipToCountry="CH", **untaxed),
        "EXPORT by eBay": sale(goods(100), shipToCountry="US", marketplace="eBay"),
        "OUT_OF_SCOPE": sale(goods(100), accountCountry="US", needsShipping=False, taxes=[tax("0")]),
        "INTRA_COMMUNITY": sale(goods(100), **FRENCH_BUSINESS, **untaxed),
        "REVERSE_CHARGE": sale(goods(100), needsShipping=False, **FRENCH_BUSINESS, **untaxed),
        "EXEMPT": sale(goods(100), account="A", accountName=None, **untaxed),
        "ZERO_RATED": sale(goods(100), **untaxed),
    }

    made = await billed(api, orders)

    found = {name: [(row.category, row.taxAmount) for row in each.taxByRate] for name, each in made.items()}
    assert found == {name: [(name.split()[0], 0)] for name in orders}


async def test_a_marketplaces_zero_is_not_stated(api):
    await seller(api, {"country": "GB", "taxId": "GB980780684", "defaultTaxPercent": "20"})
    sold = sale(goods(24), currency="GBP", marketplace="eBay")
    orders = {"empty": sold, "zero": sold | {"taxes": [tax("0")]}, "total": sold | {"statedTotal": "24"}}

    made = await billed(api, orders)

    assert [rows(made[name]) for name in orders] == [["20% of 20.00 = 4.00"]] * 3


async def test_an_untaxed_business_order_needs_the_vat_id(api):
    await seller(api, taxesAtDestination=False)
    given = sale(goods(100), marketplace="Amazon", isBusinessOrder=True, shipToCountry="FR", taxes=[tax("0")])

    assert "the buyer's VAT id" in await outcome(api, given)
    assert (await outcome(api, given | FRENCH_BUSINESS)).taxCategory == "INTRA_COMMUNITY"


async def test_an_intra_community_supply_needs_ids_of_two_states(site, api):
    await seller(api)
    supply = sale(goods(100), taxCategory="INTRA_COMMUNITY")
    for vat_id in ("DE811569869", "12-3456789", "none", "FR40303265046"):
        message = await outcome(api, supply | {"number": vat_id, "accountTaxId": vat_id})
        assert "two different EU states" in message and vat_id in message

    invoice = await outcome(api, supply | {"accountTaxId": "XI980780684"})
    await site.sql("update documents set buyer = '{\"tax_id\": \"none\"}' where kind = 'Invoice'")
    await credit(api, invoice)
    assert len(await standing(api, "CreditNote")) == 1


async def test_a_marketplace_collects_its_own_tax(api):
    await seller(api, AMERICAN)
    sold = {"currency": "USD", "adjustments": [charge("30")], "taxes": [tax("1.60", "8", "Tax")]}
    at_home = await outcome(api, sale(goods(20), marketplace="eBay", **sold))
    await seller(api)
    abroad = sale(goods(100), number="SO-2", marketplace="Etsy", shipToCountry="GB", taxes=[tax("20")])
    abroad = await outcome(api, abroad)

    assert rows(at_home) == ["0% of 30.00 = 0.00", "8% of 20.00 = 1.60"]
    assert [row.collectedBy for row in at_home.taxByRate] == [None, "eBay"]
    assert rows(abroad) == ["20% of 100.00 = 20.00"]
    assert [(row.collectedBy, row.country) for row in abroad.taxByRate] == [("Etsy", "GB")]


async def test_a_small_business_says_why_it_charges_no_vat(api):
    reason = "Kleinunternehmer nach § 19 UStG"
    await seller(api, vatExemptReason=reason)
    orders = {
        "plain": sale(goods(24), adjustments=[charge("5")], shipToCountry="AT"),
        "sold on eBay": sale(goods(29), marketplace="eBay", taxes=[tax("0")]),
    }

    made = await billed(api, orders)

    found = [(e.totalAmount, e.taxExemptionReason, [r.category for r in e.taxByRate]) for e in made.values()]
    assert found == [(29, reason, ["EXEMPT"])] * 2


async def test_an_accounts_category_holds_only_where_the_goods_go(api):
    await seller(api)
    await set_account(api, "CH", name="Muster AG", country="CH", taxCategory="EXPORT")
    await set_account(api, "FR", name="Exemple", taxId="FR40303265045", taxCategory="INTRA_COMMUNITY")

    def shipped(account, to, **fields):
        return sale(
            goods(100), number=account + to, account=account, accountName=None, shipToCountry=to, **fields
        )

    for account, country in (("CH", "DE"), ("CH", "AT"), ("FR", "DE"), ("FR", "US")):
        assert f"shipped to {country}" in await outcome(api, shipped(account, country))
    assert rows(await outcome(api, shipped("CH", "DE", taxCategory="STANDARD"))) == ["19% of 100.00 = 19.00"]
    assert (await outcome(api, shipped("FR", "BE"))).taxCategory == "INTRA_COMMUNITY"


async def test_an_accounts_category_for_goods_becomes_that_for_services(api):
    await seller(api)
    await set_account(api, "CH", name="Muster AG", country="CH", taxCategory="EXPORT")
    await set_account(api, "FR", name="Exemple", taxId="FR40303265045", taxCategory="INTRA_COMMUNITY")
    service = sale(goods(100), accountName=None, needsShipping=False)

    made = await billed(api, {code: service | {"account": code} for code in ("CH", "FR")})

    assert [made[code].taxCategory for code in ("CH", "FR")] == ["OUT_OF_SCOPE", "REVERSE_CHARGE"]


async def test_an_orders_own_category_must_go_with_where_it_is_shipped(api):
    await seller(api)

    def shipped(category, to):
        return sale(goods(1), number=category + to, taxCategory=category, shipToCountry=to, **FRENCH_BUSINESS)

    for category, country in (("EXPORT", "DE"), ("INTRA_COMMUNITY", "CH"), ("INTRA_COMMUNITY", "DE")):
        assert f"it is {category} and it is shipped to {country}" in await outcome(
            api, shipped(category, country)
        )
    assert (await outcome(api, shipped("EXPORT", "NL"))).taxCategory == "EXPORT"


async def test_a_taxs_name_can_keep_it_at_home_but_not_take_it_abroad_against_the_choice(api):
    for chosen, named in ((True, "DE"), (False, "CY")):
        await seller(api, taxesAtDestination=chosen)
        given = sale(goods(100), number=named, shipToCountry="CY", taxes=[tax("19", "19", f"{named} VAT")])

        assert (await outcome(api, given)).taxCountry == "DE"


async def test_another_countrys_rate_is_that_of_the_day_of_delivery(api):
    await seller(api, taxesAtDestination=True)
    ordered = sale(goods(100), shipToCountry="EE", date="2025-06-25")
    later = ordered | {"deliveryDate": "2025-07-10"}
    orders = {
        "24 delivered later": later,
        "24 on the invoice's day": ordered,
        "22 delivered before": ordered | {"deliveryDate": "2025-06-30"},
        "22 prepaid": later | {"prepaid": True},
        "22 stated": later | {"taxes": [tax("22")]},
    }

    made = await billed(api, orders)

    assert {name: each.taxByRate[0].percent for name, each in made.items()} == {x: x[:2] for x in orders}
