"""What the tests of the editor share."""

from playwright.async_api import expect

from tests.support.builders import BRANCH, COMPANY

SELLER = {"code": COMPANY, "addBranches": [BRANCH], "currency": "GBP", "taxId": "GB980780684"}


async def set_up(api):
    await api.do("saveCompany", input=SELLER | {"defaultTaxPercent": "20"})


def box(console, row, label):
    return console.page.get_by_role("group", name=row, exact=True).get_by_label(label, exact=True)


async def fill(console, row, texts):
    for label, text in texts.items():
        await box(console, row, label).fill(text)


async def type_keys(console, text):
    for key in text:
        await console.page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))


async def comes_to(console, text):
    await expect(console.page.locator(".editor:not(.outdated) .totals")).to_contain_text(text)


async def saved(console, number, label="Save order"):
    await console.press(label)
    await expect(console.page.locator("h1")).to_have_text(number)


async def stored(api, kind="SalesOrder"):
    """The input of the one document of that kind."""
    (document,) = await api.documents(kind)
    return (await api.call("editableDocument", "input", id=document.id)).input
