"""A walk through the warnings, questions and outcomes of converting and importing."""

from tests.e2e.console.data import AWKWARD, days_ago, fresh, fresh_orders, upload_and_map
from tests.invoicing.steps import set_company
from tests.support.builders import line, pick


async def converting_tour(console, site, api):
    """Yields the name of each view once it is on the screen."""
    taxed = line(12, description="Green tea", taxPercent="20")
    await set_company(api, name="Acme", taxId="GB980780684")
    await api.stock(TEA=70)
    first, *_ = await api.save(
        *fresh_orders(7, taxed, account="A7", accountName="Orchard Deli"),
        fresh("SO-8", accountName=AWKWARD),
    )
    await api.convert(lines=[pick(first.lines.nodes[0], 5)])
    await console.sign_in(api)
    for part in (_obstacles, _imports):
        async for name in part(console, site):
            yield name


async def _obstacles(console, site):
    await console.tick("all orders")
    await console.shows("1 order is incomplete")
    yield "obstacles"
    await console.page.locator(".fold").dispatch_event("click")
    yield "obstacles-unfolded"
    await console.warning("short of stock").get_by_role("button", name="Review").click()
    yield "shortages"
    await console.answer("Unselect short orders")
    await console.press("Net")
    yield "keep-selection"
    await console.answer("Keep selection")
    await console.press("Invoice 5 orders")
    await console.shows("A worker is reserving")
    yield "receipt-staging"
    await site.work()
    await console.shows("Lines queued")
    await console.answer("Close")
    await console.choose("date", "Custom range…")
    yield "custom-range"
    await console.answer("Cancel")
    await console.press("Switch conversion", "Credit invoices")
    await console.tick("INV-000001")
    await console.shows("5 units")
    yield "credit-invoices"


async def _imports(console, site):
    await console.go("import")
    await upload_and_map(console)
    await console.field("Save these choices as").fill(AWKWARD)
    await console.press("Import documents", "Import the rest")
    await console.shows("partly imported", "Saved layouts")
    yield "import-done"
    await console.upload(
        "company,branch,currency,number,date,item,quantity,unitPrice,status\n"
        f"ACME,NORTH,GBP,SO-501,{days_ago(0)},TEA,9,2.50,Shipped\n"
    )
    await console.press("Check only")
    await console.shows("“Shipped” means")
    yield "import-question"
    await console.field("“Shipped” means").select_option("CONFIRMED")
    await console.press("Go on")
    await console.shows("is checked")
    yield "import-checked"
    await console.press(f"Delete {AWKWARD}")
    yield "delete-layout"
