"""The documents that a batch made, with their lines."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from operator import attrgetter

from db import exports
from db.documents import DocumentRow
from db.exports import TracedLine
from db.scope import Reach
from db.session import Session
from domain.documents import money, terms
from domain.exports.formats import cells, csv_bytes, json_lines
from domain.exports.lines import PAGE_LINES
from domain.slicing import slices

PAGE_DOCUMENTS = 500

_HEAD = {
    "kind": "kind",
    "number": "number",
    "status": "status",
    "company": "company",
    "branch": "branch",
    "date": "date",
    "currency": "currency",
    "account": "account",
    "accountName": "account_name",
    "accountAddress": "account_address",
    "accountTaxId": "account_tax_id",
    "buyerReference": "buyer_reference",
    "paymentDays": "payment_days",
}
_LINE = {
    "line": "number",
    "item": "item",
    "description": "description",
    "quantity": "quantity",
    "unit": "unit",
    "unitPrice": "unit_price",
    "discountPercent": "discount_percent",
    "taxPercent": "tax_percent",
    "netAmount": "net",
    "sourceDocumentNumber": "source_document_number",
    "sourceLineNumber": "source_line_number",
}
_TOTALS = ["documentNetAmount", "documentTaxAmount", "documentTotalAmount"]
_head_values = attrgetter(*_HEAD.values())
_line_values = attrgetter(*_LINE.values())

Page = list[tuple[DocumentRow, list[TracedLine]]]


async def as_csv(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    """A row for each line, with its document's fields repeated."""
    yield csv_bytes([[*_HEAD, "dueDate", *_LINE, *_TOTALS]])
    async for page in _pages(session, reach, batch_id):
        yield csv_bytes(row for document, lines in page for row in _rows(document, lines))


def _rows(document: DocumentRow, lines: list[TracedLine]) -> Iterator[list[object]]:
    head = cells([*_head_values(document), terms.due_date(document)])
    totals = cells([document.net, document.tax, terms.total(document)])
    return (head + cells(_line_values(line)) + totals for line in lines)


async def as_json_lines(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    """A record for each document, with its lines inside."""
    async for page in _pages(session, reach, batch_id):
        yield json_lines(_record(document, lines) for document, lines in page)


def _record(document: DocumentRow, lines: list[TracedLine]) -> dict[str, object]:
    return dict(zip(_HEAD, _head_values(document), strict=True)) | {
        "dueDate": terms.due_date(document),
        "sellerName": document.seller_name,
        "sellerAddress": document.seller_address,
        "sellerTaxId": document.seller_tax_id,
        "attributes": document.attributes,
        "netAmount": document.net,
        "taxAmount": document.tax,
        "totalAmount": terms.total(document),
        "taxByRate": [
            {"percent": percent, "netAmount": net, "taxAmount": tax}
            for percent, net, tax in money.tax_by_rate(document.taxes)
        ],
        "lines": [dict(zip(_LINE, _line_values(line), strict=True)) for line in lines],
    }


async def _pages(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[Page]:
    async for documents in exports.made_documents(reach, batch_id).in_pages(session, PAGE_DOCUMENTS):
        for group in slices(documents, [each.line_count for each in documents], PAGE_DOCUMENTS, PAGE_LINES):
            lines = defaultdict(list)
            for line in await session.all(exports.traced_lines([document.id for document in group])):
                lines[line.document_id].append(line)
            yield [(document, lines[document.id]) for document in group]
