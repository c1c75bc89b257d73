"""Printing."""

from typing import Annotated

import strawberry

from domain.printing.requests import print_batch_documents, print_documents
from graph import ids
from graph.api.batches import BatchId
from graph.api.documents import DocumentIds
from graph.context import Info
from graph.describe import argument, field
from graph.routes.prints import print_url
from graph.types.errors import Answer, UserError, answer, errors_field, part_of_result
from graph.types.filters import ConversionKey


async def _print(info: Info, conversion: ConversionKey, document_ids: DocumentIds) -> Answer:
    return await answer(
        print_documents(info.context.db, info.context.caller, conversion, ids.row_ids(document_ids))
    )


async def _print_batch(
    info: Info,
    conversion: ConversionKey,
    batch_id: BatchId,
    part: Annotated[int, argument("Which part, if they are too many for one print.")] = 1,
) -> Answer:
    context = info.context
    return await answer(
        print_batch_documents(context.db, context.caller, conversion, ids.row_id(batch_id), part)
    )


@strawberry.type(description="The answer to printing.")
class PrintPayload:
    url: str | None = field(
        "The PDF's path on this server. Fetch it within a day, with your Authorization header.",
        lambda root: root.result and print_url(root.result.token),
    )
    file_name: str | None = part_of_result("What to call the PDF, after its document or batch.", "file_name")
    total_parts: int | None = part_of_result(
        "How many prints it takes to cover all the documents.", "total_parts"
    )
    errors: list[UserError] = errors_field()


@strawberry.type
class Mutation:
    print_documents: PrintPayload = field("One PDF, in which each document starts a page.", _print)
    print_batch_documents: PrintPayload = field("The same for the documents that a batch made.", _print_batch)
