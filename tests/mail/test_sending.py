"""Asking for mail, and what arrives."""

import io

import pytest
from pypdf import PdfReader

from domain.basics import limits
from domain.exchange.mail.message import attachment_of
from tests.activity.steps import story
from tests.e_invoices.parties import BUYER, SELLER
from tests.invoicing.steps import credit, invoiced, made, set_account, set_company
from tests.mail.inbox import SENDER
from tests.mail.steps import an_invoice, counts, mail_of, make_due, send
from tests.schedules.steps import fire_now, save_schedule
from tests.support.builders import SCHEDULED_INVOICING, codes, line, order, orders, selection_input


async def test_an_invoice_arrives_once_and_is_kept_byte_for_byte(site, api, inbox, post):
    await set_company(api, name="Acme Ltd", email="books@acme.example")
    invoice = await an_invoice(api, paymentDays=30)
    await post()
    assert (inbox.contents, await mail_of(api, invoice)) == ([], None)

    for _ in range(2):
        await send(api, invoice)
        await send(api, invoice)
        await post()
    (message,) = inbox.messages
    assert (message["From"], message["To"]) == (f"Acme Ltd <{SENDER}>", "ap@buyer.example")
    assert (message["Reply-To"], message["Subject"]) == (
        "books@acme.example",
        "Invoice INV-000001 – Acme Ltd",
    )
    assert "Amount due: 20.00 GBP" in message.get_body().get_content()
    (file,) = message.iter_attachments()
    assert (file.get_filename(), file.get_content()[:5]) == ("INV-000001.pdf", b"%PDF-")

    mail = await mail_of(api, invoice)
    assert (mail.status, mail.messageId) == ("DELIVERED", message["Message-ID"])
    assert (await api.call("document", "sentAt", id=invoice.id)).sentAt == mail.sentAt is not None
    assert (await story(api, documentId=invoice.id))[1:] == [
        ("admin", "Asked for invoice INV-000001 to be e-mailed.", None),
        (None, "The mail server accepted invoice INV-000001 for ap@buyer.example.", None),
    ]
    assert (await site.http.get(mail.url, headers=api.headers)).content == inbox.contents[0]
    assert (await site.http.get(mail.attachmentUrl, headers=api.headers)).content == file.get_content()
    assert (await site.http.get(mail.url, headers=(await site.tenant("other")).headers)).status_code == 404


async def test_each_account_gets_its_format_and_xml_comes_with_its_pdf(site, api, inbox, post):
    await set_company(api, **SELLER)
    files = {"FACTUR_X": "factur-x.pdf", "PEPPOL": "peppol.xml", "XRECHNUNG": "xrechnung.xml"}
    for code in files:
        await set_account(api, code, email="ap@buyer.example", invoiceFormat=code)
    sources = [order(code, line(taxPercent="19"), **BUYER | {"account": code}) for code in files]
    invoices = await invoiced(api, *sources, options={"send": True})
    await post()
    hybrid, *xmls = (attachment_of(content).content for content in inbox.contents)
    attached = [list(message.iter_attachments()) for message in inbox.messages]
    assert [[file.get_filename() for file in files] for files in attached] == [
        ["INV-000001.pdf"],
        ["INV-000002.xml", "INV-000002.pdf"],
        ["INV-000003.xml", "INV-000003.pdf"],
    ]
    for invoice, (*_, pdf) in zip(invoices, attached, strict=True):
        assert invoice.number in PdfReader(io.BytesIO(pdf.get_content())).pages[0].extract_text()
    assert list(PdfReader(io.BytesIO(hybrid)).attachments) == ["factur-x.xml"]
    for invoice, name, xml in zip(invoices[1:], list(files.values())[1:], xmls, strict=True):
        assert (await site.http.get(f"/documents/{invoice.id}/{name}", headers=api.headers)).content == xml


async def test_a_mail_past_the_limit_drops_the_pdf_and_then_fails(api, inbox, post, monkeypatch):
    monkeypatch.setattr(limits, "MAIL_ATTACHMENT_BYTES", 10_000)
    await set_company(api, **SELLER)
    for code in ("PDF", "PEPPOL"):
        await set_account(api, code, email="ap@buyer.example", invoiceFormat=code)
    sources = [order(code, line(taxPercent="19"), **BUYER | {"account": code}) for code in ("PDF", "PEPPOL")]
    too_large, _ = await invoiced(api, *sources, options={"send": True})
    await post()

    (message,), failed = inbox.messages, await mail_of(api, too_large)
    assert [file.get_filename() for file in message.iter_attachments()] == ["INV-000002.xml"]
    assert failed.status == "FAILED" and "a mail takes 10,000 at most" in failed.error


async def test_a_resend_is_a_new_mail_to_todays_address(api, inbox, post):
    await set_account(api, email="old@buyer.example")
    invoice = await an_invoice(api, account="A", accountEmail=None)
    await send(api, invoice)
    await post()
    await set_account(api, email="new@buyer.example")
    await send(api, invoice, resend=True)
    await send(api, invoice, resend=True)
    await post()
    assert inbox.recipients == ["old@buyer.example", "new@buyer.example"]
    listed = (await api.call("document", "mails { nodes { messageId } }", id=invoice.id)).mails.nodes
    assert len({mail.messageId for mail in listed}) == 2


async def test_a_resend_that_is_repeated_under_its_key_sends_once(api, inbox, post):
    batch = await api.convert(await api.stocked(order("SO-1", accountEmail="ap@buyer.example")))
    (invoice,) = await api.documents()
    sent = []
    for key in ("first", "lost", "lost", "next"):
        await send(api, invoice, resend=True, requestKey=key)
        await post()
        await api.do("sendBatchDocuments", batchId=batch.id, resend=True, requestKey=key)
        await post()
        sent.append(len(inbox.recipients))
    assert sent == [1, 2, 2, 3]


