"""Who sees, pauses and edits a schedule."""

from tests.activity.steps import summaries
from tests.schedules.steps import save_schedule, tick
from tests.support.builders import (
    BRANCH,
    COMPANY,
    ONLY_NORTH,
    ONLY_SOUTH,
    SCHEDULED_INVOICING,
    codes,
    condition,
    order,
)

NIGHTLY = {"key": "nightly"}
IN_NORTH = [condition("branch", "IN", BRANCH)]


async def seen(api):
    """Whether each may be edited, by its key."""
    return {each.key: each.canEdit for each in (await api.call("schedules", "nodes { key canEdit }")).nodes}


async def test_a_branch_sees_each_schedule_that_takes_only_its_orders(api, site):
    await api.save(
        order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", company="SISTER", branch="WEST")
    )
    north = await site.user(api, scopes=ONLY_NORTH)
    manager = await site.user(api, name="manager", scopes=[{"company": COMPANY}])
    await save_schedule(api, "named", filter={"company": COMPANY, "branch": BRANCH})
    await save_schedule(api, "branch", filter={"branch": BRANCH})
    await save_schedule(api, "condition", filter={"where": IN_NORTH})
    await save_schedule(api, "rule", filterRules=IN_NORTH)
    await save_schedule(manager, "managers", filter={"branch": BRANCH})
    await save_schedule(north, "own")
    await save_schedule(api, "both", filter={"where": [condition("branch", "IN", BRANCH, "SOUTH")]})
    await save_schedule(api, "company", filter={"company": COMPANY})
    await save_schedule(api, "nowhere", filter={"branch": "EAST"})
    await save_schedule(api, "all")

    bounded = {"named": True, "managers": True, "own": True}
    for_now = {"branch": False, "condition": False, "rule": False}
    assert await seen(north) == bounded | for_now
    assert await seen(manager) == bounded | for_now | {"both": False, "company": True}
    assert await seen(await site.user(api, name="south", scopes=ONLY_SOUTH)) == {}
    assert not any((await seen(await site.user(api, "VIEWER", "viewer"))).values())

    await api.save(order("SO-4", company="SISTER"))
    assert await seen(north) == bounded
    await api.define(SCHEDULED_INVOICING, criteria=[condition("company", "IN", COMPANY), *IN_NORTH])
    assert (await seen(north)).keys() == (await seen(api)).keys() - {"nowhere"}


async def test_a_branch_pauses_and_resumes_it_but_cannot_make_it_its_own(api, site):
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"))
    manager = await site.user(api, name="manager")
    north = await site.user(api, scopes=ONLY_NORTH)
    await save_schedule(manager, filter={"branch": BRANCH})

    await north.do("saveSchedule", input=NIGHTLY | {"active": False})
    await tick(api)
    assert await api.documents() == []

    resumed = await north.do("saveSchedule", "schedule { owner { name } }", input=NIGHTLY | {"active": True})
    await tick(api)
    assert (resumed.schedule.owner.name, len(await north.documents())) == ("manager", 1)

    await api.do("revokeApiKey", apiKeyId=manager.key_id)
    for change in ({"label": "Mine"}, {"active": True}):
        assert codes((await north.call("saveSchedule", input=NIGHTLY | change)).errors) == ["FORBIDDEN"]
    assert codes((await north.call("deleteSchedule", **NIGHTLY)).errors) == ["FORBIDDEN"]
    await north.do("saveSchedule", input=NIGHTLY | {"active": False})


async def test_the_entries_of_a_schedule_show_to_those_who_see_it(api, site):
    await api.save(
        order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", company="SISTER", branch="WEST")
    )
    north = await site.user(api, scopes=ONLY_NORTH)
    manager = await site.user(api, name="manager", scopes=[{"company": COMPANY}])
    south = await site.user(api, name="south", scopes=ONLY_SOUTH)
    await save_schedule(api, filter={"branch": BRANCH})
    await save_schedule(api, "both", filterRules=[condition("branch", "IN", BRANCH, "SOUTH")])
    await save_schedule(api, "all")
    await north.do("saveSchedule", input=NIGHTLY | {"active": False})
    await api.do("deleteSchedule", **NIGHTLY)

    async def told(reader):
        found = [each.split() for each in await summaries(reader)]
        return [(words[0], words[2].strip(":,.")) for words in found if words[1] == "schedule"]

    nightly = [(verb, "nightly") for verb in ("Deleted", "Changed", "Created")]
    assert await told(north) == nightly
    assert await told(manager) == [*nightly[:2], ("Created", "both"), nightly[2]]
    assert await told(south) == []


async def test_a_change_to_a_deleted_schedule_says_that_it_is_gone(api):
    change = NIGHTLY | {"label": "Mine"}
    _, of_preview = await api.error_of("previewSchedule", "records", input=change)
    (of_save,) = (await api.call("saveSchedule", input=change)).errors
    assert of_preview == of_save.message
    assert of_preview.startswith("This schedule does not exist")
