"""The documents that a batch made, with their lines."""

from collections.abc import AsyncIterator, Iterator, Sequence
from operator import attrgetter, itemgetter

from pydantic.alias_generators import to_camel

from db.core.session import Session
from db.documents import exports
from db.model.access import Reach
from db.model.documents import Document, GivenHeader, GivenLine, Party
from db.model.fields import declared
from domain.documents.loading import with_lines
from domain.exports.formats import cells, csv_bytes, json_lines
from domain.exports.lines import PAGE_LINES
from domain.slicing import slices

PAGE_DOCUMENTS = 500

# Columns keep their places, since programs may count them. A field that is not named here comes last.
_FIRST = """kind number status company branch date currency account accountName accountAddress accountTaxId
    buyerReference paymentDays dueDate line item description quantity unit unitPrice discountPercent
    taxPercent netAmount sourceDocumentNumber sourceLineNumber documentNetAmount documentTaxAmount
    documentTotalAmount""".split()  # noqa: SIM905


def _party(prefix: str, attribute: str) -> dict[str, str]:
    return {to_camel(f"{prefix}_{field.name}"): f"{attribute}.{field.name}" for field in declared(Party)}


# Each column's name, and the attribute that holds its value.
_HEAD = {
    **{
        f.api_name: f.name
        for f in declared(GivenHeader)
        if f.name not in ("buyer", "attributes", "source_updated_at", "adjustments", "taxes")
    },
    **_party("account", "buyer"),
    "status": "status",
    "dueDate": "due_date",
}
_TOTALS = {"netAmount": "net", "taxAmount": "tax", "totalAmount": "total"}
_LINE = {
    **{"line" if field.name == "number" else field.api_name: field.name for field in declared(GivenLine)},
    "netAmount": "net",
    "sourceDocumentNumber": "source_document_number",
    "sourceLineNumber": "source_line_number",
}
_IN_ROW = _HEAD | {f"document{name[0].upper()}{name[1:]}": own for name, own in _TOTALS.items()}
_IN_RECORD = _HEAD | _TOTALS | _party("seller", "seller") | {"attributes": "attributes"}
_COLUMNS = list(dict.fromkeys([*_FIRST, *_IN_ROW, *_LINE]))
_in_column_order = itemgetter(*map([*_IN_ROW, *_LINE].index, _COLUMNS))
_row_values, _record_values, _line_values = (
    attrgetter(*each.values()) for each in (_IN_ROW, _IN_RECORD, _LINE)
)


async def as_csv(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    """A row for each line, with its document's fields repeated."""
    yield csv_bytes([_COLUMNS])
    async for page in _pages(session, reach, batch_id):
        yield csv_bytes(row for document in page for row in _rows(document))


def _rows(document: Document) -> Iterator[Sequence[object]]:
    head = cells(_row_values(document))
    return (_in_column_order(head + cells(_line_values(line))) for line in document.lines)


async def as_json_lines(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[bytes]:
    """A record for each document, with its lines inside."""
    async for page in _pages(session, reach, batch_id):
        yield json_lines(map(_record, page))


def _record(document: Document) -> dict[str, object]:
    return dict(zip(_IN_RECORD, _record_values(document), strict=True)) | {
        "taxByRate": [
            {f.api_name: getattr(tax, f.name) for f in declared(type(tax))} for tax in document.tax_by_rate
        ],
        "lines": [dict(zip(_LINE, _line_values(line), strict=True)) for line in document.lines],
    }


async def _pages(session: Session, reach: Reach, batch_id: int) -> AsyncIterator[Sequence[Document]]:
    async for documents in exports.made_documents(reach, batch_id).in_pages(session, PAGE_DOCUMENTS):
        for group in slices(documents, [each.line_count for each in documents], PAGE_DOCUMENTS, PAGE_LINES):
            yield await with_lines(session, group)
