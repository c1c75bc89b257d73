"""Closing, reopening, a year's next number and a held credit, from the command line."""

import datetime as dt
import re

from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY, order


async def test_only_the_flag_reopens(terminal, api):
    await set_company(api, closedThrough="2025-12-31")

    refused = await terminal.run("company", COMPANY, "--set", "closedThrough=2025-11-30", code=1)

    assert "already closed through 2025-12-31" in refused.stderr
    assert "--reopen" in refused.stderr
    assert (
        "closedThrough: 2025-11-30"
        in (await terminal.run("company", COMPANY, "--reopen", "2025-12-01")).stdout
    )
    assert "closedThrough" not in (await terminal.run("company", COMPANY, "--reopen", "all")).stdout


async def test_last_years_invoice_waits_for_its_number_and_is_noted(terminal, api):
    year = dt.datetime.now(dt.UTC).year - 1
    moved = {"pattern": "{year}/{number}", "yearlyRestart": True, "nextNumber": 501}
    await api.do("saveSeries", input={"company": COMPANY, "kind": "Invoice", **moved})
    first, _ = await api.stocked(*(order(number, date=f"{year}-01-01") for number in ("SO-1", "SO-2")))
    await api.convert([first])
    dry_run = "submit", "--dry-run", "--option", f"documentDate={year}-12-31"

    assert f"set the next number of {year}" in (await terminal.run(*dry_run)).stdout
    shown = await terminal.run(
        "series", COMPANY, "Invoice", "--set", f"year={year}", "--set", "nextNumber=901"
    )

    assert f"otherYears: year={year} nextNumber=901" in shown.stdout
    assert f"Note: {year + 1}/000501 of ACME is dated" in (await terminal.run(*dry_run)).stdout


async def test_two_credits_from_one_dry_run_make_one_credit_note(terminal, site, api):
    await api.convert(await api.stocked(order("SO-1")))
    credit = "credit", "INV-000001", "--line", "1=4", "--no-wait"
    token = re.search(r"--preview-token=\S+", (await terminal.run(*credit, "--dry-run")).stdout)[0]

    await terminal.run(*credit, token)
    await terminal.run(*credit, token, code=1)

    await site.work()
    assert len(await api.documents("CreditNote")) == 1


async def test_voiding_what_is_void_says_that_its_order_was_not_held(terminal, api):
    await api.convert(await api.stocked(order("SO-1")))
    await api.do("voidDocuments", documentIds=[(await api.documents())[0].id])

    shown = await terminal.run("void", "INV-000001", "--hold-sources")

    assert "SO-1 was not put on hold, since INV-000001 was void already." in shown.stderr
