"""A count from another system that includes our own documents."""

import random

import pytest

from tests.documents.steps import elsewhere, offered, refusal, void
from tests.invoicing.steps import bill, credit, made
from tests.postings.steps import post
from tests.support.builders import line, order


def counted(count, quantity=10, system="erp"):
    (total,) = elsewhere(count)
    return order("SO-1", line(quantity, convertedElsewhere=[total | {"includesPostedTo": system}]))


class Trade:
    """One order of one line."""

    def __init__(self, api, saved):
        self.api, self.order = api, saved

    async def invoice(self, quantity):
        await bill(self.api, self.order, quantity)
        return (await made(self.api))[-1]

    async def credit(self, invoice, quantity, **options):
        await credit(self.api, invoice, quantity, **options)
        return (await made(self.api, "CreditNote"))[-1]

    async def sync(self, count, quantity=10):
        await self.api.save(counted(count, quantity))
        return await self.pending()

    async def pending(self):
        return (await self.api.quantities(self.order))[0].pending


@pytest.fixture
async def trade(api):
    return Trade(api, *await api.stocked(counted(0)))


async def test_a_posted_invoice_is_counted_once(api, trade):
    await post(api, await trade.invoice(4))
    assert [await trade.sync(count) for count in (4, 7, 7, 10, 4, 0)] == [6, 3, 3, 0, 6, 6]


async def test_only_postings_to_that_system_count(api, trade):
    invoice = await trade.invoice(4)
    await post(api, invoice, error="No such tax.")
    await post(api, invoice, system="other", externalId="1")
    assert await trade.sync(3) == 3


@pytest.mark.parametrize(("ours", "theirs", "meanwhile"), [(4, 0, 2), (4, 3, 0), (6, 0, 0), (10, 0, 0)])
async def test_a_posting_may_be_recorded_after_its_count(api, trade, ours, theirs, meanwhile):
    invoice = await trade.invoice(ours)
    assert await trade.sync(ours + theirs) == await trade.sync(ours + theirs) == meanwhile

    await post(api, invoice)

    assert await trade.pending() == await trade.sync(ours + theirs) == 10 - ours - theirs
    assert bool(await offered(api)) == (ours < 10)


async def test_a_count_cannot_include_an_invoice_that_was_made_after_it(api, trade):
    await trade.sync(5)
    invoice = await trade.invoice(4)
    await trade.sync(6)
    await post(api, invoice)
    assert await trade.pending() == await trade.sync(10) == 0


async def test_a_count_cannot_include_an_invoice_whose_posting_began_after_it(api, trade):
    invoice = await trade.invoice(4)
    await trade.sync(5)
    await post(api, invoice, inProgress=True)
    await post(api, invoice)
    assert await trade.pending() == await trade.sync(9) == 1


async def test_a_void_frees_only_what_the_other_system_has_not_invoiced_meanwhile(api, trade):
    invoice = await trade.invoice(10)
    assert await trade.sync(3) == 0
    await void(api, invoice)
    assert await trade.pending() == 7


async def test_a_credit_lowers_the_count_only_if_it_rebills(api, trade):
    invoice = await trade.invoice(6)
    await post(api, invoice, await trade.credit(invoice, 1))
    assert await trade.sync(6 + 3) == 1

    rebilling = await trade.credit(invoice, 2, rebill=True)
    assert await trade.sync(6 + 3) == await trade.sync(6 + 3 - 2) == 3
    await post(api, rebilling)
    assert await trade.pending() == await trade.sync(6 + 3 - 2) == 3


async def test_a_rebill_frees_only_what_the_other_system_has_not_invoiced_meanwhile(api, trade):
    invoice = await trade.invoice(10)
    await trade.sync(3)
    rebilling = await trade.credit(invoice, 10, rebill=True)
    assert await trade.pending() == 7
    assert (await void(api, rebilling)).errors[0].code == "DOCUMENT_LOCKED"


async def test_a_count_follows_edits_until_a_plain_total_replaces_it(api, trade):
    invoice = await trade.invoice(10)
    await trade.sync(3)
    await api.save(order("SO-1", line(15)))
    assert await trade.pending() == 2

    await api.save(order("SO-1", line(15, convertedElsewhere=elsewhere(1))))
    await void(api, invoice)
    assert await trade.pending() == 14


async def test_a_line_with_a_count_of_zero_can_be_removed_or_deleted(api, trade):
    await api.save(order("SO-1", line(number=2)), counted(0) | {"number": "SO-2"})
    for each in await api.documents("SalesOrder"):
        await api.do("deleteDocument", documentId=each.id)
    assert await api.site.sql("select from outside_counts") == []


async def test_a_count_that_cannot_be_right_is_refused(api, trade):
    await post(api, await trade.invoice(4))
    above = await refusal(api, "saveDocuments", documents=[counted(11)])
    assert above.message.endswith("4 converted here and 11 in erp, so its quantity cannot be 10.")
    assert (
        "only in case" in (await refusal(api, "saveDocuments", documents=[counted(4, system="ERP")])).message
    )


@pytest.mark.parametrize("seed", range(3))
async def test_a_partner_that_announces_its_postings_is_never_offered_too_much(api, trade, seed):
    """Its clerk invoices too, and its count may arrive between a posting and the news of it."""
    dice, clerk, synced_clerk, ours = random.Random(seed), 0, 0, {}
    waiting, unreported, there = [], [], 0
    await trade.sync(0, 200)
    for step in dice.choices(
        ["invoice", "clerk", "sync", "post", "report", "void"], [3, 2, 3, 2, 2, 1], k=40
    ):
        if step == "invoice":
            waiting.append(await trade.invoice(quantity := dice.randint(1, 4)))
            ours[waiting[-1].id] = quantity
        elif step == "clerk":
            clerk += dice.randint(1, 4)
        elif step == "sync":
            await trade.sync(there + (synced_clerk := clerk), 200)
        elif step == "post" and waiting:
            unreported.append(waiting.pop(dice.randrange(len(waiting))))
            await post(api, unreported[-1], inProgress=True)
            there += ours[unreported[-1].id]
        elif step == "report" and unreported:
            await post(api, unreported.pop(dice.randrange(len(unreported))))
        elif step == "void" and waiting:
            await void(api, waiting[-1])
            del ours[waiting.pop().id]
        assert await trade.pending() <= 200 - sum(ours.values()) - synced_clerk, step

    if unreported:
        await post(api, *unreported)
    assert await trade.sync(there + clerk, 200) == 200 - sum(ours.values()) - clerk
