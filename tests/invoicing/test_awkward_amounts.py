"""Cases in which a law is easily broken."""

from tests.documents.steps import BILLING, DELIVERING, void
from tests.invoicing.steps import allowance, bill, charge, credit, decimals, invoiced, made, previewed, totals
from tests.laws.trade import define_chain_beside_invoicing
from tests.support.builders import CONSOLIDATE, codes, line, order


async def test_gross_amounts_that_cancel_out_keep_their_own_nets(api):
    lines = line(1, price=120, taxPercent="20"), line(1, "VOUCHER", -120, taxPercent="20")

    (invoice,) = await invoiced(api, order("SO-1", *lines, pricesIncludeTax=True))

    assert [each.netAmount for each in invoice.lines.nodes] == [100, -100]


async def test_a_rate_is_one_rate_whether_or_not_a_line_names_its_category(api):
    lines = [
        line(1, price=200, taxPercent="20"),
        line(1, "OFF", -100, taxPercent="20", taxCategory="STANDARD"),
        line(1, price=100, taxPercent="5"),
    ]

    (invoice,) = await invoiced(api, order("SO-1", *lines, adjustments=[allowance("50")]))

    assert [row.taxAmount for row in invoice.taxByRate] == decimals("3.75", "15")


async def test_a_consolidating_preview_keeps_the_agreed_tax_of_a_part_that_stays_alone(api):
    given = order("SO-1", line(2, price="9.99", taxPercent="20"), account="A", pricesIncludeTax=True)
    (saved,) = await api.stocked(given)
    await bill(api, saved, 1)

    preview = await previewed(api, [saved], options=CONSOLIDATE)
    await api.convert([saved], options=CONSOLIDATE)

    assert [preview.value[0].amount, (await made(api))[1].netAmount] == decimals("8.32", "8.32")


async def test_a_merged_orders_charge_is_credited_with_the_last_of_its_own_lines(api):
    shipped = [order(f"SO-{n}", account="A", adjustments=[charge("5")]) for n in (1, 2)]
    saved = await api.stocked(*shipped)
    await api.convert(saved, options=CONSOLIDATE)
    (merged,) = await made(api)

    for quantities in ((10, 0), (0, 10)):
        await credit(api, merged, *quantities, rebill=True)
        await api.convert(allMatching={})

    assert (await totals(api), await totals(api, "CreditNote")) == ([50, 25, 25], [25, 25])


async def test_an_allowance_is_credited_with_the_delivery_that_carried_it(api):
    await define_chain_beside_invoicing(api)
    (saved,) = await api.stocked(order("SO-1", account="A", adjustments=[allowance("4", billing="FIRST")]))
    for _ in range(2):
        await bill(api, saved, 5, conversion=DELIVERING)
    await api.convert(conversion=BILLING, allMatching={}, options=CONSOLIDATE)

    await credit(api, (await made(api))[0], 0, 5, rebill=True)
    await api.convert(conversion=BILLING, allMatching={})

    assert (await totals(api), await totals(api, "CreditNote")) == ([16, 10], [10])


async def test_a_rebilling_credit_stands_once_its_delivery_note_is_void(api):
    await define_chain_beside_invoicing(api)
    await api.convert(await api.stocked(order("SO-1")), conversion=DELIVERING)
    await api.convert(conversion=BILLING, allMatching={})
    await credit(api, (await made(api))[0], rebill=True)
    assert (await void(api, *await made(api, "DeliveryNote"))).errors == []

    assert codes((await void(api, *await made(api, "CreditNote"))).errors) == ["DOCUMENT_LOCKED"]


async def test_no_more_is_credited_than_was_invoiced(api):
    (invoice,) = await invoiced(api, order("SO-1", line(3, price=300), line(3, "OFF", -100)))

    batch = await credit(api, invoice, 3, 1)

    assert ([each.reason for each in batch.problems], await made(api, "CreditNote")) == (
        ["NEGATIVE_TOTAL"],
        [],
    )
