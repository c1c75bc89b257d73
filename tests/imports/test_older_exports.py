"""Exports arrive in any order, and an older one undoes nothing that a newer one has said."""

from itertools import permutations

from tests.documents.steps import offered, statuses
from tests.imports.test_stores_and_places import at, export
from tests.imports.uploading import PLACE, counts, invoiced, upload
from tests.support.builders import ONLY_SOUTH, ids
from tests.support.repository import ROOT

CASES = ROOT / "tests/imports/cases"
NEWER, OLDER = ((CASES / f"amazon-{name}.tsv").read_text() for name in ("newer", "older"))
WITHOUT_PRICES = NEWER.replace("1\tEUR\t119.00\t19.00", "0\t\t\t")  # as Amazon lists most cancellations
SKIP = ("skipInvalid", "true")


def woo(status, day=None, quantity=1, number=501):
    header = "Order Number,Order Status,Order Date,SKU,Quantity,Item Cost"
    row = f"{number},{status},2026-06-01 09:15,CUP,{quantity},10"
    return f"{header},Modification Date\n{row},2026-06-0{day} 10:00\n" if day else f"{header}\n{row}\n"


async def imported(api, *files, query=()):
    """The last one's report."""
    for file in files:
        status, report = await upload(api, file, *query)
        assert status == 200, report
    return report


async def delete(api):
    (saved,) = await api.documents("SalesOrder")
    await api.do("deleteDocument", documentId=saved.id)


async def test_amazons_older_export_leaves_the_order_cancelled(api):
    report = await imported(api, NEWER, OLDER)

    assert (counts(report), report.ignoredCount, report.totals) == ((1, 0, 0, 1, 0), 1, [])
    assert await statuses(api, "SalesOrder") == ["CANCELLED"]


async def test_a_cancellation_without_prices_wins_in_every_order(api):
    oldest = OLDER.replace("T11:", "T10:")
    for n, files in enumerate(permutations([oldest, OLDER, WITHOUT_PRICES])):
        await imported(api, *(file.replace("304-1", f"304-{n}") for file in files))
        assert await offered(api) == [], files


async def test_the_newest_version_wins_in_every_order_though_the_one_before_is_cancelled_or_faulty(api):
    versions = [("Processing", 1, 1), ("Cancelled", 2, 0), ("Processing", 3, "x"), ("Processing", 4, 4)]
    for n, shuffled in enumerate(permutations(versions)):
        await imported(api, *(woo(*version, number=n) for version in shuffled), query=[SKIP])

    found = await api.documents("SalesOrder")
    assert [(each.status, each.totalAmount) for each in found] == [("CONFIRMED", 40)] * 24


async def test_an_older_export_does_not_stand_in_for_a_skipped_one_and_its_correction_does(api):
    for n, before in enumerate([[], [("Processing", 1)], [("Pending", 1)], [("Cancelled", 2)]]):
        versions = [*before, ("Processing", 3, "x"), ("Processing", 2)]
        await imported(api, *(woo(*version, number=n) for version in versions), query=[SKIP])
        assert str(n) not in await offered(api)

        await imported(api, woo("Processing", 3, number=n))
        assert str(n) in await offered(api)


async def test_without_a_later_time_no_import_takes_a_cancellation_back(api):
    stories = [
        [("Refunded",), ("Processing",)],
        [("Cancelled",), ("Pending",), ("Processing",)],
        [("Cancelled", None, 0), ("Processing",)],
        [("Cancelled", 2), ("Processing", 2)],
        [("Cancelled", 2, 0), ("Processing", 2)],
        [("Cancelled", 2), ("Processing",)],
        [("Cancelled",), ("Processing", 1), ("Processing", 2)],
        [("Processing", 1), ("Cancelled",), ("Processing", 2)],
        [("Processing", 1), ("Cancelled", None, 0), ("Processing", 2)],
    ]
    for n, versions in enumerate(stories):
        report = await imported(api, *(woo(*version, number=n) for version in versions))
        assert (report.ignoredCount, await offered(api)) == (1, []), versions

    stored = await api.documents("SalesOrder")
    await api.do("reopenDocuments", documentIds=ids(stored))
    assert len(await offered(api)) == len(stored) == 7


async def test_a_failed_payment_is_a_draft_that_a_later_export_confirms(api):
    for status in ("Failed", "wc-failed"):
        assert (await imported(api, woo(status))).unconfirmed == {"DRAFT": 1}
    await imported(api, woo("Processing"))
    assert await offered(api) == ["501"]


async def test_odoos_time_is_read_too(api):
    header = "Order Reference,Order Date,Status,Last Updated on,Order Lines/Product,Order Lines/Quantity"
    file = f"{header},Order Lines/Unit Price\nS1,2026-06-01,{{}},2026-06-0{{}} 09:00:00,Cup,1,10\n"
    await imported(
        api, file.format("Cancelled", 2), file.format("Sales Order", 3), file.format("Quotation", 1)
    )
    assert await offered(api) == ["S1"]


async def test_an_order_whose_rows_differ_in_their_time_has_the_latest(api):
    await imported(api, OLDER + OLDER.splitlines()[1].replace("06-05T11", "06-10T11"), NEWER)
    assert await offered(api) == ["304-1"]


async def test_a_deleted_order_that_was_only_shipped_stays_deleted_until_the_user_gives_a_time(api):
    await imported(api, OLDER)
    await delete(api)
    shipped = NEWER.replace("Cancelled", "Shipped")

    assert [(await imported(api, file)).ignoredCount for file in (OLDER, shipped)] == [1, 1]
    assert (await imported(api, OLDER, query=[("set", "sourceUpdatedAt=2026-07-01")])).created == 1


async def test_a_deleted_order_stays_deleted_when_it_is_paid_or_edited_in_its_shop(api):
    await imported(api, export((1, 1, "Anna")).replace("paid", "pending"))
    await delete(api)

    report = await imported(api, export((1, 1, "Anna Lee")))

    assert (report.ignoredCount, await api.documents("SalesOrder")) == (1, [])


async def test_an_order_that_was_deleted_from_a_mistyped_branch_comes_into_the_right_one(api):
    await upload(api, OLDER, constants=at("NROTH"))
    await delete(api)

    assert (await imported(api, OLDER)).created == 1


async def test_a_cancellation_without_prices_gets_a_return_for_the_invoice_that_stands(api):
    await imported(api, OLDER)
    await invoiced(api)

    first, again = await imported(api, WITHOUT_PRICES), await imported(api, WITHOUT_PRICES)

    assert (first.unconfirmed, counts(first), counts(again)) == (
        {"CANCELLED": 1},
        (1, 0, 1, 0, 0),
        (1, 0, 0, 1, 0),
    )
    (invoice,) = await api.documents()
    assert ([each.amount for each in first.refunds], again.refunds) == ([invoice.totalAmount], [])


async def test_deleting_a_cancelled_order_does_not_let_an_older_export_in(api):
    await imported(api, woo("Cancelled", quantity=2))
    await delete(api)

    assert (await imported(api, woo("Processing"))).ignoredCount == 1
    assert await api.documents("SalesOrder") == []
    assert (
        await imported(api, woo("Processing"), query=[("set", "sourceUpdatedAt=2099-01-01")])
    ).created == 1


async def test_a_cancellation_that_is_left_out_bars_no_other_stores_order(site, api):
    await imported(api, WITHOUT_PRICES.replace("2026-06-05", "2026-06-04"))
    await upload(await site.user(api, scopes=ONLY_SOUTH), WITHOUT_PRICES, constants=PLACE)

    assert (await imported(api, OLDER)).created == 1
