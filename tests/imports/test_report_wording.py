"""A report says what a reader would not expect."""

from tests.imports.test_namesakes import send
from tests.imports.test_returns import COLUMNS, HEADER
from tests.imports.uploading import upload


async def test_a_return_that_its_fee_makes_an_order_is_noted(api):
    rows = ["FEE,-1,10,,,,15,", "MONEY,1,-10,,,,15,", "LINE,-1,10,,,,,", "LINE,1,15,,,,,"]
    rows += ["RETURN,-1,100,,,,10,", "COUPON,1,10,,,,,", "COUPON,1,-5,,,,,"]
    text = "".join(row.replace(",", ",2026-03-02,A,", 1) + "\n" for row in rows)

    _, report = await upload(api, HEADER + text, *COLUMNS)

    noted = {note.document for note in report.notes if "saved as an order" in note.message}
    assert (noted, report.returns) == ({"FEE", "MONEY", "LINE"}, 1)


async def test_a_change_of_buyer_or_branch_gives_both_values(api):
    await send(api)

    (change,) = (await send(api, branch="SOUTH", accountName="Bo Kim"))[1].changes

    assert change.moves == {
        "branch": {"before": "NORTH", "after": "SOUTH"},
        "buyer": {"before": "Ann Lee", "after": "Bo Kim"},
    }
