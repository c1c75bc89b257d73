"""A real Chromium on the console of a whole installation."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.e2e.console.driver import PATIENCE_MS, Console

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def locale():
    return "en-GB"


@pytest.fixture
async def console(site, locale):
    """Fails the test on any uncaught error or breach of the Content-Security-Policy."""
    chromium = shutil.which("chromium")
    assert chromium, "These tests need `chromium` on the PATH."
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = await browser.new_page(locale=locale, timezone_id="UTC")
        opened = Console(page, site.url)
        yield opened
        await browser.close()
    assert opened.faults == []
