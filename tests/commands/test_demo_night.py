import asyncio

from cli.demo import depot
from domain.foundation.access.api_keys import authenticate

NOTES = """nodes { hasUnsignedRest attributes
    quantities(conversion: "sales.delivery-to-invoice") { pending dropped convertedHere } }"""


async def test_the_demos_night_delivers_invoices_and_leaves_notes_to_sign(site, api):
    site.start_worker()
    caller = await authenticate(site.db, api.key)
    for _ in range(2):
        await depot.run_night(site.db, caller, asyncio.Event())

    batches = (await api.call("batches", "nodes { label status }")).nodes
    assert [each.status for each in batches] == ["COMPLETED"] * 3
    notes = (await api.call("documents", NOTES, kind="DeliveryNote")).nodes
    signing = [each for each in notes if each.attributes["route"] == "Valley"]
    assert len(signing) < len(notes) == 18
    assert all(each.quantities.pending == 0 for each in notes if each not in signing)
    signed = [each for each in signing if each.quantities.convertedHere]
    assert len(signed) < len(signing)
    assert sorted((int(x.quantities.dropped), x.quantities.pending, x.hasUnsignedRest) for x in signed) == [
        (0, 2, True),
        (2, 0, False),
        (2, 0, False),
    ]
