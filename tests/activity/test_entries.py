"""What the entries of batches and set-up say, and to whom."""

import pytest

from tests.activity.steps import entries, newest, story, summaries
from tests.invoicing.steps import set_account, set_company
from tests.schedules.steps import fire_now, save_schedule
from tests.support.builders import (
    COMPANY,
    INVOICING,
    ONLY_NORTH,
    ONLY_SOUTH,
    PRINTING,
    RECEIVING,
    ids,
    line,
    order,
    orders,
)

DATED = {"options": {"documentDate": "2026-03-31"}, "label": "March"}


async def test_a_batch_tells_who_submitted_and_controlled_it(site, api):
    anna = await site.user(api, name="anna")
    first, second = await api.save(*orders(2))
    await api.submit([first], key="parts", part=1, totalParts=2, **DATED)
    batch = await api.submit([second], key="parts", part=2, totalParts=2, **DATED)
    for control in ("pauseBatch", "resumeBatch"):
        await anna.do(control, batchId=batch.id)
    await site.work()
    for control in ("retryFailedLines", "cancelBatch"):
        await anna.do(control, batchId=batch.id)

    assert [told[:2] for told in await story(api, batchId=batch.id)] == [
        ("admin", 'Submitted batch CVB-000001, "March": 1 record, for invoices dated 2026-03-31.'),
        ("admin", "Submitted part 2 of 2 of batch CVB-000001: 1 record."),
        ("anna", "Paused batch CVB-000001."),
        ("anna", "Resumed batch CVB-000001."),
        ("anna", "Retried batch CVB-000001, with 2 failed lines."),
        ("anna", "Cancelled batch CVB-000001."),
    ]
    own = (await api.call("batch", "activity { nodes { id } }", id=batch.id)).activity.nodes
    assert ids(own) == ids(await entries(api, batchId=batch.id))
    assert ids(own[:4]) == ids(await entries(api, userName="anna"))
    assert ids(own[4:]) == ids(await entries(api, userName="admin", batchId=batch.id))
    assert await entries(api, userName="nobody") == await entries(api, batchId="none") == []


async def test_a_schedule_submits_in_its_owners_name(site, api):
    await save_schedule(await site.user(api, name="anna"), label="Nightly")
    await api.stocked(order("SO-1"))
    for _ in range(2):  # the second run finds nothing
        await fire_now(site)

    fired, saved = await summaries(api, userName="anna")
    assert saved.startswith("Created schedule nightly, and set conversion to ")
    assert fired.startswith('Schedule nightly submitted batch CVB-000001, "Nightly": all that matches, for')


async def test_set_up_says_what_changed(api):
    await set_company(api, name="Acme", city="Leeds")
    assert await newest(api) == 'Created company ACME, and set name to "Acme", city to "Leeds".'
    await set_company(api, name="Acme", city=None, paymentDays=14, invoiceFormat="FACTUR_X")
    changed = "city removed, payment days to 14, invoice format to factur x"
    assert await newest(api) == f"Changed company ACME: {changed}."
    await api.define(checksStock=False)
    assert await newest(api) == f"Changed conversion {INVOICING}: stock check switched off."
    await api.do("saveSeries", input={"company": COMPANY, "kind": "Invoice", "nextNumber": 501})
    assert await newest(api) == "Set the numbering of the invoices of ACME: next number to 501."
    await set_account(api, name="Anna")
    await set_account(api, email="anna@buyer.example")
    assert await newest(api) == 'Changed account A: email to "anna@buyer.example".'
    await api.stock(TEA=10)
    await api.stock(TEA="2.5", RUM=1, GIN=0)
    assert await newest(api) == "Set the stock of 2 items: RUM from 0 to 1 and TEA from 10 to 2.5."


async def test_closing_and_reopening_a_period(api):
    await set_company(api, closedThrough="2026-02-28")
    for day in ("2026-02-01", "2026-02-01", None, None):
        await api.do("reopenPeriod", company=COMPANY, dateFrom=day)

    reopened = "Reopened the books of ACME, which were closed through"
    assert [(entry.action, entry.summary) for entry in await entries(api, first=3)] == [
        ("PERIOD_REOPENED", f"{reopened} 2026-01-31. No day is closed now."),
        ("PERIOD_REOPENED", f"{reopened} 2026-02-28. They stay closed through 2026-01-31."),
        ("PERIOD_CLOSED", "Closed the books of ACME through 2026-02-28."),
    ]


ORDERS = ["Created sales order SO-N.", "Created sales order SO-S."]
RECEIPTS = ["Created purchase order PO-N."]
ACCOUNT, DEFINITION = "Created account A.", f"Changed conversion {INVOICING}: chunk size to 7."


@pytest.mark.parametrize(
    ("limits", "seen"),
    [
        ({"role": "VIEWER"}, [*ORDERS, *RECEIPTS, ACCOUNT, DEFINITION]),
        ({"scopes": ONLY_NORTH}, [ORDERS[0], *RECEIPTS, DEFINITION]),
        ({"conversions": [RECEIVING, PRINTING]}, RECEIPTS),
    ],
)
async def test_a_reader_sees_only_their_part_of_a_change_and_nothing_of_an_admins(site, api, limits, seen):
    await api.save(order("SO-N"), order("SO-S", branch="SOUTH"), order("PO-N", kind="PurchaseOrder"))
    await set_account(api, name="Anna")
    await api.define(chunkSize=7)
    await api.do("saveSeries", input={"company": COMPANY, "kind": "Invoice", "nextNumber": 501})
    await set_company(api, name="Acme")
    reader = await site.user(api, **limits)

    told = [summary for _, summary, _ in await story(reader, userName="admin")]

    assert told == [*seen, 'Changed company ACME: name to "Acme".']


async def test_each_branch_keeps_its_part_of_a_moved_orders_history(site, api):
    (moved,) = await api.save(order("SO-1"))
    await api.save(order("SO-1", line(11)))
    await api.save(order("SO-1", line(11), branch="SOUTH"))
    north = await site.user(api, scopes=ONLY_NORTH)
    south = await site.user(api, scopes=ONLY_SOUTH)

    assert await summaries(north, documentId=moved.id) == [
        "Moved sales order SO-1 out of NORTH.",
        "Changed sales order SO-1: lines, total from 20.00 GBP to 22.00 GBP.",
    ]
    assert await summaries(south, documentId=moved.id) == [
        "Changed sales order SO-1: branch.",
        "Created sales order SO-1.",
    ]
