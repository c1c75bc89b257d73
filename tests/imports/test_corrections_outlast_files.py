"""What a person has corrected is undone neither by a shop's next export nor by an earlier file."""

import pytest

from tests.imports.shops import billed, case, changed, imported, orders, set_up, table
from tests.imports.uploading import PLACE, counts, upload
from tests.invoicing.steps import credit, made

GIFT = "shopify-gift-card.csv"
SHIPPED = {"Fulfilled at": "2026-12-09"}
POT = {"number": "#702", "date": "2026-12-02", "currency": "EUR", "item": "POT", "quantity": 1}
POT |= {"unitPrice": 119, "statedTotal": 119, "pricesIncludeTax": "yes", "taxAmount": 19}
TEA = {"number": "SO-1", "date": "2026-12-02", "currency": "EUR", "account": "A", "item": "TEA"}
TEA |= {"quantity": 10, "unitPrice": 2, "taxPercent": 19}
BOB = {"accountName": "Bob Ray", "accountAddress": "2 B St", "accountEmail": "bob@b.example"}


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)


def export(*changes):
    """Shopify repeats the e-mail address in every row."""
    first = {name: value for each in changes for name, value in each.items()}
    return changed(GIFT, first, {name: first[name] for name in first.keys() & {"Email"}})


async def facts(api):
    fields = """account accountName accountAddress accountEmail shipToName shipToCity date branch deliveryDate
        prepaid status holdReason"""
    (order,) = (await api.call("documents", f"nodes {{ {fields} }}", kind="SalesOrder")).nodes
    return order


@pytest.mark.parametrize(
    "correction",
    [
        {"accountEmail": "ada@mended.example", "shipToName": "Depot", "shipToCity": "Bonn", "prepaid": "no"},
        {"account": "FIRM", "accountName": "", "date": "2026-12-01"},
        BOB | {"item": "POT", "quantity": 2, "unitPrice": "59.50"},
    ],
)
async def test_what_the_shop_has_not_changed_stays_as_it_was_corrected(api, correction):
    await imported(api, case(GIFT))
    own = {name: value for name, value in correction.items() if name == "date"}
    await imported(api, table([POT | own]), table([POT | correction]))
    corrected = await facts(api)

    for day in ("2026-12-09", "2026-12-10"):
        report = await imported(api, export({"Fulfilled at": day}))
        assert (await facts(api), report.notes) == (corrected | {"deliveryDate": day}, [])

    await imported(api, export(SHIPPED), query=[("set", "sourceUpdatedAt=2026-12-11")])
    assert (await facts(api)).accountEmail == "ada@buyer.example"


async def test_an_order_that_was_moved_to_another_branch_and_buyer_stays_there(api):
    await imported(api, case(GIFT), table([POT | BOB]))
    await upload(api, table([POT | BOB | {"company": "ACME", "branch": "SOUTH"}]), constants=[])

    await imported(api, export(SHIPPED))

    order = await facts(api)
    assert (order.branch, order.accountName, order.deliveryDate) == ("SOUTH", "Bob Ray", "2026-12-09")


async def test_the_shops_own_change_is_followed_and_a_buyer_that_both_changed_is_held(api):
    await imported(api, case(GIFT), export({"Email": "ada@shop.example"}))
    assert (await facts(api)).accountEmail == "ada@shop.example"
    await imported(api, table([POT | {"accountEmail": "ada@clerk.example", "deliveryDate": "2026-12-08"}]))
    third = {"Email": "ada@third.example"}

    await imported(api, export(third), export(third, SHIPPED))
    order = await facts(api)
    assert (order.status, order.accountEmail, order.deliveryDate) == (
        "ON_HOLD",
        "ada@clerk.example",
        "2026-12-09",
    )
    assert "ada@third.example" in order.holdReason

    await api.do("holdDocuments", documentIds=[(await orders(api))["#702"].id], onHold=False)
    invoices = await billed(api, export(third, {"Fulfilled at": "2026-12-10"}))
    assert invoices["#702"].accountEmail == "ada@clerk.example"

    (note,) = (
        await imported(api, export({"Email": "ada@fourth.example", "Fulfilled at": "2026-12-10"}))
    ).notes
    order = await facts(api)
    assert (order.status, order.accountEmail) == ("CONFIRMED", "ada@clerk.example")
    assert "ada@fourth.example" in note.message


