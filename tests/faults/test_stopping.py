"""A worker stops when told to, whatever it is in the middle of."""

import asyncio

from structlog.testing import capture_logs

from jobs.worker import run_worker


async def test_a_worker_stops_cleanly_at_whichever_moment_it_is_told_to(site, caplog):
    with capture_logs() as logged:
        for moment in range(150):
            stop = asyncio.Event()
            site.db.signals.announce(wake_workers=True)
            worker = asyncio.create_task(run_worker(site.db, site.worker, stop))
            await asyncio.sleep(moment % 25 / 1000)
            assert not worker.done()
            stop.set()
            await asyncio.wait_for(worker, 20)

    assert [entry for entry in logged if entry["log_level"] == "error"] == []
    assert caplog.messages == []
