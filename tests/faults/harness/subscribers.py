"""Clients that follow batches, and hold each stream to its order and its end."""

import asyncio
import itertools
from contextlib import suppress

from websockets.exceptions import ConnectionClosed, InvalidMessage

from tests.faults.harness.resending import is_retryable
from tests.support.client import Client

STATE = "id version status isFinished isVoiding pendingLines succeededLines failedLines cancelledLines"
_SERVER_GONE = (OSError, ConnectionClosed, InvalidMessage)


class Subscribers:
    def __init__(self, cluster, key, tasks):
        self._cluster, self._key, self._tasks = cluster, key, tasks
        self._apis = itertools.cycle(cluster.apis)
        self.waiting = {}  # the task of each follower that has not seen the end -> its batch's id
        self.finished = 0
        self.newest = {}  # batch id -> the last state that `watch_all` was sent

    def follow(self, batch):
        task = self._tasks.create_task(self._follow(batch.id))
        self.waiting[task] = batch.id
        task.add_done_callback(self.waiting.pop)

    async def _follow(self, batch_id):
        while True:
            api = next(self._apis)
            await api.up()
            with suppress(*_SERVER_GONE):
                async with Client(api, self._key).subscribe("batchProgress", STATE, id=batch_id) as stream:
                    states = [state async for state in stream]
                if not stream.error:
                    break
                assert is_retryable([stream.error]), stream.error
            await asyncio.sleep(0.5)
        assert states[-1].isFinished, f"a stream completed on {states[-1]}"
        assert all(a.version < b.version for a, b in itertools.pairwise(states)), f"out of order: {states}"
        self.finished += 1

    async def watch_all(self):
        """One stream for the whole run, on the server that is never killed. It never reconnects."""
        async with Client(self._cluster.apis[0], self._key).subscribe("batchesChanged", STATE) as stream:
            async for state in stream:
                before = self.newest.get(int(state.id))
                assert not before or before.version < state.version, f"{state} came after {before}"
                self.newest[int(state.id)] = state
        raise AssertionError(f"batchesChanged ended: {stream.error}")
