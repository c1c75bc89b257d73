"""The keyboard keeps its place when dialogs close and live views redraw."""

from playwright.async_api import expect

from tests.e2e.console.data import fresh, fresh_orders


async def test_focus_follows_a_link_that_a_live_list_moves(console, api):
    first, second = await api.stocked(*fresh_orders(2))
    await api.submit([first])
    await console.sign_in(api, "runs")
    link = console.page.get_by_role("link", name="CVB-000001")
    await link.focus()

    await api.submit([second])

    await expect(console.rows).to_have_count(2)
    await expect(link).to_be_focused()


async def test_focus_stays_near_a_button_that_its_own_dialog_does_away_with(console, api):
    batch = await api.submit(await api.stocked(fresh("SO-1")))
    await console.sign_in(api, f"batches/{batch.id}")
    await console.press("Cancel batch")
    await console.answer("Go back")
    await expect(console.button("Cancel batch")).to_be_focused()

    await console.press("Cancel batch")
    await console.answer("Cancel batch")

    await expect(console.status).to_have_text("Cancelled")
    await expect(console.page.locator(".page-header")).to_be_focused()
