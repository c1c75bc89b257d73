"""Dropping and restoring lines by hand."""

import asyncio

import pytest

from tests.deliveries.dropping import (
    LOST,
    REDELIVER,
    REFUSED,
    drop,
    figures,
    restore,
    try_drop,
    try_restore,
    try_void,
    with_freight,
)
from tests.deliveries.noting import billed, delivered, step
from tests.documents.steps import BILLING, DELIVERING, elsewhere
from tests.invoicing.steps import bill, invoiced, made, totals
from tests.speed.meter import statements
from tests.support.builders import INVOICING, RECEIVING, codes, line, order, orders, pick


async def received(api):
    (bought,) = await api.save(order("PO-1", kind="PurchaseOrder"))
    await api.convert([bought], conversion=RECEIVING)
    return bought, *await made(api, "GoodsReceipt")


async def test_a_supplier_return(api):
    bought, receipt = await received(api)

    await drop(api, receipt, 2, REDELIVER)

    assert (await api.on_hand("TEA"), await figures(api, bought, RECEIVING)) == (8, (2, 0))
    assert await figures(api, receipt) == (8, 2)
    await restore(api, receipt)
    assert (await api.on_hand("TEA"), await figures(api, bought, RECEIVING)) == (10, (0, 0))


async def test_stock_never_goes_below_zero(api):
    _, receipt = await received(api)
    await api.stock(TEA=1)

    (error,) = await try_drop(api, receipt, 2, REDELIVER)

    assert error.code == "NO_STOCK"
    assert error.message == "That would take 2 of TEA out of stock for GRN-000001, and only 1 is left."


async def test_a_conversion_that_is_defined_later_leaves_what_was_dropped(api):
    _, receipt = await received(api)
    await drop(api, receipt, 2, REDELIVER)

    await api.define(**step("match", "GoodsReceipt", "Matched", checksStock=False))
    await api.convert(conversion="match", allMatching={})

    assert (await totals(api, "Matched"), await figures(api, receipt, "match")) == ([16], (0, 2))
    await restore(api, receipt)
    assert (await figures(api, receipt, "match"), await api.on_hand("TEA")) == ((2, 0), 10)


async def test_what_is_dropped_is_never_converted_and_what_is_held_is_never_dropped(api):
    (saved,) = await api.stocked(order("SO-1"))
    await api.submit(lines=[pick(saved.lines.nodes[0], 6)])

    (error,) = await try_drop(api, saved, 5)
    await drop(api, saved)

    assert error.code == "EXCEEDS_AVAILABLE"
    assert error.message.startswith(
        "SO-1 line 1 (TEA): 5 is to be dropped, and 4 is available. Another 6 is held"
    )
    assert codes(await try_drop(api, saved)) == ["HELD_BY_ANOTHER_BATCH"]
    await api.convert(allMatching={})
    assert (await totals(api), codes(await try_drop(api, saved))) == ([12], ["NOTHING_PENDING"])


async def test_a_drop_and_a_submission_at_once_share_the_quantity(api):
    saved = await api.stocked(*orders(4))

    await asyncio.gather(*(call for x in saved for call in (try_drop(api, x, 3), api.try_submit([x]))))
    await api.site.work()

    dropped = [(await figures(api, each, INVOICING))[1] for each in saved]
    assert sorted(await totals(api)) == sorted(20 - 2 * each for each in dropped)


async def test_a_repeated_call_drops_once(api):
    (saved,) = await api.stocked(order("SO-1"))

    await asyncio.gather(*(drop(api, saved, 3, requestKey="once") for _ in range(3)))

    assert await figures(api, saved, INVOICING) == (7, 3)
    assert codes(await try_drop(api, saved, 4, requestKey="once")) == ["REQUEST_KEY_REUSED"]
    for _ in range(2):
        await restore(api, saved)
    assert await figures(api, saved, INVOICING) == (10, 0)


