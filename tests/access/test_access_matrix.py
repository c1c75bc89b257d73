"""Every field and route, against every kind of caller who must be kept out."""

import pytest
from graphql import is_introspection_type, is_object_type
from websockets import ConnectionClosed

from graph.app import create_app
from graph.transport.settings import TransportSettings
from tests.access.asking import refusals, send, stored_rows
from tests.access.probes import FIELDS, PUBLIC_ROUTES, ROLES, ROOTS, probes, selection_of
from tests.access.world import ALLOWS_ITS_WEBHOOK, make_world
from tests.support.client import Client
from tests.support.repository import SCHEMA

pytestmark = ALLOWS_ITS_WEBHOOK


def paths(routes, prefix=""):
    for route in routes:
        if getattr(route, "routes", None):
            yield from paths(route.routes, prefix + route.path)
        else:
            yield prefix + route.path


async def test_every_field_and_route_has_a_probe(site, api):
    """If this fails, add the new field or route to probes.py."""
    probed = {probe.name for probe in probes(await make_world(api, "any"))}
    routes = set(paths(create_app(site.db, TransportSettings()).routes))
    assert probed == (FIELDS.keys() | routes) - {"/graphql"} - PUBLIC_ROUTES

    opened = {root.name for root in ROOTS}
    for name in FIELDS:
        selection_of(FIELDS[name], "any", opened=(own := set()))
        opened |= own
    types = SCHEMA.type_map.values()
    assert opened == {each.name for each in types if is_object_type(each) and not is_introspection_type(each)}


async def test_each_call_is_forbidden_below_its_role_and_works_at_it(site, api):
    world = await make_world(api, "any")
    # As an earlier version could store it, so that `stockTakenTwice` finds something.
    await site.sql("update conversions set checks_stock = true where key = 'sales.delivery-to-invoice'")
    holders = {role: await site.user(api, role) for role in ROLES}
    for probe in probes(world):
        if lower_roles := ROLES[: ROLES.index(probe.role)]:
            before = await stored_rows(site.db)
            for role in lower_roles:
                assert refusals(await send(holders[role], probe)) == ["FORBIDDEN"], (role, probe)
            assert await stored_rows(site.db) == before, probe

        answer = await send(holders[probe.role], probe)
        assert refusals(answer) == [], (probe, answer)
        value = answer["data"][probe.name]
        assert value, probe  # a probe that finds nothing would prove nothing for an outsider
        assert not isinstance(value, dict) or 0 not in (value.get("totalCount"), value.get("records")), probe


async def test_a_revoked_or_expired_key_is_treated_like_an_unknown_one(site, api):
    world = await make_world(api, "any")
    revoked, expired = [await site.user(api, "ADMIN", expiresAt="2999-01-01T00:00:00Z") for _ in range(2)]
    for client in (revoked, expired):
        assert (await client.call("viewer", "role")).role == "ADMIN"
    await api.do("revokeApiKey", apiKeyId=revoked.key_id)
    await site.sql("update credentials set expires_at = now() where id = $1", int(expired.key_id))
    anonymous = Client(site, "none")
    anonymous.headers = {}
    before = await stored_rows(site.db)

    for probe in {probe.name: probe for probe in probes(world)}.values():
        if probe.name in SCHEMA.subscription_type.fields:
            for client in (revoked, expired, anonymous):
                with pytest.raises(ConnectionClosed) as closed:
                    await send(client, probe)
                assert closed.value.rcvd.code == 4403
            continue
        unknown = await send(Client(site, "bw_unknown"), probe)
        assert refusals(unknown) == ["UNAUTHENTICATED"], probe
        for client in (revoked, expired, anonymous):
            assert await send(client, probe) == unknown, probe
    assert await stored_rows(site.db) == before


async def test_public_routes_tell_nothing_of_any_tenant(site):
    admin = await site.tenant("classified")
    await make_world(admin, "classified", company="classified", branch="classified", work_text="classified")
    for path in PUBLIC_ROUTES:
        response = await site.http.get(path.replace("{path:path}", "index.html"))
        assert response.status_code == 200 and "classified" not in response.text, path


async def test_only_a_browser_without_a_query_gets_graphiql(site, api):
    browser = {"Accept": "text/html,*/*;q=0.8"}
    page = await site.http.get("/graphql", headers=browser)
    assert "GraphiQL" in page.text and "default-src 'none'" in page.headers["content-security-policy"]

    query = {"query": "{ viewer { role } }"}
    for request in ({"method": "GET", "params": query}, {"method": "POST", "json": query}):
        assert (await site.http.request(url="/graphql", headers=browser, **request)).status_code == 401
        assert (
            "ADMIN"
            in (await site.http.request(url="/graphql", headers=browser | api.headers, **request)).text
        )
    assert (await site.http.get("/graphql")).status_code == 401
