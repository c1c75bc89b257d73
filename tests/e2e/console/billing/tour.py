"""A walk through set-up, documents and month end."""

from playwright.async_api import expect

from tests.e2e.console.billing.steps import an_order, choose_logo, invoiced
from tests.e2e.console.data import AWKWARD, SOUTH, days_ago, fresh
from tests.postings.steps import post
from tests.rates.selling import item_rates
from tests.support.builders import COMPANY, line
from tests.webhooks.receiver import Receiver


async def billing_tour(console, site, api):
    """Yields the name of each view once it is on the screen."""
    await console.sign_in(api)
    for part in (_setting_up, _documents, _month_end, _webhooks):
        async for name in part(console, site, api):
            yield name


async def _setting_up(console, site, api):
    await console.follow("Set up your company and make a first invoice")
    await console.shows("Add your company")
    yield "guide-empty"
    await console.follow("Add your company")
    await console.fill({"Legal name": "Acme Ltd", "Code": COMPANY, "Branches": "NORTH, SOUTH"})
    await choose_logo(console)
    await console.press("Save company")
    await console.shows("still needs its address")
    yield "guide"
    await console.follow("Edit the company")
    await console.press("Add rate")
    yield "company"
    await console.press("Remove rate 1", "Save and show sample")
    await console.shows("It uses no invoice number")
    yield "sample"
    await console.go("companies")
    yield "companies"
    await console.go("numbering")
    yield "numbering"
    await console.press(f"Edit invoices of {COMPANY}")
    yield "series-dialog"
    account = {"company": COMPANY, "code": "A7", "name": "Orchard Deli", "city": "Leeds", "country": "GB"}
    await api.do("saveAccounts", accounts=[account, account | {"code": "A8", "name": AWKWARD}])
    await console.go("accounts")
    yield "accounts"
    await console.press("Edit A7")
    await console.shows("Account A7")
    yield "account-dialog"
    await api.stock(TEA=40, RICE="2.5")
    await console.go("stock")
    yield "stock"
    await console.press("Correct RICE")
    yield "stock-dialog"
    await item_rates(api, "AT", **{AWKWARD: 10})
    await console.go("item-rates")
    yield "item-rates"
    await console.press("New item rate")
    yield "item-rate-dialog"
    rate = {"company": COMPANY, "currency": "USD", "month": "2026-03-01", "rate": "0.79"}
    await api.do("saveExchangeRates", rates=[rate])
    await console.go("exchange-rates")
    yield "exchange-rates"
    await console.press("Edit USD in March 2026")
    yield "exchange-rate-dialog"


async def _documents(console, site, api):
    shipping = {"type": "CHARGE", "reason": "Shipping", "amount": "4.90"}
    awkward = fresh("SO-3", line(description=AWKWARD), accountName=AWKWARD, **SOUTH)
    first, second = await invoiced(api, an_order(adjustments=[shipping]), an_order("SO-2"))
    *_, third = await invoiced(api, awkward)
    await post(api, first, system="Ledger")
    await console.go(f"documents/{second.id}")
    await console.press("Void")
    await console.field("Reason").fill(AWKWARD)
    yield "void"
    await console.answer("Void")
    await console.shows("Voided by")
    yield "void-invoice"
    await console.follow("SO-2")
    await console.shows("Units open")
    yield "order"
    site.start_worker(delivers=True)
    await console.go(f"documents/{first.id}")
    await console.press("Credit")
    await console.dialog.get_by_text("Goods came back").click()
    await console.dialog.get_by_text("Some of it").click()
    await console.field("Quantity to credit of line 1").fill("2")
    await console.shows("1 credit note for £4.56")
    yield "credit"
    await console.answer("Credit")
    await console.shows("CN-000001")
    await console.go("documents")
    await console.tick(first.number, third.number)
    yield "documents"
    await console.press("Send 2")
    await console.answer("Send")
    await console.shows("1 mail failed")
    await console.shows_facts({"Sent": 1})
    yield "send"
    await console.go(f"documents/{first.id}")
    yield "invoice"
    await console.press("Download")
    await console.dialog.get_by_text("XML for German buyers").click()
    await console.answer("Download")
    await console.shows("It needs:")
    yield "download"
    await console.go("activity")
    yield "activity"


async def _month_end(console, site, api):
    old = [
        an_order(f"OLD-{n}", kind=kind, date=days_ago(n)) for n, kind in ((3, "Invoice"), (9, "CreditNote"))
    ]
    await api.save(*old)
    await console.go(f"month-end?from={days_ago(30)}&to={days_ago(0)}")
    await console.page.get_by_text("The days as a table").click()
    yield "month-end"
    await console.press("Close the period")
    await console.shows("Close the books through")
    yield "closing"
    await console.answer("Go back")
    await console.page.locator("button[name=period]").click()
    yield "period"


async def _webhooks(console, site, api):
    async with Receiver() as receiver:
        await console.go("webhooks")
        await console.press("New webhook")
        await console.fill({"Address": receiver.url, "Name": AWKWARD})
        await console.field("Documents saved").check()
        yield "webhook-dialog"
        await console.answer("Save webhook")
        await console.shows("The secret is ready")
        yield "webhook-secret"
        await console.answer("Close")
        await expect(console.rows).to_have_count(1)
        yield "webhooks"
        await api.save(an_order("SO-9"))
        await console.follow(AWKWARD)
        await expect(console.rows).to_contain_text("Delivered")
        yield "webhook"
        await console.press("New secret")
        yield "new-secret"
