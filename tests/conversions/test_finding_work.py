import base64
from itertools import product

from tests.batches.steps import schedule
from tests.documents.steps import elsewhere, escaped, numbers, offered
from tests.support.builders import (
    INVOICING,
    PRINTING,
    RECEIVING,
    condition,
    line,
    order,
    orders,
    pick,
)
from tests.support.client import operation
from tests.support.clock import set_clock

ORDERS = [
    order(
        "A",
        line(1, price=100, taxPercent="20"),
        account="C1",
        accountName="Ölmühle",
        date="2026-03-01",
        attributes={"route": "R1", "weight": 9},
    ),
    order("B", account="C2", buyerReference="50%_off", attributes={"route": "R2", "weight": "10"}),
    order("C", account="C2", branch="SOUTH", currency="EUR", attributes={"route": "R2", "weight": "heavy"}),
    order("D", line(price="-1"), company="BETA", date="2026-03-03", attributes={"route": "", "urgent": True}),
]


def where(*parts):
    return {"where": [condition(*parts)]}


async def all_pages(api, field, selection, **arguments):
    nodes, after = [], None
    while True:
        page = await api.call(
            field,
            f"nodes {{ {selection} }} totalCount pageInfo {{ hasNextPage endCursor }}",
            **arguments,
            after=after,
        )
        nodes, after = nodes + page.nodes, page.pageInfo.endCursor
        if not page.pageInfo.hasNextPage:
            assert page.totalCount == len(nodes)
            return nodes


async def test_only_sources_that_meet_the_criteria_and_have_something_available_are_offered(api):
    held, converted, partly, *_ = await api.stocked(
        *orders(3, lines=2),
        order("SO-4", status="DRAFT"),
        order("SO-5", line(convertedElsewhere=elsewhere(10))),
        order("PO-1", kind="PurchaseOrder"),
    )
    await api.convert([converted], lines=[pick(partly.lines.nodes[0])])
    batch = await api.submit([held])

    assert await offered(api) == ["SO-3"]
    assert await all_pages(api, "sourceLines", "number", conversion=INVOICING) == [{"number": 2}]
    assert await offered(api, RECEIVING) == ["PO-1"]
    assert await offered(api, PRINTING) == ["INV-000001", "INV-000002"]
    assert len(await all_pages(api, "sourceLines", "id", conversion=PRINTING)) == 3
    await api.control("cancelBatch", batch)
    assert await offered(api) == ["SO-1", "SO-3"]


async def test_filters_conditions_and_search_narrow_the_sources(api):
    await api.save(*ORDERS)
    cases = [
        ({}, "ABCD"),
        ({"company": "ACME", "branch": "NORTH"}, "AB"),
        ({"dateFrom": "2026-03-02", "dateTo": "2026-03-02"}, "BC"),
        ({"dateFrom": "0001-01-01", "dateTo": "9999-12-31"}, "ABCD"),
        ({"numbers": ["D", "A", "Z"]}, "AD"),
        ({"numbers": []}, ""),
        ({"search": " ÖLMÜ "}, "A"),
        ({"search": "c2"}, "BC"),
        ({"search": "%"}, "B"),
        ({"search": "_"}, "B"),
        ({"search": "\\'/"}, ""),
        (where("account", "IN"), ""),
        (where("account", "NOT_IN"), "ABCD"),
        (where("account", "NOT_IN", "C2"), "AD"),
        (where("account", "IS_EMPTY"), "D"),
        (where("currency", "IN", "EUR", "JPY"), "C"),
        (where("date", "IN", "2026-03-01"), "A"),
        (where("date", "AT_LEAST", "2026-03-03"), "D"),
        (where("netAmount", "AT_MOST", "-0.5"), "D"),
        (where("netAmount", "IN", "20.0"), "BC"),
        (where("totalAmount", "AT_LEAST", "100.01"), "A"),
        (where("totalAmount", "NOT_IN", "120"), "BCD"),
        (where("number", "AT_LEAST", "C"), "CD"),
        (where("attributes.route", "IS_SET"), "ABC"),
        (where("attributes.route", "AT_MOST", "R1"), "A"),
        (where("attributes.weight", "AT_LEAST", "9.5"), "B"),
        (where("attributes.urgent", "IN", "true"), "D"),
        (where("attributes.it's $1 %s", "IS_EMPTY"), "ABCD"),
        (
            {"branch": "NORTH", "where": [condition("account", "IS_SET"), condition("taxAmount", "IN", "0")]},
            "B",
        ),
    ]

    for wanted, expected in cases:
        assert await offered(api, **wanted) == list(expected), wanted
        listed = await api.call("documents", "totalCount", kind="SalesOrder", filter=wanted)
        assert listed.totalCount == len(expected)


