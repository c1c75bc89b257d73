"""Two stores both have #1001."""

import pytest

from tests.imports.uploading import counts, places, upload
from tests.support.builders import ONLY_SOUTH

SKIP = ("skipInvalid", "true")
FIRST = {"number": "#1001", "company": "ACME", "branch": "NORTH", "date": "2026-03-02", "currency": "GBP"}
FIRST |= {
    "account": "WEB",
    "accountName": "Ann Lee",
    "accountEmail": "ann@example.com",
    "status": "Confirmed",
}
FIRST |= {"item": "TEA", "quantity": "1", "unitPrice": "10"}
LATER = {"date": "2026-03-09"}


async def send(api, *query, **changes):
    row = {name: value for name, value in (FIRST | changes).items() if value is not None}
    return await upload(api, f"{','.join(row)}\n{','.join(row.values())}\n", *query, constants=[])


@pytest.fixture
async def stored(api):
    await send(api)
    return await api.documents("SalesOrder")


async def test_a_namesake_is_refused_and_changes_nothing(api, stored):
    others = [
        {"branch": "SOUTH"},
        {"account": "C2"},
        {"accountName": "Bo Kim"},
        {"account": None, "accountName": None, "accountEmail": "bo@example.com"},
        {"account": "", "accountName": "", "accountEmail": ""},
    ]
    states = [{}, {"status": "Cancelled"}, {"quantity": "x"}, {"status": "Cancelled", "quantity": "0"}]
    for changes in (LATER | other | state for other in others for state in states):
        status, report = await send(api, **changes)
        assert (status, places(report)[0]) == (422, (2, "number", "#1001")), changes
        assert "number prefix" in report.problems[0].message

        _, report = await send(api, SKIP, **changes)
        assert (counts(report), report.held) == ((1, 0, 0, 0, 1), 0)
        assert await api.documents("SalesOrder") == stored


async def test_one_of_the_same_day_that_has_nothing_else_in_common_is_refused(api, stored):
    assert (await send(api, branch="SOUTH", accountName="Bo Kim", item="RICE"))[0] == 422


async def test_another_branchs_nameless_order_is_refused_unless_it_has_the_same_goods(api):
    nameless = {"account": "CASH", "accountName": None, "accountEmail": None}
    await send(api, **nameless)
    stored = await api.documents("SalesOrder")
    for other in ({"item": "MUG"}, {"quantity": "3"}, {"item": "MUG", "status": "Cancelled"}):
        assert (await send(api, SKIP, **nameless, branch="SOUTH", **other))[1].skipped == 1
        assert await api.documents("SalesOrder") == stored

    assert (await send(api, **nameless, branch="SOUTH"))[1].changed == 1


async def test_a_namesake_with_an_older_time_is_refused_and_not_ignored(api):
    await send(api, sourceUpdatedAt="2026-03-20")
    assert (await send(api, **LATER, branch="SOUTH", sourceUpdatedAt="2026-03-10"))[0] == 422


@pytest.mark.parametrize(
    "changes",
    [
        LATER,
        LATER | {"accountName": "ANN  LEE", "accountEmail": ""},
        LATER | {"account": None, "accountName": None, "accountEmail": None},
        {"branch": "SOUTH", "accountName": "Bo Kim"},
        {"branch": "SOUTH", "item": "RICE"},
    ],
)
async def test_a_correction_is_no_namesake(api, stored, changes):
    assert counts((await send(api, **changes))[1]) == (1, 0, 1, 0, 0)


async def test_the_refusal_tells_nothing_of_a_branch_out_of_reach(site, api, stored):
    clerk = await site.user(api, scopes=ONLY_SOUTH)

    (problem,) = (await send(clerk, SKIP, **LATER, branch="SOUTH"))[1].problems

    assert (problem.code, "NORTH" in problem.message) == ("FORBIDDEN", False)
    assert await api.documents("SalesOrder") == stored
