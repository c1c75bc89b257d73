import pytest

from tests.documents.steps import offered, refusal
from tests.schedules.steps import batches, fire, runs, save_schedule, tick
from tests.support.builders import (
    COMPANY,
    CONSOLIDATE,
    INVOICING,
    ONLY_NORTH,
    SCHEDULED_INVOICING,
    condition,
    order,
    orders,
    schedule_input,
)
from tests.support.clock import set_clock
from tests.support.metrics import counting

ROUTE = "attributes.route"


async def test_a_run_takes_what_matches_then_whatever_its_date(api):
    await api.stocked(order("SO-1", account="A"), order("SO-2", company="BETA"))
    await save_schedule(api, label="Nightly", filter={"company": COMPANY}, options=CONSOLIDATE)
    await api.stocked(order("SO-3", account="A"), order("SO-4", branch="SOUTH"))
    assert (len(await offered(api)), await batches(api)) == (4, [])

    assert [await tick(api), await tick(api)] == [None, None]

    made = sorted((b.label, b.branch, b.status, b.totalLines) for b in await batches(api))
    assert made == [("Nightly", "NORTH", "COMPLETED", 2), ("Nightly", "SOUTH", "COMPLETED", 1)]
    assert (len(await api.documents()), await offered(api)) == (2, ["SO-2"])
    assert [run.message for run in await runs(api)] == ["Nothing matched.", "Started CVB-000001, CVB-000002."]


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
        assert (await refusal(api, "saveSchedule", input=schedule_input(**change))).code == code, change
    assert (await api.call("schedules", "totalCount")).totalCount == 0


async def test_a_schedule_changes_only_as_told_and_can_be_switched_off_or_deleted(api):
    await api.stocked(*orders(2))
    await save_schedule(api, filter={"numbers": ["SO-2"], "search": "so"})

    off = await api.do("saveSchedule", "schedule { nextRuns }", input={"key": "nightly", "active": False})
    await tick(api)
    assert (off.schedule.nextRuns, await runs(api)) == ([], [])

    await api.do("saveSchedule", input={"key": "nightly", "active": True})
    await tick(api)
    kept = await api.call("schedule", "filter { numbers search }", key="nightly")
    assert (list(kept.filter.values()), await offered(api)) == ([["SO-2"], "so"], ["SO-1"])

    await api.do("deleteSchedule", key="nightly")
    assert (await refusal(api, "deleteSchedule", key="nightly")).code == "NOT_FOUND"
    assert len(await batches(api)) == 1


async def test_a_rule_is_strict_on_a_field_that_the_filter_sets_and_else_keeps_empty_values(api):
    routes = ("R1", "R2", "R3", None)
    await api.stocked(*(order(route or "none", attributes={"route": route}) for route in routes))
    await api.define(SCHEDULED_INVOICING, filterRules=[condition(ROUTE, "IN", "R1")])

    await save_schedule(api, filter={"where": [condition(ROUTE, "NOT_IN", "R9")]})
    await tick(api)
    assert await offered(api) == ["R2", "R3", "none"]

    await save_schedule(api, filter={})
    await tick(api)
    assert await offered(api) == ["R2", "R3"]

    await save_schedule(api, filterRules=[condition(ROUTE, "IN", "R2")])
    await tick(api)
    await save_schedule(api, filterRules=None)
    await tick(api)
    assert await offered(api) == ["R3"]

    await api.convert(allMatching={}, conversion=SCHEDULED_INVOICING)
    assert await offered(api) == []


async def test_a_run_that_cannot_submit_says_why_and_the_next_one_tries_again(api, site):
    await api.stocked(order("SO-1"))
    await save_schedule(api)
    failures = counting("failed_schedule_runs")

    await site.sql("update schedules set filter_rules = $1", [condition("colour", "IS_SET")])
    assert (await tick(api)).startswith("Invalid rule")
    await save_schedule(api, filterRules=None)
    await api.define(SCHEDULED_INVOICING, active=False)
    assert "is not available" in await tick(api)
    assert await batches(api) == []

    await api.define(SCHEDULED_INVOICING, active=True)
    assert await tick(api) is None
    assert [run.status for run in await runs(api)] == ["SUCCEEDED", "FAILED", "FAILED"]
    assert failures() == 2
    assert len(await api.documents()) == 1


