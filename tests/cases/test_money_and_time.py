import datetime as dt
from decimal import Decimal

from tests.documents.steps import escaped, fire, preview, save_schedule, void
from tests.support.builders import COMPANY, CONSOLIDATE, SCHEDULED_INVOICING, line, order, pick
from tests.support.clock import set_clock


def nets(documents):
    return [document["netAmount"] for document in documents if document.status != "VOID"]


async def test_instalments_add_up_to_the_whole_also_after_a_void(api):
    (source,) = await api.stocked(order("SO-1", line(3, price="0.335")))
    one = [pick(source.lines.nodes[0], 1)]
    for _ in range(3):
        await api.convert(lines=one)
    invoices = await api.documents()
    assert nets(invoices) == ["0.34", "0.33", "0.34"]

    await void(api, invoices[1])
    await api.convert(lines=one)
    assert nets(await api.documents()) == ["0.34", "0.34", "0.33"]

    await void(api, invoices[0], invoices[2])
    await api.convert([source])
    assert nets(await api.documents()) == ["0.33", "0.68"]


async def test_each_instalment_has_the_price_of_its_moment(api):
    (source,) = await api.stocked(order("SO-1", line(2, price="0.335")))
    await api.convert(lines=[pick(source.lines.nodes[0], 1)])

    await api.save(order("SO-1", line(2, price="10.005")))
    await api.convert([source])

    assert nets(await api.documents()) == ["0.34", "10.00"]


async def test_money_is_rounded_half_away_from_zero_to_the_currencys_minor_unit(api):
    cases = [
        (3, "33.5", "JPY", "101"),
        (1, "1.2345", "KWD", "1.235"),
        (1, "10.55", "HUF", "10.55"),
        (1, "0.00005", "CLF", "0.0001"),
        (1, "2.665", "EUR", "2.67"),
        (1, "-2.665", "EUR", "-2.67"),
        (1, "-0.004", "EUR", "0.00"),
        ("999999999999.999999", "999999999999.999999", "USD", "999999999999999998000000.00"),
    ]
    saved = await api.save(
        *(
            order(f"SO-{n}", line(quantity, price=price, stocked=False), currency=currency)
            for n, (quantity, price, currency, _) in enumerate(cases)
        )
    )

    await api.convert(saved)

    assert nets(saved) == [net for *_, net in cases]
    assert nets(await api.documents()) == [net for *_, net in cases if not net.startswith("-")]


async def test_tax_is_rounded_once_for_each_rate(api):
    small = [line(1, price="0.05", taxPercent=rate) for rate in ("10", "10.0", "10.00")]
    mixed = [line(1, price=600, taxPercent="15"), line(1, price=-670)]
    two_rates = [line(1, price="0.05", taxPercent="10"), line(1, price="0.10", taxPercent="5")]
    saved = await api.stocked(order("SO-1", *small), order("SO-2", *mixed), order("SO-3", *two_rates))

    await api.convert(saved)

    invoices = await api.documents()
    for documents in (saved, invoices):
        assert [(d["netAmount"], d["taxAmount"], d["totalAmount"]) for d in documents] == [
            ("0.15", "0.02", "0.17"),
            ("-70.00", "90.00", "20.00"),
            ("0.15", "0.02", "0.17"),
        ]
    rates = await api.call("document", "taxByRate { percent netAmount taxAmount }", id=invoices[1].id)
    assert [list(rate.values()) for rate in rates.taxByRate] == [
        ["0", "-670.00", "0.00"],
        ["15", "600.00", "90.00"],
    ]


async def test_a_consolidated_invoice_keeps_each_lines_discount(api):
    given = [order(f"SO-{p}", line(1, price=p, discountPercent="10"), account="A") for p in (100, 200)]

    await api.convert(await api.stocked(*given), options=CONSOLIDATE)

    assert nets(await api.documents()) == ["270.00"]


