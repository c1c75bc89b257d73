import asyncio

from db.core.errors import Conflict
from domain.basics import limits
from domain.exchange.imports import writing
from domain.exchange.imports.documents import writing as document_writing
from domain.exchange.imports.tables import table
from tests.imports.sheets import workbook
from tests.imports.uploading import CONSTANTS, HEADER, PLACE, counts, places, rows, upload


async def stored(api):
    return (await api.call("documents", "totalCount", kind="SalesOrder")).totalCount


async def test_a_file_becomes_sales_orders_and_importing_it_again_changes_nothing(api, site):
    text = "Number;Date;ITEM;Quantity;unit price;Shelf\nA;31.03.2026;007;1.200,5;2,5;x\nB;1.4.2026;T;1;1;\n"
    text += "A;31.03.2026;MUG;2;3;\n"

    status, report = await upload(api, text)

    assert (status, counts(report), report.ignoredColumns) == (200, (2, 2, 0, 0, 0), ["Shelf"])
    saved = await api.documents("SalesOrder")
    assert [(each.number, each.date) for each in saved] == [("A", "2026-03-31"), ("B", "2026-04-01")]
    assert [(x["number"], x["item"], x["quantity"]) for x in saved[0].lines.nodes] == [
        (1, "007", "1200.5"),
        (2, "MUG", "2"),
    ]

    events = await site.sql("select id from events")
    assert counts((await upload(api, text))[1]) == (2, 0, 0, 2, 0)
    assert (await api.documents("SalesOrder"), await site.sql("select id from events")) == (saved, events)
    assert counts((await upload(api, text.replace("MUG;2", "MUG;4")))[1]) == (2, 0, 1, 1, 0)


async def test_a_workbook_is_imported_as_the_kind_that_is_set(api):
    content = workbook(Orders=[HEADER.strip().split(","), ["PO-1", "2026-03-02", "TEA", 3, 1.5]])

    await upload(api, content, ("set", "kind=PurchaseOrder"))

    assert [(each.number, each.netAmount) for each in await api.documents("PurchaseOrder")] == [("PO-1", 4.5)]


async def test_an_error_in_a_late_slice_writes_nothing_unless_its_document_is_skipped(api):
    sound = writing.SLICE_ROWS + 5
    text = HEADER + rows(sound) + "X,2026-03-02,TEA,1,2\nX,2026-03-02,TEA,0,2\nY,2026-03-02,TEA,1,free\n"
    text += "Z,2026-03-02,T\0EA,1,2\n"
    expected = [(sound + 3, "quantity", "X"), (sound + 4, "unitPrice", "Y"), (sound + 5, "item", "Z")]

    status, report = await upload(api, text)

    assert (status, counts(report), places(report)) == (422, (sound + 3, 0, 0, 0, 3), expected)
    assert report.errors[0].extensions.option == "skipInvalid"
    assert await stored(api) == 0

    status, report = await upload(api, text, ("skipInvalid", "true"))

    assert (status, counts(report), places(report)) == (200, (sound + 3, sound, 0, 0, 3), expected)
    assert await stored(api) == sound


async def test_the_list_of_problems_is_bounded_and_still_names_each_faulty_document(api):
    many = limits.LISTED_FAULTS + 50
    _, report = await upload(api, HEADER + "A,2026-03-02,TEA,x,2\n" * many + "B,2026-03-02,TEA,x,2\n")

    assert (report.problemCount, len(report.problems)) == (many + 1, limits.LISTED_FAULTS)
    assert report.problems[-1].document == "B"


async def test_a_problem_with_the_whole_file_names_the_parameter_that_settles_it(api):
    for content, option, settled in [
        (HEADER + "A,03/04/2026,TEA,1,2\n", "dateOrder", "dmy"),
        (HEADER + 'B,2026-03-02,TEA,"1,234",2\n', "decimalMark", ","),
        ((HEADER + "C,2026-03-02,THÉ,1,2\n").encode("cp1252"), "encoding", "cp1252"),
        (HEADER.replace("item", "sku") + rows(1), "map", "item=sku"),
    ]:
        status, body = await upload(api, content)
        assert (status, body.errors[0].extensions.option) == (400, option)
        assert (await upload(api, content, (option, settled)))[1].created == 1


async def test_bad_parameters_and_files_are_refused_with_their_cause(api):
    for content, query, cause in [
        (b"", [], "empty"),
        (b"PK\x03\x04 not a workbook", [], "damaged"),
        (HEADER, [("map", "item")], "no equals sign"),
        (HEADER, [("set", "company=OTHER")], "twice"),
        (HEADER, [("set", "colour=red")], "not a field"),
        (HEADER, [("skipInvalid", "maybe")], "true or false"),
        (HEADER, [("skip_invalid", "true")], "not a parameter"),
        (HEADER, [("dryRun", "true"), ("dryRun", "false")], "given twice"),
        (HEADER, [("encoding", "rot13")], "not a text encoding"),
        (HEADER, [("dateOrder", "ymd")], "not a date order"),
    ]:
        status, body = await upload(api, content, *query)
        assert status == 400
        assert cause in body.errors[0].message


