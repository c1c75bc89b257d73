"""Items and accounts whose codes look the same are the same."""

import pytest

from tests.imports.uploading import upload
from tests.support.builders import BRANCH, COMPANY, INVOICING, codes, condition, line, order

PLACE = {"company": COMPANY, "branch": BRANCH}


@pytest.mark.parametrize(
    ("tidy", "other"),
    [("CUP", "CUP "), ("CUP", "\xa0CUP\u200b"), ("CAFÉ AU", "CAFE\u0301\xa0AU")],
)
async def test_every_call_takes_them_for_one(api, tidy, other):
    await api.stock(**{tidy: 1})
    await api.stock(**{other: 20})
    for code, details in ((tidy, {"name": "Anna"}), (other, {"city": "Leeds"})):
        await api.do("saveAccounts", accounts=[{"company": COMPANY, "code": code, **details}])
    await api.save(order("1", line(item=tidy), account=tidy), order("2", line(item=other), account=other))

    for asked in ({}, {"code": other}):
        found = await api.call("accounts", "nodes { code name city }", company=COMPANY, **asked)
        assert found.nodes == [{"code": tidy, "name": "Anna", "city": "Leeds"}]
    for operator, count in (("IN", 2), ("NOT_IN", 0)):
        wanted = {"where": [condition("account", operator, other)]}
        page = await api.call("sourceDocuments", "totalCount", conversion=INVOICING, filter=wanted)
        assert page.totalCount == count
    assert (await api.convert(allMatching={}, options={"consolidate": True})).status == "COMPLETED"
    (invoice,) = await api.documents()
    assert [invoice.account, *(each.item for each in invoice.lines.nodes)] == [tidy] * 3
    assert await api.on_hand(other) == 0
    await api.save(order("1", line(item=other), account=other))


async def test_two_spellings_in_one_call_or_file_are_the_same_item_twice(api):
    levels = [PLACE | {"item": item, "onHand": "1"} for item in ("CUP", "CUP ")]
    assert codes((await api.call("setStock", levels=levels)).errors) == ["INVALID_INPUT"]

    fixed = [("set", f"{name}={code}") for name, code in PLACE.items()]
    _, report = await upload(api, "item,onHand\nCUP,1\nCUP\u200b,2\n", to="stock", constants=fixed)
    assert "Row 2 also has this item" in report.problems[0].message
    for expected in ((1, 0), (0, 1)):
        _, report = await upload(api, "item,onHand\nCUP\u2003,1\n", to="stock", constants=fixed)
        assert (report.created, report.unchanged) == expected
    assert await api.on_hand("CUP") == 1


async def test_a_file_amends_the_line_and_buyer_of_another_spelling(api):
    await api.save(order("1", line(item="CUP ", description="Cup"), account="A ", accountName="Anna"))

    text = "number,date,account,item,quantity,unitPrice\n1,2026-03-02,A\u200b,CUP\u200b,10,2\n"
    assert (await upload(api, text))[1].unchanged == 1


async def test_a_deleted_order_stays_deleted_in_either_spelling(api):
    (saved,) = await api.save(order("1", line(item="CUP ")))
    await api.do("deleteDocument", documentId=saved.id)

    assert [await api.save(order("1", line(item=item))) for item in ("CUP ", "CUP")] == [[], []]
