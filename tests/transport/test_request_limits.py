import asyncio
import json
from types import SimpleNamespace

import pytest
from graphql import get_introspection_query
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.basics.errors import Refusal
from graph.transport import limits
from graph.transport.execution import query_cache
from graph.transport.messages import Params, decode
from tests.support.site import eventually
from tests.transport.sample_api import SCHEMA
from tests.transport.sample_client import code_of


def assert_refused(result, words):
    assert not result.get("data")
    assert code_of(result["errors"]) == "LIMIT_EXCEEDED"
    assert words in result["errors"][0]["message"]


def nested(depth):
    return "{ item " + "{ parent " * (depth - 2) + "{ id }" + " }" * (depth - 1)


async def test_a_body_may_be_16_megabytes_whether_or_not_its_length_is_given(sample):
    body = b'{"query": "{ item { id } }"}'.ljust(limits.MESSAGE_BYTES)

    async def chunked():
        yield body
        yield b" "

    assert (await sample.post_raw(body)).status_code == 200
    for content in [body + b" ", chunked()]:
        response = await sample.post_raw(content)
        assert response.status_code == 413
        assert_refused(response.json(), "16 MB")


async def test_json_is_bounded_in_nesting_values_and_numbers(sample):
    for value, words in [
        ("[" * 100_000, "nested deeper"),
        ("[" + "0," * limits.JSON_VALUES + "0]", "JSON values"),
        ("9" * 5000, "100 characters"),
        ("1e99999999999999999999", "exponent"),
    ]:
        assert_refused(
            (await sample.post_raw(f'{{"query": "", "variables": {{"v": {value}}}}}')).json(), words
        )


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('"\\[]{},u0d8é😀')), st.booleans())
def test_nesting_is_measured_exactly_whatever_the_strings_hold(value, ascii_only):
    for _ in range(limits.JSON_NESTING - 1):
        value = {'\\"[': value}
    assert decode(json.dumps(value, ensure_ascii=ascii_only).encode()) == value
    with pytest.raises(Refusal, match="nested deeper"):
        decode(json.dumps([value], ensure_ascii=ascii_only).encode())


async def test_depth_is_bounded_also_through_fragments_and_introspection(sample):
    assert "errors" not in await sample.ask(nested(15))
    assert "errors" not in await sample.ask(get_introspection_query())
    for query in [
        nested(16),
        nested(3000),
        nested(15).replace("id", "...F") + " fragment F on Item { parent { id } }",
        "{ __schema { types " + "{ ofType " * 13 + "{ name }" + " }" * 15,
    ]:
        assert_refused(await sample.ask(query), "depth limit of 15")


async def test_the_text_of_a_query_is_bounded(sample):
    def aliases(count):
        return "{" + " ".join(f"a{n}: __typename" for n in range(count)) + "}"

    doubling = "{ item { ...F0 } } fragment F12 on Item { id } " + " ".join(
        f"fragment F{n} on Item {{ parent {{ ...F{n + 1} }} plain(size: 1) {{ ...F{n + 1} }} }}"
        for n in range(12)
    )
    chain = "{ ...F0 } fragment F300 on Query { __typename } " + " ".join(
        f"fragment F{n} on Query {{ ...F{n + 1} }}" for n in range(300)
    )
    assert "errors" not in await sample.ask(aliases(limits.ALIASES))
    for query, words in [
        (aliases(limits.ALIASES + 1), "aliases"),
        ("{ echo(value: [" + "1 " * limits.QUERY_TOKENS + "]) }", "tokens"),
        ("{ __typename }".ljust(limits.QUERY_CHARACTERS + 1), "characters"),
        (doubling, "selections"),
        (chain, "fragments"),
    ]:
        assert_refused(await sample.ask(query), words)


async def test_nodes_are_counted_from_first_before_anything_runs(sample):
    query = """query($inner: Int! = 200) { progress { seenBy } item { items(first: 1000) { ...Page } } }
        fragment Page on ItemConnection {
            nodes { id }
            nodes { items(first: $inner) { edges { node { id } } } }
        }"""
    assert_refused(await sample.ask(query), "201,000 nodes")
    assert sample.world.calls["seenBy"] == 0
    assert "errors" not in await sample.ask(query, inner=199)

    by_default = "{ item " + "{ items { nodes " * 4 + "{ id }" + " } }" * 4 + " }"
    assert_refused(await sample.ask(by_default), "6,377,550 nodes")
    offset = """{ item {
        negative: items(first: -9) { nodes { id } }
        items(first: 100001) { nodes { id } again: nodes { id } }
    } }"""
    assert_refused(await sample.ask(offset), "200,002 nodes")


