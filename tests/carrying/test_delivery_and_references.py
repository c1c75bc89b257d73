"""When goods were delivered, by which order and delivery note, and what a merged document says of that."""

import pytest

from tests.carrying.steps import convert_all, define_chain, import_case, of_lines, standing
from tests.invoicing.steps import CREDITING_RETURNS, bill, credit, set_account
from tests.rates.selling import goods, sale, seller
from tests.support.builders import CONSOLIDATE, INVOICING

LEITWEG_ID = "991-03730-19"
KIEL = {"shipToName": "Depot", "shipToCity": "Kiel", "shipToCountry": "DE"}


def orders(*headers):
    return [sale(goods(10), number=f"SO-{n}", account="A", **own) for n, own in enumerate(headers, 1)]


def period(document):
    return document.deliveryStart, document.deliveryDate


def references(document):
    return document.orderNumber, document.despatchNumber


async def test_merged_orders_keep_their_delivery_dates_and_credits_mirror_them(api):
    await seller(api)
    await import_case(api, "merged-deliveries.csv", ("set", "currency=EUR"))

    await convert_all(api, INVOICING, "2026-07-31", consolidate=True)

    (invoice,) = await standing(api)
    assert of_lines(invoice, "deliveryDate") == ["2026-06-03", "2026-07-20"]
    assert (period(invoice), invoice.orderNumber) == (("2026-06-03", "2026-07-20"), None)
    await credit(api, invoice, 0.5, 0.5)
    await credit(api, invoice, 0.5)
    both, first = await standing(api, "CreditNote")
    assert (period(both), of_lines(both, "deliveryDate")) == (period(invoice), ["2026-06-03", "2026-07-20"])
    assert (period(first), first.orderNumber) == ((None, "2026-06-03"), "M1")


async def test_an_order_without_a_delivery_date_is_delivered_on_its_invoices_day(api):
    await api.save(*orders({}, {"deliveryDate": "2026-03-05"}), sale(goods(1), number="SO-3"))

    await convert_all(api, INVOICING, "2026-03-31", consolidate=True)

    merged, alone = await standing(api)
    assert of_lines(merged, "deliveryDate") == ["2026-03-31", "2026-03-05"]
    assert (period(merged), period(alone)) == (("2026-03-05", "2026-03-31"), (None, "2026-03-31"))
    assert (of_lines(alone, "deliveryDate"), references(alone)) == (["2026-03-31"], ("SO-3", None))


@pytest.mark.parametrize(
    ("wanted", "delivered"),
    [(None, "2026-03-10"), ("2026-03-05", "2026-03-10"), ("2026-03-12", "2026-03-12")],
)
async def test_a_chain_carries_the_order_the_delivery_note_and_its_day(api, wanted, delivered):
    await define_chain(api, "PickList", "DeliveryNote", "Receipt")
    await api.save(*orders({"deliveryDate": wanted, "customerOrderNumber": "PO-7", **KIEL}))

    for step, day in (("salesorder", 3), ("picklist", 10), ("deliverynote", 20), ("receipt", 25)):
        await convert_all(api, step, f"2026-03-{day:02}")
    await credit(api, *await standing(api))

    (note,), (invoice,), (credited,) = [
        await standing(api, k) for k in ("DeliveryNote", "Invoice", "CreditNote")
    ]
    assert (note.deliveryDate, references(note)) == (delivered, ("SO-1", None))
    for each in (invoice, credited):
        assert (period(each), references(each)) == ((None, delivered), ("SO-1", "DN-000001"))
        assert (each.customerOrderNumber, each.shipToCity) == ("PO-7", "Kiel")


async def test_an_invoice_of_several_deliveries_names_each_on_its_lines(api):
    await define_chain(api, "DeliveryNote")
    (saved,) = await api.save(sale(goods(10, quantity=2), account="A"))
    for day in ("2026-03-10", "2026-03-17"):
        await bill(api, saved, 1, conversion="salesorder", options={"documentDate": day})

    await convert_all(api, "deliverynote", consolidate=True)

    (invoice,) = await standing(api)
    assert (period(invoice), references(invoice)) == (("2026-03-10", "2026-03-17"), ("SO-1", None))
    assert of_lines(invoice, "despatchNumber") == ["DN-000001", "DN-000002"]
    assert of_lines(invoice, "orderNumber") == ["SO-1", "SO-1"]


async def test_a_part_of_a_merged_delivery_note_states_what_is_true_of_its_own_lines(api):
    await define_chain(api, "DeliveryNote")
    await api.save(*orders({"customerOrderNumber": "PO-1"}, {"deliveryDate": "2026-03-12"}))
    await convert_all(api, "salesorder", "2026-03-10", consolidate=True)
    (note,) = await standing(api, "DeliveryNote")

    for quantities in ((0.5, 0.5), (0.5, 0), (0, 0.5)):
        await bill(api, note, *quantities, conversion="deliverynote")

    assert [(*period(each), *references(each), each.customerOrderNumber) for each in await standing(api)] == [
        ("2026-03-10", "2026-03-12", None, "DN-000001", None),
        (None, "2026-03-10", "SO-1", "DN-000001", "PO-1"),
        (None, "2026-03-12", "SO-2", "DN-000001", None),
    ]


