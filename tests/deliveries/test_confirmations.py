"""What a confirmation makes, and how it names its source and lines."""

from decimal import Decimal

import pytest

from domain.basics import limits
from tests.deliveries.confirming import confirm, converted, rejection, send, shipped, targets, try_send
from tests.documents.steps import BILLING, DELIVERING, define_chain
from tests.invoicing.steps import CREDITING, charge, set_company
from tests.support.builders import CONSOLIDATE, ONLY_SOUTH, RECEIVING, codes, line, order, orders

AT = ["input", "selection", "confirmations"]


async def test_it_makes_one_target_with_its_reference_date_and_attributes(api):
    (saved,) = await api.stocked(order("SO-1", line(), line(5, "JAM"), attributes={"route": "R1"}))

    (batch,) = await confirm(api, shipped("S-1", TEA=7, date="2026-03-04", attributes={"parcel": "1Z"}))

    (invoice,) = await targets(api)
    assert (batch.status, invoice.reference, invoice.deliveryDate) == ("COMPLETED", "S-1", "2026-03-04")
    assert (invoice.attributes, invoice.totalAmount) == ({"route": "R1", "parcel": "1Z"}, 14)
    assert [each.available for each in await api.quantities(saved)] == [3, 5]

    await confirm(api, shipped("S-2"))
    assert await converted(api) == [("S-1", [7]), ("S-2", [3, 5])]
    assert (await rejection(api, shipped("S-3"))).code == "NOTHING_PENDING"


async def test_an_item_fills_its_lines_in_order_after_those_that_are_named_by_number(api):
    await api.stocked(order("SO-1", line(4), line(1, "JAM"), line(4), line(4)))
    given = shipped("S-1", TEA=3)
    given["lines"] += [{"lineNumber": 1, "item": "TEA", "quantity": "3"}, {"item": " TEA", "quantity": "3"}]

    await confirm(api, given)

    (invoice,) = await targets(api)
    assert [(each.sourceLine.number, each.quantity) for each in invoice.lines.nodes] == [
        (1, 4),
        (3, 4),
        (4, 1),
    ]


async def test_two_for_one_order_make_two_targets_and_freight_goes_once(api):
    await api.stocked(order("SO-1", adjustments=[charge("5.00")]), order("SO-2"))

    batches = await confirm(api, shipped("S-1", TEA=7), shipped("S-2"), shipped("S-1", "SO-2"))

    assert [batch.succeededLines for batch in batches] == [2, 1]
    made = [(each.sourceNumber, each.reference, each.totalAmount) for each in await targets(api)]
    assert made == [("SO-1", "S-1", 19), ("SO-2", "S-1", 20), ("SO-1", "S-2", 6)]


async def test_a_discount_line_goes_in_step_whether_it_is_named_or_not(api):
    await api.stocked(order("SO-1", line(), line(1, "COUPON", -5, stocked=False)))

    await confirm(api, shipped("S-1", TEA=4, COUPON=1), shipped("S-2", TEA=2), shipped("S-3"))

    assert [each.totalAmount for each in await targets(api)] == [6, 3, 6]
    assert len((await send(api, shipped("S-1", TEA=4, COUPON=1))).ignoredConfirmations) == 1


async def test_one_of_nothing_makes_no_target_and_uses_its_reference(api):
    (saved,) = await api.stocked(order("SO-1"))

    receipt = await send(api, shipped("S-1", TEA=0))

    assert (receipt.batches, receipt.recordsSubmitted, receipt.linesQueued) == ([], 1, 0)
    assert len((await send(api, shipped("S-1", lines={1: 0}))).ignoredConfirmations) == 1
    assert (await rejection(api, shipped("S-1", TEA=1))).code == "REFERENCE_REUSED"
    history = (await api.call("document", "activity { nodes { summary } }", id=saved.id)).activity.nodes
    assert 'Confirmed nothing of sales order SO-1: reference "S-1".' in [each.summary for each in history]
    await api.do("deleteDocument", documentId=saved.id)


