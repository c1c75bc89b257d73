from tests.documents.steps import DELIVERING, numbers, refusal, save_codes, switch_delivering
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY, RECEIVING, order, orders
from tests.support.clock import set_clock

INVOICES = {"company": COMPANY, "kind": "Invoice"}


def invoice(number, **fields):
    return order(number, kind="Invoice", **fields)


async def test_numbers_run_per_company_and_kind(api, site):
    sales = await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", company="BETA"))
    await api.try_submit(sales)
    receiving = await api.convert(await api.save(order("PO-1", kind="PurchaseOrder")), conversion=RECEIVING)

    made = sorted((d.company, d.number) for d in await api.documents())
    assert made == [("ACME", "INV-000001"), ("ACME", "INV-000002"), ("BETA", "INV-000001")]
    assert (numbers(await api.documents("GoodsReceipt")), receiving.number) == (["GRN-000001"], "CVB-000004")
    other = await site.tenant("other")
    assert (await other.convert(await other.stocked(order("SO-1")))).number == "CVB-000001"
    assert numbers(await other.documents()) == ["INV-000001"]


async def test_a_yearly_series_counts_each_year_of_the_documents_date(api, monkeypatch):
    set_clock(monkeypatch, "2027-12-31T12:00Z")
    series = {"pattern": "{branch}/{year}/{number}", "width": 2, "firstNumber": 99, "yearlyRestart": True}
    await api.do("saveSeries", input=INVOICES | series)

    for source, year in zip(await api.stocked(*orders(3)), (2026, 2027, 2026), strict=True):
        await api.convert([source], options={"documentDate": f"{year}-12-31"})

    assert numbers(await api.documents()) == ["NORTH/2026/99", "NORTH/2026/100", "NORTH/2027/99"]
    assert (await api.call("series", "kind issued"))[-1] == {"kind": "Invoice", "issued": 3}
    for taken in ("EAST/2026/101", "NORTH/2027/100", "EAST/2030/99"):
        assert await save_codes(api, invoice(taken)) == ["DOCUMENT_LOCKED"]
    await api.save(invoice("EAST/2026/100"), invoice("NORTH/2030/98"), invoice("NORTH/2030/099"))


async def test_batches_can_have_a_series_of_their_own(api, monkeypatch):
    set_clock(monkeypatch, "2026-06-01T00:00Z")
    await api.do("saveSeries", input={"pattern": "RUN.{year}.{branch}.{number}", "width": 1})

    batch = await api.submit(await api.save(order("SO-1")))

    assert batch.number == "RUN.2026.NORTH.1"
    assert (await refusal(api, "saveSeries", input={"yearlyRestart": True})).path == ["input", "firstNumber"]


async def test_a_number_that_a_series_could_still_issue_cannot_be_saved(api):
    for number in ("INV-000001", "INV-1000000"):
        assert await save_codes(api, invoice(number)) == ["DOCUMENT_LOCKED"]
    await api.save(invoice("INV-1"), invoice("OLD-000001"), order("SO-000001"))

    await api.do("saveSeries", input=INVOICES | {"firstNumber": 501})
    await api.save(invoice("INV-000500"))
    assert await save_codes(api, invoice("INV-000501")) == ["DOCUMENT_LOCKED"]
    await api.convert(await api.stocked(order("SO-1")))
    assert numbers(await api.documents())[-1] == "INV-000501"


async def test_a_series_that_could_issue_an_existing_number_is_refused(api):
    await api.save(invoice("(A+) 0041"))
    odd = INVOICES | {"pattern": "(A+) {number}", "width": 4}

    error = await refusal(api, "saveSeries", input=odd | {"firstNumber": 41})
    assert (error.code, "start at 42" in error.message) == ("INVALID_INPUT", True)

    for source in await api.stocked(*orders(2)):
        await api.do("saveSeries", input=odd | {"firstNumber": 42})
        await api.convert([source])
    assert numbers(await api.documents()) == ["(A+) 0041", "(A+) 0042", "(A+) 0043"]


async def test_a_new_target_kind_is_numbered_past_its_saved_documents(api):
    await switch_delivering(api, active=False)
    await api.save(order("DN-000007", kind="DeliveryNote"))
    await switch_delivering(api, active=True)

    await api.convert(await api.stocked(order("SO-1")), conversion=DELIVERING)

    assert numbers(await api.documents("DeliveryNote")) == ["DN-000007", "DN-000008"]


async def test_a_series_that_cannot_work_is_refused(api):
    patterns = [
        "",
        "INV",
        "{number}{number}",
        "{number}{day}",
        "{branch}{yy}{month}{number}",
        "{{number}}",
        "{branch}{number}",
        "\0{number}",
    ]
    wrong = [{"pattern": pattern} for pattern in patterns]
    wrong += [{"width": 0}, {"width": 19}, {"firstNumber": 0}, {"yearlyRestart": True}]
    wrong += [{"nextNumber": 0}, {"yearStartMonth": 0}, {"yearStartMonth": 13}]
    wrong += [{"pattern": "{month}-{number}", "yearlyRestart": True}]
    wrong += [{"kind": "Quote"}, {"kind": None}, {"company": ""}]

    for change in wrong:
        assert (await refusal(api, "saveSeries", input=INVOICES | change)).code == "INVALID_INPUT", change
    assert await api.call("series", "pattern") == []


async def test_unused_series_are_listed_on_request_as_they_would_start(api):
    await set_company(api)
    await api.do("saveSeries", input={"company": "ACME", "kind": "Invoice", "pattern": "R{number}"})
    assert len(await api.call("series", "kind")) == 1
    listed = await api.call("series", "pattern", includeUnused=True)
    assert [each.pattern for each in listed] == [
        "CVB-{number}",
        "CN-{number}",
        "DN-{number}",
        "GRN-{number}",
        "R{number}",
    ]
