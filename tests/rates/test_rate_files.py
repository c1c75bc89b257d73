"""Importing item rates and exchange rates."""

from tests.activity.steps import newest
from tests.imports.uploading import counts, places, upload
from tests.rates.selling import seller
from tests.rates.test_company_rates import listed

OURS = [("set", "company=ACME")]


async def test_an_item_s_rows_are_told_apart_by_their_country(api):
    await seller(api)
    file = "SKU;Country;Tax percent\nTEA;;7\nTEA;Austria;10\nCUP;Germany;19 %\nTEA ;;7,0\nTEA;FR;5,5\n"

    async def imported(text):
        status, report = await upload(api, text, ("map", "item=SKU"), to="item-rates", constants=OURS)
        assert status == 200, report
        return counts(report)

    assert await imported(file) == (4, 4, 0, 0, 0)
    assert await listed(api) == [
        ("CUP", None, "19"),
        ("TEA", None, "7"),
        ("TEA", "AT", "10"),
        ("TEA", "FR", "5.5"),
    ]
    assert await imported(file.replace("5,5", "20")) == (4, 0, 1, 3, 0)
    assert await newest(api) == "Set item rate TEA in FR from 5.5% to 20% by import."


async def test_a_faulty_row_is_placed_and_an_empty_cell_removes_nothing(api):
    await seller(api)
    file = "item,country,taxPercent\nTEA,,7\nTEA,DE,19\nCUP,,\nPOT,,190\nMUG,,7\nMUG,,19\n"

    status, report = await upload(api, file, to="item-rates", constants=OURS)

    assert (status, await listed(api)) == (422, [])
    assert places(report) == [
        (3, "item", "TEA"),
        (4, "taxPercent", "CUP"),
        (5, "taxPercent", "POT"),
        (7, "taxPercent", "MUG"),
    ]
    status, refused = await upload(api, "item,country\nTEA,DE\n", to="item-rates", constants=OURS)
    assert (status, refused.errors[0].extensions.about) == (400, ["taxPercent"])


async def test_a_month_is_written_alone_or_as_one_of_its_days(api):
    await seller(api)
    months = "2026-01", "02/2026", "3.2026", "April 2026", "May-2026", "30.06.2026", "2026-07-15", "2026-13"
    file = "Month,Currency,Rate\n" + "".join(f"{month},usd,0.9{n}\n" for n, month in enumerate(months, 1))

    _, report = await upload(api, file, ("skipInvalid", "true"), to="exchange-rates", constants=OURS)

    assert [each.message for each in report.problems] == ['"2026-13" is not a month like 2026-03.']
    assert await listed(api, "exchangeRates") == [
        (f"2026-0{n}-01", "USD", f"0.9{n}") for n in range(7, 0, -1)
    ]
