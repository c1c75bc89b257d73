"""The delivery dates that confirmations may state, and how long those hold."""

from tests.deliveries.confirming import confirm, rejection, shipped, targets
from tests.deliveries.noting import delivered
from tests.documents.steps import BILLING, DELIVERING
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


async def test_nothing_is_confirmed_before_it_was_ordered(api):
    (note,) = await delivered(api, order("SO-1"), **ON_MARCH_3)
    await api.save(order("SO-2"))

    shipping = await rejection(api, shipped("S", "SO-2", date="2026-03-01"), conversion=DELIVERING)
    signing = await rejection(api, shipped("P", note.number, date="2026-03-01"), conversion=BILLING)
    await confirm(api, shipped("P", note.number, date="2026-03-02"), conversion=BILLING)

    assert {(each.code, each.path[-1]) for each in (shipping, signing)} == {("DATED_BEFORE_SOURCE", "date")}
    assert signing.message == "The confirmation is dated 2026-03-01, before SO-1 of 2026-03-02."
    assert [each.deliveryDate for each in await targets(api)] == ["2026-03-02"]


async def test_without_a_date_it_was_delivered_by_the_day_of_its_target(api):
    await api.stocked(order("SO-1", deliveryDate="2026-03-20"))

    await confirm(api, shipped("S-1", TEA=4), conversion=DELIVERING, **ON_MARCH_3)
    await confirm(api, shipped("S-2"), **ON_MARCH_3)

    both = await targets(api, "DeliveryNote") + await targets(api)
    assert [each.deliveryDate for each in both] == ["2026-03-03"] * 2
