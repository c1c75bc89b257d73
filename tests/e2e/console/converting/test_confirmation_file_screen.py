"""A file of confirmations on the import page."""

from playwright.async_api import expect

from tests.deliveries.confirmation_files import HEADER, two_orders
from tests.deliveries.confirming import converted
from tests.support.builders import INVOICING


async def test_a_submitter_checks_submits_and_corrects_a_file(console, api, site):
    await two_orders(api)
    content = "Order,reference,item,quantity,date\nSO-1,A,TEA,7,04/03/2026\nSO-2,B,TEA,1,\nSO-2,B,JAM,{},\n"
    await console.sign_in(await site.user(api, "SUBMITTER"), "import")
    await console.upload(content.format(12), "shipped.csv")
    await console.field("Conversion").select_option(INVOICING)
    await console.field("Column for Number").select_option("Order")
    await console.press("Check", "Day first (31/01/2030)")
    await console.shows_facts({"Accepted": 1, "Rejected": 1, "Total": "£14.00"})
    rejected = console.page.get_by_role("table", name="Rejected").locator("tbody td")
    await expect(rejected).to_contain_text(["SO-2", "B", "3, 4", "Row 4, quantity: SO-2 line 2 (JAM): 12 is"])
    assert (await api.call("batches", "nodes { id }")).nodes == []
    await console.press("Submit 1 confirmation")
    await console.shows("shipped.csv is partly submitted")

    await console.upload(content.format(2), "corrected.csv")
    await console.press("Check", "Day first (31/01/2030)", "Submit 1 confirmation")
    await console.shows("corrected.csv is submitted")
    await expect(console.page.get_by_role("table", name="Repeats")).to_contain_text("SO-1")
    await site.work()
    assert await converted(api) == [("A", [7]), ("B", [1, 2])]


async def test_a_check_is_withdrawn_when_a_choice_changes(console, api):
    await two_orders(api)
    await console.sign_in(api, f"import?of=confirmations&conversion={INVOICING}")
    await console.upload(f"{HEADER}SO-1,A,TEA,7\n")
    await console.press("Check")
    await expect(console.button("Submit 1 confirmation")).to_be_visible()

    await console.field("Number prefix").fill("B-")
    await expect(console.button("Submit 1 confirmation")).to_have_count(0)
    await console.press("Check")
    await console.shows("Nothing in orders.csv can be submitted")
