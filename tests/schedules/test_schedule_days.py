"""A run dates its documents on the day that its schedule shows."""

import pytest

from tests.invoicing.steps import set_company
from tests.schedules.steps import fire, save_schedule
from tests.support.builders import COMPANY, order
from tests.support.clock import set_clock

LOS_ANGELES = "America/Los_Angeles"


@pytest.mark.parametrize(
    ("zone", "wanted"),
    [(LOS_ANGELES, {"company": COMPANY}), (LOS_ANGELES, {}), (None, {})],
    ids=["its own zone", "for every company", "the tenant's zone"],
)
async def test_an_evening_run_in_los_angeles_dates_its_invoices_that_day(
    api, site, monkeypatch, zone, wanted
):
    await api.stocked(order("SO-1", date="2027-01-03"), order("SO-2", date="2027-01-04"))
    await set_company(api, timeZone="Europe/London")
    await api.do("saveTenant", input={"timeZone": "UTC" if zone else LOS_ANGELES})
    set_clock(monkeypatch, "2027-01-04T01:00Z")
    schedule = await save_schedule(api, cron="0 18 * * *", timeZone=zone, filter=wanted)
    assert schedule.nextRuns[0] == "2027-01-03T18:00:00-08:00"
    assert (await api.call("previewSchedule", "records", input={"key": "nightly"})).records == 1

    set_clock(monkeypatch, schedule.nextRuns[0])
    await fire(site)

    assert [invoice.date for invoice in await api.documents()] == ["2027-01-03"]


async def test_a_month_end_run_stays_in_its_month(api, site, monkeypatch):
    await api.stocked(order("SO-1", date="2026-12-15"))
    set_clock(monkeypatch, "2026-12-20T00:00Z")
    await save_schedule(api, cron="0 18 L * *", timeZone=LOS_ANGELES, filter={"datePreset": "THIS_MONTH"})

    set_clock(monkeypatch, "2027-01-01T02:00Z")
    await fire(site)

    assert [invoice.date for invoice in await api.documents()] == ["2026-12-31"]