async def test_a_saved_delivery_note_is_not_named_as_an_order(api):
    await define_chain(api, "DeliveryNote")
    stated = {"deliveryDate": "2026-02-27"}
    await api.save(*(each | {"kind": "DeliveryNote"} for each in orders({}, stated)))

    await convert_all(api, "deliverynote", consolidate=True)
    (invoice,) = await standing(api)
    await credit(api, invoice, 1)

    assert of_lines(invoice, "deliveryDate") == ["2026-03-02", "2026-02-27"]
    assert [references(each) for each in await standing(api, "CreditNote")] == [(None, "SO-1")]


async def test_a_credit_note_has_its_saved_invoices_day_and_a_returns_has_none(api):
    invoice, returned = await api.save(
        sale(goods(10), number="X-1", kind="Invoice"), sale(goods(10), kind="SalesReturn")
    )

    await credit(api, invoice)
    await api.convert([returned], conversion=CREDITING_RETURNS)

    credits = await standing(api, "CreditNote")
    assert [(each.deliveryDate, each.orderNumber) for each in credits] == [("2026-03-02", None), (None, None)]


@pytest.mark.parametrize(
    ("account", "given", "stated"),
    [
        (LEITWEG_ID, {"buyerReference": "PO-7"}, (LEITWEG_ID, "PO-7")),
        (LEITWEG_ID, {"buyerReference": "Ann", "customerOrderNumber": "PO-7"}, (LEITWEG_ID, "PO-7")),
        (LEITWEG_ID, {"buyerReference": "04011000-1234512345-06"}, ("04011000-1234512345-06", None)),
        (LEITWEG_ID, {}, (LEITWEG_ID, None)),
        ("991-03730-18", {"buyerReference": "PO-7"}, ("PO-7", None)),
    ],
)
async def test_an_orders_reference_does_not_displace_a_leitweg_id(api, account, given, stated):
    await set_account(api, buyerReference=account)

    await api.convert(await api.save(*orders(given)))

    assert [(each.buyerReference, each.customerOrderNumber) for each in await standing(api)] == [stated]


async def test_merged_lines_keep_the_buyers_own_order_numbers(api):
    await set_account(api, buyerReference=LEITWEG_ID)
    saved = await api.save(*orders({"buyerReference": "PO-1"}, {"customerOrderNumber": "PO-2"}, {}))

    await api.convert(saved, options=CONSOLIDATE)

    (invoice,) = await standing(api)
    assert (invoice.buyerReference, invoice.customerOrderNumber) == (LEITWEG_ID, None)
    assert of_lines(invoice, "customerOrderNumber") == ["PO-1", "PO-2", None]


async def test_invoices_merge_by_destination_and_tax_country(api):
    await seller(api, taxesAtDestination=False)
    home = {"accountCountry": "DE"}
    others = {}, KIEL, {"shipToCountry": "AT"}, {"shipToCountry": "AT", "taxCountry": "AT"}

    await api.convert(await api.save(*orders(*(home | each for each in others))), options=CONSOLIDATE)

    made = [(of_lines(each, "orderNumber"), each.shipToCountry) for each in await standing(api)]
    assert made == [(["SO-1", "SO-2"], "DE"), ([None], "AT"), ([None], "AT")]


@pytest.mark.parametrize(
    ("second", "stated"),
    [
        ({}, ("Depot", "Kiel", "DE", "eBay", True)),
        ({"shipToCity": "Ulm", "marketplace": None, "needsShipping": None}, (None, None, "DE", None, None)),
    ],
)
async def test_a_merged_head_states_only_what_all_its_orders_do(api, second, stated):
    first = KIEL | {"marketplace": "eBay", "needsShipping": True}

    await api.convert(await api.save(*orders(first | second, first)), options=CONSOLIDATE)

    (made,) = await standing(api)
    assert (
        made.shipToName,
        made.shipToCity,
        made.shipToCountry,
        made.marketplace,
        made.needsShipping,
    ) == stated


async def test_a_delivery_note_goes_to_one_address(api):
    await define_chain(api, "DeliveryNote")
    to_the_buyer = {"accountCity": "Bonn"}, {"accountCity": "Jena"}
    given = KIEL, KIEL | {"shipToCity": "Ulm"}, KIEL | {"shipToCity": " KIEL"}, *to_the_buyer
    await api.save(*orders(*given))

    await convert_all(api, "salesorder", consolidate=True)

    assert [len(each.lines.nodes) for each in await standing(api, "DeliveryNote")] == [2, 1, 1, 1]
