"""POST /imports/confirmations."""

import asyncio
import datetime as dt

import pytest

from domain.basics import limits
from tests.access.asking import stored_rows
from tests.deliveries.confirmation_files import HEADER, send_file, two_orders
from tests.deliveries.confirming import confirm, converted, shipped, targets
from tests.deliveries.noting import delivered, pending
from tests.documents.steps import BILLING, DELIVERING
from tests.imports.sheets import workbook
from tests.support.builders import SCHEDULED_INVOICING, line, order

CHECK = ("dryRun", "true")


def counts(report):
    return report.total, report.accepted, report.ignored, report.rejected


def listed(findings):
    return [
        (x.number, x.reference, x.rows, [(p.row, p.column, p.code) for p in x.problems]) for x in findings
    ]


async def test_rows_make_one_target_wherever_they_are(api, site):
    await two_orders(api)
    depot = await site.user(api, "SUBMITTER")
    content = """number,reference,line,item,quantity,date,attributes.trackingNumber,attributes.van,Picker
        SO-1,SHIP-1,,TEA,7,2026-03-04,1Z-99,,Al
        SO-2,SHIP-2,2,,1.5,,,V7,
        SO-1,SHIP-3,,TEA,3,,,,
        SO-1,SHIP-1,2,JAM,2,,,,"""

    report = await send_file(depot, content, ("label", "Monday"))
    await site.work()

    assert (counts(report), report.ignoredColumns) == ((3, 3, 0, 0), ["Picker"])
    assert [(await api.call("batch", "label", id=each.id)).label for each in report.batches] == ["Monday"] * 2
    assert sorted(await converted(api)) == [("SHIP-1", [7, 2]), ("SHIP-2", [1.5]), ("SHIP-3", [3])]
    made = {each.reference: each for each in await targets(api)}
    assert (made["SHIP-1"].deliveryDate, made["SHIP-1"].attributes) == (
        "2026-03-04",
        {"trackingNumber": "1Z-99"},
    )
    assert made["SHIP-2"].attributes == {"van": "V7"}


@pytest.mark.parametrize(
    ("rest", "stock", "on_note", "on_order"),
    [("keep", 90, 3, 0), ("Lost", 90, 0, 0), ("REFUSED", 93, 0, 0), ("redeliver", 93, 0, 3)],
)
async def test_the_file_says_what_became_of_the_rest(api, site, rest, stock, on_note, on_order):
    (note,) = await delivered(api, order("SO-1"))
    (ordered,) = await api.documents("SalesOrder")

    await send_file(api, f"rest,{HEADER}{rest},{note.number},POD-1,TEA,7\n", conversion=BILLING)
    await site.work()

    assert (await converted(api), await api.on_hand("TEA")) == ([("POD-1", [7])], stock)
    assert (await pending(api, note, BILLING), await pending(api, ordered, DELIVERING)) == (
        [on_note],
        [on_order],
    )


async def test_a_check_writes_nothing_and_reports_what_the_submission_does(api, site):
    await two_orders(api)
    await api.save(order("SO-3", line(item="RARE")))
    await confirm(api, shipped("OLD", TEA=1), shipped("OTHER", TEA=1))
    content = f"""{HEADER}SO-1,OLD,TEA,1
        SO-2,MANY,TEA,1
        SO-2,TYPO,TEA,1
        SO-9,NONE,TEA,1
        SO-2,MANY,JAM,12
        SO-2,TYPO,JAM,one
        SO-1,OTHER,TEA,2
        SO-3,SHORT,RARE,1
        SO-2,GOOD,JAM,4"""
    before = await stored_rows(site.db)

    check = await send_file(api, content, CHECK, ("saveLayout", "Depot"))
    assert await stored_rows(site.db) == before
    report = await send_file(api, content, ("previewToken", check.preview.token))
    await site.work()

    assert counts(check) == counts(report) == (7, 2, 1, 4)
    assert (check.repeats, check.rejections) == (report.repeats, report.rejections)
    assert listed(report.repeats) == [("SO-1", "OLD", [2], [(2, None, "ALREADY_CONVERTED")])]
    assert listed(report.rejections) == [
        ("SO-2", "MANY", [3, 6], [(6, "quantity", "EXCEEDS_AVAILABLE")]),
        ("SO-2", "TYPO", [4, 7], [(7, "quantity", "INVALID_INPUT")]),
        ("SO-9", "NONE", [5], [(5, "number", "NOT_FOUND")]),
        ("SO-1", "OTHER", [8], [(8, "reference", "REFERENCE_REUSED")]),
    ]
    assert listed(check.failures) == [("SO-3", "SHORT", [9], [(9, None, "NO_STOCK")])]
    assert (check.preview.documents, check.preview.totals) == (1, [{"currency": "GBP", "amount": "8.00"}])
    assert (await converted(api))[2:] == [("GOOD", [4])]