async def test_a_preview_does_not_outlast_a_drop(api):
    (saved,) = await api.stocked(order("SO-1"))
    selection = {"conversion": INVOICING, "documentIds": [saved.id]}
    token = (await api.call("previewConversion", "token", selection=selection)).token

    await drop(api, saved, 3)

    assert codes((await api.try_submit([saved], previewToken=token)).errors) == ["SELECTION_CHANGED"]


async def test_bad_requests_name_their_cause(api):
    (invoice,) = await invoiced(api, order("SO-1"))
    (saved,) = await api.stocked(order("SO-2"))
    twice, mixed = ([pick(x.lines.nodes[0]), pick(saved.lines.nodes[0])] for x in (saved, invoice))

    errors = [
        *await try_drop(api, saved, 0),
        *await try_drop(api, saved, 1, REFUSED),
        *await try_drop(api, saved, 1, conversion=BILLING),
        *await try_drop(api, invoice, 1),
        *[
            (await api.call("dropLines", lines=x)).errors[0]
            for x in ([], twice, mixed, [{"lineId": "999999"}])
        ],
    ]

    assert [(each.code, ".".join(each.path)) for each in errors] == [
        ("INVALID_QUANTITY", "lines.0.quantity"),
        ("INVALID_INPUT", "lines.0"),
        ("CONVERSION_NOT_AVAILABLE", "conversion"),
        ("INVALID_INPUT", "lines.0"),
        ("INVALID_INPUT", "lines"),
        ("INVALID_INPUT", "lines.1.lineId"),
        ("INVALID_INPUT", "lines"),
        ("NOT_FOUND", "lines.0"),
    ]


async def test_only_the_pool_that_bills_gives_anything_back(api):
    await api.define(**step("label", "DeliveryNote", "Label", "unlabelled", checksStock=False))
    (note,) = await delivered(api, with_freight())

    assert codes(await try_drop(api, note)) == ["INVALID_INPUT"]
    assert codes(await try_drop(api, note, 3, REDELIVER, conversion="label")) == ["INVALID_INPUT"]
    await drop(api, note, conversion="label")
    await api.save(order("SO-1", line(11, taxPercent="0"), adjustments=with_freight()["adjustments"]))
    await api.convert(conversion=DELIVERING, allMatching={})

    assert [each.totalAmount for each in await billed(api)] == [25, 2]


async def test_another_pool_leaves_alone_what_has_gone_back(api):
    await api.define(**step("label", "DeliveryNote", "Label", "unlabelled", checksStock=False))
    (note,) = await delivered(api, with_freight())
    await drop(api, note, 3, REDELIVER, conversion=BILLING)
    await api.convert(conversion=DELIVERING, allMatching={})

    await drop(api, note, conversion="label")
    await restore(api, note, conversion="label")

    assert [each.totalAmount for each in await billed(api)] == [19, 6]


async def test_the_activity_log_has_each_drop_with_its_reason(api):
    (note,) = await delivered(api, order("SO-1"))

    await drop(api, note, 3, REDELIVER | {"reason": " Crushed "})
    await restore(api, note)

    found = await api.call("document", "activity { nodes { action summary reason } }", id=note.id)
    effects = "This changed its stock movement and what its source has pending."
    assert [tuple(each.values()) for each in found.activity.nodes[:2]] == [
        ("LINES_RESTORED", f"Restored lines of delivery note DN-000001: 3 of line 1 (TEA). {effects}", None),
        (
            "LINES_DROPPED",
            f"Dropped lines of delivery note DN-000001: 3 of line 1 (TEA). {effects}",
            "Crushed",
        ),
    ]


async def test_a_document_with_drops_is_voided_after_they_are_restored(api):
    (note,) = await delivered(api, order("SO-1"))
    await drop(api, note, 3, REDELIVER)

    (error,) = await try_void(api, note)
    await restore(api, note)

    assert error.message == "DN-000001 cannot be voided: some of it is dropped. Restore its lines first."
    assert (await try_void(api, note), await api.on_hand("TEA")) == ([], 100)
    assert codes(await try_drop(api, note)) == ["DOCUMENT_LOCKED"]