async def test_date_presets_go_by_each_companys_day(api, monkeypatch):
    days = ["01-31", "02-01", "02-22", "02-23", "02-28", "02-29", "03-01", "03-31", "04-01"]
    await api.save(*(order(day, date=f"2028-{day}") for day in days))
    await api.do("saveTenant", input={"timeZone": "Europe/Istanbul"})
    set_clock(monkeypatch, "2028-02-29T22:30Z")
    expected = {
        "TODAY": ["03-01"],
        "YESTERDAY": ["02-29"],
        "LAST_7_DAYS": days[4:7],
        "LAST_30_DAYS": days[1:7],
        "THIS_MONTH": ["03-01", "03-31"],
        "LAST_MONTH": days[1:6],
    }
    assert {preset: await offered(api, datePreset=preset) for preset in expected} == expected

    await api.do("saveCompany", input={"code": "WEST", "timeZone": "America/Chicago"})
    await api.save(*(order(f"W{day}", company="WEST", date=f"2028-{day}") for day in days))
    assert await offered(api, datePreset="TODAY") == ["W02-29", "03-01"]
    assert await offered(api, datePreset="LAST_MONTH", company="WEST") == ["W01-31"]
    assert await offered(api, datePreset="THIS_MONTH", dateTo="2028-02-01") == ["W02-01"]


async def test_a_filter_or_page_that_makes_no_sense_is_refused(api):
    filters = [
        where("colour", "IS_SET"),
        where("item", "IS_SET"),
        where("attributes.", "IS_SET"),
        where("attributes.a\0", "IS_SET"),
        where("status", "IN", "OPEN"),
        where("date", "AT_LEAST", "tomorrow"),
        where("netAmount", "IN", "NaN"),
        where("netAmount", "AT_MOST"),
        where("account", "IS_SET", "A"),
        where("account", "IN", "\ud800"),
        {"search": "\0"},
        {"numbers": ["\0"]},
        {"company": ""},
        {"dateFrom": 5},
    ]
    keys = [b"null", b"{}", b'["2026-03-02",-1,1]', b'["\\u0000",1,1]', b'["2026-03-02",1e30,1]']
    cursors = ["", "é", *(base64.urlsafe_b64encode(key).decode() for key in keys)]
    cases = [{"filter": wanted} for wanted in filters] + [{"after": cursor} for cursor in cursors]
    cases += [
        {"first": -1},
        {"search": "\0"},
        {"lineFilter": where("account", "IS_SET")},
        {"conversion": "\0"},
    ]

    for case in cases:
        arguments = {"conversion": INVOICING} | case
        response = await escaped(api, operation("sourceLines", "nodes { id }", arguments), **arguments)
        assert response.errors[0].extensions.code == "INVALID_INPUT", case
    code, _ = await api.error_of("sourceDocuments", "nodes { id }", conversion=INVOICING, first=1001)
    assert code == "LIMIT_EXCEEDED"


async def test_lines_are_found_by_their_own_fields(api):
    lines = line(1, description="Grüner Tee"), line(5, "RICE", unit="kg"), line(10, "RICE", price=0)
    await api.save(order("SO-1", *lines), order("SO-2", branch="SOUTH"))
    cases = [
        ({"search": "GRÜN"}, [1]),
        ({"search": "ric"}, [2, 3]),
        ({"lineFilter": where("item", "IN", "TEA")}, [1]),
        ({"lineFilter": where("unit", "IS_EMPTY")}, [1, 3]),
        ({"lineFilter": where("quantity", "AT_LEAST", "5")}, [2, 3]),
        ({"lineFilter": where("unitPrice", "AT_MOST", "0"), "search": "RICE"}, [3]),
        ({"lineFilter": where("netAmount", "IN")}, []),
    ]

    for arguments, expected in cases:
        found = await all_pages(
            api, "sourceLines", "number", conversion=INVOICING, filter={"branch": "NORTH"}, **arguments
        )
        assert numbers(found) == expected, arguments


async def test_every_order_pages_through_ties_without_a_gap_or_a_repeat(api):
    await api.save(*(each | {"lines": [*each["lines"], line(price=0, number=2)]} for each in ORDERS[::-1]))
    ascending = {"DATE": "ACBD", "NUMBER": "ABCD", "ACCOUNT": "DCBA", "NET_AMOUNT": "DCBA"}

    for field, descending in product(ascending, (False, True)):
        expected = list(ascending[field][:: -1 if descending else 1])
        arguments = {"conversion": INVOICING, "orderBy": {"field": field, "descending": descending}}

        assert numbers(await all_pages(api, "sourceDocuments", "number", **arguments, first=1)) == expected
        lines = await all_pages(api, "sourceLines", "number document { number }", **arguments, first=3)
        assert [each.document.number for each in lines] == sorted(expected * 2, key=expected.index)
        assert len({(each.document.number, each.number) for each in lines}) == 8


