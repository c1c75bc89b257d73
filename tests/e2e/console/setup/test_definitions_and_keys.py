"""An admin makes and changes definitions, revokes keys, and is told what each will do."""

from playwright.async_api import expect

from tests.documents.steps import offered
from tests.e2e.console.data import fresh
from tests.schedules.steps import save_schedule
from tests.support.builders import INVOICING, SCHEDULED_INVOICING


async def begin_definition(console, key, source, target):
    await console.go("definitions?new=1")
    for label, text in {"Name": key, "Key": key, "Source kind": source, "Target kind": target}.items():
        await console.field(label).fill(text)


async def test_a_new_definition_draws_its_own_screen(console, site, api):
    await api.save(fresh("SO-1", buyerReference="PO-77"))
    await console.sign_in(api, "definitions")
    await console.follow("New definition")
    await console.press("Add column", "Add option")
    for label, text in {
        "Name": "Deliver orders",
        "Key": "sales.deliver",
        "Source kind": "SalesOrder",
        "Target kind": "PickList",
        "Column 5 field": "buyerReference",
        "Column 5 label": "Their order",
        "Option 1 key": "carrier",
        "Option 1 label": "Carrier",
    }.items():
        await console.field(label).fill(text)
    await console.press("Save definition")
    await expect(console.row("Deliver orders")).to_contain_text("Active")
    await console.follow("Invoice sales orders")
    await console.field("Active").uncheck()
    await console.press("Save definition")
    await expect(console.row("Invoice sales orders")).to_contain_text("Inactive")

    await console.go(f"convert/{INVOICING}")
    await console.shows("Conversion not available")
    await console.follow("Deliver orders")
    await expect(console.rows.locator("[data-label='Their order']")).to_have_text("PO-77")
    await console.tick("SO-1")
    await console.field("Carrier").fill("Van 2")
    await console.press("Convert 1 order to pick lists")
    await console.shows("Lines queued")
    assert (await api.call("batches", "nodes { options }")).nodes[0].options.carrier == "Van 2"


async def test_delivered_orders_can_still_be_invoiced_unless_the_admin_chooses_otherwise(console, api):
    orders = await api.stocked(fresh("SO-1"))
    await console.sign_in(api)
    quantity = console.field("Pending quantity")
    await begin_definition(console, "deliver", "SalesOrder", "PickList")
    await console.shows("stays open to the other conversions of sales orders")
    await quantity.select_option("pendingInvoiceQuantity")
    await console.shows("Sales orders that go this way never become invoices")
    await quantity.select_option(label="Its own")
    await console.press("Save definition")
    await console.shows("deliver is saved")

    assert (await api.convert(orders, conversion="deliver")).succeededLines == 1
    assert await offered(api) == ["SO-1"]

    await begin_definition(console, "deliver", "SalesOrder", "Invoice")
    await expect(quantity).to_have_value("pendingInvoiceQuantity")
    await console.press("Save definition")
    await console.shows("Another definition has this key.")


async def test_a_stale_form_undoes_nothing(console, api):
    await console.sign_in(api, f"definitions/{INVOICING}")
    await console.field("Chunk size").fill("7")
    await api.define(checksStock=False)

    await console.press("Save definition")

    await console.shows("This definition was changed after you opened it")
    saved = await api.call("conversion", "checksStock chunkSize", key=INVOICING)
    assert saved == {"checksStock": False, "chunkSize": 50}
    await console.press("Open it again")
    await expect(console.field("Check and lower stock")).not_to_be_checked()


async def test_switching_off_a_definition_names_what_uses_it(console, api):
    await save_schedule(api, label="Nightly")
    await api.submit(await api.stocked(fresh("SO-1")), conversion=SCHEDULED_INVOICING)
    await console.sign_in(api, f"definitions/{SCHEDULED_INVOICING}")
    await expect(console.field("Pending quantity")).to_be_disabled()
    await console.field("Active").uncheck()
    await console.press("Save definition")
    await console.shows("1 unfinished batch", "1 schedule: Nightly")
    await console.answer("Go back")
    assert (await api.call("conversion", "active", key=SCHEDULED_INVOICING)).active

    await console.press("Save definition", "Switch it off")

    await expect(console.row("Schedule invoicing")).to_contain_text("Inactive")


async def test_revoking_says_which_schedules_stop_and_warns_of_the_last_admin_key(console, site, api):
    first, second = await site.user(api), await site.user(api)
    await save_schedule(first, label="Nightly")
    await console.sign_in(api, "keys")

    for client, outcome in ((first, "go on, since clerk has another key"), (second, "stop, until someone")):
        await console.press(f"Revoke the key of clerk ending {client.key[-4:]}")
        await console.shows(f"These schedules {outcome}", "Nightly")
        await console.answer("Revoke key")
        await expect(console.row(f"…{client.key[-4:]}")).to_contain_text("Revoked")

    await console.press(f"Revoke the key of admin ending {api.key[-4:]}")
    await console.shows("This is the last admin key", "You are signed in with it")
