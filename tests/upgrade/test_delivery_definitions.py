"""Stored tenants get the definitions of delivery notes, switched off where they would clash."""

import pytest

from tests.deliveries.noting import PRINTING_NOTES, billed
from tests.documents.steps import BILLING, DELIVERING
from tests.support.builders import order
from tests.upgrade.conftest import _upgraded
from tests.upgrade.release import FIRST, RELEASES, SECOND

KEYS = DELIVERING, BILLING, PRINTING_NOTES
POOL = "pendingInvoiceQuantity"

# A tenant's own definition beside direct invoicing, and whether the chain fits beside that.
BESIDE = {
    "plain": (None, True),
    "listing": (("SalesOrder", "PickList", "own", False), True),
    "transfers": (("Transfer", "Shipment", "own", True), True),
    "delivering": (("SalesOrder", "DeliveryNote", "own", False), False),
    "spelling": (("SalesOrder", "Deliverynote", POOL, False), False),
    "picking": (("SalesOrder", "PickList", "own", True), False),
    "quoting": (("Quote", "SalesOrder", "own", True), False),
    "rival": (("SalesOrder", "Invoice", "own", False), False),
}

NEW_TENANT = "insert into tenants (name, time_zone) values ($1, 'UTC') returning id"
COPY = """insert into conversions select (jsonb_populate_record(c, jsonb_build_object('tenant_id', $1::int,
        'key', $2::text, 'source_kind', $3::text, 'target_kind', $4::text, 'pending_quantity_field', $5::text,
        'checks_stock', $6::bool))).*
    from conversions c where key = 'sales.order-to-invoice' and active order by tenant_id limit 1"""
ROWS = (
    "select to_jsonb(c) - 'tenant_id' from conversions c where tenant_id = $1 and key = any($2) order by key"
)


async def add_tenants(connection, release):
    for name, (own, _) in BESIDE.items():
        tenant = await connection.fetchval(NEW_TENANT, f"+{name}")
        await connection.execute(COPY, tenant, "direct", "SalesOrder", "Invoice", POOL, False)
        if own:
            await connection.execute(COPY, tenant, "own", *own)


async def test_the_chain_is_switched_on_only_where_it_fits(urls, settings):
    async with _upgraded(urls, SECOND, settings, add_tenants) as site:
        await site.tenant("new")
        tenants = dict(map(tuple, await site.sql("select name, id from tenants")))
        active = "select key from conversions where tenant_id = $1 and key = any($2) and active order by key"
        for name, (_, fits) in BESIDE.items():
            found = {row[0] for row in await site.sql(active, tenants[f"+{name}"], KEYS)}
            assert found == (set(KEYS) if fits else {PRINTING_NOTES}), name

        assert await site.sql(ROWS, tenants["+plain"], KEYS) == await site.sql(ROWS, tenants["new"], KEYS)


@pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.version)
async def test_a_tenants_own_definitions_under_the_keys_stay(urls, release, settings):
    stored = """select to_jsonb(c) - 'is_unused' as own from conversions c
        where (tenant_id, key) in (select tenant_id, conversion_key from batches) and key = any($1)
        order by tenant_id, key"""
    stored = f"select own::text from ({stored}) each"
    before = []

    async def read(connection, release):
        before.extend(row[0] for row in await connection.fetch(stored, KEYS))

    async with _upgraded(urls, release, settings, read) as site:
        assert before
        assert [row[0] for row in await site.sql(stored, KEYS)] == before


async def test_a_stored_tenant_delivers_and_bills(as_dumped):
    api = FIRST.client(as_dumped)

    await api.save(order("SO-NEW", company="FRESH"))
    await api.stock(company="FRESH", TEA=100)
    await api.convert(conversion=DELIVERING, allMatching={"company": "FRESH"})

    assert "DN-000001" in [invoice.sourceNumber for invoice in await billed(api)]
    assert await api.on_hand("TEA", company="FRESH") == 90


async def test_a_stored_pair_that_takes_stock_twice_is_reported(as_dumped):
    pairs = await FIRST.client(as_dumped, "chain").call("stockTakenTwice", "keys")

    assert [DELIVERING, "sales.order-to-invoice"] in [each["keys"] for each in pairs]