async def test_a_shop_that_makes_the_same_correction_lifts_the_hold(api):
    mended = table([POT | {"accountEmail": "ada@mended.example"}])
    await imported(api, case(GIFT), mended, export({"Email": "ada@third.example"}))
    await imported(api, export({"Email": "ada@mended.example"}))
    assert (await facts(api)).status == "CONFIRMED"


async def test_a_step_back_from_paid_is_an_older_export_unless_the_order_has_moved_on(api):
    pending = {"Financial Status": "pending"}
    (ignored,) = (await imported(api, export(pending), case(GIFT), export(pending))).ignored
    assert ("is older" in ignored.message, (await facts(api)).prepaid) == (True, True)

    raised = changed(GIFT, pending | {"Total": "179.00"}, {"Lineitem price": "60.00"})
    assert ((await imported(api, raised)).changed, (await facts(api)).prepaid) == (1, False)


async def test_a_partial_capture_follows_an_authorization_and_not_the_other_way_round(api):
    authorized = export({"Financial Status": "authorized"})
    captured = export({"Financial Status": "partially_paid", "Outstanding Balance": "69.00"})
    assert (await imported(api, authorized, captured)).ignored == []
    assert len((await imported(api, authorized)).ignored) == 1
    assert (await orders(api))["#702"]["dueAmount"] == "69.00"


async def test_paying_for_an_added_item_is_no_return_to_the_first_version(api):
    await billed(api, case(GIFT))
    more = {"Lineitem quantity": 2, "Subtotal": "288.00", "Total": "288.00", "Taxes": "38.00"}
    more |= {"Tax 1 Value": "38.00"}
    await imported(api, export(more, {"Financial Status": "partially_paid", "Outstanding Balance": "119.00"}))
    assert (await facts(api)).prepaid is False

    assert (await imported(api, export(more))).ignored == []
    assert (await facts(api)).prepaid is True


async def test_a_second_stores_order_of_the_same_day_and_branch_is_refused(api):
    await imported(api, case(GIFT))
    buyer = {"Billing Company": "", "Billing Name": "Bob Ray", "Email": "bob@b.example"}

    status, report = await upload(api, export(buyer, {"Lineitem quantity": 2}), constants=PLACE)
    assert (status, "number prefix" in report.problems[0].message) == (422, True)
    assert (await imported(api, export(buyer))).changed == 1


@pytest.mark.parametrize("correction", [{"quantity": 6, "note": "Mended"}, {"account": "B"}])
async def test_the_first_file_does_not_undo_the_correction_after_a_rebill(api, correction):
    first, corrected = table([TEA]), table([TEA | correction])
    await billed(api, first)
    await credit(api, *await made(api), rebill=True)
    await imported(api, corrected)
    before = await orders(api)

    report = await imported(api, first)
    assert (counts(report), await orders(api)) == ((1, 0, 0, 1, 0), before)
    assert "source update time" in report.ignored[0].message
    assert (await imported(api, corrected)).ignored == []

    assert (await imported(api, first, query=[("set", "sourceUpdatedAt=2026-12-11")])).changed == 1


async def test_a_replaced_version_comes_back_only_before_billing_or_with_news(api):
    ten, six = table([TEA]), table([TEA | {"quantity": 6}])
    assert (await imported(api, ten, six, ten)).changed == 1
    await billed(api, six)

    assert len((await imported(api, ten)).ignored) == 1
    assert (await imported(api, table([TEA | {"note": "Four more"}]))).changed == 1
    assert (await imported(api, table([TEA | {"quantity": 6, "status": "Cancelled"}]))).changed == 1


async def test_a_shops_earlier_export_does_not_bring_a_mistyped_address_back_after_billing(api):
    mistyped = export({"Email": "ada@byuer.example"})
    await billed(api, mistyped, case(GIFT))

    for _ in range(2):
        assert len((await imported(api, mistyped)).ignored) == 1
    assert (await facts(api)).accountEmail == "ada@buyer.example"


async def test_an_address_that_stays_when_the_account_changes_is_noted(api):
    await imported(api, table([TEA | {"accountEmail": "ap@a.example"}]))

    (note,) = (await imported(api, table([TEA | {"account": "B", "accountEmail": "ap@a.example"}]))).notes

    assert "account A, but its e-mail address is still ap@a.example" in note.message
    assert (await imported(api, table([TEA | {"account": "C", "accountEmail": "ap@c.example"}]))).notes == []
