"""Where an import writes."""

from playwright.async_api import expect

from tests.imports.uploading import HEADER, rows, upload

MAIN = [("set", "company=ACME"), ("set", "branch=MAIN")]


async def test_the_place_that_the_user_came_from_wins_over_the_layouts(console, api):
    await api.stock(TEA=1)
    await api.do("saveCompany", input={"code": "BETA", "addBranches": ["DOCK"], "currency": "EUR"})
    await upload(api, "item,onHand\nTEA,5\n", ("saveLayout", "Count"), to="stock", constants=MAIN)
    await upload(api, "code,name\nA,Anna\n", ("saveLayout", "Buyers"), to="accounts", constants=MAIN[:1])
    await upload(api, HEADER + rows(1), ("saveLayout", "Orders"))
    await api.site.sql("update import_layouts set options = options - 'number_prefix'")  # as in 0.2.0

    await console.sign_in(api, "stock?company=ACME&branch=NORTH")
    await console.follow("Import a file")
    await console.upload("item,onHand\nTEA,7\n")
    await expect(console.field("Layout")).to_have_value("Count")
    await console.press("Import stock levels")
    await console.shows("Went to ACME / NORTH (1).")
    assert [await api.on_hand("TEA", branch=each) for each in ("MAIN", "NORTH")] == [5, 7]

    await console.go("accounts?company=BETA")
    await console.follow("Import a file")
    await console.upload("code,name\nA,Bo\n")
    await console.press("Import accounts")
    await console.shows("Went to BETA (1).")

    await console.press("Documents")
    await console.upload(HEADER + rows(1))
    await console.press("Import documents")
    await console.shows("Went to BETA / DOCK (1).")
    await console.shows_facts({"Confirmed total": "€2.00"})


async def test_a_prefix_is_kept_in_a_layout_that_is_offered_and_changes_are_listed(console, api):
    await api.do("saveCompany", input={"code": "ACME", "addBranches": ["MAIN"], "currency": "GBP"})
    await console.sign_in(api, "import")
    await console.upload(HEADER + rows(1))
    await console.fill({"Number prefix": "DE-", "Save these choices as": "Berlin"})
    await console.press("Import documents")
    await console.shows("is imported")

    await console.upload(HEADER + "SO-1,2026-03-02,TEA,3,2\n", "next.csv")
    await console.press("Berlin")
    await expect(console.field("Number prefix")).to_have_value("DE-")
    await console.press("Import documents")
    await expect(console.page.get_by_role("table", name="Changes")).to_contain_text("DE-SO-1")


async def test_a_new_branch_is_asked_about_and_can_be_deleted(console, api):
    await api.stock(TEA=1)
    await console.sign_in(api, "import?of=stock")
    await console.upload("item,onHand\nTEA,7\n")
    for typed in ("NORHT", "NROTH"):
        await console.field("Fixed value for Branch").fill(typed)
        await expect(console.button("Create and import")).to_have_count(0)
        await console.press("Import stock levels")
        await console.shows(f"This would create the branch {typed} of ACME.")
    assert await api.call("companies", "branches") == [{"branches": ["NORTH"]}]
    await console.press("Create and import")
    await console.shows("It created the branch NROTH of ACME.")

    await console.go("companies")
    await console.press("Delete ACME or a branch")
    await console.field("What to delete").select_option("NROTH")
    await console.answer("Delete")
    await console.shows("can only be deleted with its contents")
    await console.dialog.get_by_role("checkbox").check()
    await console.answer("Delete")
    await console.shows("NROTH is deleted.")
    assert await api.call("companies", "branches") == [{"branches": ["NORTH"]}]
