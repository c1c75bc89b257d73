"""Setting up a depot's night in the console: chained schedules, a partner's key and its webhook."""

from playwright.async_api import expect

from tests.deliveries.night_steps import BILLING, DELIVERING, deliver
from tests.e2e.console.data import fresh
from tests.support.builders import INVOICING


async def test_a_schedule_follows_a_conversion_and_goes_back_to_the_clock(console, api):
    async def stored():
        await expect(console.dialog).to_be_hidden()
        selection = "nodes { cron after filter { where { values } } }"
        return (await api.call("schedules", selection)).nodes[0]

    await api.define(DELIVERING, displayName="Deliver")
    await console.sign_in(api, "schedules")
    await console.press("New schedule")
    await console.field("Conversion").select_option(BILLING)
    await console.field("Schedule").select_option(label="After each run of “Deliver”")
    await console.press("Add condition")
    await console.field("Condition 1 field").fill("deliveryDate")
    await console.page.get_by_placeholder("Such as today or today+1").fill("today+1")
    await console.shows("on what that run made", "The filter matches 0 notes now.")
    await console.answer("Save")
    assert await stored() == {"cron": "", "after": DELIVERING, "filter": {"where": [{"values": ["today+1"]}]}}

    await deliver(api, "SO-1")
    await console.shows("After each run of “Deliver”", "1 run waiting")

    await console.rows.get_by_role("button", name="Edit").click()
    await console.field("Schedule").select_option(label="Every hour")
    await console.answer("Save")
    assert [(await stored())[name] for name in ("cron", "after")] == ["0 * * * *", None]


async def test_a_partner_gets_a_key_and_a_webhook(console, api):
    await api.stock(TEA=1)
    await console.sign_in(api, "webhooks")
    await console.press("New webhook")
    await console.field("Address").fill("https://partner.example/hook")
    for label, value in (("Company", "ACME"), ("Branch", "NORTH"), ("Conversion", INVOICING)):
        await console.field(label).select_option(value)
    await console.press("Save webhook")
    await console.shows("The secret is ready")
    hooks = await api.call("webhooks", "nodes { company branch conversion }")
    assert hooks.nodes == [{"company": "ACME", "branch": "NORTH", "conversion": INVOICING}]

    await console.go("keys")
    await console.press("New key")
    await console.field("User name").fill("warehouse")
    await console.field("Role").select_option(label="Submitter")
    await console.press("Make key")
    await console.shows("The key is ready")
    assert "SUBMITTER" in [key.role for key in (await api.call("apiKeys", "nodes { role }")).nodes]


async def test_a_submitter_sorts_by_route_and_converts(console, site, api):
    await api.stocked(fresh("SO-1", attributes={"route": "R2"}), fresh("SO-2", attributes={"route": "R1"}))
    await console.sign_in(await site.user(api, "SUBMITTER"))

    await console.page.locator("button[name='sort-attributes.route']").click()
    await expect(console.rows).to_contain_text(["SO-2", "SO-1"])
    await console.tick("SO-2")
    await console.press("Invoice 1 order")

    await console.shows("CVB-000001")
