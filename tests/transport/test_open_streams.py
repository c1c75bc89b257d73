import email
import json
from datetime import UTC, datetime, timedelta

import pytest
from prometheus_client import REGISTRY

from tests.support.site import eventually
from tests.transport.sample_api import User
from tests.transport.sample_client import code_of

PROGRESS = "subscription { progress { version } }"
MULTIPART = 'multipart/mixed;subscriptionSpec="1.0", application/json'


def subscribers():
    return REGISTRY.get_sample_value("batchwright_subscribers")


async def read_to_end(sample, accept, keep_alive):
    """Follow versions 0 and 1, with an idle spell between them."""
    text = ""
    async with sample.stream("subscription { progress(until: 1) { version } }", accept) as response:
        async for chunk in response.aiter_text():
            text += chunk
            if keep_alive in text.partition('"version":0')[2] and not sample.world.version:
                sample.world.advance()
    return response.headers["content-type"], text


@pytest.mark.parametrize("transport_settings", [{"keep_alive_seconds": 0.02}])
async def test_server_sent_events_follow_a_subscription_with_keep_alives(sample):
    content_type, text = await read_to_end(sample, "text/event-stream", keep_alive=":\n\n")
    assert content_type.startswith("text/event-stream")
    assert [event for event in text.split("\n\n") if event not in (":", "")] == [
        'event: next\ndata: {"data":{"progress":{"version":0}}}',
        'event: next\ndata: {"data":{"progress":{"version":1}}}',
        "event: complete\ndata:",
    ]


@pytest.mark.parametrize("transport_settings", [{"keep_alive_seconds": 0.02}])
async def test_multipart_follows_a_subscription_with_heartbeats(sample):
    content_type, text = await read_to_end(sample, MULTIPART, keep_alive="{}")
    message = email.message_from_string(f"Content-Type: {content_type}\r\n\r\n{text}")
    parts = [json.loads(part.get_payload()) for part in message.get_payload()]
    assert not message.defects
    assert [part["payload"]["data"]["progress"]["version"] for part in parts if part] == [0, 1]


async def test_a_single_response_is_a_stream_only_for_a_client_that_takes_nothing_else(sample):
    assert (await sample.post("{ item { id } }", accept=MULTIPART)).json() == {"data": {"item": {"id": 1}}}
    assert 'data: {"data":{"item"' in (await sample.post("{ item { id } }", accept="text/event-stream")).text
    assert 'data: {"errors":' in (await sample.post("{ nope }", accept="text/event-stream")).text
    assert (await sample.post(PROGRESS)).status_code == 406


async def test_an_error_of_the_source_ends_the_stream_with_its_code(sample):
    for how, code in [
        ("coded", "DELETED"),
        ("refusal", "NOT_FOUND"),
        ("outage", "UNAVAILABLE"),
        ("bug", "INTERNAL"),
    ]:
        query = f'subscription {{ progress(until: 0, thenFail: "{how}") {{ version }} }}'
        async with sample.socket() as socket:
            await socket.start(query)
            await socket.progress()
            assert await socket.error_code() == code
        events = (await sample.post(query, accept="text/event-stream")).text.split("\n\n")
        assert code_of(json.loads(events[-3].partition("data: ")[2])["errors"]) == code


async def test_leaving_closes_the_source_and_lowers_the_gauge(sample):
    before = subscribers()
    async with sample.socket() as socket, sample.stream(PROGRESS):
        await socket.start(PROGRESS)
        await eventually(lambda: sample.world.calls["pulled"] == 2)
        assert subscribers() == before + 2
    await eventually(lambda: subscribers() == before)
    assert sample.world.calls["cleaned up"] == 2


async def test_each_event_has_a_fresh_context(sample):
    async with sample.socket() as socket:
        await socket.start("subscription { progress { version contextUses } }")
        for version in range(3):
            assert await socket.progress() == {"version": version, "contextUses": 1}
            sample.world.advance()


