"""`batchwright submit --file`."""

import json

from tests.deliveries.confirmation_files import HEADER, two_orders
from tests.deliveries.confirming import converted
from tests.support.builders import INVOICING, line, order


async def test_a_depot_checks_sends_and_corrects_a_file(api, site, terminal, tmp_path):
    await two_orders(api)
    depot, file = await site.user(api, "SUBMITTER"), tmp_path / "shipped.csv"
    content = "Order;reference;item;quantity\nSO-1;A;TEA;7\nSO-2;B;TEA;1\nSO-2;B;JAM;{}\n"
    command = "submit", INVOICING, "--file", file, "--map", "number=Order", "--company", "ACME"
    site.start_worker()

    file.write_text(content.format(12))
    check = await terminal.run(*command, "--dry-run", code=3, api_key=depot.key)
    assert "rejected: SO-2 B (rows 3, 4): row 4, column quantity: SO-2 line 2 (JAM): 12 is" in check.stderr
    assert "2 confirmations: 1 accepted, 0 ignored, 1 rejected" in check.stdout
    assert "1 new document, 14.00 GBP" in check.stdout
    assert await converted(api) == []

    token = next(word for word in check.stdout.split() if word.startswith("--preview-token="))
    first = await terminal.run(*command, token, "--json", code=3, api_key=depot.key)
    assert [batch["status"] for batch in json.loads(first.stdout)["batches"]] == ["COMPLETED"]

    file.write_text(content.format(2))
    second = await terminal.run(*command, api_key=depot.key)
    assert 'ignored: SO-1 A (row 2): The reference "A" of SO-1 is on INV-000001' in second.stderr
    assert await converted(api) == [("A", [7]), ("B", [1, 2])]


async def test_each_way_to_fail_has_its_exit_code(api, site, terminal, tmp_path):
    await api.save(order("SO-1", line(item="RARE")))
    file = tmp_path / "shipped.csv"
    site.start_worker()

    async def run(content, *flags, code):
        file.write_text(content)
        result = await terminal.run("submit", "--file", file, *flags, code=code)
        return result.stdout + result.stderr

    assert "NO_STOCK" in await run(f"{HEADER}SO-1,A,RARE,1\n", code=5)
    assert "SO-9 A (row 2)" in await run(f"{HEADER}SO-9,A,RARE,1\n", code=1)
    assert "--decimal-mark" in await run(f"{HEADER}SO-1,A,RARE,1.250\n", code=1)
    assert "no filter but --company" in await run(HEADER, "--number", "SO-1", code=2)
    assert "need --file" in (await terminal.run("submit", "--layout", "Depot", code=2)).stderr
