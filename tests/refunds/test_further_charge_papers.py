"""How the line of a further charge reads on an invoice, an e-invoice and a delivery note."""

import pytest

from tests.deliveries.noting import PRINTING_NOTES, delivered
from tests.documents.steps import DELIVERING
from tests.e_invoices.parties import BUYER, SELLER, download
from tests.e_invoices.rules import faults, texts
from tests.invoicing.steps import charge, invoiced, made, set_company
from tests.printing.steps import pages_at, print_url
from tests.refunds.correcting import bill_rest, edit
from tests.refunds.returning import LAMP, sale
from tests.support.builders import CONSOLIDATE, line


@pytest.mark.parametrize(
    ("language", "words"), [("en", ["Further charges", "Shipping"]), ("de", ["Weitere Kosten", "Versand"])]
)
async def test_an_invoice_names_it_in_its_own_language(api, language, words):
    await set_company(api, **SELLER | {"language": language})
    given = sale(LAMP, **BUYER, paymentDays=30)
    await invoiced(api, given)
    invoice = await bill_rest(api, await edit(api, given | {"adjustments": [charge("10")]}))

    (page,) = await pages_at(api, await print_url(api, [invoice]))
    xml = (await download(api, invoice, "peppol.xml")).raise_for_status().content

    assert f"1 {words[0]}" in page.splitlines()
    assert [each for each in words if each not in page] == []
    assert faults(xml) == []
    assert texts(xml, "Item/Name") + texts(xml, "AllowanceChargeReason") == words
    assert texts(xml, "PayableAmount") == ["11.90"]


async def test_a_delivery_note_leaves_it_out_beside_goods(api):
    first, second = (sale(line(), number=f"SO-{n}", account="A") for n in (1, 2))
    await delivered(api, first)
    await api.save(first | {"adjustments": [charge("10")]}, second)
    await api.convert(conversion=DELIVERING, allMatching={}, options=CONSOLIDATE)
    note = (await made(api, "DeliveryNote"))[-1]

    (page,) = await pages_at(api, await print_url(api, [note], PRINTING_NOTES))

    assert [each.item for each in note.lines.nodes] == ["CHARGES", "TEA"]
    assert "TEA" in page and "charges" not in page.lower()
