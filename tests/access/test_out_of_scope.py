"""What is out of scope looks exactly like what does not exist.

An outsider sends every probe at someone else's world. That world is then erased from the database, and the
outsider sends the same probes again. The answers must be the same.
"""

from dataclasses import dataclass

import pytest

from db.tables import metadata
from tests.access.asking import refusals, send, stored_rows, text_of
from tests.access.probes import probes
from tests.access.world import ALLOWS_ITS_WEBHOOK, World, make_world
from tests.support.builders import BRANCH, COMPANY, PRINTING, SCHEDULED_INVOICING
from tests.support.client import Client

SECRET = "confidential"
SECRET_TEXTS = {"document_text": SECRET, "work_text": SECRET}

# A key that is limited by conversion may change stock, and any document of a kind that it converts.
DOCUMENT_WRITES = {"saveDocuments", "saveAccounts", "setStock", "holdDocuments", "deleteDocument"}
DOCUMENT_WRITES |= {"cancelDocuments", "/imports/documents", "/imports/stock", "/imports/accounts"}
DOCUMENT_WRITES |= {"saveItemRates", "saveExchangeRates", "/imports/item-rates", "/imports/exchange-rates"}
DOCUMENT_WRITES |= {"reopenDocuments", "enterDocument", "dismissBilledDifferences"}
DOCUMENT_WRITES |= {"dropLines", "restoreLines"}

# Rows that are placed by their parent alone.
ORPHANS = """
    delete from document_lines where document_id not in (select id from documents);
    delete from open_documents where document_id not in (select id from documents);
    delete from postings where document_id not in (select id from documents);
    delete from unposted where document_id not in (select id from documents);
    delete from pools where line_id not in (select id from document_lines);
    delete from batch_lines where batch_id not in (select id from batches);
    delete from batch_problems where batch_id not in (select id from batches);
    delete from webhook_deliveries where webhook_id not in (select id from webhooks);
    delete from submissions where not batch_ids && array(select id from batches);
    delete from prints where not document_ids && array(select id from documents);"""


@dataclass
class Scene:
    outsider: Client
    hidden: World
    erasure: str
    allowed: set = frozenset()


def erasing(column, value, but=()):
    tables = (table for table in metadata.tables.values() if column in table.c and table.name not in but)
    return "".join(f"delete from {table.name} where {column} = '{value}';" for table in tables)


async def another_tenant(site, api):
    """With the same company, branch and conversions."""
    hidden = await make_world(api, "theirs", **SECRET_TEXTS)
    await api.do("saveCompany", input={"code": COMPANY, "name": SECRET, "timeZone": "Pacific/Kiritimati"})
    await api.define(hidden.conversion, displayName=SECRET)
    outsider = await site.tenant("other")
    await make_world(outsider, "ours")
    tenant_id = (await site.reach()).tenant_id
    return Scene(outsider, hidden, erasing("tenant_id", tenant_id))


async def another_company(site, api):
    """With a branch of the same name."""
    hidden = await make_world(api, "theirs", company="RIVAL", **SECRET_TEXTS)
    await api.do("saveCompany", input={"code": "RIVAL", "name": SECRET, "timeZone": "Pacific/Kiritimati"})
    await make_world(api, "ours")
    erasure = f"""{erasing("company", "RIVAL")} delete from companies where code = 'RIVAL';
        delete from schedules where key = 'theirs';"""
    return Scene(await site.user(api, scopes=[{"company": COMPANY}]), hidden, erasure)


async def another_branch(site, api):
    hidden = await make_world(api, "theirs", branch="SOUTH", **SECRET_TEXTS)
    await make_world(api, "ours")
    scopes = [{"company": COMPANY, "branch": BRANCH}, {"company": "RIVAL", "branch": "SOUTH"}]
    erasure = f"{erasing('branch', 'SOUTH')} delete from schedules where key = 'theirs';"
    return Scene(await site.user(api, scopes=scopes), hidden, erasure)


async def another_conversion(site, api):
    """On the same pool, in the same branch."""
    pool = {"sourceKind": "SalesOrder", "pendingQuantityField": "pendingInvoiceQuantity"}
    invoicing = {"type": "SCHEDULE", "targetKind": "Invoice", "actionName": "invoice", "checksStock": True}
    await api.define("their.invoice", displayName=SECRET, **pool, **invoicing)
    await api.define("their.print", displayName=SECRET, type="PRINT", sourceKind="Invoice")
    hidden = await make_world(
        api, "theirs", conversion="their.invoice", printing="their.print", work_text=SECRET
    )
    await make_world(api, "ours")
    erasure = f"""{erasing("conversion_key", "their.invoice", but=("documents", "activity"))}
        delete from activity where conversion_key = 'their.invoice' and document_id is null;
        {erasing("conversion_key", "their.print")}
        delete from conversions where key like 'their.%';
        delete from events where data ->> 'conversionKey' = 'their.invoice';"""
    outsider = await site.user(api, conversions=[SCHEDULED_INVOICING, PRINTING])
    return Scene(outsider, hidden, erasure, DOCUMENT_WRITES)


def without_foreign_keys(erasure):
    return f"set local session_replication_role = replica; {erasure} {ORPHANS}"


async def hidden_rows(site, erasure):
    async with site.db.transaction("savepoint whole") as tx:
        rows = await stored_rows(tx)
        await tx.command(without_foreign_keys(erasure))
        rows -= await stored_rows(tx)
        await tx.command("rollback to whole")
    return rows


def verdict(probe, answer):
    """A write that succeeds was to the outsider's own data, and its answer has new ids and times."""
    return "done" if probe.writes and not refusals(answer) else answer


@ALLOWS_ITS_WEBHOOK
@pytest.mark.corrupts_data
@pytest.mark.parametrize("arrange", [another_tenant, another_company, another_branch, another_conversion])
async def test_an_outsider_changes_nothing_and_cannot_tell_that_it_exists(site, api, arrange):
    scene = await arrange(site, api)
    sent = [probe for probe in probes(scene.hidden) if probe.name not in scene.allowed]
    writes, reads = ([probe for probe in sent if probe.writes is wanted] for wanted in (True, False))
    before = await hidden_rows(site, scene.erasure)
    assert any(SECRET in row for row in before)

    # The writes go first and last, so that both rounds of reads find the outsider's own data the same.
    present = [(probe, await send(scene.outsider, probe)) for probe in (*writes, *reads)]
    assert [probe for probe, answer in present if SECRET in text_of(answer)] == []
    assert [probe for probe, answer in present if "INTERNAL" in refusals(answer)] == []
    assert await hidden_rows(site, scene.erasure) == before

    await site.script(without_foreign_keys(scene.erasure))
    differences = []
    for probe, answer in (*present[len(writes) :], *present[: len(writes)]):
        absent = await send(scene.outsider, probe)
        if verdict(probe, answer) != verdict(probe, absent):
            differences.append(f"{probe}\n  while it exists: {answer}\n  once it is gone: {absent}")
    assert not differences, "\n".join(differences)
