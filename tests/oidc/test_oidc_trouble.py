"""A token that expires, an issuer that is away, and a token that has no room for its groups."""

import asyncio
import time

import pytest
from websockets.exceptions import ConnectionClosedError

from tests.oidc.steps import status
from tests.support.site import eventually

BY_GROUPS = {"oidc_role_claim": "groups", "oidc_roles": "billing=OPERATOR", "oidc_default_scopes": "*"}


async def close_code(client):
    """Of a socket with one subscription, which must not get an error first."""
    with pytest.raises(ConnectionClosedError) as closed:
        async with client.subscribe("batchesChanged", "id") as stream:
            await anext(stream)
    return closed.value.rcvd.code


async def test_expiry_closes_a_socket_with_4403_and_ends_an_http_stream_with_an_error(site, bearer):
    await status(bearer())
    client = bearer(exp=time.time() + 4)
    query = {"query": "subscription { batchesChanged { id } }"}
    over_http = site.http.post(
        "/graphql", json=query, headers=client.headers | {"accept": "text/event-stream"}
    )
    code, response = await asyncio.gather(close_code(client), over_http)
    assert (code, response.status_code) == (4403, 200)
    assert "UNAUTHENTICATED" in response.text


@pytest.mark.parametrize("oidc_settings", [{"oidc_refetch_seconds": 0.001}])
async def test_a_token_that_cannot_be_checked_is_not_refused(site, api, issuer, bearer):
    issuer.is_up = False
    response = await site.http.post("/graphql", json={"query": "{ __typename }"}, headers=bearer().headers)
    assert (response.status_code, response.headers["retry-after"]) == (503, "5")
    assert response.json()["errors"][0]["extensions"]["code"] == "UNAVAILABLE"
    assert (await close_code(bearer()), await status(api)) == (1013, 200)

    async def is_admitted():
        return await status(bearer()) == 200

    issuer.is_up = True
    await eventually(is_admitted)
    issuer.published, issuer.is_up = ["RS256", "ES256"], False
    await asyncio.sleep(0.002)
    assert (await status(bearer("ES256")), await status(bearer())) == (503, 200)


@pytest.mark.parametrize("oidc_settings", [BY_GROUPS])
async def test_a_token_without_room_for_its_rights_is_refused_and_changes_none(api, bearer):
    async def stored_rights():
        return (await api.call("oidcUsers", "nodes { role scopes { company } }")).nodes

    member = {"groups": ["billing"], "batchwright_scopes": "ACME"}
    assert await status(bearer(**member)) == 200
    for overflow in (
        {"groups": None, "_claim_names": {"groups": "src1"}},
        {"groups": None, "hasgroups": True},
        {"batchwright_scopes": None, "_claim_names": {"batchwright_scopes": "src1"}},
    ):
        assert await status(bearer(**member | overflow)) == 401
        assert await stored_rights() == [{"role": "OPERATOR", "scopes": [{"company": "ACME"}]}]

    assert await status(bearer(**member, _claim_names={"address": "src1"})) == 200
    assert await status(bearer(groups=None, _claim_names=["malformed"])) == 401
    assert await stored_rights() == [{"role": "VIEWER", "scopes": []}]
