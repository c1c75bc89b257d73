"""A late or repeated save undoes no newer version, deletion or hold."""

from tests.support.builders import codes, line, order


async def ignored(api, document):
    return codes((await api.do("saveDocuments", "ignored { code }", documents=[document])).ignored)


async def test_a_save_that_is_older_than_the_stored_one_is_ignored(api):
    for stamp, price, net in (("12:00Z", 2, 20), ("12:30+01:00", 3, 20), ("12:01Z", 4, 40)):
        (saved,) = await api.save(order("SO-1", line(price=price), sourceUpdatedAt=f"2026-03-02T{stamp}"))

        assert saved.netAmount == net


async def test_a_deleted_order_comes_back_only_as_a_newer_version(api):
    versions = [order("SO-1", sourceUpdatedAt=f"2026-03-02T1{hour}:00:00Z") for hour in range(3)]
    (saved,) = await api.save(versions[1])
    assert await ignored(api, versions[0]) == ["SAVE_IGNORED"]
    await api.do("deleteDocument", documentId=saved.id)

    assert [await ignored(api, version) for version in versions[:2]] == [["SAVE_IGNORED"]] * 2
    assert await api.documents("SalesOrder") == []
    assert (await ignored(api, versions[2]), len(await api.documents("SalesOrder"))) == ([], 1)


async def test_a_deleted_order_is_not_brought_back_by_the_same_undated_save(api):
    (saved,) = await api.save(order("SO-1"))
    await api.do("deleteDocument", documentId=saved.id)

    assert [await ignored(api, order("SO-1")), await ignored(api, order("SO-1", line(4)))] == [
        ["SAVE_IGNORED"],
        [],
    ]


async def test_only_a_release_lifts_a_hold_but_a_save_lifts_its_own(api):
    confirmed = [order(number, status="CONFIRMED") for number in ("HERE", "THERE")]
    here, _ = await api.save(confirmed[0], order("THERE", status="ON_HOLD"))
    await api.do("holdDocuments", documentIds=[here.id])
    await api.save(order("HERE", status="DRAFT"))

    assert [await ignored(api, each) for each in confirmed] == [["SAVE_IGNORED"], []]
    assert [each.status for each in await api.documents("SalesOrder")] == ["ON_HOLD", "CONFIRMED"]

    await api.do("holdDocuments", documentIds=[here.id], onHold=False)
    assert (await api.save(confirmed[0]))[0].status == "CONFIRMED"


async def test_an_import_names_the_saves_that_it_ignored(api, site):
    (saved,) = await api.save(order("SO-1"))
    await api.do("holdDocuments", documentIds=[saved.id])
    file = "number,company,branch,date,currency,status,item,quantity,unitPrice\n"
    file += "SO-1,ACME,NORTH,2026-03-02,GBP,CONFIRMED,TEA,10,2\n"

    report = (await site.http.post("/imports/documents", content=file, headers=api.headers)).json()

    assert [(each["row"], each["column"], each["code"]) for each in report["ignored"]] == [
        (2, "status", "SAVE_IGNORED")
    ]
