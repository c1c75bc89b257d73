"""Saving schedules, firing them, and looking at what they did."""

from domain.unattended.schedules.fire import fire_due_schedules
from tests.support.builders import schedule_input


async def save_schedule(api, key="nightly", **fields):
    given = schedule_input(key, **fields)
    return (await api.do("saveSchedule", "schedule { timeZone nextRuns }", input=given)).schedule


async def fire(site):
    """What a worker does when it finds schedules due."""
    await fire_due_schedules(site.db, site.worker.name)
    await site.work()


async def fire_now(site):
    """As if every active schedule were due."""
    await site.sql("update schedules set next_run_at = now() where active")
    await fire(site)


async def batches(api):
    return (await api.call("batches", "nodes { label branch status totalLines createdBy { name } }")).nodes


async def runs(api):
    return (await api.call("jobRuns", "nodes { status message }", kind="SCHEDULE")).nodes


async def tick(api):
    """Fires every active schedule now. Returns the error of "nightly", if it has one."""
    await fire_now(api.site)
    return (await api.call("schedule", "lastError", key="nightly")).lastError
