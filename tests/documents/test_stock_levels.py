from decimal import Decimal

from tests.documents.steps import refusal
from tests.support.builders import BRANCH, COMPANY, RECEIVING, line, order


def level(item, on_hand, **fields):
    return {"company": COMPANY, "branch": BRANCH, "item": item, "onHand": str(on_hand), **fields}


async def recorded(api, *items):
    levels = await api.call("stockLevels", "item onHand", company=COMPANY, branch=BRANCH, items=items)
    return [(each.item, each.onHand) for each in levels]


async def test_stock_is_set_all_or_none_and_every_fault_is_reported(api):
    await api.stock(TEA=5, RICE="0.000001")
    wrong = [level("A", -1), level("B", "1.0000001"), level("", 1), level("TEA", 2), level("C", "1e12")]

    errors = (await api.call("setStock", levels=[level("TEA", 1), level("NEW", 1), *wrong])).errors

    assert [(e.code, e.path[1]) for e in errors] == [("INVALID_INPUT", str(n)) for n in range(2, 7)]
    assert await recorded(api, "TEA", "NEW", "RICE") == [("TEA", 5), ("RICE", Decimal("0.000001"))]


async def test_expected_on_hand_guards_against_overwriting_a_movement(api):
    await api.do("setStock", levels=[level("TEA", 25, expectedOnHand="0")])
    await api.convert(await api.save(order("SO-1", line(10))))

    error = await refusal(api, "setStock", levels=[level("TEA", 30, expectedOnHand="25")])

    assert (error.code, "has 15 on hand" in error.message) == ("STOCK_CHANGED", True)
    await api.do("setStock", levels=[level("TEA", 20, expectedOnHand="15.0")])
    assert await api.on_hand("TEA") == 20


async def test_an_invoice_takes_stock_from_its_own_branch_in_line_order(api):
    await api.stock(TEA=12)
    await api.stock(branch="SOUTH", TEA=100, RICE=100)
    lines = line(), line(), line(), line(item="RICE"), line(item="FREIGHT", stocked=False)

    batch = await api.convert(await api.save(order("SO-1", *lines)))

    results = await api.lines(batch)
    assert [(each.processedQuantity, each.reason) for each in results] == [
        (10, None),
        (2, "PARTLY_CONVERTED"),
        (0, "NO_STOCK"),
        (0, "NO_STOCK"),
        (10, None),
    ]
    assert "out of stock" in results[2].errorMessage
    assert all(advice in results[3].errorMessage for advice in ("Add stock", "stock check"))
    assert await recorded(api, "TEA", "RICE", "FREIGHT") == [("TEA", 0)]
    assert await api.on_hand("TEA", branch="SOUTH") == 100


async def test_without_checks_stock_an_invoice_neither_reads_nor_changes_it(api):
    await api.define(checksStock=False)
    await api.stock(TEA=1)

    batch = await api.convert(await api.save(order("SO-1", line(), line(item="RICE"))))

    assert (batch.processedQuantity, await recorded(api, "TEA", "RICE")) == (20, [("TEA", 1)])


async def test_a_receipt_adds_stock_for_its_stocked_lines(api):
    await api.stock(TEA=1)
    lines = line(10), line("0.5"), line(3, "RICE"), line(1, "FREIGHT", stocked=False)

    await api.convert(await api.save(order("PO-1", *lines, kind="PurchaseOrder")), conversion=RECEIVING)

    assert await recorded(api, "TEA", "RICE", "FREIGHT") == [("TEA", Decimal("11.5")), ("RICE", 3)]


async def test_a_branchs_stock_is_listed_in_pages_and_searched(api):
    await api.stock(TEA=3, RICE=0, TEAPOT=1)
    await api.stock(branch="SOUTH", HONEY=2)

    async def listed(**more):
        selection = "totalCount pageInfo { endCursor } nodes { item onHand }"
        return await api.call("stock", selection, company=COMPANY, branch=BRANCH, **more)

    first = await listed(first=2)
    rest = await listed(after=first.pageInfo.endCursor)
    assert first.totalCount == 3
    assert [(each.item, each.onHand) for each in first.nodes + rest.nodes] == [
        ("RICE", 0),
        ("TEA", 3),
        ("TEAPOT", 1),
    ]
    assert [each.item for each in (await listed(search="tea")).nodes] == ["TEA", "TEAPOT"]
