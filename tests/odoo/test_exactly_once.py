"""Orders go from Odoo to Batchwright and their invoices come back, through crashes and beside a clerk."""

import asyncio
import random
from contextlib import suppress

import httpx

from tests.documents.steps import offered, void
from tests.odoo.books import assert_books_agree, errors, exact, standing
from tests.odoo.server import Refused
from tests.support.builders import pick
from tests.support.site import eventually


def random_lines(shop, dice):
    lines = [
        shop.line(
            dice.choice([2, 3, 7, 12, 2.5]),
            dice.randint(5, 9_999) / 100,
            dice.randrange(6),
            discount=dice.choice([0, 0, 7.5, 33]),
        )
        for _ in range(dice.randint(1, 4))
    ]
    return [{"display_type": "line_section", "name": "Goods"}, *lines] if dice.random() < 0.2 else lines


async def clerk(shop, order_ids, dice):
    """Invoices these orders in Odoo, whatever Batchwright is doing with them."""
    for order_id in order_ids:
        with suppress(Refused, httpx.TransportError):  # we were quicker, or Odoo is down
            await shop.invoice(order_id, dice.choice([None, 1]))
        await asyncio.sleep(dice.uniform(0, 2))


async def in_progress(api):
    return {each.number for each in await standing(api) if any(p.inProgress for p in each.postings)}


async def test_each_invoice_is_posted_once_and_no_line_twice(api, odoo, shop, client, pytestconfig):
    count, dice = pytestconfig.getoption("orders"), random.Random(1)
    order_ids = []
    while len(order_ids) < count:
        order_ids += await shop.sell(
            *(random_lines(shop, dice) for _ in range(min(25, count - len(order_ids))))
        )
    known, unknown, *meanwhile = dice.sample(order_ids, 2 + count // 5)
    await shop.invoice(known, 1)
    await client.run()
    await shop.invoice(unknown, 1)

    orders = await api.documents("SalesOrder")
    assert len(orders) == count
    in_parts = [each for each in orders[::3] if each.attributes.odooOrderId != known]
    await api.convert(lines=[pick(each.lines.nodes[0], 1) for each in in_parts])
    await api.convert(allMatching={})
    invoicing = asyncio.create_task(clerk(shop, meanwhile, dice))

    process = await client.start()
    await eventually(lambda: shop.our_moves("draft"), 600)
    process.kill()
    await process.wait()
    assert await in_progress(api), "the client was not killed midway"

    process = await client.start()

    async def is_half_way():
        states = [move.state for move in await shop.our_moves("draft", "posted")]
        await asyncio.sleep(0.2)
        return "draft" in states and len(states) > count // 2

    await eventually(is_half_way, 1_200)
    odoo.kill()
    assert "Odoo is out of reach" in (await process.communicate())[1].decode()
    assert (process.returncode, bool(await in_progress(api))) == (1, True)
    await odoo.start()

    await client.run()
    await invoicing
    await client.run("--retry")
    await assert_books_agree(api, shop)
    failed = await errors(api)
    assert failed and all("left to invoice" in error for error in failed.values()), failed
    assert (await void(api, *(each for each in await standing(api) if each.number in failed))).errors == []
    await api.convert(allMatching={})
    await client.run()

    posted = await assert_books_agree(api, shop)
    assert (len(posted), await offered(api)) == (len(await standing(api)), [])
    assert [line for line in await shop.order_lines() if line.qty_invoiced != line.product_uom_qty] == []
    moves = await shop.our_moves("posted")
    for theirs, ours in (("amount_untaxed", "netAmount"), ("amount_tax", "taxAmount")):
        assert sum(exact(move[theirs]) for move in moves) == sum(getattr(each, ours) for each in posted)
    clerks = await odoo.find("account.move", "name", ("journal_id.code", "!=", "BW"))
    assert len(clerks) > len([known, unknown]), "the clerk invoiced nothing meanwhile"
    assert not {move.name for move in clerks} & {each.number for each in posted}
    print(
        f"\n{count} orders, {len(in_parts)} in parts: {len(posted)} invoices posted for "
        f"{sum(each.totalAmount for each in posted)}, {len(clerks)} by the clerk, {len(failed)} voided"
    )
