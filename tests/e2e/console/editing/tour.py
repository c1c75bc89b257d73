"""A walk through the editor."""

from tests.e2e.console.data import AWKWARD, fresh
from tests.e2e.console.editing.steps import comes_to, fill, set_up
from tests.support.builders import line

SHOPS = {
    "accountName": AWKWARD,
    "accountCity": "Leeds",
    "prepaid": True,
    "adjustments": [{"type": "CHARGE", "reason": "Shipping", "amount": "5"}],
    "taxes": [{"name": "VAT", "amount": "7", "percent": "20"}],
    "statedTotal": "42",
}


async def editing_tour(console, site, api):
    await set_up(api)
    (order,) = await api.save(fresh("SO-1", line(description=AWKWARD), line(4, "RICE", "2.50"), **SHOPS))
    await console.sign_in(api, "edit?kind=SalesReturn")
    yield "new-return"
    await console.go(f"edit/{order.id}")
    await comes_to(console, "£42.00")
    await console.press("More of line 2")
    yield "edit-order"
    await fill(console, "Line 2", {"Quantity": "5"})
    await console.shows("Its stated total is 42.00")
    yield "edit-fault"
    await console.follow("Cancel")
    await console.shows("Leave without saving?")
    yield "leaving"
