from tests.imports.uploading import upload

FILE = "Ref,Day,item,quantity,unitPrice,status\n{},03/04/2026,TEA,1,2,Open\n"
OPTIONS = [("map", "number=Ref"), ("map", "date=Day"), ("dateOrder", "dmy"), ("status", "Open=CONFIRMED")]


async def test_a_saved_layout_reads_the_next_file_with_its_headers(api):
    await upload(api, FILE.format("A"), *OPTIONS, ("saveLayout", "Wholesale"))

    _, seen = await upload(api, FILE.format("B"), constants=[], to="documents/preview")
    assert (seen.layout, seen.constants["company"], seen.missingFields) == ("Wholesale", "ACME", [])
    _, report = await upload(api, FILE.format("B"), constants=[("set", "Branch=SOUTH")])
    assert (report.layout, report.created) == ("Wholesale", 1)
    saved = await api.documents("SalesOrder")
    assert [(each.date, each.branch) for each in saved] == [("2026-04-03", "NORTH"), ("2026-04-03", "SOUTH")]

    wider = FILE.format("C").replace("status", "status,Extra")
    assert (await upload(api, wider))[0] == 400
    assert (await upload(api, wider, ("layout", "wholesale")))[1].created == 1
    assert (await upload(api, FILE.format("D"), ("layout", "none")))[0] == 400


async def test_two_fitting_layouts_are_a_question_until_one_is_deleted(api):
    for name in ("One", "Two", "two"):
        await upload(api, FILE.format("A"), *OPTIONS, ("saveLayout", name))

    _, body = await upload(api, FILE.format("B"))
    assert body.errors[0].extensions.choices == ["One", "two", "none"]
    await api.do("deleteImportLayout", name="TWO")
    assert (await upload(api, FILE.format("B")))[1].layout == "One"
    assert (await api.call("deleteImportLayout", name="Two")).errors[0].code == "NOT_FOUND"


async def test_layouts_stay_within_the_tenant_and_the_callers_scope(api, site):
    await upload(api, FILE.format("A"), *OPTIONS, ("saveLayout", "Ours"))
    clerk = await site.user(api, scopes=[{"company": "RIVAL"}])

    assert await (await site.tenant("other")).call("importLayouts", "name") == []
    assert await clerk.call("importLayouts", "name") == []
    assert (await upload(clerk, FILE.format("B"), *OPTIONS, ("saveLayout", "Ours")))[0] == 403
    assert (await clerk.call("deleteImportLayout", name="Ours")).errors[0].code == "FORBIDDEN"
    for name in ("Shopify", "none", " "):
        assert (await upload(api, FILE.format("A"), *OPTIONS, ("saveLayout", name)))[0] == 400
