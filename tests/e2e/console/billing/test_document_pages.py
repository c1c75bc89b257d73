"""Finding a document, reading it, and voiding, crediting, downloading and sending it."""

import zipfile
from io import BytesIO

import pytest
from playwright.async_api import expect

from tests.e2e.console.billing.steps import an_order, explains, invoiced, offers
from tests.e2e.console.data import SOUTH, days_ago, fresh
from tests.e2e.console.driver import PHONE
from tests.e_invoices.parties import BUYER, SELLER
from tests.invoicing.steps import set_account, set_company
from tests.postings.steps import post
from tests.support.builders import line, pick


def cells(console, label):
    return console.page.locator(f"td[data-label='{label}']")


async def test_documents_are_found_by_kind_text_day_and_state(console, api):
    await invoiced(api)
    await api.save(
        an_order("SO-2", accountName="Lantern Hotel", status="ON_HOLD", **SOUTH),
        an_order("SO-3", date=days_ago(9)),
    )
    numbers = cells(console, "Number")
    await console.sign_in(api, "documents?kind=Nonsense&from=2026-02-31&state=LOST&sort=x&company=%25")
    await expect(numbers).to_have_text(["INV-000001"])

    await console.field("Search").fill("lantern")
    await console.follow("Show 1 sales order")
    await expect(numbers).to_have_text(["SO-2"])
    await console.field("Search").fill("")
    await expect(numbers).to_have_text(["SO-2", "SO-1", "SO-3"])
    await console.field("To").fill(days_ago(1))
    await expect(numbers).to_have_text(["SO-3"])
    await console.field("To").fill("")
    await console.field("State").select_option("On hold")
    await console.page.reload()
    await expect(numbers).to_have_text(["SO-2"])
    await console.go("documents/%E0%A4%A")
    await console.shows("Document not found")


