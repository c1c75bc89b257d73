"""Choosing to bill only deliveries, and what the console says of later orders and of stock."""

import datetime as dt

from tests.documents.steps import BILLING, DELIVERING
from tests.e2e.console.data import fresh
from tests.support.builders import COMPANY, INVOICING


async def test_get_started_leads_to_billing_only_deliveries(console, api):
    later = str(dt.datetime.now(dt.UTC).date() + dt.timedelta(days=9))
    await api.do("saveCompany", input={"code": COMPANY, "name": "Acme Ltd"})
    await api.stocked(fresh("SO-1"), fresh("SO-2", deliveryDate=later))
    await console.sign_in(api, "setup")

    await console.press("Bill only deliveries", "Switch off direct invoicing")
    await console.shows("Only what has a delivery note is invoiced.")

    usable = {each.key for each in await api.call("conversions", "key")}
    assert usable & {INVOICING, "sales.scheduled-invoice", DELIVERING, BILLING} == {DELIVERING, BILLING}
    await console.follow("Deliver orders")
    await console.field("Select all orders").check()
    await console.shows("Left for later: 1 order to be delivered after the next day.")


async def test_the_definitions_page_tells_of_stock_that_is_taken_twice(console, site, api):
    await site.sql("update conversions set checks_stock = true where key = $1", BILLING)

    await console.sign_in(api, "definitions")

    await console.shows(f"{BILLING} and {DELIVERING} would each take the stock of the same unit.")
