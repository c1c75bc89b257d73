from tests.batches.steps import from_now, pass_time, seconds_between
from tests.support.builders import SCHEDULED_INVOICING, codes, order, orders

LATER = {"conversion": SCHEDULED_INVOICING, "runAt": "2099-01-01T00:00:00Z"}


async def test_run_at_reserves_now_and_converts_when_the_time_comes(api, site):
    picked, matched = await api.stocked(*orders(2))
    batches = [await api.convert([picked], **LATER), await api.convert(allMatching={}, **LATER)]
    await api.save(order("SO-3"))

    assert [batch.status for batch in batches] == ["SCHEDULED"] * 2
    assert [(await api.quantities(source))[0].held for source in (picked, matched)] == [10, 10]
    assert codes((await api.control("retryFailedLines", batches[0])).errors) == ["BATCH_SCHEDULED"]
    assert await api.documents() == []

    await pass_time(site, seconds=seconds_between(from_now(minutes=5), LATER["runAt"]))
    assert await site.turn() is None
    await pass_time(site, minutes=5)
    await site.work()

    assert [(await api.batch(batch)).status for batch in batches] == ["COMPLETED"] * 2
    assert [invoice.date for invoice in await api.documents()] == ["2099-01-01"] * 2


async def test_run_at_needs_a_schedule_definition_and_a_time_that_has_not_long_passed(api):
    saved = await api.stocked(order("SO-1"))

    def ago(minutes):
        return LATER | {"runAt": from_now(minutes=-minutes)}

    cases = [
        ({"runAt": LATER["runAt"]}, "INVALID_INPUT"),
        (LATER | {"runAt": "9999-12-31T23:59:59Z"}, "INVALID_INPUT"),
        (LATER | {"runAt": "0001-01-01T00:00:00Z"}, "RUN_TIME_IN_PAST"),
        (ago(6), "RUN_TIME_IN_PAST"),
    ]
    for fields, code in cases:
        (error,) = (await api.try_submit(saved, **fields)).errors
        assert (error.code, error.path) == (code, ["input", "runAt"])
    assert (await api.convert(saved, **ago(3))).status == "COMPLETED"