async def test_a_void_keeps_its_reason_holds_the_order_and_is_marked_on_it(console, api):
    (invoice,) = await invoiced(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Void")
    await console.field("Reason").fill("Wrong date")
    await console.field("Put the orders on hold").check()
    await console.answer("Void")
    await console.shows("Voided by admin", "Reason: Wrong date")
    await offers(console, "Download", "Print")
    assert await console.page.evaluate("document.activeElement !== document.body")

    await console.follow("SO-1")
    await expect(console.status).to_have_text(["On hold"])
    await expect(console.row("Green tea")).to_contain_text("10 to INV-000001 void")
    await console.press("Release")
    await expect(console.button("Hold")).to_be_focused()
    await console.press("Cancel sales order")
    await console.answer("Yes, cancel")
    await expect(console.status).to_have_text(["Cancelled"])
    await console.shows("Cancelled sales order SO-1")
    await console.press("Reopen")
    await console.answer("Yes, reopen")
    await expect(console.status).to_have_text(["Confirmed"])
    await console.shows("Reopened sales order SO-1")


async def test_cancelling_an_order_that_was_just_invoiced_says_that_the_invoice_stands(console, api):
    (saved,) = await api.stocked(an_order())
    await console.sign_in(api, f"documents/{saved.id}")
    await console.press("Cancel sales order")
    await api.convert([saved])
    await console.press("Yes, cancel")
    await expect(console.page.locator("dialog[open]")).to_contain_text("INV-000001")
    await console.answer("Close")
    await expect(console.status).to_have_text(["Cancelled", "Invoiced"])


async def test_a_part_invoiced_order_shows_what_is_left_also_on_a_phone(console, api):
    (saved,) = await api.stocked(
        an_order(adjustments=[{"type": "CHARGE", "reason": "Shipping", "amount": "4.90"}])
    )
    tea, rice = saved.lines.nodes
    await api.convert(lines=[pick(tea, 4)])
    await api.submit(lines=[pick(rice, 1)])
    await console.page.set_viewport_size(PHONE)
    await console.sign_in(api, f"documents/{saved.id}")
    await expect(console.status).to_have_text(["Confirmed", "Part invoiced"])
    await console.shows_facts({"Units invoiced": 4, "Units open": 10})
    lines = console.page.locator("table:has(td[data-label=Item])")
    await expect(lines.locator("td[data-label=Invoiced]")).to_have_text(["4", "0"])
    await expect(cells(console, "Open")).to_have_text(["6", "41 in a batch"])
    await expect(console.row("Shipping")).to_contain_text("+£4.90")
    for label, text in {"Discount": "5%", "Tax": "20%"}.items():
        await expect(cells(console, label).first).to_have_text(text)
        await expect(cells(console, label).first).to_be_visible()


async def test_lines_show_no_rate_where_the_document_has_taxes_of_its_own(console, api):
    (invoice,) = await invoiced(api, fresh("SO-1", line(), taxes=[{"name": "GST", "percent": "5"}]))
    await console.sign_in(api, f"documents/{invoice.id}")
    await expect(console.row("TEA").locator("td[data-label='Net']")).to_have_text("£20.00")
    await expect(console.row("TEA").locator("td[data-label='Tax']")).to_have_count(0)
    await expect(console.row("GST 5%")).to_contain_text("£1.00")


async def test_an_invoice_is_credited_in_part_and_then_in_whole(console, site, api):
    (invoice,) = await invoiced(api)
    site.start_worker()
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Credit")
    await console.dialog.get_by_text("The invoice was wrong").click()
    await console.dialog.get_by_text("Some of it").click()
    await console.field("Quantity to credit of line 1").fill("2,5")
    await console.field("Reason").fill("Damp")
    await console.shows("1 credit note for £5.70 with tax")
    await console.answer("Credit")
    await console.shows("Its invoice is being corrected")
    await console.follow("CN-000001")
    await console.shows_facts({"Total": "£5.70", "Reason": "Damp"})
    assert (await api.quantities(*await api.documents("SalesOrder")))[0].pending == 2.5

    await console.follow(invoice.number)
    await expect(console.status).to_have_text(["Confirmed", "Part credited"])
    await offers(console, "Send", "Download", "Print", "Credit", barred=["Void"])
    await console.press("Credit")
    await console.dialog.get_by_text("Goods came back").click()
    await console.shows("1 credit note for £27.10 with tax")
    await console.answer("Credit")
    await console.shows("CN-000002")
    await console.go(f"documents/{invoice.id}")
    await expect(console.status).to_have_text(["Confirmed", "Credited"])
    await offers(console, "Send", "Download", "Print", barred=["Credit", "Void"])


async def test_a_download_that_is_refused_lists_what_is_missing_and_leads_to_it(console, api):
    (invoice,) = await invoiced(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Download")
    name, content = await console.downloaded(console.answer("Download"))
    assert (name, content[:5]) == ("INV-000001.pdf", b"%PDF-")

    await console.dialog.get_by_text("A PDF with XML inside").click()
    await console.answer("Download")
    await expect(console.dialog.get_by_role("listitem")).to_have_text(
        ["The seller's name", "The seller's country", "The seller's VAT id", "The buyer's country"]
    )
    await console.follow("Edit the account")
    await console.shows("Account A7")


async def test_a_failed_mail_is_retried_and_a_sent_one_is_repeated_only_on_request(console, site, api, inbox):
    (invoice,) = await invoiced(api, an_order(accountEmail=None))
    site.start_worker(delivers=True)
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Send")
    await console.answer("Send")
    await console.shows("There is no e-mail address")
    await set_account(api, "A7", email="ap@orchard.example")
    await console.answer("Try again")
    sent = console.dialog.get_by_text("Sent", exact=True)
    await expect(sent).to_have_count(1)
    assert await console.downloaded(console.answer("Message")) == ("INV-000001.eml", inbox.contents[0])

    await console.field("Send it again").check()
    await console.answer("Send")
    await expect(sent).to_have_count(2)
    await expect(console.field("Send it again")).not_to_be_checked()
    await console.answer("Close")
    await expect(console.status).to_have_text(["Confirmed", "Sent"])
    await offers(console, "Send", "Download", "Print", "Credit", barred=["Void"])
    assert inbox.recipients == ["ap@orchard.example"] * 2


@pytest.mark.parametrize("settings", [{}])
async def test_without_a_mail_server_sending_says_so_and_a_viewer_only_reads(console, site, api):
    (invoice,) = await invoiced(api)
    await console.sign_in(api, f"documents/{invoice.id}")
    await explains(console, "Send", "no mail server is set up")
    await console.page.goto("about:blank")
    await console.sign_in(await site.user(api, "VIEWER"), f"documents/{invoice.id}")
    await offers(console, "Download", "Print")


async def test_ticked_invoices_are_acted_on_as_far_as_each_allows(console, site, api):
    posted, *_ = await invoiced(api, *(an_order(f"SO-{n}") for n in (1, 2, 3)))
    await post(api, posted, system="Ledger")
    await console.sign_in(api, "documents")
    await console.tick("all that are listed")
    await console.press("Void 2")
    await console.field("Reason").fill("Twice")
    await console.answer("Void")
    await expect(cells(console, "State")).to_have_text(["Void", "Void", "ConfirmedPosted"])
    await explains(console, "Void", "INV-000001 cannot be voided: it is posted to Ledger")
    await console.press("Credit 1")
    await console.shows("Credit INV-000001")


async def test_a_batchs_invoices_are_downloaded_and_credited_together(console, site, api):
    batch = await api.convert(await api.stocked(*(an_order(f"SO-{n}") for n in (1, 2, 3))))
    await api.do("voidDocuments", documentIds=[(await api.documents())[0].id])
    site.start_worker()
    await console.sign_in(api, f"batches/{batch.id}?tab=documents")
    await console.press("Download")
    name, content = await console.downloaded(console.answer("Download"))
    assert (name, len(zipfile.ZipFile(BytesIO(content)).namelist())) == ("CVB-000001-documents.zip", 3)
    await console.press("Credit")
    await console.shows("2 credit notes for £65.60 with tax")
    await console.answer("Credit")
    await console.shows("CN-000002")


async def test_trying_again_sends_only_what_failed_of_a_selection_past_one_page(console, site, api, inbox):
    orders = [an_order("SO-0", accountEmail=None), *(an_order(f"SO-{n}") for n in range(1, 52))]
    failing, *_ = await invoiced(api, *orders)
    await api.do("sendDocuments", documentIds=[failing.id])
    site.start_worker(delivers=True)
    await console.sign_in(api, "documents?state=unsent")
    await console.tick("all that are listed")
    await console.press("Select all 52", "Send 52")
    await console.shows("1 mail failed")
    await set_account(api, "A7", email="ap@orchard.example")
    await console.answer("Try again")
    await console.shows_facts({"Sent": 1, "On the way": 0, "Failed": 0})
    await console.answer("Close")
    await console.shows("Selected: 51 invoices")
    assert len(inbox.contents) == 1


async def test_a_batch_is_sent_and_its_page_follows_the_mails(console, site, api, inbox):
    batch = await api.convert(await api.stocked(an_order(), an_order("SO-2", accountEmail=None)))
    await console.sign_in(api, f"batches/{batch.id}")
    await console.press("Send")
    await console.answer("Send")
    await console.shows_facts({"On the way": 2})
    await console.answer("Close")
    await console.shows("0 sent, 2 on the way, 0 failed")
    site.start_worker(delivers=True)
    await console.shows("1 sent, 0 on the way, 1 failed")
    assert inbox.recipients == ["ap@orchard.example"]


async def test_a_complete_invoice_is_downloaded_in_every_format(console, api):
    await set_company(api, **SELLER)
    (invoice,) = await invoiced(api, an_order(**BUYER))
    await console.sign_in(api, f"documents/{invoice.id}")
    await console.press("Download")
    for choice, suffix, mark in (
        ("A PDF with XML inside", "pdf", b"factur-x.xml"),
        ("XML for the Peppol network", "xml", b"peppol.eu"),
        ("XML for German buyers", "xml", b"xrechnung"),
    ):
        await console.dialog.get_by_text(choice).click()
        name, content = await console.downloaded(console.answer("Download"))
        assert name == f"INV-000001.{suffix}" and mark in content


async def test_an_order_that_leaves_its_rate_to_the_company_is_not_called_zero_rated(console, api):
    await set_company(api, defaultTaxPercent="20")
    (saved,) = await api.save(fresh("SO-1", line(), line(taxPercent="0")))
    await console.sign_in(api, f"documents/{saved.id}")
    await console.shows("When they are invoiced, they take their item's rate or the company's default rate")
    await expect(cells(console, "Tax")).to_have_text(["–", "0%"])
    await expect(console.page.get_by_text("Zero rated")).to_have_count(0)
