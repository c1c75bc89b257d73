"""A walk through the console's main views."""

from playwright.async_api import expect

from tests.e2e.console.data import AWKWARD, SOUTH, fresh, fresh_orders, upload_and_map
from tests.support.builders import INVOICING, PRINTING, SCHEDULED_INVOICING, condition, line


async def tour(console, site, api):
    """Yields the name of each view once it is on the screen."""
    details = {"accountName": "Orchard Deli", "account": "A7", "attributes": {"route": "Coast"}}
    await api.stocked(
        *fresh_orders(6, line(12, description="Green tea"), line(3, "RICE", "14.80"), **details),
        fresh("SO-7", line(description=AWKWARD), accountName=AWKWARD, attributes={"route": AWKWARD}, **SOUTH),
    )
    short = await api.save(*fresh_orders(2, line(), line(5, "HONEY"), first=8, **details))
    await api.define(SCHEDULED_INVOICING, filterRules=[condition("attributes.route", "IN", "Coast")])
    await api.convert(short[:1], label=AWKWARD)

    await console.page.goto(console.url)
    await console.shows("API key or token")
    yield "sign-in"
    await console.field("API key or token").fill(api.key)
    await console.press("Sign in")
    for part in (_converting, _following, _scheduling, _importing, _setting_up):
        async for name in part(console, site):
            yield name


async def _converting(console, site):
    await console.tick("SO-1", "SO-9")
    await console.shows("short of stock", AWKWARD)
    yield "orders"
    await console.tab("Order lines")
    await console.field("Available on SO-1 line 1").fill("5")
    await expect(console.totals).to_contain_text("23 units")
    yield "order-lines"
    await console.press("+ Add filter", "Route")
    yield "filter-values"
    await console.answer("Cancel")
    await console.press("Invoice 4 lines")
    await console.shows("Lines queued")
    yield "receipt"
    await console.answer("Close")
    await console.go(f"convert/{INVOICING}?date=LAST_MONTH")
    yield "nothing-matches"
    await console.go(f"convert/{PRINTING}")
    await console.tick("INV-000001")
    await console.press("Print 1 invoice")
    await console.shows("Print preview")
    yield "print"


async def _following(console, site):
    await console.go("runs")
    yield "runs"
    await site.work()
    await console.follow("CVB-000002")
    await console.shows("No stock: 1 line")
    yield "batch"
    await console.tab("Details")
    yield "batch-details"
    await console.tab("Documents")
    yield "batch-documents"
    await console.follow("INV-000002")
    await console.shows("Made by")
    yield "document"
    await console.follow("CVB-000002")
    await console.follow("SO-9 line 2")
    await console.shows("Attempts and timeline")
    yield "line"
    await console.go("jobs")
    yield "jobs"
    await console.go("batches/0")
    yield "not-found"


async def _scheduling(console, site):
    await console.go(f"convert/{SCHEDULED_INVOICING}")
    await console.press("Schedule orders")
    await console.field("Schedule").select_option("custom")
    await console.field("Repeats").select_option("week")
    await console.shows("Next runs", "A run now would take")
    yield "schedule-dialog"
    await console.answer("Confirm")
    await console.shows("Never")
    yield "schedules"


async def _importing(console, site):
    await console.go("import")
    await upload_and_map(console)
    yield "import-mapping"
    await console.press("Import documents")
    await console.shows("Nothing was imported")
    yield "import-problems"


async def _setting_up(console, site):
    await console.go("definitions")
    yield "definitions"
    await console.follow("Schedule invoicing")
    await console.press("Add option")
    yield "definition"
    await console.go("keys")
    yield "keys"
    await console.press("New key")
    await console.shows("Limit to conversions")
    yield "new-key"
