"""Ways to someone else's data that take more than one call."""

import asyncio

from tests.access.asking import text_of
from tests.schedules.steps import save_schedule
from tests.support.builders import (
    BRANCH,
    INVOICING,
    ONLY_NORTH,
    ONLY_SOUTH,
    RECEIVING,
    SCHEDULED_INVOICING,
    codes,
    line,
    order,
    pick,
    schedule_input,
)


async def test_a_stream_of_changes_carries_only_what_is_in_scope(site, api):
    stranger = await site.tenant("other")
    clerk = await site.user(api, scopes=ONLY_NORTH, conversions=[INVOICING])
    first, last, south, far, purchase = await api.stocked(
        order("SO-1"),
        order("SO-2"),
        order("SO-3", branch="SOUTH"),
        order("SO-4", company="RIVAL"),
        order("PO-1", kind="PurchaseOrder"),
    )
    await api.submit([first], label="ours")
    async with (
        api.subscribe("batchesChanged", "label") as everything,
        clerk.subscribe("batchesChanged", "label") as own,
    ):
        assert (await anext(own)).label == "ours"
        await stranger.convert(await stranger.stocked(order("SO-1")), label="theirs")
        await api.convert([purchase], conversion=RECEIVING, label="theirs")
        for record in (south, far):
            await api.convert([record], label="theirs")
        await everything.until(lambda batch: batch.label == "theirs")
        await api.submit([last], label="last")
        assert (await own.until(lambda batch: batch.label != "ours")).label == "last"


async def test_subscribers_to_one_batch_each_get_the_answer_for_their_own_rights(site, api):
    """Equal subscriptions share one execution, which must not cross rights."""
    (source,) = await api.stocked(order("SO-1"))
    await api.convert(lines=[pick(source.lines.nodes[0], 1)], conversion=SCHEDULED_INVOICING, label="earlier")
    batch = await api.submit([source])
    selection = """canCancel
        lines(first: 1) { nodes { sourceLine { targetLines { document { batch { label } } } } } }"""

    async def seen_by(client):
        async with client.subscribe("batchProgress", selection, id=batch.id) as stream:
            state = await anext(stream)
        return state.canCancel, state.lines.nodes[0].sourceLine.targetLines[0].document.batch

    viewer, limited = await site.user(api, "VIEWER"), await site.user(api, conversions=[INVOICING])
    earlier = {"label": "earlier"}
    seen = await asyncio.gather(*map(seen_by, (api, viewer, limited)))
    assert seen == [(True, earlier), (False, earlier), (True, None)]


async def test_open_streams_end_when_their_key_is_revoked(site, api):
    batch = await api.submit(await api.stocked(order("SO-1")))
    clerk = await site.user(api)
    async with (
        clerk.subscribe("batchProgress", "id", id=batch.id) as progress,
        clerk.subscribe("batchesChanged", "id") as changes,
    ):
        assert [(await anext(stream)).id for stream in (progress, changes)] == [batch.id] * 2
        await api.do("revokeApiKey", apiKeyId=clerk.key_id)
        for stream in (progress, changes):
            assert [state async for state in stream if state.id != batch.id] == []
            assert stream.error.extensions.code == "UNAUTHENTICATED"


async def test_a_select_all_takes_and_counts_only_what_is_in_scope(site, api):
    own, *others = await api.stocked(
        order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", company="RIVAL")
    )
    stranger = await site.tenant("other")
    (foreign,) = await stranger.stocked(order("SO-1"))
    receipt = (await (await site.user(api, scopes=ONLY_NORTH)).try_submit(allMatching={})).receipt
    assert (receipt.recordsSubmitted, [batch.branch for batch in receipt.batches]) == (1, [BRANCH])
    await site.work()
    left = [(await api.quantities(each))[0].available for each in (own, *others)]
    assert [*left, (await stranger.quantities(foreign))[0].available] == [0, 10, 10, 10]


