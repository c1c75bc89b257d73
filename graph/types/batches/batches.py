"""Batches and their lines."""

import asyncio
import datetime as dt
from decimal import Decimal
from functools import partial
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from db.batches import batch_lines, batch_lists, outcomes, problems
from db.model.batches import BatchRow
from db.model.codes import BatchStatus, LineStatus, ProcessingMode, Reason, Role, Task
from db.model.documents import ZERO
from db.search import listings
from db.setup import conversions
from domain.batches import lifecycle, progress
from domain.batches.control import retry
from domain.batches.submit.rights import may_retry_or_cancel
from domain.conversions.usable import is_usable, quantity_pool
from graph import ids, lookups
from graph.context import Info
from graph.describe import argument, field, filled, optional
from graph.lookups import follow
from graph.types.access import User
from graph.types.activity import Activity, activity_of_batch
from graph.types.batches.waiting import when_finished
from graph.types.documents.documents import Document, DocumentLine
from graph.types.documents.mails import Mail, MailCounts, mail_counts, mails_of_batch
from graph.types.pages import After, Connection, First, Pages, paged_within


@strawberry.type(description="The lines of a batch that failed, were skipped or fell short for one reason.")
class Problem:
    reason: Reason = field("What they have in common.")
    lines: int = field("How many there are.")
    example: str = field("The message of one of them.")


@strawberry.type(description="One source line in a batch, and what became of it.")
class BatchLine:
    id: strawberry.ID = field("Its id.", lambda root: ids.batch_line_id(root.batch_id, root.line_id))
    batch: "Batch" = field("The batch that it is in.", follow(lookups.batch, "batch_id"))
    sequence: int = field(
        "Its place in the order of running. Staging, and retrying a consolidation, may change it."
    )
    status: LineStatus = field("Where it stands.")
    source_document: Document | None = field("Null once deleted.", follow(lookups.document, "document_id"))
    source_line: DocumentLine | None = field("Null once deleted.", follow(lookups.line, "line_id"))
    document_number: str = field("The source document's number.", name="sourceDocumentNumber")
    line_number: int = field(
        "The source line's number. Zero if it was gone before it was staged.", name="sourceLineNumber"
    )
    item: str = field("The item that was reserved.")
    requested_quantity: Decimal = field("What it reserved. Zero if it was skipped on submission.")
    processed_quantity: Decimal = field("What was really converted.")
    result_document: Document | None = field(
        "The document made.", follow(lookups.document, "result_document_id")
    )
    reason: Reason | None = field("Why it failed, was skipped or fell short.")
    validation_message: str | None = field(
        "Why it was skipped or fell short.",
        lambda root: None if root.status is LineStatus.FAILED else root.message,
    )
    error_message: str | None = field(
        "Why it failed.", lambda root: root.message if root.status is LineStatus.FAILED else None
    )
    attempt_count: int = field("How often it has run since it was last reserved.")
    created_at: dt.datetime = field("When it was staged.")
    completed_at: dt.datetime | None = field("When it ended.")


@strawberry.type(description="A batch's documents in one currency. The amounts leave out void ones.")
class BatchTotal:
    currency: str = field("Its ISO 4217 code.")
    documents: int = field("How many are not void.")
    void_documents: int = field("How many are void.")
    net_amount: Decimal = field("Their net.")
    tax_amount: Decimal = field("Their tax.")
    total_amount: Decimal = field("Net plus tax.", lambda root: root.net_amount + root.tax_amount)


@strawberry.type(description="An item of which a batch's lines got too little.")
class Shortage:
    item: str = field("The item.")
    lines: int = field("How many lines failed for stock, or were converted in part.")
    needed: Decimal = field(
        "What they still need, less what was converted or reserved since.", name="quantity"
    )
    on_hand: Decimal | None = field("The branch's stock now. Null if it has no record of the item.")
    missing_quantity: Decimal = field(
        "How much more it takes. Zero once there is enough.",
        lambda root: max(root.needed - (root.on_hand or ZERO), ZERO),
    )


def _totals(root: BatchRow, info: Info) -> Any:
    return info.context.children("batch_id", root.id, partial(outcomes.totals, info.context.reach), "totals")


def _shortages(root: BatchRow, info: Info, first: First = 50, after: After = None) -> Pages:
    return paged_within(info, "shortages", outcomes.shortages, root.id, first, after)


