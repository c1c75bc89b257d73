"""A batch whose documents were voided says so, and makes no more."""

import pytest

from tests.invoicing.steps import credit
from tests.support.builders import codes, line, order

STATE = "isVoiding isVoided voidRefusals voidReason voidedBy { name } canRetry"


@pytest.fixture
async def batch(api):
    """It has made two invoices, and failed a line that a retry could now convert."""
    sold = await api.stocked(order("SO-1"), order("SO-2"))
    ended = await api.convert([*sold, *await api.save(order("SO-3", line(item="RUM")))])
    await api.stock(RUM=10)
    return ended


async def voided(api, batch):
    await api.do("voidBatchDocuments", batchId=batch.id, reason="Wrong date")
    under_way = await api.call("batch", STATE, id=batch.id)
    assert (under_way.isVoiding, under_way.isVoided, under_way.canRetry) == (True, False, False)
    await api.site.work()
    return await api.call("batch", STATE, id=batch.id)


@pytest.mark.parametrize("credited", [0, 1])
async def test_it_is_shown_as_voided_and_is_not_retried(api, batch, credited):
    for invoice in (await api.documents())[:credited]:
        await credit(api, invoice)

    for _ in range(2):  # the second time there is nothing left that it may void
        state = await voided(api, batch)
        assert (state.isVoided, state.voidRefusals, state.canRetry) == (True, credited, False)

    assert (state.voidReason, state.voidedBy.name) == ("Wrong date", "admin")
    assert codes((await api.control("retryFailedLines", batch)).errors) == ["BATCH_FINISHED"]


async def test_it_is_not_voided_if_every_document_had_to_stay(api, batch):
    for invoice in await api.documents():
        await credit(api, invoice)

    state = await voided(api, batch)

    assert (state.isVoided, state.voidRefusals, state.canRetry) == (False, 2, True)
