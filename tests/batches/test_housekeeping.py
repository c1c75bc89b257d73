from domain.batches import lease
from domain.unattended.upkeep.reconcile import reconcile_due
from tests.batches.steps import after, count_of, counts, from_now, held, job_runs, pass_time, schedule
from tests.support.builders import INVOICING, SCHEDULED_INVOICING, codes, order, orders, pick
from tests.support.site import eventually


async def make_reconcile_due(site):
    await site.sql("update tenants set reconciled_at = now() - interval '61 minutes'")


async def reconcile(site):
    await make_reconcile_due(site)
    await reconcile_due(site.db, "test-worker")


async def test_a_worker_releases_reservations_that_no_line_owns_once_an_hour(api, site):
    owned, orphaned = await api.stocked(*orders(2))
    await schedule(api, lines=[pick(owned.lines.nodes[0], 4)])
    await after(api, "cancelBatch", await api.submit([orphaned]))
    await site.sql("update pools set held = 10")

    await make_reconcile_due(site)
    site.start_worker()
    await eventually(lambda: job_runs(api, kind="RECONCILE"))
    await reconcile_due(site.db, "another-worker")

    (run,) = await job_runs(api, kind="RECONCILE")
    assert (run.status, "Released 2 reservations" in run.message) == ("SUCCEEDED", True)
    assert await held(api, owned, orphaned) == [4, 0]
    assert await count_of(api, "sourceDocuments", conversion=INVOICING) == 2


async def test_reconcile_restarts_stalled_staging(api, site):
    await api.stocked(order("SO-1"))
    batch = await api.submit(allMatching={})
    await lease.claim(site.db, site.worker)
    await pass_time(site, minutes=20)
    # Its worker renews the lease, and does no more.
    await site.sql("update batches set lease_expires_at = now() + interval '1 hour'")
    assert await site.turn() is None

    await reconcile(site)
    await site.work()

    assert (await api.batch(batch)).status == "COMPLETED"


async def test_reconcile_fails_a_draft_that_has_waited_an_hour_for_a_part(api, site):
    first, second = await api.stocked(*orders(2))
    draft = await api.submit([first], key="k", totalParts=2)

    for minutes, status in ((50, "DRAFT"), (11, "FAILED")):
        await pass_time(site, minutes=minutes)
        await reconcile(site)
        await site.work()
        draft = await api.batch(draft)
        assert draft.status == status

    assert (draft.isFinished, counts(draft), await held(api, first)) == (True, {"failed": 1}, [0])
    assert "part" in draft.errorMessage
    assert codes((await api.try_submit([second], key="k", part=2, totalParts=2)).errors) == ["BATCH_FINISHED"]


async def test_only_a_batch_that_should_be_moving_looks_stuck_after_fifteen_minutes(api, site):
    saved = await api.stocked(*orders(7))
    batches = {"finished": await api.convert(saved[:1]), "abandoned": await api.submit(saved[1:2])}
    await lease.claim(site.db, site.worker)
    batches |= {
        "queued": await api.submit(saved[2:3]),
        "paused": await after(api, "pauseBatch", await api.submit(saved[3:4])),
        "lacks a part": await api.submit(saved[4:5], totalParts=2),
        "scheduled": await api.submit(saved[5:6], conversion=SCHEDULED_INVOICING, runAt=from_now(minutes=10)),
        "staging": await api.submit(allMatching={}),
    }
    due_at_once = {"abandoned", "queued", "staging"}

    for minutes, expected in ((13, set()), (3, due_at_once), (10, due_at_once | {"scheduled"})):
        await pass_time(site, minutes=minutes)
        assert {name for name, batch in batches.items() if (await api.batch(batch)).looksStuck} == expected


async def test_job_runs_are_recorded_filtered_and_pruned(api, site):
    await api.stock(TEA=10)
    _, second = await api.save(*orders(2))
    good = await api.convert(allMatching={"numbers": ["SO-1"]})
    bad = await api.convert([second])

    runs = await job_runs(api)
    assert [(run.kind, run.status, run.subject, run.batch.id) for run in runs] == [
        ("STAGING", "SUCCEEDED", good.number, good.id),
        ("BATCH_ATTEMPT", "SUCCEEDED", good.number, good.id),
        ("BATCH_ATTEMPT", "FAILED", bad.number, bad.id),
    ]
    assert all(run.worker == "test-worker" and run.message and run.finishedAt for run in runs)
    assert await job_runs(api, batchId=good.id) == runs[:2]
    assert await job_runs(api, kind="BATCH_ATTEMPT", status="FAILED") == runs[2:]

    await site.sql("update job_runs set finished_at = now() - interval '31 days' where status = 'SUCCEEDED'")
    await reconcile(site)
    assert [run.subject for run in await job_runs(api)] == [bad.number, "reconcile"]
