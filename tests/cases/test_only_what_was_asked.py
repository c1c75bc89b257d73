"""Ordinary slips and races, each of which could bill what nobody asked for."""

import pytest

from domain.schedules.fire import fire_due_schedules
from tests.batches.steps import after, counts, one_chunk_a_turn, outcomes
from tests.invoicing.steps import charge, credit, made, totals
from tests.support.builders import (
    CONSOLIDATE,
    INVOICING,
    SCHEDULED_INVOICING,
    codes,
    condition,
    line,
    order,
    orders,
    pick,
)
from tests.support.clock import set_clock

DELIVER = {
    "key": "deliver",
    "sourceKind": "SalesOrder",
    "targetKind": "DeliveryNote",
    "pendingQuantityField": "pendingDeliveryQuantity",
    "actionName": "invoice",
}
BILL = DELIVER | {"key": "bill", "sourceKind": "DeliveryNote", "targetKind": "Invoice"}


async def refusal(api, mutation, **given):
    (error,) = (await api.call(mutation, input=given)).errors
    return error.message


@pytest.mark.parametrize("quantities", [(8, 3), (3, 8), (None, 3)])
async def test_the_smallest_pick_of_a_line_wins_in_background_staging(api, site, quantities):
    await api.define(syncStagingLimit=0)
    (saved,) = await api.stocked(order("SO-1"))

    for part, quantity in enumerate(quantities, 1):
        batch = await api.submit(
            lines=[pick(saved.lines.nodes[0], quantity)], key="k", part=part, totalParts=2
        )
    await site.work()

    assert (await api.batch(batch)).processedQuantity == 3


async def test_every_picked_record_gets_a_result_whatever_befalls_it_before_staging(api, site):
    await api.define(syncStagingLimit=0)
    moved, deleted, cut, sound = await api.stocked(*orders(4, lines=2))
    batch = await api.submit([moved, deleted, sound], lines=[pick(cut.lines.nodes[1])])
    await api.save(order("SO-1", branch="SOUTH"), order("SO-3"))
    await api.do("deleteDocument", documentId=deleted.id)

    await site.work()

    failed = {each.sourceDocumentNumber: each.reason for each in await api.lines(batch) if each.errorMessage}
    assert failed == dict.fromkeys(["SO-1", "SO-2", "SO-3"], "NOT_FOUND")
    assert (await api.batch(batch)).status == "COMPLETED_WITH_ERRORS"
    assert counts(await after(api, "retryFailedLines", batch)) == {"succeeded": 2, "failed": 3}


@pytest.mark.parametrize(
    ("preset", "cron", "fired_at", "expected"),
    [
        ("LAST_MONTH", "0 0 1 * *", "2026-03-31T22:00:01Z", ["03-01", "03-31"]),  # midnight in Berlin
        ("THIS_MONTH", "0 18 L * *", "2026-04-01T09:00:00Z", ["03-01", "03-31"]),  # fired late
        ("YESTERDAY", "0 6 * * *", "2026-04-02T09:00:00Z", ["03-31", "04-01"]),  # two ticks in one run
    ],
)
async def test_a_schedule_resolves_its_preset_at_each_run(
    api, site, monkeypatch, preset, cron, fired_at, expected
):
    days = ["02-28", "03-01", "03-31", "04-01", "04-02"]
    await api.stocked(*(order(day, date=f"2026-{day}") for day in days))
    with monkeypatch.context() as saving:
        set_clock(saving, "2026-03-31T12:00:00Z")
        given = {"key": "s", "conversion": SCHEDULED_INVOICING, "cron": cron, "timeZone": "Europe/Berlin"}
        await api.do("saveSchedule", input=given | {"filter": {"datePreset": preset}})

    set_clock(monkeypatch, fired_at)
    await fire_due_schedules(site.db, "worker")
    await site.work()

    (batch,) = (await api.call("batches", "nodes { id }")).nodes
    assert [each.sourceDocumentNumber for each in await api.lines(batch)] == expected


@pytest.mark.parametrize(
    "dated",
    [
        {"dateFrom": "2026-01-01"},
        {"dateTo": "2026-01-01"},
        {"where": [condition("date", "AT_MOST", "2026-01-01")]},
    ],
)
async def test_a_schedule_refuses_fixed_dates(api, dated):
    given = {"key": "s", "conversion": SCHEDULED_INVOICING, "cron": "0 6 * * *", "filter": dated}

    assert "fixed dates" in await refusal(api, "saveSchedule", **given)


async def switch_direct_invoicing(api, *, active):
    for key in (INVOICING, SCHEDULED_INVOICING):
        await api.define(key, active=active)


