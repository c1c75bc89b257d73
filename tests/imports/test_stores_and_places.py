"""Which store and place a file belongs to, and what the report says of that."""

import pytest

from tests.imports.uploading import HEADER, rows, upload

SHOPIFY = (
    "Name,Created at,Currency,Financial Status,Billing Name,Lineitem quantity,Lineitem name,Lineitem price\n"
)
STOCK = "item,onHand\nTEA,{}\n"


def export(*orders):
    return SHOPIFY + "".join(f"#{n},2026-03-0{day},GBP,paid,{buyer},1,Tea,2\n" for n, day, buyer in orders)


def at(branch, company="ACME"):
    return [("set", f"company={company}"), *([("set", f"branch={branch}")] if branch else [])]


def asked(answer):
    status, body = answer
    assert (status, body.errors[0].extensions.option) == (400, "layout")
    return body.errors[0].extensions.choices


def listed(places):
    return [tuple(each.values()) for each in places]


async def stored(api):
    return [(each.number, each.branch) for each in await api.documents("SalesOrder")]


async def test_a_prefix_keeps_two_stores_apart_and_its_layout_is_never_assumed(api):
    await upload(api, export((1001, 1, "Anna")), constants=at("UK"))
    keeping = ("numberPrefix", "DE"), ("saveLayout", "Berlin")
    await upload(api, export((1001, 2, "Bo")), *keeping, constants=at("DE"))

    later = export((1002, 3, "Cy"))
    for query in ([], at("UK"), at("DE"), [*at("DE"), ("map", "note=Name")]):
        assert asked(await upload(api, later, constants=query)) == ["Berlin", "Shopify"]
    _, seen = await upload(api, later, ("layout", "Berlin"), to="documents/preview", constants=[])
    assert seen.numberPrefix == "DE"
    await upload(api, later, ("layout", "Berlin"), constants=[])
    await upload(api, export((1002, 4, "Di")), ("numberPrefix", ""), constants=at("UK"))
    await upload(api, export((1003, 5, "Ed")), ("numberPrefix", "DE"), constants=[])

    assert await stored(api) == [
        *[("#1001", "UK"), ("DE#1001", "DE"), ("DE#1002", "DE"), ("#1002", "UK"), ("DE#1003", "DE")]
    ]


async def test_a_late_prefix_does_not_bring_a_stores_earlier_orders_in_again(api):
    await upload(api, export((1, 1, "Anna"), (2, 2, "Bo"), (3, 3, "")), constants=at("WEB"))

    overlapping = export((1, 1, "Cy"), (2, 2, "Bo"), (3, 3, ""))
    _, report = await upload(api, overlapping, ("numberPrefix", "DE"), constants=at("WEB"))

    assert [number for number, _ in await stored(api)] == ["#1", "DE#1", "#2", "#3"]
    assert [note.document for note in report.notes if "keeps its number" in note.message] == ["#2", "#3"]


@pytest.mark.parametrize("prefixes", [("B", ""), ("", "B"), ("B", "C")])
async def test_under_another_prefix_no_order_comes_in_twice_or_back(api, prefixes):
    async def send(content, prefix):
        assert (await upload(api, content, ("numberPrefix", prefix), constants=at("WEB")))[0] == 200

    (first, second), paid = prefixes, export((1, 1, "Anna"), (2, 2, "Bo"), (3, 3, "Cy"), (4, 4, "Di"))
    await send(paid.replace("paid,Cy,1", "refunded,Cy,0"), first)
    await api.do("deleteDocument", documentId=(await api.documents("SalesOrder"))[1].id)

    await send(paid.replace("paid,Di,1", "refunded,Di,0"), second)

    found = [(each.number, each.status) for each in await api.documents("SalesOrder")]
    assert found == [(f"{first}#1", "CONFIRMED"), (f"{first}#4", "CANCELLED")]


async def test_a_shops_order_of_the_same_day_with_another_buyer_and_branch_is_another_stores(api):
    await upload(api, export((1001, 1, "Anna")), constants=at("UK"))

    status, report = await upload(api, export((1001, 1, "Bo")), constants=at("DE"))

    assert (status, await stored(api)) == (422, [("#1001", "UK")])
    assert "its branch and buyer" in report.problems[0].message


