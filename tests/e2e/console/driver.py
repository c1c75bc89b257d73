"""Driving the console as a user does: by roles and visible names."""

from playwright.async_api import expect

PATIENCE_MS = 40_000
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}


class Console:
    def __init__(self, page, url):
        self.page, self.url, self.faults = page, url, []
        self.dialog = page.get_by_role("dialog")
        self.rows = page.locator("tbody tr")
        self.totals = page.locator(".totals")
        self.status = page.locator(".title .badge")
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", self._note_breach)

    def _note_breach(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    async def sign_in(self, client, path=None):
        await self.page.goto(f"{self.url}/#key={client.key}")
        await expect(self.page.get_by_role("navigation", name="Sections")).to_be_visible()
        await self.settled()
        if path:
            await self.go(path)

    async def go(self, path):
        heading = await self.page.locator("h1").element_handle()
        await self.page.goto(f"{self.url}/#/{path}")
        await heading.wait_for_element_state("hidden")
        await self.settled()

    async def settled(self):
        await expect(self.page.locator(".loading")).to_have_count(0)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def row(self, text):
        return self.rows.filter(has_text=text)

    def warning(self, text):
        return self.page.locator(".selection-bar .notice").filter(has_text=text)

    async def press(self, *names):
        for name in names:
            await self.button(name).click()

    async def answer(self, name):
        await self.dialog.get_by_role("button", name=name, exact=True).click()

    async def follow(self, name):
        await self.page.get_by_role("link", name=name, exact=True).first.click()

    async def tab(self, name):
        await self.page.get_by_role("tab", name=name, exact=True).click()
        await self.settled()

    async def tick(self, *names):
        for name in names:
            await self.field(f"Select {name}").check()

    async def untick(self, *names):
        for name in names:
            await self.field(f"Select {name}").uncheck()

    async def choose(self, chip, item):
        await self.page.locator(f"button[name={chip}]").click()
        await self.press(item)

    async def add_filter(self, label, value):
        await self.press("+ Add filter")
        await self.page.locator(":popover-open").get_by_role("button", name=label, exact=True).click()
        await self.dialog.get_by_label(value).check()
        await self.answer("Apply")

    async def fill(self, texts):
        for label, text in texts.items():
            await self.field(label).fill(text)

    async def downloaded(self, pressing):
        """The name and content of the file that a press gives."""
        async with self.page.expect_download() as waiting:
            await pressing
        download = await waiting.value
        return download.suggested_filename, (await download.path()).read_bytes()

    async def upload(self, text, name="orders.csv", encoding="utf-8"):
        await self.field("File").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}
        )

    async def shows(self, *texts):
        for text in texts:
            await expect(self.page.get_by_text(text).first).to_be_visible()

    async def shows_facts(self, facts):
        for label, value in facts.items():
            await expect(self.page.locator(f'dt:text-is("{label}") + dd')).to_have_text(str(value))

    async def sideways_scrollers(self):
        """The page, and any part of it, that is wider than its box and does not just wrap."""
        return await self.page.evaluate(
            """() => [...document.querySelectorAll("html, .table, .card, dialog .body, .selection-bar")]
                .filter((box) => box.scrollWidth > box.clientWidth + 1)
                .map((box) => box.className || box.tagName)"""
        )