async def test_a_repeating_schedule_cannot_fix_the_document_date(api):
    await save_schedule(api)

    refused = await api.call(
        "saveSchedule", input={"key": "nightly", "options": {"documentDate": "2026-01-31"}}
    )

    assert [(each.code, each.path[-1]) for each in refused.errors] == [("INVALID_INPUT", "documentDate")]


@pytest.mark.parametrize(
    ("preset", "cron", "fired_at", "expected"),
    [
        ("LAST_MONTH", "0 0 1 * *", "2026-03-31T22:00:01Z", ["03-01", "03-31"]),  # midnight in Berlin
        ("THIS_MONTH", "0 18 L * *", "2026-04-01T09:00:00Z", ["03-01", "03-31"]),  # fired late
        ("YESTERDAY", "0 6 * * *", "2026-04-02T09:00:00Z", ["03-31", "04-01"]),  # two ticks in one run
    ],
)
async def test_a_schedule_resolves_its_preset_at_each_run(
    api, site, monkeypatch, preset, cron, fired_at, expected
):
    days = ["02-28", "03-01", "03-31", "04-01", "04-02"]
    await api.stocked(*(order(day, date=f"2026-{day}") for day in days))
    with monkeypatch.context() as saving:
        set_clock(saving, "2026-03-31T12:00:00Z")
        await save_schedule(api, cron=cron, timeZone="Europe/Berlin", filter={"datePreset": preset})

    set_clock(monkeypatch, fired_at)
    await fire(site)

    (batch,) = (await api.call("batches", "nodes { id }")).nodes
    assert [each.sourceDocumentNumber for each in await api.lines(batch)] == expected


@pytest.mark.parametrize(
    "dated",
    [
        {"dateFrom": "2026-01-01"},
        {"dateTo": "2026-01-01"},
        {"where": [condition("date", "AT_MOST", "2026-01-01")]},
    ],
)
async def test_a_schedule_refuses_fixed_dates(api, dated):
    assert "fixed dates" in (await refusal(api, "saveSchedule", input=schedule_input(filter=dated))).message


async def preview(client, **changes):
    given = {"key": "nightly", "conversion": SCHEDULED_INVOICING} | changes
    found = await client.call("previewSchedule", "records rules { records withoutValue }", input=given)
    return found.records, [(rule.records, rule.withoutValue) for rule in found.rules]


async def test_a_preview_counts_what_the_run_then_takes(api, site):
    await api.stocked(
        *(order(route or "none", attributes={"route": route}) for route in ("R1", "R2", None)),
        order("later", date="2999-01-01"),
        order("south", branch="SOUTH"),
    )
    clerk = await site.user(api, scopes=ONLY_NORTH)
    await save_schedule(clerk, filterRules=[condition(ROUTE, "IN", "R1")])

    assert await preview(api) == (2, [(2, 1)])
    assert await preview(api, filter={}) == (3, [(3, 2)])
    assert await preview(api, filter={"where": [condition(ROUTE, "IS_SET")]}) == (1, [(1, 0)])
    assert await preview(api, filter={"datePreset": "TODAY"}, filterRules=[]) == (0, [])
    assert await preview(api, filterRules=[condition("colour", "IS_SET")]) == (None, [(None, None)])
    await tick(api)
    (batch,) = (await api.call("schedule", "lastBatches { id totalLines }", key="nightly")).lastBatches
    assert batch.totalLines == 2

    await api.do("deleteBatch", batchId=batch.id)
    assert (await api.call("schedule", "lastBatches { id }", key="nightly")).lastBatches == [None]
    await tick(api)
    assert (await api.call("schedule", "lastBatches { id }", key="nightly")).lastBatches == []


async def test_a_save_from_an_older_version_is_refused(api):
    await save_schedule(api, expectedVersion="")
    seen = (await api.call("schedule", "version", key="nightly")).version
    await tick(api)
    await api.do("saveSchedule", input={"key": "nightly", "label": "First", "expectedVersion": seen})

    for stale in (seen, ""):
        refused = await refusal(
            api, "saveSchedule", input={"key": "nightly", "label": "Second", "expectedVersion": stale}
        )
        assert refused.code == "VERSION_CHANGED"
    assert (await api.call("schedule", "label", key="nightly")).label == "First"