async def test_consolidation_ignores_the_order_of_selection_and_the_chunk_size(api):
    await api.define(chunkSize=1)
    for company, by_hand in (("ONE", True), ("TWO", False)):
        saved = await api.stocked(
            *(order(f"SO-{n}", account=account, company=company) for n, account in enumerate("ABBAB"))
        )
        selection = {"records": saved[::-1]} if by_hand else {"allMatching": {}}

        await api.convert(**selection, options=CONSOLIDATE)

        made = [(d.account, len(d.lines.nodes)) for d in await api.documents() if d.company == company]
        assert made == [("A", 2), ("B", 3)]


async def test_an_invoice_is_dated_by_its_companys_day_of_submission(api, site, monkeypatch):
    await api.do("saveCompany", input={"code": COMPANY, "timeZone": "Europe/Istanbul"})
    await api.stock(TEA=0)
    await api.stock("BETA", TEA=10)
    east, west = await api.save(
        order("SO-1", date="2026-01-05"), order("SO-2", date="2026-01-05", company="BETA")
    )
    set_clock(monkeypatch, "2026-01-31T22:30Z")
    assert (await preview(api, [east])).documentDate == "2026-02-01"
    failing = await api.submit([east])
    await api.submit([west])

    set_clock(monkeypatch, "2026-02-03T00:30Z")
    await site.work()
    await api.stock(TEA=10)
    await api.control("retryFailedLines", failing)
    await site.work()

    assert {d.company: d.date for d in await api.documents()} == {COMPANY: "2026-02-01", "BETA": "2026-01-31"}


async def test_run_at_and_the_document_date_option_set_the_date(api):
    await api.do("saveTenant", input={"timeZone": "America/Los_Angeles"})
    first, second = await api.stocked(order("SO-1"), order("SO-2"))
    later = {"conversion": SCHEDULED_INVOICING, "runAt": "2099-02-01T03:00:00Z"}

    assert (await api.submit([first], **later)).documentDate == "2099-01-31"
    chosen = await api.submit([second], **later, options={"documentDate": "2099-03-03"})
    assert chosen.documentDate == "2099-03-03"


async def test_a_schedule_runs_once_a_day_over_both_clock_changes(api, site, monkeypatch):
    for key, days in (("spring", ("03-28", "03-29", "03-30")), ("autumn", ("10-24", "10-25", "10-26"))):
        set_clock(monkeypatch, f"2026-{days[0]}T00:00+02:00")
        await save_schedule(api, key, cron="30 2 * * *", timeZone="Europe/Berlin")
        runs = set()
        for day in days:
            for minutes in (30, 60, 90, 120):
                midnight = dt.datetime.fromisoformat(f"2026-{day}T00:00Z")
                set_clock(monkeypatch, midnight + dt.timedelta(minutes=minutes))
                await fire(site)
                runs.add((await api.call("schedule", "lastRunAt", key=key)).lastRunAt)
        await api.do("deleteSchedule", key=key)

        assert sorted(run[5:10] for run in runs if run) == list(days)


async def test_numbers_that_are_not_exact_and_text_with_a_nul_are_refused(api):
    query = "mutation($d: [DocumentInput!]!) { saveDocuments(documents: $d) { errors { code message } } }"
    wrong = ["NaN", "sNaN", "Infinity", "-Infinity", "1e999999", "1e-999999", "0.0000001", "1,5", "", "1_000"]
    documents = [
        order("SO-2", line() | {field: value})
        for field in ("quantity", "unitPrice", "discountPercent", "taxPercent")
        for value in wrong
    ]
    for text in ("a\0b", "a\ud800b"):
        documents += [order("SO-2", line() | {field: text}) for field in ("item", "description", "unit")]
        documents += [order("SO-2", attributes=given) for given in ({text: 1}, {"a": [text]})]
        documents += [
            order("SO-2") | {field: text}
            for field in ("kind", "number", "company", "branch", "currency", "account", "accountName")
        ]

    for document in documents:
        response = await escaped(api, query, d=[order("SO-1"), document])

        (error,) = response.get("errors") or response.data.saveDocuments.errors
        assert error.get("extensions", error).code == "INVALID_INPUT", document
    assert await api.documents("SalesOrder") == []
    (saved,) = await api.save(order("SO-1", line("1.500000000", price="1e2")))
    assert saved.netAmount == Decimal(150)
