"""A mail reaches the buyer on its document, or those whom the sender names, and nobody else."""

import io

import pytest
from lxml import etree
from pypdf import PdfReader

from domain.exchange.mail.message import attachments_of
from tests.activity.steps import story
from tests.e_invoices.parties import BUYER, SELLER
from tests.invoicing.steps import credit, invoiced, made, set_account, set_company
from tests.mail.steps import an_invoice, mail_of, make_due, send
from tests.support.builders import COMPANY, CONSOLIDATE, ONLY_NORTH, codes, line, order

ANN = {"accountName": "Ann", "accountEmail": "ann@a.example"}
BOB = {"accountName": "Bob", "accountEmail": "bob@b.example"}
NAMELESS = {"accountName": None}


@pytest.mark.parametrize(
    ("first", "corrected", "recipient"),
    [
        (ANN, BOB, "ann@a.example"),
        (ANN | {"account": "NOT-STORED"}, BOB | {"account": "B"}, "ann@a.example"),
        (ANN | {"account": "A"}, BOB | {"account": "A"}, "ann@a.example"),
        (ANN | {"account": "A", "accountName": "Kontor"}, BOB | {"account": "A"}, "account@a.example"),
        ({"account": "A"}, BOB | NAMELESS | {"account": "B"}, "account@a.example"),
        (ANN | {"accountTaxId": "GB1"}, BOB | {"accountName": "Ann", "accountTaxId": "GB2"}, "ann@a.example"),
        (ANN | NAMELESS | {"account": "A"}, BOB | NAMELESS | {"account": "A"}, "account@a.example"),
        (ANN | {"account": "A"}, ANN | {"account": "A", "accountName": "Anne"}, "ann@a.example"),
        (ANN, {"accountName": "ANN ", "accountEmail": "new@a.example"}, "new@a.example"),
    ],
)
async def test_a_corrected_order_redirects_only_its_buyers_mail(
    site, api, inbox, post, first, corrected, recipient
):
    await set_account(api, name="Kontor", email="account@a.example")
    (invoice,) = await invoiced(api, order("SO-1", **first))
    await credit(api, invoice, rebill=True)
    await api.save(order("SO-1", branch="SOUTH", **corrected))
    documents = [invoice, *await made(api, "CreditNote")]
    await send(api, *documents)
    await post()

    assert inbox.recipients == [recipient] * 2
    old_branch = await site.user(api, scopes=ONLY_NORTH)
    for document in documents:
        assert (await mail_of(old_branch, document)).recipient == recipient
        assert "bob@" not in str(await story(old_branch, documentId=document.id))


async def test_buyers_who_share_an_account_each_get_their_own_invoice(api, inbox, post):
    given = [order(f"SO-{n}", account="CASH", **buyer) for n, buyer in enumerate([ANN, BOB, ANN])]
    invoices = await invoiced(api, *given, options=CONSOLIDATE | {"send": True})
    await post()
    assert [(each.accountName, len(each.lines.nodes)) for each in invoices] == [("Ann", 2), ("Bob", 1)]
    assert inbox.recipients == ["ann@a.example", "bob@b.example"]


@pytest.mark.parametrize(
    ("addresses", "of_account", "shown"),
    [
        (["1@a.example", "2@a.example"], "account@a.example", "account@a.example"),
        (["2@a.example", "2@a.example"], "account@a.example", "2@a.example"),
        (["1@a.example", "1@a.example"], None, "1@a.example"),
        (["1@a.example", None], "account@a.example", "account@a.example"),
        ([None, None], "account@a.example", "account@a.example"),
    ],
)
async def test_a_merged_invoice_and_its_credit_go_to_the_address_shown(
    api, inbox, post, addresses, of_account, shown
):
    await set_account(api, name="Kontor", email=of_account)
    given = [order(f"SO-{n}", account="A", accountEmail=each) for n, each in enumerate(addresses)]
    (invoice,) = await invoiced(api, *given, options=CONSOLIDATE | {"send": True})
    await credit(api, invoice, 1, send=True)
    await post()
    assert [invoice.accountEmail, *inbox.recipients] == [shown] * 3


