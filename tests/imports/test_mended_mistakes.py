"""Mending a mistaken import bills nothing twice, and loses no other store's order."""

from tests.documents.steps import statuses
from tests.imports.test_older_exports import delete, imported
from tests.imports.test_stores_and_places import at
from tests.imports.uploading import upload

LIST = "number,date,status,item,quantity,unitPrice\n"


def place(branch):
    return [*at(branch), ("set", "currency=GBP")]


def listed(quantity, price=20, status="CONFIRMED"):
    return f"{LIST}R1,2026-12-06,{status},TEA,{quantity},{price}\n"


def shop(name, item="TEA", status="Processing", changed=2):
    return (
        "Order Number,Order Status,Order Date,First Name (Billing),SKU,Quantity,Item Cost,Modification Date\n"
        f"1001,{status},2026-06-01 09:15,{name},{item},1,10,2026-06-0{changed} 10:00\n"
    )


async def places(api):
    found = (await api.call("documents", "nodes { number branch accountName }", kind="SalesOrder")).nodes
    return sorted((each.number, each.branch, each.accountName) for each in found)


async def test_an_order_that_becomes_a_return_is_refused_until_it_is_cancelled(api):
    await imported(api, listed(3))

    status, report = await upload(api, listed(-3))
    assert status == 422 and "stored as a sales order" in report.problems[0].message

    await imported(api, listed(-3, status="CANCELLED"))
    assert (await statuses(api, "SalesOrder"), await statuses(api, "SalesReturn")) == (["CANCELLED"], [])
    await imported(api, listed(-3))
    assert await statuses(api, "SalesReturn") == ["CONFIRMED"]


async def test_a_return_that_is_cancelled_without_its_price_is_cancelled(api):
    await imported(api, listed(-1), listed(-1, price=0, status="CANCELLED"))

    assert await statuses(api, "SalesReturn") == ["CANCELLED"]


async def test_a_deleted_order_bars_no_other_buyers(api):
    await imported(api, shop("Eve", changed=5))
    await delete(api)

    assert (await imported(api, shop("Ann"))).created == 1


async def test_a_cancellation_bars_no_other_buyers_order(api):
    await upload(api, shop("Bob", status="Cancelled").replace(",1,10,", ",0,,"), constants=place("SOUTH"))

    assert (await imported(api, shop("Bob", changed=1))).created == 0
    assert (await imported(api, shop("Fay", changed=1))).created == 1


async def test_a_mistyped_branch_brings_no_cancelled_order_back(api):
    await imported(api, shop("Ann"))
    await api.do("cancelDocuments", documentIds=[each.id for each in await api.documents("SalesOrder")])
    await delete(api)

    await upload(api, shop("Ann"), constants=place("NROTH"))

    assert await places(api) == []


async def test_an_order_that_comes_back_in_another_branch_is_named(api):
    await imported(api, shop("Ann"))
    await delete(api)

    _, report = await upload(api, shop("Ann"), constants=place("SOUTH"))

    assert "deleted from branch NORTH" in report.notes[-1].message


async def test_mending_the_branch_and_the_prefix_at_once_moves_the_order(api):
    await upload(api, shop("Eve"), constants=place("SUOTH"))

    await upload(api, shop("Eve"), ("numberPrefix", "B"), constants=place("SOUTH"))

    assert await places(api) == [("1001", "SOUTH", "Eve")]


async def test_another_stores_order_without_a_buyer_replaces_none(api):
    await imported(api, shop(""))

    status, _ = await upload(api, shop("", "POT"), constants=place("SOUTH"))

    assert (status, await places(api)) == (422, [("1001", "NORTH", None)])


async def test_another_buyer_gets_none_of_the_old_ones_details(api):
    head, row = "number,date,item,quantity,unitPrice,accountName", "2026-12-06,TEA,1,20"
    await imported(api, f"{head},accountEmail\nG1,{row},Ann Lee,a@x.example\nG2,{row},Ann,a@x.example\n")

    report = await imported(api, f"{head}\nG1,{row},Anna Lee\nG2,{row},Ann Lee\n")

    found = (await api.call("documents", "nodes { number accountEmail }", kind="SalesOrder")).nodes
    assert {each.number: each.accountEmail for each in found} == {"G1": None, "G2": "a@x.example"}
    assert [each.document for each in report.notes] == ["G1"]


async def test_a_name_that_is_cleared_or_given_on_an_account_is_another_buyer(api):
    head, row = (
        "number,date,item,quantity,unitPrice,account,accountName,accountAddress",
        "2026-12-06,TEA,1,20",
    )
    first = ["A,Ann,", ",Ann,", "A,,", ",Smith Ltd,1 Leeds Rd", ",,"]
    corrected = ["A,,", "B,,", "A,Bob,", ",Smith & Jones Ltd,7 Bath St", ",Ann,"]
    rows = "".join(f"G{n},{row},{each},a@x.example\n" for n, each in enumerate(first))
    await imported(api, f"{head},accountEmail\n{rows}")

    await imported(api, f"{head}\n" + "".join(f"G{n},{row},{each}\n" for n, each in enumerate(corrected)))

    found = (await api.call("documents", "nodes { number accountEmail }", kind="SalesOrder")).nodes
    assert [each.number for each in found if each.accountEmail] == ["G4"]
