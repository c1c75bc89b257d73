"""Signing in and out, and what a role may see."""

from playwright.async_api import expect

from tests.e2e.console.data import SOUTH, fresh
from tests.support.builders import INVOICING


async def test_the_link_signs_in_and_its_key_reaches_no_url_or_history(console, api):
    page, urls = console.page, []
    page.on("request", lambda request: urls.append(request.url))
    page.on("websocket", lambda socket: urls.append(socket.url))
    await console.sign_in(api)
    await page.reload()
    await console.shows("Invoice sales orders")
    history = await (await page.context.new_cdp_session(page)).send("Page.getNavigationHistory")
    urls += [page.url, *(entry["url"] for entry in history["entries"])]
    assert [url for url in urls if api.key in url] == []
    assert await page.evaluate("Object.values(localStorage)") == [INVOICING]


async def test_a_wrong_key_a_revoked_key_and_signing_out_lead_to_the_form(console, site, api):
    clerk = await site.user(api)

    async def sign_in(key):
        await console.field("API key or token").fill(key)
        await console.press("Sign in")

    await console.page.goto(f"{console.url}/#/runs")
    await sign_in("wrong")
    await console.shows("unknown, expired or revoked")
    await sign_in(clerk.key)
    await console.shows("No batches yet")
    await api.do("revokeApiKey", apiKeyId=clerk.key_id)
    await console.shows("unknown, expired or revoked")
    await sign_in((await site.user(api)).key)
    await console.press("clerk", "Sign out")
    await console.shows("API key or token")
    assert await console.page.evaluate("Object.values({ ...sessionStorage, ...localStorage })") == []


async def test_an_old_link_does_not_end_a_good_sign_in(console, site, api):
    clerk, gone = await site.user(api), await site.user(api, name="gone")
    await api.do("revokeApiKey", apiKeyId=gone.key_id)
    await console.page.goto(console.url)
    await console.field("API key or token").fill(clerk.key)
    await console.field("Stay signed in on this device").check()
    await console.press("Sign in")
    await console.shows("Invoice sales orders")

    await console.page.goto(f"{console.url}/#key={gone.key}")

    await console.shows(
        "The key in that link is unknown, expired or revoked. You are still signed in as clerk."
    )
    assert clerk.key in await console.page.evaluate("Object.values(localStorage)")


async def test_an_admin_makes_a_viewers_key_that_sees_one_branch_and_changes_nothing(console, api):
    await api.stocked(fresh("SO-1"), fresh("SO-2", **SOUTH))
    await console.sign_in(api, "keys")
    await console.press("New key")
    await console.field("User name").fill("auditor")
    await console.field("Role").select_option("VIEWER")
    await console.field("ACME / SOUTH").check()
    await console.answer("Make key")
    secret = await console.field("Key").input_value()

    await console.page.goto(f"{console.url}/#key={secret}")
    await console.shows("Your key can look, but not convert")
    await expect(console.rows.get_by_role("link")).to_have_text(["SO-2"])
    await expect(console.page.locator("nav a")).to_have_text(
        ["Convert", "Runs", "Documents", "Month end", "Schedules", "Jobs", "Set-up"]
    )
    await console.go("keys")
    await console.shows("This page needs the admin role")
