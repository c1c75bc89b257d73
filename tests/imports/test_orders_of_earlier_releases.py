"""Version 0.2.0 read the same exports with fewer facts, and kept no note of them."""

import pytest

from tests.imports.shops import billed, case, changed, imported, orders, set_up, sums
from tests.imports.uploading import counts
from tests.invoicing.steps import bill
from tests.rates.selling import goods, gross, rows, sale, tax

DAY = {"date": "2026-12-02", "accountName": "Ada Muster"}
TWO_RATES = [tax("19.00", "19", "DE MwSt"), tax("7.00", "7", "DE MwSt")]
COATS = goods("80", "Wool coat S"), goods("80", "Wool coat M")

# Each file, and one of its orders as that version stored it.
STORED = {
    "shopify-two-rates.csv": gross(
        goods("119"), goods("107", "TEA"), number="#701", taxes=TWO_RATES, statedTotal="226", **DAY
    ),
    "shopify-paid-with-balance.csv": sale(
        *COATS, number="#2", statedTotal="160", date="2026-11-02", accountName="Mira Olsen"
    ),
    "amazon-de.tsv": gross(
        goods("23.80", "CUP"), number="302-0000001-0000001", taxes=[tax("3.80")], date="2026-11-30"
    ),
    "odoo-19.csv": sale(
        goods("100", "Tea pot"), number="S00901", taxes=[tax("19")], statedTotal="119", date="2026-12-02"
    ),
    "etsy-de.csv": sale(goods("23.80", "CUP"), number="801", taxes=[tax("0")], **DAY),
    "woo-part-refund.csv": sale(
        goods("10", "CUP", 3), number="603", taxes=[tax("5.70")], statedTotal="35.70", **DAY
    ),
}


@pytest.fixture(autouse=True)
async def company(api):
    await set_up(api)


async def test_a_billed_order_is_not_refused_held_changed_or_billed_again(api):
    await api.save(*STORED.values())
    invoices, before = await billed(api), await orders(api)
    assert len(invoices) == len(STORED)

    for name in [*STORED] * 2:
        report = await imported(api, case(name))
        assert (report.changed, report.holdCount, report.ignored) == (0, 0, []), name

    assert before.items() <= (await orders(api)).items()
    assert invoices.items() <= (await billed(api)).items()


async def test_a_billed_order_is_told_of_another_total_and_is_cancelled_once(api):
    await api.save(STORED["etsy-de.csv"], STORED["shopify-two-rates.csv"])
    await billed(api)
    refunded = changed("shopify-two-rates.csv", {"Financial Status": "refunded"})

    dearer = await imported(api, changed("etsy-de.csv", {"Price": "30"}))
    assert "for 23.80, though this export has 30.00" in dearer.notes[0].message
    assert (await imported(api, refunded)).unconfirmed == {"CANCELLED": 1}

    await api.do("reopenDocuments", documentIds=[(await orders(api))["#701"].id])
    assert counts(await imported(api, refunded)) == (1, 0, 0, 1, 0)


async def test_a_partly_billed_order_keeps_its_amounts_and_is_not_held(api):
    (saved,) = await api.save(STORED["shopify-paid-with-balance.csv"])
    await bill(api, saved, 1)

    report = await imported(api, changed("shopify-paid-with-balance.csv", {"Fulfilled at": "2026-11-05"}))

    assert (report.holdCount, (await orders(api))["#2"].deliveryDate) == (0, "2026-11-05")
    assert [each.pending for each in await api.quantities(saved)] == [0, 1]


async def test_an_open_order_gains_the_new_facts(api):
    await api.save(*STORED.values())

    invoices = await billed(api, *map(case, STORED))

    assert sums({n: each for n, each in invoices.items() if n in {x["number"] for x in STORED.values()}}) == {
        "#701": "226.00",
        "801": "23.80",
        "603": "23.80",
    }
    assert (invoices["#701"].accountName, rows(invoices["801"])) == (
        "Muster Café GmbH",
        ["19% of 20.00 = 3.80"],
    )
    assert (await orders(api))["#2"].status == "ON_HOLD"
