"""A document's chain, and what a form for confirming it may offer."""

from domain.documents import chain
from tests.deliveries.confirming import confirm, shipped, targets
from tests.support.builders import INVOICING, line, order

DELIVERING, BILLING = "sales.order-to-delivery", "sales.delivery-to-invoice"
CHAIN = "isComplete steps { document { number } quantity dropped }"
OFFER = "conversions { key } drops { fate }"


async def steps(api, document):
    found = await api.call("documentChain", CHAIN, documentId=document.id)
    assert found.isComplete
    return [(each.document.number, each.quantity, int(each.dropped)) for each in found.steps]


async def signed_for_seven(api):
    (placed,) = await api.stocked(order("SO-1", line(10, "TEA", 2)))
    await confirm(api, shipped("VAN"), conversion=DELIVERING)
    await confirm(api, shipped("POD", "DN-000001", TEA=7, dropRest={}), conversion=BILLING)
    return placed, *await targets(api, "DeliveryNote"), *await targets(api)


async def test_each_step_shows_the_same_chain_from_order_to_credit_note(site, api):
    placed, note, invoice = await signed_for_seven(api)
    await api.convert(
        await api.save(order("RET-1", line(2, "TEA", 2), kind="SalesReturn", originalNumber="SO-1")),
        conversion="sales.return-to-credit-note",
    )
    await api.do("creditInvoice", input={"invoiceId": invoice.id, "amount": "1"}, submissionKey="money")
    await site.work()
    for_goods, for_money = await targets(api, "CreditNote")

    billed = [("SO-1", 10, 0), ("DN-000001", 10, 3), ("INV-000001", 7, 0)]
    credited = [("CN-000001", 2, 0), ("CN-000002", None, 0)]
    for each in (placed, note, invoice):
        assert await steps(api, each) == billed + credited
    assert await steps(api, for_money) == [*billed, credited[0], ("SR-M000001", 1, 0), credited[1]]
    assert (await steps(api, for_goods))[:5] == [*billed, ("RET-1", 2, 0), ("CN-000001", 2, 0)]


async def test_an_order_has_only_its_own_part_of_a_consolidated_invoice(api):
    placed = await api.stocked(order("SO-1", line(3), account="A"), order("SO-2", line(4), account="A"))
    await api.convert(placed, options={"consolidate": True})
    (invoice,) = await targets(api)

    assert await steps(api, placed[0]) == [("SO-1", 3, 0), ("INV-000001", 3, 0)]
    assert await steps(api, invoice) == [("SO-1", 3, 0), ("SO-2", 4, 0), ("INV-000001", 7, 0)]


async def test_a_chain_is_kept_to_the_callers_scope_and_to_its_limits(site, api, monkeypatch):
    placed, _, invoice = await signed_for_seven(api)
    warehouse = await site.user(api, "SUBMITTER", conversions=[DELIVERING])
    assert await steps(warehouse, placed) == [("SO-1", 10, 0), ("DN-000001", 10, 3)]
    assert await warehouse.call("documentChain", CHAIN, documentId=invoice.id) is None

    for limit, shown in (("MOST_STEPS", 2), ("MOST_LINES", 0)):
        monkeypatch.setattr(chain, limit, 2)
        for each in (placed, invoice):
            found = await api.call("documentChain", CHAIN, documentId=each.id)
            assert (found.isComplete, len(found.steps)) == (False, shown)


async def test_only_what_the_server_would_take_is_offered(site, api):
    async def offered(client, document):
        offer = await client.call("confirmingOffer", OFFER, documentId=document.id)
        return {each.key for each in offer.conversions}, [each.fate for each in offer.drops]

    (placed,) = await api.stocked(order("SO-1", line(10, "TEA", 2)))
    assert await offered(api, placed) == ({INVOICING, DELIVERING, "sales.scheduled-invoice"}, ["LOST"])
    assert await offered(await site.user(api, "VIEWER"), placed) == (set(), [])

    await confirm(api, shipped("VAN"), conversion=DELIVERING)
    (note,) = await targets(api, "DeliveryNote")
    assert await offered(api, placed) == (set(), ["LOST"])
    assert await offered(api, note) == ({BILLING}, ["LOST", "REFUSED", "REDELIVER"])
    await api.do("holdDocuments", documentIds=[note.id])
    assert (await offered(api, note))[0] == set()
