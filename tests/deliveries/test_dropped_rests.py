"""What becomes of the quantity that a confirmation leaves."""

import pytest

from db.documents import unsigned_rests
from db.model.access import Reach
from tests.deliveries.confirming import confirm, reasons, rejection, retry, send, shipped
from tests.deliveries.dropping import (
    LOST,
    REDELIVER,
    REFUSED,
    drop,
    figures,
    restore,
    sign,
    try_void,
    with_freight,
)
from tests.deliveries.noting import billed, delivered, step
from tests.documents.steps import BILLING, DELIVERING
from tests.invoicing.steps import allowance, bill, decimals, made, previewed, totals
from tests.support.builders import BRANCH, COMPANY, RECEIVING, codes, order, orders


async def redelivered(api):
    await api.convert(conversion=DELIVERING, allMatching={})
    return [each.totalAmount for each in await billed(api)]


@pytest.mark.parametrize(
    ("rest", "stock", "pending", "invoices"),
    [(LOST, 90, 0, [19]), (REFUSED, 93, 0, [19]), (REDELIVER, 93, 3, [19, 6])],
)
async def test_the_customer_signs_for_7_of_10(api, rest, stock, pending, invoices):
    (note,) = await delivered(api, with_freight())
    (saved,) = await api.documents("SalesOrder")

    await sign(api, note, 7, rest)

    assert (await totals(api), await api.on_hand("TEA")) == ([19], stock)
    assert (await figures(api, note, BILLING), await figures(api, saved, DELIVERING)) == (
        (0, 3),
        (pending, 0),
    )
    assert await redelivered(api) == invoices


@pytest.mark.parametrize("rest", [LOST, REFUSED, REDELIVER])
async def test_voiding_the_target_restores_its_rest(api, rest):
    (note,) = await delivered(api, with_freight())
    await sign(api, note, 7, rest)

    assert await try_void(api, *await made(api)) == []

    assert (await figures(api, note, BILLING), await api.on_hand("TEA")) == ((10, 0), 90)
    await sign(api, note, 10)
    assert await redelivered(api) == [25]


async def test_a_target_stays_once_its_rest_is_delivered_again(api):
    (note,) = await delivered(api, with_freight())
    await sign(api, note, 7, REDELIVER)
    await api.convert(conversion=DELIVERING, allMatching={})
    (invoice,) = await made(api)

    (error,) = await try_void(api, invoice)
    actions = (await api.call("document", "actions { name refusal { message } }", id=invoice.id)).actions

    assert error.message == (
        "INV-000001 cannot be voided, since that restores the rest of DN-000001. "
        "What DN-000001 gave back to SO-1 has been held, converted, dropped or changed since."
    )
    assert [each.refusal.message for each in actions if each.name == "VOID"] == [error.message]
    assert await try_void(api, (await made(api, "DeliveryNote"))[1]) == await try_void(api, invoice) == []


async def test_a_target_stays_once_the_refused_goods_have_left_the_stock(api):
    (note,) = await delivered(api, with_freight())
    await sign(api, note, 7, REFUSED)
    await api.stock(TEA=2)

    assert codes(await try_void(api, *await made(api))) == ["NO_STOCK"]


async def test_an_order_ships_short_and_its_void_brings_the_rest_back(api):
    (saved,) = await api.stocked(with_freight(allowance("4", billing="FIRST")))
    given = shipped("S-1", TEA=7, dropRest={"reason": "Sold out"})
    preview = await previewed(api, confirmations=[given])

    await confirm(api, given)

    assert [preview.total[0].amount] == await totals(api) == decimals("16.20")
    assert await figures(api, saved, DELIVERING) == (0, 3)
    assert await try_void(api, *await made(api)) == []
    assert await figures(api, saved, DELIVERING) == (10, 0)


async def test_signing_for_nothing_sends_the_freight_back(api):
    (note,) = await delivered(api, with_freight())

    assert await sign(api, note, 0, REDELIVER) == []

    assert (await api.on_hand("TEA"), await redelivered(api)) == (100, [25])


async def test_many_rests_are_dropped_across_chunks(api):
    await api.define(BILLING, chunkSize=2)
    (saved,) = await api.save(with_freight())
    await api.stock(TEA=100)
    for _ in range(5):
        await bill(api, saved, 2, conversion=DELIVERING)
    notes = await made(api, "DeliveryNote")

    await confirm(
        api, *(shipped("P", x.number, TEA=1, dropRest=REDELIVER) for x in notes), conversion=BILLING
    )

    assert (await api.on_hand("TEA"), await redelivered(api)) == (95, [7, 2, 2, 2, 2, 10])


