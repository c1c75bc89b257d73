"""A saved invoice that is credited stays in the books as it is."""

import pytest

from db.invariants import audit
from tests.documents.steps import refusal, save_codes, statuses, void
from tests.imports.uploading import upload
from tests.invoicing.steps import credit, made
from tests.support.builders import codes, line, order

FILE = "kind,number,date,item,quantity,unitPrice,status\nInvoice,OLD-1,2026-03-02,TEA,{}\n"
SKIP = ("skipInvalid", "true")


def invoice(*lines, **fields):
    return order("OLD-1", *(lines or [line(price=10)]), kind="Invoice", **fields)


@pytest.fixture
async def credited(api):
    (saved,) = await api.save(invoice())
    await credit(api, saved, 4)
    return saved


async def test_no_save_changes_its_figures_or_takes_it_out_of_the_books(api, credited):
    edits = [
        invoice(line(price=1)),
        invoice(line(price=11)),
        invoice(line(price=10, taxPercent="20")),
        invoice(line(price=10, discountPercent="50")),
        invoice(line(price=10), line(1, "OFF", -90)),
        invoice(line(9, price=10)),
        invoice(status="CANCELLED"),
        invoice(status="DRAFT"),
        invoice(date="2026-02-02"),
        invoice(accountName="Someone else"),
        invoice(prepaid=True),
    ]
    assert [await save_codes(api, edit) for edit in edits] == [["DOCUMENT_LOCKED"]] * len(edits)

    error = await refusal(api, "cancelDocuments", documentIds=[credited.id])
    assert (error.code, error.path) == ("DOCUMENT_LOCKED", ["documentIds", "0"])
    assert error.message.startswith("It is credited by CN-000001, so it cannot become CANCELLED.")
    assert (await refusal(api, "deleteDocument", documentId=credited.id)).code == "DOCUMENT_LOCKED"


async def test_what_is_not_in_the_books_may_change_and_a_void_unlocks_the_rest(api, credited):
    free = {
        "note": "Paid",
        "attributes": {"route": "R1"},
        "accountEmail": "a@example.com",
        "status": "CLOSED",
    }
    assert await save_codes(api, invoice(**free)) == []

    await void(api, *await made(api, "CreditNote"))
    assert await save_codes(api, invoice(line(price=1), status="CANCELLED")) == []


async def test_no_import_changes_it_or_sets_it_aside(api, credited):
    for cells in ("10,1,Confirmed", "10,10,Cancelled", "0,,Cancelled", "x,10,Confirmed"):
        status, _ = await upload(api, FILE.format(cells))
        _, report = await upload(api, FILE.format(cells), SKIP)
        assert (status, report.skipped, report.changed, report.held) == (422, 1, 0, 0), cells
    assert codes((await upload(api, FILE.format("10,10,Cancelled")))[1].problems) == ["DOCUMENT_LOCKED"]
    assert [(each.status, each.totalAmount) for each in await made(api)] == [("CONFIRMED", 100)]


async def test_one_that_was_lowered_or_cancelled_before_the_lock_can_be_mended(site, api, credited):
    await site.sql("update document_lines set unit_price = 6 where source_line_id is null")
    await site.sql("update documents set status = 'CANCELLED' where kind = 'Invoice'")
    assert "a saved invoice covers its credit notes" in [each.invariant for each in await audit(site.db)]

    await api.save(invoice(status="CONFIRMED"))

    assert (await audit(site.db), await statuses(api, "Invoice")) == ([], ["CONFIRMED"])
    assert await save_codes(api, invoice(line(price=11))) == ["DOCUMENT_LOCKED"]


async def test_credits_in_parts_of_awkward_amounts_do_not_unlock_it(api):
    lines = (
        line(3, price="0.335", taxPercent="20"),
        line(3, "MUG", "9.99", amount="10"),
        line(1, "OFF", "-1.01"),
    )
    (saved,) = await api.save(invoice(*lines, pricesIncludeTax=True))
    for quantities in ((1, 1), (1, 1), ()):
        assert (await credit(api, saved, *quantities)).failedLines == 0
        assert await save_codes(api, invoice(*lines, pricesIncludeTax=True, prepaid=True)) == [
            "DOCUMENT_LOCKED"
        ]
