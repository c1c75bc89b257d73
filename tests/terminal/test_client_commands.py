import asyncio
import csv
import json
import os
import pty
from contextlib import suppress
from decimal import Decimal

from domain.exchange.exports.export import FILES
from tests.support.builders import SCHEDULED_INVOICING, line, order, orders
from tests.support.client import parse
from tests.support.repository import ROOT
from tests.support.serving import serve
from tests.support.site import free_port

ORDERS, STOCK = ROOT / "examples/orders.csv", ROOT / "examples/stock.csv"


async def test_the_samples_go_from_files_to_exported_invoices(terminal, site, tmp_path):
    site.start_worker()
    imported = await terminal.run("import", ORDERS, ORDERS)
    assert [text.split(": ", 1)[1] for text in imported.stdout.splitlines()] == [
        "4 documents for the branch LEEDS of LARKFIELD",
        "created the company LARKFIELD",
        "created the branch LEEDS of LARKFIELD",
        "4 documents: 4 created, 0 changed, 0 unchanged, 0 skipped",
        "4 documents for the branch LEEDS of LARKFIELD",
        "4 documents: 0 created, 0 changed, 4 unchanged, 0 skipped",
    ]
    await terminal.run("import", "--stock", STOCK)
    assert "Net 472.42 GBP" in (await terminal.run("submit", "--dry-run")).stdout

    submitted = await terminal.run("submit")
    assert submitted.stdout == "CVB-000001 (LARKFIELD LEEDS) COMPLETED: 8 lines, 8 succeeded\n"

    await terminal.run("export", "CVB-000001", "--output", tmp_path / "invoices.jsonl")
    invoices = [parse(text) for text in (tmp_path / "invoices.jsonl").read_text().splitlines()]
    assert (len(invoices), sum(each.netAmount for each in invoices)) == (4, Decimal("472.42"))
    rows = list(csv.DictReader((await terminal.run("export", "CVB-000001", "lines")).stdout.splitlines()))
    assert [row["status"] for row in rows] == ["SUCCEEDED"] * 8


async def test_filters_and_options_reach_the_batch_and_a_key_makes_a_resend_safe(terminal, api):
    await api.stocked(
        order("SO-1", account="A"),
        order("SO-2", account="B"),
        order("SO-3", account="C"),
        order("SO-4", account="A", branch="SOUTH"),
        order("SO-5", account="A", date="2026-03-03"),
    )
    flags = [SCHEDULED_INVOICING, "--branch", "NORTH", "--to", "2026-03-02", "--where", "account=A"]
    flags += ["--where", "account=B", "--option", "consolidate=true", "--label", "March", "--priority", "7"]
    flags += ["--run-at", "2099-01-31T18:00+01:00", "--key", "march", "--no-wait", "--json"]

    first, again = [parse((await terminal.run("submit", *flags)).stdout) for _ in range(2)]

    assert (first.recordsSubmitted, first.replayed, again.replayed) == (2, False, True)
    (batch,) = (await api.call("batches", "nodes { label priority options runAt }")).nodes
    assert (batch.label, batch.priority, batch.options.consolidate) == ("March", 7, True)
    assert batch.runAt.startswith("2099-01-31T17:00:00")


async def test_the_exit_code_tells_how_the_batches_ended(terminal, api):
    await api.stock(TEA=100)
    saved = await api.save(*orders(2), order("SO-3", line(), line(item="X")), order("SO-4", line(item="X")))
    completed, with_errors, failed = [await api.convert([saved[n]]) for n in (0, 2, 3)]
    cancelled = await api.submit([saved[1]])
    await api.control("cancelBatch", cancelled)
    await api.site.work()

    await terminal.run("watch", completed.id)
    assert "NO_STOCK, 1 line" in (await terminal.run("watch", with_errors.number, code=3)).stdout
    await terminal.run("watch", cancelled.number, completed.number, code=4)
    both = await terminal.run("watch", with_errors.number, failed.number, "--json", code=5)
    assert [each.status for each in parse(both.stdout).batches] == ["COMPLETED_WITH_ERRORS", "FAILED"]


