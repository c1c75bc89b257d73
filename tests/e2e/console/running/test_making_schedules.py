"""Making a repeating schedule or a single run on the Convert screen."""

import datetime as dt

from playwright.async_api import expect

from tests.e2e.console.data import days_ago, fresh, fresh_orders
from tests.support.builders import SCHEDULED_INVOICING, condition

SCHEDULES = "nodes { label cron active filter { branch datePreset } filterRules { field operator values } }"


async def test_a_repeating_schedule_is_built_with_its_own_rules_then_changed(console, api):
    await api.define(SCHEDULED_INVOICING, filterRules=[condition("attributes.route", "IN", "Coast")])
    await api.stocked(
        *fresh_orders(2, attributes={"route": "Coast"}), fresh("SO-3", attributes={"route": "City"})
    )
    await console.sign_in(api, f"convert/{SCHEDULED_INVOICING}")
    await console.press("Schedule orders")
    await console.shows("Lets 2 orders through.")
    await console.field("Rule 1 field").fill("colour")
    await expect(console.dialog.locator(".badge")).to_have_text("Invalid")
    await console.press("Use the definition's rules")
    await console.field("Rule 1 values").fill("Coast, City")
    await console.shows("Lets 3 orders through.", "A run now would take 3 orders.")
    await console.field("Name").fill("Twice a week")
    await console.field("Schedule").select_option(label="Custom schedule…")
    await console.field("Repeats").select_option("week")
    await console.field("Thu").check()
    await console.field("At").fill("07:30")
    await expect(console.page.get_by_text("Next runs")).to_contain_text("7:30")
    await console.answer("Confirm")
    await expect(console.row("Twice a week")).to_contain_text("At 07:30 on Monday and Thursday")
    (saved,) = (await api.call("schedules", SCHEDULES)).nodes
    assert (saved.cron, saved.filter) == ("30 7 * * MON,THU", {"branch": "NORTH", "datePreset": None})
    assert saved.filterRules == [condition("attributes.route", "IN", "Coast", "City")]

    await console.press("Edit Twice a week")
    await console.field("Schedule").select_option(label="Every hour")
    await console.answer("Save")
    await expect(console.rows).to_contain_text("Every hour")
    await console.press("Pause Twice a week")
    await expect(console.rows).to_contain_text("Paused")
    await console.press("Delete Twice a week", "Delete schedule")
    await console.shows("No schedules yet")


async def test_a_single_run_is_refused_in_the_past_and_reserved_for_the_future(console, api):
    (order,) = await api.stocked(fresh("SO-1"))
    await console.sign_in(api, f"convert/{SCHEDULED_INVOICING}")
    await console.tick("SO-1")
    await console.press("Schedule 1 order")
    await console.page.get_by_label("Run once, at a set time").check()
    await console.field("Run at").fill(f"{days_ago(1)}T09:00")
    await console.answer("Confirm")
    await expect(console.dialog.get_by_role("alert")).to_be_visible()
    await console.field("Run at").fill(f"{days_ago(-2)}T09:00")
    await console.answer("Confirm")
    await console.shows("Batch CVB-000001 scheduled")
    (batch,) = (await api.call("batches", "nodes { runAt }")).nodes
    assert dt.datetime.fromisoformat(batch.runAt) == dt.datetime.fromisoformat(f"{days_ago(-2)}T09:00Z")
    assert (await api.quantities(order))[0].held == 10
