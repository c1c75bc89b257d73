"""What an export reads of one batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from db import batch_lists, finding
from db.batch_lists import BatchLineRow
from db.document_lines import LineRow
from db.documents import DocumentRow
from db.paging import Listing
from db.rows import names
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
class TracedLine(LineRow):
    source_document_number: str | None
    source_line_number: int | None


def traced_lines(document_ids: Sequence[int]) -> Statement[TracedLine]:
    """The lines of visible made documents, each with where it came from."""
    return sql(
        f"""select {names(LineRow)}, source.* from document_lines l left join lateral (
            select (select d.number from documents d where d.id = s.document_id) as source_document_number,
                s.number as source_line_number
            from document_lines s where s.id = l.source_line_id limit 1
        ) source on true
        where l.document_id = any($ids) order by l.document_id, l.number""",
        ids=document_ids,
    ).returning(TracedLine)
