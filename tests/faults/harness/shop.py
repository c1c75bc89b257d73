"""One real worker and one real API server, with orders to invoice."""

from contextlib import asynccontextmanager
from random import Random
from signal import SIGSTOP

from tests.faults.harness import checks
from tests.faults.harness.cluster import open_cluster
from tests.faults.harness.ledger import Ledger
from tests.faults.harness.resending import ResendingClient
from tests.faults.harness.verdict import comes_true, problems_at_rest


class Shop:
    """A cluster with one tenant, whose every order is to be invoiced."""

    def __init__(self, cluster, key):
        self.cluster, self.api = cluster, ResendingClient(cluster, key)
        self.ledger = Ledger(self.api, Random(1))

    async def submit_and_freeze(self):
        """Returns a batch with one chunk done, and its worker, frozen with the lease and the next chunk."""
        trap = self.cluster.traps.arm(SIGSTOP, "after", "chunk")
        batch = await self.api.submit(await self.ledger.sell_aside(40))
        worker = self.cluster.process(await self.cluster.traps.victim(trap))
        batch = await self.api.batch(batch)
        assert batch.succeededLines and batch.pendingLines
        return batch, worker

    async def check_all_is_invoiced_with_no_restart(self):
        await comes_true(checks.open_batches, self.cluster)
        assert await problems_at_rest(self.cluster, self.ledger, self.api.accepted) == []
        assert {process.exit_code for process in self.cluster.processes} == {None}


@asynccontextmanager
async def open_shop(folder, prepare):
    """`prepare` fills the cluster's database, and returns a key."""
    async with open_cluster(folder) as cluster:
        key = await prepare(cluster)
        await cluster.start(workers=1, apis=1)
        yield Shop(cluster, key)
