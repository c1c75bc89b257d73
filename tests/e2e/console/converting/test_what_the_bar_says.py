"""The Convert screen does what it shows, and says so when it cannot."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from tests.e2e.console.data import SOUTH, days_ago, fresh, fresh_orders
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY, INVOICING, line

LINES_TAB = f"convert/{INVOICING}?tab=lines"


@asynccontextmanager
async def held_back(console, field):
    """Requests for that field wait until the block ends. Gives an event that is set when one has come."""
    has_come, may_pass = asyncio.Event(), asyncio.Event()

    async def hold(route):
        if field in route.request.post_data:
            has_come.set()
            await may_pass.wait()
        await route.continue_()

    await console.page.route("**/graphql", hold)
    yield has_come
    may_pass.set()


async def billed(site, api):
    await site.work()
    return [invoice.netAmount for invoice in await api.documents()]


async def test_no_more_is_invoiced_than_the_bar_said_and_the_rest_is_named(console, site, api):
    await api.stocked(*fresh_orders(3))
    await console.sign_in(api)
    await console.tick("all orders")
    await expect(console.totals).to_contain_text("£60.00 net")
    async with held_back(console, "submitConversion") as has_come:
        await console.press("Invoice 3 orders")
        await has_come.wait()
        await api.save(fresh("SO-2", line(5000)), fresh("LARGE", line(9000)))
    await console.shows("A worker is reserving 3 lines")
    assert await billed(site, api) == [20, 20]
    await console.shows_facts({"Lines queued": 2})
    await console.shows("1 line of 3", "SO-2 is left out")


async def test_the_bar_follows_orders_that_change(console, api):
    await api.stocked(*fresh_orders(2))
    await console.sign_in(api)
    await console.tick("all orders")
    await expect(console.totals).to_contain_text("£40.00 net")
    await api.save(fresh("SO-3"))
    await console.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    await expect(console.totals).to_contain_text("£60.00 net")
    await console.shows("They were 2 orders · 2 lines · £40.00 net")
    await expect(console.field("Select SO-3")).to_be_checked()

    await api.submit(documentIds=[each.id for each in await api.documents("SalesOrder")])
    await console.shows("Another batch has taken these orders", "No orders to convert")
    await expect(console.button("Invoice 0 orders")).to_be_disabled()


@pytest.mark.parametrize("is_staged", [True, False])
async def test_the_second_of_two_people_is_told_that_another_batch_took_them(console, site, api, is_staged):
    await api.stocked(*fresh_orders(3))
    await console.sign_in(api)
    await console.tick("all orders")
    async with held_back(console, "submitConversion") as has_come:
        await console.press("Invoice 3 orders")
        await has_come.wait()
        await (api.convert if is_staged else api.submit)(allMatching={}, priority=1)
    await console.shows("Nothing was submitted" if is_staged else "A worker is reserving")
    assert await billed(site, api) == [20, 20, 20]
    await expect(console.dialog).to_contain_text("another batch")
    await expect(console.dialog).not_to_contain_text("Records submitted")


async def test_select_all_kept_through_an_item_search_takes_the_listed_lines(console, site, api):
    await api.stocked(*fresh_orders(3, line(), line(1, "HONEY", 7)), fresh("SO-4"))
    await console.sign_in(api)
    await console.tick("all orders")
    await console.untick("SO-3")
    await console.tab("Order lines")
    await console.field("Search items").fill("honey")
    await console.page.keyboard.press("Enter")
    await console.answer("Keep selection")
    await expect(console.rows).to_have_count(3)
    await console.press("Invoice 2 lines")
    await console.shows_facts({"Lines queued": 2})
    assert await billed(site, api) == [7, 7]


async def test_the_lines_header_takes_every_match_and_follows_a_search(console, api):
    await api.stocked(*fresh_orders(60, line(), line(1, "HONEY")))
    await console.sign_in(api, LINES_TAB)
    await console.tick("all lines")
    await expect(console.totals).to_contain_text("120 lines")
    await console.untick("SO-1 line 2")
    await console.field("Search items").fill("honey")
    await console.page.keyboard.press("Enter")
    await console.answer("Keep selection")
    await expect(console.totals).to_contain_text("59 lines")
    await console.tick("all lines")
    await console.press("Invoice 60 lines")
    await console.shows_facts({"Lines queued": 60, "Total quantity": 60})


async def test_consolidating_counts_its_invoices_and_options_are_for_one_submission(console, site, api):
    old = {"account": "A7", "date": days_ago(5)}
    await api.stocked(*fresh_orders(3, **old), fresh("SO-4", **old, **SOUTH))
    await console.sign_in(api, f"convert/{INVOICING}?date=ANY")
    await console.tick("SO-1", "SO-2", "SO-4")
    await console.field("One invoice per account and branch").check()
    await console.field("Document date").fill(days_ago(9))
    await console.shows("3 orders cannot be converted on this date")
    await console.press("Change the date")
    await expect(console.field("Document date")).to_be_focused()
    await console.field("Document date").fill(days_ago(2))
    await expect(console.totals).to_contain_text("makes 2 invoices, by account and branch")
    await console.press("Invoice 3 orders")
    await console.answer("Close")

    await console.tab("Orders")
    await console.tick("SO-3")
    await expect(console.field("One invoice per account and branch")).not_to_be_checked()
    await console.press("Invoice 1 order")
    await console.shows("Lines queued")
    assert sorted(await billed(site, api)) == [20, 20, 40]
    dates = (await api.call("batches", "nodes { documentDate }")).nodes
    assert [each.documentDate for each in dates] == [days_ago(0), days_ago(2), days_ago(2)]


@pytest.mark.parametrize(
    ("locale", "shown", "doubtful"), [("en-GB", "7.5", "1,250"), ("de-DE", "7,5", "1.250")]
)
async def test_a_comma_or_a_point_marks_decimals_unless_it_could_mark_thousands(
    console, api, shown, doubtful
):
    await api.stocked(fresh("SO-1", line(4000), line(4000), line(4000), line("7.5")))
    await console.sign_in(api, LINES_TAB)
    await expect(console.field("Available on SO-1 line 4")).to_have_value(shown)
    for number, typed in enumerate((doubtful, "2,5", "1.5"), 1):
        await console.field(f"Available on SO-1 line {number}").clear()
        await console.page.keyboard.type(typed)
    await expect(console.field("Select SO-1 line 1")).not_to_be_checked()
    await console.press("Invoice 2 lines")
    await console.shows_facts({"Total quantity": 4})


@pytest.mark.parametrize(("ticks", "unit"), [(["all orders"], "orders"), (["SO-1", "SO-2", "SO-3"], "lines")])
async def test_unselecting_what_is_short_keeps_what_then_fits(console, site, api, ticks, unit):
    await api.stock(TEA=10)
    await api.save(fresh("SO-1", line(15)), fresh("SO-2", line(5)), fresh("SO-3", line(4)))
    await console.sign_in(api)
    await console.tick(*ticks)
    await console.shows("3 lines are short of stock")
    await console.press(f"Unselect short {unit}", "Invoice 2 orders")
    await console.shows("Batch CVB-000001")
    assert await billed(site, api) == [10, 8]


async def test_the_button_waits_for_the_totals(console, api):
    await api.save(fresh("SO-1"))
    await console.sign_in(api)
    async with held_back(console, "previewConversion") as has_come:
        await console.tick("SO-1")
        await has_come.wait()
        await console.shows("1 order saved at £20.00 net · Adding up…")
        await expect(console.button("Invoice 1 order")).to_be_disabled()
        await console.button("Invoice 1 order").dispatch_event("click")
    await console.shows("1 line is short of stock")
    await expect(console.button("Invoice 1 order")).to_be_enabled()
    assert (await api.call("batches", "totalCount")).totalCount == 0


async def test_an_incomplete_order_leads_to_what_it_lacks(console, api):
    await api.stocked(fresh("SO-1"), fresh("SO-2", line(taxPercent="20")))
    await set_company(api, name="Acme", taxId="GB980780684")
    await console.sign_in(api)
    await console.tick("SO-1", "SO-2")
    await expect(console.warning("1 order is incomplete")).to_contain_text("the company's default tax rate")
    await expect(console.button("Invoice 1 order")).to_be_enabled()
    await console.follow("Company details")
    await expect(console.totals).to_have_count(0)
    assert console.page.url.endswith(f"#/companies/{COMPANY}")
    await set_company(api, defaultTaxPercent="20")
    await console.page.go_back()
    await expect(console.totals).to_contain_text("2 lines")
    await expect(console.warning("incomplete")).to_have_count(0)


async def test_a_return_is_credited_with_a_reason_and_its_goods_restocked(console, site, api):
    await api.save(fresh("R-1", line(3), kind="SalesReturn"))
    await console.sign_in(api)
    await console.press("Switch conversion", "Credit returns")
    await console.tick("R-1")
    await console.field("Reason").fill("Damaged")
    await console.field("Put the goods back in stock").check()
    await console.press("Credit 1 return")
    await console.shows("Lines queued")
    await site.work()
    (made,) = (await api.call("documents", "nodes { creditReason }", kind="CreditNote")).nodes
    assert (made.creditReason, await api.on_hand("TEA")) == ("Damaged", 3)
