"""The limit on a result's bytes."""

import tracemalloc

import pytest

from graph.transport import limits
from tests.limits.refusals import assert_past_limit
from tests.support.builders import orders
from tests.support.client import parse

ATTRIBUTES = {"note": "x" * 8_000}
LONG_ALIAS = "a" * 400_000
MB = 1 << 20


def aliased(field, count):
    return " ".join(f"a{n}: {field}" for n in range(count))


def assert_too_large(response, megabytes=64):
    (error,) = response.errors
    assert_past_limit((error.extensions.code, error.message), f"{megabytes} MB")
    assert response.data is None


@pytest.mark.parametrize(
    "selection", [aliased("attributes", 60), f"{LONG_ALIAS}: id"], ids=["values", "names"]
)
async def test_a_large_result_is_refused_before_its_memory_is_spent(api, selection):
    await api.do("saveDocuments", documents=orders(200, attributes=ATTRIBUTES))

    tracemalloc.start()
    try:
        response = await api.raw(
            f'{{ documents(kind: "SalesOrder", first: 200) {{ nodes {{ {selection} }} }} }}'
        )
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert peak < 32 * MB
    assert_too_large(response)


async def test_bytes_are_counted_as_they_are_sent(api, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_MEGABYTES", 1)
    await api.do("saveDocuments", documents=orders(10, accountAddress="\U0001f3e0" * 1_000))
    query = '{ documents(kind: "SalesOrder") { nodes { %s } } }'

    assert "errors" not in await api.raw(query % aliased("accountAddress", 26))
    assert_too_large(await api.raw(query % aliased("accountAddress", 27)), 1)


async def test_each_message_of_a_subscription_has_the_limit(api):
    batch = await api.submit(await api.stocked(*orders(1, lines=200)))

    selection = f"lines(first: 200) {{ nodes {{ {LONG_ALIAS}: id }} }}"
    async with api.subscribe("batchProgress", selection, id=batch.id) as stream:
        assert_too_large(parse(await stream.socket.recv()).payload)
