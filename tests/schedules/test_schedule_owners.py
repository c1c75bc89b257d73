"""With whose rights a schedule runs, and what becomes of it when a key goes."""

from tests.documents.steps import offered
from tests.schedules.steps import batches, save_schedule, tick
from tests.support.builders import ONLY_NORTH, ONLY_SOUTH, order

NIGHTLY = {"key": "nightly"}


async def owner(api):
    return (await api.call("schedule", "owner { name }", **NIGHTLY)).owner.name


async def test_a_run_has_its_owners_present_rights_and_stops_when_they_are_revoked(api, site):
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", branch="WEST"))
    clerk = await site.user(api, scopes=ONLY_NORTH)
    await save_schedule(clerk)
    await tick(api)
    assert await offered(api) == ["SO-2", "SO-3"]

    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    await site.user(api, "VIEWER")
    assert "may no longer submit" in await tick(api)

    await site.user(api, scopes=ONLY_SOUTH)
    assert "may no longer submit" in await tick(api)

    await api.stocked(order("SO-4"))
    await site.user(api)
    assert await tick(api) is None
    assert await offered(api) == ["SO-2", "SO-3"]
    assert [batch.createdBy.name for batch in await batches(api)] == ["clerk"] * 2


async def test_only_setting_its_filter_can_widen_a_schedule(api, site):
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"))
    clerk = await site.user(api, scopes=ONLY_NORTH)
    await save_schedule(clerk)

    await api.do("saveSchedule", input={"key": "nightly", "label": "Renamed"})
    await tick(api)
    assert await offered(api) == ["SO-2"]
    assert (await clerk.call("schedule", "label", key="nightly")).label == "Renamed"

    await api.do("saveSchedule", input={"key": "nightly", "filter": {}})
    await tick(api)
    assert await offered(api) == []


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