async def test_plain_lists_and_wide_results_are_bounded_as_they_run(sample, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 110)
    monkeypatch.setattr(limits, "RESULT_FIELDS", 150)
    query = "query($size: Int!) { item { plain(size: 10) { plain(size: $size) { id } } } }"
    assert "errors" not in await sample.ask(query, size=10)
    assert_refused(await sample.ask(query, size=11), "110 nodes")
    assert_refused(await sample.ask("{ item { plain(size: 100) { id a: id } } }"), "150 fields")
    assert_refused(await sample.ask(get_introspection_query()), "limit of")


async def test_others_are_served_while_a_large_result_is_built(sample, monkeypatch):
    monkeypatch.setattr("graph.transport.execution.executor.FIELDS_BETWEEN_PAUSES", 10)
    await sample.ask("{ __typename }")
    large = asyncio.create_task(
        sample.ask("{ progress { seenBy } item { plain(size: 200) { plain(size: 20) { id } } } }")
    )
    while not sample.world.calls["seenBy"]:
        await asyncio.sleep(0)  # A longer wait could miss all of it.
    await sample.ask("{ __typename }")
    assert not large.done()
    assert (await large)["data"]["item"]["plain"] == [{"plain": [{"id": 1}] * 20}] * 200


async def test_one_credential_runs_a_few_operations_at_once_and_holds_up_no_other(sample):
    count = limits.RUNNING_OPERATIONS + 3
    held = asyncio.gather(*(sample.ask("{ progress { held } }") for _ in range(count)))
    await eventually(lambda: sample.world.calls["authenticate"] == count)
    await eventually(lambda: sample.world.calls["held"] >= limits.RUNNING_OPERATIONS)
    assert "errors" not in await sample.ask("{ item { id } }", token="south")
    assert sample.world.calls["held"] == limits.RUNNING_OPERATIONS
    sample.world.released.set()
    assert await held == [{"data": {"progress": {"held": True}}}] * count


@pytest.mark.parametrize("transport_settings", [{"requests_per_second": 3}])
async def test_the_request_rate_is_limited_per_credential(sample, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr("graph.transport.admission.gate.time", clock)
    async with sample.socket() as socket:
        responses = [await sample.http.get("/own") for _ in range(3)]
        await socket.start("{ __typename }")
        assert await socket.error_code() == "LIMIT_EXCEEDED"
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert_refused(responses[-1].json(), "3 requests a second")
    assert (await sample.post("{ __typename }", token="south")).status_code == 200
    clock.now += int(responses[-1].headers["retry-after"])
    assert (await sample.http.get("/own")).status_code == 200


@pytest.mark.parametrize("transport_settings", [{"subscriptions_per_credential": 1}])
async def test_open_subscriptions_are_limited_per_credential_across_protocols(sample):
    query = "subscription { progress(until: 1) { version } }"
    async with sample.socket() as socket, sample.socket("south") as other:
        for each in (socket, other):
            await each.start(query)
            await each.progress()
        assert "limit of 1 open subscriptions" in (await sample.post(query, accept="text/event-stream")).text
        sample.world.advance()
        await socket.progress()
        await socket.take()
        assert '"version":1' in (await sample.post(query, accept="text/event-stream")).text


async def test_open_operations_are_limited_per_socket(sample, monkeypatch):
    monkeypatch.setattr(limits, "OPERATIONS_PER_SOCKET", 1)
    async with sample.socket() as socket:
        for id in "12":
            await socket.start("{ progress { held } }", id=id)
        assert await socket.error_code() == "LIMIT_EXCEEDED"


async def test_the_query_cache_keeps_the_most_recently_used_within_its_size(monkeypatch):
    monkeypatch.setattr(query_cache, "CACHED_CHARACTERS", 30)
    cache = query_cache.QueryCache(SCHEMA._schema)
    a, b, c = (Params(f"{{{alias}:__typename}}", {}, None) for alias in "abc")
    for params in (a, b, a, c):
        await cache.load(params)
    assert [cache.cached(params) is not None for params in (a, b, c)] == [True, False, True]


async def test_a_query_stops_when_its_client_has_gone(sample):
    asking = asyncio.create_task(sample.ask("{ progress { held } }"))
    await eventually(lambda: sample.world.calls["held"])

    asking.cancel()

    await eventually(lambda: sample.world.calls["held ended"])
    assert not sample.world.released.is_set()
