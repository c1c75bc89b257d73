"""One tenant's work costs the same however many branches, batches and neighbours there are."""

from domain.batches import lease
from tests.batches.steps import counts, running_order, schedule
from tests.speed.meter import rows_read
from tests.support.builders import INVOICING, condition, order, orders

BRANCHES = 40


def in_each_branch(each):
    return [order(f"SO-{b}-{n}", branch=f"B{b}") for b in range(BRANCHES) for n in range(each)]


async def test_held_quantities_reads_no_other_tenants_reservations(api, site):
    other = await site.tenant("other")
    await schedule(other, await other.save(*orders(5, lines=100)))
    await schedule(api, await api.save(order("SO-1")))

    with rows_read() as read:
        page = await api.call("heldQuantities", "totalCount nodes { quantity }", conversion=INVOICING)

    assert (page.totalCount, len(page.nodes)) == (1, 1)
    assert max(count for count, text in read if "pools" in text) < 100


async def test_a_claim_reads_few_of_the_batches_that_are_due(api, site):
    await site.sql("vacuum full batches")  # of the dead index entries that other tests have left
    await api.do("saveDocuments", documents=in_each_branch(1))
    await api.try_submit(allMatching={})

    with rows_read() as read:
        assert await lease.claim(site.db, site.worker)

    assert max(count for count, text in read if "from batches" in text) < BRANCHES // 2


async def test_a_select_all_stores_its_filter_once_at_most(api, site):
    given = in_each_branch(2)
    await api.define(checksStock=False)
    await api.do("saveDocuments", documents=given)
    wanted = {
        "numbers": [each["number"] for each in given[::2]],
        "where": [condition("account", "NOT_IN", *(f"A-{n}" for n in range(1_000)))],
    }

    batches = (await api.try_submit(allMatching=wanted)).receipt.batches

    ((stored_bytes,),) = await site.sql("select sum(length(matching::text)) from batches")
    assert (len(batches), stored_bytes < len(str(wanted))) == (BRANCHES, True)
    await site.work()
    for batch in batches[:3]:
        assert counts(await api.batch(batch)) == {"succeeded": 1}
        assert await running_order(api, batch) == [(f"SO-{batch.branch[1:]}-0", 1)]
