"""The role SUBMITTER reads and submits its conversions, and changes nothing else."""

import pytest

from graph.app import create_app
from graph.transport.settings import TransportSettings
from tests.access.asking import refusals, send, stored_rows
from tests.access.probes import PUBLIC_ROUTES, VIEWER, probes
from tests.access.test_access_matrix import paths
from tests.access.world import ALLOWS_ITS_WEBHOOK, make_world
from tests.support.builders import INVOICING, RECEIVING, codes, order
from tests.support.repository import SCHEMA

CREDITING = "sales.invoice-to-credit-note"
# A print is a link to a PDF, which a viewer may make too.
SUBMITTING = {"submitConversion", "/imports/confirmations", "/imports/confirmations/preview"}
MAY_WRITE = SUBMITTING | {"printDocuments", "printBatchDocuments"}
OF_A_SUBMISSION = {"submissions", "batches", "batch_lines", "pools", "open_documents", "series", "activity"}
OF_A_SUBMISSION |= {"confirmations"}


@pytest.fixture
async def warehouse(api, site):
    return await site.user(api, "SUBMITTER", "warehouse")


@ALLOWS_ITS_WEBHOOK
async def test_no_other_mutation_or_route_changes_anything(api, site, warehouse):
    every = probes(await make_world(api, "any"))
    routes = set(paths(create_app(site.db, TransportSettings()).routes)) - PUBLIC_ROUTES - {"/graphql"}
    walked = [probe for probe in every if probe.is_route or probe.writes]
    assert {probe.name for probe in walked} == SCHEMA.mutation_type.fields.keys() | routes

    before = await stored_rows(site.db)
    for probe in walked:
        if probe.name not in MAY_WRITE:
            may_read = probe.role == VIEWER and not probe.writes
            assert refusals(await send(warehouse, probe)) == ([] if may_read else ["FORBIDDEN"]), probe
    for probe in walked:
        if probe.name in SUBMITTING:
            assert refusals(await send(warehouse, probe)) == []
    changed = {row.split()[0] for row in before ^ await stored_rows(site.db)}

    assert changed - {"prints"} <= OF_A_SUBMISSION


async def test_it_submits_only_its_conversions(api, site):
    saved = await api.stocked(order("SO-1"))
    receiver = await site.user(api, "SUBMITTER", conversions=[RECEIVING])

    assert codes((await receiver.try_submit(saved)).errors) == ["CONVERSION_NOT_AVAILABLE"]


async def test_it_retries_and_cancels_only_its_own_batches(api, site, warehouse):
    first, second = await api.save(order("SO-1"), order("SO-2"))
    own, other = await warehouse.convert([first]), await api.convert([second])

    for mutation, offer in (("retryFailedLines", "canRetry"), ("cancelBatch", "canCancel")):
        assert [(await warehouse.batch(each))[offer] for each in (own, other)] == [True, False]
        assert codes((await warehouse.control(mutation, other)).errors) == ["FORBIDDEN"]
        assert (await warehouse.control(mutation, own)).errors == []
        assert (await api.control(mutation, other)).errors == []


async def test_it_does_nothing_else_to_its_own_batch(api, warehouse):
    batch = await warehouse.convert(await api.stocked(order("SO-1")))
    (line,) = await warehouse.lines(batch)
    of_batches = {name for name, field in SCHEMA.mutation_type.fields.items() if "batchId" in field.args}

    for mutation in sorted(of_batches - MAY_WRITE - {"retryFailedLines", "cancelBatch"}):
        assert codes((await warehouse.call(mutation, batchId=batch.id)).errors) == ["FORBIDDEN"], mutation
    assert codes((await warehouse.call("deleteBatchLine", lineId=line.id)).errors) == ["FORBIDDEN"]


async def test_no_option_lets_it_do_more(api, warehouse):
    saved = await api.stocked(order("SO-1"), order("SO-2"))
    await api.convert(saved[:1])
    invoices = await api.documents()

    for records, conversion, option in (
        (saved[1:], INVOICING, "send"),
        *((invoices, CREDITING, option) for option in ("send", "restock", "rebill")),
    ):
        (error,) = (await warehouse.try_submit(records, conversion=conversion, options={option: True})).errors
        assert (error.code, error.path[-1]) == ("FORBIDDEN", option)

    restock = {"key": "restock", "label": "Restock", "type": "BOOLEAN", "default": True}
    await api.define(CREDITING, options=[restock])
    assert (await warehouse.convert(invoices, conversion=CREDITING)).status == "COMPLETED"


async def test_subscribers_are_each_told_what_they_may_do(api, site, warehouse):
    batch = await warehouse.submit(await api.stocked(order("SO-1")))
    other = await site.user(api, "SUBMITTER", "carrier")
    following = [
        each.subscribe("batchProgress", "status canCancel", id=batch.id) for each in (warehouse, other)
    ]

    async with following[0] as own, following[1] as others:
        assert [(await anext(each)).canCancel for each in (own, others)] == [True, False]
        await api.control("pauseBatch", batch)
        assert [(await anext(each)).canCancel for each in (own, others)] == [True, False]
