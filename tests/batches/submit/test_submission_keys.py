from tests.batches.steps import NO_SUCH_ID, count_of, held
from tests.support.builders import (
    CONSOLIDATE,
    SCHEDULED_INVOICING,
    codes,
    condition,
    ids,
    order,
    orders,
    pick,
)


def without_state(receipt):
    return {name: value for name, value in receipt.items() if name not in ("batches", "replayed")}


async def test_a_repeat_gets_the_first_receipt_whatever_has_happened_since(api, site):
    first, second = await api.stocked(*orders(2, lines=2))
    a, b = second.lines.nodes
    call = {"key": "k", "documentIds": [first.id, NO_SUCH_ID], "lines": [pick(a, 12), pick(b, 3)]}
    reordered = {"key": "k", "documentIds": [NO_SUCH_ID, first.id], "lines": [pick(b, "3.00"), pick(a, 12)]}
    original = (await api.try_submit(**call)).receipt
    assert (original.replayed, len(original.changedLines), original.failedValidation) == (False, 1, 1)

    async def replayed_statuses():
        receipt = (await api.try_submit(**reordered)).receipt
        assert receipt.replayed
        assert without_state(receipt) == without_state(original)
        return [batch.status for batch in receipt.batches]

    assert await replayed_statuses() == ["QUEUED"]
    await site.work()
    await api.define(active=False)
    assert await replayed_statuses() == ["COMPLETED"]
    await api.do("deleteBatch", batchId=original.batches[0].id)
    assert await replayed_statuses() == []
    await api.define(active=True)
    assert (await held(api, second), await count_of(api, "batches")) == ([0, 0], 0)


async def test_a_repeated_select_all_takes_nothing_that_has_come_since(api):
    await api.stocked(order("SO-1"))
    batch = await api.convert(key="k", allMatching={"where": [condition("number", "IN", "SO-1", "SO-2")]})
    (later,) = await api.save(order("SO-2"))

    again = await api.convert(key="k", allMatching={"where": [condition("number", "IN", "SO-2", "SO-1")]})

    assert (again, (await api.quantities(later))[0].available) == (batch, 10)
    assert codes((await api.try_submit(key="k", allMatching={})).errors) == ["SUBMISSION_KEY_REUSED"]


async def test_other_input_under_a_used_key_is_refused(api):
    first, second = await api.stocked(*orders(2))
    call = {"key": "k", "lines": [pick(first.lines.nodes[0], 4)]}
    await api.submit(**call)

    for change in (
        {"lines": [pick(first.lines.nodes[0], 5)]},
        {"lines": [pick(first.lines.nodes[0])]},
        {"documentIds": [second.id]},
        {"conversion": SCHEDULED_INVOICING},
        {"conversion": "unknown"},
        {"options": CONSOLIDATE},
        {"label": "Other"},
        {"priority": 1},
        {"totalParts": 2, "part": 2},
    ):
        assert codes((await api.try_submit(**call | change)).errors) == ["SUBMISSION_KEY_REUSED"], change
    assert await held(api, first, second) == [4, 0]


async def test_a_refused_call_does_not_use_up_its_key(api):
    saved = await api.stocked(order("SO-1", status="ON_HOLD"))
    assert codes((await api.try_submit(saved, key="k")).errors) == ["CRITERIA_NOT_MET"]

    await api.do("holdDocuments", documentIds=ids(saved), onHold=False)
    receipt = (await api.try_submit(saved, key="k", label="Second try")).receipt

    assert (receipt.replayed, receipt.linesQueued) == (False, 1)


async def test_a_key_belongs_to_its_user_whichever_api_key_is_used(api, site):
    (source,) = await api.stocked(order("SO-1"))
    users = [await site.user(api, name=name) for name in ("clerk", "clerk", "other")]

    answers = [await user.try_submit(key="k", lines=[pick(source.lines.nodes[0], 2)]) for user in users]

    assert [answer.receipt.replayed for answer in answers] == [False, True, False]
    assert await held(api, source) == [4]