async def test_an_import_needs_an_operator_and_stays_within_their_branches(api, site):
    viewer = await site.user(api, "VIEWER", "reader")
    clerk = await site.user(api, scopes=[{"company": "ACME", "branch": "SOUTH"}])

    for route in ("documents", "stock", "documents/preview", "stock/preview"):
        assert (await site.http.post(f"/imports/{route}", content=HEADER)).status_code == 401
        assert (await upload(viewer, HEADER + rows(1), to=route))[0] == 403
    for content, route in [(HEADER + rows(1), "documents"), ("item,onHand\nTEA,1\n", "stock")]:
        constants = CONSTANTS if route == "documents" else PLACE
        status, report = await upload(clerk, content, to=route, constants=constants)
        assert (status, [problem.code for problem in report.problems]) == (422, ["FORBIDDEN"])


async def test_a_file_past_the_size_limit_is_refused_before_it_has_all_come(api, site, monkeypatch):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.http.base_url.port)
    writer.write(
        f"POST /imports/documents HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {api.key}\r\n"
        f"Content-Length: {table.MAX_FILE_BYTES + 1}\r\n\r\n".encode()
    )
    assert b" 413 " in await reader.readline()
    writer.close()

    async def unannounced():
        for _ in range(3):
            yield b"x" * 500_000

    monkeypatch.setattr(table, "MAX_FILE_BYTES", 1 << 20)
    status, body = await upload(api, unannounced())
    assert (status, body.errors[0].message) == (413, "The file is larger than the limit of 1 MB. Split it.")


async def test_the_same_file_sent_several_times_at_once_is_saved_once(api):
    answers = await asyncio.gather(*(upload(api, HEADER + rows(300)) for _ in range(4)))

    assert sorted(counts(report) for _, report in answers) == [(300, 0, 0, 300, 0)] * 3 + [
        (300, 300, 0, 0, 0)
    ]
    assert await stored(api) == 300


async def test_an_import_that_loses_a_race_midway_starts_again_from_the_first_row(api, monkeypatch):
    write, slices = document_writing.write_documents, []

    async def losing_once(tx, caller, log, given, locked, **hooks):
        slices.append(given[0].number)
        if len(slices) == 2:
            raise Conflict
        return await write(tx, caller, log, given, locked, **hooks)

    monkeypatch.setattr(writing, "SLICE_ROWS", 2)
    monkeypatch.setattr(document_writing, "write_documents", losing_once)

    assert counts((await upload(api, HEADER + rows(4)))[1]) == (4, 4, 0, 0, 0)
    assert (slices, await stored(api)) == (["SO-1", "SO-3", "SO-1", "SO-3"], 4)


async def test_stock_is_set_and_counted_as_created_changed_or_unchanged(api):
    await api.stock(TEA=5, MUG=1)
    text = "item,on hand\nTEA,5\nMUG,2\n007,0\nBAD,-1\nN\0L,1\n"

    status, report = await upload(api, text, to="stock", constants=PLACE)
    assert (status, places(report)) == (422, [(5, "on hand", "BAD"), (6, "item", "N\0L")])
    assert await api.on_hand("MUG") == 1

    _, report = await upload(api, text, ("skipInvalid", "true"), to="stock", constants=PLACE)
    assert (counts(report), await api.on_hand("MUG")) == ((5, 1, 1, 1, 2), 2)


async def test_a_file_without_amounts_may_repeat_an_item(api):
    _, report = await upload(api, HEADER + rows(3), ("set", "onHand=40"), to="stock", constants=PLACE)

    assert (counts(report), await api.on_hand("TEA")) == ((1, 1, 0, 0, 0), 40)


async def test_accounts_are_imported_with_countries_by_code_or_name(api):
    async def send(text):
        return (await upload(api, text, to="accounts", constants=[("set", "company=ACME")]))[1]

    assert places(await send("code,country\nC1,Atlantis\nC2,QQ\n")) == [
        (2, "country", "C1"),
        (3, "country", "C2"),
    ]
    assert counts(await send("code,name,country\nC1,Tea Ltd,germany\nC2,Cup Ltd,fr\n")) == (2, 2, 0, 0, 0)
    assert counts(await send("code,country\nC1,DE\nC2,\nC1,DEU\n")) == (2, 0, 1, 1, 0)
    found = await api.call("accounts", "nodes { name country }", company="ACME")
    assert [(each.name, each.country) for each in found.nodes] == [("Tea Ltd", "DE"), ("Cup Ltd", None)]


async def test_a_preview_shows_the_columns_and_what_is_missing_and_writes_nothing(api):
    status, seen = await upload(
        api,
        "Nr,date,item,quantity,Cost\nA,2026-03-02,TEA,1,2\n",
        ("map", "number=Nr"),
        to="documents/preview",
    )

    assert (status, seen.rows) == (200, [["A", "2026-03-02", "TEA", "1", "2"]])
    assert (seen.columns["number"], seen.ignoredColumns, seen.missingFields) == (
        "Nr",
        ["Cost"],
        ["unitPrice"],
    )
    assert {"name": "kind", "required": False, "ofLine": False, "standIn": None} in seen.fields
    assert {"name": "item", "required": True, "ofLine": True, "standIn": "description"} in seen.fields
    assert await stored(api) == 0
