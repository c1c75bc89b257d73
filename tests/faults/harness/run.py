"""One run: traffic, rounds of faults, the rest of the work in peace, and the checks."""

import asyncio
import itertools
from collections import Counter
from random import Random
from signal import SIGCONT, SIGSTOP

from tests.faults.harness import checks
from tests.faults.harness.clerks import Clerk
from tests.faults.harness.cluster import open_cluster
from tests.faults.harness.injection import FAULTS, TRICKY_INVOICING, seconds_to_resume
from tests.faults.harness.ledger import Ledger
from tests.faults.harness.resending import ResendingClient
from tests.faults.harness.subscribers import Subscribers
from tests.faults.harness.verdict import comes_true, problems_at_rest, problems_of
from tests.faults.harness.warehouse import Warehouse
from tests.faults.harness.webhook_inbox import open_inbox
from tests.invoicing.steps import CREDITING_RETURNS
from tests.support.builders import COMPANY, RECEIVING, SCHEDULED_INVOICING, condition

CLERKS = 3
FAULTS_AT_ONCE = 3
LONGEST_QUEUE = 12  # traffic waits above it, so that a slow machine is not buried
LINES_IN_SAVE = range(60, 3_000)  # never none, so that a trap always has work to wait for


class Run:
    """The seed fixes the order of the faults. What they hit also depends on timing."""

    def __init__(self, seed, faults, lines):
        self._seed, self._faults, self._lines = seed, faults, lines
        self.random = self._random("faults")
        self.injected = Counter()
        self.resumed_after = []
        self.ticks = 0
        self._is_closing = False

    def _random(self, purpose):
        return Random(f"{self._seed} {purpose}")

    async def problems(self, folder):
        """Carry out the run. What cannot wait for the end, such as a 500, is raised."""
        async with (
            open_inbox(self._random("inbox")) as self.inbox,
            open_cluster(folder) as self.cluster,
            asyncio.TaskGroup() as tasks,
        ):
            await self._set_up(tasks)
            watching = tasks.create_task(self.subscribers.watch_all())
            await self.ledger.sell(LINES_IN_SAVE.start)
            async with asyncio.TaskGroup() as traffic:
                for pause, step in self._traffic():
                    traffic.create_task(self._repeat(pause, step))
                await self._inject()
                ((self.converted_under_faults,),) = await self.cluster.sql(
                    "select sum(succeeded_lines) from batches"
                )
                await comes_true(checks.credits_of_each_kind, self.cluster, seconds=120)
                self._is_closing = True
            await self._finish_the_work()
            await comes_true(checks.last_states, self.cluster, self.subscribers)
            watching.cancel()
            await comes_true(checks.webhooks, self.cluster, self.inbox)
            return [
                *await problems_at_rest(self.cluster, self.ledger, self.api.accepted),
                *await problems_of(checks.ticks(self.cluster, self.ticks)),
                *await problems_of(checks.shipments(self.cluster, self.warehouse)),
            ]

    async def _set_up(self, tasks):
        key = await self.cluster.create_tenant()
        await self.cluster.start(workers=3, apis=2)
        self.api = api = ResendingClient(self.cluster, key)
        self.ledger = Ledger(api, self._random("orders"))
        self.subscribers = Subscribers(self.cluster, key, tasks)
        self.warehouse = Warehouse(self.cluster, api, self.ledger, self._random("warehouse"))
        await self.ledger.open_stock()
        await self.warehouse.open_stock()
        await api.define(excludeErrors=True, syncStagingLimit=40)
        await api.define(
            TRICKY_INVOICING,
            displayName="Tricky",
            sourceKind="SalesOrder",
            targetKind="Invoice",
            pendingQuantityField="pendingInvoiceQuantity",
            actionName="tricky",
            checksStock=True,
            maxLineAttempts=2,
        )
        await api.do("createWebhook", input={"url": self.inbox.url, "eventTypes": ["BATCH_FINISHED"]})
        leap_days = {"cron": "0 0 29 2 *", "filter": {"company": COMPANY, "branch": "WEST"}}
        await api.do("saveSchedule", input={"key": "west", "conversion": SCHEDULED_INVOICING, **leap_days})

    def _traffic(self):
        shared = self.api, self.ledger, self.subscribers, self.cluster.traps
        clerks = [Clerk(*shared, self._random(n)) for n in range(CLERKS)]
        senders = [(1, self.warehouse.send_files)] * 2  # so that their files overlap in time too
        return [
            (0.3, self._sell),
            (1.5, self._tick),
            *senders,
            *((0.2, clerk.do_something) for clerk in clerks),
        ]

    async def _repeat(self, pause, step):
        while not self._is_closing:
            ((queue,),) = await self.cluster.sql("select count(*) from batches where due_at <= now()")
            if queue <= LONGEST_QUEUE:
                await step()
            await asyncio.sleep(pause)

    async def _sell(self):
        """Orders arrive in step with the faults, and a little ahead, so that the last ones meet some too."""
        behind = self._lines_due(faults_ahead=FAULTS_AT_ONCE) - self.ledger.lines
        await self.ledger.sell(max(LINES_IN_SAVE.start, min(behind, LINES_IN_SAVE.stop)))

    def _lines_due(self, faults_ahead=0):
        return self._lines * min(self.injected.total() + faults_ahead, self._faults) // self._faults

    async def _tick(self):
        """Cron is too slow for a test, so this makes the schedule due, each time for another minute."""
        made_due = await self.cluster.sql(
            """update schedules set next_run_at = timestamptz '2020-01-01' + $1 * interval '1 minute'
            where next_run_at > now() returning key""",
            self.ticks,
        )
        self.ticks += len(made_due)

    async def _inject(self):
        """A round has every kind of fault, overlapping, and then one death alone, to time the takeover."""

        async def lane(names):
            for name in names:
                try:
                    await FAULTS[name](self)
                except TimeoutError:
                    raise AssertionError(f"the fault '{name}' did not come to its end") from None
                self.injected[name] += 1
                await asyncio.sleep(self.random.uniform(0, 0.5))
                while self.ledger.lines < self._lines_due():
                    await asyncio.sleep(0.1)

        for number in itertools.count():
            if (left := self._faults - self.injected.total()) <= 0:
                return
            names = iter(self._random(f"round {number}").sample(list(FAULTS), min(left, len(FAULTS))))
            async with asyncio.TaskGroup() as lanes:
                for _ in range(FAULTS_AT_ONCE):
                    lanes.create_task(lane(names))
            self.resumed_after.append(await seconds_to_resume(self))

    async def _finish_the_work(self):
        await comes_true(checks.ticks, self.cluster, self.ticks)
        paused = await self.api.call("batches", "nodes { id }", filter={"status": ["PAUSED"]})
        for batch in paused.nodes:  # by a call that timed out, and arrived after its resume
            await self.api.control("resumeBatch", batch)
        await self._rest()
        await self.api.try_submit(conversion=RECEIVING, allMatching={})
        await self.warehouse.finish(self._rest)
        await self.api.try_submit(allMatching={"where": [condition("attributes.trick", "IS_EMPTY")]})
        await self._rest()
        await self.api.try_submit(conversion=CREDITING_RETURNS, allMatching={})
        await self._rest()
        await self._call_the_roll()

    async def _call_the_roll(self):
        """Each worker must still be able to do a batch alone."""
        workers = [await service.up() for service in self.cluster.workers]
        for called in workers:
            for worker in workers:
                worker.send(SIGCONT if worker is called else SIGSTOP)
            await self.api.submit(await self.ledger.sell_aside(1))
            await self._rest()
        for worker in workers:
            worker.send(SIGCONT)

    async def _rest(self):
        await comes_true(checks.open_batches, self.cluster, seconds=60 + self._lines // 5_000)
