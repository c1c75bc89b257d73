"""A walk through what a batch, a schedule, a definition and a key have to say."""

from playwright.async_api import expect

from tests.e2e.console.data import AWKWARD, fresh, fresh_orders
from tests.schedules.steps import fire_now, save_schedule
from tests.support.builders import CONSOLIDATE, SCHEDULED_INVOICING, condition, line


async def running_tour(console, site, api):
    """Yields the name of each view once it is on the screen."""
    await api.stock(TEA=1_000, RICE=4)
    sold = fresh_orders(3, line(120, price="14.80", taxPercent="20"), accountName="Orchard Deli")
    short = fresh("SO-4", line(6, "RICE"), line(5, AWKWARD), currency="EUR")
    batch = await api.convert(await api.save(*sold, short))
    await api.do("voidDocuments", documentIds=[(await api.documents())[0].id])
    await console.sign_in(api, f"batches/{batch.id}")
    for part in (_batch, _schedules, _admin):
        async for name in part(console, site, api):
            yield name


async def _batch(console, site, api):
    await console.tab("Stock")
    yield "shortages"
    await console.press("Correct stock of RICE")
    yield "correct-stock"
    await console.answer("Cancel")
    await console.press("Download")
    yield "download-batch"
    await console.answer("Cancel")
    await console.page.route("**/prints/*", lambda route: None)
    await console.press("Print")
    await console.shows("0 of 3 documents")
    yield "print-progress"
    await console.answer("Cancel")
    await console.page.unroute("**/prints/*")
    await console.press("Print")
    await console.shows("Left out")
    yield "print-left-out"
    await console.answer("Close")
    await console.press("Delete")
    await console.shows("will stay valid")
    yield "delete-batch"
    await console.answer("Void first")
    await console.field("Reason").fill(AWKWARD)
    await console.answer("Void")
    await expect(console.status).to_have_text("Voiding")
    await site.work()
    await expect(console.status).to_have_text("Voided")
    await console.shows_facts({"Valid": 0})
    await console.tab("Activity")
    yield "voided-batch"


async def _schedules(console, site, api):
    clerk, gone = await site.user(api), await site.user(api, name="former clerk")
    await api.define(SCHEDULED_INVOICING, filterRules=[condition("attributes.route", "IN", "Coast")])
    await save_schedule(clerk, label="Nightly", options=CONSOLIDATE, timeZone="Europe/Berlin")
    await save_schedule(gone, "other", label=AWKWARD, filter={"datePreset": "LAST_MONTH"})
    await api.do("revokeApiKey", apiKeyId=gone.key_id)
    await fire_now(site)
    await api.save(fresh("SO-5"))
    await console.go("schedules")
    yield "schedule-outcomes"
    await console.press("Edit Nightly")
    await console.shows("Leave those out")
    yield "edit-schedule"
    await console.answer("Cancel")
    await console.press(f"Take over {AWKWARD}")
    yield "take-over"
    await console.go("keys")
    await console.press(f"Revoke the key of clerk ending {clerk.key[-4:]}")
    await console.shows("These schedules stop")
    yield "revoke-key"


async def _admin(console, site, api):
    await console.answer("Go back")
    await console.press(f"Revoke the key of admin ending {api.key[-4:]}")
    await console.shows("This is the last admin key")
    yield "revoke-last-admin"
    await console.go(f"definitions/{SCHEDULED_INVOICING}")
    await console.field("Active").uncheck()
    await console.press("Save definition")
    await console.shows("is in use")
    yield "definition-in-use"
    await console.go("definitions?new=1")
    await console.field("Source kind").fill("SalesOrder")
    await console.field("Target kind").fill("DeliveryNote")
    await console.field("Pending quantity").select_option("pendingInvoiceQuantity")
    yield "shared-quantity"
