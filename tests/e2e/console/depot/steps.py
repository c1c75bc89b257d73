"""What the tests of a depot's pages share."""

from tests.deliveries.confirming import confirm, shipped, targets
from tests.e2e.console.data import AWKWARD, fresh
from tests.support.builders import line

DELIVERING, BILLING = "sales.order-to-delivery", "sales.delivery-to-invoice"


async def delivered(api):
    await api.stocked(fresh("SO-1", line(10, "TEA", 2, description=AWKWARD), line(4, "RICE", 3)))
    await confirm(api, shipped("VAN-1"), conversion=DELIVERING)
    (note,) = await targets(api, "DeliveryNote")
    return note


def box(console, item):
    return console.dialog.get_by_role("textbox", name=item)


def step(console, number):
    """The cells of its row in the chain."""
    rows = console.page.get_by_role("table", name="Chain").locator("tbody tr")
    return rows.filter(has=console.page.locator(".lead", has_text=number)).locator("td")
