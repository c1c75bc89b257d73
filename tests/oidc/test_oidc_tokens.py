"""Which tokens are taken, and with which rights."""

import asyncio
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from domain.foundation.access import issuer_keys
from tests.documents.steps import refusal
from tests.oidc.steps import status
from tests.schedules.steps import save_schedule, tick
from tests.support.builders import INVOICING, order
from tests.support.site import eventually

VIEWER = "user { name } role scopes { company branch } defaultCompany defaultBranch"


async def test_claims_give_the_tenant_role_scope_and_defaults(api, bearer):
    await api.stocked(order("SO-N"), order("SO-S", branch="SOUTH"))
    clerk = bearer(
        name="Night shift",
        batchwright_role=["VIEWER", "OPERATOR", "unrelated"],
        batchwright_scopes=["ACME/NORTH", "OTHER"],
        batchwright_conversions=[INVOICING],
        batchwright_company="ACME",
        batchwright_branch="NORTH",
    )
    assert await clerk.call("viewer", VIEWER) == {
        "user": {"name": "Night shift"},
        "role": "OPERATOR",
        "scopes": [{"company": "ACME", "branch": "NORTH"}, {"company": "OTHER", "branch": None}],
        "defaultCompany": "ACME",
        "defaultBranch": "NORTH",
    }
    (visible,) = await clerk.documents("SalesOrder")
    assert (visible.number, (await clerk.convert([visible])).status) == ("SO-N", "COMPLETED")
    assert [each.key for each in await clerk.call("conversions", "key")] == [INVOICING]

    unstated = bearer(batchwright_scopes=None, batchwright_conversions=None)
    assert (await unstated.documents("SalesOrder"), await unstated.call("conversions", "key")) == ([], [])


async def test_a_token_that_is_wrong_in_any_way_is_refused(bearer):
    assert await status(bearer()) == 200
    wrong_claims = {
        "iss": [None, "https://issuer.example"],
        "aud": [None, "another"],
        "exp": [None, time.time() - 1, 1e30, "soon"],
        "nbf": [time.time() + 600],
        "sub": [None, "", "a\0b"],
        "batchwright_tenant": [None, "unknown", ["main"], "a\0b"],
        "batchwright_role": [None, "admin", 3, [["ADMIN"]]],
        "batchwright_scopes": ["", "ACME/", "/NORTH", True, [None], {"*": 1}, "a\0b"],
        "batchwright_conversions": ["", 0],
        "batchwright_company": [1],
    }
    for name, values in wrong_claims.items():
        for value in values:
            assert await status(bearer(**{name: value})) == 401, (name, value)
    for signing in (["none"], ["HS256"], ["ES256"], ["RS256", rsa.generate_private_key(65_537, 2_048)]):
        assert await status(bearer(*signing)) == 401, signing


@pytest.mark.parametrize(
    "oidc_settings",
    [
        {
            "oidc_tenant": "main",
            "oidc_role_claim": "realm.groups",
            "oidc_roles": "billing clerks=OPERATOR, auditors=VIEWER",
            "oidc_scopes_claim": "https://app.example/places",
            "oidc_default_scopes": "ACME",
        }
    ],
)
async def test_settings_map_an_issuers_own_claims(bearer):
    clerk = bearer(batchwright_tenant="ignored", realm={"groups": ["billing clerks", "ADMIN"]})
    viewer = await clerk.call("viewer", VIEWER)
    assert (viewer.role, viewer.scopes) == ("OPERATOR", [{"company": "ACME", "branch": None}])
    auditor = bearer(realm={"groups": "auditors"}, **{"https://app.example/places": "*"})
    assert await auditor.call("viewer", "role scopes { company }") == {"role": "VIEWER", "scopes": None}
    assert await status(bearer()) == 401


@pytest.mark.parametrize("oidc_settings", [{"oidc_refetch_seconds": 300}])
async def test_unknown_keys_do_not_flood_the_issuer(issuer, bearer):
    assert await asyncio.gather(*(status(bearer()) for _ in range(10))) == [200] * 10
    assert [await status(bearer("ES256")) for _ in range(10)] == [401] * 10
    assert issuer.fetches == 1


@pytest.mark.parametrize("oidc_settings", [{"oidc_refetch_seconds": 0.001}])
async def test_keys_rotate_and_outlast_an_outage_of_the_issuer(issuer, bearer, monkeypatch):
    assert await status(bearer()) == 200
    issuer.published = ["RS256", "ES256"]
    assert await status(bearer("ES256")) == 200

    monkeypatch.setattr(issuer_keys, "FRESH_SECONDS", 0)
    issuer.published, issuer.is_up = ["ES256"], False
    assert await status(bearer()) == 200
    issuer.is_up = True

    async def is_withdrawn():
        return await status(bearer()) == 401

    await eventually(is_withdrawn)
    assert await status(bearer("ES256")) == 200


async def test_schedules_run_with_the_newest_rights_until_an_admin_blocks_the_user(site, api, bearer):
    async def runs():
        return await tick(api) is None

    def row_version():
        return site.sql("select xmin::text from credentials where secret_hash is null")

    old = bearer()
    await save_schedule(old)
    before = await row_version()
    assert (await status(old), await row_version(), await runs()) == (200, before, True)

    for lesser, answer in (("VIEWER", 200), (None, 401)):
        assert await status(bearer(batchwright_role=lesser)) == answer
        assert (await status(old), await runs()) == (200, False)  # the older token restores nothing
        assert (await status(bearer()), await runs()) == (200, True)

    (user,) = (await api.call("oidcUsers", "nodes { id subject }")).nodes
    assert user.subject == "user-1"
    for client, code in ((old, "FORBIDDEN"), (await site.tenant("other"), "NOT_FOUND")):
        assert (await refusal(client, "setOidcUserBlocked", oidcUserId=user.id, blocked=True)).code == code
    for blocked, answer in ((True, 401), (False, 200)):
        await api.do("setOidcUserBlocked", oidcUserId=user.id, blocked=blocked)
        assert (await status(bearer(batchwright_role="ADMIN")), await runs()) == (answer, not blocked)
