"""From orders to mailed invoices, with nobody there."""

from dataclasses import replace

import pytest

from tests.deliveries.night_steps import DELIVERING, billed, follow
from tests.schedules.steps import fire, runs
from tests.support.builders import CONSOLIDATE, condition, line, order
from tests.support.site import eventually


@pytest.fixture
def settings(inbox):
    return inbox.settings


@pytest.fixture
async def evening(api, site):
    """A schedule on the clock is due, and another follows it."""
    await api.stock(TEA=100)
    await api.stock(branch="SOUTH", TEA=100)
    cafe, deli = ({"account": name, "accountEmail": f"{name}@buyer.example"} for name in ("cafe", "deli"))
    await api.save(
        order("SO-1", line(10), **cafe, deliveryDate="2026-03-03"),
        order("SO-2", line(5), **cafe, deliveryDate="2026-03-03"),
        order("SO-3", line(7), **deli, deliveryDate="2026-03-03", branch="SOUTH"),
        order("LATER", line(1), **deli, deliveryDate="2099-01-01"),
    )
    due = {"where": [condition("deliveryDate", "AT_MOST", "today+1")]}
    delivering = {"key": "delivering", "conversion": DELIVERING, "cron": "0 0 29 2 *", "filter": due}
    await api.do("saveSchedule", input=delivering)
    await follow(api, options=CONSOLIDATE | {"send": True})
    await site.sql("update schedules set next_run_at = now() where key = 'delivering'")


async def check_morning(api, inbox):
    async def all_are_sent():
        mails = (await api.call("documents", "nodes { mail { status } }", kind="Invoice")).nodes
        return [each.mail.status for each in mails] == ["DELIVERED"] * 2

    await eventually(all_are_sent, 120)
    assert await billed(api, "account netAmount") == [("cafe", "30.00"), ("deli", "14.00")]
    assert sorted(message["To"] for message in inbox.messages) == ["cafe@buyer.example", "deli@buyer.example"]
    assert (await api.on_hand("TEA"), await api.on_hand("TEA", branch="SOUTH")) == (85, 93)
    assert [run.status for run in await runs(api)] == ["SUCCEEDED"] * 3


async def test_with_two_workers(api, site, inbox, evening):
    for name in ("one", "two"):
        site.start_worker(replace(site.worker, name=name), delivers=True)

    await check_morning(api, inbox)


async def test_with_a_restart_between_the_stages(api, site, inbox, evening):
    """The worker after the restart is a new process, and Redis has forgotten everything."""
    await fire(site)
    assert (len(await api.documents("DeliveryNote")), await billed(api)) == (3, [])
    await site.db.signals.redis.flushall()

    site.spawn("worker", **inbox.settings)

    await check_morning(api, inbox)
