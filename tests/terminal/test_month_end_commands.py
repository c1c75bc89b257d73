"""The commands that a month-end script needs, run as real processes."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.books.steps import invoice_on
from tests.invoicing.steps import CREDITING, made
from tests.support.builders import COMPANY, line, order, orders


@pytest.fixture
def settings(inbox):
    return inbox.settings


async def test_setting_up_a_company(terminal):
    changes = ("--set", "name=Acme", "--set", "paymentDays=14", "--set", "invoiceFormat=factur-x")
    await terminal.run("company", COMPANY, *changes)
    shown = await terminal.run("company", COMPANY, "--set", "name=", "--json")
    (company,) = json.loads(shown.stdout)["companies"]
    assert (company["name"], company["paymentDays"], company["invoiceFormat"]) == (None, 14, "FACTUR_X")
    assert "taxId" in (await terminal.run("company", COMPANY, "--set", "vat=1", code=2)).stderr
    assert "invoiceNeeds: the seller's name" in (await terminal.run("company", COMPANY)).stdout
    assert "pattern: CN-{number}" in (await terminal.run("series", COMPANY)).stdout
    for listing in ("series", "account"):
        assert "does not exist" in (await terminal.run(listing, "NONE", code=1)).stderr
    assert (
        "nextNumber: 501"
        in (await terminal.run("series", COMPANY, "Invoice", "--set", "nextNumber=501")).stdout
    )


async def test_listing_retrying_cancelling_and_voiding(site, api, terminal):
    short, waiting = await api.save(*orders(2))
    failed, paused = await api.convert([short]), await api.submit([waiting])
    await api.do("pauseBatch", batchId=paused.id)
    site.start_worker()
    listed = json.loads((await terminal.run("batches", "--status", "paused", "--json")).stdout)["batches"]
    assert [batch["number"] for batch in listed] == [paused.number]
    assert "CANCELLED" in (await terminal.run("cancel", paused.number)).stdout
    await api.stock(TEA=10)
    assert "1 succeeded" in (await terminal.run("retry", failed.number)).stdout
    assert "All of its documents are void" in (await terminal.run("void", "--batch", failed.number)).stdout
    assert "does not exist" in (await terminal.run("void", "INV-9", code=1)).stderr


async def test_sending_crediting_and_downloading(site, api, inbox, terminal, tmp_path):
    sources = await api.stocked(order("SO-1", line(), line(), account="A"), order("SO-2", account="B"))
    batch = await api.convert(sources)
    site.spawn("worker", **inbox.settings)
    await terminal.run("account", COMPANY, "A", "--set", "email=a@buyer.example")
    sent = await terminal.run("send", "--batch", batch.number, code=3)
    assert sent.stdout.startswith(
        "Mail: 1 sent, 0 waiting, 1 failed\n  INV-000002: There is no e-mail address."
    )
    assert sent.stdout.endswith("  INV-000001: sent to a@buyer.example\n")
    assert "Credit it" in (await terminal.run("void", "--batch", batch.number, code=1)).stderr

    await terminal.run("credit", "INV-000001", "--line", "2=3", "--reason", "Broken")
    (note,) = await made(api, "CreditNote")
    assert (note.totalAmount, note.creditReason) == (6, "Broken")
    assert f"{note.number}: sent to a@buyer.example" in (await terminal.run("send", note.number)).stdout
    await terminal.run("download", "INV-000001", note.number, "--format", "sent", "--folder", tmp_path)
    assert [(tmp_path / f"{n}.eml").read_bytes() for n in ("INV-000001", note.number)] == inbox.contents
    await terminal.run("send", "INV-000001", "--to", "b@buyer.example", "--to", "c@buyer.example")
    assert inbox.recipients[2:] == ["b@buyer.example", "c@buyer.example"]
    await terminal.run("send", "--batch", batch.number, "--to", "b@buyer.example", code=2)
    await terminal.run("download", note.number, "--folder", tmp_path)
    assert (tmp_path / f"{note.number}.pdf").read_bytes().startswith(b"%PDF")
    archive = (await terminal.run("download", "--batch", batch.number, "--folder", tmp_path)).stdout.strip()
    assert "INV-000001.pdf" in zipfile.ZipFile(archive).namelist()
    await terminal.run("download", "--batch", batch.number, "--format", "peppol", "--folder", tmp_path)
    assert "INV-000001.error.txt" in zipfile.ZipFile(archive).namelist()


async def test_closing_a_month(api, terminal, tmp_path):
    await invoice_on(api, "2026-03-31", order("SO-1", line(price=100, taxPercent="20")))
    by_rate = '[{"percent": "20", "taxAccount": "2200"}]'
    closed = await terminal.run(
        "company", COMPANY, "--set", "closedThrough=2026-03-31", "--set", f"accountsByRate={by_rate}"
    )
    assert "accountsByRate: percent=20 taxAccount=2200" in closed.stdout

    shown = (await terminal.run("summary", COMPANY, "2026-03", "--by-day")).stdout
    rows = [" ".join(row.split()) for row in shown.splitlines()]
    assert rows[0] == "GBP: 1 invoice less 0 credit notes"
    assert {"STANDARD 20% 1,000.00 200.00", "2026-03-31 1,000.00 200.00 1,200.00", "Due 1,200.00"} < {*rows}
    answer = json.loads((await terminal.run("summary", COMPANY, "2026-02-01..2026", "--json")).stdout)
    assert (answer["dateTo"], answer["summaries"][0]["totalAmount"]) == ("2026-12-31", "1200.00")

    saved = await terminal.run("books", COMPANY, "2026-03", "--folder", tmp_path)
    journal, documents = map(Path, saved.stdout.splitlines())
    assert (journal.name, saved.stderr) == ("ACME-2026-03-01-2026-03-31-journal.csv", "")
    assert ",2200,0.00,200.00," in journal.read_text() and "INV-000001" in documents.read_text()
    still_open = await terminal.run("books", COMPANY, "2026", "documents.zip", "--folder", tmp_path)
    assert zipfile.ZipFile(still_open.stdout.strip()).namelist() == ["Invoice/INV-000001.pdf"]
    assert "not closed" in still_open.stderr

    assert "2026-03" in (await terminal.run("summary", COMPANY, "2026-13", code=2)).stderr
    assert "does not exist" in (await terminal.run("summary", "NONE", "2026", code=1)).stderr


async def test_a_dry_run_says_why_a_document_cannot_be_converted(api, terminal):
    await api.stocked(order("SO-1", line(taxPercent="20")), order("SO-2"))
    await terminal.run("company", COMPANY, "--set", "taxId=GB999999973")

    shown = (await terminal.run("submit", "--dry-run")).stdout

    assert "Would convert 1 document" in shown and "With tax, 24.00 GBP." in shown
    assert "At least 1 document cannot be converted:\n  SO-2 " in shown


async def test_a_dry_run_names_the_orders_of_a_year_before_the_move(api, terminal):
    moved_in = {"pattern": "{year}/{number}", "yearlyRestart": True, "nextNumber": 501}
    await api.do("saveSeries", input={"company": COMPANY, "kind": "Invoice"} | moved_in)
    await api.stocked(*(order(number, date="2020-12-01") for number in ("SO-1", "SO-2")))

    shown = (await terminal.run("submit", "--dry-run", "--option", "documentDate=2020-12-31")).stdout

    assert "Would convert 0 documents" in shown and "set the next number of 2020" in shown
    assert "SO-1 cannot be converted yet." in shown and "SO-2 cannot be converted yet." in shown


async def test_a_dry_run_counts_merged_invoices_and_what_the_stock_allows(api, terminal):
    await api.stock(TEA=65)
    await api.save(*(order(f"SO-{n}", account=account) for n, account in enumerate("AABBCCDE")))

    shown = (await terminal.run("submit", "--dry-run", "--option", "consolidate=true")).stdout

    assert "Would convert 8 documents with 8 lines.\nThat makes 5 new documents.\nNet 160.00 GBP" in shown
    assert "Today's stock makes 4 new documents, net 130.00 GBP." in shown


async def test_crediting_tells_of_what_it_leaves_out(site, api, terminal):
    await api.convert(await api.stocked(*orders(3)))
    await terminal.run("void", "INV-000001")
    site.start_worker()

    assert "INV-000001 (status VOID)" in (await terminal.run("credit", "INV-000001", code=1)).stderr
    assert "Left out: INV-000001" in (await terminal.run("credit", "INV-000001", "INV-000002", code=3)).stderr
    assert "only 10 is available" in (await terminal.run("credit", "INV-000003", "--line", "1=11")).stderr


async def test_crediting_keeps_the_definitions_default_unless_a_flag_says_otherwise(site, api, terminal):
    await api.convert(await api.stocked(*orders(2)))
    before = await api.on_hand("TEA")
    restocking = {"key": "restock", "label": "Restock", "type": "BOOLEAN", "default": True}
    await api.define(CREDITING, options=[restocking])
    site.start_worker()

    await terminal.run("credit", "INV-000001")
    await terminal.run("credit", "INV-000002", "--no-restock")

    assert await api.on_hand("TEA") == before + 10