@pytest.mark.parametrize(
    "refusal", [None, "451 Later", "550 5.1.1 Unknown"], ids=["new", "waiting", "failed"]
)
@pytest.mark.parametrize("present", [None, "new@a.example"])
async def test_a_removed_address_is_never_used(site, api, inbox, post, refusal, present):
    await set_account(api, email="old@a.example")
    invoice = await an_invoice(api, account="A", accountEmail=None)
    await send(api, invoice)
    if refusal:
        inbox.on_rcpt = lambda address: refusal
        await post()
        inbox.on_rcpt = lambda address: None
    await set_account(api, email=present)
    await (send(api, invoice) if (await mail_of(api, invoice)).status == "FAILED" else make_due(site))
    await post()

    mail = await mail_of(api, invoice)
    assert (mail.status, mail.recipient) == ("DELIVERED" if present else "FAILED", present)
    assert inbox.recipients == [message["To"] for message in inbox.messages] == [present] * bool(present)


async def test_an_address_that_is_removed_from_its_order_is_not_used(api, inbox, post):
    (invoice,) = await invoiced(api, order("SO-1", **ANN))
    await api.save(order("SO-1", accountName="Ann"))
    await send(api, invoice)
    await post()
    assert (inbox.recipients, (await mail_of(api, invoice)).status) == ([], "FAILED")


async def test_an_address_that_is_removed_during_a_round_is_not_used(api, inbox, post):
    await set_account(api, email="old@a.example")
    await invoiced(api, order("SO-1", **BOB), order("SO-2", account="A"), options={"send": True})
    inbox.on_taken = lambda envelope: set_account(api, email=None)
    await post()
    assert inbox.recipients == ["bob@b.example"]


async def unanswered(api, inbox, post, invoice):
    await send(api, invoice)
    inbox.on_taken = lambda envelope: inbox.stop()
    await post()
    inbox.on_taken = lambda envelope: None
    await inbox.start()
    await make_due(api.site)


async def test_a_mail_that_may_have_arrived_is_kept_but_not_repeated_to_a_removed_address(
    site, api, inbox, post
):
    await set_account(api, email="old@a.example")
    invoice = await an_invoice(api, account="A", accountEmail=None)
    await unanswered(api, inbox, post, invoice)
    await set_account(api, email="new@a.example")
    await post()
    mail = await mail_of(api, invoice)
    assert (mail.status, "Resend it" in mail.error) == ("FAILED", True)
    assert [(await site.http.get(mail.url, headers=api.headers)).content] == inbox.contents

    await send(api, invoice, resend=True)
    await post()
    assert inbox.recipients == ["old@a.example", "new@a.example"]


async def test_a_retry_never_switches_to_the_accounts_address(api, inbox, post):
    await set_account(api, "CASH", email="till@shop.example")
    invoice = await an_invoice(api, account="CASH", **ANN)
    inbox.on_rcpt = {"ann@a.example": "550 5.1.1 Unknown"}.get
    for _ in range(2):
        await send(api, invoice)
        await post()
    assert (inbox.recipients, (await mail_of(api, invoice)).status) == ([], "FAILED")


