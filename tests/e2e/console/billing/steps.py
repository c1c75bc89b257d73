"""What the tests of documents, set-up and month end share."""

import io

from PIL import Image
from playwright.async_api import expect

from tests.e2e.console.data import fresh
from tests.support.builders import line

BUYER = {"account": "A7", "accountName": "Orchard Deli", "accountEmail": "ap@orchard.example"}
TEA = line(10, description="Green tea", taxPercent="20", discountPercent="5")
RICE = line(4, "RICE", "2.50", taxPercent="0")


def an_order(number="SO-1", **fields):
    return fresh(number, TEA, RICE, **BUYER | fields)


async def invoiced(api, *orders):
    """The invoices of all orders so far."""
    await api.convert(await api.stocked(*orders or [an_order()]))
    return await api.documents()


async def offers(console, *labels, barred=()):
    controls = ".page-header .actions :is(a, button)"
    await expect(console.page.locator(f"{controls}:not([aria-disabled])")).to_have_text(list(labels))
    await expect(console.page.locator(f"{controls}[aria-disabled]")).to_have_text(list(barred))


async def explains(console, label, reason):
    await expect(console.button(label)).to_be_disabled()
    await console.button(label).press("Enter")
    await expect(console.dialog).to_contain_text(reason)
    await console.answer("Close")


async def choose_logo(console):
    png = io.BytesIO()
    Image.new("RGB", (240, 80), "teal").save(png, "PNG")
    await console.field("Logo").set_input_files(
        {"name": "logo.png", "mimeType": "image/png", "buffer": png.getvalue()}
    )
    await expect(console.page.get_by_role("img", name="The logo")).to_be_visible()
