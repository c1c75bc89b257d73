"""Picking and submitting."""

import re
from decimal import Decimal

from playwright.async_api import expect

from tests.e2e.console.data import SOUTH, days_ago, fresh, fresh_orders
from tests.support.builders import BRANCH, COMPANY, INVOICING, line, pick


async def batches(api):
    return (await api.call("batches", "nodes { id totalLines requestedQuantity }")).nodes


async def test_a_weeks_orders_are_invoiced_and_two_stock_failures_retried(console, site, api):
    north = {"date": days_ago(3), "attributes": {"route": "North"}}
    await api.save(
        *fresh_orders(5, line(), line(), line(), **north),
        *fresh_orders(5, line(), line(), first=6, **north),
        fresh("SO-1182", line(40), line(), line(), **north),
        fresh("SO-1197", line(), line(5, "HONEY"), line(5, "RICE"), **north),
        fresh("SO-2000", attributes={"route": "West"}),
        fresh("SO-2001", **north, **SOUTH),
    )
    await api.stock(TEA=1000)
    await console.sign_in(await site.user(api, defaultCompany=COMPANY, defaultBranch=BRANCH))
    await expect(console.page.locator(".chip")).to_have_text(["Branch NORTH", "Date Today", "+ Add filter"])
    await console.choose("date", "Last 7 days")
    await expect(console.rows).to_have_count(13)
    await console.add_filter("Route", "North")
    await expect(console.rows).to_have_count(12)

    await console.tick(*(f"SO-{n}" for n in [*range(1, 11), 1182, 1197]))
    await console.tab("Order lines")
    await console.field("Available on SO-1182 line 1").fill("25")
    await console.tab("Orders")
    await expect(console.totals).to_contain_text("31 lines · 315 units · £630.00 net")
    await console.shows("2 lines are short of stock")
    await console.press("Invoice 12 orders")
    await console.shows("Batch CVB-000001 queued")
    await console.shows_facts({"Records submitted": 12, "Lines queued": 31, "Total quantity": 315})
    await console.answer("Close")

    await expect(console.row("CVB-000001")).to_contain_text("Queued")
    await site.work()
    await expect(console.row("CVB-000001")).to_contain_text("Completed with errors")
    await console.follow("CVB-000001")
    await console.shows_facts({"Succeeded": 29, "Failed": 2})
    await console.press("Show lines: No stock")
    await expect(console.rows).to_have_text([re.compile(f"SO-1197 line {n}Failed.*stock") for n in (2, 3)])

    await api.stock(HONEY=5, RICE=5)
    await console.press("Retry failed lines")
    await expect(console.status).to_have_text("Queued")
    await site.work()
    await expect(console.status).to_have_text("Completed")
    await console.shows_facts({"Succeeded": 31, "Failed": 0})
    await console.go(f"convert/{INVOICING}?date=LAST_7_DAYS&tab=lines&is.attributes.route=North")
    await expect(console.rows).to_have_count(1)
    await expect(console.field("Available on SO-1182 line 1")).to_have_value("15")


async def test_two_orders_and_half_a_line_make_one_batch_of_five_lines(console, site, api):
    await api.stocked(*fresh_orders(3, line(10), line(4, "RICE")))
    await console.sign_in(api)
    await console.tick("SO-1", "SO-2")
    await console.tab("Order lines")
    await console.field("Available on SO-3 line 1").fill("5")
    await expect(console.field("Select SO-3 line 1")).to_be_checked()
    await console.press("Invoice 5 lines")
    await console.answer("Close")
    await console.tab("Order lines")
    await expect(console.rows.first.locator("[data-label='In batch']")).to_have_text("5")

    await console.tab("Recent runs")
    await site.work()
    await expect(console.rows.locator(".badge")).to_have_text(["Completed"])
    await console.follow("CVB-000001")
    await expect(console.rows).to_have_text([re.compile("Succeeded.*INV-00000")] * 5)
    await console.go(f"convert/{INVOICING}?tab=lines")
    await expect(console.rows).to_have_count(2)
    await expect(console.field("Available on SO-3 line 1")).to_have_value("5")
    await expect(console.field("Available on SO-3 line 2")).to_have_value("4")


async def test_select_all_takes_unloaded_orders_and_leaves_the_excluded(console, site, api):
    await api.stocked(*fresh_orders(120), fresh("SO-OLD", date=days_ago(2)))
    await console.sign_in(api)
    await console.shows("50 of 120 orders")
    await console.tick("all orders")
    await console.untick("SO-2", "SO-7")
    await console.press("Show more")
    await expect(console.field("Select SO-120")).to_be_checked()
    await expect(console.totals).to_contain_text("118 lines")
    await console.press("Invoice 118 orders")
    await console.shows("A worker is reserving 118 lines")
    await console.answer("Open batch")
    await site.work()
    await expect(console.status).to_have_text("Completed")
    await console.shows_facts({"Succeeded": 118})
    await console.go(f"convert/{INVOICING}?date=ANY")
    await expect(console.rows.get_by_role("link")).to_have_text(["SO-OLD", "SO-2", "SO-7"])