async def test_watching_survives_a_restart_of_the_server(terminal, api, site):
    batch = await api.submit(await api.stocked(order("SO-1")))
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    server = await serve(site, port)
    patient = terminal.start("watch", batch.number, url=url)
    hasty = terminal.start("watch", batch.number, "--patience", 0, url=url)
    for watcher in (patient, hasty):
        assert "Following" in await asyncio.to_thread(watcher.stderr.readline)

    server.kill()
    assert (await terminal.finish(hasty)).returncode == 6
    assert "not answering" in await asyncio.to_thread(patient.stderr.readline)
    await site.work()
    site.spawn("serve", "--port", str(port))

    assert (await terminal.finish(patient)).returncode == 0


async def test_bad_input_gets_its_cause_and_an_exit_code(terminal, api, site, tmp_path):
    batch = await api.convert(await api.stocked(order("SO-1")))
    viewer = await site.user(api, "VIEWER")
    for arguments, settings, code, cause in [
        (["watch", "1"], {"api_key": ""}, 2, "Set BATCHWRIGHT_API_KEY"),
        (["watch", "1"], {"api_key": "wrong"}, 2, "does not accept"),
        (["watch", "1"], {"url": "127.0.0.1:1"}, 2, "base address"),
        (["watch", "1"], {"url": f"{site.url}/graphql"}, 6, "BATCHWRIGHT_URL"),
        (["submit", "--key", "k1"], {"url": f"http://127.0.0.1:{free_port()}"}, 6, "--key k1"),
        (["watch", "CVB-9"], {}, 1, "does not exist"),
        (["submit", "no.such"], {}, 1, "no.such"),
        (["submit", "--company", ""], {}, 1, "must not be empty"),
        (["submit", "--where", "account"], {}, 2, "--where takes"),
        (["submit", "--option", "consolidate=perhaps"], {}, 1, "true or false"),
        (["submit", "--run-at", "soon"], {}, 2, "--run-at takes"),
        (["submit", "--label", "\udcff"], {}, 2, "cannot be sent"),
        (["import", ORDERS], {"api_key": viewer.key}, 1, "OPERATOR"),
        (["conversion", "no.such", "--no-check-stock"], {}, 1, "does not exist"),
        (["export", batch.number, "-o", tmp_path / "none/x.csv"], {}, 2, "Cannot write"),
    ]:
        result = await terminal.run(*arguments, "--json", code=code, **settings)
        assert cause in result.stderr
        assert cause in json.loads(result.stdout)["errors"][0]["message"]


async def test_a_broken_download_leaves_the_old_file_as_it_was(terminal, api, tmp_path, monkeypatch):
    async def breaking(*arguments):
        yield b"number\r\n"
        raise OSError

    monkeypatch.setitem(FILES, "documents.csv", breaking)
    batch = await api.convert(await api.stocked(order("SO-1")))
    file = tmp_path / "invoices.csv"
    file.write_text("yesterday's")

    await terminal.run("export", batch.number, "-o", file, code=6)

    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "yesterday's")


async def test_on_a_terminal_users_text_is_neither_markup_nor_an_escape(terminal, tmp_path):
    file = tmp_path / "[red]\x1b]0;a\x07.csv"
    file.write_text(ORDERS.read_text().replace("stocked", "[/b]\x1b]0;b\x07"))
    screen, device = pty.openpty()

    process = terminal.start("import", file, stream=device)
    os.close(device)
    shown = b""
    with suppress(OSError):  # how Linux says that the other end has closed
        while chunk := await asyncio.to_thread(os.read, screen, 4096):
            shown += chunk
    os.close(screen)

    assert (await terminal.finish(process)).returncode == 0
    assert rb"Reading [red]\x1b]0;a\x07.csv" in shown
    assert rb"ignored columns: [/b]\x1b]0;b\x07" in shown
    assert b"\x1b]" not in shown
