"""A delivery note on paper and by e-mail."""

import pytest

from tests.deliveries.noting import PRINTING_NOTES, billed, delivered
from tests.documents.steps import DELIVERING, void
from tests.invoicing.steps import charge, set_company
from tests.mail.steps import post_due, send
from tests.printing.steps import page_texts, pages_at, print_url
from tests.support.builders import line, order

SHIPPED = order(
    "SO-1",
    line(price="2.35", description="Green tea"),
    line(1, "COUPON", "-1.17"),
    account="A",
    accountName="Corner Café",
    accountEmail="goods@buyer.example",
    shipToName="Back door",
    shipToCity="Leeds",
    adjustments=[charge("5.45")],
    attributes={"route": "R7", "trackingNumber": "1Z-99", "margin": "thin"},
)
NEVER_SHOWN = "2.35", "2,35", "5.45", "5,45", "GBP", "COUPON", "Shipping", "thin"


@pytest.fixture
def settings(inbox):
    return inbox.settings


def assert_is_the_note(pages):
    (text,) = pages
    assert all(
        each in text for each in ("DN-000001", "SO-1", "Back door", "Leeds", "R7", "1Z-99", "Green tea")
    )
    assert [each for each in NEVER_SHOWN if each in text] == []
    return text


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ("Delivery Note", "Signature", "Shortages or damage")),
        ("de", ("Lieferschein", "Unterschrift", "Fehlmengen oder Schäden")),
        ("fr", ("Bon de livraison", "Nom", "Manquants ou avaries")),
    ],
)
async def test_it_shows_the_goods_and_where_they_go_with_room_to_sign(api, language, words):
    await set_company(api, language=language)
    notes = await delivered(api, SHIPPED)

    text = assert_is_the_note(await pages_at(api, await print_url(api, notes, PRINTING_NOTES)))

    assert [each for each in words if each not in text] == []


async def test_a_merged_note_names_each_order_and_goes_to_the_buyer(api):
    orders = (order(f"SO-{n}", account="A", accountName="Corner Café") for n in (1, 2))
    notes = await delivered(api, *orders, options={"consolidate": True})

    (text,) = await pages_at(api, await print_url(api, notes, PRINTING_NOTES))

    assert all(each in text for each in ("SO-1", "SO-2", "Corner Café"))
    assert "SHIPTO" in text.replace(" ", "")


async def test_it_is_downloaded_without_prices_by_a_key_that_cannot_print(api, site):
    (note,) = await delivered(api, SHIPPED)
    depot = await site.user(api, conversions=[DELIVERING])

    assert_is_the_note(await pages_at(depot, f"/documents/{note.id}/document.pdf"))


async def test_it_is_mailed_as_a_plain_pdf_beside_an_invoice(api, site, inbox, settings):
    (note,) = await delivered(api, SHIPPED, options={"send": True})
    await site.sql("update documents set invoice_format = 'XRECHNUNG' where kind = 'DeliveryNote'")
    await send(api, *await billed(api))

    await post_due(site, **settings)

    of_note, of_invoice = sorted(inbox.messages, key=lambda message: message["Subject"])
    (attached,), (invoice,) = of_note.iter_attachments(), of_invoice.iter_attachments()
    assert (of_note["To"], attached.get_filename()) == ("goods@buyer.example", "DN-000001.pdf")
    assert_is_the_note(page_texts(attached.get_content()))
    body = of_note.get_body().get_content()
    assert "our delivery note DN-000001" in body
    assert "GBP" not in body
    assert "2.35" in page_texts(invoice.get_content())[0]
    assert "it has been sent" in (await void(api, note)).errors[0].message
