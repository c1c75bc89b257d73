"""No select-all takes a delivery note whose confirmation was rejected."""

from tests.deliveries.confirmation_files import HEADER, send_file
from tests.deliveries.confirming import confirm, rejection, send, shipped
from tests.deliveries.noting import billed, delivered
from tests.documents.steps import BILLING, void
from tests.invoicing.steps import bill, made, previewed, totals
from tests.support.builders import orders


async def unsigned(api):
    notes = (await api.call("documents", "nodes { number hasUnsignedRest }", kind="DeliveryNote")).nodes
    return sorted(int(each.number[-1]) for each in notes if each.hasUnsignedRest)


async def test_it_waits_until_it_is_confirmed_or_picked(api):
    first, second, third, seen = await delivered(api, *orders(4))

    await previewed(api, conversion=BILLING, confirmations=[shipped("P", seen.number, TAE=1)])
    await rejection(api, shipped("P", first.number, TEA=7, TAE=1), conversion=BILLING)
    await send(
        api, shipped("P", second.number, TEA=-7), shipped("P", third.number, TEA=0), conversion=BILLING
    )

    assert await unsigned(api) == [1, 2, 3]
    assert [each.sourceNumber for each in await billed(api)] == [seen.number]

    await bill(api, first, 7, conversion=BILLING)
    assert await unsigned(api) == [1, 2, 3]  # nobody has picked its rest
    await api.convert([first], conversion=BILLING)
    await confirm(api, shipped("P", second.number), conversion=BILLING)
    assert await totals(api) == [20, 14, 6, 20]

    await void(api, *await made(api))
    assert await unsigned(api) == [3]


async def test_a_faulty_row_of_a_file_counts_unless_it_is_a_dry_run(api, site):
    (note,) = await delivered(api, *orders(1))
    depot = await site.user(api, "SUBMITTER")
    content = f"{HEADER}{note.number},P,TEA,7\n{note.number},P,JAM,two\n"

    await send_file(depot, content, ("dryRun", "true"), conversion=BILLING, status=422)
    assert await unsigned(api) == []
    await send_file(depot, content, conversion=BILLING, status=422)

    assert (await unsigned(api), await billed(api)) == ([1], [])
