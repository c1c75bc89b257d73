"""No view answers with the API's or the command line's own words."""

import re

from playwright.async_api import expect

from tests.e2e.console.data import days_ago, fresh
from tests.support.builders import INVOICING, SCHEDULED_INVOICING

NAMES = ["tab", "status", "reason", "kind", "batch", "date", "from", "to", "sort", "company", "branch"]
NAMES += ["search", "item", "of", "month", "state", "edit", "is.account"]
RAW = re.compile(r"Something went wrong|Variable '|Expected type|URI|undefined|NaN|Invalid time")
API_NAME_OR_FLAG = re.compile(r"\b[a-z]+[A-Z]|--[a-z]|BATCHWRIGHT_")


async def test_no_url_gives_a_raw_error(console, api):
    batch = await api.convert(await api.stocked(fresh("SO-1")))
    await console.sign_in(api)
    links = await console.page.locator("header a").evaluate_all(
        "(links) => links.map((each) => each.hash.slice(2))"
    )
    views = [*dict.fromkeys(links), f"batches/{batch.id}", f"convert/{INVOICING}"]
    nonsense = "&".join(f"{name}=constructor" for name in NAMES)
    paths = [f"{view}?{nonsense}" for view in views]
    paths += [f"{section}/%E0%00" for section in ("batches", "lines", "documents", "definitions", "convert")]
    paths += [f"convert/{INVOICING}?date=CUSTOM&from=soon", "jobs?batch=%00", "batches/1e99"]

    found = {}
    for path in paths:
        await console.go(path)
        text = await console.page.locator("main").inner_text()
        if raw := RAW.search(text) or re.search("This could not be loaded.*", text, re.DOTALL):
            found[path] = raw[0]

    assert found == {}


async def test_a_refusal_offers_a_control_and_names_no_field_or_flag(console, api):
    async def is_plain(notice):
        assert not API_NAME_OR_FLAG.search(await notice.inner_text())

    await api.save(fresh("SO-1"))
    await console.sign_in(api, f"convert/{SCHEDULED_INVOICING}")
    await console.tick("SO-1")
    shortage = console.warning("short of stock")
    await is_plain(shortage)
    await expect(shortage.get_by_role("link")).to_have_text(["Stock levels", "Stock check"])

    await console.press("Schedule 1 order")
    await console.page.get_by_label("Run once, at a set time").check()
    await console.field("Run at").fill(f"{days_ago(1)}T09:00")
    await console.answer("Confirm")
    await is_plain(console.dialog.get_by_role("alert"))

    await console.go("import?of=accounts")
    await console.upload("company,code,name\nACME,A7,Café\n", encoding="cp1252")
    await is_plain(console.page.locator(".notice").filter(has=console.button("Western European (Windows)")))
