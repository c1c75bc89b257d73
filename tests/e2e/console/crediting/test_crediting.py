"""Giving money back, and correcting an invoice."""

from playwright.async_api import expect

from tests.e2e.console.crediting.steps import opened, say, shipped
from tests.e2e.console.data import fresh
from tests.e2e.console.editing.steps import comes_to, fill
from tests.invoicing.steps import credit, made
from tests.refunds.test_refunded_goods import TOLD, refunded_mug
from tests.support.builders import line

AMOUNT = "Amount in GBP, with tax"


async def test_money_is_given_back_by_keyboard_once_a_colleagues_credit_is_told_of(console, site, api):
    invoice = await opened(console, api)
    keys = console.page.keyboard
    await console.button("Credit").press("Enter")
    await console.shows_facts({"Left to credit": "£237.00"})
    for key in ("ArrowDown", "Tab"):
        await keys.press(key)
    await keys.type("237,01")
    await console.shows("only 237.00 is left")
    await console.field(AMOUNT).fill("10,5")
    await say(console, "The money is already paid out")
    await console.shows("1 credit note for £10.50")
    await api.do("creditInvoice", input={"invoiceId": invoice.id, "amount": "7"}, submissionKey="colleague")
    await site.work()

    await console.field(AMOUNT).press("Enter")
    await console.shows("Nothing was credited", "1 credit note for £10.50")
    await console.shows_facts({"Left to credit": "£230.00"})
    await console.field(AMOUNT).press("Enter")
    await expect(console.dialog).to_have_count(0)

    await site.work()
    notes = await made(api, "CreditNote")
    assert [(each.totalAmount, each.dueAmount) for each in notes] == [(7, 7), (10.5, 0)]
    await console.go(f"documents/{invoice.id}")
    await expect(console.status).to_have_text(["Confirmed", "Part credited"])
    await console.follow("CN-000002")
    await console.follow("SR-M000002")
    await console.shows_facts({"For invoice": "INV-000001", "Due": "Already paid out"})


async def test_a_wrong_invoice_is_credited_and_its_order_is_edited_and_invoiced_again(console, site, api):
    await opened(console, api)
    await console.press("Credit")
    await say(console, "The invoice was wrong")
    await console.shows("1 credit note for £237.00")
    await console.answer("Credit")
    await console.shows("The credit note is being made")
    await site.work()
    await console.follow("Edit the order")
    await fill(console, "Line 1", {"Price": "45"})
    await comes_to(console, "£225.00")
    await console.press("Save order")
    await console.shows("Its invoice is being corrected")
    await console.follow("Invoice it again")
    await console.tick("SO-1")
    await console.press("Invoice 1 order")
    await console.answer("Close")

    (order,) = await api.documents("SalesOrder")
    await site.work()
    await console.go(f"documents/{order.id}")
    invoices = console.page.get_by_role("table", name="Invoices").locator("tbody tr")
    await expect(invoices).to_contain_text(["£225.00£0.00£225.00", "£237.00£237.00£0.00CN-000001"])
    await expect(console.page.get_by_text("Its invoice is being corrected")).to_have_count(0)


async def test_a_standing_credit_note_leads_back_to_its_order(console, api):
    await credit(api, await opened(console, api))
    (note,) = await api.documents("CreditNote")
    await console.go(f"documents/{note.id}")
    await console.press("Invoice again")
    await console.answer("Yes, reopen the order")
    await console.shows("Its invoice is being corrected")


async def test_month_end_leads_to_a_difference_and_to_a_return_that_waits(console, api):
    await opened(console, api)
    early = fresh("SR-1", line(), kind="SalesReturn", originalNumber="SO-2")
    await api.save(shipped("45"), fresh("SO-2", line()), early)
    await console.go("month-end")
    await console.follow("1 sales return waiting for an invoice")
    await expect(console.rows).to_contain_text(["SR-1"])
    await console.go("month-end")
    await console.follow("1 sales order billed differently")
    await expect(console.rows).to_have_count(1)
    await console.follow("SO-1")

    await console.press("Give £12.00 back")
    await console.shows("1 credit note for £12.00")
    await console.answer("Cancel")
    await console.press("Dismiss difference")
    await console.answer("Yes, dismiss")
    await expect(console.status).to_have_text(["Confirmed", "Invoiced"])


async def test_goods_that_a_shop_has_refunded_are_shown_and_need_a_tick(console, site, api):
    invoice = await refunded_mug(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Credit")
    await say(console, "Goods came back", "Some of it")
    await console.shows("€23.80 by CN-000001")
    await console.field("Quantity to credit of line 1").fill("1")
    await console.shows(TOLD)
    await say(console, "These are further units")
    await console.shows("1 credit note for €23.80", TOLD)
    await console.answer("Credit")
    await expect(console.dialog).to_have_count(0)
    await site.work()
    assert len(await made(api, "CreditNote")) == 2
