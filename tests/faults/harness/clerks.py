"""Users who compete for the same orders, and change their minds."""

import asyncio
import datetime as dt
import itertools
import uuid

from tests.faults.harness.ledger import BRANCHES
from tests.invoicing.steps import CREDITING, CREDITING_RETURNS
from tests.support.builders import COMPANY, INVOICING, RECEIVING, SCHEDULED_INVOICING, codes, pick

# What a sound request can meet when others have been quicker.
FAIR_REFUSALS = {"LINES_UNAVAILABLE", "BATCH_FINISHED", "BATCH_BUSY", "NO_FAILED_LINES"}
_REVISIONS = {
    "rebillCreditNotes": {"DOCUMENT_LOCKED", "INVALID_INPUT"},  # it is void, or from a return
    "voidDocuments": {"DOCUMENT_LOCKED", "NO_STOCK"},
}


class Clerk:
    def __init__(self, api, ledger, subscribers, traps, random):
        self._api, self._ledger, self._subscribers, self._random = api, ledger, subscribers, random
        self._traps = traps
        self._wishes = itertools.cycle(["restock", "rebill", None, "rebill"])

    async def do_something(self):
        chores = [
            *(self.pick_records, self.pick_lines, self.pick_in_parts, self.pick_for_later, self.select_all),
            *(self.receive, self.cancel, self.retry, self.pause, self.void, self.credit, self.credit),
            *(self.take_back, self.correct, self.revise_credit_notes, self._ledger.sell_more),
        ]
        awaited = self._traps.awaited_stages  # so that no trap waits for a lucky draw
        chores += [each for each in (self.cancel, self.retry, self.void) if each.__name__ in awaited] * 16
        await self._random.choice(chores)()

    async def pick_records(self):
        return await self._submit(self._some_orders(), options={"consolidate": self._random.random() < 0.2})

    async def pick_lines(self):
        lines = []
        for chosen in self._some_orders(most=4):
            lines += (await self._api.call("document", "lines { nodes { id } }", id=chosen.id)).lines.nodes
        return await self._submit(lines=[pick(each, self._random.randint(1, 4)) for each in lines])

    async def pick_in_parts(self):
        key = uuid.uuid4().hex
        for part in (2, 1):
            await self._submit(self._some_orders(), key=key, part=part, totalParts=2)

    async def pick_for_later(self):
        soon = dt.datetime.now(dt.UTC) + dt.timedelta(seconds=1)
        return await self._submit(
            self._some_orders(3), conversion=SCHEDULED_INVOICING, runAt=soon.isoformat()
        )

    async def select_all(self):
        branch = self._random.choice([None, *BRANCHES])
        return await self._submit(allMatching={"company": COMPANY, "branch": branch})

    async def receive(self):
        await self._submit(conversion=RECEIVING, allMatching={"branch": self._random.choice(BRANCHES)})

    async def cancel(self):
        await self._control("cancelBatch", await self._just_started())

    async def retry(self):
        await self._control("retryFailedLines", await self._one_that_ended("COMPLETED_WITH_ERRORS", "FAILED"))

    async def void(self):
        if not await self._control("voidBatchDocuments", await self._one_that_ended("CANCELLED")):
            await self.cancel()

    async def credit(self):
        """Some invoices of a recent batch, whole or a little of each."""
        if invoices := await self._some_invoices():
            lines = [pick(each, 1) for invoice in invoices for each in invoice.lines.nodes]
            taken = self._random.choice([{"records": invoices}, {"lines": lines}])
            wish = next(self._wishes)
            options = {name: name == wish for name in ("restock", "rebill")}
            await self._submit(**taken, conversion=CREDITING, options=options)

    async def take_back(self):
        """Goods or money of some invoices, and money of orders that may still have to wait for theirs."""
        named = [(each.number, None) for each in self._some_orders(most=3)]
        for invoice in await self._some_invoices():
            named.append((invoice.number, self._random.choice([None, invoice.lines.nodes[0].item])))
        returns = await self._ledger.take_back(named)
        taken = self._random.choice([{"records": returns}, {"allMatching": {"company": COMPANY}}])
        options = {"restock": self._random.random() < 0.5}
        await self._submit(**taken, conversion=CREDITING_RETURNS, options=options)

    async def correct(self):
        """A refund, and close behind it the credit that deducts it and rebills."""
        if invoices := await self._some_invoices():
            returns = await self._ledger.take_back((each.number, None) for each in invoices)
            await self._submit(returns, conversion=CREDITING_RETURNS)
            await self._submit(invoices, conversion=CREDITING, options={"rebill": True})

    async def revise_credit_notes(self):
        newest = {"kind": "CreditNote", "first": 10, "orderBy": {"field": "NUMBER", "descending": True}}
        notes = (await self._api.call("documents", "nodes { id }", **newest)).nodes
        for note, mutation in zip(self._random.sample(notes, len(notes)), _REVISIONS, strict=False):
            payload = await self._api.call(mutation, documentIds=[note.id])
            assert set(codes(payload.errors)) <= _REVISIONS[mutation], payload.errors

    async def pause(self):
        paused = await self._control("pauseBatch", await self._just_started())
        await asyncio.sleep(self._random.uniform(0, 0.3))
        await self._control("resumeBatch", paused)

    def _some_orders(self, most=60):
        recent = self._ledger.recent
        return self._random.sample(recent, self._random.randint(1, min(most, len(recent))))

    async def _some_invoices(self):
        batch = await self._one_that_ended("COMPLETED", "COMPLETED_WITH_ERRORS")
        made = "resultDocuments(first: 5) { nodes { id number lines(first: 3) { nodes { id item } } } }"
        return (await self._api.call("batch", made, id=batch.id)).resultDocuments.nodes if batch else []

    async def _just_started(self):
        batches = await self._random.choice([self.pick_records, self.select_all])()
        await asyncio.sleep(self._random.uniform(0, 0.2))
        return batches[0] if batches else None

    async def _one_that_ended(self, *statuses):
        wanted = {"conversion": INVOICING, "company": COMPANY, "status": statuses}
        found = (await self._api.call("batches", "nodes { id }", filter=wanted, first=5)).nodes
        return self._random.choice(found) if found else None

    async def _submit(self, records=(), **fields):
        payload = await self._api.try_submit(records, **fields)
        assert set(codes(payload.errors[:1])) <= FAIR_REFUSALS, payload.errors
        batches = payload.receipt.batches if payload.receipt else []
        for batch in batches:
            self._subscribers.follow(batch)
        return batches

    async def _control(self, mutation, batch):
        if batch:
            payload = await self._api.control(mutation, batch)
            assert set(codes(payload.errors)) <= FAIR_REFUSALS, payload.errors
        return batch
