import datetime as dt
from decimal import Decimal

from tests.batches.steps import NO_SUCH_ID, count_of, held
from tests.support.builders import SCHEDULED_INVOICING, codes, condition, line, order, pick
from tests.support.client import operation

BAD_TEXTS = ["a\x00b", "x" * 5_000]
MALFORMED_IDS = ["", "abc", "-1", "1-1-1", "9" * 40, "1e3", "٣", "a\x00"]


async def refusal_codes(api, selection, **fields):
    """Whether the schema or the use case refuses it."""
    submission = {"selection": {"conversion": SCHEDULED_INVOICING} | selection, "submissionKey": "k"} | fields
    response = await api.raw(operation("submitConversion", "", ["input"]), input=submission)
    if "errors" in response:
        return [error.extensions.code for error in response.errors]
    return codes(response.data.submitConversion.errors)


async def test_a_malformed_submission_is_refused_and_writes_nothing(api):
    (source,) = await api.stocked(order("SO-1"))
    picked, only = {"documentIds": [source.id]}, source.lines.nodes[0]
    quantities = ["NaN", "Infinity", "1e999999", "0.0000001", "1e-999999", "1000000000000", "ten"]
    dates = ["2026-02-30", "0001-01-01", 5, ["2026-01-01"]]
    options = [[], "text", 1, {"unknown": 1}, {"consolidate": "yes"}, {"a\x00": 1}, {"consolidate": 10**30}]
    conditions = [
        condition("unknown", "IN", "x"),
        condition("date", "AT_LEAST", "soon"),
        condition("account", "IN", "a\x00"),
        condition("attributes.", "IS_SET"),
    ]
    selections = [
        {},
        picked | {"allMatching": {}},
        picked | {"excludeDocumentIds": [source.id]},
        picked | {"conversion": "a\x00b"},
        *({name: [pick(only, each)]} | picked for name in ("lines", "seen") for each in quantities),
        *(picked | {"options": each} for each in [*options, *({"documentDate": day} for day in dates)]),
        *({"allMatching": {"where": [each]}} for each in conditions),
        *({"allMatching": {name: text}} for name in ("company", "branch", "search") for text in BAD_TEXTS),
    ]
    others = [
        *({"submissionKey": text} for text in ["", " ", "a\nb", *BAD_TEXTS]),
        *({"label": text} for text in BAD_TEXTS),
        *({"part": n, "totalParts": of} for n, of in [(0, 1), (2, 1), (-1, -1), (1, 0), (1, 2**31 - 1)]),
        *({"runAt": time} for time in ["9999-12-31T23:59:59-23:00", "2999-01-01T00:00:00", "tomorrow"]),
        {"runAt": "0001-01-01T00:00:00+23:00"},
        {"priority": 2**31},
    ]

    for selection, fields in [*((each, {}) for each in selections), *((picked, each) for each in others)]:
        assert await refusal_codes(api, selection, **fields) == ["INVALID_INPUT"], (selection, fields)
    assert await refusal_codes(api, {"documentIds": [source.id] * 50_001}) == ["LIMIT_EXCEEDED"]
    assert (await count_of(api, "batches"), await held(api, source)) == (0, [0])


async def test_extreme_but_valid_submissions_run(api):
    await api.define(checksStock=False)
    most, latest = "999999999999.999999", str(dt.datetime.now(dt.UTC).date() + dt.timedelta(31))
    saved = await api.save(
        *(order(f"SO-{n}", *[line(most, price=most, taxPercent="99.5")] * 3) for n in "12")
    )

    for source, priority in zip(saved, (-(2**31), 2**31 - 1), strict=True):
        text = f"'; --%s $1 🧾 {priority}"
        batch = await api.convert(
            [source], key=text, label=text, priority=priority, options={"documentDate": latest}
        )

        assert (batch.status, batch.label, batch.processedQuantity) == ("COMPLETED", text, 3 * Decimal(most))


async def test_each_malformed_id_is_rejected_on_its_own(api):
    (source,) = await api.stocked(order("SO-1"))

    answer = await api.try_submit(documentIds=["x", "y", source.id], lines=[{"lineId": "x"}, {"lineId": "y"}])

    assert answer.errors == []
    assert codes(answer.receipt.rejectedRecords) == ["NOT_FOUND"] * 4


async def test_controlling_what_does_not_exist_is_not_found(api):
    for unknown in (NO_SUCH_ID, *MALFORMED_IDS):
        for mutation in ("cancelBatch", "pauseBatch", "resumeBatch", "retryFailedLines", "deleteBatch"):
            assert codes((await api.call(mutation, batchId=unknown)).errors) == ["NOT_FOUND"]
        assert codes((await api.call("deleteBatchLine", lineId=unknown)).errors) == ["NOT_FOUND"]
        assert [await api.call(field, "id", id=unknown) for field in ("batch", "batchLine")] == [None, None]
        assert await count_of(api, "jobRuns", batchId=unknown) == 0