async def test_a_key_limited_to_nothing_sees_nothing(site, api):
    await api.submit(await api.stocked(order("SO-1")))
    nowhere, no_work = await site.user(api, scopes=[]), await site.user(api, conversions=[])
    assert (await nowhere.documents("SalesOrder"), await nowhere.call("companies", "code")) == ([], [])
    assert await no_work.call("conversions", "key") == []
    for client in (nowhere, no_work):
        assert (await client.call("batches", "totalCount")).totalCount == 0


async def test_saving_over_an_out_of_scope_number_is_forbidden_and_tells_no_more(site, api):
    (theirs,) = await api.save(order("SO-1", branch="SOUTH", account="classified"))
    clerk = await site.user(api, scopes=ONLY_NORTH)
    payload = await clerk.call("saveDocuments", "documents { id }", documents=[order("SO-1")])
    assert (codes(payload.errors), payload.documents, payload.errors[0].documentId) == (
        ["FORBIDDEN"],
        [],
        None,
    )
    assert "south" not in text_of(payload)
    assert await api.documents("SalesOrder") == [theirs]


async def test_an_out_of_scope_schedule_cannot_be_taken_over(site, api):
    await save_schedule(api, filter=ONLY_SOUTH[0])
    clerk = await site.user(api, scopes=ONLY_NORTH)
    payload = await clerk.call("saveSchedule", "schedule { key }", input=schedule_input(filter=ONLY_NORTH[0]))
    assert (codes(payload.errors), payload.schedule) == (["FORBIDDEN"], None)
    assert (await api.call("schedule", "filter { branch }", key="nightly")).filter.branch == "SOUTH"


async def test_naming_an_out_of_scope_company_does_not_reveal_its_time_zone(site, api):
    await api.do("saveCompany", input={"code": "RIVAL", "timeZone": "Pacific/Kiritimati"})
    clerk = await site.user(api, scopes=ONLY_NORTH)
    answers = []
    for company in ("RIVAL", "NOBODY"):
        given = schedule_input(company, filter={"company": company})
        saved = await clerk.call("saveSchedule", "schedule { timeZone }", input=given)
        answers.append((saved.schedule, codes(saved.errors)))
    assert answers[0] == answers[1]


async def test_a_submission_key_replays_nothing_to_another_user_or_outside_the_present_scope(site, api):
    records = await api.stocked(
        order("SO-1", line(), branch="SOUTH"), order("classified", branch="SOUTH", status="ON_HOLD")
    )
    south, north = [await site.user(api, scopes=scopes) for scopes in (ONLY_SOUTH, ONLY_NORTH)]
    first = (await south.try_submit(records, key="same")).receipt
    assert "classified" in text_of(first.rejectedRecords)

    other_user = await site.user(api, name="other", scopes=ONLY_NORTH)
    assert codes((await other_user.try_submit(records, key="same")).errors) == ["NOT_FOUND"] * 2
    replay = await north.try_submit(records, key="same")
    assert "classified" not in text_of(replay)
    assert first.batches[0].number.lower() not in text_of(replay)


async def test_a_later_part_cannot_start_a_batch_outside_its_keys_scope(site, api):
    theirs, ours = await api.stocked(order("SO-1", branch="SOUTH"), order("SO-2"))
    south, north = [await site.user(api, scopes=scopes) for scopes in (ONLY_SOUTH, ONLY_NORTH)]
    draft = await south.submit([theirs], key="parts", part=1, totalParts=2)
    answer = await north.try_submit([ours], key="parts", part=2, totalParts=2)
    assert codes(answer.errors) == ["SUBMISSION_KEY_REUSED"]
    assert (await api.batch(draft)).status == "DRAFT"


async def test_an_owner_sees_a_schedule_beyond_their_scope_only_with_the_scopes_that_saved_it(api, site):
    wide, narrow = await site.user(api), await site.user(api, scopes=ONLY_NORTH)
    for client, key in ((wide, "wide"), (narrow, "narrow")):
        await save_schedule(client, key)

    rotated = await site.user(api, scopes=ONLY_NORTH)

    assert (await rotated.call("schedules", "nodes { key }")).nodes == [{"key": "narrow"}]
    assert (await rotated.call("deleteSchedule", key="wide")).errors[0].code == "NOT_FOUND"
