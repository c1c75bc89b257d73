"""A payment on an order is stated once, on the parts that use it up."""

import pytest

from tests.carrying.steps import convert_all, define_chain, standing, void
from tests.conversions.test_two_routes import switch_to_deliveries
from tests.documents.steps import elsewhere, refusal
from tests.invoicing.steps import bill, credit
from tests.rates.selling import goods, sale, seller
from tests.support.builders import CONSOLIDATE


def paid(amount, quantity=3, **fields):
    """Each unit comes to 119.00."""
    return sale(goods(100, quantity=quantity, taxPercent="19"), paidAmount=amount, **fields)


async def asked(api, kind="Invoice"):
    """What is paid and what is due, of each that stands."""
    return [(each.paidAmount, each.dueAmount) for each in await standing(api, kind)]


async def test_an_invoice_asks_for_what_is_not_paid(api):
    await api.convert(await api.save(paid("50", 1)))

    (invoice,) = await standing(api)
    assert (invoice["paidAmount"], invoice["dueAmount"], invoice.prepaid) == ("50.00", "69.00", False)
    assert await asked(api, "SalesOrder") == [(50, 69)]


async def test_parts_use_up_a_payment_in_order_and_a_void_frees_its_share(api):
    (saved,) = await api.save(paid("150"))
    for _ in range(3):
        await bill(api, saved, 1)
    invoices = await standing(api)
    assert await asked(api) == [(119, 0), (31, 88), (0, 119)]
    assert [each.prepaid for each in invoices] == [True, False, False]

    await void(api, invoices[1])
    await api.convert([saved])

    assert await asked(api) == [(119, 0), (0, 119), (31, 88)]


async def test_prepaid_means_all_of_it(api):
    (saved,) = await api.save(paid("50", prepaid=True))

    await bill(api, saved, 1)
    await api.convert([saved])

    assert await asked(api) == [(119, 0), (238, 0)]


@pytest.mark.parametrize(("amount", "later"), [("119", (0, 119)), ("150", (31, 88)), ("357", (119, 0))])
async def test_a_later_payment_goes_first_to_what_is_already_billed(api, amount, later):
    (saved,) = await api.save(paid("50"))
    await bill(api, saved, 1)

    await api.save(paid(amount))
    await bill(api, saved, 1)
    await bill(api, saved, 1)

    assert await asked(api) == [(50, 69), later, (119, 0) if amount == "357" else (0, 119)]


async def test_what_another_system_has_billed_comes_first(api):
    given = sale(goods(100, quantity=3, convertedElsewhere=elsewhere(1)), paidAmount="150")

    await api.convert(await api.save(given))

    assert await asked(api) == [(50, 150)]


async def test_a_plain_credit_leaves_the_payment_with_its_invoice(api):
    (saved,) = await api.save(paid("50"))
    await bill(api, saved, 1)

    await credit(api, *await standing(api))
    await api.convert([saved])

    assert (await asked(api), await asked(api, "CreditNote")) == ([(50, 69), (0, 238)], [(0, 119)])


async def test_a_credit_that_rebills_lowers_what_is_due_and_then_returns_the_payment(api):
    (saved,) = await api.save(paid("150"))
    await api.convert([saved])
    (invoice,) = await standing(api)

    for _ in range(3):
        await credit(api, invoice, 1, rebill=True)
    await api.convert([saved])

    assert await asked(api, "CreditNote") == [(0, 119), (31, 88), (119, 0)]
    assert await asked(api) == [(150, 207), (150, 207)]


async def test_a_prepaid_invoice_that_is_corrected_owes_the_buyer_nothing(api):
    (saved,) = await api.save(paid(None, 1, prepaid=True))
    await api.convert([saved])

    await credit(api, *await standing(api), rebill=True)
    await api.convert([saved])

    assert (await asked(api), await asked(api, "CreditNote")) == ([(119, 0)] * 2, [(119, 0)])


async def test_a_credit_stands_once_another_invoice_has_the_payment_that_it_returned(api):
    (saved,) = await api.save(sale(goods(100), goods(100, "PAN"), paidAmount="50"))
    await bill(api, saved, 1)
    await credit(api, *await standing(api), rebill=True)
    await bill(api, saved, 0, 1)

    (note,) = await standing(api, "CreditNote")

    assert await asked(api) == [(50, 50), (50, 50)]
    assert (await refusal(api, "voidDocuments", documentIds=[note.id])).code == "DOCUMENT_LOCKED"


