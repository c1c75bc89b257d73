"""The definitions that deliver orders and bill delivery notes."""

import pytest

from tests.deliveries.noting import billed, delivered, step
from tests.documents.steps import BILLING, DELIVERING, elsewhere, numbers, switch_delivering
from tests.invoicing.steps import bill, charge, made, totals
from tests.schedules.steps import fire, runs, save_schedule
from tests.support.builders import INVOICING, SCHEDULED_INVOICING, condition, line, order, selection_input
from tests.support.clock import set_clock

DAYS = {"OPEN": None, "LATE": "2026-03-09", "NEXT": "2026-03-11", "LATER": "2026-03-12"}
LEFT_ONE = "Left 1 order to be delivered after the next day."


@pytest.fixture
async def wanted(api, monkeypatch):
    set_clock(monkeypatch, "2026-03-10 20:00Z")
    return await api.stocked(*(order(number, deliveryDate=day) for number, day in DAYS.items()))


async def orders_delivered(api):
    return [note.sourceNumber for note in await made(api, "DeliveryNote")]


async def submit_all(api, **selecting):
    submission = {"selection": selection_input((), DELIVERING, **selecting), "submissionKey": "all"}
    answer = "receipt { recordsSubmitted leftForLater batches { errorMessage } }"
    receipt = (await api.do("submitConversion", answer, input=submission)).receipt
    await api.site.work()
    return receipt


async def test_a_new_tenant_delivers_and_bills_by_account(api):
    notes = await delivered(
        api, order("SO-1", account="A", adjustments=[charge("5")]), order("SO-2", account="A")
    )
    assert (numbers(notes), await api.on_hand("TEA")) == (["DN-000001", "DN-000002"], 80)

    await api.convert(allMatching={})
    await billed(api, consolidate=True)

    assert (await totals(api), await api.on_hand("TEA")) == ([45], 80)


async def test_saving_the_keys_as_release_two_documented_changes_nothing(api):
    before = await api.call("conversions", "key version")

    await api.define(**step(DELIVERING, "SalesOrder", "DeliveryNote", checksStock=True))
    await api.define(**step(BILLING, "DeliveryNote", "Invoice"))

    assert await api.call("conversions", "key version") == before


async def test_a_select_all_leaves_later_orders_as_its_preview_does(api, wanted):
    selection = selection_input((), DELIVERING, allMatching={})
    preview = await api.call("previewConversion", "token records leftForLater", selection=selection)
    (saved,) = await api.call("savedTotals", "records", selection=selection)

    receipt = await submit_all(api, allMatching={}, previewToken=preview.token)

    assert (preview.records, saved.records, preview.leftForLater) == (3, 3, 1)
    assert (receipt.recordsSubmitted, receipt.leftForLater) == (3, 1)
    assert await orders_delivered(api) == ["OPEN", "LATE", "NEXT"]
    assert (await submit_all(api, allMatching={}, previewToken=preview.token)).leftForLater == 1


async def test_a_select_all_that_leaves_everything_says_why(api, wanted):
    receipt = await submit_all(api, allMatching={"numbers": ["LATER"]})

    assert (receipt.recordsSubmitted, receipt.leftForLater) == (0, 1)
    assert receipt.batches[0].errorMessage.endswith(LEFT_ONE)


async def test_the_next_day_is_each_companys_own(api, wanted):
    await api.do("saveCompany", input={"code": "KIWI", "timeZone": "Pacific/Auckland"})
    await api.stocked(order("EAST", company="KIWI", deliveryDate=DAYS["LATER"]))

    assert (await submit_all(api, allMatching={})).leftForLater == 1
    assert sorted(await orders_delivered(api)) == ["EAST", "LATE", "NEXT", "OPEN"]


async def test_a_later_order_can_be_picked_or_invoiced(api, wanted):
    later = wanted[-1]
    (saved,) = await api.call("savedTotals", "records", selection=selection_input([later], DELIVERING))
    await bill(api, later, 4, conversion=DELIVERING)
    await api.convert(allMatching={"numbers": ["LATER"]})

    assert (saved.records, await totals(api, "DeliveryNote"), await totals(api)) == (1, [8], [12])


async def test_a_schedule_leaves_later_orders_and_says_so(api, wanted):
    given = {"conversion": DELIVERING, "filter": {"datePreset": None}}
    preview = await api.call("previewSchedule", "records", input={"key": "nightly", **given})
    await save_schedule(api, **given)
    await api.site.sql("update schedules set next_run_at = '2026-03-10 20:00Z'")
    await fire(api.site)

    assert preview.records == 3
    assert await orders_delivered(api) == ["OPEN", "LATE", "NEXT"]
    assert [run.message for run in await runs(api)] == [f"Started CVB-000001. {LEFT_ONE}"]


async def test_a_filter_that_names_the_delivery_date_decides_alone(api, wanted):
    receipt = await submit_all(api, allMatching={"where": [condition("deliveryDate", "IS_SET")]})

    assert receipt.leftForLater == 0
    assert await orders_delivered(api) == ["LATE", "NEXT", "LATER"]


async def test_definitions_that_were_never_used_are_no_rival_to_a_tenants_own(api):
    await switch_delivering(api, active=False)
    await api.define(**step("deliver", "SalesOrder", "DeliveryNote", "own"))
    await api.stocked(order("SO-1", line(convertedElsewhere=elsewhere(4, "own"))))

    await api.convert(allMatching={})

    assert await totals(api) == [20]


async def test_one_that_was_used_stays_a_rival_when_its_batch_is_gone(api):
    for key in (INVOICING, SCHEDULED_INVOICING):
        await api.define(key, active=False)
    await api.define(DELIVERING, pendingQuantityField="own")
    await delivered(api, order("SO-1"))
    batch = await api.convert(conversion=BILLING, allMatching={})
    await api.do("deleteBatch", batchId=batch.id)
    for key, is_active in ((BILLING, False), (DELIVERING, False), (INVOICING, True)):
        await api.define(key, active=is_active)

    await api.convert(allMatching={})

    assert await totals(api) == [20]
