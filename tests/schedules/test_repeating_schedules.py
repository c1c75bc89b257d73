import asyncio
from dataclasses import replace

import pytest

from tests.documents.steps import fire, fire_now, offered, refusal, save_schedule
from tests.support.builders import (
    COMPANY,
    CONSOLIDATE,
    INVOICING,
    SCHEDULED_INVOICING,
    condition,
    order,
    orders,
)
from tests.support.clock import set_clock
from tests.support.metrics import counting
from tests.support.site import eventually

ROUTE = "attributes.route"


@pytest.fixture
def tick(api, site):
    """Makes every active schedule due, and fires it."""

    async def now():
        await fire_now(site)
        return (await api.call("schedule", "lastError", key="nightly")).lastError

    return now


async def batches(api):
    return (await api.call("batches", "nodes { label branch status totalLines createdBy { name } }")).nodes


async def runs(api):
    return (await api.call("jobRuns", "nodes { status message }", kind="SCHEDULE")).nodes


async def test_a_run_takes_what_matches_then_whatever_its_date(api, tick):
    await api.stocked(order("SO-1", account="A"), order("SO-2", company="BETA"))
    await save_schedule(api, label="Nightly", filter={"company": COMPANY}, options=CONSOLIDATE)
    await api.stocked(order("SO-3", account="A"), order("SO-4", branch="SOUTH"))
    assert (len(await offered(api)), await batches(api)) == (4, [])

    assert [await tick(), await tick()] == [None, None]

    made = sorted((b.label, b.branch, b.status, b.totalLines) for b in await batches(api))
    assert made == [("Nightly", "NORTH", "COMPLETED", 2), ("Nightly", "SOUTH", "COMPLETED", 1)]
    assert (len(await api.documents()), await offered(api)) == (2, ["SO-2"])
    assert [run.message for run in await runs(api)] == ["Nothing matched.", "Started CVB-000001, CVB-000002."]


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

    await api.do("saveCompany", input={"code": COMPANY, "timeZone": "Asia/Dubai"})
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


async def test_a_schedule_that_cannot_work_is_refused(api):
    crons = [
        None,
        "",
        "* * * *",
        "* * * * * *",
        "60 * * * *",
        "0 0 30 2 *",
        "*/0 * * * *",
        "0 0 */31 2 1#5",
        "\0",
    ]
    wrong = [{"cron": cron} for cron in crons]
    wrong += [{"conversion": None}, {"conversion": INVOICING}, {"key": ""}, {"timeZone": ""}]
    wrong += [{"options": {"colour": 1}}, {"options": 1}, {"filter": {"where": [condition("x", "IS_SET")]}}]
    cases = [(change, "INVALID_INPUT") for change in wrong] + [
        ({"conversion": "unknown"}, "CONVERSION_NOT_AVAILABLE"),
        ({"filterRules": [condition("netAmount", "AT_LEAST", "much")]}, "INVALID_RULE"),
    ]

    for change, code in cases:
        given = {"key": "nightly", "conversion": SCHEDULED_INVOICING, "cron": "0 6 * * *"} | change
        assert (await refusal(api, "saveSchedule", input=given)).code == code, change
    assert (await api.call("schedules", "totalCount")).totalCount == 0


async def test_a_schedule_changes_only_as_told_and_can_be_switched_off_or_deleted(api, tick):
    await api.stocked(*orders(2))
    await save_schedule(api, filter={"numbers": ["SO-2"], "search": "so"})

    off = await api.do("saveSchedule", "schedule { nextRuns }", input={"key": "nightly", "active": False})
    await tick()
    assert (off.schedule.nextRuns, await runs(api)) == ([], [])

    await api.do("saveSchedule", input={"key": "nightly", "active": True})
    await tick()
    kept = await api.call("schedule", "filter { numbers search }", key="nightly")
    assert (list(kept.filter.values()), await offered(api)) == ([["SO-2"], "so"], ["SO-1"])

    await api.do("deleteSchedule", key="nightly")
    assert (await refusal(api, "deleteSchedule", key="nightly")).code == "NOT_FOUND"
    assert len(await batches(api)) == 1


