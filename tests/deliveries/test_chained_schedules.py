"""A schedule that runs after each batch of a conversion."""

import asyncio
import datetime as dt

from db.setup import schedules, waiting_runs
from domain.unattended.schedules.fire import _fire, fire_due_schedules
from tests.deliveries.night_steps import BILLING, DELIVERING, billed, deliver, follow
from tests.schedules.steps import fire, runs
from tests.support.builders import ONLY_NORTH, SCHEDULED_INVOICING, codes, condition, line, order
from tests.support.clock import set_clock

TIMING = "cron after cronText nextRuns waitingRuns lastError"


async def schedule(api, key="billing"):
    return await api.call("schedule", TIMING, key=key)


async def refusal(api, **fields):
    (error,) = (await api.call("saveSchedule", input={"key": "billing", **fields})).errors
    return error.path[-1], error.message


async def test_it_takes_once_what_the_batch_made_and_its_filter_matches(api, site):
    await deliver(api, "EARLIER")
    await follow(api, filter={"where": [condition("account", "NOT_IN", "MONTHLY")]})
    await api.save(order("SAVED", kind="DeliveryNote"))
    saved = await api.stocked(order("SO-1"), order("SO-2", account="MONTHLY"))
    batch = await api.convert(saved, conversion=DELIVERING)

    assert await schedule(api) == {
        "cron": "",
        "after": DELIVERING,
        "cronText": f"After each batch of {DELIVERING}",
        "nextRuns": [],
        "waitingRuns": 1,
        "lastError": None,
    }
    await fire(site)
    await fire(site)

    assert await billed(api) == ["SO-1"]
    assert [run.message for run in await runs(api)] == [f"After {batch.number}: Started CVB-000003."]
    assert (await schedule(api)).waitingRuns == 0


async def test_several_workers_fire_each_end_once(api, site):
    await follow(api)
    for number in ("SO-1", "SO-2", "SO-3"):
        await deliver(api, number)
    seen = await site.db.all(waiting_runs.due())

    await asyncio.gather(*(fire_due_schedules(site.db, f"worker-{n}") for n in range(4)))
    await _fire(site.db, seen[0], "late")
    await _fire(site.db, seen[1], "late", error="It came too late.")
    await site.work()

    assert [run.status for run in await runs(api)] == ["SUCCEEDED"] * 3
    assert await billed(api) == ["SO-1", "SO-2", "SO-3"]


async def test_a_batch_ends_while_its_follower_is_locked(api, site):
    await follow(api)
    async with site.db.transaction() as tx:
        await tx.run(schedules.lock((await site.reach()).tenant_id, "billing"))
        assert (await deliver(api, "SO-1")).isFinished
    assert (await schedule(api)).waitingRuns == 1


async def test_a_retry_ends_the_batch_again(api, site):
    await follow(api)
    await api.stock(TEA=10)
    saved = await api.save(order("SO-1"), order("SO-2", line(item="JAM")))
    batch = await api.convert(saved, conversion=DELIVERING)
    await fire(site)
    assert await billed(api) == ["SO-1"]

    await api.stock(JAM=10)
    await api.control("retryFailedLines", batch)
    await site.work()
    await fire(site)

    assert (await billed(api), len(await runs(api))) == (["SO-1", "SO-2"], 2)


async def test_what_a_cancelled_batch_made_goes_on(api, site):
    await follow(api, active=False)
    await api.stock(TEA=10)
    saved = await api.save(order("SO-1"), order("SO-2", line(item="JAM")))
    batch = await api.convert(saved, conversion=DELIVERING)
    await api.control("retryFailedLines", batch)
    assert (await api.control("cancelBatch", batch)).batch.status == "CANCELLED"
    assert (await schedule(api)).waitingRuns == 2

    await follow(api, active=True)
    await fire(site)

    assert await billed(api) == ["SO-1"]


