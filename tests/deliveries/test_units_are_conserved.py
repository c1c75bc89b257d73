"""Over random shipments, drops, voids and credits: each unit is billed once, dropped or pending."""

import random
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

import pytest

from tests.deliveries.confirming import confirm, shipped
from tests.deliveries.dropping import LOST, REDELIVER, REFUSED, figures, try_drop, try_restore, try_void
from tests.documents.steps import BILLING, DELIVERING
from tests.invoicing.steps import allowance, charge, credit, made
from tests.support.builders import line, order

ORDERED, STOCK = 24, 100
SEEDS, STEPS = range(6), 20
TERMS = [{}, {"pricesIncludeTax": True}, {"paidAmount": "31"}]


@dataclass
class Paper:
    """An order, delivery note or invoice, as the test expects it to be."""

    row: object
    quantity: int
    source: "Paper | None" = None
    drops: list = field(default_factory=list)  # each a quantity, how, and the target whose rest it is
    rebilled: int = 0
    restocked: int = 0
    credited: int = 0

    def dropped(self, *ways):
        return sum(quantity for quantity, how, _ in self.drops if not ways or how in ways)


class Depot:
    def __init__(self, api, chance, saved, ways):
        self.api, self.chance, self.ways = api, chance, ways
        self.order, self.notes, self.invoices = Paper(saved, ORDERED), [], []
        self.references, self.done = 0, Counter()

    def pending(self, paper):
        targets = [each for each in (*self.notes, *self.invoices) if each.source is paper]
        taken = sum(each.quantity - each.rebilled - each.dropped(REDELIVER) for each in targets)
        return paper.quantity - taken - paper.dropped()

    def any_open(self, papers):
        return self.chance.choice([each for each in papers if self.pending(each)] or [None])

    def how(self, paper):
        return self.chance.choice(self.ways) if paper.source else LOST

    async def convert(self, source, quantity, how=None):
        conversion, kind, papers = (
            (BILLING, "Invoice", self.invoices) if source.source else (DELIVERING, "DeliveryNote", self.notes)
        )
        rest, self.references = self.pending(source) - quantity, self.references + 1
        given = shipped(f"R-{self.references}", source.row.number, TEA=quantity, dropRest=how)
        assert all(x.status == "COMPLETED" for x in await confirm(self.api, given, conversion=conversion))
        target = Paper((await made(self.api, kind))[-1], quantity, source) if quantity else None
        papers += [target] if target else []
        if how is not None and rest:
            source.drops.append((rest, how, target))

    async def ship(self):
        if pending := self.pending(self.order):
            is_last = LOST in self.ways and self.chance.random() < 0.1
            await self.convert(self.order, self.chance.randint(1, min(pending, 7)), LOST if is_last else None)
            return True
        return False

    async def sign(self):
        if note := self.any_open(self.notes):
            how = self.chance.choice([None, self.how(note), self.how(note)])
            await self.convert(note, self.chance.randint(0, self.pending(note)), how)
            return True
        return False

    async def drop(self):
        if paper := self.any_open(self.notes + [self.order] * (LOST in self.ways)):
            quantity, how = self.chance.randint(1, min(self.pending(paper), 4)), self.how(paper)
            assert await try_drop(self.api, paper.row, quantity, how) == []
            paper.drops.append((quantity, how, None))
            return True
        return False

    async def restore(self):
        paper = self.chance.choice([each for each in (self.order, *self.notes) if each.drops] or [None])
        if paper and self.is_done(await try_restore(self.api, paper.row)):
            paper.drops = []
            return True
        return False

    async def void(self):
        papers = self.chance.choice([self.notes, self.invoices])
        if papers and self.is_done(await try_void(self.api, (paper := self.chance.choice(papers)).row)):
            papers[:] = [each for each in papers if each is not paper]
            paper.source.drops = [each for each in paper.source.drops if each[2] is not paper]
            return True
        return False

    async def credit(self):
        if invoice := self.chance.choice([x for x in self.invoices if x.credited < x.quantity] or [None]):
            quantity = self.chance.randint(1, invoice.quantity - invoice.credited)
            option = self.chance.choice(["rebill", "restock"])
            assert (await credit(self.api, invoice.row, quantity, **{option: True})).status == "COMPLETED"
            invoice.credited += quantity
            invoice.rebilled += quantity * (option == "rebill")
            invoice.restocked += quantity * (option == "restock")
            return True
        return False

    def is_done(self, errors):
        assert {each.code for each in errors} <= {"DOCUMENT_LOCKED"}
        return not errors

    async def check(self):
        found = await figures(self.api, self.order.row, DELIVERING)
        assert found == (self.pending(self.order), self.order.dropped())
        listed = f'nodes {{ id status quantities(conversion: "{BILLING}") {{ pending dropped }} }}'
        notes = (await self.api.call("documents", listed, kind="DeliveryNote")).nodes
        found = {
            x.id: (x.quantities.pending, Decimal(x.quantities.dropped)) for x in notes if x.status != "VOID"
        }
        assert found == {each.row.id: (self.pending(each), each.dropped()) for each in self.notes}

        billed = sum(each.quantity - each.rebilled for each in self.invoices)
        left = [self.pending(x) + x.dropped(LOST, REFUSED) for x in (self.order, *self.notes)]
        assert min(map(self.pending, (self.order, *self.notes))) >= 0
        assert billed + sum(left) == ORDERED
        gone = billed + sum(self.pending(each) + each.dropped(LOST) for each in self.notes)
        assert await self.api.on_hand("TEA") == STOCK - gone + sum(each.restocked for each in self.invoices)

    async def finish(self):
        if pending := self.pending(self.order):
            await self.convert(self.order, pending)
        for note in self.notes:
            if pending := self.pending(note):
                await self.convert(note, pending)


@pytest.mark.parametrize("seed", SEEDS)
async def test_each_unit_is_billed_once_dropped_or_pending_and_stock_is_conserved(api, seed):
    chance, loses = random.Random(seed), seed % 2 == 0
    shared = [charge("5.01"), allowance("3.33", billing=chance.choice(["FIRST", "PRO_RATA"]))]
    goods = line(ORDERED, price="4.335", taxPercent="19")
    (saved,) = await api.save(order("SO-1", goods, adjustments=shared, **TERMS[seed % 3]))
    await api.stock(TEA=STOCK)
    depot = Depot(api, chance, saved, [LOST, REFUSED, REDELIVER] if loses else [REDELIVER])

    steps = [depot.ship, depot.sign, depot.drop, depot.restore, depot.void, depot.credit]
    for step in chance.choices(steps, [3, 3, 2, 2, 3, 1], k=10 * STEPS):
        if depot.done.total() < STEPS and await step():
            depot.done[step.__name__] += 1
            await depot.check()
    await depot.finish()
    await depot.check()

    assert depot.done.total() == STEPS
    if not loses:  # then all that was ordered is billed, to the cent
        terms = "netAmount" if "pricesIncludeTax" not in TERMS[seed % 3] else "totalAmount"
        notes = await api.site.sql("select id::text from documents where rebills")
        rebilled = [x for x in await made(api, "CreditNote") if x.id in {row[0] for row in notes}]
        amounts = [getattr(x, terms) for x in await made(api)] + [-getattr(x, terms) for x in rebilled]
        assert sum(amounts) == getattr(saved, terms)