async def test_warnings_are_cleared_with_one_click_and_what_others_took_leaves_the_list(console, api):
    taken, _, reduced = await api.save(fresh("SO-1"), fresh("SO-2", line(), line(3, "HONEY")), fresh("SO-3"))
    await api.stock(TEA=100)
    await console.sign_in(api)
    await console.tick("SO-1", "SO-2", "SO-3")
    await console.warning("short of stock").get_by_role("button", name="Review").click()
    await expect(console.dialog).to_contain_text("SO-2 line 2 (HONEY)")
    await expect(console.dialog).not_to_contain_text("setStock")
    async with console.page.expect_response(
        lambda each: "previewConversion" in (each.request.post_data or "")
    ):
        await console.answer("Unselect short lines")
    await expect(console.warning("short of stock")).to_have_count(0)

    await api.submit([taken], lines=[pick(reduced.lines.nodes[0], 4)])
    await console.shows("1 line is no longer available")
    await expect(console.rows.get_by_role("link")).to_have_text(["SO-2", "SO-3"])
    await expect(console.row("SO-3")).to_contain_text("6 of 10 units left")
    await console.press("Invoice 2 orders")
    await console.shows("Nothing was submitted")
    await console.press("Remove unavailable", "Invoice 2 orders")
    await console.shows_facts({"Lines queued": 2, "Total quantity": 16})


async def test_a_typed_quantity_is_capped_and_a_slip_unticks_the_line(console, api):
    await api.stocked(fresh("SO-1", line(10), line(7)))
    await console.sign_in(api)
    await console.tick("SO-1")
    await console.tab("Order lines")
    quantity = console.field("Available on SO-1 line 1")
    await quantity.fill("99")
    await expect(quantity).to_have_value("10")
    for slip in ("0", "-3", "0.0000001", "1,000", "2x", ""):
        await quantity.fill("2.5")
        await expect(console.field("Select SO-1 line 1")).to_be_checked()
        await quantity.fill(slip)
        await expect(console.field("Select SO-1 line 1")).not_to_be_checked()
    await console.press("Invoice 1 line")
    await console.shows_facts({"Total quantity": 7})


async def test_a_double_click_and_a_resend_after_lost_answers_submit_once(console, api):
    await api.stocked(fresh("SO-1", line(40)))
    await console.sign_in(api, f"convert/{INVOICING}?tab=lines")
    sent = []

    async def lose_the_first_answers(route):
        if "submitConversion" not in route.request.post_data:
            return await route.continue_()
        sent.append(route.request.post_data)
        response = await route.fetch()
        return await (route.abort("timedout") if len(sent) <= 3 else route.fulfill(response=response))

    await console.page.route("**/graphql", lose_the_first_answers)
    # Only a part of the line, so that a second submission would find more to take.
    await console.field("Available on SO-1 line 1").fill("5")
    await console.button("Invoice 1 line").dblclick()
    await console.shows("may or may not have been submitted")
    await console.press("Invoice 1 line")
    await console.shows("Batch CVB-000001 queued")
    assert sent == [sent[0]] * 4
    assert [batch.requestedQuantity for batch in await batches(api)] == [Decimal(5)]


async def test_filters_ask_about_the_selection_and_carry_over_to_another_conversion(console, api):
    old = {"date": days_ago(20)}
    await api.stocked(
        fresh("SO-1", **old),
        fresh("SO-2", **old, **SOUTH),
        fresh("PO-1", kind="PurchaseOrder", **old, **SOUTH),
    )
    await console.sign_in(api)
    await console.press("Show last 30 days")
    await console.tick("SO-1")
    await console.choose("branch", "SOUTH")
    await console.answer("Keep selection")
    await expect(console.rows).to_have_text([re.compile("SO-2")])
    await console.follow("SO-2")
    await console.shows("Units open")
    await console.page.go_back()
    await expect(console.button("Invoice 1 order")).to_be_enabled()
    await console.press("Net")
    await console.answer("Clear selection")
    await expect(console.button("Invoice orders")).to_be_disabled()

    await console.press("Switch conversion", "Receive purchase orders")
    await console.shows("Purchase order → Goods receipt")
    await console.page.reload()
    await expect(console.page.locator(".chip b")).to_have_text(["SOUTH", "Last 30 days"])
    await console.tick("PO-1")
    await expect(console.button("Receive 1 order")).to_be_enabled()


async def test_a_list_that_fails_to_load_says_so_and_tries_again_with_its_custom_range(console, api):
    await api.stocked(*(fresh(f"SO-{days}", date=days_ago(days)) for days in (0, 40, 50, 60)))
    await console.sign_in(api)
    await console.page.route("**/graphql", lambda route: route.abort())
    await console.choose("date", "Custom range…")
    await console.field("From").fill(days_ago(50))
    await console.field("To").fill(days_ago(40))
    await console.answer("Apply")
    await expect(console.page.get_by_role("alert")).to_contain_text("Check your connection")
    await console.page.unroute("**/graphql")
    await console.press("Try again")
    await expect(console.rows.get_by_role("link")).to_have_text(["SO-50", "SO-40"])
