"""A currency stays usable after it has been withdrawn."""

import io

import pytest
from iso4217 import Currency
from pypdf import PdfReader

from domain.basics.currencies import KEPT_DECIMALS
from tests.support.builders import INVOICING, PRINTING, line, order


@pytest.mark.parametrize(("currency", "net"), [("BGN", "100.50"), ("HRK", "100.50"), ("BYR", "101")])
async def test_a_withdrawn_currency_is_saved_previewed_converted_and_printed(site, api, currency, net):
    (saved,) = await api.stocked(order("SO-1", line(3, price="33.5"), currency=currency))
    selection = {"conversion": INVOICING, "documentIds": [saved.id]}
    preview = await api.call("previewConversion", "value { amount currency }", selection=selection)
    assert preview.value == [{"amount": net, "currency": currency}]

    await api.convert([saved])
    (invoice,) = await api.documents()
    assert invoice["netAmount"] == net

    printed = await api.do("printDocuments", "url", conversion=PRINTING, documentIds=[invoice.id])
    (page,) = PdfReader(io.BytesIO((await site.http.get(printed.url, headers=api.headers)).content)).pages
    assert currency in page.extract_text()
    assert net in page.extract_text()


def test_every_currency_of_the_iso_package_would_outlast_its_withdrawal():
    published = {c.code: c.exponent for c in Currency if c.exponent is not None}
    assert {code: KEPT_DECIMALS.get(code) for code in published} == published
