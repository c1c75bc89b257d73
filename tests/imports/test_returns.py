"""Returns that also hold a fee, postage or something sold."""

from tests.imports.uploading import upload
from tests.invoicing.steps import CREDITING_RETURNS, made

HEADER = "number,date,item,quantity,unitPrice,discountPercent,shippingAmount,discountAmount,Fee,Wrap\n"
COLUMNS = ("map", "feeAmount=Fee"), ("map", "lineFeeAmount=Wrap")

# Each document's rows from the quantity on, and what it is credited for.
RETURNS = {
    "fee kept": (["-1,100,,,,10,"], 90),
    "fee given back": (["-1,100,,,,-10,"], 110),
    "fee on its row": (["-1,100,,,,,10"], 90),
    "fee as a line": (["-1,100,,,,,", "1,10,,,,,"], 90),
    "money less a fee": (["1,-100,,,,10,"], 90),
    "postage kept": (["-1,100,,10,,,"], 90),
    "postage given back": (["-1,100,,-10,,,"], 110),
    "postage alone": (["1,0,,-10,,,"], 10),
    "discounted": (["-1,100,,,5,10,"], 85),
    "free item": (["-1,20,,,,,", "1,15,100,,,,"], 20),
    "free item, dearer": (["1,-20,,,,,", "1,25,100,,,,"], 20),
    "free item without a price": (["-1,20,,,,,", "1,0,,,,,"], 20),
    "free by a discount": (["-1,20,,,15,,", "1,15,,,,,"], 20),
    "exchange": (["-1,30,,,,,", "1,20,50,,,,"], 20),
}
ORDERS = {
    "fee above the return": (["-1,10,,,,15,"], 5),
    "even exchange": (["-1,10,,,,,", "1,10,,,,,"], 0),
    "coupon above the goods": (["1,10,,,,,", "1,-15,,,,,"], -5),
    "whose discount": (["-1,30,,,2,,", "1,10,,,,,"], -22),
}


async def test_a_return_is_credited_for_what_its_signs_add_up_to(api):
    rows = (f'"{name}",2026-03-02,A,{row}\n' for name, (own, _) in (RETURNS | ORDERS).items() for row in own)
    _, report = await upload(api, HEADER + "".join(rows), *COLUMNS)
    assert (report.problems, report.returns) == ([], len(RETURNS))

    await api.convert(allMatching={}, conversion=CREDITING_RETURNS)

    credited = {each.sourceNumber: each.totalAmount for each in await made(api, "CreditNote")}
    assert credited == {name: total for name, (_, total) in RETURNS.items()}
    sold = {each.number: each.totalAmount for each in await api.documents("SalesOrder")}
    assert sold == {name: total for name, (_, total) in ORDERS.items()}


def test_the_tax_on_a_sold_line_is_taken_off_a_returns(files):
    text = "number,date,item,quantity,unitPrice,Tax,statedTotal\n"
    text += "R,2026-03-02,A,-1,100,-20,-108\nR,,FEE,1,10,2,\n"
    (document,) = files.priced(text, columns={"lineTaxAmount": "Tax"})
    assert (document.kind, document.net, document.tax) == ("SalesReturn", 90, 18)


def test_an_attribute_of_a_return_stays_text_whatever_its_name(files):
    text = "number,date,item,quantity,unitPrice,attributes.gift_amount\nR,2026-03-02,A,-1,100,-5\n"
    (document,) = files.priced(text)
    assert (document.kind, document.attributes) == ("SalesReturn", {"gift_amount": "-5"})
