"""Reading, saving and looking after documents."""

from typing import Annotated, Any

import strawberry

from db.documents import billed_differences, originals, unsigned_rests
from db.outbox import mail_lists
from db.search import finding, listings
from domain.basics import checks, limits
from domain.conversions import filters
from domain.documents.cancel import cancel_documents, reopen_documents
from domain.documents.delete import delete_document
from domain.documents.dismiss import dismiss_billed_differences
from domain.documents.hold import hold_documents
from domain.documents.rebill_afterwards import rebill_credit_notes
from domain.documents.saving.save import Saved, save_documents
from domain.documents.void import void_documents
from domain.exchange.postings.systems import find_documents
from graph import ids, lookups
from graph.context import Info
from graph.describe import argument, field
from graph.types.documents.documents import Document
from graph.types.documents.inputs import DocumentInput, to_document
from graph.types.errors import Answer, DeletePayload, Payload, UserError, answer, answer_with
from graph.types.filters import Filter, OrderBy, to_filter, to_order
from graph.types.pages import After, Connection, First, Pages, paged
from graph.types.places import Place, new_places_field

DocumentId = Annotated[strawberry.ID, argument("The document.")]
DocumentIds = Annotated[list[strawberry.ID], argument(f"{limits.RECORDS_IN_PRINT_OR_VOID:,} at most.")]
HoldSources = Annotated[
    bool, argument("Also put their sources on hold, so that no schedule converts them again.")
]
VoidReason = Annotated[
    str | None, argument(f"Why, for the record. {checks.TEXT_LENGTH:,} characters at most.")
]


def _document(info: Info, id: DocumentId) -> Any:
    return lookups.document(info, ids.row_id(id))


async def _documents(
    info: Info,
    kind: Annotated[str, argument("Such as SalesOrder or Invoice.")],
    filter: Filter = None,
    order_by: OrderBy = None,
    first: First = 50,
    after: After = None,
    unsent: Annotated[
        bool, argument("Only what a batch made, is not void, and no mail server has accepted.")
    ] = False,
    has_billed_difference: Annotated[bool, argument("Only orders with a billedDifference.")] = False,
    waits_for_invoice: Annotated[bool, argument("Only open returns whose order is not invoiced.")] = False,
    has_unsigned_rest: Annotated[bool, argument("Only delivery notes that have one.")] = False,
) -> Pages:
    context = info.context
    match = await filters.resolve(
        context, context.reach, checks.code(kind, "kind"), to_filter(filter), "filter"
    )
    more = [mail_lists.IS_UNSENT] if unsent else []
    more += [originals.IS_WAITING_RETURN] if waits_for_invoice else []
    more += [unsigned_rests.HAS_ONE] if has_unsigned_rest else []
    if has_billed_difference:
        found = finding.of_kind_among(context.reach, kind, match, billed_differences.SHOWN_IDS, *more)
    elif has_unsigned_rest:
        found = finding.of_kind_among(context.reach, kind, match, unsigned_rests.IDS, *more)
    elif more:
        found = finding.of_kind(context.reach, kind, match, *more)
    else:
        found = await find_documents(context.db, context.reach, kind, match)
    return paged(info, listings.document_list(found, to_order(order_by)), first, after)


async def _save(
    info: Info,
    documents: Annotated[
        list[DocumentInput],
        argument(f"{limits.DOCUMENTS_IN_SAVE:,} documents and {limits.LINES_IN_SAVE:,} lines at most."),
    ],
    skip_invalid: Annotated[
        bool, argument("Save the sound documents, and list the others as rejected.")
    ] = False,
) -> Answer:
    given = [to_document(document) for document in documents]
    return await answer(info, save_documents, given, skip_invalid=skip_invalid)


async def _delete(info: Info, document_id: DocumentId) -> Answer:
    return await answer_with(document_id, info, delete_document, ids.row_id(document_id))


async def _void(
    info: Info, document_ids: DocumentIds, hold_sources: HoldSources = False, reason: VoidReason = None
) -> Answer:
    return await answer(
        info, void_documents, ids.row_ids(document_ids), hold_sources=hold_sources, reason=reason
    )


async def _hold(
    info: Info, document_ids: DocumentIds, on_hold: Annotated[bool, argument("False releases them.")] = True
) -> Answer:
    wanted = ids.row_ids(document_ids)
    return await answer_with(Saved(wanted), info, hold_documents, wanted, on_hold=on_hold)


async def _cancel(info: Info, document_ids: DocumentIds) -> Answer:
    return await answer(info, cancel_documents, ids.row_ids(document_ids))


async def _reopen(info: Info, document_ids: DocumentIds) -> Answer:
    return await answer(info, reopen_documents, ids.row_ids(document_ids))


async def _rebill(info: Info, document_ids: DocumentIds) -> Answer:
    wanted = ids.row_ids(document_ids)
    return await answer_with(Saved(wanted), info, rebill_credit_notes, wanted)


async def _dismiss(info: Info, document_ids: DocumentIds) -> Answer:
    wanted = ids.row_ids(document_ids)
    return await answer_with(Saved(wanted), info, dismiss_billed_differences, wanted)


def _written(root: Answer, info: Info) -> Any:
    return lookups.documents_in_order(info, root.result.ids) if root.result else []


@strawberry.type(description="The answer to writing documents.")
class DocumentsPayload(Payload):
    documents: list[Document] = field(
        "As they are now, in the order given, less any that stay deleted.", _written
    )
    rejected: list[UserError] = field(
        "With skipInvalid, one entry for each document left out.",
        lambda root: root.result.faults if root.result else [],
    )
    ignored: list[UserError] = field(
        "Each save or posting that was older than what is stored or deleted, "
        "or that left a hold or a cancellation in place. "
        "With holdSources, each source that was not held because its target was void already.",
        lambda root: root.result.ignored if root.result else [],
    )
    notes: list[UserError] = field(
        "Each document that is cancelled while invoices or other targets of it stand, "
        "each return or credit note that a reopened order's cancellation caused, "
        "and each edited order with a billedDifference.",
        lambda root: root.result.notes if root.result else [],
    )
    new_places: list[Place] = new_places_field()


@strawberry.type
class Query:
    document: Document | None = field("One document.", _document)
    documents: Connection[Document] = field("The documents of one kind, whatever their status.", _documents)


@strawberry.type
class Mutation:
    save_documents: DocumentsPayload = field("Creates or replaces documents, all or none.", _save)
    delete_document: DeletePayload = field("Deletes a saved document of which nothing is converted.", _delete)
    void_documents: DocumentsPayload = field(
        "Voids documents that batches made, all or none, and gives their quantity and stock back.", _void
    )
    hold_documents: DocumentsPayload = field(
        "Moves documents from CONFIRMED to ON_HOLD, or back. No save lifts such a hold.", _hold
    )
    cancel_documents: DocumentsPayload = field(
        "Makes saved documents CANCELLED, all or none. No save lifts that. What was made of them stays.",
        _cancel,
    )
    reopen_documents: DocumentsPayload = field(
        "Takes back cancelDocuments, all or none: each gets the status that it was last saved with. "
        "One that was saved as CANCELLED becomes CONFIRMED.",
        _reopen,
    )
    rebill_credit_notes: DocumentsPayload = field(
        "Gives standing credit notes the effect of the option rebill, all or none. What they state stays.",
        _rebill,
    )
    dismiss_billed_differences: DocumentsPayload = field(
        "Makes each order's billedDifference zero, until it comes to another amount.", _dismiss
    )
