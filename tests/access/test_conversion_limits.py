"""A key that is limited to some conversions reaches only their documents."""

import pytest

from tests.documents.steps import save_codes
from tests.imports.uploading import PLACE, upload
from tests.support.builders import (
    BRANCH,
    COMPANY,
    INVOICING,
    PRINTING,
    RECEIVING,
    SCHEDULED_INVOICING,
    codes,
    order,
)


@pytest.fixture
async def invoice(api):
    await api.convert((await api.stocked(order("SO-1"), order("PO-1", kind="PurchaseOrder")))[:1])
    return (await api.documents())[0]


@pytest.mark.parametrize(
    ("conversions", "numbers"), [([RECEIVING], ["PO-1"]), ([], []), ([INVOICING], ["SO-1", "INV-000001"])]
)
async def test_it_reads_only_their_kinds(api, site, invoice, conversions, numbers):
    clerk = await site.user(api, conversions=conversions)

    listed = [
        d.number for kind in ("SalesOrder", "PurchaseOrder", "Invoice") for d in await clerk.documents(kind)
    ]
    feed = await clerk.call("documentChanges", "nodes { number } hasMore", first=2)

    assert listed == [change.number for change in feed.nodes] == numbers
    assert not feed.hasMore
    assert bool(await clerk.call("document", "id", id=invoice.id)) == ("INV-000001" in numbers)


@pytest.mark.parametrize(
    ("conversions", "code"),
    [([RECEIVING], "NOT_FOUND"), ([], "NOT_FOUND"), ([INVOICING, PRINTING], "FORBIDDEN")],
)
async def test_it_saves_only_their_sources(api, site, invoice, conversions, code):
    clerk = await site.user(api, conversions=conversions)
    (loaded,) = await api.save(order("OLD-1", kind="Invoice"))

    assert await save_codes(clerk, order("X", kind="Invoice")) == ["FORBIDDEN"]
    assert codes((await clerk.call("deleteDocument", documentId=loaded.id)).errors) == [code]
    assert codes((await clerk.call("holdDocuments", documentIds=[invoice.id])).errors) == [code]


@pytest.mark.parametrize(
    ("conversions", "refused"),
    [([RECEIVING], ["NOT_FOUND"]), ([PRINTING, SCHEDULED_INVOICING], ["FORBIDDEN"]), ([INVOICING], [])],
)
async def test_it_voids_only_what_they_made(api, site, invoice, conversions, refused):
    clerk = await site.user(api, conversions=conversions)

    assert codes((await clerk.call("voidDocuments", documentIds=[invoice.id])).errors) == refused


@pytest.mark.parametrize(
    ("conversions", "may"), [([], False), ([PRINTING], False), ([INVOICING], True), ([RECEIVING], True)]
)
async def test_it_sets_stock_only_if_one_of_them_works_with_stock(api, site, conversions, may):
    clerk = await site.user(api, conversions=conversions)
    await api.stock(TEA=1)

    level = {"company": COMPANY, "branch": BRANCH, "item": "TEA", "onHand": "5"}
    errors = (await clerk.call("setStock", levels=[level])).errors
    status, _ = await upload(clerk, "item,onHand\nTEA,7\n", to="stock", constants=PLACE)

    expected = ([], 200, 7) if may else (["FORBIDDEN"], 403, 1)
    assert (codes(errors), status, await api.on_hand("TEA")) == expected
