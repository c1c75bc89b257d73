"""Printing."""

from typing import Annotated, Any

import strawberry

from domain.rendering.printing.requests import print_batch_documents, print_documents, visible_print
from graph import ids
from graph.api.batches.batches import BatchId
from graph.api.documents.documents import DocumentIds
from graph.context import Info
from graph.describe import argument, field
from graph.routes.prints import print_token, print_url
from graph.types.errors import Answer, Payload, answer, part_of_result
from graph.types.filters import ConversionKey


async def _print(info: Info, conversion: ConversionKey, document_ids: DocumentIds) -> Answer:
    return await answer(info, print_documents, conversion, ids.row_ids(document_ids))


async def _print_batch(
    info: Info,
    conversion: ConversionKey,
    batch_id: BatchId,
    part: Annotated[int, argument("Which part, if they are too many for one print.")] = 1,
) -> Answer:
    return await answer(info, print_batch_documents, conversion, ids.row_id(batch_id), part)


@strawberry.type(description="The answer to printing.")
class PrintPayload(Payload):
    url: str | None = field(
        "The PDF's path on this server. Fetch it within a day, with your Authorization header.",
        lambda root: root.result and print_url(root.result.token),
    )
    file_name: str | None = part_of_result("What to call the PDF, after its document or batch.", "file_name")
    total_parts: int | None = part_of_result(
        "How many prints it takes to cover all the documents.", "total_parts"
    )
    documents: int | None = part_of_result("How many documents this print has.", "documents")
    left_out: int | None = part_of_result(
        "How many of the batch's documents are in no part, since they fail the criteria.", "left_out"
    )
    left_out_examples: list[str] | None = part_of_result("Why, for the first ten.", "left_out_examples")


@strawberry.type(description="How far the fetch of a print's URL has come.")
class PrintProgress:
    documents: int = field("How many the print has.", lambda root: len(root.document_ids))
    typeset: int = field("How many of them it has come to, in steps of 25.", name="done")


def _progress(info: Info, url: Annotated[str, argument("As the print gave it.")]) -> Any:
    return visible_print(info.context.db, info.context.caller, print_token(url))


@strawberry.type
class Query:
    print_progress: PrintProgress | None = field(
        "How far a print has come. Null for an unknown one.", _progress
    )


@strawberry.type
class Mutation:
    print_documents: PrintPayload = field("One PDF, in which each document starts a page.", _print)
    print_batch_documents: PrintPayload = field("The same for the documents that a batch made.", _print_batch)
