"""GraphiQL in a real browser. Its files come from npm's packages, so this also checks their hashes."""

import re

from playwright.async_api import expect

from tests.e2e.node import E2E
from tests.support.builders import orders

CDN = re.compile(r"https://cdn\.jsdelivr\.net/npm/([\w-]+)@([\d.]+)/(.+)")


async def from_node_modules(route):
    package, version, file = CDN.fullmatch(route.request.url).groups()
    folder = E2E / "node_modules" / package
    assert f'"version": "{version}"' in (folder / "package.json").read_text()
    await route.fulfill(path=folder / file, headers={"Access-Control-Allow-Origin": "*"})


async def write(page, editor, text):
    await page.get_by_role("region", name=editor).locator(".CodeMirror:visible").click()
    await page.keyboard.press("Control+A")
    await page.keyboard.insert_text(text)


async def test_a_developer_pastes_a_key_and_then_reads_the_schema_asks_and_subscribes(console, api):
    page, batch = console.page, await api.submit(await api.stocked(*orders(1)))
    result, execute = page.get_by_role("region", name="Result Window"), page.get_by_label("Execute query")
    await page.route(CDN, from_node_modules)
    await page.goto(f"{console.url}/graphql")
    await expect(result).to_contain_text("UNAUTHENTICATED")

    await write(page, "Headers", f'{{"Authorization": "Bearer {api.key}"}}')
    await page.get_by_label("Show Documentation Explorer").click()
    await expect(page.get_by_role("link", name="Mutation", exact=True)).to_be_visible()
    await execute.click()
    await expect(result).to_contain_text('"role": "ADMIN"')

    await write(page, "Query Editor", "subscription Changes { batchesChanged { number } }")
    await expect(page.get_by_role("tab", name="Changes")).to_be_visible()  # It has parsed the new text.
    await execute.click()
    await expect(result).to_contain_text(batch.number)
    assert api.key not in await page.evaluate("JSON.stringify(localStorage)")
    await page.get_by_label("Open settings dialog").click()  # which must not breach the policy either
    await expect(console.dialog).to_be_visible()


async def test_without_the_cdn_the_page_says_so(console):
    await console.page.route(CDN, lambda route: route.abort())
    await console.page.goto(f"{console.url}/graphql")
    await expect(console.page.get_by_text("your browser cannot reach that")).to_be_visible()
