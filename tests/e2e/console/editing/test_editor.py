"""Typing a new order or return, and editing a saved one."""

import pytest
from playwright.async_api import expect

from tests.e2e.console.billing.steps import BUYER, invoiced
from tests.e2e.console.data import fresh
from tests.e2e.console.driver import PHONE
from tests.e2e.console.editing.steps import box, comes_to, fill, saved, set_up, stored, type_keys
from tests.e2e.console.editing.tour import SHOPS
from tests.support.builders import COMPANY, line

SMALL_TARGETS = """() =>
    [...document.querySelectorAll("main :is(a, button, input, select, textarea, summary)")]
    .map((each) => each.closest(".check") ?? each)
    .filter((each) => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML)"""


@pytest.mark.parametrize("locale", ["de-DE"])
async def test_a_clerk_types_an_order_by_keyboard_and_sees_its_invoice(console, api):
    await set_up(api)
    await api.do("saveAccounts", accounts=[{"company": COMPANY, "code": "A7", "name": "Orchard Deli"}])
    await console.sign_in(api, "documents")
    await console.follow("New order")
    await console.field("Account").fill("A7")

    await box(console, "Line 1", "Item").focus()
    await type_keys(console, "TEA\t\t2,5\t4,20\nBOOK\t\t0\t10\t\t5\n")
    quantity = box(console, "Line 2", "Quantity")
    await expect(quantity).to_have_accessible_description("Quantity must be above zero, and is 0.")
    await quantity.fill("1")
    await console.press("Add charge or allowance")
    await type_keys(console, "Shipping\t\t3,50\t\t20")

    await comes_to(console, "Invoice 27,30")
    await console.shows_facts({"To": "Orchard Deli"})
    await expect(box(console, "Line 1", "Tax %")).to_have_attribute("placeholder", "20")
    await console.page.keyboard.press("Control+Enter")
    await expect(console.page.locator("h1")).to_have_text("SO-M000001")
    await api.define(checksStock=False)
    await api.convert(allMatching={})
    assert [each["totalAmount"] for each in await api.documents()] == ["27.30"]


async def test_a_return_is_saved_once_when_the_answer_is_lost(console, api):
    async def lose(route):
        if '"mutation ' not in route.request.post_data:
            return await route.continue_()
        await route.fetch()
        return await route.abort("timedout")

    await set_up(api)
    await api.save(fresh("SO-1"))
    await console.sign_in(api, "edit?kind=SalesReturn")
    await console.field("Invoice or order").fill("SO-1")
    await console.field("Already paid out").check()
    await fill(console, "Line 1", {"Item": "TEA", "Price": "2"})
    await console.page.route("**/graphql", lose)
    await console.press("Save return")
    await console.shows("The server did not answer")
    await console.page.unroute("**/graphql")

    await saved(console, "SR-M000001", "Save return")
    given = await stored(api, "SalesReturn")
    assert (given.originalNumber, given.prepaid) == ("SO-1", True)


async def test_a_new_return_has_its_invoices_kind_of_prices_until_the_user_says(console, api):
    await set_up(api)
    await invoiced(api, fresh("SO-1", line(1, "LAMP", 120, taxPercent="20"), **BUYER, pricesIncludeTax=True))
    await console.sign_in(api, "edit?kind=SalesReturn")
    await console.field("Invoice or order").fill("INV-000001")
    await fill(console, "Line 1", {"Item": "Goodwill", "Price": "10"})
    await comes_to(console, "£10.00")
    await expect(console.field("Prices include tax")).to_be_checked()

    await console.field("Prices include tax").uncheck()
    await console.field("Invoice or order").fill("SO-1")
    await comes_to(console, "£12.00")


async def test_a_shops_order_is_worked_out_again_and_keeps_what_is_not_shown(console, api):
    await set_up(api)
    hidden = {"attributes": {"id": 2**53 + 1}, "marketplace": "eBay", "accountEndpoint": "9930:DE123456789"}
    lines = line(amount="20", statedTax="4"), line(4, "RICE", "2.50", unit="kg")
    (order,) = await api.save(fresh("SO-1", *lines, **SHOPS | hidden))
    await console.sign_in(api, f"documents/{order.id}")
    await console.press("Edit")
    await fill(console, "Line 1", {"Quantity": "20"})
    await console.press("Save order")
    await expect(console.field("Stated total")).to_be_focused()
    await console.button("Work out tax and total from the lines").last.click()

    await comes_to(console, "Invoice £66.00")
    await expect(console.page.locator(".editor .totals")).to_be_focused()
    await console.page.keyboard.press("Control+Enter")
    await expect(console.dialog).to_contain_text("still counts as paid in full")
    await console.answer("Close")
    await console.shows_facts({"Total": "£66.00"})
    given = await stored(api)
    assert ({name: given[name] for name in hidden}, given.lines[1].unit) == (hidden, "kg")


async def test_a_stale_page_says_what_changed_and_keeps_what_was_typed(console, api):
    await set_up(api)
    (order,) = await api.save(fresh("SO-1", line()))
    await console.sign_in(api, f"documents/{order.id}")
    await console.press("Edit")
    await fill(console, "Line 1", {"Price": "3"})
    await console.press("Add line")
    await fill(console, "Line 2", {"Item": "MINE", "Price": "1"})
    await comes_to(console, "£37.20")

    await console.page.go_back()
    await console.answer("Go back")
    await console.press("admin", "Sign out")
    await console.answer("Go back")
    await api.save(fresh("SO-1", line(5), line(1, "THEIRS"), note="Ring first"))
    await console.press("Save order")
    await console.shows('changed after you opened it: note to "Ring first", lines 1 and 2.')
    await console.press("Bring in those changes")
    await comes_to(console, "£21.60")
    await saved(console, "SO-1")

    given = await stored(api)
    assert given.note == "Ring first"
    assert [(each.item, each.quantity, each.unitPrice) for each in given.lines] == [
        ("TEA", 5, 3),
        ("THEIRS", 1, 2),
        ("MINE", 1, 1),
    ]


async def test_a_long_order_on_a_phone(console, api):
    await set_up(api)
    (order,) = await api.save(fresh("SO-1", *[line(1, price=1)] * 200))
    await console.page.set_viewport_size(PHONE)
    await console.sign_in(api, f"edit/{order.id}")
    await comes_to(console, "Invoice £240.00")
    await console.page.locator("[aria-label='Remove line 100']").click()
    await type_keys(console, "\t\t11\t\t\t\t\n")  # the next line's quantity, and its More

    await comes_to(console, "Invoice £250.80")
    assert await console.page.evaluate(SMALL_TARGETS) == []
    await console.follow("Cancel")
    await console.answer("Leave")
    await console.shows_facts({"Net": "£200.00"})
