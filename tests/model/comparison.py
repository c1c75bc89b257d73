"""Everything that the API shows must be what the model says."""

from fractions import Fraction

from tests.model import correcting, laws, money
from tests.model.documents import (
    BRANCHES,
    CONVERSIONS,
    CREDIT,
    CREDIT_INVOICE,
    CREDIT_RETURN,
    INVOICE,
    ITEMS,
    NOTE,
    ORDER,
    RETURN,
)
from tests.support.builders import COMPANY

_KINDS = ORDER, NOTE, INVOICE, CREDIT, RETURN
_HEADER = {
    name: name for name in ("id", "number", "status", "branch", "account", "currency", "reference")
} | {
    "accountName": "buyer",
    "accountEmail": "email",
}
_TOTALS = "netAmount", "taxAmount", "totalAmount"
_LINE = {  # each number of a line, by the API's name
    "quantity": lambda line: line.quantity,
    "unitPrice": lambda line: line.price,
    "netAmount": money.net,
}
_CONSUMERS = {
    conversion.source_kind: conversion.key for conversion in (*CONVERSIONS, CREDIT_INVOICE, CREDIT_RETURN)
}
_OF_KIND = {
    ORDER: "billedDifference refundAllowance",
    NOTE: "refundAllowance",
    INVOICE: "creditedAmount",
    CREDIT: "originalNumber",
    RETURN: "",
}


def _documents_of(kind):
    pool = (
        f'quantities(conversion: "{_CONSUMERS.get(kind)}") {{ pending held available convertedHere dropped }}'
    )
    own = pool if kind in _CONSUMERS else "creditedLine { id }"
    line = f"id item sourceLine {{ id }} {' '.join(_LINE)} {own}"
    return f"""{kind}: documents(kind: "{kind}", first: 100) {{ nodes {{
        {" ".join([*_HEADER, *_TOTALS, _OF_KIND[kind]])} lines(first: 40) {{ nodes {{ {line} }} }} }} }}"""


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
        own = documents[document.number]
        if document.is_from_return:
            own.lines["nodes"] = _goods(own.lines.nodes)
        _learn_ids(document, own)
        assert _shown_document(own, document) == _document(document, books), document.number
        _compare_corrections(own, document, books)
    levels = {(branch, level.item): Fraction(level.onHand) for branch in BRANCHES for level in shown[branch]}
    assert {place: on_hand for place, on_hand in levels.items() if on_hand} == dict(+books.stock)
    laws.check_parts_add_up(books)
    laws.check_credits_keep_within(books)


def _goods(lines):
    """The lines that money is shared into show in the totals, and in what is pending of their return."""
    return sorted((line for line in lines if line.creditedLine), key=lambda line: int(line.creditedLine.id))


def _learn_ids(document, shown):
    """The model knows a made document by its number, and needs ids to name it in later steps."""
    document.id = document.id or shown.id
    for line, shown_line in zip(document.lines, shown.lines.nodes, strict=False):
        line.id = line.id or shown_line.id


def _compare_corrections(shown, document, books):
    if document.kind == CREDIT:
        assert shown.originalNumber == document.original.number
    if document.kind == INVOICE:
        assert Fraction(shown.creditedAmount) == sum(map(money.total, books.credits(document)))
    if document.kind in (ORDER, NOTE):
        correcting.check_allowance(books, document, Fraction(shown.refundAllowance))
    if document.kind == ORDER:
        correcting.check_difference(books, document, Fraction(shown.billedDifference))


def _shown_document(shown, document):
    header = {name: shown[name] for name in _HEADER}
    totals = {name: Fraction(shown[name]) for name in _TOTALS if document.kind != RETURN}
    return header | totals | {"lines": [_shown_line(line, _measures(document)) for line in shown.lines.nodes]}


def _document(document, books):
    header = {name: getattr(document, own) for name, own in _HEADER.items()}
    lines = [line for line in document.lines if not document.is_from_return or line.credited]
    totals = {} if document.kind == RETURN else money.totals(document)
    return header | totals | {"lines": [_line(line, books) for line in lines]}


def _measures(document):
    return [name for name in _LINE if not (document.prices_include_tax and name == "netAmount")]


def _shown_line(shown, names):
    pool = [Fraction(quantity) for quantity in shown.get("quantities", {}).values()]
    links = [each and each.id for each in (shown.sourceLine, shown.get("creditedLine"))]
    return shown.id, shown.item, links, {name: Fraction(shown[name]) for name in names}, pool


def _line(line, books):
    measures = books.pending, books.held, books.available, books.converted, books.dropped
    pool = [measure(line) for measure in measures if line.document.kind in _CONSUMERS]
    links = [x.id if books.exists(x) else None for x in (line.source, line.credited)]  # a void frees a source
    return line.id, line.item, links, {name: _LINE[name](line) for name in _measures(line.document)}, pool


def _shown_batch(batch):
    """The lines' order shows in the stock and the numbers that they get."""
    lines = [
        (c.sourceDocumentNumber, c.sourceLineNumber, c.status, c.requestedQuantity, c.processedQuantity)
        for c in batch.lines.nodes
    ]
    return batch.status if batch.isFinished or batch.status in ("DRAFT", "PAUSED") else "OPEN", sorted(lines)


def _batch(batch):
    return batch.state, sorted((*c.name, c.status, c.reserved, c.converted) for c in batch.claims)
