"""Version 0.2.0 left a refund to the user, whose return named no invoice."""

import pytest

from tests.imports.shops import imported, table
from tests.refunds.shop_books import convert_all, every, returns
from tests.upgrade.release import SECOND


@pytest.fixture
def release():
    return SECOND


def export(refunded):
    """Of one order that the release had billed, one that it had begun, and one that it had only saved."""
    head = {"Created at": "2024-03-04", "Currency": "EUR", "Billing Name": "Buyer", "Billing Country": "DE"}
    head |= {"Financial Status": "partially_refunded", "Refunded Amount": refunded, "Shipping": "4.90"}
    head |= {"Taxes": "3.98", "Total": "24.89", "Lineitem sku": "POT", "Lineitem quantity": 2}
    return table([head | {"Name": f"{x}-ONE", "Lineitem price": "9.99"} for x in ("BILLED", "BEGUN", "OPEN")])


async def test_the_return_of_an_order_that_the_release_had_billed_is_held(just_upgraded):
    api, stockless = SECOND.client(just_upgraded, "taxing"), [("set", "stocked=no")]
    own = {"search": "-ONE"}

    async def credited():
        await convert_all(api, **own)
        notes = await every(api, "CreditNote")
        return {each.sourceNumber: each["totalAmount"] for each in notes if "-R" in each.sourceNumber}

    report = await imported(api, export("9.99"), query=stockless)

    assert (report.holds, [each.document for each in report.changes if each.before != each.after]) == ([], [])
    assert {each.number: each.status for each in report.refunds} == {
        "BILLED-ONE-R1": "ON_HOLD",
        "BEGUN-ONE-R1": "ON_HOLD",
        "OPEN-ONE-R1": "CONFIRMED",
    }
    held = (await returns(api))["BILLED-ONE-R1"]
    assert held.holdReason.startswith("Its order was billed before version 0.3.0")
    assert held.holdReason in report.refunds[0].message
    assert await credited() == {"OPEN-ONE-R1": "9.99"}

    await api.do("holdDocuments", documentIds=[held.id], onHold=False)
    await api.do("cancelDocuments", documentIds=[(await returns(api))["BEGUN-ONE-R1"].id])
    for refunded in ("5.00", "9.99"):
        assert (await imported(api, export(refunded), query=stockless)).refunds == []

    assert await credited() == {"OPEN-ONE-R1": "9.99", "BILLED-ONE-R1": "9.99"}