async def test_no_confirmation_is_converted_without_one_of_its_rows(api):
    await two_orders(api)
    for faulty in [
        "x,SO-1,A,JAM,",
        "x,SO-1,A,,1",
        "x,SO-1,A,JAM,-1",
        "x,SO-1,A,OIL,1",
        "x,SO-1,A,JAM,1,5",
        "x,y,SO-1,A,JAM,1",
        "x,SO-1,,JAM,1",
        "x,,A,JAM,1",
        "x,#N/A,A,JAM,1",
        "x,SO-1,#N/A,JAM,1",
        "x,so-1,A,JAM,1",
        "x,SO-1,a,JAM,1",
    ]:
        report = await send_file(api, f"note,{HEADER}x,SO-1,A,TEA,1\nx,SO-2,B,TEA,3\n{faulty}\n", CHECK)

        assert (report.accepted, report.preview.totals[0].amount) == (1, 6), faulty
        first = report.rejections[0]
        assert (first.number, first.reference, first.rows[0], first.problems[0].row) == ("SO-1", "A", 2, 4), (
            faulty
        )


async def test_a_file_as_people_save_it_repeats_the_clean_one(api, site):
    await two_orders(api)
    clean = "number,reference,item,quantity,date\nSO-1,A,TEA,1.5,2026-03-31\nSO-1,A,JAM,2,\nSO-2,7,TEA,3,\n"
    sheet = [
        ["Shipments"],
        [],
        ["Number", "Reference", "Item", "Quantity", "Date"],
        ["SO-1", "A", "TEA", 1.5, (dt.date(2026, 3, 31), "dd/mm/yyyy")],
        ["SO-2", 7, "TEA", 3],
        ["SO-1", "A", "JAM", 2],
    ]
    key = ("submissionKey", "monday")
    first = await send_file(api, clean, key)

    for content in [
        "\ufeffShipped on Monday\r\n\r\nNUMBER;Reference;ITEM;Quantity;Date\r\n"
        "SO-1;A;TEA;1,5;31.03.2026\r\n;;;;\r\n"
        "SO-2; 7 ;TEA;3;\r\nSO-1;A;JAM;2,00;31 Mar 2026\r\nTotal;;;6,5;\r\n",
        "number\treference\titem\tquantity\tdate\nSO-1\tA\tTEA\t1.5\t3/31/26\n\t\tJAM\t2\nSO-2\t7\tTEA\t3\n",
        workbook(Monday=sheet),
    ]:
        # Only the very same confirmations replay a key.
        again = await send_file(api, content, key)
        assert (again.replayed, again.batches, counts(again)) == (True, first.batches, (2, 2, 0, 0))


async def test_overlapping_files_convert_each_reference_once(api, site):
    await two_orders(api)
    rows = ["SO-1,A,TEA,1\n", "SO-2,B,TEA,2\n", "SO-1,C,JAM,3\n"]

    reports = await asyncio.gather(*(send_file(api, HEADER + "".join(rows[n:] + rows[:1])) for n in (1, 2)))
    await site.work()
    again = await send_file(api, HEADER + "".join(rows))

    assert sum(report.accepted for report in reports) == 3
    assert sorted(await converted(api)) == [("A", [1]), ("B", [2]), ("C", [3])]
    assert (counts(again), again.batches) == ((3, 0, 3, 0), [])


