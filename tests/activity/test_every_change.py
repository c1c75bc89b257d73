"""Every change leaves an entry, and nothing else does. The calls come from the schema and the routes."""

import pytest

from db.core.database import transactional
from db.model.activity import Action
from db.setup import companies
from domain.foundation.access import api_keys
from domain.foundation.activity import topics
from domain.foundation.activity.recording import record
from domain.unattended.upkeep.tenants import issue_admin_key
from tests.access.asking import refusals, send, stored_rows
from tests.access.probes import probes
from tests.access.world import ALLOWS_ITS_WEBHOOK, make_world
from tests.activity.steps import entries, story, summaries
from tests.imports.uploading import upload
from tests.support.builders import INVOICING, order
from tests.support.repository import SCHEMA

# A print is a link to documents that exist, and the feed gives events their positions as it is read.
NO_CHANGE = {"activity", "prints", "events", "event_heads"}
ONLY_READ = {"printDocuments", "printBatchDocuments", "/imports/documents/contents"}
SUBJECTS = "documents", "stock", "accounts", "item-rates", "exchange-rates", "confirmations"
ONLY_READ |= {f"/imports/{subject}/preview" for subject in SUBJECTS}


async def tables_changed_by(site, work):
    before = await stored_rows(site.db)
    result = await work
    return result, {row.split()[0] for row in before ^ await stored_rows(site.db)}


@ALLOWS_ITS_WEBHOOK
async def test_each_mutation_and_route_that_changes_anything_leaves_an_entry(site, api):
    every_probe = probes(await make_world(api, "any"))
    author = await site.user(api, "ADMIN", name="author")
    writes = [probe for probe in every_probe if probe.writes]
    assert {probe.name for probe in writes} >= SCHEMA.mutation_type.fields.keys()

    recorded = set()
    for probe in writes:
        known = await entries(api)
        answer, tables = await tables_changed_by(site, send(author, probe))
        assert refusals(answer) == [], probe
        new = [entry for entry in await entries(api) if entry not in known]
        assert bool(new) == bool(tables - NO_CHANGE), (probe, tables, new)
        assert {entry.user.name for entry in new} <= {"author"}, probe
        recorded |= {probe.name} if new else set()

    # A probe that changed nothing would prove nothing.
    assert recorded == {probe.name for probe in writes} - ONLY_READ


@ALLOWS_ITS_WEBHOOK
async def test_no_read_changes_anything(site, api):
    async def read_all(every_probe):
        for probe in every_probe:
            if not probe.writes:
                await send(api, probe)

    _, tables = await tables_changed_by(site, read_all(probes(await make_world(api, "any"))))

    assert tables <= NO_CHANGE - {"activity"}


async def test_a_use_case_that_does_not_say_what_it_did_is_rolled_back(site, api):
    @transactional
    async def forgetful(tx, caller):
        await tx.run(companies.name_companies(caller.tenant_id, ["UNTOLD"]))

    with pytest.raises(RuntimeError, match="forgetful must say what it did"):
        await forgetful(site.db, await api_keys.authenticate(site.db, api.key))

    assert await api.call("companies", "code") == []


async def test_an_entry_goes_with_its_transaction(site, api):
    @transactional
    async def failing(tx, caller):
        record(tx, caller, Action.TENANT_SAVED, topics.EVERYONE, "Never happened.")
        await tx.write_activity()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await failing(site.db, await api_keys.authenticate(site.db, api.key))

    assert "Never happened." not in await summaries(api)


async def test_refusals_rehearsals_and_repeats_leave_none(site, api):
    sold, waiting, held = await api.stocked(order("SO-1"), order("SO-2"), order("SO-3"))
    await api.convert([sold])
    (invoice,) = await api.documents()
    key_id = (await site.user(api)).key_id
    paused = await api.submit([waiting], key="once")
    repeatable = {
        "voidDocuments": {"documentIds": [invoice.id], "reason": "Twice"},
        "holdDocuments": {"documentIds": [held.id]},
        "pauseBatch": {"batchId": paused.id},
        "saveDocuments": {"documents": [order("SO-4")]},
        "setStock": {"levels": [{"company": "ACME", "branch": "EAST", "item": "TEA", "onHand": "5"}]},
        "saveAccounts": {"accounts": [{"company": "ACME", "code": "A", "name": "Anna"}]},
        "saveItemRates": {"rates": [{"company": "ACME", "item": "TEA", "taxPercent": "7"}]},
        "saveCompany": {"input": {"code": "ACME", "name": "Acme"}},
        "saveTenant": {"input": {"timeZone": "Europe/Paris"}},
        "saveConversion": {"input": {"key": INVOICING, "chunkSize": 7}},
        "saveSeries": {"input": {"pattern": "RUN-{number}"}},
        "revokeApiKey": {"apiKeyId": key_id},
    }
    for name, arguments in repeatable.items():
        await api.do(name, **arguments)
    stock, layout = "company,branch,item,onHand\nACME,EAST,TEA,5\n", ("saveLayout", "Count")
    await upload(api, stock, layout, to="stock", constants=[])
    before = await site.sql("select count(*) from activity")

    for name, arguments in repeatable.items():
        await api.do(name, **arguments)
    assert (await api.try_submit([waiting], key="once")).receipt.replayed
    assert (await api.call("saveDocuments", documents=[order("SO-5"), order("SO-6", currency="?")])).errors
    assert (await upload(api, stock, layout, to="stock", constants=[]))[0] == 200
    stock += "ACME,EAST,GIN,9\n"
    assert (await upload(api, stock, ("dryRun", "true"), to="stock", constants=[]))[0] == 200
    assert (await upload(api, stock + "ACME,EAST,RUM,x\n", to="stock", constants=[]))[0] == 422

    assert await site.sql("select count(*) from activity") == before


async def test_the_operators_commands_name_no_user(site, api):
    await issue_admin_key(site.db, "main")
    second, first = (key.id for key in (await api.call("apiKeys", "nodes { id }")).nodes)

    assert await story(api) == [
        (None, "The server's operator created the tenant main, in the time zone UTC.", None),
        (None, f"The server's operator made key {first} for admin, with the role admin.", None),
        (None, f"The server's operator made key {second} for admin, with the role admin.", None),
    ]


@ALLOWS_ITS_WEBHOOK
async def test_no_entry_holds_a_secret(site, api):
    endpoint = {"url": f"{site.url}/hunter2?token=hunter2", "eventTypes": ["BATCH_FINISHED"]}
    created = await api.do("createWebhook", "secret webhook { id }", input=endpoint)
    hook = {"webhookId": created.webhook.id}
    rotated = await api.do("rotateWebhookSecret", "secret", **hook)
    await api.do("changeWebhook", input={"url": f"{site.url}/hunter2/new"}, **hook)
    await api.do("deleteWebhook", **hook)
    clerk = await site.user(api)

    stored = " ".join(row for row in await stored_rows(site.db) if row.startswith("activity "))

    assert f"Changed webhook {created.webhook.id} at 127.0.0.1: address." in stored
    secrets = [created.secret, rotated.secret, clerk.key, api.key]
    assert [each for each in ("hunter2", *(secret[-20:] for secret in secrets)) if each in stored] == []
