"""Companies and branches are named when they come to exist, and can be deleted while unused."""

import asyncio

from db.core import locks
from tests.activity.steps import summaries
from tests.support.builders import BRANCH, COMPANY, codes, order, schedule_input
from tests.support.site import eventually

NORTH = {"company": COMPANY, "branch": BRANCH}


async def places(api):
    return {each.code: each.branches for each in await api.call("companies", "code branches")}


async def test_each_save_names_the_places_that_it_creates(api):
    async def created(mutation, **arguments):
        payload = await api.do(mutation, "newPlaces { company branch }", **arguments)
        return [tuple(each.values()) for each in payload.newPlaces]

    assert await created("saveDocuments", documents=[order("1")]) == [("ACME", None), ("ACME", "NORTH")]
    assert await created("saveDocuments", documents=[order("2")]) == []
    level = {"company": COMPANY, "branch": "NROTH", "item": "TEA", "onHand": "1"}
    assert await created("setStock", levels=[level]) == [("ACME", "NROTH")]
    assert await created("saveAccounts", accounts=[{"company": "AMCE", "code": "A"}]) == [("AMCE", None)]


async def test_stock_and_accounts_go_only_when_that_is_asked(api, site):
    other = await site.tenant("other")
    for client in (api, other):
        for branch in (BRANCH, "SOUTH"):
            await client.stock(branch=branch, TEA=3)
        await client.stock(branch="EMPTY", TEA=0)
        await client.do("saveAccounts", accounts=[{"company": COMPANY, "code": "A"}])
    await api.do("saveSeries", input={"company": COMPANY, "kind": "Invoice", "pattern": "A{number}"})

    await api.do("deleteBranch", company=COMPANY, branch="EMPTY")
    assert (await api.call("deleteBranch", **NORTH)).errors[0].path == ["withContents"]
    await api.do("deleteBranch", **NORTH, withContents=True)
    assert await places(api) == {COMPANY: ["SOUTH"]}
    assert await api.on_hand("TEA", branch="SOUTH") == 3
    assert codes((await api.call("deleteBranch", **NORTH)).errors) == ["NOT_FOUND"]

    assert "has stock and accounts" in (await api.call("deleteCompany", company=COMPANY)).errors[0].message
    await api.do("deleteCompany", company=COMPANY, withContents=True)
    assert "Deleted the company ACME, with its stock and accounts." in await summaries(api)
    assert (await places(api), await api.call("series", "kind")) == ({}, [])
    assert await api.call("stockLevels", "item", company=COMPANY, branch="SOUTH", items=["TEA"]) == []
    assert (await api.call("accounts", "totalCount", company=COMPANY)).totalCount == 0
    assert (await places(other), await other.on_hand("TEA")) == ({COMPANY: ["EMPTY", BRANCH, "SOUTH"]}, 3)


async def test_a_place_in_use_stays(api):
    async def refusals():
        calls = ("deleteBranch", NORTH), ("deleteCompany", {"company": COMPANY})
        payloads = [await api.call(name, **place, withContents=True) for name, place in calls]
        (use,) = {each.errors[0].message.partition("since it has ")[2] for each in payloads}
        return use

    (saved,) = await api.save(order("SO-1"))
    await api.do("saveSchedule", input=schedule_input(filter=NORTH))
    batch = await api.convert([saved])
    assert await refusals() == 'the document "SO-1".'
    await api.do("deleteDocument", documentId=saved.id)
    assert await refusals() == f'the batch "{batch.number}".'
    await api.do("deleteBatch", batchId=batch.id)
    await api.site.work()
    assert await refusals() == 'the schedule "nightly".'
    await api.do("deleteSchedule", key="nightly")
    await api.do("deleteCompany", company=COMPANY)


async def test_a_deletion_waits_for_a_save_under_way_and_then_sees_it(api, site):
    async def waiting(count):
        return len(await site.sql("select from pg_locks where not granted")) >= count

    await api.stock(TEA=0)
    tenant_id = (await site.reach()).tenant_id
    async with site.db.transaction() as blocker:
        await blocker.all(locks.new_places(tenant_id, ["beta"]))
        saving = asyncio.create_task(api.save(order("1"), order("2", company="BETA")))
        await eventually(lambda: waiting(1))
        deleting = asyncio.create_task(api.call("deleteBranch", **NORTH))
        await eventually(lambda: waiting(2))

    assert len(await saving) == 2
    assert 'the document "1"' in (await deleting).errors[0].message
    assert (await places(api))[COMPANY] == [BRANCH]
