import json
from datetime import UTC, datetime, timedelta

import pytest
from structlog.testing import capture_logs
from websockets.exceptions import InvalidStatus

from graph.transport import limits
from tests.support.site import eventually
from tests.transport.sample_api import User


async def test_a_socket_runs_subscriptions_queries_and_mutations(sample):
    async with sample.socket() as socket:
        await socket.start("subscription { progress(until: 1) { version } }", id='a"')
        assert await socket.take() == {
            "type": "next",
            "id": 'a"',
            "payload": {"data": {"progress": {"version": 0}}},
        }
        await socket.start("mutation { advance }", id="b")
        rest = [await socket.take() for _ in range(4)]
        assert [each.get("payload") for each in rest if each["id"] == "b"] == [{"data": {"advance": 1}}, None]
        assert [each["type"] for each in rest if each["id"] == 'a"'] == ["next", "complete"]

        await socket.start("{ progress { version } }", id="b")
        assert await socket.progress() == {"version": 1}


async def test_a_bad_operation_fails_alone(sample):
    async with sample.socket() as socket:
        for query in ["{", "{ nope }", "subscription($n: Int!) { progress(until: $n) { version } }"]:
            await socket.start(query)
            assert await socket.error_code() == "INVALID_INPUT"
        await socket.put(type="ping")
        assert await socket.take() == {"type": "pong"}


async def test_the_token_may_come_in_the_header(sample):
    async with sample.connect(additional_headers={"authorization": "Bearer south"}) as socket:
        await socket.put(type="connection_init")
        await socket.take()
        await socket.start("{ progress { seenBy } }")
        assert await socket.progress() == {"seenBy": "south"}


async def test_a_socket_that_cannot_be_admitted_is_closed(sample):
    for authorization, failure, code in [
        (None, None, 4403),
        ("Bearer nobody", None, 4403),
        (["Bearer north"], None, 4403),
        ("Bearer north", "outage", 1013),
        ("Bearer north", "bug", 4500),
    ]:
        sample.world.lookup_failure = failure
        async with sample.connect() as socket:
            await socket.put(type="connection_init", payload={"authorization": authorization})
            assert await socket.closed_with() == code


@pytest.mark.parametrize("transport_settings", [{"connection_init_seconds": 2}])
async def test_a_socket_must_name_the_protocol_and_initialise_first(sample):
    async with sample.connect(subprotocols=None) as socket:
        assert await socket.closed_with() == 4406
    async with sample.connect() as socket:
        assert await socket.closed_with() == 4408
    async with sample.connect() as socket:
        await socket.start("{ __typename }")
        assert await socket.closed_with() == 4401


async def test_a_message_against_the_protocol_closes_the_socket(sample):
    long_id = "é" * 200
    for message, code in [
        ("null", 4400),
        ("{", 4400),
        (b"{}", 4400),
        ("[" * 5000, 4400),
        ('{"type": []}', 4400),
        ('{"type": "complete", "id": {}}', 4400),
        ('{"type": "subscribe", "id": "2", "payload": null}', 4400),
        ('{"type": "subscribe", "id": "\\ud800", "payload": {"query": "{__typename}"}}', 4400),
        (f'{{"type": "subscribe", "id": "{long_id}", "payload": {{"query": "{{__typename}}"}}}}', 4409),
        ('{"type": "connection_init"}', 4429),
    ]:
        async with sample.socket() as socket:
            await socket.start("subscription { progress { version } }", id=long_id)
            await socket.take()
            await socket.send(message)
            assert await socket.closed_with() == code


async def test_a_message_past_the_size_limit_closes_the_socket(sample):
    async with sample.socket() as socket:
        await socket.send('{"type": "ping"}'.ljust(limits.MESSAGE_BYTES))
        assert await socket.take() == {"type": "pong"}
        # The header of a text frame is enough, and leaves no unread bytes to reset the connection.
        socket.transport.write(b"\x81\xff" + (limits.MESSAGE_BYTES + 1).to_bytes(8))
        assert await socket.closed_with() == 1009


async def test_complete_stops_a_subscription_and_frees_its_id(sample):
    async with sample.socket() as socket:
        for _ in range(2):
            await socket.start("subscription { progress { version } }")
            assert await socket.progress() == {"version": 0}
            await socket.put(type="complete", id="1")
        await eventually(lambda: sample.world.calls["cleaned up"] == 2)


async def test_an_operation_on_an_old_socket_uses_the_current_credential(sample):
    async with sample.socket() as socket:
        sample.world.users["north"] = User("1", "west")
        await socket.start("{ progress { seenBy } }")
        assert await socket.progress() == {"seenBy": "west"}
        await socket.take()

        del sample.world.users["north"]
        await socket.start("mutation { advance }")
        assert (await socket.closed_with(), sample.world.version) == (4403, 0)


async def test_a_socket_closes_at_expiry_once_it_has_answered_what_is_running(sample):
    sample.world.users["north"] = User("1", "north", datetime.now(UTC) + timedelta(seconds=3))
    async with sample.socket() as busy, sample.socket() as idle:
        await busy.start("{ progress { held } }")
        assert await idle.closed_with() == 4403
        sample.world.released.set()
        assert await busy.progress() == {"held": True}
        assert await busy.closed_with() == 4403


@pytest.mark.parametrize("transport_settings", [{"allowed_origins": ("https://app.example",)}])
async def test_a_browser_connects_only_from_this_origin_or_a_listed_one(sample):
    for origin in [str(sample.http.base_url), "https://app.example"]:
        async with sample.socket(origin=origin) as socket:
            assert socket.subprotocol == "graphql-transport-ws"
    for origin in ["https://other.example", "null", "http://127.0.0.1:1"]:
        with pytest.raises(InvalidStatus, match="403"):
            await sample.connect(origin=origin)


async def test_a_refused_origin_is_explained_in_the_answer_and_the_log(sample):
    with capture_logs() as log, pytest.raises(InvalidStatus) as refused:
        await sample.connect(origin="https://billing.example")
    (error,) = json.loads(refused.value.response.body)["errors"]
    for part in ("https://billing.example", "127.0.0.1:", "Host header", "BATCHWRIGHT_ALLOWED_ORIGINS"):
        assert part in error["message"]
    assert [line["hint"] for line in log if line["event"] == "websocket_origin_refused"] == [error["message"]]
