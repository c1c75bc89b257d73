"""A period's figures, on worked values."""

from tests.books.steps import MARCH, invoice_on, summary, table
from tests.documents.steps import void
from tests.invoicing.steps import credit
from tests.speed.meter import rows_read
from tests.support.builders import ONLY_NORTH, RECEIVING, line, order, orders


async def test_it_is_invoices_less_credit_notes_without_void_ones(api):
    await invoice_on(api, "2026-02-28", order("FEB", date="2026-02-01"))
    await invoice_on(api, "2026-04-01", order("APRIL"))
    *_, mixed, voided = await invoice_on(
        api, "2026-03-02", order("A", line(10, taxPercent="20.0"), line(1, price=100)), order("B")
    )
    shop = order("C", line(1, price="10.01", taxPercent="20"), statedTotal="12.00", prepaid=True)
    await invoice_on(api, "2026-03-31", shop, order("D", line(3, price=500), currency="JPY"))
    await void(api, voided)
    await credit(api, mixed, 4, documentDate="2026-03-10")

    pounds, yen = await summary(api)

    assert [list(day.values()) for day in pounds.pop("days")] == [
        ["2026-03-02", 1, 0, "120.00", "4.00", "124.00", "0.00", "0.00", "124.00"],
        ["2026-03-10", 0, 1, "-8.00", "-1.60", "-9.60", "0.00", "0.00", "-9.60"],
        ["2026-03-31", 1, 0, "10.01", "2.00", "12.01", "-0.01", "12.00", "0.00"],
    ]
    assert [list(row.values()) for row in pounds.pop("taxByRate")] == [
        ["ZERO_RATED", None, "0", "100.00", "0.00"],
        ["STANDARD", None, "20", "22.01", "4.40"],
    ]
    assert [*pounds.values()] == ["GBP", 2, 1, "122.01", "4.40", "126.41", "-0.01", "12.00", "114.40"]
    assert (yen.currency, yen["totalAmount"], yen["prepaidAmount"]) == ("JPY", "1500", "0")


async def test_a_saved_invoice_counts_unless_it_is_a_draft_or_cancelled(api):
    statuses = "CONFIRMED", "ON_HOLD", "CLOSED", "DRAFT", "CANCELLED"
    await api.save(*(order(each, line(1, price=100), kind="Invoice", status=each) for each in statuses))

    (own,) = await summary(api)

    assert (own.invoices, own.totalAmount) == (3, 300)
    assert {row.number for row in await table(api, "journal.csv")} == set(statuses[:3])
    assert {row.number for row in await table(api, "documents.csv")} == set(statuses[:3])
    every = await table(api, "documents.csv", includeVoid="true")
    assert [row.signedTotalAmount for row in every] == [100, 100, 100, 0, 0]


async def test_a_net_with_several_taxes_counts_once(api):
    taxes = [{"name": "GST", "percent": "5"}, {"name": "PST", "percent": "7"}]
    await invoice_on(api, "2026-03-02", order("A", line(1, price="38.48"), taxes=taxes))

    (own,) = await summary(api)

    assert (own.invoices, own["netAmount"], own["totalAmount"]) == (1, "38.48", "43.09")
    assert [(row.name, row["taxAmount"]) for row in own.taxByRate] == [("GST", "1.92"), ("PST", "2.69")]


async def test_it_holds_only_what_the_caller_may_see(api, site):
    for number, place in enumerate([{}, {"branch": "SOUTH"}, {"company": "RIVAL"}]):
        await invoice_on(api, "2026-03-02", order(f"SO-{number}", **place))
    clerk = await site.user(api, "VIEWER", scopes=ONLY_NORTH)

    assert [(await summary(each))[0].invoices for each in (api, clerk)] == [2, 1]
    assert await summary(clerk, company="RIVAL") == await summary(api, company="NONE") == []
    assert await summary(await site.user(api, conversions=[RECEIVING])) == []
    assert await summary(await site.tenant("other")) == []


async def test_a_period_that_cannot_be_meant_is_refused(api):
    await api.save(order("A"))
    for wrong, words in (
        ({"dateTo": "2026-02-28"}, "ends on 2026-02-28, before it begins on 2026-03-01"),
        ({"company": "acme"}, 'differs from "ACME" only in case'),
    ):
        code, message = await api.error_of("salesSummary", "currency", **MARCH | wrong)
        assert (code, words in message) == ("INVALID_INPUT", True), message


async def test_it_reads_no_other_month_or_tenant(api, site):
    await invoice_on(api, "2026-03-02", order("OURS"))
    await invoice_on(api, "2026-04-01", *orders(150))
    await invoice_on(await site.tenant("other"), "2026-03-02", *orders(150))

    with rows_read() as counts:
        assert (await summary(api))[0].invoices == 1

    assert max(count for count, _ in counts) < 20
