"""What the tests of the Credit dialog share."""

from tests.e2e.console.billing.steps import BUYER, invoiced
from tests.e2e.console.data import fresh
from tests.support.builders import line

SHIPPING = {"type": "CHARGE", "reason": "Shipping", "amount": "10", "taxPercent": "20"}


def shipped(price="50", **fields):
    """120.00 at 20%, 105.00 at 5% and shipping of 12.00."""
    lines = line(2, "LAMP", price, taxPercent="20"), line(1, "BOOK", 100, taxPercent="5")
    return fresh("SO-1", *lines, **BUYER | {"adjustments": [SHIPPING]} | fields)


async def opened(console, api, **fields):
    (invoice,) = await invoiced(api, shipped(**fields))
    await console.sign_in(api, f"documents/{invoice.id}")
    return invoice


async def say(console, *answers):
    for answer in answers:
        await console.dialog.get_by_label(answer).check()
