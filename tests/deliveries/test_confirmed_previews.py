"""A preview of confirmations gives what the run gives."""

import random

import pytest

from tests.deliveries.confirming import FAULT, confirm, send, shipped, targets
from tests.invoicing.steps import CREDITING, allowance, charge
from tests.support.builders import INVOICING, codes, line, order, orders

PREVIEW = f"""token documents total {{ amount }} inStock {{ documents quantity total {{ amount }} }}
    confirmations {{ accepted ignored rejected }}
    ignoredConfirmations {FAULT} rejectedRecords {FAULT} shortOfStock {FAULT}"""


async def preview(api, *confirmations, conversion=INVOICING):
    selection = {"conversion": conversion, "confirmations": confirmations}
    return await api.call("previewConversion", PREVIEW, selection=selection)


def traced(faults):
    return [(each.code, each.path[each.path.index("confirmations") + 1]) for each in faults]


async def test_it_traces_each_finding_to_its_confirmation_and_writes_nothing(api):
    await api.save(*orders(2), order("SO-3", taxCategory="REVERSE_CHARGE"))
    await api.stock(TEA=9)
    await confirm(api, shipped("OLD", "SO-2", TEA=1))
    file = [
        shipped("S-1", TEA=6),
        shipped("OLD", "SO-2", TEA=1),
        shipped("S-2", TEA=5),
        shipped("S-3", TEA=4),
        shipped("S-4", "SO-3", TEA=1),
        shipped("S-5", "SO-2", TEA=0),
    ]

    seen = await preview(api, *file)

    assert seen.confirmations == {"accepted": 4, "ignored": 1, "rejected": 1}
    assert traced(seen.ignoredConfirmations) == [("ALREADY_CONVERTED", "1")]
    assert traced(seen.rejectedRecords) == [("EXCEEDS_AVAILABLE", "2"), ("INCOMPLETE", "4")]
    assert traced(seen.shortOfStock) == [("NO_STOCK", "3")]
    assert (seen.documents, seen.inStock.documents, seen.inStock.quantity) == (2, 1, 6)
    assert (await send(api, *file, previewToken=seen.token)).recordsSubmitted == 4


async def test_its_token_keeps_out_a_source_that_has_changed(api):
    await api.stocked(*orders(2))
    file = [shipped("S-1"), shipped("S-2", "SO-2")]
    token = (await preview(api, *file)).token
    await api.save(order("SO-2", line(11)))

    receipt = await send(api, *file, previewToken=token)

    assert (traced(receipt.rejectedRecords), receipt.totalQuantity) == ([("SELECTION_CHANGED", "1")], 10)


@pytest.mark.parametrize("seed", range(3))
async def test_several_of_one_source_come_to_what_the_run_makes(api, site, seed):
    chance = random.Random(seed)
    goods = line(9, "TEA", "1.37", taxPercent="19"), line(7, "JAM", "0.335", taxPercent="7")
    extras = {"adjustments": [charge("4.99"), allowance("1.00")]}
    coupon = line(1, "OFF", "-0.50", stocked=False, taxPercent="19")
    await api.stocked(order("SO-1", *goods, **extras), order("SO-2", *goods, coupon), order("SO-3", *goods))

    async def check(numbers, conversion, kind):
        file = [
            shipped(f"S-{n}", chance.choice(numbers), TEA=chance.randrange(4), JAM=chance.randrange(3))
            for n in range(12)
        ]
        seen = await preview(api, *file, conversion=conversion)
        receipt = await send(api, *file, conversion=conversion)
        await site.work()
        made = await targets(api, kind)
        assert (seen.documents, seen.total[0].amount) == (len(made), sum(each.totalAmount for each in made))
        assert codes(seen.rejectedRecords) == codes(receipt.rejectedRecords)
        return made

    invoices = await check(["SO-1", "SO-2", "SO-3"], INVOICING, "Invoice")
    await check([each.number for each in invoices[:4]], CREDITING, "CreditNote")