@pytest.mark.parametrize(("to", "prefix"), [("stock", "A"), ("documents", "A" * 21), ("documents", "A\0")])
async def test_a_wrong_prefix_is_refused(api, to, prefix):
    status, body = await upload(api, HEADER + rows(1), ("numberPrefix", prefix), to=to)
    assert status == 400 and "number prefix" in body.errors[0].message


async def test_a_shops_layout_is_assumed_only_while_there_is_no_other_place(api):
    await upload(api, export((1, 1, "Anna")), ("saveLayout", "London"), constants=at("UK"))
    assert (await upload(api, export((2, 1, "Bo")), constants=[]))[1].layout == "London"

    await upload(api, export((3, 1, "Cy")), constants=at("DE"))
    assert asked(await upload(api, export((4, 1, "Di")), constants=[])) == ["London", "Shopify"]


async def test_a_stock_layout_never_takes_another_branchs_count_to_its_own(api):
    await api.stock(TEA=1)
    await upload(api, STOCK.format(5), ("saveLayout", "Main"), to="stock", constants=at("MAIN"))

    assert asked(await upload(api, STOCK.format(7), to="stock", constants=[])) == ["Main", "none"]
    _, report = await upload(api, STOCK.format(7), ("saveLayout", "North"), to="stock", constants=at("NORTH"))
    assert listed(report.places) == [("ACME", "NORTH", 1)]
    _, report = await upload(api, STOCK.format(8), to="stock", constants=at("NORTH"))
    assert report.layout == "North"
    assert [await api.on_hand("TEA", branch=each) for each in ("MAIN", "NORTH")] == [5, 8]


async def test_another_company_takes_neither_the_layouts_branch_nor_its_currency(api):
    await api.do("saveCompany", input={"code": "BETA", "currency": "EUR", "addBranches": ["DOCK"]})
    await upload(api, HEADER + rows(1), ("saveLayout", "Ours"))

    _, body = await upload(api, HEADER + rows(1), constants=at(None, "BETA"))

    assert body.errors[0].extensions.about == ["branch", "currency"]


async def test_an_accounts_layout_asks_which_company(api):
    await api.stock("BETA", TEA=1)
    await upload(api, "code,name\nA,Anna\n", ("saveLayout", "Ours"), to="accounts", constants=at(None))

    assert asked(await upload(api, "code,name\nA,Bo\n", to="accounts", constants=[])) == ["Ours", "none"]
    _, report = await upload(api, "code,name\nA,Bo\n", to="accounts", constants=at(None, "BETA"))
    assert listed(report.places) == [("BETA", None, 1)]


@pytest.mark.parametrize(
    ("to", "text", "branch"),
    [
        ("documents", "number,date,currency,item,quantity,unitPrice\n1,2026-03-02,GBP,TEA,1,2\n", "MAIN"),
        ("stock", STOCK.format(1), "MAIN"),
        ("accounts", "code,name\nA,Anna\n", None),
    ],
)
async def test_the_report_names_a_new_place_and_can_refuse_it(api, to, text, branch):
    async def sent(*flags):
        status, report = await upload(api, text, *((f, "true") for f in flags), to=to, constants=at(branch))
        return status, listed(report.places), listed(report.newPlaces)

    written, new = [("ACME", branch, 1)], list(dict.fromkeys([("ACME", None), ("ACME", branch)]))
    assert await sent("dryRun") == (200, written, new)
    assert await sent("knownPlacesOnly") == (422, [], new)
    assert await api.call("companies", "code") == []
    assert await sent() == (200, written, new)
    assert await sent("knownPlacesOnly") == (200, written, [])


async def test_the_report_names_a_document_of_which_only_the_status_is_saved(api):
    await upload(api, HEADER + rows(1))

    _, report = await upload(api, HEADER + "SO-1,2026-03-02,TEA,x,2\n", ("set", "status=CANCELLED"))

    assert [(each.document, each.fields) for each in report.changes] == [("SO-1", ["status"])]
    assert listed(report.places) == [("ACME", "NORTH", 1)]
