"""The delivery dates that confirmations may state, and how long those hold."""

from tests.deliveries.confirming import confirm, shipped, targets
from tests.deliveries.noting import delivered
from tests.documents.steps import BILLING
from tests.invoicing.steps import bill, credit, made
from tests.support.builders import line, order

ON_MARCH_3 = {"options": {"documentDate": "2026-03-03"}}


async def test_a_rebilled_quantity_keeps_the_day_that_was_signed_for(api):
    (note,) = await delivered(api, order("SO-1"), **ON_MARCH_3)
    await confirm(api, shipped("POD-1", note.number, TEA=7, date="2026-03-05"), conversion=BILLING)
    await confirm(api, shipped("POD-2", note.number, TEA=2, date="2026-03-09"), conversion=BILLING)

    for position in (0, 2):  # the first invoice, and then the one that replaces it
        await credit(api, (await made(api))[position], rebill=True)
        await bill(api, note, 7, conversion=BILLING)
    await api.convert([note], conversion=BILLING)  # nobody has signed for this one

    assert [each.deliveryDate[-2:] for each in await targets(api)] == ["05", "09", "05", "05", "03"]


async def test_only_the_rebilled_line_has_the_signed_day(api):
    await api.stock(JAM=10)
    (note,) = await delivered(api, order("SO-1", line(), line(item="JAM")), **ON_MARCH_3)
    await confirm(api, shipped("POD-1", note.number, TEA=10, date="2026-03-05"), conversion=BILLING)

    await credit(api, *await made(api), rebill=True)
    await api.convert([note], conversion=BILLING)

    _, again = await targets(api)
    assert [each.deliveryDate for each in again.lines.nodes] == ["2026-03-05", "2026-03-03"]
