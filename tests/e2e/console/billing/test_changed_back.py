"""Pressing again, or late, when a colleague has brought things back to what the page shows."""

from playwright.async_api import expect

from tests.e2e.console.billing.test_lost_answers import answer_in_vain
from tests.e2e.console.data import fresh
from tests.invoicing.steps import set_account, set_company
from tests.support.builders import BRANCH, COMPANY

REFUSED = "This was changed after you opened it"


async def refused(console, label, way_out="Cancel", saying=REFUSED):
    await console.answer(label)
    await expect(console.dialog).to_contain_text(saying)
    await console.answer(way_out)


async def test_an_order_is_neither_revived_nor_released(console, api):
    (source,) = await api.stocked(fresh("SO-1"))
    ids = {"documentIds": [source.id]}
    await console.sign_in(api, f"documents/{source.id}")
    await api.do("cancelDocuments", **ids)
    await console.press("Hold")
    await console.shows("Cancelled sales order SO-1. Nothing more was saved")

    await console.press("Reopen")
    await api.do("reopenDocuments", **ids)
    await api.do("cancelDocuments", **ids)
    await refused(console, "Yes, reopen", "Go back")

    await api.do("reopenDocuments", **ids)
    await api.do("holdDocuments", **ids)
    await console.go("documents?kind=SalesOrder")
    await console.tick("SO-1")
    for on_hold in (False, True):
        await api.do("holdDocuments", **ids, onHold=on_hold)
    async with console.page.expect_response(lambda each: "query Documents" in (each.request.post_data or "")):
        await console.press("Release")
    await console.shows("Put sales order SO-1 on hold. Nothing more was saved")
    await console.press("Release")
    await console.shows("Released: ")


async def test_stock_books_and_numbers_keep_a_colleagues_work(console, api):
    level = {"company": COMPANY, "branch": BRANCH, "item": "TEA", "onHand": 0}
    await api.do("setStock", levels=[level])
    await console.sign_in(api, "stock")
    await console.press("Correct TEA")
    await console.field("On hand").fill("6")
    await answer_in_vain(console, "Save stock")
    await api.do("setStock", levels=[level])
    await refused(console, "Save stock")

    await console.go("month-end?from=2025-11-01&to=2025-11-30")
    await console.press("Close the period")
    await answer_in_vain(console, "Close the books")
    await api.do("reopenPeriod", company=COMPANY)
    await set_company(api, closedThrough="2025-10-31")
    await refused(console, "Close the books", "Go back")
    await set_company(api, closedThrough="2025-11-30")
    await console.page.reload()
    await console.press("Reopen the period")
    await api.do("reopenPeriod", company=COMPANY)
    await set_company(api, closedThrough="2025-11-30")
    await refused(console, "Reopen", "Go back")

    series = {"company": COMPANY, "kind": "Invoice", "pattern": "{year}/{number}", "yearlyRestart": True}
    await api.do("saveSeries", input=series | {"year": 2020, "nextNumber": 902})
    await console.go("numbering")
    await console.press(f"Another year of invoices of {COMPANY}")
    await api.do("saveSeries", input=series | {"year": 2020, "nextNumber": 950})
    await console.fill({"Year": "2020", "Next number": "920"})
    await refused(console, "Save number", saying="now goes on at 950")


async def test_a_repeated_save_undoes_no_deletion_or_edit(console, api):
    await set_account(api, "A7", name="Orchard")
    await console.sign_in(api, "schedules")
    await console.press("New schedule")
    await answer_in_vain(console, "Save")
    (made,) = (await api.call("schedules", "nodes { key }")).nodes
    await api.do("deleteSchedule", key=made.key)
    await refused(console, "Save")
    assert (await api.call("schedules", "nodes { key }")).nodes == []

    await console.go("accounts")
    await console.press("Edit A7")
    await console.field("Name").fill("Orchard Deli")
    await answer_in_vain(console, "Save account")
    await set_account(api, "A7", name="Orchard")
    await refused(console, "Save account")
