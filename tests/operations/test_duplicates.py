"""A unique violation is tried again only if it is a lost race."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.batches.steps import outcomes, sessions_wait
from tests.schedules.steps import save_schedule
from tests.support.builders import order, orders


async def racing(site, table, call):
    """Both calls have found nothing before either can insert."""
    async with site.db.transaction(f"lock table {table} in share mode"):
        both = asyncio.gather(call(), call())
        await sessions_wait(site, 2)
    return await both


@asynccontextmanager
async def unique_index(site, on):
    await site.sql(f"create unique index unforeseen on {on}")
    try:
        yield
    finally:
        await site.sql("drop index unforeseen")


async def test_two_saves_that_create_one_document_both_succeed(api, site):
    await api.save(order("SO-0"))  # so that they do not queue at creating the company

    first, second = await racing(site, "documents", lambda: api.save(order("SO-1")))

    assert first[0].id == second[0].id


async def test_two_saves_that_create_one_schedule_both_succeed(api, site):
    await racing(site, "schedules", lambda: save_schedule(api, "all"))

    assert await site.sql("select key from schedules") == [("all",)]


async def test_any_other_violation_is_an_error_and_not_an_outage(api, site):
    async with unique_index(site, "documents (account)"):
        error = await api.error_of("saveDocuments", documents=orders(2, account="A"))

    assert "INTERNAL" in str(error)


@pytest.mark.corrupts_data
async def test_a_chunk_whose_number_is_taken_fails_its_lines_and_ends(api, site):
    first, second = await api.stocked(*orders(2))
    await api.convert([first])
    await site.sql("update series set issued = '{}' where kind = 'Invoice'")

    batch = await api.convert([second])

    assert (batch.status, await outcomes(api, batch)) == ("FAILED", [("FAILED", "UNEXPECTED_ERROR")])
