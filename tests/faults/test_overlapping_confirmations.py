"""Several clients send files that overlap, while workers are killed around their commits."""

import asyncio
from collections import Counter
from random import Random
from signal import SIGKILL

from tests.deliveries.confirming import converted, send, shipped
from tests.faults.harness import checks
from tests.faults.harness.resending import ResendingClient
from tests.faults.harness.verdict import comes_true, problems_of
from tests.support.builders import orders

ORDERS, CLIENTS = 60, 4
SHIPMENTS = {(f"SO-{n}", f"S-{n}-{units}"): units for n in range(1, ORDERS + 1) for units in (1, 2, 3)}


async def test_each_reference_is_converted_once(shop):
    cluster, api, chance = shop.cluster, shop.api, Random(1)
    cluster.add_worker()
    await api.define(chunkSize=5, maxAttempts=10, maxLineAttempts=10)
    await api.save(*orders(ORDERS))  # of 10 units each, so that a second conversion would fit
    await api.stock(TEA=1_000)
    everything = [shipped(reference, number, TEA=units) for (number, reference), units in SHIPMENTS.items()]
    clients = [ResendingClient(cluster, api.key) for _ in range(CLIENTS)]
    accepted = 0

    for wave, moment in enumerate(["before", "after", "before", "after"], 1):
        trap = cluster.traps.arm(SIGKILL, moment, "chunk")
        known = everything[: len(everything) * wave // 4]
        files = [chance.sample(known, len(known) * 2 // 3) for _ in clients[1:]]
        receipts = await asyncio.gather(
            *(send(c, *file) for c, file in zip(clients, [*files, known], strict=True))
        )
        await cluster.traps.victim(trap)
        assert [each.rejectedRecords for each in receipts] == [[]] * CLIENTS
        accepted += sum(each.recordsSubmitted for each in receipts)

    await comes_true(checks.open_batches, cluster)
    made = Counter((reference, *quantities) for reference, quantities in await converted(api))
    assert made == Counter((reference, units) for (_, reference), units in SHIPMENTS.items())
    assert (accepted, await api.on_hand("TEA")) == (len(SHIPMENTS), 1_000 - sum(SHIPMENTS.values()))
    assert (
        await problems_of(checks.series(cluster), checks.reservations(cluster), checks.auditor(cluster)) == []
    )
