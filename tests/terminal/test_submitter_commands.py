"""A depot's key in the terminal."""

from tests.deliveries.night_steps import billed
from tests.support.builders import order


async def test_a_submitter_converts_what_is_due(api, site, terminal):
    await api.stocked(order("DUE", deliveryDate="2026-03-03"), order("LATER", deliveryDate="2099-01-01"))
    depot = await site.user(api, "SUBMITTER")
    site.start_worker()

    await terminal.run(
        "submit", "--where", "deliveryDate<=today+1", "--where", "prepaid=false", api_key=depot.key
    )

    assert await billed(api) == ["DUE"]
