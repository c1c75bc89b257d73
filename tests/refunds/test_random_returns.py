"""Random returns, credits and voids of random invoices. Once all is credited, nothing is left anywhere."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest

from tests.books.steps import records, summary, table
from tests.books.test_random_months import check_documents, check_journal, check_summary
from tests.invoicing.steps import CREDITING, CREDITING_RETURNS, previewed, set_company
from tests.laws.random_orders import set_up_parties, some_order, some_terms
from tests.laws.showing import added_by_key
from tests.refunds.returning import money, returned, void
from tests.support.builders import CONSOLIDATE, INVOICING, line, pick

SEEDS = range(2)  # raise it for a longer search
ACCOUNTS, ROUNDS = 12, 3
DAY = {"documentDate": "2026-03-09"}
SHOWN = f"""id kind number status date currency sourceNumber originalNumber orderNumber pricesIncludeTax
    netAmount taxAmount totalAmount roundingAmount dueAmount prepaidAmount: paidAmount creditedAmount
    taxByRate {{ name percent netAmount }} lines {{ nodes {{ id item quantity unitPrice orderNumber
        quantities(conversion: "{CREDITING}") {{ pending }} }} }}"""


def payable(document):
    return document.totalAmount + document.roundingAmount


def left(invoice):
    return payable(invoice) - Decimal(invoice.creditedAmount)


class Shop:
    def __init__(self, api, random):
        self.api, self.random, self.exact, self.count = api, random, {}, 0
        self.voided = set()

    async def standing(self, kind):
        found = (await self.api.call("documents", f"nodes {{ {SHOWN} }}", kind=kind, first=500)).nodes
        return sorted((each for each in found if each.status != "VOID"), key=lambda each: int(each.id))

    async def sell(self, *, is_vat_seller):
        random = self.random
        terms = [some_terms(random, n, is_vat_seller=True) for n in range(ACCOUNTS)] * 2
        orders = [some_order(random, f"SO-{n}", x, is_vat_seller=is_vat_seller) for n, x in enumerate(terms)]
        await set_up_parties(self.api, orders, is_vat_seller=is_vat_seller)
        await set_company(self.api, currency="EUR")
        saved = await self.api.stocked(*orders)
        await self.convert(INVOICING, lines=[pick(each.lines.nodes[0]) for each in saved[::3]])
        await self.api.convert(allMatching={}, options=DAY | CONSOLIDATE)

    async def convert(self, conversion, records=(), **selection):
        """As its preview says."""
        selection |= {"conversion": conversion, "options": DAY}
        preview = await previewed(self.api, records, **selection)
        batch = await self.api.convert(records, **selection)
        made = await self.api.call(
            "batch", "resultDocuments(first: 200) { nodes { totalAmount } }", id=batch.id
        )
        assert sum(x.totalAmount for x in made.resultDocuments.nodes) == sum(x.amount for x in preview.total)
        failed = [each for each in await self.api.lines(batch) if each.status == "FAILED"]
        assert {x.errorMessage for x in failed} == {x.message for x in preview.rejectedRecords}
        assert "UNEXPECTED_ERROR" not in {each.reason for each in failed}
        return failed

    def refund(self, invoice, amount, of=None, **fields):
        self.count += 1
        self.exact[f"SR-{self.count}"] = amount
        terms = {
            "currency": invoice.currency,
            "pricesIncludeTax": True,
            "prepaid": self.random.random() < 0.3,
        }
        return returned(money(amount, **fields), number=f"SR-{self.count}", of=of or invoice.number, **terms)

    def some_return(self, invoice):
        random, sold = self.random, self.random.choice(invoice.lines.nodes)
        amount = (payable(invoice) * random.randint(1, 40) / 100).quantize(payable(invoice))
        of = random.choice([invoice.number, sold.orderNumber or invoice.orderNumber])
        match random.choice(["money", "rate", "charge", "goods", "goods"]):
            case "money":
                return self.refund(invoice, amount, of)
            case "rate":
                return self.refund(invoice, amount, of, taxPercent=random.choice(["0", "19", "20"]))
            case "charge":
                return self.refund(invoice, (amount / 20).quantize(amount), of, description="Deal")
        given = self.refund(invoice, amount, of)
        del self.exact[given["number"]]
        price = Decimal(sold.unitPrice) * random.choice([1, 1, Decimal("0.5")])
        goods = line(
            random.choice([sold.quantity, round(sold.quantity / 2, 6)]), sold.item, round(abs(price), 6)
        )
        lines = [{"number": 1} | goods, *random.choice([[], [], [{"number": 2} | money("0.1")]])]
        return given | {"lines": lines, "pricesIncludeTax": random.random() < 0.5}

    async def credit_some(self):
        random, invoices = self.random, await self.standing("Invoice")
        returns = [self.some_return(each) for each in random.choices(invoices, k=len(invoices))]
        await self.convert(CREDITING_RETURNS, await self.api.save(*returns))
        open_lines = [
            x for each in await self.standing("Invoice") for x in each.lines.nodes if x.quantities.pending
        ]
        await self.convert(CREDITING, lines=[pick(each) for each in random.sample(open_lines, 6)])
        for note in random.sample(await self.standing("CreditNote"), 4):
            if errors := await void(self.api, note):
                assert "without its discount" in errors[0].message
                assert min(each.netAmount for each in note.taxByRate) < 0
            else:
                self.voided.add(note.sourceNumber)

    async def credit_the_rest(self):
        lines = [x for each in (await self.standing("Invoice"))[::2] for x in each.lines.nodes]
        failed = await self.convert(
            CREDITING, lines=[pick(each) for each in lines if each.quantities.pending]
        )
        assert [each for each in failed if each.reason != "NEGATIVE_TOTAL"] == []
        rest = [self.refund(each, left(each)) for each in await self.standing("Invoice") if left(each) > 0]
        assert await self.convert(CREDITING_RETURNS, await self.api.save(*rest)) == []


@pytest.mark.parametrize("seed", SEEDS)
async def test_credits_come_to_their_invoices_to_the_cent(api, seed):
    shop = Shop(api, Random(seed))
    await shop.sell(is_vat_seller=seed % 2 == 0)
    await api.define(CREDITING_RETURNS, chunkSize=7)
    for _ in range(ROUNDS):
        await shop.credit_some()
    await shop.credit_the_rest()

    invoices, notes = await shop.standing("Invoice"), await shop.standing("CreditNote")
    assert [each for each in invoices if left(each)] == []
    given = added_by_key((each.sourceNumber, payable(each)) for each in notes)
    exact = (shop.exact.keys() & given.keys()) - shop.voided
    assert len(exact) > ACCOUNTS and {x: given[x] for x in exact} == {x: shop.exact[x] for x in exact}

    journal, sums = await table(api, "journal.csv"), Counter()
    invoice_of = {each.number: each.originalNumber or each.number for each in invoices + notes}
    for row in (row for row in journal if row.purpose not in ("RECEIVABLE", "PREPAID")):
        key = invoice_of[row.number], row.purpose, row.taxName or row["taxPercent"]
        sums[key] += Decimal(row.debit) - Decimal(row.credit)
        sums[*key, "EUR"] += Decimal(row.companyDebit) - Decimal(row.companyCredit)
    assert {key: amount for key, amount in sums.items() if amount} == {}
    check_summary(await summary(api), invoices + notes)
    check_journal(journal, invoices + notes)
    check_documents(await table(api, "documents.csv"), await records(api), invoices + notes)
