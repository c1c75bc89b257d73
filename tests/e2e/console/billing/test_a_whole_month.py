"""From an empty tenant to a closed month, in the console alone."""

import csv
import io

from playwright.async_api import expect

from tests.e2e.console.billing.steps import an_order, explains, invoiced
from tests.e2e.console.data import days_ago
from tests.postings.steps import post
from tests.support.builders import COMPANY

SALES = """\
InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID
9001,T1,Green tea,6,2025-03-03 08:26:00,2.50,17
9001,R2,Rice,4,2025-03-03 08:26:00,1.25,17
9002,T1,Green tea,12,2025-03-04 09:10:00,2.50,18
C9003,T1,Green tea,-2,2025-03-05 10:00:00,2.50,17
"""
COLUMNS = {
    "Number": "InvoiceNo",
    "Date": "InvoiceDate",
    "Item": "StockCode",
    "Account": "CustomerID",
}


async def set_up(console):
    await console.follow("Set up your company and make a first invoice")
    await console.follow("Add your company")
    details = {"Legal name": "Acme Ltd", "Code": COMPANY, "Street address": "1 Quay Road", "Currency": "GBP"}
    await console.fill(details | {"VAT id or tax number": "GB980780684", "Default tax rate, %": "20"})
    await console.press("Save company", "Invoice without stock")
    await console.answer("Stop checking stock")
    await expect(console.page.locator("[aria-current=step] h2")).to_have_text("Orders")


async def import_sales(console, text):
    await console.follow("Import orders")
    await console.upload(text)
    for field, column in COLUMNS.items():
        await console.field(f"Column for {field}").select_option(column)
    await console.press("Import documents")
    await console.shows("is imported")


async def convert_what_is_left(console, site, month_end, task, day):
    await console.go(month_end)
    await console.follow(task)
    await console.page.locator("thead input[type=checkbox]").check()
    await console.field("Document date").fill(day)
    await expect(console.totals).to_contain_text(f" {day[:4]}")
    await console.page.locator(".selection-bar .primary").click()
    await console.answer("Close")
    await site.work()


async def test_a_clerk_goes_from_nothing_to_a_closed_month(console, site, api):
    await console.sign_in(api)
    await set_up(console)
    await import_sales(console, SALES)
    await console.go("setup")
    await console.shows("The order 9002 has no buyer's name")
    march = "month-end?from=2025-03-01&to=2025-03-31"
    for task in ("2 sales orders not invoiced in full", "1 sales return not credited in full"):
        await convert_what_is_left(console, site, march, task, "2025-03-31")

    await console.go(march)
    await console.shows_facts({"Net": "£45.00", "Tax": "£9.00", "Invoices": 2, "Credit notes": 1})
    await expect(console.row("Standard 20%")).to_contain_text("£9.00")
    await expect(console.page.get_by_role("img", name="The highest is 31 Mar 2025: £45.00")).to_be_visible()
    name, journal = await console.downloaded(console.press("Journal as CSV"))
    rows = list(csv.DictReader(io.StringIO(journal.decode("utf-8-sig"))))
    assert name == "ACME-2025-03-01-2025-03-31-journal.csv"
    assert sum(float(row["credit"] or 0) for row in rows) == 66

    await console.press("Close the period")
    await expect(console.dialog).to_contain_text("2 invoices not sent")
    await console.answer("Close the books")
    await expect(console.status).to_have_text("Closed")
    await expect(console.button("Reopen the period")).to_be_focused()
    await console.follow("2 invoices not sent")
    await console.follow("INV-000001")
    await expect(console.button("Credit")).to_be_visible()
    await explains(console, "Void", "lies in a closed period")
    await console.follow("Month end")
    await console.shows("April 2025", "The books are closed through 31 Mar 2025")


async def test_month_end_lists_what_is_unposted_and_only_an_admin_closes(console, site, api):
    first, _ = await invoiced(api, an_order(), an_order("SO-2"))
    await post(api, first, system="Ledger")
    await console.sign_in(await site.user(api), f"month-end?from={days_ago(1)}&to={days_ago(-1)}")
    await console.shows("Only an admin closes")
    await expect(console.button("Close the period")).to_have_count(0)
    await console.follow("1 invoice not posted to Ledger")
    await expect(console.rows.get_by_role("link")).to_have_text(["INV-000002"])


async def test_an_order_on_hold_since_an_earlier_month_is_still_to_do(console, api):
    await api.save(an_order(date="2025-01-10", status="ON_HOLD"))
    await console.sign_in(api, "month-end?from=2025-03-01&to=2025-03-31")
    await console.follow("1 sales order on hold")
    await expect(console.rows.get_by_role("link")).to_have_text(["SO-1"])
