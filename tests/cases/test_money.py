from tests.documents.steps import void
from tests.support.builders import CONSOLIDATE, line, order, pick


def nets(documents):
    return [document["netAmount"] for document in documents if document.status != "VOID"]


async def test_instalments_add_up_to_the_whole_also_after_a_void(api):
    (source,) = await api.stocked(order("SO-1", line(3, price="0.335")))
    one = [pick(source.lines.nodes[0], 1)]
    for _ in range(3):
        await api.convert(lines=one)
    invoices = await api.documents()
    assert nets(invoices) == ["0.34", "0.33", "0.34"]

    await void(api, invoices[1])
    await api.convert(lines=one)
    assert nets(await api.documents()) == ["0.34", "0.34", "0.33"]

    await void(api, invoices[0], invoices[2])
    await api.convert([source])
    assert nets(await api.documents()) == ["0.33", "0.68"]


async def test_each_instalment_has_the_price_of_its_moment(api):
    (source,) = await api.stocked(order("SO-1", line(2, price="0.335")))
    await api.convert(lines=[pick(source.lines.nodes[0], 1)])

    await api.save(order("SO-1", line(2, price="10.005")))
    await api.convert([source])

    assert nets(await api.documents()) == ["0.34", "10.00"]


async def test_money_is_rounded_half_away_from_zero_to_the_currencys_minor_unit(api):
    cases = [
        (3, "33.5", "JPY", "101"),
        (1, "1.2345", "KWD", "1.235"),
        (1, "10.55", "HUF", "10.55"),
        (1, "0.00005", "CLF", "0.0001"),
        (1, "2.665", "EUR", "2.67"),
        (1, "-2.665", "EUR", "-2.67"),
        (1, "-0.004", "EUR", "0.00"),
        ("999999999999.999999", "999999999999.999999", "USD", "999999999999999998000000.00"),
    ]
    saved = await api.save(
        *(
            order(f"SO-{n}", line(quantity, price=price, stocked=False), currency=currency)
            for n, (quantity, price, currency, _) in enumerate(cases)
        )
    )

    await api.convert(saved)

    assert nets(saved) == [net for *_, net in cases]
    assert nets(await api.documents()) == [net for *_, net in cases if not net.startswith("-")]


async def test_tax_is_rounded_once_for_each_rate(api):
    small = [line(1, price="0.05", taxPercent=rate) for rate in ("10", "10.0", "10.00")]
    mixed = [line(1, price=600, taxPercent="15"), line(1, price=-670)]
    two_rates = [line(1, price="0.05", taxPercent="10"), line(1, price="0.10", taxPercent="5")]
    saved = await api.stocked(order("SO-1", *small), order("SO-2", *mixed), order("SO-3", *two_rates))

    await api.convert(saved)

    invoices = await api.documents()
    for documents in (saved, invoices):
        assert [(d["netAmount"], d["taxAmount"], d["totalAmount"]) for d in documents] == [
            ("0.15", "0.02", "0.17"),
            ("-70.00", "90.00", "20.00"),
            ("0.15", "0.02", "0.17"),
        ]
    rates = await api.call("document", "taxByRate { percent netAmount taxAmount }", id=invoices[1].id)
    assert [list(rate.values()) for rate in rates.taxByRate] == [
        ["0", "-670.00", "0.00"],
        ["15", "600.00", "90.00"],
    ]


async def test_a_consolidated_invoice_keeps_each_lines_discount(api):
    given = [order(f"SO-{p}", line(1, price=p, discountPercent="10"), account="A") for p in (100, 200)]

    await api.convert(await api.stocked(*given), options=CONSOLIDATE)

    assert nets(await api.documents()) == ["270.00"]
