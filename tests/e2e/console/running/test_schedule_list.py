"""What the schedules' page says is what the schedules do."""

from playwright.async_api import expect

from tests.e2e.console.data import SOUTH, fresh, fresh_orders
from tests.schedules.steps import fire_now, save_schedule
from tests.support.builders import COMPANY, SCHEDULED_INVOICING, condition

NORTH = [{"company": COMPANY, "branch": "NORTH"}]


async def stored(api, selection):
    (schedule,) = (await api.call("schedules", f"nodes {{ {selection} }}")).nodes
    return schedule


async def test_the_count_is_what_a_run_takes_and_the_list_shows_its_outcome_live(console, site, api):
    await api.define(SCHEDULED_INVOICING, filterRules=[condition("attributes.route", "IN", "Coast")])
    await api.stocked(*fresh_orders(3), fresh("SO-4", attributes={"route": "Coast"}))
    await console.sign_in(api, "schedules")
    await console.press("New schedule")
    await console.shows("Lets 4 orders through, including 3 with no route.", "A run now would take 4 orders.")
    await console.press("Leave those out")
    await console.shows("A run now would take 1 order.")
    await console.answer("Save")
    await expect(console.rows).to_contain_text("Route has a value")

    await fire_now(site)

    await expect(console.rows.locator("[data-label='Last run']")).to_contain_text("CVB-000001Completed")
    assert len(await api.documents()) == 1
    await fire_now(site)
    await console.shows("Nothing matched")


async def test_all_of_a_schedule_can_be_edited_but_not_over_anothers_edit(console, api):
    await api.stocked(fresh("SO-1"), fresh("SO-2", **SOUTH))
    await save_schedule(api, label="Nightly", filter={"datePreset": "LAST_MONTH"})
    await console.sign_in(api, "schedules")
    await expect(console.rows).to_contain_text("Dated last month")
    await console.press("Edit Nightly")
    await console.field("Time zone").select_option("Europe/Berlin")
    await console.field("Company").select_option(COMPANY)
    await console.field("Branch").select_option("SOUTH")
    await console.field("Dated").select_option("")
    await console.dialog.get_by_label("One invoice per account").check()
    await console.shows("A run now would take 1 order.")
    await console.answer("Save")
    await console.shows("ACME / SOUTH", "Europe/Berlin", "One invoice per account")
    await expect(console.button("Edit Nightly")).to_be_focused()
    saved = await stored(api, "timeZone options filter { branch datePreset }")
    assert (saved.timeZone, saved.options.consolidate) == ("Europe/Berlin", True)
    assert saved.filter == {"branch": "SOUTH", "datePreset": None}

    await console.press("Edit Nightly")
    await console.field("Name").fill("Mine")
    await save_schedule(api, label="Theirs")
    await console.answer("Save")
    await console.shows("This schedule was changed after you opened it")
    assert (await stored(api, "label")).label == "Theirs"


async def test_only_an_edit_or_a_take_over_changes_the_owner_and_neither_widens_it(console, site, api):
    clerk = await site.user(api, scopes=NORTH)
    await save_schedule(clerk, label="Nightly")
    await console.sign_in(api, "schedules")
    await console.press("Pause Nightly")
    await expect(console.button("Resume Nightly")).to_be_focused()
    await console.press("Resume Nightly")
    await expect(console.rows.locator(".badge")).to_have_text("Active")
    await console.press("Edit Nightly")
    await console.shows("If you save a change, it becomes yours")
    await console.answer("Save")
    await expect(console.dialog).to_have_count(0)
    assert (await stored(api, "owner { name }")).owner.name == "clerk"

    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    await expect(console.rows.locator(".badge")).to_have_text("Stopped")
    await console.press("Take over Nightly")
    await console.answer("Take over")
    await expect(console.rows.locator("[data-label='Owner']")).to_have_text("admin")
    await expect(console.rows).to_contain_text("Only ACME / NORTH")


async def test_a_branch_pauses_a_schedule_that_takes_only_its_orders(console, site, api):
    await api.stocked(fresh("SO-1"), fresh("SO-2", **SOUTH))
    await save_schedule(api, label="Nightly", filter={"branch": "NORTH"})
    await console.sign_in(await site.user(api, scopes=NORTH), "schedules")

    await console.press("Pause Nightly")

    await expect(console.rows.get_by_role("button")).to_have_text(["Resume"])
    assert await stored(api, "active owner { name }") == {"active": False, "owner": {"name": "admin"}}