async def test_an_event_runs_once_for_each_set_of_rights_and_variables(sample):
    query = "subscription($size: Int!) { progress { seenBy padding(size: $size) } }"
    audiences = [("north", 1), ("north-2", 1), ("south", 1), ("north", 2)]
    async with sample.socket("north") as a, sample.socket("north-2") as b, sample.socket("south") as c:
        sockets = {"north": a, "north-2": b, "south": c}
        for token, size in audiences:
            await sockets[token].start(query, id=str(size), size=size)
            await sockets[token].take()
        sample.world.calls.clear()
        sample.world.advance()
        received = [await sockets[token].progress() for token, _ in audiences]
    assert sorted((each["seenBy"], each["padding"]) for each in received) == [
        ("north", "x"),
        ("north", "x"),
        ("north", "xx"),
        ("south", "x"),
    ]
    assert sample.world.calls["seenBy"] == 3


async def test_a_shared_response_is_forgotten_soon(sample, monkeypatch):
    monkeypatch.setattr("graph.transport.execution.subscriptions.SHARED_SECONDS", 0)
    async with sample.socket() as socket:
        for id in "12":
            await socket.start("subscription { progress { seenBy } }", id=id)
            await socket.take()
    assert sample.world.calls["seenBy"] == 2


async def test_a_subscriber_who_leaves_does_not_take_a_shared_response_away(sample):
    async with sample.socket() as staying:
        async with sample.socket() as leaving:
            for count, socket in enumerate([leaving, staying], start=1):
                await socket.start("subscription { progress { held } }")
                await eventually(lambda count=count: sample.world.calls["pulled"] == count)
        await eventually(lambda: sample.world.calls["cleaned up"] == 1)
        sample.world.released.set()
        assert await staying.progress() == {"held": True}


async def test_a_slow_client_skips_to_the_newest_state_and_delays_nobody(sample):
    async with sample.socket(max_size=None, max_queue=1) as slow, sample.socket() as quick:
        await slow.start("subscription { progress(until: 60) { version padding(size: 1000000) } }")
        await quick.start(PROGRESS)
        for version in range(60):
            assert await quick.progress() == {"version": version}
            sample.world.advance()
        versions = [(await slow.progress())["version"]]
        while versions[-1] < 60:
            versions.append((await slow.progress())["version"])
        assert (await slow.take())["type"] == "complete"
    assert len(versions) < 30


async def test_revoking_a_credential_or_changing_its_rights_ends_its_streams_only(sample):
    async with (
        sample.socket("north-2") as changed,
        sample.socket("south") as untouched,
        sample.stream(PROGRESS) as revoked,
    ):
        for socket in (changed, untouched):
            await socket.start(PROGRESS)
            await socket.progress()
        del sample.world.users["north"]
        sample.world.users["north-2"] = User("2", "less")
        assert b"UNAUTHENTICATED" in await revoked.aread()
        assert await changed.error_code() == "UNAUTHENTICATED"
        sample.world.advance()
        assert await untouched.progress() == {"version": 1}


async def test_a_stream_ends_at_expiry_even_during_an_outage(sample):
    async with sample.socket() as socket:
        expiry = datetime.now(UTC) + timedelta(seconds=3)
        sample.world.users["north"] = User("1", "north", expiry)
        await socket.start(PROGRESS)
        await socket.progress()
        sample.world.lookup_failure = "outage"
        assert await socket.closed_with() == 4403
        assert datetime.now(UTC) >= expiry - timedelta(seconds=0.01)


async def test_the_credential_check_outlives_an_outage_and_is_shared(sample):
    async with sample.socket() as socket:
        for id in range(20):
            await socket.start(PROGRESS, id=str(id))
            await socket.progress()
        sample.world.lookup_failure = "outage"
        sample.world.calls.clear()
        await eventually(lambda: sample.world.calls["authenticate"] >= 2)
        sample.world.lookup_failure = None
        del sample.world.users["north"]
        assert {await socket.error_code() for _ in range(20)} == {"UNAUTHENTICATED"}
        assert sample.world.calls["authenticate"] < 20
