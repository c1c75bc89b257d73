"""Finding work: what can be converted, and what is held."""

from typing import Annotated, Any

import strawberry

from db.documents.conditions import LINE_FIELDS
from db.model.conversions import ConversionRow
from db.search import finding, listings
from domain.basics import checks, limits
from domain.batches.preview.preview import preview, saved_totals
from domain.conversions import filters
from domain.conversions.conditions import check_conditions
from domain.conversions.usable import usable
from graph import ids
from graph.context import Info
from graph.describe import argument, field
from graph.types.batches.batches import HeldQuantity
from graph.types.batches.submitting import Preview, SavedTotal, SelectionInput, to_selection
from graph.types.documents.documents import Document, DocumentLine
from graph.types.filters import (
    ConversionKey,
    DocumentFilter,
    Filter,
    LineFilter,
    OrderBy,
    to_conditions,
    to_filter,
    to_order,
)
from graph.types.pages import After, Connection, First, Pages, paged


async def _sources(
    info: Info, key: str, wanted: DocumentFilter | None
) -> tuple[ConversionRow, finding.Found]:
    context = info.context
    definition = await usable(context, context.reach, key, "conversion")
    match = await filters.resolve(context, context.reach, definition.source_kind, to_filter(wanted), "filter")
    return definition, finding.sources_of(context.reach, definition, match)


async def _source_documents(
    info: Info,
    conversion: ConversionKey,
    filter: Filter = None,
    order_by: OrderBy = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    _, found = await _sources(info, conversion, filter)
    return paged(info, listings.document_list(found, to_order(order_by)), first, after)


async def _source_lines(
    info: Info,
    conversion: ConversionKey,
    filter: Filter = None,
    line_filter: Annotated[LineFilter | None, argument("Which of those documents' lines.")] = None,
    search: Annotated[str | None, argument("Part of the item's code or description, in any case.")] = None,
    order_by: OrderBy = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    definition, found = await _sources(info, conversion, filter)
    where = to_conditions(line_filter.where if line_filter else None)
    check_conditions(where, "lineFilter", "where", fields=LINE_FIELDS)
    search = checks.text(search, "search")
    listing = listings.line_list(found, definition.pending_quantity_field, where, search, to_order(order_by))
    return paged(info, listing, first, after)


async def _held_quantities(
    info: Info,
    conversion: ConversionKey,
    line_ids: Annotated[list[strawberry.ID] | None, argument("Only these document lines.")] = None,
    first: First = 50,
    after: After = None,
) -> Pages:
    limits.at_most(limits.VALUES_IN_LIST, line_ids or (), "line ids", "lineIds")
    definition = await usable(info.context, info.context.reach, conversion, "conversion")
    wanted = None if line_ids is None else ids.row_ids(line_ids)
    listing = listings.held_list(
        info.context.reach, definition.source_kind, definition.pending_quantity_field, wanted
    )
    return paged(info, listing, first, after)


_Selection = Annotated[SelectionInput, argument("As it would be submitted.")]


def _preview(info: Info, selection: _Selection) -> Any:
    context = info.context
    return preview(context, context.caller, to_selection(selection), can_send=context.can_send)


def _saved_totals(info: Info, selection: _Selection) -> Any:
    return saved_totals(info.context, info.context.caller, to_selection(selection))


@strawberry.type
class Query:
    source_documents: Connection[Document] = field(
        "Documents that meet the criteria and, unless the conversion prints, have something available.",
        _source_documents,
    )
    source_lines: Connection[DocumentLine] = field(
        "The lines of sourceDocuments that have something available.", _source_lines
    )
    held_quantities: Connection[HeldQuantity] = field(
        "Lines that open batches hold in the conversion's pool.", _held_quantities
    )
    preview_conversion: Preview = field(
        "What submitting this selection would do. It writes nothing.", _preview
    )
    saved_totals: list[SavedTotal] = field(
        "The selection's records as they were saved, by currency: something to show until its preview comes. "
        "Single lines do not count, and a partly converted record counts in full.",
        _saved_totals,
    )
