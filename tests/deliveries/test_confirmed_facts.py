"""Where a confirmation's reference, date and attributes show, and the rates that its date decides."""

import re

import pytest

from tests.carrying.steps import exchange_rate, standing
from tests.deliveries.confirming import confirm, shipped, targets
from tests.deliveries.noting import PRINTING_NOTES
from tests.documents.steps import BILLING, DELIVERING, offered
from tests.invoicing.steps import CREDITING_RETURNS, invoiced, previewed
from tests.printing.steps import pages_at, print_url
from tests.rates.selling import goods, sale, seller
from tests.support.builders import condition, line, order
from tests.support.repository import ROOT
from tests.webhooks.receiver import QUICK, Receiver
from tests.webhooks.steps import send


@pytest.fixture
def settings():
    return QUICK


async def test_a_delivery_note_prints_it_and_a_webhook_and_a_filter_know_it(api, site):
    await api.stocked(order("SO-1"))
    async with Receiver() as receiver:
        await api.do("createWebhook", input={"url": receiver.url, "eventTypes": ["DOCUMENTS_CREATED"]})
        await confirm(api, shipped("SHIP-77", attributes={"trackingNumber": "1Z-99"}), conversion=DELIVERING)
        await send(site)

    (told,) = receiver.requests[0].event["data"]["documents"]
    assert (told["sourceNumber"], told["reference"]) == ("SO-1", "SHIP-77")
    (text,) = await pages_at(api, await print_url(api, await targets(api, "DeliveryNote"), PRINTING_NOTES))
    assert [each for each in ("SHIPMENT", "SHIP-77", "1Z-99") if each not in text.upper()] == []
    assert await offered(api, BILLING, where=[condition("attributes.trackingNumber", "IN", "1Z-99")]) == [
        "DN-000001"
    ]


async def test_its_date_decides_the_legal_rate_in_a_preview_and_in_the_run(api):
    await seller(api, taxesAtDestination=True)
    await api.save(sale(goods(100), shipToCountry="EE", date="2025-06-25"))  # 24 % from July
    in_june = shipped("S-1", date="2025-06-30")

    (foreseen,) = (await previewed(api, confirmations=[in_june])).total
    await confirm(api, in_june)

    assert [foreseen.amount] == [each.totalAmount for each in await targets(api)] == [122]


async def test_its_date_decides_the_exchange_rate(api):
    await seller(api)
    await exchange_rate(api, "USD", "2026-03", "0.9")
    await exchange_rate(api, "USD", "2026-04", "0.8")
    await api.save(sale(goods(100), currency="USD"))

    await confirm(api, shipped("S-1", date="2026-03-20"), options={"documentDate": "2026-04-01"})

    assert [each.exchangeRate for each in await standing(api)] == ["0.9"]


async def test_goods_that_come_back_on_a_return_that_names_its_invoice(api):
    await invoiced(api, order("SO-1"))
    await api.save(order("R-1", line(4), kind="SalesReturn", originalNumber="SO-1"))
    back = shipped("IN-1", "R-1", TEA=3, date="2026-03-09"), shipped("IN-2", "R-1")

    (foreseen,) = (await previewed(api, conversion=CREDITING_RETURNS, confirmations=back)).total
    await confirm(api, *back, conversion=CREDITING_RETURNS)

    first, second = await targets(api, "CreditNote")
    assert (first.reference, first.deliveryDate, first.totalAmount) == ("IN-1", "2026-03-09", 6)
    assert (second.reference, second.totalAmount, foreseen.amount) == ("IN-2", 2, 8)


async def test_a_warehouse_reports_a_shipment_in_the_one_call_of_the_partners_page(api, site):
    page = (ROOT / "docs/partners.md").read_text()
    example = re.search(r"## Reporting a shipment.*?```graphql\n(.*?)```", page, re.DOTALL)[1]
    await api.stocked(order("SO-1042"))
    warehouse = await site.user(api, "SUBMITTER")
    site.start_worker()

    (batch,) = (await warehouse.ask(example)).receipt.batches

    (invoice,) = batch.whenFinished.resultDocuments.nodes
    assert (batch.whenFinished.status, invoice.reference, invoice.totalAmount) == ("COMPLETED", "SHIP-77", 14)