async def test_a_second_route_to_a_target_is_refused_from_either_side(api):
    await api.define(**DELIVER)

    message = await refusal(api, "saveConversion", **BILL)
    assert INVOICING in message
    assert SCHEDULED_INVOICING in message

    await switch_direct_invoicing(api, active=False)
    await api.define(**BILL)
    assert "Switch off deliver" in await refusal(api, "saveConversion", key=INVOICING, active=True)


async def test_routes_that_share_their_quantity_may_both_be_open(api):
    saved = await api.stocked(order("SO-1"))
    await api.define(**DELIVER | {"pendingQuantityField": "pendingInvoiceQuantity"})
    await api.define(**BILL)

    await api.convert(saved, conversion="deliver")
    await api.convert(allMatching={})
    await api.convert(conversion="bill", allMatching={})

    assert len(await api.documents()) == 1


async def test_a_new_route_does_not_bill_again_what_the_old_one_has(api):
    synced = line(convertedElsewhere=[{"pendingQuantityField": "pendingInvoiceQuantity", "quantity": "3"}])
    billed, _ = await api.stocked(order("SO-1"), order("SO-2", synced))
    await api.convert([billed])
    await switch_direct_invoicing(api, active=False)
    await api.define(**DELIVER)
    await api.define(**BILL)

    await api.convert(conversion="deliver", allMatching={})
    await api.convert(conversion="bill", allMatching={})

    assert [each.netAmount for each in await api.documents()] == [20, 14]


async def test_what_was_delivered_on_a_closed_route_is_billed_once(api):
    await switch_direct_invoicing(api, active=False)
    await api.define(**DELIVER)
    await api.define(**BILL)
    await api.convert(await api.stocked(order("SO-1")), conversion="deliver")
    await api.define("deliver", active=False)
    await switch_direct_invoicing(api, active=True)

    await api.submit(conversion="bill", allMatching={})
    await api.convert(allMatching={})

    assert len(await api.documents()) == 1


async def test_what_is_billed_again_can_be_credited_again_beside_a_closed_route(api):
    await switch_direct_invoicing(api, active=False)
    await api.define(**DELIVER)
    await api.define(**BILL)
    await api.convert(await api.stocked(order("SO-1")), conversion="deliver")

    for _ in range(2):
        await api.convert(conversion="bill", allMatching={})
        await credit(api, (await made(api))[-1], rebill=True)

    assert await totals(api) == await totals(api, "CreditNote") == [20, 20]


async def test_a_charge_is_not_billed_again_after_a_change_of_route(api):
    (saved,) = await api.stocked(order("SO-1", line(2, price=300), adjustments=[charge(10)]))
    await api.convert(lines=[pick(saved.lines.nodes[0], 1)])
    await switch_direct_invoicing(api, active=False)
    await api.define(**DELIVER | {"actionName": "copy"})
    await api.define(**BILL)
    await api.convert([saved], conversion="deliver")

    batch = await api.convert(conversion="bill", allMatching={})

    assert [each.reason for each in await api.lines(batch)] == ["ALREADY_CONVERTED"]
    await api.define("deliver", active=False)
    await switch_direct_invoicing(api, active=True)
    await api.convert([saved])
    assert [each.netAmount for each in await api.documents()] == [310, 300]


@pytest.mark.parametrize(("lines_delivered", "nets"), [(1, [300, 300]), (2, [0, 600])])
async def test_a_discount_line_is_given_once_over_both_routes(api, lines_delivered, nets):
    (saved,) = await api.stocked(order("SO-1", line(3, price=300), line(1, "OFF", -300)))
    await switch_direct_invoicing(api, active=False)
    await api.define(**DELIVER | {"actionName": "copy"})
    await api.define(**BILL)
    picks = [pick(each, 1) for each in saved.lines.nodes[:lines_delivered]]
    await api.convert(conversion="deliver", lines=picks)
    await api.convert(conversion="bill", allMatching={})
    await api.define("deliver", active=False)
    await switch_direct_invoicing(api, active=True)

    await api.convert([saved])

    assert [each.netAmount for each in await api.documents()] == nets


@pytest.mark.parametrize(
    "slip",
    [
        condition("company", "NOT_IN", "acme"),
        condition("account", "NOT_IN", "14688"),
        condition("attributes.dispute", "NOT_IN", "yes"),
        condition("attributes.disputed", "IS_EMPTY"),
    ],
)
async def test_an_exclusion_that_misses_by_its_spelling_is_refused(api, slip):
    await api.stocked(order("SO-1", account="14688.0", attributes={"dispute": "Yes"}))

    assert "SO-1" in (await api.try_submit(allMatching={"where": [slip]})).errors[0].message