def _lines(
    root: BatchRow,
    info: Info,
    status: Annotated[list[LineStatus] | None, argument("Only lines with one of these statuses.")] = None,
    reason: Annotated[Reason | None, argument("Only lines with this reason.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    statuses = None if status is None else frozenset(status)
    listing = partial(batch_lists.lines, info.context.reach, statuses, reason)
    pages = paged_within(info, ("batch lines", statuses, reason), listing, root.id, first, after)
    if reason is None and (known := progress.counted_lines(root, statuses)) is not None:
        pages.count = lambda: known
    return pages


def _result_documents(root: BatchRow, info: Info, first: First = 50, after: After = None) -> Pages:
    return paged_within(
        info, "results", partial(listings.made_by_batches, info.context.reach), root.id, first, after
    )


def _problems(root: BatchRow, info: Info) -> Any:
    has_any = root.failed_lines or root.skipped_lines or root.short_lines
    return info.context.children("batch_id", root.id, problems.of_batches) if has_any else []


async def _can_retry(root: BatchRow, info: Info) -> bool:
    context = info.context

    async def are_usable(keys: list[str]) -> list[bool]:
        usable = {row.key for row in await context.all(conversions.visible(context.reach)) if is_usable(row)}
        return [key in usable for key in keys]

    if not may_retry_or_cancel(context.caller, root) or retry.why_refused(root):
        return False
    if root.has_deleted_lines and not await context.all(batch_lines.ahead(root.id, LineStatus.FAILED, 0, 1)):
        return False
    return await context.load("usable", root.conversion_key, are_usable)


def _voided_by(root: BatchRow, info: Info) -> Any:
    return lookups.user(info, root.voiding.user_id) if root.voiding else None


def _can_cancel(root: BatchRow, info: Info) -> bool:
    allowed = may_retry_or_cancel(info.context.caller, root)
    return allowed and lifecycle.allows(root, lifecycle.Cause.CANCEL_REQUESTED)


def _may(cause: lifecycle.Cause) -> Any:
    def resolve(root: BatchRow, info: Info) -> bool:
        return info.context.caller.has(Role.OPERATOR) and lifecycle.allows(root, cause)

    return resolve


@strawberry.type(description="One submission's work for one company and branch.")
class Batch:
    id: strawberry.ID = field("Its id.")
    number: str = field("Unique within the tenant.")
    label: str = field("As submitted, or else the conversion's display name.")
    status: BatchStatus = field("Where it stands.")
    version: int = field("Grows with every change.")
    is_finished: bool = field(
        "Whether it has ended. False for a FAILED batch that waits for its next attempt."
    )
    when_finished: "Batch" = field(
        "The batch once it has finished, or as it is when the wait is over: see its isFinished.",
        when_finished,
    )
    can_retry: bool = field("Whether retryFailedLines would accept it from you now.", _can_retry)
    can_cancel: bool = field("Whether you can cancel it now.", _can_cancel)
    can_pause: bool = field("Whether you can pause it now.", _may(lifecycle.Cause.PAUSED))
    can_resume: bool = field("Whether you can resume it now.", _may(lifecycle.Cause.RESUMED))
    looks_stuck: bool = field(
        "Whether it should be moving and has not for 15 minutes.", lambda root: progress.looks_stuck(root)
    )
    error_message: str | None = field(
        "Why it could not run, a summary of a bad end, or that nothing matched."
    )
    is_voiding: bool = field("Whether its documents are being voided.", lambda root: root.task is Task.VOID)
    is_voided: bool = field(
        "Whether voidBatchDocuments has ended, unless every document had to stay. It cannot be retried then."
    )
    void_refusals: int = field(
        "How many documents the last voidBatchDocuments had to leave standing.",
        lambda root: root.voiding.refusals if root.voiding else 0,
    )
    void_reason: str | None = field(
        "The reason given with the last voidBatchDocuments.",
        lambda root: root.voiding and root.voiding.reason,
    )
    voided_by: User | None = field("Who last called voidBatchDocuments, if that was recorded.", _voided_by)
    void_message: str | None = field(
        "How the last voidBatchDocuments went.", lambda root: root.voiding and root.voiding.message
    )

    conversion_key: str = field("The definition that it runs.")
    action_name: str | None = field("The definition's action at the time of submission.")
    source_kind: str = field("The kind of document that it converts.")
    target_kind: str = field("The kind of document that it makes.")
    pending_quantity_field: str = field("The quantity that it consumes.")
    quantity_pool: str = field(
        "The pool that it reserves from.",
        lambda root: quantity_pool(root.source_kind, root.pending_quantity_field),
    )
    company: str | None = field("Null only for a select-all that named no company and matched nothing.")
    branch: str | None = field("Null only for a select-all that named no branch and matched nothing.")
    processing_mode: ProcessingMode = field("How its work was picked.")
    submission_key: str = field("The key that it was submitted with.")
    options: JSON = field("The options that it runs with, defaults included.")
    payload: JSON = field("A summary of the selection, for troubleshooting.")
    document_date: dt.date = field("The date of the documents that it makes.")
    priority: int = field("Lower runs first.")
    chunk_size: int = field("Lines in one transaction, unless a single record has more.")

    total_lines: int = field("The sum of the pending, succeeded, failed, skipped and cancelled lines.")
    pending_lines: int = field("Lines that are waiting or in hand.")
    succeeded_lines: int = field("Lines converted in full or in part.")
    failed_lines: int = field("Lines that failed.")
    skipped_lines: int = field("Lines with nothing to convert.")
    cancelled_lines: int = field("Lines that a cancel released.")
    short_lines: int = field("Those of succeededLines that converted less than they reserved.")
    has_deleted_lines: bool = field("Whether its counters and problems include lines that were deleted.")
    requested_quantity: Decimal = field("What its lines reserved.")
    processed_quantity: Decimal = field("What its lines really converted.")
    estimated_completion_at: dt.datetime | None = field(
        "When it will end at its pace so far. Null unless it is processing.",
        lambda root: progress.estimated_completion(root),
    )

    attempt_count: int = field("Attempts begun since it was submitted or last retried.")
    max_attempts: int = field("Attempts that it may use.")
    next_attempt_at: dt.datetime | None = field("When a batch that could not run is tried again.")
    lease_owner: str | None = field("The worker that has it.")
    lease_expires_at: dt.datetime | None = field("When another worker may take it over.")
    job_run_id: strawberry.ID | None = field("Its latest job run.")

    run_at: dt.datetime | None = field("The time that it was scheduled for.")
    queued_at: dt.datetime | None = field("When it was last queued.")
    started_at: dt.datetime | None = field("When a worker first began to convert it.")
    completed_at: dt.datetime | None = field("When it ended.")
    created_at: dt.datetime = field("When it was submitted.")
    updated_at: dt.datetime = field("When it last moved.")
    created_by: User = field("Who submitted it.", follow(lookups.user, "created_by"))
    modified_by: User = field("Who last controlled it.", follow(lookups.user, "modified_by"))
    owner: User = field(
        "Who answers for it: its submitter, or its schedule's owner.", follow(lookups.user, "created_by")
    )

    lines: Connection[BatchLine] = field("By sequence.", _lines)
    result_documents: Connection[Document] = field("What it made, in order.", _result_documents)
    totals: list[BatchTotal] = field("What its documents come to now, by currency.", _totals)
    shortages: Connection[Shortage] = field(
        "The items that it lacked, by item. Empty unless its definition checks stock.", _shortages
    )
    activity: Connection[Activity] = field(
        "What was done to it, and to the documents that it made. Newest first.", activity_of_batch
    )
    mail_counts: MailCounts = field("How the e-mailing of its documents stands.", mail_counts)
    mails: Connection[Mail] = field("The latest mail of each of its documents, oldest first.", mails_of_batch)
    problems: list[Problem] = field(
        "Its failed, skipped and short lines by reason, largest first.", _problems
    )


async def _holders(root: listings.HeldRow, info: Info) -> list[BatchRow]:
    of_lines = partial(batch_lists.holders, info.context.reach, root.field)
    holders = await info.context.children("line_id", root.id, of_lines, root.field)
    found = await asyncio.gather(*(lookups.batch(info, holder.batch_id) for holder in holders))
    return [batch for batch in found if batch]


@strawberry.type(description="What open batches have reserved of one line.")
class HeldQuantity:
    line: DocumentLine = field("The source line.", lambda root: root)
    held: Decimal = field("The total that is held.", name="quantity")
    batches: list[Batch] = field("Those of the holding batches that you may see.", _holders)


@strawberry.input(description="Which batches. All that is given must hold.")
class BatchFilter:
    conversion: str | None = optional("Only this conversion's.")
    company: str | None = optional("Only this company's.")
    branch: str | None = optional("Only this branch's.")
    status: list[BatchStatus] | None = optional("With one of these statuses. An empty list matches nothing.")
    submission_key: str | None = optional("Only those submitted with this key.")
    number: str | None = optional("Only the batch with this number.")


def to_batch_filter(given: BatchFilter | None) -> batch_lists.BatchFilter:
    values = filled(given) if given else {}
    if "status" in values:
        values["status"] = tuple(values["status"])
    return batch_lists.BatchFilter(**values)