async def test_namesakes_of_two_companies_stay_apart(api, site):
    await api.define(checksStock=False)
    await api.save(order("SO-1"), order("SO-1", company="OTHER"), order("SO-2"))
    rows = "ACME,SO-1,A,TEA,1\nOTHER,SO-1,A,TEA,2\n,SO-2,A,TEA,3\n,SO-2,B,TEA,4\n,SO-1,C,TEA,5\n"

    report = await send_file(api, f"company,{HEADER}{rows}")
    await site.work()

    assert listed(report.rejections) == [("SO-1", "C", [6], [(6, "company", "INVALID_INPUT")])]
    assert sorted(await converted(api)) == [("A", [1]), ("A", [2]), ("A", [3]), ("B", [4])]


async def test_it_asks_and_a_submitter_reads_with_the_saved_answers(api, site):
    await two_orders(api)
    depot = await site.user(api, "SUBMITTER")
    content = "Order,SKU,Shipped,date\n{},TEA,1,04/03/2026\n"
    flags = [("map", pair) for pair in ("number=Order", "item=SKU", "quantity=Shipped")]
    flags += [("set", "reference=VAN-1"), ("saveLayout", "Depot")]

    (asked,) = (await send_file(api, content.format("SO-1"), *flags, status=400)).errors
    assert (asked.extensions.option, asked.extensions.choices) == ("dateOrder", ["dmy", "mdy"])
    flags.append(("dateOrder", "dmy"))
    await send_file(depot, content.format("SO-1"), *flags, status=403)
    await send_file(api, content.format("SO-9"), *flags, status=422)
    assert (await api.call("importLayouts", "name"), (await api.call("batches", "nodes { id }")).nodes) == (
        [],
        [],
    )
    for _ in range(2):
        await send_file(api, content.format("SO-1"), *flags)

    (asked,) = (await send_file(depot, content.format("SO-2"), status=400)).errors
    assert asked.extensions.about == ["reference"]  # one file's reference is not the next one's
    report = await send_file(depot, content.format("SO-2"), ("set", "reference=VAN-2"))
    await site.work()

    assert report.layout == "Depot"
    made = [(each.reference, each.deliveryDate) for each in await targets(api)]
    assert made == [("VAN-1", "2026-03-04"), ("VAN-2", "2026-03-04")]


async def test_a_second_stores_numbers_take_its_prefix(api):
    await api.stocked(order("1"), order("B-1"))

    await send_file(api, f"{HEADER}1,A,TEA,1\n", ("numberPrefix", "B-"))
    await api.site.work()

    assert [each.sourceNumber for each in await targets(api)] == ["B-1"]


@pytest.mark.parametrize("mode", [(), (CHECK,)])
async def test_what_is_wrong_with_the_call_refuses_all_of_it(api, site, monkeypatch, mode):
    await two_orders(api)
    depot, content = await site.user(api, "SUBMITTER"), f"{HEADER}SO-1,A,TEA,1\n"
    before = await stored_rows(site.db)

    async def refusal(status, *query, text=content, **named):
        (error,) = (await send_file(depot, text, *query, *mode, status=status, **named)).errors
        return error.message

    assert "needs the role OPERATOR" in await refusal(403, ("options", '{"send": true}'))
    assert "cannot be consolidated" in await refusal(400, ("options", '{"consolidate": true}'))
    assert "not available" in await refusal(400, conversion="nothing")
    for name, value in {
        "options": "[",
        "priority": "9" * 12,
        "runAt": "2030-01-31T18:00",
        "skipInvalid": "true",
    }.items():
        assert name in await refusal(400, (name, value))
    assert "every confirmation is rejected" in await refusal(422, text=f"{HEADER}SO-1,A,TEA,\nSO-9,A,TEA,1\n")
    assert counts(await send_file(depot, HEADER, *mode)) == (0, 0, 0, 0)
    monkeypatch.setattr(limits, "PICKS", 1)
    assert "Split it" in await refusal(413, text=f"{content}SO-2,A,TEA,1\n")
    assert await stored_rows(site.db) == before


async def test_a_file_can_wait_for_its_time(api):
    await two_orders(api)
    later = ("runAt", "2999-01-31T18:00:00+01:00")

    report = await send_file(api, f"{HEADER}SO-1,A,TEA,1\n", later, conversion=SCHEDULED_INVOICING)

    assert (await api.batch(report.batches[0])).status == "SCHEDULED"