async def test_a_rule_is_strict_on_a_field_that_the_filter_sets_and_else_keeps_empty_values(api, tick):
    routes = ("R1", "R2", "R3", None)
    await api.stocked(*(order(route or "none", attributes={"route": route}) for route in routes))
    await api.define(SCHEDULED_INVOICING, filterRules=[condition(ROUTE, "IN", "R1")])

    await save_schedule(api, filter={"where": [condition(ROUTE, "NOT_IN", "R9")]})
    await tick()
    assert await offered(api) == ["R2", "R3", "none"]

    await save_schedule(api, filter={})
    await tick()
    assert await offered(api) == ["R2", "R3"]

    await save_schedule(api, filterRules=[condition(ROUTE, "IN", "R2")])
    await tick()
    await save_schedule(api, filterRules=None)
    await tick()
    assert await offered(api) == ["R3"]

    await api.convert(allMatching={}, conversion=SCHEDULED_INVOICING)
    assert await offered(api) == []


async def test_a_run_that_cannot_submit_says_why_and_the_next_one_tries_again(api, site, tick):
    await api.stocked(order("SO-1"))
    await save_schedule(api)
    failures = counting("failed_schedule_runs")

    await site.sql("update schedules set filter_rules = $1", [condition("colour", "IS_SET")])
    assert (await tick()).startswith("Invalid rule")
    await save_schedule(api, filterRules=None)
    await api.define(SCHEDULED_INVOICING, active=False)
    assert "is not available" in await tick()
    assert await batches(api) == []

    await api.define(SCHEDULED_INVOICING, active=True)
    assert await tick() is None
    assert [run.status for run in await runs(api)] == ["SUCCEEDED", "FAILED", "FAILED"]
    assert failures() == 2
    assert len(await api.documents()) == 1


async def test_a_run_has_its_owners_present_rights_and_stops_when_they_are_revoked(api, site, tick):
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"), order("SO-3", branch="WEST"))
    clerk = await site.user(api, scopes=[{"company": COMPANY, "branch": "NORTH"}])
    await save_schedule(clerk)
    await tick()
    assert await offered(api) == ["SO-2", "SO-3"]

    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    await site.user(api, "VIEWER")
    assert "may no longer submit" in await tick()

    await site.user(api, scopes=[{"company": COMPANY, "branch": "SOUTH"}])
    assert "may no longer submit" in await tick()

    await api.stocked(order("SO-4"))
    await site.user(api)
    assert await tick() is None
    assert await offered(api) == ["SO-2", "SO-3"]
    assert [batch.createdBy.name for batch in await batches(api)] == ["clerk"] * 2


async def test_only_setting_its_filter_can_widen_a_schedule(api, site, tick):
    await api.stocked(order("SO-1"), order("SO-2", branch="SOUTH"))
    clerk = await site.user(api, scopes=[{"company": COMPANY, "branch": "NORTH"}])
    await save_schedule(clerk)

    await api.do("saveSchedule", input={"key": "nightly", "label": "Renamed"})
    await tick()
    assert await offered(api) == ["SO-2"]
    assert (await clerk.call("schedule", "label", key="nightly")).label == "Renamed"

    await api.do("saveSchedule", input={"key": "nightly", "filter": {}})
    await tick()
    assert await offered(api) == []


async def test_a_repeating_schedule_cannot_fix_the_document_date(api):
    await save_schedule(api)

    refused = await api.call(
        "saveSchedule", input={"key": "nightly", "options": {"documentDate": "2026-01-31"}}
    )

    assert [(each.code, each.path[-1]) for each in refused.errors] == [("INVALID_INPUT", "documentDate")]
