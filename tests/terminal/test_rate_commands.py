"""Rates, and what documents and periods state, in the terminal."""

import json

from tests.books.steps import invoice_on
from tests.rates.selling import goods, gross, sale, seller, tax


def table(result):
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


async def test_rates_are_imported_changed_and_listed(api, terminal, tmp_path):
    await seller(api)
    file = tmp_path / "rates.csv"
    file.write_text("item,currency,month,taxPercent,rate\nTEA,USD,2026-02,7,0.9\nCUP,CHF,2026-03,19,1.05\n")
    for flag, noun in (("--item-rates", "item rates"), ("--exchange-rates", "exchange rates")):
        assert (
            f"2 {noun}: 2 created" in (await terminal.run("import", file, flag, "--company", "ACME")).stdout
        )

    listed = await terminal.run("item-rates", "ACME", "--set", "TEA=10", "--country", "AT")
    assert table(listed) == ["CUP 19%", "TEA 7%", "TEA AT 10%"]
    changes = "--month", "2026-03", "--set", "USD=0.9137", "--set", "CHF="
    assert table(await terminal.run("exchange-rates", "ACME", *changes)) == [
        "2026-03 USD 0.9137",
        "2026-02 USD 0.9",
    ]
    assert "--month" in (await terminal.run("exchange-rates", "ACME", "--set", "USD=1", code=2)).stderr


async def test_a_company_decides_on_tax_at_the_destination_and_can_take_that_back(api, terminal):
    await seller(api)
    by_country = 'accountsByRate=[{"country": "at", "taxAccount": "1767"}]'
    for typed, stored in (("false", False), ("", None)):
        result = await terminal.run(
            "company", "ACME", "--set", f"taxesAtDestination={typed}", "--set", by_country, "--json"
        )
        (company,) = json.loads(result.stdout)["companies"]
        assert (company["taxesAtDestination"], company["accountsByRate"][0]["country"]) == (stored, "AT")


async def test_a_document_and_a_summary_show_whose_tax_it_is_and_what_is_due(api, terminal):
    await seller(api, taxesAtDestination=True)
    shipped = {"shipToName": "Depot", "shipToAddress": "Dock 2\nGate 5", "shipToCountry": "AT"}
    await invoice_on(
        api,
        "2026-03-09",
        gross(goods(120), paidAmount="50", customerOrderNumber="PO-7", deliveryDate="2026-03-04", **shipped),
        sale(
            goods(100),
            number="SO-2",
            taxes=[tax("8.20")],
            marketplace="eBay",
            accountCountry="US",
            currency="USD",
        ),
    )

    assert table(await terminal.run("show", "INV-000001")) == [
        "Invoice INV-000001 of ACME, NORTH: CONFIRMED",
        "Date: 2026-03-09",
        "Buyer: Buyer",
        "Ship to: Depot, Dock 2, Gate 5, AT",
        "Order: SO-1",
        "Customer's order: PO-7",
        "Tax country: AT",
        "Delivery: 2026-03-04",
        "EUR Net Tax Total",
        "AT STANDARD 20% 100.00 20.00",
        "All 100.00 20.00 120.00",
        "Paid 50.00",
        "Due 70.00",
    ]
    summary = await terminal.run("summary", "ACME", "2026-03")
    assert table(summary)[-4:] == [
        "US VAT without a rate (collected by eBay) 100.00 8.20",
        "All 100.00 8.20 108.20",
        "Collected by marketplaces 8.20",
        "Due 108.20",
    ]
    assert summary.stderr == "USD: 1 document without an exchange rate\n"
