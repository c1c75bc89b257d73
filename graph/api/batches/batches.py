"""Submitting, reading and controlling batches."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

import strawberry

from db.batches import batch_lists
from db.model.codes import BatchStatus, LineStatus
from domain.batches.control.control import cancel_batch, pause_batch, resume_batch
from domain.batches.control.delete import delete_batch, delete_batch_line
from domain.batches.control.retry import retry_failed_lines
from domain.batches.control.voiding import void_batch_documents
from domain.batches.submit.submit import find_receipt, submit
from graph import ids, lookups
from graph.api.documents.documents import HoldSources, VoidReason
from graph.context import Info
from graph.describe import argument, field
from graph.types.batches.batches import Batch, BatchFilter, BatchLine, to_batch_filter
from graph.types.batches.submitting import Receipt, SubmitConversionInput, to_request
from graph.types.errors import Answer, DeletePayload, Payload, UseCase, answer, answer_with
from graph.types.pages import After, Connection, First, Pages, paged

BatchId = Annotated[strawberry.ID, argument("The batch.")]
LineId = Annotated[strawberry.ID, argument("The batch line.")]
Filter = Annotated[BatchFilter | None, argument("Which batches. Left out: all.")]
Control = UseCase[[int]]

_SEEN = "The status that you saw. If it has another now, nothing is deleted."


def _batch(info: Info, id: BatchId) -> Any:
    return info.context.first(batch_lists.by_ids(info.context.reach, [ids.row_id(id)]))


def _batches(info: Info, filter: Filter = None, first: First = 50, after: After = None) -> Pages:
    return paged(info, batch_lists.newest_first(info.context.reach, to_batch_filter(filter)), first, after)


def _batch_line(info: Info, id: LineId) -> Any:
    return info.context.first(batch_lists.line(info.context.reach, *ids.batch_and_line(id)))


async def _submit(
    info: Info, input: Annotated[SubmitConversionInput, argument("What to convert.")]
) -> Answer:
    return await answer(info, submit, to_request(input), can_send=info.context.can_send)


def _receipt(
    info: Info,
    submission_key: Annotated[str, argument("A key that you have sent.")],
    part: Annotated[int, argument("Which part of the submission.")] = 1,
) -> Any:
    return find_receipt(info.context, info.context.caller, submission_key, part)


async def control(use_case: Control, info: Info, batch_id: str) -> Answer:
    row_id = ids.row_id(batch_id)
    return replace(await answer(info, use_case, row_id), result=row_id)


def _controlling(use_case: Control) -> Callable[..., Awaitable[Answer]]:
    async def resolve(info: Info, batch_id: BatchId) -> Answer:
        return await control(use_case, info, batch_id)

    return resolve


async def _void_documents(
    info: Info, batch_id: BatchId, hold_sources: HoldSources = False, reason: VoidReason = None
) -> Answer:
    return await control(
        partial(void_batch_documents, hold_sources=hold_sources, reason=reason), info, batch_id
    )


async def _delete(
    info: Info,
    batch_id: BatchId,
    expected_status: Annotated[BatchStatus | None, argument(_SEEN)] = None,
    expected_version: Annotated[
        int | None, argument("The same for its version, which a retry changes too.")
    ] = None,
) -> Answer:
    return await answer_with(
        batch_id, info, delete_batch, ids.row_id(batch_id), expected_status, expected_version
    )


async def _delete_line(
    info: Info,
    line_id: LineId,
    recount: Annotated[
        bool, argument("Count a finished batch afresh too, as an open one always is.")
    ] = False,
    expected_status: Annotated[LineStatus | None, argument(_SEEN)] = None,
) -> Answer:
    return await answer_with(
        line_id,
        info,
        delete_batch_line,
        *ids.batch_and_line(line_id),
        recounts=recount,
        expected=expected_status,
    )


@strawberry.type(description="The answer to submitConversion.")
class SubmitConversionPayload(Payload):
    result: Receipt | None = field("Null if the submission was refused.", name="receipt")


@strawberry.type(description="The answer to controlling a batch.")
class BatchPayload(Payload):
    batch: Batch | None = field(
        "The batch as it is now, also after a refusal, if you may see it.",
        lookups.follow(lookups.batch, "result"),
    )


@strawberry.type
class Query:
    batch: Batch | None = field("One batch.", _batch)
    batches: Connection[Batch] = field("Newest first.", _batches)
    batch_line: BatchLine | None = field("One batch line.", _batch_line)
    receipt: Receipt | None = field(
        "The answer to one of your own submissions. Null while none with that key is accepted.", _receipt
    )


@strawberry.type
class Mutation:
    submit_conversion: SubmitConversionPayload = field(
        "Reserves a selection and queues it, as one batch for each company and branch.", _submit
    )
    retry_failed_lines: BatchPayload = field(
        "Reserves the failed lines again and queues the batch.", _controlling(retry_failed_lines)
    )
    cancel_batch: BatchPayload = field(
        "Releases the pending lines, after the chunk in hand. Documents made so far stay.",
        _controlling(cancel_batch),
    )
    pause_batch: BatchPayload = field(
        "Stops a batch, undoing a chunk in hand. It keeps its reservations.", _controlling(pause_batch)
    )
    resume_batch: BatchPayload = field("Queues a paused batch again.", _controlling(resume_batch))
    void_batch_documents: BatchPayload = field(
        "Voids every document of a finished batch, in the background. Follow isVoiding and voidMessage.",
        _void_documents,
    )
    delete_batch: DeletePayload = field(
        "Removes a batch and releases what it held. Its documents stay.", _delete
    )
    delete_batch_line: DeletePayload = field("Removes one line and releases what it held.", _delete_line)
