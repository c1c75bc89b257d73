"""A document is void or sent, and never both."""

import asyncio

from tests.invoicing.steps import made
from tests.mail.steps import an_invoice, mail_of, make_due, send, void_errors
from tests.support.builders import orders


async def test_a_sent_invoice_must_be_credited(api, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    await post()
    (error,) = await void_errors(api, invoice)
    assert (error.code, error.message.endswith("Credit it instead.")) == ("DOCUMENT_LOCKED", True)


async def test_a_void_up_to_the_handover_wins(api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    inbox.on_rcpt = lambda address: void_errors(api, invoice)
    await post()
    assert (inbox.contents, await made(api), await mail_of(api, invoice)) == ([], [], None)
    assert "is void" in (await api.call("sendDocuments", documentIds=[invoice.id])).errors[0].message


async def test_a_mail_without_an_answer_may_have_arrived_and_is_repeated_unchanged(site, api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    inbox.on_taken = lambda envelope: inbox.stop()
    await post()
    assert (await mail_of(api, invoice)).status == "PENDING"
    assert await void_errors(api, invoice)

    inbox.on_taken, inbox.on_data = lambda envelope: None, lambda envelope: "552 5.3.4 Too large"
    await inbox.start()
    await make_due(site)
    await post()
    assert (await mail_of(api, invoice)).status == "FAILED"
    assert await void_errors(api, invoice)

    inbox.on_data = lambda envelope: None
    await send(api, invoice)
    await post()
    first, repeat = inbox.contents
    assert first == repeat


async def test_a_mail_that_the_server_turned_down_does_not_bar_a_void(api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    inbox.on_data = lambda envelope: "554 Too large"
    await post()
    assert "Too large" in (await mail_of(api, invoice)).error
    assert await void_errors(api, invoice) == []


async def test_when_voids_race_the_sender_just_the_standing_invoices_arrive(api, inbox, post):
    await api.convert(await api.stocked(*orders(20, accountEmail="ap@buyer.example")), options={"send": True})
    invoices = await made(api)
    posting = asyncio.create_task(post())
    await inbox.received(1)
    await asyncio.gather(*(void_errors(api, invoice) for invoice in invoices), posting)
    assert [m["Subject"] for m in inbox.messages] == [f"Invoice {each.number}" for each in await made(api)]
