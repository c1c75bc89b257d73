"""Everything that the API shows must be what the model says."""

from fractions import Fraction

from tests.model import laws, money
from tests.model.documents import BRANCHES, CONVERSIONS, CREDIT, CREDIT_INVOICE, INVOICE, ITEMS, NOTE, ORDER
from tests.support.builders import COMPANY

_KINDS = ORDER, NOTE, INVOICE, CREDIT
_HEADER = {name: name for name in ("id", "number", "status", "branch", "account", "currency")} | {
    "accountName": "buyer",
    "accountEmail": "email",
}
_TOTALS = "netAmount", "taxAmount", "totalAmount"
_LINE = {  # each number of a line, by the API's name
    "quantity": lambda line: line.quantity,
    "unitPrice": lambda line: line.price,
    "netAmount": money.net,
}
_CONSUMERS = {conversion.source_kind: conversion.key for conversion in (*CONVERSIONS, CREDIT_INVOICE)}


def _documents_of(kind):
    pool = f'quantities(conversion: "{_CONSUMERS.get(kind)}") {{ pending held available convertedHere }}'
    line = f"id item sourceLine {{ id }} {' '.join(_LINE)} {pool if kind in _CONSUMERS else ''}"
    return f"""{kind}: documents(kind: "{kind}", first: 100) {{ nodes {{
        {" ".join([*_HEADER, *_TOTALS])} lines(first: 40) {{ nodes {{ {line} }} }} }} }}"""


_EVERYTHING = f"""query($company: String!, $items: [String!]!) {{
    {" ".join(map(_documents_of, _KINDS))}
    batches(first: 100) {{ nodes {{ id status isFinished lines(first: 100) {{ nodes {{
        sourceDocumentNumber sourceLineNumber status requestedQuantity processedQuantity }} }} }} }}
    NORTH: stockLevels(company: $company, branch: "NORTH", items: $items) {{ item onHand }}
    SOUTH: stockLevels(company: $company, branch: "SOUTH", items: $items) {{ item onHand }}
}}"""


async def compare(api, books):
    response = await api.raw(_EVERYTHING, company=COMPANY, items=ITEMS)
    assert "errors" not in response, response.errors
    shown = response.data

    assert {batch.id: _shown_batch(batch) for batch in shown.batches.nodes} == {
        batch.id: _batch(batch) for batch in books.batches
    }
    documents = {document.number: document for kind in _KINDS for document in shown[kind].nodes}
    assert documents.keys() == {document.number for document in books.documents}
    for document in books.documents:
        _learn_ids(document, documents[document.number])
        assert _shown_document(documents[document.number]) == _document(document, books)
    levels = {(branch, level.item): Fraction(level.onHand) for branch in BRANCHES for level in shown[branch]}
    assert {place: on_hand for place, on_hand in levels.items() if on_hand} == dict(+books.stock)
    laws.check_parts_add_up(books)


def _learn_ids(document, shown):
    """The model knows a made document by its number, and needs ids to name it in later steps."""
    document.id = document.id or shown.id
    for line, shown_line in zip(document.lines, shown.lines.nodes, strict=False):
        line.id = line.id or shown_line.id


def _shown_document(shown):
    header = {name: shown[name] for name in _HEADER}
    totals = {name: Fraction(shown[name]) for name in _TOTALS}
    return header | totals | {"lines": [_shown_line(line) for line in shown.lines.nodes]}


def _document(document, books):
    header = {name: getattr(document, own) for name, own in _HEADER.items()}
    return header | money.totals(document) | {"lines": [_line(line, books) for line in document.lines]}


def _shown_line(shown):
    pool = [Fraction(quantity) for quantity in shown.get("quantities", {}).values()]
    source_id = shown.sourceLine and shown.sourceLine.id
    return shown.id, shown.item, source_id, {name: Fraction(shown[name]) for name in _LINE}, pool


def _line(line, books):
    measures = books.pending, books.held, books.available, books.converted
    pool = [measure(line) for measure in measures if line.document.kind in _CONSUMERS]
    source_id = line.source.id if books.exists(line.source) else None  # a void frees its source for removal
    return line.id, line.item, source_id, {name: measure(line) for name, measure in _LINE.items()}, pool


def _shown_batch(batch):
    """The lines' order shows in the stock and the numbers that they get."""
    lines = [
        (c.sourceDocumentNumber, c.sourceLineNumber, c.status, c.requestedQuantity, c.processedQuantity)
        for c in batch.lines.nodes
    ]
    return batch.status if batch.isFinished or batch.status in ("DRAFT", "PAUSED") else "OPEN", sorted(lines)


def _batch(batch):
    return batch.state, sorted((*c.name, c.status, c.reserved, c.converted) for c in batch.claims)
