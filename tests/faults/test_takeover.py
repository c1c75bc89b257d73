"""A worker's death costs its batch the lease, and no more."""

from domain.batches import lease
from tests.support.builders import orders


async def test_a_dead_workers_batch_keeps_its_place_in_the_queue(api, site):
    first, *_ = [await api.submit([order]) for order in await api.stocked(*orders(3))]
    assert str((await lease.claim(site.db, site.worker)).id) == first.id
    await site.sql("update batches set lease_expires_at = now() where lease_owner is not null")

    assert await site.turn() == first.id
