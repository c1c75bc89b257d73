"""One round of the fault harness. `python -m tests.faults` is the long run."""

import pytest

from tests.faults.harness.injection import FAULTS
from tests.faults.harness.run import Run


@pytest.mark.timeout(400)
async def test_the_promises_hold_through_every_kind_of_fault(tmp_path):
    run = Run(seed=1, faults=len(FAULTS), lines=5_000)

    assert await run.problems(tmp_path) == []
    assert run.injected.keys() == FAULTS.keys()
    assert run.api.resends and run.subscribers.finished and run.resumed_after
