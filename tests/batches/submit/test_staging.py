import pytest

from domain.batches import lease
from domain.batches.submit import staging
from tests.batches.steps import (
    after,
    count_of,
    counts,
    job_runs,
    pass_time,
    running_order,
    save_many,
    schedule,
)
from tests.invoicing.steps import set_company
from tests.support.builders import INVOICING, ONLY_NORTH, ONLY_SOUTH, condition, line, order, orders, pick
from tests.support.clock import set_clock


async def first_slice_of(api, site, documents):
    await save_many(api, documents)
    batch = await api.submit(allMatching={})
    while not batch.totalLines:
        assert await site.turn()
        batch = await api.batch(batch)
    return batch


async def half_staged(api, site):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(staging, "RECORDS_IN_SLICE", 50)
        batch = await first_slice_of(api, site, orders(52))
    assert (batch.status, batch.totalLines) == ("DRAFT", 50)
    return batch


async def test_select_all_answers_with_a_numbered_draft_for_each_place_with_a_match(api, site):
    route = {"attributes": {"route": "R1"}}
    *_, excluded = await api.stocked(
        order("SO-1", **route),
        order("SO-2", date="2026-01-01", **route),
        order("SO-3", branch="SOUTH", **route),
        order("SO-4", branch="WEST"),
        order("SO-5", **route),
    )

    wanted = {"where": [condition("attributes.route", "IN", "R1")]}
    receipt = (await api.try_submit(allMatching=wanted, excludeDocumentIds=[excluded.id])).receipt

    assert (receipt.stagingInBackground, receipt.recordsSubmitted) == (True, 3)
    assert [(batch.number, batch.status, batch.branch) for batch in receipt.batches] == [
        ("CVB-000001", "DRAFT", "NORTH"),
        ("CVB-000002", "DRAFT", "SOUTH"),
    ]
    await site.work()
    assert [await running_order(api, batch) for batch in receipt.batches] == [
        [("SO-2", 1), ("SO-1", 1)],
        [("SO-3", 1)],
    ]


async def test_staging_leaves_out_what_is_newer_or_no_longer_available(api, site):
    taken, partly, _, deleted = await api.stocked(*orders(4, lines=2))
    batch = await api.submit(allMatching={})

    await schedule(api, [taken], lines=[pick(partly.lines.nodes[0]), pick(partly.lines.nodes[1], 3)])
    await api.save(order("SO-3", line(), line(), status="ON_HOLD"), order("NEW", date="2020-01-01"))
    await api.do("deleteDocument", documentId=deleted.id)
    await site.work()

    assert await running_order(api, batch) == [("SO-2", 2)]
    assert (await api.batch(batch)).processedQuantity == 7


async def test_a_slice_is_whole_records_up_to_ten_thousand_lines(api, site):
    batch = await first_slice_of(api, site, orders(2, lines=5_001))

    assert (batch.status, batch.totalLines) == ("DRAFT", 5_001)


async def test_staging_goes_on_after_a_crash_however_late(api, site):
    batch = await half_staged(api, site)
    assert await lease.claim(site.db, site.worker)  # and is never heard of again
    assert await site.turn() is None

    await pass_time(site, days=40)
    await site.work()

    batch = await api.batch(batch)
    assert (batch.status, counts(batch), batch.attemptCount) == ("COMPLETED", {"succeeded": 52}, 1)
    assert [run.kind for run in await job_runs(api)] == ["STAGING", "BATCH_ATTEMPT"]


async def test_staging_that_fails_ends_the_batch_and_releases_what_was_staged(api, site):
    batch = await half_staged(api, site)

    await api.define(active=False)
    await site.work()
    await api.define(active=True)

    batch = await api.batch(batch)
    assert (batch.status, batch.isFinished, counts(batch)) == ("FAILED", True, {"failed": 50})
    assert "Staging failed" in batch.errorMessage
    assert await count_of(api, "heldQuantities", conversion=INVOICING) == 0
    assert [(run.kind, run.status) for run in await job_runs(api)] == [("STAGING", "FAILED")]


async def test_cancel_during_staging_releases_what_was_staged_and_stages_no_more(api, site):
    batch = await after(api, "cancelBatch", await half_staged(api, site))

    assert (batch.status, counts(batch), await site.turn()) == ("CANCELLED", {"cancelled": 50}, None)
    assert await count_of(api, "sourceDocuments", conversion=INVOICING) == 52


async def test_no_match_gives_one_empty_completed_batch_that_its_creator_sees(api, site):
    await api.stocked(order("SO-1", branch="SOUTH"))
    clerk, colleague = [await site.user(api, name=name, scopes=ONLY_NORTH) for name in ("clerk", "colleague")]

    for wanted, is_shared in (({}, False), (ONLY_SOUTH[0], False), (ONLY_NORTH[0], True)):
        batch = await clerk.submit(allMatching=wanted)

        assert (batch.status, batch.isFinished, batch.totalLines) == ("COMPLETED", True, 0)
        assert "No record" in batch.errorMessage
        assert (batch.company, batch.branch) == (wanted.get("company"), wanted.get("branch"))
        assert bool(await colleague.batch(batch)) is is_shared


async def test_a_select_all_whose_matches_are_gone_by_staging_completes_empty(api):
    saved = await api.stocked(order("SO-1"))
    batch = await api.submit(allMatching={})

    await api.convert(saved)

    batch = await api.batch(batch)
    assert (batch.status, batch.totalLines, "No record" in batch.errorMessage) == ("COMPLETED", 0, True)


async def test_a_date_preset_is_resolved_once_in_the_companys_time_zone(api, site, monkeypatch):
    set_clock(monkeypatch, "2026-03-02T11:00Z")
    await api.stocked(*(order(f"MARCH-{day}", date=f"2026-03-0{day}") for day in (1, 2, 3)))
    await set_company(api, timeZone="Etc/GMT-14")
    batch = await api.submit(allMatching={"datePreset": "TODAY"})

    await set_company(api, timeZone="Etc/GMT+12")  # two days earlier
    await site.work()

    assert await running_order(api, batch) == [("MARCH-3", 1)]
    assert (await api.documents())[0].date == "2026-03-03"