async def test_a_batch_counts_its_mail_and_asking_again_retries_what_failed(site, api, inbox, post):
    replies = {"gone@x.example": "550 No such user", "busy@x.example": "451 Later"}
    inbox.on_rcpt = replies.get
    addresses = {"A": "fine@x.example", "B": None, "C": "gone@x.example", "D": "busy@x.example"}
    sources = [order(f"SO-{code}", account=code, accountEmail=email) for code, email in addresses.items()]
    batch = await api.submit(await api.stocked(*sources))
    assert codes((await api.control("sendBatchDocuments", batch)).errors) == ["BATCH_BUSY"]
    await site.work()
    await api.do("sendBatchDocuments", batchId=batch.id)
    assert await counts(api, batch) == (0, 4, 0)
    await post()
    assert await counts(api, batch) == (1, 1, 2)
    failed = await api.call("batch", "mails(status: FAILED) { nodes { error url } }", id=batch.id)
    missing, refused = failed.mails.nodes
    assert "no e-mail address" in missing.error
    assert (refused.error, refused.url) == ("The mail server answered 550. No such user", None)

    await set_account(api, "B", email="b@x.example")
    await api.save(order("SO-C", account="C", accountEmail="c@x.example"))
    del replies["busy@x.example"]
    await api.do("sendBatchDocuments", batchId=batch.id)
    await post()
    assert await counts(api, batch) == (4, 0, 0)
    assert inbox.recipients == ["fine@x.example", "b@x.example", "c@x.example", "busy@x.example"]


async def test_an_order_without_an_account_can_be_given_its_address_afterwards(api, inbox, post):
    invoice = await an_invoice(api, accountEmail=None)
    await send(api, invoice)
    await post()
    assert "Give its order one" in (await mail_of(api, invoice)).error
    await api.save(order("SO-1", accountEmail="late@buyer.example"))
    await send(api, invoice)
    await post()
    assert inbox.recipients == ["late@buyer.example"]


async def test_the_option_sends_from_a_batch_a_schedule_and_a_credit(site, api, inbox, post):
    await set_account(api, email="account@x.example", language="de")
    own, _ = await api.stocked(
        order("SO-1", account="A", accountEmail="own@x.example"), order("SO-2", account="A")
    )
    batch = await api.convert([own], options={"send": True})
    assert await counts(api, batch) == (0, 1, 0)
    await save_schedule(api, options={"send": True})
    await fire_now(site)
    await credit(api, (await made(api))[0], send=True)
    await post()
    assert inbox.recipients == ["own@x.example", "account@x.example", "own@x.example"]
    assert inbox.messages[2]["Subject"] == "Rechnungskorrektur CN-000001"


async def test_a_definitions_own_option_named_send_sends_nothing(api):
    await api.define(options=[{"key": "send", "label": "Send to the warehouse", "type": "BOOLEAN"}])
    batch = await api.convert(await api.stocked(*orders(1)), options={"send": True})
    assert (batch.succeededLines, await counts(api, batch)) == (1, (0, 0, 0))


async def test_a_server_that_is_down_is_tried_again(site, api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    inbox.stop()
    await post()
    waiting = await mail_of(api, invoice)
    assert (waiting.status, waiting.error[:40]) == ("PENDING", "The connection to the mail server failed")
    await inbox.start()
    await make_due(site)
    await post()
    assert [message["Message-ID"] for message in inbox.messages] == [waiting.messageId]


async def test_only_what_a_batch_has_made_can_be_sent(api):
    (source,) = await api.save(order("SO-1", accountEmail="ap@buyer.example"))
    (error,) = (await api.call("sendDocuments", documentIds=[source.id])).errors
    assert error.message == "SO-1 is no invoice, credit note or delivery note that a batch made."


@pytest.mark.parametrize("settings", [{}])
async def test_without_a_server_every_way_of_asking_is_refused(api):
    first, second = await api.stocked(*orders(2))
    batch = await api.convert([first])
    schedule = {"key": "s", "conversion": SCHEDULED_INVOICING, "cron": "0 0 * * *", "options": {"send": True}}
    for payload in (
        await api.call("sendDocuments", documentIds=[(await made(api))[0].id]),
        await api.control("sendBatchDocuments", batch),
        await api.try_submit([second], options={"send": True}),
        await api.call("saveSchedule", input=schedule),
    ):
        assert "BATCHWRIGHT_SMTP_URL" in payload.errors[0].message
    selection = selection_input([second], options={"send": True})
    code, message = await api.error_of("previewConversion", "records", selection=selection)
    assert code == "INVALID_INPUT" and "BATCHWRIGHT_SMTP_URL" in message


async def test_the_unsent_list_has_what_stands_and_has_not_arrived(api, post):
    reachable = order("SO-1", accountEmail="ap@buyer.example")
    await api.convert(await api.stocked(reachable, order("SO-2"), order("SO-3"), order("SO-4")))
    await api.save(order("OLD-1", kind="Invoice"))
    sent, failed, unasked, void = [each for each in await api.documents() if each.number != "OLD-1"]
    await send(api, sent, failed)
    await post()
    await api.do("voidDocuments", documentIds=[void.id])
    found = await api.call("documents", "nodes { id }", kind="Invoice", unsent=True)
    assert [each.id for each in found.nodes] == [failed.id, unasked.id]
    assert (await api.call("tenant", "canSendMail")).canSendMail
