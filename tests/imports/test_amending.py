"""A file that names documents which are stored already."""

from tests.imports.uploading import counts, invoiced, places, upload
from tests.support import builders

HEADER = "number,date,item,quantity,unitPrice"
SKIP, DRY = ("skipInvalid", "true"), ("dryRun", "true")


async def order(api, selection):
    (found,) = (await api.call("documents", f"nodes {{ {selection} }}", kind="SalesOrder")).nodes
    return found


async def test_a_field_that_the_file_does_not_have_stays_and_an_empty_cell_clears(api):
    first = f"{HEADER},account,accountName,attributes.route,shippingAmount,taxPercent,description\n"
    await upload(api, first + "A,2026-03-02,TEA,1,10,C1,Tea Ltd,Coast,5,20,Black\nA,,MUG,1,4,,,,,0,Blue\n")
    fields = "account accountName attributes totalAmount lines { nodes { description } }"
    before = await order(api, fields)

    assert counts((await upload(api, f"{HEADER}\nA,2026-03-02,TEA,1,10\nA,,MUG,1,4\n"))[1]) == (1, 0, 0, 1, 0)
    await upload(api, f"{HEADER}\nA,2026-03-02,MUG,1,4\nA,,TEA,1,10\n")
    moved = await order(api, fields)
    assert [line.description for line in moved.lines.nodes] == ["Blue", "Black"]
    assert moved | {"lines": None} == before | {"lines": None}

    await upload(api, f"{HEADER},account,shippingAmount\nA,2026-03-02,TEA,1,10,C2,\n")
    other = await order(api, fields)
    assert (other.account, other.accountName, other.totalAmount) == ("C2", None, 12)


async def test_another_account_keeps_none_of_the_old_buyers_terms(api):
    terms = {"buyerReference": "PO-1", "paymentDays": 60, "dueAtMonthEnd": True}
    terms |= {"taxCategory": "EXPORT", "taxExemptionReason": "Sent abroad"}
    shipping = {"type": "CHARGE", "reason": "Shipping", "amount": "5", "taxPercent": "20"}
    await api.save(builders.order("A", account="C1", note="Fragile", adjustments=[shipping], **terms))
    fields = f"{' '.join(terms)} note taxAmount"
    before = await order(api, f"company branch currency {fields}")
    place = [("set", f"{name}={before.pop(name)}") for name in ("company", "branch", "currency")]
    row = "A,2026-03-02,TEA,1,10,20"

    for text in (f"{HEADER},taxPercent\n{row}\n", f"{HEADER},taxPercent,account\n{row},C1\n"):
        assert (await upload(api, text, *place))[1].problems == []
        assert await order(api, fields) == before == terms | {"note": "Fragile", "taxAmount": "0.00"}

    await upload(api, f"{HEADER},taxPercent,account,paymentDays\n{row},C2,14\n", *place)
    left = {"paymentDays": 14, "dueAtMonthEnd": False, "note": "Fragile", "taxAmount": "3.00"}
    assert await order(api, fields) == dict.fromkeys(terms) | left


async def test_a_stated_tax_is_not_kept_for_other_lines(api):
    await upload(api, f"{HEADER},taxAmount\nA,2026-03-02,TEA,1,10,2\n")

    assert (await upload(api, f"{HEADER}\nA,2026-03-02,TEA,1,10\n"))[1].unchanged == 1
    status, report = await upload(api, f"{HEADER}\nA,2026-03-02,TEA,5,10\n")
    assert (status, "tax amount" in report.problems[0].message) == (422, True)


async def test_a_faulty_amendment_puts_the_stored_order_on_hold(api):
    await upload(api, f"{HEADER}\nA,2026-03-02,TEA,1,10\nB,2026-03-02,TEA,1,20\n")
    amended = f"{HEADER}\nA,2026-03-02,TEA,two,10\nB,2026-03-02,TEA,1,20\n"
    _, refused = await upload(api, amended)
    assert (refused.held, {each.status for each in await api.documents("SalesOrder")}) == (0, {"CONFIRMED"})

    _, report = await upload(api, amended, SKIP)
    assert (report.held, report.notes[0].document, "on hold" in report.notes[0].message) == (1, "A", True)
    assert await invoiced(api) == ["20.00 GBP"]

    corrected = amended.replace("two", "2")
    assert (await upload(api, corrected))[1].unconfirmed == {"ON_HOLD": 1}
    await upload(api, corrected, ("set", "status=CONFIRMED"))
    assert await invoiced(api) == ["20.00 GBP", "20.00 GBP"]


async def test_an_order_is_held_though_only_its_discount_line_can_be_read(api):
    text = f"{HEADER}\nA,2026-03-02,TEA,1,10\nA,2026-03-02,OFF,1,-2\n"
    await upload(api, text)

    assert (await upload(api, text.replace(",10", ",ten"), SKIP))[1].held == 1


async def test_a_faulty_row_holds_nothing_outside_the_callers_branches(api, site):
    await upload(api, f"{HEADER}\nA,2026-03-02,TEA,1,10\n")
    clerk = await site.user(api, scopes=[{"company": "ACME", "branch": "SOUTH"}])

    _, report = await upload(clerk, f"{HEADER}\nA,2026-03-02,TEA,two,10\n", SKIP)

    assert (report.held, (await order(api, "status")).status) == (0, "CONFIRMED")


async def test_a_cancelled_order_without_prices_stops_nothing_and_cancels_the_stored_one(api):
    await upload(api, f"{HEADER}\nA,2026-03-02,TEA,1,10\n")

    status, report = await upload(
        api, f"{HEADER},status\nA,2026-03-02,TEA,0,,Canceled\nB,2026-03-02,TEA,0,,Canceled\n"
    )

    assert (status, report.changed, report.leftOut, len(report.notes)) == (200, 1, 1, 2)
    assert (await order(api, "status")).status == "CANCELLED"


async def test_a_dry_run_tells_what_would_change_and_saves_nothing(api, site):
    await upload(api, f"{HEADER}\nA,2026-03-02,TEA,1,10\n")
    before = await api.documents("SalesOrder"), await site.sql("select id from events")
    text = f"{HEADER},account\nA,2026-03-02,TEA,2,10,C1\nB,2026-03-02,TEA,1,5,\nC,2026-03-02,TEA,-1,3,\n"

    _, report = await upload(api, text, DRY, ("saveLayout", "Ours"))

    assert (counts(report), report.returns, str(report.totals[0].amount)) == ((3, 2, 1, 0, 0), 1, "22.00")
    assert report.changes == [
        {
            "document": "A",
            "fields": ["account", "lines"],
            "before": "10.00",
            "after": "20.00",
            "currency": "GBP",
            "moves": {"account": {"before": "", "after": "C1"}},
        }
    ]
    assert (await api.documents("SalesOrder"), await site.sql("select id from events")) == before
    assert await api.call("importLayouts", "name") == []


async def test_every_faulty_row_of_a_document_is_listed(api):
    rows = ["A,2026-03-02,TEA,0,1", "A,,TEA,1,1", "A,,TEA,0,1", "B,2026-03-02,TEA,x,1", "B,,TEA,0,1"]

    _, report = await upload(api, "\n".join([HEADER, *rows]))

    assert places(report) == [
        (2, "quantity", "A"),
        (4, "quantity", "A"),
        (5, "quantity", "B"),
        (6, "quantity", "B"),
    ]
