"""Confirming line by line on a phone, and dropping and restoring by hand."""

from decimal import Decimal

from playwright.async_api import expect

from tests.deliveries.confirming import confirm, converted, shipped, targets
from tests.e2e.console.billing.test_lost_answers import answer_in_vain
from tests.e2e.console.data import fresh
from tests.e2e.console.depot.steps import BILLING, box, delivered, step
from tests.e2e.console.driver import PHONE
from tests.support.builders import line

TARGETS = "input:not([type=radio]):visible, .choice, button"


async def test_a_note_is_signed_short_by_keyboard_and_once_though_the_answer_is_lost(console, site, api):
    note = await delivered(api)
    before, keys = await api.on_hand("TEA"), console.page.keyboard
    await console.page.set_viewport_size(PHONE)
    await console.sign_in(api, f"documents/{note.id}")
    await console.button("Confirm delivery").press("Enter")
    await expect(console.field("Reference")).to_be_focused()
    await keys.type("POD-1")
    await expect(console.dialog.get_by_role("radiogroup")).to_be_hidden()
    await box(console, "TEA").focus()
    await keys.type("7,5")
    for key in ("Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowDown"):
        await keys.press(key)
    await expect(console.dialog.get_by_label("Deliver again")).to_be_checked()
    heights = await console.dialog.locator(TARGETS).evaluate_all("all => all.map((x) => x.offsetHeight)")
    assert min(heights) >= 44

    await answer_in_vain(console, "Confirm")
    await site.work()
    await console.answer("Confirm")
    await console.shows("Your earlier submission did arrive")
    await console.answer("Close")

    await expect(step(console, "DN-000001").last).to_have_text("2.5")
    await expect(step(console, "INV-000001").nth(4)).to_have_text("11.5")
    assert await converted(api) == [("POD-1", [Decimal("7.5"), 4])]
    assert await api.on_hand("TEA") == before + Decimal("2.5")


async def test_a_lost_answer_to_a_confirmation_of_nothing_tells_of_no_batch(console, api):
    note = await delivered(api)
    await console.sign_in(api, f"documents/{note.id}")
    await console.press("Confirm delivery")
    await console.field("Reference").fill("POD-1")
    for item in ("TEA", "RICE"):
        await box(console, item).fill("0")
    await answer_in_vain(console, "Confirm")
    await console.answer("Confirm")

    await console.shows("it was recorded and needed no batch")
    await expect(console.button("Show it")).to_have_count(0)


async def test_a_stale_form_is_told_and_an_unsigned_rest_is_still_to_do(console, site, api):
    note = await delivered(api)
    await console.sign_in(api, f"documents/{note.id}")
    await console.press("Confirm delivery")
    await console.field("Reference").fill("POD-2")
    await box(console, "TEA").fill("1")
    await confirm(api, shipped("POD-1", note.number, TEA=7, RICE=4), conversion=BILLING)

    await console.answer("Confirm")
    await console.shows("has changed, so nothing was confirmed")
    await expect(box(console, "TEA")).to_have_value("3")
    await console.answer("Cancel")
    await console.shows("The customer has not signed")
    assert await converted(api) == [("POD-1", [7, 4])]

    await console.go("month-end")
    await console.follow("1 delivery note with an unsigned rest")
    await expect(console.rows).to_have_count(1)
    await expect(console.row(note.number)).to_contain_text("Unsigned rest")


async def test_goods_are_received_returned_to_the_supplier_once_and_restored(console, site, api):
    (bought,) = await api.save(fresh("PO-1", line(12, "TEA", 2), kind="PurchaseOrder"))
    site.start_worker()
    await console.sign_in(api, f"documents/{bought.id}")
    await console.press("Confirm receipt")
    await console.field("Reference").fill("GR-1")
    await box(console, "TEA").fill("10")
    await expect(console.dialog.locator(".choice b")).to_have_text(["Keep it open", "Drop it"])
    await console.answer("Confirm")
    await console.shows("Confirmed: PO-1")
    await expect(console.dialog).to_have_count(0)
    await expect(console.page.get_by_role("table", name="Chain")).to_be_visible()
    (receipt,) = await targets(api, "GoodsReceipt")

    await console.follow(receipt.number)
    await console.shows("Made by")
    await console.press("Drop lines")
    await box(console, "TEA").fill("2")
    await console.dialog.get_by_label("Returned, to be replaced").check()
    await console.field("Reason").fill("Damp")
    await answer_in_vain(console, "Drop")
    await console.answer("Drop")
    await expect(console.row("TEA").locator("[data-label=Dropped]")).to_have_text("2")
    await console.shows("Damp")
    assert await api.on_hand("TEA") == 8

    await console.press("Drop lines")
    await box(console, "TEA").fill("1")
    await console.dialog.get_by_label("Returned, to be replaced").check()
    await console.field("Reason").fill("Damp too")
    (own,) = (await api.call("document", "lines { nodes { id } }", id=receipt.id)).lines.nodes
    await api.do("dropLines", lines=[{"lineId": own.id, "quantity": "1"}], how={"undoStock": True})
    await console.answer("Drop")
    await expect(console.dialog.get_by_role("alert")).to_be_visible()
    assert await api.on_hand("TEA") == 7
    await console.answer("Cancel")
    await expect(console.row("TEA").locator("[data-label=Dropped]")).to_have_text("3")

    await console.press("Restore lines")
    await console.answer("Restore")
    await expect(console.button("Restore lines")).to_have_count(0)
    assert await api.on_hand("TEA") == 10
