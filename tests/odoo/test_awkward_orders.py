"""Credit notes, other currencies and taxes, and what the client cannot carry over."""

from tests.documents.steps import offered, void
from tests.invoicing.steps import bill, credit, made
from tests.odoo.books import assert_books_agree, errors
from tests.support.builders import ids, order


async def test_credit_notes_and_unusual_prices_are_posted_to_the_cent(api, odoo, shop, client):
    (euro,) = await odoo.find("res.currency", "id", ("name", "=", "EUR"), ("active", "in", [True, False]))
    await odoo.call("res.currency", "write", ids=[euro.id], vals={"active": True})
    (euro_prices,) = await odoo.create("product.pricelist", {"name": "Euro", "currency_id": euro.id})
    (term,) = await odoo.find("account.payment.term", "id", ("name", "=", "30 Days"))
    included = await shop.tax(21, price_include_override="tax_included")
    note = {"display_type": "line_note", "name": "Keep dry"}
    await shop.sell([shop.line(3, 0.11), note, shop.line(1, 5, discount=100)], [shop.line(10)])
    await shop.sell([shop.line(3, 9.99, tax_ids=[included]), shop.line(1, 4, tax_ids=[])])
    await shop.sell([shop.line(3, 33.33, discount=12.5)], pricelist_id=euro_prices, payment_term_id=term.id)
    await client.run()
    cheap, plain, gross, foreign = await api.documents("SalesOrder")
    assert foreign.currency == "EUR"

    await api.convert([cheap, plain, foreign])
    for _ in range(3):
        await bill(api, gross, 1)
    first, second, in_euros, *_ = await made(api)
    for _ in range(3):  # their taxes add up to the invoice's, so one is not its rate times its net
        await credit(api, first, 1)
    await credit(api, second, 4, rebill=True)
    await api.convert([plain, gross])
    await client.run()

    assert await errors(api) == {}
    assert len(await assert_books_agree(api, shop)) == 12
    assert await offered(api) == []
    assert [line for line in await shop.order_lines() if line.qty_invoiced != line.product_uom_qty] == []
    moves = {move.name: move for move in await shop.our_moves("posted")}
    assert (moves[first.number].payment_state, moves[in_euros.number].invoice_date_due) == (
        "reversed",
        in_euros.dueDate,
    )
    assert "Credit it instead" in (await void(api, in_euros)).errors[0].message


async def test_what_cannot_be_posted_says_why_and_holds_up_nothing_else(api, odoo, shop, client):
    prepaid, cancelled, retaxed, taken, _, _ = await shop.sell(*[[shop.line()]] * 6)
    await client.run()
    *whole, in_thirds = await api.documents("SalesOrder")
    (foreign,) = await api.stocked(order("SO-ELSEWHERE"))
    await api.convert(whole)
    await bill(api, in_thirds, "3.333")
    await api.convert([foreign])
    await credit(api, (await made(api))[1], 1)

    await shop.invoice(prepaid, advance_payment_method="percentage", amount=10)
    await odoo.call("sale.order", "action_cancel", ids=[cancelled])
    retaxed_lines = ids(await shop.order_lines(("order_id", "=", retaxed)))
    await odoo.call("sale.order.line", "write", ids=retaxed_lines, vals={"tax_ids": [(6, 0, shop.taxes[1:])]})
    await shop.invoice(taken, 3)
    await client.run()

    assert await errors(api) == {
        "INV-000001": "S00001 has a down payment, which only an invoice made in Odoo deducts.",
        "INV-000002": "S00002 is no longer a confirmed order in Odoo.",
        "INV-000003": "Odoo comes to 21.1 with 1.1 tax, and this to 24.00 with 4.00.",
        "INV-000004": "Odoo has less of ITEM-0 left to invoice. Void or credit this.",
        "INV-000006": "Odoo keeps quantities to 2 decimals, and this has 3.333.",
        "INV-000007": "Its line for TEA comes from no order line that Odoo has.",
        "CN-000001": "The invoice that it credits is not posted.",
    }
    assert [each.number for each in await assert_books_agree(api, shop)] == ["INV-000005"]
    assert "Posted 0 of 0" in await client.run()

    await odoo.call("sale.order.line", "write", ids=retaxed_lines, vals={"tax_ids": [(6, 0, shop.taxes[:1])]})
    await void(api, (await made(api))[3])
    assert (await api.quantities(whole[3]))[0].pending == 7
    await client.run("--retry")
    assert [each.number for each in await assert_books_agree(api, shop)] == ["INV-000003", "INV-000005"]


async def test_orders_follow_odoo_or_are_kept_from_being_invoiced(api, odoo, shop, client):
    delivered = await shop.product("BULK", invoice_policy="delivery", type="service")
    *_, cancelled, prepaid, invoiced = await shop.sell(
        [shop.line(tax_ids=shop.taxes)], [shop.line(product_id=delivered)], *[[shop.line()]] * 3
    )
    assert "S00001 has a line with several taxes" in await client.run()
    assert await offered(api) == ["S00003", "S00004", "S00005"]
    await bill(api, (await api.documents("SalesOrder"))[0], 4)
    await client.run()

    bulk = ids(await shop.order_lines(("product_id", "=", delivered)))
    await odoo.call("sale.order.line", "write", ids=bulk, vals={"qty_delivered": 6})
    await odoo.call("sale.order", "action_cancel", ids=[cancelled])
    await shop.invoice(prepaid, advance_payment_method="percentage", amount=10)
    await shop.invoice(invoiced)
    log = await client.run()

    assert "S00003: It is cancelled, but INV-000001 still stands" in log and "It is put on hold" in log
    orders = {each.number: each for each in await api.documents("SalesOrder")}
    assert (orders["S00003"].status, orders["S00004"].status) == ("CANCELLED", "ON_HOLD")
    assert (await offered(api), orders["S00002"].lines.nodes[0].quantity) == (["S00002"], 6)

    await odoo.call("sale.order", "action_draft", ids=[cancelled])
    await odoo.call("sale.order", "action_confirm", ids=[cancelled])
    await client.run()
    assert (await api.quantities(orders["S00003"]))[0].pending == 6


async def test_an_order_is_dated_in_the_users_time_zone(api, odoo, shop, client):
    user = ids(await odoo.find("res.users", "id", ("login", "=", "batchwright")))
    await odoo.call("res.users", "write", ids=user, vals={"tz": "America/Chicago"})
    sold = await shop.sell([shop.line()])
    await odoo.call("sale.order", "write", ids=sold, vals={"date_order": "2026-07-01 02:30:00"})

    await client.run()

    assert [each.date for each in await api.documents("SalesOrder")] == ["2026-06-30"]


async def test_an_invoice_that_must_be_credited_leaves_the_rest_to_invoice(api, shop, client):
    (sold,) = await shop.sell([shop.line(10)])
    await client.run()
    await api.convert(allMatching={})
    await shop.invoice(sold, 3)
    await client.run()

    await credit(api, *await made(api), rebill=True)
    await api.convert(allMatching={})
    await client.run()

    assert (await errors(api)).keys() == {"INV-000001", "CN-000001"}
    (rest,) = await assert_books_agree(api, shop)
    assert (rest.lines.nodes[0].quantity, await offered(api)) == (7, [])