async def test_a_waiting_pick_does_not_pass_to_another_item(api, site):
    await api.define(syncStagingLimit=0)
    batch = await api.submit(lines=[pick((await api.stocked(order("SO-1")))[0].lines.nodes[0], 3)])
    await api.stocked(order("SO-1", line(item="GOLD", price=900)))

    await site.work()

    assert await outcomes(api, batch) == [("FAILED", "NOT_FOUND")]


async def test_a_deleted_order_is_not_brought_back_by_the_same_undated_save(api):
    (saved,) = await api.save(order("SO-1"))
    await api.do("deleteDocument", documentId=saved.id)

    assert [await ignored(api, order("SO-1")), await ignored(api, order("SO-1", line(4)))] == [
        ["SAVE_IGNORED"],
        [],
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"actionName": "copy"}, "takes no stock"),
        ({"actionName": "receive"}, "takes no stock"),
        ({"actionName": "invoise"}, "no action invoise"),
        ({"key": "other", "sourceKind": "SalesOrder", "targetKind": "invoice"}, "only in case"),
    ],
)
async def test_a_definition_that_would_not_do_what_it_says_is_refused(api, changes, cause):
    assert cause in await refusal(api, "saveConversion", **{"key": INVOICING} | changes)


async def test_a_misspelt_attribute_is_refused_wherever_a_condition_is_given(api):
    await api.stocked(order("SO-1", attributes={"dispute": "yes"}), order("SO-2"))
    undisputed = [condition("attributes.Dispute", "IS_EMPTY")]
    schedule = {"key": "s", "conversion": SCHEDULED_INVOICING, "cron": "0 6 * * *"}

    messages = [
        (await api.try_submit(allMatching={"where": undisputed})).errors[0].message,
        (
            await api.error_of(
                "sourceDocuments", "totalCount", conversion=INVOICING, filter={"where": undisputed}
            )
        )[1],
        await refusal(api, "saveConversion", key=INVOICING, criteria=undisputed),
        await refusal(api, "saveSchedule", **schedule, filter={"where": undisputed}),
    ]

    assert all('"dispute"' in message for message in messages)


async def test_a_criterion_is_checked_against_documents_that_arrive_after_it(api):
    await api.define(criteria=[condition("attributes.dispute", "IS_EMPTY")])
    saved = await api.stocked(
        order("SO-1", attributes={"dispute": "yes"}), order("SO-2", attributes={"Dispute": "yes"})
    )

    assert '"Dispute"' in (await api.try_submit(saved)).errors[0].message

    await api.save(order("SO-2"))
    assert counts(await api.convert(saved)) == {"succeeded": 1}


@pytest.mark.parametrize(
    ("wanted", "near"),
    [
        ({"numbers": ["SO-0042", "so-0043"]}, "SO-0043"),
        ({"numbers": ["42"]}, "SO-0042"),
        ({"numbers": ["SO-77"]}, None),
        ({"company": "acme"}, "ACME"),
        ({"branch": "North"}, "NORTH"),
    ],
)
async def test_a_number_or_place_that_names_nothing_is_refused_with_its_near_match(api, wanted, near):
    await api.stocked(order("SO-0042"), order("SO-0043"))

    (error,) = (await api.try_submit(allMatching=wanted)).errors

    assert error.message.partition("Did you mean ")[2] == (f'"{near}"?' if near else "")


async def test_a_company_or_branch_that_differs_only_in_case_is_refused(api):
    together = await api.call("saveDocuments", documents=[order("A", company="UK"), order("B", company="uk")])
    await api.save(order("SO-1", company="ÅB"))
    level = {"company": "ÅB", "branch": "north", "item": "TEA", "onHand": "1"}

    later = [
        await api.call("saveDocuments", documents=[order("SO-2", company="åb")]),
        await api.call("saveDocuments", documents=[order("SO-2", company="ÅB", branch="NORTH ")]),
        await api.call("setStock", levels=[level]),
        await api.call("saveCompany", input={"code": "Åb"}),
        await api.call("saveSeries", input={"company": "Åb", "kind": "Invoice", "width": 3}),
    ]

    assert all("only in case" in each.errors[0].message for each in [together, *later])
    assert await api.call("companies", "code branches") == [{"code": "ÅB", "branches": ["NORTH"]}]


async def ignored(api, document):
    return codes((await api.do("saveDocuments", "ignored { code }", documents=[document])).ignored)


async def test_a_deleted_order_comes_back_only_as_a_newer_version(api):
    versions = [order("SO-1", sourceUpdatedAt=f"2026-03-02T1{hour}:00:00Z") for hour in range(3)]
    (saved,) = await api.save(versions[1])
    assert await ignored(api, versions[0]) == ["SAVE_IGNORED"]
    await api.do("deleteDocument", documentId=saved.id)

    assert [await ignored(api, version) for version in versions[:2]] == [["SAVE_IGNORED"]] * 2
    assert await api.documents("SalesOrder") == []
    assert (await ignored(api, versions[2]), len(await api.documents("SalesOrder"))) == ([], 1)


