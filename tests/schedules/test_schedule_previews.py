"""What a schedule would take, who owns it, and what becomes of it when a key goes."""

from tests.documents.steps import fire_now, refusal, save_schedule
from tests.support.builders import COMPANY, SCHEDULED_INVOICING, condition, order

ROUTE = "attributes.route"
NIGHTLY = {"key": "nightly"}


async def preview(client, **changes):
    given = NIGHTLY | {"conversion": SCHEDULED_INVOICING} | changes
    found = await client.call("previewSchedule", "records rules { records withoutValue }", input=given)
    return found.records, [(rule.records, rule.withoutValue) for rule in found.rules]


async def owner(api):
    return (await api.call("schedule", "owner { name }", **NIGHTLY)).owner.name


async def test_a_preview_counts_what_the_run_then_takes(api, site):
    await api.stocked(
        *(order(route or "none", attributes={"route": route}) for route in ("R1", "R2", None)),
        order("later", date="2999-01-01"),
        order("south", branch="SOUTH"),
    )
    clerk = await site.user(api, scopes=[{"company": COMPANY, "branch": "NORTH"}])
    await save_schedule(clerk, filterRules=[condition(ROUTE, "IN", "R1")])

    assert await preview(api) == (2, [(2, 1)])
    assert await preview(api, filter={}) == (3, [(3, 2)])
    assert await preview(api, filter={"where": [condition(ROUTE, "IS_SET")]}) == (1, [(1, 0)])
    assert await preview(api, filter={"datePreset": "TODAY"}, filterRules=[]) == (0, [])
    assert await preview(api, filterRules=[condition("colour", "IS_SET")]) == (None, [(None, None)])
    await fire_now(site)
    (batch,) = (await api.call("schedule", "lastBatches { id totalLines }", **NIGHTLY)).lastBatches
    assert batch.totalLines == 2

    await api.do("deleteBatch", batchId=batch.id)
    assert (await api.call("schedule", "lastBatches { id }", **NIGHTLY)).lastBatches == [None]
    await fire_now(site)
    assert (await api.call("schedule", "lastBatches { id }", **NIGHTLY)).lastBatches == []


async def test_pausing_and_resuming_keep_an_owner_who_may_submit(api, site):
    clerk = await site.user(api)
    await save_schedule(clerk)

    for active in (False, True, True):
        await api.do("saveSchedule", input=NIGHTLY | {"active": active})
        assert await owner(api) == "clerk"

    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    paused = await api.do("saveSchedule", "schedule { ownerMaySubmit }", input=NIGHTLY | {"active": False})
    assert (paused.schedule.ownerMaySubmit, await owner(api)) == (False, "clerk")
    await api.do("saveSchedule", input=NIGHTLY | {"active": True})
    assert await owner(api) == "admin"


async def test_a_save_from_an_older_version_is_refused(api, site):
    await save_schedule(api, expectedVersion="")
    seen = (await api.call("schedule", "version", **NIGHTLY)).version
    await fire_now(site)
    await api.do("saveSchedule", input=NIGHTLY | {"label": "First", "expectedVersion": seen})

    for stale in (seen, ""):
        refused = await refusal(
            api, "saveSchedule", input=NIGHTLY | {"label": "Second", "expectedVersion": stale}
        )
        assert refused.code == "VERSION_CHANGED"
    assert (await api.call("schedule", "label", **NIGHTLY)).label == "First"


async def test_a_revocation_says_which_schedules_stop_and_whether_an_admin_is_left(api, site):
    shown = "isYourKey isLastAdminKey stoppingSchedules { key } continuingSchedules { key }"

    async def revoking(key_id):
        found = await api.call("previewRevocation", shown, apiKeyId=key_id)
        return found and list(found.values())

    (own,) = (await api.call("apiKeys", "nodes { id }")).nodes
    clerk = await site.user(api)
    await save_schedule(clerk)
    assert await revoking(own.id) == [True, True, [], []]
    assert await revoking(clerk.key_id) == [False, False, [NIGHTLY], []]

    await site.user(api, conversions=[])
    assert await revoking(clerk.key_id) == [False, False, [NIGHTLY], []]
    promoted = await site.user(api, "ADMIN")
    assert await revoking(clerk.key_id) == [False, False, [], [NIGHTLY]]
    assert await revoking(promoted.key_id) == [False, False, [], []]

    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    assert await revoking(clerk.key_id) is None
    assert await revoking(promoted.key_id) == [False, False, [NIGHTLY], []]
