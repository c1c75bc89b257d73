from tests.batches.steps import (
    after,
    counts,
    held,
    job_runs,
    one_chunk_a_turn,
    outcomes,
    pass_time,
    refused,
    seconds_between,
    very_large_from,
)
from tests.support.builders import orders


async def unable_to_run(api, site, count=1, **definition):
    """A batch whose definition was switched off before its first attempt, and its orders."""
    await api.define(**definition)
    saved = await api.stocked(*orders(count))
    batch = await api.submit(saved)
    await api.define(active=False)
    await site.turn()
    return await api.batch(batch), saved


async def test_attempts_back_off_to_half_an_hour_and_the_last_releases_the_lines(api, site):
    batch, saved = await unable_to_run(api, site, maxAttempts=7)

    for attempt, minutes in enumerate([2, 4, 8, 16, 30, 30], 1):
        state = await api.call("batch", "status isFinished attemptCount updatedAt nextAttemptAt", id=batch.id)
        assert (state.status, state.isFinished, state.attemptCount) == ("FAILED", False, attempt)
        assert round(seconds_between(state.updatedAt, state.nextAttemptAt) / 60) == minutes
        assert await site.turn() is None
        await pass_time(site, minutes=minutes)
        await site.work()

    batch = await api.batch(batch)
    assert (batch.status, batch.isFinished, batch.nextAttemptAt) == ("FAILED", True, None)
    assert "not available" in batch.errorMessage
    assert await outcomes(api, batch) == [("FAILED", "CONVERSION_NOT_AVAILABLE")]
    assert [(run.kind, run.status) for run in await job_runs(api)] == [("BATCH_ATTEMPT", "FAILED")] * 7
    await api.define(active=True)
    assert await held(api, *saved) == [0]


async def test_a_waiting_batch_keeps_its_reservations_and_a_retry_starts_its_attempt_now(api, site):
    batch, saved = await unable_to_run(api, site)
    assert (batch.canRetry, await refused(api, "retryFailedLines", batch)) == (
        False,
        ["CONVERSION_NOT_AVAILABLE"],
    )

    await api.define(active=True)
    assert await held(api, *saved) == [10]
    await after(api, "retryFailedLines", batch)
    await site.work()

    batch = await api.batch(batch)
    assert (batch.status, batch.attemptCount, batch.errorMessage) == ("COMPLETED", 2, None)


async def test_cancel_while_waiting_for_the_next_attempt_ends_the_batch(api, site):
    batch, _ = await unable_to_run(api, site)

    batch = await after(api, "cancelBatch", batch)

    assert (batch.status, batch.nextAttemptAt, counts(batch)) == ("CANCELLED", None, {"cancelled": 1})


async def test_a_batch_that_stops_being_able_to_run_keeps_what_it_converted(api, site, monkeypatch):
    one_chunk_a_turn(monkeypatch)
    await api.define(chunkSize=1, maxAttempts=1)
    batch = await api.submit(await api.stocked(*orders(3)))
    await site.turn()

    await api.do("saveTenant", input={"conversionsEnabled": False})
    await site.work()

    batch = await api.batch(batch)
    assert (batch.status, counts(batch)) == ("COMPLETED_WITH_ERRORS", {"succeeded": 1, "failed": 2})


async def test_a_very_large_batch_fails_for_good_in_slices(api, site, monkeypatch):
    batch, _ = await unable_to_run(api, site, count=5, maxAttempts=1)
    very_large_from(monkeypatch, 3)

    await site.turn()
    midway = await api.batch(batch)
    assert (midway.status, midway.isFinished, counts(midway)) == (
        "FAILED",
        False,
        {"failed": 2, "pending": 3},
    )

    await site.work()
    batch = await api.batch(batch)
    assert (batch.isFinished, counts(batch)) == (True, {"failed": 5})