async def test_only_a_release_lifts_a_hold_but_a_save_lifts_its_own(api):
    confirmed = [order(number, status="CONFIRMED") for number in ("HERE", "THERE")]
    here, _ = await api.save(confirmed[0], order("THERE", status="ON_HOLD"))
    await api.do("holdDocuments", documentIds=[here.id])
    await api.save(order("HERE", status="DRAFT"))

    assert [await ignored(api, each) for each in confirmed] == [["SAVE_IGNORED"], []]
    assert [each.status for each in await api.documents("SalesOrder")] == ["ON_HOLD", "CONFIRMED"]

    await api.do("holdDocuments", documentIds=[here.id], onHold=False)
    assert (await api.save(confirmed[0]))[0].status == "CONFIRMED"


async def test_an_import_names_the_saves_that_it_ignored(api, site):
    (saved,) = await api.save(order("SO-1"))
    await api.do("holdDocuments", documentIds=[saved.id])
    file = "number,company,branch,date,currency,status,item,quantity,unitPrice\n"
    file += "SO-1,ACME,NORTH,2026-03-02,GBP,CONFIRMED,TEA,10,2\n"

    report = (await site.http.post("/imports/documents", content=file, headers=api.headers)).json()

    assert [(each["row"], each["column"], each["code"]) for each in report["ignored"]] == [
        (2, "status", "SAVE_IGNORED")
    ]


async def test_a_repeated_void_does_not_hold_a_released_order_again(api):
    (saved,) = await api.stocked(order("SO-1"))
    await api.convert([saved])
    voiding = {"documentIds": [(await api.documents())[0].id], "holdSources": True}
    await api.do("voidDocuments", **voiding)
    await api.do("holdDocuments", documentIds=[saved.id], onHold=False)

    await api.do("voidDocuments", **voiding)

    assert (await api.documents("SalesOrder"))[0].status == "CONFIRMED"


def two_accounts():
    return [order(f"SO-{n}", account=account) for n, account in enumerate("AABB", 1)]


async def test_a_retry_consolidates_by_the_accounts_as_they_are_now(api, site):
    await api.define(chunkSize=1)
    batch = await api.convert(await api.save(*two_accounts()), options=CONSOLIDATE)
    await api.stocked(order("SO-1", account="B"))

    await after(api, "retryFailedLines", batch)
    await site.work()

    assert [(each.account, each.netAmount) for each in await api.documents()] == [("B", 60), ("A", 20)]


async def test_a_batch_goes_on_consolidating_when_bulk_execution_is_switched_off(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1)
    await api.submit(await api.stocked(*two_accounts()), options=CONSOLIDATE)
    await site.turn()

    await api.define(bulkExecution=False)
    await site.work()

    assert [each.account for each in await api.documents()] == ["A", "B"]


async def test_a_cursor_from_a_time_that_a_restore_lost_is_refused(api, site):
    async def read(after):
        return await api.raw(
            "query($after: String) { documentChanges(after: $after) { cursor } }", after=after
        )

    await api.save(order("KEPT"))
    kept = (await read(None)).data.documentChanges.cursor
    await api.save(order("LOST"))
    lost = (await read(kept)).data.documentChanges.cursor
    await site.sql("with e as (delete from events where position > 1) update event_heads set position = 1")
    for number in ("NEW-1", "NEW-2"):
        await api.save(order(number))

    assert "from the start" in (await read(lost)).errors[0].message
    assert "errors" not in await read(kept)


async def test_documents_keep_their_maker_and_batch_number_when_the_batch_is_deleted(api, site):
    batch = await (await site.user(api)).convert(await api.stocked(order("SO-1", line())))

    await api.do("deleteBatch", batchId=batch.id)

    (invoice,) = (
        await api.call("documents", "nodes { batchNumber createdBy { name } }", kind="Invoice")
    ).nodes
    assert (invoice.batchNumber, invoice.createdBy.name) == (batch.number, "clerk")


async def test_the_event_of_a_finished_batch_counts_its_short_lines(api, site):
    await api.stock(TEA=4)
    batch = await api.convert(await api.save(order("SO-1")))

    (event,) = await site.sql("select data from events where type = 'BATCH_FINISHED'")
    assert (event["data"]["shortLines"], await outcomes(api, batch)) == (
        1,
        [("SUCCEEDED", "PARTLY_CONVERTED")],
    )
