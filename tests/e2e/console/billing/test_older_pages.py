"""Acting from a page that a colleague has overtaken, or after an answer was lost."""

import datetime as dt

import pytest
from playwright.async_api import expect

from tests.e2e.console.billing.steps import invoiced
from tests.e2e.console.data import days_ago, fresh
from tests.invoicing.steps import set_account, set_company
from tests.schedules.steps import save_schedule
from tests.support.builders import COMPANY, INVOICING, SCHEDULED_INVOICING, pick

INVOICES = {"company": COMPANY, "kind": "Invoice"}
CREDITING = "sales.invoice-to-credit-note"


async def lose_answers(console, *, arrive=True):
    """To submissions. Gives those that were sent."""
    sent = []

    async def lose(route):
        if not any(name in route.request.post_data for name in ("submitConversion", "creditInvoice")):
            return await route.continue_()
        sent.append(route.request.post_data_json)
        if arrive:
            await route.fetch()
        return await route.abort("timedout")

    await console.page.route("**/graphql", lose)
    return sent


async def credit_4(console, api, what):
    (invoice,) = await invoiced(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Credit")
    await console.dialog.get_by_text(what).click()
    await console.dialog.get_by_text("Some of it").click()
    await console.field("Quantity to credit of line 1").fill("4")
    await console.shows("1 credit note for")
    return invoice


async def credit_reasons(site, api):
    await site.work()
    return [
        each.creditReason
        for each in (await api.call("documents", "nodes { creditReason }", kind="CreditNote")).nodes
    ]


async def test_an_older_page_neither_closes_nor_reopens_over_a_later_closing(console, api):
    await set_company(api)
    await console.sign_in(api, "month-end?from=2025-11-01&to=2025-11-30")
    await set_company(api, closedThrough="2025-12-31")
    await console.press("Close the period")
    await console.answer("Close the books")
    await console.shows("already closed through 2025-12-31")
    await console.answer("Go back")
    await console.shows("The books are closed through 31 Dec 2025")

    await set_company(api, closedThrough="2026-01-31")
    await console.press("Reopen the period")
    await console.answer("Reopen")
    await console.shows("now closed through 2026-01-31")
    assert await api.call("companies", "closedThrough") == [{"closedThrough": "2026-01-31"}]


async def test_changing_the_digits_keeps_a_colleagues_next_number(console, api):
    await set_company(api)
    await console.sign_in(api, "numbering")
    await api.do("saveSeries", input=INVOICES | {"nextNumber": 300})
    await console.press(f"Edit invoices of {COMPANY}")
    await console.field("Digits").fill("4")
    await console.answer("Save numbers")
    await expect(console.row("INV-{number}")).to_contain_text("INV-0300")

    await api.do("saveSeries", input=INVOICES | {"nextNumber": 400})
    await console.press(f"Edit invoices of {COMPANY}")
    await console.field("Pattern").fill("R{number}")
    await console.answer("Save numbers")
    await console.shows("next number to 400")
    await console.answer("Cancel")
    await expect(console.row("INV-{number}")).to_contain_text("INV-0400")


async def test_last_year_is_invoiced_once_it_has_a_next_number(console, site, api):
    year = dt.date.fromisoformat(days_ago(0)).year - 1
    await api.do(
        "saveSeries",
        input=INVOICES | {"pattern": "{year}/{number}", "width": 3, "yearlyRestart": True, "nextNumber": 501},
    )
    await invoiced(api)
    await api.save(fresh("SO-2", date=f"{year}-12-01"))
    await console.sign_in(api, f"convert/{INVOICING}?date=ANY")
    await console.tick("SO-2")
    await console.field("Document date").fill(f"{year}-12-31")
    await expect(console.warning("cannot be converted on this date")).to_contain_text(
        f"next number of {year}"
    )
    await console.follow("Numbering")
    await console.press(f"Another year of invoices of {COMPANY}")
    await expect(console.field("Year")).to_have_value(str(year))
    await console.field("Next number").fill("901")
    await console.answer("Save number")
    await console.shows(f"of {year} go on at 901")

    await console.page.go_back()
    await expect(console.warning("later date is already made")).to_contain_text(f"{year + 1}/501")
    await console.press("Invoice 1 order")
    await console.shows("Lines queued")
    await site.work()
    assert {each.number for each in await api.documents()} == {f"{year}/901", f"{year + 1}/501"}


async def test_forms_do_not_overwrite_a_colleagues_change_to_the_same_field(console, api):
    await set_company(api, name="Acme", addBranches=["NORTH"])
    await console.sign_in(api, f"companies/{COMPANY}")
    await set_company(api, accountsByRate=[{"percent": "20", "taxAccount": "2200"}])
    await console.press("Add rate")
    await console.fill({"Rate 1: Percent": "5", "Rate 1: Tax account": "2205"})
    await console.press("Save company")
    await console.shows("changed after you opened it: accounts by rate")

    await set_account(api, "A7", paymentDays=30)
    await console.go("accounts")
    await console.press("Edit A7")
    await expect(console.field("Name")).to_be_visible()
    await set_account(api, "A7", name="Orchard Deli")
    await console.field("Name").fill("Orchard")
    await console.answer("Save account")
    await console.shows("changed after you opened it: name to")

    hook = {"url": api.site.url, "eventTypes": ["BATCH_FINISHED"]}
    hook_id = (await api.do("createWebhook", "webhook { id }", input=hook)).webhook.id
    await console.go(f"webhooks/{hook_id}")
    await api.do("changeWebhook", webhookId=hook_id, input={"eventTypes": ["DOCUMENTS_SAVED"]})
    await console.press("Edit")
    await console.field("Documents voided").check()
    await console.answer("Save webhook")
    await console.shows("changed after you opened it: event types")


async def test_a_schedule_that_was_changed_meanwhile_is_not_taken_over(console, site, api):
    leaver = await site.user(api)
    await save_schedule(leaver, label="Nightly")
    await api.do("revokeApiKey", apiKeyId=leaver.key_id)
    await console.sign_in(api, "schedules")
    await console.press("Take over Nightly")
    await save_schedule(await site.user(api, name="colleague"), cron="0 7 * * *")
    await console.answer("Take over")
    await console.shows("This schedule was changed after you opened it")


async def test_the_second_of_two_clerks_who_type_4_of_10_is_asked(console, site, api):
    (source,) = await api.stocked(fresh("SO-1"))
    await console.sign_in(api, f"convert/{INVOICING}?tab=lines")
    await console.field("Available on SO-1 line 1").fill("4")
    await expect(console.totals).to_contain_text("4 units")
    await api.convert(lines=[pick(source.lines.nodes[0], 4)])
    await expect(console.warning("1 line changed after you typed")).to_be_visible()
    await expect(console.page.locator("td[data-label=Pending]")).to_have_text("6")

    await console.press("Invoice 1 line")
    await expect(console.dialog).to_contain_text("SO-1 line 1 (TEA) had 10 available, and now has 6.")
    await console.answer("Go back")
    await expect(console.button("Invoice 1 line")).not_to_have_attribute("aria-busy", "true")
    assert (await api.quantities(source))[0].available == 6

    await console.press("Invoice 1 line")
    await console.answer("Submit anyway")
    await console.shows("Batch CVB-000002 queued")
    assert (await api.quantities(source))[0].available == 2


async def test_the_second_of_two_clerks_who_credit_4_is_asked(console, site, api):
    invoice = await credit_4(console, api, "The invoice was wrong")
    await api.convert(conversion=CREDITING, lines=[pick(invoice.lines.nodes[0], 4)])
    await console.field("Reason").fill("Damp")
    await console.answer("Credit")
    await console.shows("Is this still to be done?")
    await console.answer("Go back")
    await expect(console.dialog).to_have_count(0)
    assert await credit_reasons(site, api) == [None]


@pytest.mark.parametrize("arrival", ["at once", "never", "late"])
async def test_a_credit_whose_answer_was_lost_is_made_once_though_a_reason_is_added(
    console, site, api, arrival
):
    await credit_4(console, api, "Goods came back")
    sent = await lose_answers(console, arrive=arrival == "at once")
    await console.answer("Credit")
    await console.shows("may or may not have been submitted")
    await console.page.unroute("**/graphql")

    async def overtake(route):
        if "creditInvoice" in route.request.post_data:
            await api.raw(sent[0]["query"], **sent[0]["variables"])
        await route.continue_()

    if arrival == "late":
        await console.page.route("**/graphql", overtake)
    await console.field("Reason").fill("Damp")
    await console.answer("Credit")
    if arrival != "never":
        await console.shows("Your earlier submission did arrive", "it became CVB-000002")
        await console.answer("Show it")
    await expect(console.page.get_by_role("heading", level=1)).to_have_text("CVB-000002")
    assert await credit_reasons(site, api) == ["Damp" if arrival == "never" else None]


async def test_a_lost_answer_is_remembered_through_a_reload(console, api):
    (source,) = await api.stocked(fresh("SO-1"))
    await console.sign_in(api, f"convert/{SCHEDULED_INVOICING}?tab=lines")
    await lose_answers(console)
    for shown in ("may or may not have been submitted", "Your earlier submission did arrive"):
        await console.field("Available on SO-1 line 1").fill("4")
        await console.press("Schedule 1 line")
        await console.answer("Confirm")
        await console.shows(shown)
        await console.page.unroute("**/graphql")
        await console.page.reload()
    assert (await api.quantities(source))[0].held == 4


async def test_a_line_that_is_shown_as_pending_is_not_deleted_once_it_is_invoiced(console, site, api):
    batch = await api.submit(await api.stocked(fresh("SO-1")))
    (line,) = await api.lines(batch)
    await console.sign_in(api, f"lines/{line.id}")
    await site.work()
    await console.press("Delete")
    await console.answer("Delete line")
    await console.shows("has the status succeeded now, and is on INV-000001")
    await console.answer("Go back")
    await expect(console.status).to_have_text("Succeeded")
    assert len(await api.lines(batch)) == 1
