"""When a schedule fires."""

import asyncio
import datetime as dt
from dataclasses import replace

from tests.invoicing.steps import set_company
from tests.schedules.steps import batches, fire, runs, save_schedule
from tests.support.builders import COMPANY, orders
from tests.support.clock import set_clock
from tests.support.site import eventually


async def test_three_workers_fire_a_tick_once(api, site):
    await api.stocked(*orders(3))
    await save_schedule(api, cron="0 6 29 2 *")
    await site.sql("update schedules set next_run_at = now()")

    for name in "abc":
        site.start_worker(replace(site.worker, name=name))

    await eventually(api.documents)
    assert (len(await runs(api)), len(await batches(api))) == (1, 1)


async def test_ticks_missed_in_an_outage_fire_once(api, site, monkeypatch):
    set_clock(monkeypatch, "2026-03-02T05:59:59Z")
    await save_schedule(api)
    await fire(site)
    assert await runs(api) == []

    set_clock(monkeypatch, "2026-03-09T12:00Z")
    await save_schedule(api, label="Saved while it was due")
    await asyncio.gather(*(fire(site) for _ in range(5)))
    await fire(site)

    assert len(await runs(api)) == 1
    schedule = await api.call("schedule", "lastRunAt nextRuns(count: 1)", key="nightly")
    assert schedule == {"lastRunAt": "2026-03-09T12:00:00+00:00", "nextRuns": ["2026-03-10T06:00:00+00:00"]}


async def test_a_schedule_follows_its_companys_time_zone_unless_it_has_its_own(api, site, monkeypatch):
    set_clock(monkeypatch, "2026-03-02T00:00Z")
    await save_schedule(api, "follows", filter={"company": COMPANY})
    await save_schedule(api, "own", filter={"company": COMPANY}, timeZone="America/Chicago")
    await save_schedule(api, "tenant")

    await set_company(api, timeZone="Asia/Dubai")
    await api.do("saveTenant", input={"timeZone": "Europe/Istanbul"})
    for hour in ("02", "03", "06", "12"):
        set_clock(monkeypatch, f"2026-03-02T{hour}:00Z")
        await fire(site)

    listed = (await api.call("schedules", "nodes { timeZone lastRunAt }")).nodes
    assert [(each.timeZone, each.lastRunAt[11:16]) for each in listed] == [
        ("Asia/Dubai", "02:00"),
        ("America/Chicago", "12:00"),
        ("Europe/Istanbul", "03:00"),
    ]


async def test_a_schedule_runs_once_a_day_over_both_clock_changes(api, site, monkeypatch):
    for key, days in (("spring", ("03-28", "03-29", "03-30")), ("autumn", ("10-24", "10-25", "10-26"))):
        set_clock(monkeypatch, f"2026-{days[0]}T00:00+02:00")
        await save_schedule(api, key, cron="30 2 * * *", timeZone="Europe/Berlin")
        fired = set()
        for day in days:
            for minutes in (30, 60, 90, 120):
                midnight = dt.datetime.fromisoformat(f"2026-{day}T00:00Z")
                set_clock(monkeypatch, midnight + dt.timedelta(minutes=minutes))
                await fire(site)
                fired.add((await api.call("schedule", "lastRunAt", key=key)).lastRunAt)
        await api.do("deleteSchedule", key=key)

        assert sorted(run[5:10] for run in fired if run) == list(days)


async def test_presets_and_cron_runs_say_when_a_schedule_would_fire(api, monkeypatch):
    set_clock(monkeypatch, "2026-10-24T23:30Z")

    for preset in await api.call("schedulePresets", "cron"):
        assert len(await api.call("cronRuns", cron=preset.cron)) == 5
    hourly = await api.call("cronRuns", cron="0 * * * *", timeZone="Europe/Berlin", count=3)
    assert [run[11:] for run in hourly] == ["02:00:00+02:00", "02:00:00+01:00", "03:00:00+01:00"]
    for wrong in ({"count": 101}, {"timeZone": "Berlin"}, {"cron": "@daily"}):
        assert (await api.error_of("cronRuns", **{"cron": "0 * * * *"} | wrong))[0] == "INVALID_INPUT"


async def test_a_schedule_says_in_words_when_it_fires(api):
    await save_schedule(api, cron="0 6 * * 1#2")

    schedule = await api.call("schedule", "cronText", key="nightly")

    assert schedule.cronText == "At 06:00 on the second Monday of the month"
