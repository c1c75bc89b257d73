"""An edit carries no buyer's details to another, and drops none unseen."""

from playwright.async_api import expect

from tests.e2e.console.data import fresh
from tests.e2e.console.editing.steps import comes_to, saved, set_up, stored

DETAILS = {
    "accountEmail": "ap@alpha.example",
    "shipToCity": "Leeds",
    "buyerReference": "A1",
    "paymentDays": 0,
}
ALPHA = {"account": "ALPHA", "accountName": "Alpah Ltd"} | DETAILS


async def edit(console, api):
    await set_up(api)
    (order,) = await api.save(fresh("SO-1", **ALPHA))
    await console.sign_in(api, f"edit/{order.id}")


async def kept(api):
    return {name: value for name, value in (await stored(api)).items() if name in ALPHA}


async def test_another_account_drops_what_is_not_retyped(console, api):
    await edit(console, api)
    address = console.field("E-mail address")
    for account, shown in (("GAMMA", ""), ("ALPHA", "ap@alpha.example"), ("GAMMA", "")):
        await console.field("Account").fill(account)
        await expect(address).to_have_value(shown)
    await console.shows("Account email: ap@alpha.example")
    await console.field("Buyer's reference").fill("A1")

    await saved(console, "SO-1")
    assert await kept(api) == {"account": "GAMMA", "buyerReference": "A1"}


async def test_a_save_at_once_waits_until_the_loss_is_seen(console, api):
    await edit(console, api)
    await (
        console.page.get_by_label("Buyer", exact=True)
        .get_by_label("Name")
        .evaluate(
            """(box) => {
            box.value = "Alpha Ltd";
            box.dispatchEvent(new Event("input", { bubbles: true }));
            box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
        }"""
        )
    )
    await console.shows("It is not saved yet")
    await console.press("Put them back")

    await saved(console, "SO-1")
    assert await kept(api) == ALPHA | {"accountName": "Alpha Ltd"}


async def test_an_invoiced_order_at_the_default_rate_is_not_called_zero_rated(console, api):
    await edit(console, api)
    await api.define(checksStock=False)
    await api.convert(allMatching={})
    await console.page.reload()

    await comes_to(console, "Lines and charges")
    await console.shows("No tax is shown")
    await expect(console.page.get_by_label("Totals", exact=True)).not_to_contain_text("Zero rated")


async def test_an_address_typed_for_a_buyer_who_was_replaced_meanwhile_is_left_out(console, api):
    await edit(console, api)
    await console.field("E-mail address").fill("mended@alpha.example")
    await api.save(fresh("SO-1", account="GAMMA"))

    await console.press("Save order", "Bring in those changes")
    await console.shows("It names another buyer, so it leaves out your")

    await saved(console, "SO-1")
    assert await kept(api) == {"account": "GAMMA"}
