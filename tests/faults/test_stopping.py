"""A worker stops when told to, whatever it is in the middle of."""

import asyncio

from jobs.worker import run_worker


async def test_a_worker_stops_at_whichever_moment_it_is_told_to(site):
    for moment in range(150):
        stop = asyncio.Event()
        worker = asyncio.create_task(run_worker(site.db, site.worker, stop))
        await asyncio.sleep(moment % 25 / 1000)
        stop.set()
        _, running = await asyncio.wait([worker], timeout=20)
        worker.cancel()
        assert not running
