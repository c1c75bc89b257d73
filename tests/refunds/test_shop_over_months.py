"""Once a shop's exports are imported, in any order and however often, the books hold what it kept."""

import datetime as dt
import os
from decimal import Decimal
from itertools import count
from random import Random

import pytest

from tests.imports.random_orders import cents
from tests.imports.shops import imported, reasons, set_up, table
from tests.invoicing.steps import CREDITING, CREDITING_RETURNS
from tests.rates.selling import item_rates
from tests.refunds.living_shop import RATES, Amazon, Shopify, UndatedWooCommerce, WooCommerce
from tests.refunds.shop_books import balance, books, by_rate, convert_all, credit_by_hand, every, returns
from tests.support.builders import INVOICING, pick

SEEDS = range(int(os.environ.get("SHOP_SEEDS", "1")))
EVENTS, EXPORTS = 90, 6
OPENING = dt.datetime(2026, 12, 2, 12, tzinfo=dt.UTC)


def exports_of(shop, random):
    """Oldest first. The last has every order, and the others only the later ones."""
    moments, exports = random.sample(range(5, EVENTS - 1), EXPORTS - 1), []
    for n in range(EVENTS):
        shop.live((OPENING + dt.timedelta(hours=30 * n)).isoformat(" "))
        if n in moments:
            exports.append(table(shop.export(random.randint(1, 1 + len(shop.sold) // 3))))
    return [*exports, table(shop.export())]


class Clerk:
    """Works between the imports. Gives credits by hand only for what the shop comes to give back."""

    def __init__(self, api, shop, random):
        self.api, self.shop, self.random = api, shop, random
        self.numbers, self.by_hand = count(1), []

    async def work(self):
        jobs = [self.bill_all, self.bill_parts, self.credit_all, self.credit_some]
        jobs += [self.credit_money, self.credit_a_unit] * 2
        for job in self.random.sample(jobs, 3):
            await job()

    async def bill_all(self):
        await convert_all(self.api, INVOICING)

    async def credit_all(self):
        await convert_all(self.api, CREDITING_RETURNS)

    async def bill_parts(self):
        await self._pick(INVOICING, [pick(x.lines.nodes[0], 1) for x in await self._some("SalesOrder")])

    async def credit_some(self):
        await self._pick(CREDITING_RETURNS, records=await self._some("SalesReturn"))

    async def credit_money(self):
        if rooms := await self._rooms():
            number, room, _ = self.random.choice(rooms)
            amount = self.random.choice([room, cents(room / 2)])
            self.by_hand.append(await credit_by_hand(self.api, number, amount, f"H{next(self.numbers)}"))

    async def credit_a_unit(self):
        for number, room, invoices in await self._rooms():
            order = self.shop.sold[number].order
            for invoice, _ in invoices:
                line = invoice.lines.nodes[0]
                (price,) = [each.price for each in order.lines if each.item == line.item]
                if price + order.shipping + 1 <= room:
                    return await self._pick(CREDITING, [pick(line, 1)])
        return None

    async def void_one(self):
        """Returns whether it did."""
        if not self.by_hand or self.random.random() < 0.5:
            return False
        note = self.by_hand.pop()
        if (await self.api.call("voidDocuments", documentIds=[note.id])).errors:
            return False
        await self.api.do("cancelDocuments", documentIds=[(await returns(self.api))[note.sourceNumber].id])
        return True

    async def _rooms(self):
        found = (await books(self.api)).items()
        rooms = [(n, balance(each) - self.shop.sold[n].kept, each) for n, each in found]
        return [each for each in rooms if each[1] > 1]

    async def _some(self, kind):
        found = [each for each in await every(self.api, kind) if each.status == "CONFIRMED"]
        return [each for each in found if self.random.random() < 0.4]

    async def _pick(self, conversion, lines=(), records=()):
        if lines or records:
            await self.api.try_submit(records, conversion=conversion, lines=list(lines))
            await self.api.site.work()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", [Shopify, WooCommerce, UndatedWooCommerce, Amazon])
async def test_the_books_hold_what_the_shop_kept(api, kind, seed):
    random = Random(f"{kind.__name__} {seed}")
    shop = kind(random)
    exports, clerk = exports_of(shop, random), Clerk(api, shop, random)
    await set_up(api)
    await item_rates(api, **{item: str(percent) for item, percent in RATES.items()})
    # The last export makes the others older, so it is more often late.
    turns = sorted([*range(EXPORTS), *random.sample(range(EXPORTS), 3)], key=lambda n: random.gauss(n, 2))

    for turn, n in enumerate(turns):
        await imported(api, exports[n])
        await clerk.work()
        if await clerk.void_one():
            for seen in sorted(set(turns[: turn + 1])):
                await imported(api, exports[seen])
    await clerk.bill_all()
    failed = await reasons(api)
    await clerk.credit_all()

    found = await books(api)
    # Where WooCommerce refunds both units and money, the rest may not add up, or its tax fit no rates.
    held = {number for number, why in failed.items() if why == "INCOMPLETE"}
    held |= {each.number for each in await every(api, "SalesOrder") if each.holdReason}
    sound = {number: each for number, each in shop.sold.items() if number not in held}
    assert {n: balance(found[n]) for n in sound} == {n: each.kept for n, each in sound.items()}
    assert len(held) <= (len(shop.sold) / 3 if issubclass(kind, WooCommerce) else 0)
    for invoice, notes in (each for invoices in found.values() for each in invoices):
        billed = by_rate(invoice)
        for percent, figures in by_rate(*notes).items():
            assert all(Decimal(x) <= Decimal(most) for x, most in zip(figures, billed[percent], strict=True))
