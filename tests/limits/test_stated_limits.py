"""Each limit, at its value and just past it."""

import asyncio
import re

import pytest

from domain.basics import checks, limits
from graph.transport import limits as transport_limits
from tests.access.probes import FIELDS, probes
from tests.access.world import ALLOWS_ITS_WEBHOOK, make_world
from tests.limits.refusals import assert_past_limit, past_limit
from tests.support.builders import BRANCH, COMPANY, INVOICING, PRINTING, condition, ids, line, order, orders
from tests.support.repository import ROOT


@ALLOWS_ITS_WEBHOOK
async def test_every_list_has_pages_of_at_most_1000(api):
    paged = {p.name: p.arguments for p in probes(await make_world(api, "any")) if not p.is_route}
    paged = {name: arguments for name, arguments in paged.items() if "first" in FIELDS[name].args}
    assert {"documents", "batches", "filterValues"} <= paged.keys()
    for name, arguments in paged.items():
        assert await api.call(name, "__typename", **arguments | {"first": 1_000}) is not None
        assert_past_limit(await api.error_of(name, "__typename", **arguments | {"first": 1_001}), "1,000")

    (long,) = await api.save(order("LONG", *[line()] * 1_001))
    page = await api.call(
        "document", "lines(first: 1000) { nodes { id } pageInfo { hasNextPage } }", id=long.id
    )
    assert (len(page.lines.nodes), page.lines.pageInfo.hasNextPage) == (1_000, True)
    assert_past_limit(
        await api.error_of("document", "lines(first: 1001) { totalCount }", id=long.id), "1,000"
    )


async def test_a_query_may_be_15_deep_and_able_to_return_200000_nodes(api):
    (source,) = await api.save(order("SO-1"))

    def nested(depth):
        levels = depth - 4  # document, lines, nodes and id are the others
        return "lines { nodes { " + "sourceLine { " * levels + "id" + " }" * (levels + 2)

    assert await api.call("document", nested(15), id=source.id)
    assert_past_limit(await api.error_of("document", nested(16), id=source.id), "15")

    wide = 'documents(kind: "SalesOrder", first: 1000) { nodes { lines(first: 199) { nodes { id } } } }'
    assert (await api.ask(f"{{ {wide} }}")).nodes
    (error,) = (await api.raw(f"{{ {wide} batches(first: 1) {{ nodes {{ id }} }} }}")).errors
    assert_past_limit((error.extensions.code, error.message), "200,000")


async def test_one_call_saves_2000_documents_and_prints_holds_or_voids_1000(api):
    await past_limit(api, "saveDocuments", "2,000", documents=orders(2_001))
    sources = (await api.do("saveDocuments", "documents { id }", documents=orders(2_000))).documents
    await api.define(checksStock=False, chunkSize=1_000)
    await api.convert(sources[:1_001])
    page = await api.call("documents", "nodes { id } pageInfo { endCursor }", kind="Invoice", first=1_000)
    rest = await api.call("documents", "nodes { id }", kind="Invoice", after=page.pageInfo.endCursor)
    assert len(rest.nodes) == 1

    for name, more in (
        ("printDocuments", {"conversion": PRINTING}),
        ("holdDocuments", {}),
        ("voidDocuments", {}),
    ):
        await past_limit(api, name, "1,000", documentIds=ids(page.nodes + rest.nodes), **more)
        await api.do(name, documentIds=ids(page.nodes), **more)


