"""What a dry run lists, and how it ends."""

import re

from tests.invoicing.steps import set_company
from tests.support.builders import order, orders
from tests.terminal.test_import_command import HEADER, PLACE


async def test_a_dry_run_counts_the_notes_that_it_does_not_list_and_names_what_went_once(api, terminal):
    first, *_ = await api.stocked(*(order(f"SO-{n}", accountName=None) for n in range(7)))

    shown = (await terminal.run("submit", "--dry-run")).stdout
    assert shown.count("will lack") == 5 and "Note: and at least 2 more" in shown

    await api.convert([first])
    token = re.search(r"--preview-token=\S+", shown)[0]
    told = (await terminal.run("submit", token, "--no-wait", code=3)).stderr
    assert "Left out: 1 record of the preview" in told and told.count("Left out") == 1


async def test_a_credits_dry_run_exits_as_the_credit_would(api, terminal):
    await api.convert(await api.stocked(*orders(2)), options={"documentDate": "2026-03-25"})
    await terminal.run("void", "INV-000001")
    await set_company(api, closedThrough="2026-03-31")

    await terminal.run("credit", "INV-000001", "INV-000002", "--dry-run", code=3)
    closed = await terminal.run("credit", "INV-000002", "--date", "2026-03-30", "--dry-run", code=1)

    assert "closed period" in closed.stdout


async def test_an_imports_dry_run_says_from_whom_and_to_whom(terminal, tmp_path):
    file = tmp_path / "orders.csv"
    file.write_text(f"{HEADER},accountName\n1,2026-03-02,TEA,1,2,\n")
    await terminal.run("import", file, *PLACE)
    file.write_text(f"{HEADER},accountName\n1,2026-03-02,TEA,1,2,Bob\n")

    told = (await terminal.run("import", file, *PLACE, "--dry-run")).stdout

    assert "1 would change in buyer (from none to Bob): total" in told
