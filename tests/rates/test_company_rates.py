"""Keeping a company's item rates and exchange rates."""

import asyncio

from tests.activity.steps import newest, summaries
from tests.invoicing.steps import previewed, set_company
from tests.rates.selling import goods, item_rates, outcome, rows, sale, seller
from tests.speed.meter import rows_read
from tests.support.builders import COMPANY, ONLY_NORTH, RECEIVING, codes


def of_item(item="TEA", percent="7", **fields):
    return {"company": COMPANY, "item": item, "taxPercent": percent, **fields}


def of_month(currency="USD", month="2026-03-01", rate="0.9137", **fields):
    return {"company": COMPANY, "currency": currency, "month": month, "rate": rate, **fields}


async def listed(api, field="itemRates", **arguments):
    shown = "item country taxPercent" if field == "itemRates" else "month currency rate"
    found = await api.call(field, f"nodes {{ {shown} }}", **{"company": COMPANY} | arguments)
    return [tuple(each.values()) for each in found.nodes]


async def test_an_item_has_one_rate_in_each_country_and_null_removes_it(api):
    await seller(api)
    await api.do(
        "saveItemRates", rates=[of_item("TEA\xa0", country="de"), of_item(percent="10", country="AT")]
    )
    assert await listed(api) == [("TEA", None, "7"), ("TEA", "AT", "10")]
    assert await newest(api) == "Set 2 item rates: TEA to 7% and TEA in AT to 10%."

    await item_rates(api, TEA=0)
    assert await newest(api) == "Set item rate TEA from 7% to 0%."
    assert rows(await outcome(api, sale(goods(100, "TEA")))) == ["0% of 100.00 = 0.00"]

    await item_rates(api, "DE", TEA=None, UNKNOWN=None)
    assert await newest(api) == "Removed item rate TEA."
    assert await listed(api) == [("TEA", "AT", "10")]
    assert rows(await outcome(api, sale(goods(100, "TEA"), number="SO-2"))) == ["19% of 100.00 = 19.00"]


async def test_a_rate_from_before_the_company_had_its_country_gives_way(api):
    saved = await api.do("saveItemRates", "newPlaces { company }", rates=[of_item(country="DE")])
    assert saved.newPlaces == [{"company": COMPANY}]
    await seller(api)

    await item_rates(api, TEA=19)

    assert await listed(api) == [("TEA", None, "19")]
    assert await newest(api) == "Set item rate TEA from 7% to 19%."


async def test_an_invoice_takes_the_exchange_rate_of_its_month(api):
    await seller(api)
    months = [of_month("usd", "2026-03-17"), of_month(month="2026-04-01", rate="0.5"), of_month("CHF")]
    await api.do("saveExchangeRates", rates=months)
    await api.do("saveExchangeRates", rates=[of_month("CHF", rate=None)])
    assert await listed(api, "exchangeRates") == [
        ("2026-04-01", "USD", "0.5"),
        ("2026-03-01", "USD", "0.9137"),
    ]
    assert await newest(api) == "Removed exchange rate CHF in 2026-03."

    await api.convert(
        await api.save(sale(goods(100), currency="USD")), options={"documentDate": "2026-03-31"}
    )

    invoices = await api.call("documents", "nodes { exchangeRate companyTaxAmount }", kind="Invoice")
    assert invoices.nodes == [{"exchangeRate": "0.9137", "companyTaxAmount": "17.36"}]


async def test_a_faulty_rate_refuses_the_call_and_is_named(api):
    await seller(api)
    for field, sound, wrong in (
        (
            "saveItemRates",
            of_item(),
            {
                "taxPercent": of_item("A", "101"),
                "country": of_item("B", country="Atlantis"),
                "item": of_item(" TEA", country="DE"),
                "company": of_item(company="acme"),
            },
        ),
        (
            "saveExchangeRates",
            of_month(),
            {
                "rate": of_month("CHF", rate="0"),
                "currency": of_month("EUR"),
                "month": of_month(month="0001-01-01"),
            },
        ),
    ):
        errors = (await api.call(field, rates=[sound, *wrong.values()])).errors
        assert [each.path for each in errors] == [["rates", str(n), name] for n, name in enumerate(wrong, 1)]
        assert set(codes(errors)) == {"INVALID_INPUT"}
    (twice,) = (await api.call("saveExchangeRates", rates=[of_month(), of_month(month="2026-03-31")])).errors
    assert twice.message == "The rate of USD in 2026-03 is given twice."
    assert await listed(api) == await listed(api, "exchangeRates") == []


async def test_rates_need_the_whole_company(api, site):
    await set_company(api, addBranches=["NORTH"])
    await item_rates(api, TEA=7)
    clerk = await site.user(api, name="clerk", scopes=[{"company": COMPANY}])
    await item_rates(clerk, CUP=19)
    assert await listed(clerk, search="u") == [("CUP", None, "19")]

    for name, limit in (("north", {"scopes": ONLY_NORTH}), ("buyer", {"conversions": [RECEIVING]})):
        limited = await site.user(api, name=name, **limit)
        assert codes((await limited.call("saveItemRates", rates=[of_item()])).errors) == ["FORBIDDEN"]
        assert await listed(limited) == []
        assert not [each for each in await summaries(limited) if "item rate" in each]


async def test_a_page_and_a_save_read_only_their_own_rates(api):
    await api.do("saveItemRates", rates=[of_item("A", country="AT")])
    await item_rates(api, A=None)  # so that the statements are planned while the table is small
    await item_rates(api, **{f"I{n:03}": 7 for n in range(300)})
    first = await api.call("itemRates", "totalCount pageInfo { endCursor }", company=COMPANY, first=200)

    with rows_read() as counts:
        page = await listed(api, first=2, after=first.pageInfo.endCursor)
        await item_rates(api, I001=19, I002=None, I003=None)

    assert (first.totalCount, page) == (301, [("I199", None, "7"), ("I200", None, "7")])
    assert max(count for count, _ in counts) < 20


async def test_saves_at_once_tell_the_change_once(api):
    await seller(api)
    await asyncio.gather(*(item_rates(api, TEA=7) for _ in range(4)))
    assert [each for each in await summaries(api) if "item rate" in each] == ["Set item rate TEA to 7%."]


async def test_a_preview_holds_only_while_the_rates_are_the_same(api):
    await seller(api)
    await item_rates(api, TEA=7)
    saved = await api.save(sale(goods(100, "TEA")))
    stale = (await previewed(api, saved)).token
    await item_rates(api, TEA=19)
    assert codes((await api.try_submit(saved, previewToken=stale)).errors) == ["SELECTION_CHANGED"]

    fresh = (await previewed(api, saved)).token
    await item_rates(api, TEA=19)
    await api.do("saveItemRates", rates=[of_item(percent=None, company="OTHER")])
    assert (await api.convert(saved, previewToken=fresh)).succeededLines == 1


async def test_a_company_is_deleted_only_with_its_rates(api):
    await set_company(api, addBranches=["NORTH"])
    await item_rates(api, TEA=7)
    await api.do("saveExchangeRates", rates=[of_month()])
    await api.do("deleteBranch", company=COMPANY, branch="NORTH")

    (error,) = (await api.call("deleteCompany", company=COMPANY)).errors
    assert "has item rates and exchange rates" in error.message
    await api.do("deleteCompany", company=COMPANY, withContents=True)

    await set_company(api)
    assert await listed(api) == await listed(api, "exchangeRates") == []
