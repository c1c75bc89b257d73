"""A write that says what it has seen undoes nothing later, even where a value has changed back."""

import pytest

from tests.access.world import ALLOWS_ITS_WEBHOOK
from tests.documents.steps import refusal
from tests.invoicing.steps import set_company
from tests.support.builders import BRANCH, COMPANY, INVOICING, codes, order, schedule_input
from tests.support.site import Client

SEEN = "Batchwright-Seen"
INVOICES = {"company": COMPANY, "kind": "Invoice"}


async def read_with(api, header):
    body = {"query": "{ __typename }"}
    return await api.site.http.post("/graphql", json=body, headers=api.headers | {SEEN: header})


async def looking_now(api):
    client = Client(api.site, api.key)
    client.headers[SEEN] = (await read_with(api, "ask")).headers[SEEN]
    return client


def stock(on_hand, item="TEA"):
    return {"company": COMPANY, "branch": BRANCH, "item": item, "onHand": on_hand}


def switch(mutation, arguments, there, back):
    return (mutation, arguments(there)), (mutation, arguments(back))


@ALLOWS_ITS_WEBHOOK
async def test_a_repeat_undoes_nothing_that_followed_it(api):
    first, second = await api.stocked(order("SO-1"), order("SO-2"))
    batch = await api.submit([second])
    hook = {"url": api.site.url, "eventTypes": ["BATCH_FINISHED"]}
    hook_id = (await api.do("createWebhook", "webhook { id }", input=hook)).webhook.id
    await api.do("saveSchedule", input=schedule_input())
    documents, company = {"documentIds": [first.id]}, {"code": COMPANY}
    line_id = first.lines.nodes[0].id
    account = {"company": COMPANY, "code": "A7"}
    pairs = [
        switch("holdDocuments", lambda on: documents | {"onHold": on}, True, False),
        (("cancelDocuments", documents), ("reopenDocuments", documents)),
        (
            ("dropLines", {"lines": [{"lineId": line_id, "quantity": "1"}]}),
            ("restoreLines", {"lineIds": [line_id]}),
        ),
        (("pauseBatch", {"batchId": batch.id}), ("resumeBatch", {"batchId": batch.id})),
        switch("setStock", lambda level: {"levels": [stock(level)]}, 6, 0),
        switch("saveSchedule", lambda on: {"input": {"key": "nightly", "active": on}}, False, True),
        (("saveSchedule", {"input": schedule_input("new")}), ("deleteSchedule", {"key": "new"})),
        switch("changeWebhook", lambda on: {"webhookId": hook_id, "input": {"active": on}}, False, True),
        switch("saveConversion", lambda on: {"input": {"key": INVOICING, "checksStock": on}}, False, True),
        switch("saveAccounts", lambda name: {"accounts": [account | {"name": name}]}, "B", "A"),
        switch("saveCompany", lambda name: {"input": company | {"name": name}}, "B", "A"),
        switch("saveSeries", lambda width: {"input": INVOICES | {"width": width}}, 4, 6),
        (
            ("saveCompany", {"input": company | {"closedThrough": "2020-12-31"}}),
            ("reopenPeriod", {"company": COMPANY}),
        ),
    ]

    for there, back in pairs:
        for (mine, arguments), (theirs, their_arguments) in ((there, back), (back, there)):
            clerk = await looking_now(api)
            await clerk.do(mine, **arguments)
            await api.do(theirs, **their_arguments)
            newest = (await looking_now(api)).headers[SEEN]

            assert codes((await clerk.call(mine, **arguments)).errors) == ["VERSION_CHANGED"], mine
            assert (await looking_now(api)).headers[SEEN] == newest
            await api.do(mine, **arguments)


async def test_a_resend_and_a_change_to_something_else_pass(api):
    first, second = await api.stocked(order("SO-1"), order("SO-2"))
    clerk = await looking_now(api)
    await api.do("holdDocuments", documentIds=[second.id])
    await api.do("setStock", levels=[stock(3, "TEAPOT")])
    await set_company(api, name="Acme")

    for _ in range(2):
        await clerk.do("holdDocuments", documentIds=[first.id])
        await clerk.do("setStock", levels=[stock(6)])
        await clerk.do("saveCompany", input={"code": COMPANY, "closedThrough": "2020-12-31"})

    assert [each.status for each in await api.documents("SalesOrder")] == ["ON_HOLD"] * 2


async def test_a_change_to_many_counts_for_each(api):
    first, second = await api.stocked(order("SO-1"), order("SO-2"))
    clerk = await looking_now(api)
    await api.do("cancelDocuments", documentIds=[first.id, second.id])
    await api.do("setStock", levels=[stock(1, "CUP"), stock(2)])

    assert (
        "Cancelled sales order SO-2."
        in (await refusal(clerk, "holdDocuments", documentIds=[second.id])).message
    )
    assert "the stock of 2 items" in (await refusal(clerk, "setStock", levels=[stock(6)])).message
    assert (await read_with(api, "yesterday")).status_code == 400


@pytest.mark.parametrize("seen", [None, 902])
async def test_another_years_next_number_rests_on_what_was_seen(api, seen):
    await api.do("saveSeries", input=INVOICES | {"pattern": "{year}/{number}", "yearlyRestart": True})
    year, expected = INVOICES | {"year": 2020}, {"year": 2020, "nextNumber": seen}
    if seen:
        await api.do("saveSeries", input=year | {"nextNumber": seen})

    for _ in range(2):
        await api.do("saveSeries", input=year | {"nextNumber": 950}, expected=expected)
    error = await refusal(api, "saveSeries", input=year | {"nextNumber": 920}, expected=expected)

    assert (error.code, "In 2020 this series now goes on at 950" in error.message) == (
        "VERSION_CHANGED",
        True,
    )
