"""Random histories, taken through the API and compared with the model as they go."""

import itertools
import uuid
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, note, settings
from hypothesis import strategies as st

from domain.batches import converting
from tests.model import batch_steps, order_steps
from tests.model.books import Books
from tests.model.comparison import compare, look

STEPS = 80
STEPS_BETWEEN_LOOKS = 4  # a look costs several times what a step does
WEIGHTS = {
    order_steps.save_order: 3,
    order_steps.edit_line: 5,
    order_steps.add_or_remove_line: 1,
    order_steps.hold_or_confirm: 1,
    order_steps.delete_order: 1,
    order_steps.count_stock: 3,
    order_steps.void_invoice: 2,
    batch_steps.submit: 5,
    batch_steps.submit_instalment: 4,
    batch_steps.submit_again: 1,
    batch_steps.select_all: 1,
    batch_steps.take_turn: 13,
    batch_steps.cancel: 1,
    batch_steps.retry: 3,
    batch_steps.pause_or_resume: 2,
    batch_steps.delete_batch: 1,
    batch_steps.delete_batch_line: 1,
}
OPENING = [order_steps.save_order] * 3 + [order_steps.count_stock] * 2


class World:
    """One tenant, and its model."""

    def __init__(self, site, api, excludes_errors):
        self.site, self.api, self.excludes_errors = site, api, excludes_errors
        self.books, self.shown, self.accepted = Books(), None, []
        self.serials, self.priorities = itertools.count(1), list(range(100))
        self._taken = itertools.count()

    async def take(self, step, random):
        note(step.__name__)
        await step(self, random)
        if next(self._taken) % STEPS_BETWEEN_LOOKS == 0:
            await self.compare()

    async def compare(self):
        self.shown = await look(self.api)
        compare(self.shown, self.books)


@pytest.mark.timeout(300)
@settings(
    max_examples=4,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # a history is too slow to shrink
    suppress_health_check=list(HealthCheck),
)
@given(seed=st.integers(), chunk_size=st.sampled_from([1, 3, 50]), excludes_errors=st.booleans())
async def test_quantities_stock_and_money_follow_the_model(
    site, monkeypatch, seed, chunk_size, excludes_errors
):
    monkeypatch.setattr(converting, "TURN_SECONDS", 0)  # one chunk a turn, so that steps fall between chunks
    world, random = World(site, await site.tenant(uuid.uuid4().hex), excludes_errors), Random(seed)
    await world.api.define(chunkSize=chunk_size, excludeErrors=excludes_errors)
    try:
        for step in OPENING + random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
            await world.take(step, random)
        while any(batch.state == "OPEN" for batch in world.books.batches):
            await world.take(batch_steps.take_turn, random)
        await world.compare()
    finally:
        await site.work()  # the next history's turns must find nothing of this one's
