"""`batchwright differences` and `batchwright rebill`."""

from tests.invoicing.steps import credit
from tests.rates.selling import goods, sale, seller
from tests.refunds.correcting import billed, edit, reread


async def test_a_difference_is_listed_and_dismissed_and_its_invoice_is_corrected(api, terminal):
    await seller(api)
    order, invoice = await billed(api, sale(goods(100)))
    await edit(api, sale(goods(90)))

    assert (await terminal.run("differences")).stdout == "SO-1 of ACME: -11.90 EUR\n"
    assert "Billed difference: -11.90" in (await terminal.run("show", "SO-1", "--kind", "SalesOrder")).stdout
    assert (await terminal.run("differences", "SO-1", "--dismiss")).stdout == "SO-1 stays as it is billed.\n"
    assert (await terminal.run("differences")).stdout == "No order has a billed difference.\n"

    await credit(api, invoice)
    said = (await terminal.run("rebill", "CN-000001")).stdout
    assert said == "What CN-000001 credits is pending again.\n"
    assert (await reread(api, order)).quantities.pending == 1