def _sized_calls():
    """(limit, mutation, a function from a size to its arguments)."""
    shown = {"field": "date", "label": "Date"}
    place = {"company": COMPANY, "branch": BRANCH}
    rated = {"company": COMPANY, "taxPercent": 7}
    key = {"userName": "clerk", "role": "VIEWER"}

    def defining(name, value):
        return "saveConversion", lambda n: {"input": {"key": INVOICING, name: value(n)}}

    def selecting(fields):
        selection = {"conversion": INVOICING, "allMatching": {}}
        return "submitConversion", lambda n: {
            "input": {"selection": selection | fields(n), "submissionKey": str(fields(1))}
        }

    def option(n, **fields):
        return {"key": f"option{n}", "label": "Option", "type": "TEXT", **fields}

    def attributes(n):
        return {"a": "x" * (n - len('{"a":""}'))}

    return [
        (20_000, "setStock", lambda n: {"levels": [place | {"item": str(i), "onHand": 1} for i in range(n)]}),
        (20_000, "saveItemRates", lambda n: {"rates": [rated | {"item": str(i)} for i in range(n)]}),
        (100, "saveCompany", lambda n: {"input": {"code": COMPANY, "addBranches": list(map(str, range(n)))}}),
        (8_192, "saveDocuments", lambda n: {"documents": [order("SO-1", attributes=attributes(n))]}),
        (50_000, *selecting(lambda n: {"excludeDocumentIds": ["1"] * n})),
        (50_000, *selecting(lambda n: {"allMatching": {"numbers": ["SO-0"] * n}})),
        (50_000, *selecting(lambda n: {"allMatching": {"where": [condition("account", "IN", *"A" * n)]}})),
        (50, *selecting(lambda n: {"allMatching": {"where": [condition("account", "IS_SET")] * n}})),
        (50, *defining("filters", lambda n: [shown] * n)),
        (50, *defining("columns", lambda n: [shown] * n)),
        (50, *defining("options", lambda n: list(map(option, range(n))))),
        (50, *defining("options", lambda n: [option(0, type="CHOICE", choices=list(map(str, range(n))))])),
        (1_000, "createApiKey", lambda n: {"input": key | {"scopes": [place] * n}}),
        (1_000, "createApiKey", lambda n: {"input": key | {"conversions": [INVOICING] * n}}),
    ]


async def test_other_lists_are_taken_at_their_limit_and_refused_past_it(api):
    await api.save(order("SO-0"))
    for limit, mutation, arguments in _sized_calls():
        await past_limit(api, mutation, f"{limit:,}", **arguments(limit + 1))
        await api.do(mutation, **arguments(limit))


async def test_single_values_are_taken_at_their_limit_and_refused_past_it(api):
    for named, largest, too_large in (
        ("100", order("é" * 100), order("é" * 101)),
        ("1,000", order("A", accountName="😀" * 1_000), order("A", accountName="😀" * 1_001)),
        ("12 digits", order("B", line("999999999999.999999")), order("B", line("1000000000000"))),
        ("6 decimals", order("C", line("0.000001")), order("C", line("0.0000001"))),
        ("3,650", order("D", paymentDays=3_650), order("D", paymentDays=3_651)),
        ("2999", order("E", date="2999-12-31"), order("E", date="3000-01-01")),
    ):
        (error,) = (await api.call("saveDocuments", documents=[too_large])).errors
        assert error.code == "INVALID_INPUT" and named in error.message
        await api.save(largest)

    (saved,) = await api.save(order("F", line(10)))
    for named, largest, too_large in (
        ("1,000", {"totalParts": 1_000}, {"totalParts": 1_001}),
        ("200", {"key": "k" * 200}, {"key": "k" * 201}),
        ("200", {"label": "l" * 200}, {"label": "l" * 201}),
    ):
        picked = [{"lineId": saved.lines.nodes[0].id, "quantity": 1}]
        (error,) = (await api.try_submit(lines=picked, **too_large)).errors
        assert error.code == "INVALID_INPUT" and named in error.message
        await api.submit(lines=picked, **largest)


@pytest.mark.parametrize("settings", [{"requests_per_second": 2}])
async def test_a_key_past_its_rate_is_told_when_to_return_and_holds_up_no_other(site, api):
    other = await site.tenant("other")
    body = {"query": "{ viewer { role } }"}
    for send in (
        lambda: site.http.post("/graphql", json=body, headers=api.headers),
        lambda: site.http.get("/batches/1/lines.csv", headers=api.headers),
    ):
        refused = None
        while not refused:
            burst = await asyncio.gather(*(send() for _ in range(10)))
            refused = next((response for response in burst if response.status_code == 429), None)
        (error,) = refused.json()["errors"]
        assert_past_limit((error["extensions"]["code"], error["message"]), "2")
        assert (await other.call("viewer", "role")).role == "ADMIN"

    await asyncio.sleep(int(refused.headers["Retry-After"]))
    assert (await api.call("viewer", "role")).role == "ADMIN"


def test_the_page_of_limits_states_every_limit():
    page = (ROOT / "docs" / "limits.md").read_text()
    stated = set(re.findall(r"\d[\d,]*\d|\d", page))
    constants = {
        name: value
        for module in (limits, transport_limits, checks)
        for name, value in vars(module).items()
        if re.fullmatch("[A-Z][A-Z_]+", name) and name != "MESSAGE_BYTES" and isinstance(value, int | float)
    }
    assert [name for name, value in constants.items() if f"{value:,}" not in stated] == []
