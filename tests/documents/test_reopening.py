"""No save lifts what cancelDocuments has set. reopenDocuments does."""

import runpy

import pytest

from tests.activity.steps import summaries
from tests.documents.steps import offered, refusal, statuses
from tests.imports.uploading import counts, upload
from tests.invoicing.steps import set_company
from tests.support.builders import ids, line, order
from tests.support.repository import ROOT


async def cancel(api, *documents):
    await api.do("cancelDocuments", documentIds=ids(documents))


async def reopen(api, *documents):
    payload = await api.do("reopenDocuments", "documents { status }", documentIds=ids(documents))
    return [each.status for each in payload.documents]


async def test_the_same_export_does_not_revive_a_cancelled_order(api):
    export = (ROOT / "tests/imports/cases/woocommerce.csv").read_text()
    await upload(api, export)
    first = next(each for each in await api.documents("SalesOrder") if each.number == "501")
    await cancel(api, first)

    _, report = await upload(api, export)

    assert (counts(report), await offered(api)) == ((3, 0, 0, 3, 0), ["503"])
    assert [(each.document, each.message) for each in report.ignored] == [
        ("501", "It stays cancelled until someone reopens it.")
    ]
    assert (await reopen(api, first), await offered(api)) == (["CONFIRMED"], ["501", "503"])
    assert (await summaries(api)).count("Reopened sales order 501.") == 1


async def test_no_status_and_no_later_time_lifts_it_and_the_other_fields_change(api):
    (saved,) = await api.save(order("SO-1", status="CANCELLED"))
    await cancel(api, saved)
    for hour, status in enumerate(("DRAFT", "ON_HOLD", "CLOSED", "CANCELLED", None, "CONFIRMED"), 1):
        given = order("SO-1", line(hour), status=status, sourceUpdatedAt=f"2026-03-02T0{hour}:00Z")
        payload = await api.do(
            "saveDocuments", "documents { status netAmount } ignored { code }", documents=[given]
        )
        assert [(each.status, each.netAmount) for each in payload.documents] == [("CANCELLED", 2 * hour)]
        assert len(payload.ignored) == (status not in ("CANCELLED", None))
    await api.do("holdDocuments", documentIds=[saved.id], onHold=False)
    assert await statuses(api, "SalesOrder") == ["CANCELLED"]


async def test_a_save_still_lifts_the_cancellation_of_a_save(api):
    await api.save(order("SO-1", status="CANCELLED"))
    assert (await api.save(order("SO-1", status="CONFIRMED")))[0].status == "CONFIRMED"


async def test_reopening_confirms_no_draft_and_lifts_no_hold(api):
    given = {
        "DRAFT": "DRAFT",
        "HELD": "CONFIRMED",
        "SINCE": "CONFIRMED",
        "SHOP": "CANCELLED",
        "OPEN": "CLOSED",
    }
    saved = await api.save(*(order(number, status=status) for number, status in given.items()))
    await api.do("holdDocuments", documentIds=[saved[1].id])
    await cancel(api, *saved[:3])
    await api.save(order("SINCE", status="ON_HOLD"))

    for _ in range(2):
        assert await reopen(api, *saved) == ["DRAFT", "ON_HOLD", "ON_HOLD", "CONFIRMED", "CLOSED"]
    assert len([each for each in await summaries(api) if each.startswith("Reopened")]) == 1
    assert await offered(api) == ["SHOP"]


async def test_a_faulty_version_of_a_cancelled_order_is_held_once_that_is_reopened(api):
    (saved,) = await api.save(order("SO-1"))
    await cancel(api, saved)
    await upload(
        api, "number,date,item,quantity,unitPrice\nSO-1,2026-03-02,TEA,x,2\n", ("skipInvalid", "true")
    )

    assert (await statuses(api, "SalesOrder"), await reopen(api, saved)) == (["CANCELLED"], ["ON_HOLD"])


async def test_nothing_is_reopened_into_a_closed_period(api):
    saved = await api.save(order("SO-1"), order("OLD-1", kind="Invoice"))
    await cancel(api, *saved)
    await set_company(api, closedThrough="2026-03-31")

    error = await refusal(api, "reopenDocuments", documentIds=ids(saved))

    assert (error.code, error.path) == ("PERIOD_CLOSED", ["documentIds", "1"])
    assert await statuses(api, "SalesOrder") == ["CANCELLED"]


@pytest.mark.parametrize("others", [[], ["OTHER"]], ids=["alone", "among several"])
async def test_the_migration_finds_what_was_cancelled_by_hand_in_the_activity_log(site, api, others):
    numbers = ["HAND", "REVIVED", "THEN-SAVED", *others]
    saved = await api.save(*map(order, numbers), order("SAVED", status="CANCELLED"))
    for group in [saved[:-1]] if others else [[each] for each in saved[:-1]]:
        await cancel(api, *group)
    await site.sql("update documents set saved_status = null")  # as before there was such a column
    await api.save(*(order(number, status="CONFIRMED") for number in numbers[1:3]))
    await api.save(order("THEN-SAVED", status="CANCELLED"), order("HAND", note="Changed since"))

    steps = runpy.run_path(ROOT / "db/migrations/versions/0017_lasting_cancellations.py")["_STEPS"]
    await site.sql(steps.split(";")[1])

    await api.save(*(order(each.number, status="CONFIRMED") for each in saved))
    assert await offered(api) == ["REVIVED", "THEN-SAVED", "SAVED"]
