"""The Convert screen by keyboard, on a phone, and with the Back button."""

import pytest
from playwright.async_api import expect

from tests.e2e.console.data import fresh_orders
from tests.e2e.console.driver import PHONE
from tests.support.builders import INVOICING

PHONE_WITH_DOUBLE_TEXT = {side: length // 2 for side, length in PHONE.items()}


async def test_by_keyboard_the_submit_button_is_two_keys_from_any_row(console, api):
    await api.stocked(*fresh_orders(40))
    await console.sign_in(api)
    keyboard = console.page.keyboard

    async def tab_to(control, key):
        for _ in range(30):
            await keyboard.press("Tab")
            if await control.evaluate("control => control === document.activeElement"):
                return await keyboard.press(key)
        raise AssertionError("Tab never reaches it")

    date = console.page.locator("button[name=date]")
    await tab_to(date, "Enter")
    await tab_to(console.button("Last 7 days"), "Enter")
    await expect(date).to_have_text("Date Last 7 days")
    await expect(date).to_be_focused()
    await console.settled()
    await tab_to(console.field("Select SO-1"), "Space")
    await keyboard.press("Tab")
    await keyboard.press("Enter")
    await expect(console.button("Invoice 1 order")).to_be_focused()
    await expect(console.button("Invoice 1 order")).to_be_enabled()
    await keyboard.press("Enter")
    await console.shows("Lines queued")
    await keyboard.press("Escape")
    await expect(console.page.locator("main:focus-within")).to_have_count(1)


async def test_a_refresh_leaves_the_quantity_that_is_being_typed(console, api):
    taken, _ = await api.stocked(*fresh_orders(2))
    await console.sign_in(api)
    await console.tab("Order lines")
    await console.field("Available on SO-2 line 1").fill("2.")
    await api.submit([taken])
    await expect(console.rows).to_have_count(1)
    await console.page.keyboard.type("5")
    await expect(console.totals).to_contain_text("2.5 units")


async def test_back_returns_to_the_same_place_in_a_list(console, api):
    await api.stocked(*fresh_orders(120))
    await console.sign_in(api)
    await console.press("Show more")
    await console.follow("SO-110")
    await expect(console.page.get_by_role("heading", level=1)).to_contain_text("SO-110")
    await console.page.go_back()
    link = console.rows.get_by_role("link", name="SO-110")
    await expect(link).to_be_in_viewport()
    await expect(link).to_be_focused()

    await console.follow("Convert")
    await expect(console.rows).to_have_count(50)


@pytest.mark.parametrize("size", [PHONE, PHONE_WITH_DOUBLE_TEXT], ids=["usual", "large text"])
async def test_on_a_phone_the_bar_leaves_room_and_shows_its_warnings_before_submitting(console, api, size):
    await api.save(*fresh_orders(9))
    await console.page.set_viewport_size(size)
    await console.sign_in(api)
    await console.tick("all orders")
    await expect(console.button("2 warnings")).to_be_visible()
    assert (await console.page.locator(".selection-bar").bounding_box())["height"] < size["height"] / 3
    await console.press("Invoice 9 orders")
    await console.shows("9 lines are short of stock", "Document date")
    await console.press("Invoice 9 orders")
    await console.shows("Batch CVB-000001")


async def test_what_makes_no_sense_in_the_url_is_dropped(console, api):
    await api.stocked(*fresh_orders(2))
    await console.sign_in(api)
    for query in ("date=SOON&sort=COLOUR", "date=CUSTOM&from=2026-02-31&to=never"):
        await console.go(f"convert/{INVOICING}?{query}")
        await expect(console.rows).to_have_count(2)
