"""Everything that the API shows must be what the model says."""

from fractions import Fraction

from tests.support.builders import COMPANY, INVOICING

BRANCHES, ITEMS = ("NORTH", "SOUTH"), ("TEA", "RICE", "SALT")

_EVERYTHING = """query($company: String!, $items: [String!]!, $conversion: String!) {
    orders: documents(kind: "SalesOrder", first: 200) { nodes { id status lines { nodes {
        id quantities(conversion: $conversion) { pending held available convertedHere } } } } }
    invoices: documents(kind: "Invoice", first: 200) { nodes { id number status netAmount taxAmount
        lines { nodes { sourceLine { id } quantity netAmount } } } }
    batches(first: 200) { nodes { id status isFinished lines(first: 200) { nodes {
        id sourceDocumentNumber sourceLineNumber status requestedQuantity processedQuantity } } } }
    NORTH: stockLevels(company: $company, branch: "NORTH", items: $items) { item onHand }
    SOUTH: stockLevels(company: $company, branch: "SOUTH", items: $items) { item onHand }
}"""


async def look(api):
    response = await api.raw(_EVERYTHING, company=COMPANY, items=ITEMS, conversion=INVOICING)
    assert "errors" not in response, response.errors
    return response.data


def compare(shown, books):
    assert {order.id: _shown_order(order) for order in shown.orders.nodes} == {
        order.id: _order(order, books) for order in books.orders
    }
    assert {batch.id: _shown_batch(batch) for batch in shown.batches.nodes} == {
        batch.id: _batch(batch) for batch in books.batches
    }
    assert {invoice.number: _shown_invoice(invoice) for invoice in shown.invoices.nodes} == {
        invoice.number: _invoice(invoice) for invoice in books.invoices
    }
    levels = {(branch, level.item): Fraction(level.onHand) for branch in BRANCHES for level in shown[branch]}
    assert {place: on_hand for place, on_hand in levels.items() if on_hand} == dict(+books.stock)


def _shown_order(order):
    return order.status, [(line.id, *map(Fraction, line.quantities.values())) for line in order.lines.nodes]


def _order(order, books):
    measures = books.pending, books.held, books.available, books.converted
    return order.status, [(line.id, *(measure(line) for measure in measures)) for line in order.lines]


def _shown_batch(batch):
    return batch.status if batch.isFinished or batch.status == "PAUSED" else "OPEN", [
        (c.sourceDocumentNumber, c.sourceLineNumber, c.status, c.requestedQuantity, c.processedQuantity)
        for c in batch.lines.nodes
    ]


def _batch(batch):
    return batch.state, [
        (c.line.order.number, c.line.number, c.status, c.reserved, c.converted) for c in batch.claims
    ]


def _shown_invoice(invoice):
    lines = [
        (each.sourceLine and each.sourceLine.id, each.quantity, each.netAmount)
        for each in invoice.lines.nodes
    ]
    if invoice.status == "VOID":  # its source lines may since have been removed
        lines = [each[1:] for each in lines]
    return invoice.netAmount, invoice.taxAmount, lines


def _invoice(invoice):
    lines = [(each.line.id, each.quantity, each.net)[invoice.is_void :] for each in invoice.lines]
    return sum(each.net for each in invoice.lines), invoice.tax, lines
