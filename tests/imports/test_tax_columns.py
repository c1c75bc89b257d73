"""A plain file's column of tax amounts may be the lines' or the documents'."""

import pytest

from tests.imports.shops import billed, case, set_up, sums
from tests.imports.uploading import PLACE, upload
from tests.rates.selling import AMERICAN, rows

HEADER = "number,item,quantity,unitPrice,taxAmount,statedTotal\n"
DAY = {"date": "2026-03-02"}
EQUAL = "1,A,1,50,4,\n1,B,1,50,4,\n"
DIFFERING = "2,A,1,50,4,\n2,B,1,25,2,\n"
REPEATED = "3,A,1,50,6,\n3,B,1,25,6,\n"


async def test_equal_taxes_on_equal_lines_are_asked_about_and_the_layout_keeps_the_answer(api):
    await set_up(api, AMERICAN)
    file, dollars = case("line-tax-column.csv"), ("set", "currency=USD")

    status, body = await upload(api, file, dollars, constants=PLACE)
    asked = body.errors[0].extensions
    assert (status, asked.option, asked.choices) == (400, "taxAmounts", ["line", "document"])

    await billed(api, file, query=[dollars, ("taxAmounts", "line"), ("saveLayout", "Till")])
    assert sums(await billed(api, file.replace("T1", "T2"))) == {"T1": "108.00", "T2": "108.00"}


@pytest.mark.parametrize(
    ("text", "given", "taxes"),
    [
        (EQUAL + DIFFERING, None, [8, 6]),
        (EQUAL + REPEATED, None, [4, 6]),
        ("1,A,1,50,4,108\n2,A,1,5,1,\n1,B,1,50,4,108\n", None, [8, 1]),
        (EQUAL.replace(",\n", ",104\n"), None, [4]),
        ("1,A,1,50,8,\n1,B,1,50,0,\n", None, [8]),
        (EQUAL, "document", [4]),
        (DIFFERING + REPEATED, "line", [6, 12]),
    ],
)
def test_the_rest_of_the_file_tells_whose_they_are(files, text, given, taxes):
    assert [each.tax for each in files.priced(HEADER + text, constants=DAY, tax_amounts=given)] == taxes


@pytest.mark.parametrize(("text", "given"), [(DIFFERING + REPEATED, None), (EQUAL, "row")])
def test_a_file_that_shows_both_ways_or_a_wrong_answer_is_refused(files, text, given):
    assert files.refusal(HEADER + text, constants=DAY, tax_amounts=given).option == "tax_amounts"


@pytest.mark.parametrize("header", ["taxAmount", "statedTax"])
async def test_each_lines_own_tax_shows_its_rate(api, header):
    await set_up(api)
    text = f"number,date,currency,item,quantity,unitPrice,{header}\n"
    text += "1,2026-12-02,EUR,CUP,1,20,3.80\n1,2026-12-02,EUR,TEA,1,20,1.40\n"

    lines = (invoice := (await billed(api, text))["1"]).lines.nodes

    assert ([line.taxPercent for line in lines], len(rows(invoice))) == ([19, 7], 2)
