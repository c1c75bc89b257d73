"""A real Chromium on the console of a whole installation."""

import asyncio
import shutil
import time

import pytest
from playwright.async_api import async_playwright, expect

from tests.e2e.console.driver import PATIENCE_MS, Console

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DAY_SECONDS = 86_400
LONGEST_TEST_SECONDS = 150

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def locale():
    return "en-GB"


@pytest.fixture
async def one_day():
    """The console opens on today's orders, so a test must not run over midnight."""
    left = DAY_SECONDS - time.time() % DAY_SECONDS
    if left < LONGEST_TEST_SECONDS:
        await asyncio.sleep(left + 1)


@pytest.fixture
async def console(one_day, site, locale):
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
