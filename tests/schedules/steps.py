"""Steps that the tests of schedules share."""

from tests.documents.steps import fire_now


async def batches(api):
    return (await api.call("batches", "nodes { label branch status totalLines createdBy { name } }")).nodes


async def runs(api):
    return (await api.call("jobRuns", "nodes { status message }", kind="SCHEDULE")).nodes


async def tick(api):
    """Fires every active schedule now. Returns the error of "nightly", if it has one."""
    await fire_now(api.site)
    return (await api.call("schedule", "lastError", key="nightly")).lastError
