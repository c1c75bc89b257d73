"""The files of a closed period never change."""

import pytest

from tests.books.steps import invoice_on, period_files, period_texts, table
from tests.invoicing.steps import credit, set_account, set_company
from tests.printing.test_logos import RED, encoded
from tests.support.builders import COMPANY, line, order

APRIL = {"dateFrom": "2026-04-01", "dateTo": "2026-04-30"}
SAVED = order("OLD-1", kind="Invoice", account="A")


@pytest.fixture
async def march(api):
    """A made invoice and a saved one, of an account and a company that say little."""
    await set_company(api, name="Acme Ltd", revenueAccount="4000")
    await set_account(api, name="Buyer Ltd")
    await api.save(SAVED)
    return (await invoice_on(api, "2026-03-05", order("SO-1", line(), line(item="RICE"), account="A")))[-1]


async def revenue_accounts(api, **period):
    return {row.account for row in await table(api, "journal.csv", **period) if row.purpose == "REVENUE"}


async def test_no_later_setting_changes_a_byte_of_them(api, march):
    await set_company(api, closedThrough="2026-03-31")
    closed = await period_files(api)

    await set_account(api, name="Käufer GmbH", language="de")
    ledger = {"revenueAccount": "8400", "receivableAccount": "1400"}
    await set_company(api, name="Other Ltd", currency="GBP", language="fr", logo=encoded(RED), **ledger)
    await api.save(SAVED | {"sourceUpdatedAt": "2026-04-01T00:00:00Z"})

    assert len(closed) == 5 and await period_files(api) == closed


@pytest.mark.parametrize("is_deleted", [False, True], ids=["line removed", "order deleted"])
async def test_an_invoice_still_names_an_order_that_was_corrected_after_a_credit(api, march, is_deleted):
    await set_company(api, closedThrough="2026-03-31")
    closed = await period_files(api)

    await credit(api, march, rebill=True)
    (corrected,) = await api.save(order("SO-1", line(), account="A"))
    if is_deleted:
        await api.do("deleteDocument", documentId=corrected.id)

    assert await period_files(api) == closed


async def test_each_period_keeps_its_own_accounts_until_it_is_reopened(api, march):
    await invoice_on(api, "2026-04-20", order("SO-2"))
    await invoice_on(api, "2026-04-05", order("SO-3"))
    await set_company(api, closedThrough="2026-03-31")
    await set_company(api, revenueAccount="4100")
    await set_company(api, closedThrough="2026-04-30")
    await set_company(api, revenueAccount="4200")
    assert (await revenue_accounts(api), await revenue_accounts(api, **APRIL)) == ({"4000"}, {"4100"})

    await api.do("reopenPeriod", company=COMPANY, dateFrom="2026-04-11")
    assert (await revenue_accounts(api), await revenue_accounts(api, **APRIL)) == ({"4000"}, {"4100", "4200"})

    await api.do("reopenPeriod", company=COMPANY)
    await set_company(api, name="Other Ltd")
    assert await revenue_accounts(api) == {"4200"}
    assert "Other Ltd" in (await period_texts(api))["Invoice/OLD-1.pdf"]


async def test_a_made_invoice_keeps_its_language_while_a_saved_one_follows_its_account(api, march):
    await set_account(api, language="de")

    texts = await period_texts(api)

    assert "Rechnung" not in texts[f"Invoice/{march.number}.pdf"]
    assert "Rechnung" in texts["Invoice/OLD-1.pdf"]