async def test_the_rest_of_a_failed_confirmation_waits_for_its_retry(api):
    (saved,) = await api.save(order("SO-1"))
    await api.stock(TEA=1)
    (batch,) = await confirm(api, shipped("S-1", TEA=7, dropRest=LOST))
    assert await figures(api, saved, DELIVERING) == (10, 0)

    await api.stock(TEA=7)
    await retry(api, batch)

    assert await figures(api, saved, DELIVERING) == (0, 3)


async def test_a_rest_that_a_batch_has_taken_meanwhile_is_not_dropped(api):
    (saved,) = await api.stocked(order("SO-1"))
    await send(api, shipped("S-1", TEA=7, dropRest=LOST))

    await bill(api, saved, 2)

    assert (await figures(api, saved, DELIVERING), sorted(await totals(api))) == ((0, 1), [4, 14])


async def test_a_saved_source_has_nothing_to_undo(api):
    await api.stocked(order("SO-1"))

    error = await rejection(api, shipped("S-1", TEA=7, dropRest=REFUSED))

    assert (error.code, error.path[-1]) == ("INVALID_INPUT", "dropRest")


async def test_a_rest_that_is_no_longer_in_stock_cannot_go_back_to_the_supplier(api):
    await api.define(**step("match", "GoodsReceipt", "Matched", checksStock=False))
    await api.convert(await api.save(order("PO-1", kind="PurchaseOrder")), conversion=RECEIVING)
    (receipt,) = await made(api, "GoodsReceipt")
    await api.stock(TEA=1)
    some, none = (shipped("M", receipt.number, TEA=n, dropRest=REDELIVER) for n in (8, 0))

    preview = await previewed(api, conversion="match", confirmations=[some])
    error = await rejection(api, none, conversion="match")
    (batch,) = await confirm(api, some, conversion="match")

    assert [*codes(preview.rejectedRecords), error.code, *await reasons(api, batch)] == ["NO_STOCK"] * 3
    await api.stock(TEA=2)
    await retry(api, batch)
    assert (await api.on_hand("TEA"), await totals(api, "Matched")) == (0, [16])


async def unsigned(site, api):
    (tenant,) = {row[0] for row in await site.sql("select tenant_id from documents")}
    notes = (await api.call("documents", "nodes { number hasUnsignedRest }", kind="DeliveryNote")).nodes
    places = await site.db.all(unsigned_rests.by_place(Reach(tenant)))
    marked = sorted(each.number for each in notes if each.hasUnsignedRest)
    assert [place[:3] for place in places] == [(COMPANY, BRANCH, len(marked))] * bool(marked)
    return marked


async def test_no_select_all_takes_an_unsigned_rest_until_it_is_picked_or_dropped(site, api):
    picked, dropped, _ = await delivered(api, *orders(3))
    await sign(api, picked, 7)
    await sign(api, dropped, 0)

    assert (await previewed(api, conversion=BILLING, allMatching={})).records == 1
    assert [each.totalAmount for each in await billed(api)] == [14, 20]
    assert await unsigned(site, api) == [picked.number, dropped.number]

    await api.convert([picked], conversion=BILLING)
    await drop(api, dropped)
    assert (await totals(api), await unsigned(site, api)) == ([14, 20, 6], [])
    await restore(api, dropped)
    assert await unsigned(site, api) == [dropped.number]


async def test_a_note_that_is_signed_after_the_lookup_keeps_its_rest(site, api):
    (note,) = await delivered(api, order("SO-1"))
    await api.stock(branch="SOUTH", TEA=10)
    await api.convert(await api.save(order("SO-2", branch="SOUTH")), conversion=DELIVERING)
    await api.try_submit(
        conversion=BILLING, allMatching={}
    )  # over two branches, it notes its records at once

    await sign(api, note, 7)

    assert (sorted(await totals(api)), await unsigned(site, api)) == ([14, 20], [note.number])


async def test_a_rest_stays_unsigned_when_the_invoice_is_voided(site, api):
    (note,) = await delivered(api, order("SO-1"))
    await sign(api, note, 7)

    await try_void(api, *await made(api))

    assert (await billed(api), await unsigned(site, api)) == ([], [note.number])


async def test_the_rest_of_an_order_is_a_back_order(api):
    await api.stocked(order("SO-1"))
    await confirm(api, shipped("S-1", TEA=7), conversion=DELIVERING)

    assert await redelivered(api) == [14, 6]
