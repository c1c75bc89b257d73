"""A change to the set-up says what it rests on, and closing never reopens."""

import pytest

from tests.access.world import ALLOWS_ITS_WEBHOOK
from tests.documents.steps import refusal
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY

INVOICES = {"company": COMPANY, "kind": "Invoice"}


async def closed_through(api):
    return (await api.call("companies", "closedThrough"))[0].closedThrough


@pytest.mark.parametrize("day", ["2026-11-30", None])
async def test_closing_never_reopens(api, day):
    await set_company(api, closedThrough="2026-12-31")

    error = await refusal(api, "saveCompany", input={"code": COMPANY, "closedThrough": day})

    assert (error.code, "already closed through 2026-12-31" in error.message) == ("PERIOD_CLOSED", True)
    await set_company(api, closedThrough="2026-12-31", name="The same day is no change")
    assert await closed_through(api) == "2026-12-31"


async def test_reopening_opens_only_what_was_seen_and_never_closes(api):
    await set_company(api, closedThrough="2026-12-31")
    november = {"company": COMPANY, "dateFrom": "2026-11-01"}

    error = await refusal(api, "reopenPeriod", **november, expectedClosedThrough="2026-11-30")
    assert (error.code, await closed_through(api)) == ("VERSION_CHANGED", "2026-12-31")
    for _ in range(2):
        await api.do("reopenPeriod", **november, expectedClosedThrough="2026-12-31")
    await api.do("reopenPeriod", company=COMPANY, dateFrom="2026-12-01")
    assert await closed_through(api) == "2026-10-31"

    assert (await refusal(api, "reopenPeriod", company="NONE")).code == "NOT_FOUND"
    await api.do("reopenPeriod", company=COMPANY)
    assert await closed_through(api) is None


async def test_a_next_number_that_has_moved_is_not_written_back(api):
    await api.do("saveSeries", input=INVOICES | {"nextNumber": 300})

    stale = {"input": INVOICES | {"width": 4, "nextNumber": 1}, "expected": {"width": 6, "nextNumber": 1}}
    error = await refusal(api, "saveSeries", **stale)

    assert (error.code, "next number to 300" in error.message) == ("VERSION_CHANGED", True)
    saved = await api.do(
        "saveSeries", "series { nextNumber }", input=INVOICES | {"width": 4}, expected={"width": 6}
    )
    assert saved.series.nextNumber == 300


async def test_a_company_keeps_a_colleagues_value_and_takes_a_resend(api):
    def rates(*percents):
        return {"code": COMPANY, "accountsByRate": [{"percent": p, "taxAccount": "2200"} for p in percents]}

    for _ in range(2):
        await api.do("saveCompany", input=rates("20"), expected=rates())

    error = await refusal(api, "saveCompany", input=rates("5"), expected=rates())
    assert (error.code, "accounts by rate" in error.message) == ("VERSION_CHANGED", True)
    await set_company(api, name="Another field")
    await api.do("saveCompany", input=rates("20", "5"), expected=rates("20.0"))


async def test_an_account_keeps_a_colleagues_value(api):
    def account(code, **fields):
        return {"company": COMPANY, "code": code, **fields}

    await api.do("saveAccounts", accounts=[account("A7", paymentDays=14)])

    changes = [account("A1", name="First"), account("A7", paymentDays=60)]
    error = await refusal(api, "saveAccounts", accounts=changes, expected=[account("A7", paymentDays=None)])

    assert "A7 was changed after you opened it: payment days to 14" in error.message
    assert (await api.call("accounts", "nodes { paymentDays }", company=COMPANY)).nodes == [
        {"paymentDays": 14}
    ]
    await api.do("saveAccounts", accounts=changes, expected=[account("A7", paymentDays=14)])


@ALLOWS_ITS_WEBHOOK
async def test_a_webhook_keeps_a_colleagues_events(site, api):
    first, second = {"eventTypes": ["BATCH_FINISHED"]}, {"eventTypes": ["BATCH_FINISHED", "DOCUMENTS_SAVED"]}
    created = await api.do("createWebhook", "webhook { id }", input={"url": site.url, **first})
    stale = {"webhookId": created.webhook.id, "expected": first}
    await api.do("changeWebhook", input=second, **stale)

    error = await refusal(api, "changeWebhook", input={"eventTypes": ["DOCUMENTS_VOIDED"]}, **stale)

    assert error.code == "VERSION_CHANGED"