@pytest.mark.parametrize("since", ["held", "delivered", "dropped", "lowered", "sold"])
async def test_what_has_gone_back_is_restored_only_while_it_is_still_there(api, since):
    (note,) = await delivered(api, order("SO-1"))
    (saved,) = await api.documents("SalesOrder")
    await drop(api, note, 3, REDELIVER)

    await {
        "held": lambda: api.submit([saved], conversion=DELIVERING),
        "delivered": lambda: bill(api, saved, 1, conversion=DELIVERING),
        "dropped": lambda: drop(api, saved, 1),
        "lowered": lambda: api.save(order("SO-1", line(9))),
        "sold": lambda: api.stock(TEA=2),
    }[since]()

    (error,) = await try_restore(api, note)
    actions = (
        await api.call("document", "actions { name applies conversion refusal { code } }", id=note.id)
    ).actions
    assert error.code == ("NO_STOCK" if since == "sold" else "DOCUMENT_LOCKED")
    assert [tuple(each.values()) for each in actions if each.name in ("DROP", "RESTORE")] == [
        ("DROP", True, BILLING, None),
        ("RESTORE", True, BILLING, {"code": error.code}),
    ]


async def test_refusing_returns_the_stock_that_an_earlier_step_took(api):
    await api.define(DELIVERING, active=False)
    await api.define(**step("pick", "SalesOrder", "PickList", checksStock=True))
    await api.define(**step("ship", "PickList", "DeliveryNote", checksStock=False))
    await api.stock(TEA=100)
    await api.convert(await api.save(order("SO-1")), conversion="pick")
    await api.convert(conversion="ship", allMatching={})
    (note,), (picked,) = await made(api, "DeliveryNote"), await made(api, "PickList")

    await drop(api, note, 2, REFUSED)
    await drop(api, note, 3, REDELIVER)
    assert (await api.on_hand("TEA"), await figures(api, picked, "ship")) == (92, (3, 0))
    await drop(api, picked, 3, REDELIVER)

    (saved,) = await api.documents("SalesOrder")
    assert (await api.on_hand("TEA"), await figures(api, saved, "pick")) == (95, (3, 0))


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        (line(12), (4, 3)),
        (line(8), (2, 1)),
        (line(6), (1, 0)),
        (line(convertedElsewhere=elsewhere(4)), (0, 1)),
    ],
)
async def test_an_edit_takes_from_what_is_dropped_first(api, edited, left):
    (saved,) = await api.stocked(order("SO-1"))
    await bill(api, saved, 5)
    for quantity in (2, 1):
        await drop(api, saved, quantity)

    await api.save(order("SO-1", edited))

    assert await figures(api, saved, INVOICING) == left


async def test_a_dropped_line_keeps_its_item_but_may_be_removed(api):
    (saved,) = await api.stocked(order("SO-1", line(), line(item="RICE")))
    for position in (0, 1):
        await drop(api, saved, 3, position=position)

    refused = await api.call("saveDocuments", documents=[order("SO-1", line(), line(item="OATS"))])
    await api.save(order("SO-1"))

    assert (codes(refused.errors), await figures(api, saved, INVOICING)) == (["DOCUMENT_LOCKED"], (7, 3))
    await api.do("deleteDocument", documentId=saved.id)


async def test_an_order_stays_bound_to_a_note_that_has_all_gone_back(api):
    (note,) = await delivered(api, order("SO-1"))
    (saved,) = await api.documents("SalesOrder")
    await drop(api, note, None, REDELIVER)

    edited = await api.call("saveDocuments", documents=[order("SO-1", account="OTHER")])
    deleted = await api.call("deleteDocument", documentId=saved.id)

    assert codes(edited.errors) == codes(deleted.errors) == ["DOCUMENT_LOCKED"]


@pytest.mark.parametrize("how", [LOST, REDELIVER])
async def test_the_statements_do_not_grow_with_the_documents(api, how):
    one, *many = await delivered(api, *(with_freight(number=f"SO-{n}") for n in range(6)))

    async def cost(notes):
        with statements() as counted:
            await api.do("dropLines", lines=[pick(each.lines.nodes[0], 3) for each in notes], how=how)
        return len(counted)

    assert await cost(many) <= await cost([one])
