"""What an export reads of one batch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from db.batches import batch_lists
from db.batches.batch_lists import BatchLineRow
from db.core.paging import Listing
from db.core.statement import Statement, sql
from db.model.access import Reach
from db.model.documents import Document
from db.search import listings

Row = TypeVar("Row")


def batch_lines(reach: Reach, batch_id: int) -> Listing[BatchLineRow]:
    return _of_parent(batch_lists.lines(reach, None, None), batch_id)


def made_documents(reach: Reach, batch_id: int) -> Listing[Document]:
    return _of_parent(listings.made_by_batches(reach), batch_id)


def _of_parent(listing: Listing[Row], parent_id: int) -> Listing[Row]:
    return replace(listing, query=listing.query.where(listing.parent == parent_id))


def document_numbers(ids: Sequence[int]) -> Statement[tuple[int, str]]:
    """For documents that a visible batch made."""
    return sql("select id, number from documents where id = any($ids)", ids=ids)
