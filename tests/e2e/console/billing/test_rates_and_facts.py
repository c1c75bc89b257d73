"""Keeping rates, mending an incomplete order, and reading what documents and periods state."""

from playwright.async_api import expect

from tests.books.steps import invoice_on
from tests.rates.selling import goods, gross, sale, seller, tax
from tests.rates.test_company_rates import listed
from tests.support.builders import COMPANY


async def test_an_incomplete_line_leads_to_the_rate_that_mends_it(console, site, api):
    await seller(api)
    orders = [
        sale(goods(20), goods(20, "TEA"), taxes=[tax("5.20")]),
        sale(goods(100), number="SO-2", currency="USD"),
    ]
    unrated, foreign = [
        await api.convert([each], options={"documentDate": "2026-03-09"}) for each in await api.save(*orders)
    ]
    ways = console.page.locator(".notice").get_by_role("link")

    await console.sign_in(await site.user(api), f"batches/{unrated.id}")
    await expect(ways).to_have_text(["Item rates"])
    await ways.click()
    await console.press("New item rate")
    await console.fill({"Item": "TEA", "Tax rate, %": "7"})
    await console.answer("Save rate")
    await expect(console.row("TEA")).to_contain_text("7%")

    await console.go(f"lines/{(await api.lines(foreign))[0].id}")
    await expect(ways).to_have_text(["Exchange rates"])
    await ways.click()
    await console.press("New exchange rate")
    await console.fill({"Currency": "EUR", "Month": "2026-03", "Rate": "0.9137"})
    await console.answer("Save rate")
    await console.shows("EUR is the currency of ACME")
    await console.fill({"Currency": "usd"})
    await console.answer("Save rate")
    await expect(console.row("March 2026")).to_contain_text("0.9137 EUR")

    for batch in (unrated, foreign):
        await api.do("retryFailedLines", batchId=batch.id)
    await site.work()
    assert len(await api.documents()) == 2
    await console.press("Edit USD in March 2026")
    await console.answer("Remove rate")
    await console.shows("No exchange rates yet")


async def test_each_list_takes_a_file(console, api):
    await seller(api, addBranches=["NORTH"])
    await console.sign_in(api)
    for name, text, row in (
        ("item rates", "item,country,taxPercent\nTEA,AT,10\n", "Austria"),
        ("exchange rates", "currency,month,rate\nUSD,03/2026,0.9\n", "March 2026"),
    ):
        await console.go(name.replace(" ", "-"))
        await console.follow("Import a file")
        await console.upload(text)
        await console.press(f"Import {name}")
        await console.follow(f"Go to {name.capitalize()}")
        await expect(console.rows).to_contain_text(row)
    assert await listed(api) == [("TEA", "AT", "10")]


async def test_an_eu_seller_is_asked_whose_tax_consumers_pay(console, api):
    async def stored():
        shown = "taxesAtDestination earlyPaymentTerms collectedTaxAccount accountsByRate { country }"
        return list((await api.call("companies", shown))[0].values())

    await seller(api, addBranches=["NORTH"])
    await console.sign_in(api, "setup")
    await console.press("The company's VAT")
    await console.shows("Consumers in other EU states pay the company's VAT.")
    assert await stored() == [False, None, None, []]

    await console.follow("Edit the company")
    choice = console.field("Consumers in other EU states pay")
    await expect(choice).to_have_value("false")
    await choice.select_option("Not decided yet")
    await expect(console.field("Discount for early payment")).to_be_hidden()
    await console.field("Country").select_option("France")
    await console.press("Add rate")
    await console.field("Rate 1: Country").select_option("Austria")
    await console.fill(
        {
            "Discount for early payment": "2 % sous 10 jours",
            "Marketplace tax account": "1590",
            "Rate 1: Tax account": "1767",
        }
    )
    await console.press("Save company")
    await console.shows(f"{COMPANY} is saved")
    assert await stored() == [None, "2 % sous 10 jours", "1590", [{"country": "AT"}]]


async def test_a_document_and_month_end_show_whose_tax_it_is_and_no_effective_rate(console, site, api):
    await seller(api, taxesAtDestination=True)
    shipped = {"shipToName": "Depot", "shipToCountry": "AT", "deliveryDate": "2026-03-04"}
    on_ebay = {"marketplace": "eBay", "accountCountry": "US", "currency": "USD"}
    part_paid, collected = await invoice_on(
        api,
        "2026-03-09",
        gross(goods(120), paidAmount="50", customerOrderNumber="PO-7", **shipped),
        sale(goods(100), goods(50, "CARD", taxable=False), number="SO-2", taxes=[tax("8.27")], **on_ebay),
    )
    (held,) = await api.save(sale(number="SO-3", status="ON_HOLD"))
    await site.sql("update documents set hold_reason = 'It does not add up.' where number = 'SO-3'")
    percents = console.page.get_by_role("main").get_by_text("%")

    await console.sign_in(api, f"documents/{part_paid.id}")
    await console.shows_facts(
        {
            "Paid": "€50.00",
            "To pay": "€70.00",
            "Ship to": "Depot, AT",
            "Tax country": "Austria",
            "Delivered": "4 Mar 2026",
            "Customer's order": "PO-7",
            "Order": "SO-1",
        }
    )
    await console.go(f"documents/{collected.id}")
    await expect(console.row("VAT without a rate")).to_contain_text("Collected by eBay")
    await expect(percents).to_have_text(["0%"] * 3)  # two discounts, and the card's tax
    await console.go(f"documents/{held.id}")
    await console.shows("It does not add up.")

    await console.go("month-end?from=2026-03-01&to=2026-03-31")
    await expect(console.row("Austria")).to_contain_text("Standard 20%")
    await console.shows("1 document without an exchange rate", "VAT without a rate")
    await console.shows_facts({"Tax that marketplaces owe": "US$8.27"})
    await expect(percents).to_have_text(["Standard 20%"])