async def test_delivery_notes_pass_on_their_shares_although_tax_is_added_later(api):
    await define_chain(api, "DeliveryNote")
    (saved,) = await api.save(sale(goods(100, quantity=2), account="A", paidAmount="219"))
    for _ in range(2):
        await bill(api, saved, 1, conversion="salesorder")
    await seller(api)

    await convert_all(api, "deliverynote", consolidate=True)

    assert await asked(api) == [(100, 19), (119, 0)]


async def deliver_singly(api, saved, count):
    for _ in range(count):
        await bill(api, saved, 1, conversion="salesorder")


@pytest.mark.parametrize(
    ("first", "later", "invoices"),
    [
        (None, {"prepaid": True}, [(119, 0)] * 3),
        ("50", {"prepaid": True}, [(119, 0)] * 3),
        (None, {"paidAmount": "150"}, [(119, 0), (31, 88), (0, 119)]),
        ("50", {"paidAmount": "300"}, [(119, 0), (119, 0), (62, 57)]),
    ],
)
async def test_a_payment_after_the_delivery_notes_reaches_their_invoices(api, first, later, invoices):
    await define_chain(api, "DeliveryNote")
    (saved,) = await api.save(paid(first))
    await deliver_singly(api, saved, 2)

    await api.save(paid(first) | later)
    await deliver_singly(api, saved, 1)
    for note in reversed(await standing(api, "DeliveryNote")):
        await api.convert([note], conversion="deliverynote")

    assert await asked(api) == invoices[::-1]


async def test_a_late_payment_passes_along_any_chain_and_counts_once_in_parts(api):
    await define_chain(api, "PickList", "DeliveryNote")
    await api.save(paid(None))
    for step in ("salesorder", "picklist"):
        await convert_all(api, step)
    (note,) = await standing(api, "DeliveryNote")

    for amount in ("50", "150", "300"):
        await api.save(paid(amount))
        await bill(api, note, 1, conversion="deliverynote")

    assert await asked(api) == [(50, 69), (31, 88), (62, 57)]


async def test_a_merged_delivery_note_takes_each_orders_late_payment(api):
    await define_chain(api, "DeliveryNote")
    given = [paid(None, 1, number=f"SO-{n}", account="A") for n in range(3)]
    await api.save(*given)
    await convert_all(api, "salesorder", consolidate=True)

    await api.save(given[0] | {"prepaid": True}, given[1] | {"paidAmount": "20"})
    await convert_all(api, "deliverynote")

    assert await asked(api) == [(139, 218)]


async def test_a_late_payment_goes_first_to_another_system_and_covers_tax_that_is_added_later(api):
    await define_chain(api, "DeliveryNote")
    given = sale(goods(100, quantity=2, convertedElsewhere=elsewhere(1)))
    await api.save(given)
    await convert_all(api, "salesorder")

    await seller(api)
    await api.save(given | {"paidAmount": "230"})
    await convert_all(api, "deliverynote")

    assert await asked(api) == [(111, 8)]


async def test_a_payment_is_not_deducted_again_after_a_change_of_route(api):
    (saved,) = await api.save(paid("50"))
    await bill(api, saved, 1)
    await switch_to_deliveries(api, actionName="copy")
    await api.convert([saved], conversion="deliver")

    batch = await api.convert(conversion="bill", allMatching={})

    assert [each.reason for each in await api.lines(batch)] == ["ALREADY_CONVERTED"]


async def test_a_part_paid_order_gets_an_invoice_of_its_own(api):
    given = [paid(amount, 1, number=f"SO-{n}", account="A") for n, amount in enumerate(["0", "50", None])]

    await api.convert(await api.save(*given), options=CONSOLIDATE)

    assert await asked(api) == [(0, 238), (50, 69)]


@pytest.mark.parametrize(("amount", "words"), [("-1", "negative"), ("119.01", "comes to 119.00 EUR")])
async def test_an_impossible_payment_is_refused(api, amount, words):
    error = await refusal(api, "saveDocuments", documents=[paid(amount, 1)])

    assert (error.code, error.path[-1]) == ("INVALID_INPUT", "paidAmount")
    assert words in error.message


@pytest.mark.parametrize(("first", "again"), [({}, "0.00"), ({"prepaid": True}, "357.00")])
async def test_saving_the_paid_amount_that_was_read_is_no_edit(api, first, again):
    (saved,) = await api.save(paid(None, **first))

    await api.save(paid(again, **first))

    assert (await api.call("document", "activity { nodes { id } }", id=saved.id)).activity.nodes[1:] == []
