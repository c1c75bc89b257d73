"""Postings."""

import datetime as dt
from typing import Annotated, Any

import strawberry

from db.model.postings import Posting
from domain.basics import limits
from domain.exchange.postings.record import record_postings
from domain.exchange.postings.systems import backlogs
from graph import ids
from graph.api.documents.documents import DocumentsPayload
from graph.context import Info
from graph.describe import CompanyCode, argument, field, filled
from graph.types.documents.postings import PostingBacklog, PostingInput
from graph.types.errors import Answer, answer


def _backlogs(
    info: Info,
    company: CompanyCode,
    date_from: Annotated[dt.date | None, argument("Dated on or after this day.")] = None,
    date_to: Annotated[dt.date | None, argument("Dated on or before this day.")] = None,
) -> Any:
    return backlogs(info.context.db, info.context.reach, company, date_from, date_to)


async def _record(
    info: Info,
    postings: Annotated[
        list[PostingInput],
        argument(f"{limits.POSTINGS:,} at most, of documents with {limits.LINES_IN_POSTINGS:,} lines."),
    ],
    skip_invalid: Annotated[
        bool, argument("Record the sound ones, and list the others as rejected.")
    ] = False,
) -> Answer:
    given = [Posting(**filled(each, document_id=ids.row_id(each.document_id))) for each in postings]
    return await answer(info, record_postings, given, skip_invalid=skip_invalid)


@strawberry.type
class Query:
    posting_backlogs: list[PostingBacklog] = field(
        "What is still to be posted, for each system where you see a posting of the company.", _backlogs
    )


@strawberry.type
class Mutation:
    record_postings: DocumentsPayload = field(
        "Notes documents' ids or errors in other systems, all or none. It is safe to repeat.", _record
    )
