"""Companies, accounts, number series, stock and webhooks."""

from playwright.async_api import expect

from tests.e2e.console.billing.steps import an_order, choose_logo, invoiced
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY
from tests.webhooks.receiver import Receiver, answer


async def test_a_company_form_names_the_wrong_field_and_saves_only_what_was_changed(console, api):
    await set_company(api, name="Acme", addBranches=["NORTH"])
    await console.sign_in(api, f"companies/{COMPANY}")
    await set_company(api, iban="GB33BUKB20201555555555")
    await console.fill(
        {"Electronic address": "nonsense", "Default tax rate, %": "7,7", "More branches": "SOUTH"}
    )
    await console.field("Country").select_option("Switzerland")
    await choose_logo(console)
    await console.press("Add rate")
    await console.fill({"Rate 1: Percent": "7.7", "Rate 1: Tax account": "2200"})
    await console.press("Save company")
    await console.shows("Electronic address must be a scheme and an id")
    await expect(console.field("Electronic address")).to_be_focused()

    await console.field("Electronic address").fill("")
    await console.field("Electronic address").press("Enter")
    await console.shows("It has NORTH, SOUTH")
    await expect(console.page.get_by_role("img", name="The logo")).to_be_visible()
    (company,) = await api.call("companies", "iban country defaultTaxPercent accountsByRate { taxAccount }")
    assert company == {
        "iban": "GB33BUKB20201555555555",
        "country": "CH",
        "defaultTaxPercent": "7.7",
        "accountsByRate": [{"taxAccount": "2200"}],
    }


async def test_a_changed_series_goes_on_from_the_number_that_it_shows(console, api):
    await invoiced(api)
    await console.sign_in(api, "numbering")
    await expect(console.row("Credit notes")).to_contain_text("CN-000001")
    await console.press(f"Edit invoices of {COMPANY}")
    await console.field("Next number").fill("1")
    await console.answer("Save numbers")
    await console.shows("could issue a number that exists")
    await console.fill({"Pattern": "{branch}/{number}", "Digits": "4", "Next number": "501"})
    await console.shows("The next one will be NORTH/0501")
    await console.answer("Save numbers")
    await expect(console.row("{branch}/{number}")).to_contain_text("NORTH/0501")
    assert (await invoiced(api, an_order("SO-2")))[1].number == "NORTH/0501"


async def test_a_clerk_keeps_accounts_and_stock_and_overwrites_nothing_unseen(console, site, api):
    await api.stock(TEA=5)
    await console.sign_in(await site.user(api), "accounts")
    sections = console.page.get_by_role("navigation", name="Set-up").get_by_role("link")
    await expect(sections).to_have_text(["Accounts", "Stock", "Item rates", "Exchange rates", "Activity"])
    for name in ("Orchard Deli", "Another"):
        await console.press("New account")
        await console.fill({"Code": "A7", "Name": name})
        await console.answer("Save account")
        await expect(console.rows).to_contain_text("Orchard Deli")
    await console.shows("The account A7 exists already")
    await console.answer("Cancel")

    await console.follow("Stock")
    await console.press("Correct TEA")
    await api.stock(TEA=3)
    await console.field("On hand").fill("12,5")
    await console.answer("Save stock")
    await console.shows("TEA has moved since it was shown")
    await console.answer("Cancel")
    await expect(console.row("TEA")).to_contain_text("3")
    await console.press("Correct TEA")
    await console.field("On hand").fill("12,5")
    await console.answer("Save stock")
    await expect(console.row("TEA")).to_contain_text("12.5")
    assert await api.on_hand("TEA") == 12.5


async def test_a_webhooks_log_shows_a_refusal_and_sends_again(console, site, api):
    async with Receiver() as receiver:
        receiver.reply = answer(410)
        await console.sign_in(api, "webhooks")
        await console.press("New webhook")
        await console.fill({"Address": receiver.url, "Name": "Shop"})
        await console.answer("Save webhook")
        assert (await console.field("Secret").input_value()).startswith("whsec_")
        await console.answer("Close")
        await invoiced(api)
        site.start_worker(delivers=True)
        await console.follow("Shop")
        await expect(console.row("Documents created")).to_contain_text("410")

        receiver.reply = answer(204)
        await console.page.reload()
        await console.press("Resume", "Retry all that have not arrived")
        await expect(console.row("Documents created")).to_contain_text("Delivered")
        await console.press("Delete")
        await console.answer("Delete webhook")
        await console.shows("No webhooks yet")
