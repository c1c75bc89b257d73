"""Previewing and saving one document that a person types."""

import asyncio
from dataclasses import fields
from decimal import Decimal

import pytest

from db.model.documents import GivenAdjustment, GivenHeader, GivenLine, Party
from graph.types.documents.inputs import AdjustmentInput, DocumentInput, DocumentLineInput
from tests.access.asking import stored_rows
from tests.documents.steps import elsewhere
from tests.refunds.entering import enter, figures, opened, places, preview, with_line
from tests.support.builders import COMPANY, ONLY_NORTH, codes, ids, line, order, pick

SHIPPING = {"type": "CHARGE", "reason": "Shipping", "amount": "5"}
RETURNING = "sales.return-to-credit-note"


async def test_a_preview_gives_what_converting_then_makes_and_saves_nothing(site, api):
    await api.do("saveCompany", input={"code": COMPANY, "defaultTaxPercent": "20"})
    await api.do("saveItemRates", rates=[{"company": COMPANY, "item": "BOOK", "taxPercent": "5"}])
    await api.do(
        "saveAccounts", accounts=[{"company": COMPANY, "code": "A", "name": "Deli", "paymentDays": 9}]
    )
    lines = line(3, "BOOK", "9.99", number=7), line(10, discountPercent="5", number=2)
    given = order("", *lines, account="A", adjustments=[SHIPPING], paidAmount="10")
    before = await stored_rows(site.db)

    shown = await preview(api, given)

    assert await stored_rows(site.db) == before
    assert (shown.errors, shown.obstacles, shown.number) == ([], [], "SO-M000001")
    assert figures(shown.document) == ["53.97", "0.00", "53.97"]
    (target,) = shown.targets
    assert [(each.number, each.taxPercent) for each in target.lines] == [(2, 20), (7, 5)]
    await api.stock(BOOK=3, TEA=10)
    await api.convert((await enter(api, given)).documents)
    (made,) = await api.documents()
    terms = await api.call("document", "accountName dueDate dueAmount", id=made.id)
    assert figures(target) == figures(made) == ["53.97", "5.84", "59.81"]
    assert terms == {name: target[name] for name in terms}
    assert (terms.accountName, terms.dueAmount) == ("Deli", Decimal("49.81"))


async def test_a_preview_says_what_is_unknown_and_where_a_fault_lies(api):
    await api.do("saveCompany", input={"code": COMPANY, "taxId": "GB123456789"})

    unrated = await preview(api, order("SO-1"))
    faulty = await preview(api, order("SO-1", line(), line(0)))

    assert (unrated.errors, unrated.targets, codes(unrated.obstacles)) == ([], [], ["INCOMPLETE"])
    assert "a tax rate on every line" in unrated.obstacles[0].message
    assert unrated.document.netAmount == 20
    assert (places(faulty.errors), faulty.document) == ([("INVALID_INPUT", "input/lines/1/quantity")], None)
    assert places((await preview(api, order("SO-1"), RETURNING)).errors) == [("INVALID_INPUT", "conversion")]


@pytest.mark.parametrize("fields", [{"status": "ON_HOLD"}, {"date": "2999-01-01"}])
async def test_a_hold_or_a_later_date_does_not_hide_the_invoice(api, fields):
    shown = await preview(api, order("SO-1", line(taxPercent="20"), **fields))
    assert (shown.obstacles, [each.totalAmount for each in shown.targets]) == ([], [24])


async def test_a_preview_of_a_return_is_its_credit_note(api):
    given = order("", line(1, price=10, taxPercent="20"), kind="SalesReturn")
    shown = await preview(api, given, RETURNING)
    assert (shown.number, [each.totalAmount for each in shown.targets]) == ("SR-M000001", [12])


async def test_a_preview_of_a_billed_order_is_what_is_left(api):
    (saved,) = await api.stocked(order("SO-1", line(taxPercent="20")))
    await api.convert([saved])
    seen = (await opened(api, saved)).input

    assert (await preview(api, seen, expected=seen)).targets == []
    more = await preview(api, with_line(seen, 0, quantity="15"), expected=seen)
    fewer = await preview(api, with_line(seen, 0, quantity="5"), expected=seen)
    assert (more.document.totalAmount, more.targets[0].totalAmount) == (36, 12)
    assert places(fewer.errors) == [("DOCUMENT_LOCKED", "input/lines/0/quantity")]


async def test_each_new_document_takes_a_number_that_none_has_had(api):
    await api.save(
        order("SO-M000004"), order("SO-M00009"), order("SO-M00005x"), order("SO-M000070", company="X")
    )
    entered = await asyncio.gather(*(enter(api, order("")) for _ in range(3)))
    last = max((each.documents[0] for each in entered), key=lambda each: each.number)
    await api.do("deleteDocument", documentId=last.id)

    assert sorted(each.documents[0].number for each in entered) == [f"SO-M00000{n}" for n in (5, 6, 7)]
    assert (await enter(api, order(""))).documents[0].number == "SO-M000008"