async def test_nothing_is_taken_from_a_batch_that_is_being_voided(api, site):
    await follow(api)
    batch = await deliver(api, "SO-1")
    await api.do("voidBatchDocuments", batchId=batch.id)

    await fire(site)

    assert [run.message for run in await runs(api)] == [f"After {batch.number}: Nothing matched."]
    assert [note.status for note in await api.documents("DeliveryNote")] == ["VOID"]


async def test_a_batch_that_is_deleted_after_its_end_is_still_followed(api, site):
    await follow(api)
    await api.do("deleteBatch", batchId=(await deliver(api, "SO-1")).id)
    unended = await api.submit(await api.stocked(order("SO-2")), conversion=DELIVERING)
    await api.do("deleteBatch", batchId=unended.id)

    await fire(site)

    assert (await billed(api), len(await runs(api))) == (["SO-1"], 1)


async def test_runs_wait_while_it_is_paused(api, site):
    await follow(api)
    await deliver(api, "SO-1")
    (seen,) = await site.db.all(waiting_runs.due())
    await api.do("saveSchedule", input={"key": "billing", "active": False})
    await deliver(api, "SO-2")

    await _fire(site.db, seen, "saw it before the pause")
    await fire(site)
    assert (await billed(api), (await schedule(api)).waitingRuns) == ([], 2)

    await api.do("saveSchedule", input={"key": "billing", "active": True})
    await fire(site)
    assert await billed(api) == ["SO-1", "SO-2"]


async def test_a_failed_run_is_tried_again_once_another_works(api, site):
    await follow(api)
    await deliver(api, "SO-1")
    await api.define(BILLING, active=False)
    await fire(site)
    await fire(site)
    assert [run.status for run in await runs(api)] == ["FAILED"]
    assert "not available" in (await schedule(api)).lastError

    await api.define(BILLING, active=True)
    await deliver(api, "SO-2")
    await fire(site)
    await fire(site)

    assert (await billed(api), (await schedule(api)).lastError) == (["SO-1", "SO-2"], None)


async def test_it_runs_with_its_owners_rights_and_only_after_its_own_branches(api, site):
    clerk = await site.user(api, scopes=ONLY_NORTH)
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"))
    await follow(clerk)
    await api.try_submit(conversion=DELIVERING, allMatching={})
    await site.work()
    await fire(site)
    assert await billed(api, "orderNumber branch") == [("SO-1", "NORTH")]
    assert len(await runs(api)) == 1
    (batch,) = (await api.call("schedule", "lastBatches { owner { name } }", key="billing")).lastBatches
    assert batch.owner.name == "clerk"

    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    await deliver(api, "SO-3")
    await fire(site)
    assert "may no longer submit" in (await schedule(api)).lastError

    await api.do("saveSchedule", input={"key": "billing", "active": True})
    await fire(site)
    assert await billed(api) == ["SO-1", "SO-3"]


async def test_each_branchs_batch_has_its_run_and_no_other_tenants(api, site):
    other = await site.tenant("other")
    await follow(api)
    await deliver(other, "THEIRS")
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"))
    await api.try_submit(conversion=DELIVERING, allMatching={})
    await site.work()

    await fire(site)

    assert (await billed(api), await billed(other), len(await runs(api))) == (["SO-1", "SO-2"], [], 2)


async def test_its_documents_get_the_day_of_the_run_in_the_batchs_company(api, site, monkeypatch):
    await api.do("saveCompany", input={"code": "ACME", "timeZone": "Asia/Tokyo"})
    await follow(api, filter={"datePreset": "TODAY"})
    set_clock(monkeypatch, "2026-03-31 14:50Z")
    await deliver(api, "SO-1")
    set_clock(monkeypatch, "2026-03-31 15:10Z")

    await fire(site)

    assert await billed(api, "sourceDate date") == [("2026-03-31", "2026-04-01")]


