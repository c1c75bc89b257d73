"""`batchwright credit` for an amount, or for the shipping."""

import re

from tests.invoicing.steps import made
from tests.refunds.returning import INVOICE, by_rate, sale
from tests.refunds.test_refunded_goods import TOLD, refunded_mug

SHIPPING = {"type": "CHARGE", "reason": "Shipping", "amount": "10", "taxPercent": "19"}


async def test_an_amount_the_shipping_and_the_rest_are_credited(site, api, terminal):
    await api.convert(await api.stocked(sale(adjustments=[SHIPPING])))
    site.start_worker()
    ten = "credit", INVOICE, "--amount", "10.00"

    shown = (await terminal.run(*ten, "--dry-run")).stdout
    assert re.search(r"All +8\.83 +1\.17 +10\.00", shown)
    token = re.search(r"--preview-token=\S+", shown)[0]
    await terminal.run(*ten, token, "--key", "ten")
    assert "already submitted" in (await terminal.run(*ten, token, "--key", "ten")).stderr
    assert "227.90 EUR is left" in (await terminal.run(*ten, token, code=1)).stderr
    await terminal.run("credit", INVOICE, "--shipping", "--line", "1=0.5")
    await terminal.run("credit", INVOICE, "--paid-out")

    notes = await made(api, "CreditNote")
    assert [by_rate(each) for each in notes] == [
        {19: "5.50", 7: "4.50"},
        {19: "71.40"},
        {19: "54.00", 7: "102.50"},
    ]
    assert [str(each.dueAmount) for each in notes] == ["10.00", "71.40", "0.00"]


async def test_goods_that_a_shop_has_refunded_are_credited_only_as_further_units(site, api, terminal):
    await refunded_mug(api)
    site.start_worker()
    mug = "credit", INVOICE, "--line", "1=1"

    assert TOLD in (await terminal.run(*mug, code=1)).stderr
    assert TOLD in (await terminal.run(*mug, "--paid-out", "--restock", code=1)).stderr
    await terminal.run(*mug, "--paid-out", "--further-units")

    assert len(await made(api, "CreditNote")) == 2