async def test_each_rejection_names_its_confirmation_and_stops_no_other(api):
    await api.stocked(*orders(1), order("SO-2", status="ON_HOLD"), order("SO-3", date="2099-01-01"))
    wrong = [
        (shipped("S", "SO-9"), "NOT_FOUND", ["number"]),
        (shipped("S", company="OTHER"), "NOT_FOUND", ["number"]),
        (shipped("S", "SO-\0"), "INVALID_INPUT", ["number"]),
        (shipped(" "), "INVALID_INPUT", ["reference"]),
        (shipped("S", "SO-2"), "CRITERIA_NOT_MET", []),
        (shipped("S", "SO-3"), "DATED_BEFORE_SOURCE", []),
        (shipped("S", date="2999-01-01"), "INVALID_INPUT", ["date"]),
        (shipped("S", attributes=[1]), "INVALID_INPUT", ["attributes"]),
        (shipped("S", TEA=1, JAM=1), "NOT_FOUND", ["lines", "1"]),
        (shipped("S", lines={2: 1}), "NOT_FOUND", ["lines", "0"]),
        (shipped("S", TEA=-1), "INVALID_INPUT", ["lines", "0", "quantity"]),
        (shipped("S", TEA=11), "EXCEEDS_AVAILABLE", ["lines", "0", "quantity"]),
        (shipped("S") | {"lines": []}, "INVALID_INPUT", ["lines"]),
        (shipped("S") | {"lines": [{"quantity": "1"}]}, "INVALID_INPUT", ["lines", "0"]),
        (
            shipped("S") | {"lines": [{"lineNumber": 1, "item": "JAM", "quantity": "1"}]},
            "NOT_FOUND",
            ["lines", "0"],
        ),
    ]

    receipt = await send(api, *(given for given, _, _ in wrong), shipped("S", TEA="2.5"))

    assert [(each.code, each.path) for each in receipt.rejectedRecords] == [
        (code, [*AT, str(n), *path]) for n, (_, code, path) in enumerate(wrong)
    ]
    await api.site.work()
    assert await converted(api) == [("S", [Decimal("2.5")])]


async def test_the_company_is_needed_only_where_several_in_scope_have_the_number(api, site):
    await api.stocked(order("SO-1", branch="SOUTH"), order("SO-1", company="BETA"), order("SO-2"))
    south = await site.user(api, scopes=ONLY_SOUTH)
    stranger = await site.tenant("other")

    unclear = await rejection(api, shipped("S-1"))
    assert unclear.message == 'ACME and BETA each have the sales order "SO-1". Name the company.'
    await confirm(api, shipped("S-1", company="BETA", TEA=1), shipped("S-1", "SO-2"))
    await confirm(south, shipped("S-1", TEA=2))
    assert await converted(api) == [("S-1", [10]), ("S-1", [1]), ("S-1", [2])]

    for outsider in (south, stranger):  # not even a repeat tells of it
        hidden = await rejection(outsider, shipped("S-1", "SO-2"))
        assert (hidden.code, hidden.documentId) == ("NOT_FOUND", None)


async def test_a_closed_period_rejects_by_the_targets_date_and_only_in_its_company(api):
    await api.stocked(order("SO-1"), order("SO-2", company="BETA"))
    await set_company(api, closedThrough="2026-03-31")

    receipt = await send(api, shipped("S"), shipped("S", "SO-2"), options={"documentDate": "2026-03-31"})
    assert (codes(receipt.rejectedRecords), receipt.recordsSubmitted) == (["PERIOD_CLOSED"], 1)

    await confirm(api, shipped("S", date="2026-03-30"), options={"documentDate": "2026-04-01"})
    assert [each.deliveryDate for each in await targets(api)] == ["2026-03-31", "2026-03-30"]


