"""Comparing the two systems' books."""

from collections import Counter
from decimal import Decimal

_MADE = """nodes { id kind number status date account rebills netAmount taxAmount totalAmount
    postings { externalId error inProgress }
    lines(first: 20) { nodes { id quantity sourceLine { number sourceLine { number } } } } }"""


def exact(number):
    return round(Decimal(str(number)), 6)


async def standing(api):
    """Invoices, then credit notes."""
    pages = [await api.call("documents", _MADE, kind=kind, first=1000) for kind in ("Invoice", "CreditNote")]
    return [each for page in pages for each in page.nodes if each.status != "VOID"]


async def errors(api):
    return {each.number: p.error for each in await standing(api) for p in each.postings if p.error}


async def assert_books_agree(api, shop):
    """Each posted document is in Odoo once, with its figures and links. Nothing else of ours stands there."""
    posted = [each for each in await standing(api) if any(p.externalId for p in each.postings)]
    moves = await shop.our_moves("posted", "draft")
    assert sorted(
        (m.name, str(m.id), m.state, m.invoice_date, str(m.partner_id), exact(m.amount_total)) for m in moves
    ) == sorted(
        (d.number, d.postings[0].externalId, "posted", d.date, d.account, d.totalAmount) for d in posted
    )
    assert not any(move.posted_before for move in await shop.our_moves("cancel"))

    own = ("move_id", "in", [move.id for move in moves]), ("sale_line_ids", "!=", False)
    linked = await shop.odoo.find("account.move.line", "move_name sale_line_ids quantity", *own)
    assert Counter((x.move_name, *x.sale_line_ids, exact(x.quantity)) for x in linked) == Counter(
        (each.number, (line.sourceLine.sourceLine or line.sourceLine).number, line.quantity)
        for each in posted
        if each.kind == "Invoice" or each.rebills
        for line in each.lines.nodes
    )
    assert [line for line in await shop.order_lines() if line.qty_invoiced > line.product_uom_qty] == []
    return posted
