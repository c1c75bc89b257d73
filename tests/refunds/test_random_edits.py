"""Whatever is edited, billed, voided and corrected, an order comes to its invoices and its difference."""

import random
from decimal import Decimal

import pytest

from tests.invoicing.steps import allowance, charge, credit, made
from tests.rates.selling import AMERICAN, goods, sale, seller, tax
from tests.refunds.correcting import edit, in_the_books, reread
from tests.support.builders import INVOICING, pick

STEPS = 12


class Order:
    def __init__(self, api, seed):
        self.api, self.random, self.style = api, random.Random(seed), ("gross", "net", "sales tax")[seed % 3]
        self.lines, self.adjustments, self.tax = [self._line(1)], [], Decimal(8)
        self.void_or_credited = set()

    def _price(self, most):
        return Decimal(self.random.randint(most * 20, most * 100)) / 100

    def _line(self, n):
        # On net prices, another rate would move the tax of a billed charge, which is no difference.
        rates = {"gross": ["19", "7"], "net": ["19"], "sales tax": [None]}[self.style]
        rate = {"taxPercent": self.random.choice(rates)}
        return goods(self._price(200), f"ITEM-{n}", self.random.randint(1, 4), **rate)

    def change(self):
        line, how = self.random.choice(self.lines), self.random.randrange(8)
        if how == 0:
            self.lines.append(self._line(len(self.lines) + 1))
        elif how == 1:
            line["quantity"] = str(int(line["quantity"]) + 1)
        elif how == 2:
            line["unitPrice"] = str(self._price(200))
        elif how == 3:
            self.tax = Decimal(self.random.randint(6, 9))
        elif how == 4 and self.adjustments:
            self.adjustments.pop(self.random.randrange(len(self.adjustments)))
        else:
            make = self.random.choice([charge, charge, allowance])
            size = self.random.choice([{"amount": str(self._price(5))}, {"percent": "3"}])
            billing = self.random.choice([None, None, "FIRST", "PRO_RATA"])
            self.adjustments.insert(0, make(**size, billing=billing))

    async def save(self):
        fields = {"adjustments": self.adjustments, "pricesIncludeTax": self.style == "gross"}
        if self.style == "sales tax":
            value = sum(Decimal(line["quantity"]) * Decimal(line["unitPrice"]) for line in self.lines)
            fields |= {"currency": "USD", "taxes": [tax(f"{value * self.tax / 100:.2f}", name="Tax")]}
        self.saved = await edit(self.api, sale(*self.lines, **fields))

    async def bill(self, *, whole):
        order = await reread(self.api, self.saved)
        pairs = zip(order.lines.nodes, await self.api.quantities(order, INVOICING), strict=True)
        if picks := [pick(line, None if whole else 1) for line, each in pairs if each.pending]:
            batch = await self.api.convert(lines=picks if whole else [self.random.choice(picks)])
            assert {each.reason for each in batch.problems} <= (set() if whole else {"NEGATIVE_TOTAL"})

    async def take_back(self, *, everything):
        standing = [each for each in await made(self.api) if each.id not in self.void_or_credited]
        for invoice in standing if everything else self.random.sample(standing, min(len(standing), 1)):
            self.void_or_credited.add(invoice.id)
            if self.random.random() < 0.5:
                await self.api.do("voidDocuments", documentIds=[invoice.id])
            else:
                assert (await credit(self.api, invoice, rebill=True)).problems == []


@pytest.mark.parametrize("seed", range(9))
async def test_an_order_comes_to_its_invoices_and_its_difference(api, seed):
    order = Order(api, seed)
    await (seller(api, AMERICAN) if order.style == "sales tax" else seller(api))
    await order.save()
    for _ in range(STEPS):
        if (step := order.random.random()) < 0.55:
            order.change()
            await order.save()
        elif step < 0.9:
            await order.bill(whole=step < 0.7)
        else:
            await order.take_back(everything=False)
    await order.bill(whole=True)

    now, invoices = await reread(api, order.saved), await made(api)
    gap = now.totalAmount - await in_the_books(api) - Decimal(now.billedDifference)
    assert abs(gap) <= (0 if order.style == "gross" else Decimal("0.01") * len(invoices))
    assert all(each.taxAmount >= 0 and all(x.amount > 0 for x in each.adjustments) for each in invoices)

    await order.take_back(everything=True)
    await order.bill(whole=True)
    now = await reread(api, order.saved)
    assert (await in_the_books(api), now.billedDifference) == (now.totalAmount, "0.00")