async def test_its_date_is_the_delivery_date_along_the_chain(api):
    await define_chain(api)
    await api.stocked(*orders(3, account="A", deliveryDate="2026-03-20"))
    dated = [
        shipped("S-1", date="2026-03-04"),
        shipped("S-2", "SO-2"),
        shipped("S-3", "SO-3", date="2026-03-05"),
    ]
    await confirm(api, *dated, conversion=DELIVERING, options={"documentDate": "2026-03-10"})
    notes = await targets(api, "DeliveryNote")
    assert [each.deliveryDate for each in notes] == ["2026-03-04", "2026-03-10", "2026-03-05"]

    await confirm(api, shipped("SIGNED", notes[2].number, date="2026-03-06"), conversion=BILLING)
    await api.convert(notes[:2], conversion=BILLING, options=CONSOLIDATE)

    signed, merged = await targets(api)
    assert (signed.reference, signed.deliveryDate, merged.reference) == ("SIGNED", "2026-03-06", None)
    assert [each.deliveryDate for each in merged.lines.nodes] == ["2026-03-04", "2026-03-10"]


async def test_it_works_for_receipts_and_credits(api):
    await api.save(order("PO-1", kind="PurchaseOrder"), order("SO-1"))

    excess = await rejection(api, shipped("G-1", "PO-1", TEA=12), conversion=RECEIVING)
    assert excess.code == "EXCEEDS_AVAILABLE"
    assert excess.message == "PO-1 line 1 (TEA): 12 is confirmed, and 10 is available."
    await confirm(api, shipped("G-1", "PO-1", TEA=8), conversion=RECEIVING)
    assert await api.on_hand("TEA") == 8

    await confirm(api, shipped("S-1", TEA=8))
    back = [shipped(f"R-{n}", "INV-000001", TEA=n) for n in (1, 2)]
    await confirm(api, *back, conversion=CREDITING, options={"restock": True})
    assert (await converted(api, "CreditNote"), await api.on_hand("TEA")) == ([("R-1", [1]), ("R-2", [2])], 3)


async def test_they_are_never_consolidated(api):
    await api.stocked(*orders(2, account="A"))
    refused = await rejection(api, shipped("S-1"), options=CONSOLIDATE)
    assert refused.path == ["input", "selection", "options", "consolidate"]

    await api.define(options=[{"key": "consolidate", "label": "Merge", "type": "BOOLEAN", "default": True}])
    await confirm(api, shipped("S-1"), shipped("S-2", "SO-2"))
    assert await converted(api) == [("S-1", [10]), ("S-2", [10])]


async def test_a_conversion_of_whole_records_takes_no_part(api):
    await api.define(wholeDocument=True)
    await api.stocked(order("SO-1"))

    assert (await rejection(api, shipped("S-1", TEA=7))).code == "INVALID_QUANTITY"
    await confirm(api, shipped("S-1", TEA=10))


@pytest.mark.parametrize("more", [{"allMatching": {}}, {"documentIds": ["1"]}, {"call": {"totalParts": 2}}])
async def test_they_go_with_no_picks_and_have_no_parts(api, more):
    await api.stocked(order("SO-1"))
    assert (await rejection(api, shipped("S-1"), **more)).code == "INVALID_INPUT"


async def test_what_is_beyond_the_limits_of_one_call(api, monkeypatch):
    monkeypatch.setattr(limits, "CONFIRMATIONS_OF_SOURCE", 2)
    monkeypatch.setattr(limits, "LINES_OF_CONFIRMED_SOURCES", 3)
    await api.stocked(order("SO-1"))
    file = [shipped(f"S-{n}", TEA=1) for n in range(4)]

    assert codes((await try_send(api, *file)).errors) == ["LIMIT_EXCEEDED"]
    assert codes((await send(api, *file[:3])).rejectedRecords) == ["LIMIT_EXCEEDED"]
    again = await send(api, *file[:3])
    assert (len(again.ignoredConfirmations), again.recordsSubmitted) == (2, 1)