async def test_sending_takes_recipients_and_sends_to_them_once(api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    chosen = ["ann@a.example", "bob@b.example"]
    inbox.on_rcpt = {"bob@b.example": "550 5.1.1 Unknown"}.get
    await send(api, invoice, recipients=chosen)
    await post()
    assert (
        await mail_of(api, invoice)
    ).error == "The mail server answered 550 for bob@b.example. 5.1.1 Unknown"
    assert inbox.contents == []

    inbox.on_rcpt = lambda address: None
    for recipients in (None, chosen, ["third@c.example"], ["third@c.example"]):
        await send(api, invoice, recipients=recipients)
        await post()
    assert [message["To"] for message in inbox.messages] == [", ".join(chosen), "third@c.example"]
    assert inbox.recipients == [*chosen, "third@c.example"]
    listed = (await api.call("document", "mails { nodes { recipients } }", id=invoice.id)).mails.nodes
    assert [mail.recipients for mail in listed] == [chosen, ["third@c.example"]]
    assert "e-mailed: to third@c.example." in str(await story(api, documentId=invoice.id))


async def test_a_resend_or_the_batch_forgets_recipients_that_failed(api, inbox, post):
    invoices = await invoiced(api, order("SO-1", **ANN), order("SO-2", **BOB))
    inbox.on_rcpt = lambda address: "550 5.1.1 Unknown"
    await send(api, *invoices, recipients=["typo@x.example"])
    await post()
    inbox.on_rcpt = lambda address: None

    await send(api, invoices[0], resend=True)
    await post()
    (batch,) = (await api.call("batches", "nodes { id }")).nodes
    await api.do("sendBatchDocuments", batchId=batch.id)
    await post()

    assert inbox.recipients == ["ann@a.example", "bob@b.example"]


@pytest.mark.parametrize(
    "change", [{"accountAddress": "9 Dover Rd"}, {"accountPostalCode": "LS1 1AB"}, {"accountName": "Anne"}]
)
async def test_a_new_address_that_may_be_a_namesakes_or_a_mended_one_fails_the_mail(api, inbox, post, change):
    await set_account(api, name="Cash sales", email="till@acme.example")
    guest = ANN | {"account": "A", "accountAddress": "1 Leeds Rd"}
    (invoice,) = await invoiced(api, order("SO-1", **guest))
    await api.save(order("SO-1", **guest | change | {"accountEmail": "z@z.example"}))

    await send(api, invoice)
    await post()

    error = (await mail_of(api, invoice)).error
    assert (inbox.recipients, "recipients of your choice" in error, "z@" in error) == ([], True, False)


async def test_a_nameless_guests_failed_mail_names_the_address_that_it_shows(api, post):
    await set_account(api, name="Cash sales")
    (invoice,) = await invoiced(api, order("SO-1", account="A", **ANN | NAMELESS))
    await credit(api, invoice, rebill=True)
    await api.save(order("SO-1", account="B", **BOB))
    (note,) = await made(api, "CreditNote")

    await send(api, note)
    await post()

    error = (await mail_of(api, note)).error
    assert "such as the ann@a.example" in error and "Give" not in error


@pytest.mark.parametrize("given", [None, "old@acme.example"])
async def test_a_guests_documents_never_go_to_an_address_that_their_account_had(api, inbox, post, given):
    await set_account(api, name="Cash sales", email="old@acme.example")
    (invoice,) = await invoiced(api, order("SO-1", account="A", accountName="Ann", accountEmail=given))
    await set_account(api, email=None)
    await credit(api, invoice, rebill=True)
    await api.save(order("SO-1", account="A", **BOB))

    await send(api, invoice, *await made(api, "CreditNote"))
    await post()

    assert (invoice.accountEmail, inbox.recipients) == ("old@acme.example", [])


async def test_a_nameless_order_on_an_account_redirects_nothing_until_it_names_the_buyer(api, inbox, post):
    await set_account(api, name="Cash sales", email="till@acme.example")
    (invoice,) = await invoiced(api, order("SO-1", account="A", accountEmail="amn@a.example"))
    await api.save(order("SO-1", account="A", accountEmail="ann@a.example"))
    await send(api, invoice)
    await post()
    error = (await mail_of(api, invoice)).error
    assert (inbox.recipients, 'name "Cash sales"' in error, "ann@" in error) == ([], True, False)

    await api.save(order("SO-1", account="A", accountName="Cash sales", accountEmail="ann@a.example"))
    await send(api, invoice)
    await post()
    assert inbox.recipients == ["ann@a.example"]


async def test_a_nameless_order_replaces_an_address_that_was_refused_for_good(api, inbox, post):
    await set_account(api, name="Cash sales", email="till@acme.example")
    (invoice,) = await invoiced(api, order("SO-1", account="A", accountEmail="amn@a.example"))
    inbox.on_rcpt = {"amn@a.example": "550 5.1.1 Unknown"}.get
    await send(api, invoice)
    await post()
    await api.save(order("SO-1", account="A", accountEmail="ann@a.example"))

    for _ in range(2):
        await send(api, invoice, resend=True)
        await post()

    assert inbox.recipients == ["ann@a.example"] * 2


async def test_a_merged_invoice_keeps_its_guests_own_address_when_its_orders_change_hands(api, inbox, post):
    await set_account(api, email="till@acme.example")
    given = order("SO-1", account="A", **ANN), order("SO-2", account="A", accountName="Ann")
    (invoice,) = await invoiced(api, *given, options=CONSOLIDATE)
    await api.save(*(order(number, account="A", **BOB) for number in ("SO-1", "SO-2")))

    await send(api, invoice)
    await post()

    assert inbox.recipients == ["ann@a.example"]


async def test_guests_of_one_name_without_a_street_get_their_own_invoices(api, inbox, post):
    await set_account(api, name="Cash sales")
    guests = [ANN, ANN | {"accountEmail": "other@a.example"}, ANN | {"accountCity": "York"}]
    given = [order(f"SO-{n}", account="A", **guest) for n, guest in enumerate(guests)]

    await invoiced(api, *given, options=CONSOLIDATE | {"send": True})
    await post()

    assert sorted(inbox.recipients) == ["ann@a.example", "ann@a.example", "other@a.example"]


async def test_a_guests_failed_mail_asks_for_recipients_and_not_for_an_address_on_the_account(api, post):
    await set_account(api, name="Cash sales")
    (invoice,) = await invoiced(api, order("SO-1", account="A", **ANN))
    await api.save(order("SO-1", account="A", accountName="Ann"))

    await send(api, invoice)
    await post()

    error = (await mail_of(api, invoice)).error
    assert "such as the ann@a.example" in error and "Give" not in error


async def test_namesakes_without_a_stored_account_get_only_their_own(api, inbox, post):
    leeds = ANN | {"accountAddress": "1 Leeds Rd"}
    bath = ANN | {"accountAddress": "7 Bath St", "accountEmail": "bath@z.example"}
    given = (
        order("SO-1", account="TILL", **leeds),
        order("SO-2", account="TILL", **bath),
        order("SO-3", **leeds),
    )
    invoices = await invoiced(api, *given, options=CONSOLIDATE)
    await api.save(order("SO-3", **bath))

    await send(api, *invoices)
    await post()

    assert sorted(inbox.recipients) == ["ann@a.example", "bath@z.example"]
    (moved,) = (each for each in invoices if each.sourceNumber == "SO-3")
    assert (await mail_of(api, moved)).status == "FAILED"


async def test_what_merges_nameless_buyers_goes_to_their_account_or_nowhere(api, inbox, post):
    await set_account(api, name="Cash sales", email="till@acme.example")
    given = [
        order(f"{code}-{n}", account=code, **buyer | NAMELESS)
        for code in ("A", "NOT-STORED")
        for n, buyer in enumerate([ANN, BOB])
    ]

    invoices = await invoiced(api, *given, options=CONSOLIDATE | {"send": True})
    await post()

    assert [each.accountEmail for each in invoices] == ["till@acme.example", None]
    assert inbox.recipients == ["till@acme.example"]


@pytest.mark.parametrize(
    ("first", "corrected"),
    [
        (ANN | NAMELESS, BOB | NAMELESS),
        (ANN | {"account": "A"}, BOB | NAMELESS | {"account": "A"}),
        (ANN | {"accountPostalCode": "E1"}, BOB | {"accountName": "Ann", "accountPostalCode": "E2"}),
    ],
)
async def test_a_rebilled_order_whose_new_address_may_be_a_mended_one_sends_nothing(
    api, inbox, post, first, corrected
):
    await set_account(api, name="Kontor", email="account@a.example")
    (invoice,) = await invoiced(api, order("SO-1", **first))
    await credit(api, invoice, rebill=True)
    await api.save(order("SO-1", **corrected))
    (note,) = await made(api, "CreditNote")

    await send(api, note)
    await post()

    assert inbox.recipients == []
    assert "recipients of your choice" in (await mail_of(api, note)).error


async def test_a_mended_address_does_not_give_way_to_the_typo_after_a_rebill(api, inbox, post):
    (invoice,) = await invoiced(api, order("SO-1", accountName="Ann", accountEmail="anne@a.example"))
    await api.save(order("SO-1", **ANN))
    await send(api, invoice)
    await post()
    await credit(api, invoice, rebill=True)
    await api.save(order("SO-1", **BOB))
    (note,) = await made(api, "CreditNote")

    await send(api, note)
    await post()

    assert inbox.recipients == ["ann@a.example"]
    assert "an earlier mail for it went to ann@a.example" in (await mail_of(api, note)).error


async def test_one_walk_ins_address_does_not_get_the_others_purchases(api, inbox, post):
    await set_account(api, name="Cash sales", email=None)
    asking = order("SO-1", account="A", accountEmail="walk-in@buyer.example")

    (invoice,) = await invoiced(api, asking, order("SO-2", account="A"), options=CONSOLIDATE | {"send": True})
    await post()

    assert (invoice.accountEmail, inbox.recipients) == (None, [])


async def test_a_credit_that_keeps_the_payment_says_in_mail_and_file_that_nothing_is_refunded(
    api, inbox, post
):
    (invoice,) = await invoiced(api, order("SO-1", prepaid=True, **ANN))
    await credit(api, invoice, rebill=True, send=True)
    await post()

    (message,) = inbox.messages
    page = PdfReader(io.BytesIO(next(message.iter_attachments()).get_content())).pages[0].extract_text()
    assert "Amount to be refunded: 0.00 GBP" in message.get_body().get_content()
    assert "Amount to be refunded GBP 0.00" in " ".join(page.split())


async def test_recipients_overtake_a_mail_up_to_its_handover(api, inbox, post):
    invoice = await an_invoice(api)
    await send(api, invoice)
    inbox.on_rcpt = lambda address: send(api, invoice, recipients=["ann@a.example"])
    await post()
    assert (inbox.recipients, inbox.connections) == (["ann@a.example"], 1)


async def test_recipients_end_the_repeats_of_a_mail_to_others(api, inbox, post):
    invoice = await an_invoice(api)
    await unanswered(api, inbox, post, invoice)
    await send(api, invoice, recipients=["ann@a.example"])
    await post()
    assert inbox.recipients == ["ap@buyer.example", "ann@a.example"]


async def test_bad_recipients_are_refused(api):
    invoice = await an_invoice(api)
    too_many = [f"{n}@a.example" for n in range(11)]
    for recipients in ([], [" "], ["ann"], ["jörg@a.example"], ["a@a.example\r\nBcc: b@b.example"], too_many):
        errors = (await api.call("sendDocuments", documentIds=[invoice.id], recipients=recipients)).errors
        assert [(error.code, error.path) for error in errors] == [("INVALID_INPUT", ["recipients"])]
    assert await mail_of(api, invoice) is None


async def test_every_address_field_holds_several_and_an_e_invoice_states_the_first(api, inbox, post):
    await set_company(api, **SELLER | {"email": "books@acme.example;boss@acme.example", "endpoint": None})
    await set_account(api, email=" ap@a.example ;\nAP@a.example, cfo@a.example,", invoiceFormat="XRECHNUNG")
    buyer = BUYER | {"account": "A", "accountEndpoint": None, "accountEmail": None}
    own = buyer | {"accountEmail": "ann@a.example,bob@a.example"}
    taxed = line(taxPercent="19")
    invoices = await invoiced(
        api, order("SO-1", taxed, **buyer), order("SO-2", taxed, **own), options={"send": True}
    )
    await post()

    assert [each.accountEmail for each in invoices] == [
        "ap@a.example, cfo@a.example",
        "ann@a.example, bob@a.example",
    ]
    assert inbox.recipients == ["ap@a.example", "cfo@a.example", "ann@a.example", "bob@a.example"]
    assert inbox.messages[0]["Reply-To"] == "books@acme.example, boss@acme.example"
    xml, pdf = attachments_of(inbox.contents[0])
    hybrid = await api.site.http.get(f"/documents/{invoices[0].id}/factur-x.pdf", headers=api.headers)
    for markup in (xml.content, *PdfReader(io.BytesIO(hybrid.content)).attachments["factur-x.xml"]):
        stated = {text for text in etree.fromstring(markup).itertext() if "@" in text}
        assert stated == {"books@acme.example", "ap@a.example"}
    assert "cfo@a.example" in PdfReader(io.BytesIO(pdf.content)).pages[0].extract_text()

    wrong = [{"company": COMPANY, "code": "A", "email": "ap@a.example, cfo"}]
    errors = (await api.call("saveAccounts", accounts=wrong)).errors
    assert (codes(errors), '"cfo"' in errors[0].message) == (["INVALID_INPUT"], True)