async def test_a_filter_offers_the_values_that_its_rules_allow_with_their_counts(api):
    await api.save(*ORDERS, order("E", status="DRAFT", account="C9"))

    async def values(field, **arguments):
        found = await api.call(
            "filterValues", "value label records", conversion=INVOICING, field=field, **arguments
        )
        return [tuple(filter(None, each.values())) for each in found]

    assert await values("account") == [("C2", 2), ("C1", "Ölmühle", 1)]
    assert await values("account", search="öl") == [("C1", "Ölmühle", 1)]
    assert await values("date", first=1) == [("2026-03-02", 2)]
    here = {"company": "ACME", "branch": "SOUTH"}
    assert await values("branch", filter=here) == [("NORTH", 2), ("SOUTH", 1)]
    assert await values("company", filter=here) == [("ACME", 3), ("BETA", 1)]
    assert await values("attributes.route", filter=here) == [("R2", 1)]
    assert await values("attributes.route", filter=where("attributes.route", "IN", "R1")) == [
        ("R2", 2),
        ("R1", 1),
    ]

    await api.define(filterRules=[condition("attributes.route", "NOT_IN", "R2")])
    assert await values("attributes.route") == [("R1", 1)]
    assert await offered(api) == list("ABCD")
    code, _ = await api.error_of("filterValues", "value", conversion=INVOICING, field="x")
    assert code == "INVALID_INPUT"


async def test_each_rule_is_listed_with_what_it_matches_now_or_why_it_is_invalid(api):
    await api.save(*ORDERS)
    on_route = condition("attributes.route", "IN", "R2")
    await api.define(filterRules=[on_route])

    async def matches(**given):
        arguments = {"conversion": INVOICING, **given}
        query = operation("filterRuleMatches", "rule { field values } records error", arguments)
        found = (await escaped(api, query, **arguments)).data.filterRuleMatches
        return [(each.records, bool(each.error)) for each in found]

    assert await matches() == [(2, False)]
    assert await matches(filter={"branch": "SOUTH"}) == [(1, False)]
    assert await matches(filterRules=[]) == []
    own = [condition("colour", "IS_SET"), on_route, on_route, condition("account", "IN", "\0")]
    assert await matches(filterRules=own) == [(None, True), (2, False), (2, False), (None, True)]


async def test_held_quantities_name_the_batches_that_hold_a_line_in_the_pool(api, site):
    (source,) = await api.stocked(*orders(1, lines=3))
    first, second, free = source.lines.nodes
    await api.submit(lines=[pick(first, 2), pick(second, 1)])
    await schedule(api, lines=[pick(first, 3)])

    async def held(conversion=INVOICING, **arguments):
        selection = "line { number } quantity batches { number }"
        found = await all_pages(api, "heldQuantities", selection, conversion=conversion, first=1, **arguments)
        return [(each.line.number, each.quantity, numbers(each.batches)) for each in found]

    assert await held() == [(1, 5, ["CVB-000001", "CVB-000002"]), (2, 1, ["CVB-000001"])]
    assert await held(lineIds=[second.id, free.id, "x"]) == [(2, 1, ["CVB-000001"])]
    assert await held(lineIds=[]) == await held(RECEIVING) == await held(PRINTING) == []
    await site.work()
    assert await held() == [(1, 3, ["CVB-000002"])]


async def test_a_document_with_only_an_accounts_code_goes_by_that_accounts_name(api):
    await api.do("saveAccounts", accounts=[{"company": "ACME", "code": "A7", "name": "Orchard Deli"}])
    await api.save(
        order("SO-1", account="A7"),
        order("SO-2", account="A7", accountName="Own name"),
        order("SO-3", account="B1"),
        order("PO-1", account="A7", kind="PurchaseOrder"),
    )

    async def names(conversion=INVOICING, **arguments):
        found = await api.call(
            "sourceDocuments", "nodes { shownAccountName }", conversion=conversion, **arguments
        )
        return [each.shownAccountName for each in found.nodes]

    assert await names(orderBy={"field": "ACCOUNT"}) == [None, "Orchard Deli", "Own name"]
    assert await names(filter={"search": "orchard"}) == ["Orchard Deli"]
    assert await names(RECEIVING) == [None]


async def test_a_documents_quantities_are_the_sums_of_its_lines(api):
    saved, _ = await api.stocked(order("SO-1", line(10), line("2.5", "RICE")), order("SO-2", line(7)))
    tea, rice = saved.lines.nodes
    await api.convert(lines=[pick(tea, 4)])
    await api.submit(lines=[pick(rice, 1)])
    asked = f'nodes {{ quantities(conversion: "{INVOICING}") {{ pending held available convertedHere }} }}'

    async def sums(kind):
        found = await api.call("documents", asked, kind=kind)
        return [[float(figure) for figure in each.quantities.values()] for each in found.nodes]

    assert await sums("SalesOrder") == [[8.5, 1, 7.5, 4], [7, 0, 7, 0]]
    assert await sums("Invoice") == [[0, 0, 0, 0]]