async def test_notes_that_are_dated_ahead_are_billed_on_their_day(api, site):
    await follow(api)
    day = str(dt.datetime.now(dt.UTC).date() + dt.timedelta(days=3))
    await deliver(api, "SO-1", options={"documentDate": day})

    await fire(site)

    found = await api.call("schedule", "lastBatches { status runAt documentDate totalLines }", key="billing")
    (batch,) = found.lastBatches
    assert (batch.status, batch.documentDate, batch.totalLines) == ("SCHEDULED", day, 1)
    assert batch.runAt.startswith(f"{day}T00:00:00")


async def test_cron_and_after_replace_each_other(api, site):
    await api.do("saveSchedule", input={"key": "billing", "conversion": BILLING, "cron": "0 0 29 2 *"})
    version = (await api.call("schedule", "version", key="billing")).version
    await api.do("saveSchedule", input={"key": "billing", "after": DELIVERING, "expectedVersion": version})
    await deliver(api, "SO-1")
    await api.do("saveTenant", input={"timeZone": "Europe/Paris"})
    assert [(await schedule(api))[name] for name in ("cron", "nextRuns", "waitingRuns")] == ["", [], 1]
    assert (await refusal(api, label="Stale", expectedVersion=version))[0] == "expectedVersion"
    assert (await refusal(api, after=None))[0] == "cron"
    assert (await refusal(api, after=DELIVERING, cron="0 6 * * *"))[0] == "after"

    await api.do("saveSchedule", input={"key": "billing", "cron": "0 0 29 2 *"})
    assert (await schedule(api)).after is None
    await follow(api)
    await fire(site)
    assert await runs(api) == []


async def test_a_new_schedule_owes_nothing_of_a_deleted_one(api, site):
    await follow(api)
    await deliver(api, "SO-1")
    await api.do("deleteSchedule", key="billing")
    await follow(api)

    await fire(site)

    assert await runs(api) == []


async def test_it_follows_only_a_conversion_in_reach_that_makes_its_sources(api, site):
    clerk = await site.user(api, conversions=[BILLING])
    for client, after in ((api, "no-such"), (clerk, DELIVERING)):
        given = {"key": "billing", "conversion": BILLING, "after": after}
        assert codes((await client.call("saveSchedule", input=given)).errors) == ["CONVERSION_NOT_AVAILABLE"]
    assert await refusal(api, conversion=BILLING, after=SCHEDULED_INVOICING) == (
        "after",
        f"{BILLING} takes DeliveryNote, which {SCHEDULED_INVOICING} does not make.",
    )


async def define_ring(api, *kinds):
    for source, target in zip(kinds, [*kinds[1:], kinds[0]], strict=True):
        await api.define(
            source.lower(),
            type="SCHEDULE",
            sourceKind=source,
            targetKind=target,
            pendingQuantityField="pendingQuantity",
            actionName="copy",
        )


async def test_a_loop_is_refused_and_named(api, site):
    await define_ring(api, "Pick", "Pack", "Load")
    await follow(api, "one", conversion="pack", after="pick")
    await follow(api, "two", conversion="load", after="pack", active=False)
    clerk = await site.user(api, conversions=["pick", "load"])

    for client, after, named in (
        (api, "pick", "pick, then pick"),
        (api, "load", "load, then pick, then pack, then load"),
        (clerk, "load", "load, then pick, then another conversion, then load"),
    ):
        message = f"This would make a loop that never ends: {named}."
        assert await refusal(client, conversion="pick", after=after) == ("after", message)
    await follow(api, "two", conversion="pick", after="load")  # its own earlier link is no part of a loop


async def test_two_saves_cannot_each_make_half_a_loop(api):
    await define_ring(api, "Pick", "Pack")
    halves = [
        {"key": one, "conversion": one, "after": other} for one, other in (("pick", "pack"), ("pack", "pick"))
    ]

    answers = await asyncio.gather(*(api.call("saveSchedule", input=half) for half in halves))

    assert sorted(codes(answer.errors) for answer in answers) == [[], ["INVALID_INPUT"]]
