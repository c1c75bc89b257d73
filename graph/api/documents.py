"""Documents and stock."""

from typing import Annotated, Any

import strawberry

from db.documents import finding, stock
from db.documents.stock import PlacedLevel
from db.outbox import mail_lists
from domain import checks, limits
from domain.conversions import filters
from domain.documents.cancel import cancel_documents
from domain.documents.delete import delete_document
from domain.documents.hold import hold_documents
from domain.documents.saving import inputs
from domain.documents.saving.save import Saved, save_documents
from domain.documents.void import void_documents
from domain.postings.systems import find_documents
from domain.setup.stock import set_stock
from graph import ids, lookups
from graph.context import Info
from graph.describe import argument, field, filled
from graph.types.document_inputs import DocumentInput, StockLevelInput, to_document
from graph.types.documents import Document, StockLevel
from graph.types.errors import Answer, DeletePayload, UserError, answer, errors_field
from graph.types.filters import Filter, OrderBy, to_filter, to_order
from graph.types.pages import After, Connection, First, Pages, paged

DocumentIds = Annotated[list[strawberry.ID], argument(f"{limits.RECORDS_IN_PRINT_OR_VOID:,} at most.")]
HoldSources = Annotated[
    bool, argument("Also put their sources on hold, so that no schedule converts them again.")
]
VoidReason = Annotated[
    str | None, argument(f"Why, for the record. {checks.TEXT_LENGTH:,} characters at most.")
]


def _document(info: Info, id: Annotated[strawberry.ID, argument("The document.")]) -> Any:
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
) -> Pages:
    context = info.context
    match = await filters.resolve(
        context, context.reach, checks.code(kind, "kind"), to_filter(filter), "filter"
    )
    if unsent:
        found = finding.of_kind(context.reach, kind, match, mail_lists.IS_UNSENT)
    else:
        found = await find_documents(context.db, context.reach, kind, match)
    return paged(info, finding.document_list(found, to_order(order_by)), first, after)


async def _stock_levels(
    info: Info,
    company: Annotated[str, argument("The company's code.")],
    branch: Annotated[str, argument("The branch's code.")],
    items: Annotated[list[str], argument("The items' codes.")],
) -> list[PlacedLevel]:
    limits.at_most(limits.STOCK_LEVELS_IN_SAVE, items, "items", "items")
    levels = {
        row.item: row
        for row in await info.context.all(stock.levels(info.context.reach, company, branch, items))
    }
    return [levels[item] for item in dict.fromkeys(items) if item in levels]


def _stock(
    info: Info,
    company: Annotated[str, argument("The company's code.")],
    branch: Annotated[str, argument("The branch's code.")],
    search: Annotated[str | None, argument("Part of the item's code, in any case.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    place = checks.code(company, "company"), checks.code(branch, "branch")
    return paged(
        info, stock.of_branch(info.context.reach, *place, checks.text(search, "search")), first, after
    )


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
    return await answer(
        save_documents(info.context.db, info.context.caller, given, skip_invalid=skip_invalid)
    )


async def _delete(info: Info, document_id: Annotated[strawberry.ID, argument("The document.")]) -> Answer:
    return await answer(
        delete_document(info.context.db, info.context.caller, ids.row_id(document_id)), result=document_id
    )


async def _void(
    info: Info, document_ids: DocumentIds, hold_sources: HoldSources = False, reason: VoidReason = None
) -> Answer:
    wanted = ids.row_ids(document_ids)
    voiding = void_documents(
        info.context.db, info.context.caller, wanted, hold_sources=hold_sources, reason=reason
    )
    return await answer(voiding, result=Saved(wanted))


async def _hold(
    info: Info, document_ids: DocumentIds, on_hold: Annotated[bool, argument("False releases them.")] = True
) -> Answer:
    wanted = ids.row_ids(document_ids)
    return await answer(
        hold_documents(info.context.db, info.context.caller, wanted, on_hold=on_hold), result=Saved(wanted)
    )


async def _cancel(info: Info, document_ids: DocumentIds) -> Answer:
    return await answer(cancel_documents(info.context.db, info.context.caller, ids.row_ids(document_ids)))


async def _set_stock(
    info: Info,
    levels: Annotated[list[StockLevelInput], argument(f"{limits.STOCK_LEVELS_IN_SAVE:,} at most.")],
) -> Answer:
    given = [inputs.StockInput(**filled(level)) for level in levels]
    return await answer(set_stock(info.context.db, info.context.caller, given))


def _written(root: Answer, info: Info) -> Any:
    return lookups.documents_in_order(info, root.result.ids) if root.result else []


@strawberry.type(description="The answer to writing documents.")
class DocumentsPayload:
    documents: list[Document] = field(
        "As they are now, in the order given, less any that stay deleted.", _written
    )
    rejected: list[UserError] = field(
        "With skipInvalid, one entry for each document left out.",
        lambda root: root.result.faults if root.result else [],
    )
    ignored: list[UserError] = field(
        "Each save or posting that was older than what is stored or deleted, or that left a hold in place.",
        lambda root: root.result.ignored if root.result else [],
    )
    notes: list[UserError] = field(
        "Each document that is cancelled while invoices or other targets of it stand.",
        lambda root: root.result.notes if root.result else [],
    )
    errors: list[UserError] = errors_field()


@strawberry.type(description="The answer to setStock.")
class StockPayload:
    errors: list[UserError] = errors_field()


@strawberry.type
class Query:
    document: Document | None = field("One document.", _document)
    documents: Connection[Document] = field("The documents of one kind, whatever their status.", _documents)
    stock_levels: list[StockLevel] = field(
        "A branch's stock of those items that have a record.", _stock_levels
    )
    stock: Connection[StockLevel] = field("All of a branch's stock records, by item.", _stock)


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
        "Makes saved documents CANCELLED, all or none. What was made of them stays.", _cancel
    )
    set_stock: StockPayload = field("Sets stock levels, all or none.", _set_stock)
