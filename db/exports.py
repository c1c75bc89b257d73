"""What an export reads of one batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

from db import batch_lists, finding
from db.batch_lists import BatchLineRow
from db.documents import DocumentRow
from db.paging import Listing
from db.scope import Reach
from db.statement import Statement, sql

Row = TypeVar("Row")


def batch_lines(reach: Reach, batch_id: int) -> Listing[BatchLineRow]:
    return _of_parent(batch_lists.lines(reach, None, None), batch_id)


def made_documents(reach: Reach, batch_id: int) -> Listing[DocumentRow]:
    return _of_parent(finding.made_by_batches(reach), batch_id)


def _of_parent(listing: Listing[Row], parent_id: int) -> Listing[Row]:
    return replace(listing, query=listing.query.where(listing.parent == parent_id))


def document_numbers(ids: Sequence[int]) -> Statement[tuple[int, str]]:
    """For documents that a visible batch made."""
    return sql("select id, number from documents where id = any($ids)", ids=ids)


@dataclass(slots=True)
class TracedLine:
    document_id: int
    number: int
    item: str
    description: str | None
    quantity: Decimal
    unit: str | None
    unit_price: Decimal
    discount_percent: Decimal
    tax_percent: Decimal
    net: Decimal
    source_document_number: str | None
    source_line_number: int | None


def traced_lines(document_ids: Sequence[int]) -> Statement[TracedLine]:
    """The lines of visible made documents, each with where it came from."""
    return sql(
        """select l.document_id, l.number, l.item, l.description, l.quantity, l.unit, l.unit_price,
            l.discount_percent, l.tax_percent, l.net, source.document_number, source.line_number
        from document_lines l left join lateral (
            select d.number as document_number, s.number as line_number
            from document_lines s join documents d on d.id = s.document_id
            where s.id = l.source_line_id limit 1
        ) source on true
        where l.document_id = any($ids) order by l.document_id, l.number""",
        ids=document_ids,
    ).returning(TracedLine)
