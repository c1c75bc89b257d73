"""Work that was planned while the database's clock was ahead goes on once that is corrected."""

import datetime as dt

import pytest
from sqlalchemy import DateTime

from db.tables import batches, metadata
from domain.batches import lease
from domain.unattended.upkeep.clock_corrections import follow_the_clock
from tests.batches.steps import finished
from tests.invoicing.steps import invoiced
from tests.mail.steps import post_due
from tests.schedules.steps import fire, runs, save_schedule
from tests.speed.meter import rows_read
from tests.support.builders import SCHEDULED_INVOICING, order, orders
from tests.support.clock import set_clock
from tests.support.site import eventually
from tests.webhooks.receiver import QUICK, Receiver, all_are, answer, create_webhook, deliveries
from tests.webhooks.steps import send

HOUR = dt.timedelta(hours=1)


@pytest.fixture
def settings(inbox):
    return inbox.settings | QUICK


async def set_back(site, by):
    """To the stored data, a clock that goes back is all its times going forward."""
    for table in metadata.sorted_tables:
        if times := [column.name for column in table.c if isinstance(column.type, DateTime)]:
            moves = ", ".join(f"{name} = {name} + $1::interval" for name in times)
            await site.sql(f"update {table.name} set {moves}", by)


async def follow(site):
    await follow_the_clock(site.db, site.worker.lease)


async def next_run(site):
    ((moment,),) = await site.sql("select next_run_at from schedules")
    return f"{moment:%Y-%m-%dT%H:%M}"


async def test_a_worker_brings_back_schedules_batches_and_housekeeping(site, api):
    (first,) = await api.stocked(order("SO-1"))
    queued = await api.submit([first])
    await save_schedule(api, cron="0 6 * * *")
    planned = await next_run(site)
    await set_back(site, dt.timedelta(days=365))

    site.start_worker()

    async def is_replanned():
        return await next_run(site) == planned

    assert (await finished(api, queued)).status == "COMPLETED"
    await eventually(is_replanned)
    assert await site.sql("select from tenants where greatest(reconciled_at, last_turn_at) > now()") == []


@pytest.mark.parametrize(
    ("cron", "corrected", "expected"),
    [
        ("0 6 * * *", "2026-03-09T05:59:50", "2026-03-10T06:00"),
        ("0 6 * * *", "2026-03-08T12:00", "2026-03-09T06:00"),
        ("0 6 * * *", "2025-03-02T05:00", "2025-03-02T06:00"),
        ("*/15 * * * *", "2026-03-09T05:01", "2026-03-09T05:15"),
    ],
    ids=["seconds repeat no tick", "a day", "a year", "an hour"],
)
async def test_a_schedule_fires_at_its_next_tick(site, api, monkeypatch, cron, corrected, expected):
    set_clock(monkeypatch, "2026-03-09T05:59Z")
    await save_schedule(api, cron=cron)
    await save_schedule(api, "paused", cron=cron, active=False)
    set_clock(monkeypatch, "2026-03-09T06:00:01Z")
    await fire(site)

    set_clock(monkeypatch, f"{corrected}Z")
    await follow(site)
    for moment, count in ((f"{expected}:00+00:01", 1), (f"{expected}Z", 2)):
        set_clock(monkeypatch, moment)
        await fire(site)
        assert len(await runs(api)) == count


@pytest.mark.parametrize("by", [dt.timedelta(minutes=10), dt.timedelta(days=365)])
async def test_leases_and_waits_end_but_a_chosen_time_stays(site, api, by):
    abandoned, failing, later = await api.stocked(*orders(3))
    await api.submit([abandoned], label="abandoned")
    await lease.claim(site.db, site.worker)
    await api.submit([failing], label="failing")
    await api.define(active=False)
    await site.turn()
    run_at = dt.datetime.now(dt.UTC) + HOUR
    await api.submit([later], label="later", conversion=SCHEDULED_INVOICING, runAt=run_at.isoformat())

    async def waits():
        rows = await site.sql("select label, greatest(due_at, lease_expires_at) - now() from batches")
        return {label: round(wait / dt.timedelta(minutes=1) + 0.25) for label, wait in rows}

    await follow(site)
    assert await waits() == {"abandoned": 1, "failing": 2, "later": 60}

    await set_back(site, by)
    await follow(site)
    assert await waits() == {"abandoned": 1, "failing": 0, "later": 60 + by // dt.timedelta(minutes=1)}


async def test_webhooks_and_mail_go_on(site, api, inbox):
    async with Receiver() as receiver:
        hook, _ = await create_webhook(api, receiver.url)
        (invoice,) = await invoiced(api, order("SO-1", accountEmail="buyer@shop.example"))
        receiver.reply = answer(429)
        await send(site)
        await api.do("sendDocuments", documentIds=[invoice.id])
        inbox.on_data = lambda envelope: "421 4.7.0 Try again later"
        await post_due(site, **inbox.settings, smtp_backoff_seconds=0.05)
        await set_back(site, HOUR)
        inbox.on_data = lambda envelope: None
        receiver.reply = answer(204)

        site.start_worker(delivers=True)

        await deliveries(api, hook, all_are("DELIVERED"))
        await eventually(lambda: site.sql("select from mails where status = 'DELIVERED'"))


async def test_looking_reads_no_finished_batch(site, api):
    await invoiced(api, order("SO-1"))
    copied = ", ".join(c.name for c in batches.c if c.name not in ("id", "number", "urgency"))
    await site.sql(
        f"insert into batches (number, {copied}) select n, {copied} from batches, generate_series(1, 500) n"
    )

    with rows_read() as counts:
        await follow(site)

    assert counts and [text for count, text in counts if count > 50] == []
    await site.sql("delete from batches where number not like 'CVB%'")
