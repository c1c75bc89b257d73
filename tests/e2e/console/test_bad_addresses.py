"""Whatever a URL holds, no view answers with the API's own words."""

import re

from tests.e2e.console.data import fresh
from tests.support.builders import INVOICING

NAMES = ["tab", "status", "reason", "kind", "batch", "date", "from", "to", "sort", "company", "branch"]
NAMES += ["search", "item", "of", "month", "state", "edit", "is.account"]
RAW = re.compile(r"Something went wrong|Variable '|Expected type|URI|undefined|NaN|Invalid time")


async def test_no_view_shows_a_raw_error(console, api):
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