async def test_a_new_document_replaces_none(api):
    raced = await asyncio.gather(*(enter(api, order("SO-1", line(n))) for n in (1, 2, 3)))

    (won,) = [each.documents[0] for each in raced if not each.errors]
    assert [places(each.errors) for each in raced if each.errors] == [[("INVALID_INPUT", "input/number")]] * 2
    assert await api.documents("SalesOrder") == [won]
    await api.do("deleteDocument", documentId=won.id)
    again = order("SO-1", line(won.lines.nodes[0].quantity))
    assert len((await enter(api, again)).documents) == 1


async def test_a_repeat_saves_once_and_a_changed_one_is_told_of_the_first(api):
    first, second = await asyncio.gather(*(enter(api, order(""), requestKey="k") for _ in range(2)))
    changed = await enter(api, order("", line(3)), requestKey="k")

    assert first.documents == second.documents == await api.documents("SalesOrder")
    assert (codes(changed.errors), changed.errors[0].documentId) == (
        ["REQUEST_KEY_REUSED"],
        first.documents[0].id,
    )
    assert "saved SO-M000001" in changed.errors[0].message

    seen = (await opened(api, first.documents[0])).input
    edit = {"given": seen | {"note": "Mine"}, "expected": seen, "requestKey": "edit"}
    await enter(api, **edit)
    await api.save(order("SO-M000001", note="Theirs"))
    assert (await enter(api, **edit)).errors == []
    assert (await opened(api, first.documents[0])).input.note == "Theirs"


async def test_a_stale_edit_is_refused_with_what_changed(site, api):
    (saved,) = await api.save(order("SO-1", line(), line(), branch="SOUTH"))
    seen = (await opened(api, saved)).input
    await api.save(order("SO-1", line(), line(4), branch="SOUTH", note="Ring first"))
    mine = with_line(seen, 0, quantity="1")

    (stale,) = (await enter(api, mine, expected=seen)).errors
    assert stale.code == "VERSION_CHANGED"
    assert stale.message == 'Sales Order SO-1 was changed after you opened it: note to "Ring first", line 2.'
    assert codes((await preview(api, mine, expected=seen)).errors) == ["VERSION_CHANGED"]
    outsider = await site.user(api, scopes=ONLY_NORTH)
    assert codes((await enter(outsider, mine | {"branch": "NORTH"}, expected=seen)).errors) == ["FORBIDDEN"]
    assert codes((await enter(api, mine | {"number": "SO-2"}, expected=seen)).errors) == ["INVALID_INPUT"]

    await api.do("deleteDocument", documentId=saved.id)
    assert "was deleted" in (await enter(api, mine, expected=seen)).errors[0].message
    assert await api.documents("SalesOrder") == []


async def test_an_edit_keeps_all_that_it_does_not_give(site, api):
    hidden = {
        "attributes": {"shopId": 2**53 + 1},
        "sourceUpdatedAt": "2026-03-02T10:00:00Z",
        "status": "DRAFT",
    }
    lines = line(convertedElsewhere=elsewhere(2), amount="19.99", stocked=False), line(taxable=False)
    (saved,) = await api.stocked(order("SO-1", *lines, marketplace="eBay", adjustments=[SHIPPING], **hidden))
    seen = (await opened(api, saved)).input
    assert seen.pop("attributes") == hidden["attributes"]
    await api.do("holdDocuments", documentIds=ids([saved]))

    async def stored():
        return await site.sql(
            """select to_jsonb(d) - 'note' - 'edited_in' from documents d
            union all (select to_jsonb(l) from document_lines l order by number)
            union all select to_jsonb(p) from pools p"""
        )

    before = await stored()
    assert (await enter(api, seen | {"note": "Ring first"}, expected=seen)).errors == []

    assert await stored() == before
    assert (await opened(api, saved)).input.note == "Ring first"


def test_the_input_has_every_field_that_is_stored_as_given():
    """Otherwise an edit would lose it."""

    def names(shape):
        return {each.name for each in fields(shape)}

    assert names(GivenHeader) - {"buyer"} | {f"account_{name}" for name in names(Party)} <= names(
        DocumentInput
    )
    assert names(GivenLine) <= names(DocumentLineInput)
    assert names(GivenAdjustment) <= names(AdjustmentInput)


async def test_lines_follow_a_change_of_the_documents_tax_category(api):
    await api.do("saveCompany", input={"code": COMPANY, "defaultTaxPercent": "20"})
    (saved,) = await api.save(order("SO-1", line(), line(taxCategory="EXEMPT"), taxCategory="EXPORT"))
    seen = (await opened(api, saved)).input

    (target,) = (await preview(api, seen | {"taxCategory": None}, expected=seen)).targets

    assert [(tax.category, tax.taxAmount) for tax in target.taxByRate] == [("EXEMPT", 0), ("STANDARD", 4)]


async def test_a_paid_order_that_grows_is_noted_and_a_made_document_is_refused(api):
    (saved,) = await api.stocked(order("SO-1", prepaid=True))
    seen = (await opened(api, saved)).input
    grown = await enter(api, with_line(seen, 0, quantity="11"), expected=seen)
    assert places(grown.notes) == [("TOTAL_MISMATCH", "input/prepaid")]

    await api.convert(lines=[pick(saved.lines.nodes[0], 1)])
    made = (await opened(api, *await api.documents(), conversion=None)).input
    assert codes((await enter(api, made | {"note": "x"}, expected=made)).errors) == ["DOCUMENT_LOCKED"]
